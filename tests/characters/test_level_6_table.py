"""An ordinary level 6 table plays a whole fight with real dice, by pressing only what the board offers."""

from random import Random

import pytest
from table.seated import EVERY_ROLL, Seated

from buckler import library
from buckler.library.builder import build_character
from buckler.table.views import master_view

# What each player does on each turn, the last for all that follow. "" is the ordinary attack.
TURNS = {
    "paladin": [[""]],
    "barbarian": [["rage", ""], [""]],
    "warlock": [["hex", "eldritch blast"], ["eldritch blast"]],
    "druid": [["call lightning"], ["wild shape"], [""]],
    "bard": [["bardic inspiration", "vicious mockery"], ["healing word", "vicious mockery"], ["vicious mockery"]],
}


@pytest.mark.parametrize("edition", ["5e", "2024"])
def test_it_fights_under_orc_balanced_with_nothing_overruled(edition):
    party = [build_character(name, 6, edition=edition, name=name) for name in TURNS]
    table, dice = Seated(party, library.find("hill giant") * 3, rules="orc-balanced"), Random(1)
    table.do("dice", side="party", typed=EVERY_ROLL)

    def do(command, **fields):
        table.do(command, **fields)
        while prompt := master_view(table.campaign)["prompt"]:
            if prompt["dice"]:
                table.campaign.answer(str(dice.randint(prompt["lowest"], prompt["highest"])))
            else:
                table.campaign.answer(str(prompt["options"][1]["name"] if prompt["optional"] else prompt["usual"]))

    def standing(side):
        return [seat.name for seat in table.scene.side(side) if table[seat.name].hp > 0]

    def press(who, wanted):
        for _ in range(4):
            moves = next(seat for seat in master_view(table.campaign)["seats"] if seat["name"] == who)["moves"]
            named = [each for each in moves if each["name"].startswith(wanted)] if wanted else moves[:1]
            move = next((each for each in named if each["open"] and not each["spent"]), None)
            if not (move and standing("foes") and table.turn == who):
                return
            targets = {"foes": standing("foes")[:1], "self": [who]}.get(move["aim"], ["paladin"])
            do("use", who=who, move=move["name"], targets=targets)
            if not move["attacks"]:
                return

    do("begin")
    while standing("foes") and standing("party") and 0 < table.scene.round < 20:
        if (who := table.turn) in TURNS:
            for wanted in TURNS[who][min(table.scene.round, len(TURNS[who])) - 1]:
                press(who, wanted)
            if standing("foes"):
                do("next")
        else:
            do("play")
    assert not standing("foes")
    assert "overrules" not in table.text
    for words in ("divine smite", "rage", "reckless", "hex", "eldritch blast", "wild shape", "bardic inspiration"):
        assert words in table.text
