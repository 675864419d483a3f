"""The bundled 5e creatures, against independent copies of the SRD and in fights."""

import json
import re

import pytest

import buckler
from buckler.creatures.derived import armor_parts, attacks_in, proficiency_of
from buckler.creatures.spells import not_modelled
from buckler.creatures.terms import DAMAGE_TYPES
from buckler.dice import parse_dice
from buckler.library import starter

EVERYONE = starter.creatures("5e")
MONSTERS = [creature for creature in EVERYONE if not creature.is_character]
CHARACTERS = [creature for creature in EVERYONE if creature.is_character]
SYSTEMS = ("classic", "orc", "weapon-class", "percentile")
ABILITIES = ("strength", "dexterity", "constitution", "intelligence", "wisdom", "charisma")
FORMS = {"Werewolf": "Werewolf, Hybrid Form", "Vampire": "Vampire, Vampire Form"}
# Abilities that are in a monster's figures, or that have nothing to do with fighting.
UNLISTED = re.compile("multiattack|spellcasting|brute|keen .*|amphibious|hold breath")

each_monster = pytest.mark.parametrize("monster", MONSTERS, ids=lambda creature: creature.name)
each_character = pytest.mark.parametrize("character", CHARACTERS, ids=lambda creature: creature.name)


@pytest.fixture(scope="module")
def srd(data):
    monsters = json.loads((data / "5e-database" / "2014" / "5e-SRD-Monsters.json").read_text("utf-8"))
    return {monster["name"]: monster for monster in monsters}


@pytest.fixture(scope="module")
def second_copy(data):
    """For hit points and AC: the first differs from this one on the basilisk, cult fanatic and lizardfolk."""
    monsters = json.loads((data / "5etools-format" / "srd.json").read_text("utf-8"))["monster"]
    return {monster["name"]: monster for monster in monsters}


@pytest.fixture
def book(srd, monster):
    return srd[FORMS.get(monster.name, monster.name)]


def plain(name):
    return re.sub(r" \(.*", "", name).lower()


def abilities_in(book):
    kinds = ("special_abilities", "actions", "reactions", "legendary_actions")
    return [ability for kind in kinds for ability in book.get(kind, [])]


def figures_in(ability):
    """The rolls with their damage types, and the DCs, in its prose."""
    rolls = re.findall(r"\((\d+d\d+(?: ?[+-] ?\d+)?)\) (\w+) damage", ability["desc"])
    dcs = re.findall(r"DC (\d+)", ability["desc"])
    return [(parse_dice(dice), kind) for dice, kind in rolls], set(map(int, dcs))


def test_the_bestiary_spans_the_levels_of_play():
    challenges = {monster.challenge for monster in MONSTERS}
    assert len(MONSTERS) >= 60
    assert challenges >= {1 / 8, 1 / 4, 1 / 2, *range(1, 12), 17}


@each_monster
def test_a_monster_is_found_by_name_and_adds_up(monster):
    assert starter.named(monster.name, "5e") == [monster]
    assert monster.hp == int(monster.hp_dice.mean)
    assert armor_parts(monster).other == 0 or "armor" in monster.inferred
    assert not any("did you mean" in gap or "no slot" in gap for gap in not_modelled(monster))


@each_monster
def test_its_hit_points_and_ac_are_the_srds(monster, second_copy):
    book = second_copy[monster.name]
    assert (monster.hp, monster.hp_dice) == (book["hp"]["average"], parse_dice(book["hp"]["formula"]))
    ac = book["ac"][-1 if monster.name == "Werewolf" else 0]  # its last is for the hybrid form
    assert monster.ac == (ac["ac"] if isinstance(ac, dict) else ac)


@each_monster
def test_its_figures_are_the_srds(monster, book):
    assert (monster.size, monster.type) == (book["size"].lower(), book["type"])
    assert (monster.challenge, monster.hit_dice) == (book["challenge_rating"], int(book["hit_dice"].split("d")[0]))
    assert [getattr(monster, ability) for ability in ABILITIES] == [book[ability] for ability in ABILITIES]
    skills = {entry["proficiency"]["index"]: entry["value"] for entry in book["proficiencies"]}
    assert monster.saves == {name[-3:]: bonus for name, bonus in skills.items() if name.startswith("saving-throw")}


@each_monster
def test_its_defences_are_the_srds(monster, book):
    for ours, theirs in [("resist", "resistances"), ("immune", "immunities"), ("vulnerable", "vulnerabilities")]:
        expected = {
            "nonmagical " * ("nonmagical" in entry) + kind
            for entry in book[f"damage_{theirs}"]
            for kind in DAMAGE_TYPES
            if kind in entry
        }
        assert set(getattr(monster, ours)) == expected
    wording = " ".join(book["damage_resistances"] + book["damage_immunities"])
    assert set(monster.overcome_by) == set(re.findall("silver|adamantine", wording))

    immune = {entry["index"].replace("yzed", "ysed") for entry in book["condition_immunities"]}
    assert set(monster.condition_immune) - {"asleep"} == immune - {"deafened", "exhaustion", "unconscious"}
    if monster.type != "undead":  # whom sleep spares anyway
        assert ("asleep" in monster.condition_immune) == bool(immune & {"charmed", "unconscious"})


