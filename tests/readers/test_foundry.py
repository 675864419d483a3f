"""Foundry's actors. The expected figures are worked out from the rules, and not by the reader."""

import json
from random import Random

import pytest
from readers.foundry_samples import (
    ADD,
    OVERRIDE,
    UPGRADE,
    actor,
    armor,
    class_,
    effect,
    item,
    paladin,
    spell,
    trinket,
    weapon,
)

import buckler
from buckler.creatures.spells import not_modelled
from buckler.errors import BucklerError
from buckler.library import read_side
from buckler.library.builder import build_character
from buckler.library.levelling import levelled_up
from buckler.readers import load, read_file, read_paste

# AC as its parts, then each attack as count, name, bonus and damage. An unhurt actor stores its hit points.
FIGURES = {
    "2014/akra": (14 + 0 + 2, "1 Mace +5 1d6+3; 0 Light Crossbow +2 1d8"),
    "2014/aoth": (11 + 1, "1 Quarterstaff (two-handed) +1 1d8-1; 0 Quarterstaff +1 1d6-1; 0 Club +1 1d4-1"),
    "2014/beiro": (11 + 3, "1 Rapier +5 1d8+3; 0 Dagger +5 1d4+3"),
    "2014/krusk": (16 + 2, "1 Longsword +5 1d8+3; 0 Javelin +5 1d6+3"),
    "2014/merric": (10 + 2 + 2, "1 Greataxe +4 1d12+2; 0 Javelin +4 1d6+2; 0 Handaxe +4 1d6+2"),
    "2014/morthos": (13 + 1, "1 Quarterstaff (two-handed) +2 1d8; 0 Quarterstaff +2 1d6; 0 Dagger +3 1d4+1"),
    "2014/perrin": (10 + 3 + 2, "1 Shortsword +5 1d6+3; 0 Dart +5 1d4+3; 0 Unarmed Strike +5 1d4+3"),
    "2014/quillathe": (11 + 3, "1 Longbow +5 1d8+3; 0 Shortsword +5 1d6+3"),
    "2014/randal": (16 + 2 + 1, "1 Longsword +5 1d8+3; 0 Handaxe +5 1d6+3; 0 Longbow +4 1d8+2"),
    "2014/riswynn": (11 + 2, "1 Rapier +4 1d8+2; 0 Shortbow +4 1d6+2; 0 Dagger +4 1d4+2"),
    "2014/sefris": (11 + 2, "1 Light Crossbow +4 1d8+2; 0 Dagger +4 1d4+2"),
    "2014/zanna": (10 + 1, "1 Quarterstaff (two-handed) +1 1d8-1; 0 Quarterstaff +1 1d6-1"),
    "2024/akra": (16 + 2, "1 Mace +4 1d6+1"),
    "2024/aoth": (14 + 2 + 3, "1 Staff (Shillelagh) +7 1d10+4; 0 Staff +3 1d6; 0 Sickle +3 1d4"),
    "2024/beiro": (12 + 2 + 1, "1 Dagger (True Strike) +7 1d4+4 1d6; 0 Dagger +5 1d4+2"),
    "2024/krusk": (17 + 3 + 1, "2 Warhammer +7 1d8+4; 0 Javelin +7 1d6+4"),
    "2024/merric": (14 + 2, "2 Halberd +7 1d10+4; 0 Pike +7 1d10+4; 0 Javelin +7 1d6+4; 0 Unarmed Strike +7 5"),
    "2024/morthos": (
        10 + 2 + 4,
        "1 Spear (True Strike) (two-handed) +7 1d8+4 1d6; 0 Spear (True Strike) +7 1d6+4 1d6; 0 Dagger +5 1d4+2; "
        "0 Spear +3 1d6",
    ),
    "2024/perrin": (10 + 4 + 2, "2 Unarmed Strike +7 1d8+4; 0 Javelin (Martial Arts) +7 1d8+4"),
    "2024/quillathe": (12 + 4, "2 Longbow +9 1d8+6; 0 Scimitar +7 1d6+4; 0 Shortsword +7 1d6+4"),
    "2024/randal": (17 + 1, "2 Greatsword +7 2d6+4; 0 Halberd +7 1d10+4; 0 Pike +7 1d10+4; 0 Javelin +7 1d6+4"),
    "2024/riswynn": (12 + 4, "1 Shortbow +7 1d6+4; 0 Shortsword +7 1d6+4; 0 Dagger +7 1d4+4"),
    "2024/sefris": (13 + 2, "1 Dagger +5 1d4+2; 0 Sickle +4 1d4+1"),
    "2024/zanna": (
        10 + 2,
        "1 Quarterstaff (True Strike) (two-handed) +7 1d8+4 1d6; 0 Quarterstaff (True Strike) +7 1d6+4 1d6; "
        "0 Quarterstaff +2 1d6-1; 0 Dagger +5 1d4+2",
    ),
}


