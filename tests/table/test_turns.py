"""Turn order, and what the game master does by hand."""

import pytest
from scripted import creature
from table.seated import Seated, hero

from buckler.errors import BucklerError
from buckler.fight.describe import status_of
from buckler.table.views import conditions_of, master_view, players_view

A, B, X, Y = hero("A"), hero("B"), creature("X"), creature("Y")
TROLL = creature("Troll", regeneration={"amount": 10, "revives": True, "stopped_by": "fire"})


def rolled(**faces):
    return [f"{name}, initiative 1d20: {face}" for name, face in faces.items()]


def begun(**faces):
    table = Seated([A, B], [X, Y], typed=True, order="individual")
    table.do("begin", *rolled(**faces or {"A": 20, "B": 10, "X": 15, "Y": 5}))
    return table


def test_a_tie_goes_to_the_higher_bonus_and_then_to_chance():
    orders = set()
    for seed in range(8):
        table = Seated([A, hero("B", initiative=2)], [X], typed=True, order="individual", seed=seed)
        table.do("begin", *rolled(A=10, B=8, X=10))
        orders.add("".join(table.order))
    assert orders == {"BAX", "BXA"}


def test_like_foes_share_a_roll_and_a_newcomer_joins_them():
    table = Seated([A], [X, Y, X], typed=True, order="group")
    table.do("begin", "A, initiative 1d20: 10", "X #1, initiative 1d20: 5", "Y, initiative 1d20: 1")
    table.add("foes", X)
    assert (table.order, table.asked) == (["A", "X #1", "X #2", "X #3", "Y"], None)


def test_sides_roll_each_round_and_again_on_a_tie():
    table = Seated([A, B], [X], typed=True, order="side")
    sides = "A, side initiative 1d6: {}", "X, side initiative 1d6: {}"
    table.do("begin", *map(str.format, sides * 2, (3, 3, 2, 5)))
    assert [table.turn, *table.turns(2)] == ["X", "A", "B"]
    table.do("next", *map(str.format, sides, (6, 1)))
    assert [table.turn, *table.turns(2)] == ["A", "B", "X"]


@pytest.mark.parametrize(("face", "turns"), [(18, "BYAZXBY"), (12, "ZBYAXZB"), (1, "BYZAXBY")])
def test_a_newcomer_whose_place_has_gone_by_waits_for_the_next_round(face, turns):
    table = begun()
    table.do("next")
    table.add("foes", creature("Z"), answers=rolled(Z=face))
    assert (table.turn, "".join(table.turns(7))) == ("X", turns)


def test_one_who_delays_keeps_the_new_place_and_suffers_upkeep_once():
    table = begun()
    table.do("improvise", targets=["X"], action={"name": "acid", "each_turn": "3"})
    table.do("next")
    table.do("delay", after="Y")
    assert [table.turn, *table.turns(2)] == ["B", "Y", "X"]
    assert table["X"].hp == 27
    with pytest.raises(BucklerError, match="yet to act"):
        table.do("delay")
    assert "".join(table.turns(4)) == "ABYX"


def test_the_dying_roll_on_their_turn_and_the_dead_are_passed_over():
    table = begun()
    table.do("hurt", targets=["X", "B"], amount=30)
    table.do("next", "B, death save 1d20: 4")
    assert (table.turn, table["B"].death_failures) == ("Y", 1)
    table.do("next")
    table.do("next", "B, death save 1d20: 20")
    assert (table.turn, table["B"].hp) == ("B", 1)


def test_removing_whoever_is_acting_moves_on_by_one():
    table = begun()
    table.do("next")
    table.do("remove", targets=["X"])
    assert [table.turn, *table.turns(2)] == ["B", "Y", "A"]


def test_an_overruled_initiative_neither_repeats_nor_skips_a_turn():
    table = begun()
    table.do("next")
    table.do("overrule", who="A", figures={"initiative": 1})
    table.do("overrule", who="Y", figures={"initiative": 30})
    assert "".join(table.turns(6)) == "YBYXBA"


def test_reinforcements_take_up_a_fight_that_was_won():
    table = begun()
    table.do("hurt", targets=["X", "Y"], amount=99)
    with pytest.raises(BucklerError, match="End the fight"):
        table.do("next")
    table.add("foes", creature("Z"), answers=rolled(Z=2))
    assert table.turns(3) == ["B", "Z", "A"]


def test_a_fight_that_is_won_can_be_played_on_while_a_troll_may_rise():
    table = Seated([A], [TROLL])
    table.do("begin")
    table.do("hurt", targets=["Troll"], amount=30)
    assert table.campaign.live.fight.over
    assert (table.turns(1), table["Troll"].hp) == (["Troll"], 10)


def endings(table):
    return master_view(table.campaign)["ending"], players_view(table.campaign)["ending"]


def test_the_party_has_not_won_until_the_troll_is_burnt():
    table = Seated([A, B], [TROLL])
    table.do("begin")
    table.do("hurt", targets=["Troll"], amount=30)
    assert endings(table) == ("Troll may yet rise", "The foes are down")
    assert (table.turns(1), players_view(table.campaign)["turn"]) == (["B"], table.id("B"))
    table.do("hurt", targets=["Troll"], amount=1, damage_type="fire")
    assert endings(table) == ("The party has won", "The party has won")
    assert players_view(table.campaign)["turn"] is None


