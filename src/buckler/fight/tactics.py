"""Tactics: spending a turn as a sensible table would."""

from buckler.core.driver import note, often
from buckler.core.moves import ACTION, BONUS, FREE, LEGENDARY, ON_DEATH, Move, Strike
from buckler.core.state import Fight, Fighter
from buckler.core.tags import BURSTS, CANNOT_ACT, DEAD, SLOWED, SWALLOWED
from buckler.fight.attack import attack, is_cut_short
from buckler.fight.merit import merit
from buckler.fight.moves import can_afford, carry_out, pay
from buckler.fight.openings import fitting_target
from buckler.fight.targeting import gather_targets, pick_target, to_burn

NOTHING = -1


@often
def make_attacks(fight: Fight, fighter: Fighter, strikes: tuple[Strike, ...], given_up: int) -> None:
    """Each attack picks its own target. Those given up are the last."""
    number, count = 0, len(strikes) - given_up
    while number < count:
        strike = strikes[number]
        number += 1
        target = pick_target(fight, fighter, strike.ranged)
        if strike.needs | (fighter.tags | target.tags) & SWALLOWED:
            target = retarget(fight, fighter, target, strike)
            if target is fighter:
                continue
        attack(fight, fighter, target, strike)
        if fight.over | is_cut_short(fighter, target, strike):
            return


def retarget(fight: Fight, fighter: Fighter, wanted: Fighter, strike: Strike) -> Fighter:
    target = fitting_target(fighter, wanted, strike.needs, strike.ranged)
    if target is fighter:
        note(fight, "* {0} has no opening for {1}", fighter, strike)
    return target


def perform(fight: Fight, fighter: Fighter, move: Move) -> None:
    pay(fight, fighter, move)
    if move.only_attacks and to_burn(fighter, move) < 0:
        make_attacks(fight, fighter, move.strikes, fighter.given_up if move is fighter.routine else 0)
    else:
        gather_targets(fight, fighter, move)
        carry_out(fight, fighter, move)


def is_wise(fighter: Fighter, move: Move) -> bool:
    return can_afford(fighter, move) and not (move.concentration and fighter.concentrating)


def best_option(fight: Fight, fighter: Fighter, costs: int, slots: bool) -> int:
    """The worthiest of its options whose cost has a bit in `costs`, or NOTHING."""
    best, best_merit = NOTHING, 0
    for number in range(len(fighter.options)):
        move = fighter.options[number]
        if costs & 1 << move.cost and (slots or not move.slot) and is_wise(fighter, move):
            worth = merit(fight, fighter, move)
            if move.legendary_cost > 1:
                worth //= move.legendary_cost
            if worth > best_merit:
                best, best_merit = number, worth
    return best


def can_go_on(fight: Fight, fighter: Fighter) -> bool:
    return not (fight.over or fighter.tags & CANNOT_ACT)


def act(fight: Fight, fighter: Fighter) -> None:
    """Free actions, then an action and a bonus action, the worthier first. One spell slot a turn."""
    for move in fighter.options:
        if (
            move.cost == FREE
            and can_go_on(fight, fighter)
            and is_wise(fighter, move)
            and merit(fight, fighter, move) > 0
        ):
            perform(fight, fighter, move)
    costs, slots = fighter.costs & (1 << ACTION | 1 << BONUS), True
    while costs and can_go_on(fight, fighter):
        best = best_option(fight, fighter, costs, slots)
        if best == NOTHING:
            return
        move = fighter.options[best]
        costs = 0 if fighter.tags & SLOWED else costs & ~(1 << move.cost)
        slots = slots and not move.slot
        perform(fight, fighter, move)


def act_legendarily(fight: Fight, after: Fighter) -> None:
    for legend in fight.legends:
        if legend is not after and legend.legendary and can_go_on(fight, legend):
            best = best_option(fight, legend, 1 << LEGENDARY, True)
            if best != NOTHING:
                perform(fight, legend, legend.options[best])


def burst(fight: Fight) -> None:
    """Those who died in the turn just ended do what they do on dying, which may kill another such."""
    place = 0
    while place < len(fight.listed):
        fighter = fight.listed[place]
        place += 1
        if fighter.tags & DEAD and fighter.tags & BURSTS:
            fighter.tags &= ~BURSTS
            place = 0
            for move in fighter.triggered:
                if move.cost == ON_DEATH and fighter.foes.up:
                    perform(fight, fighter, move)
