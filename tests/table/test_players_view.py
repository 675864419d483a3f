"""Monsters' numbers stay with the game master."""

import json
import re

import pytest
from scripted import creature
from table.seated import Seated, hero

from buckler import library
from buckler.rulesets import SYSTEM_NAMES
from buckler.table.views import players_view


def has_number(text):
    """Apart from the level in a spell's name."""
    return re.search(r"\d(?!\w\w\))", text)


@pytest.mark.parametrize("rules", SYSTEM_NAMES)
def test_no_number_is_told_but_of_a_character(rules):
    foes = library.read_side(["troll", "adult red dragon", "basilisk", "goblin"])
    party = [each.edited(name=each.class_, hp=400) for each in library.find("party-10")]
    table, told = Seated(party, foes, rules, order="individual", hit_points="rolled"), set()
    table.do("begin")
    for step in range(60):
        if table.asked:
            table.campaign.answer(rest=True)
        elif step == 9:
            table.do("overrule", who="Troll", figures={"hit points": 17})
        elif not table.campaign.live.fight.over:
            table.do("play")
        view = players_view(table.campaign)
        told |= {text for _, text in view["log"]}
        for seat in view["seats"]:
            assert seat["side"] == "party" or not has_number(json.dumps(seat | {"id": ""}))
    ours = (*(each.name for each in party), "Round", "Fight")
    assert len(told) > 20
    assert [text for text in told if has_number(text) and not text.startswith(ours)] == []


def test_two_monsters_that_differ_only_in_numbers_look_the_same():
    def seen(hp, ac, bonus, dc):
        bite = {"name": "bite", "bonus": bonus, "damage": "1d4", "rider": [{"save": "con", "dc": dc, "damage": "2"}]}
        table = Seated([hero()], [creature("Beast", hp=hp, ac=ac, attack=[bite])], typed=True)
        table.do("begin")
        table.attack("Aldric", "Beast", "Aldric, attack 1d20: 18", "Aldric, damage 1d8: 5")
        table.attack("Beast", "Aldric", "Beast, attack 1d20: 18", "Beast, damage 1d4: 2", "Aldric, save 1d20: 1")
        return players_view(table.campaign)

    assert seen(50, 12, 3, 11) == seen(99, 17, 9, 16)


def test_foes_being_prepared_and_the_game_masters_notes_are_not_shown():
    table = Seated([hero()], [creature("Lurker")])
    table.do("inflict", targets=["Lurker"], name="invisible")
    table.do("improvise", targets=["Lurker"], action={"name": "a blessing", "temp_hp": 5})
    table.do("remark", text="The Lurker is behind the door")
    table.do("keep", name="Lurker's den")
    table.do("bring", name="Lurker's den")
    assert "Lurker" not in json.dumps(players_view(table.campaign))


def told_of(foe, *conditions):
    """The players' log, once its turn has begun."""
    table = Seated([hero()], [foe, creature("Other")])
    table.do("begin")
    for name in conditions:
        table.do("inflict", targets=[foe.name], name=name)
    table.attack("Aldric", foe.name, hit_for=1)
    table.do("next")
    return table.text, [text for _, text in players_view(table.campaign)["log"]]


@pytest.mark.parametrize("event", ["fight starts", "turn starts", "before acting"])
def test_what_a_foes_feature_does_on_its_own_is_not_told(event):
    log, told = told_of(creature("Imp", feature=[{"name": "plot", "on": event, "do": {"say": "* {me} plots"}}]))
    assert "Imp plots" in log
    assert told == told_of(creature("Imp"))[1]


def test_what_a_foes_feature_does_to_the_party_is_told_but_not_its_dice():
    steps = [{"say": "{me} hisses"}, "let bile = 1d6", {"say": "{me} gathers {dice} of bile"}]
    log, told = told_of(creature("Imp", feature=[{"name": "spite", "on": "hurt", "do": steps}]))
    assert "Imp gathers d6" in log
    assert [text for text in told if text.startswith("Imp")][-1] == "Imp hisses"


def test_a_foe_is_seen_to_stand_up_and_to_flee():
    assert "Imp stands up" in told_of(creature("Imp"), "prone")[1]
    coward = creature("Imp", feature=[{"name": "nerves", "on": "before acting", "do": "flee"}])
    assert "Imp leaves the fight" in told_of(coward)[1]


def test_players_see_that_a_foes_disrupted_spell_did_nothing():
    mage = creature("Mage", edition="old-school", slots=[2], spells=["sleep"], hit_dice=3)
    table = Seated([hero("A", edition="old-school")], [mage])
    table.do("begin")
    table.attack("A", "Mage", hit_for=1)
    table.do("next")
    table.attack("Mage", "A", move="sleep")
    assert players_view(table.campaign)["log"][-1][1] == "Nothing comes of it"
