"""A fight that is under way, played out many times: how it is likely to end, and which move is best."""

from collections.abc import Sequence
from typing import NamedTuple

from buckler.core.actions import NOTHING, Action, Attack
from buckler.core.driver import give_up
from buckler.core.flags import DEAD
from buckler.core.state import Fight, Fighter
from buckler.errors import BucklerError
from buckler.fight.budget import legal_moves
from buckler.fight.day import Day, Encounter
from buckler.fight.rests import NO_REST
from buckler.fight.resuming import AS_USUAL, NO_MOVE, Resumption
from buckler.rulesets import RuleSet

RUNS = 6_000  # for one choice of move


class Outlook(NamedTuple):
    """As shares of the runs."""

    wins: float  # of the first side
    losses: float
    deaths: float  # somebody on the first side dies, or is left lying after a defeat
    health: float  # the share of the first side's hit points that is left


class Advice(NamedTuple):
    move: Action | None  # to be followed by the usual tactics. None ends the turn
    wins: float  # of the mover's side, with that move
    usual_wins: float
    is_usual: bool = False  # nothing was found to beat the usual tactics, so `move` means nothing


class Lookahead:
    """A copy of the fight as it stands. Once it is made, the fight may go on, and another thread may use this."""

    def __init__(
        self,
        fight: Fight,
        rules: RuleSet,
        waiting: Sequence[Fighter],
        turn: Fighter | None,
        attacks: Sequence[Attack] = (),
        delayed: Sequence[Fighter] = (),
    ) -> None:
        """`waiting` are those yet to have a turn this round, in order, besides the one whose `turn` has begun."""
        from buckler.simulator.layout import Image

        self.living = tuple(each for each in fight.first.members if not each.status & DEAD)
        self._from = Resumption(tuple(waiting), (turn,) if turn else (), tuple(attacks), tuple(delayed), self.living)
        self._encounter = Encounter("", fight, NO_REST, [0, 0, 0], [0] * (max(fight.max_rounds, fight.round) + 1))
        before = fight.silent, fight.stream
        fight.silent, fight.stream = True, 0
        self._image = Image(Day((self._encounter,), (self._from,)))
        fight.silent, fight.stream = before
        self._memory, self._outside, self._runs = self._image.copy(), rules.outside, 0
        self._full_hp = sum(each.max_hp for each in self.living) or 1
        self._hp_left = [self._image.field(self._memory, each.tally, "hp_left") for each in self.living]
        self._second = bool(turn and turn.side is fight.second)
        self._actions = turn.form.actions if turn else ()
        self._moves = [self._actions.index(move.action) for move in legal_moves(turn)] if turn else []

    def outlook(self, runs: int, seed: int = 0, move: int = AS_USUAL, target: int = AS_USUAL) -> Outlook:
        """`move` is the place among the mover's actions of one to take first, and `target` one in the fight's list."""
        from buckler.simulator.kernel import FailedCheck, kernel

        image, memory, fight = self._image, self._memory, self._encounter.fight
        endings, deaths = image.numbers(memory, self._encounter.endings), image.numbers(memory, self._encounter.deaths)
        endings[:] = deaths[:] = 0
        image.field(memory, self._from, "move")[0] = move
        image.field(memory, self._from, "target")[0] = target
        for each in self._hp_left:
            each[0] = 0
        try:
            kernel(self._outside)(*image.addresses(memory), seed, self._runs, runs)
        except FailedCheck as error:
            raise BucklerError(f"The rules fail as the fight goes on: {error}. `buckler sim` says where.") from None
        if (culprit := image.record_at(memory, int(image.field(memory, fight.halt, "culprit")[0]))) is not NOTHING:
            give_up(fight, culprit)
        self._runs += runs
        health = sum(int(each[0]) for each in self._hp_left) / self._full_hp
        return Outlook(int(endings[0]) / runs, int(endings[1]) / runs, int(deaths[0]) / runs, health / runs)

    def wins(self, move: int, runs: int, seed: int) -> float:
        outlook = self.outlook(runs, seed, move)
        return outlook.losses if self._second else outlook.wins

    def advise(self, runs: int = RUNS, seed: int = 0) -> Advice:
        """Each pass drops the worse half of the moves. The chances are from fresh runs, which luck cannot flatter."""
        won = dict.fromkeys([*self._moves, NO_MOVE], 0.0)
        passes = len(won).bit_length()
        usual = 0.0
        for _ in range(passes):
            each = max(1, runs // (passes * (len(won) + 1)))
            usual += each * self.wins(AS_USUAL, each, seed)
            won = {move: so_far + each * self.wins(move, each, seed) for move, so_far in won.items()}
            won = dict(sorted(won.items(), key=lambda item: -item[1])[: (len(won) + 1) // 2])
        best, most = next(iter(won.items()))
        usual_wins = self.wins(AS_USUAL, runs // 4 + 1, seed)
        if most <= usual:
            return Advice(None, usual_wins, usual_wins, is_usual=True)
        return Advice(
            None if best == NO_MOVE else self._actions[best], self.wins(best, runs // 4 + 1, seed), usual_wins
        )
