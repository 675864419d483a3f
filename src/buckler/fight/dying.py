"""Dropping, dying and getting up again, by edition."""

from buckler.core.actions import NO_SAVE
from buckler.core.driver import ask_roll, note, often
from buckler.core.events import ON_DIES, ON_DROPS, ON_HEALED, edge_of, fire
from buckler.core.flags import DEAD, DYING, FALLEN, GONE, NO_HEALING, REVIVES, STABLE
from buckler.core.rolls import d20
from buckler.core.state import FIFTH, THIRD, Fight, Fighter
from buckler.fight.lasting import PRONE, forget_effects, give_conditions, release, work_out
from buckler.fight.ranks import step_in, step_out
from buckler.fight.saves import sway_save

THIRD_EDITION_DEATH = -10


@often
def put_out(fight: Fight, fighter: Fighter, status: int) -> None:
    """Take a fighter out of the fight: DYING, STABLE, DEAD or FLED."""
    before = fighter.status
    if not before:
        step_out(fight, fighter)
    fighter.status = status
    fighter.flags |= status
    if (before | status) & FALLEN or fighter.sustained or len(fighter.borne):
        let_go(fight, fighter)


def let_go(fight: Fight, fighter: Fighter) -> None:
    if fighter.status & GONE:
        forget_effects(fighter)
    else:
        work_out(fighter)
    if fighter.sustained:
        release(fight, fighter, True, 0)


@often
def die(fight: Fight, fighter: Fighter, killer: Fighter) -> None:
    note(fight, "{0} dies", fighter)
    fighter.dropped = True
    put_out(fight, fighter, DEAD)
    fire(fight, ON_DIES, fighter, killer)


def drop(fight: Fight, fighter: Fighter, source: Fighter, critical: bool) -> None:
    """One that lingers is hurt to 0 hit points or below."""
    was_down, revives = fighter.status & FALLEN != 0, fighter.flags & REVIVES != 0
    fighter.dropped = True
    if fighter.edition == THIRD:
        dead = fighter.hp <= THIRD_EDITION_DEATH
    else:
        dead = fighter.edition != FIFTH or -fighter.hp >= fighter.max_hp
        fighter.hp = 0
    if dead and not revives:
        die(fight, fighter, source)
        return
    if not fighter.status & DYING:
        fighter.death_successes = fighter.death_failures = 0
    if not was_down:
        note(fight, "{0} drops", fighter)
    if fighter.hp < 0:
        note(fight, "{0} is below 0: {1} hp", fighter, fighter.hp)
    bleeds = not revives and (fighter.edition == FIFTH or fighter.hp < 0)
    put_out(fight, fighter, DYING if bleeds else STABLE)
    if not was_down:
        fire(fight, ON_DROPS, fighter, source)
    elif fighter.status & DYING and fighter.edition == FIFTH:
        fail_death_saves(fight, fighter, 2 if critical else 1)


def fail_death_saves(fight: Fight, fighter: Fighter, failures: int) -> None:
    fighter.death_failures += failures
    note(fight, "{0} is nearer death: {1} of 3 death saves failed", fighter, min(3, fighter.death_failures))
    if fighter.death_failures >= 3:
        die(fight, fighter, fighter)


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
            drop(fight, fighter, fighter, False)
        return
    save = fight.event
    save.save, save.bonus, save.amount = NO_SAVE, 0, 0  # it goes by no ability
    sway_save(fight, fighter, fighter, fight.concentration)
    face = d20(fight, fighter, "death save", edge_of(save), 1, 20)
    fails = face == 1 or (face < 20 and face + save.bonus < 10)
    note(fight, "* {0} {1:makes/fails} a death save: {dice}{2:term}", fighter, fails, save.bonus)
    if face == 20:
        heal(fight, fighter, 1)
    elif fails:
        fail_death_saves(fight, fighter, 2 if face == 1 else 1)
    else:
        fighter.death_successes += 1
        if fighter.death_successes >= 3:
            stabilise(fight, fighter)


def heal(fight: Fight, fighter: Fighter, amount: int) -> None:
    if fighter.status & DEAD:
        return
    if fighter.flags & NO_HEALING:
        note(fight, "{0} cannot regain hit points: {dice}", fighter)
        return
    before = fighter.hp
    fighter.hp = max(before, min(fighter.max_hp, before + amount))
    fighter.tally.healed += max(fighter.hp, 0) - max(before, 0)
    note(fight, "{0} regains {1} hp: {dice:, }now {2} of {3}", fighter, fighter.hp - before, fighter.hp, fighter.max_hp)
    if fighter.status & FALLEN and fighter.hp > 0:
        get_up(fight, fighter)
    elif fighter.status & DYING and amount:
        stabilise(fight, fighter)
    if fighter.hp > before:
        fire(fight, ON_HEALED, fighter, fighter)


def get_up(fight: Fight, fighter: Fighter) -> None:
    note(fight, "{0} is back in the fight", fighter)
    fighter.status = 0
    give_conditions(fighter, PRONE)
    step_in(fighter)
    fight.over, fight.loser = not fighter.foes.up, int(fighter.side is fight.first)
    fighter.foes.unsorted = True
