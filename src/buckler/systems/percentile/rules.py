"""Combat Rating + Combat Penalty on a d100, and damage from a chart."""

from buckler.core.driver import Question, ask_roll, choose, note, often
from buckler.core.moves import GLANCING, HIT, MISS, Strike
from buckler.core.rolls import react, reaction_bonus, roll
from buckler.core.state import Fight, Fighter
from buckler.core.tags import HELPLESS, OUT
from buckler.systems.percentile.sheet import (
    ATTACK,
    DODGE,
    FROM_HIT_POINTS,
    NO_PARRY,
    PRIMARY_WEAPON,
    SHIELD,
    ChartColumn,
    PercentileSheet,
    blow_of,
    rules_of,
    sheet_of,
)

STANCE = Question("stance", ("none", "attack", "dodge"))
PARRY = Question("parry", ("none", "shield", "second weapon", "primary weapon"))
ANY_STANCE = 0b111
DAMAGE_DIE = 10


def prepare(fight: Fight, fighter: Fighter) -> None:
    sheet = sheet_of(fighter)
    sheet.stunning_count = sheet.stunned_count = 0
    sheet.parries_left = rules_of(fight).parries


def open_round(fight: Fight) -> None:
    for fighter in fight.listed:
        if not fighter.tags & OUT:
            sheet = sheet_of(fighter)
            sheet.stance = choose(fight, fighter, STANCE, ANY_STANCE, sheet.stance, 0)
            sheet.parry = choose(fight, fighter, PARRY, sheet.allowed_parries, sheet.parry, 0)
            sheet.parries_left = rules_of(fight).parries
            fighter.given_up = len(fighter.routine.strikes) if sheet.parry == PRIMARY_WEAPON else 0


def open_turn(fight: Fight, fighter: Fighter) -> None:
    sheet = sheet_of(fighter)
    sheet.stunned, sheet.stunning = sheet.stunning, sheet.stunned
    sheet.stunned_count, sheet.stunning_count = sheet.stunning_count, 0


@often
def is_among(number: int, numbers: list[int], count: int) -> bool:
    found = False
    for place in range(count):
        found |= numbers[place] == number
    return found


@often
def combat_rating(fight: Fight, fighter: Fighter) -> int:
    rating = sheet_of(fighter).rating
    if rating != FROM_HIT_POINTS:
        return rating
    return fighter.hp if rules_of(fight).current_hp else fighter.max_hp


def stance_bonus(sheet: PercentileSheet) -> int:
    return sheet.dex_bonus if sheet.stance == ATTACK else 0


@often
def stun_bonus(fight: Fight, sheet: PercentileSheet, target: Fighter) -> int:
    return rules_of(fight).stun_bonus * is_among(target.number, sheet.stunned, sheet.stunned_count)


@often
def combat_penalty(fight: Fight, target: Fighter) -> int:
    sheet, rules = sheet_of(target), rules_of(fight)
    penalty = sheet.penalty
    if sheet.stance == DODGE and not target.tags & rules.no_guard:
        penalty = max(0, penalty - sheet.dex_bonus)
    if target.tags & HELPLESS:
        penalty += rules.helpless_penalty
    return penalty - (sheet.cover + target.ac_bonus) * rules.points


@often
def parry_against(fight: Fight, target: Fighter, strike: Strike) -> int:
    """The parry that would meet this attack. Only a shield meets a missile or a spell."""
    sheet = sheet_of(target)
    if not sheet.parries_left or target.tags & rules_of(fight).no_guard:
        return NO_PARRY
    return sheet.parry if sheet.parry == SHIELD or not (strike.ranged or strike.spell) else NO_PARRY


@often
def parry_rating(fight: Fight, target: Fighter, parry: int) -> int:
    return max(0, combat_rating(fight, target) + sheet_of(target).parry_bonus[parry]) if parry != NO_PARRY else 0


