"""Numba types for the records of `layout`: bare pointers, with no reference counts, and bounds checks only if asked."""

# Numba's extension interface has no types.
# mypy: allow-untyped-decorators, allow-subclassing-any

import operator
from dataclasses import is_dataclass
from typing import Any, get_args, get_origin

from llvmlite import ir
from numba.core import cgutils, types
from numba.core.imputils import RefType, impl_ret_untracked, iternext_impl, lower_builtin, lower_cast, lower_constant
from numba.core.imputils import lower_getattr_generic as lower_getattr
from numba.core.imputils import lower_setattr_generic as lower_setattr
from numba.core.typeconv import Conversion
from numba.core.typing.templates import (
    AbstractTemplate,
    AttributeTemplate,
    bound_function,
    infer_getattr,
    infer_global,
    signature,
)
from numba.extending import models, register_model

from buckler.core.fields import Kind, Room, declared, is_frozen, is_row, words_of
from buckler.simulator.kernel import BUILDING
from buckler.subset.kinds import written

INT = ir.IntType(64)
POINTER = INT.as_pointer()


class Pointer(types.Type):
    def __init__(self, kind: Any) -> None:
        self.kind = kind
        super().__init__(f"{kind.__module__}.{kind.__qualname__}" if isinstance(kind, type) else str(kind))


class Record(Pointer):
    """A dataclass. A system's own record has kind `Any`, until a rule's annotation says what it is."""

    def can_convert_to(self, context: Any, other: Any) -> Any:
        return Conversion.safe if isinstance(other, Record) and Any in (self.kind, other.kind) else None


class Row(Pointer, types.IterableType):
    """A list or a tuple."""

    @property
    def item(self) -> Any:
        return type_of(get_args(self.kind)[0])

    @property
    def iterator_type(self) -> Any:
        return RowIterator(self)

    def can_convert_to(self, context: Any, other: Any) -> Any:
        fits = isinstance(other, Row) and get_origin(other.kind) is list and other.item == self.item
        return Conversion.safe if fits and get_origin(self.kind) is Room else None


class RowIterator(types.SimpleIteratorType):
    def __init__(self, row: Row) -> None:
        self.row = row
        super().__init__(f"iter({row})", row.item)


class Words(types.Dummy):
    """Text and the like, which only a person would need."""

    def can_convert_from(self, context: Any, other: Any) -> Any:
        return Conversion.safe if isinstance(other, types.StringLiteral | types.UnicodeType) else None


WORDS = Words("words")


def type_of(kind: Any) -> Any:
    if kind is Any or is_dataclass(kind):
        return Record(kind)
    if is_row(kind):
        return Row(kind)
    return {int: types.int64, float: types.float64, bool: types.boolean, str: WORDS, type(None): types.none}[kind]


@register_model(Record)
@register_model(Row)
class _PointerModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, POINTER)


@register_model(RowIterator)
class _IteratorModel(models.StructModel):
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, [("row", kind.row), ("place", types.EphemeralPointer(types.int64))])


register_model(Words)(models.OpaqueModel)


def set_attributes(function: Any) -> None:
    """With builtins, LLVM joins neighbouring stores into a memset, which it then fears may change any field at all.

    And loops here are a few steps long, so unrolling them would only crowd the processor's cache.
    """
    set.update(function.attributes, ('"no-builtins"', "optsize"))  # llvmlite's own `add` lacks the first


def _apart(builder: Any, access: Any, name: str) -> Any:
    """Tell LLVM that writing one field changes no other, so that it can keep the rest in registers."""
    set_attributes(builder.function)
    metadata = builder.module.add_metadata
    field = metadata([name, metadata(["buckler"]), INT(0)])
    access.set_metadata("tbaa", metadata([field, field, INT(0)]))
    return access


