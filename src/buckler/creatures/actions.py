"""What a creature can do, as data: attacks, their riders, other actions, and features."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, PlainSerializer, PlainValidator, model_validator
from pydantic.fields import FieldInfo

from buckler import limits
from buckler.creatures.overrules import WithSystemKeys, attack_keys
from buckler.creatures.terms import Condition, DamageType, EventName, Flag, Kind, Mastery, Quality, Save, rulebook
from buckler.dice import Dice, parse_dice
from buckler.errors import BucklerError, quoted
from buckler.formulas import parse_formula, parse_statements
from buckler.schema import COMMAS, NUMBER, Bonus, Count, Name, Points, Record, Roll, Sentence, one_of

Until = Literal["end of target's turn", "start of target's turn", "end of source's turn", "start of source's turn"]
WHENS = tuple(rulebook("riders"))
Cost = Literal["action", "bonus", "free", "legendary", "triggered", "when hit", "on death"]
Casts = Literal["cantrip", "spell"]
Aim = Literal["foes", "allies", "self", "others"]
Per = Literal["day", "short rest", "fight", "round", "turn"]
Period = Annotated[Per, one_of(Per, {"long rest": "day"})]
Whom = Literal["other", "self", "source", "allies", "foes", "next foe"]
SAME_ATTACK = "same"  # as a step's `attack`: the one under way, once more
ANY_FORM = "any"  # an action with this `form` stands for one for each of the creature's
_NOT_BY_ITSELF = ("attacks", "casts", "slot", "uses", "recharge", "shares", "spend", "concentration", "hp_pool")
Conditions = Annotated[tuple[Condition, ...], COMMAS]
DamageTypes = Annotated[tuple[DamageType, ...], COMMAS]
Flags = Annotated[tuple[Flag, ...], COMMAS]
Prices = Annotated[tuple[Name, ...], Field(max_length=10), COMMAS]  # "reaction", "slot", "2 ki"


def _as_formula(value: Any) -> str:
    if not isinstance(value, str | int):
        raise ValueError(f'{quoted(value)} is not a formula. Write it in quotes, like "level / 2".')
    parse_formula(text := str(value))
    return text


def _as_amount(value: Any) -> str:
    """Dice in any way that they may be typed, or else a formula."""
    try:
        return str(parse_dice(str(value)))
    except BucklerError:
        return _as_formula(value)


def _as_rounds(value: Any) -> int | Dice:
    dice = parse_dice(str(value))
    if not 0 <= dice.highest <= limits.HIT_POINTS:
        raise ValueError(f"{quoted(value)} should be from 0 to {limits.HIT_POINTS:,}.")
    return dice if dice.pools else dice.modifier


def _as_step(value: Any) -> "str | Operation":
    if not isinstance(value, str):
        return Operation.read(value)
    parse_statements(value)
    return value


def _as_steps(value: Any) -> Any:
    return value if isinstance(value, list | tuple) else [value]


Formula = Annotated[str, PlainValidator(_as_formula)]
Amount = Annotated[str, PlainValidator(_as_amount)]
Rounds = Annotated[
    int | Dice, PlainValidator(_as_rounds), PlainSerializer(lambda n: n if isinstance(n, int) else str(n))
]
Steps = Annotated[
    tuple[Annotated[Any, PlainValidator(_as_step)], ...], Field(max_length=limits.FEATURES), BeforeValidator(_as_steps)
]


class Feature(Record):
    """When this happens, if this holds, perhaps at this price, do that."""

    name: Name | None = None  # left out: that of whatever it belongs to
    on: Annotated[tuple[EventName, ...], Field(min_length=1), COMMAS]
    if_: Formula | None = Field(None, alias="if")
    spend: Prices = ()
    optional: bool | None = None  # left out: if it has a price, or says what tactics `usually` do
    usually: Formula | None = None
    do: Annotated[Steps, Field(min_length=1)]  # statements, and tables that are an `Operation`
    roll: Name | None = None  # what the table calls its statements' dice
    aura: Annotated[Literal["allies", "foes"], one_of(["allies", "foes"])] | None = None
    potency: Formula | None = None  # of like auras, only the most potent counts
    spell: bool = False
    concentration: bool = False  # on what it starts, in place of anything else


Features = Annotated[tuple[Feature, ...], Field(max_length=limits.FEATURES), COMMAS]


class Counter(Record):
    """Anything that a creature counts. It stays between 0 and `most`."""

    name: Name
    most: Formula = str(limits.HIT_POINTS)
    start: Formula | None = None  # left out: `most` if that is given, or else 0
    per: Period = "day"
    recharge: Annotated[int, Field(ge=0, le=6), NUMBER] = 0
    shown: bool = True


Counters = Annotated[tuple[Counter, ...], Field(max_length=limits.FEATURES), COMMAS]


class Effect(Record):
    """What happens to one target. A passed save stops all of it, but for `half` the damage."""

    damage: Roll | None = None
    damage_type: DamageType | None = None
    save: Save | None = None
    dc: Count | None = None  # left out: its spell DC, or 10 + half its Hit Dice
    half: bool = False
    only: Annotated[tuple[Kind, ...], COMMAS] = ()  # the creature types that it works on, as hold person
    not_on: Annotated[tuple[Kind, ...], COMMAS] = ()
    needs: Conditions = ()  # the target must have one of them
    # With no damage of its own, a rider does these three by the blow's.
    drain: bool = False  # the damage also lowers the target's maximum until a long rest
    leech: bool = False  # the source regains the damage done
    at_zero: Conditions = ()  # a target that the damage drops is stable, and has these
    cures: Conditions = ()
    heal: Roll | None = None
    temp_hp: Roll | None = None
    do: Steps = ()  # whatever else happens, unless it saves
    if_saved: Steps = ()

    # These last.
    conditions: Conditions = ()
    worse: Conditions = ()  # these too, for as long, if the save fails by `worse_by` or more
    worse_by: Annotated[int, Field(ge=1, le=limits.BONUS), NUMBER] = 5
    second_failure: Conditions = ()  # these instead, for good, if a repeated save fails
    each_turn: Roll | None = None  # damage as each of the target's turns starts
    attack_bonus: Bonus = 0
    damage_bonus: Bonus = 0
    ac_bonus: Bonus = 0
    save_bonus: Bonus = 0
    bonus_die: Annotated[int, Field(ge=-100, le=100), NUMBER] = 0  # on attacks and saves: bless 4, bane -4
    resist: DamageTypes = ()
    flags: Flags = ()
    features: Features = Field((), alias="feature")  # its bearer's, for as long as it lasts
    form: Name | None = None  # one of the creature's own

    # And these say for how long. With none of them it is the whole fight; the prone stand on their turn.
    rounds: Rounds = 0  # how many times `until` comes round
    until: Annotated[Until, one_of(Until)] = "end of target's turn"
    repeat_save: bool = False  # as each of the target's turns ends
    first_save: bool = True  # false for a grapple: the save is only to escape, which takes an action
    held: bool = False  # ends when the source drops or cannot act
    ends_on_attack: bool = False  # once its bearer attacks, or acts against a foe
    spat_out_at: Points = 0  # so much damage to the source in one of the bearer's turns ends it,
    spat_out_dc: Count = 10  # unless the source makes this Constitution save

    @property
    def lasts(self) -> bool:
        bonuses = (self.attack_bonus, self.damage_bonus, self.ac_bonus, self.save_bonus, self.bonus_die)
        return bool(
            self.conditions or self.each_turn or any(bonuses) or self.resist or self.flags or self.features or self.form
        )

    @property
    def by_damage(self) -> bool:
        return bool(self.drain or self.leech or self.at_zero)

    @property
    def does_something(self) -> bool:
        return bool(self.damage or self.heal or self.temp_hp or self.lasts or self.cures or self.worse or self.do)

    @model_validator(mode="after")
    def _has_its_save(self) -> Self:
        if self.save is None and (self.half or self.repeat_save or not self.first_save):
            raise ValueError('half, repeat_save and first_save need a save. Add one, such as save = "dex".')
        if self.if_saved and self.save is None:
            raise ValueError('if_saved needs a save. Add one, such as save = "dex".')
        if self.worse and not (self.save and self.first_save):
            raise ValueError('worse needs a save to fail. Add one, such as save = "con".')
        if self.second_failure and not (self.repeat_save and self.conditions):
            raise ValueError("second_failure needs conditions for the first failure, and repeat_save = true.")
        return self


class Operation(Effect):
    """One step of a feature: an effect whose amounts are formulas, or a block of steps with an `if`."""

    name: Name | None = None
    if_: Formula | None = Field(None, alias="if")
    otherwise: Steps = ()
    say: Sentence | None = None
    to: Annotated[Whom, one_of(Whom, {"me": "self"})] | None = (
        None  # left out: the other, or the target of the step around it
    )
    damage: Amount | None = None  # type: ignore[assignment]
    heal: Amount | None = None  # type: ignore[assignment]
    temp_hp: Amount | None = None  # type: ignore[assignment]
    each_turn: Amount | None = None  # type: ignore[assignment]
    dc: Formula | None = None  # type: ignore[assignment]
    rounds: Amount | None = None  # type: ignore[assignment]
    ac_bonus: Formula | None = None  # type: ignore[assignment]
    attack: Name | None = None  # one of the creature's, made at once
    use: Name | None = None  # one of its `triggered` actions, taken as this turn ends
    dispels: Formula | None = None  # ends the spells on its target that were cast at this level or lower
    again: bool = True  # false skips one who already bears it
    quiet: bool = False  # the log does not say when it begins or ends

    @property
    def lasts(self) -> bool:
        """A name and a time are enough, for `has` or an action's `during` to go by."""
        return super().lasts or bool(self.name and self.rounds)

    @model_validator(mode="after")
    def _has_its_if(self) -> Self:
        if self.otherwise and not self.if_:
            raise ValueError("otherwise needs an `if`. For what happens on a passed save, write if_saved.")
        return self


