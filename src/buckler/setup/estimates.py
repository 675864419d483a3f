"""Rough figures by which tactics weigh one action against another. No rule depends on them."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import reduce
from operator import or_
from typing import NamedTuple

from buckler.core.actions import (
    ACTION,
    BONUS,
    FOES,
    FREE,
    LEGENDARY,
    SELF,
    TRIGGERED,
    USUAL_FAILURES,
    Action,
    Attack,
    Estimate,
)
from buckler.core.flags import harm_of
from buckler.creatures.terms import DAMAGE_TYPES
from buckler.features.gains import USUAL_ROUNDS, Blow, Gains, defensive_share
from buckler.fight.budget import SLOT
from buckler.fight.tactics import weights
from buckler.fight.tactics.situation import (
    CLOSE_QUARTERS,
    NO_CONCENTRATION,
    PATIENT,
    SLOT_AT_EITHER_END,
    SLOT_FROM,
    SLOT_OF,
    STOPPED_ALLY,
    WOUNDS,
)

USUAL_HIT = 0.65
USUAL_BONUS = 5
MOST_SWAY = 10_000  # so that no product of these figures overflows
MOST = 10**9
_DAMAGE_TYPES = harm_of(*DAMAGE_TYPES)


class Riding(NamedTuple):
    """What is expected of one of an attack's riders, if the attack hits."""

    gains: Gains
    once: bool = False  # a turn


def estimate_of(attacks: Sequence[tuple[Attack, Sequence[Riding]]], own: Gains, pool: float, lost_on: int) -> Estimate:
    blows: list[Blow] = []
    parts: dict[int, tuple[Gains, float]] = {id(own): (own, 1.0)}
    for attack, riders in attacks:
        chance = min(0.95, max(0.2, USUAL_HIT + 0.03 * (attack.bonus - USUAL_BONUS)))
        blows.append(Blow(max(attack.least, attack.damage.mean), chance, attack.harm))
        for gains, once in riders:
            if not (once and id(gains) in parts):
                blows += [blow._replace(lands=blow.lands * chance) for blow in gains.blows]
            parts[id(gains)] = gains, chance
    blows += own.blows
    damage = sum(blow.mean for blow in blows)
    lives = max(gains.lives for gains, _ in parts.values())
    sway = sum(gains.sway * chance for gains, chance in parts.values()) / lives
    lasting = next((gains.lasting for gains, _ in parts.values() if gains.lasting), None)
    reliability = min(sum(blow.mean * blow.lands for blow in blows) / damage, 10) if damage else 0
    odds = 100 * blows[0].lands if attacks else USUAL_FAILURES + bool(own.effect and own.effect.half)
    harm = max(blows).harm if blows else 0
    guards = defensive_share(lasting) if lasting and sway < 0 else 0
    return Estimate(
        damage=min(round(100 * damage), MOST),
        opener=min(round(100 * USUAL_HIT * sum(gains.opener for gains, _ in parts.values())), MOST),
        heal=min(round(100 * own.heal), MOST),
        frees=own.frees,
        tends=bool(own.heal or own.frees),
        temp_hp=min(round(100 * own.temp_hp), MOST),
        pool=round(100 * pool),
        reliability=reliability,
        by_odds=reliability / odds,
        harm=harm,
        other_harm=_other_harm(blows, harm),
        hindrance=min(max(0, sway), MOST_SWAY) / 100,
        exposure=min(sum(gains.exposure * chance for gains, chance in parts.values()), 1),
        flags=reduce(or_, (gains.flags for gains, _ in parts.values())),
        help=min(max(0, -sway), MOST_SWAY) / 100,
        guards=guards,
        only_guards=guards == 1,
        enchants=own.enchants,
        later=min(round(100 * sum(gains.later for gains, _ in parts.values())), MOST),
        shaken_off=any(gains.shaken_off for gains, _ in parts.values()),
        lives=lives,
        longest=max(gains.longest for gains, _ in parts.values()) if sway or lasting else 0,
        kind=lasting.kind if lasting and lasting.timed else 0,
        conditions=lasting.conditions if lasting else 0,
        gentle=not (blows or lasting or own.own_blows),
        lost_on=lost_on,
    )


def _other_harm(blows: Sequence[Blow], harm: int) -> int:
    return min(round(100 * sum(blow.mean for blow in blows if blow.harm & ~harm & _DAMAGE_TYPES)), MOST)


def with_extras(action: Action, riding: Sequence[Riding], adding: Sequence[Callable[[Attack], float]]) -> Action:
    """Allowing for what its owner's features add to a weapon's hits, and to each attack's damage roll."""
    weapons = sum(not attack.spell for attack in action.attacks)
    chances = {False: weapons, True: (1 + (weapons > 1) / 3) * (weapons > 0 and action.cost == ACTION)}
    added = max(0, sum(each(attack) for each in adding for attack in action.attacks))
    if not (extra := round(100 * (added + sum(gains.damage * chances[once] for gains, once in riding)))):
        return action
    usual = action.estimate
    blows = [b._replace(mean=b.mean * b.lands * chances[once]) for gains, once in riding for b in gains.blows]
    other = min(usual.other_harm + _other_harm(blows, usual.harm), MOST)
    return replace(action, estimate=replace(usual, damage=min(usual.damage + extra, MOST), other_harm=other))