def attacks(creature):
    return "; ".join(
        " ".join([f"{a.count} {a.name} {a.bonus:+} {a.damage}", *(str(r.damage) for r in a.riders if r.damage)])
        for a in creature.attacks
    )


def read(record):
    reading = read_paste(json.dumps(record))
    assert not reading.refused, reading.refused
    (creature,) = reading.creatures
    return creature


@pytest.mark.parametrize("who", FIGURES)
def test_each_real_character_has_its_figures_and_fights_under_every_system(data, who):
    (path,) = data.glob(f"foundry/characters-{who}*.json")
    (creature,), stored = load(path), json.loads(path.read_text("utf-8"))["system"]
    assert creature.edition == {"2014": "5e", "2024": "2024"}[who[:4]]
    assert (creature.hp, creature.ac, attacks(creature)) == (stored["attributes"]["hp"]["value"], *FIGURES[who])
    assert not creature.doubts
    unspent = [stored["spells"][f"spell{level}"]["value"] or 0 for level in range(1, 10)]
    if who.startswith("2024") and creature.class_ != "warlock":
        assert [*creature.slots, *[0] * 9][:9] == unspent
    for system in ("classic", "orc", "weapon-class", "percentile"):
        played = buckler.narrate([creature], "2 goblin", rules=system, seed=1)
        assert played.rounds
        assert any(entry.text.startswith(creature.name) and "initiative" not in entry.text for entry in played.log)


@pytest.mark.parametrize(
    ("year", "book"),
    [("2014", "5e-database/2014/5e-SRD-Monsters.json"), ("2024", "spreadsheet-srd52/monsters-DERIVED.csv")],
)
def test_each_real_monster_is_the_same_as_in_the_srd(data, year, book):
    """5e-database has none of these for 2024. The two differences are mistakes in Foundry's records."""
    srd = {each.name: each for each in read_file(data / book).creatures}
    keys = ("hp", "hp_dice", "ac", "str", "dex", "con", "int", "wis", "cha", "challenge", "immune", "slots", "spells")
    keys += ("innate_spells", "legendary_actions", "legendary_resistance", "parry_reaction", "spell_dc", "edition")
    keys += ("attack", "action", "regeneration")
    differences = []
    for path in data.glob(f"foundry/monsters-{year}/*.json"):
        (ours,) = load(path)
        theirs = srd[ours.name]
        differences += [(ours.name, key) for key in keys if ours.written().get(key) != theirs.written().get(key)]
        assert ours.saves.items() <= theirs.saves.items()
        assert not ours.doubts
    assert differences == {"2014": [("Adult Red Dragon", "action")], "2024": [("Troll", "regeneration")]}[year]


