"""What an action is worth just now, in hundredths of a foe's hit point."""

from buckler.core.actions import ACTION, BONUS, FIGHT, FOES, LEGENDARY, SELF, Action
from buckler.core.driver import ANY_TOTAL, often
from buckler.core.flags import CUT_OFF, ONE_ACTION
from buckler.core.state import NEVER_SPEND, Fight, Fighter
from buckler.fight.budget import attacks_allowed
from buckler.fight.counters import lowest_slot
from buckler.fight.features import run
from buckler.fight.reach import has_victim
from buckler.fight.tactics import weights
from buckler.fight.tactics.harming import harm_done, rough_harm
from buckler.fight.tactics.helping import healing_done, help_given, rough_help
from buckler.fight.tactics.situation import CLOSE_QUARTERS


@often
def gain_of(fight: Fight, fighter: Fighter, action: Action) -> int:
    gain = usual_gain(fight, fighter, action)
    if len(action.worth):
        gain = float(stated_worth(fight, fighter, action, int(gain)))
    return int(gain * action.scale)


def stated_worth(fight: Fight, fighter: Fighter, action: Action, usual: int) -> int:
    event = fight.event
    event.amount = (usual + 50) // 100
    run(fight, event, action.worth, fighter, fighter, fighter, fight.no_effect)
    return 100 * event.amount


@often
def usual_gain(fight: Fight, fighter: Fighter, action: Action) -> float:
    if action.one_at_a_time and has_victim(fighter, action.estimate.kind):
        return 0.0
    if action.aim == FOES:
        value = harm_done(fight, fighter, action)
        if fighter.flags & ONE_ACTION and len(action.attacks):
            return value * attacks_allowed(fighter, action) / len(action.attacks)
        return value
    if fighter.flags & CUT_OFF and action.aim != SELF:
        return 0.0
    return healing_done(fight, fighter, action) if action.estimate.tends else help_given(fight, fighter, action)


@often
def rough_gain(fight: Fight, fighter: Fighter, action: Action) -> int:
    """Without a look at its targets. Most options fall short even by this."""
    if len(action.worth) | action.needs | action.calls_for & CLOSE_QUARTERS:
        return ANY_TOTAL
    rough = rough_harm(fight, fighter, action) if action.aim == FOES else rough_help(fight, fighter, action)
    return int(action.scale * rough)


@often
def ceiling_needed(fight: Fight, value: int) -> int:
    """The least `ceiling` of an action that could be worth so much just now."""
    return int(value * fight.situation.to_ceiling)


@often
def price_of(fighter: Fighter, action: Action) -> int:
    return fighter.side.thrift * lowest_slot(fighter, action.slot) if action.slot else 0


@often
def uses_left(fighter: Fighter, action: Action) -> int:
    """In this fight, or 0 if it comes back meanwhile or has no limit."""
    if action.slot:
        left = 0
        for level in range(action.slot, len(fighter.slots)):
            left += fighter.slots[level]
        return left
    if not len(action.prices) or action.cost > BONUS:
        return 0
    counter = fighter.counters[action.prices[0].counter]
    return 0 if counter.recharge or counter.per > FIGHT else counter.left // max(1, action.prices[0].amount)


@often
def loss_later(fight: Fight, fighter: Fighter, action: Action) -> int:
    """What it could do at a better moment, if there are more rounds to come than uses left."""
    now, estimate, left = fight.situation, action.estimate, uses_left(fighter, action)
    if not left:
        return 0
    count = min(action.targets, fighter.foes.up)
    best = weights.KEEP_HEAL * estimate.heal * now.rate
    best += weights.KEEP_DAMAGE * estimate.damage * estimate.reliability * count * now.per_hp
    best += weights.KEEP_HINDRANCE * estimate.hindrance * now.sparing * now.foe_threat * min(action.targets, 3)
    return int(best * now.rounds / (now.rounds + weights.PLENTY * left * left))


@often
def net_value(fight: Fight, fighter: Fighter, action: Action, gain: int) -> int:
    """Less its price. With nothing better to do, a spell is cast at foes whatever the slot."""
    price = price_of(fighter, action) + loss_later(fight, fighter, action)
    last_resort = gain > 0 and action.aim == FOES and action.cost == ACTION and price < NEVER_SPEND
    gain = max(gain - price, int(last_resort))
    return gain // action.prices[0].amount if action.cost == LEGENDARY else gain
