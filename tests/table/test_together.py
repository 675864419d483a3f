"""Several questions open at once."""

from random import Random

import pytest
from scripted import creature
from table.seated import EVERY_ROLL, Seated, hero

from buckler.table import Campaign, Stale

NAMES = ["Ann", "Bo", "Cy"]
BLAST = {"name": "blast", "damage": "10", "save": "dex", "dc": 13, "half": True, "targets": 3}


def seated(rules="classic", order="listed", foes=1, **keys):
    party = [hero(name, hp=50, dex=10, **keys) for name in NAMES]
    table = Seated(party, [creature("Drake", action=[BLAST])] * foes, rules, order=order)
    table.do("dice", side="party", typed=EVERY_ROLL)
    return table


def asked(table):
    return [table.scene.seat(who).name for who in table.campaign.prompts]


def answer(table, name, text, seen=None):
    table.campaign.answer(text, seen, who=table.id(name))


@pytest.mark.parametrize("seed", range(4))
def test_initiatives_come_in_any_order_on_one_picture(seed):
    table, faces = seated(order="individual"), {"Ann": 3, "Bo": 19, "Cy": 11}
    table.do("begin")
    seen = table.campaign.revision
    assert asked(table) == NAMES
    for name in Random(seed).sample(NAMES, 3):
        answer(table, name, str(faces[name]), seen)
        assert name not in asked(table)
    assert {name: table[name].initiative for name in NAMES} == faces


def test_an_areas_saves_are_each_their_own_and_outlast_reopening():
    table = seated()
    table.do("use", who="Drake", move="blast", targets=NAMES)
    answer(table, "Cy", "20")
    table.campaign = Campaign.open(table.campaign.path)
    answer(table, "Ann", "1")
    assert asked(table) == ["Bo"]
    answer(table, "Bo", "2")
    assert [table[name].hp for name in NAMES] == [40, 40, 45]


def test_buckler_rolls_the_rest_and_keeps_what_was_typed():
    table = seated(order="individual")
    table.do("begin")
    answer(table, "Cy", "17")
    answer(table, "Bo", "")
    assert asked(table) == ["Ann"]
    table.campaign.answer(rest=True)
    assert (table.scene.round, table["Cy"].initiative) == (1, 17)


@pytest.mark.parametrize("pressed_on", ["Ann", "Cy"])
def test_rolling_the_rest_leaves_players_on_phones_their_own(pressed_on):
    table = seated(order="individual")
    table.campaign.own_dice = {table.id("Bo"): True}
    table.do("begin")
    table.campaign.answer(rest=True, who=table.id(pressed_on))
    assert asked(table) == ["Bo"]
    answer(table, "Bo", "9")
    assert (table.scene.round, table["Bo"].initiative) == (1, 9)


def test_an_answer_sent_twice_or_across_an_undo_is_refused():
    table = seated(order="individual")
    table.do("begin")
    seen = table.campaign.revision
    answer(table, "Bo", "5", seen)
    with pytest.raises(Stale):
        answer(table, "Bo", "5", seen)
    table.campaign.undo()
    with pytest.raises(Stale):
        answer(table, "Bo", "5", seen)
    answer(table, "Cy", "6", seen)  # whose question never closed
    table.campaign.cancel()
    table.do("begin")
    with pytest.raises(Stale):
        answer(table, "Ann", "7", seen)


def test_the_same_roll_twice_running_is_two_questions():
    table = seated()
    twice = {
        "name": "twice",
        "save": "dex",
        "dc": 13,
        "damage": "1",
        "rider": [{"save": "dex", "dc": 13, "damage": "1"}],
    }
    table.do("improvise", targets=["Ann"], action=twice)
    seen, first = table.campaign.revision, table.asked
    answer(table, "Ann", "1", seen)
    assert table.asked == first
    with pytest.raises(Stale):
        answer(table, "Ann", "1", seen)


def test_a_later_blast_is_not_asked_about_with_this_one():
    table = seated(foes=2)
    table.do("begin")
    table.turns(3)
    table.do("play", onward=True)
    for face in ("20", "1"):
        assert sorted(asked(table)) == NAMES
        for name in reversed(asked(table)):
            answer(table, name, face)
    assert [table[name].hp for name in NAMES] == [35] * 3


def test_stances_are_chosen_at_once():
    table = seated("percentile", percentile={"dex_bonus": 10})
    table.do("begin")
    for name, stance in (("Cy", "dodge"), ("Ann", "attack"), ("Bo", "attack")):
        answer(table, name, stance)
    assert table["Cy"].stats.stance != table["Ann"].stats.stance == table["Bo"].stats.stance
