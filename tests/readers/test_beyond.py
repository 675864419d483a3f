"""D&D Beyond's character JSON, in invented samples. The expected figures are worked out from the rules."""

import json
from random import Random

from readers.test_foundry import attacks, garbled, read

from buckler.creatures.spells import not_modelled
from buckler.readers import read_paste


def mod(kind, subject, value=None, of=0, **keys):
    return {
        "type": kind,
        "subType": subject,
        "value": value,
        "statId": None,
        "restriction": "",
        "componentId": of,
        **keys,
    }


def feature(number, name, level=1, text="<p>Words.</p>"):
    return {"definition": {"id": number, "name": name, "requiredLevel": level, "description": text}}


def class_(name, level, die, *features, subclass=None, first=True, casts=None, book=1):
    given = {"name": name, "hitDice": die, "canCastSpells": bool(casts), "spellCastingAbilityId": casts}
    return {
        "id": len(name), "level": level, "isStartingClass": first, "classFeatures": list(features),
        "definition": given | {"sources": [{"sourceId": book}]}, "subclassDefinition": subclass,
    }  # fmt: skip


def thing(name, *modifiers, equipped=True, attuned=False, **keys):
    given = {
        "id": name,
        "name": name,
        "grantedModifiers": [each | {"componentId": name} for each in modifiers],
        "magic": bool(modifiers),
        **keys,
    }
    return {"id": len(name), "equipped": equipped, "isAttuned": attuned, "quantity": 1, "definition": given}


def weapon(name, dice, harm, *modifiers, has=(), ranged=False, **keys):
    properties = [{"name": each.split("=")[0], "notes": each.partition("=")[2] or None} for each in has]
    keys = {"type": name, "categoryId": 2, "attackType": 1 + ranged, "properties": properties} | keys
    return thing(name, *modifiers, filterType="Weapon", damage={"diceString": dice}, damageType=harm, **keys)


def spell(name, level, **keys):
    return {"definition": {"name": name, "level": level}, "usesSpellSlot": True, **keys}


def character(*classes, scores=(15, 14, 13, 10, 12, 15), modifiers=None, **keys):
    data = {
        "id": 1, "name": "Oswin ", "baseHitPoints": 10, "bonusHitPoints": None, "overrideHitPoints": None,
        "stats": [{"id": number, "value": score} for number, score in enumerate(scores, 1)],
        "race": {"fullName": "Hill Dwarf", "sizeId": 4, "racialTraits": []}, "classes": list(classes), "inventory": [],
        "modifiers": {"race": [], "class": [mod("proficiency", "martial-weapons")]} | (modifiers or {}),
    }  # fmt: skip
    return {"id": 0, "success": True, "message": "Character successfully received.", "data": data | keys}


def knight():
    only_first = {"availableToMulticlass": False}
    worn = {"requiresAttunement": True}
    return character(
        class_(
            "Paladin",
            6,
            10,
            feature(1, "Proficiencies"),
            feature(2, "Vow of Ruin", 3),
            feature(3, "Later", 8),
            feature(4, "Aura of Protection", 6),
            subclass={"name": "Oath of Ruin"},
            casts=6,
        ),
        class_(
            "Sorcerer",
            3,
            6,
            feature(5, "Proficiencies"),
            feature(6, "Draconic Resilience"),
            first=False,
            casts=6,
            subclass={"name": "Draconic Bloodline"},
        ),
        baseHitPoints=10 + 5 * 6 + 3 * 4,
        modifiers={
            "race": [
                mod("bonus", "constitution-score", 2),
                mod("bonus", "hit-points-per-level", 1),
                mod("resistance", "poison"),
            ],
            "class": [
                mod("proficiency", "martial-weapons", of=1),
                mod("proficiency", "wisdom-saving-throws", of=1, **only_first),
                mod("proficiency", "constitution-saving-throws", of=5, **only_first),
                mod("bonus", "charisma-score", 1),
                mod("bonus", "charisma-score", 2, of=3),
                mod("bonus", "hit-points-per-level", 1, of=6),
                mod("bonus", "armored-armor-class", 1, of=9),
                mod("bonus", "saving-throws", of=4, statId=6),
                mod("set", "unarmored-armor-class", 3, of=6),
            ],
        },
        options={"class": [feature(9, "Defense")]},
        actions={"class": [{"componentId": 2, "limitedUse": {"maxUses": 1, "statModifierUsesId": 6, "resetType": 1}}]},
        inventory=[
            weapon(
                "Longsword, +1", "1d8", "Slashing", mod("bonus", "magic", 1), has=["Versatile=1d10"], type="Longsword"
            ),
            weapon("Club", "1d4", "Bludgeoning", categoryId=1, equipped=False),
            thing(
                "Plate, +1",
                mod("bonus", "armor-class", 1),
                armorClass=18,
                armorTypeId=3,
                baseArmorName="Plate",
                filterType="Armor",
            ),
            thing("Shield", armorClass=2, armorTypeId=4, filterType="Armor"),
            thing("Gauntlets", mod("set", "strength-score", 19, **worn), attuned=True, canAttune=True),
            thing(
                "Ring", mod("bonus", "armor-class", 1, **worn), mod("bonus", "saving-throws", 1, **worn), attuned=True
            ),
            thing("Cloak", mod("bonus", "armor-class", 1, **worn), canAttune=True),
        ],
        classSpells=[{"characterClassId": 8, "spells": [spell("Fire Bolt", 0), spell("Shield", 1)]}],
        spells={"race": [spell("Hellish Rebuke", 1, usesSpellSlot=False, limitedUse={"maxUses": 1, "resetType": 2})]},
    )


