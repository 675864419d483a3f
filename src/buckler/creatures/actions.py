"""What a creature can do on its turn, as data: attacks, their riders, and other actions."""

from typing import Annotated, Any, Literal, Self

from pydantic import Field, PlainValidator, model_validator

from buckler import limits
from buckler.creatures.terms import Condition, DamageType, Nature, Quality, Save, WeaponClass
from buckler.schema import COMMAS, NUMBER, Bonus, Count, Name, Points, Record, Roll, one_of

Until = Literal["end of target's turn", "start of target's turn", "end of source's turn", "start of source's turn"]
When = Literal["always", "sneak attack", "ally near", "charge"]
Cost = Literal["action", "bonus", "free", "legendary", "when hit", "on death"]
Casts = Literal["cantrip", "spell"]
Aim = Literal["foes", "allies", "self"]
Per = Literal["day", "short rest", "fight"]
_NOT_BY_ITSELF = ("attacks", "casts", "slot", "uses", "recharge", "shares", "concentration", "hp_pool")
Conditions = Annotated[tuple[Condition, ...], COMMAS]


class Effect(Record):
    """What happens to one target. A passed save stops all of it, but for `half` the damage."""

    damage: Roll | None = None
    damage_type: DamageType | None = None
    save: Save | None = None
    dc: Count | None = None  # left out: its spell DC, or 10 + half its Hit Dice
    half: bool = False
    only: Annotated[tuple[Nature, ...], COMMAS] = ()  # the creature types that it works on, as hold person
    not_on: Annotated[tuple[Nature, ...], COMMAS] = ()
    needs: Conditions = ()  # the target must have one of them
    # With no damage of its own, a rider does these three by the blow's.
    drain: bool = False  # the damage also lowers the target's maximum until a long rest
    leech: bool = False  # the source regains the damage done
    at_zero: Conditions = ()  # a target that the damage drops is stable, and has these
    cures: Conditions = ()
    heal: Roll | None = None
    temp_hp: Roll | None = None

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

    # And these say for how long. With none of them it is the whole fight; the prone stand on their turn.
    rounds: Points = 0  # how many times `until` comes round
    until: Annotated[Until, one_of(Until)] = "end of target's turn"
    repeat_save: bool = False  # as each of the target's turns ends
    first_save: bool = True  # false for a grapple: the save is only to escape
    held: bool = False  # ends when the source drops or cannot act
    ends_on_attack: bool = False  # once its bearer attacks, or acts against a foe
    spat_out_at: Points = 0  # so much damage to the source in one of the bearer's turns ends it,
    spat_out_dc: Count = 10  # unless the source makes this Constitution save

    @property
    def lasts(self) -> bool:
        bonuses = (self.attack_bonus, self.damage_bonus, self.ac_bonus, self.save_bonus, self.bonus_die)
        return bool(self.conditions or self.each_turn or any(bonuses))

    @property
    def by_damage(self) -> bool:
        return bool(self.drain or self.leech or self.at_zero)

    @property
    def does_something(self) -> bool:
        return bool(self.damage or self.heal or self.temp_hp or self.lasts or self.cures or self.worse)

    @model_validator(mode="after")
    def _has_its_save(self) -> Self:
        if self.save is None and (self.half or self.repeat_save or not self.first_save):
            raise ValueError('half, repeat_save and first_save need a save. Add one, such as save = "dex".')
        if self.worse and not (self.save and self.first_save):
            raise ValueError('worse needs a save to fail. Add one, such as save = "con".')
        if self.second_failure and not (self.repeat_save and self.conditions):
            raise ValueError("second_failure needs conditions for the first failure, and repeat_save = true.")
        return self


class Rider(Effect):
    """Something more on a hit. Damage with no save is part of the blow, which armor may absorb."""

    name: Name | None = None
    when: Annotated[When, one_of(When)] = "always"  # a charge is a hit in the first round
    once_per_turn: bool = False
    follow_up: Name | None = None  # one of the creature's attacks, made at once on the same target


class Attack(Record):
    """One attack roll."""

    name: Name = "attack"
    bonus: Bonus | None = None  # left out: from level or Hit Dice, ability and magic
    damage: Roll  # "0" for an attack that has only riders
    bloodied_damage: Roll | None = None  # instead, while the attacker has half its hit points or fewer
    needs: Conditions = ()  # the target must have one of them
    count: Annotated[int, Field(ge=0, le=limits.ATTACKS), NUMBER] = 1  # 0: an alternative to the routine
    damage_type: DamageType | None = None
    ranged: bool = False
    spell: bool = False
    magic: Annotated[int, Field(ge=-20, le=20), NUMBER] = 0
    qualities: Annotated[tuple[Quality, ...], COMMAS] = ()
    crit_range: Annotated[int, Field(ge=2, le=20), NUMBER] = 20
    crit_multiplier: Annotated[int, Field(ge=1, le=10), NUMBER] = 2
    weapon_class: WeaponClass | None = None
    riders: Annotated[tuple[Rider, ...], COMMAS] = Field((), alias="rider", max_length=limits.RIDERS)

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
    per: Annotated[Per, one_of(Per)] = "day"
    recharge: Annotated[int, Field(ge=0, le=6), NUMBER] = 0  # back on this or more on a d6
    shares: Name | None = None  # the action whose uses or recharge it spends
    slot: Annotated[int, Field(ge=0, le=9), NUMBER] = 0  # spends a spell slot of at least this level
    spell: bool = False
    breath: bool = False
    gaze: bool = False  # after the first round, its targets look away instead
    one_at_a_time: bool = False  # not used while someone still bears its effect
    casts: Annotated[Casts, one_of(Casts)] | None = None  # any one of its `spells`, at this action's cost
    concentration: bool = False
    hp_pool: Roll | None = None  # like sleep: takes the weakest first while this many hit points last
    max_hit_dice: Count = 0  # with it the pool is of Hit Dice, and takes none that has more

    @model_validator(mode="after")
    def _does_something(self) -> Self:
        if any(rider.follow_up for rider in self.riders):
            raise ValueError("a follow_up belongs to an attack's rider, not to an action's.")
        if self.casts and (self.attacks or self.does_something or self.riders or self.uses or self.recharge):
            raise ValueError("an action that casts takes only a name and a cost. Put the rest in another action.")
        if self.cost in ("when hit", "on death"):
            given = [key for key in _NOT_BY_ITSELF if getattr(self, key)] + ["aim"] * (self.aim in ("allies", "self"))
            if given:
                raise ValueError(f"an action that happens {self.cost} cannot have {given[0]}. Take that key out.")
        if not (self.attacks or self.does_something or self.riders or self.casts):
            raise ValueError(f"{self.name!r} does nothing. Give it attacks, damage, heal or conditions.")
        return self
