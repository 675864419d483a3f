"""Commands as a user would type them."""

import os
import re
import shlex
import subprocess
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from typing import Any

from buckler.errors import BucklerError
from buckler.rulesets import SYSTEM_NAMES, RuleSet, load_rules, preset_names
from buckler.rulesets.loading import bundled_part


def typed(words: Iterable[object]) -> str:
    """Double quotes suit every shell, so they are used unless a word holds something that one would expand."""
    return " ".join(["buckler", *(_quoted(str(word)) for word in words)])


def _quoted(word: str) -> str:
    if re.fullmatch(r"[\w.=/+:-]+", word):
        return word
    if re.fullmatch(r"[\w.=/+:, '()-]*", word):
        return f'"{word}"'
    return subprocess.list2cmdline([word]) if os.name == "nt" else shlex.quote(word)


def repeated(option: str, values: Iterable[object]) -> list[str]:
    return [word for value in values for word in (option, str(value))]


def leaves(settings: Mapping[str, Any], within: str = "") -> dict[str, Any]:
    """Tables spelt out entry by entry, as `--set` takes them."""
    found: dict[str, Any] = {}
    for key, value in settings.items():
        found |= leaves(value, f"{within}{key}.") if isinstance(value, Mapping) else {f"{within}{key}": value}
    return found


def as_typed(rules: RuleSet) -> tuple[str, dict[str, Any]]:
    """The name and the `--set`s that give these rules, but for any house rules that are not bundled."""
    base = bundled_part(rules)
    if all(part in (*SYSTEM_NAMES, *preset_names()) for part in rules.name.split("+")):
        with suppress(BucklerError):  # someone's own rules may go by any name
            named = load_rules(rules.name)
            base = named if (named.system_name, named.house) == (base.system_name, base.house) else base
    theirs = base.settings.model_dump(mode="json")
    ours = rules.settings.model_dump(mode="json", include=set(theirs))
    whole = {key: value for key, value in ours.items() if value != theirs[key]}
    known = leaves(theirs)
    entries = {key: value for key, value in leaves(whole).items() if value != known.get(key)}
    return base.name, entries if base.changed(entries).settings.model_dump(mode="json") == ours else whole


def days_words(days: int, usual: int) -> list[str]:
    return ["--days", str(days)] * (days != usual)


def _as_set(value: object) -> str:
    if isinstance(value, list | tuple):
        return ",".join(map(str, value)) or "none"
    return str(value).lower() if isinstance(value, bool) else str(value)


def rules_words(rules: Sequence[str], settings: Mapping[str, Any], edition: str) -> list[str]:
    pairs = (f"{key}={_as_set(value)}" for key, value in leaves(settings).items())
    return [*repeated("--rules", rules), *repeated("--set", pairs), *(["--edition", edition] * (edition != "5e"))]
