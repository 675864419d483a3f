"""The rules, compiled.

Each rule function is copied with new globals: the rules that it calls become their compiled copies, the
driver's questions become the seeded answers below, and a hook becomes a choice among every system's.
"""

# Numba's extension interface has no types.
# mypy: allow-untyped-decorators, allow-subclassing-any

import dis
import inspect
from collections.abc import Callable
from dataclasses import fields
from functools import cache
from types import FunctionType
from typing import Any, get_type_hints

from numba import njit
from numba.core import cgutils, types
from numba.extending import intrinsic

from buckler.core import driver, hooks
from buckler.core.driver import OFTEN, Question, often
from buckler.core.state import Fight, Fighter
from buckler.core.stream import seeded_pick, seeded_roll
from buckler.simulator.records import POINTER, type_of
from buckler.systems import SYSTEMS

Rule = Callable[..., Any]


@often
def _roll(fight: Fight, who: Fighter, purpose: str, count: int, sides: int, keep: int, low: int, high: int) -> int:
    return seeded_roll(fight, count, sides, keep)


def _choose(fight: Fight, who: Fighter, question: int, allowed: int, usual: int, about: int) -> int:
    return usual


@intrinsic(prefer_literal=True)
def _note(context: Any, *given: Any) -> Any:
    return types.none(types.StarArgTuple.from_types(given)), lambda context, *_: context.get_dummy_value()


def _switch(hook: Rule) -> Rule:
    """A function like `hook` that calls the fight's own system's."""
    choices = {f"system_{number}": getattr(system.hooks, hook.__name__) for number, system in enumerate(SYSTEMS)}
    given = ", ".join(inspect.signature(hook).parameters)
    usual = max(choices.values(), key=list(choices.values()).count)
    lines = [f"def {hook.__name__}({given}):"]
    for number, (name, rule) in enumerate(choices.items()):
        if rule is not usual:
            lines.append(f"    if fight.system == {number}: return {name}({given})")
    scope: dict[str, Any] = {"__name__": __name__, "usual": often(usual), **{n: often(r) for n, r in choices.items()}}
    exec("\n".join([*lines, f"    return usual({given})"]), scope)
    scope[hook.__name__].__annotations__ = hook.__annotations__
    switch: Rule = often(scope[hook.__name__])
    return switch


_ANSWERS: dict[Rule, Rule] = {driver.ask_roll: _roll, driver.pick: seeded_pick, driver.choose: _choose}
_HOOKS = {getattr(hooks, field.name) for field in fields(hooks.Hooks)}


def _translated(value: Any) -> Any:
    if value is driver.note:
        return _note
    if isinstance(value, FunctionType):
        return compiled(_ANSWERS.get(value, value))
    if isinstance(value, Question):
        return 0
    return (value + 2**63) % 2**64 - 2**63 if type(value) is int else value


@cache
def compiled(rule: Rule) -> Any:
    if rule in _HOOKS:
        rule = _switch(rule)
    used = {step.argval for step in dis.get_instructions(rule) if step.opname == "LOAD_GLOBAL"}
    scope = {name: _translated(rule.__globals__[name]) for name in sorted(used) if name in rule.__globals__}
    *given, result = map(type_of, get_type_hints(rule).values())
    copy = FunctionType(rule.__code__, scope | {"__name__": rule.__module__})
    options = {"_nrt": False, "no_cpython_wrapper": True, "no_cfunc_wrapper": True, "error_model": "numpy"}
    return njit(result(*given), forceinline=rule in OFTEN, **options)(copy)


def call_at_address(rule: Rule, given: tuple[Any, ...]) -> Any:
    """An intrinsic that calls `rule`, whose first argument is a record, with that record's address."""
    (result,) = compiled(rule).overloads.values()

    def call(context: Any, builder: Any, _: Any, values: Any) -> Any:
        address, *rest = cgutils.unpack_tuple(builder, values[0])
        context.add_linking_libs([result.library])
        return context.call_internal(
            builder, result.fndesc, result.signature, [builder.inttoptr(address, POINTER), *rest]
        )

    return types.none(types.StarArgTuple.from_types(given)), call
