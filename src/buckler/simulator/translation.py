"""One rule's source, as LLVM's instructions. `buckler.subset` says what the source may hold."""

import ast
import builtins
from collections.abc import Callable
from functools import partial, reduce
from typing import Any, get_type_hints

from buckler.core.fields import is_laid_out
from buckler.simulator.instructions import COMPARISONS, INT, NUMBERS, UNSEEN, Builder, Place, Value, number, widest
from buckler.subset.source import Fault, Rule, definition_of

Call = Callable[[Rule, list[Value]], Value]


class Translation:
    """A variable's kind is the widest of all that it is given, so a rule is written again until `kinds` settles."""

    def __init__(self, builder: Builder, rule: Rule, kinds: dict[str, Any], call: Call) -> None:
        self.builder, self.rule, self.kinds, self.call = builder, rule, kinds, call
        self.result = get_type_hints(rule)["return"]
        self.variables: dict[tuple[str, Any], Any] = {}
        self.loops: list[tuple[Any, Any]] = []  # where `continue` and `break` lead

    def write(self, given: list[Value]) -> bool:
        """Says whether they have settled."""
        for name, value in zip(self.rule.__code__.co_varnames, given, strict=False):
            self.assign(ast.Name(name), value)
        self.block(definition_of(self.rule).body)
        if not self.builder.block.is_terminated:
            self.builder.leave()
        return all(self.kinds[name] is kind for name, kind in self.variables)

    def refusal(self, node: ast.stmt | ast.expr) -> Fault:
        return Fault(self.rule.__code__.co_filename, node.lineno, "this does not compile. Write it more plainly.")

    # Statements.

    def block(self, statements: list[ast.stmt]) -> None:
        for node in statements:
            if self.builder.block.is_terminated:
                return
            try:
                self.statement(node)
            except (LookupError, ValueError, TypeError, AttributeError) as error:
                raise self.refusal(node) from error

    def block_at(self, label: Any, statements: list[ast.stmt], then: Any) -> None:
        self.builder.position_at_end(label)
        self.block(statements)
        if not self.builder.block.is_terminated:
            self.builder.branch(then)

    def statement(self, node: ast.stmt) -> None:
        builder = self.builder
        match node:
            case ast.Expr(value):
                self.value(value)
            case ast.Assign([ast.Tuple(), *_] as targets, ast.IfExp(test, body, orelse)):
                first, second = (ast.Assign(targets, each, lineno=node.lineno) for each in (body, orelse))
                self.statement(ast.If(test, [first], [second]))
            case ast.Assign(targets, value):
                values = [self.value(each) for each in _parts(value)]
                for target in targets:
                    for part, each in zip(_parts(target), values, strict=True):
                        self.assign(part, each)
            case ast.AnnAssign(target, _, ast.expr() as value):
                self.assign(target, self.value(value))
            case ast.AugAssign(ast.Name() as target, op, value):
                self.assign(target, builder.operate(type(op), self.value(target), self.value(value)))
            case ast.AugAssign(target, op, value):
                place = self.place(target)
                builder.write(place, builder.operate(type(op), builder.read(place), self.value(value)))
            case ast.If(test, body, orelse):
                yes, no, end = self.builder.labels(3)
                self.branch(test, yes, no)
                self.block_at(yes, body, end)
                self.block_at(no, orelse, end)
                builder.position_at_end(end)
            case ast.While(test, body, []):
                self.loop(partial(self.branch, test), body)
            case ast.For(target, row, body, []):
                self.loop(self.stepping(target, row), body)
            case ast.Return(value):
                result = builder.cast(self.value(value) if value else UNSEEN, self.result)
                builder.ret(result) if is_laid_out(self.result) else builder.leave()
            case ast.Continue() | ast.Break():
                builder.branch(self.loops[-1][isinstance(node, ast.Break)])
            case ast.Pass():
                pass
            case _:
                raise self.refusal(node)

    def loop(self, go_on: Callable[[Any, Any], None], body: list[ast.stmt]) -> None:
        head, inside, again, end = self.builder.labels(4)
        self.builder.branch(head)
        self.builder.position_at_end(head)
        go_on(inside, end)
        self.loops.append((again, end))
        self.block_at(inside, body, again)
        self.loops.pop()
        self.builder.position_at_end(again)
        self.builder.go_round(head)
        self.builder.position_at_end(end)

    def stepping(self, target: ast.expr, over: ast.expr) -> Callable[[Any, Any], None]:
        """What gives a `for` loop its next item. As in Python, a row's length is read afresh for each."""
        builder, row, start, stop, step = self.builder, None, INT(0), None, INT(1)
        if isinstance(over, ast.Call) and ast.unparse(over.func) == "range":
            given = [builder.cast(self.value(each), int) for each in over.args]
            start, stop, step = [start, *given, step] if len(given) == 1 else [*given, step][:3]
            builder.fail_if(lambda: builder.icmp_signed("==", step, INT(0)), "a range has a step of 0")
        else:
            row = self.value(over)
        builder.store(start, counter := builder.variable(int))

        def go_on(inside: Any, end: Any) -> None:
            at, bound = builder.load(counter), builder.read(builder.length(row)).ir if row else stop
            rises, below, above = (
                builder.icmp_signed(">", *pair) for pair in ((step, INT(0)), (bound, at), (at, bound))
            )
            builder.cbranch(builder.select(rises, below, above), inside, end)
            builder.position_at_end(inside)
            builder.store(builder.add(at, step, flags=["nsw"]), counter)
            self.assign(target, builder.read(builder.item(row, at)) if row else Value(int, at))

        return go_on

    def assign(self, target: ast.expr, value: Value) -> None:
        if not isinstance(target, ast.Name):
            self.builder.write(self.place(target), value)
            return
        kind = self.kinds[target.id] = widest(self.kinds.get(target.id, value.kind), value.kind)
        if kind:
            self.builder.store(self.builder.cast(value, kind), self.variable(target.id))

    def variable(self, name: str) -> Any:
        key = name, self.kinds[name]
        if key not in self.variables:
            self.variables[key] = self.builder.variable(self.kinds[name])
        return self.variables[key]

    # Expressions.

    def branch(self, test: ast.expr, yes: Any, no: Any) -> None:
        match test:
            case ast.UnaryOp(ast.Not(), operand):
                self.branch(operand, no, yes)
            case ast.BoolOp(op, [*firsts, last]):
                for each, onward in zip(firsts, self.builder.labels(len(firsts)), strict=True):
                    self.branch(each, *((onward, no) if isinstance(op, ast.And) else (yes, onward)))
                    self.builder.position_at_end(onward)
                self.branch(last, yes, no)
            case _:
                self.builder.cbranch(self.builder.cast(self.value(test), bool), yes, no)

    def value(self, node: ast.expr) -> Value:
        builder = self.builder
        match node:
            case ast.Constant(value):
                return self.constant(value)
            case ast.Name(name) if self.is_local(name):
                return Value(self.kinds[name], builder.load(self.variable(name))) if self.kinds[name] else UNSEEN
            case ast.Name(name):
                return self.constant(self.rule.__globals__[name])
            case ast.Attribute(ast.Name(module), name) if not self.is_local(module):
                return self.constant(getattr(self.rule.__globals__[module], name))
            case ast.Attribute(record, name):
                return builder.read_field(self.value(record), name)
            case ast.Subscript():
                return builder.read(self.place(node))
            case ast.Call(ast.Attribute(room, method), given, []):
                result: Value = getattr(builder, f"room_{method}")(*map(self.value, [room, *given]))
                return result
            case ast.Call(ast.Name(name), given, []):
                function = self.rule.__globals__.get(name) or getattr(builtins, name)
                return self.called(function, [self.value(each) for each in given])
            case ast.BinOp(left, op, right):
                return builder.operate(type(op), self.value(left), self.value(right))
            case ast.UnaryOp(ast.Not(), operand):
                return builder.compare("==", self.value(operand), number(0))
            case ast.UnaryOp(op, operand):
                sign = number(1 if isinstance(op, ast.UAdd) else -1)
                return builder.operate(
                    ast.BitXor if isinstance(op, ast.Invert) else ast.Mult, self.value(operand), sign
                )
            case ast.BoolOp(op, [first, *rest]):
                known, then = self.value(first), partial(self.value, ast.BoolOp(op, rest) if rest[1:] else rest[0])
                return self.builder.either(
                    known, *((then, lambda: known) if isinstance(op, ast.And) else (lambda: known, then))
                )
            case ast.Compare(left, ops, rights):
                return self.comparison(self.value(left), ops, rights)
            case ast.IfExp(test, body, orelse):
                return builder.either(
                    partial(self.branch, test), partial(self.value, body), partial(self.value, orelse)
                )
        raise self.refusal(node)

    def is_local(self, name: str) -> bool:
        return name in self.rule.__code__.co_varnames

    def constant(self, value: Any) -> Value:
        if type(value) is tuple:
            return self.builder.constants(value)
        return number(value) if type(value) in NUMBERS else UNSEEN

    def place(self, node: ast.expr) -> Place:
        builder = self.builder
        match node:
            case ast.Attribute(record, name):
                return builder.field(self.value(record), name)
            case ast.Subscript(items, index):
                row, at = self.value(items), builder.cast(self.value(index), int)
                builder.check_index(row, at, builder.read(builder.length(row)).ir)
                return builder.item(row, at)
        raise self.refusal(node)

    def comparison(self, left: Value, ops: list[ast.cmpop], rights: list[ast.expr]) -> Value:
        holds = self.builder.compare(COMPARISONS[type(ops[0])], left, right := self.value(rights[0]))
        if len(ops) == 1:
            return holds
        return self.builder.either(holds, partial(self.comparison, right, ops[1:], rights[1:]), lambda: holds)

    def called(self, function: Any, given: list[Value]) -> Value:
        builder = self.builder
        if function in NUMBERS:
            return Value(function, builder.cast(given[0], function))
        if function is len:
            return builder.read(builder.length(given[0]))
        if function is abs:
            return builder.better(">", given[0], builder.operate(ast.Mult, given[0], number(-1)))
        if function is min or function is max:
            return reduce(partial(builder.better, "<" if function is min else ">"), given)
        return self.call(function, given)


def _parts(node: ast.expr) -> list[ast.expr]:
    return node.elts if isinstance(node, ast.Tuple) else [node]
