"""The attack roll, opposed by a defence."""

from buckler.core.driver import choose, note, often
from buckler.core.moves import MISS, Strike
from buckler.core.rolls import d20, flat_edge, hit_or_critical, natural_needs, react, reaction_bonus
from buckler.core.state import Fight, Fighter
from buckler.systems.orc.defence import DEFENCE, NATURAL_TWENTY, allowed_defences, roll_defence
from buckler.systems.orc.sheet import (
    rules_of,
    sheet_of,
)
from buckler.systems.orc.tactics import usual_defence


def contest(fight: Fight, attacker: Fighter, target: Fighter, strike: Strike, edge: int, shift: int) -> int:
    bonus = strike.bonus + shift + flat_edge(fight, attacker, edge)
    die = d20(fight, attacker, "attack", edge, 0, 20)
    total, twenty = die + bonus, die == 20
    sheet_of(attacker).swings += 1
    if sheet_of(target).keeps_ac:
        ac = target.ac + target.ac_bonus
        lands = die >= natural_needs(ac - bonus)
        note(
            fight, "* {0} {3:misses/hits} {1} with {2}: {dice}{4:term} = {5} against AC {6}",
            attacker, target, strike, lands, bonus, total, ac,
        )  # fmt: skip
        if lands & (die < 20) & (total < ac + reaction_bonus(target, strike)):
            react(fight, target)
            lands = False
    elif die == 1 and rules_of(fight).natural_one_misses:
        note(fight, "* {0} misses {1} with {2}: {dice}", attacker, target, strike)
        lands = False
    else:
        note(fight, "* {0} attacks {1} with {2}: {dice}{3:term} = {4}", attacker, target, strike, bonus, total)
        lands = not defend(fight, attacker, target, strike, total, twenty)
    return hit_or_critical(attacker, target, strike, twenty) if lands else MISS


@often
def defend(fight: Fight, attacker: Fighter, target: Fighter, strike: Strike, total: int, twenty: bool) -> bool:
    allowed = allowed_defences(fight, target, strike)
    usual = usual_defence(fight, attacker, target, strike, allowed, total, twenty)
    defence = choose(fight, target, DEFENCE, allowed, usual, total + NATURAL_TWENTY * twenty)
    return roll_defence(fight, target, defence, total, twenty, reaction_bonus(target, strike))
