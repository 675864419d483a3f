"""Features that ask, count and change form."""

import pytest
from scripted import creature
from table.seated import Seated, hero

from buckler import library
from buckler.table.seating import standing_options
from buckler.table.views import master_view, players_view

OGRE = creature("Ogre", hp=99)
PALADIN = hero(traits=["divine smite"], slots=[1, 1])


def shown(table, name, view=master_view):
    return next(seat for seat in view(table.campaign)["seats"] if seat["name"] == name)


def options(table, name):
    return standing_options(table.campaign.live, table.id(name))


def test_a_character_is_asked_and_may_keep_its_answer():
    table = Seated([PALADIN], [OGRE], typed=True)
    assert options(table, "Aldric")["divine smite"] == ["ask", "usual", "always", "no", "level 1 slot", "level 2 slot"]
    hit, damage = "Aldric, attack 1d20: 15", "Aldric, damage 1d8: 1"
    table.attack("Aldric", "Ogre", hit, "Aldric, divine smite: level 2 slot", "Aldric, extra damage 3d8: 10", damage)
    table.do("standing", targets=["Aldric"], question="divine smite", option="no")
    table.attack("Aldric", "Ogre", hit, damage)
    assert (table["Ogre"].hp, table["Aldric"].slots) == (81, [0, 1, 0])


def test_a_foe_and_a_turn_left_to_buckler_go_by_tactics():
    table = Seated([PALADIN], [creature("Mage", hp=99, ac=12, slots=[1], spells=["shield"])], spending="freely")
    table.do("dice", side="party", typed=["attacks"])
    table.do("begin")
    table.do("play", "Aldric, attack 1d20: 8")
    assert (table["Mage"].slots, table["Mage"].hp) == ([0, 0], 99)
    table.do("next")
    table.do("play", "Aldric, attack 1d20: 15")
    assert sum(table["Aldric"].slots) == 1


def test_an_effect_brings_its_bearer_a_question_and_a_die():
    table = Seated([hero(), hero("Bard", traits=["bardic inspiration"], cha=14)], [OGRE])
    table.do("dice", side="party", typed=["attacks"])
    table.attack("Bard", "Aldric", move="bardic inspiration")
    assert "bardic inspiration" in options(table, "Aldric")
    table.do("remove", targets=["Bard"])
    table.do("begin")
    table.attack("Aldric", "Ogre")
    table.campaign.answer("2")
    assert "falls short by 3" in master_view(table.campaign)["prompt"]["reason"]
    assert not players_view(table.campaign)["prompt"]["reason"]  # or they would know its AC
    table.campaign.cancel()
    answers = "Aldric, attack 1d20: 2", "Aldric, bardic inspiration: yes", "Aldric, bardic inspiration 1d6: 3"
    table.attack("Aldric", "Ogre", *answers)
    assert (table["Ogre"].hp < 99, "bardic inspiration" in options(table, "Aldric")) == (True, False)


def test_counters_that_are_shown_can_be_overruled():
    counters = [{"name": "ki", "most": 3}, {"name": "wounds"}, {"name": "secret", "most": 1, "shown": False}]
    table = Seated([hero(counter=counters, edition="3.5")], [])
    table.do("overrule", who="Aldric", figures={"ki": 1, "wounds": 4})
    budgets = [(each["name"], each["left"], each["full"]) for each in shown(table, "Aldric")["budgets"]]
    assert budgets == [("ki", 1, 3), ("wounds", 4, 0)]


def test_a_changed_form_shows():
    bear = {"name": "Bear", "hp": 30, "ac": 14, "attack": {"name": "claw", "damage": "2d6"}}
    druid = hero(forms=[bear], action={"name": "wild shape", "aim": "self", "form": "Bear"})
    table = Seated([druid], [OGRE])
    table.attack("Aldric", "Aldric", move="wild shape")
    seen = shown(table, "Aldric", players_view)
    assert (seen["marks"], seen["guard"]) == (["form: Bear"], "AC 14")
    assert [move["name"] for move in shown(table, "Aldric")["moves"]] == ["claw"]
    table.do("cure", who="Aldric", name="under wild shape")
    assert not shown(table, "Aldric")["marks"]


def test_a_mark_shows_and_stays_on_the_same_foe_whoever_leaves():
    blade = [{"name": "sword", "bonus": 50, "damage": "1"}]
    table = Seated([hero(attack=blade, slots=[1], spells=["hex"])], [creature(name, hp=99) for name in "ABC"])
    table.do("begin")
    table.attack("Aldric", "Aldric", move="hex")
    table.attack("Aldric", "B")
    table.do("remove", targets=["A"])
    assert [each["text"] for each in master_view(table.campaign)["seats"][0]["conditions"]] == ["hex on B"]
    table.attack("Aldric", "B")
    assert (table.asked, table.text.count("from hex")) == (None, 2)


@pytest.mark.parametrize("edition", ["5e", "2024", "3.5"])
def test_lay_on_hands_gives_what_is_asked_or_else_what_is_needed(edition):
    table = Seated([library.find("paladin-6", edition)[0].edited(name="Pal"), hero(hp=40)], [creature()])
    table.do("hurt", targets=["Aldric"], amount=5)
    table.attack("Pal", "Aldric", move="lay on hands", amount=2)
    assert table["Aldric"].hp == 37
    table.attack("Pal", "Aldric", move="lay on hands")
    pool = next(each for each in table["Pal"].counters if each.name == "healing pool")
    assert (table["Aldric"].hp, pool.most - pool.left) == (40, 5)


def test_half_takes_half_of_each_type_of_damage():
    blast = {"name": "blast", "damage": "20", "damage_type": "fire", "rider": [{"damage": "8", "damage_type": "cold"}]}
    table = Seated([hero(action=[blast])], [creature("Orc", hp=99)])
    table.attack("Aldric", "Orc", move="blast", half=True)
    assert table["Orc"].hp == 99 - 10 - 4


def test_a_reaction_that_is_ready_is_no_condition_but_an_aura_is():
    table = Seated(library.read_side(["bard-6", "paladin-6"]), [OGRE])
    table.do("begin")
    assert not shown(table, "Bard 6")["conditions"]
    assert [each["name"] for each in shown(table, "Paladin 6")["conditions"]] == ["under aura of protection"]


@pytest.mark.parametrize(
    ("spell", "answer", "back"), [("banishment", "no", False), ("banishment", "yes", True), ("maze", "yes", True)]
)
def test_a_caster_is_asked_before_the_last_foe_is_brought_back(spell, answer, back):
    dolt = creature("Ogre", hp=99, int=1, saves={"cha": -20})
    table = Seated([hero(slots=[0] * 7 + [1], spells=[spell])], [dolt])
    table.do("begin")
    move = next(each.name for each in table["Aldric"].form.actions if each.name.startswith(spell))
    table.attack("Aldric", "Ogre", move=move)
    table.do("next")
    table.do("next", f"Aldric, end the {spell}: {answer}")
    assert (f"Aldric ends the {spell}" in table.text) == (not table["Aldric"].concentrating) == back
