"""Where the lab's work is done: any `concurrent.futures.Executor`, with progress and a clean stop."""

import gc
import threading
from collections.abc import Callable, Hashable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, CancelledError, Executor, Future, ThreadPoolExecutor, wait
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from dataclasses import dataclass, field
from functools import partial
from typing import Any, Protocol

from buckler import limits
from buckler.errors import BucklerError, quoted
from buckler.files import reason_of
from buckler.lab import processes

Figures = dict[str, float]
Progress = Callable[[str, int], AbstractContextManager[Callable[[int], None]]]  # (label, total): told how many are done

BATCHES = 16  # each takes this part of what is left: few cost little to send, and small last ones spread evenly
LARGEST_BATCH = 32
SENT_BATCH = 128  # another process stands idle between batches
WORTH_A_PROCESS = 400  # jobs in one run, since it takes most of a second to start
MOST_PROCESSES = 7
CONNECT_SECONDS = 10
_worker = threading.local()


class Job(Protocol):
    """A piece of work that pickles, and gives the same figures wherever it runs."""

    @property
    def key(self) -> Hashable: ...
    @property
    def subject(self) -> Hashable:
        """None, unless another process would run it as well. Jobs on one subject share work, and so a process."""

    def run(self) -> Figures: ...


Batch = dict[Hashable, Job]  # by key
Batches = dict[Future[list[Figures]], Batch]


def no_progress(label: str, total: int) -> AbstractContextManager[Callable[[int], None]]:
    return nullcontext(lambda done: None)


def check_for_stop(done: int = 0) -> None:
    """A long job calls this now and then, since a thread cannot be interrupted."""
    if (stop := getattr(_worker, "stop", None)) and stop.is_set():
        raise CancelledError


def _run_batch(jobs: Sequence[Job]) -> list[Figures]:
    results = []
    for job in jobs:
        check_for_stop()
        results.append(job.run())
    return results


def _heed(stop: threading.Event | None) -> None:
    _worker.stop = stop


