"""Campaigns stored in the thick of a fight. What format 2's goes on to is what the version that wrote it made of it."""

import sqlite3
from contextlib import closing
from pathlib import Path

from table.seated import Seated, there_and_back

from buckler.table import import_campaign, open_campaign
from buckler.table.views import players_view


def opened(number):
    """Never rewrite a sample."""
    table, sample = Seated.__new__(Seated), Path(__file__).with_name(f"mid-fight-{number}.buckler")
    table.campaign, damage = open_campaign(import_campaign(sample.read_bytes(), sample.name))
    assert not damage
    last = there_and_back(table.campaign)
    return table, {seat["name"]: seat for seat in last["seats"]}


def test_format_2_opens_whole_and_plays_on():
    table, seats = opened(2)
    assert [each["text"] for each in seats["Barbarian"]["conditions"]] == ["bless · 9 rounds", "rage · 10 rounds"]
    left = {(name, each["short"]): each["left"] for name, seat in seats.items() for each in seat["budgets"]}
    assert (left["Paladin", "L1"], left["Barbarian", "rages"], left["Warlock", "L3"]) == (3, 3, 1)
    assert (seats["Barbarian"]["hp"], seats["Paladin"]["standing"]) == (50, {"divine smite": "level 1 slot"})
    for asked in ("Warlock, extra damage 1d6", "Warlock, damage 1d10"):
        assert table.asked == asked
        table.campaign.answer("4")
    assert "Damage 12: d10 [4] + 4 + 4" in table.text
    assert table.text.count("Warlock attacks Ogre") == 1
    with closing(sqlite3.connect(table.campaign.path)) as database:
        assert database.execute("PRAGMA user_version").fetchone() == (3,)
    table.campaign.store.check()


def test_format_3_keeps_its_secrets_and_an_early_answer():
    table, seats = opened(3)
    assert [seat["name"] for seat in players_view(table.campaign)["seats"]][3:] == ["Big shape", "Orc"]
    assert {move["family"] for move in seats["Paladin"]["moves"] if move["recent"]} == {"bless"}
    while table.asked:
        table.campaign.answer()
    assert "Barbarian makes the CON save: d20 [17]" in table.text
