"""Going on with a fight that is under way, from the middle of a turn."""

from dataclasses import dataclass

from buckler.core.actions import Action, Attack
from buckler.core.fields import Constant, Scratch
from buckler.core.state import Fight, Fighter
from buckler.fight.actions import carry_out, pay
from buckler.fight.attack import make_attack
from buckler.fight.budget import attacks_allowed
from buckler.fight.order import call_up
from buckler.fight.reach import fitting_target
from buckler.fight.tactics.choosing import can_go_on, perform, weigh_and_act
from buckler.fight.tactics.targets import pick_target, reaches_all
from buckler.fight.turns import close_turn, start_turn

AS_USUAL, NO_MOVE = -1, -2


@dataclass(slots=True, eq=False)
class Resumption:
    waiting: Constant[tuple[Fighter, ...]]  # in order
    turn: Constant[tuple[Fighter, ...]]  # the one whose turn has begun, if any
    attacks: Constant[tuple[Attack, ...]]  # those that it has paid for and has yet to make
    delayed: Constant[tuple[Fighter, ...]]  # those of the waiting whose turns have begun too, in order
    living: Constant[tuple[Fighter, ...]]  # of the first side
    move: Scratch[int] = AS_USUAL  # or the place among its actions of one to take first
    target: Scratch[int] = AS_USUAL  # or a place in the fight's list: for that move, or else for `attacks`


def attack_with(fight: Fight, fighter: Fighter, attack: Attack, wanted: int) -> None:
    """Tactics take over once the one wanted is down."""
    if not can_go_on(fight, fighter):
        return
    target = fight.listed[max(wanted, 0)]
    if wanted < 0 or target.status != 0 or (target.back and not reaches_all(fighter.foes, attack.ranged)):
        target = pick_target(fight, fighter, attack.ranged)
    target = fitting_target(fighter, target, attack.needs, attack.ranged)
    if target is not fighter:
        make_attack(fight, fighter, target, attack)


def perform_on(fight: Fight, fighter: Fighter, action: Action, wanted: int) -> None:
    if wanted < 0:
        perform(fight, fighter, action)
    elif pay(fight, fighter, action):
        if action.only_attacks:
            for number in range(len(action.attacks)):
                if number < attacks_allowed(fighter, action):
                    attack_with(fight, fighter, action.attacks[number], wanted)
        else:
            fight.targets.clear()
            fight.targets.append(fight.listed[wanted])
            carry_out(fight, fighter, action)


def finish_turn(fight: Fight, fighter: Fighter, acts: bool) -> None:
    if acts:
        weigh_and_act(fight, fighter)
    close_turn(fight, fighter)


def resume(fight: Fight, where: Resumption) -> None:
    fight.first.unsorted = fight.second.unsorted = True
    fight.waiting.clear()
    for place in range(len(where.waiting) - 1, -1, -1):
        call_up(fight, where.waiting[place])
    for fighter in where.turn:
        if where.move >= 0:
            perform_on(fight, fighter, fighter.form.actions[where.move], where.target)
        for number in range(0 if where.move == NO_MOVE else len(where.attacks)):
            attack_with(fight, fighter, where.attacks[number], where.target if where.move < 0 else AS_USUAL)
        finish_turn(fight, fighter, where.move != NO_MOVE)
    reached = 0
    while reached < len(where.delayed) and len(fight.waiting) and not fight.over:
        fighter = fight.waiting.pop()
        if fighter is where.delayed[reached]:
            reached += 1
            fighter.acting = True
        else:
            start_turn(fight, fighter)
        finish_turn(fight, fighter, not fight.over)
