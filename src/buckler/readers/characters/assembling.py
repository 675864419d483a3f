"""A sheet as a creature: its own figures, with the features of Buckler's classes for those that it names."""

from buckler import limits
from buckler.creatures import Creature
from buckler.creatures.editions import ac_from_gear
from buckler.creatures.gear import parse_armor
from buckler.creatures.revising import uses_of
from buckler.creatures.terms import MONSTER_TRAITS, EditionName, is_trait_of
from buckler.errors import BucklerError
from buckler.library.builder import HIGHEST_LEVEL, build_character
from buckler.library.progression import classes_of, options_of, up_to
from buckler.readers.characters.names import is_heading, is_srd_subclass, key_of, keys_of, listed
from buckler.readers.characters.sheet import ClassLevels, Feature, Sheet
from buckler.readers.characters.weapons import add_attacks
from buckler.readers.fifth.defences import read_harms
from buckler.readers.fifth.draft import Draft
from buckler.readers.phrases import clipped
from buckler.words import bare_name


def creature_of(sheet: Sheet) -> Creature:
    if not all(1 <= each.level <= HIGHEST_LEVEL for each in sheet.classes) or len(sheet.classes) > HIGHEST_LEVEL:
        raise BucklerError(f"a class's level is from 1 to {HIGHEST_LEVEL}.")
    draft = Draft(sheet.name)
    _add_figures(sheet, draft)
    had = _add_features(sheet, draft)
    gains = options_of(sheet.edition).gains
    uncounted = [name for name, counted in had.items() if not counted]
    add_attacks(
        sheet, [gains[name] for name in had if name in gains], [gains[n] for n in uncounted if n in gains], draft
    )
    for each in sheet.classes:
        if (table := classes_of(sheet.edition).get(each.name)) and table.forms:
            built = build_character(each.name, each.level, edition=sheet.edition, scores=sheet.scores).written()
            draft.fields["form"] = [form | {"saves": draft.fields["saves"]} for form in built.get("form", ())]
    made = {"attack": draft.attacks, "action": draft.actions, "inferred": draft.inferred}
    return Creature.read(draft.fields | made | {"doubts": [*dict.fromkeys(sheet.doubts)][:20]})


