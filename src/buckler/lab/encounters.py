"""Match-ups to judge rules by: fights and days drawn from a bestiary, and adjusted until they are close."""

import random
from bisect import bisect
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from math import exp, log, sqrt

from buckler.creatures import Creature
from buckler.creatures.terms import base_of
from buckler.errors import BucklerError, quoted
from buckler.lab.bench import Bench
from buckler.lab.jobs import FIGHTS_A_DAY, Bout, outcome
from buckler.lab.parties import A_LEVEL, Party
from buckler.library import everything, starter
from buckler.library.lookup import edition_named
from buckler.library.names import key_for
from buckler.rulesets import RuleSet, load_rules
from buckler.setup import Roster
from buckler.systems import BASELINE

FEWEST_ENCOUNTERS, MOST_ENCOUNTERS = 4, 10_000
NEAR = 6  # how many of the closest in strength a monster is drawn from
CLOSE = 0.35, 0.8  # the party's chance under the baseline. A fight that is always won shows nothing
FIRST_GUESS = {"single": 0.8, "band": 1.8, "mob": 1.9, "mixed": 1.8}  # a fight's strength, as a share of the party's
IN_A_DAY = 0.27  # of that
SLOPE = 0.2  # of the log of that share, against the log of the odds
TRIES, RUNS_A_TRY = 6, 40

# Each kind's groups: the fewest and the most monsters in one.
KINDS: dict[str, tuple[tuple[int, int], ...]] = {
    "single": ((1, 1),),
    "band": ((2, 4),),
    "mob": ((5, 10),),
    "mixed": ((1, 1), (2, 6)),
}

Groups = tuple[tuple[int, Creature], ...]


@dataclass(frozen=True)
class Encounter:
    """One fight, or the fights of a day."""

    party: Party
    kind: str  # of the last
    fights: tuple[Groups, ...]

    @property
    def foes(self) -> list[list[Creature]]:
        return [[monster for count, monster in groups for _ in range(count)] for groups in self.fights]

    @property
    def words(self) -> list[tuple[str, ...]]:
        """Each fight's foes, as they would be typed."""
        return [tuple(f"{n} " * (n > 1) + key_for(each.name) for n, each in groups) for groups in self.fights]

    def bout(self, rules: RuleSet, runs: int, seed: int) -> Bout:
        first, *later = self.foes
        return Bout(self.party.members, first, rules, "fights", runs, seed, later)

    def __str__(self) -> str:
        return f"{', '.join(self.party.words)} vs {', then '.join(map(' and '.join, self.words))}"


def monsters(edition: str, bundled: bool = False) -> list[Creature]:
    """The library's monsters that can fight, by name."""
    found = starter.creatures(base_of(edition_named(edition))) if bundled else everything(edition)
    return [each for each in found if not each.is_character and (each.attacks or each.actions)]


class Strengths:
    """A rough measure by Lanchester's square law: hit points, weighted for AC, times damage a round.

    It only gives a first guess at a close fight. No figure is read from it.
    """

    def __init__(self) -> None:
        self.rules = load_rules(BASELINE)
        self._roster = Roster(self.rules)
        self._known: dict[int, tuple[float, float]] = {}

    def of(self, side: Sequence[Creature]) -> float:
        for each in side:
            if id(each) not in self._known:
                lasts = each.hp * 1.08 ** min(max(each.ac - 13, -10), 30)
                self._known[id(each)] = lasts, self._roster.pattern(each).forms[0].threat
        parts = [self._known[id(each)] for each in side]
        return sum(lasts for lasts, _ in parts) * sum(threat for _, threat in parts)

    def nearest(self, among: Sequence[Creature], strength: float) -> list[Creature]:
        return sorted(among, key=lambda each: abs(log(self.of([each]) / strength)))


