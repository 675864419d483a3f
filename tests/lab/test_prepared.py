"""Settings written into a fight that is already set up must give what setting it up afresh gives."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from buckler.lab import prepared
from buckler.lab.prepared import run_days
from buckler.library import read_side
from buckler.rulesets import load_rules
from buckler.setup import Stage, set_up_day
from buckler.simulator import simulate_day
from buckler.simulator.layout import Image

PARTY = read_side(["paladin-4", "druid-4", "wizard-3", "rogue-3"])
DAY = [Stage("", read_side(["knight", "3 goblin"]), 1), Stage("", read_side(["young green dragon"]))]
VALUES = {
    "orc": {
        "armor_percent": [0, 15, 30], "natural_percent": [0, 10], "natural_armor": ["dice", "ac"],
        "durability_percent": [5, 100], "dodge_bonus": [-4, 0], "absorb_percent": [50, 100], "max_rounds": [3, 30],
        "saves_bypass_armor": [True, False], "defence": ["best", "smart"], "targeting": ["usual", "weakest"],
    },
    "percentile": {
        "parries": [0, 2], "protection_percent": [50, 100], "base_chance": [0, 30], "stance": ["usual", "dodge"],
        "damage_chart": [{}, {1: {5: 2}, 2: {5: 3}}], "hit_points": ["fixed", "rolled"],
    },
    "weapon-class+escalation": {
        "max_monster_bonus": [3, 15], "breath_attacks": [True, False], "most_escalation": [1, 6],
    },
}  # fmt: skip


@pytest.mark.parametrize("name", VALUES)
@settings(max_examples=15)
@given(st.data())
def test_changing_settings_in_place_changes_no_result(name, data):
    rules = load_rules(name, {key: data.draw(st.sampled_from(values)) for key, values in VALUES[name].items()})
    totals, afresh = run_days(PARTY, DAY, rules, 16, 5), simulate_day(PARTY, DAY, rules, 16, 5, 1).encounters
    assert [won for won, *_ in totals.endings] == [round(each.wins[0] * each.fights) for each in afresh]
    for figure in ("dealt", "hp_lost", "armor_left"):
        assert sum(totals.tally(figure)) == round(sum(each.total(figure) * each.fights for each in afresh))


@pytest.mark.parametrize("name", ["percentile", "weapon-class", "orc+vitality"])
def test_a_creature_is_the_same_whatever_rules_it_met_before(name):
    def laid_out(party, rules):
        image = Image(set_up_day(party, DAY, load_rules(rules)))
        shared = {part.address: part.image._words.tolist() for part in image._shared}
        return [shared.get(word, word) for word in image._words.tolist()]

    laid_out(PARTY, "classic")
    assert laid_out(PARTY, name) == laid_out([each.model_copy() for each in PARTY], name)


def test_numbers_alone_set_nothing_up_again(monkeypatch):
    before = run_days(PARTY, DAY, load_rules("orc", {"armor_percent": 20}), 16, 5)
    monkeypatch.setattr(prepared, "set_up_day", None)
    after = run_days(PARTY, DAY, load_rules("orc", {"armor_percent": 40, "dodge_bonus": -1}), 16, 5)
    assert after.rounds != before.rounds