def _load(builder: Any, base: Any, place: Any, kind: Any, name: str, constant: bool = False) -> Any:
    address = builder.gep(base, [place], inbounds=True)
    if isinstance(kind, Pointer):
        address = builder.bitcast(address, POINTER.as_pointer())
    elif kind == types.float64:
        address = builder.bitcast(address, ir.DoubleType().as_pointer())
    word = _apart(builder, builder.load(address), name)
    if constant:  # so that it need not be read again after a call
        word.set_metadata("invariant.load", builder.module.add_metadata([]))
    return builder.icmp_unsigned("!=", word, INT(0)) if kind == types.boolean else word


def _store(builder: Any, base: Any, place: Any, kind: Any, name: str, value: Any) -> None:
    word = builder.zext(value, INT) if kind == types.boolean else value
    address = builder.bitcast(builder.gep(base, [place], inbounds=True), word.type.as_pointer())
    _apart(builder, builder.store(word, address), name)


def _field(record: Record, name: str) -> tuple[Any, Any, str]:
    words = words_of(record.kind)
    outside = BUILDING.get().outside  # compiled alone, so its records' classes are known
    kind = (outside and outside.records.get((record.kind, name))) or words[name]
    return INT(list(words).index(name)), type_of(kind), f"{record}.{name}"


def _length(builder: Any, row: Any, kind: Row) -> Any:
    return _load(builder, row, INT(0), types.int64, "length", constant=get_origin(kind.kind) is tuple)


def _set_length(builder: Any, row: Any, length: Any) -> None:
    _store(builder, row, INT(0), types.int64, "length", length)


def _item(builder: Any, row: Row, place: Any) -> tuple[Any, Any, str]:
    return builder.add(place, INT(1)), row.item, f"item {row.item}"


def _check(context: Any, builder: Any, row: Row, place: Any, bound: Any) -> None:
    if BUILDING.get().checked:
        with cgutils.if_unlikely(builder, builder.icmp_unsigned(">=", place, bound)):
            context.call_conv.return_user_exc(builder, IndexError, (f"an index is outside a {written(row.kind)}",))


@infer_getattr
class _Fields(AttributeTemplate):
    key = Record

    def generic_resolve(self, record: Record, name: str) -> Any:
        if name in words_of(record.kind):
            return _field(record, name)[1]
        return WORDS if name in declared(record.kind) else None


@infer_getattr
class _Methods(AttributeTemplate):
    """Those of a `Room`."""

    key = Row

    @bound_function("room.append")
    def resolve_append(self, row: Row, given: Any, keywords: Any) -> Any:
        return signature(types.none, row.item)

    @bound_function("room.append_if")
    def resolve_append_if(self, row: Row, given: Any, keywords: Any) -> Any:
        return signature(types.none, row.item, types.boolean)

    @bound_function("room.pop")
    def resolve_pop(self, row: Row, given: Any, keywords: Any) -> Any:
        return signature(row.item)

    @bound_function("room.clear")
    def resolve_clear(self, row: Row, given: Any, keywords: Any) -> Any:
        return signature(types.none)


@lower_builtin("room.append", Row, types.Any)
@lower_builtin("room.append_if", Row, types.Any, types.boolean)
def _append(context: Any, builder: Any, call: Any, values: Any) -> Any:
    """It has a word to spare, so the item is stored whether it is wanted or not."""
    row, item, *wanted = values
    length = _length(builder, row, call.args[0])
    longer = builder.add(length, builder.zext(wanted[0], INT) if wanted else INT(1))
    _check(context, builder, call.args[0], longer, builder.add(builder.load(builder.gep(row, [INT(-1)])), INT(1)))
    _store(builder, row, *_item(builder, call.args[0], length), item)
    _set_length(builder, row, longer)
    return context.get_dummy_value()


@lower_builtin("room.pop", Row)
def _pop(context: Any, builder: Any, call: Any, values: Any) -> Any:
    length = _length(builder, values[0], call.args[0])
    _check(context, builder, call.args[0], INT(0), length)
    _set_length(builder, values[0], last := builder.sub(length, INT(1)))
    return _load(builder, values[0], *_item(builder, call.args[0], last))


