"""The old games' tables, for the figures that a block leaves to them."""

from bisect import bisect_right
from math import ceil

from buckler.creatures.derived import at_level

SAVES = ("death", "wands", "paralysis", "breath", "spells")
_SPELLINGS = {
    "fighter": ("f", "ftr", "fighting man", "fighting-man"),
    "cleric": ("c", "clr", "cl"),
    "magic-user": ("m", "mu", "m-u", "magic user", "mage", "wizard"),
    "thief": ("t", "thf", "th"),
    "dwarf": ("d",),
    "elf": ("e",),
    "halfling": ("h",),
    "paladin": ("pal",),
    "ranger": ("rgr",),
    "druid": ("drd",),
    "illusionist": ("ill",),
    "assassin": ("asn",),
    "monk": ("mnk",),
    "bard": ("brd",),
}
CLASSES = {word: name for name, words in _SPELLINGS.items() for word in (name, *words)}
_SAVES_AS = {
    "halfling": "dwarf", "druid": "cleric", "illusionist": "magic-user", "assassin": "thief", "monk": "thief",
    "bard": "thief", "paladin": "fighter", "ranger": "fighter",
}  # fmt: skip
_NORMAL_HUMAN = (14, 15, 16, 17, 18)
# From each level on.
_SAVES = {
    "fighter": {
        1: (12, 13, 14, 15, 16), 4: (10, 11, 12, 13, 14), 7: (8, 9, 10, 10, 12), 10: (6, 7, 8, 8, 10),
        13: (4, 5, 6, 5, 8), 16: (2, 3, 4, 3, 6), 19: (2, 2, 2, 2, 4), 22: (2, 2, 2, 2, 2),
    },
    "cleric": {1: (11, 12, 14, 16, 15), 5: (9, 10, 12, 14, 12), 9: (6, 7, 9, 11, 9), 13: (3, 5, 7, 8, 7)},
    "magic-user": {1: (13, 14, 13, 16, 15), 6: (11, 12, 11, 14, 12), 11: (8, 9, 8, 11, 8)},
    "thief": {1: (13, 14, 13, 16, 15), 5: (12, 13, 11, 14, 13), 9: (10, 11, 9, 12, 10), 13: (8, 9, 7, 10, 8)},
    "dwarf": {1: (8, 9, 10, 13, 12), 4: (6, 7, 8, 10, 10), 7: (4, 5, 6, 7, 8), 10: (2, 3, 4, 4, 6)},
    "elf": {1: (12, 13, 13, 15, 15), 4: (10, 11, 11, 13, 12), 7: (8, 9, 9, 10, 10), 10: (6, 7, 8, 8, 8)},
}  # fmt: skip
_BASIC_FANTASY_STEPS = (1, 2, 3, 4, 5, 6, 7, 8, 10, 12, 14, 16, 20, 24, 28, 32)


def saves_of(kind: str, level: int) -> dict[str, int]:
    rows = _SAVES[_SAVES_AS.get(kind, kind)]
    row = rows[at_level({start: start for start in rows}, level)] if level else _NORMAL_HUMAN
    return dict(zip(SAVES, row, strict=True))


def monster_bonus(hit_dice: float, plus: int) -> int:
    rank = max(1, ceil(hit_dice) + (plus > 0))
    return rank - 1 if rank <= 8 else min(14, 7 + (rank - 8) // 2)


def basic_fantasy_bonus(hit_dice: float) -> int:
    return bisect_right(_BASIC_FANTASY_STEPS, hit_dice)
