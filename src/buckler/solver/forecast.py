"""Off the grid, a round's graph is explored from its least hurt states outwards, so that its size shows early.

Work is counted in runs of the rules. What is still to come is the work for one set of losses (of armor, hit points
and temporary ones), times the sets that the losses seen so far can add up to.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property, partial
from heapq import heappop, heappush
from itertools import compress, zip_longest
from math import prod

import numpy as np

from buckler.core import operations as op
from buckler.solver.explorer import TOO_MANY_RUNS
from buckler.solver.lineup import features_in
from buckler.solver.rounds import EDGE, TOO_MANY_WAYS, Node, Round
from buckler.solver.states import TooLarge

STRIDE = 4_000  # of work, between forecasts
SAMPLE = 12_000  # before the first
SETTING_OUT = 1_600_000  # the most that an early forecast may come to, or three quarters of a smaller budget
UNDER_WAY = 0.1  # of that. Then the whole budget is open, since a refusal would come late
ENDLESS = 3  # a graph that has seemed so gets that much less, since cutting it short is quick
MOST_ALIKE = 75  # sets of losses that one is taken to stand for
IDLE_ROUNDS = 10  # if states are still new after so many with nobody hurt, something is counting
FEW_NODES = 300  # with nobody hurt: more may come of a pool that is kept in a counter, and runs out

Losses = tuple[int, ...]  # by pool
Read = tuple[bool, ...]  # whether each pool is


def explore_outwards(graphs: Sequence[Round]) -> Iterator[None]:
    """All by turns, with a pause at each stride. Raises `TooLarge` as soon as they are seen to be."""
    surveys, explorer, budget = [Survey(graph) for graph in graphs], graphs[0].explorer, graphs[0].setting.most_work
    most, before = min(SETTING_OUT, 3 * budget // 4), explorer.runs
    most //= ENDLESS if graphs[0].setting.endless else 1
    for _ in zip_longest(*(survey.explore() for survey in surveys)):
        yield
        done = explorer.runs + EDGE * sum(graph.size for graph in graphs)
        if done - before >= SAMPLE and all(
            done + sum(survey.work_ahead(checked) for survey in surveys) > most for checked in (False, True)
        ):
            raise TooLarge(TOO_MANY_WAYS)
        if done - before > UNDER_WAY * SETTING_OUT:
            most = explorer.most_runs = budget


class Survey:
    def __init__(self, graph: Round) -> None:
        self.graph, cells = graph, graph.explorer.cells
        self.pools = [
            (place, cell, full)
            for place in graph.targets
            for cell in (cells.cell(graph.fighters[place], name) for name in ("durability", "hp", "temp_hp"))
            if (full := max((cells.value(node.mode, cell) for node in graph.first), default=0)) > 0
        ]
        self.unhurt = self.idle = 0  # nodes, and rounds
        self.waiting: list[tuple[float, int, int, Node, Losses]] = []
        self.shares: dict[Losses, float] = {}  # of all that have been seen: the most that any pool has lost
        self.sums = np.zeros([full + (cell not in graph.axes[1::2]) for _, cell, full in self.pools], bool)
        self.sums.flat[0] = True  # and all else that those add up to, short of a fall
        # A stage is run again only for other losses of the pools that it reads. The rest of the work is for each.
        self.work: defaultdict[Read, Counter[Losses]] = defaultdict(Counter)
        self.explored, self.searched = self.work[(True,) * len(self.pools)], 0

    def explore(self) -> Iterator[None]:
        graph, explorer, waiting, seen = self.graph, self.graph.explorer, self.waiting, set[Node]()

        def reach(nodes: list[Node], before: Losses, idle: int) -> None:
            """An endless counter is followed to the last round, unless a grid can do that sooner."""
            for node in nodes:
                if node not in seen:
                    seen.add(node)
                    if (losses := self._losses(node)) not in self.shares:
                        self._add(losses)
                    rounds = idle + (node.turns is None) if losses == before else 0
                    if rounds <= explorer.fight.max_rounds or graph.setting.endless:
                        heappush(waiting, (self.shares[losses], rounds, len(seen), node, losses))

        def done() -> int:
            return EDGE * graph.size + explorer.runs

        reach(graph.first, (), 0)
        while waiting:
            yield
            pause = done() + STRIDE
            while waiting and (start := done()) < pause:
                share, self.idle, _, node, losses = heappop(waiting)
                self.unhurt += not share
                explorer.on_runs, self.searched = partial(self._count, losses), 0
                try:
                    reach(graph.after(node), losses, self.idle)
                finally:
                    explorer.on_runs = None
                self.explored[losses] += done() - start - self.searched

    def _add(self, losses: Losses) -> None:
        self.shares[losses] = max(lost / full for lost, (*_, full) in zip(losses, self.pools, strict=True))
        sums = self.sums
        while all(lost < size for lost, size in zip(losses, sums.shape, strict=True)) and any(losses):
            sums[tuple(slice(lost, None) for lost in losses)] |= sums[tuple(slice(-lost or None) for lost in losses)]
            losses = tuple(2 * lost for lost in losses)

    def _count(self, losses: Losses, runs: int) -> None:
        """One node can take minutes, as when a fumble earns a free swing, so this cannot wait for its end."""
        explorer = self.graph.explorer
        read = tuple(cell in explorer.cells.read for _, cell, _ in self.pools)
        work, key = self.work[read], tuple(compress(losses, read))
        work[key] += runs
        self.searched += runs
        alike = min(MOST_ALIKE, prod(compress(self.sums.shape, read)) // 20)  # a guess, since no loss need be known yet
        if min(work[key], self.searched) * alike > explorer.most_runs:
            raise TooLarge(TOO_MANY_RUNS)

    def work_ahead(self, checked: bool) -> float:
        """By the later losses, after which more can have happened. To have their ranges `checked` takes work."""
        if self.unhurt > FEW_NODES and self.idle <= IDLE_ROUNDS and len(self.explored) < self.sums.sum() ** 0.5:
            return 0.0
        sums, ahead = self.sums[self._ranges if checked else ()], 0.0
        for read, work in self.work.items():
            if self.waiting and (done := list(dict.fromkeys(tuple(compress(each, read)) for each in self.explored))):
                every = int(sums.any(tuple(pool for pool, each in enumerate(read) if not each)).sum())
                later = [work[each] for each in done[len(done) // 2 :]]
                ahead += min(max(0, every - len(done)), MOST_ALIKE * len(done)) * sum(later) / len(later)
        return ahead

    def _losses(self, node: Node) -> Losses:
        values, base = dict(node.mode), self.graph.explorer.cells.base
        return tuple([max(0, full - values.get(cell, base[cell])) for _, cell, full in self.pools])

    @cached_property
    def _ranges(self) -> tuple[slice, ...]:
        """Only a feature can put a fighter out while it has hit points left."""
        if all(step.op != op.PUT_OUT for each in features_in(self.graph.explorer.fight) for step in each.steps):
            return ()
        return tuple(slice(self._deepest(pool) + 1) for pool in range(len(self.pools)))

    def _deepest(self, pool: int) -> int:
        """The most that a quick search sees it lose: a fighter may flee, or fall before its armor does."""
        signs = [1 if place == self.pools[pool][0] else -1 for place, *_ in self.pools]

        def progress(node: Node) -> tuple[int, int]:
            """Its owner's other pools may have to go first, and its foe must last."""
            losses = self._losses(node)
            return losses[pool], sum(sign * lost for sign, lost in zip(signs, losses, strict=True))

        ahead, best, idle = self.graph.first, (0, 0), 0
        while ahead and idle < 3:
            node = max(ahead, key=progress)
            idle = 0 if progress(node) > best else idle + (node.turns is None)
            best, ahead = max(best, progress(node)), self.graph.after(node)
        return best[0]