def test_a_multiclass_character_with_magic_items():
    flames = [{"number": 2, "denomination": 6, "types": ["fire"]}]
    creature = read(
        actor(
            class_("Paladin", 6, 10, ["max", 3, "avg", 10, 1, "avg"], casts="half"),
            class_("Sorcerer", 5, 6, ["avg"] * 5, casts="full"),
            class_("Warlock", 3, 8, [8, 2, "avg"], casts="pact"),
            weapon("Flaming Longsword", 8, "slashing", parts=flames, magicalBonus=2, properties=["mgc", "ver"]),
            weapon("Cursed Mace", 6, "bludgeoning", "simpleM", magicalBonus="3", attunement="required", attuned=False),
            armor("Half Plate", "medium", 15, 2, magic=1),
            armor("Shield", "shield", 2, magic=2),
            armor("Plate", "heavy", 18, 0, equipped=False),
            trinket("Belt", ("system.abilities.str.value", UPGRADE, "23")),
            trinket("Amulet", ("system.abilities.con.value", UPGRADE, "19")),
            trinket("Ring", ("system.attributes.ac.bonus", ADD, "+1"), ("system.bonuses.abilities.save", ADD, "1")),
            trinket("Cloak", ("system.attributes.ac.bonus", ADD, "+1"), attuned=False),
            trinket("Bracers", ("system.attributes.ac.bonus", ADD, "+2"), equipped=False),
            item("Tough", "feat", effect(("system.attributes.hp.bonuses.level", ADD, "2"))),
            spell("Fireball", 3),
            spell("Sleep", 1, prepared=0),
            effects=[effect(("system.attributes.ac.bonus", ADD, "5"), transfer=False, duration={"rounds": 1})],
            saves=("wis", "cha"),
        )
    )
    assert creature.hp == (10 + 3 + 6 + 10 + 1 + 6) + 5 * 4 + (8 + 2 + 5) + 14 * (4 + 2)
    assert (creature.ac, creature.armor, creature.shield) == (15 + 1 + 2 + 4 + 1, "+1 half plate", 4)
    assert attacks(creature) == "2 Flaming Longsword +13 1d8+8 2d6; 0 Cursed Mace +11 1d6+6"
    assert creature.slots == (4, 3 + 2, 3, 2)  # a caster of level 3 + 5, and two pact slots
    assert (creature.saves["cha"], creature.saves["dex"], creature.spell_dc) == (3 + 5 + 1, 2 + 1, 8 + 5 + 3)
    assert (creature.level, creature.class_levels) == (14, {"paladin": 6, "sorcerer": 5, "warlock": 3})
    assert {"divine smite", "font of magic", "pact magic"} <= set(creature.traits)
    assert creature.spells == ("fireball",)


@pytest.mark.parametrize(
    ("classes", "slots"),
    [
        ([("Paladin", 1, "half", "2014")], ()),
        ([("Paladin", 1, "half", "2024")], (2,)),
        ([("Paladin", 5, "half", "2014")], (4, 2)),
        ([("Paladin", 3, "half", "2014"), ("Ranger", 3, "half", "2014")], (3,)),
        ([("Paladin", 3, "half", "2024"), ("Ranger", 3, "half", "2024")], (4, 3)),
        ([("Fighter", 7, "third", "2014")], (4, 2)),
        ([("Artificer", 1, "artificer", "2014")], (2,)),
        ([("Warlock", 11, "pact", "2014")], (0, 0, 0, 0, 3)),
    ],
)
def test_slots(classes, slots):
    assert read(actor(*(class_(n, level, 8, casts=c, rules=r) for n, level, c, r in classes))).slots == slots


@pytest.mark.parametrize(
    ("ac", "worn", "expected"),
    [
        ({"calc": "flat", "flat": 17}, ["shield"], 17),
        ({"calc": "natural", "flat": 17}, ["shield"], 19),
        ({"calc": "mage"}, [], 15),
        ({"calc": "unarmoredBarb"}, ["shield"], 16),
        ({"calc": "custom", "formula": "12 + max(@abilities.con.mod, @abilities.cha.mod) + floor(@prof / 2)"}, [], 16),
        ({"calc": "custom", "formula": "@attributes.ac.armor + @abilities.cha.mod"}, ["suit"], 17),
        ({"value": 13}, [], 13),
        ({"calcs": ["unarmored", "armored", "unarmoredMonk", "mage"]}, [], 15),
        ({"calcs": ["unarmored", "armored", "unarmoredBard"]}, ["suit"], 16),
        ({"calcs": ["unarmored", "armored"], "formulas": [{"formula": "18", "shielded": False}]}, ["shield"], 14),
        ({"calcs": ["unarmored", "armored"], "override": 11}, ["suit"], 11),
    ],
)
def test_each_way_to_work_out_ac(ac, worn, expected):
    gear = {"shield": armor("Shield", "shield", 2), "suit": armor("Beetle Shell", "medium", 14, 2)}
    assert read(actor(class_("Fighter", 1, 10), *map(gear.get, worn), ac=ac)).ac == expected


def test_version_6_effects():
    changes = [{"key": "system.rolls.attack.mwak.bonus", "type": "add", "value": 1}]
    feat = item("Knack", "feat", {"name": "Knack", "transfer": True, "system": {"changes": changes}})
    rolls = {"damage": {"mwak": {"bonus": "1d4"}}}
    creature = read(actor(class_("Fighter", 1, 10), weapon("Flail", 8, "bludgeoning"), feat, rolls=rolls))
    assert attacks(creature) == "1 Flail +6 1d8+1d4+3"


