"""A formula with its names looked up, and folded as far as it will go."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Any, NamedTuple

from buckler.core import operations as op
from buckler.core.actions import NOTHING

REGISTER, ALL, ANY, EITHER = range(-4, 0)  # these become registers and jumps, not operations
_BITS = (op.READ_EVENT, op.READ_FIGHTER, op.READ_FIGURE)
DICE = (op.ROLL, op.ROLL_DICE)


class Term(NamedTuple):
    op: int
    parts: tuple["Value", ...] = ()  # its A and B
    who: int = op.ME
    field: int = 0
    n: int = 0
    thing: Any = NOTHING
    typical: float = 0  # of what it reads


Value = int | Term


def register(number: int, typical: float = 0) -> Term:
    return Term(REGISTER, field=number, typical=typical)


def combine(code: int, a: Value, b: Value) -> Value:
    if code in (op.MULTIPLY, op.DIVIDE) and b == 1:
        return a
    if isinstance(a, int) and isinstance(b, int):
        return op.arithmetic(code, a, b)
    if code in (op.ADD, op.MULTIPLY, op.LEAST, op.MOST, op.EQUAL) and isinstance(a, int):
        a, b = b, a
    if code == op.SUBTRACT and isinstance(b, int):
        code, b = op.ADD, -b  # which a step does in passing
    if (code == op.ADD and b == 0) or (code == op.MULTIPLY and b == 1):
        return a
    return Term(code, (a, b))


def negation(value: Value) -> Value:
    return combine(op.EQUAL, value, 0)


def joined(code: int, parts: list[Value]) -> Value:
    """ALL or ANY of them, as 1 or 0."""
    decisive = code == ANY
    if any(isinstance(part, int) and bool(part) == decisive for part in parts):
        return int(decisive)
    unknown: list[Term] = []
    for part in (part for part in parts if isinstance(part, Term)):
        last = unknown[-1] if unknown else part._replace(n=0)
        if decisive and part.op in _BITS and last.n and part.n and last[:4] == part[:4]:
            unknown[-1] = last._replace(n=last.n | part.n)  # bits of one word are tested at once
        else:
            unknown += part.parts if part.op == code else [part]  # type: ignore[arg-type]
    if len(unknown) == 1 and unknown[0].op in _BITS and unknown[0].n:
        return unknown[0]
    return Term(code, tuple(unknown)) if unknown else int(not decisive)


def either(test: Value, then: Value, otherwise: Value) -> Value:
    return (then if test else otherwise) if isinstance(test, int) else Term(EITHER, (test, then, otherwise))


def terms_in(value: Value) -> Iterator[Term]:
    if isinstance(value, Term):
        yield value
        for part in value.parts:
            yield from terms_in(part)


def has_dice(value: Value) -> bool:
    return any(term.op in DICE for term in terms_in(value))


def without_dice(value: Value) -> Value:
    if isinstance(value, int):
        return value
    if value.op in DICE:
        return 0
    parts = tuple(map(without_dice, value.parts))
    return combine(value.op, *parts) if op.ADD <= value.op <= op.EQUAL else value._replace(parts=parts)


def estimate(value: Value, round_: int = 2) -> float:
    """With every die at its mean, and every unknown at a typical value."""
    if isinstance(value, int):
        return value
    parts: list[Any] = [estimate(part, round_) for part in value.parts]
    if op.ADD <= value.op <= op.EQUAL:
        return op.arithmetic(value.op, *parts)
    if value.op in (ALL, ANY):
        return all(parts) if value.op == ALL else any(parts)
    if value.op == EITHER:
        return float(parts[1] if parts[0] else parts[2])
    if value.op == op.ROLL:
        return float(max(parts[0], 0) * (max(parts[1], 1) + 1) / 2)
    if value.op == op.LOOK_UP:
        return op.look_up(value.thing, int(parts[0]), int(parts[1]))
    return round_ if value.op == op.READ_ROUND else value.typical


def last_round(value: Value, most: int) -> int:
    """The round after which its number makes no more difference to this, up to `most`."""
    leaves = {term.op for term in terms_in(value) if not term.parts or term.op == op.ROLL}
    if op.READ_ROUND not in leaves or isinstance(value, int):
        return 0
    if len(leaves) > 1:
        return max(last_round(part, most) for part in value.parts)
    return _settles(value, most)


@lru_cache(maxsize=256)
def _settles(value: Term, most: int) -> int:
    final = estimate(value, most)
    return next((number + 1 for number in range(most, 0, -1) if estimate(value, number) != final), 1)
