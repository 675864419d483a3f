"""Making a character: by name, by the command, and with choices."""

import random
import tomllib

import pytest
from typer.testing import CliRunner

import buckler
from buckler.cli.app import app
from buckler.creatures import Creature
from buckler.errors import BucklerError
from buckler.lab.edits import edited
from buckler.library import candidates, find, read_side
from buckler.library.builder import build_character
from buckler.library.export import as_csv
from buckler.library.progression import classes_of, options_of
from buckler.readers import read_bytes
from buckler.rulesets import SYSTEM_NAMES


def test_any_class_and_level_has_a_name():
    assert find("paladin-6") == find("Level 6 Paladin") == [build_character("paladin", 6)]
    assert [each.name for each in find("party-7")] == ["Fighter 7", "Cleric 7", "Rogue 7", "Wizard 7"]
    assert [each.name for each in read_side(["2 monk-3"])] == ["Monk 3"] * 2
    assert find("fighter-5")[0].source != build_character("fighter", 5).source  # the bundled one comes first
    with pytest.raises(BucklerError, match="no creature or file"):
        find("paladin-21")


@pytest.mark.parametrize(("typed", "name"), [("2 monk 6", "Monk 6"), ("party 7", "party-7"), ("rogue 5", "Rogue 5")])
def test_a_search_offers_one_once(typed, name):
    offered = [entry.name for entry in candidates(typed, only=True)[1]]
    assert (offered[0], offered.count(name)) == (name, 1)


def test_a_sweep_of_its_level_builds_it_again():
    assert edited(build_character("monk", 2), "level", "9") == build_character("monk", 9)


def test_a_class_and_level_alone_give_nothing():
    assert Creature.read({"name": "A", "class": "barbarian", "level": 9, "hp": 9}).traits == ()


def test_new_writes_a_file_that_reads_back():
    words = ["new", "Druid", "8", "--species", "Half Orc", "--scores", "WIS 19, con=16", "--spell", "Moonbeam, wish"]
    written = Creature.read(tomllib.loads(CliRunner().invoke(app, words).stdout))
    assert written == build_character(
        "druid", 8, species="half-orc", scores={"wis": 19, "con": 16}, spells=["moonbeam", "wish"]
    )
    assert (written.hp, written.spell_dc, written.forms[0].hp) == (8 + 7 * 5 + 8 * 3, 15, 34)


@pytest.mark.parametrize(
    ("name", "level", "keys", "ac", "damage"),
    [
        ("fighter", 1, {"weapons": ["+1 Great Sword"]}, 16, ["2d6+4"]),
        ("fighter", 1, {"weapons": ["longsword"], "shield": False, "options": ["defense"]}, 17, ["1d10+3"]),
        ("fighter", 1, {"weapons": ["scimitar", "handaxe"]}, 16, ["1d6+3", "1d6+3"]),
        ("rogue", 1, {"weapons": ["scimitar", "dagger"]}, 14, ["1d6+3", "1d4"]),
        ("barbarian", 1, {"weapons": ["battleaxe"], "shield": True}, 16, ["1d8+3"]),
        ("monk", 11, {"weapons": ["dagger"]}, 17, ["1d8+5", "1d8+5"]),
        ("monk", 1, {"weapons": ["unarmed strike"], "armor": "leather"}, 14, ["2"]),
        ("sorcerer", 1, {}, 15, ["1d4+2"]),
        ("wizard", 1, {"spells": ["sleep"]}, 12, ["1d4+2"]),
    ],
)
def test_gear(name, level, keys, ac, damage):
    character = build_character(name, level, **keys)
    assert (character.ac, [str(attack.damage) for attack in character.attacks]) == (ac, damage)


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"class_": "paldin"}, "Did you mean 'paladin'"),
        ({"level": 0}, "from 1 to 20"),
        ({"species": "orc"}, "not a known species"),
        ({"species": "half-orc", "edition": "2024"}, "not a known species"),
        ({"background": "sage"}, "add --edition 2024"),
        ({"background": "pirate", "edition": "2024"}, "not a known background"),
        ({"options": ["boon of fate"], "edition": "2024"}, "needs level 19"),
        ({"scores": {"str": 99}}, "from 1 to 30"),
        ({"scores": {"luck": 9}}, "not a known ability"),
        ({"weapons": ["maul"], "shield": True}, "takes both hands"),
        ({"weapons": ["lightsabre"]}, "not a known weapon"),
        ({"armor": "tinfoil"}, "not a known suit"),
        ({"options": ["archery", "defense"]}, "has 1 to choose, not 2"),
        ({"class_": "warlock", "options": ["lifedrinker"]}, "needs level 12"),
        ({"edition": "old-school", "level": 15}, "from 1 to 14"),
    ],
)
def test_bad_choices_are_named(keys, message):
    with pytest.raises(BucklerError, match=message):
        build_character(**{"class_": "fighter", "level": 3} | keys)


@pytest.mark.parametrize("name", classes_of("5e"))
@pytest.mark.parametrize("edition", ["5e", "2024"])
def test_any_build_fights_under_every_system(edition, name):
    dice, choices = random.Random(name), classes_of(edition)[name].choices.values()
    for system in SYSTEM_NAMES:
        level = dice.randint(15, 20) if system == "orc" else dice.randint(1, 14)
        character = build_character(
            name, level, edition=edition, species=dice.choice(list(options_of(edition).species)),
            scores={each: dice.randint(3, 20) for each in dice.sample(["str", "dex", "con", "wis", "cha"], 2)},
            options=[dice.choice(each.among) for each in choices if level >= 15],
        )  # fmt: skip
        assert buckler.narrate([character, "guard"], ["mage", "ghoul", "ogre"], system, seed=level).rounds


@pytest.mark.parametrize("edition", ["5e", "2024"])
def test_built_characters_read_back_from_a_spreadsheet(edition):
    party = [build_character(name, 11, edition=edition) for name in classes_of(edition)]
    assert read_bytes(as_csv(party).encode(), "party.csv").creatures == party
