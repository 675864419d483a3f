"""The driver that answers each roll with every total in turn, and merges the runs that end alike."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from typing import Any, NamedTuple, TypeVar

from buckler.chances import chances_of
from buckler.core.driver import Question, Runaway
from buckler.core.state import Fight, Fighter, Tally
from buckler.dice import Pool
from buckler.solver.states import AS_IT_STANDS, Cells, Mode, within, without
from buckler.solver.states import TooLarge as TooLarge

End = TypeVar("End", bound=Hashable)
Branches = Sequence[tuple[int, float]]

NEGLIGIBLE = 1e-13  # a chance that rounding could account for
MOST_RUNS = 1_500_000  # of a stage of the rules, in one answer: ten seconds, or with features up to a minute
ROLLS_A_RUN = 6  # a run with more, as in a chain of free swings, counts as several
TOO_MANY_RUNS = "the dice can fall in too many ways"


@lru_cache(maxsize=4096)
def _totals(count: int, sides: int, keep: int, low: int, high: int) -> Branches:
    """One total for each effect that a roll can have, with its chance."""
    totals: dict[int, float] = {}
    lowest = abs(keep) or count
    for total, chance in enumerate(chances_of(Pool(count, sides, keep)).tolist(), lowest):
        alike = lowest if total <= low else min(total, max(high, low + 1, lowest))
        totals[alike] = totals.get(alike, 0.0) + chance
    return tuple(totals.items())


@lru_cache(maxsize=256)
def _pool_totals(pool: Pool) -> Branches:
    each = enumerate(chances_of(pool).tolist(), pool.kept * pool.lowest_face)
    return tuple((total, chance) for total, chance in each if chance)


class Unfixed(Exception):
    """A stage has changed a cell that was to stay as it is."""


class Explored(NamedTuple):
    """How a stage goes, in every mode that agrees on the cells that it reads."""

    reads: frozenset[int]
    ends: dict[frozenset[int], list[tuple[Any, Mode, float]]]  # by the cells written: a result, their values, a chance


class Explorer:
    """Runs stages of the rules, every way that the dice can fall."""

    def __init__(self, fight: Fight) -> None:
        self.fight = fight
        self.cells: Cells
        self.runs, self.most_runs = 0, MOST_RUNS
        self.chooser: Callable[[Question, int, int], int] | None = None  # overrules tactics
        self.reads: set[int] = set()  # by every stage since this was last replaced
        self.on_runs: Callable[[int], None] | None = None  # told of them as a search goes on
        self.fixed = frozenset[int]()  # the first run to change one of these ends the search, which could be long
        self._known: defaultdict[Hashable, dict[frozenset[int], dict[Mode, Explored]]] = defaultdict(dict)
        self._script: tuple[int, ...] = ()
        self._pending: list[tuple[tuple[int, ...], float]] = []
        self._asked, self._chance, self._ways = 0, 1.0, 1

    def ends(self, stage: Callable[[], End]) -> dict[End, float]:
        """The chance of each result of a stage, which must leave the fight as it found it."""
        found: dict[End, float] = {}
        pending = self._pending = [((), 1.0)]
        self._ways, runs, dropped, event = 1, 0, 0.0, self.fight.event
        while pending:
            self._script, self._chance = pending.pop()
            self._asked = 0
            try:
                end = stage()
                found[end] = found.get(end, 0.0) + self._chance
            except Runaway:  # no fault if only freak dice keep it going, such as fumble upon fumble
                if (dropped := dropped + self._chance) > NEGLIGIBLE:
                    raise
                self.fight.event, self._ways = event, 1
                self.cells.undo()
            if not runs:
                self.afford(self._ways)
            runs += 1 + self._asked // ROLLS_A_RUN
            if runs >= 1_000 or not pending:
                self.runs += runs
                if self.on_runs:
                    self.on_runs(runs)
                runs = 0
            self._ways = 1
        return found

    def outcomes(self, mode: Mode, stage: Callable[..., End], *given: Hashable) -> dict[tuple[End, Mode], float]:
        """The chance of each result of `stage(fight, *given)` from `mode`, with the mode that it leaves."""
        explored, found = self.explored(mode, stage, given), dict[tuple[End, Mode], float]()
        for written, ends in explored.ends.items():
            kept = without(mode, written) if written else mode
            for end, values, chance in ends:
                key = end, kept | values if values else kept
                found[key] = found.get(key, 0.0) + chance
        return found

    def explored(self, mode: Mode, stage: Callable[..., Hashable], given: tuple[Hashable, ...]) -> Explored:
        known = self._known[stage, given]
        for reads, by_values in known.items():
            if explored := by_values.get(within(mode, reads)):
                break
        else:
            explored = self._explore(mode, stage, given)
            known.setdefault(explored.reads, {})[within(mode, explored.reads)] = explored
        self.reads |= explored.reads
        return explored

    def _explore(self, mode: Mode, stage: Callable[..., Hashable], given: tuple[Hashable, ...]) -> Explored:
        cells, fight, undo = self.cells, self.fight, self.cells.undo
        fixed, now, before = self.fixed, cells.now, cells.before

        def run() -> tuple[Hashable, tuple[tuple[int, Any], ...]]:
            end = stage(fight, *given)
            for cell in fixed:
                if cell in before and now[cell] != before[cell]:
                    raise Unfixed
            return end, undo()

        cells.enter(mode)
        runs = self.ends(run)
        reads = frozenset(cells.read)
        merged: defaultdict[frozenset[int], defaultdict[tuple[Any, Mode], float]] = defaultdict(
            lambda: defaultdict(float)
        )
        last = None
        for (end, wrote), chance in runs.items():
            if wrote != last:  # most runs write what the one before did
                changes = [(cell, value) for cell, value in wrote if cell not in reads or value != now[cell]]
                last, alike, values = wrote, merged[frozenset([cell for cell, _ in changes])], cells.mode_of(changes)
            alike[end, values] += chance
        return Explored(
            reads, {written: [(*end, chance) for end, chance in ends.items()] for written, ends in merged.items()}
        )

    def afford(self, runs: int) -> None:
        if self.runs + runs > self.most_runs:
            raise TooLarge(TOO_MANY_RUNS)

    def branch(self, branches: Branches) -> int:
        """The answer for this run. The first run to ask takes the first, and leaves the rest for later runs."""
        asked, script = self._asked, self._script
        self._asked = asked + 1
        if asked < len(script):
            return script[asked]
        chance = self._chance
        self._pending += [((*script, answer), chance * share) for answer, share in branches[1:]]
        answer, share = branches[0]
        self._script, self._chance = (*script, answer), chance * share
        self._ways *= len(branches)
        return answer

    def roll(self, who: Fighter, purpose: str, count: int, sides: int, keep: int, low: int, high: int) -> int:
        asked = self._asked
        if asked < len(self._script):
            self._asked = asked + 1
            return self._script[asked]
        return self.branch(_totals(count, sides, keep, low, high))

    def roll_pool(self, who: Fighter, purpose: str, pool: Pool) -> int:
        return self.branch(_pool_totals(pool))

    def pick(self, among: int) -> int:
        return self.branch([(number, 1 / among) for number in range(among)])

    def choose(self, who: Fighter, question: Question, allowed: int, usual: int, about: int) -> int:
        return self.chooser(question, allowed, usual) if self.chooser else usual

    def note(self, template: str, values: Sequence[object]) -> None:
        pass


@contextmanager
def exploring(fight: Fight, kind: type[Explorer] = Explorer) -> Iterator[Explorer]:
    """Take over as a fight's driver. It may be asked from inside another driver, and is left as it was found."""
    explorer, usual = kind(fight), (getattr(fight, "driver", None), fight.event, fight.silent)
    scores = [(each.tally, each.dropped) for each in fight.listed]
    for each in fight.listed:
        each.tally = Tally()
    fight.driver, fight.silent, explorer.cells = explorer, True, Cells(fight)
    try:
        yield explorer
    finally:
        explorer.cells.release()
        fight.driver, fight.event, fight.silent = usual  # type: ignore[assignment]
        for each, score in zip(fight.listed, scores, strict=True):
            each.tally, each.dropped = score


def chance_that(fight: Fight, stage: Callable[[], bool]) -> float:
    """The fight is left unchanged."""
    with exploring(fight) as explorer:
        ends = explorer.outcomes(AS_IT_STANDS, lambda _: stage())
    return min(1.0, sum((chance for (happens, _), chance in ends.items() if happens), 0.0))
