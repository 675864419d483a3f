"""A result warns when much of a side is left out, and only then."""

import json

import pytest
from scripted import creature

import buckler
from buckler.creatures.omissions import never_used, understated
from buckler.library import read_side

SPARE = ["trait: Darkvision", "trait: Flight (fly 60 ft.)", "trait: Blindsight (30 ft.)", "trait: Sunlight Sensitivity"]
STARE = {"not_modelled": ["action: Stare"], "text": {"Stare": "A DC 14 Wisdom saving throw, or it turns to stone."}}


def warned(first, second):
    return [side.side for side in understated(first, second)]


@pytest.mark.parametrize("edition", ["5e", "3.5", "old-school"])
@pytest.mark.parametrize("level", [1, 3, 5, 10])
def test_an_ordinary_fight_has_no_warning(edition, level):
    for foes in ("4 goblin", "ogre", "troll", "wyvern", "2 ghoul", "hill giant", "6 kobold"):
        assert warned(read_side(f"party-{level}", edition), read_side(foes, edition)) == [], foes


def test_senses_movement_and_wards_against_conditions_are_no_cause():
    text = {"Two Heads": "It has advantage on saving throws against being charmed or stunned."}
    assert warned([creature("Bat", not_modelled=[*SPARE, "trait: Two Heads"], text=text)], read_side("orc")) == []


def test_a_creature_counts_by_its_part_in_its_side():
    starer, ogres = creature("Starer", hp=30, **STARE), read_side("4 ogre")
    assert warned(ogres, [starer]) == [1]
    assert warned(ogres, [starer, *ogres]) == []


def test_a_table_whose_records_have_no_features_or_spells_is_warned_of():
    party = [creature(name, **{"class": name, "level": 6}) for name in ("paladin", "barbarian", "warlock", "druid")]
    (side,) = understated(party, read_side("troll"))
    assert side.missing["paladin"] == ["no class features on its record"]
    assert side.missing["druid"] == ["no spells on its record"]
    assert "much of the party's strength" in side.text
    assert warned(read_side(["paladin-6", "barbarian-6", "warlock-6", "druid-6"]), read_side("troll")) == []


def test_every_result_has_it(cli, tmp_path):
    starer = creature("Starer", **STARE)
    (path := tmp_path / "starer.json").write_text(json.dumps(starer.written()))
    for run in (buckler.simulate, buckler.odds, buckler.narrate):
        assert [(side.side, side.missing) for side in run("orc", starer).understated] == [(1, {"Starer": ["Stare"]})]
    for command in ("sim", "compare", "odds", "fight"):
        assert "This leaves out much of the second side's strength" in cli(command, "orc", "vs", path)[1]
        result = json.loads(cli(command, "orc", "vs", path, "--json")[1])
        assert (result[0] if command == "compare" else result)["understated"][0]["side"] == 1


def test_what_tactics_never_use_is_named_and_counts_towards_the_warning():
    wards = ["barkskin", "sanctuary", "protection from energy", "dispel magic"]
    priest = creature("Priest", slots=[2, 2, 2], spells=[*wards, "fog cloud"])
    assert never_used(priest) == wards
    assert never_used(priest.edited(spells=["fireball", "spiritual weapon"])) == []
    assert understated([priest.edited(spells=wards)], [creature()])[0].missing == {"Priest": ["4 spells"]}


@pytest.mark.parametrize(("cures", "taken"), [("asleep", True), ("charmed", True), ("dazed", True), ("prone", False)])
def test_a_cure_is_never_used_only_if_it_frees_nobody(cures, taken):
    nurse = creature(condition={"dazed": {"flags": "no actions"}}, action={"name": "shake", "cures": cures})
    assert never_used(nurse) == ([] if taken else ["shake"])


@pytest.mark.parametrize(
    ("name", "words", "sides"),
    [
        ("Weakness", "Its victim takes 2d8 points of Strength damage.", [0]),
        ("Poison", "Causes death in 1 turn.", [0]),
        ("Sunlight Weakness", "In sunlight it takes 1d6 points of Strength damage.", []),
    ],
)
def test_an_attack_on_strength_or_life_is_much_and_a_drawback_is_not(name, words, sides):
    assert warned([creature(not_modelled=[f"trait: {name}"], text={name: words})], read_side("orc")) == sides


def test_a_legendary_action_with_none_to_spend_is_never_used():
    tail = {"name": "tail", "cost": "legendary", "damage": "1d6"}
    assert [never_used(creature(action=tail, legendary_actions=n)) for n in (0, 1)] == [["tail"], []]
