"""The Python interface as a notebook uses it."""

import json
import shlex
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import buckler

EVIL = "<script>$x$&"
DAY = Path(__file__).parents[1] / "examples" / "day.toml"
THIN = {"extends": "orc", "name": EVIL, "armor_percent": np.int64(20)}
GUARD = {"name": EVIL, "hp": 30, "armor": "chain shirt", "attack": {"name": EVIL, "damage": "1d6+1"}}
QUICK = {"encounters": 4, "days": 1, "n": 20}
RESULTS = {
    "narrate": lambda: buckler.narrate(GUARD, "orc", THIN, seed=1),
    "simulate": lambda: buckler.simulate(GUARD, "orc", THIN, n=50),
    "fights": lambda: buckler.fights(GUARD, "orc", THIN, n=50),
    "compare": lambda: buckler.compare(GUARD, "orc", THIN, n=50),
    "day": lambda: buckler.simulate_day(DAY, THIN, party=[GUARD] * 2, n=50),
    "odds": lambda: buckler.odds(GUARD, "orc", THIN),
    "advise": lambda: buckler.advise(GUARD, "orc", THIN),
    "sweep": lambda: buckler.sweep(GUARD, "orc", THIN, vary={"second.count": np.arange(1, 3)}, n=50),
    "tune": lambda: buckler.tune(THIN, vary={"armor_percent": [10, 90]}, aims="rounds 1..9", **QUICK),
    "audit": lambda: buckler.audit(THIN, party=[buckler.creature("fighter-3", name=EVIL), "cleric-3"], **QUICK),
}


@pytest.mark.slow
@pytest.mark.parametrize("call", RESULTS)
def test_each_result_has_its_tables_and_shows_names_as_text(call):
    result = RESULTS[call]()
    html = result._repr_html_()
    assert "<table>" in html
    assert "<script" not in html
    assert "&lt;script&gt;$x$&amp;" in html or call == "advise"  # which names nobody
    assert ("<img" in html) == (call not in ("narrate", "advise"))
    with pytest.raises(buckler.BucklerError, match="It has: ") as refusal:
        result.to_frame("nothing")
    for name in str(refusal.value).partition("It has: ")[2].rstrip(".").split(", "):
        assert len(result.to_frame(name)), name
    assert 20 < len(repr(result)) < 30_000  # a notebook saves it beside the HTML


@pytest.mark.slow
def test_a_table_with_no_rows_keeps_its_columns_and_a_clean_audit_says_so():
    clean, faulty = buckler.audit("classic", **QUICK), RESULTS["audit"]()
    aimless, aimed = buckler.tune(THIN, vary={"armor_percent": [10, 90]}, **QUICK), RESULTS["tune"]()
    for empty, full, name in ((clean, faulty, "findings"), (clean, faulty, "rulings"), (aimless, aimed, "aims")):
        assert empty.to_frame(name).empty and list(empty.to_frame(name)) == list(full.to_frame(name))
    assert "No check found" in str(clean) and "No check found" in clean._repr_html_()


@pytest.mark.parametrize("made", [dict, buckler.creature])
def test_one_creature_is_one_value_to_vary(made):
    rows = buckler.sweep("orc", "ogre", "classic", vary={"second": made(GUARD)}, n=200).to_frame()
    assert list(rows.win) == [buckler.simulate("orc", GUARD, n=200, seed=1).wins[0]]


def test_a_formula_with_a_comma_is_one_value_to_vary():
    rule = {"setting": {"luck": "1d4"}, "feature": {"on": "attack", "do": "bonus += luck"}}
    rows = buckler.sweep("orc", "ogre", rule, vary={"luck": ["max(min(1, 2), 3)", 3, 0]}, show="hit").to_frame()
    assert list(rows.hit[1::2]) == pytest.approx([0.9, 0.9, 0.75])  # +5 against AC 11


def test_the_rows_of_fights_are_those_that_are_narrated_and_summed():
    given = "party-3", ["3 ogre", "2 goblin"], "orc-balanced"
    found, summed = buckler.fights(*given, n=300, seed=4), buckler.simulate(*given, n=300, seed=4)
    rows, creatures = found.to_frame(), found.to_frame("creatures")
    assert (rows.winner == "first").mean() == summed.wins[0]
    assert list(creatures.groupby("name", sort=False).dealt.mean()) == [each.dealt for each in summed.creatures]
    for number in (0, 1, 157, 299):
        played, row = buckler.narrate(*given, seed=4, number=number), rows.loc[number]
        assert (row.winner, row.rounds) == (("first", "second")[played.winner], played.rounds)
        assert row.first_hp_left == sum(each.hp for each in played.fighters if each.side == 0)


