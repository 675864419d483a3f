"""Finding a rule set by name, and reading house-rule files."""

import json
import os
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from buckler import limits
from buckler.errors import BucklerError, did_you_mean, quoted
from buckler.files import DOCUMENTS, as_document, label_of, read_text
from buckler.rulesets.checking import check_names, check_rule
from buckler.rulesets.clashes import check_clashes
from buckler.rulesets.code import admitted, is_code
from buckler.rulesets.house import ABOUT, KEYS, read_house_rules
from buckler.rulesets.lines import RulesError, at, located
from buckler.rulesets.ruleset import Folder, RuleSet
from buckler.rulesets.stacking import MOST_RULES, check_shared_names, stacked
from buckler.rulesets.tables import check_ordinary, read_table
from buckler.schema import key_of
from buckler.systems import BASELINE, SYSTEMS
from buckler.words import folded, one_line

SYSTEM_NAMES = tuple(system.name for system in SYSTEMS)
PRESETS = Path(__file__).parent / "presets"
MOST_EXTENDS = 10
MOST_FILES = 100  # read for one rule set
_HERE = "this file"
FORMAT = 1  # of house-rule and day files; one that states none is of the first

Rules = str | os.PathLike[str] | RuleSet | Mapping[str, Any]  # the last has a house-rule file's keys


def preset_names() -> list[str]:
    return sorted(path.stem for path in PRESETS.glob("*.toml"))


def parse_settings(pairs: Iterable[str] | None) -> dict[str, str]:
    """From `KEY=VALUE`, as `--set` takes them."""
    settings = {}
    for pair in pairs or ():
        key, equals, value = pair.partition("=")
        if not equals or not key.strip():
            raise BucklerError(f"--set {quoted(pair)} should be KEY=VALUE, as in --set initiative=side.")
        settings[key.strip()] = value.strip()
    return settings


def load_rules(rules: Rules = BASELINE, settings: Mapping[str, Any] | None = None) -> RuleSet:
    """A system, a preset, a house-rule file or a stack such as `orc+escalation`, with `settings` changed."""
    if isinstance(rules, RuleSet):
        return rules.changed(settings or {})
    return _settled(_Reader().find(rules, Path()), settings or {})


def load_each(rules: Iterable[Rules], settings: Mapping[str, Any] | None = None) -> list[RuleSet]:
    """Several rule sets, each with those of `settings` that it has."""
    rules, settings = list(rules), settings or {}
    loaded = [each if isinstance(each, RuleSet) else _Reader().find(each, Path()) for each in rules]
    for key in settings:
        if not any(each.has(key) for each in loaded):
            known = [name for each in loaded for name in type(each.settings).model_fields]
            hint = did_you_mean(key_of(key), known) or " See `buckler rules`."
            raise BucklerError(f"None of these rules has a setting {quoted(key)}.{hint}")
    return [
        (load_rules if given is each else _settled)(
            each, {key: value for key, value in settings.items() if each.has(key)}
        )
        for given, each in zip(rules, loaded, strict=True)
    ]


def stack_rules(rules: Iterable[Rules]) -> RuleSet:
    """As `A+B` does, of rule sets that may already be loaded."""
    return _settled(
        stacked([each if isinstance(each, RuleSet) else _Reader().find(each, Path()) for each in rules]), {}
    )


def bundled_part(rules: RuleSet) -> RuleSet:
    """Its system, and those of its house rules that are bundled, all with their usual settings."""
    presets = [(rule, _Reader().find(rule.name, Path())) for rule in rules.house if rule.name in preset_names()]
    kept = [preset for rule, preset in presets if preset.house == (rule,)]
    system = RuleSet(rules.system_name, rules.system_name, rules.system.settings(), code=rules.code)
    return stacked(kept if kept and rules.system_name == BASELINE else [system, *kept])


