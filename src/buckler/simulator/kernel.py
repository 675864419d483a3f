"""The one compiled entry point, and its cache on disk."""

import gc
import hashlib
import os
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple

import llvmlite
from platformdirs import user_cache_path

from buckler.creatures.terms import CONDITIONS
from buckler.simulator.machine import loaded, processor
from buckler.subset import Vetted

Kernel = Callable[[int, int, int, int, int, int, int], None]

_PACKAGE = Path(__file__).parents[1]
_SOURCES = (
    "core/*.py",
    "fight/**/*.py",
    "systems/**/*.py",
    "simulator/*.py",
    "creatures/terms.py",
    "dice.py",
    "limits.py",
)
_ONE_AT_A_TIME = threading.Lock()


class Build(NamedTuple):
    """What a kernel is made of: the bundled systems together, or one from outside."""

    outside: Vetted | None = None
    checked: bool = False  # slower, and an index out of range or a division by zero raises

    @classmethod
    def of(cls, outside: Vetted | None) -> "Build":
        return cls(outside, bool(outside) or os.environ.get("BUCKLER_CHECK_BOUNDS", "") not in ("", "0"))


class FailedCheck(Exception):
    """Raised by a `checked` kernel."""


def cache_file(build: Build) -> Path:
    """Named for all that the code depends on, so that an upgrade never runs old rules."""
    files = {path for pattern in _SOURCES for path in _PACKAGE.glob(pattern)}
    made_of = llvmlite.__version__, processor(), build.checked, build.outside and build.outside.digest, CONDITIONS
    digest = hashlib.sha256(repr(made_of).encode())
    for path in sorted(filter(os.path.isfile, files)):
        digest.update(path.read_bytes())
    return user_cache_path("buckler") / f"rules-{digest.hexdigest()[:16]}.bin"


def _with_roomy_stack(function: Callable[[Build], bytes]) -> Callable[[Build], bytes]:
    """Python keeps mapping and unmapping small blocks of stack under a deep compiler. A big frame gets a big one."""
    function.__code__ = function.__code__.replace(co_stacksize=1 << 16)
    return function


@_with_roomy_stack
def _compiled(build: Build) -> bytes:
    from buckler.simulator.compiler import compile_rules

    when = "and again whenever its hooks change" if build.outside else "the first time only"
    print(f"Compiling the rules. This takes about 10 seconds, {when}.", file=sys.stderr, flush=True)
    thresholds = gc.get_threshold()
    gc.set_threshold(200_000)  # it makes millions of objects, and sweeping them often is slow
    try:
        return compile_rules(build)
    finally:
        gc.set_threshold(*thresholds)


def _code(build: Build) -> bytes:
    """The file starts with a checksum, so one that is damaged or half written is never run."""
    file = cache_file(build)
    with suppress(OSError):
        kept = file.read_bytes()
        if hashlib.sha256(kept[32:]).digest() == kept[:32]:
            return kept[32:]
    code = _compiled(build)
    with suppress(OSError):  # nowhere to write, or a full disk
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(hashlib.sha256(code).digest() + code)
    return code


@cache
def _load(build: Build) -> Kernel:
    entry = loaded(_code(build))

    def run(*given: int) -> None:
        if failure := entry(*given):
            raise FailedCheck(failure.decode())

    return run


def kernel(outside: Vetted | None = None) -> Kernel:
    """`run_days`, taking the `addresses` of a day's `Image`. It releases the GIL."""
    with _ONE_AT_A_TIME:
        return _load(Build.of(outside))
