"""Foes to suit a party. A rough measure of size picks whom to try, and simulation alone decides how many."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from itertools import cycle
from math import exp, log
from random import Random
from typing import Any, NamedTuple

from buckler import library
from buckler.creatures import Creature
from buckler.creatures.derived import attacks_of
from buckler.creatures.experience import usual_edition
from buckler.creatures.omissions import MUCH, share_left_out
from buckler.errors import BucklerError, did_you_mean, quoted
from buckler.lab.difficulty import WORDS, Difficulty, difficulty_of, hardness
from buckler.library import Entry
from buckler.library.lookup import monsters_for
from buckler.library.names import key_for
from buckler.rulesets import RuleSet
from buckler.simulator import Simulation, simulate_fight
from buckler.words import folded

USUAL, FEWEST, MOST = 5, 3, 20  # suggestions
MOST_FOES, MOST_KINDS = 16, 3
TRIAL_FIGHTS, FIRST_FEW = 200, 20
SURE = 2.5  # standard errors, by which a suggestion must be clear of the words on either side
SECOND_LOOKS = 6  # near misses, for each suggestion that is lacking
FEW_STALEMATES = 0.15
A_SLOG = 15  # rounds: such a fight is offered only for want of others
NEAREST = 5  # in size, of which one is picked
# Work is counted, not timed, so that a seed gives the same suggestions anywhere. Its unit is one creature's turn.
WORK, SETTING_UP = 250_000, 15_000  # for each suggestion wanted; for each simulation
# On the scale of `hardness`: what to aim for, and the least and the most worth offering.
_AIMS = {"easy": (0.6, 0.25, 1), "fair": (1.45, 1, 2), "hard": (2.4, 2, 3), "deadly": (3.25, 3, 3.65)}
_SYNONYMS = {"low": "easy", "medium": "fair", "moderate": "fair", "high": "hard"}
_SHAPES = (3.5, 1.2, 6, 2.2, 1.6, 9)  # about how many of the first kind would be enough


class Group(NamedTuple):
    number: int
    monster: Creature


Foes = tuple[Group, ...]


def _each_of(foes: Foes) -> list[Creature]:
    return [monster for number, monster in foes for _ in range(number)]


@dataclass(frozen=True)
class Suggestion:
    groups: Foes
    difficulty: Difficulty

    @property
    def foes(self) -> list[Creature]:
        return _each_of(self.groups)

    @property
    def is_a_slog(self) -> bool:
        return self.difficulty.result.mean_rounds > A_SLOG

    def __str__(self) -> str:
        return " + ".join(f"{number} × " * (number > 1) + monster.name for number, monster in self.groups)

    def as_json(self) -> dict[str, Any]:
        result = self.difficulty.result
        return {
            "foes": [f"{number} {key_for(monster.name)}" for number, monster in self.groups],
            "difficulty": self.difficulty.word,
            "book": asdict(self.difficulty.book),
            **{key: getattr(result, key) for key in ("fights", "wins", "stalemate", "mean_rounds", "not_modelled")},
            **{key: result.total(key) for key in ("dropped", "hp_lost")},
            "understated": [asdict(side) for side in result.understated],
        }


def word_named(word: str) -> str:
    if (known := _SYNONYMS.get(folded(word), folded(word))) not in WORDS:
        raise BucklerError(f"there is no difficulty {quoted(word)}.{did_you_mean(word, WORDS)}")
    return known


def _size(each: Entry | Creature) -> float:
    """From the catalogue alone, so that a library of thousands need not be read."""
    return float(each.hp**0.9 * 1.05 ** min(max((each.ac or 0) - 13, -6), 15))


def _size_of(foes: Foes) -> float:
    return sum(number * _size(monster) for number, monster in foes)


def _turns(result: Simulation) -> float:
    return result.mean_rounds * len(result.creatures)


@dataclass
class _Search:
    party: Sequence[Creature]
    rules: RuleSet
    word: str
    pool: list[Entry]  # from the smallest
    chance: Random
    enough: float  # the size of such an encounter, as far as trials have shown
    work: float = 0
    stalls: bool = False  # stalemates are slow to play, so once it has met some, it looks at a few fights first
    found: list[Suggestion] = field(default_factory=list)
    slogs: list[tuple[float, Foes]] = field(default_factory=list)  # yet to be confirmed, each with a fight's turns
    misses: list[tuple[float, Foes]] = field(default_factory=list)  # each with how far off it was
    _met: dict[str, Creature | None] = field(default_factory=dict)
    _trials: dict[tuple[tuple[int, str], ...], float | None] = field(default_factory=dict)

    def _fit_to_offer(self, entry: Entry) -> Creature | None:
        """Not one whose simulated strength would mislead."""
        if entry.name not in self._met:
            monster = library.find(entry.name, entry.edition)[0]
            fights = any(attack.damage.highest for attack in attacks_of(monster)) or monster.actions
            fit = fights and not monster.doubts and share_left_out(monster) < MUCH
            self._met[entry.name] = monster if fit else None
        return self._met[entry.name]

    def pick(self, size: float, beside: Foes = ()) -> Creature | None:
        """Near that size. It prefers one not yet tried, and of the type of those that it will stand beside."""
        taken, types = {monster.name for _, monster in beside}, {monster.type for _, monster in beside}

        def distance(entry: Entry) -> float:
            stranger = bool(types) and entry.type not in types
            return abs(log(_size(entry) / size)) + 0.5 * stranger + 0.4 * (entry.name in self._met)

        near = sorted(
            (each for each in self.pool if each.name not in taken and self._met.get(each.name, True)), key=distance
        )
        best = near[: min(NEAREST + len(near) // 50, 1 + len(near) // 10)]
        self.chance.shuffle(best)
        return next(filter(None, map(self._fit_to_offer, [*best, *near[len(best) :][:20]])), None)

    def _charge(self, result: Simulation) -> None:
        self.work += SETTING_UP + result.fights * _turns(result)
        self.stalls |= result.stalemate >= FEW_STALEMATES

    def _fits(self, result: Simulation, errors: float) -> bool:
        """By so many standard errors."""
        _, least, most = _AIMS[self.word]
        clear = least <= hardness(result, -errors) and hardness(result, errors) < most
        return clear and result.stalemate < FEW_STALEMATES

    def _missed(self, foes: Foes, result: Simulation) -> float | None:
        excess = hardness(result) - _AIMS[self.word][0]
        self.misses.append((abs(excess) + 4 * result.stalemate, foes))
        return None if result.stalemate >= FEW_STALEMATES else excess or -0.01

    def confirm(self, foes: Foes) -> float | None:
        difficulty = difficulty_of(self.party, _each_of(foes), self.rules, threads=None)
        self._charge(difficulty.result)
        if not self._fits(difficulty.result, SURE):
            return self._missed(foes, difficulty.result)
        self.found.append(Suggestion(foes, difficulty))
        return 0

    def _trial(self, foes: Foes) -> float | None:
        """How much too hard it is: 0 if it is now a suggestion, and None if it drags on too often to tell."""
        for fights in (FIRST_FEW, TRIAL_FIGHTS) if self.stalls else (TRIAL_FIGHTS,):
            self._charge(result := simulate_fight(self.party, _each_of(foes), self.rules, fights, seed=2, threads=1))
            if result.stalemate >= FEW_STALEMATES:
                break
        if not self._fits(result, 0.5):
            return self._missed(foes, result)
        if result.mean_rounds <= A_SLOG:
            return self.confirm(foes)
        self.slogs.append((_turns(result), foes))
        return 0

    def confirm_slogs(self, wanted: int) -> None:
        """They take the longest to play, so only as many as are needed, the shortest first."""
        self.slogs.sort(key=lambda slog: slog[0])
        while self.slogs and len(self.found) < wanted:
            self.confirm(self.slogs.pop(0)[1])

    def nearest(self, wanted: int) -> list[Suggestion]:
        """For want of clear ones. Where a word's range is narrow, a short trial often misses one that is within it."""
        misses, tried = sorted(self.misses, key=lambda miss: miss[0]), list[Suggestion]()
        for off, foes in misses[: SECOND_LOOKS * max(0, wanted)]:
            if len(tried) < wanted or (off < 1 and not self.stalls):
                tried.append(Suggestion(foes, difficulty_of(self.party, _each_of(foes), self.rules, threads=None)))
        margins = (SURE, 1.5, 0.75, 0)
        return sorted(tried, key=lambda each: -sum(self._fits(each.difficulty.result, n) for n in margins))[:wanted]

    def excess(self, foes: Foes) -> float | None:
        """No encounter is tried twice."""
        key = tuple(sorted((number, monster.name) for number, monster in foes))
        if key not in self._trials:
            self._trials[key] = self._trial(foes)
        return self._trials[key]

    def build(self, fixed: Foes, monster: Creature) -> None:
        """Find how many of a monster to add. If one more is too many, make up the rest with a smaller kind."""
        most = MOST_FOES - len(_each_of(fixed))
        too_few, too_many, wanted, lacking = 0, most + 1, self.enough, 0.0
        while too_many - too_few > 1:
            number = min(max(round((wanted - _size_of(fixed)) / _size(monster)), too_few + 1), too_many - 1)
            foes = (*fixed, Group(number, monster))
            if (excess := self.excess(foes)) is None:
                return
            wanted = _size_of(foes) * exp(-0.3 * excess * (2 if excess + _AIMS[self.word][0] > 3.95 else 1))
            self.enough *= (wanted / self.enough) ** 0.35
            if not excess:
                return
            if excess > 0:
                too_many = number
            else:
                too_few, lacking = number, wanted - _size_of(foes)
        if 0 < too_few < most and len(fixed) + 1 < MOST_KINDS:
            fixed = (*fixed, Group(too_few, monster))
            self.add_to(fixed, max(min(lacking, 0.7 * _size(monster)), 0.05 * _size_of(fixed)))

    def add_to(self, fixed: Foes, lacking: float) -> None:
        if ally := self.pick(lacking / self.chance.choice((1.5, 2.5, 4)), fixed):
            usual, self.enough = self.enough, _size_of(fixed) + lacking
            self.build(fixed, ally)
            self.enough = (usual * self.enough) ** 0.5


