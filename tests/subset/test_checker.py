"""Each mistake in a system gets one line, with its place and what to write."""

import subprocess
import sys
from dataclasses import replace
from pathlib import Path
from textwrap import dedent, indent

import pytest

import buckler
from buckler.core import hooks
from buckler.core.state import Fight, Fighter
from buckler.fight.tactics.situation import size_up
from buckler.fight.tactics.values import ceiling_needed, gain_of, gather_best, loss_later, rough_gain
from buckler.simulator.answers import ANSWERS, PRIMITIVES
from buckler.simulator.days import run_days
from buckler.subset import check_system
from buckler.subset.rules import Checker
from buckler.systems import SYSTEMS

EXAMPLE = Path(__file__).parents[2] / "examples" / "armor-dice.py"
FILE = """\
import math, random
from dataclasses import dataclass, field
from buckler.core.fields import Scratch
from buckler.fight.harm import hurt
from buckler.rulekit import *
TABLE, LIST, HALF, COUNT = (1, 2, 3), [1, 2], 0.5, 0
@dataclass
class Inner:
    n: int = 0
@dataclass
class Hidden:
    n: int = 0
@dataclass(frozen=True)
class Box:
    hidden: Hidden = field(default_factory=Hidden)
@dataclass
class Stats:
    luck: int = 1
    angry: bool = False
    most: Constant[int] = 3
    work: Scratch[int] = 0
    marks: list[int] = field(default_factory=lambda: [0, 0])
    inner: Inner = field(default_factory=Inner)
    box: Constant[Box] = Box()
@dataclass
class Shared:
    n: int = 0
def contest(fight: Fight, attacker: Fighter, target: Fighter, attack: Attack, edge: int, shift: int) -> int:
    return HIT
def stats(creature, settings):
    return Stats()
def absorb(fight: Fight, target: Fighter, amount: int) -> int:
{body}
    return amount
{more}
SYSTEM = System(title="T", hooks=Hooks(contest, absorb=absorb), stats=stats, rules=lambda settings: Shared())
"""
IN_A_HOOK = {
    "amount = amount / 2": "Write `//`",
    "amount /= 2": "Write `//`",
    "amount = amount * 1.5": "`x * 3 // 2`",
    "amount = amount ** 2": "Multiply",
    "amount = amount * HALF": "Make `HALF` one of those",
    "amount = LIST[0]": "Make `LIST` one of those",
    "amount = TABLE[-1]": "row[len(row) - 1]",
    "amount = round(amount)": "to divide and round",
    "amount = math.floor(amount)": "by their own names",
    "amount = random.randint(1, 6)": "never rolls for itself",
    "amount = sum(TABLE)": "`for` loop",
    "amount = max(TABLE)": "max(a, b)",
    "amount = [x for x in TABLE]": "`for` loop",
    "amount = amuont": "Did you mean 'amount'",
    "amount = target.ac": "Write `target.form.ac`",
    "amount = target.stats.lukc": "Did you mean 'luck'",
    "amount = target.creature.ac": "Copy what it needs into the stats",
    "amount = Stats()": "can call only other rules",
    "amount = target": "holds a whole number",
    "amount = roll(fight, target, 1, 6)": "roll(fight, who, purpose, count, sides)",
    "amount = roll(fight, target, 'x', count=1, sides=6)": "by position",
    "amount = roll(target, fight, 'x', 1, 6)": "`fight` must be a Fight",
    "amount = absorb(fight, target, 1)": "leads back to itself",
    "amount = ~target.stats.angry": "write `not`",
    "if amount in TABLE: pass": "x == 1 or x == 2",
    "if target.name == 'Ogre': pass": "cannot compare text",
    "if target == target: pass": "write `is`",
    "if target.stats.marks: pass": "len(...)",
    "if amount: return": "must be a whole number",
    "if amount: x = 1\namount = x": "may have no value",
    "for i in range(amount): x = 1\namount = x": "may have no value",
    "while amount: pass": "for _ in range(10)",
    "assert amount": "Test with `if`",
    "print(amount)": "Write note(",
    "note(fight, f'{amount}')": "Write note(",
    "note(fight, '{0} {1}', target)": "this note has no {1}",
    "note(fight, '{0', target)": "do not pair up",
    "target.stats.angry = amount": "x != 0",
    # Writes that a driver would not track.
    "global COUNT": "change to a global",
    "target.level = 3": "it is constant",
    "target.flags = 0": "worked out from other fields",
    "target.form.ac -= 1": "Form is frozen",
    "target.tally.hits += 1": "only a fighter, its stats and the event",
    "fight.round = 1": "only a fighter, its stats and the event",
    "fight.rules.n += 1": "only a fighter, its stats and the event",
    "fight.event.registers[0] = 1": "working space",
    "target.stats.most = 1": "it is constant",
    "target.stats.work = 1": "working space",
    "target.stats.box.hidden.n = 1": "within a frozen record",
    "it = target.stats.box.hidden\nit.n = 1": "within a frozen record",
    "row = target.side.standing\nrow[0] = target": "through its record",
    "target.stats.marks = target.slots": "only a number or a bool",
    "target.stats.marks.append(1)": "no methods but",
    "TABLE[0] = 1": "cannot change",
    "hurt(fight, target, target, 1)": "the engine's own",
}
ELSEWHERE = {
    "def absorb(fight, target, amount): return 0": "`def absorb(fight: Fight, target: Fighter, amount: int) -> int:`",
    "def absorb(fight: Fight, target: Fighter, amount: int) -> int: pass": "Add a return",
    "absorb = lambda fight, target, amount: 0": "write this rule with `def`",
    "def stats(creature, settings): return {}": "must return a dataclass",
    "def stats(creature, settings): return creature.acc": "AttributeError",
    "def stats(creature): return Stats()": "takes 1 positional argument",
    "@dataclass\nclass Stats: share: float = 0.5": "must hold whole numbers",
    "@dataclass(frozen=True)\nclass Stats: share: float = 0.5": "annotate `share` as int",
    "from buckler.rulekit import rol": "cannot import name 'rol'",
    "def broken(:": "invalid syntax",
    "raise SystemExit(3)": "SystemExit",
}
WHEN_RUN = {
    "amount = amount // (target.stats.luck - 1)": "ZeroDivisionError",
    "amount = TABLE[amount + 3]": "IndexError",
}


