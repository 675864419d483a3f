"""Which action to take."""

from buckler.core.actions import ACTION, BONUS, FOES, FREE, LEGENDARY, SELF, TRIGGERED, Action, Attack
from buckler.core.driver import ANY_TOTAL, common, note, often, pick
from buckler.core.flags import CANNOT_ACT, CUT_OFF, ONE_ACTION, VERSATILE
from buckler.core.state import Fight, Fighter
from buckler.fight.actions import carry_out, pay
from buckler.fight.attack import is_plain, make_attack, make_plain_attack
from buckler.fight.budget import SLOT, attacks_allowed, can_afford, costs_left, has_time
from buckler.fight.ranks import FEW
from buckler.fight.reach import fitting_target
from buckler.fight.tactics.situation import NO_CONCENTRATION, PATIENT, allowed_now, size_up
from buckler.fight.tactics.targets import (
    gather_in_area,
    gather_openings,
    gather_weakest,
    is_choosy,
    pick_target,
    to_burn,
)
from buckler.fight.tactics.values import ceiling_needed, gain_of, gather_best, is_picked, net_value, rough_gain

ONLY_ONE = SLOT | NO_CONCENTRATION | PATIENT  # in a turn
MOST_TRIGGERED = 10  # for each that has such actions, after one turn; any more wait for the next


@often
def make_attacks(fight: Fight, fighter: Fighter, action: Action) -> None:
    """Each attack picks its own target."""
    attacks, made, allowed = action.attacks, 0, attacks_allowed(fighter, action)
    while made < allowed and not fight.over:
        attack = attacks[made]
        made += 1
        target = pick_target(fight, fighter, attack.ranged)
        if is_plain(fighter, target, attack):
            make_plain_attack(fight, fighter, target, attack)
        elif attack.needs | (fighter.flags | target.flags) & CUT_OFF:
            retarget(fight, fighter, target, attack)
        else:
            make_attack(fight, fighter, target, attack)
        if fighter.flags & (CANNOT_ACT | ONE_ACTION):
            allowed = attacks_allowed(fighter, action)


def retarget(fight: Fight, fighter: Fighter, wanted: Fighter, attack: Attack) -> None:
    target = fitting_target(fighter, wanted, attack.needs, attack.ranged)
    if target is fighter:
        note(fight, "* {0} has no opening for {1}", fighter, attack)
    else:
        make_attack(fight, fighter, target, attack)


@common
def gather_targets(fight: Fight, fighter: Fighter, action: Action) -> None:
    fight.targets.clear()
    foes = fighter.foes
    if action.aim == SELF:
        fight.targets.append(fighter)
    elif is_choosy(fighter, action):
        gather_openings(fight, fighter, action)
    elif is_picked(fighter, action):
        size_up(fight, fighter)
        gather_best(fight, fighter, action)
    elif not action.estimate.damage:
        gather_weakest(fight, fighter, action)
    elif to_burn(fighter, action) >= 0:
        fight.targets.append(foes.revivers[to_burn(fighter, action)])
    elif action.targets == 1:
        target = fitting_target(fighter, pick_target(fight, fighter, action.ranged), 0, action.ranged)
        if target is not fighter:
            fight.targets.append(target)
    else:
        gather_in_area(fight, foes, action, pick(fight, foes.up) if action.targets < foes.up else 0)


@common
def perform(fight: Fight, fighter: Fighter, action: Action) -> None:
    if not pay(fight, fighter, action) or not fighter.foes.up:
        return
    if action.only_attacks and to_burn(fighter, action) < 0:
        make_attacks(fight, fighter, action)
    else:
        gather_targets(fight, fighter, action)
        carry_out(fight, fighter, action)
        upsets = action.aim == FOES and (len(fight.targets) > 1 or action.estimate.flags & CANNOT_ACT != 0)
        fighter.side.unsorted |= upsets and fighter.foes.size <= FEW  # a host is too long to sort so often
        fighter.foes.unsorted |= action.concentration and fighter.side.size <= FEW


@often
def best_option(fight: Fight, fighter: Fighter, cost: int, allowed: int) -> Action:
    """The most valuable of that cost that the moment allows. If there is none, the situation's `value` is 0."""
    fight.situation.value, options = 0, fighter.form.by_cost[cost]
    for place in range(len(options)):
        if not options[place].calls_for & ~allowed:
            if options[place] is fighter.form.routine and not fight.situation.known:
                fight.situation.value = 1  # it comes last, so it has no rival
                break
            return weigh_options(fight, fighter, options, place, len(options), allowed)
    return fighter.form.routine