@lower_builtin("room.clear", Row)
def _clear(context: Any, builder: Any, call: Any, values: Any) -> Any:
    _set_length(builder, values[0], INT(0))
    return context.get_dummy_value()


@lower_getattr(Record)
def _get_field(context: Any, builder: Any, record: Record, value: Any, name: str) -> Any:
    if name not in words_of(record.kind):
        return context.get_dummy_value()
    return _load(
        builder,
        value,
        *_field(record, name),
        constant=is_frozen(record.kind) or declared(record.kind)[name].kind is Kind.CONSTANT,
    )


@lower_setattr(Record)
def _set_field(context: Any, builder: Any, call: Any, values: Any, name: str) -> None:
    place, kind, label = _field(call.args[0], name)
    _store(builder, values[0], place, kind, label, context.cast(builder, values[1], call.args[1], kind))


def _typed(function: Any, call_for: Any) -> None:
    """Give `function` the signature `call_for(row)` when its first argument is a row."""

    class Template(AbstractTemplate):
        def generic(self, given: Any, keywords: Any) -> Any:
            return call_for(given[0]) if isinstance(given[0], Row) else None

    infer_global(function)(Template)


_typed(len, lambda row: signature(types.int64, row))
_typed(operator.getitem, lambda row: signature(row.item, row, types.int64))
_typed(operator.setitem, lambda row: signature(types.none, row, types.int64, row.item))


@lower_builtin(len, Row)
def _len(context: Any, builder: Any, call: Any, values: Any) -> Any:
    return _length(builder, values[0], call.args[0])


@lower_builtin(operator.getitem, Row, types.int64)
def _get_item(context: Any, builder: Any, call: Any, values: Any) -> Any:
    _check(context, builder, call.args[0], values[1], _length(builder, values[0], call.args[0]))
    constant = get_origin(call.args[0].kind) is tuple
    return _load(builder, values[0], *_item(builder, call.args[0], values[1]), constant=constant)


@lower_builtin(operator.setitem, Row, types.int64, types.Any)
def _set_item(context: Any, builder: Any, call: Any, values: Any) -> Any:
    _check(context, builder, call.args[0], values[1], _length(builder, values[0], call.args[0]))
    _store(builder, values[0], *_item(builder, call.args[0], values[1]), values[2])
    return context.get_dummy_value()


@lower_builtin("getiter", Row)
def _iterate(context: Any, builder: Any, call: Any, values: Any) -> Any:
    iterator = context.make_helper(builder, call.return_type)
    iterator.row, iterator.place = values[0], cgutils.alloca_once_value(builder, INT(0))
    return impl_ret_untracked(context, builder, call.return_type, iterator._getvalue())


@lower_builtin("iternext", RowIterator)
@iternext_impl(RefType.UNTRACKED)
def _next(context: Any, builder: Any, call: Any, values: Any, result: Any) -> None:
    iterator = context.make_helper(builder, call.args[0], values[0])
    place = builder.load(iterator.place)
    more = builder.icmp_signed("<", place, _length(builder, iterator.row, call.args[0].row))
    result.set_valid(more)
    with builder.if_then(more):
        result.yield_(_load(builder, iterator.row, *_item(builder, call.args[0].row, place)))
        builder.store(builder.add(place, INT(1)), iterator.place)


@lower_builtin(operator.is_, Record, Record)
def _is(context: Any, builder: Any, call: Any, values: Any) -> Any:
    return builder.icmp_unsigned("==", *values)


@lower_constant(types.int64)
def _whole_number(context: Any, builder: Any, kind: Any, value: int) -> Any:
    """Numba's own writes `false` where a number starts as False."""
    return INT(int(value))


@lower_cast(Record, Record)
@lower_cast(Row, Row)
def _same_address(context: Any, builder: Any, given: Any, wanted: Any, value: Any) -> Any:
    return value


@lower_cast(types.StringLiteral, Words)
@lower_cast(types.UnicodeType, Words)
def _no_words(context: Any, builder: Any, given: Any, wanted: Any, value: Any) -> Any:
    return context.get_dummy_value()
