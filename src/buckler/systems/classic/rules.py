"""A d20 against armor class."""

from dataclasses import dataclass

from buckler.core.actions import HIT, Attack
from buckler.core.driver import note, often
from buckler.core.flags import ALERT, HELPLESS, OFF_GUARD, TOUCH, UNAWARES, UNSHIELDED
from buckler.core.rolls import at_mercy, roll_against
from buckler.core.state import OLD_SCHOOL, Fight, Fighter


@dataclass(frozen=True, slots=True)
class ClassicStats:
    """What may come off its AC."""

    off_guard: int
    helpless: int
    touch: int
    shield: int


@often
def stats_of(fighter: Fighter) -> ClassicStats:
    stats: ClassicStats = fighter.stats
    return stats


@often
def ac_lost(fight: Fight, target: Fighter) -> int:
    stats, harm = stats_of(target), fight.event.harm
    off_guard = target.flags & OFF_GUARD != 0 or (harm & UNAWARES != 0 and not target.flags & ALERT)
    dex = stats.helpless if target.flags & HELPLESS else stats.off_guard if off_guard else 0
    if dex:
        note(fight, "+ {0:off guard/helpless} {1:+} AC", target.flags & HELPLESS != 0, -dex)
    gear = stats.touch if harm & TOUCH else stats.shield if harm & UNSHIELDED else 0
    if gear:
        note(fight, "+ {0:no shield/touch} {1:+} AC", harm & TOUCH != 0, -gear)
    return dex + gear


def usual_share(fight: Fight, attacker: Fighter, target: Fighter, attack: Attack) -> int:
    ac = target.form.ac + target.ac_bonus - (stats_of(target).touch if attack.harm & TOUCH else 0)
    return 5 * min(max(21 + attack.bonus - ac, 1), 19)


def contest(fight: Fight, attacker: Fighter, target: Fighter, attack: Attack, edge: int, shift: int) -> int:
    ac = target.form_ac + target.ac_bonus
    if target.flags & (OFF_GUARD | HELPLESS) | fight.event.harm & (TOUCH | UNAWARES | UNSHIELDED):
        if attacker.edition == OLD_SCHOOL and at_mercy(target, attack):
            note(fight, "* {0} cannot miss the helpless {1} with {2}", attacker, target, attack)
            return HIT
        ac -= ac_lost(fight, target)
    return roll_against(fight, attacker, target, attack, edge, shift, ac)
