"""Foundry's roll formulas, such as `max(1, @abilities.cha.mod) + (@prof)d6[fire]`, as dice."""

import ast
import math
import operator
import re
from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction
from typing import Any

from buckler import limits
from buckler.dice import Dice, parse_dice
from buckler.errors import BucklerError, quoted
from buckler.formulas import DICE, parse_formula

_ARITHMETIC: dict[type, Callable[..., Any]] = {
    ast.Add: operator.add, ast.Sub: operator.sub, ast.Mult: operator.mul, ast.Div: operator.truediv,
}  # fmt: skip
_FUNCTIONS: dict[str, Callable[..., Any]] = {
    "min": min, "max": max, "abs": abs, "floor": math.floor, "ceil": math.ceil, "round": round,
}  # fmt: skip


def dice_of(formula: str, look_up: Callable[[str], object]) -> Dice:
    """`look_up` gives what an `@path` stands for."""

    def replaced(found: re.Match[str]) -> str:
        value = look_up(found[2])
        if not isinstance(value, int | str):
            raise BucklerError(f"{quoted(found[0])} is not known")
        return f"({found[1]}{value})" if found[1] or str(value)[:1] == "-" or str(value).isdigit() else str(value)

    text = re.sub(r"\[[^\]]*\]|Math\.", "", formula[: limits.FORMULA + 1])
    text = re.sub(r"(\d*)@([\w.-]*\w)", replaced, text)
    text = re.sub(r"(d\d+)r(?:<=2|<3)", r"\1ro<3", text).strip(" +")
    return _as_dice(_value(parse_formula(text))) if text else Dice()


def _as_dice(value: Dice | Fraction) -> Dice:
    return value if isinstance(value, Dice) else parse_dice(str(math.floor(value)))


def _negated(value: Dice | Fraction) -> Dice | Fraction:
    if isinstance(value, Fraction):
        return -value
    return Dice(tuple(replace(pool, times=-pool.times) for pool in value.pools), -value.modifier)


def _value(node: ast.expr) -> Dice | Fraction:
    match node:
        case ast.Constant(value=int(number)):
            return Fraction(number)
        case ast.Call(func=ast.Name(id=name), args=[ast.Constant(value=str(dice))]) if name == DICE:
            return parse_dice(dice)
        case ast.Call(func=ast.Name(id=name), args=given) if name in _FUNCTIONS:
            return Fraction(_FUNCTIONS[name](*map(_value, given)))
        case ast.UnaryOp(op=ast.USub() | ast.UAdd() as sign, operand=operand):
            return _negated(_value(operand)) if isinstance(sign, ast.USub) else _value(operand)
        case ast.BinOp(left=left, op=ast.Pow(), right=right):  # (count)d6
            count, sides = _as_dice(_value(left)), _as_dice(_value(right))
            return parse_dice(f"{count}d{sides}") if count.modifier > 0 else Dice()
        case ast.BinOp(left=left, op=kind, right=right) if type(kind) in _ARITHMETIC:
            first, second = _value(left), _value(right)
            if isinstance(first, Fraction) and isinstance(second, Fraction):
                return Fraction(_ARITHMETIC[type(kind)](first, second))
            if isinstance(kind, ast.Add | ast.Sub):
                return _as_dice(first) + _as_dice(second if isinstance(kind, ast.Add) else _negated(second))
    raise BucklerError(f"{quoted(ast.unparse(node))} is not dice or a number")
