"""Dropping, dying and getting up again, by edition."""

from buckler.core.driver import ask_roll, note, often
from buckler.core.rolls import d20
from buckler.core.state import FIFTH, THIRD, Fight, Fighter
from buckler.core.tags import BUSY, CANNOT_HEAL, DEAD, DYING, FALLEN, LASTING, OUT, PRONE, STABLE
from buckler.fight.lasting import forget_effects, release
from buckler.fight.ranks import step_in, step_out

THIRD_EDITION_DEATH = -10


@often
def put_out(fight: Fight, fighter: Fighter, state: int) -> None:
    """Take a fighter out of the fight: DYING, STABLE, DEAD or FLED."""
    if not fighter.tags & OUT:
        step_out(fight, fighter)
    if fighter.sustained:
        release(fight, fighter, True)
    if fighter.tags & LASTING and not state & FALLEN:
        forget_effects(fighter)
    fighter.tags = fighter.tags & ~(OUT | BUSY) | state | (BUSY if state & FALLEN else 0)


@often
def die(fight: Fight, fighter: Fighter) -> None:
    note(fight, "{0} dies", fighter)
    fighter.dropped = True
    put_out(fight, fighter, DEAD)


def drop(fight: Fight, fighter: Fighter, critical: bool) -> None:
    """A character, or a monster that regenerates, is hurt to 0 hit points or below."""
    was_down = fighter.tags & FALLEN != 0
    fighter.dropped = True
    if fighter.edition != THIRD:
        overkill = -fighter.hp
        fighter.hp = 0
        if not fighter.revives and (fighter.edition != FIFTH or overkill >= fighter.max_hp):
            die(fight, fighter)
            return
    elif fighter.hp <= THIRD_EDITION_DEATH and not fighter.revives:
        die(fight, fighter)
        return
    if not fighter.tags & DYING:
        fighter.death_successes = fighter.death_failures = 0
    if not was_down:
        note(fight, "{0} drops", fighter)
    if fighter.hp < 0:
        note(fight, "{0} is below 0: {1} hp", fighter, fighter.hp)
    bleeds = not fighter.revives and (fighter.edition == FIFTH or fighter.hp < 0)
    put_out(fight, fighter, DYING if bleeds else STABLE)
    if was_down and bleeds and fighter.edition == FIFTH:
        fail_death_saves(fight, fighter, 2 if critical else 1)


def fail_death_saves(fight: Fight, fighter: Fighter, failures: int) -> None:
    fighter.death_failures += failures
    note(fight, "{0} is nearer death: {1} of 3 death saves failed", fighter, min(3, fighter.death_failures))
    if fighter.death_failures >= 3:
        die(fight, fighter)


def stabilise(fight: Fight, fighter: Fighter) -> None:
    note(fight, "{0} is stable", fighter)
    put_out(fight, fighter, STABLE)


def cling_to_life(fight: Fight, fighter: Fighter) -> None:
    """A dying character's turn."""
    if fighter.edition == THIRD:
        chance = ask_roll(fight, fighter, "stabilise", 1, 100, 0, 10, 11)
        note(fight, "* {0} {1:loses a hit point/stops bleeding}: {dice} against 10%", fighter, chance <= 10)
        if chance <= 10:
            stabilise(fight, fighter)
        else:
            fighter.hp -= 1
            drop(fight, fighter, False)
        return
    face = d20(fight, fighter, "death save", 0, 1, 20)
    note(fight, "* {0} {1:fails/makes} a death save: {dice}", fighter, face >= 10)
    if face == 20:
        heal(fight, fighter, 1)
    elif face < 10:
        fail_death_saves(fight, fighter, 2 if face == 1 else 1)
    else:
        fighter.death_successes += 1
        if fighter.death_successes >= 3:
            stabilise(fight, fighter)


def heal(fight: Fight, fighter: Fighter, amount: int) -> None:
    if fighter.tags & DEAD:
        return
    if fighter.tags & CANNOT_HEAL:
        note(fight, "{0} cannot regain hit points", fighter)
        return
    before = fighter.hp
    fighter.hp = max(before, min(fighter.max_hp, before + amount))
    fighter.tally.healed += max(fighter.hp, 0) - max(before, 0)
    note(fight, "{0} regains {1} hp: {dice:, }now {2} of {3}", fighter, fighter.hp - before, fighter.hp, fighter.max_hp)
    if fighter.tags & FALLEN and fighter.hp > 0:
        get_up(fight, fighter)
    elif fighter.tags & DYING and amount:
        stabilise(fight, fighter)


def get_up(fight: Fight, fighter: Fighter) -> None:
    note(fight, "{0} is back in the fight", fighter)
    fighter.tags = fighter.tags & ~OUT | fighter.traits | PRONE & ~fighter.condition_immune
    step_in(fighter)
    fighter.foes.unsorted = True
