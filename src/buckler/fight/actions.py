"""Paying for an action, and carrying it out on the targets chosen."""

from buckler.core.actions import FOES, Action
from buckler.core.driver import ANY_TOTAL, common, note
from buckler.core.events import ON_ACTION, ON_AFTER_ACTION, ON_TARGETED, run_features
from buckler.core.flags import OUT
from buckler.core.rolls import roll_dice
from buckler.core.state import Fight, Fighter
from buckler.fight.attack import make_attack
from buckler.fight.budget import attacks_allowed, is_able, spend_time
from buckler.fight.counters import lowest_slot, spend_slot
from buckler.fight.effects import is_immune, works_on
from buckler.fight.features import run
from buckler.fight.lasting import release
from buckler.fight.ranks import sort_by_rank
from buckler.fight.reach import within_reach
from buckler.fight.saves import resists_spell


@common
def pay(fight: Fight, fighter: Fighter, action: Action) -> bool:
    """Says whether it goes ahead, which a feature may prevent."""
    spend_time(fighter, action)
    for price in action.prices:
        fighter.counters[price.counter].left -= price.amount
    if action.slot:
        spend_slot(fight, fighter, lowest_slot(fighter, action.slot))
    if action.verb:
        note(
            fight, "* {0} {1:/uses/casts/breathes its} {3}"
            "{2:/ as a bonus action// as a legendary action/}{4:/ on dying}",
            fighter, action.verb, action.cost, action, fighter.status != 0,
        )  # fmt: skip
    if action.concentration and fighter.concentrating:
        release(fight, fighter, False, 0)
    if action.verb and fighter.listens & ON_ACTION and is_cancelled(fight, ON_ACTION, fighter, fighter, action):
        note(fight, "Nothing comes of it")
        return False
    return True


def is_cancelled(fight: Fight, on: int, me: Fighter, other: Fighter, action: Action) -> bool:
    event = fight.event
    event.harm, event.slot, event.hostile, event.cancelled = action.effect.harm, action.slot, action.aim == FOES, 0
    event.save, event.inflicts, event.spell_level = action.effect.save, action.effect.conditions, action.spell_level
    run_features(fight, on, me, other)
    return event.cancelled != 0


@common
def carry_out(fight: Fight, fighter: Fighter, action: Action) -> None:
    """On `fight.targets`."""
    note(fight, "? {0} on {1:targets}", action, fight)
    if action.has_pool:
        narrow_to_pool(fight, fighter, action)
    if not len(fight.targets):
        note(fight, "Nobody is affected")
        return
    event = fight.event
    event.slot, event.spell_level, fight.event = action.slot, action.spell_level, event.inner
    note(fight, "? {0} on {1:targets}", action, fight)
    if len(action.rolls):
        run(fight, event, action.rolls, fighter, fighter, fighter, fight.no_effect)
    for target in fight.targets:
        if reaches(fight, fighter, target, action):
            before = target.status
            for number in range(len(action.attacks)):
                if target.status == before and number < attacks_allowed(fighter, action):
                    make_attack(fight, fighter, target, action.attacks[number])
            if len(action.attacks) and fighter.flags & OUT and not is_able(fighter, action):
                break
            if target.status == before and len(action.steps):
                run(fight, event, action.steps, fighter, target, fighter, fight.no_effect)
    fight.event = event
    if fighter.listens & ON_AFTER_ACTION:
        is_cancelled(fight, ON_AFTER_ACTION, fighter, fighter, action)


@common
def reaches(fight: Fight, fighter: Fighter, target: Fighter, action: Action) -> bool:
    if not within_reach(fighter, target):
        note(fight, "{0} is out of reach", target)
        return False
    if target.listens & ON_TARGETED and is_cancelled(fight, ON_TARGETED, target, fighter, action):
        return False
    resistant = action.spell and action.aim == FOES and target.form.spell_resistance != 0
    return not (resistant and resists_spell(fight, fighter, target))


def share_of_pool(target: Fighter, action: Action) -> int:
    if not action.max_hit_dice:
        return target.hp
    return target.level if target.level <= action.max_hit_dice else ANY_TOTAL


def narrow_to_pool(fight: Fight, fighter: Fighter, action: Action) -> None:
    if action.max_hit_dice:
        pool = roll_dice(fight, fighter, "Hit Dice affected", action.hp_pool)
    else:
        pool = roll_dice(fight, fighter, "hit points affected", action.hp_pool)
    targets = fight.targets
    for target in targets:
        target.rank = -share_of_pool(target, action)
    sort_by_rank(targets)
    reached = 0
    for target in targets:
        spared = is_immune(target, action.effect.conditions) or not works_on(action.effect, target)
        if share_of_pool(target, action) <= pool and not spared:
            pool -= share_of_pool(target, action)
            targets[reached] = target
            reached += 1
    while len(targets) > reached:
        targets.pop()