class Rider(Effect):
    """Something more on a hit. Damage with no save is part of the blow, which armor may absorb."""

    name: Name | None = None
    when: Annotated[str, one_of(WHENS)] = "always"  # a charge is a hit in the first round
    once_per_turn: bool = False
    follow_up: Name | None = None  # one of the creature's attacks, made at once on the same target


class Attack(WithSystemKeys):
    """One attack roll."""

    name: Name = "attack"
    bonus: Bonus | None = None  # left out: from level or Hit Dice, ability and magic
    adjustment: Bonus = (
        0  # the part of `bonus` that feats, a second weapon or a later swing add: every system counts it
    )
    damage: Roll  # "0" for an attack that has only riders
    bloodied_damage: Roll | None = None  # instead, while the attacker has half its hit points or fewer
    needs: Conditions = ()  # the target must have one of them
    count: Annotated[int, Field(ge=0, le=limits.ATTACKS), NUMBER] = 1  # 0: an alternative to the routine
    damage_type: DamageType | None = None
    ranged: bool = False
    spell: bool = False
    cantrip: bool = False
    ability: Annotated[Literal["str", "dex"], one_of(["str", "dex"])] | None = None  # left out: by its kind
    magic: Annotated[int, Field(ge=-20, le=20), NUMBER] = 0
    qualities: Annotated[tuple[Quality, ...], COMMAS] = ()
    touch: bool = False  # in 3.5, it ignores armor, shield and hide
    crit_range: Annotated[int, Field(ge=2, le=20), NUMBER] = 20
    crit_multiplier: Annotated[int, Field(ge=1, le=10), NUMBER] = 2
    mastery: Mastery | None = None  # 2024's
    riders: Annotated[tuple[Rider, ...], COMMAS] = Field((), alias="rider", max_length=limits.RIDERS)
    features: Features = Field((), alias="feature")  # for this attack alone

    @classmethod
    def added_keys(cls) -> Mapping[str, FieldInfo]:
        return attack_keys()

    @model_validator(mode="after")
    def _has_one_follow_up(self) -> Self:
        if sum(rider.follow_up is not None for rider in self.riders) > 1:
            raise ValueError("only one of an attack's riders may have a follow_up.")
        return self