def is_free(action: Action) -> bool:
    return not (action.prices or action.slot or action.during or action.not_during)


def _expected(action: Action) -> float:
    return action.estimate.damage * action.estimate.reliability * min(action.targets, 3)


def threat_of(options: Sequence[Action], hp: int, slots: Sequence[int]) -> tuple[int, int]:
    """Its damage in a round, with an allowance for all else that it can do; and just what it can deal at will.

    `slots` are those that it has no later fight to keep for, by level.
    """
    hostile = [each for each in options if each.aim == FOES and not each.needs]
    at_will = list(filter(is_free, hostile))

    def most(cost: int, among: Sequence[Action]) -> float:
        return max((_expected(each) for each in among if each.cost == cost), default=0)

    steady = max(100, most(ACTION, at_will) + most(BONUS, at_will))
    hindrance = max((a.estimate.hindrance * a.estimate.lives * min(a.targets, 2) for a in at_will), default=0)
    levels = [level for level, count in enumerate(slots, 1) for _ in range(min(count, USUAL_ROUNDS))][-USUAL_ROUNDS:]
    spells = [max(0, most(ACTION, [each for each in hostile if 0 < each.slot <= level]) - steady) for level in levels]
    threat = steady + max(weights.LIMITED * (most(ACTION, hostile) - steady), sum(spells) / USUAL_ROUNDS)
    threat += weights.BESIDES * (most(FREE, at_will) + most(LEGENDARY, hostile))
    return min(round(threat + weights.HINDERING * hindrance * 100 * hp), MOST), round(steady)


def by_attacks(options: Sequence[Action], threat: int) -> float:
    return min(max((_expected(each) for each in options if each.attacks and is_free(each)), default=0) / threat, 1.0)


def calls_for(action: Action) -> int:
    """What the moment must allow, for tactics to weigh it at all."""
    bits = NO_CONCENTRATION * action.concentration
    if action.slot:
        # A spell is weighed at its own level, and with the highest slot and the lowest.
        upcast, exact = action.recast % (1 << action.slot), action.recast >> action.slot + 1 & 1
        slot = SLOT_FROM if not exact else SLOT_AT_EITHER_END if upcast else SLOT_OF
        bits |= SLOT * (action.cost <= BONUS) | 1 << slot + action.slot
    if action.aim != FOES and action.estimate.tends and not action.worth:
        bits |= WOUNDS if action.aim == SELF else PATIENT | STOPPED_ALLY * (not action.estimate.heal)
    return bits


def ceiling_of(action: Action) -> int:
    estimate = action.estimate
    if action.aim != FOES or action.worth or action.needs or estimate.longest or not estimate.damage:
        return MOST
    each = (estimate.damage + estimate.opener) * estimate.reliability
    return min(1 + round(each * action.scale * action.targets), MOST)


def by_cost(options: Sequence[Action], routine: Action) -> tuple[tuple[Action, ...], ...]:
    """In the order to weigh them: the more a first choice gains, the fewer need be weighed."""

    most: defaultdict[str, float] = defaultdict(float)
    for each in options:
        most[each.family] = max(most[each.family], _expected(each))

    ordered = sorted(options, key=lambda each: (each is routine, -most[each.family], each.family, -each.slot))
    return tuple(tuple(each for each in ordered if each.cost == cost) for cost in range(TRIGGERED + 1))


def is_plain(action: Action) -> bool:
    weapons = action.only_attacks and not any(attack.spell for attack in action.attacks)
    return weapons and action.cost == ACTION and is_free(action) and not action.needs


def for_close_quarters(actions: Sequence[Action], options: Sequence[Action]) -> list[Action]:
    """The melee weapon that one who shoots keeps for a helpless foe, or for when its front rank has fallen."""
    melee = [each for each in actions if is_plain(each) and each.attacks and not each.ranged]
    if not melee or any(each in options for each in melee):
        return []
    best = max(melee, key=lambda each: each.estimate.damage)
    return [replace(best, calls_for=CLOSE_QUARTERS, ceiling=MOST)]


def worthwhile(actions: list[Action], back: bool) -> tuple[Action, ...]:
    """The actions that tactics need consider: not a bow in the front rank, nor a weapon that is simply worse."""
    plain = [action for action in actions if is_plain(action) and action.attacks]
    fitting = [action for action in plain if action.ranged == back or (action is actions[0] and not back)] or plain
    kept: dict[tuple[int, int], Action] = {}
    for action in sorted(fitting, key=lambda action: -action.estimate.damage * action.estimate.reliability):
        kept.setdefault((action.estimate.harm, action.estimate.conditions), action)
    return tuple(action for action in actions if action in kept.values() or (not is_plain(action)))
