"""What an audit's checks share: the way that they probe the rules, and the form of what they find."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, fields
from functools import cached_property
from math import isfinite
from typing import Any, NamedTuple

from buckler.lab.figures import FIGURES
from buckler.lab.parties import party_levels
from buckler.lab.sweep import Lab
from buckler.lab.sweep_result import Pair as Pair
from buckler.lab.sweep_result import Point, Sweep, SweepResult
from buckler.rulesets import RuleSet

NOTE, ODDITY, SERIOUS, BREAKS = range(4)
GRADES = ("note", "oddity", "serious", "breaks play")


class Evidence(NamedTuple):
    """The least that shows a fault, to try fixes on quickly."""

    pairs: Sequence[Pair]
    holds: Callable[..., bool]  # of those, under any rules
    subject: str = ""  # tells it from its check's other findings
    every: Sequence[Pair] = ()  # if given, all that show it: once it holds of none, its check need not run again


@dataclass(frozen=True)
class Finding:
    """`command` prints `value` as the `figure` at `point`, with `baseline` beside it."""

    kind: str
    severity: float  # its grade, and then a fraction for its size
    headline: str
    detail: str
    figure: str
    value: float
    baseline: float
    point: Point
    command: str
    reconstructed: bool  # it rests on a table that we had to reconstruct
    at: Pair = field(repr=False, compare=False)
    evidence: Evidence | None = field(repr=False, compare=False)

    @property
    def grade(self) -> str:
        return GRADES[int(self.severity)]

    @property
    def text(self) -> str:
        return self.detail + " †" * self.reconstructed

    def as_json(self) -> dict[str, Any]:
        shown = {each.name: getattr(self, each.name) for each in fields(self) if each.repr}
        return {"grade": self.grade} | {key: in_json(value) for key, value in shown.items()}


def in_json(value: Any) -> Any:
    return None if isinstance(value, float) and not isfinite(value) else value


class Exhibit(NamedTuple):
    """A sweep that is worth a chart."""

    name: str
    title: str
    sweep_result: SweepResult
    figures: tuple[str, ...]


@dataclass(eq=False)
class Probe:
    lab: Lab
    typed: str  # the rules, as they were named
    settings: Mapping[str, Any]
    rules: RuleSet
    encounters: int
    fights: int
    seed: int
    days: int = 0
    party: Sequence[str] = ()
    step: str = ""  # for the progress bar
    known: dict[tuple[str, ...], Any] = field(default_factory=dict)  # what several checks would each work out
    exhibits: list[Exhibit] = field(default_factory=list)

    @property
    def levels(self) -> list[int]:
        return party_levels(self.lab.edition)

    @property
    def middle_level(self) -> int:
        return self.levels[len(self.levels) // 2]

    @cached_property
    def _rulesets(self) -> list[RuleSet]:
        return self.lab.rulesets([self.typed], self.settings)

    def _plan(self, sides: Sequence[Sequence[str]], vary: Sequence[str], show: str, **how: int) -> Sweep:
        figures = show.split(",")
        first, second = sides or ((), ())
        return Sweep(
            first, second, vary, [self.typed], self.settings, FIGURES[figures[0]].measure, figures,
            how.get("fights"), how.get("encounters", self.encounters), self.seed, self.lab.edition,
            () if sides else self.party, how.get("days", 0), only_hit=figures == ["hit"],
        )  # fmt: skip

    def sweep(self, sides: Sequence[Sequence[str]], vary: Sequence[str], show: str, **how: int) -> list[Pair]:
        """With no sides, the usual encounters."""
        plan = self._plan(sides, vary, show, **how)
        return self.lab.sweep(plan, f"Auditing {self.rules.name}{self.step}", self._rulesets).pairs()

    def attack(self, attacker: str, target: str, vary: Sequence[str], show: str) -> list[Pair]:
        return self.sweep([[attacker], [target]], vary, show)

    def begin_attack(self, attacker: str, target: str) -> None:
        self.lab.begin(self._plan([[attacker], [target]], [], "damage"), self._rulesets)

    def exhibit(self, name: str, title: str, pairs: Sequence[Pair], *figures: str) -> None:
        self.exhibits.append(Exhibit(name, title, pairs[0].sweep_result, figures))

    def finding(
        self,
        kind: str,
        grade: int,
        size: float,
        at: Pair,
        figure: str,
        headline: str,
        detail: str,
        evidence: Evidence | None = None,
    ) -> Finding:
        """`size`, from 0 to 1, orders the findings of one grade."""
        reconstructed = bool(self.rules.caveat) and figure not in ("hit", "rolls", "dice")
        headline, detail = (text[0].upper() + text[1:] for text in (headline, detail))
        return Finding(
            kind, grade + 0.99 * min(max(size, 0), 1), headline, detail,
            figure, at.ours.figures[figure], at.usual.figures[figure], at.point,
            at.sweep_result.sweep.command, reconstructed, at, evidence,
        )  # fmt: skip


Findings = Iterator[Finding]
Check = Callable[[Probe], Findings]


def listed(names: Sequence[str], most: int = 4) -> str:
    """`a, b and c`, or `a, b, c and 9 more`."""
    words = list(names) if len(names) <= most else [*names[: most - 1], f"{len(names) - most + 1:,} more"]
    return " and ".join(filter(None, [", ".join(words[:-1]), words[-1]]))
