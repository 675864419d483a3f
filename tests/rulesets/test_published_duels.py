"""The bundled house rules, against duels that a separate implementation solved."""

import json
from math import sqrt
from pathlib import Path

import pytest

import buckler
from buckler.creatures import Creature

CASES = Path(__file__).parents[1] / "cases" / "house-rule-duels.jsonl"
DUELS = pytest.mark.parametrize("case", [*map(json.loads, CASES.read_text().splitlines())], ids=lambda case: case["id"])
FIGHTS = 100_000


@pytest.mark.slow
@DUELS
def test_the_exact_odds(case):
    odds = buckler.odds(Creature.read(case["a"]), Creature.read(case["b"]), case["rules"], initiative="listed")
    expected = case["expect"]["duel"]
    assert not any(odds.left_out.values())
    assert odds.duel.wins == pytest.approx(expected["wins"], abs=1e-9)
    assert odds.duel.mean_rounds == pytest.approx(expected["mean_rounds"], abs=1e-9)


@DUELS
def test_the_simulation(case):
    sides = Creature.read(case["a"]), Creature.read(case["b"])
    result = buckler.simulate(*sides, case["rules"], n=FIGHTS, seed=1, threads=1, initiative="listed")
    wins, rounds = case["expect"]["duel"]["wins"][0], case["expect"]["duel"]["mean_rounds"]
    spread = sqrt(sum(share * (length - rounds) ** 2 for length, share in result.lengths.items()))
    assert result.wins[0] == pytest.approx(wins, abs=4 * sqrt(wins * (1 - wins) / FIGHTS) + 1e-5)
    assert result.mean_rounds == pytest.approx(rounds, abs=4 * spread / sqrt(FIGHTS))
