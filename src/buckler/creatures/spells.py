"""Named spells, turned into a caster's actions. The spells themselves are data, in `spellbook/`."""

import re
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cache, lru_cache
from importlib.resources import files
from string import Template
from typing import Any, TypeVar

from pydantic import Field

from buckler import limits
from buckler.creatures.actions import ANY_FORM, Action, Counter, Feature, Operation
from buckler.creatures.definitions import bundled_trait, traits_in
from buckler.creatures.derived import attack_bonus, proficiency_of, rank_of
from buckler.creatures.model import Creature
from buckler.creatures.terms import EditionName, layers_of
from buckler.dice import parse_dice
from buckler.schema import Record
from buckler.words import folded

_ORDINALS = ("", "1st", "2nd", "3rd", "4th", "5th", "6th", "7th", "8th", "9th")
_CASTING_ABILITIES = {
    "wizard": "intelligence", "cleric": "wisdom", "druid": "wisdom", "ranger": "wisdom",
    "bard": "charisma", "paladin": "charisma", "sorcerer": "charisma", "warlock": "charisma",
}  # fmt: skip

Table = dict[str, Any]
Part = TypeVar("Part", bound=Record)


class Growth(Record):
    """What a spell gains at caster level `first`, and again `every` so many levels up to `last`."""

    first: int = 1
    every: int = 1
    last: int = 100
    adds: Table


class Spell(Record):
    """A page of the book. `action` and `attack` have the keys of a creature's own.

    In their text, `${slot}` stands for the level that it is cast at, and `${level}` for its caster's. A
    `feature` has `${slot}`, and its caster's `${dc}` and `${modifier}`.
    """

    name: str
    level: int
    cleric_level: int | None = None
    also: tuple[str, ...] = ()  # its other names
    action: Table = Field(default_factory=dict)
    attack: Table = Field(default_factory=dict)
    other_ways: dict[str, Table] = Field(default_factory=dict)  # each in place of `action`
    repeats: Table = Field(default_factory=dict)  # the `cost` of doing it again, and for how many `rounds`
    modifier_on: str | None = None  # the roll that gains the caster's ability modifier
    upcast: Table = Field(default_factory=dict)  # added for each slot level above its own
    grows: tuple[Growth, ...] = ()
    feature: tuple[Table, ...] = ()  # for a spell that is cast as a reaction
    left_out: str | None = None  # what a result must own up to


@dataclass(frozen=True)
class Book:
    spells: dict[str, Spell]  # under each of their names
    no_effect: frozenset[str]


@cache
def spell_book(edition: EditionName) -> Book:
    """A later layer's page replaces only the keys that it gives."""
    folder, pages = files(__package__) / "spellbook", dict[str, Table]()
    layers = [tomllib.loads((folder / f"{each}.toml").read_text("utf-8")) for each in layers_of(edition)]
    for page in (page for layer in layers for page in layer["spell"]):
        pages[page["name"]] = pages.get(page["name"], {}) | page
    spells = [Spell.read(page, f"the {edition} spell book") for page in pages.values()]
    return Book(
        {_key(name): spell for spell in spells for name in (spell.name, *spell.also)},
        frozenset(_key(name) for layer in layers for name in layer["no_effect"]),
    )


def spell_actions(creature: Creature) -> list[Action]:
    """An action for each of its spells that Buckler knows, with the caster's own numbers."""
    actions: dict[str, Action] = {}
    for written, spell, uses in _listed(creature):
        if spell is None or not (spell.action or spell.attack):
            continue
        level = _level_for(creature, spell)
        if uses is None:
            for slot in _slots_for(creature, spell):
                name = spell.name if slot == level else f"{spell.name} ({_ORDINALS[slot]})"
                actions |= _castings(creature, spell, slot, name, slot=slot, family=spell.name)
        else:
            name = f"{spell.name} (innate)" if spell.name in actions else spell.name
            actions |= _castings(creature, spell, max(level, _stated_level(written)), name, uses=uses)
    return list(actions.values())


