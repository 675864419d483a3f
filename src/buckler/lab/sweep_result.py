"""A sweep as it was asked for, and what it found."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import product
from math import isfinite
from typing import Any, NamedTuple

from buckler.creatures import Creature
from buckler.lab.axes import Axis
from buckler.lab.bench import Bench, Figures
from buckler.lab.commands import days_words, repeated, rules_words, typed
from buckler.lab.figures import FIGURES, SHARES, MeasureName, written
from buckler.lab.jobs import FIGHTS_A_DAY, Bout, overall
from buckler.lab.usual import ENCOUNTERS, SEED, usual_fights
from buckler.rulesets import RuleSet
from buckler.shown import Tabulated
from buckler.solver.lineup import drawn_up, left_out_of_attack
from buckler.systems import BASELINE
from buckler.words import counted, folded

ALL = "all"
MEMBER = "member"
MOST_NAMED = 4
RULES_ACROSS = 6  # more would not fit a terminal side by side
SWITCHED_OFF = f"These values switch the house rule off: every fight goes as under {BASELINE}."
UNTOUCHED = (
    f"Every fight went exactly as under {BASELINE}, so the rules may never have come into play. "
    "If they are for another edition or for certain characters, choose that edition or party."
)

Point = dict[str, str]


@dataclass(frozen=True)
class Sweep:
    """All is as it would be typed, so that `command` runs it again. With no sides, the usual encounters."""

    first: Sequence[str] = ()
    second: Sequence[str] = ()
    vary: Sequence[str] = ()
    rules: Sequence[str] = ()  # beside the baseline; none means every system that the axes bear on
    settings: Mapping[str, Any] = field(default_factory=dict)
    measure: MeasureName = "fights"
    show: Sequence[str] = ()
    fights: int | None = None
    encounters: int = ENCOUNTERS
    seed: int = SEED
    edition: str = "5e"
    party: Sequence[str] = ()  # in the usual encounters, in place of the usual parties
    days: int = 0  # whole days in place of single fights. With sides, any number makes a day of that fight
    only_hit: bool = False  # of the figures of one attack, which is quicker

    @property
    def fights_each(self) -> int:
        return usual_fights(self.measure, bool(self.first)) if self.fights is None else self.fights

    @property
    def command(self) -> str:
        words: list[object] = ["sweep", *self.first, *["vs"] * bool(self.first), *self.second]
        words += rules_words(self.rules, self.settings, self.edition) + repeated("--vary", self.vary)
        words += (
            ["--show", ",".join(self.show)] if self.show else ["--measure", self.measure] * (self.measure != "fights")
        )
        words += repeated("--party", self.party)
        if self.measure != "attack":
            words += ["-n", self.fights] * (self.fights_each != usual_fights(self.measure, bool(self.first)))
            words += ["--encounters", self.encounters] * (
                not (self.first or self.days) and self.encounters != ENCOUNTERS
            )
            words += ["--seed", self.seed] * (self.seed != SEED)
            words += ["--days"] if self.days and self.first else days_words(self.days, 0)
        return typed(words)


class Row(NamedTuple):
    point: Point  # of the axes that vary
    rules: str
    figures: Figures
    each: list[Figures]  # by encounter
    bouts: Sequence[Bout] = ()  # the same
    member: str = ""  # the class or character whose shares it has

    @property
    def parts(self) -> dict[str, tuple[float, float]]:
        """For each share, the member's part and the rest of its side's, over all runs. A run's damage counts as 1."""
        dealt, dropped = [0.0, 0.0], [0.0, 0.0]
        for bout, each in zip(self.bouts, self.each, strict=True):
            places = range(len(bout.first))
            damage = sum(each[f"dealt {n}"] for n in places) or 1
            for seat, n in product(seats_of(self.member, bout.first), places):
                dealt[n != seat] += bout.fights * each[f"dealt {n}"] / damage
                dropped[n != seat] += bout.fights * each[f"dropped {n}"]
        return {name: (own, rest) for name, (own, rest) in zip(SHARES, (dealt, dropped), strict=True)}

    def against(self, baseline: Sequence[Figures]) -> "Row":
        """With its figures worked out from its encounters."""
        parts = self.parts if self.member else {}
        shares = {name: own / (own + rest or 1) for name, (own, rest) in parts.items()}
        return self._replace(figures=overall(self.each, baseline) | shares)