@common
def weigh_options(
    fight: Fight, fighter: Fighter, options: tuple[Action, ...], first: int, end: int, allowed: int
) -> Action:
    """Those from place `first` up to `end`."""
    if not fight.situation.known:
        size_up(fight, fighter)
    best, best_value, most = options[first], 0, ANY_TOTAL
    kin, least = 0, 0  # the family that `most` is of, and the ceiling that an option needs
    for place in range(first, end):
        action = options[place]
        if (action.calls_for & ~allowed != 0) | (action.ceiling < least):
            continue
        most, kin = most if action.kin == kin else ANY_TOTAL, action.kin  # a spell gains no more from a lower slot
        to_beat = best_value + fighter.side.thrift * action.slot if best_value | action.cost else 0
        if most > to_beat > 0:
            most = min(most, rough_gain(fight, fighter, action))
        if most > to_beat and can_afford(fighter, action):
            most = gain_of(fight, fighter, action)
            value = net_value(fight, fighter, action, most)
            best, best_value = action if value > best_value else best, max(value, best_value)
            least = ceiling_needed(fight, best_value)
    fight.situation.value = best_value
    return best


def best_now(fight: Fight, fighter: Fighter, cost: int) -> Action:
    fight.situation.known = False
    return best_option(fight, fighter, cost, allowed_now(fighter))


@often
def next_move(fight: Fight, fighter: Fighter, costs: int) -> Action:
    """With both an action and a bonus action to spend, the first half of the best pair."""
    now, allowed = fight.situation, allowed_now(fighter)
    now.known, now.value = False, 0
    bonus = best_option(fight, fighter, BONUS, allowed) if costs & 1 << BONUS else fighter.form.routine
    if not costs & 1 << ACTION:
        return bonus
    gain = now.value
    now.one_move = not (gain or fighter.form.follows_up)
    action = best_option(fight, fighter, ACTION, allowed)
    if not gain:
        return action
    lead, now.value = now.value - gain, max(now.value, gain)
    if fighter.flags & ONE_ACTION or lead == -gain:
        return action if lead > 0 else bonus
    if action.heals_to < 100:  # healing with a limit, which the bonus action could use up
        return action
    if bonus.calls_for & action.calls_for & ONLY_ONE:
        return action if lead + lead_without(fight, fighter, action, bonus, allowed) > 0 else bonus
    prepares = bonus.slot or (bonus.aim != FOES and not bonus.estimate.only_guards)
    return bonus if prepares else action


def lead_without(fight: Fight, fighter: Fighter, action: Action, bonus: Action, allowed: int) -> int:
    """Each rules the other out: how much better is the bonus action that `action` leaves than the action left."""
    best_option(fight, fighter, BONUS, allowed & ~(action.calls_for & ONLY_ONE))
    lead = fight.situation.value
    best_option(fight, fighter, ACTION, allowed & ~(bonus.calls_for & ONLY_ONE))
    lead, fight.situation.value = lead - fight.situation.value, 1
    return lead


@often
def can_go_on(fight: Fight, fighter: Fighter) -> bool:
    return not (fight.over or fighter.flags & CANNOT_ACT)


@often
def act(fight: Fight, fighter: Fighter) -> None:
    if not (fighter.flags & (CANNOT_ACT | VERSATILE) or fighter.spent):
        fighter.spent = 1 << ACTION
        make_attacks(fight, fighter, fighter.form.routine)
    elif not fighter.flags & CANNOT_ACT:
        weigh_and_act(fight, fighter)
    elif not fighter.status:
        note(fight, "* {0} cannot act", fighter)


@common
def weigh_and_act(fight: Fight, fighter: Fighter) -> None:
    """Free actions, then an action and a bonus action."""
    free = fighter.form.by_cost[FREE]
    for place in range(len(free)):
        if can_afford(fighter, free[place]) and can_go_on(fight, fighter) and has_time(fighter, free[place]):
            fight.situation.known = False
            weigh_options(fight, fighter, free, place, place + 1, allowed_now(fighter))
            if fight.situation.value:
                perform(fight, fighter, free[place])
    for _ in range(2):
        costs = costs_left(fighter) & fighter.form.costs
        if not (costs and can_go_on(fight, fighter)):
            return
        move = next_move(fight, fighter, costs)
        if not fight.situation.value:
            return
        perform(fight, fighter, move)
        if move.cost == ACTION and fight.situation.one_move:
            return


def interrupt(fight: Fight, after: Fighter) -> None:
    """What others do once a turn is over."""
    if not after.status:
        for legend in fight.interrupters:
            if legend is not after:
                act_legendarily(fight, legend)
    set_off_triggered(fight)


def act_legendarily(fight: Fight, legend: Fighter) -> None:
    if legend.form.costs & 1 << LEGENDARY and can_go_on(fight, legend):
        best = best_now(fight, legend, LEGENDARY)
        if fight.situation.value:
            perform(fight, legend, best)


def set_off_triggered(fight: Fight) -> None:
    """The actions that features have called for, such as a death burst, which may call for more."""
    place, left = 0, MOST_TRIGGERED * len(fight.interrupters)
    while place < len(fight.interrupters) and left > 0:
        fighter = fight.interrupters[place]
        place += 1
        for action in fighter.form.by_cost[TRIGGERED]:
            if can_afford(fighter, action) and fighter.foes.up:
                perform(fight, fighter, action)
                place, left = 0, left - 1
