"""What a creature's features mean under a system: each gets the ruling for every kind of thing that it does."""

import re
import tomllib
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from buckler.creatures import Creature
from buckler.creatures.definitions import bundled_mastery, bundled_trait, traits_in
from buckler.creatures.spells import spell_actions, spell_features
from buckler.creatures.terms import CLASS_FEATURES, rulebook, trait_parts
from buckler.library.progression import gains_of
from buckler.systems.system import System
from buckler.words import bare_name

OTHERWISE = "anything else"
_WORDS = ("name", "say", "text", "left_out", "usually", "worth")  # they do nothing


def rulings_for(creatures: Iterable[Creature], system: System[Any]) -> list[str]:
    """Each ruling that bears on them, with the names of the features that it covers."""
    if not system.feature_rulings:
        return []
    covered = [pair for creature in creatures for pair in kinds_by_feature(creature).items()]
    rulings = tomllib.loads(system.feature_rulings.read_text("utf-8"))
    names = {kind: dict.fromkeys(name for name, kinds in covered if kind in kinds) for kind in rulings}
    found = [f"{text} ({', '.join(names[kind])})" for kind, text in rulings.items() if names[kind]]
    return found + [rulings[OTHERWISE]] * bool(found)


def kinds_by_feature(creature: Creature) -> dict[str, set[str]]:
    """Its class features, masteries, spells and own features. One with no class has only the last."""
    c, parts = creature, list[tuple[str, Mapping[str, Any]]]()
    for name in (name for name, _ in map(trait_parts, c.traits) if c.is_character or name in CLASS_FEATURES):
        own = bundled_trait(name, c.edition)
        # One that has nothing of its own is another name for what it includes.
        meant = [name] if own.features or own.actions else traits_in([name], c.edition)
        parts += [(name, bundled_trait(each, c.edition).written()) for each in meant]
    parts += [(each.mastery, bundled_mastery(each.mastery).written()) for each in c.attacks if each.mastery]
    parts += [(each.name or "its feature", each.written()) for each in c.features]
    if c.is_character:
        parts += [(each.name or "", each.written()) for each in spell_features(c)]
        parts += [(each.family or each.name, each.written() | {"attacks": ()}) for each in spell_actions(c)]
    found: dict[str, set[str]] = {}
    for name, written in parts:
        found.setdefault(bare_name(name), set()).update(_kinds_of(written))
    for name, gain in gains_of(c).items():
        figures = (
            kind for kind, about in rulebook("kinds").items() if gain.model_fields_set & {*about.get("figures", ())}
        )
        found.setdefault(bare_name(name), set()).update(figures)
    return found


def _kinds_of(written: Mapping[str, Any]) -> set[str]:
    steps = list(_steps(written, ("action",)))
    return {
        kind
        for kind, about in rulebook("kinds").items()
        for sign in about.get("signs", ())
        if any(re.search(sign.get("on", ""), on) and re.search(sign.get("does", ""), does) for on, does in steps)
    }


def _steps(given: Any, events: Iterable[str], key: str = "") -> Iterator[tuple[str, str]]:
    """Everything in a definition as `key: value`, with the event at which it happens."""
    if isinstance(given, Mapping):
        for inner, each in given.items():
            yield from _steps(each, given.get("on", events), inner) if inner not in _WORDS else ()
    elif isinstance(given, list | tuple):
        for each in given:
            yield from _steps(each, events, key)
    else:
        yield from ((event, f"{key}: {given}") for event in events)
