"""The rules, compiled.

Each rule function is copied with new globals: the rules that it calls become their compiled copies, the
driver's questions become `ANSWERS`, and a hook becomes a choice among every system's.
"""

# Numba's extension interface has no types.
# mypy: allow-subclassing-any, allow-untyped-decorators

import dis
import inspect
from collections.abc import Callable, Sequence
from dataclasses import fields
from functools import partial
from types import FunctionType
from typing import Any, get_type_hints

from llvmlite import ir
from numba.core import cgutils, types
from numba.core.compiler import CompilerBase, DefaultPassBuilder, Flags, compile_extra
from numba.core.compiler_machinery import FunctionPass, register_pass
from numba.core.errors import NumbaError
from numba.core.ir import Assign, Const, Global
from numba.core.typing.templates import make_concrete_template, signature
from numba.core.untyped_passes import IRProcessing

from buckler.core import hooks
from buckler.core.driver import COMMON, OFTEN, Question
from buckler.fight.features import run_all
from buckler.simulator.answers import ANSWERS, within
from buckler.simulator.kernel import BUILDING, rules_digest
from buckler.simulator.numba_types import POINTER, set_attributes, type_of
from buckler.subset.guards import RESULTS
from buckler.subset.source import Fault, is_bundled
from buckler.systems.bundled import BUNDLED

Rule = Callable[..., Any]
_NEEDLESS = {"inline_closure_likes", "inline_inlinables", "inline_overloads", "with_lifting"}
_HOOKS = {getattr(hooks, field.name) for field in fields(hooks.Hooks)}


def _globals_of(rule: Rule) -> dict[str, Any]:
    used = {step.argval for step in dis.get_instructions(rule) if step.opname == "LOAD_GLOBAL"}
    return {name: rule.__globals__[name] for name in sorted(used) if name in rule.__globals__}


@register_pass(mutates_CFG=False, analysis_only=False)
class _GlobalsAsConstants(FunctionPass):
    """Numba will not let a variable that was given a global number take another value."""

    _name = "buckler_globals_as_constants"

    def __init__(self) -> None:
        super().__init__()

    def run_pass(self, state: Any) -> bool:
        for block in state.func_ir.blocks.values():
            for assignment in block.find_insts(Assign):
                if isinstance(assignment.value, Global) and type(assignment.value.value) is int:
                    assignment.value = Const(assignment.value.value, assignment.loc)
        return True


class _Pipeline(CompilerBase):
    """Numba's own, less the passes for closures, generators and the like, which rules never use."""

    def define_pipelines(self) -> list[Any]:
        manager = DefaultPassBuilder.define_nopython_pipeline(self.state)
        manager.passes = [step for step in manager.passes if step[0].name() not in _NEEDLESS]
        manager.add_pass_after(_GlobalsAsConstants, IRProcessing)
        manager.finalize()
        return [manager]


