"""The rules, compiled.

Each rule that the entry leads to becomes a function in one LLVM module, which Numba optimises, caches and calls. The
driver's questions become `ANSWERS`, and a hook becomes a choice among every system's.
"""

import ast
from collections.abc import Sequence
from dataclasses import fields
from functools import cache, partial
from typing import Any, get_type_hints

from llvmlite import ir
from numba.core import cgutils, types

from buckler.core import hooks
from buckler.core.driver import COMMON, OFTEN
from buckler.core.fields import is_laid_out
from buckler.simulator.answers import ANSWERS, PRIMITIVES
from buckler.simulator.instructions import INT, POINTER, UNSEEN, Builder, Failure, Value, number, type_of
from buckler.simulator.kernel import BUILDING, Build
from buckler.simulator.translation import Translation
from buckler.subset.guards import RESULTS
from buckler.subset.source import Rule
from buckler.systems.bundled import BUNDLED

_HOOKS = {getattr(hooks, field.name) for field in fields(hooks.Hooks)}
# With builtins, LLVM joins neighbouring stores into a memset, which it then fears may change any field at all.
# And loops here are a few steps long, so unrolling them would only crowd the processor's cache.
_ATTRIBUTES = '"no-builtins"', "optsize", "nounwind"


@cache
def _kinds_of(rule: Rule) -> list[Any]:
    """Of its parameters, and then of its result."""
    return list(get_type_hints(rule).values())


class _Compiler:
    def __init__(self, module: Any, build: Build) -> None:
        self.module, self.build = module, build
        systems: Sequence[Any] = [build.outside] if build.outside else BUNDLED
        self.versions = {hook: [getattr(system.hooks, hook.__name__) for system in systems] for hook in _HOOKS}
        self.in_line = OFTEN.union(_HOOKS, *self.versions.values())
        self.functions: dict[Rule, Any] = {}
        self.unwritten: list[Rule] = []
        self.failures: list[Failure] = []

    def function_of(self, rule: Rule) -> Any:
        if rule not in self.functions:
            *given, result = _kinds_of(rule)
            kind = ir.FunctionType(
                type_of(result), [*map(type_of, filter(is_laid_out, given)), *[POINTER] * self.build.checked]
            )
            function = self.functions[rule] = ir.Function(self.module, kind, self.module.get_unique_name(rule.__name__))
            function.linkage = "internal"
            # llvmlite's own `add` knows only some attributes.
            set.update(function.attributes, _ATTRIBUTES, ["alwaysinline"] * (rule in self.in_line))
            self.unwritten.append(rule)
        return self.functions[rule]

    def write(self, rule: Rule) -> None:
        function, kinds, before = self.functions[rule], dict[str, Any](), None
        arguments = iter(function.args)
        given = [Value(kind, next(arguments)) if is_laid_out(kind) else UNSEEN for kind in _kinds_of(rule)[:-1]]
        if rule in _HOOKS:
            self.write_hook(Builder(function, self.build, self.failures), rule, given)
            return
        while kinds != before:
            function.blocks.clear()
            builder, before = Builder(function, self.build, self.failures), dict(kinds)
            translation = Translation(builder, rule, kinds, partial(self.call, builder, rule))
            translation.write(given)
            if all(kinds[name] is kind for name, kind in translation.variables):
                break

    def write_hook(self, builder: Builder, hook: Rule, given: list[Value]) -> None:
        """It calls the fight's own system's."""

        def give(version: Rule) -> None:
            result = self.call(builder, hook, version, given)
            if self.build.outside and hook.__name__ in RESULTS:
                low, high = map(number, RESULTS[hook.__name__][:2])
                outside = builder.operate(
                    ast.BitOr, builder.compare("<", result, low), builder.compare(">", result, high)
                )
                builder.fail_if(lambda: outside.ir, (ValueError, "a hook's result is out of range"))
            builder.ret(result.ir) if result.kind else builder.leave()

        versions = self.versions[hook]
        usual = max(versions, key=versions.count)
        for system, version in enumerate(versions):
            if version is not usual:
                is_its = builder.compare("==", builder.read(builder.field(given[0], "system")), number(system))
                with builder.if_then(is_its.ir):
                    give(version)
        give(usual)

    def call(self, builder: Builder, caller: Rule, rule: Rule, given: list[Value]) -> Value:
        rule = ANSWERS.get(rule, rule)
        if rule in PRIMITIVES:
            return PRIMITIVES[rule](builder, *given)
        *wanted, result = _kinds_of(rule)
        arguments = [builder.cast(each, kind) for each, kind in zip(given, wanted, strict=True) if is_laid_out(kind)]
        made = builder.call_rule(self.function_of(rule), arguments)
        if self.is_common(caller) and not self.is_common(rule):
            set.add(made.attributes, "cold")  # keeps it off the common path
        return Value(result, made) if is_laid_out(result) else UNSEEN

    def is_common(self, rule: Rule) -> bool:
        return rule in self.in_line or rule in COMMON


def call_at_address(rule: Rule, given: tuple[Any, ...]) -> Any:
    """An intrinsic that takes `rule`'s arguments, with an address for the first."""

    def call(context: Any, builder: Any, _: Any, values: Any) -> Any:
        build = BUILDING.get()  # only now, as Numba makes this intrinsic once for all builds
        compiler = _Compiler(builder.module, build)
        entry = compiler.function_of(rule)
        entry.attributes.add("noinline")
        while compiler.unwritten:
            compiler.write(compiler.unwritten.pop())
        address, *rest = cgutils.unpack_tuple(builder, values[0])
        failed = cgutils.alloca_once_value(builder, INT(0))
        builder.call(entry, [builder.inttoptr(address, POINTER), *rest, *[failed] * build.checked])
        for each, (error, message) in enumerate(compiler.failures, 1):
            with builder.if_then(builder.icmp_unsigned("==", builder.load(failed), INT(each))):
                context.call_conv.return_user_exc(builder, error, (message,))
        return context.get_dummy_value()

    return types.none(types.StarArgTuple.from_types(given)), call
