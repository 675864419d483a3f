"""What each class gains at each level, and the options that classes share. The figures are in `classes/`."""

import tomllib
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Annotated, Any, Literal, TypeVar

from pydantic import BeforeValidator, Field

from buckler.creatures.definitions import laid_over
from buckler.creatures.gear import WEAPON_DICE
from buckler.creatures.model import Creature, Rank
from buckler.creatures.terms import EditionName, base_of, layers_of
from buckler.errors import BucklerError
from buckler.schema import COMMAS, Name, Record, one_of

FOLDER = Path(__file__).parent / "classes"
COUNTED = "they count "
T = TypeVar("T")

AbilityName = Literal["str", "dex", "con", "int", "wis", "cha"]
Ability = Annotated[AbilityName, one_of(AbilityName)]
Abilities = Annotated[tuple[Ability, ...], COMMAS]
Names = Annotated[
    tuple[Annotated[Name, BeforeValidator(lambda name: name.strip() if isinstance(name, str) else name)], ...], COMMAS
]
Grip = Literal["one hand", "two hands", "two weapons", "ranged"]


class Choice(Record):
    at: tuple[int, ...]  # the level of each pick
    among: Names  # the usual ones first


class Gain(Record):
    """What a feature, a species or a background does to a character's figures. Tables are by level."""

    part_of: str = ""  # another feature, whose own formulas give it
    least_level: int = 1
    suits: Grip | None = None  # it is chosen by default only with weapons held so
    traits: Names = ()
    size: str | None = None
    scores: dict[Ability, int] = Field({})
    raises: Abilities = ()  # +2 to the class's best of these, and +1 to its next
    points: int = 0  # of scores, as an improvement gives two
    choices: dict[str, Choice] = Field({})
    saves: Abilities = ()
    hp_a_level: int = 0
    armored: int = 0  # AC in armor
    unarmored: int = 0  # AC without. Only the best of this and the next two counts
    unarmored_by: Ability | None = None
    scales: int = 0
    shieldless: bool = False
    attacks: int = 1
    crit_range: int = 20
    damage: int = 0  # with weapons held as it `suits`
    off_hand_modifier: bool = False
    fist_die: dict[int, int] = Field({})
    fist_type: str | None = None
    wields_by: Ability | None = None  # for its melee weapons, if that is better
    masteries: dict[int, int] = Field({})  # of so many kinds of weapon
    masteries_swapped: dict[str, str] = Field({})
    off_hand_in_routine: bool = False
    magic_fists: bool = False
    magic_weapons: bool = False
    resist: Names = ()
    immune: Names = ()
    condition_immune: Names = ()
    spells: dict[int, Names] = Field({})  # the usual picks
    prepared: dict[int, Names] = Field({})  # whatever else is picked
    innate: dict[int, dict[str, int]] = Field({})


class Casting(Record):
    by: Ability
    slots: str  # the name of a table in `Options`


class CharacterClass(Record):
    """A class with its subclass, and the usual gear and spells. Tables are by level."""

    subclass: str
    background: str | None = None
    highest_level: int = 20
    scores: Abilities  # the best first
    saves: Abilities
    improves: tuple[int, ...] = (4, 8, 12, 16, 19)  # two points of scores, or a feat
    armor: dict[int, str] = Field({})
    shield: bool = False
    weapons: Names
    rank: Rank = "front"
    casts: Casting | None = None
    forms: dict[int, str] = Field({})
    features: dict[int, Names]
    choices: dict[str, Choice] = Field({})
    spells: dict[int, Names] = Field({})


class Options(Record):
    scores: tuple[int, ...]
    party: Names
    feats: Names
    finesse: Names
    light: Names
    two_handed: Names
    loading: Names  # one shot a turn
    thrown: Names
    like_fists: int  # a melee weapon with no larger die can use a `fist_die`, and DEX
    versatile: dict[str, int]  # the die in two hands
    dice: dict[str, str] = Field({})  # where a weapon's are not the usual
    masteries: dict[str, Names] = Field({})  # the weapons that have each
    innate_by: Abilities = ("cha",)  # the best of these, for the spells of one whose class has none
    kept_in_form: Names = ()
    backgrounds: dict[str, Gain] = Field({})
    no_effect: Names
    not_modelled: Names
    slots: dict[str, dict[int, tuple[int, ...]]]
    gains: dict[str, Gain]
    species: dict[str, Gain]  # the usual one first
    beasts: tuple[dict[str, Any], ...]

    @property
    def weapon_kinds(self) -> tuple[str, ...]:
        return tuple(WEAPON_DICE)


def has_classes(edition: EditionName) -> bool:
    return (FOLDER / base_of(edition)).is_dir()


def _read(edition: EditionName, name: str) -> dict[str, Any]:
    if not has_classes(edition):
        raise BucklerError(f"there are no classes to build for {edition}. Copy a character with `buckler show`.")
    tables: dict[str, Any] = {}
    for path in filter(Path.exists, (FOLDER / each / f"{name}.toml" for each in layers_of(edition))):
        layer = tomllib.loads(path.read_text("utf-8"))
        tables = laid_over(tables, layer, layer if tables else ())
    return tables


@cache
def classes_of(edition: EditionName) -> dict[str, CharacterClass]:
    tables = _read(edition, "classes")
    if base_of(edition) == "5e":
        return {name: CharacterClass.read(given, name) for name, given in tables.items()}
    from buckler.library.older_classes import read_class

    return {name: read_class(given, name, options_of(edition).feats) for name, given in tables.items()}


@cache
def options_of(edition: EditionName) -> Options:
    if base_of(edition) == "5e":
        return Options.read(_read(edition, "options"), edition)
    from buckler.library.older_classes import OlderOptions

    return OlderOptions.read(_read(edition, "options"), edition)


def counted_in(creature: Creature) -> list[str]:
    """The features that a character has only as figures."""
    said = creature.inferred.get("figures", "")
    return said.removeprefix(COUNTED).split(", ") if said.startswith(COUNTED) else []


def gains_of(creature: Creature) -> dict[str, Gain]:
    """What its features and masteries have done to its figures."""
    names = [*counted_in(creature), *creature.traits, *(each.mastery for each in creature.attacks if each.mastery)]
    gains = options_of(creature.edition).gains if creature.is_character and has_classes(creature.edition) else {}
    return {name: gains[name] for name in names if name in gains}


def up_to(table: Mapping[int, T], level: int) -> list[T]:
    """The entries that a character of this level has reached, the latest last."""
    return [entry for first, entry in table.items() if first <= level]
