"""A run of fights by one party, with the score kept. A single fight is a day of one."""

from dataclasses import dataclass

from buckler.core.driver import note, often
from buckler.core.state import Fight, Fighter
from buckler.core.stream import start_of
from buckler.core.tags import BUSY, DEAD, FLED
from buckler.fight.rests import NO_REST, end_effects, freshen, recover, rest
from buckler.fight.rounds import run_fight


@dataclass(slots=True, eq=False)
class Encounter:
    name: str
    fight: Fight
    rest: int  # that follows it
    endings: list[int]  # how often each side has won, then stalemates
    lengths: list[int]  # how often it has lasted each number of rounds


@dataclass(slots=True, eq=False)
class Day:
    encounters: list[Encounter]


@often
def keep_score(fighter: Fighter) -> None:
    tally = fighter.tally
    tally.hp_lost += fighter.hp_at_start - max(fighter.hp, 0)
    tally.hp_left += max(fighter.hp, 0)
    tally.dropped += fighter.dropped
    tally.dead += fighter.tags & DEAD != 0
    tally.fled += fighter.tags & FLED != 0
    if fighter.full_durability:
        tally.armor_lost += fighter.durability_at_start - fighter.durability
        tally.armor_left += fighter.durability
        tally.armor_broken += fighter.durability == 0
    if fighter.traits & BUSY:
        for left in fighter.slots:
            tally.slots_left += left


@often
def run_day(day: Day, seed: int, number: int) -> None:
    """The party goes on for as long as it wins."""
    position = start_of(seed, number)
    for stage in range(len(day.encounters)):
        encounter = day.encounters[stage]
        fight = encounter.fight
        fight.stream = position
        if len(day.encounters) > 1:
            note(fight, "# Encounter {0}, {1.name}", stage + 1, encounter)
        for fighter in fight.second.members if stage else fight.listed:
            freshen(fight, fighter)
        winner = run_fight(fight)
        encounter.endings[winner] += 1
        encounter.lengths[fight.round] += 1
        for fighter in fight.listed:
            keep_score(fighter)
        if winner != 0 or not fight.first.up or stage + 1 == len(day.encounters):
            end_effects(fight)
            return
        recover(fight, fight.first)
        if encounter.rest != NO_REST:
            rest(fight, fight.first, encounter.rest)
        position = fight.stream


@often
def run_days(day: Day, seed: int, first: int, count: int) -> None:
    for number in range(first, first + count):
        run_day(day, seed, number)