def _add_figures(sheet: Sheet, draft: Draft) -> None:
    main, level = max(sheet.classes, key=lambda each: each.level), sum(each.level for each in sheet.classes)
    modifiers = {ability: (score - 10) // 2 for ability, score in sheet.scores.items()}
    armor, table = sheet.armor, classes_of(sheet.edition).get(main.name)
    worn = ac_from_gear("5e", parse_armor(armor.suit) if armor.suit else None, modifiers["dex"], None)
    dice = "+".join(f"{each.level}d{each.die}" for each in sorted(sheet.classes, key=lambda each: -each.level))
    classes = ", ".join(f"{c.name} {c.level}" + f" ({c.subclass})" * bool(c.subclass) for c in sheet.classes)
    draft.fields |= {
        "edition": sheet.edition,
        "class": main.name,
        "level": level,
        "class_levels": {each.name: each.level for each in sheet.classes} if len(sheet.classes) > 1 else {},
        "type": clipped("humanoid" + f" ({sheet.species.lower()})" * bool(sheet.species)),
        "size": sheet.size,
        "rank": table.rank if table else "front",
        "hp": sheet.hp,
        "hp_dice": f"{dice}{level * modifiers['con']:+}",
        **sheet.scores,
        "ac": armor.ac,
        "armor": armor.suit,
        "shield": armor.shield,
        "natural_armor" if armor.natural else "defence_bonus": max(0, armor.ac - worn - armor.shield),
        "saves": {ability: bonus for ability, bonus in sheet.saves.items() if bonus != modifiers[ability]},
        "initiative": None if sheet.initiative == modifiers["dex"] else sheet.initiative,
        "traits": ["no criticals"] * armor.adamantine,
        "text": {},
        "source": clipped(f"{sheet.source}: {classes}", limits.NAME),
        **sheet.casting,
    }
    for key in ("resist", "immune", "vulnerable"):
        read_harms(key, getattr(sheet, key).lower(), draft)


def _of_class(each: ClassLevels, sheet: Sheet) -> list[str]:
    """What its level gives, whatever its tool calls it. Its choices go by their names."""
    if not (table := classes_of(sheet.edition).get(each.name)):
        return []
    usual = is_srd_subclass(each.subclass)
    named = (name for names in up_to(table.features, each.level) for name in names)
    return [name for name in named if usual or key_of(name) not in listed("of_subclass")]


def _known(edition: EditionName) -> dict[str, str]:
    """Every feature that a character of the edition can have, by its key."""
    shared, tables = options_of(edition), classes_of(edition).values()
    kinds = [*(each.choices for each in shared.species.values()), *(table.choices for table in tables)]
    choices = [choice for each in kinds for choice in each.values()]
    lists = [
        MONSTER_TRAITS,
        shared.feats,
        *(each.traits for each in shared.species.values()),
        *(choice.among for choice in choices),
        *(names for table in tables for names in table.features.values()),
    ]
    return {key_of(name): name for names in lists for name in names}


def _add_features(sheet: Sheet, draft: Draft) -> dict[str, bool]:
    """Gives those that Buckler knows, each with whether the sheet's figures count it."""
    shared, known = options_of(sheet.edition), _known(sheet.edition)
    had = {name: False for each in sheet.classes for name in _of_class(each, sheet)}
    if spent := [f"{each.name} x{each.uses}" for each in sheet.features if each.kind == "consumable" and each.uses]:
        _add_unknown(Feature("Potions and scrolls", clipped("; ".join(spent), limits.TEXT - 10), kind="item"), draft)
    tables = classes_of(sheet.edition).values()
    kinds = {key_of(kind): choice.among for table in tables for kind, choice in table.choices.items()}
    others = [each for each in sheet.features if each.kind == "item"]
    for feature in (each for each in sheet.features if each.kind == "feature"):
        among = set(map(key_of, kinds.get(key_of(feature.name), ())))  # one of its parts may be the one chosen
        keys = [*keys_of(feature), *(key for key in map(key_of, feature.parts) if key in among)]
        name = next((known[key] for key in keys if key in known), None)
        if name and not (feature.uses and name in listed("feats_with_uses")):
            had[name] = feature.counted or had.get(name, False)
        elif not is_heading(feature):
            others.append(feature)
    for feature in others:
        if not had.keys() & kinds.get(key_of(feature.name), ()):  # or it only heads a choice that is known
            _add_unknown(feature, draft)
    for name, counted in had.items():
        if idle := next((key for key in ("not_modelled", "no_effect") if name in getattr(shared, key)), None):
            draft.add(idle, f"feature: {name}")
        elif is_trait_of(sheet.edition, name) and not (counted and name in listed("in_figures")):
            draft.add("traits", name)
    return had


def _add_unknown(feature: Feature, draft: Draft) -> None:
    """It keeps its name, its text and its uses, for the table to run or the user to fill in."""
    name, keys = clipped(bare_name(feature.name) if feature.kind == "feature" else feature.name, 80), keys_of(feature)
    if listed("no_effect").intersection(keys):
        draft.no_effect(name, feature.kind)
        return
    draft.fields["text"][name] = feature.text or "Its sheet has no text for it."
    if (burst := feature.burst) and len(draft.actions) < limits.ATTACKS // 4:
        action = {key: value for key, value in burst._asdict().items() if key != "area"}
        action |= {"name": name, "uses": feature.uses, "per": feature.per, "targets": draft.area_targets(burst.area)}
        draft.actions += [action] * all(each["name"] != name for each in draft.actions)
        if not listed("bursts").intersection(keys):
            draft.leave_out(name, feature.kind, ["all but its damage"])
        return
    if feature.counted:
        draft.infer(name, "its sheet's figures count it; anything more that its text says is yours to run")
        return
    draft.leave_out(name, feature.kind)
    counters = draft.fields.setdefault("counter", [])
    if feature.uses > 0 and len(counters) < limits.FEATURES // 2:
        entry = {"name": uses_of(name), "most": min(feature.uses, limits.BONUS), "per": feature.per}
        counters += [entry] * all(each["name"] != entry["name"] for each in counters)
