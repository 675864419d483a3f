"""The rules, compiled.

Each rule that the entry leads to becomes a function in one LLVM module. The driver's questions become `ANSWERS`, and a
hook becomes a choice among every system's.
"""

import ast
from collections.abc import Sequence
from dataclasses import fields
from functools import cache, partial
from typing import Any, get_type_hints

from llvmlite import ir

from buckler.core import hooks
from buckler.core.driver import BY_SYSTEM, COMMON, KNOWN, OFTEN
from buckler.core.fields import is_laid_out
from buckler.core.state import Fight
from buckler.simulator.answers import ANSWERS, PRIMITIVES
from buckler.simulator.days import run_days
from buckler.simulator.instructions import INT, POINTER, UNSEEN, Builder, Known, Value, number, type_of
from buckler.simulator.kernel import Build
from buckler.simulator.machine import ENTRY, machine_code
from buckler.simulator.rehearsal import weigh_branches
from buckler.simulator.translation import Translation
from buckler.subset.guards import RESULTS
from buckler.subset.source import Rule, definition_of, is_rule
from buckler.systems.bundled import BUNDLED

_HOOKS = {getattr(hooks, field.name) for field in fields(hooks.Hooks)}
# With builtins, LLVM joins neighbouring stores into a memset, which it then fears may change any field at all.
_ATTRIBUTES = '"no-builtins"', "nounwind"


@cache
def _kinds_of(rule: Rule) -> list[Any]:
    """Of its parameters, and then of its result."""
    return list(get_type_hints(rule).values())


class _Compiler:
    def __init__(self, build: Build) -> None:
        self.module, self.build = ir.Module(), build
        self.systems: Sequence[Any] = [build.outside] if build.outside else BUNDLED
        self.in_line = OFTEN.union(*(vars(system.hooks).values() for system in self.systems))
        self.functions: dict[tuple[Rule, Known], Any] = {}
        self.unwritten: list[tuple[Rule, Known]] = []
        self.names_in = cache(self._names_in)

    def _names_in(self, rule: Rule) -> set[str]:
        """Of the fields that it mentions, or the rules in line in it do."""
        nodes = list(ast.walk(definition_of(rule)))
        names = {node.attr for node in nodes if isinstance(node, ast.Attribute)}
        named = {node.id for node in nodes if isinstance(node, ast.Name)} - set(rule.__code__.co_varnames)
        for called in filter(is_rule, (rule.__globals__[name] for name in named & rule.__globals__.keys())):
            if called in _HOOKS or called in BY_SYSTEM:
                names.add("system")
            for each in self.versions(called):
                names |= self.names_in(each) if each in self.in_line else set()
        return names

    def versions(self, rule: Rule) -> list[Rule]:
        """What it is under each system."""
        return [
            getattr(each.hooks, rule.__name__) if rule in _HOOKS else ANSWERS.get(rule, rule) for each in self.systems
        ]

    def function_of(self, rule: Rule, known: Known) -> Any:
        known |= KNOWN.get(rule, frozenset()) if not self.build.outside else frozenset()
        key = rule, frozenset(each for each in known if each[1] in self.names_in(rule))
        if key not in self.functions:
            *given, result = _kinds_of(rule)
            arguments = [*map(type_of, filter(is_laid_out, given)), *[POINTER] * self.build.checked]
            name = self.module.get_unique_name(rule.__name__)
            function = self.functions[key] = ir.Function(self.module, ir.FunctionType(type_of(result), arguments), name)
            function.linkage = "internal"
            # llvmlite's own `add` knows only some attributes.
            set.update(
                function.attributes,
                _ATTRIBUTES,
                ["alwaysinline"] * (rule in self.in_line),
                ["noinline"] * (rule in BY_SYSTEM),
            )
            self.unwritten.append(key)
        return self.functions[key]

    def write_module(self) -> Any:
        """An entry that takes an address for the day of `run_days`, and all that it leads to."""
        days = self.function_of(run_days, frozenset())
        days.attributes.add("noinline")
        entry = ir.Function(self.module, ir.FunctionType(INT, [INT] * (len(_kinds_of(run_days)) - 1)), ENTRY)
        entry.attributes.add("nounwind")
        builder, (day, *rest) = ir.IRBuilder(entry.append_basic_block()), entry.args
        builder.store(INT(0), failure := builder.alloca(INT))
        builder.call(days, [builder.inttoptr(day, POINTER), *rest, *[failure] * self.build.checked])
        builder.ret(builder.load(failure))
        while self.unwritten:
            self.write(*self.unwritten.pop())
        return self.module

    def write(self, rule: Rule, known: Known) -> None:
        function, kinds = self.functions[rule, known], dict[str, Any]()
        arguments = iter(function.args)
        given = [Value(kind, next(arguments)) if is_laid_out(kind) else UNSEEN for kind in _kinds_of(rule)[:-1]]
        while True:
            builder = Builder(function, self.build, known)
            if Translation(builder, rule, kinds, partial(self.call, builder, rule)).write(given):
                return
            function.blocks.clear()

    def call(self, builder: Builder, caller: Rule, rule: Rule, given: list[Value]) -> Value:
        if rule in PRIMITIVES:
            return PRIMITIVES[rule](builder, *given)
        versions = self.versions(rule)

        def under(systems: list[int]) -> Value:
            first, *rest = systems
            if rest and (rule in BY_SYSTEM or len({versions[each] for each in systems}) > 1):
                is_first = builder.compare("==", builder.read_field(given[0], "system"), number(first))
                return builder.either(is_first, partial(under, [first]), partial(under, rest))
            version = versions[first]
            known = builder.known if version in self.in_line else frozenset()
            known |= {(Fight, "system", first)} if rule in BY_SYSTEM else set()
            *wanted, result = _kinds_of(version)
            cast = [builder.cast(each, kind) for each, kind in zip(given, wanted, strict=True) if is_laid_out(kind)]
            made = builder.call_rule(self.function_of(version, known), cast)
            if self.build.checked and self.is_common(caller) and not self.is_common(version):
                set.add(made.attributes, "cold")  # keeps it off the common path
            return Value(result, made) if is_laid_out(result) else UNSEEN

        result = under([value for _, name, value in builder.known if name == "system"] or list(range(len(versions))))
        if self.build.outside and rule in _HOOKS and rule.__name__ in RESULTS:
            builder.check_range(result, *RESULTS[rule.__name__][:2])
        return result

    def is_common(self, rule: Rule) -> bool:
        return rule in self.in_line or rule in COMMON


def compile_rules(build: Build) -> bytes:
    module = _Compiler(build).write_module()
    if not build.checked:
        weigh_branches(module, _Compiler(build).write_module())
    return machine_code(module, optimised=True)
