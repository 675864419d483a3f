"""A round's graph made as small as it will go, and the chances on its grids carried through it."""

from collections.abc import Callable, Hashable, Iterator, Mapping
from functools import cache, partial
from math import prod
from typing import NamedTuple

import numpy as np

from buckler.chances import Chances
from buckler.fight.attack import past_defences
from buckler.solver.endings import Ending
from buckler.solver.explorer import Explorer, TooLarge
from buckler.solver.kernels import MOST_CELLS, Kernel, kernel_of
from buckler.solver.rounds import AXES, Edge, End, Mix, Node, OffGrid, Round, Weight, merged
from buckler.solver.stages import Blow, wounds
from buckler.solver.states import AS_IT_STANDS

SWAP = (2, 3, 0, 1)  # brings the first fighter's axes last
Fall = Callable[[int, Chances], None]  # who falls, and the chance of that by its foe's hit points lost


class ArmorReadsMore(Exception):
    """Blows must be told apart by these cells too."""

    def __init__(self, cells: set[int]) -> None:
        self.cells = cells


def armor_reads(explorer: Explorer) -> frozenset[int]:
    """A first guess at the cells, besides durability, by which blows must be told apart."""
    explorer.reads = reads = set[int]()
    first, second = explorer.fight.listed
    heard = frozenset({(explorer.cells.cell(explorer.fight.event, "heard"), True)})
    for attacker, target in ((first, second), (second, first)):
        for mode in (AS_IT_STANDS, heard):
            explorer.explored(mode, past_defences, (attacker, target, 1))
    return frozenset(reads - {explorer.cells.cell(explorer.fight.listed[place], name) for place, name in AXES})


class Step(NamedTuple):
    to: int
    weight: Weight | None
    kernel: Kernel | None
    target: int


