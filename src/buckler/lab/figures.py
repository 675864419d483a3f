"""The figures that the lab reports, and how each is written."""

from collections.abc import Callable
from math import ceil, floor, inf
from typing import Literal, NamedTuple

from buckler.systems import BASELINE
from buckler.words import percent

MeasureName = Literal["fights", "attack", "dice"]
OF_DAYS = ("cleared", "armor_worn")
SHARES = ("damage_share", "drop_share")  # of one member of the first side


def number(value: float) -> str:
    """About three digits, and never a zero that is not one."""
    if value == inf:
        return "never"
    if 0 < abs(value) < 0.005:
        return "<0.01"
    return f"{value:,.0f}" if abs(value) >= 100 or not value else f"{value:.{1 if abs(value) >= 10 else 2}f}"


def interval(ends: tuple[float, float]) -> str:
    """Rounded outward, so that it never looks certain."""
    return f"{floor(1000 * ends[0]) / 10}-{ceil(1000 * ends[1]) / 10}"


def tenths(value: float) -> str:
    return f"{value:,.1f}"


def times(value: float) -> str:
    return f"{value:,.2f}×"


def points(value: float) -> str:
    return f"{100 * value:.1f}"


class Figure(NamedTuple):
    measure: MeasureName
    heading: str
    meaning: str
    written: Callable[[float], str]

    @property
    def is_share(self) -> bool:
        return self.written in (percent, points)


FIGURES = {
    "win": Figure("fights", "Wins", "Fights won by the first side", percent),
    "stalemate": Figure("fights", "Stalemates", "Fights still open at the round limit", percent),
    "rounds": Figure("fights", "Rounds", "Mean rounds a fight", tenths),
    "length": Figure("fights", "Length", f"Fight length, as a multiple of {BASELINE}'s", times),
    "gap": Figure("fights", "Gap", f"Gap from {BASELINE}'s win rate, in points", points),
    "dropped": Figure("fights", "Dropped", "Members of the first side dropped a fight", number),
    "hp_lost": Figure("fights", "HP lost", "Hit points lost by the first side", percent),
    "armor_lost": Figure("fights", "Armor lost", "Durability lost by the first side a fight", tenths),
    "cleared": Figure("fights", "Cleared", "Days on which the first side wins every fight", percent),
    "armor_worn": Figure("fights", "Armor worn", "Share of a front-rank suit's durability lost a day", percent),
    "damage_share": Figure("fights", "Share of damage", "A member's share of the first side's damage", percent),
    "drop_share": Figure("fights", "Share of drops", "A member's share of the first side's drops", percent),
    "hit": Figure("attack", "Hits", "Chance that an attack hits", percent),
    "hurts": Figure("attack", "Hurts", "Chance that an attack takes any hit points", percent),
    "damage": Figure("attack", "Damage", "Hit points lost an attack", number),
    "wear": Figure("attack", "Wear", "Durability lost an attack", number),
    "hit_damage": Figure("attack", "Damage a hit", "Hit points lost for each hit", number),
    "hit_wear": Figure("attack", "Wear a hit", "Durability lost for each hit", number),
    "swings": Figure("attack", "Swings", "Attacks to drop the target, going by averages", number),
    "durability": Figure("attack", "Durability", "The durability of the target's armor", "{:,.0f}".format),
    "rolls": Figure("dice", "Rolls", "Rolls a round", tenths),
    "dice": Figure("dice", "Dice", "Dice a round", tenths),
}


def written(name: str, value: float) -> str:
    return FIGURES[name].written(value)
