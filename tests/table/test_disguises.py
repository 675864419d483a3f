"""Foes that are hidden from the players, or go by another name."""

import json

import pytest
from scripted import creature
from table.seated import Seated, hero

from buckler import library
from buckler.errors import BucklerError
from buckler.rulesets import SYSTEM_NAMES
from buckler.table.views import master_view, players_view

LURKER = creature("Lurker", hp=99, action=[{"name": "brace", "aim": "self", "temp_hp": 3}])


def sent(table):
    return json.dumps(players_view(table.campaign))


def test_a_hidden_foe_is_never_sent_until_it_shows_itself():
    table = Seated([hero()], [LURKER, creature("Orc")], order="individual")
    table.do("disguise", targets=["Lurker"], hidden=True)
    table.do("begin")
    lurker = table.id("Lurker")
    table.do("dice", side="party", typed=["attacks"])
    for _ in range(3):
        view = players_view(table.campaign)
        assert lurker not in (view["turn"], *view["waiting"], *(seat["id"] for seat in view["seats"]))
        table.do("next")
    table.attack("Lurker", "Lurker", move="brace")
    table.attack("Aldric", "Lurker")
    assert "sword on something unseen" in sent(table)
    table.campaign.answer("19")
    table.add("foes", LURKER)
    assert "Lurker" not in sent(table)
    table.attack("Lurker #1", "Aldric")
    assert "Lurker appears" in sent(table)
    assert "Lurker #" not in sent(table)
    table.campaign.undo()
    assert "Lurker" not in sent(table)


@pytest.mark.parametrize("rules", SYSTEM_NAMES)
def test_the_players_never_hear_a_disguised_foes_name(rules):
    foes = library.read_side(["troll", "11 goblin"])
    table = Seated([hero("Aldric", hp=900), hero("Trollbane", hp=900)], foes, rules, order="individual")
    table.do("disguise", targets=["Troll"], alias="Green thing", hidden=True)
    table.do("disguise", targets=[f"Goblin #{n}" for n in range(1, 12)], alias="Imp")
    table.do("keep", name="Bridge")
    table.do("bring", name="Bridge")
    table.do("begin")
    table.add("foes", foes[1])
    told = ""
    for _ in range(16):
        table.campaign.answer(rest=True) if table.asked else table.do("play", onward=True)
        told += sent(table)
    assert not [name for name in ("Goblin", "Troll ", 'Troll"', "Troll'") if name in told]
    assert all(name in told for name in ("Green thing appears", "Imp #11", "Imp joins the foes", "Trollbane"))


def test_what_was_told_under_an_alias_stays_so():
    table = Seated([hero()], [LURKER])
    table.do("disguise", targets=["Lurker"], alias="Old man")
    table.do("begin")
    table.attack("Lurker", "Aldric")
    table.do("disguise", targets=["Lurker"], alias="")
    view = players_view(table.campaign)
    assert view["seats"][1]["name"] == "Lurker"
    assert "Lurker" not in str(view["log"])
    with pytest.raises(BucklerError, match="Only a foe"):
        table.do("disguise", targets=["Aldric"], hidden=True)


def foes_seen(table):
    return [seat["name"] for seat in players_view(table.campaign)["seats"] if seat["side"] == "foes"]


def test_players_number_foes_as_they_meet_them():
    table = Seated([hero()], [LURKER] * 4)
    table.do("disguise", targets=["Lurker #1", "Lurker #2"], hidden=True)
    table.do("disguise", targets=["Lurker #3"], alias="Rock")
    table.do("begin")
    assert foes_seen(table) == ["Rock", "Lurker"]
    assert "#" not in sent(table)
    table.attack("Lurker #2", "Aldric")
    assert foes_seen(table) == ["Lurker #2", "Rock", "Lurker #1"]
    table.do("remove", targets=["Lurker #4"])
    table.attack("Lurker #1", "Aldric")
    assert foes_seen(table) == ["Lurker #3", "Lurker #2", "Rock"]
    assert "Lurker #3 appears" in sent(table)


def test_hiding_one_in_mid_fight_renumbers_nobody():
    table = Seated([hero()], [LURKER] * 3)
    table.do("begin")
    table.do("disguise", targets=["Lurker #1"], hidden=True)
    assert foes_seen(table) == ["Lurker #2", "Lurker #3"]


def test_a_disguised_foes_moves_are_not_named():
    hexed = {"name": "evil eye", "rounds": 3, "attack_bonus": -1}
    hag = creature("Hag", attack=[{"name": "hag claws", "bonus": 30, "damage": "1"}], action=[hexed])
    table = Seated([hero()], [hag])
    table.do("disguise", targets=["Hag"], alias="Old woman")
    table.do("begin")
    table.attack("Hag", "Aldric")
    table.attack("Hag", "Aldric", move="evil eye")
    table.attack("Aldric", "Hag")
    assert not [name for name in ("claws", "evil eye") if name in sent(table)]
    assert all(words in sent(table) for words in ("Old woman uses something", "with sword"))
    assert "hag claws" in table.text


def test_a_hidden_foes_turn_looks_like_a_neighbours():
    table = Seated([hero(), hero("Bo")], [LURKER, creature("Orc"), LURKER.edited(name="Last")])
    table.do("disguise", targets=["Lurker", "Last"], hidden=True)
    table.do("begin")
    shown = [table.do("next") or players_view(table.campaign)["turn"] for _ in range(5)]
    assert shown == [table.id(name) for name in ("Bo", "Orc", "Orc", "Orc", "Aldric")]


def test_nobody_is_offered_a_counterspell_against_the_hidden_and_one_who_counters_appears():
    table = Seated(library.read_side("wizard-9"), [*library.read_side("mage"), creature("Orc", hp=99)])
    table.do("disguise", targets=["Mage"], hidden=True)
    table.do("begin")
    table.attack("Mage", "Mage", move="greater invisibility")
    assert not table.asked and "counter" not in sent(table) and "Mage" not in sent(table)
    table.attack("Wizard 9", "Orc", move="fireball")
    assert "Mage counters the spell" in sent(table)
    assert table.id("Mage") in [seat["id"] for seat in players_view(table.campaign)["seats"]]


def test_players_are_not_told_what_stops_a_foe_regenerating():
    table = Seated([hero()], library.read_side("troll"))
    table.do("begin")
    table.do("hurt", targets=["Troll"], amount=5, damage_type="fire")
    table.do("next")
    assert "cannot regenerate" in str(master_view(table.campaign)["log"])
    assert "regenerate" not in sent(table)
