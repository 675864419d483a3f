"""The generator's dice are fair, and one fight's tell nothing of another's."""

from collections import Counter
from itertools import product
from types import SimpleNamespace

import pytest
from scipy.stats import chisquare

from buckler.core.stream import face_at, onward, scrambled, seeded_roll, start_of

UNLIKELY = 1e-4


def evenly_spread(draws, cells):
    counts = Counter(draws)
    assert set(counts) <= set(cells)
    return UNLIKELY < chisquare([counts[cell] for cell in cells]).pvalue < 1 - UNLIKELY


def test_it_is_wyrand():
    state, expected = 42, []
    for _ in range(5):
        state = (state + 0xA0761D6478BD642F) % 2**64
        high, low = divmod(state * (state ^ 0xE7037ED1A0B428DB), 2**64)
        expected.append(high ^ low)
    assert [scrambled(onward(42, step)) for step in range(1, 6)] == expected


@pytest.mark.parametrize("sides", [2, 3, 6, 20, 100, 1000])
def test_each_face_is_as_likely(sides):
    start = start_of(1, 0)
    assert evenly_spread((face_at(start, die, sides) for die in range(40_000)), range(1, sides + 1))


@pytest.mark.parametrize(
    "pair",
    [
        lambda n: ((start_of(1, 0), 2 * n), (start_of(1, 0), 2 * n + 1)),
        lambda n: ((start_of(1, 2 * n), 0), (start_of(1, 2 * n + 1), 0)),
        lambda n: ((start_of(1, 2 * n), 1), (start_of(1, 2 * n + 1), 0)),
        lambda n: ((start_of(2 * n, 0), 0), (start_of(2 * n + 1, 0), 0)),
        lambda n: ((start_of(1, n + 1), 0), (start_of(2, n), 0)),
    ],
    ids=["next die", "next fight", "next fight, shifted", "next seed", "next seed, shifted"],
)
def test_neighbouring_dice_are_independent(pair):
    draws = (tuple(face_at(start, die, 10) for start, die in pair(n)) for n in range(20_000))
    assert evenly_spread(draws, list(product(range(1, 11), repeat=2)))


@pytest.mark.parametrize(("count", "keep"), [(1, 0), (2, 0), (3, 0), (8, 0), (4, 3), (2, -1), (9, -4)])
def test_a_roll_is_the_sum_of_the_faces_that_the_log_shows(count, keep):
    for number in range(200):
        fight = SimpleNamespace(stream=start_of(5, number))
        faces = sorted((face_at(fight.stream, die, 6) for die in range(count)), reverse=keep > 0)
        assert seeded_roll(fight, count, 6, keep) == sum(faces[: abs(keep) or count])