def whole_document(rules: RuleSet, **about: str) -> dict[str, Any]:
    """A house-rule file that gives these rules, and needs no other file. `about` is its name and description."""
    base = bundled_part(rules)
    own = [rule.document for rule in rules.house if rule not in base.house]
    return {"extends": base.name, **about, **rules.changes(), **({"rule": own} if own else {})}


def load_text(text: str, where: str, folder: Folder) -> RuleSet:
    """A house-rule file that is not on disk. `where` is the name that it goes by, whose ending tells its language."""
    return _Reader().read(text, where, folder, settled=True)


def preset_text(name: str) -> str:
    """A bundled file as it is written, for someone to start from."""
    if name not in preset_names():
        raise BucklerError(f"{quoted(name)} is not a preset.{did_you_mean(name, preset_names())}")
    return read_text(PRESETS / f"{name}.toml")


def _settled(rules: RuleSet, settings: Mapping[str, Any]) -> RuleSet:
    """A setting can decide whether rules clash, so that is seen to last."""
    rules = rules.changed(settings)
    if rules.house:
        for rule in rules.house if settings else ():
            if any(isinstance(each.default, str) for each in rule.given.own_settings.values()):
                with at(rule.name):
                    check_rule(rules, rule)
        check_clashes(rules)
    return rules


def check_format(stated: object, where: str = "") -> None:
    if stated is not None and str(stated) != str(FORMAT):
        problem = f"format: this Buckler reads format {FORMAT}, not {quoted(stated)}. Upgrade it."
        raise BucklerError(f"{where}: {problem}" if where else problem)


