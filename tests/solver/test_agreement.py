"""Wherever the solver says that it leaves nothing out, simulation agrees with it."""

import random
from contextlib import suppress
from math import sqrt

import pytest

import buckler
from buckler.creatures.terms import EDITIONS, TRAITS
from buckler.rulesets import SYSTEM_NAMES
from buckler.solver.explorer import TooLarge
from buckler.solver.lineup import drawn_up, features_in

FIGHTS = 20_000
RIDERS = [
    {"damage": "1d4", "damage_type": "fire"},
    {"damage": "1d4", "when": "sneak attack"},
    {"damage": "1d4", "when": "sneak attack", "once_per_turn": True},
    {"damage": "1d4", "when": "ally near"},
    {"damage": "1d4", "when": "charge"},
    {"damage": "1d4", "needs": "prone"},
    {"damage": "1d4", "drain": True},
    {"save": "str", "dc": 13, "conditions": "prone"},
]
OF_ATTACKS = [
    *({"rider": [rider]} for rider in RIDERS),
    {"count": 2}, {"count": 0}, {"ranged": True}, {"spell": True}, {"magic": 1}, {"needs": "prone"},
    {"crit_range": 17, "crit_multiplier": 3}, {"bloodied_damage": "1"}, {"damage": "1d4-2"}, {"damage": "2d4kh1"},
]  # fmt: skip
OF_CREATURES = [
    *({"traits": [trait]} for trait in TRAITS),
    {"armor": "padded"}, {"shield": 2}, {"natural_armor": 1}, {"cover": 2}, {"dex": 16}, {"rank": "back"},
    {"class": "fighter", "level": 2}, {"resist": "slashing"}, {"immune": "nonmagical piercing"},
    {"vulnerable": "fire"}, {"damage_reduction": [{"amount": 2}]}, {"parry_reaction": 3}, {"morale": 6},
    {"regeneration": {"amount": 2}}, {"spell_resistance": 15}, {"legendary_actions": 1},
    {"orc": {"defence": "smart"}}, {"orc": {"give_up": "always"}}, {"percentile": {"stance": "dodge"}},
]  # fmt: skip
SETTINGS = [{}, {"initiative": "side"}, {"initiative": "listed"}, {"max_rounds": 5}, {"morale": True}]


def invented(dice, edition, name):
    def keys(among, most):
        return {key: value for each in dice.sample(among, dice.randint(0, most)) for key, value in each.items()}

    attacks = [
        {"name": weapon, "bonus": dice.randint(2, 8), "damage": "1d6+2"} | keys(OF_ATTACKS, 2)
        for weapon in dice.sample(["longsword", "bite", "mace"], dice.randint(1, 2))
    ]
    body = {"name": name, "edition": edition, "hp": dice.randint(8, 24), "attack": attacks}
    return buckler.Creature.read(body | keys(OF_CREATURES, 4))


def gaps(seed, system):
    """Between exact and simulated, in standard errors, for the first invented duel with nothing left out."""
    dice = random.Random(seed)
    while True:
        duel = [invented(dice, dice.choice(EDITIONS), name) for name in "AB"]
        rules = buckler.load_rules(system, {"max_rounds": 30} | dice.choice(SETTINGS))
        with suppress(TooLarge):
            if not drawn_up(*duel, rules)[1] and not (odds := buckler.odds(*duel, rules)).left_out:
                break
    exact = odds.duel
    found = buckler.simulate(*duel, rules, n=FIGHTS, seed=seed, threads=1)
    spread = sum(chance * (rounds - exact.mean_rounds) ** 2 for rounds, chance in exact.lengths.items())
    figures = [(*both, both[0] * (1 - both[0])) for both in zip(exact.wins, found.wins, strict=True)]
    figures.append((exact.mean_rounds, found.mean_rounds, spread))
    return [abs(ours - theirs) / sqrt((variance + 0.01) / FIGHTS) for ours, theirs, variance in figures], duel, rules


@pytest.mark.parametrize("system", SYSTEM_NAMES)
@pytest.mark.slow
def test_nothing_is_left_out_silently(system):
    for seed in range(12):
        errors, *duel = gaps(seed, system)
        assert max(errors) < 5, duel


def test_a_rider_that_is_left_out_is_also_left_out_of_the_lesser_attack():
    claw = {"name": "claw", "damage": "1d6", "bloodied_damage": "1d4", "rider": [{"follow_up": "bite"}]}
    swarm = buckler.Creature.read({"name": "A", "hp": 9, "attack": [claw, {"name": "bite", "damage": "9", "count": 0}]})
    fight, left_out = drawn_up(
        swarm, buckler.Creature.read({"name": "B", "hp": 9}), buckler.load_rules("classic"), simple=True
    )
    assert left_out["A"]
    assert not {feature.name for feature in features_in(fight)} & set(left_out["A"])
