"""What it is worth to hurt or hinder foes, in hundredths of a hit point."""

from buckler.core.actions import LEGENDARY, MISS, NO_SAVE, UNDECIDED, USUAL_FAILURES, Action, Effect
from buckler.core.driver import ANY_TOTAL, often
from buckler.core.events import ON_SAVE, edge_of
from buckler.core.flags import CANNOT_ACT, CUT_OFF, FATAL, HELPLESS, LULLED, ONE_ACTION, WARDED
from buckler.core.hooks import usual_share, usual_soak
from buckler.core.rolls import flat_edge
from buckler.core.state import FIFTH, THIRD, Fight, Fighter, Situation
from buckler.fight.actions import share_of_pool
from buckler.fight.effects import works_on
from buckler.fight.harm import applies, past_ward
from buckler.fight.reach import has_victim
from buckler.fight.saves import save_bonus, save_dc, save_kind, sway_save
from buckler.fight.tactics import weights
from buckler.fight.tactics.situation import CLOSE_QUARTERS, rounds_of, suited
from buckler.fight.tactics.targets import (
    fits_pool,
    gather_in_area,
    gather_openings,
    gather_weakest,
    is_choosy,
    is_covered,
    is_open_to,
    is_scorched,
    likely_target,
    to_burn,
)

LEAST = 2.0  # for any blow that could tell, so that it comes before a spell cast for want of anything else


@often
def harm_done(fight: Fight, fighter: Fighter, action: Action) -> float:
    estimate, choosy = action.estimate, is_choosy(fighter, action)
    if not (choosy or estimate.damage):
        return pool_worth(fight, fighter, action)
    if not choosy and to_burn(fighter, action) >= 0:
        troll = fighter.foes.revivers[to_burn(fighter, action)]
        return (troll.form.threat + 100 * troll.form.regains) * estimate.reliability * weights.BURNING
    value, share, keen = 0.0, 1.0, 1.0
    if choosy:
        gather_openings(fight, fighter, action)
    elif action.targets == 1:
        target = likely_target(fighter, action.ranged)
        if action.calls_for & CLOSE_QUARTERS:
            if target.flags & HELPLESS:
                keen = weights.EASIER if fighter.edition == THIRD else weights.AT_MERCY
            elif fighter.side.front:
                return 0.0
        fight.targets.clear()
        fight.targets.append_if(target, target is not fighter)
    else:
        gather_in_area(fight, fighter.foes, action, 0)
        share = weights.SPREAD - weights.FEW_FOES / fighter.foes.up if len(fight.targets) > 1 else 1.0
    for target in fight.targets:
        value += harm_to(fight, fighter, target, action, share)
    value *= weights.AREA if len(fight.targets) > 1 else keen
    if action.needs:
        return 2 * value  # an opening may not come again
    if estimate.conditions & fighter.form.wants and value and not has_victim(fighter, estimate.kind):
        value += fighter.form.threat / 2  # for what the hold will let it do
    return value + estimate.opener * ((value > 0) & (fight.round <= 1))


@often
def rough_harm(fight: Fight, fighter: Fighter, action: Action) -> float:
    """As if each target were the average foe."""
    estimate, now, count = action.estimate, fight.situation, min(action.targets, fighter.foes.up)
    if action.effect.only and not action.effect.only & fighter.foes.natures:
        return 0.0
    if estimate.harm & (fighter.foes.weaknesses | fighter.foes.banes) and is_telling(fighter, action):
        return float(ANY_TOTAL)
    hp = now.foe_hp if count > 1 else now.foe_hp * fighter.foes.up
    share = weights.ROUGH_AREA * weights.AREA if count > 1 else weights.ROUGH_ONE
    rough = count * min((estimate.damage + estimate.opener) * estimate.reliability, hp) * now.per_hp * share
    if estimate.longest:
        rounds = rounds_of(fight, action)
        each = (
            estimate.hindrance * weights.ROUGH_HINDRANCE * now.sparing * now.foe_threat
            + estimate.exposure * weights.EXPOSED * now.on_foe
        )
        later = estimate.later * max(0.0, suited(now, weights.LINGERING) * rounds - estimate.lives)
        rough += count * (min(rounds * each, weights.MOST_HINDRANCE * hp) + later)
    return rough


