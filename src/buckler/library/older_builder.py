"""A 3.5 or B/X character. The two editions differ only in their data, in `classes/`."""

from collections.abc import Mapping, Sequence
from typing import Any, cast

from buckler.creatures import Creature
from buckler.creatures.classes import class_named
from buckler.creatures.derived import base_attack_of, old_school_saves
from buckler.creatures.editions import ability_modifier
from buckler.creatures.gear import NO_SUIT
from buckler.creatures.terms import EDITION_FEATURES, TRAITS, EditionName, trait_parts
from buckler.errors import BucklerError, quoted
from buckler.library.arming import Held, read_weapon
from buckler.library.builder import ABILITIES, checked_scores, flat, one_named
from buckler.library.older_arming import OlderArms, grip_of
from buckler.library.older_classes import FEAT, Item, OlderClass, OlderGain, OlderOptions
from buckler.library.progression import COUNTED, Grip, classes_of, options_of, up_to
from buckler.words import folded

RANKS_OVER_LEVEL = 3  # the most that a skill can have
_NOTHING = OlderGain()
_ITEMS: dict[Item, str] = {
    "ring": "ring of protection", "amulet": "amulet of natural armor", "cloak": "cloak of resistance",
    "best score": "item for its best score", "second score": "item for its second score",
}  # fmt: skip


def build_older(
    class_: str,
    level: int,
    edition: EditionName,
    name: str | None,
    species: str | None,
    scores: Mapping[str, int] | None,
    armor: str | None,
    shield: bool | None,
    weapons: Sequence[str],
    spells: Sequence[str] | None,
    options: Sequence[str],
) -> Creature:
    """As `build_character`. Its class's weapons and armor come with the magic that suits its level."""
    shared, class_ = cast(OlderOptions, options_of(edition)), one_named(class_, classes_of(edition), "class")
    table = cast(OlderClass, classes_of(edition)[class_])
    if not 1 <= level <= table.highest_level:
        raise BucklerError(f"{class_}: its level is from 1 to {table.highest_level} in {edition}, not {quoted(level)}.")
    races = {class_: shared.gains[class_]} if table.race else shared.species
    species = one_named(species or next(iter(races)), races, "species")
    race = races[species]
    gear = {item: [0, *up_to(by_level, level)][-1] for item, by_level in (shared.gear | table.gear).items()}
    if armor is None:
        armor = next((f"+{gear['armor']} {suit}" for suit in up_to(table.armor, level)[-1:]), None)
    elif folded(armor) in NO_SUIT:
        armor = None
    held = [read_weapon(each, shared.weapons) for each in weapons] or [
        Held(kind, max(0, gear["weapon"] - 2 * bool(place))) for place, kind in enumerate(table.weapons)
    ]
    if shield is None:
        shield = table.shield and held[0].kind not in shared.two_handed
        shield &= grip_of(held, False, shared) != "two weapons"
    grip = grip_of(held, shield, shared)

    final = _scores(table, shared, race, level, gear) | checked_scores(scores or {})
    record: dict[str, Any] = {
        "name": name or f"{class_.title()} {level}", "edition": edition, "class": class_, "level": level,
        "type": f"humanoid ({species})", "size": race.size or "medium", **final,
        "rank": "front" if table.archer and grip != "ranged" else table.rank,
    }  # fmt: skip
    bare = Creature.read(record | {"hp": 1}, record["name"])
    slow = shared.weapons[held[0].kind].slow  # which is a last resort, and not worth a feat
    features = _features(bare, table, shared, race, options, "one hand" if slow else grip)
    slots = _slots(bare, table, shared, final)
    known = flat(up_to(table.spells, level)) * any(slots) if spells is None else [folded(each) for each in spells]
    for spell in (each for each in known if each in shared.gains and not armor and any(slots)):
        features.append(spell)
        slots[shared.gains[spell].spends_slot - 1] -= 1
    gains = [race, *(shared.gains[each] for each in features if each in shared.gains)]
    modifiers = {ability: ability_modifier(score, edition) for ability, score in final.items()}

    def is_trait(each: str) -> bool:
        return trait_parts(each)[0] in (EDITION_FEATURES[edition] if each in shared.gains else TRAITS)

    aside = (*shared.no_effect, *shared.not_modelled)
    counted = [each for each in features if each in shared.gains and not is_trait(each) and each not in aside]
    items = [f"a +{gear[item]} {called}" for item, called in _ITEMS.items() if gear.get(item)]
    reduction = [each for gain in gains for each in up_to(gain.reduction, level)[-1:]]
    record |= {
        **_hit_points(bare, table, shared, sum(gain.hp for gain in gains)),
        "armor": armor,
        "shield": (shared.shield + gear["shield"]) * shield,
        "natural_armor": gear.get("amulet") or None,
        "defence_bonus": gear["ring"] + _defence(gains, modifiers, level, gear, armor, shield, grip),
        "initiative": modifiers["dex"] + more if (more := sum(gain.initiative for gain in gains)) else None,
        "saves": _saves(bare, table, shared, gains, gear),
        "repair_ranks": (level + RANKS_OVER_LEVEL) * table.repairs,
        **{key: [*dict.fromkeys(flat(getattr(gain, key) for gain in gains))] for key in ("immune", "condition_immune")},
        "damage_reduction": [each.written() for each in reduction],
        "spell_resistance": max(gain.spell_resistance and gain.spell_resistance + level for gain in gains),
        "traits": [
            *flat(gain.traits for gain in gains),
            *(each for each in features if is_trait(each) and each not in aside),
        ],
        "spells": [each for each in dict.fromkeys(known) if each not in shared.gains],
        "slots": slots,
        "not_modelled": [f"feature: {each}" for each in features if each in shared.not_modelled],
        "no_effect": [f"feature: {each}" for each in features if each in shared.no_effect],
        "inferred": {"figures": COUNTED + ", ".join(counted + items)} if counted or items else {},
        "source": f"built: {class_}" if table.race else f"built: {species} {class_}",
        **OlderArms(bare, shared, gains, held, gear.get("masterwork", 0)).keys(grip),
    }
    if table.casts and any(slots):
        record["caster_level"] = level * table.caster_percent // 100 if table.caster_percent != 100 else None
        if shared.save_scores:  # or else each rolls against a number of its own
            record["spell_dc"] = 10 + modifiers[table.casts.by] + sum(gain.spell_dc for gain in gains)
    record["form"] = [_form(each, record, table, shared, gains) for each in up_to(table.forms, level)[-1:]]
    return Creature.read({key: value for key, value in record.items() if value is not None}, record["name"])


