"""Python's numbers, and the records and rows of `layout`, as LLVM's instructions."""

# llvmlite has no types.
# mypy: allow-subclassing-any

import ast
from collections.abc import Callable
from typing import Any, NamedTuple, get_args, get_origin

from llvmlite import ir

from buckler.core.fields import Kind, declared, is_laid_out, word_number, words_of
from buckler.simulator.kernel import Build
from buckler.subset.kinds import written

BOOL, INT, FLOAT = ir.IntType(1), ir.IntType(64), ir.DoubleType()
POINTER = INT.as_pointer()
NUMBERS = {bool: BOOL, int: INT, float: FLOAT}  # each holds those before it
COMPARISONS: dict[type, str] = {
    ast.Eq: "==", ast.NotEq: "!=", ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">=",
    ast.Is: "==", ast.IsNot: "!=",
}  # fmt: skip
_OF_BITS: dict[type, str] = {ast.BitAnd: "and_", ast.BitOr: "or_", ast.BitXor: "xor"}
_OF_INTS: dict[type, str] = {ast.Add: "add", ast.Sub: "sub", ast.Mult: "mul", ast.LShift: "shl", ast.RShift: "ashr"}
_OF_FLOATS: dict[type, str] = {ast.Add: "fadd", ast.Sub: "fsub", ast.Mult: "fmul", ast.Div: "fdiv"}

Known = frozenset[tuple[type, str, int]]  # the values of some fields


class Value(NamedTuple):
    kind: Any  # as annotated
    ir: Any


UNSEEN = Value(None, None)  # text and the like, which only a person would need


class Place(NamedTuple):
    """A word in memory."""

    kind: Any
    address: Any
    name: str  # writing it changes no place of another name
    constant: bool = False


def type_of(kind: Any) -> Any:
    return NUMBERS.get(kind) or (POINTER if is_laid_out(kind) else ir.VoidType())


def widest(*kinds: Any) -> Any:
    """The kind that holds them all."""
    return max(kinds, key=list(NUMBERS).index) if kinds[0] in NUMBERS else kinds[0]


def number(value: float) -> Value:
    """Whole numbers wrap to 64 bits."""
    return Value(type(value), NUMBERS[type(value)]((value + 2**63) % 2**64 - 2**63 if type(value) is int else value))