@often
def hampering(now: Situation, action: Action, target: Fighter) -> float:
    """The damage that it would keep the foe from dealing in a round."""
    estimate, form = action.estimate, target.form
    if estimate.flags & (CANNOT_ACT | FATAL):
        share = suited(now, weights.STOPPED)
    elif estimate.flags & ONE_ACTION:
        share = weights.SLOWED + weights.SLOWED_MANY * form.by_attacks * (1 - 1 / max(1, len(form.routine.attacks)))
    else:
        share = suited(now, weights.HAMPERED) * (weights.UNROLLED + form.by_attacks)
    return estimate.hindrance * form.threat * share * (weights.ALREADY if target.conditions else 1.0)


def is_telling(fighter: Fighter, action: Action) -> bool:
    return action.estimate.harm & fighter.foes.weaknesses != 0 or to_burn(fighter, action) >= 0


def pool_worth(fight: Fight, fighter: Fighter, action: Action) -> float:
    """The weakest go first, each with the chance that the dice reach it."""
    gather_weakest(fight, fighter, action)
    value, needed = 0.0, 0
    for target in fight.targets:
        needed += 100 * share_of_pool(target, action)
        chance = min(max(0.5 + weights.POOL_SURE * (1 - needed / max(1, action.estimate.pool)), 0.0), 1.0)
        value += hindrance_to(fight, fighter, target, action) * chance
    return value


@often
def failures(fight: Fight, fighter: Fighter, target: Fighter, action: Action) -> float:
    """The share of its saves that this target would fail."""
    effect = action.effect
    if len(action.attacks) or effect.save == NO_SAVE:
        return USUAL_FAILURES
    kind = save_kind(target, effect)
    needs = save_dc(target, kind, effect.dc) - save_bonus(target, kind)
    if target.listens & ON_SAVE:
        return swayed_failures(fight, fighter, target, effect, needs)
    return below(target, needs)


@often
def below(target: Fighter, needs: int) -> float:
    naturals = 1 if target.edition == THIRD else 0
    return 0.05 * min(max(needs - 1, naturals), 20 - naturals)


def swayed_failures(fight: Fight, fighter: Fighter, target: Fighter, effect: Effect, needs: int) -> float:
    """With what its features would do for the save, such as resistance to magic."""
    save = fight.event
    save.save, save.bonus, save.amount, save.guessing = effect.save, 0, 0, True
    sway_save(fight, fighter, target, effect)
    save.guessing, edge = False, edge_of(save)
    if save.result != UNDECIDED:
        return 1.0 if save.result == MISS else 0.0
    fails = below(target, needs - save.bonus - flat_edge(fight, target, edge))
    return fails - edge * fails * (1 - fails) * (target.edition == FIFTH)


@often
def past_resistance(fighter: Fighter, target: Fighter, action: Action) -> float:
    if target.form.spell_resistance and action.spell:
        return 0.05 * min(max(21 + fighter.form.caster_level - target.form.spell_resistance, 0), 20)
    return 1.0


