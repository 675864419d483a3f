"""Armor that absorbs, wears out and is repaired."""

from buckler.core.driver import ask_roll, note, often
from buckler.core.events import ON_CHECK, edge_of, sway_roll
from buckler.core.rolls import d20, flat_edge, roll
from buckler.core.state import Fight, Fighter
from buckler.systems.orc.stats import Rating, rules_of, stats_of


@often
def soak(fight: Fight, target: Fighter, purpose: str, rating: Rating, most: int) -> int:
    return min(ask_roll(fight, target, purpose, rating.dice, rating.sides, 0, 0, most), most)


def absorb(fight: Fight, target: Fighter, amount: int) -> int:
    stats, share = stats_of(target), rules_of(fight).absorb_percent
    through = 0 if share == 100 else amount - amount * share // 100  # whatever the dice show
    if stats.worn.dice and target.durability > 0:
        if amount <= stats.worn.threshold:
            note(fight, "{0}'s armor turns the blow: {1} is within its free {2}", target, amount, stats.worn.threshold)
            return 0
        absorbed = soak(fight, target, "armor", stats.worn, min(amount - through, target.durability))
        target.durability -= absorbed
        amount -= absorbed
        note(
            fight, "{0}'s armor absorbs {1}{2:/ and is ruined}: {dice}, durability {3} of {4}",
            target, absorbed, target.durability == 0, target.durability, target.full_durability,
        )  # fmt: skip
    if stats.natural.dice and amount:
        if amount <= stats.natural.threshold:
            note(
                fight, "{0}'s hide turns the blow: {1} is within its free {2}", target, amount, stats.natural.threshold
            )
            return 0
        absorbed = soak(fight, target, "natural armor", stats.natural, amount - through)
        amount -= absorbed
        note(fight, "{0}'s hide absorbs {1}: {dice}", target, absorbed)
    return amount


def absorb_saved(fight: Fight, target: Fighter, amount: int) -> int:
    return amount if rules_of(fight).saves_bypass_armor else absorb(fight, target, amount)


def usual_soak(fight: Fight, target: Fighter) -> int:
    stats = stats_of(target)
    worn = min(50 * stats.worn.dice * (stats.worn.sides + 1), 100 * target.durability)
    return (worn + 50 * stats.natural.dice * (stats.natural.sides + 1)) * rules_of(fight).absorb_percent // 100


def repair(fight: Fight, fighter: Fighter) -> None:
    """The side's best armorer makes one check for the suit."""
    smith = fighter
    for ally in fighter.side.members:
        if not ally.status and stats_of(ally).repair_ranks > stats_of(smith).repair_ranks:
            smith = ally
    if fighter.durability >= fighter.full_durability or not stats_of(smith).repair_ranks:
        return
    dc = stats_of(fighter).repair_dc
    check = sway_roll(fight, ON_CHECK, smith, fighter, stats_of(smith).repair_bonus)
    bonus = check.bonus + flat_edge(fight, smith, edge_of(check))
    needs = dc - bonus
    note(fight, "? {0}'s armor", fighter)
    die = d20(fight, smith, "repair check", edge_of(check), needs - 1, needs)
    note(
        fight, "* {0} {2:fails to repair/repairs} {1}'s armor: {dice}{3:term} = {4} against {5}",
        smith, fighter, die >= needs, bonus, die + bonus, dc,
    )  # fmt: skip
    if die >= needs:
        note(fight, "? {0}'s armor", fighter)
        restored = roll(fight, smith, "repair", stats_of(smith).repair_ranks, rules_of(fight).repair_die)
        fighter.durability = min(fighter.full_durability, fighter.durability + restored)
        note(
            fight,
            "{0}'s armor is mended: {dice}, durability {1} of {2}",
            fighter,
            fighter.durability,
            fighter.full_durability,
        )
