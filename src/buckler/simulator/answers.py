"""The compiled driver: seeded dice, the tactics' own choices, and notes that come to nothing."""

from collections.abc import Callable

from llvmlite import ir

from buckler.core import driver, events, fields
from buckler.core.actions import Feature
from buckler.core.driver import often
from buckler.core.state import Fight, Fighter
from buckler.core.stream import high_word, seeded_pick, seeded_pool, seeded_roll
from buckler.fight.features import MOST_WORK, run_all
from buckler.simulator.days import copy_line
from buckler.simulator.instructions import INT, UNSEEN, Builder, Value, number
from buckler.simulator.layout import LINE, WORD
from buckler.subset.source import Rule


@often
def _roll(fight: Fight, who: Fighter, purpose: str, count: int, sides: int, keep: int, low: int, high: int) -> int:
    return seeded_roll(fight, count, sides, keep)


@often
def _roll_pool(
    fight: Fight, who: Fighter, purpose: str, count: int, sides: int, keep: int,
    explodes: bool, reroll: int, once: bool, least: int,
) -> int:  # fmt: skip
    return seeded_pool(fight, count, sides, keep, explodes, reroll, once, least)


def _give_up(fight: Fight, feature: Feature) -> None:
    fight.halt.culprit, fight.halt.work = feature, MOST_WORK
    fight.halt.now = fight.over = True


def _is_halted(builder: Builder, halt: Value) -> Value:
    word = builder.load_atomic(builder.field(halt, "now").address, "monotonic", WORD)
    return builder.compare("!=", Value(int, word), number(0))


def _write_word(builder: Builder, record: Value, at: Value, value: Value) -> Value:
    builder.store(builder.cast(value, int), builder.word(record, at.ir))
    return UNSEEN


def _copy_line(builder: Builder, to: Value, source: Value) -> Value:
    line = ir.VectorType(INT, LINE // WORD).as_pointer()
    words = builder.load(builder.inttoptr(source.ir, line), align=WORD)
    builder.store(words, builder.inttoptr(to.ir, line), align=WORD)
    return UNSEEN


def _high_word(builder: Builder, first: Value, second: Value) -> Value:
    wide = ir.IntType(128)
    product = builder.mul(builder.zext(first.ir, wide), builder.zext(second.ir, wide))
    return Value(int, builder.trunc(builder.lshr(product, wide(64)), INT))


# What stands in for each when compiled: another rule,
ANSWERS: dict[Rule, Rule] = {
    driver.ask_roll: _roll,
    driver.ask_pool: _roll_pool,
    driver.pick: seeded_pick,
    driver.give_up: _give_up,
    events.run_features: run_all,
}
# or instructions.
PRIMITIVES: dict[Rule, Callable[..., Value]] = {
    driver.choose: lambda builder, fight, who, question, allowed, usual, about: Value(int, builder.cast(usual, int)),
    driver.note: lambda *_: UNSEEN,
    driver.is_halted: _is_halted,
    fields.read_word: lambda builder, record, at: Value(int, builder.load(builder.word(record, at.ir))),
    fields.write_word: _write_word,
    copy_line: _copy_line,
    high_word: _high_word,
}
