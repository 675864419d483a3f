"""The lab goes by words, so that each result has a command. These give words to what has none."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from buckler.creatures import Creature
from buckler.errors import BucklerError
from buckler.library.lookup import look_up
from buckler.rulesets import SYSTEM_NAMES, RuleSet, load_rules, preset_names
from buckler.rulesets.code import admitted_paths
from buckler.words import file_stem

if TYPE_CHECKING:
    from buckler.lab.sweep import Lab


def bundled_names() -> list[str]:
    return [*SYSTEM_NAMES, *admitted_paths(), *preset_names()]


def is_bundled(name: str) -> bool:
    return name in bundled_names() or set(name.split("+")) <= set(bundled_names())


def is_own(rules: RuleSet) -> bool:
    """Whether its name alone would not bring it back."""
    try:
        return not is_bundled(rules.name) or rules.fingerprint != load_rules(rules.name).fingerprint
    except BucklerError:  # a stack that clashes without its settings
        return True


def own_name(rules: RuleSet) -> str:
    """One that will not pass for a bundled rule set's."""
    return f"my-{rules.name}" if is_bundled(rules.name) and is_own(rules) else rules.name


def words_for(lab: "Lab", side: Sequence[Creature]) -> list[str]:
    """One that is not as the library has it is `my-NAME`, so that no command passes for a study of it."""
    kinds = {id(each): each for each in side}
    names = {
        key: each.name.lower() if look_up(each.name, lab.edition) == [each] else f"my-{each.name}"
        for key, each in kinds.items()
    }
    words = [f"{count} " * (count > 1) + name for name, count in Counter(names[id(each)] for each in side).items()]
    while side and not lab.learn(words, side):
        words[-1] += "'"
    return words


def word_for(lab: "Lab", rules: RuleSet) -> str:
    """A bundled name, or else that of a file which only the lab has."""
    if not is_own(rules):
        return rules.name
    rules = replace(rules, name=own_name(rules))
    stem = file_stem(rules.name)
    while lab.files.get(f"{stem}.toml", rules) != rules:
        stem += "-2"
    lab.files = {**lab.files, f"{stem}.toml": rules}
    return f"{stem}.toml"