@each_monster
def test_its_attacks_are_the_srds(monster, book):
    theirs = {plain(action["name"]): action for action in book["actions"]}
    for attack in monster.attacks:
        action = theirs[attack.name]
        rolls, dcs = figures_in(action)
        assert attack.bonus == int(re.search(r"([+-]\d+) to hit", action["desc"])[1])
        assert (attack.damage, attack.damage_type) in rolls
        for rider in attack.riders:
            if rider.when == "always":
                assert rider.damage is None or (rider.damage, rider.damage_type) in rolls
                assert rider.dc is None or rider.dc in dcs or not rider.first_save


@each_monster
def test_its_breaths_and_other_saves_are_the_srds(monster, book):
    theirs = {plain(ability["name"]): ability for ability in abilities_in(book)}
    for action in monster.actions:
        if action.save:
            ability = theirs[action.name]
            rolls, dcs = figures_in(ability)
            assert action.dc in dcs
            assert f"dc {action.dc} {action.save}" in ability["desc"].lower()
            assert action.damage is None or (action.damage, action.damage_type) in rolls
            assert action.recharge == ability.get("usage", {}).get("min_value", 0)


@each_monster
def test_its_routine_has_as_many_attacks_as_the_srds(monster, book):
    prose = next((action["desc"] for action in book["actions"] if action["name"] == "Multiattack"), "")
    stated = re.search(r"makes (two|three)\b", prose)
    expected = {"Veteran": 3, "Hydra": 5}.get(monster.name) or (2 + (stated[1] == "three") if stated else 1)
    assert sum(attack.count for attack in monster.attacks) == expected


@each_monster
def test_no_ability_is_dropped_in_silence(monster, book):
    riders = [rider.name for attack in monster.attacks for rider in attack.riders]
    modelled = {
        *(part.name for part in (*monster.attacks, *monster.actions, *monster.features)),
        *riders,
        *monster.traits,
    }
    modelled |= {key.replace("_", " ") for key in ("regeneration", "legendary_resistance") if getattr(monster, key)}
    modelled |= {"parry"} if monster.parry_reaction else set()
    owned_up = {plain(entry.partition(": ")[2]) for entry in (*monster.not_modelled, *monster.no_effect)}
    names = {plain(ability["name"]) for ability in abilities_in(book)}
    assert not {name for name in names - modelled - owned_up if not UNLISTED.fullmatch(name)}


@each_monster
def test_its_spells_are_the_srds(monster, book):
    casting = next((ability["spellcasting"] for ability in abilities_in(book) if "spellcasting" in ability), {})
    assert set(monster.spells) == {spell["name"].lower() for spell in casting.get("spells", [])}
    assert list(monster.slots) == list(casting.get("slots", {}).values())
    ours = (monster.caster_level, monster.spell_dc, monster.spell_attack)
    assert ours == (casting.get("level"), casting.get("dc"), casting.get("modifier"))


@pytest.mark.parametrize("rules", SYSTEMS)
@each_monster
def test_a_monster_fights_to_an_end(monster, rules):
    played = buckler.narrate([monster], "party-10" if monster.challenge > 5 else "party-3", rules, seed=1)
    assert played.winner is not None


@pytest.mark.parametrize("rules", SYSTEMS)
@pytest.mark.parametrize("level", [1, 3, 5, 10])
def test_a_party_beats_a_kobold_and_loses_to_dragons(level, rules):
    assert buckler.narrate(f"party-{level}", "kobold", rules, seed=1).winner == 0
    assert buckler.narrate(f"party-{level}", "3 adult red dragon", rules, seed=1).winner == 1


@each_character
def test_a_character_follows_the_rules_for_its_class(character):
    level, proficiency = character.level, 2 + (character.level - 1) // 4
    die = {"fighter": 10, "cleric": 8, "rogue": 8, "wizard": 6}[character.class_]
    bonus = {ability[:3]: (getattr(character, ability) - 10) // 2 for ability in ABILITIES}
    assert proficiency_of(character) == proficiency
    assert character.hp == die + (level - 1) * (die // 2 + 1) + level * bonus["con"]
    assert character.saves == {save: proficiency + bonus[save] for save in character.saves}
    mage_armor = character.class_ == "wizard" and level > 1
    assert armor_parts(character).other == 3 * mage_armor

    weapon = character.attacks[0]
    assert weapon.bonus == proficiency + max(bonus["str"], bonus["dex"]) + weapon.magic
    if character.class_ == "fighter":
        assert weapon.count == (2 if level >= 5 else 1)
        assert all(len(attacks_in(action, character)) in (0, weapon.count) for action in character.actions)
    elif character.class_ == "rogue":
        assert weapon.riders[0].damage == parse_dice(f"{(level + 1) // 2}d6")
    else:
        first, *higher = {1: [2], 3: [4, 2], 5: [4, 3, 2], 10: [4, 3, 3, 3, 2]}[level]
        assert character.slots == (first - mage_armor, *higher)
        assert character.spell_attack == character.spell_dc - 8 == proficiency + max(bonus["int"], bonus["wis"])
    assert not any("did you mean" in gap or "no slot" in gap for gap in not_modelled(character))