def spell_features(creature: Creature) -> list[Feature]:
    """Those of its spells that are cast in answer to something. An innate one spends a counter of its name."""
    features = []
    for written, spell, uses in _listed(creature):
        for page in spell.feature if spell else ():
            assert spell
            slot = "slot" if uses is None else max(_level_for(creature, spell), _stated_level(written))
            feature = Feature.read(
                _filled(page, slot=slot, dc=_dc(creature, spell.level) or 0, modifier=_modifier(creature))
            )
            price = f"slot {_level_for(creature, spell)}" if uses is None else spell.name
            prices = (*feature.spend, *[price] * (uses != 0))
            features.append(feature.model_copy(update={"name": spell.name, "spend": prices}))
    return features


def spell_counters(creature: Creature) -> list[Counter]:
    listed = ((spell, uses) for _, spell, uses in _listed(creature) if spell and spell.feature and uses)
    return [Counter(name=spell.name, most=str(uses)) for spell, uses in listed]


def not_modelled(creature: Creature) -> list[str]:
    """Everything on its record that a fight leaves out, unknown spells included."""
    missing = [*(f"in doubt: {doubt}" for doubt in creature.doubts), *creature.not_modelled]
    for name in traits_in(creature.traits, creature.edition):
        trait = bundled_trait(name, creature.edition)
        if any(action.form == ANY_FORM for action in trait.actions) and not creature.forms:
            missing.append(f"feature: {name} (it has no form to take)")
        elif trait.left_out:
            missing.append(f"feature: {name} ({trait.left_out})")
    for written, spell, uses in _listed(creature):
        if spell is None:
            if _key(written) not in spell_book(creature.edition).no_effect:
                missing.append(f"spell: {written}{_near_miss(_key(written), creature.edition)}")
        elif uses is None and not _slots_for(creature, spell):
            missing.append(f"spell: {spell.name} (no slot of {_ORDINALS[_level_for(creature, spell)]} level or higher)")
        elif spell.left_out:
            missing.append(f"spell: {spell.name} ({spell.left_out})")
    return list(dict.fromkeys(missing))


def _key(name: str) -> str:
    """A spell's name without the notes, marks and punctuation that stat blocks hang on it."""
    return folded(re.sub(r"\([^()]*\)|[*†'’.,]", "", name).replace("/", " ")).replace("armour", "armor")


@lru_cache(maxsize=1024)
def _near_miss(key: str, edition: EditionName) -> str:
    book = spell_book(edition)
    near = get_close_matches(key, book.spells, n=1, cutoff=0.88)
    return f" (did you mean {book.spells[near[0]].name!r}?)" if near else ""


def _listed(creature: Creature) -> Iterator[tuple[str, Spell | None, int | None]]:
    """Each spell as written, its page, and its uses a day if it is innate."""
    for written, uses in [*((name, None) for name in creature.spells), *creature.innate_spells.items()]:
        yield written, spell_book(creature.edition).spells.get(_key(written)), uses


def _stated_level(written: str) -> int:
    stated = re.search(r"\b([1-9])(?:st|nd|rd|th) level", folded(written))
    return int(stated[1]) if stated else 0


def _level_for(creature: Creature, spell: Spell) -> int:
    return spell.cleric_level if spell.cleric_level and "cleric" in folded(creature.class_ or "") else spell.level


def _slots_for(creature: Creature, spell: Spell) -> list[int]:
    """The slot levels at which it is worth telling castings apart. A cantrip's is 0."""
    level = _level_for(creature, spell)
    if level == 0:
        return [0]
    held = [slot for slot, count in enumerate(creature.slots, 1) if count and slot >= level]
    return held if spell.upcast or "${slot}" in str(spell.action) or not held else [level]


def _caster_level(creature: Creature) -> int:
    if creature.caster_level is not None:
        return creature.caster_level
    by_challenge = creature.base_edition == "5e" and not creature.is_character
    return int(creature.challenge if by_challenge and creature.challenge is not None else rank_of(creature))


def _base_dc(creature: Creature) -> int:
    return 8 + proficiency_of(creature) if creature.base_edition == "5e" else 10


def _modifier(creature: Creature) -> int:
    """As given, or as its DC or attack bonus implies, or from its class's ability, or from its best."""
    if creature.spell_modifier is not None:
        return creature.spell_modifier
    if creature.spell_dc is not None:
        return creature.spell_dc - _base_dc(creature)
    if creature.spell_attack is not None and creature.base_edition == "5e":
        return creature.spell_attack - proficiency_of(creature)
    abilities = [ability for name, ability in _CASTING_ABILITIES.items() if name in folded(creature.class_ or "")]
    return creature.modifier(max(getattr(creature, ability) for ability in abilities or _CASTING_ABILITIES.values()))


