"""A creature's options against one foe, ranked by its chance of winning."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from typing import Any

from buckler.core.actions import Action
from buckler.core.state import Fight
from buckler.creatures import Creature
from buckler.rulesets import RuleSet
from buckler.shown import Shown
from buckler.solver.averages import Averages, by_averages
from buckler.solver.duels import solve_duel
from buckler.solver.explorer import TooLarge
from buckler.solver.lineup import action_of, drawn_up, is_plain
from buckler.solver.results import solve_what_it_can
from buckler.systems.study import Keys

MOST_SECONDS = 8  # for each option


@dataclass(frozen=True)
class Option:
    name: str
    keys: Keys  # what to put in the creature's file to take it
    current: bool
    wins: float
    loses: float
    stalemate: float
    mean_rounds: float
    damage_taken: float
    averages: Averages | None  # under a system whose post weighs them so


@dataclass(frozen=True)
class Advice(Shown):
    """For the first creature, while the second keeps to its own ways."""

    options: list[Option]  # the best first
    too_large: list[str]  # those that could not be solved exactly

    def as_json(self) -> dict[str, Any]:
        return asdict(self)


def _with(creature: Creature, keys: Keys) -> Creature:
    for key, value in keys.items():
        table, name = key.split(".")
        creature = creature.model_copy(update={table: getattr(creature, table).model_copy(update={name: value})})
    return creature


def _weapons(action: Action) -> str:
    counts = Counter(attack.name for attack in action.attacks)
    return " and ".join(name if count == 1 else f"{name} x{count}" for name, count in counts.items()) or "no attack"


def _duels(first: Creature, second: Creature, rules: RuleSet, simple: bool) -> Iterator[tuple[str, Keys, bool, Fight]]:
    """Each tactic with its usual weapons, then each other weapon with its usual tactic."""
    usual, _ = drawn_up(first, second, rules, simple=simple)
    fighter, found = usual.listed[0], False
    stats, weapons = repr(fighter.stats), _weapons(action_of(fighter))
    tactics = rules.system.study.options
    for name, keys in tactics(fighter, len(action_of(usual.listed[1]).attacks)) if tactics else ():
        fight, _ = drawn_up(_with(first, keys), second, rules, simple=simple)
        current = repr(fight.listed[0].stats) == stats
        found |= current
        yield name, keys, current, fight
    if not found:
        yield f"as it is, with {weapons}" if tactics else weapons, {}, True, usual
    others = {_weapons(action): number for number, action in enumerate(fighter.form.actions) if is_plain(action)}
    for name, number in others.items():
        if name != weapons:
            yield name, {}, False, drawn_up(first, second, rules, number, simple)[0]


def advise(first: Creature, second: Creature, rules: RuleSet) -> Advice:
    """Every option leaves out the same features as the odds do."""
    options, too_large = [], []
    try:
        *_, usual, simple = solve_what_it_can(first, second, rules, MOST_SECONDS)
    except TooLarge:
        usual, simple = None, True
    for name, keys, current, fight in _duels(first, second, rules, simple):
        try:
            duel = usual if usual and current else solve_duel(fight, rules.system.wears_evenly, MOST_SECONDS)
        except TooLarge:
            too_large.append(name)
            continue
        averages = by_averages(fight) if rules.system.study.by_averages else None
        options.append(
            Option(name, keys, current, *duel.wins, duel.stalemate, duel.mean_rounds, duel.damage_taken[0], averages)
        )
    options.sort(
        key=lambda each: (-round(each.wins, 9), round(each.loses, 9), round(each.damage_taken, 6), -each.current)
    )
    return Advice(options, too_large)
