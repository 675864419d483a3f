"""Mobs, switches, pips, the dice box, lairs and a creature's text."""

import re

import pytest
from scripted import creature
from table.seated import Seated, hero

from buckler import library
from buckler.errors import BucklerError
from buckler.table.stat_text import stat_text
from buckler.table.views import master_view, players_view

RAT = creature("Rat", attack=[{"name": "bite", "bonus": 30, "damage": "3", "count": 2}])


def shown(table, name):
    return next(seat for seat in master_view(table.campaign)["seats"] if seat["name"] == name)


def test_a_mob_shares_out_its_targets_and_each_has_one_turn():
    table = Seated([hero(), hero("Bea")], [RAT, creature("Wolf"), RAT, RAT, RAT])
    table.do("inflict", targets=["Rat #4"], name="stunned")
    table.do("begin")
    table.turns(2)
    table.do("mob", move="bite", targets=["Aldric", "Bea"])
    attacks = re.findall(r"Rat #(\d) \w+ (\w+) with bite", table.text)
    assert attacks == [("1", "Aldric")] * 2 + [("2", "Bea")] * 2 + [("3", "Aldric")] * 2
    assert [table.turn, *table.turns(2)] == ["Wolf", "Rat #4", "Aldric"]
    with pytest.raises(BucklerError, match="two or more"):
        table.do("mob", move="bite", targets=["Bea"])


def test_a_mob_stops_when_its_target_drops_and_asks_each_defence():
    table = Seated([hero(hp=8), hero("Bea")], [RAT] * 3, "orc")
    table.do("begin")
    table.turns(2)
    table.do("mob", *["Aldric, defence: no defence"] * 3, move="bite", targets=["Aldric"])
    assert (table.turn, shown(table, "Aldric")["status"], shown(table, "Rat #2")["moves"][0]["left"]) == (
        "Rat #2", "dying", 1,
    )  # fmt: skip


def test_what_a_creature_keeps_up_can_be_switched_off():
    caster = hero("Maud", slots=[2, 1], spells=["bless"])
    table = Seated([hero(traits=["rage"]), caster], [RAT])
    table.attack("Aldric", "Aldric", move="rage")
    table.do("use", who="Maud", move="bless", targets=["Aldric", "Maud"])
    assert [shown(table, name)["keeps_up"] for name in ("Aldric", "Maud")] == [["rage"], ["bless"]]
    assert [move["name"] for move in shown(table, "Aldric")["moves"] if move["switch"] and move["running"]] == ["rage"]
    table.do("stop", who="Maud", name="bless")
    table.do("stop", who="Aldric", name="rage")
    assert shown(table, "Aldric")["conditions"] == shown(table, "Maud")["conditions"] == []


def test_always_takes_the_lowest_slot_that_is_left():
    table = Seated([hero(traits=["divine smite"], slots=[1, 1])], [creature("Ogre", hp=999)])
    table.attack("Aldric", "Ogre", hit_for=9)
    table.campaign.answer("level 1 slot", always=True)
    assert shown(table, "Aldric")["standing"] == {"divine smite": "always"}
    for _ in range(2):
        table.attack("Aldric", "Ogre", hit_for=9)
        assert (table.asked, table["Aldric"].slots) == (None, [0, 0, 0])


def test_pips_are_spent_and_given_back_within_their_bounds():
    table = Seated([hero(slots=[2])], [])
    table.do("count", who="Aldric", name="level 1 slots", left=0)
    assert table["Aldric"].slots == [0, 0]
    for name, left in (("level 1 slots", 3), ("hit points", 1), ("ki", 1)):
        with pytest.raises(BucklerError, match="cannot have"):
            table.do("count", who="Aldric", name=name, left=left)


def test_free_dice_are_the_game_masters_unless_shown():
    table = Seated([hero()], [], typed=True)
    table.do("roll", dice="2d6 - 1d4 + 3")
    total, a, b, c = map(int, re.search(r"rolls (\d+): 2d6 \[(\d), (\d)\] - d4 \[(\d)\] \+ 3$", table.text).groups())
    assert total == a + b - c + 3
    table.do("roll", dice="2d20kh1", about="Luck", show=True)
    assert "d20 with advantage [" in table.text
    assert [text.split()[0] for _, text in players_view(table.campaign)["log"]] == ["Aldric", "Luck"]


def test_a_lair_is_cued_from_count_twenty_until_a_character_has_seen_it():
    dragon = creature("Wyrm", not_modelled=["lair: Lair Actions"])
    table = Seated([hero(dex=20), hero("Bea"), hero("Cy")], [dragon], typed=True, order="individual")
    table.do("begin")
    for face in ("15", "12", "3", "19"):
        table.campaign.answer(face)
    cued = [(table.turn, bool(master_view(table.campaign)["cues"]), table.do("next"))[:2] for _ in range(4)]
    assert cued == [("Aldric", False), ("Wyrm", True), ("Bea", True), ("Cy", False)]


def test_a_creatures_text_has_its_dice():
    words = "Melee Weapon Attack: +5 to hit, reach 5 ft. Hit: 9 (1d12 + 3) slashing, or d4−1. DC 12, 2d0, 30-60 ft."
    text = stat_text(library.find("orc")[0].edited(text={"Greataxe": words}))
    (own,) = text["own"]
    assert "".join(piece for piece, _ in own["pieces"]) == words
    assert [dice for _, dice in own["pieces"] if dice] == ["1d20+5", "1d12+3", "1d4-1"]
    read = [(each["about"], dice) for each in text["read"] for _, dice in each["pieces"] if dice]
    assert read == [("greataxe", "1d20+5"), ("greataxe", "1d12+3"), ("javelin", "1d20+5"), ("javelin", "1d6+3")]


def test_one_press_ends_a_turn_and_plays_the_foes_but_never_a_character():
    table = Seated([hero("Ann"), hero("Bo")], [creature("Rat")] * 2)
    table.do("begin")
    table.do("play", onward=True, after_this=True)
    assert (table.scene.round, table.scene.turn, table.scene.progress) == (1, table.id("Bo"), {})
    table.do("play", onward=True, after_this=True)
    assert (table.scene.round, table.scene.turn) == (2, table.id("Ann"))