def test_a_troll_rises_though_nobody_is_standing():
    table = Seated([A], [TROLL])
    table.do("begin")
    table.do("hurt", targets=["A", "Troll"], amount=30)
    assert endings(table) == ("Troll may yet rise", "Nobody is standing")
    assert (table.turns(1), table["Troll"].hp) == (["Troll"], 10)


def test_with_nobody_standing_the_rounds_pass_one_at_a_time():
    table = Seated([A], [creature("Sleeper", regeneration={"amount": 1, "revives": True, "delay": 9})])
    table.do("begin")
    for name in ("A", "Sleeper"):
        table.do("overrule", who=name, status="stable")
    assert [table.do("next") or table.scene.round for _ in range(3)] == [2, 3, 4]


def test_conditions_and_reminders_count_down():
    def conditions():
        return conditions_of(table.campaign.live, table.id("X"))

    table = begun()
    table.do("inflict", targets=["X"], name="Paralyzed", rounds=1)
    table.do("inflict", targets=["X"], name="hexed", rounds=2)
    table.do("next")
    with pytest.raises(BucklerError, match="X is paralysed"):
        table.attack("X", "A")
    table.do("next")
    assert [(each["name"], each["rounds"]) for each in conditions()] == [("hexed", 1)]
    table.do("cure", who="X", name="hexed")
    assert not conditions()


def test_typed_damage_meets_resistance_and_plain_damage_does_not():
    table = Seated([A], [creature("X", resist="fire")])
    table.do("hurt", targets=["X"], amount=10, damage_type="fire")
    table.do("hurt", targets=["X"], amount=10)
    assert table["X"].hp == 15


def test_overruled_hit_points_drop_and_raise_and_are_logged():
    table = begun()
    for name, hp, status in [("B", 0, "dying"), ("B", 7, "standing"), ("X", 0, "dead"), ("X", 3, "standing")]:
        table.do("overrule", who=name, figures={"hit points": hp})
        assert (table[name].hp, status_of(table[name])) == (hp, status)
    assert "The game master overrules X's hit points: 0 becomes 3" in table.text
    with pytest.raises(BucklerError, match="at most 30"):
        table.do("overrule", who="A", figures={"hit points": 31})


def test_wounds_and_wear_outlast_a_fight_a_change_of_rules_and_an_edit():
    smith = hero("A", armor="splint mail", repair_ranks=2, edition="3.5")
    table = Seated([smith], [X], "orc", typed=True)
    table.do("begin")
    table.do("overrule", who="A", figures={"hit points": 11, "armor": 100})
    table.do("end")
    table.do("rules", rules={"name": "classic", "system": "classic"})
    table.do("rules", rules={"name": "orc", "system": "orc"})
    table.do("edit", targets=["A"], creature=table.campaign.remember([smith.edited(hp=36)])[0])
    assert [seat.name for seat in table.scene.seats] == ["A"]
    assert (table["A"].hp, table["A"].max_hp, table["A"].durability) == (17, 36, 100)
    table.do("rest", "A, repair check 1d20: 14", "A, repair 2d8: 9", length="short")  # splint is DC 16
    assert table["A"].durability == 109
    table.do("restore", what="armor")
    assert (table["A"].hp, table["A"].durability) == (17, 240)


def test_an_encounter_is_kept_for_later():
    table = Seated([A], [X, X, Y])
    table.do("keep", name="The bridge")
    assert not table.scene.side("foes")
    table.do("bring", name="The bridge")
    assert [seat.name for seat in table.scene.side("foes")] == ["X #1", "X #2", "Y"]


def test_a_rest_says_why_worn_armor_stays_worn():
    table = Seated([hero(armor="chain mail")], [], "orc")
    table.do("overrule", who="Aldric", figures={"armor": 100})
    table.do("rest", length="short")
    assert table["Aldric"].durability == 100
    assert "Nobody can repair armor" in table.text
    assert "After the fight" not in table.text


@pytest.mark.parametrize("order", ["individual", "group"])
def test_the_dead_roll_no_initiative_until_they_are_brought_back(order):
    table = Seated([A, B], [X], typed=True, order=order)
    table.do("overrule", who="A", status="dead")
    table.do("begin", *rolled(B=10, X=5))
    assert table.order == ["B", "X", "A"]
    assert "A has initiative" not in table.text
    table.do("overrule", *rolled(A=7), who="A", status="standing")
    assert table.turns(3) == ["A", "X", "B"]


def test_a_dead_foe_that_is_brought_on_rolls_no_initiative():
    table = Seated([A], [Y], typed=True, order="individual")
    table.do("overrule", who="Y", status="dead")
    table.do("keep", name="Crypt")
    table.add("foes", X)
    table.do("begin", *rolled(A=10, X=5))
    table.do("bring", name="Crypt")
    assert (table.asked, table.order) == (None, ["A", "X", "Y"])
