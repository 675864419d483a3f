"""What the game master rules by hand has the results that it would have had in play."""

import pytest
from scripted import creature
from table.seated import Seated, hero

from buckler import library
from buckler.table.figures import figures_of
from buckler.table.views import conditions_of, master_view, players_view

PINCER = {"name": "pincer", "bonus": 5, "damage": "1", "rider": [{"conditions": "grappled", "held": True, "rounds": 5}]}
CRAB = creature("Crab", attack=[PINCER])
DOWNINGS = [{"status": "dying"}, {"status": "stable"}, {"figures": {"hit points": 0}}]


def borne(table, name):
    return [each["name"] for each in conditions_of(table.campaign.live, table.id(name))]


def test_like_holds_name_their_sources_and_end_one_at_a_time():
    table = Seated([hero()], [CRAB, CRAB])
    table.do("begin")
    for crab in ("Crab #1", "Crab #2"):
        table.attack(crab, "Aldric", hit_for=1)
    table.do("overrule", who="Aldric", figures={"rounds grappled by Crab #1": 2})
    texts = [each["text"] for each in master_view(table.campaign)["seats"][0]["conditions"]]
    assert texts == ["grappled by Crab #1 · 2 rounds", "grappled by Crab #2 · 5 rounds"]
    assert "Crab" not in str(players_view(table.campaign)["seats"][0])
    table.do("cure", who="Aldric", name="grappled by Crab #1")
    assert borne(table, "Aldric") == ["grappled by Crab #2"]


def test_any_effect_names_its_source_while_another_looks_like_it():
    def poisoner(name, move):
        return creature(name, action=[{"name": move, "conditions": "poisoned", "rounds": 3}])

    table = Seated([hero()], [poisoner("Asp", "spit"), poisoner("Toad", "slime")])
    table.do("begin")
    table.attack("Asp", "Aldric", move="spit")
    assert borne(table, "Aldric") == ["poisoned"]
    table.attack("Toad", "Aldric", move="slime")
    assert borne(table, "Aldric") == ["poisoned by Asp", "poisoned by Toad"]
    assert "rounds poisoned by Toad" in figures_of(table.campaign.live, table["Aldric"])


def test_like_effects_from_one_source_end_one_at_a_time():
    moves = [{"name": move, "conditions": "poisoned", "rounds": 3} for move in ("spit", "slime")]
    table = Seated([hero()], [creature("Toad", action=moves)])
    table.do("begin")
    for move in moves:
        table.attack("Toad", "Aldric", move=move["name"])
    assert borne(table, "Aldric") == ["poisoned by Toad (spit)", "poisoned by Toad (slime)"]
    table.do("cure", who="Aldric", name="poisoned by Toad (spit)")
    assert borne(table, "Aldric") == ["poisoned"]


@pytest.mark.parametrize("ruling", DOWNINGS, ids=str)
def test_one_who_is_ruled_down_stops_raging(ruling):
    table = Seated([hero("Bea"), library.find("barbarian 3")[0].edited(name="Ulf")], [CRAB])
    table.do("begin")
    table.attack("Ulf", "Ulf", move="rage")
    assert borne(table, "Ulf") == ["under rage"]
    table.do("overrule", who="Ulf", **ruling)
    assert borne(table, "Ulf") == []


def test_dropping_and_dying_are_each_heard_once():
    features = [{"name": event, "on": event, "do": {"say": f"Heard: {event}"}} for event in ("drops", "dies")]
    table = Seated([hero(feature=features), hero("Bea")], [CRAB])
    table.do("begin")
    for status in ("dying", "stable", "dying", "dead", "dead", "stable"):
        table.do("overrule", who="Aldric", status=status)
    assert [line.arithmetic for line in table.campaign.log() if line.text == "Heard"] == ["drops", "dies"]


@pytest.mark.parametrize("ruling", [*DOWNINGS, {"status": "dead"}, {"status": "fled"}], ids=str)
def test_one_who_is_ruled_out_lets_go_of_its_spell_and_its_hold(ruling):
    table = Seated([hero("Maud", slots=[2], spells=["bless"], attack=[PINCER]), hero()], [CRAB])
    table.do("begin")
    table.attack("Maud", "Aldric", move="bless")
    table.attack("Maud", "Crab", hit_for=1)
    assert (borne(table, "Aldric"), borne(table, "Crab")) == (["under bless"], ["grappled by Maud"])
    table.do("overrule", who="Maud", **ruling)
    assert (borne(table, "Aldric"), borne(table, "Crab"), table["Maud"].concentrating) == ([], [], 0)


@pytest.mark.parametrize("ruling", DOWNINGS, ids=str)
def test_a_druid_who_is_ruled_down_has_its_own_shape_again(ruling):
    table = Seated([hero(), library.find("druid 6")[0].edited(name="Fern")], [CRAB])
    table.attack("Fern", "Fern", move="wild shape (black bear)")
    table.do("overrule", who="Fern", **ruling)
    assert (borne(table, "Fern"), table["Fern"].form.creature.name, table["Fern"].temp_hp) == ([], "Fern", 0)