def suggest_encounters(
    party: Sequence[Creature],
    rules: RuleSet,
    word: str,
    seed: int,
    around: Creature | None = None,
    type_: str | None = None,
    edition: str | None = None,
    count: int = USUAL,
) -> list[Suggestion]:
    """Encounters that are clearly that hard. If it finds under `FEWEST`, the nearest follow, each with its own word.

    Each has `around` among its foes. The others are of `type_`, and of the party's edition unless one is given.
    """
    if not 1 <= count <= MOST:
        raise BucklerError(f"The number of encounters should be from 1 to {MOST}, not {quoted(count)}.")
    word, pool = word_named(word), sorted(monsters_for(edition or usual_edition(party), type_), key=_size)
    enough = sum(map(_size, party)) * (0.9, 1.25, 1.6, 2)[WORDS.index(word)]
    search, fewest = _Search(party, rules, word, pool, Random(seed), enough), min(count, FEWEST)
    for attempt, shape in zip(range(20 * count), cycle(_SHAPES), strict=False):
        if search.work > WORK * count:
            search.confirm_slogs(fewest)
        spent = search.work > WORK * count * (1 if len(search.found) >= fewest else 5)
        if spent or sum(not each.is_a_slog for each in search.found) >= count:
            break
        if not around:
            if monster := search.pick(search.enough / shape):
                search.build((), monster)
        elif not attempt:
            search.build((), around)
        elif (excess := search.excess(fixed := _part_of(search, around))) is not None and excess <= 0:
            search.add_to(fixed, max(search.enough - _size_of(fixed), 0.15 * _size_of(fixed)))
    search.confirm_slogs(fewest)
    found = sorted(search.found, key=lambda each: each.is_a_slog)[:count]
    found += search.nearest(fewest - len(found))
    if not found:
        raise BucklerError("none of those monsters is modelled well enough to suggest. Choose one by name.")
    return found


def _part_of(search: _Search, monster: Creature) -> Foes:
    """Some of it, but not enough."""
    number = round(search.chance.uniform(0.25, 0.7) * search.enough / _size(monster))
    return (Group(min(max(number, 1), MOST_FOES // 2), monster),)


def shortfall(suggestions: Sequence[Suggestion], word: str) -> str:
    """What to say if not all are as hard as was asked."""
    fitting = sum(each.difficulty.word == word_named(word) for each in suggestions)
    if fitting == len(suggestions):
        return ""
    some = f"Only {fitting} of these came out" if fitting else "Nothing that was tried came out"
    return f"{some} {word_named(word)}, so the nearest are shown. Try other monsters, or import more."
