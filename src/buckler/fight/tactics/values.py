"""What an action is worth just now, in hundredths of a foe's hit point."""

from buckler.core.actions import ACTION, BONUS, FIGHT, FOES, LEGENDARY, SELF, Action
from buckler.core.driver import ANY_TOTAL, often
from buckler.core.flags import CANNOT_ACT, CUT_OFF, LULLED, ONE_ACTION
from buckler.core.state import NEVER_SPEND, Fight, Fighter
from buckler.fight.budget import attacks_allowed
from buckler.fight.counters import lowest_slot
from buckler.fight.features import run
from buckler.fight.ranks import TIES
from buckler.fight.reach import has_victim
from buckler.fight.tactics import weights
from buckler.fight.tactics.harming import harm_done, hindrance_to, rough_harm
from buckler.fight.tactics.helping import cure_worth, help_to, is_patient, rough_help
from buckler.fight.tactics.situation import CLOSE_QUARTERS, NEARBY, wants_healing
from buckler.fight.tactics.targets import is_choosy, is_open_to, keep_best, may_aim_at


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
    if action.aim == SELF:
        if action.estimate.tends:
            return cure_worth(fight, fighter, fighter, action) * wants_healing(fighter)
        return help_to(fight, fighter, action) if is_open_to(fighter, action) else 0.0
    if action.aim != FOES:
        return 0.0 if fighter.flags & CUT_OFF else gather_best(fight, fighter, action)
    value = hindrance_done(fight, fighter, action) if is_picked(fighter, action) else harm_done(fight, fighter, action)
    if fighter.flags & ONE_ACTION and len(action.attacks):
        return value * attacks_allowed(fighter, action) / len(action.attacks)
    return value


@often
def is_picked(fighter: Fighter, action: Action) -> bool:
    """Whether `gather_best` finds its targets."""
    return action.aim != FOES or not (action.estimate.damage or action.has_pool or is_choosy(fighter, action))


def gather_best(fight: Fight, fighter: Fighter, action: Action) -> float:
    """Those on whom a hindrance, a cure or a boost is worth most. Says what it is worth on them all."""
    fight.targets.clear()
    members = (fighter.foes if action.aim == FOES else fighter.side).by_threat
    size, seen = len(members), NEARBY + action.targets
    start = (fighter.number + NEARBY * fight.round) % size if size > seen else 0
    for step in range(min(size, seen)):
        member = members[start + step - (size if start + step >= size else 0)]
        if may_aim_at(fighter, member, action) and is_fit_for(member, action):
            member.rank = int(min(worth_on(fight, fighter, member, action), 1e12)) * TIES + TIES - 1 - step
            fight.targets.append(member)
    keep_best(fight, action.targets)
    value = 0.0
    for target in fight.targets:
        value += target.rank // TIES
    return value


@often
def is_fit_for(member: Fighter, action: Action) -> bool:
    if action.aim == FOES:
        return not member.flags & CANNOT_ACT and is_open_to(member, action)
    return is_patient(member, action) if action.estimate.tends else is_open_to(member, action)


@often
def worth_on(fight: Fight, fighter: Fighter, member: Fighter, action: Action) -> float:
    if action.aim == FOES:
        return hindrance_to(fight, fighter, member, action)
    return 1 + cure_worth(fight, fighter, member, action) if action.estimate.tends else help_to(fight, member, action)


@often
def hindrance_done(fight: Fight, fighter: Fighter, action: Action) -> float:
    value = gather_best(fight, fighter, action)
    if fighter.foes.up == 1:
        return value * weights.SOON_ROUSED if action.estimate.flags & (LULLED | CUT_OFF) else value
    return value * weights.ONE_FOE if len(fight.targets) == 1 else value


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
