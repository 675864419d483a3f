"""Who can be got at: targets that must be prone or held, and those cut off from the rest."""

from buckler.core.driver import often
from buckler.core.flags import CUT_OFF
from buckler.core.state import Fighter


def bears_from(bearer: Fighter, source: Fighter, conditions: int) -> bool:
    found = False
    for borne in bearer.borne:
        found |= borne.active and borne.source is source and borne.lasting.conditions & conditions != 0
    return found


def gives_opening(fighter: Fighter, target: Fighter, needs: int) -> bool:
    """Whether the target has one of the conditions needed. A `personal` one must be the fighter's own doing."""
    met = target.conditions & needs
    return not needs or met & ~target.known.personal != 0 or (met != 0 and bears_from(target, fighter, met))


@often
def within_reach(fighter: Fighter, target: Fighter) -> bool:
    """Nothing reaches one who is cut off, and it reaches only whoever cut it off."""
    if target is fighter or not (fighter.flags | target.flags) & CUT_OFF:
        return True
    found = False
    for borne in fighter.borne:
        if borne.active and borne.source is target:
            found |= borne.lasting.powers.flags & CUT_OFF != 0
            for condition in fighter.known.each:
                found |= condition.bit & borne.lasting.conditions != 0 and condition.powers.flags & CUT_OFF != 0
    return found and not target.flags & CUT_OFF


def can_get_at(fighter: Fighter, foe: Fighter, needs: int, ranged: bool) -> bool:
    """Falling prone does not bring a foe out of the back rank."""
    screened = needs != 0 and foe.back and foe.side.front > 0 and not ranged
    if screened and not foe.conditions & needs & foe.known.personal:
        return False
    return within_reach(fighter, foe) and gives_opening(fighter, foe, needs)


def fitting_target(fighter: Fighter, wanted: Fighter, needs: int, ranged: bool) -> Fighter:
    """The one wanted if it will do, or else the first foe that will. With none, the fighter itself."""
    if can_get_at(fighter, wanted, needs, ranged):
        return wanted
    for place in range(fighter.foes.up):
        if can_get_at(fighter, fighter.foes.standing[place], needs, ranged):
            return fighter.foes.standing[place]
    return fighter


def has_victim(fighter: Fighter, kind: int) -> bool:
    """Whether any foe bears this kind of lasting effect from it."""
    found = False
    for foe in fighter.foes.members:
        for borne in foe.borne:
            found |= borne.active and borne.lasting.kind == kind and borne.source is fighter
    return found
