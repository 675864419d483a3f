"""The summary after a fight, and an encounter's notes."""

import json
import re

import pytest
from scripted import creature
from table.seated import Seated, hero

from buckler import library
from buckler.errors import BucklerError
from buckler.table import Campaign
from buckler.table.views import players_view
from buckler.web.aftermath import experience, summary_rows


def scores(table):
    return {each.name: each for each in table.scene.summary.scores}


@pytest.mark.parametrize(("rules", "seed"), [("classic", 1), ("orc", 2), ("weapon-class", 3), ("percentile", 4)])
def test_it_agrees_with_the_log_through_undo_and_reopening(rules, seed):
    table = Seated(library.read_side("party-3"), library.read_side(["2 ogre", "3 goblin"]), rules, seed=seed)
    table.do("begin")
    while table.scene.pending:
        table.campaign.answer()
    while not table.campaign.live.fight.over and table.scene.round < 12:
        table.do("play")
        if not table.scene.pending and table.campaign.head.number % 3 == 0:
            table.campaign.undo()
            table.do("play")
        while table.scene.pending:
            table.campaign.answer()
    fighters = {each.name: each for each in table.campaign.live.fighters.values()}
    table.do("end")
    for name, score in scores(table).items():
        fighter = fighters[name]
        assert score.taken - score.healed == fighter.full_hp - max(fighter.hp, 0)
        assert score.worn == fighter.full_durability - fighter.durability
        slots = sum(count for what, count in score.spent.items() if "slot" in what)
        assert slots == sum(fighter.full_slots) - sum(fighter.slots)
        if score.state == "standing" and not score.healed:
            assert score.taken == sum(map(int, re.findall(rf"{name} takes (\d+):", table.text)))
    party, foes = ([each for each in scores(table).values() if each.side == side] for side in ("party", "foes"))
    assert sum(each.dealt for each in party) == sum(each.taken for each in foes) > 0
    assert sum(each.dealt for each in foes) == sum(each.taken for each in party)
    summary = table.scene.summary
    table.campaign.undo()
    assert table.scene.summary is None
    table.campaign.redo()
    assert table.scene.summary == Campaign.open(table.campaign.path).scene.summary == summary


def test_real_dice_rulings_latecomers_and_leavers():
    sword = {"name": "sword", "bonus": 5, "damage": "1d8"}
    foes = [creature(name, hp=10, ac=10, challenge=1) for name in ("Ug", "Og", "Ig")]
    table = Seated([hero("Ann", attack=sword), hero("Bo")], foes, typed=True, hit_points="rolled")
    table.do("begin")
    table.attack("Ann", "Ug", "Ann, attack 1d20: 15", "Ann, damage 1d8: 6")
    table.do("hurt", targets=["Ug"], amount=50)
    table.do("overrule", who="Bo", figures={"maximum hit points": 99})
    table.do("remove", targets=["Ug", "Ig"])
    table.do("dice", side="foes", typed=[])
    table.add("foes", creature("Late", hp=100, hp_dice="10d2"))
    table.do("end")
    found = scores(table)
    assert [(found[name].dealt, found[name].taken) for name in ("Ann", "Bo", "Ug", "Late")] == [
        (10, 0), (0, 0), (0, 10), (0, 0),
    ]  # fmt: skip
    won, aside = experience(table.scene.summary)
    assert won == "200 XP: 100 each" and "400 more" in aside and "1 foe gave none" in aside
    assert ["Ug", "0", "10", "dead", ""] in summary_rows(table.scene.summary)
    table.add("foes", foes[0])
    table.do("begin")
    table.do("end")
    assert (table.scene.summary.fight, scores(table)["Ann"].dealt) == (2, 0)


def test_notes_follow_their_encounter_and_never_reach_the_players():
    table = Seated([hero()], library.find("orc"))
    table.do("notes", text="The key is in its boot.")
    table.do("keep", name="Bridge")
    assert table.scene.notes == {"Bridge": "The key is in its boot."}
    table.do("notes", text="It rains.")
    table.do("bring", name="Bridge")
    table.do("begin")
    assert table.scene.notes == {"": "It rains.\n\nThe key is in its boot."}
    assert "boot" not in json.dumps(players_view(table.campaign)) + table.text
    table.do("end")
    assert table.scene.notes == {}
    with pytest.raises(BucklerError, match="No encounter"):
        table.do("notes", name="Bridge", text="x")
