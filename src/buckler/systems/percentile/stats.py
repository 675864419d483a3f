"""The records that the percentile rules read."""

from dataclasses import dataclass

from buckler.core.actions import Attack
from buckler.core.driver import often
from buckler.core.fields import Constant, Room
from buckler.core.state import Fight, Fighter

NO_STANCE, ATTACK, DODGE = range(3)
NO_PARRY, SHIELD, SECOND_WEAPON, PRIMARY_WEAPON = range(4)
FROM_HIT_POINTS = -1


@dataclass(frozen=True, slots=True)
class PercentileRules:
    current_hp: bool
    points: int
    advantage: int
    parries: int
    stun_roll: int
    stun_bonus: int
    no_guard: int
    helpless_penalty: int
    base_chance: int
    most_chance: int
    parry_rating_percent: int


@dataclass(frozen=True, slots=True)
class ChartColumn:
    """One AC's column of a user's chart. With no values, the reconstruction stands in."""

    ac: int
    first_total: int = 0
    values: tuple[int, ...] = ()


@dataclass(slots=True, eq=False, kw_only=True)
class PercentileStats:
    rating: Constant[int]
    penalty: Constant[int]
    dex_bonus: Constant[int]
    cover: Constant[int]
    shield_magic: Constant[int]  # its part of `cover`
    stance: int
    parry: int
    usual_stance: Constant[int]
    usual_parry: Constant[int]
    parries_left: int = 0
    allowed_parries: Constant[int]
    hand_penalty: Constant[tuple[int, ...]]  # by parry
    parry_bonus: Constant[tuple[int, ...]]
    column: Constant[ChartColumn]
    shield_column: Constant[ChartColumn]  # of the damage chart
    shield_chart: Constant[ChartColumn]

    # Whom it has stunned: since its turn began, and for the turn under way.
    most_stunned: Constant[int]
    stunning: Room[Fighter]
    stunned: Room[Fighter]


@dataclass(frozen=True, slots=True)
class Blow:
    damage_mod: int
    harmless: bool
    adjustment: int  # in points of a d20


@often
def rules_of(fight: Fight) -> PercentileRules:
    rules: PercentileRules = fight.rules
    return rules


@often
def stats_of(fighter: Fighter) -> PercentileStats:
    stats: PercentileStats = fighter.stats
    return stats


@often
def blow_of(attack: Attack) -> Blow:
    blow: Blow = attack.weapon
    return blow
