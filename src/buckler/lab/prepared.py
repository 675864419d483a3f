"""A day that is set up once, and then run under any settings by writing them into its memory."""

from array import array
from collections import deque
from collections.abc import Callable, Hashable, Sequence
from functools import cached_property, lru_cache
from time import perf_counter
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from buckler.core.actions import Form
from buckler.core.fields import Room, words_of
from buckler.core.settings import Settings
from buckler.core.state import Fighter, Tally
from buckler.creatures import Creature
from buckler.features.book import Book
from buckler.rulesets import RuleSet
from buckler.setup import Stage, set_up_day
from buckler.setup.fighters import pattern_of
from buckler.simulator import simulate_day
from buckler.simulator.layout import Image
from buckler.simulator.runs import CHUNK_SECONDS

FIRST_CHUNK = 2_000  # runs times fighters
Numbers = NDArray[np.int64]


class Totals(NamedTuple):
    """Over all the runs."""

    endings: list[list[int]]  # by fight of the day: the party's wins, its losses, and stalemates
    rounds: int
    tallies: list[list[int]]  # by figure of a `Tally`, then by member of the party
    durability: list[int]  # of each member's suit, when whole

    def tally(self, figure: str) -> list[int]:
        return self.tallies[Tally.__slots__.index(figure)]


def _parts(record: Any) -> list[tuple[Any, Sequence[Any]]]:
    """A record with its words, and then each record or row that it holds."""
    parts, holders = list[tuple[Any, Sequence[Any]]](), [record]
    for each in holders:  # which grows
        words = each if isinstance(each, list | tuple) else [getattr(each, name) for name in words_of(each.__class__)]
        parts.append((each, words))
        holders += [word for word in words if not isinstance(word, int)]
    return parts


class _Flat(NamedTuple):
    shape: list[int]
    numbers: bytes

    @classmethod
    def of(cls, record: Any) -> "_Flat":
        parts = _parts(record)
        shape = [holder.room if holder.__class__ is Room else len(words) for holder, words in parts]
        return cls(shape, array("q", [word for _, words in parts for word in words if isinstance(word, int)]).tobytes())


class _Conversions(dict[Form, tuple[_Flat, _Flat]]):
    """What one rule set's settings make of each form: its stats, and its durability now and when whole."""

    def __init__(self, rules: RuleSet) -> None:
        self._system, self._settings = rules.system, rules.settings
        self.rules = _Flat.of(self._system.rules(self._settings))

    def __missing__(self, form: Form) -> tuple[_Flat, _Flat]:
        given = form.creature, self._settings
        self[form] = _Flat.of(self._system.stats(*given)), _Flat.of([self._system.durability(*given)] * 2)
        return self[form]


@lru_cache(maxsize=16)
def _slot(fingerprint: str) -> list[_Conversions]:
    return []


def _conversions(rules: RuleSet) -> _Conversions:
    if not (slot := _slot(rules.fingerprint)):
        slot.append(_Conversions(rules))
    return slot[0]


