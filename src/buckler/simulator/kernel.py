"""The one compiled entry point, and its cache on disk."""

# Numba's extension interface has no types.
# mypy: allow-untyped-decorators, allow-subclassing-any

import hashlib
import os
import sys
import threading
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import numba
from numba.extending import intrinsic
from platformdirs import user_cache_path

from buckler.fight.day import run_days
from buckler.systems import SYSTEMS

_PACKAGE = Path(__file__).parents[1]
_SOURCES = ("core/*.py", "fight/*.py", "systems/**/*.py", "simulator/*.py", "creatures/terms.py", "dice.py")
_ONE_AT_A_TIME = threading.Lock()


def cache_folder() -> Path:
    """Named for the rules' source, since Numba's own check misses a change in a called file."""
    files = {path for pattern in _SOURCES for path in _PACKAGE.glob(pattern)}
    files |= {Path(hook.__code__.co_filename) for system in SYSTEMS for hook in vars(system.hooks).values()}
    digest = hashlib.sha256(repr([system.name for system in SYSTEMS]).encode())
    for path in sorted(filter(os.path.isfile, files)):
        digest.update(path.read_bytes())
    return user_cache_path("buckler") / f"rules-{digest.hexdigest()[:16]}"


@intrinsic
def _run_days_at(context: Any, *given: Any) -> Any:
    """Only a cache miss gets here, so a warm start builds none of the rules."""
    from buckler.simulator.compiler import call_at_address

    print("Compiling the rules. This takes a little while, and only happens once.", file=sys.stderr, flush=True)
    return call_at_address(run_days, given)


def _run(address: int, seed: int, first: int, count: int) -> None:
    _run_days_at(address, seed, first, count)


@cache
def _load() -> Callable[[int, int, int, int], None]:
    # Loops here are a few dice long, so vector code would only cost time, to compile and to run.
    ours = {"CACHE_DIR": str(cache_folder()), "LOOP_VECTORIZE": False}
    usual = {name: getattr(numba.config, name) for name in ours}
    vars(numba.config).update(ours)
    try:
        run: Callable[[int, int, int, int], None]
        run = numba.njit("none(int64, int64, int64, int64)", cache=True, nogil=True, _nrt=False)(_run)
    finally:
        vars(numba.config).update(usual)
    return run


def kernel() -> Callable[[int, int, int, int], None]:
    """`run_days`, taking the address of a day's `Image`. It releases the GIL."""
    with _ONE_AT_A_TIME:
        return _load()
