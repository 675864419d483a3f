"""The odds of a whole duel."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate, islice
from typing import NamedTuple

import numpy as np
from threadpoolctl import ThreadpoolController

from buckler.chances import Chances
from buckler.core.state import ROLLED, Fight
from buckler.fight.rounds import order_by_initiative, turn_order
from buckler.solver.attacks import mean_of
from buckler.solver.chain import Chain
from buckler.solver.explorer import Explorer, TooLarge, exploring
from buckler.solver.modes import Mode
from buckler.solver.rounds import Coupled, Order, Plan, Round

NEGLIGIBLE = 1e-13  # a chance that rounding could account for
MOST_SECONDS = 20  # by a rough estimate
_THREADS = ThreadpoolController()


@dataclass(frozen=True)
class DuelOdds:
    """Pairs are for the first creature, then the second."""

    wins: tuple[float, float]
    stalemate: float
    mean_rounds: float
    median_rounds: int
    lengths: dict[int, float]  # the chance that it lasts each number of rounds
    damage_taken: tuple[float, float]  # the mean of the hit points lost by the end


class _Ending(NamedTuple):
    """Of one round. Hit points are summed over their chances, and are of those still standing."""

    wins: tuple[float, float]
    winner_lost: tuple[float, float]
    open: float
    open_lost: tuple[float, float]


def _plans(explorer: Explorer) -> dict[Plan, float]:
    """Rolled initiative settles the order once, and a toss does so each round."""
    fight = explorer.fight

    def order() -> Order:
        return tuple(map(explorer.fighters.index, turn_order(fight)))

    def rolled_order() -> Order:
        order_by_initiative(fight)
        return order()

    if fight.initiative == ROLLED:
        return {((each, 1.0),): chance for each, chance in explorer.ends(rolled_order).items()}
    return {tuple(explorer.ends(order).items()): 1.0}


def _apart(chains: list[Chain], plans: dict[Plan, float]) -> Iterator[_Ending]:
    """Each fighter falls in its own time. If both would in one round, the order of turns decides."""
    first = sum(share * chance for plan, share in plans.items() for order, chance in plan if order[0] == 0)
    leads = first, 1 - first
    counters = [
        np.stack([np.ones(size), np.arange(size)], 1) for size in (chains[0].graph.shape[1], chains[1].graph.shape[3])
    ]
    before = [(1.0, 0.0), (1.0, 0.0)]
    while True:
        after = []
        for chain, counter in zip(chains, counters, strict=True):
            sums = chain.advance().reshape(-1, len(counter)) @ counter
            after.append((sums[0] if len(sums) == 1 else sums.sum(0)).tolist())
        wins, lost = [], []
        for place, lead in enumerate(leads):
            foe_falls = before[1 - place][0] - after[1 - place][0]
            wins.append(foe_falls * (lead * before[place][0] + (1 - lead) * after[place][0]))
            lost.append(foe_falls * (lead * before[place][1] + (1 - lead) * after[place][1]))
        (up, hurt), (foe_up, foe_hurt) = before = after
        yield _Ending((wins[0], wins[1]), (lost[0], lost[1]), up * foe_up, (hurt * foe_up, foe_hurt * up))


def _together(chain: Chain) -> Iterator[_Ending]:
    wins, lost = [0.0, 0.0], [0.0, 0.0]

    def weighed(chances: Chances) -> float:
        return float(chances @ np.arange(len(chances)))

    def fall(place: int, chances: Chances) -> None:
        wins[1 - place] += float(chances.sum())
        lost[1 - place] += weighed(chances)

    while True:
        wins[:] = lost[:] = 0.0, 0.0
        grid = chain.advance(fall).sum((0, 2))
        hurt = weighed(grid.sum(1)), weighed(grid.sum(0))
        yield _Ending((wins[0], wins[1]), (lost[0], lost[1]), float(grid.sum()), hurt)


def _check_time(fight: Fight, chains: list[Chain], most_seconds: float) -> None:
    cost, rounds = sum(chain.cost() for chain in chains) / 1e9, float(fight.max_rounds)
    if cost * rounds <= most_seconds:
        return
    for place, fighter in enumerate(fight.listed):
        if pace := max(chain.pace(place) for chain in chains):
            mean = (fighter.max_hp + fighter.full_durability) / pace
            rounds = min(rounds, 10 + mean + 10 * mean**0.5)
    if cost * rounds > most_seconds:
        raise TooLarge(f"some {rounds:,.0f} rounds of {max(chain.states for chain in chains):,} states each")


def solve_duel(fight: Fight, separable: bool, most_seconds: float = MOST_SECONDS) -> DuelOdds:
    """`fight` is from `drawn_up`."""
    with exploring(fight, *fight.listed) as explorer:
        mode, plans = explorer.mode(), _plans(explorer)
        try:
            if not separable:
                raise Coupled
            chains = [Chain(_half(explorer, place, mode, plans), [1.0], separable) for place in range(2)]
            endings = _apart(chains, plans)
        except Coupled:
            chains = [Chain(Round(explorer, (0, 1), mode, list(plans)), list(plans.values()), separable)]
            endings = _together(chains[0])
        _check_time(fight, chains, most_seconds)
        with _THREADS.limit(limits=1):  # on matrices this small, threads only wait for one another
            return _summed(fight, endings)


def _half(explorer: Explorer, target: int, mode: Mode, plans: dict[Plan, float]) -> Round:
    """The attacks on one fighter. They come first if they ever can, since only then may it give up its own."""
    orders = [order for plan in plans for order, _ in plan]
    order = max(orders, key=lambda order: order.index(target))
    return Round(explorer, (target,), mode, [((order, 1.0),)])


def _summed(fight: Fight, endings: Iterator[_Ending]) -> DuelOdds:
    wins, lost, lengths = [0.0, 0.0], [0.0, 0.0], {}
    for number, ending in enumerate(islice(endings, fight.max_rounds), 1):
        lengths[number] = sum(ending.wins)
        for place in range(2):
            wins[place] += ending.wins[place]
            lost[place] += ending.winner_lost[place]
        if ending.open < NEGLIGIBLE:
            break
    stalemate = _tidy(ending.open)
    lengths[number] += stalemate
    lengths = {rounds: _tidy(chance) for rounds, chance in lengths.items() if chance >= NEGLIGIBLE}
    first, second = (
        lost[place] + ending.open_lost[place] + wins[1 - place] * fighter.max_hp
        for place, fighter in enumerate(fight.listed)
    )
    return DuelOdds(
        wins=(_tidy(wins[0]), _tidy(wins[1])),
        stalemate=stalemate,
        mean_rounds=mean_of(lengths),
        median_rounds=next(n for n, over in zip(lengths, accumulate(lengths.values()), strict=True) if over >= 0.5),
        lengths=lengths,
        damage_taken=(max(0.0, first), max(0.0, second)),
    )


def _tidy(chance: float) -> float:
    return 0.0 if chance < NEGLIGIBLE else 1.0 if chance > 1 - NEGLIGIBLE else chance