class _Compiler:
    """Puts every rule into one library, so that LLVM optimises each once, and knowing all its callers.

    Compiled one by one, each rule would be optimised again inside every rule above it: three times as slow.
    """

    def __init__(self, context: Any) -> None:
        self.context, self.library = context, context.active_code_library
        self.build = BUILDING.get()
        self.copies: dict[Rule, Rule] = {}
        self.results: dict[Rule, Any] = {}
        self.common = False  # whether the rule being compiled is on the common path
        self.promise(run_all)

    def translate(self, value: Any) -> Any:
        """What a rule's global becomes."""
        if isinstance(value, Question):
            return 0
        if type(value) is int:
            return (value + 2**63) % 2**64 - 2**63
        if isinstance(value, FunctionType):
            value = ANSWERS.get(value, value)
        if not isinstance(value, FunctionType):
            return value
        return self.switch(value) if value in _HOOKS else self.copy_of(value, value in OFTEN)

    def copy_of(self, rule: Rule, inline: bool) -> Rule:
        if rule not in self.copies:
            self.copies[rule] = self.compile(self.rebound(rule), rule, inline, common=inline or rule in COMMON)
        return self.copies[rule]

    def rebound(self, rule: Rule) -> Rule:
        scope = {name: self.translate(value) for name, value in _globals_of(rule).items()}
        # Numba imports that module when it reads its cache.
        return FunctionType(rule.__code__, scope | {"__name__": rule.__module__ if is_bundled(rule) else __name__})

    def promise(self, rule: Rule) -> None:
        """Let rules call this one before it is compiled. That is how features, alone, can set off features."""
        *given, result = map(type_of, get_type_hints(rule).values())
        self.copies[rule] = stand_in = FunctionType(rule.__code__, {"__name__": rule.__module__})
        self.register(stand_in, rule, signature(result, *given), rule.__name__, rare=False)

    def keep_promise(self, rule: Rule) -> None:
        made = self.results[self.compile(self.rebound(rule), rule, inline=False, common=False)]
        module = self.context.create_module(rule.__name__)
        real = self.context.declare_function(module, made.fndesc)
        builder = ir.IRBuilder(ir.Function(module, real.function_type, rule.__name__).append_basic_block())
        builder.ret(builder.call(real, builder.function.args))
        self.library.add_ir_module(module)

    def switch(self, hook: Rule) -> Rule:
        """A function like `hook` that calls the fight's own system's."""
        if hook not in self.copies:
            systems: Sequence[Any] = [self.build.outside] if self.build.outside else BUNDLED
            versions = [self.copy_of(getattr(system.hooks, hook.__name__), True) for system in systems]
            usual = max(versions, key=versions.count)
            scope: dict[str, Any] = {f"version_{n}": each for n, each in enumerate(versions)}
            scope |= {"__name__": __name__, "usual": usual, "within": within}
            given = ", ".join(inspect.signature(hook).parameters)
            tests = [
                f"    if fight.system == {system}: return version_{system}({given})"
                for system, version in enumerate(versions)
                if version is not usual
            ]
            result = f"usual({given})"
            if self.build.outside and hook.__name__ in RESULTS:
                result = "within({}, {}, {})".format(result, *RESULTS[hook.__name__])
            exec("\n".join([f"def switch({given}):", *tests, f"    return {result}"]), scope)
            self.copies[hook] = self.compile(scope["switch"], hook, inline=True, common=False)
        return self.copies[hook]

    def compile(self, copy: Rule, like: Rule, inline: bool, common: bool) -> Rule:
        *given, result = map(type_of, get_type_hints(like).values())
        flags = Flags()
        flags.no_compile = flags.no_cpython_wrapper = flags.no_cfunc_wrapper = flags.no_rewrites = True
        flags.error_model = "python" if self.build.checked else "numpy"
        flags.forceinline, flags.enable_ssa = inline, False
        typing, self.common = self.context.typing_context, common
        try:
            made = compile_extra(typing, self.context, copy, tuple(given), result, flags, {}, self.library, _Pipeline)
        except (NumbaError, RuntimeError) as error:
            if is_bundled(like):
                raise
            line = getattr(getattr(error, "loc", None), "line", 0) or like.__code__.co_firstlineno
            raise Fault(like.__code__.co_filename, line, "this does not compile. Write it more plainly.") from error
        self.register(copy, like, made.signature, made.fndesc.llvm_func_name, rare=not (inline or common))
        self.results[copy] = made
        return copy

    def register(self, copy: Rule, like: Rule, call: Any, symbol: str, rare: bool) -> None:
        self.context.typing_context.insert_user_function(copy, make_concrete_template(like.__name__, copy, [call]))
        self.context.insert_func_defn([(partial(self.call, call, symbol, rare), copy, call.args)])

    def call(self, call: Any, symbol: str, rare: bool, context: Any, builder: Any, _: Any, values: Any) -> Any:
        """Rules raise nothing, so unless bounds are checked this looks at no status."""
        set_attributes(builder.function)
        kind = context.call_conv.get_function_type(call.return_type, call.args)
        function = cgutils.get_or_insert_function(builder.module, kind, symbol)
        if self.build.checked:
            status, value = context.call_conv.call_function(builder, function, call.return_type, call.args, values)
            with cgutils.if_unlikely(builder, status.is_error):
                context.call_conv.return_status_propagate(builder, status)
            return value
        with builder.goto_entry_block():
            result = builder.alloca(function.args[0].type.pointee)
        given = context.get_arg_packer(call.args).as_arguments(builder, values)
        made = builder.call(function, [result, function.args[1].type(None), *given])
        if self.common and rare:
            set.add(made.attributes, "cold")  # keeps it off the common path; llvmlite's own `add` lacks it
        return context.get_returned_value(builder, call.return_type, builder.load(result))


def call_at_address(rule: Rule, given: tuple[Any, ...]) -> Any:
    """An intrinsic that takes `rule`'s arguments, with an address for the first."""

    def call(context: Any, builder: Any, _: Any, values: Any) -> Any:
        compiler = _Compiler(context)
        copy = compiler.rebound(rule)
        copy.__qualname__ += f"_{rules_digest(compiler.build):x}"  # the one symbol that other kernels can see
        entry = compiler.results.pop(compiler.compile(copy, rule, inline=False, common=True))
        compiler.keep_promise(run_all)
        for symbol in (run_all.__name__, *(made.fndesc.llvm_func_name for made in compiler.results.values())):
            compiler.library.get_function(symbol).linkage = "internal"
        address, *rest = cgutils.unpack_tuple(builder, values[0])
        context.call_internal(builder, entry.fndesc, entry.signature, [builder.inttoptr(address, POINTER), *rest])
        return context.get_dummy_value()

    return types.none(types.StarArgTuple.from_types(given)), call
