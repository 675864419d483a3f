"""What each creature has done and lost in a fight. It is part of the scene, so undo and redo carry it along."""

from collections.abc import Mapping
from typing import NamedTuple

from buckler.core.actions import ROUND, TURN
from buckler.core.state import Fighter, Tally
from buckler.creatures.experience import xp_for
from buckler.fight.describe import status_of
from buckler.table.scene import SIDES, Scene, Score, Seat, Summary

Seats = Mapping[Fighter, Seat]


class Mark(NamedTuple):
    """A fighter as it stood when the score was last kept."""

    hp: int
    full_hp: int
    durability: int
    supplies: dict[str, int]

    @classmethod
    def of(cls, fighter: Fighter) -> "Mark":
        supplies = {f"level {level} slot": left for level, left in enumerate(fighter.slots) if level}
        for each in fighter.counters:
            if each.shown and each.start and each.per not in (ROUND, TURN):
                supplies[each.name] = each.left
        return cls(max(fighter.hp, 0), fighter.full_hp, fighter.durability, supplies)


class Scorer:
    def __init__(self, scene: Scene, seats: Seats) -> None:
        self.scene, self.seats = scene, seats
        self._start()

    def _start(self) -> None:
        self.turn, self.marks = self.scene.turn, {fighter: Mark.of(fighter) for fighter in self.seats}
        for fighter in self.seats:
            fighter.tally = Tally()

    def keep_score(self) -> None:
        """Add what has happened since it was last kept."""
        if self.scene.round:
            lost = {fighter: self._losses(fighter, seat) for fighter, seat in self.seats.items()}
            for side in SIDES:
                self._credit(side, sum(n for fighter, n in lost.items() if self.seats[fighter].side != side))
        self._start()

    def _score(self, seat: Seat) -> Score:
        score = self.scene.scores.setdefault(seat.id, Score(name=seat.name, side=seat.side))
        score.name, score.side = seat.name, seat.side
        return score

    def _losses(self, fighter: Fighter, seat: Seat) -> int:
        """Gives the hit points among them. A new maximum is no wound."""
        before, now, score = self.marks[fighter], Mark.of(fighter), self._score(seat)
        drop = before.hp - now.hp
        taken = max(0, min(drop, drop + now.full_hp - before.full_hp) + fighter.tally.healed)
        score.taken += taken
        score.healed += fighter.tally.healed
        score.worn += max(0, before.durability - now.durability)
        for name, left in now.supplies.items():
            if (spent := before.supplies[name] - left) > 0:
                score.spent[name] = score.spent.get(name, 0) + spent
        return taken

    def _credit(self, side: str, damage: int) -> None:
        """To those who dealt it. What the game master dealt by hand goes to whoever's turn it is."""
        ours = {fighter: seat for fighter, seat in self.seats.items() if seat.side == side}
        for fighter, seat in ours.items():
            self._score(seat).dealt += (dealt := min(fighter.tally.dealt, damage))
            damage -= dealt
        for seat in ours.values():
            self._score(seat).dealt += damage * (seat.id == self.turn == self.scene.turn)

    def note_fate(self, fighter: Fighter) -> None:
        """As it leaves the table, or the fight ends."""
        if self.scene.round:
            score, party = (
                self._score(seat := self.seats[fighter]),
                [each.creature for each, its in self.seats.items() if its.side == "party"],
            )
            score.state, score.character = status_of(fighter), fighter.character
            score.xp = xp_for(party, [fighter.creature]) if party and seat.side == "foes" else 0

    def sum_up(self) -> None:
        for fighter in self.seats:
            self.note_fate(fighter)
        scene = self.scene
        scene.summary = Summary(fight=scene.fights, rounds=scene.round, scores=[*scene.scores.values()])
        scene.scores = {}
