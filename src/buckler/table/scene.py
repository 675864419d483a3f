"""The stored form of a moment at the table. Campaigns on disk hold these, so fields may be added, never renamed."""

import re
from dataclasses import replace
from typing import Any, Literal, NamedTuple, Self, get_args

from pydantic import BaseModel, Field, model_validator

from buckler.dice import Pool, parse_dice
from buckler.errors import BucklerError, quoted
from buckler.features.stored import StoredCondition, StoredLasting
from buckler.rulesets import RuleSet, load_rules
from buckler.rulesets.code import is_admitted, is_code
from buckler.systems import BASELINE, SYSTEMS

SideName = Literal["party", "foes"]
SIDES: tuple[SideName, ...] = get_args(SideName)
Ordering = Literal["rules", "individual", "group", "side", "listed"]
RollKind = Literal["initiative", "attacks", "defences", "damage", "armor", "saves", "other"]
MOST_SEATS = 100
PRESENT = ""  # in place of a kept encounter's name: the foes at the table


def unnumbered(name: str) -> str:
    return re.sub(r" #[0-9]+$", "", name)


class Line(NamedTuple):
    """A line of the log. The players see its text, and only if it is `public`."""

    depth: int
    text: str
    arithmetic: str
    public: bool
    disguised: str = ""  # its text for the players, if they know someone in it by another name

    @property
    def for_players(self) -> str:
        return self.disguised or self.text


class StoredBorne(BaseModel):
    lasting: StoredLasting
    changes: dict[str, Any] = {}


class State(BaseModel):
    """How a creature differs from a fresh one."""

    system: str = ""  # under which it was stored. Under another, that system's own state is dropped
    changes: dict[str, Any] = {}  # by the engine's own names for its fields, so to rename one is to change the format
    armor: tuple[int, int] | None = None  # durability left, and in full, which other rules may count otherwise
    conditions: list[str] = []  # apart from those that `effects` give
    defined: dict[str, StoredCondition] = {}  # those of them that are a file's own
    effects: list[StoredBorne] = []


class Seat(BaseModel):
    id: int  # which an undo frees for the next newcomer
    identity: str = ""  # with `id`, it tells one of the party from any other in any line of play, unless it is old
    name: str
    side: SideName
    creature: str  # the key of its record in the campaign
    standing: dict[str, str] = {}  # by question: "ask", "usual", "always" or an option
    state: State | None = None  # None while it is fresh
    told: list[str] = []  # the reminders on it that the players may see
    rolled_hp: int | None = None  # what it was given, if hit points were being rolled
    recent: list[str] = []  # the moves that it last used in its turns, the latest first
    hidden: bool = False  # from the players, until it shows itself
    alias: str = ""  # what the players call it
    seen_as: str = ""  # its name for the players, numbered among only those whom they have seen, if that may differ
    rolled: list[str] = []  # the dice of its latest action, if its player is on a phone

    @property
    def known_as(self) -> str:
        return self.seen_as or self.alias or self.name


class Rules(BaseModel):
    name: str = BASELINE
    system: str = BASELINE
    description: str = ""
    changes: dict[str, Any] = {}
    house: list[dict[str, Any]] = []  # each house rule, whole

    @classmethod
    def of(cls, rules: RuleSet) -> "Rules":
        about, house = {"name": rules.name, "description": rules.description}, [rule.document for rule in rules.house]
        return cls(system=rules.system_name, changes=rules.changes(), house=house, **about)

    @property
    def lacks_code(self) -> bool:
        return is_code(self.system) and not is_admitted(self.system)

    def load(self) -> RuleSet:
        """Never from a file, whatever a stored name or value may look like."""
        if self.lacks_code:
            raise BucklerError(
                f"This campaign uses {quoted(self.system)}, a program that Buckler runs only when you name it. If you "
                "trust it, stop Buckler and start it again with `buckler serve --rules` and that file's path."
            )
        if not is_code(self.system) and self.system not in [each.name for each in SYSTEMS]:
            raise BucklerError(f"This Buckler has no system called {self.system!r}. Upgrade it.")
        bare = replace(load_rules(self.system), name=self.name, description=self.description)
        return bare.restored(self.house, self.changes)


class Progress(BaseModel):
    """What one creature has done during the turn under way."""

    legendary: bool = False
    made: dict[str, list[str]] = {}  # the attacks made so far, by move


