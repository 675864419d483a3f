"""What a creature can do on its turn, as data: attacks, their riders, and other actions."""

from typing import Annotated, Any, Literal, Self

from pydantic import Field, PlainValidator, model_validator

from buckler import limits
from buckler.creatures.terms import Condition, DamageType, Nature, Quality, Save, WeaponClass
from buckler.schema import COMMAS, NUMBER, Bonus, Count, Name, Points, Record, Roll, one_of

Until = Literal["end of target's turn", "start of target's turn", "end of source's turn", "start of source's turn"]
When = Literal["always", "sneak attack", "ally near", "charge"]
Cost = Literal["action", "bonus", "free", "legendary"]
Aim = Literal["foes", "allies", "self"]
Per = Literal["day", "short rest", "fight"]


class Effect(Record):
    """What happens to one target. A passed save stops all of it, but for `half` the damage."""

    damage: Roll | None = None
    damage_type: DamageType | None = None
    save: Save | None = None
    dc: Count | None = None  # left out: its spell DC, or 10 + half its Hit Dice
    half: bool = False
    only: Annotated[tuple[Nature, ...], COMMAS] = ()  # the creature types that it works on, as hold person
    not_on: Annotated[tuple[Nature, ...], COMMAS] = ()
    drain: bool = False  # the damage also lowers the target's maximum until a long rest
    leech: bool = False  # the source regains the damage done
    heal: Roll | None = None
    temp_hp: Roll | None = None

    # These last.
    conditions: Annotated[tuple[Condition, ...], COMMAS] = ()
    each_turn: Roll | None = None  # damage as each of the target's turns starts
    attack_bonus: Bonus = 0
    damage_bonus: Bonus = 0
    ac_bonus: Bonus = 0
    save_bonus: Bonus = 0
    bonus_die: Annotated[int, Field(ge=-100, le=100), NUMBER] = 0  # on attacks and saves: bless 4, bane -4

    # And these say for how long. With none of them it is the whole fight; the prone stand on their turn.
    rounds: Points = 0  # how many times `until` comes round
    until: Annotated[Until, one_of(Until)] = "end of target's turn"
    repeat_save: bool = False  # as each of the target's turns ends
    first_save: bool = True  # false for a grapple: the save is only to escape
    held: bool = False  # ends when the source drops or cannot act

    @property
    def lasts(self) -> bool:
        bonuses = (self.attack_bonus, self.damage_bonus, self.ac_bonus, self.save_bonus, self.bonus_die)
        return bool(self.conditions or self.each_turn or any(bonuses))

    @property
    def does_something(self) -> bool:
        return bool(self.damage or self.heal or self.temp_hp or self.lasts)

    @model_validator(mode="after")
    def _has_its_save(self) -> Self:
        if self.save is None and (self.half or self.repeat_save or not self.first_save):
            raise ValueError('half, repeat_save and first_save need a save. Add one, such as save = "dex".')
        return self


class Rider(Effect):
    """Something more on a hit. Damage with no save is part of the blow, which armor may absorb."""

    name: Name | None = None
    when: Annotated[When, one_of(When)] = "always"  # a charge is a hit in the first round
    once_per_turn: bool = False


class Attack(Record):
    """One attack roll."""

    name: Name = "attack"
    bonus: Bonus | None = None  # left out: from level or Hit Dice, ability and magic
    damage: Roll  # "0" for an attack that has only riders
    count: Annotated[int, Field(ge=0, le=limits.ATTACKS), NUMBER] = 1  # 0: an alternative to the routine
    damage_type: DamageType | None = None
    ranged: bool = False
    spell: bool = False
    magic: Annotated[int, Field(ge=-20, le=20), NUMBER] = 0
    qualities: Annotated[tuple[Quality, ...], COMMAS] = ()
    crit_range: Annotated[int, Field(ge=2, le=20), NUMBER] = 20
    crit_multiplier: Annotated[int, Field(ge=1, le=10), NUMBER] = 2
    weapon_class: WeaponClass | None = None
    riders: Annotated[tuple[Rider, ...], COMMAS] = Field((), alias="rider", max_length=10)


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
        (), alias="rider", max_length=10
    )  # with no save, they share its own
    uses: Count = 0  # 0 is at will
    per: Annotated[Per, one_of(Per)] = "day"
    recharge: Annotated[int, Field(ge=0, le=6), NUMBER] = 0  # back on this or more on a d6
    shares: Name | None = None  # the action whose uses or recharge it spends
    slot: Annotated[int, Field(ge=0, le=9), NUMBER] = 0  # spends a spell slot of at least this level
    spell: bool = False
    breath: bool = False
    concentration: bool = False
    hp_pool: Roll | None = None  # like sleep: takes the weakest first while this many hit points last

    @model_validator(mode="after")
    def _does_something(self) -> Self:
        if not (self.attacks or self.does_something or self.riders):
            raise ValueError(f"{self.name!r} does nothing. Give it attacks, damage, heal or conditions.")
        return self
