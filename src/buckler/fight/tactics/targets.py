"""Whom to attack, and whom to help."""

from buckler.core.actions import FOES, OTHERS, SELF, Action
from buckler.core.driver import common, often, pick
from buckler.core.flags import CANNOT_ACT, CUT_OFF, FALLEN, HELPLESS, LULLED, NO_HEALING, OUT, STABLE
from buckler.core.state import FIFTH, RANDOM, WEAKEST, Fight, Fighter, Side
from buckler.fight.actions import share_of_pool
from buckler.fight.effects import works_on
from buckler.fight.lasting import bears, with_included
from buckler.fight.ranks import TIES, sort_by_rank
from buckler.fight.reach import can_get_at, fitting_target
from buckler.fight.tactics.situation import NEARBY, is_needy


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
    if side.targeting == WEAKEST:
        for foe in side.priority:
            foe.rank = -foe.hp * TIES - foe.number
        sort_by_rank(side.priority)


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


@often
def around(fighters: tuple[Fighter, ...], start: int, step: int) -> Fighter:
    """The list as a ring, gone round at most once."""
    return fighters[start + step - (len(fighters) if start + step >= len(fighters) else 0)]


def gather_strongest(fight: Fight, fighter: Fighter, side: Side, action: Action) -> None:
    """For an action that only hinders or only strengthens."""
    fight.targets.clear()
    members = side.by_threat if action.aim == FOES else side.by_steady
    size, seen = len(members), NEARBY + action.targets
    start = (fighter.number + NEARBY * fight.round) % size if size > seen else 0
    for step in range(min(size, seen)):
        member = around(members, start, step)
        screened = action.estimate.only_guards and member.back and side.front > 0
        if (
            not (screened or (action.aim == FOES and member.flags & CANNOT_ACT))
            and is_open_to(member, action)
            and may_aim_at(fighter, member, action)
        ):
            fight.targets.append(member)
            if len(fight.targets) == action.targets:
                return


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


def gather_patients(fight: Fight, healer: Fighter, action: Action) -> None:
    """The fallen first, then the worst hurt."""
    fight.targets.clear()
    side, size = healer.side, len(healer.side.members)
    start = (healer.number - side.members[0].number - NEARBY // 2) % size if size > NEARBY else 0
    for step in range(min(size, NEARBY)):
        member = around(side.members, start, step)
        if (
            is_needy(side, member)
            and may_aim_at(healer, member, action)
            and works_on(action.effect, member)
            and not is_past_help(member)
        ):
            member.rank = -(TIES * member.hp // member.max_hp) * TIES - member.number
            fight.targets.append(member)
    keep_best(fight, action.targets)


@often
def gather_in_area(fight: Fight, foes: Side, action: Action, first: int) -> None:
    """Those who stand together from this place on. It is aimed to spare any whom a blow would rouse."""
    for spared in range(LULLED, -1, -LULLED):
        fight.targets.clear()
        for step in range(min(action.targets + NEARBY, foes.up)):
            foe = foes.standing[first + step - (foes.up if first + step >= foes.up else 0)]
            fight.targets.append_if(foe, not foe.flags & spared)
            if len(fight.targets) == action.targets:
                return
        if len(fight.targets):
            return


@common
def gather_targets(fight: Fight, fighter: Fighter, action: Action) -> None:
    fight.targets.clear()
    foes = fighter.foes
    if action.aim == SELF:
        fight.targets.append(fighter)
    elif is_choosy(fighter, action):
        gather_openings(fight, fighter, action)
    elif action.aim != FOES and action.estimate.heal:
        gather_patients(fight, fighter, action)
    elif action.aim == FOES and action.has_pool and not action.estimate.damage:
        gather_weakest(fight, fighter, action)
    elif action.aim != FOES or not action.estimate.damage:
        gather_strongest(fight, fighter, foes if action.aim == FOES else fighter.side, action)
    elif to_burn(fighter, action) >= 0:
        fight.targets.append(foes.revivers[to_burn(fighter, action)])
    elif action.targets == 1:
        target = fitting_target(fighter, pick_target(fight, fighter, action.ranged), 0, action.ranged)
        if target is not fighter:
            fight.targets.append(target)
    else:
        gather_in_area(fight, foes, action, pick(fight, foes.up) if action.targets < foes.up else 0)