def test_a_multiclass_character_with_magic_items():
    c = read(knight())
    assert (c.name, c.edition, c.level, c.strength, c.constitution, c.charisma) == ("Oswin", "5e", 9, 19, 15, 16)
    assert c.hp == 52 + 9 * 2 + 9 + 3
    assert (c.ac, c.armor, c.shield, c.resist) == (18 + 1 + 2 + 1 + 1, "+1 full plate", 2, ("poison",))
    assert attacks(c) == "2 Longsword, +1 +9 1d8+5; 0 Club +4 1d4+4"  # the sample gives no simple weapons
    assert (c.saves["wis"], c.saves["con"]) == (1 + 4 + 1, 2 + 1)  # the aura adds its own
    assert (c.slots, c.spell_dc, c.spells, c.innate_spells) == (
        (4, 3, 3),
        15,
        ("fire bolt", "shield"),
        {"hellish rebuke": 1},
    )
    assert {"aura of protection", "sacred weapon", "font of magic"} - set(c.traits) == {"sacred weapon"}
    assert c.not_modelled == ("feature: Vow of Ruin",)
    assert [(each.most, each.per) for each in c.counters] == [("4", "short rest")]
    assert c.text["Vow of Ruin"] == "Words."


def test_a_monk_has_its_die_and_its_unarmored_defense():
    staff = weapon("Quarterstaff", "1d6", "Bludgeoning", has=["Versatile=1d8"], isMonkWeapon=True)
    modifiers = {"class": [mod("set", "unarmored-armor-class", statId=5), mod("proficiency", "quarterstaff")]}
    c = read(character(class_("Monk", 5, 8), scores=(10, 18, 12, 10, 16, 8), modifiers=modifiers, inventory=[staff]))
    assert (c.ac, c.hp) == (17, 15)
    assert attacks(c) == "2 Quarterstaff (two-handed) +7 1d8+4; 0 Quarterstaff +7 1d6+4; 0 unarmed strike +7 1d6+4"


def test_an_archer_of_2024_with_figures_typed_over():
    bow = weapon("Longbow", "1d8", "Piercing", mod("damage", "fire", dice={"diceString": "1d6"}), ranged=True)
    modifiers = {"feat": [mod("bonus", "ranged-weapon-attacks", 2, of=7)]}
    typed = [
        {"typeId": 1, "value": 19},
        {"typeId": 8, "value": "Whisper", "valueId": "7"},
        {"typeId": 10, "value": 1, "valueId": "7"},
    ]
    keys = {"inventory": [bow], "feats": [feature(7, "Archery")], "characterValues": typed, "overrideHitPoints": 33}
    c = read(character(class_("Fighter", 4, 10, book=145), modifiers=modifiers, **keys))
    assert (c.edition, c.hp, c.ac, attacks(c)) == ("2024", 33, 19, "1 Whisper +6 1d8+3 1d6")
    assert "archery" not in c.traits  # its bonus counts it


def test_a_subclass_can_cast_and_a_breath_is_an_action():
    breath = {
        "snippet": "A save takes half.",
        "componentId": 3, "activation": {"activationType": 1}, "dice": {"diceString": "3d6"}, "saveStatId": 2,
        "abilityModifierStatId": 3, "damageTypeId": 8, "range": {"aoeType": 4, "aoeSize": 30},
        "limitedUse": {"maxUses": 1, "resetType": 1},
    }  # fmt: skip
    subclass = {"name": "Rune Caster", "canCastSpells": True, "spellCastingAbilityId": 4}
    race = {"fullName": "Dragonborn", "racialTraits": [feature(3, "Breath Weapon")]}
    c = read(character(class_("Fighter", 7, 10, subclass=subclass), race=race, actions={"race": [breath]}))
    action = next(each for each in c.actions if each.name == "Breath Weapon")
    assert (str(action.damage), action.damage_type, action.dc, action.per) == ("3d6", "lightning", 12, "short rest")
    assert (c.slots, c.attacks[0].crit_range, not_modelled(c)) == ((4, 2), 20, [])


def test_each_wrapping_is_read_and_a_private_character_is_explained():
    data = knight()["data"]
    assert read(data) == read({"character": data}) == read(knight())
    private = {"id": 1, "success": False, "data": {"serverMessage": "Unauthorized Access Attempt.", "errorCode": "a1"}}
    assert "Make it public" in read_paste(json.dumps(private)).refused[0].reason


def test_a_garbled_character_is_read_or_refused():
    random = Random(1)
    readings = [read_paste(json.dumps(garbled(knight()["data"], random))) for _ in range(300)]
    assert sum(len(each.creatures) for each in readings) > 100
    assert sum(len(each.refused) for each in readings) > 10


def test_an_item_that_cannot_be_equipped_works_from_the_pack():
    charm = thing("Charm", mod("bonus", "armor-class", 1), equipped=False, attuned=True, canEquip=False)
    plain, charmed = (read(character(class_("Fighter", 1, 10), inventory=pack)) for pack in ([], [charm]))
    assert charmed.ac == plain.ac + 1
