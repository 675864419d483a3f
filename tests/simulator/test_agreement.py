"""The compiled rules against outside truth, and against themselves in plain Python."""

from math import sqrt
from pathlib import Path

import pytest
from scripted import DUELS

import buckler
from buckler.rulesets import SYSTEM_NAMES

BENCH = Path(__file__).parents[2] / "bench"
SIGMAS = 4.5
MATCHUPS = [
    ("party-5", ["troll", "ogre", "4 goblin"], {}),
    ("party-10", "adult red dragon", {"targeting": "weakest", "hit_points": "rolled"}),
    ("party-3", ["basilisk", "2 orc"], {"edition": "3.5", "surprised": "first", "targeting": "dangerous"}),
    ("party-5", ["2 troll", "6 goblin"], {"edition": "old-school"}),
]


@pytest.mark.parametrize("case", DUELS, ids=lambda case: case["id"])
def test_simulation_agrees_with_the_exact_duels(case):
    a, b, fights = buckler.Creature.read(case["a"]), buckler.Creature.read(case["b"]), 40_000
    result = buckler.simulate(a, b, case["rules"], n=fights, seed=1, initiative="listed")
    duel = case["expect"]["duel"]
    for share, exact in zip([*result.wins, result.stalemate], [*duel["wins"], duel["stalemate"]], strict=True):
        assert abs(share - exact) <= SIGMAS * sqrt(exact * (1 - exact) / fights) + 2 / fights
    variance = sum(share * (rounds - result.mean_rounds) ** 2 for rounds, share in result.lengths.items())
    assert abs(result.mean_rounds - duel["mean_rounds"]) <= SIGMAS * sqrt(variance / fights) + 1e-4


def test_the_veterans_win_as_often_as_in_the_c_yardstick():
    sides = f"4 {BENCH / 'veteran.toml'}", f"4 {BENCH / 'brute.toml'}"
    result = buckler.simulate(*sides, n=400_000, seed=1, initiative="side", targeting="random")
    assert result.wins[0] == pytest.approx(0.305, abs=0.004)


@pytest.mark.parametrize("rules", SYSTEM_NAMES)
@pytest.mark.parametrize(("first", "second", "settings"), MATCHUPS)
def test_simulated_fights_replay_in_plain_python(rules, first, second, settings):
    fights, settings = 6, settings | {"max_rounds": 25}
    result = buckler.simulate(first, second, rules, n=fights, seed=7, **settings)
    played = [buckler.narrate(first, second, rules, seed=7, number=number, **settings) for number in range(fights)]
    assert result.wins == tuple(sum(each.winner == side for each in played) / fights for side in (0, 1))
    assert result.mean_rounds == sum(each.rounds for each in played) / fights
    for place, creature in enumerate(result.creatures):
        assert creature.hp_left == sum(each.fighters[place].hp for each in played) / fights
        assert creature.armor_left == sum(each.fighters[place].durability for each in played) / fights


@pytest.mark.parametrize("rules", SYSTEM_NAMES)
@pytest.mark.parametrize(("first", "second", "settings"), MATCHUPS)
def test_threads_do_not_change_the_result(rules, first, second, settings):
    one, five = (buckler.simulate(first, second, rules, n=500, seed=3, threads=n, **settings) for n in (1, 5))
    assert one == five


@pytest.mark.parametrize("side", [0, 1])
def test_a_side_that_takes_the_other_down_with_it_wins(side):
    bomb = buckler.Creature.read(
        {"name": "Bomb", "hp": 1, "action": {"name": "bang", "cost": "on death", "damage": 99}}
    )
    sides = [bomb, "orc"] if side == 0 else ["orc", bomb]
    assert buckler.simulate(*sides, n=200, seed=1).wins[side] == 1
    assert buckler.narrate(*sides, seed=1).winner == side
