"""Chances carried through a round's graph whose modes hold hit points and durability themselves."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from buckler.solver.endings import Ending
from buckler.solver.explorer import TooLarge
from buckler.solver.rounds import TOO_MANY_WAYS, End, Node, Round


class SparseChain:
    def __init__(self, graph: Round) -> None:
        reached = (*graph.starts, *graph.edges, *(edge.to for edges in graph.edges.values() for edge in edges))
        numbers = {node: number for number, node in enumerate(dict.fromkeys(reached))}
        moments: defaultdict[tuple[int, int], list[tuple[int, int, object]]] = defaultdict(list)
        for node, edges in graph.edges.items():
            moments[node.time] += [(numbers[node], numbers[edge.to], edge.weight) for edge in edges]
        self.moments = [tuple(map(np.array, zip(*moments[time], strict=True))) for time in sorted(moments)]
        self.chances = np.zeros(len(numbers))
        self.chances[[numbers[start] for start in graph.starts]] = list(graph.starts.values())
        self.unexplored = [n for node, n in numbers.items() if isinstance(node, Node) and node not in graph.edges]
        cells, axes = graph.explorer.cells, graph.axes[1::2]

        def figures(node: Node | End) -> tuple[float, ...]:
            """In the order of an `Ending`'s."""
            left = node.hp if isinstance(node, End) else [cells.value(node.mode, cell) for cell in axes]
            lost = [cells.base[cell] - hp for cell, hp in zip(axes, left, strict=True)]
            return (node.loser, 1 - node.loser, *lost, 0, 0, 0) if isinstance(node, End) else (0, 0, 0, 0, 1, *lost)

        self.figures = np.array([figures(node) for node in numbers], float)

    def seconds(self, rounds: int) -> float:
        return rounds * sum(len(sources) + len(self.chances) for sources, _, _ in self.moments) * 1e-8

    def endings(self) -> Iterator[Ending]:
        chances = self.chances
        while True:
            for sources, ends, weights in self.moments:
                moved = np.bincount(ends, chances[sources] * weights, len(chances))
                chances[sources] = 0
                chances += moved
            if chances[self.unexplored].any():  # they were taken to lie beyond the last round
                raise TooLarge(TOO_MANY_WAYS)
            first, second, first_lost, second_lost, open_, *open_lost = (chances @ self.figures).tolist()
            yield Ending((first, second), (first_lost, second_lost), open_, (open_lost[0], open_lost[1]))
            chances *= self.figures[:, 4]
