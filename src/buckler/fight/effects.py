"""What a spell, a breath or a rider does to one target."""

from buckler.core.driver import note
from buckler.core.moves import NO_SAVE, Outcome
from buckler.core.rolls import roll_dice
from buckler.core.state import FIFTH, Fight, Fighter
from buckler.core.tags import (
    BLINDED,
    DEAD,
    DYING,
    EVASION,
    FALLEN,
    FATAL,
    FLED,
    GRAPPLED,
    HELPLESS,
    LOOKING_AWAY,
    OFF_GUARD,
    OVERCOME,
    PRONE,
    SURPRISED,
    SWALLOWED,
    SWARM,
)
from buckler.fight.dying import die, heal, put_out, stabilise
from buckler.fight.harm import hurt, past_wards
from buckler.fight.lasting import begin_effect, cure, release
from buckler.fight.saves import fails_by, is_reflex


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
    if len(outcome.averted) and escapes_gaze(fight, source, target, outcome):
        return True
    short = 0
    if not outcome.shares_save:
        saved = False
        if outcome.save != NO_SAVE and outcome.first_save:
            short = fails_by(fight, target, outcome, amount, False)
            saved = short == 0
    if outcome.hurts:
        harm_with(fight, source, target, outcome, after_save(target, outcome, amount, saved))
    if saved or target.tags & DEAD:
        return saved
    if outcome.by_blow:
        sap(fight, source, target, outcome, amount)
    if outcome.cures:
        cure(fight, target, outcome.cures)
    if outcome.heals:
        heal(fight, target, roll_dice(fight, source, "healing", outcome.heal))
    if outcome.shields and not target.tags & SWARM:
        target.temp_hp = max(target.temp_hp, roll_dice(fight, source, "temporary hp", outcome.temp_hp))
        note(fight, "{0} gains temporary hit points: now {1}", target, target.temp_hp)
    if outcome.lasts and (outcome.burns or not is_immune(target, outcome)):
        inflict(fight, source, target, outcome)
    if short >= outcome.worse_by:
        inflict_next(fight, source, target, outcome.worse)
    return saved


def escapes_gaze(fight: Fight, source: Fighter, target: Fighter, outcome: Outcome) -> bool:
    """After the first round, anyone who is able knows to look away."""
    if fight.round > 1 and not target.tags & (OFF_GUARD | BLINDED | LOOKING_AWAY):
        inflict_next(fight, source, target, outcome.averted)
    return target.tags & (BLINDED | LOOKING_AWAY) != 0


def inflict_next(fight: Fight, source: Fighter, target: Fighter, outcomes: tuple[Outcome, ...]) -> None:
    """What an outcome turns into, if anything."""
    for outcome in outcomes:
        if not target.tags & DEAD and not is_immune(target, outcome):
            inflict(fight, source, target, outcome)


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
    if outcome.drain and amount >= target.max_hp and target.tags & FALLEN:
        note(fight, "{0} is drained of all life", target)
        die(fight, target)
    elif outcome.drain and amount and not target.tags & DEAD:
        target.max_hp = max(1, target.max_hp - amount)
        target.hp = min(target.hp, target.max_hp)
        note(fight, "{0} is drained: maximum hit points now {1}", target, target.max_hp)
    if outcome.leech and amount:
        heal(fight, source, amount)
    if len(outcome.at_zero) and amount and target.tags & DYING:
        stabilise(fight, target)
        inflict_next(fight, source, target, outcome.at_zero)


def inflict(fight: Fight, source: Fighter, target: Fighter, outcome: Outcome) -> None:
    if outcome.place >= 0 and (outcome.held or outcome.concentration) and source.tags & OVERCOME:
        return  # nobody is left to keep it up
    conditions = outcome.conditions & ~target.condition_immune
    if conditions & SWALLOWED:
        cure(fight, target, GRAPPLED)
    note(fight, "{0} is {1.label}", target, outcome)
    target.tags |= conditions & (PRONE | SURPRISED | FATAL)
    if conditions & FATAL:
        target.dropped = True
        put_out(fight, target, DEAD)
    elif outcome.place >= 0:
        begin_effect(fight, source, target, outcome)
        if target.sustained and target.tags & OVERCOME:
            release(fight, target, True)
