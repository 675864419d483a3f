"""Tuning: search settings for the values that bring fights nearest a target, then check them on other monsters."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from functools import cached_property
from math import log
from typing import Any, NamedTuple

import numpy as np

from buckler import limits
from buckler.errors import BucklerError, quoted
from buckler.files import toml_text
from buckler.lab.aims import Aim, Reached, parse_aim
from buckler.lab.axes import Axis, parse_axes, with_values
from buckler.lab.bench import Bench, Figures
from buckler.lab.commands import days_words, repeated, rules_words, typed
from buckler.lab.encounters import MOST_ENCOUNTERS, Encounter, monsters
from buckler.lab.figures import FIGURES, written
from buckler.lab.jobs import outcome, overall
from buckler.lab.search import Choice, Search, Table
from buckler.lab.sweep import SIDES, Lab
from buckler.lab.sweep_result import MEMBER, SWITCHED_OFF, UNTOUCHED, Pair, measured_again
from buckler.lab.usual import ENCOUNTERS, FIGHTS_AN_ENCOUNTER, SEED, TUNING_TRIALS, usual_days
from buckler.play import checked_seed
from buckler.play.seeded import SEEDS
from buckler.rulesets import RuleSet, load_each, whole_document
from buckler.shown import Tabulated
from buckler.systems import BASELINE
from buckler.words import counted, one_line

MEDIANS = "Lengths are medians over the encounters; the rest are means."
_OF_SIDES = (*SIDES, "level", MEMBER)  # a sweep's keys that are not settings
MOST_TRIALS = 100_000
FEWER = 8  # times fewer runs in a trial, since the search pools them all
FINALISTS = 5
HELD_OUT = 3  # one monster in so many is kept for the check

# A result this near the target has met it, unless that is over half of the change that was asked for.
NEAR_LENGTH = 1.25
NEAR_WIN = 0.1

# What a trial loses, against a mean gap in win rate of 1.
LENGTH_WEIGHT = 0.4
STALEMATE_WEIGHT = 5
SHIFT_WEIGHT = 3  # no rule moves every encounter alike, so by their gaps alone any shift loses to none
CHANGE_WEIGHT = 0.001  # for each setting changed, so that one which makes no difference is left alone
AIM_WEIGHT = 0.2  # for missing an aim by half the width of its range
NEVER = 1e6  # stands for a figure that is infinite
AIM_MARGIN = 0.75  # of that range, so that other dice do not take it outside


def _shifted(win: float, points: float) -> float:
    return min(max(win + points / 100, 0), 1)


@dataclass(frozen=True)
class Tuning:
    rules: str
    vary: Sequence[str] = ()
    settings: Mapping[str, Any] = field(default_factory=dict)
    length: float = 1  # the target, as a multiple of the baseline's
    win_shift: float = 0  # the target: points added to the party's win rate under the baseline
    trials: int = TUNING_TRIALS
    encounters: int = ENCOUNTERS
    fights: int = FIGHTS_AN_ENCOUNTER
    seed: int = SEED
    edition: str = "5e"
    bundled: bool = False
    party: Sequence[str] = ()  # in place of the mixed parties
    days: int | None = None  # how many, beside the single fights
    aims: Sequence[str] = ()

    @property
    def day_count(self) -> int:
        return usual_days(self.encounters) if self.days is None else self.days

    @property
    def words(self) -> list[object]:
        words: list[object] = ["tune", *rules_words([self.rules], self.settings, self.edition)]
        words += repeated("--vary", self.vary) + repeated("--aim", self.aims) + repeated("--party", self.party)
        words += ["--bundled"] * self.bundled + days_words(self.day_count, usual_days(self.encounters))
        for name in ("length", "win_shift", "trials", "encounters", "fights", "seed"):
            if getattr(self, name) != getattr(Tuning, name):
                words += [f"--{name.replace('_', '-')}", getattr(self, name)]
        return words


@dataclass(frozen=True)
class Fit:
    """Figures over a set of encounters, as a sweep gives them."""

    baseline: Figures
    before: Figures
    after: Figures

    def rows(self, heading: str) -> list[list[str]]:
        names = ("cleared" if "cleared" in self.after else "win", "gap", "length", "stalemate")
        rows = [[FIGURES[name].meaning, *(written(name, each[name]) for each in vars(self).values())] for name in names]
        return [[heading, BASELINE, "before", "after"], *rows]


@dataclass(frozen=True, repr=False)
class Tuned(Tabulated):
    tuning: Tuning
    rules: RuleSet
    found: dict[str, Any]  # the value of each setting searched
    at_edge: list[str]  # those whose best value is the end of its range
    trials: int
    stopped: bool  # by Ctrl-C, so the best so far
    tuned_on: Fit
    held_out: Fit
    monsters: tuple[list[str], list[str]]  # in each of those
    days: tuple[Fit, Fit] | None  # tuned on, and not
    aims: list[Reached]

    @property
    def title(self) -> str:
        what = f"{self.rules.name}, for {', '.join(self.tuning.party)}" if self.tuning.party else self.rules.name
        return f"{what}: the best of {counted(self.trials, 'trial')}{', stopped early' * self.stopped}"

    def found_rows(self) -> list[list[str]]:
        edge = "the end of its range: try a wider one"
        return [["Setting", "Value", ""], *([k, str(v), edge * (k in self.at_edge)] for k, v in self.found.items())]

    def tables(self) -> list[list[list[str]]]:
        tuning, tables = self.tuning, []
        for place, (heading, fit) in enumerate((("Tuned on", self.tuned_on), ("Not tuned on", self.held_out))):
            kinds = counted(len(self.monsters[place]), "monster")
            tables.append(fit.rows(f"{heading}: {counted(tuning.encounters, 'close fight')}, from {kinds}"))
            if self.days:
                tables.append(self.days[place].rows(f"{heading}: {counted(tuning.day_count, 'hard day')}"))
        return tables

    @property
    def misses(self) -> list[str]:
        """Where it falls well short of the target, on the monsters that it was not tuned on."""
        target, missed = self.tuning, []
        near_win = min(NEAR_WIN, abs(target.win_shift) / 100 / 2) or NEAR_WIN
        near_length = min(log(NEAR_LENGTH), abs(log(target.length)) / 2) or log(NEAR_LENGTH)
        if abs(log((length := self.held_out.after["length"]) / target.length)) > near_length:
            missed.append(f"the fight length is {written('length', length)}, not {written('length', target.length)}")
        for what, fit in (("the win rate", self.held_out), ("the share of days cleared", self.days and self.days[1])):
            if (
                fit
                and abs(outcome(fit.after) - (wanted := _shifted(outcome(fit.baseline), target.win_shift))) > near_win
            ):
                missed.append(f"{what} is {written('win', outcome(fit.after))}, not {written('win', wanted)}")
        return missed + [f"{quoted(each.aim.text)} is not met" for each in self.aims if not each.met]

    @property
    def switched_off(self) -> str:
        """Nothing is as near the baseline as a house rule that does nothing."""
        fits = [self.tuned_on, self.held_out, *(self.days or ())]
        if not self.rules.house or any(fit.after != fit.baseline for fit in fits):
            return ""
        if all(fit.before == fit.baseline for fit in fits):
            return UNTOUCHED
        return f"{SWITCHED_OFF} Vary only values that you would play with, or set a length, a win shift or an aim."

    def as_json(self) -> dict[str, Any]:
        figures = {"tuned_on": asdict(self.tuned_on), "held_out": asdict(self.held_out)}
        monsters = dict(zip(figures, self.monsters, strict=True))
        days = self.days and dict(zip(figures, map(asdict, self.days), strict=True))
        more = {"days": days, "aims": [each.as_json() for each in self.aims]}
        how = more | {"trials": self.trials, "stopped": self.stopped, "at_edge": self.at_edge, "monsters": monsters}
        return {"found": self.found, "settings": self.rules.changes(), "misses": self.misses, **figures, **how}

    def house_rules(self, name: str, description: str = "", more_words: Iterable[object] = ()) -> str:
        """The text of a house-rule file."""
        fit = {key: written(key, self.held_out.after[key]) for key in ("length", "gap", "stalemate")}
        notes = [
            f"Made by{' (and stopped early)' * self.stopped}: {typed([*self.tuning.words, *more_words])}",
            f"In {self.tuning.encounters} close fights that it was not tuned on: fights {fit['length']} as "
            f"long as {BASELINE}'s, a mean win-rate gap of {fit['gap']} points, and {fit['stalemate']} stalemates.",
        ]
        if self.days:
            notes.append(f"In {self.tuning.day_count} days, the gap is {written('gap', self.days[1].after['gap'])}.")
        about = (
            description
            or f"{self.rules.name if self.rules.house else self.rules.system.title}, tuned against {BASELINE}"
        )
        document = whole_document(self.rules, name=name, description=about)
        return "".join(f"# {one_line(note)}\n" for note in notes) + "\n" + toml_text(document)


class _Ground(NamedTuple):
    """What rules are judged on."""

    fights: list[Encounter]
    days: list[Encounter]

    @property
    def monsters(self) -> list[str]:
        return sorted({foe.name for each in (*self.fights, *self.days) for foes in each.foes for foe in foes})


@dataclass
class _Judge:
    """Turns settings into figures, and figures into a loss."""

    tuning: Tuning
    bench: Bench
    start: RuleSet
    baseline: RuleSet
    axes: list[Axis]
    ground: _Ground
    aims: dict[str, tuple[Aim, Pair | None]]  # each with its match-up, if it has one

    def rules(self, choice: Choice) -> RuleSet:
        return with_values(self.start, {axis.key: axis.values[n] for axis, n in zip(self.axes, choice, strict=True)})

    def play(self, rules: RuleSet, encounters: Sequence[Encounter], trial: int = 0, label: str = "") -> list[Figures]:
        """A trial has fewer runs, and dice of its own. In full, all rules meet the same dice."""
        runs, seed = -(-self.tuning.fights // (FEWER if trial else 1)), self.tuning.seed + trial * MOST_ENCOUNTERS * 2
        return self.bench.run([each.bout(rules, runs, (seed + n) % SEEDS) for n, each in enumerate(encounters)], label)

    def whole(self, rules: RuleSet, encounters: Sequence[Encounter], trial: int = 0, label: str = "") -> Figures:
        return overall(self.play(rules, encounters, trial, label), self.play(self.baseline, encounters, 0, label))

    def aimed(self, rules: RuleSet, ground: _Ground, trial: int = 0) -> list[float]:
        return [
            measured_again(self.bench, [pair], rules)[0].ours.figures[aim.figure]
            if pair
            else self.whole(rules, ground.days if aim.sweep.days else ground.fights, trial)[aim.figure]
            for aim, pair in self.aims.values()
        ]

    def figures(self, rules: RuleSet, trial: int = 0) -> list[float]:
        """Each encounter's outcome, the log of its rounds and its stalemates; then each aim's figure."""
        results = [each for some in self.ground for each in self.play(rules, some, trial)]
        columns = [map(outcome, results), (log(each["rounds"]) for each in results), (e["stalemate"] for e in results)]
        aimed = np.nan_to_num(self.aimed(rules, self.ground, trial), posinf=NEVER).tolist()
        return [*(figure for column in columns for figure in column), *aimed]

    @cached_property
    def _usual(self) -> Table:
        return np.array(self.figures(self.baseline))

    @cached_property
    def _weights(self) -> Table:
        """The days count for as much as the fights."""
        weights = np.array([1 / len(some) for some in self.ground for _ in some])
        return np.asarray(weights / weights.sum())

    @cached_property
    def _changed(self) -> list[list[bool]]:
        """Whether each value of each axis is a change."""
        start = self.start
        return [
            [with_values(start, {a.key: value}).settings != start.settings for value in a.values] for a in self.axes
        ]

    def losses(self, choices: Sequence[Choice], figures: Table) -> Table:
        target, weights = self.tuning, self._weights
        ends = [len(weights) * n for n in (1, 2, 3)]
        wins, rounds, stalemates, aimed = np.split(figures, ends, axis=1)
        usual_wins, usual_rounds, _, usual_aimed = np.split(self._usual, ends)
        gaps = np.clip(wins, 0, 1) - np.clip(usual_wins + target.win_shift / 100, 0, 1)
        lengths = rounds - usual_rounds - log(target.length)
        losses = (abs(gaps) + LENGTH_WEIGHT * abs(lengths) + STALEMATE_WEIGHT * np.maximum(stalemates, 0)) @ weights
        if target.length != 1:
            losses += SHIFT_WEIGHT * abs(lengths @ weights)
        if target.win_shift:
            losses += SHIFT_WEIGHT * abs((wins - usual_wins) @ weights - target.win_shift / 100)
        for (aim, _), ours, usual in zip(self.aims.values(), aimed.T, usual_aimed, strict=True):
            low, high = aim.span(usual)
            losses += AIM_WEIGHT * np.maximum(0, abs(2 * ours - low - high) / (high - low) - AIM_MARGIN)
        changes = sum(
            np.take(changed, places) for changed, places in zip(self._changed, np.array(choices).T, strict=True)
        )
        return np.asarray(losses + CHANGE_WEIGHT * changes)

    def fit(self, tuned: RuleSet, encounters: Sequence[Encounter]) -> Fit:
        return Fit(*(self.whole(each, encounters, 0, "Checking") for each in (self.baseline, self.start, tuned)))


def _checked_axes(tuning: Tuning, start: RuleSet) -> list[Axis]:
    usual = [knob for knob in start.knobs if knob.partition("=")[0] not in tuning.settings]
    # The search takes neighbours in a list of numbers to be alike.
    axes = [
        Axis(axis.key, tuple(sorted(axis.values, key=int))) if axis.is_numeric else axis
        for axis in parse_axes(tuning.vary or usual)
    ]
    if not any(axis.varies for axis in axes):
        raise BucklerError(
            "say which settings to search, as in --vary parry_bonus=-6..0. `buckler rules NAME` lists them."
        )
    for axis in axes:
        if axis.key.partition(".")[0] in _OF_SIDES and not start.has(axis.key):
            raise BucklerError(f"--vary: tune searches only settings. To vary {quoted(axis.key)}, use sweep.")
        for value in axis.values:
            with_values(start, {axis.key: value})
    if not 1 <= tuning.fights <= limits.FIGHTS:
        raise BucklerError(f"The number of fights should be from 1 to {limits.FIGHTS:,}, not {quoted(tuning.fights)}.")
    for name, low, high in (("trials", 1, MOST_TRIALS), ("length", 0.05, 20), ("win_shift", -100, 100)):
        if not low <= getattr(tuning, name) <= high:
            option = name.replace("_", "-")
            raise BucklerError(f"--{option} should be from {low} to {high:,}, not {quoted(getattr(tuning, name))}.")
    return axes


def _could_go_further(rules: RuleSet, axis: Axis, place: int) -> bool:
    """Whether this is the end of the values tried, but not of those that the setting may have."""
    way = {0: -1, len(axis.values) - 1: 1}.get(place)
    if not (way and axis.is_numeric and len(axis.values) > 3 and (value := int(axis.values[place]))):
        return False
    try:
        with_values(rules, {axis.key: str(value + way)})
    except BucklerError:
        return False
    return True


def _with_matchup(aim: Aim, tuning: Tuning, lab: Lab) -> tuple[Aim, Pair | None]:
    if not aim.sweep.first:
        if aim.sweep.days and not tuning.day_count:
            raise BucklerError(f"--aim {quoted(aim.text)} is about days, and --days is 0.")
        return aim, None
    pairs = lab.sweep(aim.under(tuning.rules, tuning.settings, tuning.seed, tuning.edition), "").pairs()
    if len(pairs) > 1 or any(not axis.key.startswith(_OF_SIDES) for axis in pairs[0].sweep_result.axes):
        raise BucklerError(f"--aim {quoted(aim.text)} should be one match-up, with each KEY of a side and one value.")
    return aim, pairs[0]


def tune(tuning: Tuning, bench: Bench, lab: Lab | None = None) -> Tuned:
    """Ctrl-C ends the search early, and the best so far is checked and returned. `lab` may know more rules."""
    seed, lab = checked_seed(tuning.seed), lab or Lab(bench, tuning.edition)
    baseline, start = load_each([BASELINE, lab.files.get(tuning.rules, tuning.rules)], tuning.settings)
    axes = _checked_axes(tuning, start)
    aims = {text: _with_matchup(parse_aim(text), tuning, lab) for text in tuning.aims}
    ranked = sorted(monsters(tuning.edition, tuning.bundled), key=lambda monster: lab.strengths.of([monster]))
    pools = [each for n, each in enumerate(ranked) if n % HELD_OUT != 1], ranked[1::HELD_OUT]
    ours, others = (
        _Ground(drawing.take(tuning.encounters), drawing.take(tuning.day_count, True) if tuning.day_count else [])
        for drawing in (lab.drawing(pool, seed + n, tuning.party) for n, pool in enumerate(pools))
    )
    judge, stopped = _Judge(tuning, bench, start, baseline, axes, ours, aims), False
    search: Search = Search(axes, lambda at: judge.figures(judge.rules(at), 1 + len(search.tried)), judge.losses, seed)
    try:
        with bench.progress("Tuning", min(tuning.trials, search.size)) as tell:
            search.run(tuning.trials, tell)
    except KeyboardInterrupt:
        if not search.tried:
            raise
        stopped = True
    finalists = search.finalists(FINALISTS)
    in_full = np.array([judge.figures(judge.rules(each)) for each in finalists])
    best = finalists[int(np.argmin(judge.losses(finalists, in_full)))]
    rules, chosen = judge.rules(best), list(zip(axes, best, strict=True))
    reached = (judge.aimed(each, others) for each in (baseline, start, rules))
    return Tuned(
        tuning=tuning,
        rules=rules,
        found={axis.key: int(axis.values[n]) if axis.is_numeric else axis.values[n] for axis, n in chosen},
        at_edge=[axis.key for axis, n in chosen if _could_go_further(rules, axis, n)],
        trials=len(search.tried),
        stopped=stopped,
        tuned_on=judge.fit(rules, ours.fights),
        held_out=judge.fit(rules, others.fights),
        monsters=(ours.monsters, others.monsters),
        days=(judge.fit(rules, ours.days), judge.fit(rules, others.days)) if ours.days else None,
        aims=[Reached(aim, *figures) for (aim, _), *figures in zip(aims.values(), *reached, strict=True)],
    )