def seats_of(member: str, side: Sequence[Creature]) -> list[int]:
    """The places of those with this class or name."""
    return [n for n, each in enumerate(side) if folded(member) in (folded(each.name), folded(each.class_ or each.name))]


@dataclass(frozen=True, repr=False)
class SweepResult(Tabulated):
    """The rows run through the grid, with the baseline first at each point."""

    sweep: Sweep
    axes: list[Axis]
    rules: list[str]
    rows: list[Row]
    caveats: list[str]
    not_modelled: dict[str, list[str]]
    unchanged: dict[str, list[str]]  # by axis, the rule sets under which it changes no figure
    bouts: list[Bout] = field(repr=False, compare=False)

    @cached_property
    def left_out(self) -> dict[str, list[str]]:
        """By creature, what a fight would add to the figures of one attack."""
        found: dict[str, list[str]] = {}
        for bout in self.bouts if self.sweep.measure == "attack" else ():
            fight, _ = drawn_up(bout.first[0], bout.second[0], bout.rules)
            for name, missing in left_out_of_attack(fight).items():
                found[name] = list(dict.fromkeys([*found.get(name, ()), *missing]))
        return found

    @property
    def omissions(self) -> str:
        named = [f"{name}: {', '.join(missing)}" for name, missing in self.left_out.items()]
        if len(named) > MOST_NAMED:
            named[MOST_NAMED:] = [f"and the like for {counted(len(named) - MOST_NAMED, 'other')}"]
        return f"Left out of one attack's figures: {'; '.join(named)}." if named else ""

    @property
    def idle_axes(self) -> list[str]:
        return [f"{key} changes no figure here under {', '.join(names)}." for key, names in self.unchanged.items()]

    @property
    def varied(self) -> list[Axis]:
        return [axis for axis in self.axes if axis.varies]

    @property
    def title(self) -> str:
        sweep = self.sweep
        if not sweep.first:
            drawn = counted(sweep.days, "hard day") if sweep.days else counted(sweep.encounters, "close fight")
            return f"{', '.join(sweep.party) or 'Mixed parties'} in {drawn}"
        given = {"first": sweep.first, "second": sweep.second}
        given |= {axis.key: axis.values for axis in self.axes if axis.key in given}
        varied = {axis.key: f"each of {len(axis.values):,}" for axis in self.varied}
        sides = (
            "each monster" if [*getattr(sweep, key)] == [ALL] else varied.get(key) or ", ".join(words)
            for key, words in given.items()
        )
        return (" attacks " if sweep.measure == "attack" else " vs ").join(
            sides
        ) + f", {FIGHTS_A_DAY} times a day" * bool(sweep.days)

    @property
    def method(self) -> str:
        sweep, fixed = self.sweep, [f"{axis.key}={axis.values[0]}" for axis in self.axes if not axis.varies]
        runs = counted(sweep.fights_each, "run" if sweep.days else "fight")
        how = "exact" if sweep.measure == "attack" else f"{runs} each, seed {sweep.seed}"
        return "; ".join([*fixed, *(f"{key}={value}" for key, value in sweep.settings.items()), how])

    @property
    def shown(self) -> list[str]:
        """The figures asked for, or else the usual ones of those that are not all zero."""
        won = "cleared" if self.sweep.days else "win"
        usual = {
            "fights": [won, "rounds", "stalemate"] if self.sweep.first else [won, "gap", "length", "stalemate"],
            "attack": ["hit", "damage", "wear"],
            "dice": ["rolls", "dice"],
        }[self.sweep.measure]
        usual = [won, *SHARES] if self.rows[0].member else usual
        return list(self.sweep.show) or [n for n in usual if n == usual[0] or any(r.figures[n] for r in self.rows)]

    def under(self, rules: int) -> list[Row]:
        """One rule set's rows: 0 is the baseline and -1 the last named."""
        return self.rows[rules % len(self.rules) :: len(self.rules)]

    def pairs(self) -> list["Pair"]:
        return [Pair(self, usual, ours) for usual, ours in zip(self.under(0), self.under(-1), strict=True)]

    def table(self, names: Sequence[str], headed: bool = True) -> list[list[str]]:
        """A header, then a row for each point. If there is only one, for each figure, or for each of many rule sets."""
        if not self.varied:
            rows = ([FIGURES[name].meaning, *(written(name, row.figures[name]) for row in self.rows)] for name in names)
            table = [["", *self.rules], *rows]
            return table if len(self.rules) <= RULES_ACROSS else [list(column) for column in zip(*table, strict=True)]
        headings = [f"{FIGURES[name].heading}\n" * headed + rules for name in names for rules in self.rules]
        rows = (
            [*some[0].point.values(), *(written(name, row.figures[name]) for name in names for row in some)]
            for some in zip(*map(self.under, range(len(self.rules))), strict=True)
        )
        return [[*(axis.key for axis in self.varied), *headings], *rows]

    def as_json(self) -> dict[str, Any]:
        rows = [
            {"point": row.point, "rules": row.rules} | {n: v if isfinite(v) else None for n, v in row.figures.items()}
            for row in self.rows
        ]
        sweep = self.sweep
        how = {} if sweep.measure == "attack" else {"fights": sweep.fights_each, "seed": sweep.seed}
        notes = {
            "caveats": self.caveats,
            "not_modelled": self.not_modelled,
            "left_out": self.left_out,
            "unchanged": self.unchanged,
        }
        return {"command": sweep.command, "measure": sweep.measure, **how, "rules": self.rules, "rows": rows, **notes}

    def as_rows(self) -> list[list[object]]:
        """For a spreadsheet: a header, then every figure of every row."""
        body: list[list[object]] = [
            [*row.point.values(), row.rules, *(round(v, 6) if isfinite(v) else "" for v in row.figures.values())]
            for row in self.rows
        ]
        return [[*self.rows[0].point, "rules", *self.rows[0].figures], *body]


