"""The arithmetic in which the editions differ."""

from bisect import bisect_right

from buckler import limits
from buckler.creatures.gear import Armor
from buckler.creatures.terms import EditionName, SizeName, base_of
from buckler.dice import Dice, Pool

_OLD_SCHOOL_STEPS = (4, 6, 9, 13, 16, 18)
_SIZE_MODIFIERS: dict[SizeName | None, int] = {
    "fine": 8, "diminutive": 4, "tiny": 2, "small": 1, "large": -1, "huge": -2, "gargantuan": -4, "colossal": -8,
}  # fmt: skip


def ability_modifier(score: int, edition: EditionName) -> int:
    return bisect_right(_OLD_SCHOOL_STEPS, score) - 3 if edition == "old-school" else (score - 10) // 2


def size_modifier(size: SizeName | None, edition: EditionName) -> int:
    return _SIZE_MODIFIERS.get(size, 0) if edition == "3.5" else 0


def dex_in_armor(dex: int, armor: Armor | None, edition: EditionName) -> int:
    """How much of a DEX modifier counts toward AC."""
    if armor is None:
        return dex
    most = armor.suit.max_dex[base_of(edition)]
    return 0 if base_of(edition) == "5e" and most == 0 else min(dex, most)  # 5e's heavy armor drops a penalty too


def ac_from_gear(edition: EditionName, armor: Armor | None, dex: int, size: SizeName | None) -> int:
    worn = armor.suit.bonus[base_of(edition)] + armor.magic if armor else 0
    return 10 + worn + dex_in_armor(dex, armor, edition) + size_modifier(size, edition)


def hit_points_from_dice(hit_dice: float, plus: int) -> Dice:
    """A d8 for each Hit Die, and a smaller die for a fraction of one."""
    pool = Pool(int(hit_dice), 8) if hit_dice >= 1 else Pool(1, max(1, round(8 * hit_dice)))
    return Dice((pool,), plus)


def hit_dice_from_points(hp: int) -> int:
    return min(max(1, round(hp / 4.5)), limits.BONUS)  # the most that may be given


def proficiency(level: float) -> int:
    """5e's bonus for a level or a challenge rating."""
    return 2 + max(0, int(level) - 1) // 4
