"""Fights played with seeded dice, exactly as the simulator would play them."""

import itertools
import secrets
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from buckler import limits
from buckler.core.driver import Question
from buckler.core.flags import REVIVES
from buckler.core.state import STALEMATE, Fight, Fighter
from buckler.core.stream import face_at, further_face, seeded_pick, seeded_pool, seeded_roll
from buckler.creatures.omissions import Understated, understated
from buckler.dice import Pool
from buckler.errors import BucklerError, quoted
from buckler.fight.day import Day, run_day
from buckler.fight.describe import status_of
from buckler.play.log import Entry, Log
from buckler.shown import Shown

SEEDS = 1 << 63


def checked_seed(seed: int | None) -> int:
    """The seed given, or a fresh one that is short enough to type."""
    if seed is None:
        return secrets.randbelow(1_000_000)
    if not isinstance(seed, int) or not 0 <= seed < SEEDS:
        raise BucklerError(f"The seed should be a whole number from 0 to 2^63 - 1, not {quoted(seed)}.")
    return seed


@dataclass
class Narrator:
    """Rolls from the fight's seeded stream, leaves choices to tactics, and keeps a log."""

    fight: Fight
    log: Log
    rolls: int = 0
    dice: int = 0

    def roll(self, who: Fighter, purpose: str, count: int, sides: int, keep: int, low: int, high: int) -> int:
        self.rolls += 1
        self.dice += count
        self.log.rolled(count, sides, keep, [face_at(self.fight.stream, die, sides) for die in range(count)])
        return seeded_roll(self.fight, count, sides, keep)

    def roll_pool(self, who: Fighter, purpose: str, pool: Pool) -> int:
        def faces(die: int) -> Iterator[int]:
            for roll in itertools.count():
                self.dice += 1
                yield further_face(self.fight.stream, die, roll, pool.sides)

        self.rolls += 1
        self.log.thrown(pool, [pool.throw(faces(die)) for die in range(pool.count)])
        return seeded_pool(
            self.fight, pool.count, pool.sides, pool.keep, pool.explodes, pool.reroll, pool.once, pool.least
        )

    def pick(self, among: int) -> int:
        return seeded_pick(self.fight, among)

    def choose(self, who: Fighter, question: Question, allowed: int, usual: int, about: int) -> int:
        return usual

    def note(self, template: str, values: Sequence[object]) -> None:
        self.log.note(template, values)
        if len(self.log.entries) > limits.LOG_LINES:
            raise BucklerError(
                f"This is too long to narrate: the limit is {limits.LOG_LINES:,} lines. "
                "Use `buckler sim`, fewer creatures, or --set max_rounds=20."
            )


@dataclass(frozen=True)
class Survivor:
    name: str
    side: int
    hp: int
    max_hp: int
    durability: int
    full_durability: int
    state: str  # standing, dying, stable, down (but regenerating), dead, petrified or fled


@dataclass(frozen=True)
class Played(Shown):
    """One fight, or one day as far as it got. All but the log and the dice are of its last fight."""

    seed: int
    number: int
    winner: int | None  # 0 or 1; None for a stalemate
    rounds: int
    fights: int
    fighters: list[Survivor]
    log: list[Entry]
    rolls: int
    dice: int
    understated: list[Understated]

    def __str__(self) -> str:
        return "\n".join(map(str, self.log))


def _state(fighter: Fighter) -> str:
    status = status_of(fighter)
    return "down" if status == "stable" and fighter.flags & REVIVES else "dead" if status == "slain" else status


def play_day(day: Day, seed: int, number: int = 0, log: Log | None = None) -> Played:
    """Play run `number` of the simulation that has this seed. `day` must not have been played before."""
    if not 0 <= number < limits.FIGHTS:
        raise BucklerError(f"A fight's number is from 0 to {limits.FIGHTS - 1:,}, not {quoted(number)}.")
    log = log or Log()
    narrators = [Narrator(encounter.fight, log) for encounter in day.encounters]
    for narrator in narrators:
        narrator.fight.driver = narrator
    run_day(day, seed, number)
    fought = [encounter for encounter in day.encounters if any(encounter.endings)]
    fight, winner = fought[-1].fight, fought[-1].endings.index(1)
    fighters = [
        Survivor(
            each.name, side, max(each.hp, 0), each.max_hp, each.durability, each.full_durability,
            _state(each),
        )
        for side, members in enumerate((fight.first.members, fight.second.members))
        for each in members
    ]  # fmt: skip
    rolls, dice = sum(each.rolls for each in narrators), sum(each.dice for each in narrators)
    return Played(
        seed,
        number,
        None if winner == STALEMATE else winner,
        fight.round,
        len(fought),
        fighters,
        log.entries,
        rolls,
        dice,
        understated(*([each.creature for each in side.members] for side in (fight.first, fight.second))),
    )