def test_a_sweep_is_the_commands(cli):
    found = buckler.sweep("party-3", buckler.creature("ogre"), "orc", vary={"second.count": range(2, 4)}, n=200)
    typed = cli(*shlex.split(found.sweep.command)[1:], "--json")[1]
    assert json.loads(typed) == found.as_json()
    assert list(found.to_frame()["second.count"]) == [2, 2, 3, 3]


def test_creatures_and_rules_of_one_name_stay_apart():
    weak, strong = (buckler.creature("ogre", hp=hp) for hp in (20, 200))
    rules = [{"extends": "orc", "armor_percent": percent} for percent in (10, 100)]
    rows = buckler.sweep(weak, strong, rules, vary={"first": [weak, strong, "ogre"]}, n=200, seed=3).to_frame()
    expected = [
        buckler.simulate(first, strong, each, n=200, seed=3).mean_rounds
        for first in (weak, strong, "ogre")
        for each in ("classic", *rules)
    ]
    assert list(rows.rounds) == expected


def test_a_dict_is_its_house_rule_file(tmp_path):
    (file := tmp_path / "mine.toml").write_text(
        'extends = "orc"\narmor_percent = 20\n[[feature]]\nname = "x"\non = "turn starts"\ndo = [{ heal = 3 }]'
    )
    feature = {"name": "x", "on": "turn starts", "do": [{"heal": 3}]}
    given = {"extends": "orc", "name": "mine", "armor_percent": 20, "feature": (feature,)}
    assert buckler.load_rules(given).fingerprint == buckler.load_rules(file).fingerprint


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: buckler.creature("party-3"), "is 4 creatures"),
        (lambda: buckler.creature("ogre", hp="lots"), "hp"),
        (lambda: buckler.simulate(3, "ogre"), "not a creature"),
        (lambda: buckler.simulate({"name": "X"}, "ogre"), "hp"),
        (lambda: buckler.load_rules({"armor_percent": 3}), "extends"),
        (lambda: buckler.load_rules({"extends": "orc", "armour_precent": 3}), "armor_percent"),
        (lambda: buckler.load_rules({"extends": "orc", "armor_percent": object()}), "only what"),
        (lambda: buckler.sweep("ogre"), "both sides"),
        (lambda: buckler.sweep("ogre", "orc", n=1.5), "whole number"),
        (lambda: buckler.sweep("ogre", "orc", vary={"second.count": []}), "count"),
        (lambda: buckler.fights("ogre", "orc", n=10**8), "limit"),
    ],
)
def test_bad_input_is_explained(call, message):
    with pytest.raises(buckler.BucklerError, match=message):
        call()


@pytest.mark.parametrize(
    "bad", [{"length": "long"}, {"vary": 5}, {"aims": [("length", 1, 2)]}, {"threads": "two"}, {"seed": None}]
)
def test_a_keyword_of_the_wrong_kind_is_named(bad):
    with pytest.raises(buckler.BucklerError, match=f"^{next(iter(bad))}"):
        buckler.tune("orc", **bad)


def test_numbers_from_numpy_and_lists_are_taken_as_they_come():
    vary = {"armor_percent": np.linspace(10, 20, 2), "no_dodge": [[], ["prone", "restrained"]]}
    points = buckler.sweep("fighter-3", "ogre", "orc", vary=vary, n=np.int64(5)).to_frame()
    assert set(points.armor_percent) == {10, 20} and set(points.no_dodge) == {"none", "prone+restrained"}
    assert buckler.narrate("orc", "ogre", seed=np.int64(1), number=np.int64(7)).number == 7


def test_pandas_is_an_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "pandas", None)
    result = buckler.odds("ogre", "orc")
    assert "<table>" in result._repr_html_()
    with pytest.raises(buckler.BucklerError, match=r"buckler\[pandas\]"):
        result.to_frame()


def test_nothing_is_loaded_before_it_is_used():
    script = "import buckler, sys; print(*sys.modules); buckler.creature; print(*sys.modules)"
    bare, used = (
        set(each.split()) for each in subprocess.check_output([sys.executable, "-c", script], text=True).splitlines()
    )
    assert {name for name in bare if "buckler" in name} == {"buckler"}
    assert not used & {"pandas", "matplotlib", "jinja2", "llvmlite", "buckler.lab.sweep"}