class Prompt(BaseModel):
    """A roll or a choice that a person must supply."""

    who: int
    purpose: str
    reason: str = ""  # such as "DEX against fire breath"
    dice: tuple[int, int, int] | None = None  # count, sides, keep
    notation: str = ""  # of one of them, if it explodes, is rerolled or has a minimum
    bonus: int | None = None  # what its roller adds to the dice, if that is known
    options: list[str] = []
    usual: str = ""
    about: int = 0
    other: int | None = None  # the last one besides `who` that the log named
    number: int = 0  # the campaign's revision when it was first asked. With `who`, it tells one from any other

    @property
    def pool(self) -> Pool:
        count, sides, keep = self.dice or (0, 0, 0)
        faces = parse_dice(self.notation).pools[0] if self.notation else Pool(count, sides)
        return replace(faces, count=count, keep=keep)

    @property
    def key(self) -> str:
        return f"{self.purpose} {self.pool}" if self.dice else self.purpose


class Answer(BaseModel):
    to: str  # a prompt's key
    faces: list[int] = []  # or only their total
    option: str = ""
    typed: bool = False


class Ahead(BaseModel):
    """A question that the rules have yet to come to, and that may be answered already. See `table.together`."""

    prompt: Prompt
    answer: Answer | None = None  # one that is not `typed` leaves it to Buckler


class Pending(BaseModel):
    """An action that has stopped for an answer. It goes on by running again from `before`."""

    action: dict[str, Any]
    before: "Scene"
    answers: list[Answer]
    prompt: Prompt
    entries: int  # that it has made so far
    lines: int  # that those have logged
    ahead: list[Ahead] = []
    own_dice: dict[int, bool] = {}  # `Campaign.own_dice`, as the action began

    @property
    def open(self) -> dict[int, Prompt]:
        """All that can be answered now, by whom each is for. The first is the one that the rules wait on."""
        later = (each.prompt for each in self.ahead if not each.answer and each.prompt.who != self.prompt.who)
        return {prompt.who: prompt for prompt in (self.prompt, *later)}


class Score(BaseModel):
    """One creature's part in a fight."""

    name: str
    side: SideName
    dealt: int = 0
    taken: int = 0
    healed: int = 0  # of its own wounds
    worn: int = 0
    spent: dict[str, int] = {}
    state: str = "standing"  # as it left, or as the fight ended
    character: bool = False
    xp: int = 0  # for overcoming it


class Summary(BaseModel):
    fight: int
    rounds: int
    scores: list[Score]


class Scene(BaseModel):
    format: Literal[2]  # of a scene, which campaign format 1 left out and 3 only adds to
    rules: Rules = Field(default_factory=Rules)
    typed: dict[SideName, list[RollKind]] = {}  # the rolls that people make with real dice
    initiative: Ordering = "rules"
    seats: list[Seat] = []
    last_id: int = 0
    kept: dict[str, list[str]] = {}  # encounters for later: creature keys, by name
    kept_seats: dict[str, list[Seat]] = {}  # the same, with all that was set on the board
    other_rules: list[Rules] = []  # the game master's own, set aside for the present ones
    notes: dict[str, str] = {}  # the game master's, by encounter
    fights: int = 0
    scores: dict[int, Score] = {}  # in this fight, by seat
    summary: Summary | None = None  # of the last

    round: int = 0  # 0 between fights
    ordering: Ordering = "listed"  # in this fight
    order: list[int] = []
    delayed: list[int] = []  # those whose turn has started, and who wait to finish it
    turn: int | None = None
    progress: dict[int, Progress] = {}
    pending: Pending | None = None
    veiled: list[str] = Field([], exclude=True)  # names that would give a disguised foe away. Worked out, not stored

    @model_validator(mode="after")
    def _names_only_those_seated(self) -> Self:
        named = {*self.order, *self.delayed, self.turn, self.pending and self.pending.prompt.who}
        if named - {None, *(seat.id for seat in self.seats)}:
            raise ValueError("the turn order names a creature that is not at the table")
        return self

    def seat(self, who: int) -> Seat:
        for seat in self.seats:
            if seat.id == who:
                return seat
        raise BucklerError("That creature is no longer at the table.")

    def side(self, side: SideName) -> list[Seat]:
        return [seat for seat in self.seats if seat.side == side]


Pending.model_rebuild()
