"""Match-ups to judge rules by: each bundled party against encounters drawn from a bestiary."""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from math import log

from buckler.creatures import Creature
from buckler.creatures.terms import base_of
from buckler.errors import BucklerError, quoted
from buckler.library import everything, starter
from buckler.library.lookup import edition_named, ready_made
from buckler.library.names import key_for
from buckler.rulesets import load_rules
from buckler.setup import Roster
from buckler.systems import BASELINE

MOST_ENCOUNTERS = 10_000
EASIEST, HARDEST = 0.25, 2.2  # an encounter's strength, as a share of the party's
NEAR = 6  # how many of the closest in strength a monster is drawn from

# Each kind's groups: the fewest and the most monsters in one.
KINDS: dict[str, tuple[tuple[int, int], ...]] = {
    "single": ((1, 1),),
    "band": ((2, 4),),
    "mob": ((5, 10),),
    "mixed": ((1, 1), (2, 6)),
}


@dataclass(frozen=True)
class Encounter:
    level: int
    kind: str
    party: tuple[Creature, ...]
    groups: tuple[tuple[int, Creature], ...]

    @property
    def foes(self) -> list[Creature]:
        return [monster for count, monster in self.groups for _ in range(count)]

    @property
    def words(self) -> tuple[str, ...]:
        """The second side, as it would be typed."""
        return tuple(f"{count} " * (count > 1) + key_for(monster.name) for count, monster in self.groups)

    def __str__(self) -> str:
        return f"party-{self.level} vs {' and '.join(self.words)}"


def party_levels(edition: str) -> list[int]:
    names = starter.names(base_of(edition_named(edition)))
    return sorted(int(name.removeprefix("party-")) for name in names if name.startswith("party-"))


def monsters(edition: str, bundled: bool = False) -> list[Creature]:
    """The library's monsters that can fight, by name."""
    found = starter.creatures(base_of(edition_named(edition))) if bundled else everything(edition)
    return [each for each in found if not each.is_character and (each.attacks or each.actions)]


class Strengths:
    """A rough measure by Lanchester's square law: hit points, weighted for AC, times damage a round.

    It only spreads encounters from easy to deadly. No figure is read from it.
    """

    def __init__(self) -> None:
        self._roster = Roster(load_rules(BASELINE))
        self._known: dict[int, tuple[float, float]] = {}

    def of(self, side: Sequence[Creature]) -> float:
        for each in side:
            if id(each) not in self._known:
                lasts = each.hp * 1.08 ** min(max(each.ac - 13, -10), 30)
                self._known[id(each)] = lasts, self._roster.enlist(each, each.name).form.threat
        parts = [self._known[id(each)] for each in side]
        return sum(lasts for lasts, _ in parts) * sum(threat for _, threat in parts)

    def nearest(self, among: Sequence[Creature], strength: float) -> list[Creature]:
        return sorted(among, key=lambda each: abs(log(self.of([each]) / strength)))


def draw_encounters(
    among: Sequence[Creature], count: int, edition: str, seed: int, strengths: Strengths
) -> list[Encounter]:
    """`count` encounters, spread evenly over the party levels and the kinds, from easy to deadly."""
    levels = party_levels(edition)
    if not len(levels) <= count <= MOST_ENCOUNTERS:
        raise BucklerError(
            f"The number of encounters is from {len(levels)} to {MOST_ENCOUNTERS:,}, not {quoted(count)}."
        )
    if not among or not levels:
        raise BucklerError(f"the library has no {edition} monsters and parties to match. `buckler import` adds more.")
    chance = random.Random(seed)
    parties = {level: tuple(ready_made(f"party {level}", edition_named(edition))) for level in levels}
    cells = [(level, kind) for kind in KINDS for level in levels]
    steps = -(-count // len(cells))
    encounters = []
    for number in range(count):
        level, kind = cells[number % len(cells)]
        hardness = (number // len(cells) + chance.random()) / steps
        wanted = strengths.of(parties[level]) * EASIEST * (HARDEST / EASIEST) ** hardness / len(KINDS[kind]) ** 2
        groups: list[tuple[int, Creature]] = []
        for fewest, most in KINDS[kind]:
            # Only `random()` is promised to give the same numbers in every Python.
            size = fewest + int(chance.random() * (most - fewest + 1))
            others = [each for each in among if all(each is not taken for _, taken in groups)] or among
            near = strengths.nearest(others, wanted / size**2)[: min(NEAR, 1 + len(others) // 10)]
            monster = near[int(chance.random() * len(near))]
            groups.append((min(max(round((wanted / strengths.of([monster])) ** 0.5), 1), most), monster))
        encounters.append(Encounter(level, kind, parties[level], tuple(groups)))
    return sorted(encounters, key=lambda encounter: encounter.level)
