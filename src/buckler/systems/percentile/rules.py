"""Combat Rating + Combat Penalty on a d100, and damage from a chart."""

from buckler.core.actions import GLANCING, HIT, MISS, Attack
from buckler.core.driver import Question, ask_roll, choose, note, often
from buckler.core.events import ON_AFTER_HIT
from buckler.core.fields import Room
from buckler.core.flags import HELPLESS, UNSHIELDED, WARDED
from buckler.core.rolls import better_of, blow_dice, react
from buckler.core.state import Event, Fight, Fighter
from buckler.systems.percentile.stats import (
    ATTACK,
    DODGE,
    FROM_HIT_POINTS,
    NO_PARRY,
    PRIMARY_WEAPON,
    SHIELD,
    ChartColumn,
    PercentileStats,
    blow_of,
    rules_of,
    stats_of,
)

STANCE = Question("stance", ("none", "attack", "dodge"))
PARRY = Question("parry", ("none", "shield", "second weapon", "primary weapon"))
ANY_STANCE = 0b111
DAMAGE_DIE = 10
SHIELD_STOPS = 10  # our reconstruction


def prepare(fight: Fight, fighter: Fighter) -> None:
    stats = stats_of(fighter)
    stats.stunning.clear()
    stats.stunned.clear()
    stats.parries_left = rules_of(fight).parries


def open_round(fight: Fight) -> None:
    for fighter in fight.listed:
        if not fighter.status:
            stats = stats_of(fighter)
            stance, parry = stats.stance, stats.parry
            stats.stance = choose(fight, fighter, STANCE, ANY_STANCE, stats.usual_stance, 0)
            if stats.stance != stance:
                note(fight, "* {0} changes stance: {1:none/attack/dodge}", fighter, stats.stance)
            stats.parry = choose(fight, fighter, PARRY, stats.allowed_parries, stats.usual_parry, 0)
            if stats.parry != parry:
                note(fight, "* {0} changes parry: {1:none/shield/second weapon/primary weapon}", fighter, stats.parry)
            stats.parries_left = rules_of(fight).parries
            fighter.given_up = len(fighter.form.routine.attacks) if stats.parry == PRIMARY_WEAPON else 0


def open_turn(fight: Fight, fighter: Fighter) -> None:
    stats = stats_of(fighter)
    stats.stunned.clear()
    for foe in stats.stunning:
        stats.stunned.append(foe)
    stats.stunning.clear()


@often
def is_among(fighter: Fighter, fighters: Room[Fighter]) -> bool:
    found = False
    for each in fighters:
        found |= each is fighter
    return found


@often
def combat_rating(fight: Fight, fighter: Fighter) -> int:
    rating = stats_of(fighter).rating
    if rating != FROM_HIT_POINTS:
        return rating
    return fighter.hp if rules_of(fight).current_hp else fighter.max_hp


def stance_bonus(stats: PercentileStats) -> int:
    return stats.dex_bonus if stats.stance == ATTACK else 0


@often
def stun_bonus(fight: Fight, stats: PercentileStats, target: Fighter) -> int:
    return rules_of(fight).stun_bonus * is_among(target, stats.stunned)


@often
def combat_penalty(fight: Fight, target: Fighter, unshielded: bool) -> int:
    stats, rules = stats_of(target), rules_of(fight)
    penalty, cover = stats.penalty, stats.cover - stats.shield_magic * unshielded
    if stats.stance == DODGE and not target.conditions & rules.no_guard:
        penalty = max(0, penalty - stats.dex_bonus)
    if target.flags & HELPLESS:
        penalty += rules.helpless_penalty
    return penalty - (cover + target.ac_bonus) * rules.points


@often
def parry_against(fight: Fight, target: Fighter, attack: Attack) -> int:
    """The parry that would meet this attack. Only a shield meets a missile or a spell."""
    stats = stats_of(target)
    if not stats.parries_left or target.conditions & rules_of(fight).no_guard:
        return NO_PARRY
    if stats.parry == SHIELD:
        return NO_PARRY if fight.event.harm & UNSHIELDED else SHIELD
    return NO_PARRY if attack.ranged or attack.spell else stats.parry


@often
def parry_rating(fight: Fight, target: Fighter, parry: int) -> int:
    if parry == NO_PARRY:
        return 0
    rating = combat_rating(fight, target) * rules_of(fight).parry_rating_percent // 100
    return max(0, rating + stats_of(target).parry_bonus[parry])


