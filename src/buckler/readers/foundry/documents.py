"""Foundry's actors, items and effects, with the keys of every version of the dnd5e system brought to those of 5."""

import json
import re
from collections.abc import Callable, Iterator, Mapping
from copy import deepcopy
from typing import Any

from buckler.readers.values import Data, Record, data_in, list_of, table_of, tables_in, text_of

LONGEST_PASSING = 3600  # seconds. An effect that lasts longer is taken to be up in every fight
_MODES = ("custom", "multiply", "add", "downgrade", "upgrade", "override")  # in the order that they apply
_ALWAYS = (None, "", "{}")
_SECONDS = {"turns": 1, "rounds": 6, "seconds": 1, "minutes": 60, "hours": 3600}
_MOVED = {
    r"^(?:system|data)\.": "",
    r"^rolls\.(attack|damage)\.(\w+)\.bonus$": r"bonuses.\2.\1",
    r"^rolls\.(attack|damage)\.bonus$": r"bonuses.all.\1",
    r"^rolls\.ability\.(\w+)\.bonus$": r"bonuses.abilities.\1",
    r"^(abilities\.\w+)\.(save|check)\.roll\.bonus$": r"\1.bonuses.\2",
    r"^attributes\.init\.roll\.bonus$": "attributes.init.bonus",
}
_OF_AN_ATTACK = {
    "attack.bonus": "attack.bonus",
    "ability": "attack.ability",
    "critical.threshold": "attack.critical.threshold",
}
_LISTS = re.compile(r"properties|types|parts|calcs|formulas|traits\.\w+\.(?:\w+\.)?value")


def apply(data: Data, key: str, mode: str, value: Any, number: Callable[[Any], int]) -> None:
    """As an active effect does. Formulas are joined, to be worked out when all have applied."""
    old = data[key]
    if isinstance(value, str):
        value = {"true": True, "false": False}.get(value, value.strip('"'))
    if isinstance(old, list) or _LISTS.search(key):
        kept = [each for each in list_of(old) if mode != "override" and f"-{each}" != value]
        data[key] = kept + list_of(value)
    elif mode in ("override", "custom") or isinstance(value, bool):
        data[key] = value.replace("{}", text_of(old)) if isinstance(value, str) else value
    elif old in (None, "") and mode != "multiply":
        data[key] = f"-({value})" if mode == "subtract" else value
    elif mode in ("add", "subtract"):
        data[key] = f"{old}{value}" if key == "name" else f"{old} {'+' if mode == 'add' else '-'} ({value})"
    elif mode == "multiply":
        data[key] = int(number(old) * float(value))
    else:
        data[key] = (max if mode == "upgrade" else min)(number(old), number(value))


class Effect:
    def __init__(self, record: Record) -> None:
        given = Data(dict(record))
        self.id, self.origin = (
            given["_id"],
            text_of(given["origin"] or given["system.origin.activity"] or given["system.origin.item"]),
        )
        self.name = text_of(given["name"] or given["label"])
        self.enchants = "enchantment" in (given["type"], given["flags.dnd5e.type"])
        self.enabled, self.transfers = not given["disabled"], bool(given["transfer"])
        self.depends_on = given["flags.dnd5e.dependentOn"]
        times = table_of(given["duration"])
        times = {times["units"]: times.get("value")} if "units" in times else times
        self.seconds = max((times.get(unit) or 0) * each for unit, each in _SECONDS.items())
        self.passes = 0 < self.seconds <= LONGEST_PASSING
        changes = tables_in(given["changes"] or given["system.changes"]) * (given["system.conditions"] in _ALWAYS)
        self.changes = [_change(each) for each in changes if each.get("conditions") in _ALWAYS]


def _change(change: Record) -> tuple[int, str, str, Any]:
    """Its priority, key, mode and value."""
    mode = change.get("type") or _MODES[change.get("mode") or 0]
    usual = 10 * _MODES.index(mode if mode in _MODES else "add")
    return change.get("priority") or usual, _current_key(text_of(change.get("key"))), mode, change.get("value")


def _current_key(key: str) -> str:
    for old, new in _MOVED.items():
        key = re.sub(old, new, key)
    return key


