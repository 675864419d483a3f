"""A system with its house rules and settings."""

import json
from collections.abc import Iterable, Iterator, Mapping
from contextlib import nullcontext
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple, Protocol

from buckler.core.settings import Origin, Ruling, Settings
from buckler.creatures import Creature
from buckler.errors import BucklerError, did_you_mean, quoted
from buckler.files import label_of
from buckler.rulesets.code import Code
from buckler.rulesets.equipment import equipped
from buckler.rulesets.house import KEYS, HouseRule, read_house_rules
from buckler.rulesets.lines import at
from buckler.rulesets.own_settings import settings_type
from buckler.rulesets.tables import key_in, read_table
from buckler.schema import key_of
from buckler.subset import Vetted, vetted
from buckler.systems import BASELINE, SYSTEMS
from buckler.systems.bundled import BUNDLED
from buckler.systems.system import Line, System


class Folder(Protocol):
    """Where the files that a rule names are looked for."""

    def __truediv__(self, name: str, /) -> Path: ...


class Setting(NamedTuple):
    key: str
    value: Any
    origin: Origin  # of its default
    meaning: str
    changed: bool


@dataclass(frozen=True)
class RuleSet:
    code: Code | None = field(default=None, kw_only=True)  # first, so that it is unpickled before its settings
    name: str
    system_name: str
    settings: Settings
    description: str = ""
    house: tuple[HouseRule, ...] = ()  # in the order that they apply

    @property
    def _unchecked(self) -> System[Any]:
        return self.code.system if self.code else next(each for each in SYSTEMS if each.name == self.system_name)

    @property
    def outside(self) -> Vetted | None:
        """Its system, if that is not a bundled one."""
        return None if (system := self._unchecked) in BUNDLED else vetted(system)

    @property
    def system(self) -> System[Any]:
        return outside.system if (outside := self.outside) else self._unchecked

    @property
    def is_baseline(self) -> bool:
        """Whether these are the ordinary rules, whatever their settings."""
        return self.system_name == BASELINE and not self.house

    @property
    def knobs(self) -> tuple[str, ...]:
        """What `tune` varies unless told: the house rules' settings that have a range, or else the system's usual."""
        own = {key_of(name): each.range_ for rule in self.house for name, each in rule.given.own_settings.items()}
        spans = {key: (span[0], span[1], max(1, (span[1] - span[0]) // 20)) for key, span in own.items() if span}
        return tuple("{}={}..{}/{}".format(key, *span) for key, span in spans.items()) or tuple(self.system.study.knobs)

    @cached_property
    def structure(self) -> str:
        """The same for any two rule sets that differ only in their settings."""
        return " ".join([self.code.module if self.code else self.system_name, *(rule.essence for rule in self.house)])

    @cached_property
    def fingerprint(self) -> str:
        """The same for any two rule sets that play alike."""
        return self.structure + json.dumps(self.settings.model_dump(mode="json"), sort_keys=True)

    def agrees_with(self, settings: Mapping[str, Any]) -> bool:
        return all(getattr(self.settings, name) == value for name, value in settings.items())

    def with_house(self, house: Iterable[HouseRule], changes: Mapping[str, Any]) -> "RuleSet":
        """A copy with these house rules in place of its own, and with the usual settings but for `changes`."""
        ordered = tuple(sorted(house, key=lambda rule: (rule.given.order, rule.name, rule.essence)))
        base: Any = self.system.settings
        settings = settings_type(base, ordered).read(changes, self.name)
        return replace(self, house=ordered, settings=settings)

    def restored(self, house: Iterable[Any], changes: Mapping[str, Any]) -> "RuleSet":
        """From each rule's `document`, and `changes()`. It opens no file, whatever they may say."""
        return self.with_house(read_house_rules(house), changes)

    def equipped(self, creature: Creature) -> Creature:
        """With its suit and weapons as the house rules have them."""
        from buckler.rulesets.giving import scope_of

        geared = [rule for rule in self.house if rule.given.own_suits or rule.given.weapons]
        given = [rule.given for rule in geared if scope_of(self, rule, creature).number(rule.given.for_, "for")]
        suits = {name: each for rule in given for name, each in rule.own_suits.items()}
        weapons = {name: each for rule in given for name, each in rule.weapons.items()}
        return equipped(creature, suits, weapons) if suits or weapons else creature

    @property
    def caveat(self) -> str:
        return self.system.caveat(self.settings)

    def describe(self, creature: Creature) -> list[Line]:
        """The creature as these rules convert it."""
        return self.system.describe(self.equipped(creature), self.settings)

    def listing(self) -> list[Setting]:
        """Every setting: the house rules', the system's own, then those that every system has."""
        values, defaults = (settings.model_dump(mode="json") for settings in (self.settings, type(self.settings)()))
        fields = sorted(
            type(self.settings).model_fields.items(),
            key=lambda item: (item[0] in Settings.model_fields, item[0] in self.system.settings.model_fields),
        )
        return [
            Setting(key, values[key], ruling.origin, ruling.text, values[key] != defaults[key])
            for key, about in fields
            for ruling in about.metadata
            if isinstance(ruling, Ruling)
        ]

    def changes(self) -> dict[str, Any]:
        """The settings that differ from the system's own, as a house-rule file would hold them."""
        return {setting.key: setting.value for setting in self.listing() if setting.changed}

    def has(self, key: str) -> bool:
        return _path(key)[0] in type(self.settings).model_fields

    def changed(self, changes: Mapping[str, Any], where: str = "", folder: Folder = Path()) -> "RuleSet":
        """A copy with other settings. A key may reach into a table: `suits.full_plate.dice`.

        A table may be the name of a spreadsheet, which is looked for from `folder`.
        """
        if not changes:
            return self
        placed, where = bool(where), where or f"{self.name} settings"
        values = self.settings.model_dump(mode="json")
        for key, value in changes.items():
            name, *inner = _path(key)
            if name not in values:
                raise BucklerError(f"{where}: there is no setting {quoted(key)}.{_hint(name, values)}")
            if isinstance(values[name], dict) and not inner and isinstance(value, str | Path):
                where, own = (
                    f"{where}, with {label_of(folder / str(value))}",
                    name not in self.system.settings.model_fields,
                )
                with at(name) if placed else nullcontext():
                    value = read_table(folder / str(value), values[name], own)
                values[name] = {} if own else values[name]  # a house rule's table is replaced whole
            if isinstance(values[name], dict) and value == {} and not inner:
                values[name] = type(self.settings)().model_dump(mode="json")[name]
            for path, leaf in leaves_of([name, *inner], value):
                _place(values, path, leaf, where)
        return replace(self, settings=type(self.settings).read(values, where))


def _path(key: str) -> list[str]:
    first, *rest = str(key).split(".")
    if key_of(first) in ("first", "second") and rest:
        first = f"{first}_{rest.pop(0)}"
    return [key_of(first), *rest]


def _hint(name: str, known: Mapping[str, Any]) -> str:
    owners = [system.name for system in SYSTEMS if name in system.settings.model_fields]
    if owners:
        return f" It belongs to {' and '.join(owners)}."
    return did_you_mean(name, [*known, *KEYS.values()]) or " See `buckler rules`."


def _is_number(key: object) -> bool:
    return str(key).strip().lstrip("+-").isdigit()


def leaves_of(path: list[str], value: Any) -> Iterator[tuple[list[str], Any]]:
    """A table of names changes only the entries it has. A table of numbers, such as levels, is replaced whole."""
    if isinstance(value, Mapping) and not (value and all(map(_is_number, value))):
        for key, inner in value.items():
            yield from leaves_of([*path, str(key)], inner)
    else:
        yield path, value


def _place(table: dict[str, Any], path: list[str], value: Any, where: str) -> None:
    for depth, step in enumerate(path, 1):
        if not isinstance(table, dict):
            raise BucklerError(f"{where}: {'.'.join(path[: depth - 1])} is one value, with no {quoted(step)} in it.")
        key = key_in(table, step) or step
        if depth == len(path):
            table[key] = value
        else:
            table = table.setdefault(key, {})
