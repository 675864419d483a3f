"""The Python interface. A side is a name, a file, a creature or a dict, or a list of them; settings are keywords."""

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial, wraps
from typing import Any, ParamSpec, TypeVar

from pydantic import TypeAdapter

from buckler import simulator, solver
from buckler.creatures import Creature
from buckler.dayfile import read_day
from buckler.errors import BucklerError, quoted
from buckler.lab.comparison import Compared, Comparison, title_of
from buckler.library import read_side, read_sides
from buckler.library.sides import Spec
from buckler.play import Played, checked_seed, play_day
from buckler.rulesets import SYSTEM_NAMES, RuleSet, load_each, loading
from buckler.rulesets.code import admit
from buckler.rulesets.loading import Rules
from buckler.schema import checked
from buckler.setup import set_up_fight
from buckler.simulator import FIGHTS, DayResult, Simulation
from buckler.solver import Advice, Odds
from buckler.systems import BASELINE

Side = Spec | Sequence[Spec]
P = ParamSpec("P")
T = TypeVar("T")
_CHECKED_LATER = ("edition", "party")


def with_plain_keywords(call: Callable[P, T]) -> Callable[P, T]:
    """Checks the keywords that are numbers or words, and takes NumPy's numbers as Python's."""
    kinds = {name: call.__annotations__[name] for name in call.__kwdefaults__ or () if name not in _CHECKED_LATER}

    @wraps(call)
    def checking(*given: P.args, **keywords: P.kwargs) -> T:
        for name in kinds.keys() & keywords.keys():
            keywords[name] = checked(partial(TypeAdapter(kinds[name]).validate_python, keywords[name]), name)
        return call(*given, **keywords)

    return checking


def several(rules: Rules | Iterable[Rules]) -> list[Rules]:
    return [rules] if isinstance(rules, str | os.PathLike | RuleSet | Mapping) else list(rules)


def creature(name: Spec, /, edition: str = "5e", **changes: Any) -> Creature:
    """One from the library, a file or a dict, with any keys of the creature format changed."""
    first, *others = read_side(name, edition)
    if others:
        raise BucklerError(f"{quoted(name)} is {len(others) + 1} creatures. Name one, or use it as a side.")
    return first.edited(**changes) if changes else first


def load_rules(rules: Rules = BASELINE, settings: Mapping[str, Any] | None = None) -> RuleSet:
    """A system, a preset, a house-rule file or a dict of its keys, or a Python file, which is run."""
    admit(rules)
    return loading.load_rules(rules, settings)


@with_plain_keywords
def narrate(
    first: Side,
    second: Side,
    rules: Rules = BASELINE,
    *,
    seed: int | None = None,
    number: int = 0,
    edition: str = "5e",
    **settings: Any,
) -> Played:
    """One fight with its log. It is fight `number` of the simulation that has the same seed."""
    sides = read_sides(first, second, edition, seed := checked_seed(seed))
    return play_day(set_up_fight(*sides, load_rules(rules, settings)), seed, number)


@with_plain_keywords
def simulate(
    first: Side,
    second: Side,
    rules: Rules = BASELINE,
    *,
    n: int = FIGHTS,
    seed: int | None = None,
    threads: int | None = None,
    edition: str = "5e",
    **settings: Any,
) -> Simulation:
    """`n` fights. The same seed gives the same result on any number of threads."""
    sides = read_sides(first, second, edition, seed := checked_seed(seed))
    return simulator.simulate_fight(*sides, load_rules(rules, settings), n, seed, threads)


@with_plain_keywords
def compare(
    first: Side,
    second: Side,
    rules: Rules | Sequence[Rules] = SYSTEM_NAMES,
    *,
    n: int = FIGHTS,
    seed: int | None = None,
    threads: int | None = None,
    edition: str = "5e",
    **settings: Any,
) -> Compared:
    """`simulate` under each of several rule sets, with one seed. A setting goes to those that have it."""
    sides = read_sides(first, second, edition, seed := checked_seed(seed))
    each = load_each(map(load_rules, several(rules)), settings)
    results = [simulator.simulate_fight(*sides, ruleset, n, seed, threads) for ruleset in each]
    return Compared(Comparison(title_of(*sides), *sides, each, results))


def odds(first: Side, second: Side, rules: Rules = BASELINE, *, edition: str = "5e", **settings: Any) -> Odds:
    """The exact odds of one attack and of a duel. Each side is one creature."""
    duellists = solver.duellists(read_side(first, edition), read_side(second, edition))
    return solver.duel_odds(*duellists, load_rules(rules, settings))


def advise(first: Side, second: Side, rules: Rules = BASELINE, *, edition: str = "5e", **settings: Any) -> Advice:
    """The first creature's options in a duel, ranked by its exact chance of winning."""
    duellists = solver.duellists(read_side(first, edition), read_side(second, edition))
    return solver.advise(*duellists, load_rules(rules, settings))


@with_plain_keywords
def simulate_day(
    path: str | os.PathLike[str],
    rules: Rules | None = None,
    *,
    party: Side | None = None,
    n: int = FIGHTS,
    seed: int | None = None,
    threads: int | None = None,
    edition: str | None = None,
    **settings: Any,
) -> DayResult:
    """`n` runs of the day in a file. `party` takes the place of its own."""
    admit(rules)
    if not isinstance(path, str | os.PathLike):
        raise BucklerError(f"a day is the path of a day file, not {quoted(path)}.")
    plan = read_day(path, edition)
    ours = plan.party if party is None else read_side(party, edition or plan.party[0].edition)
    return simulator.simulate_day(ours, plan.stages, plan.ruleset(rules, settings), n, seed, threads)
