"""What it is worth to heal or strengthen allies, in hundredths of a foe's hit point."""

from buckler.core.actions import SELF, Action
from buckler.core.driver import often
from buckler.core.flags import FALLEN
from buckler.core.state import Fight, Fighter
from buckler.fight.tactics.situation import blows_on, rounds_of, wants_healing
from buckler.fight.tactics.targets import gather_patients, gather_strongest, is_open_to
from buckler.fight.tactics.weights import (
    BOOST,
    GUARDING,
    HEALING,
    KEEPING_UP,
    LEAST_DANGER,
    RAISED_HP,
    RAISING,
    TEMPORARY,
)


@often
def relief(fight: Fight, ally: Fighter, amount: int) -> float:
    """Hit points matter as far as it would drop without them."""
    now = fight.situation
    danger = blows_on(fight, ally) * (now.rounds + 1) / (100 * max(1, ally.hp + ally.temp_hp))
    needed = min(LEAST_DANGER + danger, 1.0)
    return amount * now.rate * needed * (HEALING + KEEPING_UP * ally.form.threat / now.ally_threat)


def healing_done(fight: Fight, fighter: Fighter, action: Action) -> float:
    if action.aim == SELF:
        return relief(fight, fighter, action.estimate.heal) * wants_healing(fighter)
    gather_patients(fight, fighter, action)
    value, now = 0.0, fight.situation
    for patient in fight.targets:
        healed = min(action.estimate.heal, 100 * (patient.max_hp - patient.hp))
        if patient.flags & FALLEN:
            value += RAISING * patient.form.threat + now.rate * (RAISED_HP * healed + now.foe_threat)
        else:
            value += relief(fight, patient, healed)
    return value


def help_given(fight: Fight, fighter: Fighter, action: Action) -> float:
    if action.aim == SELF:
        return help_to(fight, fighter, action) if is_open_to(fighter, action) else 0.0
    gather_strongest(fight, fighter, fighter.side, action)
    value = 0.0
    for target in fight.targets:
        value += help_to(fight, target, action)
    return value


@often
def boost(fight: Fight, action: Action, dealt: float, taken: float) -> float:
    """For one who deals and takes so much in a round."""
    estimate = action.estimate
    stake = estimate.guards * taken * fight.situation.rate * GUARDING + (1 - estimate.guards) * dealt * BOOST
    return estimate.help * rounds_of(fight, action) * stake


def help_to(fight: Fight, ally: Fighter, action: Action) -> float:
    dealt = min(float(ally.form.steady), fight.situation.foe_hp * ally.foes.up)
    value = boost(fight, action, dealt, blows_on(fight, ally))
    if action.estimate.temp_hp:
        value += TEMPORARY * relief(fight, ally, max(0, action.estimate.temp_hp - 100 * ally.temp_hp))
    return value


@often
def rough_help(fight: Fight, fighter: Fighter, action: Action) -> float:
    now = fight.situation
    if action.estimate.heal:
        raising = min(action.targets, fighter.side.size - fighter.side.up) * (
            RAISING * now.ally_threat + now.rate * now.foe_threat
        )
        return raising + action.estimate.heal * now.rate * (HEALING + KEEPING_UP) * min(action.targets, 2)
    each = boost(fight, action, now.ally_threat, now.on_front) + action.estimate.temp_hp * now.rate
    return each * min(action.targets, fighter.side.up)