def hindrance_to(fight: Fight, fighter: Fighter, target: Fighter, action: Action) -> float:
    """No more than killing it would be worth, little if it can choose to save, and nothing if it is stopped."""
    now, estimate = fight.situation, action.estimate
    rounds, fails = rounds_of(fight, action), failures(fight, fighter, target, action)
    if estimate.shaken_off:
        rounds = min(rounds, 1 / (1 + weights.NEVER_SURE - fails))
    needed = 100 * target.hp / now.dealt  # the rounds that killing it would take
    lives = weights.LIFETIME * needed + weights.LIFE_LEAST + weights.LIFE_LATER * now.rounds
    value = min(rounds, lives) * hampering(now, action, target) * now.sparing
    value *= 1 - weights.WOUNDED * (1 - target.hp / max(target.max_hp, target.hp, 1))
    value += estimate.exposure * min(rounds, needed + 0.5) * weights.EXPOSED * now.on_foe
    killing = weights.MOST_HINDRANCE * 100 * target.hp + weights.MOST_THREAT * now.sparing * target.form.threat
    value = min(value, killing)
    value *= fails * (1 / USUAL_FAILURES) * past_resistance(fighter, target, action)
    refusals = target.counters[target.form.refusals].left if target.form.refusals >= 0 else 0
    return 0.0 if target.flags & CANNOT_ACT else value * weights.REFUSED / refusals if refusals > 0 else value


@often
def is_precious(action: Action) -> bool:
    return action.slot > 0 or len(action.prices) > (action.cost == LEGENDARY)


@often
def is_wasted_on(target: Fighter, action: Action) -> bool:
    """Nothing limited is spent on a sleeper."""
    if target.flags & CUT_OFF or (target.flags & (LULLED | HELPLESS) == LULLED | HELPLESS and is_precious(action)):
        return True
    shielded = target.conditions & action.estimate.lost_on != 0 or is_covered(target, action)
    return shielded or not (works_on(action.effect, target) and fits_pool(target, action))


def past_its_wards(target: Fighter, action: Action, amount: int) -> int:
    other = min(action.estimate.other_harm, amount)
    for ward in target.form.wards:
        if applies(ward, action.estimate.harm):
            amount = other + 100 * past_ward(ward, (amount - other) // 100)
    stops_regrowth = action.estimate.harm & target.form.banes and not is_scorched(target)
    return amount + 100 * target.form.regains if stops_regrowth else amount


@often
def harm_to(fight: Fight, fighter: Fighter, target: Fighter, action: Action, share: float) -> float:
    """`share` is how much a wound counts, if it does not kill."""
    if is_wasted_on(target, action):
        return 0.0
    estimate, now, attacks = action.estimate, fight.situation, len(action.attacks)
    whole = estimate.damage
    if estimate.later:
        rounds = suited(now, weights.LINGERING) * rounds_of(fight, action)
        whole = max(1, whole + int(estimate.later * (rounds - estimate.lives)))
    if attacks:
        whole = max(whole >> 3, whole - attacks * usual_soak(fight, target))
        hits = usual_share(fight, fighter, target, action.attacks[0])
        chance = estimate.by_odds * hits if hits else estimate.reliability
    else:
        chance = estimate.by_odds * (action.effect.half + failures(fight, fighter, target, action))
    amount = float(past_its_wards(target, action, whole) if target.flags & WARDED else whole)
    hp = 100.0 * max(1, target.hp)
    if action.effect.half | (attacks > 1):  # not all or nothing
        amount, chance = amount * chance, 1.0
    toll = min(amount / (hp * weights.SURE), 1.0)
    if attacks < 2 or target.side.up == 1:  # several attacks can go on to another foe
        amount = min(amount, hp + min(amount * weights.OVERKILL, hp * 0.25))
    kills = toll * (weights.NEAR_KILL + (1 - weights.NEAR_KILL) * toll)
    share *= weights.REGROWING if target.form.regains and share < 1 else 1.0
    value = amount * (share + (1 - share) * kills) + kills * now.kill * target.form.threat
    if target.flags & LULLED:  # a blow rouses it, and only one need be roused at a time
        value *= weights.ON_SLEEPER * (kills if len(fight.targets) > 1 else 1.0)
    value *= chance * past_resistance(fighter, target, action)
    if estimate.hindrance and kills < 1 and is_open_to(target, action):
        value += hindrance_to(fight, fighter, target, action) * (1 - kills) * weights.RIDER
    return value + LEAST if value or not is_precious(action) else 0.0
