"""One attack, in stages: the aim, the contest, the damage, the armor, the wound, and what follows.

Each leaves its figures in `fight.event` for the next, so the solver can explore one at a time.
"""

from buckler.core.actions import CRITICAL, HIT, MISS, UNDECIDED, Attack
from buckler.core.driver import common, knowing, note, often
from buckler.core.events import (
    AS_ATTACKER,
    AS_TARGET,
    ON_AFTER_HIT,
    ON_ATTACK,
    ON_ATTACK_DIE,
    ON_ATTACK_DIE_AGAINST,
    ON_ATTACK_MADE,
    ON_ATTACK_MET,
    ON_ATTACKED,
    ON_DAMAGE,
    ON_DAMAGE_ROLL,
    ON_HIT,
    ON_MISS,
    ON_MISSED,
    ON_STRUCK,
    ON_WHEN_HIT,
    SHIELDING,
    WATCHES_DIE,
    edge_of,
    fire,
    run_features,
)
from buckler.core.flags import CUT_OFF, WARDED
from buckler.core.hooks import absorb, contest, damage
from buckler.core.state import THIRD, Event, Fight, Fighter
from buckler.fight.harm import amount_after, hurt, last_word_on, past_wards

_AIMING = ON_ATTACK | ON_ATTACK_DIE | ON_ATTACKED | ON_ATTACK_DIE_AGAINST | WATCHES_DIE


@common
def make_attack(fight: Fight, attacker: Fighter, target: Fighter, attack: Attack) -> None:
    aim(fight, attacker, target, attack)
    go_through_stages(fight, attacker, target)


@often
def is_plain(attacker: Fighter, target: Fighter, attack: Attack) -> bool:
    """Whether it is only dice, armor and hit points. The compiler remembers each of these tests."""
    return not (
        attack.listens | attack.needs
        or attacker.listens & AS_ATTACKER
        or target.listens & AS_TARGET
        or (attacker.flags | target.flags) & CUT_OFF
    )


@often
@knowing(Event, heard=False, watched=False)
def make_plain_attack(fight: Fight, attacker: Fighter, target: Fighter, attack: Attack) -> None:
    """The same, for one that `is_plain`. The compiler drops every test for a feature from this copy."""
    start_blow(fight, attack, False)
    go_through_stages(fight, attacker, target)


@often
def is_heard(attacker: Fighter, target: Fighter, attack: Attack) -> bool:
    return (attacker.listens | attack.listens) & AS_ATTACKER | target.listens & AS_TARGET != 0


@often
def go_through_stages(fight: Fight, attacker: Fighter, target: Fighter) -> None:
    attacker.tally.attacks += 1
    result = roll_to_hit(fight, attacker, target)
    amount = 0
    if result != MISS:
        attacker.tally.hits += result >= HIT
        amount = roll_damage(fight, attacker, target, roll_extras(fight, attacker, target))
        amount = past_defences(fight, attacker, target, amount)
        hurt(fight, attacker, target, amount)
    if fight.event.heard:
        follow_through(fight, attacker, target, amount)


@often
def hears(fight: Fight, attacker: Fighter, events: int) -> int:
    """The attacker's own features, or its attack's riders."""
    return (attacker.listens | fight.event.attack.listens) & events if fight.event.heard else 0


@often
def fire_with_riders(fight: Fight, on: int, attacker: Fighter, target: Fighter) -> None:
    if hears(fight, attacker, on):
        run_features(fight, on, attacker, target)


@often
def start_blow(fight: Fight, attack: Attack, heard: bool) -> None:
    blow = fight.event
    blow.attack, blow.harm, blow.result = attack, attack.harm, UNDECIDED
    blow.misses_on, blow.hits_on, blow.critical_on = 1, 20, attack.crit_range
    blow.advantage = blow.disadvantage = blow.shift = blow.guard = 0
    blow.heard, blow.watched = heard, False


@often
def aim(fight: Fight, attacker: Fighter, target: Fighter, attack: Attack) -> None:
    start_blow(fight, attack, is_heard(attacker, target, attack))
    if hears(fight, attacker, _AIMING) | target.listens & _AIMING:
        sway_aim(fight, attacker, target)


@common
def sway_aim(fight: Fight, attacker: Fighter, target: Fighter) -> None:
    blow = fight.event
    bonus, ac = blow.attack.bonus, target.form.ac + target.ac_bonus
    blow.bonus, blow.ac, blow.natural, blow.margin = bonus, ac, 0, 0
    note(fight, "? {0} on {1}", blow.attack, target)
    fire_with_riders(fight, ON_ATTACK, attacker, target)
    fire(fight, ON_ATTACKED, target, attacker)
    if blow.result == UNDECIDED:
        fire_with_riders(fight, ON_ATTACK_DIE, attacker, target)
        fire(fight, ON_ATTACK_DIE_AGAINST, target, attacker)
    blow.shift, blow.guard = blow.bonus - bonus, blow.ac - ac
    blow.watched = hears(fight, attacker, WATCHES_DIE) | target.listens & WATCHES_DIE != 0


