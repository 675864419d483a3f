"""Simulated damage over three rounds against AC 15 and saves of +0, with no slots spent, against worked figures."""

from itertools import product
from statistics import mean

import pytest
from scripted import creature

import buckler
from buckler.library.builder import build_character

ROUNDS = 3
D4, D6, D8, D10, D12 = 2.5, 3.5, 4.5, 5.5, 6.5


def blow(hit, dice, modifier=0, critical=0.05):
    return hit * (dice + modifier) + critical * dice


def once(hit, dice):
    """On the first of two attacks to hit."""
    return (2 - hit) * blow(hit, dice)


def first_hit(rolls, plain, on_a_critical):
    """Something gained once a turn. `rolls` holds each attack's chances of a hit and of a critical."""
    (hit, critical), *later = rolls
    gain = (hit - critical) * plain + critical * on_a_critical
    return gain + (1 - hit) * first_hit(later, plain, on_a_critical) if later else gain


def savagely(rolls, count, sides, least=1):
    """What the better of two rolls adds."""

    def gain(dice):
        totals = [sum(faces) for faces in product([max(least, n + 1) for n in range(sides)], repeat=dice)]
        return sum(total * (2 * place + 1) for place, total in enumerate(sorted(totals))) / len(totals) ** 2 - mean(
            totals
        )

    return first_hit(rolls, gain(count), gain(2 * count))


def edged(hit):
    return 1 - (1 - hit) ** 2, 0.0975


def berserk(rolls, modifier, frenzy):
    swings = sum(blow(hit, D12, modifier, critical) for hit, critical in rolls)
    return swings + savagely(rolls, 1, 12) + first_hit(rolls, frenzy * D6, 2 * frenzy * D6)


def greatsword(hit, critical, modifier, *attacks):
    """So many attacks in each round. Its dice average 4, and a miss grazes."""
    each = blow(hit, 8, modifier, critical) + (1 - hit) * modifier
    return mean(count * each + savagely([(hit, critical)] * count, 2, 6, 3) for count in attacks)


def vexing(hit, dex, dice, aimed):
    """A shortsword, and then a scimitar, which has advantage if that hit. It may aim in rounds 2 and 3."""

    def turn(first, critical):
        second = first * blow(edged(hit)[0], D6, 0, 0.0975) + (1 - first) * blow(hit, D6 + dice * D6)
        return blow(first, D6 + dice * D6, dex, critical) + second

    return (turn(hit, 0.05) + 2 * turn(*edged(hit) if aimed else (hit, 0.05))) / 3


def on_the_wounded(hit):
    """A d8 once a turn with two attacks. While the foe is unhurt, both must hit."""
    unhurt = sum((1 - hit) ** (2 * past) for past in range(ROUNDS)) / ROUNDS
    return (1 - unhurt) * once(hit, D8) + unhurt * hit * blow(hit, D8)


