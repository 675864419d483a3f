"""The attack roll, opposed by a defence."""

from buckler.core.actions import MISS, Attack
from buckler.core.driver import choose, note, often
from buckler.core.events import ON_ATTACK
from buckler.core.flags import TOUCH, UNSHIELDED
from buckler.core.rolls import after_reactions, attack_die, face_to_hit, flat_edge, hit_or_critical
from buckler.core.state import Fight, Fighter
from buckler.systems.orc.defence import DEFENCE, NATURAL_TWENTY, allowed_defences, guess_sway, roll_defence
from buckler.systems.orc.stats import (
    PARRY,
    rules_of,
    stats_of,
)
from buckler.systems.orc.tactics import usual_defence


def contest(fight: Fight, attacker: Fighter, target: Fighter, attack: Attack, edge: int, shift: int) -> int:
    bonus = attack.bonus + shift + flat_edge(fight, attacker, edge)
    die = attack_die(fight, attacker, edge, 0, 20)
    total, twenty = die + bonus, die >= fight.event.hits_on
    stats_of(attacker).swings += 1
    if stats_of(target).keeps_ac:
        ac = target.form.ac + target.ac_bonus
        if fight.event.harm & (TOUCH | UNSHIELDED):
            ac -= stats_of(target).touch if fight.event.harm & TOUCH else stats_of(target).shield
        lands = die >= face_to_hit(fight, ac - bonus)
        note(
            fight, "* {0} {3:misses/hits} {1} with {2}: {dice}{4:term} = {5} against AC {6}",
            attacker, target, attack, lands, bonus, total, ac,
        )  # fmt: skip
        lands = after_reactions(fight, attacker, target, die, lands, total - ac)
    elif die <= fight.event.misses_on and rules_of(fight).natural_one_misses:
        note(fight, "* {0} misses {1} with {2}: {dice}", attacker, target, attack)
        lands = False
    else:
        note(fight, "* {0} attacks {1} with {2}: {dice}{3:term} = {4}", attacker, target, attack, bonus, total)
        lands = not defend(fight, attacker, target, attack, total, twenty)
    return hit_or_critical(attacker, target, attack, twenty) if lands else MISS


@often
def defend(fight: Fight, attacker: Fighter, target: Fighter, attack: Attack, total: int, twenty: bool) -> bool:
    allowed = allowed_defences(fight, target, attack)
    swayed = target.listens & ON_ATTACK != 0 and allowed >> PARRY != 0
    if swayed:
        stats_of(target).sway = guess_sway(fight, attacker, target)
    usual = usual_defence(fight, attacker, target, attack, allowed, total, twenty)
    defence = choose(fight, target, DEFENCE, allowed, usual, total + NATURAL_TWENTY * twenty)
    if swayed:
        stats_of(target).sway = 0
    return roll_defence(fight, attacker, target, defence, total, twenty)