class Builder(ir.IRBuilder):
    """Writes one function. If it is checked, its last argument is where to put the address of a failure's words."""

    def __init__(self, function: Any, build: Build, known: Known) -> None:
        super().__init__(function.append_basic_block())
        self.build, self.known = build, known

    def variable(self, kind: Any) -> Any:
        first = ir.IRBuilder(self.function.entry_basic_block)
        first.position_at_start(first.block)
        address = first.alloca(type_of(kind))
        self.position_at_end(self.block)
        return address

    def labels(self, count: int) -> list[Any]:
        return [self.append_basic_block() for _ in range(count)]

    def either(self, test: Value | Callable[[Any, Any], None], *choices: Callable[[], Value]) -> Value:
        """The first if the test holds, or else the second. Only that one is worked out."""
        (*starts, end), made = self.labels(3), []
        self.cbranch(self.cast(test, bool), *starts) if isinstance(test, Value) else test(*starts)
        for start, choice in zip(starts, choices, strict=True):
            self.position_at_end(start)
            made.append((choice(), self.block))
        kind, incoming = widest(*(value.kind for value, _ in made)), []
        for value, block in made:
            self.position_at_end(block)
            incoming.append((self.cast(value, kind), block))
            self.branch(end)
        self.position_at_end(end)
        if not kind:
            return UNSEEN
        joined = self.phi(type_of(kind))
        joined.incomings += incoming
        return Value(kind, joined)

    def go_round(self, head: Any) -> None:
        """Loops here are a few steps long, so unrolling them or making vectors would only crowd the cache."""
        module = self.module
        hints = (
            module.add_metadata(["llvm.loop.unroll.runtime.disable"]),
            module.add_metadata(["llvm.loop.isvectorized", ir.IntType(32)(1)]),
        )
        loop = ir.MDValue(module, hints, str(len(module.metadata)))
        loop.operands = loop, *hints  # it begins with itself, to be unlike any other
        self.branch(head).set_metadata("llvm.loop", loop)

    def leave(self) -> None:
        """With no result that matters."""
        result = self.function.ftype.return_type
        self.ret_void() if result == ir.VoidType() else self.ret(result(None))

    def fail_if(self, test: Callable[[], Any], failure: str) -> None:
        if self.build.checked:
            text = bytearray(failure.encode() + b"\0")
            words = self.module.globals.get(failure) or self._kept(
                ir.ArrayType(ir.IntType(8), len(text))(text), failure
            )
            with self.if_then(test(), likely=False):
                self.store(self.ptrtoint(words, INT), self.function.args[-1])
                self.leave()

    def check_range(self, result: Value, low: int, high: int) -> None:
        over = self.sub(result.ir, INT(low))
        self.fail_if(lambda: self.icmp_unsigned(">", over, INT(high - low)), "a hook's result is out of range")

    def call_rule(self, function: Any, given: list[Any]) -> Any:
        if not self.build.checked:
            return self.call(function, given)
        result = self.call(function, [*given, self.function.args[-1]])
        with self.if_then(self.icmp_unsigned("!=", self.load(self.function.args[-1]), INT(0)), likely=False):
            self.leave()
        return result

    # Numbers.

    def cast(self, value: Value, kind: Any) -> Any:
        if kind not in NUMBERS or kind is value.kind:
            return value.ir
        if kind is bool:
            return self.compare("!=", value, number(0)).ir
        if kind is float:
            return self.sitofp(self.cast(value, int), FLOAT)
        return self.zext(value.ir, INT) if value.kind is bool else self.fptosi(value.ir, INT)

    def compare(self, sign: str, left: Value, right: Value) -> Value:
        kind = widest(left.kind, right.kind, int)
        compare = self.fcmp_unordered if sign == "!=" else self.fcmp_ordered
        return Value(
            bool, (compare if kind is float else self.icmp_signed)(sign, self.cast(left, kind), self.cast(right, kind))
        )

    def better(self, sign: str, first: Value, second: Value) -> Value:
        """`min` with "<", and `max` with ">"."""
        kind = widest(first.kind, second.kind)
        wins = self.compare(sign, second, first).ir
        return Value(kind, self.select(wins, self.cast(second, kind), self.cast(first, kind)))

    def operate(self, op: type, left: Value, right: Value) -> Value:
        kind = widest(left.kind, right.kind, bool if op in _OF_BITS else float if op is ast.Div else int)
        a, b = self.cast(left, kind), self.cast(right, kind)
        if kind is int and op in (ast.FloorDiv, ast.Mod):
            return Value(int, self.divide(a, b)[op is ast.Mod])
        return Value(kind, getattr(self, (_OF_FLOATS if kind is float else _OF_BITS | _OF_INTS)[op])(a, b))

    def divide(self, a: Any, b: Any) -> tuple[Any, Any]:
        """As `divmod`. Unchecked, a division by 0 gives 0."""
        self.fail_if(lambda: self.icmp_signed("==", b, INT(0)), "division by zero")
        if isinstance(b, ir.Constant) and b.constant > 0 and b.constant.bit_count() == 1:
            return self.ashr(a, INT(b.constant.bit_length() - 1)), self.and_(a, INT(b.constant - 1))
        traps = self.icmp_unsigned("<", self.add(b, INT(1)), INT(2))  # 0 does, and -1 may
        a, b = self.select(traps, self.mul(a, b), a), self.select(traps, INT(1), b)
        quotient, left = self.sdiv(a, b), self.srem(a, b)
        over = self.and_(self.icmp_signed("!=", left, INT(0)), self.icmp_signed("<", self.xor(a, b), INT(0)))
        return self.sub(quotient, self.zext(over, INT)), self.select(over, self.add(left, b), left)

    # Memory.

    def word(self, base: Value, at: Any) -> Any:
        return self.gep(base.ir, [at], inbounds=True)

    def field(self, record: Value, name: str) -> Place:
        outside = self.build.outside  # compiled alone, so its records' classes are known
        kind = (outside and outside.records.get((record.kind, name))) or words_of(record.kind)[name]
        constant = declared(record.kind)[name].kind is Kind.CONSTANT
        return Place(kind, self.word(record, INT(word_number(record.kind, name))), f"{record.kind}.{name}", constant)

    def read_field(self, record: Value, name: str) -> Value:
        for *which, value in self.known:
            if which == [record.kind, name]:
                return number(value)
        return self.read(self.field(record, name)) if name in words_of(record.kind) else UNSEEN

    def length(self, row: Value) -> Place:
        return Place(int, row.ir, f"length of {get_args(row.kind)[0]}", get_origin(row.kind) is tuple)

    def item(self, row: Value, at: Any) -> Place:
        kind = get_args(row.kind)[0]
        return Place(kind, self.word(row, self.add(at, INT(1))), f"item {kind}", get_origin(row.kind) is tuple)

    def check_index(self, row: Value, at: Any, bound: Any) -> None:
        self.fail_if(lambda: self.icmp_unsigned(">=", at, bound), f"an index is outside a {written(row.kind)}")

    def read(self, place: Place) -> Value:
        kind = int if place.kind is bool else place.kind
        word = self._apart(self.load(self.bitcast(place.address, type_of(kind).as_pointer())), place)
        if place.constant:  # so that it need not be read again after a call
            word.set_metadata("invariant.load", self.module.add_metadata([]))
        return Value(place.kind, self.cast(Value(kind, word), place.kind))

    def write(self, place: Place, value: Value) -> None:
        word = self.cast(value, place.kind)
        word = self.zext(word, INT) if place.kind is bool else word
        self._apart(self.store(word, self.bitcast(place.address, word.type.as_pointer())), place)

    def _apart(self, access: Any, place: Place) -> Any:
        """Tell LLVM that writing one field changes no other, so that it can keep the rest in registers."""
        metadata = self.module.add_metadata
        name = metadata([place.name, metadata(["buckler"]), INT(0)])
        access.set_metadata("tbaa", metadata([name, name, INT(0)]))
        return access

    def constants(self, numbers: tuple[int, ...]) -> Value:
        words = ir.Constant.literal_array([number(each).ir for each in (len(numbers), *numbers)])
        row = self._kept(words, self.module.get_unique_name("constants"))
        return Value(tuple[int, ...], self.bitcast(row, POINTER))

    def _kept(self, constant: Any, name: str) -> Any:
        kept = ir.GlobalVariable(self.module, constant.type, name)
        kept.initializer, kept.global_constant, kept.linkage = constant, True, "internal"
        return kept

    # The methods of a `Room`.

    def room_append(self, room: Value, item: Value) -> Value:
        return self.room_append_if(room, item, number(True))

    def room_append_if(self, room: Value, item: Value, wanted: Value) -> Value:
        """It has a word to spare, so the item is stored whether it is wanted or not."""
        length = self.read(self.length(room))
        longer = self.operate(ast.Add, length, Value(bool, self.cast(wanted, bool)))
        self.check_index(room, longer.ir, self.add(self.load(self.word(room, INT(-1))), INT(1)))
        self.write(self.item(room, length.ir), item)
        self.write(self.length(room), longer)
        return UNSEEN

    def room_pop(self, room: Value) -> Value:
        length = self.read(self.length(room))
        self.check_index(room, INT(0), length.ir)
        self.write(self.length(room), last := self.operate(ast.Sub, length, number(1)))
        return self.read(self.item(room, last.ir))

    def room_clear(self, room: Value) -> Value:
        self.write(self.length(room), number(0))
        return UNSEEN
