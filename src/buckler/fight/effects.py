"""Whether an effect takes hold of its target, and putting on and taking off those that last."""

from buckler.core.actions import NO_SAVE, Effect, Lasting
from buckler.core.driver import common, note, often
from buckler.core.events import ON_AFTER_SAVE, ON_DIES, fire
from buckler.core.flags import DEAD, FATAL, GONE, NO_TEMP_HP, OVERCOME
from buckler.core.state import Fight, Fighter
from buckler.fight.dying import put_out
from buckler.fight.lasting import begin_effect, end_effect, give_conditions, release, work_out
from buckler.fight.saves import margin_of_save


@often
def works_on(effect: Effect, target: Fighter) -> bool:
    nature = target.form.nature
    return (effect.only == 0 or effect.only & nature != 0) and effect.not_on & nature == 0


def is_immune(target: Fighter, conditions: int) -> bool:
    """To all of them."""
    return conditions != 0 and conditions & ~target.form.immune == 0


@common
def resist(fight: Fight, source: Fighter, target: Fighter, effect: Effect, dc: int, damage: int) -> int:
    """The percent of an effect's damage that it takes. The event's `margin` is below 0 if the rest takes hold."""
    event = fight.event
    event.margin = event.natural = 0
    if target.status & GONE:
        return 0
    if not works_on(effect, target):
        note(fight, "{0} is not a creature that {1} works on", target, effect)
        return 0
    if is_immune(target, effect.conditions) and not effect.hurts:
        note(fight, "{0} is immune to {1}", target, effect)
        return 0
    if effect.save == NO_SAVE:
        event.margin = -1
        return 100
    event.margin = margin_of_save(fight, source, target, effect, dc, damage)
    event.share = 100 if event.margin < 0 else 50 if event.half else 0
    fire(fight, ON_AFTER_SAVE, target, source)
    return event.share


def give_temp_hp(fight: Fight, target: Fighter, amount: int) -> None:
    """They never add up."""
    if not target.flags & (NO_TEMP_HP | GONE):
        target.temp_hp = max(target.temp_hp, amount)
        note(fight, "{0} gains temporary hit points: now {1}", target, target.temp_hp)


@common
def inflict(fight: Fight, source: Fighter, target: Fighter, lasting: Lasting, slot: int, rounds: int) -> None:
    if target.status & GONE or (is_immune(target, lasting.conditions) and not lasting.escape.hurts):
        return
    if lasting.timed and (lasting.held or lasting.concentration) and source.flags & OVERCOME:
        return  # nobody is left to keep it up
    for condition in target.known.each:
        if condition.ends and condition.bit & lasting.conditions & ~target.form.immune:
            end_effects(fight, source, target, 0, condition.ends, False)
    if lasting.told:
        note(fight, "{0} is {1.label}", target, lasting)
    if lasting.timed:
        begin_effect(source, target, lasting, slot, rounds)
    if lasting.conditions:
        give_conditions(target, lasting.conditions)
    if target.status & GONE:
        return
    if target.flags & FATAL:
        target.dropped = True
        put_out(fight, target, DEAD)
        fire(fight, ON_DIES, target, source)
    elif target.sustained and target.flags & OVERCOME:
        release(fight, target, True, 0)


def end_effects(fight: Fight, source: Fighter, bearer: Fighter, kind: int, conditions: int, on_a_save: bool) -> None:
    """That of one kind from this source, and all that give it one of these conditions."""
    if bearer.untimed & conditions:
        bearer.untimed &= ~conditions
        work_out(bearer)
    for borne in bearer.borne:
        named = borne.lasting.kind == kind and (borne.source is source or not borne.lasting.personal)
        if borne.active and (named or borne.lasting.conditions & conditions):
            escape = borne.lasting.escape
            stays = on_a_save and escape.save != NO_SAVE
            if stays:
                if conditions:
                    note(fight, "+ against {0}", escape)
                stays = margin_of_save(fight, borne.source, bearer, escape, escape.dc, 0) < 0
            if borne.active and not stays:
                end_effect(fight, bearer, borne)
