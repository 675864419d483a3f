"""The rules, compiled.

Each rule function is copied with new globals: the rules that it calls become their compiled copies, the
driver's questions become `ANSWERS`, and a hook becomes a choice among every system's. The common path
through a fight (`run_fight` and the rules marked `often`) is copied once for each system, to spare it that choice.
"""

import dis
import inspect
from collections.abc import Callable
from dataclasses import fields
from functools import cache, partial
from types import FunctionType
from typing import Any, get_type_hints

from numba.core import cgutils, types
from numba.core.compiler import Flags, compile_extra
from numba.core.typing.templates import make_concrete_template

from buckler.core import hooks
from buckler.core.driver import OFTEN, Question
from buckler.fight.rounds import run_fight
from buckler.simulator.answers import ANSWERS
from buckler.simulator.records import POINTER, type_of
from buckler.systems import SYSTEMS

Rule = Callable[..., Any]
_HOOKS = {getattr(hooks, field.name) for field in fields(hooks.Hooks)}


def _globals_of(rule: Rule) -> dict[str, Any]:
    used = {step.argval for step in dis.get_instructions(rule) if step.opname == "LOAD_GLOBAL"}
    return {name: rule.__globals__[name] for name in sorted(used) if name in rule.__globals__}


@cache
def _often_calls_a_hook(rule: Rule) -> bool:
    called = [value for value in _globals_of(rule).values() if isinstance(value, FunctionType)]
    return rule in OFTEN and any(each in _HOOKS or _often_calls_a_hook(each) for each in called)


class _Compiler:
    """Puts every rule into one library, so that LLVM optimises each once, and knowing all its callers.

    Compiled one by one, each rule would be optimised again inside every rule above it: three times as slow.
    """

    def __init__(self, context: Any) -> None:
        self.context, self.library = context, context.active_code_library
        self.copies: dict[tuple[Rule, int | None], Rule] = {}
        self.results: dict[Rule, Any] = {}
        self.common = False  # whether the rule being compiled is on the common path

    def translate(self, value: Any, system: int | None = None) -> Any:
        """What a rule's global becomes. `system` is the fight's, if the rule is being copied for one."""
        if isinstance(value, Question):
            return 0
        if type(value) is int:
            return (value + 2**63) % 2**64 - 2**63
        if isinstance(value, FunctionType):
            value = ANSWERS.get(value, value)
        if not isinstance(value, FunctionType):
            return value
        if value in _HOOKS and system is not None:
            return self.copy_of(getattr(SYSTEMS[system].hooks, value.__name__), None, inline=True)
        if value in _HOOKS or (value is run_fight and system is None):
            return self.switch(value)
        system = system if value is run_fight or _often_calls_a_hook(value) else None
        return self.copy_of(value, system, inline=value in OFTEN, apart=value is run_fight)

    def copy_of(self, rule: Rule, system: int | None, inline: bool, apart: bool = False) -> Rule:
        if (rule, system) not in self.copies:
            scope = {name: self.translate(value, system) for name, value in _globals_of(rule).items()}
            copy = FunctionType(rule.__code__, scope | {"__name__": rule.__module__})
            self.copies[rule, system] = self.compile(copy, rule, inline and not apart, common=inline)
        return self.copies[rule, system]

    def switch(self, rule: Rule) -> Rule:
        """A function like `rule` that calls the version for the fight's own system."""
        if (rule, None) not in self.copies:
            *versions, last = (self.translate(rule, system) for system in range(len(SYSTEMS)))
            scope = {"__name__": __name__, "last": last} | {f"version_{n}": each for n, each in enumerate(versions)}
            given = ", ".join(inspect.signature(rule).parameters)
            tests = [
                f"    if fight.system == {system}: return version_{system}({given})"
                for system, version in enumerate(versions)
                if version is not last
            ]
            exec("\n".join([f"def switch({given}):", *tests, f"    return last({given})"]), scope)
            self.copies[rule, None] = self.compile(scope["switch"], rule, inline=rule in _HOOKS, common=False)
        return self.copies[rule, None]

    def compile(self, copy: Rule, like: Rule, inline: bool, common: bool) -> Rule:
        *given, result = map(type_of, get_type_hints(like).values())
        flags = Flags()
        flags.no_compile = flags.no_cpython_wrapper = flags.no_cfunc_wrapper = flags.no_rewrites = True
        flags.error_model, flags.forceinline = "numpy", inline
        typing, self.common = self.context.typing_context, common
        made = compile_extra(typing, self.context, copy, tuple(given), result, flags, {}, self.library)
        typing.insert_user_function(copy, make_concrete_template(like.__name__, copy, [made.signature]))
        self.context.insert_func_defn([(partial(self.call, made, inline), copy, made.signature.args)])
        self.results[copy] = made
        return copy

    def call(self, made: Any, inline: bool, context: Any, builder: Any, _: Any, values: Any) -> Any:
        """Rules raise nothing, so unlike Numba's own calls this checks no status."""
        function = context.declare_function(builder.module, made.fndesc)
        with builder.goto_entry_block():
            result = builder.alloca(function.args[0].type.pointee)
        given = context.get_arg_packer(made.signature.args).as_arguments(builder, values)
        call = builder.call(function, [result, function.args[1].type(None), *given])
        if self.common and not inline:
            set.add(call.attributes, "cold")  # keeps it off the common path; llvmlite's own `add` lacks it
        return context.get_returned_value(builder, made.signature.return_type, builder.load(result))


def call_at_address(rule: Rule, given: tuple[Any, ...]) -> Any:
    """An intrinsic that calls `rule`, whose first argument is a record, with that record's address."""

    def call(context: Any, builder: Any, _: Any, values: Any) -> Any:
        compiler = _Compiler(context)
        entry = compiler.results.pop(compiler.translate(rule))
        for made in compiler.results.values():
            compiler.library.get_function(made.fndesc.llvm_func_name).linkage = "internal"
        address, *rest = cgutils.unpack_tuple(builder, values[0])
        root = builder.inttoptr(address, POINTER)
        return context.call_internal(builder, entry.fndesc, entry.signature, [root, *rest])

    return types.none(types.StarArgTuple.from_types(given)), call
