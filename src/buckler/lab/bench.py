"""Where the lab's work is done: any `concurrent.futures.Executor`, with progress and a clean stop."""

import gc
import threading
from collections.abc import Callable, Hashable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, CancelledError, Executor, ThreadPoolExecutor, wait
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass, field
from typing import Any, Protocol

from buckler import limits
from buckler.errors import BucklerError, quoted
from buckler.files import reason_of

Figures = dict[str, float]
Progress = Callable[[str, int], AbstractContextManager[Callable[[int], None]]]  # (label, total): told how many are done

BATCHES = 16  # each takes this part of what is left: few cost little to send, and small last ones spread evenly
LARGEST_BATCH = 32
CONNECT_SECONDS = 10
_worker = threading.local()


class Job(Protocol):
    """A piece of work that pickles, and gives the same figures wherever it runs."""

    @property
    def key(self) -> Hashable: ...
    def run(self) -> Figures: ...


def no_progress(label: str, total: int) -> AbstractContextManager[Callable[[int], None]]:
    return nullcontext(lambda done: None)


def check_for_stop(done: int = 0) -> None:
    """A long job calls this now and then, since a thread cannot be interrupted."""
    if hasattr(_worker, "stop") and _worker.stop.is_set():
        raise CancelledError


def _run_batch(jobs: Sequence[Job]) -> list[Figures]:
    results = []
    for job in jobs:
        check_for_stop()
        results.append(job.run())
    return results


@dataclass
class Bench:
    """Runs jobs, each only once."""

    executor: Executor
    progress: Progress = no_progress
    stop: threading.Event | None = None  # if the executor is this process's own threads
    _done: dict[Hashable, Figures] = field(default_factory=dict)
    _kept: list[Job] = field(default_factory=list)  # a key may hold the ids of their creatures

    def run(self, jobs: Sequence[Job], label: str = "") -> list[Figures]:
        """Each job's figures, in order. Without a label, no progress is shown."""
        keys = [job.key for job in jobs]
        new = [(key, job) for key, job in dict(zip(keys, jobs, strict=True)).items() if key not in self._done]
        self._kept += [job for _, job in new]
        batches: dict[Any, list[tuple[Hashable, Job]]] = {}
        try:
            start = 0
            while batch := new[start : start + min(1 + (len(new) - start) // BATCHES, LARGEST_BATCH)]:
                start += len(batch)
                batches[self.executor.submit(_run_batch, [job for _, job in batch])] = batch
            with (self.progress if label else no_progress)(label, len(new)) as tell:
                done = 0
                while batches:
                    # Windows delivers Ctrl-C only between waits.
                    for future in wait(batches, 0.2, FIRST_COMPLETED).done:
                        batch = batches.pop(future)
                        self._done.update(zip((key for key, _ in batch), future.result(), strict=True))
                        done += len(batch)
                    tell(done)
        finally:
            running = [future for future in batches if not future.cancel()]
            if running and self.stop:
                self.stop.set()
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
    from buckler.simulator.kernel import kernel
    from buckler.simulator.runs import usable_cores

    if threads is not None and not 1 <= threads <= limits.THREADS:
        raise BucklerError(f"The number of threads should be from 1 to {limits.THREADS}, not {quoted(threads)}.")
    kernel()  # here, where Ctrl-C can stop a first compilation
    stop = threading.Event()
    pool = ThreadPoolExecutor(threads or usable_cores(), initializer=lambda: setattr(_worker, "stop", stop))
    with _few_sweeps(), pool:
        yield Bench(pool, progress, stop)


@contextmanager
def _few_sweeps() -> Iterator[None]:
    """A study keeps a million objects, and Python would look through them all again and again for garbage."""
    usual = gc.get_threshold()
    gc.set_threshold(max(usual[0], 2_000_000))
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
