"""The one creature model. Every system converts from it, and every reader converts to it."""

import re
from collections.abc import Mapping
from fractions import Fraction
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, PlainSerializer, model_validator
from pydantic.fields import FieldInfo

from buckler import limits
from buckler.creatures.actions import Action, Attack, Counters, Features
from buckler.creatures.definitions import Definitions, Word
from buckler.creatures.editions import ability_modifier, ac_from_gear, hit_points_from_dice
from buckler.creatures.gear import NO_SUIT, Armor, parse_armor
from buckler.creatures.overrules import Overrules, WithSystemKeys, creature_keys, system_tables
from buckler.creatures.terms import (
    WEAPON_DAMAGE,
    BaseEdition,
    Bypass,
    Condition,
    DamageType,
    Edition,
    Harm,
    Quality,
    Save,
    Size,
    Trait,
    base_of,
)
from buckler.errors import did_you_mean, quoted
from buckler.schema import COMMAS, NUMBER, Bonus, Count, Name, Points, Record, Roll, Sentence, Words, key_of, one_of
from buckler.words import bare_name, folded, plain_dashes

ANY_CREATURES_ATTACKS = ("routine", "weapon", "unarmed strike")  # `derived.attacks_called` says what each is
UNARMORED_SUM = 19  # ascending + descending AC
_FRACTIONS = str.maketrans({"½": "1/2", "¼": "1/4", "⅛": "1/8", "⅓": "1/3", "⅙": "1/6"})


def _as_fraction(value: Any) -> Any:
    if not isinstance(value, str):
        return value
    text = value.translate(_FRACTIONS).strip()
    return float(Fraction(text)) if re.fullmatch(r"[0-9]{1,4}/[1-9][0-9]?", text) else text


def _first_of(value: Any) -> Any:
    """As in `+6/+1`."""
    return value.partition("/")[0].strip() if isinstance(value, str) else value


def _as_suit(value: Any) -> str | None:
    return None if folded(str(value)) in NO_SUIT else str(parse_armor(str(value)))


Fractional = Annotated[
    float,
    Field(ge=0, le=limits.BONUS),
    BeforeValidator(_as_fraction),
    NUMBER,
    PlainSerializer(lambda number: int(number) if number.is_integer() else number),
]
Rank = Literal["front", "back"]


class Regeneration(Record):
    amount: Points
    stopped_by: Annotated[tuple[DamageType, ...], COMMAS] = ()
    revives: bool = False  # it works at 0 hit points too, as a troll's does
    delay: Count = 0  # turns spent wounded before it starts


class DamageReduction(Record):
    """3.5's flat reduction: `10/magic` has `unless`, and `resistance to fire 10` has `against`."""

    amount: Points
    against: Annotated[tuple[DamageType, ...], COMMAS] = WEAPON_DAMAGE
    unless: Annotated[tuple[Bypass, ...], COMMAS] = ()
    needs_all: bool = False  # "good and silver", not "good or silver"


