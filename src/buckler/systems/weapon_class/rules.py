"""A d20 against the table of weapon and armor."""

from dataclasses import dataclass

from buckler.core.actions import CRITICAL, HIT, MISS, Attack
from buckler.core.driver import note, often
from buckler.core.flags import NO_CRITICALS, TOUCH, UNSHIELDED
from buckler.core.rolls import after_reactions, at_mercy, attack_die, face_to_hit, flat_edge
from buckler.core.state import Fight, Fighter

NO_ARMOR = 3  # the table's last column


@dataclass(frozen=True, slots=True)
class TableRules:
    naturals: bool
    criticals: bool
    no_guard: int


@dataclass(frozen=True, slots=True)
class ArmorStats:
    armor: int
    defensive_bonus: int
    guard: int  # the part that is DEX and shield
    shield: int
    touch: int  # the part that a touch passes by, the shield apart


@dataclass(frozen=True, slots=True)
class WeaponRow:
    name: str
    bonus: int
    targets: tuple[int, ...]

    def __str__(self) -> str:
        return self.name


@often
def rules_of(fight: Fight) -> TableRules:
    rules: TableRules = fight.rules
    return rules


@often
def stats_of(fighter: Fighter) -> ArmorStats:
    stats: ArmorStats = fighter.stats
    return stats


@often
def row_of(attack: Attack) -> WeaponRow:
    row: WeaponRow = attack.weapon
    return row


@often
def armor_against(target: Fighter, harm: int) -> int:
    return NO_ARMOR if harm & TOUCH else stats_of(target).armor


@often
def defensive_bonus(fight: Fight, target: Fighter, harm: int) -> int:
    stats = stats_of(target)
    bonus = stats.defensive_bonus + target.ac_bonus - (stats.touch if harm & TOUCH else 0)
    lost = stats.shield if harm & (TOUCH | UNSHIELDED) else 0
    return bonus - (stats.guard if target.conditions & rules_of(fight).no_guard else lost)


def usual_share(fight: Fight, attacker: Fighter, target: Fighter, attack: Attack) -> int:
    armor, defence = armor_against(target, attack.harm), defensive_bonus(fight, target, attack.harm)
    needs = row_of(attack).targets[armor] + defence - row_of(attack).bonus
    return min(max(5 * (21 - (min(max(needs, 2), 20) if rules_of(fight).naturals else needs)), 1), 100)


def contest(fight: Fight, attacker: Fighter, target: Fighter, attack: Attack, edge: int, shift: int) -> int:
    if at_mercy(target, attack):
        note(fight, "* {0} cannot miss the helpless {1} with {2}", attacker, target, attack)
        return HIT
    row, criticals = row_of(attack), rules_of(fight).criticals
    armor, defence = armor_against(target, fight.event.harm), defensive_bonus(fight, target, fight.event.harm)
    bonus = row.bonus + shift + flat_edge(fight, attacker, edge)
    exact = row.targets[armor] + defence - bonus
    needs, highest = face_to_hit(fight, exact) if rules_of(fight).naturals else exact, fight.event.hits_on
    die = attack_die(fight, attacker, edge, needs - 1, max(needs, highest) if criticals else needs)
    note(
        fight,
        "* {0} {3:fails to hurt/hurts} {1} with {2}: "
        "{dice}{4:term}{5:term} = {6} against {7} ({8} on {9:plate/chain/leather/no armor})",
        attacker, target, attack, die >= needs, bonus, -defence, die + bonus - defence, row.targets[armor], row, armor,
    )  # fmt: skip
    judged = die if rules_of(fight).naturals else highest - 1  # with no naturals, a reaction can turn any face
    if not after_reactions(fight, attacker, target, judged, die >= needs, die - exact):
        return MISS
    return CRITICAL if criticals and die >= highest and not target.flags & NO_CRITICALS else HIT
