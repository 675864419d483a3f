"""The rolls that more than one system makes."""

from buckler.core.actions import CRITICAL, HIT, MISS, UNDECIDED, Attack
from buckler.core.driver import ANY_TOTAL, ask_pool, ask_roll, common, note, often
from buckler.core.events import (
    ON_ATTACK,
    ON_CONFIRM,
    ON_CONFIRM_AGAINST,
    ON_WOULD_BE_HIT,
    ON_WOULD_MISS,
    fire,
    run_features,
)
from buckler.core.flags import HELPLESS, NO_CRITICALS
from buckler.core.state import FIFTH, OLD_SCHOOL, THIRD, Event, Fight, Fighter
from buckler.dice import Dice


@often
def roll(fight: Fight, who: Fighter, purpose: str, count: int, sides: int) -> int:
    return ask_roll(fight, who, purpose, count, sides, 0, 0, ANY_TOTAL)


@often
def d20(fight: Fight, who: Fighter, purpose: str, edge: int, low: int, high: int) -> int:
    """A d20; in 5e the better or worse of two. Other editions take their edge from `flat_edge`."""
    if edge and who.edition == FIFTH:
        return ask_roll(fight, who, purpose, 2, 20, edge, low, high)
    return ask_roll(fight, who, purpose, 1, 20, 0, low, high)


@often
def flat_edge(fight: Fight, who: Fighter, edge: int) -> int:
    return edge * fight.edge_bonus if edge and who.edition != FIFTH else 0


@common
def roll_pools(fight: Fight, who: Fighter, purpose: str, dice: Dice, times: int) -> int:
    """The dice of an expression, `times` over, without its modifier."""
    total = 0
    for pool in dice.pools:
        for _ in range(times if pool.keep else 1):
            total += pool.times * roll_faces(
                fight, who, purpose, pool.count * (1 if pool.keep else times), pool.sides, pool.keep,
                pool.explodes, pool.reroll, pool.once, pool.least,
            )  # fmt: skip
    return total


@common
def roll_faces(
    fight: Fight, who: Fighter, purpose: str, count: int, sides: int, keep: int,
    explodes: bool, reroll: int, once: bool, least: int,
) -> int:  # fmt: skip
    """What a die cannot do, such as explode on its only face, is left out."""
    reroll, least = min(reroll, sides - 1), min(least, sides) if least > 1 else 0
    explodes = explodes and max(least, 1 if once else reroll + 1) < sides
    if explodes or reroll or least:
        return ask_pool(fight, who, purpose, count, sides, keep, explodes, reroll, once and reroll > 0, least)
    return ask_roll(fight, who, purpose, count, sides, keep, 0, ANY_TOTAL)


@often
def has_odd_dice(blow: Event) -> bool:
    return blow.full_dice | blow.explodes | blow.reroll | blow.least_face | blow.twice != 0


def blow_pools(fight: Fight, blow: Event, who: Fighter, purpose: str, dice: Dice, times: int, full: int) -> int:
    """As `roll_pools`, for damage dice as features have changed them, and with their most added `full` times."""
    total = 0
    for pool in dice.pools:
        total += full * max(pool.times, 0) * (abs(pool.keep) if pool.keep else pool.count) * pool.sides
    at_their_highest(fight, total)
    for pool in dice.pools:
        added = pool.times > 0  # a die that is taken away is left as it is
        reroll, once = (pool.reroll, pool.once) if pool.reroll >= blow.reroll * added else (blow.reroll, True)
        explodes, least = pool.explodes or blow.explodes * added != 0, max(pool.least, blow.least_face * added)
        for _ in range(times if pool.keep else 1):
            count = pool.count * (1 if pool.keep else times)
            total += pool.times * roll_faces(
                fight, who, purpose, count, pool.sides, pool.keep, explodes, reroll, once, least
            )
    return total


def blow_dice(fight: Fight, blow: Event, who: Fighter, purpose: str, count: int, sides: int, most: int) -> int:
    """The same for plain dice, with `most` added."""
    at_their_highest(fight, most)
    return most + roll_faces(
        fight, who, purpose, count, sides, 0, blow.explodes != 0, blow.reroll, True, blow.least_face
    )


def better_of(fight: Fight, first: int, second: int) -> int:
    note(fight, "= {0}", max(first, second))
    note(fight, "+ the better of two rolls")
    note(fight, "= ")
    return max(first, second)


@often
def at_their_highest(fight: Fight, most: int) -> None:
    if most:
        note(fight, "+ and {0} for the dice at their highest", most)


def roll_dice(fight: Fight, who: Fighter, purpose: str, dice: Dice) -> int:
    total = max(0, roll_pools(fight, who, purpose, dice, 1) + dice.modifier)
    if len(dice.pools):
        note(fight, "{0} rolls {1}: {dice}{2:term} = {3}", who, purpose, dice.modifier, total)
    return total


@often
def attack_die(fight: Fight, attacker: Fighter, edge: int, low: int, high: int) -> int:
    """The d20 of an attack, unless a feature has rolled something in its place."""
    blow = fight.event
    if not blow.watched:
        return d20(fight, attacker, "attack", edge, low, high)
    if blow.natural:
        note(fight, "= ")
    else:
        blow.natural = d20(fight, attacker, "attack", edge, 0, 20)
    return blow.natural


