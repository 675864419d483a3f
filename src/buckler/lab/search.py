"""Finding the best point of a grid from few and noisy trials, by fitting a smooth surface through all their figures."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from math import prod

import numpy as np
from numpy.typing import NDArray
from scipy.interpolate import RBFInterpolator
from threadpoolctl import threadpool_limits

from buckler.lab.axes import Axis

Choice = tuple[int, ...]  # which value of each axis
Table = NDArray[np.float64]  # a row for each choice

SCATTERED = 0.25  # the share of the trials that are spread over the whole grid
CANDIDATES = 300
WIDEST, NARROWEST = 0.3, 0.08  # of an axis: how far from the best the first and the last trials look
SMOOTHING = 0.02
MOST_FITTED = 400  # the best trials, since the work of a fit grows as their cube


@dataclass
class Search:
    axes: Sequence[Axis]
    figures_at: Callable[[Choice], Sequence[float]]
    losses: Callable[[Sequence[Choice], Table], Table]  # from their figures
    seed: int
    tried: dict[Choice, Table] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self._sizes = np.array([len(axis.values) for axis in self.axes])
        self._chance = np.random.default_rng(self.seed)
        self.size = prod(len(axis.values) for axis in self.axes)

    def run(self, trials: int, tell: Callable[[int], None]) -> None:
        """Every combination if they are few. Otherwise each trial goes where the surface so far is lowest."""
        if self.size <= trials:
            first: list[Choice] = list(np.ndindex(*self._sizes))
        else:
            count = 1 + int(SCATTERED * trials)
            shares = self._chance.permuted(np.tile((np.arange(count) + 0.5) / count, (len(self.axes), 1)), axis=1)
            first = list(dict.fromkeys(map(tuple, (shares.T * self._sizes).astype(int).tolist())))
        with threadpool_limits(1):  # between these small matrices, their threads would spin on the fights' cores
            for number in range(min(trials, self.size)):
                tell(number)
                choice = first[number] if number < len(first) else self._promising(number / trials)
                self.tried[choice] = np.array(self.figures_at(choice))

    def _places(self, choices: Sequence[Choice]) -> Table:
        """Numbers lie along a line, and words are all equally far apart."""
        columns = zip(np.array(choices).T, self._sizes, self.axes, strict=True)
        return np.hstack(
            [
                each[:, None] / max(1, size - 1) if axis.is_numeric else np.eye(size)[each] / 2
                for each, size, axis in columns
            ]
        )

    def _by_own_figures(self) -> list[Choice]:
        choices = list(self.tried)
        return [choices[n] for n in np.argsort(self.losses(choices, np.array(list(self.tried.values()))))[:MOST_FITTED]]

    def _ranking(self, known: Sequence[Choice]) -> Callable[[Sequence[Choice]], list[Choice]]:
        places, figures = self._places(known), np.array([self.tried[each] for each in known])
        surface = RBFInterpolator(places, figures, smoothing=SMOOTHING, kernel="multiquadric", epsilon=1)
        return lambda choices: [choices[n] for n in np.argsort(self.losses(choices, surface(self._places(choices))))]

    def _around(self, centre: Choice, reach: float) -> list[Choice]:
        """Each moves along about half of the axes."""
        shape = CANDIDATES, len(centre)
        steps = self._chance.normal(0, np.maximum(reach * self._sizes, 0.7), shape) * (self._chance.random(shape) < 0.5)
        return list(
            dict.fromkeys(map(tuple, np.clip(np.rint(centre + steps), 0, self._sizes - 1).astype(int).tolist()))
        )

    def _promising(self, done: float) -> Choice:
        ranked, reach = self._ranking(known := self._by_own_figures()), WIDEST + (NARROWEST - WIDEST) * done
        best = ranked(known)[0]
        while not (new := [each for each in self._around(best, reach) if each not in self.tried]):
            best = tuple(self._chance.integers(self._sizes).tolist())
        return ranked(new)[0]

    def finalists(self, count: int) -> list[Choice]:
        """The lowest on the surface, and the trial that did best, in case the surface is wrong."""
        choices = self._by_own_figures()
        return list(dict.fromkeys([*self._ranking(choices)(choices)[: count - 1], choices[0]]))
