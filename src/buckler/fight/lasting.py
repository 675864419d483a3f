"""Conditions and other effects that last, and the ways they end: time, a cure, or their source."""

from buckler.core.actions import MOST_SOURCES, SOURCE_ENDS, TARGET_ENDS, Lasting, Powers
from buckler.core.driver import common, note, often
from buckler.core.events import OF_A_TURN, ON_EFFECT_ENDS, run_features
from buckler.core.flags import BUSY, FALLEN, OUTLASTS_FIGHT, SPELL, SUSTAINING, WARDED, condition_bits
from buckler.core.state import Borne, Fight, Fighter

# The conditions that the rules themselves give.
DOWN, PRONE, SURPRISED = map(condition_bits, ("down", "prone", "surprised"))


@often
def gain(fighter: Fighter, powers: Powers) -> None:
    fighter.flags |= powers.flags
    fighter.listens |= powers.listens
    fighter.resists |= powers.resists


@common
def work_out(fighter: Fighter) -> None:
    """All that follows from its status, its effects and its conditions."""
    fighter.flags = fighter.status | (SUSTAINING if fighter.sustained or fighter.timing else 0)
    fighter.listens = fighter.resists = form = 0
    conditions = fighter.untimed | (DOWN if fighter.status & FALLEN else 0)
    for borne in fighter.borne:
        if borne.active:
            conditions |= borne.lasting.conditions & ~fighter.known.untimed
            form = borne.lasting.form or form
            gain(fighter, borne.lasting.powers)
    form = form if form < len(fighter.forms) else 0
    fighter.form, fighter.stats = fighter.forms[form], fighter.all_stats[form]
    fighter.form_ac = fighter.form.ac
    gain(fighter, fighter.form.powers)
    fighter.conditions = conditions and with_included(fighter, conditions)
    for place in range(len(fighter.known.each) if conditions else 0):
        condition = fighter.known.each[place]
        if fighter.conditions & condition.bit:
            gain(fighter, condition.powers)
    fighter.flags |= BUSY if len(fighter.borne) or fighter.status & FALLEN or fighter.listens & OF_A_TURN else 0
    fighter.flags |= WARDED if fighter.resists else 0


def with_included(fighter: Fighter, conditions: int) -> int:
    """These and those that they include, less any that it is immune to."""
    conditions &= ~fighter.form.immune
    for condition in fighter.known.each:
        if conditions & condition.bit:
            conditions |= condition.includes & ~fighter.form.immune
    return conditions


def give_conditions(fighter: Fighter, conditions: int) -> None:
    """Of these, it keeps the ones that end by themselves."""
    fighter.untimed |= with_included(fighter, conditions) & fighter.known.untimed
    work_out(fighter)


def bears(fighter: Fighter, kind: int) -> bool:
    """An effect of this kind, or with a name that has this key."""
    found = False
    for borne in fighter.borne:
        found |= borne.active & ((borne.lasting.kind == kind) | (borne.lasting.key == kind))
    return found


def has_already(source: Fighter, target: Fighter, lasting: Lasting, slot: int) -> bool:
    """A like effect that is as strong, or if it is `personal`, this source's."""
    found = False
    for borne in target.borne:
        enough = borne.source is source if lasting.personal else borne.slot >= slot
        found |= borne.active & (borne.lasting.kind == lasting.kind) & enough
    return found


def place_for(source: Fighter, target: Fighter, lasting: Lasting) -> Borne:
    """That of a like effect, which is replaced; or else a free one."""
    alike = 0
    for borne in target.borne:
        if borne.active and borne.lasting.kind == lasting.kind:
            alike += 1
            if borne.source is source or alike == (MOST_SOURCES if lasting.personal else 1):
                count_in(target, borne, -1)
                return borne
    for borne in target.borne:
        if not borne.active:
            return borne
    target.borne.append(target.spare[len(target.borne)])
    return target.borne[len(target.borne) - 1]


