"""What it is worth to heal or strengthen allies, in hundredths of a foe's hit point."""

from buckler.core.actions import Action
from buckler.core.driver import ANY_TOTAL, often
from buckler.core.flags import CUT_OFF, FALLEN, WARDED
from buckler.core.state import FIFTH, NEVER_HEAL, Fight, Fighter
from buckler.fight.effects import works_on
from buckler.fight.ranks import count_with
from buckler.fight.tactics import weights
from buckler.fight.tactics.situation import blows_between, blows_on, is_needy, rounds_of, suited
from buckler.fight.tactics.targets import is_past_help


@often
def relief(fight: Fight, ally: Fighter, amount: int) -> float:
    """Hit points matter as far as it would drop without them."""
    now = fight.situation
    danger = blows_on(fight, ally) * (now.rounds + 1) / (100 * max(1, ally.hp + ally.temp_hp))
    needed = min(weights.LEAST_DANGER + danger, 1.0)
    useful = 1 + weights.KEEPING_UP * ally.form.threat / now.ally_threat + weights.HEALER * ally.form.heals
    return amount * suited(now, weights.HEALING) * now.rate * needed * useful


@often
def cure_worth(fight: Fight, healer: Fighter, patient: Fighter, action: Action) -> float:
    room = max(0, action.heals_to * patient.max_hp - 100 * patient.hp)
    now, healed = fight.situation, min(action.estimate.heal, room)
    if not patient.flags & FALLEN:
        each_round = (patient.form.threat + now.sparing * now.foe_threat) * is_freed(patient, action)
        return relief(fight, patient, healed) + weights.CURING * now.rounds * each_round
    healed = max(healed + 100 * patient.hp, (2 * healed + 100 * patient.hp) // 4)  # a high roll may be enough
    if healed <= 0:
        return 0.0
    rounds = min(now.rounds, weights.STAYS_UP + weights.STAYS_UP_HP * healed / blows_on(fight, patient))
    blows = blows_between(fight, healer, patient) / (healer.side.up + 1)
    rounds *= 1 - weights.FELLED_AGAIN * blows / (blows + healed)
    value = suited(now, weights.RAISING) * patient.form.threat * rounds + weights.RAISED_HP * now.rate * healed
    if not (patient.back and patient.side.front):
        value += weights.SOAKING * now.rate * now.foe_threat
    return value * min(1.0, 0.5 + healed / 600 + (patient.edition == FIFTH))


@often
def is_freed(patient: Fighter, action: Action) -> bool:
    return patient.conditions & action.estimate.frees != 0 and not patient.status and patient.side.healing != NEVER_HEAL


@often
def is_patient(member: Fighter, action: Action) -> bool:
    wanted = (is_needy(member.side, member) and action.estimate.heal > 0) or is_freed(member, action)
    return wanted and works_on(action.effect, member) and not is_past_help(member)


def help_to(fight: Fight, ally: Fighter, action: Action) -> float:
    now, estimate = fight.situation, action.estimate
    if ally.foes.standing[0].flags & CUT_OFF and count_with(ally.foes, CUT_OFF) >= ally.foes.up:
        return 0.0  # there is nobody to fight
    boost = weights.BOOST * estimate.help * (1 - estimate.guards)
    if estimate.enchants and ally.foes.standing[0].flags & WARDED:
        boost += weights.ENCHANTING * (1 - ally.side.getting_through)
    guard = weights.GUARDING * estimate.help * estimate.guards * (weights.GUARD_UNROLLED + ally.foes.by_attacks)
    dealt, blows = min(ally.form.steady, now.foe_hp * ally.foes.up), blows_on(fight, ally)
    rounds = min(rounds_of(fight, action), weights.LASTS + weights.LASTS_HP * 100 * ally.hp / blows)
    value = rounds * (boost * dealt + guard * blows * now.sparing)
    if estimate.temp_hp:
        value += weights.TEMPORARY * relief(fight, ally, max(0, estimate.temp_hp - 100 * ally.temp_hp))
    return value


@often
def rough_help(fight: Fight, fighter: Fighter, action: Action) -> float:
    now, estimate = fight.situation, action.estimate
    if estimate.frees or (estimate.enchants and fighter.side.getting_through < 1):
        return float(ANY_TOTAL)
    if estimate.heal:
        fallen = min(action.targets, fighter.side.size - fighter.side.up)
        raising = suited(now, weights.RAISING) * now.ally_threat * (1 + now.rounds)
        raising += weights.SOAKING * now.rate * now.foe_threat
        return fallen * raising + weights.ROUGH_HEALING * estimate.heal * now.rate * min(action.targets, 2)
    guard = weights.ROUGH_GUARD * now.on_front * now.sparing
    boost = weights.ROUGH_BOOST * now.ally_threat
    stake = estimate.guards * guard + (1 - estimate.guards) * boost
    each = estimate.help * rounds_of(fight, action) * stake + estimate.temp_hp * now.rate
    return each * min(action.targets, fighter.side.up)