@often
def roll_to_hit(fight: Fight, attacker: Fighter, target: Fighter) -> int:
    """The system's contest, unless a feature has settled it. To a system, a feature's `guard` is more `ac_bonus`."""
    blow = fight.event
    if blow.result == UNDECIDED:
        guard = blow.guard
        if guard:
            target.ac_bonus += guard
        note(fight, "? {0} on {1}", blow.attack, target)
        blow.result = contest(fight, attacker, target, blow.attack, edge_of(blow), blow.shift)
        if guard:
            target.ac_bonus -= guard
    else:
        note(
            fight, "* {0} {3:misses/grazes/hits/hits} {1} with {2}: {dice}", attacker, target, blow.attack, blow.result
        )
    if blow.heard:
        fire_with_riders(fight, ON_ATTACK_MADE, attacker, target)
        fire(fight, ON_ATTACK_MET, target, attacker)
    return blow.result


@often
def roll_extras(fight: Fight, attacker: Fighter, target: Fighter) -> int:
    """What features add to the blow. A critical doubles dice, or in 3.5 has the weapon's multiplier."""
    blow = fight.event
    blow.damage = blow.full_dice = blow.explodes = blow.reroll = blow.least_face = blow.twice = 0
    blow.multiplier = 1 if blow.result != CRITICAL else blow.attack.crit_multiplier if attacker.edition == THIRD else 2
    blow.parts.clear()
    return roll_parts(fight, attacker, target) if hears(fight, attacker, ON_DAMAGE_ROLL | ON_HIT) else 0


@common
def roll_parts(fight: Fight, attacker: Fighter, target: Fighter) -> int:
    fire_with_riders(fight, ON_DAMAGE_ROLL, attacker, target)
    if fight.event.result >= HIT:
        fire_with_riders(fight, ON_HIT, attacker, target)
    total = 0
    for part in fight.event.parts:
        total += part
    return total


@often
def roll_damage(fight: Fight, attacker: Fighter, target: Fighter, extra: int) -> int:
    blow = fight.event
    note(fight, "? {0} on {1}", blow.attack, target)
    amount = damage(fight, attacker, target, blow.attack, blow.result, extra)
    if hears(fight, attacker, ON_DAMAGE):
        blow.amount = amount
        run_features(fight, ON_DAMAGE, attacker, target)
        return blow.amount
    return amount


@often
def past_defences(fight: Fight, attacker: Fighter, target: Fighter, amount: int) -> int:
    """What is left of a blow after armor, wards and the target's features."""
    amount = absorb(fight, target, amount)
    if target.flags & WARDED or (fight.event.heard and target.listens & SHIELDING | len(fight.event.parts)):
        return blow_past_wards(fight, attacker, target, amount)
    return amount


def is_shielded(fight: Fight, target: Fighter) -> bool:
    """Whether anything but armor could change the size of a blow."""
    return target.flags & WARDED | target.listens & SHIELDING != 0


@common
def blow_past_wards(fight: Fight, attacker: Fighter, target: Fighter, amount: int) -> int:
    """Armor has taken from the weapon's own damage first. Each kind that is left meets the wards alone."""
    blow, total = fight.event, 0
    if target.listens & ON_STRUCK:
        blow.share = 100
        amount = amount_after(fight, ON_STRUCK, target, attacker, amount) * blow.share // 100
        for number in range(len(blow.parts)):
            blow.parts[number] = blow.parts[number] * blow.share // 100
    own = every = blow.harm
    for number in range(len(blow.parts)):
        harm = blow.part_effects[number].harm
        if harm:
            part = min(amount, blow.parts[number])
            amount -= part
            blow.parts[number] = past_wards(fight, attacker, target, part, harm)
            total += blow.parts[number]
            every |= harm if blow.parts[number] else 0
    amount = past_wards(fight, attacker, target, amount, own)
    for number in range(len(blow.parts)):
        if not blow.part_effects[number].harm:
            blow.parts[number] = min(amount, blow.parts[number])
    blow.harm, whole = every, total + amount
    amount = last_word_on(fight, attacker, target, whole)
    for number in range(len(blow.parts) if amount < whole else 0):  # drain goes by what its part has done
        blow.parts[number] = blow.parts[number] * min(amount + blow.diverted, whole) // whole
    return amount


@often
def follow_through(fight: Fight, attacker: Fighter, target: Fighter, amount: int) -> None:
    """`amount` is what the blow did."""
    fight.event.amount = amount
    fight.event.felled = int(amount > 0 and target.status != 0)
    if fight.event.result >= HIT:
        fire_with_riders(fight, ON_AFTER_HIT, attacker, target)
        fire(fight, ON_WHEN_HIT, target, attacker)
    else:
        fire_with_riders(fight, ON_MISS, attacker, target)
        fire(fight, ON_MISSED, target, attacker)
