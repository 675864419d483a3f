"""Changing a character that may have been edited or typed in: its next level, and the features that it lacks.

It is built twice with its own choices, and only the difference is laid over it. So whatever is its own stays.
"""

import re
from collections.abc import Iterable, Mapping
from dataclasses import replace
from itertools import zip_longest
from typing import Any

from buckler.creatures import Creature
from buckler.creatures.classes import class_word
from buckler.creatures.derived import routine
from buckler.creatures.revising import is_imported, with_attacks_renamed
from buckler.creatures.terms import CLASS_FEATURES, base_of, trait_parts
from buckler.dice import Dice, parse_dice
from buckler.errors import BucklerError
from buckler.library.arming import UNARMED
from buckler.library.builder import ABILITIES, HIGHEST_IMPROVED, build_character
from buckler.library.lookup import is_ready_made
from buckler.library.progression import Choice, classes_of, counted_in, has_classes, options_of
from buckler.readers.characters.names import is_srd_subclass
from buckler.words import folded

Choices = dict[str, Any]  # the arguments of `build_character`
_DICE = ("damage", "hp_dice")


def _longest_in(words: Iterable[str], text: str) -> str | None:
    """The longest that the text holds: `half-elf` before `elf`."""
    held = (word for word in words if re.search(rf"\b{re.escape(folded(word))}(?:s\b|\b)", folded(text)))
    return max(held, key=len, default=None)


def class_of(creature: Creature) -> str | None:
    """Its class, if it has one that can be built, and a level."""
    if not (creature.class_ and creature.level and has_classes(creature.edition)) or creature.class_levels:
        return None
    known = classes_of(creature.edition)
    names = {folded(name): name for name in known}
    return names.get(folded(creature.class_)) or names.get(class_word(creature.class_) or "")


def offered(choices: Choices) -> dict[str, tuple[int, list[str]]]:
    """Each kind of option that it has picks of by its level: how many, and among what."""
    shared, table = options_of(choices["edition"]), classes_of(choices["edition"])[choices["class_"]]
    species = shared.species[choices.get("species") or next(iter(shared.species))]
    kinds = species.choices | table.choices
    kinds.setdefault("feat", Choice(at=table.improves, among=shared.feats))
    early = {name for name, gain in shared.gains.items() if gain.least_level > choices["level"]}
    picks = {
        kind: (
            sum(each <= choices["level"] for each in choice.at),
            [each for each in choice.among if each not in early],
        )
        for kind, choice in kinds.items()
    }
    return {kind: each for kind, each in picks.items() if all(each)}


def by_kind(choices: Choices, names: Iterable[str]) -> dict[str, list[str]]:
    """The options among these names, each under the first kind that has room for it."""
    background = options_of(choices["edition"]).backgrounds.get(choices.get("background") or "")
    left, found = [each for each in names if not (background and each in background.traits)], {}
    for kind, (picks, among) in offered(choices).items():
        found[kind] = [each for each in dict.fromkeys(left) if each in among][:picks]
        left = [each for each in left if each not in found[kind]]
    return found


def _held(creature: Creature) -> dict[str, str]:
    """What each of its attacks is to the builder. Two light weapons are a pair only if one is in its off hand."""
    held = {}
    for attack in sorted(
        creature.attacks, key=lambda each: (not each.count, ("off hand" in each.name) == bool(each.count))
    ):
        if kind := _longest_in([*options_of(creature.edition).weapon_kinds, UNARMED], attack.name):
            held[attack.name] = f"+{attack.magic} " * (0 < attack.magic < 10) + kind
    return held