@often
def confirming_die(fight: Fight, attacker: Fighter, target: Fighter, needs: int) -> int:
    """The d20 that confirms a threat, unless a feature rolls something in its place."""
    blow = fight.event
    threat, blow.natural = blow.natural, 0
    if blow.heard:
        fire(fight, ON_CONFIRM, attacker, target)
        fire(fight, ON_CONFIRM_AGAINST, target, attacker)
    die, blow.natural = blow.natural, threat
    if not die:
        return d20(fight, attacker, "confirmation", 0, needs - 1, needs)
    note(fight, "= ")
    return die


@often
def face_to_hit(fight: Fight, needs: int) -> int:
    """The face that an attack needs, when the lowest always misses and the highest always hits."""
    if fight.event.misses_on < needs <= fight.event.hits_on:
        return needs  # as a branch, which a processor can run ahead of
    return min(max(needs, fight.event.misses_on + 1), fight.event.hits_on)


@often
def after_reactions(fight: Fight, attacker: Fighter, target: Fighter, die: int, lands: bool, margin: int) -> bool:
    """Whether an attack `lands` in the end. A natural miss or hit stands."""
    blow = fight.event
    if not blow.watched:
        return lands
    blow.margin = margin
    return react(fight, attacker, target, margin) if blow.misses_on < die < blow.hits_on else lands


def react(fight: Fight, attacker: Fighter, target: Fighter, margin: int) -> bool:
    """Let features turn an attack that hit with `margin` points of a d20 to spare, or missed by so many."""
    blow = fight.event
    blow.margin = margin
    if margin < 0 and (attacker.listens | blow.attack.listens) & ON_WOULD_MISS:
        run_features(fight, ON_WOULD_MISS, attacker, target)
    if blow.margin >= 0:
        before = target.ac_bonus
        fire(fight, ON_WOULD_BE_HIT, target, attacker)
        blow.margin -= target.ac_bonus - before
    if (margin >= 0) != (blow.margin >= 0):
        note(fight, "The attack {0:misses/hits} after all", blow.margin >= 0)
    return blow.margin >= 0


def as_if_attacking(fight: Fight, who: Fighter, foe: Fighter, attack: Attack, guessing: bool) -> Event:
    """What its own features would do for an attack: the `bonus` that they add, and its edge."""
    outer = fight.event
    event = fight.event = outer.inner
    event.attack, event.harm, event.guessing = attack, attack.harm, guessing
    event.bonus, event.ac = attack.bonus, foe.form.ac + foe.ac_bonus
    event.advantage = event.disadvantage = 0
    event.result = UNDECIDED
    fire(fight, ON_ATTACK, who, foe)
    event.bonus -= attack.bonus
    event.guessing = False
    fight.event = outer
    return event


@often
def at_mercy(target: Fighter, attack: Attack) -> bool:
    return target.flags & HELPLESS != 0 and not attack.ranged


@often
def hit_or_critical(attacker: Fighter, target: Fighter, attack: Attack, critical: bool) -> int:
    """Old-school has no criticals. In 5e any melee hit on the helpless is one."""
    if attacker.edition == OLD_SCHOOL or not (critical or target.flags & HELPLESS):
        return HIT
    critical |= attacker.edition == FIFTH and at_mercy(target, attack)
    return CRITICAL if critical & (target.flags & NO_CRITICALS == 0) else HIT


@often
def roll_against(
    fight: Fight, attacker: Fighter, target: Fighter, attack: Attack, edge: int, shift: int, ac: int
) -> int:
    """The base game's attack roll against an armor class, with its naturals, reactions and criticals."""
    bonus = attack.bonus + shift + flat_edge(fight, attacker, edge)
    needs, critical_on = face_to_hit(fight, ac - bonus), fight.event.critical_on
    die = attack_die(fight, attacker, edge, needs - 1, max(needs, critical_on))
    note(
        fight, "* {0} {3:misses/hits} {1} with {2}: {dice}{4:term} = {5} against AC {6}",
        attacker, target, attack, die >= needs, bonus, die + bonus, ac,
    )  # fmt: skip
    if not after_reactions(fight, attacker, target, die, die >= needs, die + bonus - ac):
        return MISS
    critical = die >= critical_on
    if attacker.edition == THIRD and critical and not target.flags & NO_CRITICALS:
        die = confirming_die(fight, attacker, target, needs)
        critical = die >= needs
        note(fight, "The threat is {0:not /}confirmed: {dice}{1:term} = {2}", critical, bonus, die + bonus)
    return hit_or_critical(attacker, target, attack, critical)


@often
def weapon_damage(fight: Fight, attacker: Fighter, target: Fighter, attack: Attack, result: int, extra: int) -> int:
    """A critical multiplies the dice, and in 3.5 the modifier too."""
    times = fight.event.multiplier
    added = fight.event.damage if attack.count | attack.modifier else 0  # a grab or a bare touch has no damage roll
    modifier = (attack.modifier + added) * (times if attacker.edition == THIRD else 1)
    if attack.odd_dice | has_odd_dice(fight.event):
        rolled = blow_pools(fight, fight.event, attacker, "damage", attack.damage, times, fight.event.full_dice)
        if fight.event.twice:
            again = blow_pools(fight, fight.event, attacker, "damage", attack.damage, times, fight.event.full_dice)
            rolled = better_of(fight, rolled, again)
    else:
        rolled = roll(fight, attacker, "damage", attack.count * times, attack.sides)
    amount = max(attack.least, rolled + modifier) + extra
    note(fight, "{0:Damage/Critical damage} {1}: {dice}{2:term}{3:term}", result == CRITICAL, amount, modifier, extra)
    return amount
