"""Built characters against 5e-database's tables, for every class and level."""

import json
import re
from functools import cache

import pytest
from scripted import Scripted, creature

from buckler.creatures.definitions import bundled_trait
from buckler.creatures.derived import attacks_called, proficiency_of
from buckler.creatures.spells import not_modelled
from buckler.features.scope import Scope
from buckler.library.builder import build_character
from buckler.library.progression import classes_of

CLASSES = list(classes_of("5e"))
# Its tables have these a level early. Its text has the first two at 8 and 17, and the SRD the others at 5 and 7.
CORRECTED = {
    ("druid", 7): {"wild_shape_max_cr": 0.5},
    ("sorcerer", 16): {"metamagic_known": 3},
    ("warlock", 4): {"invocations_known": 2},
    ("warlock", 6): {"invocations_known": 3},
}


@pytest.fixture(scope="module")
def table(data):
    return cache(
        lambda name, year=2014: json.loads((data / f"5e-database/{year}/5e-SRD-{name}.json").read_text("utf-8"))
    )


class Highest(Scripted):
    """Notes the dice that it is asked for, and rolls them as high as they go."""

    def roll(self, who, purpose, count, sides, keep, low, high):
        self.asked = [*getattr(self, "asked", ()), (purpose, count, sides)]
        total = (abs(keep) or count) * sides
        self.log.rolled(count, sides, keep, [total])
        return total

    def roll_pool(self, who, purpose, pool):
        return self.roll(who, purpose, pool.count, pool.sides, pool.keep, 0, 0)


def looked_up(trait, name, level, edition="5e"):
    return Scope((), frozenset(), bundled_trait(trait, edition).tables).number(f"{name}[{level}]", name)


def uses(fighter, name):
    return sum(each.start for each in fighter.counters if each.name == name)