def _scores(
    table: OlderClass, shared: OlderOptions, race: OlderGain, level: int, gear: Mapping[Item, int]
) -> dict[str, int]:
    more = [gear.get("best score", 0) + sum(at <= level for at in table.improves), gear.get("second score", 0)]
    ranked = zip(table.scores, shared.scores, [*more, 0, 0, 0, 0], strict=True)
    scores = {ability: score + added + race.scores.get(ability, 0) for ability, score, added in ranked}
    return {ability: scores[ability] for ability in sorted(scores, key=ABILITIES.index)}


def _lacks(feat: OlderGain, bare: Creature, level: int, has: Sequence[str]) -> str:
    """What keeps it from taking a feat at that level, if anything."""
    then = bare.model_copy(update={"level": level})
    scores = then.written()
    wants = {
        f"level {feat.least_level}": level >= feat.least_level,
        f"a base attack of +{feat.least_base_attack}": base_attack_of(then) >= feat.least_base_attack,
        f"a {feat.only_class}": feat.only_class in ("", bare.class_),
        **{f"{each.upper()} {least}": scores.get(each, 10) >= least for each, least in feat.least_scores.items()},
        **{each: each in has for each in feat.needs},
    }
    return " and ".join(what for what, met in wants.items() if not met)


def _features(
    bare: Creature, table: OlderClass, shared: OlderOptions, race: OlderGain, wanted: Sequence[str], grip: Grip
) -> list[str]:
    """Its class's; then at each pick the first that it qualifies for, of those wanted and then of the usual ones."""
    level, offered = bare.level or 1, flat(choice.among for choice in table.choices.values())
    asked = [one_named(each, offered, "option of this class") for each in wanted]
    for each in asked:  # which grows
        asked += [need for need in shared.gains.get(each, _NOTHING).needs if need not in asked]
    has = flat(up_to(table.features, level))
    for kind, choice in table.choices.items():
        usual = [*shared.usual_feats.get(grip, ()) * (kind == FEAT), *choice.among]
        order = [each for each in asked if each in choice.among]
        order += [each for each in usual if shared.gains.get(each, _NOTHING).suits in (None, grip)]
        picks = [at for at in choice.at[kind == FEAT and not race.extra_feat :] if at <= level]
        for at, number in zip(picks, table.numbers.get(kind, [0] * len(picks)), strict=False):
            taken = [trait_parts(each)[0] for each in has]
            able = (e for e in order if e not in taken and not _lacks(shared.gains.get(e, _NOTHING), bare, at, taken))
            if pick := next(able, None):
                has += [f"{pick} {number}" if number else pick]
                has += flat(up_to(shared.gains.get(pick, _NOTHING).grants, level))
    taken = [trait_parts(each)[0] for each in has]
    if missing := [each for each in reversed(asked) if each not in taken]:
        why = _lacks(shared.gains.get(missing[0], _NOTHING), bare, level, taken)
        raise BucklerError(f"{missing[0]} needs {why}." if why else f"it has no pick left for {missing[0]}.")
    return [*dict.fromkeys(has)]