def test_an_actor_of_version_1_with_copies_of_its_items_effects():
    bonus = effect(("data.attributes.ac.bonus", ADD, "1"))
    sword = {
        "equipped": True,
        "actionType": "mwak",
        "weaponType": "martialM",
        "proficient": True,
        "attackBonus": "1",
        "properties": {"fin": True, "lgt": False},
        "damage": {"parts": [["1d8 + @mod + 1", "piercing"], ["1d4", "cold"]]},
    }
    record = actor(
        item("Rogue", "class", levels=3, hitDice="d8", subclass="Thief", spellcasting="none"),
        item("Rapier +1", "weapon", **sword),
        item("Studded Leather +1", "equipment", equipped=True, armor={"type": "light", "value": 13, "dex": None}),
        item("Ring", "equipment", bonus, equipped=True, attunement=2),
        item("Cloak", "equipment", bonus, equipped=True, attunement=1),
        effects=[bonus | {"origin": f"Actor.x.Item.{name}"} for name in ("Ring", "Cloak")],
        scores=(8, 18, 12, 10, 10, 10),
    )
    record["system"]["attributes"]["hp"]["max"] = 25
    creature = read(json.loads(json.dumps(record).replace('"system"', '"data"')))
    assert (creature.hp, creature.ac, creature.armor) == (25, 18, "+1 studded leather")
    assert attacks(creature) == "1 Rapier +1 +7 1d8+5 1d4"


def test_a_monster_whose_items_have_no_words():
    bite = {"actionType": "mwak", "activation": {"type": "action"}, "damage": {"parts": [["2d6 + @mod", "piercing"]]}}
    record = actor(item("Bite", "weapon", **bite), spell("Fireball", 3), kind="npc", details={"cr": 5, "spellLevel": 5})
    record["system"]["attributes"] |= {"hp": {"max": 26, "formula": "4d8 + 8"}, "spellcasting": "cha"}
    record["system"]["traits"]["dr"] = {"value": ["cold", "slashing"], "bypasses": ["mgc", "sil"]}
    c = read(record)
    assert (c.hp, c.ac, attacks(c), c.spells, c.slots) == (26, 12, "1 Bite +6 2d6+3", ("fireball",), (4, 3, 2))
    assert (c.resist, c.overcome_by) == (("cold", "nonmagical slashing"), ("silver",))


def test_a_fighting_style_counts_once_whether_or_not_foundry_has_an_effect_for_it():
    def fighter(style, held, *effects):
        return read(actor(class_("Fighter", 1, 10), held, item(f"Fighting Style: {style}", "feat", *effects)))

    bow, flail = weapon("Longbow", 8, "piercing", "martialR"), weapon("Flail", 8, "bludgeoning")
    counted, not_ = fighter("Archery", bow, effect(("system.bonuses.rwak.attack", ADD, "2"))), fighter("Archery", bow)
    assert [each.attacks[0].bonus + 2 * ("archery" in each.traits) for each in (counted, not_)] == [6, 6]
    for effects in ([], [effect(("system.bonuses.mwak.damage", ADD, "2"))]):
        assert attacks(fighter("Dueling", flail, *effects)) == "1 Flail +5 1d8+5"


def test_two_light_weapons_and_a_lasting_enchantment():
    magic = effect(("name", OVERRIDE, "{} +1"), ("system.magicalBonus", UPGRADE, "1"), type="enchantment", origin="x")
    swords = [weapon("Shortsword", 6, "piercing", "martialM", *more, properties=["lgt"]) for more in ([], [magic])]
    assert attacks(read(actor(class_("Fighter", 11, 10), *swords))) == (
        "3 Shortsword +1 +8 1d6+4; 0 Shortsword +7 1d6+3; 0 Shortsword (off hand) +7 1d6"
    )


