"""Parry, block and dodge."""

from buckler.core.driver import Question, choose, note, often
from buckler.core.moves import MISS, Strike
from buckler.core.rolls import d20, flat_edge, hit_or_critical, natural_needs
from buckler.core.state import Fight, Fighter
from buckler.systems.orc.sheet import (
    ALWAYS,
    BLOCK,
    DESPERATE,
    DODGE,
    GIVE_UP,
    NO_DEFENCE,
    ONLY_DODGE,
    PARRY,
    PREFER_BLOCK,
    PREFER_PARRY,
    SMART,
    rules_of,
    sheet_of,
)

DEFENCE = Question("defence", ("no defence", "dodge", "block", "parry", "give up an attack to parry"))
NATURAL_TWENTY = 1 << 20  # added to the total that `DEFENCE` is asked about


def open_round(fight: Fight) -> None:
    for fighter in fight.listed:
        refresh(fight, fighter)


@often
def refresh(fight: Fight, fighter: Fighter) -> None:
    sheet = sheet_of(fighter)
    sheet.blocks_left = sheet.blocks
    sheet.parries_left = sheet.parries
    sheet.acted = False
    fighter.given_up = 0


def open_turn(fight: Fight, fighter: Fighter) -> None:
    sheet_of(fighter).acted = True


@often
def allowed_defences(fight: Fight, target: Fighter, strike: Strike) -> int:
    """A bit for each defence open to the target."""
    sheet, rules = sheet_of(target), rules_of(fight)
    allowed = 1 << NO_DEFENCE
    if not target.tags & rules.no_dodge:
        allowed |= 1 << DODGE
    if sheet.blocks_left and not target.tags & rules.no_block:
        allowed |= 1 << BLOCK
    if (
        sheet.parries
        and not target.tags & rules.no_parry
        and (rules.parry_missiles or not (strike.ranged or strike.spell))
    ):
        if sheet.parries_left:
            allowed |= 1 << PARRY
        elif not sheet.acted and target.given_up < len(target.routine.strikes):
            allowed |= 1 << GIVE_UP
    return allowed


@often
def defence_bonus(target: Fighter, defence: int) -> int:
    sheet = sheet_of(target)
    return target.ac_bonus + (sheet.dodge if defence == DODGE else sheet.block if defence == BLOCK else sheet.parry)


@often
def defence_needs(bonus: int, total: int, twenty: bool) -> int:
    """The face that stops an attack, from 1 (any) to 21 (none). Only a natural 20 stops a natural 20."""
    return min(max(total - bonus, 20 if twenty else 1), 21)


@often
def usual_defence(target: Fighter, allowed: int, total: int, twenty: bool) -> int:
    """The target's tactic. Ties go to dodge, then block, then parry, which spends the least."""
    sheet = sheet_of(target)
    if not (sheet.give_up == ALWAYS or (sheet.give_up == DESPERATE and 3 * target.hp <= target.max_hp)):
        allowed &= ~(1 << GIVE_UP)
    if sheet.tactic == ONLY_DODGE:
        allowed &= 1 << DODGE
    elif sheet.tactic == PREFER_BLOCK and allowed & 1 << BLOCK:
        return BLOCK
    elif sheet.tactic == PREFER_PARRY and allowed & 1 << PARRY:
        return PARRY
    best, best_merit = NO_DEFENCE, -NATURAL_TWENTY
    for defence in range(DODGE, GIVE_UP + 1):
        if allowed & 1 << defence:
            merit = defence_bonus(target, defence)
            if sheet.tactic == SMART:
                merit = -defence_needs(merit, total, twenty)
            if merit > best_merit:
                best, best_merit = defence, merit
    return best


@often
def spend(target: Fighter, defence: int) -> None:
    sheet = sheet_of(target)
    sheet.blocks_left -= defence == BLOCK
    sheet.parries_left -= defence == PARRY
    target.given_up += defence == GIVE_UP


def contest(fight: Fight, attacker: Fighter, target: Fighter, strike: Strike, edge: int, shift: int) -> int:
    bonus = strike.bonus + shift + flat_edge(fight, attacker, edge)
    die = d20(fight, attacker, "attack", edge, 0, 20)
    total, twenty = die + bonus, die == 20
    if sheet_of(target).keeps_ac:
        ac = target.ac + target.ac_bonus
        lands = die >= natural_needs(ac - bonus)
        note(
            fight, "* {0} {3:misses/hits} {1} with {2}: {dice}{4:term} = {5} against AC {6}",
            attacker, target, strike, lands, bonus, total, ac,
        )  # fmt: skip
    elif die == 1 and rules_of(fight).natural_one_misses:
        note(fight, "* {0} misses {1} with {2}: {dice}", attacker, target, strike)
        lands = False
    else:
        note(fight, "* {0} attacks {1} with {2}: {dice}{3:term} = {4}", attacker, target, strike, bonus, total)
        lands = not defend(fight, target, strike, total, twenty)
    return hit_or_critical(attacker, target, strike, twenty) if lands else MISS


@often
def defend(fight: Fight, target: Fighter, strike: Strike, total: int, twenty: bool) -> bool:
    allowed = allowed_defences(fight, target, strike)
    usual = usual_defence(target, allowed, total, twenty)
    defence = choose(fight, target, DEFENCE, allowed, usual, total + NATURAL_TWENTY * twenty)
    if defence == NO_DEFENCE:
        note(fight, "{0} makes no defence", target)
        return False
    spend(target, defence)
    bonus = defence_bonus(target, defence)
    needs = defence_needs(bonus, total, twenty)
    die = d20(fight, target, "defence", 0, needs - 1, needs)
    note(
        fight,
        "{0} {1:/gives up an attack and }{2:fails to dodge/fails to block/fails to parry/dodges/blocks/parries}"
        ": {dice}{3:term} = {4} against {5}{6:/, which only a natural 20 can stop}",
        target, defence == GIVE_UP, min(defence, PARRY) - DODGE + 3 * (die >= needs), bonus, die + bonus, total, twenty,
    )  # fmt: skip
    return die >= needs