def _slots(bare: Creature, table: OlderClass, shared: OlderOptions, scores: Mapping[str, int]) -> list[int]:
    if not table.casts:
        return []
    slots, score = up_to(shared.slots[table.casts.slots], bare.level or 1)[-1], scores[table.casts.by]
    if not shared.bonus_slots:
        return list(slots)
    bonus = (max(0, (bare.modifier(score) - slot) // 4 + 1) for slot in range(1, score - 9))
    found = [count + more + table.extra_slots for count, more in zip(slots, bonus, strict=False)]
    return found[: max((slot for slot, count in enumerate(found, 1) if count), default=0)]


def _hit_points(bare: Creature, table: OlderClass, shared: OlderOptions, more: int) -> dict[str, Any]:
    """The most that its first die can show, and the average of the rest."""
    level, die = bare.level or 1, class_named(bare.class_).hit_die(bare.edition)
    dice = min(level, shared.most_hit_dice)
    more += dice * bare.modifier(bare.constitution) + (level - dice) * table.hp_past_dice
    return {"hp": max(level, die + (dice - 1) * (die + 1) // 2 + more), "hp_dice": f"{dice}d{die}{more:+}"}


def _defence(
    gains: Sequence[OlderGain],
    modifiers: Mapping[str, int],
    level: int,
    gear: Mapping[Item, int],
    armor: str | None,
    shield: bool,
    grip: Grip,
) -> int:
    """With no suit it has bracers or a spell, whichever is better, and any training."""
    paired = sum(gain.two_weapon_ac for gain in gains) * (grip == "two weapons")
    if armor:
        return paired
    trained = sum(
        max(0, modifiers[gain.unarmored_by]) + [0, *up_to(gain.unarmored_at, level)][-1]
        for gain in gains
        if gain.unarmored_by and not shield
    )
    return paired + trained + max(gear["armor"], *(gain.unarmored for gain in gains))


def _saves(
    bare: Creature, table: OlderClass, shared: OlderOptions, gains: Sequence[OlderGain], gear: Mapping[Item, int]
) -> dict[str, int]:
    if not shared.save_scores:
        return {save: number - gear["ring"] for save, number in old_school_saves(bare).items()}
    level, scores = bare.level or 1, bare.written()
    modifiers = {ability: bare.modifier(scores.get(ability, 10)) for ability in ABILITIES}
    every = gear.get("cloak", 0) + sum(max(0, modifiers[gain.saves_by]) for gain in gains if gain.saves_by)
    return {
        save: (2 + level // 2 if save in table.saves else level // 3)
        + (modifiers[ability] + every + sum(gain.save_bonus.get(save, 0) for gain in gains))
        for save, ability in shared.save_scores.items()
    }


def _form(
    name: str, own: Mapping[str, Any], table: OlderClass, shared: OlderOptions, gains: Sequence[OlderGain]
) -> dict[str, Any]:
    """The beast's body, with the character's mind, training and spells, and none of its gear."""
    kept = ("edition", "class", "level", "hp", "int", "wis", "cha", "rank", "spells", "slots", "spell_dc", "immune")
    beast = {key: own[key] for key in kept if key in own} | next(each for each in shared.beasts if each["name"] == name)
    return beast | {"can_parry": False, "saves": _saves(Creature.read(beast), table, shared, gains, {})}
