"""What a tuning must keep to, as people type it: `fighter-5 vs fighter-5, first.style=two-handed, win within 10`."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from buckler.errors import BucklerError, quoted
from buckler.lab.figures import FIGURES, OF_DAYS, SHARES, written
from buckler.lab.sweep import measure_of
from buckler.lab.sweep_result import Sweep
from buckler.library import split_sides
from buckler.systems import BASELINE
from buckler.words import one_line, plain_dashes, split_outside

_NUMBER = r"([+-]?[0-9]{1,7}(?:\.[0-9]{1,6})?) ?%?"
_BOUND = re.compile(rf"(?i)([a-z_ -]+?)[ =]+(?:within {_NUMBER}|{_NUMBER} ?(?:\.\.|to|-) ?{_NUMBER})")
EXAMPLES = '"armor_worn 25..50" or "fighter-5 vs fighter-5, first.style=two-handed, win within 10"'


@dataclass(frozen=True)
class Aim:
    """A figure's range, in a match-up or else over the tuning's own fights or days."""

    text: str
    figure: str
    low: float
    high: float
    relative: bool  # to the baseline's figure
    sweep: Sweep  # its sides, their edits, and whether it is of days

    def span(self, usual: float) -> tuple[float, float]:
        return self.low + usual * self.relative, self.high + usual * self.relative

    def under(self, rules: str, settings: Mapping[str, Any], seed: int, edition: str) -> Sweep:
        return replace(self.sweep, rules=[rules], settings=settings, seed=seed, edition=edition)


@dataclass(frozen=True)
class Reached:
    aim: Aim
    baseline: float
    before: float
    after: float

    @property
    def met(self) -> bool:
        low, high = self.aim.span(self.baseline)
        return low <= self.after <= high

    def row(self) -> list[str]:
        figures = (written(self.aim.figure, each) for each in (self.baseline, self.before, self.after))
        return [self.aim.text, *figures, "met" if self.met else "missed"]

    def as_json(self) -> dict[str, Any]:
        return vars(self) | {"aim": self.aim.text, "met": self.met}


HEADER = ["Aim", BASELINE, "before", "after", ""]


def parse_aim(text: str) -> Aim:
    """Commas part the sides, any `KEY=VALUE` of a sweep, the word `days`, and last the figure with its bounds."""
    *parts, last = split_outside(one_line(plain_dashes(text)), "[,;]") or [""]
    if not (found := _BOUND.fullmatch(last)):
        raise BucklerError(f"--aim {quoted(text)} should end in a figure and its bounds, as in {EXAMPLES}.")
    try:
        measure, (figure,) = measure_of([found[1]], None)
    except BucklerError as error:
        raise BucklerError(str(error).replace("--show", "--aim", 1)) from None
    scale = 100 if FIGURES[figure].is_share else 1
    low, high = sorted(
        float(each) / scale
        for each in ((f"-{found[2].lstrip('+-')}", found[2].lstrip("-")) if found[2] else found.group(3, 4))
    )
    if low == high:
        raise BucklerError(f"--aim {quoted(text)} leaves no room. Give it a range.")
    edits, days = [part for part in parts if "=" in part], figure in OF_DAYS or "days" in map(str.lower, parts)
    names = [part for part in parts if "=" not in part and part.lower() != "days"]
    words = [word for name in names for word in re.split(r"(?i)\s(vs\.?|versus)\s", name)]
    first, second = split_sides(words) if words else ((), ())
    if not words and (edits or measure != "fights" or figure in SHARES):
        raise BucklerError(f"--aim {quoted(text)} needs two sides first, as in {EXAMPLES}.")
    return Aim(
        text, figure, low, high, bool(found[2]), Sweep(first, second, edits, measure=measure, show=[figure], days=days)
    )