class Creature(Definitions, WithSystemKeys):
    """A character or a monster. `hp` and `ac` are always filled in; `inferred` says how, if not given."""

    name: Name
    edition: Edition = "5e"
    hp: Annotated[int, Field(ge=1, le=limits.HIT_POINTS), NUMBER] = 0
    hp_dice: Roll | None = None
    ac: Bonus = 0  # ascending
    descending_ac: Bonus | None = Field(None, exclude=True)
    strength: Count = Field(10, alias="str")
    dexterity: Count = Field(10, alias="dex")
    constitution: Count = Field(10, alias="con")
    intelligence: Count = Field(10, alias="int")
    wisdom: Count = Field(10, alias="wis")
    charisma: Count = Field(10, alias="cha")

    armor: Annotated[str | None, BeforeValidator(_as_suit)] = None
    shield: Count = 0  # its AC bonus, magic included
    natural_armor: Count | None = None  # left out: whatever the gear and DEX do not explain, for a monster
    defence_bonus: Count = 0  # the part of `ac` that comes of training or magic
    cover: Count = 0  # on top of `ac`
    can_parry: bool | None = None

    class_: Name | None = Field(None, alias="class")
    level: Annotated[int, Field(ge=0, le=100), NUMBER] | None = None
    class_levels: dict[Word, Annotated[int, Field(ge=1, le=100), NUMBER]] = Field({}, max_length=20)  # if several
    hit_dice: Fractional | None = None
    hit_dice_plus: Bonus = 0  # the 1 of "3+1", which `hit_dice` also accepts whole
    challenge: Fractional | None = None
    base_attack: Annotated[Count, BeforeValidator(_first_of)] | None = None  # 3.5's
    size: Size | None = None
    type: Name | None = None  # "giant", "dragon", "undead"
    alignment: Name | None = None
    rank: Annotated[Rank, one_of(Rank)] = "front"
    initiative: Bonus | None = None
    morale: Annotated[int, Field(ge=2, le=12), NUMBER] | None = None  # on 2d6
    saves: dict[Save, Bonus] = Field(default_factory=dict)  # whole bonuses; old-school, the numbers to roll
    repair_ranks: Count = 0  # in Craft (armor); in 5e the proficiency bonus, with the tools

    resist: Annotated[tuple[Harm, ...], COMMAS] = ()
    immune: Annotated[tuple[Harm, ...], COMMAS] = ()
    vulnerable: Annotated[tuple[Harm, ...], COMMAS] = ()
    overcome_by: Annotated[tuple[Quality, ...], COMMAS] = ()  # what beats "nonmagical" as magic does
    condition_immune: Annotated[tuple[Condition, ...], COMMAS] = ()
    damage_reduction: Annotated[tuple[DamageReduction, ...], COMMAS] = Field((), max_length=20)
    regeneration: Regeneration | None = None
    spell_resistance: Count = 0
    parry_reaction: Count = 0  # added to its AC against one melee attack a round that would hit
    traits: Annotated[tuple[Trait, ...], COMMAS] = ()
    legendary_actions: Annotated[int, Field(ge=0, le=20), NUMBER] = 0
    legendary_resistance: Count = 0

    spells: Annotated[tuple[Name, ...], Field(max_length=500), COMMAS] = ()  # cast with `slots`
    slots: Annotated[tuple[Count, ...], Field(max_length=9), COMMAS] = ()  # by level, from the first
    innate_spells: dict[Name, Count] = Field(default_factory=dict, max_length=500)  # a day; 0 is at will
    caster_level: Annotated[int, Field(ge=0, le=100), NUMBER] | None = None
    spell_modifier: Bonus | None = None
    spell_dc: Count | None = None  # in 3.5, before the spell's level is added
    spell_attack: Bonus | None = None

    not_modelled: tuple[Sentence, ...] = ()  # "action: Swallow", "trait: Heated Body"
    no_effect: tuple[Sentence, ...] = ()  # abilities with no bearing on a fight without a map
    inferred: dict[Name, Sentence] = Field(default_factory=dict)  # field: why it has that value
    doubts: tuple[Sentence, ...] = ()  # where a reader may have got it wrong
    text: dict[Name, Words] = Field(default_factory=dict)  # "Speed", "Engulf": the source's own words
    source: Sentence | None = None

    attacks: Annotated[tuple[Attack, ...], COMMAS] = Field((), alias="attack", max_length=limits.ATTACKS)
    actions: Annotated[tuple[Action, ...], COMMAS] = Field((), alias="action", max_length=limits.ATTACKS)
    features: Features = Field((), alias="feature")
    counters: Counters = Field((), alias="counter")
    forms: Annotated[tuple["Creature", ...], COMMAS] = Field((), alias="form", max_length=limits.FORMS)

    @classmethod
    def added_keys(cls) -> Mapping[str, FieldInfo]:
        return creature_keys()

    @property
    def overrules(self) -> list[Overrules]:
        """Every system's table, whether given or not."""
        return [table.of(self) for table in system_tables().values()]

    @property
    def base_edition(self) -> BaseEdition:
        """What a rule should ask, since a 2024 creature fights by 5e's."""
        return base_of(self.edition)

    @property
    def is_character(self) -> bool:
        return self.class_ is not None or (self.level is not None and self.hit_dice is None)

    @property
    def worn(self) -> Armor | None:
        """Its suit, as any house rule has `refitted` a copy of it."""
        return vars(self).get("refitted") or (parse_armor(self.armor) if self.armor else None)

    def modifier(self, score: int) -> int:
        """The modifier of one of its ability scores, in its own edition."""
        return ability_modifier(score, self.edition)

    def words_for(self, ability: str) -> str:
        """What its source says of an ability, named as `not_modelled` names it."""
        kind, _, name = ability.partition(": ")
        fitting = [key for key in self.text if folded(bare_name(key)) == folded(bare_name(name or kind))]
        return self.text[max(fitting, key=lambda key: key.endswith(f"({kind})"))] if fitting else ""

    def written(self) -> dict[str, Any]:
        core = {"name": self.name, "edition": self.edition, "hp": self.hp, "ac": self.ac}
        record: dict[str, Any] = core | super().written()
        for attack, entry in zip(self.attacks, record.get("attack", ()), strict=True):
            entry.update(name=attack.name, count=attack.count)
        return record

    def edited(self, **changes: Any) -> "Creature":
        """A checked copy with some keys changed. Unless it is given too, AC follows a change of gear."""
        changes = {key_of(key): value for key, value in changes.items()}
        kept = {key: value for key, value in self.written().items() if key not in changes}
        kept["inferred"] = {key: why for key, why in self.inferred.items() if key not in changes}
        if "descending_ac" in changes:
            kept.pop("ac", None)
        if re.search(r"[+-]", str(changes.get("hit_dice"))):
            kept.pop("hit_dice_plus", None)
        copy = Creature.read(kept | {key: value for key, value in changes.items() if value is not None}, self.name)
        if changes.keys() & {"ac", "descending_ac"}:
            return copy
        extra = self.ac - self.gear_ac
        if self.is_character and copy.armor and not self.armor:
            extra = min(extra, 0)  # it stood for armor that was not named, or for a defence that armor replaces
        return copy.model_copy(update={"ac": copy.gear_ac + extra})

    @property
    def gear_ac(self) -> int:
        """The AC that its armor, shield, DEX, size and stated natural armor come to."""
        worn = ac_from_gear(self.edition, self.worn, self.modifier(self.dexterity), self.size)
        return worn + self.shield + (self.natural_armor or 0) + self.defence_bonus

    @model_validator(mode="before")
    @classmethod
    def _split_hit_dice(cls, given: Any) -> Any:
        if not isinstance(given, Mapping):
            return given
        for key, value in given.items():
            if isinstance(value, str) and key_of(key) == "hit_dice":
                text = "".join(plain_dashes(value).lower().split()).rstrip("*")
                if found := re.fullmatch(r"([0-9]{1,4})([+-][0-9]{1,4})?", text):
                    return {"hit_dice_plus": int(found[2] or 0), **given, key: int(found[1])}
                if found := re.match(r"([0-9]{1,4})d[0-9]", text):
                    return {"hp_dice": text, **given, key: int(found[1])}
        return given

    @model_validator(mode="after")
    def _complete(self) -> Self:
        self._fill_hp()
        self._fill_ac()
        if abs(self.ac) > limits.BONUS:  # or it would be stored, and then not read back
            raise ValueError(f"ac: it comes to {self.ac:,} ({self.inferred['ac']}): the limit is {limits.BONUS:,}.")
        self._check_names()
        return self

    def _fill(self, field: str, value: int, why: str) -> None:
        self.__dict__.update({field: value, "inferred": {**self.inferred, field: why}})
        self.model_fields_set.add(field)

    def _fill_hp(self) -> None:
        if self.hp:
            return
        if self.hp_dice is None and self.hit_dice is None:
            raise ValueError("hp: this is required. Give hp, or hit_dice to take the average of.")
        dice = self.hp_dice or hit_points_from_dice(self.hit_dice or 0, self.hit_dice_plus)
        self._fill("hp", max(1, int(dice.mean)), f"the average of {dice}")

    def _fill_ac(self) -> None:
        implied = [(each.table, ac) for each in self.overrules if (ac := each.implied_ac()) is not None]
        if self.descending_ac is not None:
            ascending = UNARMORED_SUM - self.descending_ac
            if "ac" in self.model_fields_set and self.ac != ascending:
                raise ValueError(f"ac is {self.ac}, but descending_ac means {ascending}. Give only one.")
            self._fill("ac", ascending, f"{UNARMORED_SUM} - descending AC {self.descending_ac}")
            self.__dict__["descending_ac"] = None
        elif "ac" in self.model_fields_set:
            return
        elif implied and not self.armor and self.natural_armor is None:
            table, ac = implied[0]
            self._fill("ac", UNARMORED_SUM - ac + self.gear_ac - 10, f"from {table} AC {ac}")
        else:
            self._fill("ac", self.gear_ac, "from its armor, shield, natural armor and DEX")

    def _check_names(self) -> None:
        attacks = [folded(attack.name) for attack in self.attacks]
        actions = [folded(action.name) for action in self.actions]
        if sum(attack.count for attack in self.attacks) > limits.ATTACKS:
            raise ValueError(f"attack: too many in one round: the limit is {limits.ATTACKS}.")
        own = [attack for action in self.actions for attack in action.attacks if not isinstance(attack, str)]
        for attack in (*self.attacks, *own):
            for name in (rider.follow_up for rider in attack.riders):
                if name and folded(name) not in attacks:
                    hint = did_you_mean(folded(name), attacks)
                    raise ValueError(f"attack {quoted(attack.name)}: follow_up: it has no attack {quoted(name)}.{hint}")
        for action in self.actions:
            wanted = [(name, "attack", attacks) for name in action.attacks if isinstance(name, str)]
            wanted = [each for each in wanted if folded(each[0]) not in ANY_CREATURES_ATTACKS]
            for name, kind, known in wanted + ([(action.shares, "action", actions)] if action.shares else []):
                if folded(name) not in known:
                    hint = did_you_mean(folded(name), known)
                    raise ValueError(f"action {quoted(action.name)}: it has no {kind} {quoted(name)}.{hint}")
            if action.shares and all(a.shares for a in self.actions if folded(a.name) == folded(action.shares)):
                raise ValueError(f"action {quoted(action.name)}: shares: name the action that has the uses itself.")
