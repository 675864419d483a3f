"""A run of fights by one party, with the score kept. A single fight is a day of one."""

from dataclasses import dataclass, field

from buckler.core.driver import note, often
from buckler.core.fields import Constant, Scratch
from buckler.core.flags import DEAD, FALLEN, FLED
from buckler.core.state import Fight, Fighter
from buckler.core.stream import start_of
from buckler.fight.rests import NO_REST, recover, rest, roll_hit_points
from buckler.fight.resuming import Resumption, resume
from buckler.fight.turns import play_out, start_fight


@dataclass(slots=True, eq=False)
class Encounter:
    name: Constant[str]
    fight: Constant[Fight]
    rest: Constant[int]  # that follows it
    endings: Scratch[list[int]]  # how often each side has won, then stalemates
    lengths: Scratch[list[int]]  # how often it has lasted each number of rounds
    deaths: Scratch[list[int]] = field(default_factory=lambda: [0])  # how often the first side has lost anyone


@dataclass(slots=True, eq=False)
class Day:
    encounters: Constant[tuple[Encounter, ...]]
    resumed: Constant[tuple[Resumption, ...]] = ()  # one if its only fight is under way
    number: Scratch[int] = 0  # of the run under way, to replay it if it fails


@often
def keep_score(fighter: Fighter) -> None:
    tally = fighter.tally
    tally.hp_lost += fighter.hp_at_start - max(fighter.hp, 0)
    tally.hp_left += max(fighter.hp, 0)
    tally.dropped += fighter.dropped
    tally.dead += fighter.status == DEAD
    tally.fled += fighter.status == FLED
    if fighter.full_durability:
        tally.armor_lost += fighter.durability_at_start - fighter.durability
        tally.armor_left += fighter.durability
        tally.armor_broken += fighter.durability == 0
    for left in fighter.slots:
        tally.slots_left += left


@often
def run_day(day: Day, seed: int, number: int) -> None:
    """The party goes on for as long as it wins. Everyone must be as they were set up."""
    position, day.number = start_of(seed, number), number
    for stage in range(len(day.encounters)):
        encounter = day.encounters[stage]
        fight = encounter.fight
        fight.stream = position
        if len(day.encounters) > 1:
            note(fight, "# Encounter {0}, {1.name}", stage + 1, encounter)
        if len(day.resumed):
            resume(fight, day.resumed[0])
        else:
            for fighter in fight.second.members if stage else fight.listed:
                if len(fighter.hp_dice):
                    roll_hit_points(fight, fighter)
            start_fight(fight)
        winner, fates = play_out(fight), 0
        for fighter in day.resumed[0].living if len(day.resumed) else fight.first.members:
            fates |= fighter.status
        encounter.deaths[0] += fates & (DEAD | FALLEN * (winner == 1)) != 0
        encounter.endings[winner] += 1
        encounter.lengths[fight.round] += 1
        for fighter in fight.listed:
            keep_score(fighter)
        if winner != 0 or not fight.first.up or stage + 1 == len(day.encounters):
            return
        recover(fight, fight.first)
        if encounter.rest != NO_REST:
            rest(fight, fight.first, encounter.rest)
        position = fight.stream
