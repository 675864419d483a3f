"""What a spell, a breath or a rider does to one target."""

from buckler.core.driver import note
from buckler.core.moves import NO_SAVE, Outcome
from buckler.core.rolls import roll_dice
from buckler.core.state import FIFTH, Fight, Fighter
from buckler.core.tags import DEAD, EVASION, FATAL, FLED, HELPLESS, OVERCOME, PRONE, SURPRISED
from buckler.fight.dying import heal, put_out
from buckler.fight.harm import hurt, past_wards
from buckler.fight.lasting import begin_effect, release
from buckler.fight.saves import is_reflex, saves_against


def roll_damage(fight: Fight, source: Fighter, outcome: Outcome) -> int:
    """Once, however many it strikes."""
    return roll_dice(fight, source, "damage", outcome.damage) if outcome.hurts else 0


def works_on(only: int, target: Fighter) -> bool:
    """`only` is the creature types of a move or an outcome."""
    return only == 0 or only & target.nature != 0


def is_immune(target: Fighter, outcome: Outcome) -> bool:
    """To all of its conditions."""
    return outcome.conditions != 0 and outcome.conditions & ~target.condition_immune == 0


def affect(fight: Fight, source: Fighter, target: Fighter, outcome: Outcome, amount: int, saved: bool) -> bool:
    """`saved` says how the action's own save went; the result, how this one's did."""
    if target.tags & (DEAD | FLED):
        return saved
    if not works_on(outcome.only, target):
        note(fight, "{0} is not a creature that {1} works on", target, outcome)
        return True
    if is_immune(target, outcome) and not (outcome.hurts or outcome.burns):
        note(fight, "{0} is immune to {1}", target, outcome)
        return True
    if not outcome.shares_save:
        saved = outcome.save != NO_SAVE and outcome.first_save and saves_against(fight, target, outcome, amount, False)
    if outcome.hurts:
        harm_with(fight, source, target, outcome, after_save(target, outcome, amount, saved))
    if saved or target.tags & DEAD:
        return saved
    if outcome.heals:
        heal(fight, target, roll_dice(fight, source, "healing", outcome.heal))
    if outcome.shields:
        target.temp_hp = max(target.temp_hp, roll_dice(fight, source, "temporary hp", outcome.temp_hp))
        note(fight, "{0} gains temporary hit points: now {1}", target, target.temp_hp)
    if outcome.lasts and (outcome.burns or not is_immune(target, outcome)):
        inflict(fight, source, target, outcome)
    return saved


def after_save(target: Fighter, outcome: Outcome, amount: int, saved: bool) -> int:
    evades = outcome.half and is_reflex(outcome.save) and target.tags & EVASION != 0 and not target.tags & HELPLESS
    if saved:
        return amount >> 1 if outcome.half and not evades else 0
    return amount >> 1 if evades and target.edition == FIFTH else amount


def harm_with(fight: Fight, source: Fighter, target: Fighter, outcome: Outcome, amount: int) -> None:
    amount = past_wards(fight, target, amount, outcome.harm)
    hurt(fight, source, target, amount, outcome.harm, False)
    target.foes.unsorted = True
    sap(fight, source, target, outcome, amount)


def sap(fight: Fight, source: Fighter, target: Fighter, outcome: Outcome, amount: int) -> None:
    if outcome.drain and amount:
        target.max_hp = max(1, target.max_hp - amount)
        target.hp = min(target.hp, target.max_hp)
        note(fight, "{0} is drained: maximum hit points now {1}", target, target.max_hp)
    if outcome.leech and amount:
        heal(fight, source, amount)


def inflict(fight: Fight, source: Fighter, target: Fighter, outcome: Outcome) -> None:
    conditions = outcome.conditions & ~target.condition_immune
    note(fight, "{0} is {1.label}", target, outcome)
    target.tags |= conditions & (PRONE | SURPRISED | FATAL)
    if conditions & FATAL:
        target.dropped = True
        put_out(fight, target, DEAD)
    elif outcome.place >= 0:
        begin_effect(fight, source, target, outcome)
        if target.sustained and target.tags & OVERCOME:
            release(fight, target, True)
