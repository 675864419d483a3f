"""From damage to lost hit points. `fight.event` says what kind of damage it is."""

from buckler.core.actions import CRITICAL, MISS, Ward
from buckler.core.driver import common, note, often
from buckler.core.events import (
    ON_ABOUT_TO_BE_HURT,
    ON_DAMAGED,
    ON_DEALS_DAMAGE,
    ON_HURT,
    ON_HURT_WHILE_DOWN,
    ON_WOULD_DROP,
    fire,
    run_features,
)
from buckler.core.flags import GONE, LINGERS, WARDED
from buckler.core.state import OLD_SCHOOL, WEAKEST, Fight, Fighter
from buckler.fight.dying import die, drop
from buckler.fight.lasting import release
from buckler.fight.saves import margin_of_save

RESISTANCE = 1  # of a ward's `halves`


@often
def applies(ward: Ward, harm: int) -> bool:
    met = harm & ward.unless
    bypassed = (met == ward.unless if ward.needs_all else met != 0) or harm & ward.spares != 0
    return harm & ward.against != 0 and not bypassed


def past_ward(ward: Ward, amount: int) -> int:
    return max(0, amount - ward.less) * ward.halves // 2


@often
def past_wards(fight: Fight, source: Fighter, target: Fighter, amount: int, harm: int) -> int:
    guarded = target.flags & WARDED | target.listens & ON_DAMAGED
    return through_wards(fight, source, target, amount, harm) if guarded else amount


def through_wards(fight: Fight, source: Fighter, target: Fighter, amount: int, harm: int) -> int:
    """Damage of one kind, after resistances and the like. It is resisted only once, and reduced only once."""
    resists, reduced = harm & target.resists != 0, False
    for ward in target.form.wards:
        if amount and applies(ward, harm) and not (reduced and ward.less):
            reduced |= ward.less > 0
            resists &= ward.halves != RESISTANCE
            note(fight, "{0}'s {1} tells: {2} becomes {3}", target, ward, amount, past_ward(ward, amount))
            amount = past_ward(ward, amount)
    if resists and amount:
        note(fight, "{0}'s resistance tells: {1} becomes {2}", target, amount, amount // 2)
        amount //= 2
    whole, fight.event.harm = fight.event.harm, harm
    amount = amount_after(fight, ON_DAMAGED, target, source, amount)
    fight.event.harm = whole
    return amount


@often
def amount_after(fight: Fight, on: int, me: Fighter, other: Fighter, amount: int) -> int:
    """An amount, once features have had their say."""
    if not (me.listens & on and amount):
        return amount
    fight.event.amount = amount
    run_features(fight, on, me, other)
    return fight.event.amount


@often
def last_word_on(fight: Fight, source: Fighter, target: Fighter, amount: int) -> int:
    """What the target's features leave of a wound. Any that they divert has its effects all the same."""
    if not (target.listens & ON_ABOUT_TO_BE_HURT and amount):
        return amount
    fight.event.diverted = 0
    amount = amount_after(fight, ON_ABOUT_TO_BE_HURT, target, source, amount)
    if fight.event.diverted:
        source.tally.dealt += fight.event.diverted
        after_wound(fight, source, target, fight.event.diverted)
    return amount


@common
def deal(fight: Fight, source: Fighter, target: Fighter, amount: int, harm: int) -> int:
    """Damage from no attack roll, once it is past the wards. Gives what was left of it."""
    fight.event.harm, fight.event.result = harm, MISS
    amount = last_word_on(fight, source, target, amount)
    hurt(fight, source, target, amount)
    target.foes.unsorted |= target.foes.targeting == WEAKEST
    return amount


@often
def hurt(fight: Fight, source: Fighter, target: Fighter, amount: int) -> None:
    """Take damage that is past all armor and wards."""
    wound = past_temporary_hp(fight, target, amount) if target.temp_hp else amount
    hp = target.hp - wound
    target.hp = hp
    source.tally.dealt += wound
    if amount and not target.status & GONE:  # as it is after massive damage
        note(fight, "{0} takes {1}: {2} of {3} hp left", target, wound, max(hp, 0), target.max_hp)
    if hp <= 0 and wound:
        source.tally.dealt -= min(wound, -hp)
        if target.flags & (LINGERS | GONE) or target.listens & ON_WOULD_DROP:
            fall(fight, source, target, wound)
        else:
            die(fight, target, source)
    if target.listens & ON_HURT | source.listens & ON_DEALS_DAMAGE | target.concentrating:
        after_wound(fight, source, target, amount)


def past_temporary_hp(fight: Fight, target: Fighter, amount: int) -> int:
    spent = min(amount, target.temp_hp)
    target.temp_hp -= spent
    if spent:
        note(fight, "{0} loses {1} temporary hp: {2} left", target, spent, target.temp_hp)
    return amount - spent


def fall(fight: Fight, source: Fighter, target: Fighter, wound: int) -> None:
    """It has no hit points left, yet a feature may keep it up."""
    event = fight.event
    event.amount, event.cancelled = wound, 0
    fire(fight, ON_HURT_WHILE_DOWN if target.status else ON_WOULD_DROP, target, source)
    if not target.status and (target.hp > 0 or event.cancelled):
        target.hp = max(target.hp, 0)
    else:
        lay_low(fight, source, target, event.result == CRITICAL)


def lay_low(fight: Fight, source: Fighter, target: Fighter, critical: bool) -> None:
    if target.status & GONE:
        return
    target.hp = min(target.hp, 0)
    if target.flags & LINGERS:
        drop(fight, target, source, critical)
    else:
        die(fight, target, source)


def after_wound(fight: Fight, source: Fighter, target: Fighter, amount: int) -> None:
    if not target.status:
        amount_after(fight, ON_HURT, target, source, amount)
    if target.concentrating and amount and not keeps_concentration(fight, source, target, amount):
        note(fight, "{0} loses concentration", target)
        release(fight, target, False, 0)
    if source is not target:
        amount_after(fight, ON_DEALS_DAMAGE, source, target, amount)


def keeps_concentration(fight: Fight, source: Fighter, target: Fighter, amount: int) -> bool:
    """In old-school, damage always breaks it."""
    if target.edition == OLD_SCHOOL:
        return False
    note(fight, "+ to keep concentrating")
    outer = fight.event
    fight.event = outer.inner
    margin = margin_of_save(fight, source, target, fight.concentration, max(10, amount // 2), 0)
    fight.event = outer
    return margin >= 0
