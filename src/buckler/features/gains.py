"""What tactics expect of a feature, added up from its operations as they are written. No rule depends on it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from buckler.core.actions import MISS, Effect, Lasting, Powers
from buckler.core.events import ON_ATTACKED, events_of
from buckler.core.flags import CANNOT_ACT, CUT_OFF, FATAL, HELPLESS, LULLED, NO_HEALING, ONE_ACTION, OUT, flags_of

USUAL_ROUNDS, LONGEST = 3, 6
USUAL_BLOW = 8  # hit points

# Sway is the percent of a round's damage that something costs its bearer. It is negative when it helps.
BREAKING_FREE = 35  # with an action
_ATTACKING = events_of("attack", "attack die", "would miss", "attack made", "damage roll", "hit", "damage")
_DEFENDING = events_of(
    "attacked", "attack die against", "would be hit", "attack met", "struck", "damaged", "about to be hurt"
)
_SAVING = events_of("save", "would fail save", "after save")
_A_POINT = {
    _ATTACKING: {
        "bonus": -8,
        "margin": -8,
        "ac": 8,
        "advantage": -30,
        "disadvantage": 30,
        "damage": -10,
        "amount": -10,
    },
    _DEFENDING: {"bonus": 5, "margin": 5, "ac": -5, "advantage": 25, "disadvantage": -20, "amount": 6},
    _SAVING: {"bonus": -2, "margin": -2, "advantage": -5, "disadvantage": 5},
}
_A_MISS = {_ATTACKING: 100, _DEFENDING: -70, _SAVING: 5}
_FLAGS = {
    CANNOT_ACT & ~OUT: 100,
    HELPLESS: 5,
    FATAL: 130,
    ONE_ACTION: 35,
    NO_HEALING: 5,
    CUT_OFF: -30,
    flags_of("no reactions"): 2,
}


class Blow(NamedTuple):
    mean: float
    lands: float  # the share of that which is expected to
    harm: int


@dataclass
class Gains:
    blows: list[Blow] = field(default_factory=list)  # on the other
    own_blows: list[Blow] = field(default_factory=list)  # on whoever has the feature
    opener: float = 0  # damage that comes only in the first round
    added: float = 0  # to a damage roll, whatever happens
    heal: float = 0
    temp_hp: float = 0
    sway: float = 0  # of the other, over all the rounds that it lasts
    own_sway: float = 0  # of whoever has the feature, in one round
    exposure: float = 0  # the chance that it leaves the other easier to hit
    flags: int = 0  # that it gives the other
    enchants: bool = False
    later: float = 0  # of the blows, what falls in each round that its effect lasts
    lives: float = 1  # the rounds that those figures assume
    longest: float = 1  # and the most that it could be expected to last
    shaken_off: bool = False
    cures: bool = False
    frees: int = 0  # the conditions that it cures, of those that keep a creature from acting
    effect: Effect | None = None  # the first
    lasting: Lasting | None = None

    @property
    def damage(self) -> float:
        return sum(blow.mean * blow.lands for blow in self.blows)

    def hinder(self, given: Sequence[Powers], likely: float) -> None:
        for powers in given:
            self.flags |= powers.flags
        exposes = any(powers.listens & ON_ATTACKED or powers.flags & HELPLESS for powers in given)
        self.exposure += likely * (exposes and not self.flags & LULLED)


def sway_of_change(on: int, name: str, change: float, result: int) -> float:
    """Of changing one of an event's figures by so much."""
    if name == "result":
        return sum(sway * (1 if result == MISS else -0.5) for events, sway in _A_MISS.items() if on & events)
    return sum(points.get(name, 0) * change for events, points in _A_POINT.items() if on & events)


def sway_of_powers(flags: int, resists: int, ac_bonus: int) -> float:
    return sum(sway for bits, sway in _FLAGS.items() if flags & bits) - min(35, 12 * resists.bit_count()) - 5 * ac_bonus


def defensive_share(lasting: Lasting) -> float:
    """About how much of the help that it gives is defence."""
    powers = lasting.powers
    defends = bool(lasting.ac_bonus or powers.resists or powers.listens & _DEFENDING or lasting.conditions)
    attacks = bool(powers.listens & _ATTACKING or lasting.conditions or lasting.form)
    return defends / (1 + attacks)


def worth_a_slot(gains: Gains, on: int) -> int:
    """In hundredths of a hit point. Turning a roll is taken to be worth a blow."""
    turns = on & events_of("would miss", "would be hit", "would fail save", "would drop", "action", "targeted")
    swayed = (abs(gains.sway) + abs(gains.own_sway)) / 100 * USUAL_BLOW
    return round(100 * (gains.damage + gains.heal + gains.temp_hp + swayed + USUAL_BLOW * bool(turns)))
