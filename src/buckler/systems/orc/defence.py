"""Parry, block and dodge."""

from buckler.core.actions import Attack
from buckler.core.driver import Question, note, often
from buckler.core.events import ON_ATTACK, edge_of
from buckler.core.flags import UNSHIELDED
from buckler.core.rolls import as_if_attacking, d20, flat_edge, react
from buckler.core.state import FIFTH, Event, Fight, Fighter
from buckler.systems.orc.stats import (
    BLOCK,
    DODGE,
    GIVE_UP,
    NO_DEFENCE,
    PARRY,
    rules_of,
    stats_of,
)

DEFENCE = Question("defence", ("no defence", "dodge", "block", "parry", "give up an attack to parry"))
NATURAL_TWENTY = 1 << 20  # added to the total that `DEFENCE` is asked about
EDGE = 3  # about what the better of two d20s adds


def open_round(fight: Fight) -> None:
    for fighter in fight.listed:
        refresh(fight, fighter)


@often
def refresh(fight: Fight, fighter: Fighter) -> None:
    stats = stats_of(fighter)
    stats.blocks_left = stats.blocks
    stats.parries_left = stats.parries
    stats.acted = False
    stats.swings = 0
    fighter.given_up = 0


def open_turn(fight: Fight, fighter: Fighter) -> None:
    stats = stats_of(fighter)
    stats.acted = True
    stats.swings = 0


@often
def allowed_defences(fight: Fight, target: Fighter, attack: Attack) -> int:
    """A bit for each defence open to the target."""
    stats, rules = stats_of(target), rules_of(fight)
    # Bits, not branches: which uses are left is too much for a processor to guess.
    dodges = target.conditions & rules.no_dodge == 0
    blocks = (target.conditions & rules.no_block == 0) & (stats.blocks_left > 0) & (fight.event.harm & UNSHIELDED == 0)
    parries = (target.conditions & rules.no_parry == 0) & (rules.parry_missiles | (not attack.ranged | attack.spell))
    spent = stats.parries_left == 0
    buys = (
        parries & spent & (stats.parries > 0) & (not stats.acted) & (target.given_up < len(target.form.routine.attacks))
    )
    return 1 << NO_DEFENCE | dodges << DODGE | blocks << BLOCK | (parries & (not spent)) << PARRY | buys << GIVE_UP


@often
def defence_bonus(target: Fighter, defence: int) -> int:
    stats = stats_of(target)
    dodge, block, parry = stats.dodge, stats.block, stats.parry + stats.sway
    return target.ac_bonus + (dodge if defence == DODGE else block if defence == BLOCK else parry)


def parry_effects(fight: Fight, attacker: Fighter, target: Fighter, guessing: bool) -> Event:
    """A parry is rolled just as an attack with its best melee weapon would be."""
    weapon, found = fight.event.attack, False
    for action in target.form.actions:
        for attack in action.attacks:
            if not (attack.ranged or attack.spell) and (not found or attack.bonus > weapon.bonus):
                weapon, found = attack, True
    return as_if_attacking(fight, target, attacker, weapon, guessing)


def guess_sway(fight: Fight, attacker: Fighter, target: Fighter) -> int:
    effects = parry_effects(fight, attacker, target, True)
    return effects.bonus + edge_of(effects) * (EDGE if target.edition == FIFTH else fight.edge_bonus)


@often
def defence_needs(bonus: int, total: int, twenty: bool) -> int:
    """The face that stops an attack, from 1 (any) to 21 (none). Only a natural 20 stops a natural 20."""
    return min(max(total - bonus, 20 if twenty else 1), 21)


@often
def spend(target: Fighter, defence: int) -> None:
    stats = stats_of(target)
    stats.blocks_left -= defence == BLOCK
    stats.parries_left -= defence == PARRY
    target.given_up += defence == GIVE_UP


@often
def roll_defence(fight: Fight, attacker: Fighter, target: Fighter, defence: int, total: int, twenty: bool) -> bool:
    """Whether it stops the attack."""
    if defence == NO_DEFENCE:
        note(fight, "{0} makes no defence", target)
        return False
    spend(target, defence)
    bonus, edge = defence_bonus(target, defence), 0
    if target.listens & ON_ATTACK and defence >= PARRY:
        effects = parry_effects(fight, attacker, target, False)
        edge = edge_of(effects)
        bonus += effects.bonus + flat_edge(fight, target, edge)
    needs = defence_needs(bonus, total, twenty)
    watched = fight.event.watched
    die = d20(fight, target, "defence", edge, 0 if watched else needs - 1, 20 if watched else needs)
    note(
        fight,
        "{0} {1:/gives up an attack and }{2:fails to dodge/fails to block/fails to parry/dodges/blocks/parries}"
        ": {dice}{3:term} = {4} against {5}{6:/, which only a natural 20 can stop}",
        target, defence == GIVE_UP, min(defence, PARRY) - DODGE + 3 * (die >= needs), bonus, die + bonus, total, twenty,
    )  # fmt: skip
    if watched:
        fight.event.margin = total - die - bonus - 1
        if die == 20 or not twenty:
            return not react(fight, attacker, target, fight.event.margin)
    return die >= needs
