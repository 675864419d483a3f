"""The odds of a whole duel, by the quickest way that its rules allow."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate, islice

import numpy as np
from threadpoolctl import ThreadpoolController

from buckler.core.state import Fight
from buckler.fight.order import line_up_round, order_by_initiative, rolls_initiative
from buckler.fight.turns import open_fight
from buckler.solver.attacks import mean_of
from buckler.solver.endings import Chain, Ending, apart, mixed
from buckler.solver.explorer import NEGLIGIBLE, Explorer, TooLarge, exploring
from buckler.solver.forecast import explore_outwards
from buckler.solver.grid import ArmorReadsMore, GridChain, armor_reads
from buckler.solver.lineup import last_round_of
from buckler.solver.rounds import (
    EDGE,
    ENDING,
    STARTING,
    TOO_MANY_WAYS,
    Coupled,
    Footprint,
    Node,
    OffGrid,
    Order,
    Plan,
    Round,
    Setting,
)
from buckler.solver.sparse import SparseChain
from buckler.solver.states import AS_IT_STANDS, Mode, without

MOST_SECONDS = 20  # by a rough estimate
EDGES_A_SECOND = 30_000
MOST_EDGES = 300_000
FIRST_HORIZON = 24  # rounds
HORIZON_RUNS, HORIZON_SECONDS = 100_000, 1  # little, since nothing tells beforehand how far it must go
HALVES = (0,), (1,)  # who is attacked in each
_THREADS = ThreadpoolController()

Starts = Mapping[tuple[Plan, Mode], float]


@dataclass(frozen=True)
class DuelOdds:
    """Pairs are for the first creature, then the second."""

    wins: tuple[float, float]
    stalemate: float
    mean_rounds: float
    median_rounds: int
    lengths: dict[int, float]  # the chance that it lasts each number of rounds
    damage_taken: tuple[float, float]  # the mean of the hit points lost by the end


def solve_duel(
    fight: Fight,
    wears_evenly: bool,
    most_seconds: float = MOST_SECONDS,
    gridded: bool = True,
    halves: bool = True,
    last_try: bool = True,
) -> DuelOdds:
    """`fight` is from `drawn_up`. Every way gives the same answer, so only tests turn off `gridded` or `halves`.

    On the `last_try`, a graph that has no end is cut short, at a round by which the duel is as good as over.
    """
    with exploring(fight) as explorer, _THREADS.limit(limits=1):  # on small matrices, threads only wait
        explorer.most_runs = int(explorer.most_runs * min(1, most_seconds / MOST_SECONDS))
        edges = int(EDGES_A_SECOND * most_seconds)
        work = explorer.most_runs + EDGE * edges
        setting = Setting(explorer, last_round_of(fight), min(edges, MOST_EDGES), work, gridded)
        starts = _starts(explorer)
        if any(
            cell in {explorer.cells.cell(each, n) for each in fight.listed for n in ("hp", "durability")}
            for _, mode in starts
            for cell, _ in mode
        ):
            setting.gridded = halves = False
        setting.armor_reads = armor_reads(explorer)

        def solved(seconds: float) -> DuelOdds:
            apart_, rounds = halves, setting.horizon or fight.max_rounds
            while True:
                try:
                    chains: list[Chain] = []
                    endings = (
                        _in_halves(setting, starts, wears_evenly, chains)
                        if apart_
                        else _chain(_graphs(setting, [(0, 1)], starts)[0], wears_evenly, chains)
                    )
                    if sum(chain.seconds(rounds) for chain in chains) > seconds:
                        raise TooLarge("it has too many states for so many rounds")
                    return _summed(islice(endings, rounds))
                except ArmorReadsMore as more:
                    setting.armor_reads |= more.cells
                except Coupled:
                    apart_ = False
                except OffGrid:
                    if setting.horizon:
                        raise TooLarge(TOO_MANY_WAYS) from None
                    setting.gridded, apart_ = False, halves

        try:
            return solved(most_seconds)
        except TooLarge:
            if not (last_try and setting.endless):
                raise
        setting.gridded, setting.horizon = True, min(FIRST_HORIZON, fight.max_rounds)
        explorer.most_runs = explorer.runs + HORIZON_RUNS
        while (duel := solved(min(most_seconds, HORIZON_SECONDS))).stalemate and setting.horizon < fight.max_rounds:
            setting.horizon = min(2 * setting.horizon, fight.max_rounds)
        return duel


def _starts(explorer: Explorer) -> Starts:
    """Rolled initiative settles the order once, and a toss does so each round."""
    fight, cells = explorer.fight, explorer.cells
    ordering = cells.of_event | {cells.cell(fight, "order"), *(cells.cell(each, "initiative") for each in fight.listed)}

    def order(fight: Fight) -> Order:
        line_up_round(fight)
        return tuple(each.number for each in reversed(fight.waiting))

    def rolled_order(fight: Fight) -> Order:
        order_by_initiative(fight)
        turns = order(fight)
        for each in fight.listed:
            each.initiative = 0  # so that runs merge
        return turns

    starts: defaultdict[tuple[Plan, Mode], float] = defaultdict(float)
    for (_, opened), share in explorer.outcomes(AS_IT_STANDS, open_fight).items():
        if rolls_initiative(fight) and (cells.cell(fight, "over"), True) not in opened:
            for (turns, mode), chance in explorer.outcomes(opened, rolled_order).items():
                starts[((turns, 1.0),), without(mode, ordering)] += share * chance
        else:
            plan = tuple((turns, chance) for (turns, _), chance in explorer.outcomes(AS_IT_STANDS, order).items())
            starts[plan, without(opened, ordering)] += share
    return starts


def _graphs(setting: Setting, targets: Sequence[tuple[int, ...]], starts: Starts) -> list[Round]:
    graphs = [Round(setting, each, starts) for each in targets]
    if setting.gridded:
        for graph in graphs:
            if setting.horizon:
                graph.explore_rounds(setting.horizon)
            else:
                graph.explore()
    else:
        for _ in explore_outwards(graphs):
            if targets == HALVES:  # which soon shows, and spares the rest of both
                _check_apart(setting, *(graph.footprint for graph in graphs))
    return graphs


def _chain(graph: Round, wears_evenly: bool, chains: list[Chain]) -> Iterator[Ending]:
    chains.append(GridChain(graph, wears_evenly) if graph.setting.gridded else SparseChain(graph))
    return chains[-1].endings()


def _in_halves(setting: Setting, starts: Starts, wears_evenly: bool, chains: list[Chain]) -> Iterator[Ending]:
    """The attacks on each fighter, solved alone. Raises `Coupled` if that would not be exact."""
    by_mode: defaultdict[Mode, dict[Plan, float]] = defaultdict(dict)
    for (plan, mode), share in starts.items():
        by_mode[mode][plan] = share
    hp, parts = [each.max_hp for each in setting.explorer.fight.listed], []
    for mode, plans in by_mode.items():
        orders = {order: 0.0 for plan in plans for order, _ in plan}
        for plan, share in plans.items():
            for order, chance in plan:
                orders[order] += share * chance
        either = {(tuple((order, 1 / len(orders)) for order in orders), mode): 1.0}
        graphs = _graphs(setting, HALVES, either)
        _check_apart(setting, *(graph.footprint for graph in graphs))
        if len(orders) == 1 or not any(map(_goes_by_order, graphs)):
            total = sum(orders.values())
            cases = [(next(iter(orders)), total, orders.get((0, 1), 0.0) / total)]
        elif all(len(plan) == 1 for plan in plans):
            cases = [(order, share, float(order[0] == 0)) for order, share in orders.items()]
        else:
            raise Coupled
        for order, share, lead in cases:
            if len(orders) > 1:
                graphs = _graphs(setting, HALVES, {(((order, 1.0),), mode): 1.0})
            parts.append((share, apart([_chain(graph, wears_evenly, chains) for graph in graphs], lead, hp)))
    return parts[0][1] if len(parts) == 1 else mixed(parts)


def _check_apart(setting: Setting, first: Footprint, second: Footprint) -> None:
    def spreading(cells: set[int]) -> set[int]:
        """Those, and all that upkeep writes after reading one."""
        more = {cell for reads, written in first.upkeep | second.upkeep if reads & cells for cell in written}
        return cells if more <= cells else spreading(cells | more)

    ours, theirs = ((each.attacks_read | setting.armor_reads) for each in (first, second))
    by_chance = spreading(first.by_chance | second.by_chance)
    if (
        spreading(first.attacks_change) & theirs
        or spreading(second.attacks_change) & ours
        or (by_chance & ours and by_chance & theirs)
    ):
        raise Coupled


def _goes_by_order(graph: Round) -> bool:
    """Whether the attacks on a fighter can tell if it has had its turn."""
    turn = frozenset(graph.footprint.by_turn[graph.targets[0]])
    seen: dict[Hashable, Hashable] = {}
    for node, edges in graph.edges.items():
        if node.turns and node.made not in (STARTING, ENDING):
            ways: defaultdict[Hashable, float] = defaultdict(float)
            for weight, to, blows in edges:
                where = (to.made, without(to.mode, turn)) if isinstance(to, Node) else to
                grid = None if isinstance(weight, float) else (np.asarray(weight) + 64).tobytes()
                for blow, chance in (blows or {(): 1.0}).items():
                    ways[where, grid, blow] += chance * (1.0 if grid else float(weight))
            signature = frozenset((way, chance + 64) for way, chance in ways.items())  # which drops all below 1e-14
            if seen.setdefault((node.made, without(node.mode, turn)), signature) != signature:
                return True
    return any(
        reads & graph.footprint.attacks_change and written & turn & graph.footprint.attacks_change
        for reads, written in graph.footprint.upkeep
    )


def _summed(endings: Iterator[Ending]) -> DuelOdds:
    wins, lost, lengths = [0.0, 0.0], [0.0, 0.0], {}
    for number, ending in enumerate(endings, 1):
        lengths[number] = sum(ending.wins)
        for place in range(2):
            wins[place] += ending.wins[place]
            lost[place] += ending.lost[place]
        if ending.open < NEGLIGIBLE:
            break
    stalemate = _tidy(ending.open)
    lengths[number] += stalemate
    lengths = {rounds: _tidy(chance) for rounds, chance in lengths.items() if chance >= NEGLIGIBLE}
    return DuelOdds(
        wins=(_tidy(wins[0]), _tidy(wins[1])),
        stalemate=stalemate,
        mean_rounds=mean_of(lengths),
        median_rounds=next(n for n, over in zip(lengths, accumulate(lengths.values()), strict=True) if over >= 0.5),
        lengths=lengths,
        damage_taken=(max(0.0, lost[0] + ending.open_lost[0]), max(0.0, lost[1] + ending.open_lost[1])),
    )


def _tidy(chance: float) -> float:
    return 0.0 if chance < NEGLIGIBLE else 1.0 if chance > 1 - NEGLIGIBLE else chance