def test_a_feature_outside_the_srd_keeps_its_name_text_and_uses_and_the_srd_subclass_is_not_given():
    creature = read(paladin(7))
    assert "feature: Terrible Shout" in not_modelled(creature)
    assert creature.words_for("feature: Terrible Shout") == "Foes flee."
    assert [(each.name, each.most, each.per) for each in creature.counters] == [
        ("terrible shout uses", "3", "short rest")
    ]
    assert {"aura of protection", "sacred weapon", "aura of devotion"} & set(creature.traits) == {"aura of protection"}
    filled = creature.edited(action={"name": "terrible shout", "spend": "terrible shout uses", "damage": "2d6"})
    assert "feature: Terrible Shout" not in not_modelled(filled)


def test_a_bonus_that_a_bundled_feature_gives_is_not_in_the_figures_too():
    aura = item("Aura of Protection", "feat", effect(("system.bonuses.abilities.save", ADD, "@abilities.cha.mod")))
    creature = read(paladin(6, aura))
    assert (creature.saves, "aura of protection" in creature.traits) == ({"wis": 1 + 3, "cha": 3 + 3}, True)


def test_only_mastered_weapons_have_a_mastery_and_nick_takes_no_bonus_action():
    held = [weapon(name, 6, "slashing", properties=["lgt"]) for name in ("Shortsword", "Scimitar")]
    record = actor(class_("Fighter", 1, 10, rules="2024"), *held)
    record["system"]["traits"]["weaponProf"]["mastery"] = {"value": ["scimitar"]}
    assert [(each.count, each.mastery) for each in read(record).attacks] == [(1, None), (0, "nick"), (1, "nick")]


def test_a_thrown_weapon_goes_by_strength_and_an_older_enchantment_applies():
    keen = effect(
        ("system.attack.bonus", ADD, "2"), ("system.critical.threshold", OVERRIDE, "19"), type="enchantment", origin="x"
    )
    spear = weapon("Spear", 6, "piercing", "simpleM", keen)
    spear["system"]["activities"]["a"]["attack"] = {"type": {"value": "ranged"}}
    (attack,) = read(actor(class_("Fighter", 1, 10), spear)).attacks
    assert (attack.bonus, str(attack.damage), attack.ranged, attack.crit_range) == (2 + 3 + 2, "1d6+3", True, 19)


def test_a_spell_outside_the_books_can_be_cast_by_hand():
    odd = spell("Gloom", 2, properties=["concentration"], activation={"type": "bonus"})
    assert read(paladin(5, odd)).spells == ("bless", "gloom (2nd level, concentration, bonus)")


def test_a_monsters_words_are_filled_in_from_its_figures():
    swing = "<p>[[/attack extended]]. [[/damage extended]], "
    swing += "or [[/damage average attackMode=twoHanded]] damage if used with two hands.</p>"
    words = (
        "<p>[[lookup @labels.description.affects capitalize]] in a [[lookup @labels.description.template]] must "
        "succeed on a [[/save format=long]] or take [[/damage 2d6 cold average]] damage and be "
        "&amp;reference[prone apply=false].</p>"
    )
    save = {
        "type": "save",
        "activation": {"type": "action"},
        "save": {"ability": ["dex"], "dc": {"calculation": "con"}},
        "target": {"template": {"type": "cone", "size": "30"}},
        "uses": {"max": "1", "recovery": [{"period": "recharge", "formula": "5"}]},
    }
    record = actor(
        weapon("Longsword", 8, "slashing", properties=["ver"], description={"value": swing}),
        item("Gust", "feat", description={"value": words}, activities={"a": save}),
        kind="npc",
        details={"cr": 1},
    )
    record["system"]["attributes"]["hp"]["max"] = 20
    (gust,) = (creature := read(record)).actions
    assert {(each.name, str(each.damage)) for each in creature.attacks} == {
        ("Longsword", "1d8+3"),
        ("Longsword (two-handed)", "1d10+3"),
    }
    assert (gust.save, gust.dc, str(gust.damage), gust.conditions, gust.targets, gust.recharge) == (
        "dex",
        12,
        "2d6",
        ("prone",),
        3,
        5,
    )


@pytest.mark.parametrize("level", [11, 20])
def test_real_characters_raised_to_a_high_level_have_a_built_ones_slots_and_attacks(data, level):
    for path in data.glob("foundry/characters-2024/*.json"):
        record = json.loads(path.read_text("utf-8"))
        next(each for each in record["items"] if each["type"] == "class")["system"]["levels"] = level
        ours = read(record)
        built = build_character(ours.class_, level, edition="2024")
        assert (ours.slots, ours.attacks[0].count, ours.doubts) == (built.slots, built.attacks[0].count, ())
        assert buckler.narrate([ours], "2 ogre", rules="orc", seed=1).rounds