class GridChain:
    """Its grids are by the first fighter's durability left and hit points lost, then the second's."""

    def __init__(self, graph: Round, wears_evenly: bool) -> None:
        self.graph, self.wears_evenly = graph, wears_evenly
        self.states = prod(graph.shape)
        self._kernels: dict[Hashable, Kernel] = {}
        self._wounds = [cache(partial(self._explore_armor, place)) for place in range(2)]
        kinds = self._kinds()
        standing_for = {kind: node for node, kind in kinds.items() if isinstance(node, Node)}
        self.openings = {kind for kind, node in standing_for.items() if node.turns is None}
        self.steps = {
            kind: self._steps(node, kinds) for kind, node in sorted(standing_for.items(), key=lambda pair: pair[1].time)
        }
        if sum(kernel.cells for kernel in self._kernels.values()) > MOST_CELLS:
            raise TooLarge("there are too many kinds of blow for armor that wears")
        graph.explorer.afford(max((kernel.runs for kernel in self._kernels.values()), default=0))
        self.grids: dict[int, Chances] = {}
        for start, share in graph.starts.items():
            self.grids.setdefault(kinds[start], np.zeros(graph.shape))[-1, 0, -1, 0] += share

    def _kinds(self) -> dict[Node | End, int]:
        """Number the nodes, alike if all that follows them is alike."""
        edges = self.graph.edges
        if self.graph.setting.horizon:  # each differs in how far it is from the cut
            return {node: number for number, node in enumerate(edges)}
        numbers: dict[Hashable, int] = {}
        kinds: dict[Node | End, int] = {
            node: numbers.setdefault((node.turns, node.made), len(numbers)) for node in edges
        }
        while len(numbers) < len(edges):
            count, numbers, before = len(numbers), {}, kinds
            kinds = {
                node: numbers.setdefault((before[node], _signature(edges[node], before)), len(numbers))
                for node in edges
            }
            if len(numbers) == count:
                break
        return kinds

    def _steps(self, node: Node, kinds: Mapping[Node | End, int]) -> list[Step]:
        target = 1 - node.turns[0] if node.turns else 0
        return [
            Step(to, weight, self._kernel(target, mix), target)
            if mix
            else Step(to, None if isinstance(weight, float) and weight == 1 else weight, None, target)
            for to, weight, mix in merged(self.graph.edges[node], kinds.__getitem__)
        ]

    def _kernel(self, place: int, mix: Mix) -> Kernel:
        if (place, mix) not in self._kernels:
            durability, hp = self.graph.shape[2 * place : 2 * place + 2]
            self._kernels[place, mix] = kernel_of(dict(mix), self._wounds[place], hp, durability - 1, self.wears_evenly)
        return self._kernels[place, mix]

    def _explore_armor(self, place: int, blow: Blow, durability: int) -> Mapping[tuple[int, int], float]:
        graph, explorer = self.graph, self.graph.explorer
        explorer.reads = reads = set[int]()
        found, changed = wounds(explorer, graph.fighters[1 - place], graph.fighters[place], blow, durability)
        if more := reads - graph.setting.armor_reads - {graph.axes[2 * place]}:
            raise ArmorReadsMore(more) if more.isdisjoint(graph.axes) else OffGrid
        if changed or any(not 0 <= wear <= durability or wound < 0 for wear, wound in found):
            raise OffGrid
        return found

    def seconds(self, rounds: int) -> float:
        each = [step.kernel.cost if step.kernel else 1.0 for steps in self.steps.values() for step in steps]
        a_round, likely = (self.states * sum(each) + 3_000 * len(each)) / 1e9, float(rounds)
        for place in self.graph.targets if a_round * rounds > 0.1 else ():
            if pace := self._pace(place):
                mean = sum(self.graph.shape[2 * place : 2 * place + 2]) / pace
                likely = min(likely, 10 + mean + 10 * mean**0.5)
        return a_round * likely

    def endings(self) -> Iterator[Ending]:
        """With one target, only what is still open is worked out."""
        return self._together() if len(self.graph.targets) == 2 else self._alone()

    def _alone(self) -> Iterator[Ending]:
        hp = self.graph.shape[2 * self.graph.targets[0] + 1]
        counter = np.stack([np.ones(hp), np.arange(hp)], 1)
        while True:
            sums = self._advance().reshape(-1, hp) @ counter
            standing, lost = (sums[0] if len(sums) == 1 else sums.sum(0)).tolist()
            yield Ending((0, 0), (0, 0), standing, (lost, lost))

    def _together(self) -> Iterator[Ending]:
        wins, lost = [0.0, 0.0], [0.0, 0.0]

        def weighed(chances: Chances) -> float:
            return float(chances @ np.arange(len(chances)))

        def fall(place: int, chances: Chances) -> None:
            wins[1 - place] += float(chances.sum())
            lost[1 - place] += weighed(chances)
            lost[place] += float(chances.sum()) * self.graph.shape[2 * place + 1]

        while True:
            wins[:] = lost[:] = 0.0, 0.0
            grid = self._advance(fall).sum((0, 2))
            hurt = weighed(grid.sum(1)), weighed(grid.sum(0))
            yield Ending((wins[0], wins[1]), (lost[0], lost[1]), float(grid.sum()), hurt)

    def _pace(self, place: int) -> float:
        """Roughly the wear and wounds that a fighter suffers in a round."""
        reached, harm = dict.fromkeys(self.grids, 1 / len(self.grids)), 0.0
        for kind, steps in self.steps.items():
            for to, weight, kernel, target in steps:
                share = reached.get(kind, 0.0) * (1.0 if weight is None else float(np.mean(weight)))
                harm += share * kernel.harm if kernel and target == place else 0.0
                if to not in self.openings:
                    reached[to] = reached.get(to, 0.0) + share * (kernel.share if kernel else 1.0)
        return harm

    def _advance(self, fall: Fall | None = None) -> Chances:
        """Play a round. Gives the chance of each state in which nobody has fallen."""
        grids = self.grids
        after: dict[int, Chances] = {}
        for kind, steps in self.steps.items():
            if (grid := grids.pop(kind, None)) is None:
                continue
            for to, weight, kernel, target in steps:
                moved = grid if weight is None else grid * weight
                if kernel:
                    before = moved if target else moved.transpose(SWAP)
                    moved = kernel(before)
                    if fall:
                        fall(target, kernel.share * before.sum((0, 2, 3)) - moved.sum((0, 2, 3)))
                    moved = moved if target else moved.transpose(SWAP)
                into = after if to in self.openings else grids
                into[to] = into[to] + moved if to in into else moved
        self.grids = after
        first, *others = after.values()
        return sum(others, first)


def _signature(edges: list[Edge], kinds: Mapping[Node | End, int]) -> Hashable:
    """Equal for edges that differ only by rounding, which comes of adding the same chances in another order."""
    return frozenset(
        (
            to,
            None if weight is None else _coarse(weight) if isinstance(weight, float) else _coarse_grid(weight),
            frozenset([(blow, _coarse(chance)) for blow, chance in mix]),
        )
        for to, weight, mix in merged(edges, kinds.__getitem__)
    )


def _coarse(chance: float) -> float:
    return chance + 64  # which drops all below 1e-14


def _coarse_grid(weights: Chances) -> Hashable:
    return weights.shape, (weights + 64).tobytes()