@pytest.fixture
def mine(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def write(body="pass", more=""):
        Path("mine.py").write_text(FILE.format(body=indent(dedent(body), "    "), more=more))
        return "mine.py"

    return write


def assert_refused(call, advice, at):
    with pytest.raises(buckler.BucklerError) as refusal:
        call()
    lines = Path("mine.py").read_text().splitlines()
    line = max(number for number, text in enumerate(lines, 1) if text.strip() == at.splitlines()[-1])
    assert str(refusal.value).startswith(f"mine.py, line {line}: ")
    assert advice in str(refusal.value) and "\n" not in str(refusal.value)


@pytest.mark.parametrize(("body", "advice"), IN_A_HOOK.items())
def test_a_mistake_in_a_hook(mine, body, advice):
    assert_refused(lambda: buckler.load_rules(mine(body)), advice, body)


@pytest.mark.parametrize(("more", "advice"), ELSEWHERE.items())
def test_a_mistake_elsewhere_in_the_file(mine, more, advice):
    assert_refused(lambda: buckler.load_rules(mine(more=more)), advice, more)


def test_calls_are_followed(mine):
    helper = "def half(amount: int) -> int: return amount / 2"
    assert_refused(lambda: buckler.load_rules(mine("amount = half(amount)", helper)), "Write `//`", helper)


@pytest.mark.parametrize("driver", [buckler.narrate, buckler.odds])
@pytest.mark.parametrize(("body", "advice"), WHEN_RUN.items())
def test_an_error_as_a_hook_runs(mine, driver, body, advice):
    assert_refused(lambda: driver("ogre", "orc", mine(body)), advice, body)


def test_a_fraction_in_one_creatures_stats_is_refused(mine):
    stats = "def stats(creature, settings): return Stats(luck=creature.hp / 2 if creature.hp > 50 else 1)"
    assert_refused(lambda: buckler.narrate("ogre", "orc", mine(more=stats)), "`luck` must be a whole number", stats)


@pytest.mark.slow
def test_all_that_the_checker_allows_compiles_and_its_errors_have_a_line(mine):
    body = """\
    stats, mode = target.stats, fight.max_rounds
    if mode == 1:
        amount = amount // (stats.luck - 1)
    elif mode == 2:
        amount = stats.marks[amount]
    elif mode == 3:
        return -1
    elif mode == 4:
        stats.marks[stats.luck - 2] = 1
    seen = False
    for each in TABLE:
        seen += each > amount or stats.angry
    for number in range(len(TABLE) - 1, -1, -1):
        if not 0 < TABLE[number] <= 2 and target is not target.side.members[0]:
            continue
        stats.marks[number % 2] ^= int(stats.angry) - stats.angry + bool(amount) << 1
    for _ in range(10):
        if roll(fight, target, "luck", stats.luck % 3, 6) < 6:
            break
    stats.inner.n, stats.angry = abs(stats.inner.n - amount) % 7, not stats.angry
    stats.luck += choose(fight, target, ASK, 0b11, stats.angry, amount)
    target.ac_bonus = -stats.inner.n // 2 + -stats.angry
    note(fight, "{0} {1.name} {2:no/yes}: {dice}", target.name, target, stats.angry)
    amount = max(0, amount - seen, min(stats.marks[0], stats.luck, 3)) if stats.most else stats.box.hidden.n"""
    rules = buckler.load_rules(mine(body, "ASK = Question('ask', ('no', 'yes'))"))
    for seed in range(10):
        simulated = buckler.simulate("party-3", "3 ogre", rules, n=1, seed=seed).creatures
        played = buckler.narrate("party-3", "3 ogre", rules, seed=seed).fighters
        assert [each.hp_left for each in simulated] == [each.hp for each in played]

    def simulate(mode):
        return lambda: buckler.simulate("ogre", "orc", rules, max_rounds=mode, seed=1)

    assert_refused(simulate(1), "ZeroDivisionError", "amount = amount // (stats.luck - 1)")
    assert_refused(simulate(2), "IndexError", "amount = stats.marks[amount]")
    assert_refused(simulate(3), "max(0, ...)", "def absorb(fight: Fight, target: Fighter, amount: int) -> int:")
    with pytest.raises(buckler.BucklerError, match=r"mine.py: in fight 0 of seed 1, an index is outside a list\[int\]"):
        simulate(4)()


def fickle(fight: Fight, fighter: Fighter) -> None:
    fighter.conditions = 0


def test_a_system_added_to_the_list_is_checked_too():
    SYSTEMS.append(replace(SYSTEMS[0], name="fickle", hooks=replace(SYSTEMS[0].hooks, open_turn=fickle)))
    try:
        with pytest.raises(buckler.BucklerError, match=f"line {fickle.__code__.co_firstlineno + 1}: no driver would"):
            buckler.narrate("ogre", "orc", "fickle")
    finally:
        SYSTEMS.pop()


@pytest.mark.parametrize("system", SYSTEMS, ids=lambda system: system.name)
def test_each_bundled_system_passes(system):
    assert len(check_system(system).records) == 3


def test_the_engines_own_rules_pass():
    """But for tactics' sums, which alone hold fractions."""
    sums = ceiling_needed, gain_of, gather_best, loss_later, rough_gain, size_up
    checker = Checker({*ANSWERS, *PRIMITIVES, *sums, *(getattr(hooks, name) for name in vars(SYSTEMS[0].hooks))})
    for rule in (run_days, *ANSWERS.values()):
        checker.check(rule)
    assert len(checker.done) > 150


def test_checking_needs_no_llvmlite():
    program = (
        f"import sys, buckler; buckler.narrate('ogre', 'orc', {str(EXAMPLE)!r}); sys.exit('llvmlite' in sys.modules)"
    )
    subprocess.run([sys.executable, "-c", program], check=True)