def contest(fight: Fight, attacker: Fighter, target: Fighter, strike: Strike, edge: int, shift: int) -> int:
    parry = parry_against(fight, target, strike)
    sheet_of(target).parries_left -= parry != NO_PARRY
    sheet, rules = sheet_of(attacker), rules_of(fight)
    rating, hand, stance = combat_rating(fight, attacker), sheet.hand_penalty[sheet.parry], stance_bonus(sheet)
    stunned, effects = stun_bonus(fight, sheet, target), edge * rules.advantage + shift * rules.points
    penalty, parried = combat_penalty(fight, target), parry_rating(fight, target, parry)
    whole = rating - hand + stance + stunned + effects + penalty - parried
    chance = min(max(whole, 0), 100)
    sure = min(max(whole - reaction_bonus(target, strike) * rules.points, 0), 100)
    die = ask_roll(fight, attacker, "attack", 1, 100, 0, sure, chance + 1)
    result = HIT if die <= chance else GLANCING if parry == SHIELD else MISS
    note(
        fight,
        "* {0} {3:misses/strikes the shield of/hits} {1} with {2}: "
        "{dice} against {4}% (CR {5}{8:term weapon hand}{9:term DEX}{10:term stun}{11:term effects}"
        " + CP {6}{7:term parry})",
        attacker, target, strike, result, chance, rating, penalty, -parried, -hand, stance, stunned, effects,
    )  # fmt: skip
    if (sure < die) & (die <= chance):
        react(fight, target)
        return MISS
    return result


def look_up(column: ChartColumn, total: int) -> int:
    """Past its last row, a user's chart goes on at its average slope."""
    last = len(column.values) - 1
    row = max(0, total - column.first_total)
    if row <= last:
        return column.values[row]
    return column.values[last] + (row - last) * (column.values[last] - column.values[0]) // max(1, last)


@often
def chart(column: ChartColumn, total: int) -> int:
    if len(column.values):
        return max(0, look_up(column, total))
    return max(0, column.ac * (2 * total + 11)) // 20  # our reconstruction


def usual_share(fight: Fight, attacker: Fighter, target: Fighter, strike: Strike) -> int:
    sheet, total = sheet_of(attacker), max(1, DAMAGE_DIE // 2 + blow_of(strike).damage_mod)
    rating = combat_rating(fight, attacker) - sheet.hand_penalty[sheet.parry] + stance_bonus(sheet)
    chance = min(rating + combat_penalty(fight, target), 100)
    return min(max(chance * chart(sheet_of(target).column, total) // total, 1), 200)


def after_shield(sheet: PercentileSheet, total: int) -> int:
    if len(sheet.shield_chart.values):
        return look_up(sheet.shield_chart, total)
    return chart(sheet.shield_column, total) - 10  # our reconstruction


def damage(fight: Fight, attacker: Fighter, target: Fighter, strike: Strike, result: int, extra: int) -> int:
    blow, sheet = blow_of(strike), sheet_of(target)
    if blow.harmless:
        return extra
    die = roll(fight, attacker, "damage", 1, DAMAGE_DIE)
    modifier = blow.damage_mod + attacker.damage_bonus
    total = die + modifier + extra
    if result == GLANCING:
        left = after_shield(sheet, total)
        amount = chart(sheet.column, left)
        note(
            fight, "Damage {0}: {dice}{1:term} = {2}, which the shield makes {3}, on the chart at AC {4}",
            amount, modifier, total, left, sheet.column.ac,
        )  # fmt: skip
        return amount
    amount = chart(sheet.column, total)
    note(
        fight,
        "Damage {0}: {dice}{1:term}{2:term} = {3} on the chart at AC {4}",
        amount,
        modifier,
        extra,
        total,
        sheet.column.ac,
    )
    if die >= rules_of(fight).stun_roll:
        stun(fight, attacker, target)
    return amount


@often
def stun(fight: Fight, attacker: Fighter, target: Fighter) -> None:
    sheet = sheet_of(attacker)
    note(fight, "{0} stuns {1}: {2:+} to hit on the next turn", attacker, target, rules_of(fight).stun_bonus)
    if sheet.stunning_count < len(sheet.stunning) and not is_among(target.number, sheet.stunning, sheet.stunning_count):
        sheet.stunning[sheet.stunning_count] = target.number
        sheet.stunning_count += 1
