"""Many runs of a fight or a day, spread over threads."""

import os
import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import FIRST_EXCEPTION, Future, ThreadPoolExecutor, wait
from typing import Any

from buckler import limits
from buckler.core.actions import NOTHING
from buckler.core.driver import give_up
from buckler.core.state import Tally
from buckler.creatures import Creature
from buckler.errors import BucklerError, quoted
from buckler.fight.day import Day
from buckler.play import checked_seed, play_day
from buckler.rulesets import RuleSet
from buckler.setup import Stage, set_up_day
from buckler.simulator.results import DayResult, Simulation, summarise

FIGHTS = limits.USUAL_FIGHTS
CHUNK_SECONDS = 0.03  # short enough for progress and Ctrl-C, long enough to make the call's cost nothing

Progress = Callable[[int], None]  # told how many runs are done


class _Failed(Exception):
    """A kernel with checks has raised."""

    def __init__(self, number: int) -> None:
        self.number = number


def simulate_fight(
    first: Sequence[Creature],
    second: Sequence[Creature],
    rules: RuleSet,
    fights: int = FIGHTS,
    seed: int | None = None,
    threads: int | None = None,
    progress: Progress | None = None,
) -> Simulation:
    return simulate_day(first, [Stage("", second)], rules, fights, seed, threads, progress).encounters[0]


def simulate_day(
    party: Sequence[Creature],
    stages: Sequence[Stage],
    rules: RuleSet,
    days: int = FIGHTS,
    seed: int | None = None,
    threads: int | None = None,
    progress: Progress | None = None,
) -> DayResult:
    _check("fights", days, limits.FIGHTS)
    threads = usable_cores() if threads is None else threads
    _check("threads", threads, limits.THREADS)
    seed = checked_seed(seed)
    day = set_up_day(party, stages, rules)
    try:
        _run(day, rules, seed, days, min(threads, days), progress)
    except _Failed as failed:
        play_day(set_up_day(party, stages, rules), seed, failed.number)  # which fails too, and can say where
        raise BucklerError(
            f"{rules.system_name}: in fight {failed.number} of seed {seed}, {failed.__cause__}. Keep each from 0 up."
        ) from None
    return DayResult(days, seed, [summarise(encounter, rules, seed) for encounter in day.encounters])


def usable_cores() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(cores or 1, limits.THREADS)


def _check(what: str, number: int, most: int) -> None:
    if not isinstance(number, int) or not 1 <= number <= most:
        raise BucklerError(f"The number of {what} should be from 1 to {most:,}, not {quoted(number)}.")


def _run(day: Day, rules: RuleSet, seed: int, runs: int, threads: int, progress: Progress | None) -> None:
    """Leave the totals of all the runs in the day's own tallies."""
    from buckler.simulator.kernel import FailedCheck, kernel
    from buckler.simulator.layout import Image

    for encounter in day.encounters:
        encounter.fight.silent = True
    run, image, halt = kernel(rules.outside), Image(day), day.encounters[0].fight.halt
    memories = [image.copy() for _ in range(threads)]
    lock = threading.Lock()
    taken = 0

    def work(memory: Any) -> None:
        """It holds on to the memory, which must outlive the call however the caller is interrupted."""
        nonlocal taken
        chunk, addresses, halted = 1, image.addresses(memory), image.field(memory, halt, "now")
        while not halted[0]:
            with lock:
                first, count = taken, min(chunk, -((taken - runs) // threads))
                taken += count
            if not count:
                return
            started = time.perf_counter()
            try:
                run(*addresses, seed, first, count)
            except FailedCheck as error:
                raise _Failed(int(image.field(memory, day, "number")[0])) from error
            chunk = max(1, min(8 * chunk, int(count * CHUNK_SECONDS / (time.perf_counter() - started + 1e-9))))

    with ThreadPoolExecutor(threads) as pool:
        try:
            workers = [pool.submit(work, memory) for memory in memories]
            while (state := wait(workers, 0.1, FIRST_EXCEPTION)).not_done and not any(
                map(Future.exception, state.done)
            ):
                if progress:
                    progress(taken)
        finally:
            for memory in memories:
                image.field(memory, halt, "now")[0] = 1
    for worker, memory in zip(workers, memories, strict=True):
        worker.result()
        if (culprit := image.record_at(memory, int(image.field(memory, halt, "culprit")[0]))) is not NOTHING:
            give_up(day.encounters[0].fight, culprit)

    def total(value: object) -> list[int]:
        return [sum(each) for each in zip(*(image.numbers(memory, value).tolist() for memory in memories), strict=True)]

    for encounter in day.encounters:
        encounter.endings, encounter.lengths = total(encounter.endings), total(encounter.lengths)
        for side in (encounter.fight.first, encounter.fight.second):
            side.tallies = [Tally(*total(tally)) for tally in side.tallies]
