"""Weapon class against its post, then our rulings."""

import pytest
from scripted import Scripted, afflict, creature

from buckler.rulesets import load_rules

ARMORS = ("plate mail", "chain mail", "leather", "none")
TABLE = {
    ("club", "dagger", "staff", "unarmed", "improvised"): (20, 16, 12, 9),
    ("flail", "mace", "military pick", "morning star", "warhammer", "rocky fist", "rock fist"): (14, 13, 12, 11),
    ("sword", "axe", "claws"): (18, 15, 12, 8),
    ("spear", "javelin", "trident", "polearm", "spikes", "lance"): (18, 15, 12, 10),
    ("halberd", "lance (charge)", "TH sword", "two-handed sword"): (14, 12, 10, 10),
    ("short bow", "sling", "thrown dagger", "throwing axe", "tail spikes"): (19, 15, 12, 8),
    ("cross bow", "long bow", "catapult", "breath"): (16, 13, 10, 7),
}
LEVELS = {
    ("smooth", "fighter"): "0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 15 15",
    ("smooth", "cleric"): "0 0 1 2 2 3 4 4 5 6 6 7 8 8 9 10 10 10",
    ("smooth", "MU"): "0 0 1 1 2 2 3 3 4 4 5 5 6 6 7 7 7 7",
    ("stepped", "fighter"): "0 0 0 2 2 2 5 5 5 7 7 7 9 9 9 12 12 12",
    ("stepped", "cleric"): "0 0 0 0 2 2 2 2 5 5 5 5 7 7 7 7 9 9",
    ("stepped", "MU"): "0 0 0 0 0 2 2 2 2 2 5 5 5 5 5 7 7 7",
}
BREATH = {"name": "fire breath", "damage": "6d6", "save": "breath", "half": True, "breath": True, "targets": 3}


def old(name="A", weapon="sword", **keys):
    return creature(name, **{"edition": "old-school", "attack": {"name": weapon, "damage": "1"}, **keys})


def fighter(name="A", **keys):
    return old(name, **{"class": "fighter", "level": 1, **keys})


def bonus_of(who, **settings):
    return Scripted(who, who, "weapon-class", **settings).a.form.routine.attacks[0].weapon.bonus


def converted(who, **settings):
    lines = {line.label: line for line in load_rules("weapon-class", settings).describe(who)}
    return lines["Armor"].value, int(lines["Defensive bonus"].value)


@pytest.mark.parametrize(("weapon", "row"), [(weapon, row) for weapons, row in TABLE.items() for weapon in weapons])
def test_each_weapon_hurts_each_armor_on_the_posts_number(weapon, row):
    duel = Scripted(fighter(weapon=weapon), [fighter(armor, armor=armor) for armor in ARMORS], "weapon-class")
    for target, number in zip(duel.fight.second.members, row, strict=True):
        assert [duel.attack(f"attack 1d20 {face}", on=target) for face in (number - 1, number)] == [0, 1]


@pytest.mark.parametrize(("levels", "column"), LEVELS)
def test_both_level_tables(levels, column):
    bonuses = [bonus_of(fighter(level=level, **{"class": column}), levels=levels) for level in range(1, 19)]
    assert " ".join(map(str, bonuses)) == LEVELS[levels, column]


@pytest.mark.parametrize(
    ("name", "bonus"), [("thief", 2), ("halfling thief", 2), ("dwarf cleric", 2), ("dwarf", 5), ("Fighting-Man", 5)]
)
def test_other_classes_take_the_nearest_column(name, bonus):
    assert bonus_of(fighter(level=7, **{"class": name})) == bonus


def test_a_character_adds_strength_or_dexterity_and_magic():
    keys = {"level": 4, "str": 16, "dex": 13}
    assert bonus_of(fighter(attack={"name": "sword", "damage": "1", "magic": 1}, **keys)) == 2 + 2 + 1
    assert bonus_of(fighter(weapon="sling", **keys)) == 2 + 1


def test_shield_dexterity_magic_and_cover_are_a_defensive_bonus_and_not_armor():
    target = fighter("B", armor="+2 chain mail", shield=1, dex=16, cover=4)
    assert converted(target) == ("chain", 9)
    duel = Scripted(fighter(level=10), target, "weapon-class")
    assert [duel.attack(f"attack 1d20 {face}") for face in (16, 17)] == [0, 1]
    assert "d20 [17] + 7 - 9 = 15 against 15 (sword class on chain)" in duel.text


