"""The questions that rules ask. Rules never roll, prompt or print: a driver does."""

from collections.abc import Callable, Sequence
from typing import Protocol, TypeVar

from buckler.core.actions import Feature
from buckler.core.actions import Question as Question
from buckler.core.state import Fight, Fighter, Halt
from buckler.dice import Pool
from buckler.errors import BucklerError, quoted

ANY_TOTAL = 1 << 40


Rule = TypeVar("Rule", bound=Callable[..., object])
OFTEN: set[Callable[..., object]] = set()
COMMON: set[Callable[..., object]] = set()
BY_SYSTEM: set[Callable[..., object]] = set()
KNOWN: dict[Callable[..., object], frozenset[tuple[type, str, int]]] = {}


def common(rule: Rule) -> Rule:
    """Mark a rule that runs in most rounds, and is too long to write in line. Any other counts as rare."""
    COMMON.add(rule)
    return rule


def often(rule: Rule) -> Rule:
    """Mark a rule that runs on nearly every attack, so that the compiler writes it in line."""
    OFTEN.add(rule)
    return rule


def by_system(rule: Rule) -> Rule:
    """Mark a common rule to be compiled once for each system, so that no copy has another's hooks in line."""
    BY_SYSTEM.add(rule)
    return common(rule)


def knowing(record: type, **fields: int) -> Callable[[Rule], Rule]:
    """Mark a rule that runs only while these fields are so, which it and the rules in line in it may then count on."""

    def mark(rule: Rule) -> Rule:
        KNOWN[rule] = KNOWN.get(rule, frozenset()) | {(record, *each) for each in fields.items()}
        return rule

    return mark


class Driver(Protocol):
    def roll(self, who: Fighter, purpose: str, count: int, sides: int, keep: int, low: int, high: int) -> int: ...
    def roll_pool(self, who: Fighter, purpose: str, pool: Pool) -> int: ...
    def pick(self, among: int) -> int: ...
    def choose(self, who: Fighter, question: Question, allowed: int, usual: int, about: int) -> int: ...
    def note(self, template: str, values: Sequence[object]) -> None: ...


def ask_roll(fight: Fight, who: Fighter, purpose: str, count: int, sides: int, keep: int, low: int, high: int) -> int:
    """The total of some dice, keeping the highest `keep` (if negative, the lowest; if 0, all).

    Totals up to `low` all have the same effect, as do those from `high` up. So the solver tries only
    one of each, and the table skips a roll that cannot matter.
    """
    return fight.driver.roll(who, purpose, count, sides, keep, low, high)


def ask_pool(
    fight: Fight, who: Fighter, purpose: str, count: int, sides: int, keep: int,
    explodes: bool, reroll: int, once: bool, least: int,
) -> int:  # fmt: skip
    """The total of dice that explode, are rerolled or have a minimum face, as a `Pool` has those."""
    return fight.driver.roll_pool(who, purpose, Pool(count, sides, keep, 1, explodes, reroll, once, least))


def pick(fight: Fight, among: int) -> int:
    """A fair draw from 0 to `among` - 1, for chance that no player rolls."""
    return fight.driver.pick(among)


def choose(fight: Fight, who: Fighter, question: Question, allowed: int, usual: int, about: int) -> int:
    """The number of an option: one whose bit is set in `allowed`. Tactics would take `usual`.

    `about` is the figure that the choice is made in the face of, such as an attack's total.
    """
    return fight.driver.choose(who, question, allowed, usual, about)


def note(fight: Fight, template: str, *values: object) -> None:
    """Say what happened. What follows the template's first ": " is arithmetic, which players may not see.

    A template that starts "# " is a heading, and "* " opens something new; any other follows on.
    One that starts "+ " is an aside, which joins the arithmetic of the next note.
    One that starts "? " is not logged: it says what the rolls or the choice before the next logged note are for.
    "= {0}" says that the dice since the last note stand for a later roll, with that face. "= " alone is that roll.
    Fields are as for `str.format`, and see `buckler.play.log` for `{dice}`, `{1:term}` and `{1:misses/hits}`.
    """
    fight.driver.note(template, values)


class Runaway(BucklerError):
    """Features have set one another off too many times."""


def give_up(fight: Fight, feature: Feature) -> None:
    """Compiled rules cannot raise, so they halt, and the simulator then calls this."""
    raise Runaway(
        f"Features set one another off without end, {quoted(feature.name)} among them. "
        "Give one of them an `if`, or something to `spend`."
    )


def is_halted(halt: Halt) -> bool:
    """Another thread may have set it, so compiled rules look afresh each time."""
    return halt.now
