"""What a simulation found."""

from dataclasses import asdict, dataclass
from itertools import accumulate
from math import sqrt
from typing import Any

from buckler.core.state import Fighter, Tally
from buckler.creatures.omissions import Understated, never_used_by, understated
from buckler.creatures.spells import not_modelled
from buckler.fight.day import Encounter
from buckler.rulesets import RuleSet
from buckler.setup import tactics_of
from buckler.shown import Shown

Z_95 = 1.959964


@dataclass(frozen=True)
class CreatureResult:
    """Means for one fight. `dropped`, `dead`, `fled` and `armor_broken` are shares of fights."""

    name: str
    side: int
    character: bool
    hp: int
    durability: int
    attacks: float
    hits: float
    dealt: float
    healed: float
    hp_lost: float  # from the fight's start to its end, so after healing
    hp_left: float
    armor_lost: float
    armor_left: float
    armor_broken: float
    dropped: float
    dead: float
    fled: float
    slots_left: float


@dataclass(frozen=True)
class Simulation(Shown):
    """Shares are from 0 to 1. Pairs are for the first side, then the second."""

    name: str  # of an encounter in a day
    rules: str
    system: str
    settings: dict[str, Any]  # those that differ from the system's own
    fights: int
    seed: int
    wins: tuple[float, float]
    win_intervals: tuple[tuple[float, float], tuple[float, float]]  # 95%, by Wilson's method
    stalemate: float
    mean_rounds: float
    median_rounds: int
    lengths: dict[int, float]  # the share of fights that lasted each number of rounds
    creatures: list[CreatureResult]
    tactics: tuple[dict[str, str], dict[str, str]]
    not_modelled: dict[str, list[str]]  # by creature
    never_used: dict[str, list[str]]  # and what is modelled, but tactics never choose
    understated: list[Understated]  # the sides of which those are much
    caveat: str

    def total(self, figure: str, side: int = 0) -> float:
        """One of `CreatureResult`'s figures, summed over a side."""
        return float(sum(getattr(creature, figure) for creature in self.creatures if creature.side == side))

    def as_json(self) -> dict[str, Any]:
        return asdict(self)


@dataclass(frozen=True)
class DayResult(Shown):
    """Each encounter's figures are over the days on which the party reached it."""

    days: int
    seed: int
    encounters: list[Simulation]

    @property
    def reached(self) -> list[float]:
        return [encounter.fights / self.days for encounter in self.encounters]

    @property
    def cleared(self) -> list[float]:
        """The share of all days on which the party won each encounter."""
        return [round(encounter.fights * encounter.wins[0]) / self.days for encounter in self.encounters]

    def as_json(self) -> dict[str, Any]:
        return asdict(self) | {"reached": self.reached, "cleared": self.cleared, "mean_won": sum(self.cleared)}


def wilson(successes: int, trials: int) -> tuple[float, float]:
    if not trials:
        return 0.0, 1.0
    middle = successes + Z_95**2 / 2
    spread = Z_95 * sqrt(successes * (trials - successes) / trials + Z_95**2 / 4)
    low, high = ((middle + sign * spread) / (trials + Z_95**2) for sign in (-1, 1))
    return low if successes else 0.0, high if successes < trials else 1.0


def _creature(fighter: Fighter, side: int, tally: Tally, fights: int) -> CreatureResult:
    means = {figure: getattr(tally, figure) / fights for figure in Tally.__slots__}
    return CreatureResult(fighter.name, side, fighter.character, fighter.creature.hp, fighter.full_durability, **means)


def summarise(encounter: Encounter, rules: RuleSet, seed: int) -> Simulation:
    fight, fights = encounter.fight, sum(encounter.endings)
    over = fights or 1
    first, second, stalemates = encounter.endings
    creatures = {id(fighter.creature): fighter.creature for fighter in fight.listed}.values()
    ours, theirs = (
        tactics_of(rules, which, [fighter.creature for fighter in side.members])._asdict()
        for which, side in (("first", fight.first), ("second", fight.second))
    )
    return Simulation(
        name=encounter.name,
        rules=rules.name,
        system=rules.system_name,
        settings=rules.changes(),
        fights=fights,
        seed=seed,
        wins=(first / over, second / over),
        win_intervals=(wilson(first, fights), wilson(second, fights)),
        stalemate=stalemates / over,
        mean_rounds=sum(rounds * count for rounds, count in enumerate(encounter.lengths)) / over,
        median_rounds=next(rounds for rounds, count in enumerate(accumulate(encounter.lengths)) if 2 * count >= fights),
        lengths={rounds: count / over for rounds, count in enumerate(encounter.lengths) if count},
        creatures=[
            _creature(fighter, number, tally, over)
            for number, side in enumerate((fight.first, fight.second))
            for fighter, tally in zip(side.members, side.tallies, strict=True)
        ],
        tactics=(ours, theirs),
        not_modelled={creature.name: missing for creature in creatures if (missing := not_modelled(creature))},
        never_used=never_used_by(creatures),
        understated=understated(*([each.creature for each in side.members] for side in (fight.first, fight.second))),
        caveat=rules.caveat,
    )