# At levels 1, 5 and 11 the main modifier is +3, +4 and +5. It hits 55%, 65% and 75%, and saves fail 60%, 70% and 80%.
WORKED = {
    # Rage; then advantage, and a frenzied attack in two rounds of three; then a third die on a critical.
    "barbarian": (
        blow(0.55, D12, 3 + 2),
        (2 + 2 / 3) * blow(1 - 0.35**2, D12, 4 + 2, 0.0975),
        (2 + 2 / 3) * (blow(1 - 0.25**2, D12, 5 + 3, 0.0975) + 0.0975 * D12),
    ),
    "bard": (0.6 * D4, 0.7 * 2 * D4, 0.8 * 3 * D4),
    "cleric": (0.6 * D8, 0.7 * 2 * D8, 0.8 * 3 * D8),
    "druid": (blow(0.55, D8), blow(0.65, 2 * D8), blow(0.75, 3 * D8)),
    # Dueling; then one action surge, and criticals on 19.
    "fighter": (blow(0.55, D8, 5), 2 * 4 / 3 * blow(0.65, D8, 6, 0.1), 3 * 4 / 3 * blow(0.75, D8, 7, 0.1)),
    "monk": (
        blow(0.55, D8, 3) + blow(0.55, D4, 3),
        2 * blow(0.65, D8, 4) + 2 * blow(0.65, D6, 4),
        4 * blow(0.75, D8, 5),
    ),
    "paladin": (blow(0.55, D8, 3), 2 * blow(0.65, D8, 6), 2 * blow(0.75, 2 * D8, 7)),
    "ranger": (
        blow(0.55, D8, 3),
        2 * blow(0.75, D8, 4) + on_the_wounded(0.75),
        2 * blow(0.85, D8, 5) + on_the_wounded(0.85),
    ),
    "rogue": tuple(
        blow(hit, D6, dex) + blow(hit, D6) + once(hit, dice * D6)
        for hit, dex, dice in ((0.55, 3, 1), (0.65, 4, 3), (0.75, 5, 6))
    ),
    # Sorcery points quicken two bolts, and then three.
    "sorcerer": (blow(0.55, D10), 5 / 3 * blow(0.65, 2 * D10), 2 * blow(0.75, 3 * D10, 5)),
    "warlock": (blow(0.55, D10), 2 * blow(0.65, D10, 4), 3 * blow(0.75, D10, 5)),
    "wizard": (blow(0.55, D10), blow(0.65, 2 * D10), blow(0.75, 3 * D10, 5)),
}
WORKED_2024 = {
    # From level 5 it is reckless, and at 11 gives up its first advantage for a d10.
    "barbarian": (
        berserk([(0.55, 0.05)], 3 + 2, 0),
        berserk([edged(0.65)] * 2, 4 + 2, 2),
        berserk([(0.75, 0.05), edged(0.75)], 5 + 3, 3) + blow(0.75, D10),
    ),
    "bard": (0.6 * D6, 0.7 * 2 * D6, 0.8 * 3 * D6),
    "cleric": (0.6 * D8, 0.7 * 2 * D8, 0.8 * (3 * D8 + 5)),
    "druid": (blow(0.55, D8), blow(0.65, 2 * D8), blow(0.75, 3 * D8, 5)),
    "fighter": (greatsword(0.55, 0.05, 3, 1), greatsword(0.65, 0.1, 4, 4, 2, 2), greatsword(0.75, 0.1, 5, 6, 3, 3)),
    "monk": (blow(0.55, D8, 3) + blow(0.55, D6, 3), 4 * blow(0.65, D8, 4), 5 * blow(0.75, D10, 5)),
    "paladin": (
        blow(0.55, D8, 3) + savagely([(0.55, 0.05)], 1, 8),
        2 * blow(0.65, D8, 4) + savagely([(0.65, 0.05)] * 2, 1, 8) + (1 - 0.35**6) * (0.7 / 0.65) * 2 * D8 / 3,
        2 * blow(0.75, 2 * D8, 5) + savagely([(0.75, 0.05)] * 2, 1, 8) + (1 - 0.25**6) * (0.8 / 0.75) * 2 * D8 / 3,
    ),  # with its one free smite
    "ranger": (
        blow(0.55, D8 + D6, 3),
        2 * blow(0.75, D8 + D6, 4) + on_the_wounded(0.75),
        2 * blow(0.85, D8 + D6, 5) + on_the_wounded(0.85),
    ),
    "rogue": (vexing(0.55, 3, 1, False), vexing(0.65, 4, 3, True), vexing(0.75, 5, 6, True)),
    # Innate sorcery takes its first bonus action, and then it quickens two bolts.
    "sorcerer": (
        blow(edged(0.55)[0], D10, 0, 0.0975),
        5 / 3 * blow(edged(0.65)[0], 2 * D10, 0, 0.0975),
        5 / 3 * blow(edged(0.75)[0], 3 * D10, 5, 0.0975),
    ),
    "warlock": (blow(0.55, D10), 2 * blow(0.65, D10, 4), 3 * blow(0.75, D10, 5)),
    # Half on a miss, rounded down.
    "wizard": (
        blow(0.55, D10),
        blow(0.65, 2 * D10) + 0.35 * (2 * D10 - 0.5) / 2,
        blow(0.75, 3 * D10, 5) + 0.25 * (3 * D10 - 0.5) / 2,
    ),
}
CANTRIPS = {
    "bard": "vicious mockery", "cleric": "sacred flame", "druid": "produce flame", "sorcerer": "fire bolt",
    "warlock": "eldritch blast", "wizard": "fire bolt",
}  # fmt: skip
# They change the chance to hit in mid-fight, or spend uses in place of the attack that is being measured.
SET_ASIDE = (
    "stunning strike", "open hand technique", "sacred weapon", "cunning strike", "resourceful", "heroic warrior",
    "divine spark", "land's aid", "seeking spell",
)  # fmt: skip


@pytest.mark.parametrize("name", WORKED)
@pytest.mark.parametrize("edition", ["5e", "2024"])
def test_damage_a_round(edition, name):
    ally, post = creature("Ally", attack=[]), creature("Post", hp=5000, ac=15, attack=[])
    for level, worked in zip((1, 5, 11), (WORKED if edition == "5e" else WORKED_2024)[name], strict=True):
        character = build_character(name, level, edition=edition)
        character = character.edited(traits=[each for each in character.traits if each not in SET_ASIDE])
        if name in CANTRIPS:
            character = character.edited(spells=[CANTRIPS[name]], attack=[], innate_spells={})
        found = buckler.simulate([character, ally], post, n=40_000, seed=level, max_rounds=ROUNDS, spending="never")
        assert found.creatures[0].dealt / ROUNDS == pytest.approx(worked, rel=0.015), level
