"""A d20 against the table of weapon and armor."""

from dataclasses import dataclass

from buckler.core.actions import CRITICAL, HIT, MISS, Attack
from buckler.core.driver import note, often
from buckler.core.flags import NO_CRITICALS, UNSHIELDED
from buckler.core.rolls import after_reactions, at_mercy, attack_die, face_to_hit, flat_edge
from buckler.core.state import Fight, Fighter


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
def defensive_bonus(fight: Fight, target: Fighter) -> int:
    stats = stats_of(target)
    lost = stats.shield if fight.event.harm & UNSHIELDED else 0
    return (
        stats.defensive_bonus
        + target.ac_bonus
        - (stats.guard if target.conditions & rules_of(fight).no_guard else lost)
    )


@often
def face_needed(fight: Fight, target: Fighter, attack: Attack, bonus: int) -> int:
    return row_of(attack).targets[stats_of(target).armor] + defensive_bonus(fight, target) - bonus


def usual_share(fight: Fight, attacker: Fighter, target: Fighter, attack: Attack) -> int:
    needs = face_needed(fight, target, attack, row_of(attack).bonus)
    return min(max(5 * (21 - (min(max(needs, 2), 20) if rules_of(fight).naturals else needs)), 1), 100)


def contest(fight: Fight, attacker: Fighter, target: Fighter, attack: Attack, edge: int, shift: int) -> int:
    if at_mercy(target, attack):
        note(fight, "* {0} cannot miss the helpless {1} with {2}", attacker, target, attack)
        return HIT
    row, armor, criticals = row_of(attack), stats_of(target).armor, rules_of(fight).criticals
    bonus = row.bonus + shift + flat_edge(fight, attacker, edge)
    exact, defence = face_needed(fight, target, attack, bonus), defensive_bonus(fight, target)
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
