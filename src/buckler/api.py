"""The Python interface. A side is a library name, a file or a creature, or a list of them; settings are keywords."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from buckler import simulator, solver
from buckler.creatures import Creature
from buckler.dayfile import read_day
from buckler.library import read_side, read_sides
from buckler.play import Played, checked_seed, play_day
from buckler.rulesets import SYSTEM_NAMES, RuleSet, load_each, loading
from buckler.rulesets.code import admit
from buckler.rulesets.loading import Rules
from buckler.setup import set_up_fight
from buckler.simulator import FIGHTS, DayResult, Simulation
from buckler.solver import Advice, Odds
from buckler.systems import BASELINE

Side = str | Path | Creature | Sequence[str | Path | Creature]


def load_rules(rules: Rules = BASELINE, settings: Mapping[str, Any] | None = None) -> RuleSet:
    """A system, a preset, a house-rule file or a Python file, which is run. `settings` are changed."""
    admit(rules)
    return loading.load_rules(rules, settings)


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


def compare(
    first: Side,
    second: Side,
    rules: Sequence[Rules] = SYSTEM_NAMES,
    *,
    n: int = FIGHTS,
    seed: int | None = None,
    threads: int | None = None,
    edition: str = "5e",
    **settings: Any,
) -> list[Simulation]:
    """`simulate` under each of several rule sets, with one seed. A setting goes to those that have it."""
    sides = read_sides(first, second, edition, seed := checked_seed(seed))
    each = load_each(map(load_rules, [rules] if isinstance(rules, str | os.PathLike) else rules), settings)
    return [simulator.simulate_fight(*sides, ruleset, n, seed, threads) for ruleset in each]


def odds(first: Side, second: Side, rules: Rules = BASELINE, *, edition: str = "5e", **settings: Any) -> Odds:
    """The exact odds of one attack and of a duel. Each side is one creature."""
    duellists = solver.duellists(read_side(first, edition), read_side(second, edition))
    return solver.duel_odds(*duellists, load_rules(rules, settings))


def advise(first: Side, second: Side, rules: Rules = BASELINE, *, edition: str = "5e", **settings: Any) -> Advice:
    """The first creature's options in a duel, ranked by its exact chance of winning."""
    duellists = solver.duellists(read_side(first, edition), read_side(second, edition))
    return solver.advise(*duellists, load_rules(rules, settings))


def simulate_day(
    path: str | os.PathLike[str],
    rules: Rules | None = None,
    *,
    n: int = FIGHTS,
    seed: int | None = None,
    threads: int | None = None,
    edition: str | None = None,
    **settings: Any,
) -> DayResult:
    """`n` runs of the day in a file."""
    admit(rules)
    plan = read_day(path, edition)
    return simulator.simulate_day(plan.party, plan.stages, plan.ruleset(rules, settings), n, seed, threads)
