"""Off the grid, a round's graph is explored from its least hurt states outwards, so that its size shows early.

The states that have lost at most some share of each pool (armor, hit points, temporary ones) fill a corner of the
graph. Those beyond are seldom sparser, since more can have happened by then, so a forecast from the corner errs low.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property, partial
from heapq import heappop, heappush
from itertools import zip_longest
from math import ceil, prod

from buckler.solver.explorer import TOO_MANY_RUNS
from buckler.solver.rounds import TOO_MANY_WAYS, Node, Round
from buckler.solver.states import TooLarge

SAMPLE = 12_000  # runs and edges, before a forecast is trusted
STRIDE = 2_000  # and between one and the next
DOUBT = 1.1  # times the limit, since a forecast can be a little high
IDLE_ROUNDS = 10  # if states are still new after so many with nobody hurt, something is counting
FEW_NODES = 300  # with the same losses: more may come of a pool that is kept in a counter, and runs out
MOST_ALIKE = 75  # losses that one node is taken to stand for, before any others have been seen

Losses = tuple[int, ...]  # by pool


def explore_outwards(graphs: Sequence[Round]) -> Iterator[None]:
    """All by turns, with a pause at each stride. Raises `TooLarge` as soon as they are seen to be."""
    surveys, explorer = [Survey(graph) for graph in graphs], graphs[0].explorer
    for _ in zip_longest(*(survey.explore() for survey in surveys)):
        yield
        explorer.afford(int(sum(survey.runs_ahead for survey in surveys) / DOUBT))


class Survey:
    def __init__(self, graph: Round) -> None:
        self.graph, cells = graph, graph.explorer.cells
        self.pools = [
            (place, cell, full)
            for place in graph.targets
            for cell in (cells.cell(graph.fighters[place], name) for name in ("durability", "hp", "temp_hp"))
            if (full := max((cells.value(node.mode, cell) for node in graph.first), default=0)) > 0
        ]
        self.shares: dict[Losses, float] = {}  # of all that have been seen: the most that any pool has lost
        self.corner = self.runs_ahead = 0.0
        self.nodes, self.edges = Counter[Losses](), Counter[Losses]()  # in the corner
        self.runs = Counter[Losses]()  # only of stages that read every pool, which all other losses must run again

    def explore(self) -> Iterator[None]:
        graph, shares, explorer, setting = self.graph, self.shares, self.graph.explorer, self.graph.setting
        waiting: list[tuple[float, int, int, Node, Losses]] = []
        seen, work = set[Node](), 0

        def reach(nodes: list[Node], before: Losses, idle: int) -> None:
            for node in nodes:
                if node not in seen:
                    seen.add(node)
                    if (losses := self._losses(node)) not in shares:
                        shares[losses] = max(lost / full for lost, (*_, full) in zip(losses, self.pools, strict=True))
                    rounds = idle + (node.turns is None) if losses == before else 0
                    heappush(waiting, (shares[losses], rounds, len(seen), node, losses))

        reach(graph.first, (), 0)
        while waiting:
            yield
            start = graph.size + explorer.runs
            while waiting and graph.size + explorer.runs < start + STRIDE:
                share, idle, _, node, losses = heappop(waiting)
                explorer.on_search = partial(self._count_runs, losses, explorer.runs)
                try:
                    reach(graph.after(node), losses, idle)
                finally:
                    explorer.on_search = None
                self.corner = max(self.corner, share)
                self.nodes[losses] += 1
                self.edges[losses] += len(graph.edges[node])
            work += graph.size + explorer.runs - start
            most = setting.most_edges if 4 * graph.size < setting.most_edges else setting.finishing_edges
            if graph.size > most:
                raise TooLarge(TOO_MANY_WAYS)
            self.runs_ahead = 0.0
            if waiting and work >= SAMPLE:
                if self._forecast(self.edges, most, idle > IDLE_ROUNDS) > DOUBT * most:
                    raise TooLarge(TOO_MANY_WAYS)
                runs = self._forecast(self.runs, explorer.most_runs / 4, idle > IDLE_ROUNDS)
                self.runs_ahead = max(0, runs - self.runs.total())

    def _count_runs(self, losses: Losses, start: int, reads: frozenset[int], runs: int) -> None:
        """One node can take most of a minute, as when a hit earns a second attack, so this cannot wait for its end."""
        if all(cell in reads for _, cell, _ in self.pools):
            self.runs[losses] += runs
            explorer, alike = self.graph.explorer, min(MOST_ALIKE, prod(self.graph.shape) // 20)
            if min(self.runs[losses], explorer.runs - start) * alike > explorer.most_runs:
                raise TooLarge(TOO_MANY_RUNS)

    def _forecast(self, counts: Counter[Losses], notable: float, counting: bool) -> float:
        """What the corner `counts`, over the whole graph. The ranges are not sought unless that could be `notable`."""
        near = self._a_blow_further(counts) if counting or max(self.nodes.values()) <= FEW_NODES else 0.0
        if self._scaled_up(counts, [full - 1 for *_, full in self.pools]) <= notable:
            return near
        return max(near, self._scaled_up(counts, self._ranges))

    def _a_blow_further(self, counts: Counter[Losses]) -> float:
        """If all losses seen beyond the corner are like those on its rim. The corner need never fill."""
        rim = [counts[losses] for losses in self.nodes if self.shares[losses] == self.corner]
        return sum(rim) / len(rim) * sum(share >= self.corner for share in self.shares.values())

    def _scaled_up(self, counts: Counter[Losses], ranges: Sequence[int]) -> float:
        """If each pool can lose so much. The states where one is full are not typical of the rest of it."""
        scales = [
            max(1, most / max(1, ceil(self.corner * full))) for most, (*_, full) in zip(ranges, self.pools, strict=True)
        ]
        return sum(
            count * prod(scale for scale, lost in zip(scales, losses, strict=True) if lost)
            for losses, count in counts.items()
        )

    def _losses(self, node: Node) -> Losses:
        values, base = dict(node.mode), self.graph.explorer.cells.base
        return tuple([max(0, full - values.get(cell, base[cell])) for _, cell, full in self.pools])

    @cached_property
    def _ranges(self) -> list[int]:
        return [self._deepest(pool) for pool in range(len(self.pools))]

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
