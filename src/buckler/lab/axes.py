"""What a sweep or a tuning varies, as people type it: `second.count=1..8`."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from buckler.errors import BucklerError, quoted
from buckler.rulesets import RuleSet
from buckler.schema import key_of
from buckler.words import one_line, plain_dashes, split_outside

MOST_VALUES = 10_000
_RANGE = re.compile(
    r"(?P<low>[+-]?[0-9]{1,7}) ?(?P<mark>\.\.\.?|…|to|-) ?(?P<high>[+-]?[0-9]{1,7})"
    r"(?: ?(?:/|:|by|step) ?(?P<step>[0-9]{1,7}))?",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Axis:
    key: str
    values: tuple[str, ...]

    @property
    def varies(self) -> bool:
        return len(self.values) > 1

    @property
    def is_numeric(self) -> bool:
        return all(re.fullmatch(r"[+-]?[0-9]+", value) for value in self.values)


def parse_axis(text: str) -> Axis:
    """`KEY=a,b,c`, `KEY=1..8` or `KEY=0..100/25`."""
    name, equals, given = one_line(plain_dashes(text)).partition("=")
    if not equals or not name.strip():
        raise BucklerError(f"--vary {quoted(text)} should be KEY=VALUES, as in --vary second.count=1..8.")
    key = ".".join(map(key_of, name.split(".")))
    values = [value for part in split_outside(given, "[,;]") or [""] for value in _spread(key, part)]
    return Axis(key, tuple(dict.fromkeys(values)))


def parse_axes(texts: Iterable[str]) -> list[Axis]:
    axes = [parse_axis(text) for text in texts]
    keys = [axis.key for axis in axes]
    if twice := [key for key in keys if keys.count(key) > 1]:
        raise BucklerError(f"--vary {quoted(twice[0])} is given twice. Put all its values in one, with commas.")
    return axes


def with_values(rules: RuleSet, values: Mapping[str, str]) -> RuleSet:
    """Commas part an axis's values, so a setting that is a list is typed `stunned+asleep`, or `none`."""
    lists = {key for key in values if isinstance(getattr(rules.settings, key, None), tuple)}
    spelt = {key: "" if values[key].lower() == "none" else values[key].replace("+", ",") for key in lists}
    return rules.changed({**values, **spelt}, "--vary")


def _spread(key: str, part: str) -> list[str]:
    found = _RANGE.fullmatch(part)
    if not found or (found["mark"] == "-" and key.endswith(("damage", "dice")) and not key.startswith("suits")):
        return [part]  # a damage of 2-12 is dice
    low, high, step = int(found["low"]), int(found["high"]), int(found["step"] or 1)
    if not step or abs(high - low) // step >= MOST_VALUES:
        raise BucklerError(
            f"--vary {key}: {quoted(part)} should have from 1 to {MOST_VALUES:,} steps. Change its step."
        )
    way = 1 if high >= low else -1
    return [str(number) for number in range(low, high + way, step * way)]