def _dc(creature: Creature, level: int) -> int | None:
    if creature.edition == "old-school":
        return None  # the target rolls against a number of its own
    dc = _base_dc(creature) + _modifier(creature) if creature.spell_dc is None else creature.spell_dc
    return min(max(0, dc + level * (creature.edition == "3.5")), limits.BONUS)  # the table stores it as written


def _castings(creature: Creature, spell: Spell, level: int, name: str, **spending: str | int) -> dict[str, Action]:
    found = {name: _cast(creature, spell, level, name=name, **spending)}
    if spell.repeats:
        found = _repeating(found[name], **spell.repeats)
    for way, action in spell.other_ways.items():
        page, shared = spell.model_copy(update={"action": action}), {"shares": name} if spending.get("uses") else {}
        keys = spending | shared | {"name": f"{name} ({way})", "family": f"{spell.name} ({way})"}
        found[f"{name} ({way})"] = _cast(creature, page, level, **keys)
    return found


def _repeating(cast: Action, cost: str, rounds: int) -> dict[str, Action]:
    """The casting, which tactics value for what follows, and an action that does it again with no slot."""
    effect = cast.name.replace(" (", ", ").rstrip(")")  # `has` would take any slot's for one in brackets
    lasts = Operation.read({"name": effect, "rounds": rounds, "until": "start of target's turn", "quiet": True})
    free = {"slot": 0, "uses": 0, "family": None, "concentration": False}
    again = cast.model_copy(update=free | {"name": f"{cast.name} again", "cost": cost, "during": effect})
    worth = f'0 if has("{effect}") else usual * {3 if cost == "bonus" else 2}'
    return {cast.name: cast.model_copy(update={"first": (lasts,), "worth": worth}), again.name: again}


def _filled(given: Any, **figures: int | str) -> Any:
    if isinstance(given, dict):
        return {key: _filled(each, **figures) for key, each in given.items()}
    if isinstance(given, list):
        return [_filled(each, **figures) for each in given]
    return Template(given).substitute(figures) if isinstance(given, str) else given


def _cast(creature: Creature, spell: Spell, level: int, **spending: str | int) -> Action:
    """The spell as this creature casts it at this spell level."""
    action, attack = _filled([spell.action, spell.attack], slot=level, level=_caster_level(creature))
    action |= spending | {"spell": True}
    gains = [spell.upcast] * (level - _level_for(creature, spell))
    for growth in spell.grows:
        gains += [growth.adds] * len(range(growth.first, min(_caster_level(creature), growth.last) + 1, growth.every))
    if spell.modifier_on:
        gains.append({spell.modifier_on: str(_modifier(creature))})
    for key, more in (pair for gain in gains for pair in gain.items()):
        table = attack if key in attack else action
        so_far = table.get(key, 0)
        table[key] = str(parse_dice(str(so_far)) + parse_dice(more)) if isinstance(more, str) else so_far + more

    # The caster's own numbers go in unchecked: the limits are for what people write.
    dc = _dc(creature, level)
    if attack:
        action["attacks"] = [attack | {"name": spell.name, "spell": True}]
    cast = _with_dc(Action.read(action, creature.name), dc)
    if not attack:
        return cast
    (made,) = cast.attacks
    fifth = creature.base_edition == "5e" and creature.spell_attack is None
    bonus = proficiency_of(creature) + _modifier(creature) if fifth else attack_bonus(creature, made)
    return cast.model_copy(update={"attacks": (_with_dc(made, dc).model_copy(update={"bonus": bonus}),)})


def _with_dc(part: Part, dc: int | None) -> Part:
    """A copy in which every save, its riders' and its features' too, has this DC."""
    riders = {"riders": tuple(_with_dc(rider, dc) for rider in part.riders)} if hasattr(part, "riders") else {}
    return part.model_copy(
        update=riders | ({"dc": dc} if getattr(part, "save", None) or isinstance(part, Action) else {})
    )