def begin_effect(source: Fighter, target: Fighter, lasting: Lasting, slot: int, rounds: int) -> Borne:
    borne = place_for(source, target, lasting)
    borne.lasting, borne.source, borne.rounds, borne.slot, borne.count = lasting, source, rounds, slot, 0
    ends_now = (lasting.until == SOURCE_ENDS and source.acting) or (lasting.until == TARGET_ENDS and target.acting)
    if rounds and ends_now:
        borne.rounds += 1  # the turn under way does not count
    count_in(target, borne, 1)
    work_out(target)
    return borne


def count_in(bearer: Fighter, borne: Borne, change: int) -> None:
    """Start an effect, with 1, or stop it, with -1."""
    lasting, source = borne.lasting, borne.source
    borne.active = change > 0
    bearer.ac_bonus += change * lasting.ac_bonus
    if lasting.held or lasting.concentration or lasting.until >= SOURCE_ENDS:
        source.sustained += change * (lasting.held or lasting.concentration)
        source.concentrating += change * lasting.concentration
        source.timing += change * (lasting.until >= SOURCE_ENDS)
        source.flags = source.flags & ~SUSTAINING | (SUSTAINING if source.sustained or source.timing else 0)


def drop_effect(bearer: Fighter, borne: Borne) -> None:
    """End it without a word."""
    count_in(bearer, borne, -1)
    while len(bearer.borne) and not bearer.borne[len(bearer.borne) - 1].active:
        bearer.borne.pop()
    work_out(bearer)


def end_effect(fight: Fight, bearer: Fighter, borne: Borne) -> None:
    drop_effect(bearer, borne)
    if borne.lasting.told and bearer.conditions & borne.lasting.conditions:  # it is still prone, or held by another
        note(fight, "{0} is no longer under {1}'s {2}", bearer, borne.source, borne.lasting)
    elif borne.lasting.told:
        note(fight, "{0} is no longer {1.label}", bearer, borne.lasting)
    if borne.lasting.powers.listens & ON_EFFECT_ENDS:
        fight.ending = borne
        run_features(fight, ON_EFFECT_ENDS, bearer, borne.source)


def forget_effects(fighter: Fighter) -> None:
    """End, without a word, all that it bears."""
    for borne in fighter.borne:
        if borne.active:
            count_in(fighter, borne, -1)
    fighter.borne.clear()
    work_out(fighter)


def outlasts_fight(bearer: Fighter, borne: Borne) -> bool:
    return borne.lasting.powers.flags & OUTLASTS_FIGHT != 0 and borne.source.side is bearer.side


def release(fight: Fight, source: Fighter, holds_too: bool, kind: int) -> None:
    """End what the source concentrates on, and perhaps what it holds; or with a `kind`, all of its that are."""
    for bearer in fight.listed:
        for borne in bearer.borne:
            if borne.active and borne.source is source:
                lasting = borne.lasting
                if lasting.kind == kind if kind else lasting.concentration or (holds_too and lasting.held):
                    end_effect(fight, bearer, borne)


def dispel(fight: Fight, bearer: Fighter, level: int) -> None:
    for borne in bearer.borne:
        if borne.active and borne.lasting.escape.harm & SPELL and borne.slot <= level:
            end_effect(fight, bearer, borne)


def count_down(fight: Fight, bearer: Fighter, clock: Fighter, moment: int) -> None:
    for borne in bearer.borne:
        counts = borne.active and borne.lasting.until == moment and (moment < SOURCE_ENDS or borne.source is clock)
        if counts and borne.rounds:
            borne.rounds -= 1
            if borne.rounds == 0:
                end_effect(fight, bearer, borne)


@often
def pass_time(fight: Fight, fighter: Fighter, as_target: int, as_source: int) -> None:
    """The start or the end of a fighter's turn has come round."""
    if len(fighter.borne):
        count_down(fight, fighter, fighter, as_target)
    if fighter.timing:
        for bearer in fight.listed:
            count_down(fight, bearer, fighter, as_source)
