"""A scene brought to life, as a fight that the engine can run."""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import lru_cache

from buckler.core import hooks
from buckler.core.moves import ON_DEATH, WHEN_HIT, Move
from buckler.core.state import Fighter
from buckler.core.tags import OUT, SLOWED, names_in
from buckler.creatures import Creature
from buckler.errors import BucklerError
from buckler.fight.ranks import step_in
from buckler.fight.rests import freshen
from buckler.muster import Muster
from buckler.table.asking import Asker
from buckler.table.scene import SIDES, Progress, Rules
from buckler.table.state import STATUSES, restore, restore_effects, state_of


class Cast:
    """A campaign's creatures by key, each read once, and converted once for each rule set."""

    def __init__(self, read: Callable[[str], Creature]) -> None:
        self.creature = lru_cache(maxsize=None)(read)
        self._muster = lru_cache(maxsize=4)(lambda text: Muster(Rules.model_validate_json(text).load()))

    def muster(self, rules: Rules) -> Muster:
        return replace(self._muster(rules.model_dump_json()), enlisted=[])


class Sitting:
    """Its fighters are made anew from the scene, so nothing survives an action but what the scene stores."""

    def __init__(self, cast: Cast, asker: Asker) -> None:
        self.cast, self.asker, self.scene = cast, asker, asker.scene
        self.reseat()

    def reseat(self) -> None:
        """After a change to the scene's seats or rules, which should follow `save`."""
        scene = self.scene
        self.muster = muster = self.cast.muster(scene.rules)
        self.rules = muster.rules
        self.fighters = {seat.id: muster.enlist(self.cast.creature(seat.creature), seat.name) for seat in scene.seats}
        self.asker.seats = {self.fighters[seat.id]: seat for seat in scene.seats}
        party, foes = ([self.fighters[seat.id] for seat in scene.side(side)] for side in SIDES)
        self.fight = fight = muster.fight(party, foes)
        fight.driver, fight.round = self.asker, scene.round
        for fighter, seat in self.asker.seats.items():
            hooks.prepare(fight, fighter)
            if seat.state:
                restore(fighter, seat.state, self.fighters)
            else:
                freshen(fight, fighter)
        for fighter, seat in self.asker.seats.items():
            if seat.state:
                restore_effects(muster, fighter, seat.state, self.fighters)
            if not fighter.tags & OUT:
                step_in(fighter)
        fight.first.unsorted = fight.second.unsorted = True
        fight.over = not (fight.first.up and fight.second.up)

    def save(self) -> None:
        ids = list(self.fighters)
        self.scene.round = self.fight.round
        for fighter, seat in self.asker.seats.items():
            seat.state = state_of(fighter, ids, seat.state)

    def __getitem__(self, who: int) -> Fighter:
        return self.fighters[self.scene.seat(who).id]

    def each(self, targets: Iterable[int]) -> list[Fighter]:
        return [self[who] for who in dict.fromkeys(targets)]

    def note(self, template: str, *values: object) -> None:
        self.asker.note(template, values)

    def between_fights(self) -> None:
        if self.scene.round:
            raise BucklerError("A fight is under way. End it first.")


def status_of(fighter: Fighter) -> str:
    return names_in(fighter.tags, STATUSES)[0] if fighter.tags & OUT else "standing"


def moves_of(fighter: Fighter) -> dict[str, Move]:
    """All that it can choose to do, the routine first, under names that differ."""
    moves: dict[str, Move] = {}
    seen: Counter[str] = Counter()
    for move in fighter.moves:
        if (move.strikes or move.outcomes) and move.cost not in (WHEN_HIT, ON_DEATH):
            seen[move.name] += 1
            moves[move.name if seen[move.name] == 1 else f"{move.name} ({seen[move.name]})"] = move
    return moves


def strikes_left(fighter: Fighter, name: str, move: Move, progress: Progress) -> list[str]:
    """The attacks of a move that it has yet to make this turn. Giving one up forfeits whichever is left last."""
    made = progress.made.get(name, [])
    if made and fighter.tags & SLOWED and not move.spell:
        return []
    left = list((Counter(strike.name for strike in move.strikes) - Counter(made)).elements())
    return left if len(left) > (fighter.given_up if move is fighter.routine else 0) else []