def choices_of(creature: Creature) -> Choices:
    """Those that build it, or the nearest to it."""
    c, class_, record = creature, class_of(creature), _record(creature)
    if not (class_ and c.level):
        raise BucklerError(f"{c.name} needs one class that Buckler can build, and a level.")
    shared = options_of(c.edition)
    has = [*c.traits, *(each.removeprefix("feature: ") for each in (*c.not_modelled, *c.no_effect)), *counted_in(c)]
    has += [trait_parts(each)[0] for each in has]
    weapons = list(_held(c).values())
    choices = {
        "class_": class_,
        "level": c.level,
        "edition": c.edition,
        "species": _longest_in(shared.species, f"{c.type} {c.class_}"),
        "background": _longest_in(shared.backgrounds, (c.source or "").partition(";")[2]),
        "scores": {each: record[each] for each in ABILITIES},
        "armor": c.armor or "none",
        "shield": bool(c.shield) and not (weapons and weapons[0].lstrip("+0123456789 ") in shared.two_handed),
        "weapons": weapons,
        "spells": [*c.spells, *(each for each in dict.fromkeys(has) if each in shared.gains and _is_spell(each, c))],
    }
    return choices | {"options": [name for names in by_kind(choices, has).values() for name in names]}


def _is_spell(name: str, creature: Creature) -> bool:
    """One that is cast before the day's first fight is among a record's features."""
    tables = classes_of(creature.edition).values()
    return any(name in spells for table in tables for spells in table.spells.values())


def is_beyond_the_srd(creature: Creature) -> bool:
    """Whether it was imported with several classes, or with a class or a subclass that Buckler cannot build."""
    subclass = (creature.source or "").partition("(")[2]
    return is_imported(creature) and not (class_of(creature) and (not subclass or is_srd_subclass(subclass)))


def next_choices(creature: Creature) -> Choices:
    """Its own, with the usual improvement, options and spells of its next level."""
    if is_beyond_the_srd(creature):
        made = (creature.source or "").partition(": ")
        raise BucklerError(
            f"Buckler has no table for {made[2]}. Level {creature.name} up in {made[0]}, and import it again."
        )
    own = choices_of(creature)
    if is_ready_made(creature):  # a bundled one counts the spells that it casts beforehand, and does not list them
        beforehand = options_of(creature.edition).gains
        own["spells"] += [each for each in choices_of(_usual(own))["spells"] if each in beforehand]
    return with_gains(own, own | {"level": own["level"] + 1})


def _usual(choices: Choices) -> Creature:
    return build_character(**{key: each for key, each in choices.items() if key not in ("scores", "spells")})


def with_gains(own: Choices, wanted: Choices) -> Choices:
    """`wanted`, with the scores and spells that it would usually gain over `own`."""
    before, after = (choices_of(_usual(each)) for each in (own, wanted))
    scores, order = dict(own["scores"]), classes_of(own["edition"])[own["class_"]].scores
    raised = [each for each in order for _ in range(after["scores"][each] - before["scores"][each])]
    for ability in raised[: max(0, sum(after["scores"].values()) - sum(before["scores"].values()))]:  # none is lowered
        with_room = (each for each in (ability, *order) if scores[each] < HIGHEST_IMPROVED)
        capped = after["scores"][ability] <= HIGHEST_IMPROVED and base_of(own["edition"]) == "5e"
        scores[next(with_room, ability) if capped else ability] += 1
    spells = [*own["spells"], *(each for each in after["spells"] if each not in before["spells"])]
    return wanted | {"scores": scores, "spells": [*dict.fromkeys(spells)], "options": after["options"]}


def rebuilt(creature: Creature, choices: Choices) -> Creature:
    """With what these choices give over its own."""
    if is_ready_made(creature):
        return build_character(**choices)  # a bundled one's features are written out for its own level
    mine = _record(creature)
    base, theirs = (_as_named(build_character(**each), creature) for each in (choices_of(creature), choices))
    changes = {key: _merged(key, mine[key], base[key], theirs[key]) for key in mine if base[key] != theirs[key]}
    if is_imported(creature):
        changes["source"] = re.sub("[0-9]+", str(choices["level"]), creature.source or "", count=1)
    return creature.edited(**{"ac": creature.ac} | changes)


def levelled_up(creature: Creature) -> Creature:
    return rebuilt(creature, next_choices(creature))


def _record(creature: Creature) -> dict[str, Any]:
    return creature.model_dump(mode="json", by_alias=True)


