"""A process that plays fights out for the table. A thread would slow each action, above all while it compiled."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar, cast

from buckler.errors import BucklerError

T = TypeVar("T")
R = TypeVar("R")


def _end_with_the_server() -> None:
    if server := multiprocessing.parent_process():
        server.join()
        os._exit(0)


def _serve(pipe: Any) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the server's
    threading.Thread(target=_end_with_the_server, daemon=True).start()
    if hasattr(os, "nice"):
        os.nice(5)
    with suppress(EOFError, ConnectionError):
        while True:
            work, given = pipe.recv()
            try:
                answer = work(given), ""
            except BucklerError as error:
                answer = None, str(error)
            pipe.send(answer)


class Forecaster:
    """The process starts when it is first needed, and again if it has died."""

    def __init__(self) -> None:
        self._pipe: Any = None
        self._one_at_a_time = threading.Lock()

    def run(self, work: Callable[[T], R], given: T) -> R:
        """It waits for the answer, so call it off the event loop."""
        with self._one_at_a_time:
            if not self._pipe:
                processes = multiprocessing.get_context("spawn")
                ours, theirs = processes.Pipe()
                with theirs:
                    processes.Process(target=_serve, args=(theirs,), daemon=True).start()
                self._pipe = ours
            try:
                self._pipe.send((work, given))
                found, refusal = self._pipe.recv()
            except (EOFError, OSError):
                self._pipe = None
                raise BucklerError("The forecast failed. It will be tried again after the next action.") from None
        if refusal:
            raise BucklerError(refusal)
        return cast(R, found)


FORECASTER = Forecaster()