class _Prepared:
    def __init__(self, party: Sequence[Creature], stages: Sequence[Stage], rules: RuleSet) -> None:
        self.day = set_up_day(party, stages, rules)
        self.fights = [encounter.fight for encounter in self.day.encounters]
        for fight in self.fights:
            fight.silent = True
        self.fighters: list[Fighter] = list(dict.fromkeys(each for fight in self.fights for each in fight.listed))
        self.fixed = {name: getattr(rules.settings, name) for name in Settings.model_fields}
        for creature in {id(each.creature): each.creature for each in self.fighters}.values():
            self.fixed |= pattern_of(creature, rules, Book()).goes_by
        self.image, self.fingerprint = Image(self.day), rules.fingerprint

    @cached_property
    def _places(self) -> tuple[Numbers, list[list[int]]]:
        """Where each of the numbers that follow from the settings lies, and the shape of their records."""
        image, index = self.image, self.image.places()
        records = [fight.rules for fight in self.fights] + [s for each in self.fighters for s in each.all_stats]
        places = [
            place
            for record in records
            for holder, words in _parts(record)
            for place, word in zip(image.numbers(index, holder).tolist(), words, strict=True)
            if isinstance(word, int)
        ]
        places += [image.field(index, f, name)[0] for f in self.fighters for name in ("durability", "full_durability")]
        return np.array(places), [_Flat.of(record).shape for record in records]

    def memory_for(self, rules: RuleSet) -> Numbers | None:
        """Nothing, if these settings change more than numbers."""
        if rules.fingerprint == self.fingerprint:
            return self.image.copy()
        if rules.outside or not rules.agrees_with(self.fixed):  # its own records may be shared in ways unknown
            return None
        (places, shapes), made = self._places, _conversions(rules)
        flats = [made.rules] * len(self.fights) + [made[form][0] for each in self.fighters for form in each.forms]
        if [flat.shape for flat in flats] != shapes:
            return None
        flats += [made[each.forms[0]][1] for each in self.fighters]
        memory, wanted = self.image.copy(), b"".join([flat.numbers for flat in flats])
        memory[places] = np.frombuffer(wanted, np.int64)
        if memory[places].tobytes() != wanted:  # two fighters share a record, and would now differ
            return None
        self.image.start_from(memory)
        return memory

    def run(self, memory: Numbers, rules: RuleSet, runs: int, seed: int, progress: Callable[[int], None]) -> bool:
        """Whether all went well."""
        from buckler.simulator.kernel import FailedCheck, kernel  # one that only solves attacks does without LLVM

        run, addresses = kernel(rules.outside), self.image.addresses(memory)
        halted = self.image.field(memory, self.fights[0].halt, "now")
        done, chunk = 0, 1 + FIRST_CHUNK // len(self.fighters)
        while done < runs and not halted[0]:
            progress(done)
            started, count = perf_counter(), min(chunk, runs - done)
            try:
                run(*addresses, seed, done, count)
            except FailedCheck:
                return False
            done, chunk = done + count, 1 + int(count * min(8, CHUNK_SECONDS / (perf_counter() - started + 1e-9)))
        return not halted[0]

    @cached_property
    def _results(self) -> list[Numbers]:
        """Where they lie: the endings, lengths and tallies of each fight, and each member's whole durability."""
        image, index, encounters = self.image, self.image.places(), self.day.encounters
        places = (
            [image.numbers(index, each.endings) for each in encounters],
            [image.numbers(index, each.lengths) for each in encounters],
            [[image.numbers(index, tally) for tally in each.first.tallies] for each in self.fights],
            [image.field(index, each, "full_durability")[0] for each in self.fights[0].first.members],
        )
        return [np.array(each) for each in places]

    def totals(self, memory: Numbers) -> Totals:
        endings, lengths, tallies, durability = (memory[places] for places in self._results)
        rounds = (lengths @ np.arange(lengths.shape[1])).sum()
        return Totals(endings.tolist(), int(rounds), tallies.sum(axis=0).T.tolist(), durability.tolist())


@lru_cache(maxsize=512)
def _prepared_before(key: Hashable) -> deque[_Prepared]:
    """Each keeps its creatures alive, and so their ids unused."""
    return deque(maxlen=2)


def run_days(
    party: Sequence[Creature],
    stages: Sequence[Stage],
    rules: RuleSet,
    runs: int,
    seed: int,
    progress: Callable[[int], None] = lambda done: None,
) -> Totals:
    """The runs of `simulate_day`, in this thread."""
    fights = tuple((tuple(map(id, stage.foes)), stage.rest, stage.surprised) for stage in stages)
    earlier = _prepared_before((tuple(map(id, party)), fights, rules.structure))
    for prepared in tuple(earlier):
        if (memory := prepared.memory_for(rules)) is not None:
            break
    else:
        earlier.appendleft(prepared := _Prepared(party, stages, rules))
        memory = prepared.image.copy()
    if not prepared.run(memory, rules, runs, seed, progress):
        simulate_day(party, stages, rules, runs, seed, 1)  # which fails too, and can say why
    return prepared.totals(memory)