def _name_or_attack(value: Any) -> "str | Attack":
    return value.strip() if isinstance(value, str) else Attack.read(value)


class Action(Effect):
    """Anything besides the main routine: other attacks, a breath, a spell, a heal.

    It makes `attacks` (each the name of one of the creature's, made once, or an attack of its own,
    made `count` times), or has its own effect, or both. With several `targets`, each gets all of it.
    """

    name: Name
    cost: Annotated[Cost, one_of(Cost, {"bonus action": "bonus"})] = "action"
    legendary_cost: Annotated[int, Field(ge=1, le=10), NUMBER] = 1
    attacks: Annotated[
        tuple[Annotated[Any, PlainValidator(_name_or_attack)], ...], Field(max_length=limits.ATTACKS), COMMAS
    ] = ()
    aim: Annotated[Aim, one_of(Aim)] | None = None  # left out: allies if it only helps, else foes
    targets: Annotated[int, Field(ge=1, le=limits.CREATURES_A_SIDE), NUMBER] = 1
    riders: Annotated[tuple[Rider, ...], COMMAS] = Field(
        (), alias="rider", max_length=limits.RIDERS
    )  # with no save, they share its own
    uses: Count = 0  # 0 is at will
    per: Period = "day"
    recharge: Annotated[int, Field(ge=0, le=6), NUMBER] = 0  # back on this or more on a d6
    shares: Name | None = None  # the action whose uses or recharge it spends
    spend: Prices = ()  # of the creature's counters
    slot: Annotated[int, Field(ge=0, le=9), NUMBER] = 0  # spends a spell slot of at least this level
    spell_level: Annotated[int, Field(ge=0, le=9), NUMBER] = 0  # of one that spends no slot
    family: Name | None = None  # the action that this is a casting of, with a higher slot
    spell: bool = False
    cantrip: bool = False
    breath: bool = False
    gaze: bool = False  # after the first round, its targets look away instead
    one_at_a_time: bool = False  # not used while someone still bears its effect
    casts: Annotated[Casts, one_of(Casts)] | None = None  # any one of its `spells`, at this action's cost
    slotless: Annotated[int, Field(ge=0, le=9), NUMBER] = 0  # and then only those up to this level, with no slot
    among: Annotated[tuple[Name, ...], COMMAS] = ()  # with `casts`: only these, which may be innate
    but: Annotated[tuple[Name, ...], COMMAS] = ()  # or none of these
    concentration: bool = False
    during: Name | None = None  # it can be taken only while the creature bears the effect of this name
    not_during: Name | None = None  # and only while it does not bear this one
    heals_to: Annotated[int, Field(ge=1, le=100), NUMBER] = 100  # for tactics: the percent that it can heal up to
    worth: Formula | None = None  # hit points that tactics expect of it, in place of their `usual` estimate
    first: Steps = ()  # on the creature itself, once, before any target
    hp_pool: Roll | None = None  # like sleep: takes the weakest first while this many hit points last
    max_hit_dice: Count = 0  # with it the pool is of Hit Dice, and takes none that has more

    @model_validator(mode="after")
    def _does_something(self) -> Self:
        if any(rider.follow_up for rider in self.riders):
            raise ValueError("a follow_up belongs to an attack's rider, not to an action's.")
        if self.casts and (self.attacks or self.does_something or self.riders or self.uses or self.recharge):
            raise ValueError("an action that casts takes only a name and a cost. Put the rest in another action.")
        if self.cost in ("when hit", "on death"):
            given = [key for key in _NOT_BY_ITSELF if getattr(self, key)] + ["aim"] * (self.aim not in (None, "foes"))
            if given:
                raise ValueError(f"an action that happens {self.cost} cannot have {given[0]}. Take that key out.")
        if not (self.attacks or self.does_something or self.riders or self.casts or self.first):
            raise ValueError(f"{self.name!r} does nothing. Give it attacks, damage, heal or conditions.")
        return self