def test_the_posts_dragon_and_fire_beetle():
    assert converted(old("Dragon", descending_ac=2)) == ("plate", 1)
    beetle = old("Giant Fire Beetle", descending_ac=4)
    assert converted(beetle) == ("plate", -1)
    assert converted(beetle, hide="no penalty") == ("chain", 1)
    assert converted(beetle.edited(weapon_class={"armor": "leather"})) == ("leather", 3)


def test_a_mammal_is_leather_and_a_reptile_chain():
    assert converted(old("Cave Bear", descending_ac=5)) == ("leather", 2)
    assert converted(old("Giant Lizard", descending_ac=5)) == ("chain", 0)


@pytest.mark.parametrize(
    ("hit_dice", "bonus", "higher"),
    [("1/2", 0, 0), ("1-1", 0, 0), ("1", 1, 1), ("1+1", 1, 2), ("15+2", 15, 15), ("20", 15, 15)],
)
def test_a_monster_attacks_with_its_hit_dice(hit_dice, bonus, higher):
    assert bonus_of(old(hit_dice=hit_dice)) == bonus
    assert bonus_of(old(hit_dice=hit_dice), plus_counts_higher=True) == higher


def test_breath_is_an_attack_by_a_machine_on_each_target():
    foes = [fighter(name, armor="plate") for name in "BC"]
    duel = Scripted(old(hit_dice=10, action=BREATH), foes, "weapon-class")
    duel.use("fire breath", "attack 1d20 5", "attack 1d20 6", "damage 6d6 20", on=duel.fight.second.members)
    assert [each.hp for each in duel.fight.second.members] == [30, 10]
    duel = Scripted(old(hit_dice=10, action=BREATH), foes, "weapon-class", breath_attacks=False)
    duel.use("fire breath", "damage 6d6 20", "save 1d20 15")
    assert duel.b.hp == 20


def test_natural_rolls_and_criticals_are_settings():
    giant, mouse = old(hit_dice=15, attack={"name": "sword", "damage": "1d6"}), fighter("B")
    assert Scripted(giant, mouse, "weapon-class").attack("attack 1d20 1", "damage 1d6 3") == 3
    assert Scripted(giant, mouse, "weapon-class").attack("attack 1d20 20", "damage 1d6 3") == 3
    assert Scripted(giant, mouse, "weapon-class", naturals=True).attack("attack 1d20 1") == 0
    assert Scripted(giant, mouse, "weapon-class", criticals=True).attack("attack 1d20 20", "damage 2d6 7") == 7
    knight = fighter("B", armor="plate", shield=3)
    assert Scripted(fighter(), knight, "weapon-class").attack("attack 1d20 20") == 0
    assert Scripted(fighter(), knight, "weapon-class", naturals=True).attack("attack 1d20 20") == 1


@pytest.mark.parametrize(("condition", "needs"), [("stunned", 8), ("surprised", 8), ("restrained", 8), ("blinded", 11)])
def test_conditions_that_take_away_dexterity_and_shield(condition, needs):
    duel = Scripted(fighter(), fighter("B", shield=1, dex=16), "weapon-class", edge_bonus=0)
    afflict(duel.b, condition)
    assert [duel.attack(f"attack 1d20 {face}") for face in (needs - 1, needs)] == [0, 1]


def test_a_melee_attack_on_the_helpless_always_hurts():
    duel = Scripted(fighter(), fighter("B", armor="plate"), "weapon-class")
    afflict(duel.b, "paralysed")
    assert duel.attack() == 1


def test_breath_is_no_weapon_for_a_monk_to_deflect():
    monk = creature("B", **{"class": "monk", "level": 7, "traits": "deflect missiles"})
    duel = Scripted(creature(hit_dice=10, action=BREATH | {"damage_type": "fire"}), monk, "weapon-class")
    duel.use("fire breath", "attack 1d20 10", "damage 6d6 20")
    assert duel.b.hp == 10


@pytest.mark.parametrize(
    "target",
    [{"class": "fighter", "level": 9, "armor": "+2 full plate", "shield": 3}, {"type": "dragon", "natural_armor": 19}],
)
def test_a_touch_meets_no_armor_shield_or_hide(target):
    toucher = fighter(attack={"name": "ray", "damage": "1", "spell": True, "ranged": True, "touch": True})
    duel = Scripted(toucher, creature("B", edition="3.5", dex=12, **target), "weapon-class")
    assert [duel.attack(f"attack 1d20 {face}") for face in (8, 9)] == [0, 1]