def _as_named(built: Creature, creature: Creature) -> dict[str, Any]:
    """Its record, with its attacks called what the creature calls them."""
    names = {kind + " (off hand)" * ("off hand" in name): name for name, kind in reversed(_held(creature).items())}
    record = _record(built)
    for attack in record["attack"]:
        attack["name"] = names.get(attack["name"], attack["name"])
    return record | {key: with_attacks_renamed(record, names)[key] for key in ("attack", "action")}


def _merged(key: str, mine: Any, base: Any, theirs: Any) -> Any:
    """`mine`, changed as `base` is to `theirs`. What it leaves to be worked out stays so."""
    if base == theirs or mine == base:
        return mine if base == theirs else theirs
    if all(type(each) is int for each in (mine, base, theirs)):
        return mine + theirs - base
    if key in _DICE and mine and base and theirs:
        own, old, new = (parse_dice(each) for each in (mine, base, theirs))
        pools = (*new.pools, *own.pools[len(old.pools) :]) if own.pools[: len(old.pools)] == old.pools else own.pools
        return str(replace(Dice(pools), modifier=own.modifier + new.modifier - old.modifier))
    if all(isinstance(each, Mapping) for each in (mine, base, theirs)):
        merged = {each: _merged(each, mine.get(each), base.get(each), theirs.get(each)) for each in {**mine, **theirs}}
        return {each: value for each, value in merged.items() if value is not None}
    if not all(isinstance(each, list) for each in (mine, base, theirs)):
        return mine
    if key == "slots":
        return [max(0, own + new - old) for own, old, new in zip_longest(mine, base, theirs, fillvalue=0)] * bool(mine)
    named = (
        {folded(str(e.get("name") if isinstance(e, Mapping) else e)): e for e in each} for each in (mine, base, theirs)
    )
    return mine if key == "attacks" else list(_merged("", *named).values())


def _own_names(creature: Creature) -> set[str]:
    riders = [rider for attack in creature.attacks for rider in attack.riders]
    parts: list[Any] = [*creature.actions, *creature.features, *creature.counters, *riders]
    names = [each.name for each in parts]
    return {folded(name or "") for name in (*names, *(rider.when for rider in riders), *creature.traits)}


def written_out(creature: Creature) -> list[str]:
    """The class features that it has in its own words, which do not grow with its level."""
    return sorted(_own_names(creature).intersection(_usual(choices_of(creature)).traits) - set(creature.traits))


def with_features(creature: Creature) -> Creature:
    """With those of its class and level, if it lists none. Of its own figures, only its count of attacks changes."""
    if is_imported(creature) or any(each in CLASS_FEATURES for each in creature.traits) or not class_of(creature):
        return creature
    try:
        built = _usual(choices_of(creature))
    except BucklerError:
        return creature  # its level is past the tables
    own, mine, theirs = _own_names(creature), creature.written(), built.written()
    gains = options_of(built.edition).gains
    added = [each for each in built.traits if not (folded(each) in own or (each in gains and _is_spell(each, built)))]
    if not added:
        return creature
    changes: dict[str, Any] = {"traits": [*creature.traits, *added]}
    for key in ("not_modelled", "no_effect"):
        changes[key] = [*mine.get(key, ()), *theirs.get(key, ())]
    for key in ("slots", "spells", "innate_spells", "form"):
        if key in theirs and key not in mine:
            changes[key], added = theirs[key], [*added, f"the usual {key.replace('_', ' ').removesuffix('s')}s"]
    armed = build_character(**choices_of(creature))
    if "saves" not in mine:
        changes["saves"], added = armed.saves, [*added, "its saves"]
    attacks = mine.get("attack") or armed.written()["attack"]
    attacks += [
        each
        for each in armed.written()["attack"]
        if each["name"] == UNARMED and UNARMED not in _held(creature).values() and each not in attacks
    ]
    if len(routine(creature)) == 1 and (count := len(routine(armed))) > 1:
        attacks = [each | {"count": each["count"] * count} for each in attacks]
        added = [*added, f"{count} attacks a round"]
    inferred = {**creature.inferred, "features": f"added for its class and level: {', '.join(added)}"}
    return creature.edited(**changes, attack=attacks, inferred=inferred)
