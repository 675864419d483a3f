"""The compiled driver: seeded dice, the tactics' own choices, and notes that come to nothing."""

# Numba's extension interface has no types.
# mypy: allow-untyped-decorators

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba.core import types
from numba.extending import intrinsic

from buckler.core import driver
from buckler.core.driver import often
from buckler.core.state import Fight, Fighter
from buckler.core.stream import high_word, seeded_pick, seeded_roll, word_sum


@often
def _roll(fight: Fight, who: Fighter, purpose: str, count: int, sides: int, keep: int, low: int, high: int) -> int:
    return seeded_roll(fight, count, sides, keep)


@often
def _choose(fight: Fight, who: Fighter, question: int, allowed: int, usual: int, about: int) -> int:
    return usual


@intrinsic(prefer_literal=True)
def _note(context: Any, *given: Any) -> Any:
    return types.none(types.StarArgTuple.from_types(given)), lambda context, *_: context.get_dummy_value()


@intrinsic
def _high_word(context: Any, first: Any, second: Any) -> Any:
    def multiply(context: Any, builder: Any, _: Any, values: Any) -> Any:
        wide = ir.IntType(128)
        product = builder.mul(*(builder.zext(value, wide) for value in values))
        return builder.trunc(builder.lshr(product, wide(64)), values[0].type)

    return types.int64(types.int64, types.int64), multiply


@intrinsic
def _word_sum(context: Any, first: Any, second: Any) -> Any:
    return types.int64(types.int64, types.int64), lambda context, builder, _, values: builder.add(*values)


# What stands in for each when compiled: another rule, or an intrinsic.
ANSWERS: dict[Callable[..., Any], Any] = {
    driver.ask_roll: _roll,
    driver.pick: seeded_pick,
    driver.choose: _choose,
    driver.note: _note,
    high_word: _high_word,
    word_sum: _word_sum,
}
