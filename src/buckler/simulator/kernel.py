"""The one compiled entry point, and its cache on disk."""

# Numba's extension interface has no types.
# mypy: allow-untyped-decorators, allow-subclassing-any

import gc
import hashlib
import os
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from contextvars import ContextVar
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple, cast

import numba
from numba.extending import intrinsic
from platformdirs import user_cache_path

from buckler.creatures.terms import CONDITIONS
from buckler.simulator.days import run_days
from buckler.subset import Vetted

Kernel = Callable[[int, int, int, int, int, int, int], object]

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
_SIGNATURE = "int64(int64, int64, int64, int64, int64, int64, int64)"
_ONE_AT_A_TIME = threading.Lock()


class Build(NamedTuple):
    """What a kernel is made of: the bundled systems together, or one from outside."""

    outside: Vetted | None = None
    checked: bool = False  # slower, and an index out of range or a division by zero raises

    @classmethod
    def of(cls, outside: Vetted | None) -> "Build":
        return cls(outside, bool(outside) or os.environ.get("BUCKLER_CHECK_BOUNDS", "") not in ("", "0"))


BUILDING: ContextVar[Build] = ContextVar("building")


def rules_digest(build: Build) -> int:
    """A number for the rules' source. Numba's own check of its cache misses a change in a called file."""
    files = {path for pattern in _SOURCES for path in _PACKAGE.glob(pattern)}
    made_of = numba.__version__, build.checked, build.outside and build.outside.digest, CONDITIONS
    digest = hashlib.sha256(repr(made_of).encode())
    for path in sorted(filter(os.path.isfile, files)):
        digest.update(path.read_bytes())
    return int.from_bytes(digest.digest()[:7])


def cache_folder(build: Build) -> Path:
    return user_cache_path("buckler") / f"rules-{rules_digest(build):014x}"


@intrinsic
def _run_days_at(context: Any, *given: Any) -> Any:
    """Only a cache miss gets here, so a warm start builds none of the rules."""
    from buckler.simulator.compiler import call_at_address

    when = "and again whenever its hooks change" if BUILDING.get().outside else "the first time only"
    print(f"Compiling the rules. This takes about 10 seconds, {when}.", file=sys.stderr, flush=True)
    return call_at_address(run_days, given)


def _dispatcher(build: Build) -> Any:
    digest = rules_digest(build)

    def run(day: int, block: int, fresh: int, size: int, seed: int, first: int, count: int) -> int:
        _run_days_at(day, block, fresh, size, seed, first, count)
        return digest  # makes it part of Numba's key too, wherever Numba ends up caching

    run.__qualname__ = f"run_{digest:x}"  # two kernels from the cache would otherwise share a symbol
    return numba.njit(nogil=True, _nrt=False)(run)


def _compile_with_cache(run: Any) -> None:
    """Numba runs whatever it finds in its cache, so files that do not match their checksum are removed first."""
    run.enable_caching()
    folder = Path(run.stats.cache_path)
    seal = folder / "kernel.sha256"

    def cached() -> list[Path]:
        return sorted(folder.glob("kernel.*.nb[ic]"))

    def checksum() -> bytes:
        return hashlib.sha256(b"".join(path.read_bytes() for path in cached())).digest()

    if not (seal.exists() and seal.read_bytes() == checksum()):
        for path in cached():
            path.unlink(missing_ok=True)
    run.compile(_SIGNATURE)
    if run.stats.cache_misses:
        seal.write_bytes(checksum())


def _with_roomy_stack(function: Callable[[Build], Kernel]) -> Callable[[Build], Kernel]:
    """Python keeps mapping and unmapping small blocks of stack under a deep compiler. A big frame gets a big one."""
    function.__code__ = function.__code__.replace(co_stacksize=1 << 16)
    return function


@cache
@_with_roomy_stack
def _load(build: Build) -> Kernel:
    # Loops here are a few dice long, so vector code would only cost time, to compile and to run.
    ours = {"CACHE_DIR": str(cache_folder(build)), "LOOP_VECTORIZE": False}
    usual = {name: getattr(numba.config, name) for name in ours}
    vars(numba.config).update(ours)
    BUILDING.set(build)
    thresholds = gc.get_threshold()
    gc.set_threshold(200_000)  # Numba makes millions of objects, and sweeping them often is slow
    try:
        run = _dispatcher(build)
        with suppress(OSError, RuntimeError):  # nowhere to write, or a full disk
            _compile_with_cache(run)
        if not run.signatures:
            run = _dispatcher(build)
            run.compile(_SIGNATURE)
    finally:
        vars(numba.config).update(usual)
        gc.set_threshold(*thresholds)
    return cast(Kernel, run)


def kernel(outside: Vetted | None = None) -> Kernel:
    """`run_days`, taking the `addresses` of a day's `Image`. It releases the GIL."""
    with _ONE_AT_A_TIME:
        return _load(Build.of(outside))