@dataclass
class Bench:
    """Runs jobs, each only once."""

    executor: Executor
    progress: Progress = no_progress
    stop: threading.Event | None = None  # if the executor is this process's own threads
    spare_cores: int = 0  # on each of which it may start a process
    _processes: list[processes.Process] = field(default_factory=list)
    _turns: dict[Hashable, int] = field(default_factory=dict)  # by subject
    _begun: Batches = field(default_factory=dict)
    _done: dict[Hashable, Figures] = field(default_factory=dict)
    _kept: list[Job] = field(default_factory=list)  # a key may hold the ids of their creatures

    def begin(self, jobs: Sequence[Job]) -> None:
        """Have any spare cores start on jobs that will be `run` later."""
        self._start_processes()
        if self._processes:
            new = self._new({job.key: job for job in jobs if job.subject is not None})
            self._begun |= self._sent(self._shares(new, len(self._processes)))

    def _start_processes(self) -> None:
        with suppress(OSError):
            while len(self._processes) < self.spare_cores:
                self._processes.append(processes.Process(partial(_heed, self.stop)))

    def end_processes(self) -> None:
        self._begun.clear()
        while self._processes:
            self._processes.pop().close()

    def _new(self, jobs: Batch) -> Batch:
        begun = {key for batch in self._begun.values() for key in batch}
        new = {key: job for key, job in jobs.items() if key not in self._done and key not in begun}
        self._kept += new.values()
        return new

    def _shares(self, jobs: Batch, count: int) -> list[list[tuple[Hashable, Job]]]:
        """Subjects are dealt out in turn. The last share also has the jobs with none."""
        shares: list[list[tuple[Hashable, Job]]] = [[] for _ in range(count)]
        for key, job in jobs.items():
            turn = -1 if (subject := job.subject) is None else self._turns.setdefault(subject, len(self._turns))
            shares[turn % count].append((key, job))
        return shares

    def _sent(self, shares: list[list[tuple[Hashable, Job]]]) -> Batches:
        return {
            process.submit(_run_batch, [*batch.values()]): batch
            for process, share in zip(self._processes, shares, strict=True)
            for batch in (dict(share[start : start + SENT_BATCH]) for start in range(0, len(share), SENT_BATCH))
        }

    def run(self, jobs: Sequence[Job], label: str = "") -> list[Figures]:
        """Each job's figures, in order. Without a label, no progress is shown."""
        keys = [job.key for job in jobs]
        new = self._new(wanted := dict(zip(keys, jobs, strict=True)))
        if self.stop:
            subjects = [job.subject for job in new.values()]
            if len(subjects) - subjects.count(None) >= WORTH_A_PROCESS:
                self._start_processes()
            if None in subjects:
                from buckler.simulator.kernel import kernel

                kernel()  # here, where Ctrl-C can stop a first compilation
        due = [future for future, batch in self._begun.items() if not wanted.keys().isdisjoint(batch)]
        batches = {future: self._begun.pop(future) for future in due}
        try:
            *others, own = self._shares(new, len(self._processes) + 1)
            batches |= self._sent(others)
            start = 0
            while batch := dict(own[start : start + min(1 + (len(own) - start) // BATCHES, LARGEST_BATCH)]):
                start += len(batch)
                batches[self.executor.submit(_run_batch, [*batch.values()])] = batch
            with (self.progress if label else no_progress)(label, sum(map(len, batches.values()))) as tell:
                done = 0
                while batches:
                    # Windows delivers Ctrl-C only between waits.
                    for future in wait(batches, 0.2, FIRST_COMPLETED).done:
                        batch = batches.pop(future)
                        self._done.update(zip(batch, future.result(), strict=True))
                        done += len(batch)
                    tell(done)
        finally:
            running = [future for future in batches if not future.cancel()]
            if running and self.stop:
                self.stop.set()
                self.end_processes()
                wait(running)
                self.stop.clear()
        return [self._done[key] for key in keys]


@contextmanager
def open_bench(
    threads: int | None = None, scheduler: str | None = None, progress: Progress = no_progress
) -> Iterator[Bench]:
    """A bench on this machine's cores, or on the Dask cluster whose scheduler is at an address."""
    if scheduler:
        with _dask_client(scheduler) as client:
            yield Bench(client.get_executor(pure=False), progress)
        return
    from buckler.simulator.runs import usable_cores

    if threads is not None and not 1 <= threads <= limits.THREADS:
        raise BucklerError(f"The number of threads should be from 1 to {limits.THREADS}, not {quoted(threads)}.")
    stop, threads = threading.Event(), threads or usable_cores()
    pool = ThreadPoolExecutor(threads, initializer=partial(_heed, stop))
    bench = Bench(pool, progress, stop, min(threads - 1, MOST_PROCESSES) * processes.can_start())
    with few_sweeps(), pool:
        try:
            yield bench
        finally:
            stop.set()  # or a job that was begun, and never asked for, would be run here
            bench.end_processes()


@contextmanager
def few_sweeps() -> Iterator[None]:
    """A study keeps a million objects, and Python would look through them all again and again for garbage."""
    usual = gc.get_threshold()
    gc.set_threshold(20_000, 200)  # the young are swept, so that a duel's memory is soon used again
    try:
        yield
    finally:
        gc.set_threshold(*usual)


def _dask_client(address: str) -> Any:
    try:
        from distributed import Client
        from distributed.comm import get_address_host_port
    except ImportError:
        raise BucklerError('--scheduler needs Dask. Install it with: pip install "buckler[dask]"') from None
    try:
        get_address_host_port(address)  # a client that is given a malformed address hangs as it closes
        client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        advice = "Start one with `dask scheduler`, and give the address that it prints."
        raise BucklerError(f"no Dask scheduler answers at {quoted(address)} ({reason_of(error)}). {advice}") from None
    if not client.nthreads():
        client.close()
        raise BucklerError(f"the scheduler at {quoted(address)} has no workers. Start some with `dask worker ADDRESS`.")
    return client