def contest(fight: Fight, attacker: Fighter, target: Fighter, attack: Attack, edge: int, shift: int) -> int:
    parry = parry_against(fight, target, attack)
    stats_of(target).parries_left -= parry != NO_PARRY
    stats, rules = stats_of(attacker), rules_of(fight)
    rating, hand, stance = combat_rating(fight, attacker), stats.hand_penalty[stats.parry], stance_bonus(stats)
    shift += blow_of(attack).adjustment
    stunned, effects = stun_bonus(fight, stats, target), edge * rules.advantage + shift * rules.points
    penalty = combat_penalty(fight, target, fight.event.harm & UNSHIELDED != 0)
    parried = parry_rating(fight, target, parry)
    whole = rules.base_chance + rating - hand + stance + stunned + effects + penalty - parried
    chance = min(max(whole, 0), rules.most_chance)
    watched = fight.event.watched and rules.points > 0
    die = ask_roll(fight, attacker, "attack", 1, 100, 0, 0 if watched else chance, 100 if watched else chance + 1)
    result = HIT if die <= chance else GLANCING if parry == SHIELD else MISS
    note(
        fight,
        "* {0} {3:misses/strikes the shield of/hits} {1} with {2}: "
        "{dice} against {4}% (CR {5}{12:term base}{8:term weapon hand}{9:term DEX}{10:term stun}{11:term effects}"
        " + CP {6}{7:term parry})",
        attacker, target, attack, result, chance, rating, penalty, -parried, -hand, stance, stunned, effects,
        rules.base_chance,
    )  # fmt: skip
    if watched and die > rules.most_chance:
        return result
    if watched and react(fight, attacker, target, (whole - die) // rules.points) != (result == HIT):
        return MISS if result == HIT else HIT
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


def usual_share(fight: Fight, attacker: Fighter, target: Fighter, attack: Attack) -> int:
    stats, total = stats_of(attacker), max(1, DAMAGE_DIE // 2 + blow_of(attack).damage_mod)
    rating = combat_rating(fight, attacker) - stats.hand_penalty[stats.parry] + stance_bonus(stats)
    chance = min(rules_of(fight).base_chance + rating + combat_penalty(fight, target, False), 100)
    return min(max(chance * chart(stats_of(target).column, total) // total, 1), 200)


def after_shield(stats: PercentileStats, total: int) -> int:
    if len(stats.shield_chart.values):
        return look_up(stats.shield_chart, total)
    return chart(stats.shield_column, total) - SHIELD_STOPS


def damage(fight: Fight, attacker: Fighter, target: Fighter, attack: Attack, result: int, extra: int) -> int:
    blow, stats = blow_of(attack), stats_of(target)
    if blow.harmless:
        return extra
    die = blow_dice(fight, fight.event, attacker, "damage", 1, DAMAGE_DIE, fight.event.full_dice * DAMAGE_DIE)
    if fight.event.twice:
        again = blow_dice(fight, fight.event, attacker, "damage", 1, DAMAGE_DIE, fight.event.full_dice * DAMAGE_DIE)
        die = better_of(fight, die, again)
    modifier = blow.damage_mod + fight.event.damage
    total = die + modifier + extra
    if result == GLANCING:
        left = after_shield(stats, total)
        amount = chart(stats.column, left)
        note(
            fight, "Damage {0}: {dice}{1:term} = {2}, which the shield makes {3}, on the chart at AC {4}",
            amount, modifier, total, left, stats.column.ac,
        )  # fmt: skip
        return amount
    amount = chart(stats.column, total)
    note(
        fight,
        "Damage {0}: {dice}{1:term}{2:term} = {3} on the chart at AC {4}",
        amount,
        modifier,
        extra,
        total,
        stats.column.ac,
    )
    # Only wards and draining riders read the parts, and charting them multiplies the solver's states.
    if extra and target.flags & WARDED | attack.listens & ON_AFTER_HIT:
        chart_parts(fight.event, stats.column, total)
    if die >= rules_of(fight).stun_roll:
        stun(fight, attacker, target)
    return amount


def chart_parts(blow: Event, column: ChartColumn, total: int) -> None:
    """Damage of another kind becomes what it added on the chart, so that a ward against it takes no more than that."""
    for number in range(len(blow.parts)):
        if blow.part_effects[number].harm:
            rest = total - blow.parts[number]
            blow.parts[number] = max(0, chart(column, total) - chart(column, rest))
            total = rest


@often
def stun(fight: Fight, attacker: Fighter, target: Fighter) -> None:
    stats = stats_of(attacker)
    note(fight, "{0} stuns {1}: {2:+} to hit on the next turn", attacker, target, rules_of(fight).stun_bonus)
    if len(stats.stunning) < stats.most_stunned and not is_among(target, stats.stunning):
        stats.stunning.append(target)
