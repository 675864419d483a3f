"""All the odds of a duel between two creatures."""

from dataclasses import asdict, dataclass
from typing import Any

from buckler.core.actions import Attack
from buckler.core.flags import CANNOT_ACT
from buckler.core.state import Fight, Fighter
from buckler.creatures import Creature
from buckler.creatures.omissions import Understated, understated
from buckler.fight.budget import attacks_allowed
from buckler.fight.order import open_new_round
from buckler.fight.turns import open_fight, start_turn
from buckler.rulesets import RuleSet
from buckler.shown import Shown
from buckler.solver.attacks import AttackOdds, hit_from, odds_from
from buckler.solver.duels import MOST_SECONDS, DuelOdds, solve_duel
from buckler.solver.explorer import Explorer, TooLarge, exploring
from buckler.solver.lineup import action_of, drawn_up, features_in, is_simple, never_modelled
from buckler.solver.stages import Spread, then
from buckler.solver.states import AS_IT_STANDS

WHOLE_SECONDS = 2  # for a duel with all its features, before it is tried without the costly ones

NO_ATTACK = AttackOdds("no attack", 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, {0: 1.0}, {0: 1.0}, {})


@dataclass(frozen=True)
class Odds(Shown):
    """Chances are from 0 to 1, and exact for the creatures less what is `left_out` and `not_modelled`."""

    names: tuple[str, str]
    rules: str
    system: str
    left_out: dict[str, list[str]]  # by creature: what `sim` plays and the solver does not
    not_modelled: dict[str, list[str]]  # and what neither does
    understated: list[Understated]  # the sides of which that is much
    caveat: str
    attack: AttackOdds  # the first creature's first, on the second at full strength
    duel: DuelOdds

    def as_json(self) -> dict[str, Any]:
        return asdict(self)


def _open_round(fight: Fight, attacker: Fighter) -> None:
    """The odds of one attack are wanted for the run of a fight, when its target is no longer flat-footed."""
    open_new_round(fight)
    for foe in attacker.foes.members:
        foe.last_turn = fight.round


def first_turn(explorer: Explorer, fighter: Fighter) -> Spread:
    """The ways that it could start, were a fighter from `drawn_up` to go first."""
    opened = then(explorer, explorer.outcomes(AS_IT_STANDS, open_fight), _open_round, fighter)
    return then(explorer, opened, start_turn, fighter)


def _opening(explorer: Explorer, attacker: Fighter) -> tuple[Spread, Attack | None]:
    """How its first turn could start, and its first attack if it can make one."""
    start, action = first_turn(explorer, attacker), action_of(attacker)
    counts = then(explorer, start, lambda _: attacks_allowed(attacker, action) or attacker.flags & CANNOT_ACT)
    able = any(count for count, _ in counts)
    return start, next((attack for attack in action.attacks if able and not attack.needs), None)


def opening_attack(fight: Fight, place: int, defences: bool = True) -> AttackOdds:
    """The first attack of one of the fighters from `drawn_up`, were it to go first."""
    attacker, target = fight.listed[place], fight.listed[1 - place]
    with exploring(fight) as explorer:
        start, attack = _opening(explorer, attacker)
        return odds_from(explorer, start, attacker, target, attack, defences) if attack else NO_ATTACK


def opening_hit(fight: Fight) -> float:
    """Only the `hit` of the first fighter's."""
    attacker, target = fight.listed
    with exploring(fight) as explorer:
        start, attack = _opening(explorer, attacker)
        return hit_from(explorer, start, attacker, target, attack) if attack else NO_ATTACK.hit


def solve_what_it_can(
    first: Creature, second: Creature, rules: RuleSet, most_seconds: float
) -> tuple[Fight, dict[str, list[str]], DuelOdds, bool]:
    """The duel, what is left out of it, its odds, and whether it had to be `simple`."""
    fight, left_out = drawn_up(first, second, rules)
    simple = all(feature.house_rule or is_simple(feature) for feature in features_in(fight))
    try:
        seconds = most_seconds if simple else min(most_seconds, WHOLE_SECONDS)
        return fight, left_out, solve_duel(fight, rules.system.wears_evenly, seconds, last_try=simple), False
    except TooLarge:
        if simple:
            raise
    fight, left_out = drawn_up(first, second, rules, simple=True)
    return fight, left_out, solve_duel(fight, rules.system.wears_evenly, most_seconds), True


def duel_odds(first: Creature, second: Creature, rules: RuleSet, most_seconds: float = MOST_SECONDS) -> Odds:
    """Raises `TooLarge`, before the long part, if that would take more than about `most_seconds`."""
    fight, left_out, duel, _ = solve_what_it_can(first, second, rules, most_seconds)
    return Odds(
        names=(fight.listed[0].name, fight.listed[1].name),
        rules=rules.name,
        system=rules.system_name,
        left_out=left_out,
        not_modelled=never_modelled(fight),
        understated=understated([first], [second]),
        caveat=rules.caveat,
        attack=opening_attack(fight, 0),
        duel=duel,
    )
