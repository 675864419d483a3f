"""A campaign that version 0.1.0 stored in the thick of a fight. What it goes on to is what that version made of it."""

from pathlib import Path

import pytest
from table.seated import Seated, there_and_back

from buckler.table import import_campaign, open_campaign
from buckler.table.views import master_view, players_view

SAMPLE = Path(__file__).with_name("mid-fight-1.buckler")  # never rewrite it


def opened(sample):
    table = Seated.__new__(Seated)
    table.campaign, damage = open_campaign(import_campaign(sample.read_bytes(), sample.name))
    assert not damage
    return table


@pytest.fixture
def table():
    return opened(SAMPLE)


def seats(table):
    return {seat["name"]: seat for seat in master_view(table.campaign)["seats"]}


def test_it_opens_whole(table):
    shown = seats(table)
    assert [(name, each["initiative"], each["done"]) for name, each in shown.items()][:3] == [
        ("Maud", 20, True), ("Rook", 15, False), ("Toad", 10, False),
    ]  # fmt: skip
    assert (table.turn, table.asked) == ("Rook", "Rook, damage 1d10")
    assert {each["short"]: each["left"] for each in shown["Toad"]["budgets"]} == {
        "stench": 0, "legendary actions": 1, "legendary resistance": 1,
    }  # fmt: skip
    assert (shown["Toad"]["marks"], shown["Toad"]["choices"]) == (["stunned by Rook"], ["stance: dodge"])
    assert [each["text"] for each in shown["Odo"]["conditions"]] == ["hymn · 10 rounds", "poisoned · save ends"]
    assert [each["text"] for each in shown["Boar"]["conditions"]] == ["prone", "marked · 3 rounds"]
    assert (shown["Imp"]["bursts"], shown["Maud"]["concentrating"], table["Odo"].ac_bonus) == (True, True, 2)
    assert "marked" not in str(players_view(table.campaign)["seats"])


def test_it_plays_on(table):
    table.campaign.answer("6")
    asked = []
    for _ in range(6):
        table.do("next")
        while table.asked:
            asked.append(table.asked)
            table.campaign.answer("1")
    assert asked == [
        "Toad, save 1d20",
        "Maud, bonus die 1d4",
        "Maud, save 1d20",
        "Toad, recharge 1d6",
        "Odo, save 1d20",
    ]
    assert {name: (s["hp"], s["status"], [c["name"] for c in s["conditions"]]) for name, s in seats(table).items()} == {
        "Maud": (53, "standing", []), "Rook": (53, "standing", []), "Toad": (177, "standing", []),
        "Boar": (1, "standing", ["marked"]), "Imp": (0, "dead", []), "Troll": (18, "standing", []),
        "Statue": (30, "petrified", []), "Odo": (51, "standing", ["poisoned"]),
    }  # fmt: skip
    assert "Odo fails the Breath save: d20 [1] = 1 against 15" in table.text
    table.do("hurt", targets=["Boar"], amount=1)  # it has relented once already
    table.do("bring", "Rat #1, initiative 1d20: 1", "Rat #2, initiative 1d20: 1", name="Rats")
    assert seats(table)["Boar"]["status"] == "dead"


def test_every_moment_of_it_can_be_gone_back_to(table):
    there_and_back(table.campaign)
    table.campaign.cancel()
    assert (seats(table)["Rook"]["moves"][0]["left"], seats(table)["Toad"]["hp"]) == (1, 186)


@pytest.mark.parametrize("undone", range(3))
def test_an_action_that_now_goes_another_way_starts_again_and_gives_nobody_anothers_roll(undone):
    """Ann is dead, and that version asked her too. She rolled 3 and Bob 17, and it is waiting for Cy."""
    table = opened(SAMPLE.with_name("mid-initiative-1.buckler"))
    for _ in range(undone):
        table.campaign.undo()
    table.campaign.answer("11")
    assert "so it starts again" in table.text
    for name, roll in (("Bob", "17"), ("Cy", "11"), ("Orc", "5")):
        assert table.asked == f"{name}, initiative 1d20"
        table.campaign.answer(roll)
    rolled = {name: seat["initiative"] for name, seat in seats(table).items()}
    assert rolled == {"Bob": 17, "Cy": 11, "Orc": 5, "Ann": None}
    assert table.text.count("has initiative") == 3
    there_and_back(table.campaign)
