"""Character classes: the names that they go by, and what follows from each."""

from dataclasses import dataclass
from typing import Literal

from buckler.creatures.terms import EditionName, base_of
from buckler.words import folded

OldClass = Literal["fighter", "cleric", "magic-user", "thief", "dwarf", "elf", "halfling"]
_OLD_HIT_DIE: dict[OldClass, int] = {
    "fighter": 8, "cleric": 6, "magic-user": 4, "thief": 4, "dwarf": 8, "elf": 6, "halfling": 6,
}  # fmt: skip


@dataclass(frozen=True)
class CharacterClass:
    old_school: OldClass  # the nearest of the old games' seven
    fifth_die: int
    third_die: int

    def hit_die(self, edition: EditionName) -> int:
        dice = {"5e": self.fifth_die, "3.5": self.third_die, "old-school": _OLD_HIT_DIE[self.old_school]}
        return dice[base_of(edition)]


_CLERIC = CharacterClass("cleric", 8, 8)
# The first that a name holds is its class.
_CLASSES = {
    ("magic user", "magicuser", "mu", "mage", "wizard", "sorcerer", "illusionist"): CharacterClass("magic-user", 6, 4),
    ("warlock",): CharacterClass("magic-user", 8, 6),
    ("barbarian",): CharacterClass("fighter", 12, 12),
    ("ranger",): CharacterClass("fighter", 10, 8),
    ("fighter", "paladin", "knight", "fighting"): CharacterClass("fighter", 10, 10),
    ("warrior",): CharacterClass("fighter", 10, 8),
    ("cleric", "druid"): _CLERIC,
    ("thief", "rogue", "assassin", "bard"): CharacterClass("thief", 8, 6),
    ("monk",): CharacterClass("thief", 8, 8),
}
_RACES: tuple[OldClass, ...] = ("dwarf", "elf", "halfling")
CLASS_WORDS = tuple(word for words in _CLASSES for word in words)


def class_word(written: str) -> str | None:
    """The known class that a name holds: "human fighter" is a fighter."""
    name = folded(written)
    held = (word for word in CLASS_WORDS if f" {word} " in f" {name} ")
    return name if name in _RACES else next(held, None)


def class_named(written: str | None) -> CharacterClass:
    """No class is a fighter, and an unknown one a cleric. A race is a class only alone: a halfling thief is a thief."""
    name = folded(written or "fighter")
    for race in _RACES:
        if name == race:
            return CharacterClass(race, 8, 8)
    return next((found for words, found in _CLASSES.items() if any(f" {w} " in f" {name} " for w in words)), _CLERIC)
