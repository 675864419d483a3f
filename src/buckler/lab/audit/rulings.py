"""How much the results hang on each ruling of ours, and on each option that an author offers."""

from dataclasses import dataclass
from typing import Any, Literal, get_args, get_origin

from buckler.core.settings import Settings
from buckler.lab.audit.finding import NOTE, Findings, Pair, Probe
from buckler.lab.encounters import FEWEST_ENCOUNTERS
from buckler.lab.figures import points
from buckler.rulesets.ruleset import Setting
from buckler.systems import BASELINE

FEWER = 3  # times fewer encounters, in half as many fights, since there are many rulings to try
MATTERS = 0.05
LENGTH_WEIGHT = 0.5  # so a fight 10% longer counts as five points of win rate
MOST_TOLD = 3


@dataclass(frozen=True)
class Alternative:
    """The other way of ruling that changes results most."""

    setting: Setting
    ours: Pair
    other: Pair

    @property
    def values(self) -> tuple[str, str]:
        ours, other = (pair.point[self.setting.key] or "none" for pair in (self.ours, self.other))
        return ours, other

    @property
    def win_change(self) -> float:
        return self.other.ours.figures["win"] - self.ours.ours.figures["win"]

    @property
    def length_change(self) -> float:
        return self.other.ours.figures["length"] / self.ours.ours.figures["length"] - 1

    @property
    def size(self) -> float:
        return max(abs(self.win_change), LENGTH_WEIGHT * abs(self.length_change))

    def as_json(self) -> dict[str, Any]:
        changes = {"win_change": self.win_change, "length_change": self.length_change}
        values = dict(zip(("value", "instead"), self.values, strict=True))
        return {
            "setting": self.setting.key,
            "origin": self.setting.origin,
            **values,
            **changes,
            "command": self.other.sweep_result.sweep.command,
        }


def our_rulings(probe: Probe) -> list[Setting]:
    """Ours, the house rules' settings, and the author's options. Tactics and the like bear on the baseline too."""
    listing = (each for each in probe.rules.listing() if each.key not in Settings.model_fields)
    return [each for each in listing if each.origin in ("ours", "house rule") or isinstance(each.value, bool | str)]


def values_of(probe: Probe, setting: Setting) -> list[str]:
    """Its own value first, then others that a table might choose. A whole table has none."""
    value, field = setting.value, type(probe.rules.settings).model_fields[setting.key]
    kind, limits = (
        field.annotation,
        {end: getattr(each, end) for each in field.metadata for end in ("ge", "le") if hasattr(each, end)},
    )
    if isinstance(value, bool):
        return [str(value).lower(), str(not value).lower()]
    if isinstance(value, int):
        tried = (value, value // 2, min(2 * value, max(value, 1_000)) or 1)
        return list(dict.fromkeys(str(min(max(n, limits.get("ge", n)), limits.get("le", n))) for n in tried))
    if isinstance(value, list):
        return ["+".join(value), "none"] if value else []
    return list(dict.fromkeys([value, *get_args(kind)])) if get_origin(kind) is Literal else []


def sample_for(probe: Probe) -> dict[str, int]:
    return {"encounters": max(probe.encounters // FEWER, FEWEST_ENCOUNTERS), "fights": -(-probe.fights // 2)}


def alternatives(probe: Probe) -> list[Alternative]:
    """One for each ruling that can be varied, the weightiest first."""
    found = []
    for setting in our_rulings(probe):
        if len(values := values_of(probe, setting)) > 1:
            vary = [f"{setting.key}={','.join(values)}"]
            ours, *others = probe.sweep((), vary, "win,length", **sample_for(probe))
            found.append(max((Alternative(setting, ours, other) for other in others), key=lambda each: each.size))
    return sorted(found, key=lambda each: -each.size)


def weighty_rulings(probe: Probe, tried: list[Alternative]) -> Findings:
    for each in tried[:MOST_TOLD]:
        if each.size >= MATTERS:
            ours, other = each.values
            whose = {"ours": "our ruling on", "house rule": "the setting"}.get(each.setting.origin, "the option")
            figure = "win" if each.size == abs(each.win_change) else "length"
            actions = (
                f"the win rate by {points(each.size)} points"
                if figure == "win"
                else f"fight length by {abs(each.length_change):.0%}"
            )
            yield probe.finding(
                "our ruling" if each.setting.origin == "ours" else "option", NOTE, each.size, each.other, figure,
                f"{whose} {each.setting.key} moves {actions}",
                f"With {other} in place of {ours}, the party wins {each.other.told('win')}, not "
                f"{each.ours.told('win')}, in fights {each.other.told('length')} as long as {BASELINE}'s, not "
                f"{each.ours.told('length')}. The setting: {each.setting.meaning}",
            )  # fmt: skip