class Pair(NamedTuple):
    """One point of a sweep, under the baseline and under the rules being studied."""

    sweep_result: SweepResult
    usual: Row
    ours: Row

    @property
    def point(self) -> Point:
        return self.ours.point

    @property
    def outcome(self) -> str:
        return "cleared" if self.sweep_result.sweep.days else "win"

    @property
    def unchanged(self) -> bool:
        return self.ours.each == self.usual.each

    def ratio(self, figure: str) -> float:
        usual = self.usual.figures[figure]
        return self.ours.figures[figure] / usual if usual else 1

    def change(self, figure: str) -> float:
        return self.ours.figures[figure] - self.usual.figures[figure]

    def told(self, figure: str) -> str:
        return written(figure, self.ours.figures[figure])

    def told_usual(self, figure: str) -> str:
        return written(figure, self.usual.figures[figure])


def measured_again(bench: Bench, pairs: Sequence[Pair], rules: RuleSet, fewer: int = 1) -> list[Pair]:
    """With other rules as ours, in so many times fewer fights."""
    bouts = [
        [replace(each, rules=rules, fights=-(-each.fights // fewer)) for each in pair.ours.bouts] for pair in pairs
    ]
    results, again = iter(bench.run([each for some in bouts for each in some])), []
    for pair, some in zip(pairs, bouts, strict=True):
        ours = pair.ours._replace(rules=rules.name, each=[next(results) for _ in some], bouts=some)
        again.append(pair._replace(ours=ours.against(pair.usual.each)))
    return again
