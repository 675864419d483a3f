"""A character as its own tool shows it, with every figure worked out."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from buckler.creatures.gear import ANY_DEX, SUITS
from buckler.creatures.spellbooks import with_notes
from buckler.creatures.terms import EditionName
from buckler.dice import Dice
from buckler.library.progression import options_of, up_to
from buckler.readers.suits import suit_in
from buckler.readers.values import Table

_DIVISORS = {"full": 1, "half": 2, "artificer": 2, "third": 3}


class ClassLevels(NamedTuple):
    name: str
    level: int
    die: int
    subclass: str = ""


@dataclass
class Armor:
    ac: int = 10  # the whole of it
    names: list[str] = field(default_factory=list)  # of its suit, the plainest first
    base: int = 10  # the suit's AC, magic included
    most_dex: int | None = None
    shield: int = 0
    natural: bool = False
    adamantine: bool = False

    @property
    def suit(self) -> str | None:
        """Whatever it has over the plain suit is magic. One that is not known counts as the nearest of its weight."""
        if not self.names:
            return None
        most = ANY_DEX if self.most_dex is None else self.most_dex
        named = next((found.suit for each in self.names if (found := suit_in(f"{each} armor"))), None)
        suit = named or min(
            SUITS.values(),
            key=lambda each: (abs(each.max_dex["5e"] - most), abs(10 + each.bonus["5e"] - self.base)),
        )
        magic = self.base - 10 - suit.bonus["5e"]
        return f"+{magic} " * (magic > 0) + suit.name


@dataclass
class Weapon:
    name: str
    kind: str  # the plain weapon that it is one of, as one word: "lightcrossbow"
    bonus: int
    damage: Dice
    damage_type: str | None
    ability: str
    modifier: int  # that ability's, which `bonus` and `damage` count
    two_hands: Dice | None = None
    riders: list[tuple[Dice, str | None]] = field(default_factory=list)
    ranged: bool = False
    spell: bool = False
    magic: int = 0
    qualities: list[str] = field(default_factory=list)
    crit_range: int = 20
    light: bool = False
    two_handed: bool = False
    once: bool = False  # a turn
    ready: bool = False  # equipped
    several: bool = False
    like_fists: bool = False  # it can use a monk's die and DEX, and its figures do not yet


class Burst(NamedTuple):
    """Damage with a save, as of a breath."""

    cost: str
    damage: Dice
    damage_type: str | None
    save: str
    dc: int
    half: bool
    area: str  # "15-foot cone"


@dataclass
class Feature:
    name: str
    text: str = ""
    also: list[str] = field(default_factory=list)  # its other names
    parts: list[str] = field(default_factory=list)  # the names of what it lets one do
    kind: str = "feature"  # or "item", or "consumable"
    uses: int = 0
    per: str = "day"
    counted: bool = False  # the sheet's figures count it
    burst: Burst | None = None


@dataclass
class Sheet:
    name: str
    source: str
    edition: EditionName
    classes: list[ClassLevels]
    species: str
    scores: dict[str, int]
    hp: int
    armor: Armor
    saves: dict[str, int]
    initiative: int
    size: str | None
    resist: str  # these three as a stat block prints them
    immune: str
    vulnerable: str
    weapons: list[Weapon]
    features: list[Feature]
    casting: Table  # the keys of a creature's record that are about spells
    mastered: list[str] = field(default_factory=list)  # kinds of weapon
    doubts: list[str] = field(default_factory=list)


def slots_of(classes: Sequence[tuple[str, int]], edition: EditionName, given: Mapping[int, int]) -> list[int]:
    """From each class's kind of casting and its level, but for those `given`. Pact slots are among the rest."""
    tables = options_of("5e").slots
    casters = [(kind, level) for kind, level in classes if kind in _DIVISORS]
    total = 0
    for kind, level in casters:
        each = _DIVISORS[kind]
        up = kind == "artificer" or (kind == "half" and edition == "2024") or (len(casters) == 1 and level >= each)
        total += -(-level // each) if up else level // each
    slots = dict(enumerate([(), *up_to(tables["full"], total)][-1], 1)) | dict(given)
    pact = dict(enumerate([(), *up_to(tables["pact"], sum(n for kind, n in classes if kind == "pact"))][-1], 1))
    counts = [slots.get(level, 0) + pact.get(level, 0) for level in range(1, 10)]
    return counts[: max((level for level, count in enumerate(counts, 1) if count), default=0)]


def spell_entry(name: str, level: int, edition: EditionName, concentration: bool, cost: str) -> str:
    """One that Buckler lacks keeps what is needed to cast it by hand."""
    notes = ("concentration" * concentration, cost * (cost in ("bonus", "reaction")))
    return with_notes(name.lower(), edition, level, *notes)