@dataclass
class _Reader:
    """Reads one rule set, and all that it extends."""

    depth: int = 0
    files: int = 0

    def find(self, rules: str | os.PathLike[str] | Mapping[str, Any], folder: Folder) -> RuleSet:
        if isinstance(rules, Mapping):
            return self._given(rules, folder)
        name, typed = folded(str(rules)).replace(".", "").replace(" ", "-"), str(rules)
        for system in SYSTEMS:
            if name == system.name:
                return RuleSet(system.name, system.name, system.settings())
        if (preset := name.replace("armour", "armor").replace("defense", "defence")) in preset_names():
            return self._open(PRESETS / f"{preset}.toml", PRESETS)
        on_disk = isinstance(folder, Path) and os.path.exists(folder / typed)
        if "+" in typed and isinstance(rules, str) and not on_disk:
            parts = [part.strip() for part in typed.split("+")]
            if not all(parts) or len(parts) > MOST_RULES:
                raise BucklerError(f"{quoted(typed)} should be from 2 to {MOST_RULES} names with a + between each two.")
            return stacked([self.find(part, folder) for part in parts])
        if is_code(rules):
            code = admitted(rules)
            return RuleSet(code.path, code.path, code.system.settings(), code=code)
        if on_disk or Path(typed).suffix:
            path = folder / typed
            return self._open(path, path.parent if isinstance(folder, Path) else folder)
        hint = did_you_mean(name, [*(system.name for system in SYSTEMS), *preset_names()])
        raise BucklerError(f"{quoted(typed)} is not a system, a preset or a house-rule file.{hint}")

    def _given(self, keys: Mapping[str, Any], folder: Folder) -> RuleSet:
        try:
            document = json.loads(json.dumps(dict(keys), default=_plain))
        except (TypeError, ValueError) as error:
            raise BucklerError(f"The rules should hold only what a house-rule file can: {error}.") from None
        extends = document.get("extends")
        try:
            return self._rules_in(document, f"my-{extends if isinstance(extends, str) else 'rules'}", folder)
        except RulesError:
            raise
        except BucklerError as error:
            raise BucklerError(f"The rules: {str(error).removeprefix(_HERE).lstrip(':, ')}") from None

    def _open(self, path: Path, folder: Folder) -> RuleSet:
        if self.depth:
            check_ordinary(path)
        return self.read(read_text(path), label_of(path), folder)

    def read(self, text: str, where: str, folder: Folder, settled: bool = False) -> RuleSet:
        language = DOCUMENTS.get(Path(where).suffix.lower(), "TOML")
        try:
            document = as_document(text, language, where)
        except BucklerError as error:
            line = re.search(r"\(at line ([0-9]+)", str(error))
            last = text.rstrip().count("\n") + 1 if "end of document" in str(error) else None
            raise RulesError(str(error), where, int(line[1]) if line else last) from None
        self.depth, self.files = self.depth + 1, self.files + 1
        try:
            rules = self._rules_in(document if isinstance(document, dict) else {}, Path(where).stem, folder)
            with at("extends"):
                return _settled(rules, {}) if settled else rules
        except RulesError:
            raise
        except BucklerError as error:
            raise located(where, str(error).removeprefix(_HERE).lstrip(":, "), text, language, document) from None
        finally:
            self.depth -= 1

    def _rules_in(self, document: dict[str, Any], stem: str, folder: Folder) -> RuleSet:
        if self.depth > MOST_EXTENDS or self.files > MOST_FILES:
            raise BucklerError(
                f"extends: files extend one another in a circle, over {MOST_EXTENDS} deep, or too widely."
            )
        changes = {key_of(key): value for key, value in document.items()}
        check_format(changes.pop("format", None))
        extends, whole = changes.pop("extends", None), changes.pop("rule", [])
        own = {KEYS[key]: changes.pop(key) for key in list(changes) if key in KEYS}
        name, description = (one_line(str(own.get(key, ""))) for key in ("name", "description"))
        own |= {"name": (name := name or one_line(stem) or "house rule"), "description": description}
        if isinstance(changes.get("settings"), dict):
            for key, value in changes.pop("settings").items():
                if isinstance(value, dict) and "default" in value and isinstance(own.setdefault("setting", {}), dict):
                    own["setting"] = {**own["setting"], key: value}
                else:
                    changes[key] = value
        defines = any(key not in ABOUT for key in own)
        extends = BASELINE if extends is None and (defines or whole) else extends
        names = extends if isinstance(extends, list) else [extends]
        if not 0 < len(names) <= MOST_RULES or not all(isinstance(each, str) for each in names):
            raise BucklerError('extends: name the rules that this file changes, as in extends = "orc".')
        with at("extends"):
            rules = stacked([self.find(each, folder) for each in names])
        with at("rule"):
            if not isinstance(whole, list) or len(whole) > MOST_RULES:
                raise BucklerError(f"this should be up to {MOST_RULES} whole house rules, each under [[rule]].")
            added = read_house_rules(whole, rules.house)
        if defines:
            own.setdefault("order", max((rule.given.order + 1 for rule in (*rules.house, *added)), default=0))
            added += read_house_rules([_with_tables(own, folder)], (*rules.house, *added))
        for rule in added:
            check_names(rule)
        house = tuple(dict.fromkeys((*rules.house, *added)))
        check_shared_names(house)
        rules = replace(rules.with_house(house, rules.changes()), name=name, description=description)
        for key, value in changes.items():
            if isinstance(value, str) and isinstance(getattr(rules.settings, key_of(key), None), dict):
                check_ordinary(folder / value)
        rules = rules.changed(changes, _HERE, folder)
        for rule in rules.house if folder is not PRESETS else ():
            if defines and rule is added[-1]:
                check_rule(rules, rule)
            elif changes or rule in added:
                with at(rule.name):
                    check_rule(rules, rule)
        return rules


def _plain(value: Any) -> Any:
    """A path, or one of NumPy's numbers or arrays."""
    return value.tolist() if hasattr(value, "tolist") else os.fspath(value)


def _with_tables(own: dict[str, Any], folder: Folder) -> dict[str, Any]:
    """With each table that is the name of a spreadsheet read in."""
    if not isinstance(tables := own.get("table"), dict) or len(tables) > limits.FEATURES:
        return own
    read = dict(tables)
    for name, value in tables.items():
        if isinstance(value, str):
            with at(f"table, {name}"):
                check_ordinary(folder / value)
                read[name] = read_table(folder / value, {}, own=True)
    return own | {"table": read}
