"""The exact-odds yardstick: two duels in icepool, by the fastest method found for it.

A (45 hp, +7, 1d8+4) strikes first against B (59 hp, +6, 2d8+4), with 5e criticals.
  classic  A has AC 18 and B has AC 11.
  orc      both parry every blow; A wears studded leather and B no armor.
Each side's fall is solved alone, stepping over landed blows only. icepool works in exact
fractions, so state that beside any ratio against a floating-point solver.

    python icepool_duel.py classic|orc
"""

import json
import sys
import time
from functools import cache
from math import comb

import icepool
from icepool import Die, d6, d8

ROUNDS = 120


def blow(dice, hits, criticals):
    return Die([dice @ d8 + 4, (2 * dice) @ d8 + 4], times=[hits, criticals]).simplify()


def standing_after_blows(damage, hp, durability):
    @cache
    def soak(left):
        def split(amount, rating):
            if left and amount <= 6:
                return 0, 0
            absorbed = min(amount, rating, left)
            return amount - absorbed, absorbed

        return icepool.map(split, damage, 3 @ d6 if left else 0).simplify()

    @cache
    def step(hp, left):
        if hp == 0:
            return 0, 0
        return soak(min(left, 18)).map(lambda w, a: (hp - w, left - a) if hp > w else (0, 0), star=True)

    state, standing = Die([(hp, durability)]), [1.0]
    while standing[-1] > 1e-12:
        state = state.map(step, star=True)
        standing.append(1 - float(state.probability((0, 0))))
    return standing


def standing_after_rounds(dice, hits, criticals, hp, durability=0):
    """`hits` and `criticals` are counted out of 400."""
    p = (hits + criticals) / 400
    standing = standing_after_blows(blow(dice, hits, criticals), hp, durability)
    return [
        sum(comb(n, k) * p**k * (1 - p) ** (n - k) * s for k, s in enumerate(standing[: n + 1]))
        for n in range(ROUNDS + 1)
    ]


def past_parry(attack, parry):
    hits = sum(d + parry < a + attack for a in range(2, 20) for d in range(1, 21))
    return hits, 19 + (parry < attack)


start = time.process_time()
if sys.argv[1] == "classic":
    a_up, b_up = standing_after_rounds(2, 160, 20, 45), standing_after_rounds(1, 320, 20, 59)
else:
    a_up = standing_after_rounds(2, *past_parry(6, 7), 45, durability=72)
    b_up = standing_after_rounds(1, *past_parry(7, 6), 59)
a_wins = sum((b_up[n] - b_up[n + 1]) * a_up[n] for n in range(ROUNDS))
print(json.dumps({"a_wins": a_wins, "seconds": time.process_time() - start, "icepool": icepool.__version__}))
