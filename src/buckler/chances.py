"""The exact chance of each total of some dice."""

from functools import lru_cache
from math import comb

import numpy as np
from numpy.typing import NDArray

from buckler.dice import Dice, Pool
from buckler.errors import BucklerError

Chances = NDArray[np.float64]
MOST_DIRECT = 20_000_000  # products in one convolution; past this a Fourier transform is used
MOST_KEEPING = 2_000_000_000  # sums in working out which dice are kept


def _added(first: Chances, second: Chances) -> Chances:
    if len(first) * len(second) <= MOST_DIRECT:
        return np.convolve(first, second)
    length = len(first) + len(second) - 1
    size = 1 << length.bit_length()
    return np.maximum(np.fft.irfft(np.fft.rfft(first, size) * np.fft.rfft(second, size))[:length], 0)


def _sum_of(count: int, sides: int) -> Chances:
    die = np.full(sides, 1 / sides)
    if count == 1:
        return die
    half = _sum_of(count // 2, sides)
    return _added(_added(half, half), die) if count % 2 else _added(half, half)


def _highest_of(count: int, sides: int, kept: int) -> Chances:
    """Going down from the highest face, `placed[n]` is the total of the n dice that showed more."""
    if sides**2 * kept**3 // 2 > MOST_KEEPING:
        raise BucklerError(f"{Pool(count, sides, kept)} has too many ways to fall to count. Keep fewer dice.")
    totals = np.zeros(kept * sides + 1)
    placed = np.zeros((kept, len(totals)))
    placed[0, 0] = 1
    for face in range(sides, 0, -1):
        before, placed = placed, np.zeros_like(placed)
        for higher in range(kept):
            left, wanted = count - higher, kept - higher
            shares = [comb(left, n) * (1 / face) ** n * (1 - 1 / face) ** (left - n) for n in range(left + 1)]
            for showing in range(wanted + 1):
                into, share = (
                    (totals, sum(shares[wanted:])) if showing == wanted else (placed[higher + showing], shares[showing])
                )
                into[showing * face :] += share * before[higher, : len(totals) - showing * face]
    return totals[kept:]


@lru_cache(maxsize=256)
def pool_chances(count: int, sides: int, keep: int) -> Chances:
    """From the lowest total up. `keep` is as in `Pool`."""
    if not keep:
        return _sum_of(count, sides)
    return _highest_of(count, sides, abs(keep))[:: 1 if keep > 0 else -1]


def dice_chances(dice: Dice) -> dict[int, float]:
    """Each total that can come up, from the lowest, with its chance."""
    chances = np.ones(1)
    possible = np.ones(1)
    for pool in dice.pools:
        own = pool_chances(pool.count, pool.sides, pool.keep)[:: 1 if pool.times > 0 else -1]
        spread, steps = np.zeros((2, (len(own) - 1) * abs(pool.times) + 1))
        spread[:: abs(pool.times)], steps[:: abs(pool.times)] = own, 1
        chances, possible = _added(chances, spread), (_added(possible, steps) > 0.5).astype(float)
    places = np.flatnonzero(possible)
    return dict(zip((places + dice.lowest).tolist(), chances[places].tolist(), strict=True))
