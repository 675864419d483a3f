"""Totals, "hit for", "extra" and "half"."""

from random import Random

import pytest
from scripted import creature
from table.seated import Seated, hero

from buckler import library
from buckler.errors import BucklerError
from buckler.rulesets import SYSTEM_NAMES
from buckler.table.views import master_view

OGRE = creature("Ogre", hp=99, ac=15)
SWORD = {"name": "sword", "bonus": 5, "damage": "1d8+3"}


def say(table, *texts):
    for text in texts:
        table.campaign.answer(text, rules=True)


def bonuses(table):
    return {each["name"]: each["bonus"] for each in master_view(table.campaign)["prompts"]}


def test_a_total_and_a_face_are_never_confused():
    table = Seated([hero(attack=[SWORD])], [OGRE], typed=True)
    table.attack("Aldric", "Ogre")
    for text, why in (
        ("25", "d20 cannot show 25"),
        ("=26", "comes to 6 to 25"),
        ("=5", "6 to 25"),
        ("=1 2", "one num"),
    ):
        with pytest.raises(BucklerError, match=why):
            say(table, text)
    say(table, "=14")
    assert "Aldric misses Ogre with sword: d20 [9] + 5 = 14" in table.text
    table.attack("Aldric", "Ogre", bonus=2)
    say(table, "total 27", "= 12")
    assert "d20 [20] + 7 = 27" in table.text
    assert "Critical damage 12: 2d8 [9] + 3" in table.text


@pytest.mark.parametrize("rules", SYSTEM_NAMES)
def test_the_bonus_offered_is_the_one_that_the_log_then_adds(rules):
    foes = library.read_side(["young green dragon", "2 ogre"])
    table, chance, checked = Seated(library.find("party-5"), foes, rules, True, "individual"), Random(1), 0
    table.do("begin")
    for _ in range(150):
        if not (prompt := master_view(table.campaign)["prompt"]):
            if table.campaign.live.fight.over:
                break
            table.do("play")
        elif prompt["bonus"]:
            told, dice = len(table.text), chance.randint(prompt["lowest"] + 1, prompt["highest"])
            say(table, f"={dice + prompt['bonus']}")
            assert f"[{dice}] {'-+'[prompt['bonus'] > 0]} {abs(prompt['bonus'])}" in table.text[told:]
            checked += 1
        else:
            say(table, "")
    assert checked > 15


def test_a_total_is_not_offered_while_its_bonus_hangs_on_another_die():
    party = [hero("Maud", slots=[1], spells=["bless"], saves={"dex": 1}), hero(saves={"dex": 2}), hero("Bea", dex=18)]
    table = Seated(party, [OGRE])
    table.attack("Maud", "Aldric", move="bless")
    table.do("dice", side="party", typed=["saves"])
    table.do(
        "improvise", targets=["Maud", "Aldric", "Bea"], action={"name": "x", "damage": "4", "save": "dex", "dc": 12}
    )
    assert bonuses(table) == {"Maud": 1, "Aldric": None, "Bea": 4}
    with pytest.raises(BucklerError, match="cannot tell yet"):
        table.campaign.answer("=12", who=table.id("Aldric"))
    say(table, "=12")
    assert bonuses(table)["Aldric"] in (3, 4, 5, 6)


def test_dice_of_two_kinds_take_no_total():
    table = Seated([hero(attack=[SWORD | {"damage": "1d8+1d6+3"}])], [OGRE], typed=True)
    table.attack("Aldric", "Ogre")
    for text in ("15", "4"):
        say(table, text)
        assert bonuses(table) == {"Aldric": None}


@pytest.mark.parametrize(
    ("rules", "armor", "lost"),
    [("classic", [], 14), ("weapon-class", [], 14), ("orc", ["9"], 5), ("percentile", [], 3 * (2 * 14 + 11) // 20)],
)
def test_a_called_hit_skips_the_roll_and_still_meets_armor(rules, armor, lost):
    table = Seated([hero(armor="chain mail", ac=16)], [OGRE.edited(hp=9)], rules, typed=True)
    table.attack("Ogre", "Aldric")
    say(table, "Hit for 14", *armor)
    assert (table.asked, table["Aldric"].hp, table["Ogre"].borne) == (None, 30 - lost, [])


def test_a_called_hit_still_spends_a_smite_meets_resistance_and_has_its_rider():
    rider = {"save": "con", "dc": 30, "damage": "1d4", "damage_type": "poison"}
    paladin = hero(traits=["divine smite"], slots=[1], attack=[SWORD | {"rider": [rider]}])
    table = Seated([paladin], [OGRE.edited(resist=["radiant", "slashing"])], typed=True)
    table.attack("Aldric", "Ogre", "Aldric, divine smite: level 1 slot", "Aldric, damage 1d4: 3", hit_for=20)
    assert (table["Ogre"].hp, table["Aldric"].slots) == (99 - 10 - 3, [0, 0])
    assert "d8" not in table.text


@pytest.mark.parametrize(
    ("said", "lost"), [(["5 extra 4"], 12), (["=8 half"], 4), (["half 5"], 4), (["5, extra 2d6, half", "7"], 7)]
)
def test_extra_and_half_on_a_blow(said, lost):
    table = Seated([hero(attack=[SWORD])], [OGRE], typed=True)
    table.attack("Aldric", "Ogre")
    say(table, "15", *said)
    assert (table.asked, table["Ogre"].hp, table.text.count("hits Ogre")) == (None, 99 - lost, 1)


def test_extra_is_rolled_once_for_a_whole_blast_and_only_the_game_master_calls_it():
    table = Seated([hero(action=[{"name": "blast", "damage": "2d6", "targets": 2}])], [OGRE] * 2, typed=True)
    table.do("use", who="Aldric", move="blast", targets=["Ogre #1", "Ogre #2"])
    with pytest.raises(BucklerError, match="not a roll"):
        table.campaign.answer("7 extra 50")
    for text, why in (("hit for 3", "attack roll"), ("7 extra", "how much"), ("7 extra lots", "not a dice")):
        with pytest.raises(BucklerError, match=why):
            say(table, text)
    say(table, "7 extra 1d4", "3")
    assert (table["Ogre #1"].hp, table["Ogre #2"].hp) == (89, 89)
