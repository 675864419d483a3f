"""A system from outside, made safe to hand to any driver.

What its source cannot show is checked as it runs: its records' values, its hooks' results, and errors of its own.
"""

import traceback
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache, partial, wraps
from typing import Any

from buckler.core.actions import CRITICAL, MISS
from buckler.core.hooks import Hooks
from buckler.errors import BucklerError, quoted
from buckler.subset.records import LARGEST, misfit
from buckler.subset.source import Fault, Rule, fault_in, is_bundled, is_rule
from buckler.subset.systems import check_system
from buckler.systems.system import Line, System

_AMOUNT = 0, LARGEST, "0 or more. Write `max(0, ...)`"
RESULTS = {"contest": (MISS, CRITICAL, "MISS, GLANCING, HIT or CRITICAL")}
RESULTS |= dict.fromkeys(("damage", "absorb", "absorb_saved"), _AMOUNT)
_OF_A_RULE = (ArithmeticError, LookupError, ValueError, TypeError, AttributeError)  # a driver may raise others


@dataclass(frozen=True, eq=False)
class Vetted:
    system: System[Any]  # with guards, for the drivers in plain Python
    hooks: Hooks  # without, for the compiler
    records: dict[tuple[type, str], type]
    digest: str


def located(error: BaseException, file: str) -> Fault | None:
    """As one line, at the last place where it passed through that file."""
    if isinstance(error, SyntaxError) and error.filename == file:
        return Fault(file, error.lineno or 0, f"{error.msg}.")
    lines = [line for frame, line in traceback.walk_tb(error.__traceback__) if frame.f_code.co_filename == file]
    if isinstance(error, Fault) or not lines:
        return error if isinstance(error, Fault) else None
    problem = str(error) if isinstance(error, BucklerError) else f"{type(error).__name__}: {error}"
    return Fault(file, lines[-1], problem.rstrip(".") + ".")


def _guarded(function: Rule, wrong: Callable[[Any], str], caught: Any = Exception) -> Rule:
    if not is_rule(function) or is_bundled(function):
        return function

    @wraps(function)
    def guarded(*given: Any) -> Any:
        try:
            result = function(*given)
        except caught as error:
            if isinstance(error, BucklerError) and caught is _OF_A_RULE:
                raise  # it is the driver's
            raise located(error, function.__code__.co_filename) or fault_in(function, f"{error}.") from None
        if problem := wrong(result):
            raise fault_in(function, problem)
        return result

    return guarded


def _out_of_range(hook: str, result: Any) -> str:
    if hook not in RESULTS or RESULTS[hook][0] <= result <= RESULTS[hook][1]:
        return ""
    return f"`{hook}` gave {result}, but must give {RESULTS[hook][2]}."


def _not_lines(result: Any) -> str:
    fits = isinstance(result, list) and all(isinstance(x, Line) and {*map(type, x)} == {str} for x in result)
    return "" if fits else '`describe` must give a list of Line("label", "value"), both of them text.'


def _not_points(result: Any) -> str:
    fits = type(result) is int and 0 <= result < LARGEST
    return "" if fits else f"`durability` must give a whole number from 0 up, not {quoted(result)}."


def _guarded_parts(record: Any) -> dict[str, Any]:
    wrongs = {"describe": _not_lines, "durability": _not_points}
    return {name: _guarded(part, wrongs.get(name, lambda result: "")) for name, part in vars(record).items()}


@cache
def vetted(system: System[Any]) -> Vetted:
    safe = _guarded_parts(system) | {
        name: replace(getattr(system, name), **_guarded_parts(getattr(system, name)))
        for name in ("study", "presentation")
    }
    records, digest = check_system(replace(system, **safe))
    for (_, name), record in records.items():
        safe[name] = _guarded(getattr(system, name), partial(misfit, kind=record, name=f"what `{name}` gives"))
    hooks = {
        name: _guarded(hook, partial(_out_of_range, name), _OF_A_RULE) for name, hook in vars(system.hooks).items()
    }
    safe["hooks"] = Hooks(**hooks)
    return Vetted(replace(system, **safe), system.hooks, records, digest)
