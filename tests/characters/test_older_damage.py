"""Simulated damage over three rounds against AC 15, with no slots spent, against worked figures."""

import pytest
from scripted import creature

import buckler
from buckler.library.builder import build_character

D4, D6, D8, D10, D12 = 2.5, 3.5, 4.5, 5.5, 6.5


def swings(bonuses, damage, threat=1, times=2, extra=0):
    hits = [min(max(21 + bonus - 15, 1), 19) / 20 for bonus in bonuses]
    return sum(hit * (damage * (1 + min(hit, threat / 20) * (times - 1)) + extra) for hit in hits)


CROSSBOW = tuple(swings([bonus], D8, 2) for bonus in (1, 4, 7))
# At levels 1, 5 and 11 the best score's modifier is +2, +3 and +5, and the weapon is +0, +1 and +3.
THIRD = {
    # In a rage, with Power Attack for 1, 5 and 8.
    "barbarian": (swings([4], D12 + 8, 1, 3), swings([7], D12 + 18, 1, 3), swings([15, 10, 5], D12 + 31, 2, 3)),
    # Point Blank Shot and Rapid Shot.
    "bard": (swings([1, 1], D6 + 1, 1, 3), swings([5, 5], D6 + 2, 1, 3), swings([13, 13, 8], D6 + 4, 1, 3)),
    "cleric": (swings([1], D8 + 1), swings([6], D8 + 2), swings([13, 8], D8 + 4)),
    "druid": (swings([0], D6, 3), swings([4], D6 + 1, 3), swings([11, 6], D6 + 3, 3)),
    # Power Attack for 1, 2 and 3.
    "fighter": (swings([3], D8 + 3, 2), swings([8], D8 + 8, 2), swings([18, 13, 8], D8 + 13, 4)),
    "monk": (swings([0, 0], D6 + 2), swings([6, 6], D8 + 3), swings([16, 16, 16, 11], D10 + 7)),
    # It smites once, twice, and for a whole round.
    "paladin": (
        (swings([6], D8 + 3, 2) + 2 * swings([4], D8 + 2, 2)) / 3,
        (2 * swings([12], D8 + 9, 2) + swings([10], D8 + 4, 2)) / 3,
        (swings([23, 18, 13], D8 + 19, 4) + 2 * swings([20, 15, 10], D8 + 8, 4)) / 3,
    ),
    "ranger": (swings([2, 2], D8 + 3, 1, 3), swings([9, 9], D8 + 4, 1, 3), swings([19, 19, 14, 9], D8 + 7, 2, 3)),
    "rogue": (
        swings([1], D6 + 1, 3, extra=D6),
        swings([7], D6 + 2, 3, extra=3 * D6),
        swings([17, 12], D6 + 4, 3, extra=6 * D6),
    ),
    "sorcerer": CROSSBOW,
    "wizard": CROSSBOW,
}
OLD_SCHOOL = {  # the bonus and the damage of its one attack
    "cleric": ((1, D6 + 1), (4, D6 + 2), (8, D6 + 3)),
    "dwarf": ((2, D8 + 2), (5, D8 + 3), (11, D8 + 4)),
    "elf": ((1, D8 + 1), (4, D8 + 2)),
    "fighter": ((2, D8 + 2), (5, D8 + 3), (11, D8 + 4)),
    "halfling": ((1, D6 + 1), (4, D6 + 2)),
    "magic-user": ((1, D4), (1, D4), (6, D4)),
    "thief": ((2, D6), (5, D6 + 1), (9, D6 + 2)),
}
WORKED = {
    "3.5": THIRD,
    "old-school": {name: [swings([bonus], damage, 0) for bonus, damage in rows] for name, rows in OLD_SCHOOL.items()},
}
SET_ASIDE = ("stunning fist", "inspire courage", "inspire greatness", "wild shape")  # they change things in mid-fight


@pytest.mark.parametrize(("edition", "name"), [(edition, name) for edition in WORKED for name in WORKED[edition]])
def test_damage_a_round(edition, name):
    ally, post = creature("Ally", attack=[]), creature("Post", type="humanoid", hp=5000, ac=15, attack=[])
    aside = SET_ASIDE + ("power attack",) * (name == "paladin")
    for level, worked in zip((1, 5, 11), WORKED[edition][name], strict=False):
        character = build_character(name, level, edition=edition, spells=[])
        character = character.edited(traits=[each for each in character.traits if each not in aside])
        found = buckler.simulate([character, ally], post, n=40_000, seed=level, max_rounds=3)
        assert found.creatures[0].dealt / 3 == pytest.approx(worked, rel=0.02), level