def test_what_cannot_be_read_is_named():
    odd = read(paladin(1, trinket("Ring", ("system.attributes.ac.bonus", ADD, "@flags.world.luck"))))
    assert (odd.ac, len(odd.doubts), "@flags.world.luck" in odd.doubts[0]) == (16, 1, True)
    for record, why in [
        (actor(kind="vehicle"), "only characters and NPCs"),
        (actor(), "no class"),
        (paladin() | {"_stats": {"systemId": "pf2e"}}, "only the dnd5e system"),
    ]:
        assert why in read_paste(json.dumps(record)).refused[0].reason


def garbled(record, random):
    """A copy with one value, anywhere in it, of the wrong kind."""
    record = json.loads(json.dumps(record))
    holder = record
    while True:
        key = random.choice([*holder] if isinstance(holder, dict) else range(len(holder)))
        if not (holder[key] and isinstance(holder[key], dict | list)) or random.random() < 0.15:
            holder[key] = random.choice([None, "", "x", -3, 1e9, 10**12, [], [1], {}, {"a": 1}, True, "@prof", "1/0"])
            return record
        holder = holder[key]


def test_a_garbled_actor_is_read_or_refused():
    random, record = Random(1), paladin(6, trinket("Ring", ("system.attributes.ac.bonus", ADD, "1")))
    record["system"]["attributes"]["hp"]["max"] = 50
    readings = [read_paste(json.dumps(garbled(record | {"type": kind}, random))) for kind in ["character", "npc"] * 150]
    assert sum(len(each.creatures) for each in readings) > 100
    assert sum(len(each.refused) for each in readings) > 10


def test_an_imported_character_levels_up_unless_it_is_beyond_the_srd(data):
    (krusk,) = read_side([str(data / "foundry/characters-2024/krusk.json")])
    raised = levelled_up(krusk)
    assert (raised.level, raised.hp, raised.ac) == (6, 44 + 6 + 2, 21)
    assert "aura of protection" in raised.traits
    with pytest.raises(BucklerError, match="Level Krusk up in Foundry"):
        levelled_up(krusk.edited(source="Foundry: paladin 5 (Oath of Vengeance)"))


def test_a_rage_that_was_left_on_is_not_in_the_figures():
    raging = effect(("system.bonuses.mwak.damage", ADD, "+2"), ("system.traits.dr.value", ADD, "slashing"))
    items = (class_("Barbarian", 3, 12), item("Rage", "feat", uses={"max": 3}), weapon("Maul", 12, "bludgeoning"))
    assert read(actor(*items, effects=[raging | {"name": "Rage", "transfer": False}])) == read(actor(*items))


@pytest.mark.parametrize(
    "added",
    [
        '[["2d6", "fire"]]',
        [["2d6", "fire"]],
        (part := {"number": 2, "denomination": 6, "types": ["fire"]}),
        json.dumps(part),
    ],
)
def test_an_enchantments_damage_in_each_form(added):
    ablaze = effect(("system.damage.parts", ADD, added), type="enchantment", origin="Compendium.x.Item.y")
    (attack,) = read(actor(class_("Fighter", 1, 10), weapon("Maul", 12, "bludgeoning", "martialM", ablaze))).attacks
    assert [(str(each.damage), each.damage_type) for each in attack.riders] == [("2d6", "fire")]


def test_an_item_may_raise_proficiency_and_one_that_does_what_is_not_read_is_named():
    alert = armor("Wary Shield", "shield", 2, properties=["mgc"])
    alert["effects"] = [effect(("system.attributes.init.roll.mode", ADD, "1"))]
    cruel = weapon("Cruel Maul", 12, "bludgeoning", properties=["mgc"])
    cruel["system"]["activities"]["a"]["damage"]["critical"] = {"bonus": "7"}
    creature = read(
        actor(class_("Fighter", 1, 10), trinket("Stone", ("system.attributes.prof", ADD, "1")), alert, cruel)
    )
    assert creature.attacks[0].bonus == 3 + 2 + 1
    assert creature.not_modelled == ("item: Wary Shield", "item: Cruel Maul")
