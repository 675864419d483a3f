"""Another Python process for the bench, since threads that run Python take turns.

It is no `multiprocessing` worker, which would run the user's script again. It ends when its input does.
"""

import io
import os
import pickle
import subprocess
import sys
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

from buckler.creatures import Creature
from buckler.rulesets import RuleSet

T = TypeVar("T")


def can_start() -> bool:
    """Not in an app that Python is a part of."""
    return Path(sys.executable or "").name.lower().startswith("python")


class Process:
    """Calls functions there, or here once that has failed in any way, so that an error is raised as it is."""

    def __init__(self, prepare_thread: Callable[[], object]) -> None:
        self._child = subprocess.Popen(
            [sys.executable, "-P", "-c", f"from {__name__} import serve; serve()"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(map(str, sys.path))},
        )
        self._thread = ThreadPoolExecutor(1, initializer=prepare_thread)
        self._sent: dict[int, object] = {}  # kept alive, and so their ids unused

    def submit(self, function: Callable[..., T], *given: object) -> Future[T]:
        return self._thread.submit(self._call, function, *given)

    def _call(self, function: Callable[..., T], *given: object) -> T:
        assert self._child.stdin and self._child.stdout
        try:
            self._child.stdin.write(self._message(function, *given))
            self._child.stdin.flush()
            result: T = pickle.load(self._child.stdout)
        except Exception:
            self._child.kill()
        else:
            return result
        return function(*given)

    def _message(self, *call: object) -> bytes:
        """Each creature and rule set is sent once, so that what is made of it there lasts from call to call."""
        named: dict[int, object] = {}

        class Packer(pickle.Pickler):
            def persistent_id(self, value: object) -> int | None:
                return id(named.setdefault(id(value), value)) if value.__class__ in (Creature, RuleSet) else None

        Packer(packed := io.BytesIO()).dump(call)
        new = {key: value for key, value in named.items() if key not in self._sent}
        self._sent |= new
        return pickle.dumps((new, packed.getvalue()))

    def close(self) -> None:
        with suppress(OSError), self._child:  # which closes its pipes, and waits for it
            self._child.kill()
            self._thread.shutdown(cancel_futures=True)


def serve() -> None:
    from buckler.lab import bench, jobs  # noqa: F401  (while there is nothing else to do)

    known: dict[int, object] = {}

    class Unpacker(pickle.Unpickler):
        def persistent_load(self, key: Any) -> object:
            return known[key]

    answers, sys.stdout = sys.stdout.buffer, sys.stderr
    with bench.few_sweeps(), suppress(EOFError):
        while True:
            new, packed = pickle.load(sys.stdin.buffer)
            known |= new
            function, *given = Unpacker(io.BytesIO(packed)).load()
            pickle.dump(function(*given), answers)
            answers.flush()
