"""Whom to attack, and whom to help."""

from buckler.core.actions import FOES, OTHERS, Action
from buckler.core.driver import often, pick
from buckler.core.flags import CANNOT_ACT, CUT_OFF, FALLEN, HELPLESS, LULLED, NO_HEALING, OUT, STABLE
from buckler.core.state import FIFTH, FOCUS, RANDOM, WEAKEST, Fight, Fighter, Side
from buckler.fight.actions import share_of_pool
from buckler.fight.effects import works_on
from buckler.fight.lasting import bears, with_included
from buckler.fight.ranks import TIES, put_by_rank, sort_by_rank
from buckler.fight.reach import can_get_at, fitting_target
from buckler.fight.tactics import weights
from buckler.fight.tactics.situation import NEARBY


@often
def reaches_all(foes: Side, ranged: bool) -> bool:
    """Melee reaches the back rank only when the front has fallen."""
    return not foes.has_back or ranged or not foes.front


@often
def pick_target(fight: Fight, fighter: Fighter, ranged: bool) -> Fighter:
    foes = fighter.foes
    any_rank = reaches_all(foes, ranged)
    if fighter.side.targeting == RANDOM:
        return foes.standing[pick(fight, foes.up if any_rank else foes.front)]
    return first_in_line(fighter.side, any_rank)


@often
def first_in_line(side: Side, any_rank: bool) -> Fighter:
    """Sleepers and the charmed are left until last, since a blow would rouse them."""
    first = first_standing(side, any_rank)
    if first.flags & LULLED:
        start = side.far if any_rank else side.near
        for place in range(start, min(start + 4 * NEARBY, len(side.priority))):
            foe = side.priority[place]
            if not foe.flags & (OUT | LULLED) and (any_rank or not foe.back):
                return foe
    return first


@often
def first_standing(side: Side, any_rank: bool) -> Fighter:
    """Its place in the line is kept, so that this takes no longer as sides grow."""
    if side.unsorted:
        line_up(side)
    if any_rank:
        while side.priority[side.far].flags & OUT:
            side.far += 1
        return side.priority[side.far]
    while side.priority[side.near].flags & OUT or side.priority[side.near].back:
        side.near += 1
    return side.priority[side.near]


def line_up(side: Side) -> None:
    side.unsorted = False
    side.near = side.far = 0
    if side.targeting == WEAKEST or side.targeting == FOCUS:
        foes = side.priority[0].side.members
        for place in range(len(foes)):
            foe = foes[place]
            foe.rank = (urgency(foe, side.felt[place]) if side.targeting == FOCUS else -foe.hp) * TIES - foe.number
        put_by_rank(foes, side.priority)


@often
def urgency(foe: Fighter, felt: int) -> int:
    """Its damage in a round for each hit point that it has left, if `felt` percent of a blow gets through."""
    percent = weights.FOCUS_STOPPED if foe.flags & (CANNOT_ACT | HELPLESS) == CANNOT_ACT else 100
    percent += weights.FOCUS_CONCENTRATING * (foe.concentrating > 0)
    return foe.form.threat * (felt + 5) * percent // (20 * max(foe.hp, 0) + foe.max_hp + 20)


@often
def likely_target(fighter: Fighter, ranged: bool) -> Fighter:
    """For weighing an action, without drawing on the dice. The fighter itself if it can reach nobody."""
    target = fighter.foes.standing[0]
    if fighter.side.targeting != RANDOM:
        target = first_in_line(fighter.side, reaches_all(fighter.foes, ranged))
    return fitting_target(fighter, target, 0, ranged) if target.flags & CUT_OFF else target


@often
def to_burn(fighter: Fighter, action: Action) -> int:
    """The place among its foes' `revivers` of one that is down and that this action would keep down, or -1."""
    if not action.estimate.harm & fighter.foes.banes:
        return -1
    single = action.aim == FOES and action.targets == 1 and len(action.attacks) < 2 and not fighter.given_up
    for place in range(len(fighter.foes.revivers) if single else 0):
        foe = fighter.foes.revivers[place]
        if (
            foe.flags & FALLEN
            and action.estimate.harm & foe.form.banes
            and not (foe.edition == FIFTH and is_scorched(foe))
        ):
            return place
    return -1


