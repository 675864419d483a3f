"""How many more fights a side would win if it looked ahead at each move, in place of the usual tactics."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from buckler.core.flags import CANNOT_ACT
from buckler.core.state import Fight, Fighter
from buckler.core.stream import start_of
from buckler.creatures import Creature
from buckler.fight.budget import legal_moves
from buckler.fight.order import next_up
from buckler.fight.tactics.choosing import act, perform
from buckler.fight.turns import close_turn, start_fight, start_turn
from buckler.play.log import Log
from buckler.play.seeded import Narrator
from buckler.rulesets import RuleSet
from buckler.setup import set_up_fight
from buckler.simulator.lookahead import RUNS, Advice, Lookahead

SETTLED = 0.005  # with a chance this near 0 or 1, the rest of the fight has nothing to gain


class Choice(NamedTuple):
    """One where looking ahead overruled the tactics. `fighter` is as it stood, until the next is asked for."""

    fight: Fight
    fighter: Fighter
    advice: Advice

    @property
    def gain(self) -> float:
        return self.advice.wins - self.advice.usual_wins


def choices(
    first: Sequence[Creature], second: Sequence[Creature], rules: RuleSet, side: int, seed: int, runs: int = RUNS
) -> Iterator[Choice]:
    """Play one fight, with side 0 or 1 looking ahead.

    On average their gains add up to what it adds to its chance of winning, with far less noise than counting wins.
    """
    fight = set_up_fight(first, second, rules).encounters[0].fight
    fight.driver, fight.stream = Narrator(fight, Log()), start_of(seed, 0)
    start_fight(fight)
    while not fight.over and (fight.waiting or fight.round < fight.max_rounds):
        start_turn(fight, fighter := next_up(fight))
        while fighter.side is (fight.first, fight.second)[side] and _has_a_choice(fight, fighter):
            advice = Lookahead(fight, rules, fight.waiting[::-1], fighter).advise(runs, fight.stream >> 1)
            if max(advice.wins, advice.usual_wins) < SETTLED or advice.usual_wins > 1 - SETTLED:
                return
            if advice.is_usual:
                act(fight, fighter)
                break
            yield Choice(fight, fighter, advice)
            if advice.move is None:
                break
            perform(fight, fighter, advice.move)
        else:
            act(fight, fighter)
        close_turn(fight, fighter)


def _has_a_choice(fight: Fight, fighter: Fighter) -> bool:
    able = not (fight.over or fighter.flags & CANNOT_ACT)
    return able and any(move.action is not fighter.form.routine for move in legal_moves(fighter))