@dataclass
class Drawing:
    """Close fights and days. Each depends only on its number, so a few are always the first of many."""

    bench: Bench
    among: Sequence[Creature]
    parties: Callable[[random.Random], Sequence[Party]]  # asked again once each has met each kind
    seed: int
    strengths: Strengths = field(default_factory=Strengths)
    _drawn: dict[bool, list[Encounter]] = field(default_factory=lambda: {False: [], True: []})
    _parties: list[tuple[Party, int]] = field(default_factory=list)  # by number, with its kind

    def __post_init__(self) -> None:
        if not self.among:
            raise BucklerError("the library has too few monsters of this edition. `buckler import` adds more.")
        self.among = sorted(self.among, key=lambda each: self.strengths.of([each]))
        self._ladder = [self.strengths.of([each]) for each in self.among]

    def take(self, count: int, days: bool = False) -> list[Encounter]:
        if not (fewest := 1 if days else FEWEST_ENCOUNTERS) <= count <= MOST_ENCOUNTERS:
            what = "days" if days else "encounters"
            raise BucklerError(f"The number of {what} is from {fewest} to {MOST_ENCOUNTERS:,}, not {quoted(count)}.")
        while len(self._parties) < count:
            dealt = self.parties(random.Random(f"{self.seed} {len(self._parties)}"))
            for turn in range(len(KINDS)):
                self._parties += [(party, turn * A_LEVEL + n + n // len(KINDS)) for n, party in enumerate(dealt)]
        drawn = self._drawn[days]
        drawn += self._close(range(len(drawn), count), days)
        return drawn[:count]

    def _close(self, numbers: range, days: bool) -> list[Encounter]:
        """Each is tried under the baseline, and made harder or easier. One that never gets close is the nearest."""
        hardness, aim = dict.fromkeys(numbers, IN_A_DAY if days else 1), sum(CLOSE) / 2
        best: dict[int, tuple[float, Encounter]] = {}
        easy, hard = dict[int, float](), dict[int, float]()
        for attempt in range(TRIES):
            tried = {
                n: self._encounter(n, days, share, attempt // (TRIES if days else 2)) for n, share in hardness.items()
            }
            bouts = [each.bout(self.strengths.rules, RUNS_A_TRY, 0) for each in tried.values()]
            for n, won in zip(tried, map(outcome, self.bench.run(bouts)), strict=True):
                if n not in best or abs(won - aim) < best[n][0]:
                    best[n] = abs(won - aim), tried[n]
                step = SLOPE * (_log_odds(won) - _log_odds(aim))
                if days:  # which keep their monsters, and so can be narrowed down
                    (easy if step > 0 else hard)[n] = hardness[n]
                hardness[n] = sqrt(easy[n] * hard[n]) if n in easy and n in hard else hardness[n] * exp(step)
                if CLOSE[0] <= won <= CLOSE[1]:
                    del hardness[n]
        return [best[n][1] for n in numbers]

    def _encounter(self, number: int, days: bool, hardness: float, version: int) -> Encounter:
        """Each version has other monsters: one fight may be close at no strength, though a day of four can be."""
        (party, turn), chance = self._parties[number], random.Random(f"{self.seed} {number} {days} {version}")
        kinds = [list(KINDS)[(turn + n) % len(KINDS)] for n in range(FIGHTS_A_DAY if days else 1)][::-1]
        wanted = self.strengths.of(party.members) * hardness
        return Encounter(
            party, kinds[-1], tuple(self._groups(kind, wanted * FIRST_GUESS[kind], chance) for kind in kinds)
        )

    def _groups(self, kind: str, wanted: float, chance: random.Random) -> Groups:
        groups: list[tuple[int, Creature]] = []
        wanted /= len(KINDS[kind]) ** 2
        for fewest, most in KINDS[kind]:
            size = fewest + int(chance.random() * (most - fewest + 1))
            place = bisect(self._ladder, wanted / size**2)
            around = self.among[max(0, place - NEAR) : place + NEAR]
            others = [each for each in around if all(each is not taken for _, taken in groups)] or around
            near = self.strengths.nearest(others, wanted / size**2)[: min(NEAR, 1 + len(self.among) // 10)]
            monster = near[int(chance.random() * len(near))]
            count = round((wanted / self.strengths.of([monster])) ** 0.5)
            # Where the bestiary has none strong enough, there are more of them.
            groups.append((min(max(count, 1), most * (1 + 2 * (place == len(self.among)))), monster))
        return tuple(groups)


def _log_odds(chance: float) -> float:
    return log((chance + 0.01) / (1.01 - chance))