def _leaves(tables: Record, path: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in tables.items():
        yield from _leaves(value, f"{path}{key}.") if isinstance(value, Mapping) else [(f"{path}{key}", value)]


class Document(Data):
    def __init__(self, record: Record) -> None:
        self.record, self.id, self.type = record, record.get("_id"), text_of(record.get("type"))
        tables = deepcopy({**table_of(record.get("system") or record.get("data")), "flags": record.get("flags")})
        super().__init__(tables | {"name": text_of(record.get("name"))})
        self.effects = [Effect(each) for each in tables_in(record.get("effects"))]

    @property
    def name(self) -> str:
        return text_of(self["name"]).strip()

    def move_keys(self) -> None:
        for key, value in [*_leaves(self.tables)]:
            if value and key.endswith("bonus") and (current := _current_key(key)) != key:
                self[current] = value


class Item(Document):
    def __init__(self, record: Record, number: Callable[[Any], int], passing: bool = False) -> None:
        """With `passing`, enchantments that soon end count too."""
        super().__init__(record)
        if "activities" not in self.tables:
            _add_activity(self)
        if isinstance(self["properties"], Mapping):
            self["properties"] = [key for key, on in self["properties"].items() if on]
        self["type"] = self["type"] if isinstance(self["type"], Mapping) else {}
        self["type.value"] = self["type.value"] or self["weaponType"] or self["armor.type"] or self["consumableType"]
        self["type.baseItem"] = self["type.baseItem"] or self["baseItem"]
        self["method"] = self["method"] or self["preparation.mode"]
        self["prepared"] = self["prepared"] or self["preparation.prepared"]
        # An enchantment that the item gives to others has no origin but the item.
        applied = [e for e in self.effects if e.enchants and e.enabled and e.origin and not self._gives(e)]
        self.enchantments = [each for each in applied if passing or not each.passes]
        self.passing = [each for each in applied if each.passes]
        off = {each.id for each in self.effects if each.enchants and each not in self.enchantments}
        waiting = [*list_of(self["flags.dnd5e.riders.effect"]), *list_of(self["flags.dnd5e.riders.activity"])]
        self.effects = [e for e in self.effects if e.id not in waiting and e.depends_on not in off - {None}]
        every = data_in([*table_of(self["activities"]).values()])
        self.activities = [
            e for e in every if e["_id"] not in waiting and e["flags.dnd5e.dependentOn"] not in off - {None}
        ]
        if not self["uses.max"] and len(self.activities) == 1:
            self["uses"] = self.activities[0]["uses"]
        for _, key, mode, value in sorted((c for each in self.enchantments for c in each.changes), key=lambda c: c[0]):
            key = f"activities[attack].{_OF_AN_ATTACK[key]}" if key in _OF_AN_ATTACK else key
            if found := re.fullmatch(r"activities\[(\w+)\]\.(.+)", key):
                for activity in self.of_type(found[1]):
                    apply(activity, found[2], mode, value, number)
            else:
                apply(self, key, mode, value, number)

    def _gives(self, effect: Effect) -> bool:
        activities = (each for each in tables_in([*table_of(self["activities"]).values()]) if each["type"] == "enchant")
        given = {each.get("_id") for activity in activities for each in tables_in(activity.get("effects"))}
        return effect.id in given or effect.origin.endswith(f"Item.{self.id}")

    def of_type(self, kind: str) -> list[Data]:
        return [each for each in self.activities if each["type"] == kind]

    def has(self, property_: str) -> bool:
        return property_ in list_of(self["properties"])

    @property
    def identifier(self) -> str:
        return text_of(self["identifier"]) or slug(self.name)

    @property
    def attuned(self) -> bool:
        """Or needs no attuning."""
        return self["attunement"] not in ("required", 1) or bool(self["attuned"])

    @property
    def in_use(self) -> bool:
        return self["equipped"] is not False and self.attuned

    @property
    def advancements(self) -> list[Data]:
        given = self["advancement"]
        return data_in([*given.values()] if isinstance(given, Mapping) else given)

    @property
    def recovery(self) -> Record:
        """The soonest way in which all its uses come back."""
        ways = [each for each in tables_in(self["uses.recovery"]) if each.get("type") in (None, "recoverAll")]
        return min(ways, key=lambda each: each.get("period") not in ("recharge", "sr"), default={})


def slug(name: str) -> str:
    return "-".join(re.sub(r"[^\w\s-]", "", name.lower()).split())


def _part(formula: Any, harm: Any, *_: Any) -> Record:
    return {"custom": {"enabled": True, "formula": formula}, "types": [harm]}


def parts_added(given: Any) -> Iterator[Record]:
    """The damage that enchantments add: parts, or pairs of a formula and a type. Either may be JSON text."""
    for each in list_of(given):
        if isinstance(each, str):
            yield from parts_added(json.loads(each) if each.startswith(("[", "{")) else None)
        else:
            yield each if isinstance(each, Mapping) else _part(*each)


def _add_activity(item: Item) -> None:
    """Before version 4, an item did one thing, and held its figures itself."""
    kind = text_of(item["actionType"])
    parts = [_part(*each) for each in list_of(item["damage.parts"])]
    versatile = item["damage.versatile"]
    item["damage"] = {"base": parts.pop(0) if parts and item.type == "weapon" and kind.endswith("ak") else None}
    item["damage.versatile"] = {"custom": {"enabled": True, "formula": versatile}}
    item["damage.as_written"] = True  # nothing added the ability's modifier
    item["uses.recovery"] = item["uses.recovery"] or [{"period": item["uses.per"]}]
    if item["recharge.value"]:
        item["uses"] = {"max": 1, "recovery": [{"period": "recharge", "formula": item["recharge.value"]}]}
    scaling = item["save.scaling"]
    activity = {
        "type": "attack" if kind.endswith("ak") else kind or "utility",
        "activation": {"type": item["activation.type"], "value": item["activation.cost"]},
        "attack": {
            "ability": item["ability"],
            "bonus": item["attack.bonus"] or item["attackBonus"],
            "flat": item["attack.flat"],
            "critical": item["critical"],
            "type": {"value": "ranged" if kind[:1] == "r" else "melee", "classification": "spell" * ("sak" in kind)},
        },
        "damage": {"parts": parts, "onSave": "half", "critical": {"bonus": item["critical.damage"]}},
        "target": {"template": {"type": item["target.type"], "size": item["target.value"]}},
        "save": {
            "ability": item["save.ability"],
            "dc": {
                "calculation": {"flat": "", "spell": "spellcasting"}.get(scaling, scaling),
                "formula": item["save.dc"],
            },
        },
    }
    item["activities"] = {"only": activity} if kind or item["activation.type"] else {}