def is_scorched(foe: Fighter) -> bool:
    """Whether it has taken any of what stops it regaining hit points."""
    return foe.counters[foe.form.scorched].left > 0


@often
def is_open_to(target: Fighter, action: Action) -> bool:
    """Whether the action's lasting effect would be news to it."""
    estimate = action.estimate
    if target.flags & (OUT | CUT_OFF) or target.conditions & estimate.lost_on:
        return False
    if (len(target.borne) and bears(target, estimate.kind)) or not works_on(action.effect, target):
        return False
    return not estimate.conditions or estimate.conditions & ~(target.form.immune | target.conditions) != 0


@often
def fits_pool(target: Fighter, action: Action) -> bool:
    return not action.has_pool or 80 * share_of_pool(target, action) <= action.estimate.pool


@often
def may_aim_at(fighter: Fighter, target: Fighter, action: Action) -> bool:
    return action.aim != OTHERS or target is not fighter


def keep_best(fight: Fight, count: int) -> None:
    """Of the targets, by their `rank`."""
    sort_by_rank(fight.targets)
    while len(fight.targets) > count:
        fight.targets.pop()


def gather_weakest(fight: Fight, fighter: Fighter, action: Action) -> None:
    """For an action that fells as many as its pool of hit points will cover."""
    fight.targets.clear()
    for place in range(min(fighter.foes.up, NEARBY + action.targets)):
        foe = fighter.foes.standing[place]
        if fits_pool(foe, action) and not foe.flags & CANNOT_ACT and is_open_to(foe, action):
            foe.rank = -share_of_pool(foe, action) * TIES - foe.number
            fight.targets.append(foe)
    keep_best(fight, action.targets)


@often
def is_choosy(fighter: Fighter, action: Action) -> bool:
    return action.aim == FOES and (action.needs != 0 or fighter.flags & CUT_OFF != 0)


def gather_openings(fight: Fight, fighter: Fighter, action: Action) -> None:
    """For an action that can be used on only some of its foes."""
    fight.targets.clear()
    for place in range(fighter.foes.up):
        foe = fighter.foes.standing[place]
        useful = action.estimate.damage > 0 or is_open_to(foe, action)
        if len(fight.targets) < action.targets and useful and can_get_at(fighter, foe, action.needs, action.ranged):
            fight.targets.append(foe)


@often
def is_past_help(member: Fighter) -> bool:
    """Healing would not reach it, or would leave it lying under what felled it."""
    return member.flags & (NO_HEALING | CUT_OFF) != 0 or (member.status == STABLE and is_held_down(member))


def is_held_down(member: Fighter) -> bool:
    given, found = member.untimed, False
    for borne in member.borne:
        given |= borne.lasting.conditions if borne.active else 0
    given = with_included(member, given)
    for condition in member.known.each:
        found |= given & condition.bit != 0 and condition.powers.flags & HELPLESS != 0
    return found


@often
def is_covered(foe: Fighter, action: Action) -> bool:
    """It is under that spell already, which would not stack."""
    return action.concentration and len(foe.borne) > 0 and bears(foe, action.estimate.kind)


@often
def gather_in_area(fight: Fight, foes: Side, action: Action, first: int) -> None:
    """Those who stand together from this place on. It is aimed to spare any whom a blow would rouse."""
    for spared in range(CUT_OFF | LULLED, CUT_OFF - 1, -LULLED):
        fight.targets.clear()
        for step in range(min(action.targets + NEARBY, foes.up)):
            foe = foes.standing[first + step - (foes.up if first + step >= foes.up else 0)]
            fight.targets.append_if(foe, not (foe.flags & spared or is_covered(foe, action)))
            if len(fight.targets) == action.targets:
                return
        if len(fight.targets):
            return
