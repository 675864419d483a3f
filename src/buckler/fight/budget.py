"""What a fighter may still do: its action, its bonus action, its attacks, and what it can pay for."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from buckler.core.actions import ACTION, BONUS, FREE, LEGENDARY, TRIGGERED, Action
from buckler.core.driver import often
from buckler.core.flags import CANNOT_ACT, ONE_ACTION
from buckler.core.state import Fighter
from buckler.fight.counters import lowest_slot
from buckler.fight.lasting import bears

BOTH = 1 << ACTION | 1 << BONUS
SLOT = 1 << 8  # among what it has `spent`: one a turn. Each free action has a bit above this
LAST_BIT = 1 << 61


@often
def costs_left(fighter: Fighter) -> int:
    """A bit for the action and one for the bonus action, if it still has them."""
    return 0 if fighter.flags & ONE_ACTION and fighter.spent & BOTH else BOTH & ~fighter.spent


@often
def is_able(fighter: Fighter, action: Action) -> bool:
    return fighter.flags & CANNOT_ACT == 0 or action.cost == TRIGGERED


def free_bit(fighter: Fighter, action: Action) -> int:
    bit = SLOT
    for each in fighter.form.actions:
        bit = min(2 * bit, LAST_BIT) if each.cost == FREE else bit
        if each is action:
            break
    return bit


@often
def has_time(fighter: Fighter, action: Action) -> bool:
    """Each free action can be taken once a turn."""
    if action.cost > BONUS:
        return not (action.cost == FREE and fighter.spent and fighter.spent & free_bit(fighter, action))
    return costs_left(fighter) & 1 << action.cost != 0 and not (action.slot and fighter.spent & SLOT)


@often
def can_afford(fighter: Fighter, action: Action) -> bool:
    """Whoever gives up an attack keeps to the routine. A spell leaves a higher slot to its casting for that slot."""
    for price in action.prices:
        if fighter.counters[price.counter].left < price.amount:
            return False
    if action.during and not bears(fighter, action.during):
        return False
    if action.not_during and bears(fighter, action.not_during):
        return False
    if fighter.given_up and action.cost == ACTION and action is not fighter.form.routine:
        return False
    return not action.slot or (action.recast | 1) >> lowest_slot(fighter, action.slot) & 1 == 0


@often
def spend_time(fighter: Fighter, action: Action) -> None:
    if action.cost <= BONUS:
        fighter.spent |= 1 << action.cost | (SLOT if action.slot else 0)
    elif action.cost == FREE:
        fighter.spent |= free_bit(fighter, action)


@often
def attacks_allowed(fighter: Fighter, action: Action) -> int:
    """How many of an action's attacks it may make, as things stand. Those given up are the last."""
    count = len(action.attacks)
    if not (fighter.flags & (CANNOT_ACT | ONE_ACTION) or fighter.given_up):
        return count
    if not is_able(fighter, action):
        return 0
    if action is fighter.form.routine:
        count = max(0, count - fighter.given_up)
    return min(count, 1) if fighter.flags & ONE_ACTION and not action.spell else count


class Move(NamedTuple):
    """An action as it could be taken now."""

    action: Action
    slot: int  # the level that it would spend
    attacks: int


def legal_moves(fighter: Fighter, over_budget: bool = False) -> list[Move]:
    """A game master may let it go `over_budget`, but not use what it has run out of."""
    return [
        Move(action, action.slot and lowest_slot(fighter, action.slot), attacks_allowed(fighter, action))
        for action in fighter.form.actions
        if is_able(fighter, action)
        and can_afford(fighter, action)
        and (attacks_allowed(fighter, action) or not action.only_attacks)
        and (over_budget or _is_its_own_to_choose(fighter, action))
    ]


def _is_its_own_to_choose(fighter: Fighter, action: Action) -> bool:
    """What costs nothing and tactics may not take, such as a wall of fire's burning, waits for a game master's word."""
    unlimited = action.cost == FREE and not (action.prices or action.slot or action in fighter.form.options)
    return not unlimited and has_time(fighter, action) and (action.cost >= LEGENDARY) != fighter.acting


def attacks_left(fighter: Fighter, action: Action, made: Sequence[str]) -> tuple[int, list[str]]:
    """How many more it may make after those named, and the names to take them from."""
    count = max(0, attacks_allowed(fighter, action) - len(made))
    names = Counter(attack.name for attack in action.attacks) - Counter(made)
    return count, list(names.elements()) if count else []


def casting_of(fighter: Fighter, action: Action) -> Action:
    """What it becomes, if it would spend a higher slot and gains by one."""
    slot = action.slot and lowest_slot(fighter, action.slot)
    if not action.recast >> slot & 1:
        return action
    return next((each for each in fighter.form.actions if (each.family, each.slot) == (action.family, slot)), action)
