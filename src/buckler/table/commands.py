"""Everything that a game master can do, as data. `who` and `targets` are seats' ids."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field, TypeAdapter

from buckler import limits
from buckler.creatures.terms import DamageType
from buckler.schema import NUMBER, Bonus, Name, Points, Roll, Sentence, checked
from buckler.table.scene import MOST_SEATS, PRESENT, Ordering, RollKind, Rules, SideName

Several = Annotated[list[int], Field(min_length=1, max_length=MOST_SEATS)]
Status = Literal["standing", "dying", "stable", "dead", "fled"]


class Add(BaseModel):
    do: Literal["add"] = "add"
    side: SideName
    creatures: list[str]  # keys from `Campaign.remember`


class Remove(BaseModel):
    do: Literal["remove"] = "remove"
    targets: Several


class Edit(BaseModel):
    do: Literal["edit"] = "edit"
    targets: Several
    creature: str


class ChangeSides(BaseModel):
    do: Literal["sides"] = "sides"
    targets: Several


class Disguise(BaseModel):
    """What the players see of some foes. None leaves a thing as it is."""

    do: Literal["disguise"] = "disguise"
    targets: Several
    hidden: bool | None = None
    alias: Literal[""] | Name | None = None


class Keep(BaseModel):
    """Put the foes aside for later."""

    do: Literal["keep"] = "keep"
    name: Name


class Bring(BaseModel):
    """Bring on an encounter that was kept, or else forget it."""

    do: Literal["bring"] = "bring"
    name: str
    forget: bool = False


class SetNotes(BaseModel):
    do: Literal["notes"] = "notes"
    name: str = PRESENT
    text: Annotated[str, Field(max_length=limits.TEXT)]


class SetRules(BaseModel):
    do: Literal["rules"] = "rules"
    rules: Rules
    others: list[Rules] | None = None  # to set aside; None leaves those as they are


class SetDice(BaseModel):
    do: Literal["dice"] = "dice"
    side: SideName
    typed: list[RollKind]


class SetInitiative(BaseModel):
    do: Literal["initiative"] = "initiative"
    ordering: Ordering


class SetStanding(BaseModel):
    do: Literal["standing"] = "standing"
    targets: Several
    question: str
    option: str


class Begin(BaseModel):
    do: Literal["begin"] = "begin"
    surprised: Literal["party", "foes", "none"] | None = None  # None follows the rules' setting


class Next(BaseModel):
    do: Literal["next"] = "next"


class Delay(BaseModel):
    do: Literal["delay"] = "delay"
    after: int | None = None  # None: whoever is next


class Play(BaseModel):
    """Buckler plays this turn, and with `onward` those of the same side that come straight after."""

    do: Literal["play"] = "play"
    onward: bool = False
    after_this: bool = False  # it ends this turn instead, and starts from the next if that is a foe's


class PlayLegendary(BaseModel):
    """Buckler picks and takes one legendary action."""

    do: Literal["legendary"] = "legendary"
    who: int


class Use(BaseModel):
    """One attack of a move that is only attacks, or else the whole move."""

    do: Literal["use"] = "use"
    who: int
    targets: Several
    move: str | None = None  # None: the routine
    strike: str | None = None  # None: the next
    edge: Literal[-1, 0, 1] = 0  # advantage or disadvantage that the game master grants
    bonus: Bonus = 0  # for cover, flanking and the like, in points of a d20
    hit_for: Points | None = None  # it hits for this much, before armor, with no roll
    extra: Roll | None = None  # more damage
    half: bool = False  # of its damage, before armor
    amount: Points | None = None  # of a pool, such as lay on hands'. None: what is needed


class Mob(BaseModel):
    """The one whose turn it is attacks, and so do those of its kind who have yet to act."""

    do: Literal["mob"] = "mob"
    targets: Several
    move: str
    edge: Literal[-1, 0, 1] = 0
    bonus: Bonus = 0


class Stop(BaseModel):
    """End a rage, a spell or the like that a creature keeps up."""

    do: Literal["stop"] = "stop"
    who: int
    name: str


class Burst(BaseModel):
    """What a creature does on dying, to those who are near it."""

    do: Literal["burst"] = "burst"
    who: int
    targets: Annotated[list[int], Field(max_length=MOST_SEATS)] | None = None  # None: Buckler picks


class End(BaseModel):
    do: Literal["end"] = "end"


class Hurt(BaseModel):
    do: Literal["hurt"] = "hurt"
    targets: Several
    amount: Points
    damage_type: DamageType | None = None  # with one, resistances apply


class Heal(BaseModel):
    do: Literal["heal"] = "heal"
    targets: Several
    amount: Points


class Inflict(BaseModel):
    """A condition, or under any other name a reminder that changes nothing."""

    do: Literal["inflict"] = "inflict"
    targets: Several
    name: Name
    rounds: Points = 0
    tell: bool = False  # whether the players see a reminder


class Cure(BaseModel):
    do: Literal["cure"] = "cure"
    who: int
    name: str


class Improvise(BaseModel):
    """An effect that is on nobody's sheet, such as a trap."""

    do: Literal["improvise"] = "improvise"
    targets: Several
    action: dict[str, Any]  # an action of the creature format


class Overrule(BaseModel):
    do: Literal["overrule"] = "overrule"
    who: int
    figures: dict[str, Annotated[int, NUMBER]] = {}
    status: Status | None = None
    choices: dict[str, str] = {}  # by question, of those whose answers its system keeps
    name: Name | None = None


class Count(BaseModel):
    """Spend or give back slots, uses or the like."""

    do: Literal["count"] = "count"
    who: int
    name: str
    left: Points


class RollFreely(BaseModel):
    """Dice that change nothing."""

    do: Literal["roll"] = "roll"
    dice: Roll
    about: Sentence = ""
    show: bool = False  # to the players


class Rest(BaseModel):
    do: Literal["rest"] = "rest"
    length: Literal["short", "long"]


class Restore(BaseModel):
    do: Literal["restore"] = "restore"
    what: Literal["armor", "everything"]


class Remark(BaseModel):
    do: Literal["remark"] = "remark"
    text: Annotated[Sentence, Field(min_length=1)]


Command = (
    Add | Remove | Edit | ChangeSides | Disguise | Keep | Bring | SetRules | SetDice | SetInitiative | SetStanding
    | Begin | Next | Delay | Play | PlayLegendary | Use | Mob | Stop | Burst | End
    | Hurt | Heal | Inflict | Cure | Improvise | Overrule | Count | RollFreely | Rest | Restore | Remark | SetNotes
)  # fmt: skip
_ANY: TypeAdapter[Command] = TypeAdapter(Annotated[Command, Field(discriminator="do")])


def read_command(given: Any) -> Command:
    return checked(lambda: _ANY.validate_python(given), "", skip=1)