def figures(character):
    """By 5e-database's names."""
    fight = Highest([character, creature("Ally")], creature("Foe", hp=999))
    me, level, has = fight.a, character.level, character.traits.__contains__
    fight.attack()  # a critical
    dice = {purpose: (count, sides) for purpose, count, sides in fight.asked}
    fist = attacks_called("unarmed strike", character)[0].damage.pools
    arcana = ("circle of death", "finger of death", "feeblemind", "power word kill")
    return {
        "rage_count": {99: 9999}.get(uses(me, "rages"), uses(me, "rages")),
        "rage_damage_bonus": looked_up("rage", "rage_damage", level),
        "brutal_critical_dice": dice.get("brutal critical", (0,))[0],
        "bardic_inspiration_die": looked_up("bardic inspiration", "inspiration_die", level),
        "song_of_rest_die": has("song of rest") * looked_up("song of rest", "song_die", level),
        "channel_divinity_charges": uses(me, "channel divinity"),
        "destroy_undead_cr": {0: 0, 1: 0.5}.get(n := looked_up("turn undead", "destroys_under", level), n - 1),
        "wild_shape_max_cr": max((form.challenge for form in character.forms), default=0),
        "action_surges": uses(me, "action surges"),
        "indomitable_uses": uses(me, "indomitable"),
        "extra_attacks": character.attacks[0].count - 1,
        "ki_points": uses(me, "ki"),
        "martial_arts": fist and {"dice_count": fist[0].count, "dice_value": fist[0].sides},
        "sneak_attack": (d := dice.get("extra damage")) and {"dice_count": d[0] // 2, "dice_value": d[1]},
        "sorcery_points": uses(me, "sorcery points"),
        **{f"mystic_arcanum_level_{n}": character.innate_spells.get(name, 0) for n, name in enumerate(arcana, 6)},
    }


@pytest.mark.parametrize("name", CLASSES)
def test_slots_dice_and_uses(name, table):
    (about,) = (each for each in table("Classes") if each["index"] == name)
    rows = [row for row in table("Levels") if row["class"]["index"] == name and "subclass" not in row]
    assert len(rows) == 20
    for row in rows:
        character, casting = build_character(name, row["level"]), row.get("spellcasting", {})
        assert proficiency_of(character) == row["prof_bonus"]
        assert character.hp_dice.pools[0].sides == about["hit_die"]
        assert set(character.saves) >= {save["index"] for save in about["saving_throws"]}
        assert [*character.slots, *[0] * 9][:9] == [casting.get(f"spell_slots_level_{n}", 0) for n in range(1, 10)]
        ours, theirs = figures(character), row["class_specific"] | CORRECTED.get((name, row["level"]), {})
        assert {key: ours[key] for key in theirs if key in ours} == {key: theirs[key] for key in theirs if key in ours}
        for key, choice in (("metamagic_known", "metamagic"), ("invocations_known", "eldritch invocations")):
            if key in theirs:
                assert sum(at <= row["level"] for at in classes_of("5e")[name].choices[choice].at) == theirs[key]


@pytest.mark.parametrize("name", CLASSES)
def test_usual_spells_can_be_cast_and_are_few_enough(name, table):
    levels = {each["name"].lower(): each["level"] for each in table("Spells")} | {"hex": 1}
    for row in (row for row in table("Levels") if row["class"]["index"] == name and "subclass" not in row):
        character = build_character(name, row["level"])
        assert all(levels[spell] <= len(character.slots) for spell in character.spells)
        assert not [each for each in not_modelled(character) if re.fullmatch(r"spell: (?!feeblemind)[^(]*", each)]
        known = row.get("spellcasting", {}).get("spells_known", 99) + 2 * (name == "bard" and row["level"] >= 6)
        assert sum(levels[spell] > 0 for spell in character.spells) <= known


def figures_of_2024(character):
    fight = Highest([character, creature("Ally")], creature("Foe", hp=999))
    fight.answers = {"cunning strike (poison)": "no", "cunning strike (trip)": "no"}
    fight.attack()  # a critical
    me, level, fist = fight.a, character.level, attacks_called("unarmed strike", character)[0].damage.pools
    dice = {purpose: (count, sides) for purpose, count, sides in fight.asked}
    every = ["club", "greataxe", "greatsword", "maul", "pike", "rapier", "spear"]
    armed = build_character(character.class_, level, edition="2024", weapons=every, shield=False)
    picks = {
        kind: sum(at <= level for at in each.at) for kind, each in classes_of("2024")[armed.class_].choices.items()
    }
    return {
        "rage_count": uses(me, "rages"),
        "rage_damage_bonus": looked_up("rage", "rage_damage", level, "2024"),
        "weapon_mastery": sum(attack.mastery is not None for attack in armed.attacks),
        "bardic_inspiration_die": looked_up("bardic inspiration", "inspiration_die", level, "2024"),
        "channel_divinity_charges": uses(me, "channel divinity"),
        "wild_shape_uses": uses(me, "wild shapes"),
        "second_wind_uses": uses(me, "second wind"),
        "martial_arts_die": fist and fist[0].sides,
        "focus_points": uses(me, "focus points"),
        "favored_enemies": character.innate_spells.get("hunter's mark"),
        "sneak_attack": (d := dice.get("extra damage")) and {"dice_count": d[0] // 2, "dice_value": d[1]},
        "sorcery_points": uses(me, "sorcery points"),
        "eldritch_invocations": picks.get("eldritch invocations"),
    }


@pytest.mark.parametrize("name", CLASSES)
def test_slots_dice_and_uses_in_2024(name, table):
    (about,) = (each for each in table("Classes", 2024) if each["index"] == name)
    rows = [row for row in table("Levels", 2024) if row["class"]["index"] == name and "subclass" not in row]
    assert len(rows) == 20
    for row in rows:
        character, casting = build_character(name, row["level"], edition="2024"), row.get("spellcasting", {})
        assert proficiency_of(character) == row["prof_bonus"]
        assert character.hp_dice.pools[0].sides == about["hit_die"]
        assert set(character.saves) >= {save["index"] for save in about["saving_throws"]}
        assert [*character.slots, *[0] * 9][:9] == [casting.get(f"spell_slots_level_{n}", 0) for n in range(1, 10)]
        ours, theirs = figures_of_2024(character), row.get("class_specific", {})
        theirs.pop("unarmored_movement_bonus", None)
        assert {key: ours[key] for key in theirs} == theirs, row["level"]
        assert not [each for each in not_modelled(character) if re.fullmatch(r"spell: [^(]*|.*no slot.*", each)]
