"""Saving throws, each in the way of the saver's edition."""

from buckler.core.actions import MISS, UNDECIDED, Effect
from buckler.core.driver import common, note, often
from buckler.core.events import ON_CHECK, ON_FOE_SAVES, ON_SAVE, ON_WOULD_FAIL_SAVE, edge_of, fire, sway_roll
from buckler.core.rolls import d20, flat_edge
from buckler.core.state import OLD_SCHOOL, THIRD, Fight, Fighter

HOPELESS = -(1 << 20)  # the margin of a save that nothing added to the roll could turn


@often
def save_kind(target: Fighter, effect: Effect) -> int:
    return effect.old_save if target.edition == OLD_SCHOOL else effect.save


@often
def save_dc(who: Fighter, kind: int, dc: int) -> int:
    """An old-school creature rolls for its own number, whatever the DC."""
    return who.form.saves[kind] if who.edition == OLD_SCHOOL else dc


@often
def save_bonus(who: Fighter, kind: int) -> int:
    return 0 if who.edition == OLD_SCHOOL else who.form.saves[kind]


@common
def sway_save(fight: Fight, source: Fighter, who: Fighter, effect: Effect) -> None:
    """Let features change a save whose kind, bonus and stake are already in the event."""
    save = fight.event
    save.harm, save.half, save.result = effect.harm, effect.half, UNDECIDED
    save.inflicts, save.lasts, save.escaping = effect.conditions, effect.lasts, effect.escape
    save.advantage = save.disadvantage = 0
    if source.listens & ON_FOE_SAVES and source is not who and effect is not fight.concentration:
        fire(fight, ON_FOE_SAVES, source, who)
    fire(fight, ON_SAVE, who, source)


@common
def margin_of_save(fight: Fight, source: Fighter, who: Fighter, effect: Effect, dc: int, damage: int) -> int:
    """0 or more if it is made, or else below 0 by as much as it fails."""
    save, kind = fight.event, save_kind(who, effect)
    dc = save_dc(who, kind, dc)
    save.save, save.bonus, save.amount = effect.save, save_bonus(who, kind), damage
    note(fight, "? {0:save} {1:against/to keep} {2}", kind, effect is fight.concentration, effect)
    sway_save(fight, source, who, effect)
    if save.result == UNDECIDED:
        note(fight, "? {0:save} {1:against/to keep} {2}", kind, effect is fight.concentration, effect)
        save.margin = roll_save(fight, who, kind, dc, effect.graded or who.listens & ON_WOULD_FAIL_SAVE != 0)
    else:
        note(fight, "{0} {1:cannot make/need not make} the {2:save} save", who, save.result != MISS, kind)
        save.margin = HOPELESS if save.result == MISS else 0
    if save.margin < 0 and who.listens & ON_WOULD_FAIL_SAVE:
        save.cancelled = 0
        fire(fight, ON_WOULD_FAIL_SAVE, who, source)
        if save.cancelled and save.result == UNDECIDED and save.margin < 0:
            save.margin = roll_save(fight, who, kind, dc, effect.graded)
    return -1 if save.margin < HOPELESS // 2 else save.margin


@common
def roll_save(fight: Fight, who: Fighter, kind: int, dc: int, graded: bool) -> int:
    """In 3.5 a natural 1 fails and a 20 passes."""
    edge = edge_of(fight.event)
    bonus = fight.event.bonus + flat_edge(fight, who, edge)
    needs = min(max(dc - bonus, 2), 20) if who.edition == THIRD else dc - bonus
    die = d20(fight, who, "save", edge, 0 if graded else needs - 1, needs)
    fight.event.natural = die
    note(
        fight, "{0} {1:fails/makes} the {2:save} save: {dice}{3:term} = {4} against {5}",
        who, die >= needs, kind, bonus, die + bonus, dc,
    )  # fmt: skip
    return 0 if die >= needs else min(die + bonus - dc, -1)


def resists_spell(fight: Fight, caster: Fighter, target: Fighter) -> bool:
    check = sway_roll(fight, ON_CHECK, caster, target, caster.form.caster_level)
    bonus = check.bonus + flat_edge(fight, caster, edge_of(check))
    needs = target.form.spell_resistance - bonus
    note(fight, "? against {0}'s spell resistance", target)
    die = d20(fight, caster, "caster level check", edge_of(check), needs - 1, needs)
    note(
        fight, "{0} {1:resists/fails to resist} the spell: {dice}{2:term} against spell resistance {3}",
        target, die >= needs, bonus, target.form.spell_resistance,
    )  # fmt: skip
    return die < needs
