import json
import re
import shlex
import tomllib
from contextlib import nullcontext
from pathlib import Path
from textwrap import dedent

import pytest

import buckler
from buckler.creatures import Creature
from buckler.lab.audit import blows, choices
from buckler.lab.audit.finding import SERIOUS, Probe
from buckler.lab.bench import open_bench
from buckler.lab.commands import as_typed
from buckler.lab.sweep import Lab
from buckler.lab.tune import Tuning, tune
from buckler.library import find
from buckler.rulesets import load_rules
from buckler.simulator import simulate_fight
from buckler.systems.orc import convert
from buckler.table import import_campaign, open_campaign

THIN = {"armor_percent": 10, "natural_percent": 5, "parry_percent": 50}
SMALL = ["--encounters", 8, "-n", 60]


def test_it_finds_a_known_answer_and_writes_a_file_that_its_command_makes_again(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "off.toml").write_text('extends = "classic"\nsurprised = "first"\nmax_rounds = 2')
    vary = ["--vary", "surprised=first,none,second", "--vary", "max_rounds=1,2,3,4,200"]
    code, out, _ = cli("tune", "off.toml", *vary, "--trials", 14, *SMALL, "--json")
    found = json.loads(out)
    assert code == 0 and found["found"] == {"surprised": "none", "max_rounds": 200}
    assert found["held_out"]["after"]["gap"] == 0 < found["held_out"]["before"]["gap"]
    assert not set(found["monsters"]["tuned_on"]) & set(found["monsters"]["held_out"])
    assert load_rules("off-tuned.toml").changes() == {}

    text = (tmp_path / "off-tuned.toml").read_text()
    again = shlex.split(text.splitlines()[0].partition("buckler ")[2])
    assert cli(*again)[0] == 2  # it would overwrite the file
    assert cli(*again, "--replace")[0] == 0 and (tmp_path / "off-tuned.toml").read_text() == text


def test_it_follows_the_target_and_says_when_that_is_out_of_reach():
    with open_bench() as bench:
        short, long = (
            tune(Tuning("orc", ["dodge_bonus=-12..8/4"], THIN, length, encounters=16, fights=60, days=0), bench)
            for length in (0.5, 1.5)
        )
    assert short.found["dodge_bonus"] < long.found["dodge_bonus"]
    assert long.held_out.after["length"] == pytest.approx(1.5, rel=0.2)
    assert not any("length" in miss for miss in long.misses)
    assert "not 0.50×" in short.misses[0]  # those who cannot dodge still parry


def test_a_small_win_shift_is_met_or_said_to_be_missed():
    with open_bench() as bench:
        met, out_of_reach = (
            tune(Tuning("escalation", [vary], win_shift=shift, encounters=8, fights=200, days=0), bench)
            for vary, shift in (("most_escalation=0..4", 3), ("most_escalation=0,1", -4))
        )
    assert met.held_out.after["win"] - met.held_out.baseline["win"] == pytest.approx(0.03, abs=0.01)
    assert met.found == {"most_escalation": 1} and not met.misses
    assert out_of_reach.found == {"most_escalation": 0} and "the win rate" in out_of_reach.misses[0]


def test_a_rule_that_never_comes_into_play_is_said_to_and_misses_a_small_change_of_length(tmp_path):
    rule = 'setting.grit = { default = 4, range = [0, 6] }\n[[feature]]\nfor = "old_school"\non = "attack"\n'
    (path := tmp_path / "grim.toml").write_text(rule + 'do = "bonus += grit"')
    with open_bench() as bench:
        tuned = tune(Tuning(str(path), length=0.8, encounters=4, fights=20, days=0), bench)
    assert tuned.misses == ["the fight length is 1.00×, not 0.80×"]
    assert "never have come into play" in tuned.switched_off
    assert tomllib.loads(tuned.house_rules("mine"))["description"] == "grim, tuned against classic"


def test_an_aim_overrules_the_gap_and_one_out_of_reach_is_said_to_be(cli, tmp_path):
    def tuned(*aims):
        words = [word for aim in aims for word in ("--aim", aim)]
        vary = "--vary", "dodge_bonus=-8..12/4", "-o", tmp_path / "x.toml", "--replace"
        return json.loads(cli("tune", "orc-balanced", *vary, *SMALL, *words, "--json")[1])

    free, bound = tuned(), tuned("guard vs wizard-1, second.armor=none, hit 0..15")
    assert free["found"]["dodge_bonus"] <= 0 < bound["found"]["dodge_bonus"]
    assert bound["aims"][0]["met"] and bound["aims"][0]["after"] < 0.15 < bound["aims"][0]["before"]
    assert "'armor_worn 99..100' is not met" in tuned("armor_worn 99..100")["misses"]


@pytest.mark.parametrize(
    ("aim", "message"),
    [
        ("be fun", "should end in a figure"),
        ("fun 1..2", "no figure 'fun'"),
        ("hit 1..2", "needs two sides"),
        ("orc vs ogre, win 5..5", "leaves no room"),
        ("orc vs ogre, second.count=1..3, win within 5", "one match-up"),
        ("orc, win within 5", 'one "vs"'),
    ],
)
def test_a_bad_aim_is_explained(cli, tmp_path, aim, message):
    code, _, err = cli("tune", "orc", "--aim", aim, "-o", tmp_path / "x.toml")
    assert code == 2 and message in err


def test_bad_input_found_during_the_search_is_a_message(cli, tmp_path):
    code, _, err = cli("tune", "orc", "-n", 0, "-o", tmp_path / "x.toml")
    assert code == 2 and "number of fights" in err


def test_ctrl_c_keeps_the_best_so_far():
    def progress(label, total):
        def tell(done):
            if label == "Tuning" and done == 3:
                raise KeyboardInterrupt

        return nullcontext(tell)

    with open_bench(progress=progress) as bench:
        tuned = tune(Tuning("orc", encounters=4, fights=10), bench)
    assert (tuned.stopped, tuned.trials) == (True, 3) and "stopped early" in tuned.house_rules("x")


@pytest.mark.parametrize("percent", [5, 16, 33, 50, 99, 150])
def test_scaled_armor_is_in_ordinary_dice_and_keeps_its_order(percent):
    settings = load_rules("orc", {"natural_percent": percent}).settings
    hides = [Creature.read({"name": "x", "hp": 1, "natural_armor": bonus}) for bonus in range(1, 30)]
    ratings = [convert.natural_rating(each, settings) for each in hides]
    means = [rating.dice * (rating.sides + 1) / 2 for rating in ratings]
    assert means == sorted(means) and {rating.sides for rating in ratings} <= {2, 3, 4, 6, 8, 10, 12}
    assert means[-1] == pytest.approx(29 * 5.5 * percent / 100, abs=1.75)


def test_a_stored_campaign_keeps_the_values_that_the_preset_had():
    sample = Path(__file__).parents[1] / "table" / "orc-balanced-1.buckler"  # from version 0.1.0: never rewrite it
    campaign, _ = open_campaign(import_campaign(sample.read_bytes(), sample.name))
    rules, changelog = campaign.scene.rules.load(), (Path(__file__).parents[2] / "CHANGELOG.md").read_text("utf-8")
    old = tomllib.loads(dedent(re.search(r'(?s)```toml\n( *extends = "orc".*?)```', changelog)[1]))
    assert (rules.name, rules.settings) == ("orc-balanced", load_rules(old.pop("extends"), old).settings)
    assert rules.settings.armor_percent == 15 and rules.settings != load_rules("orc-balanced").settings
    assert load_rules(*as_typed(rules)).settings == rules.settings  # as the page would save it


def test_the_presets_have_none_of_the_faults_that_break_play():
    with open_bench() as bench:
        for name in ("orc-balanced", "percentile-balanced"):
            probe = Probe(Lab(bench), name, {}, load_rules(name), 4, 20, 1)
            checks = (blows.armor_immunities, blows.harmless_monsters, choices.stalemated_duels)
            assert [each.headline for check in checks for each in check(probe) if each.severity >= SERIOUS] == []


def test_the_preset_keeps_the_character_of_orc():
    settings, (fighter,) = load_rules("orc-balanced").settings, find("fighter-5")
    worn = [fighter.edited(armor=suit) for suit in ("leather", "scale mail", "chain mail", "splint mail", "full plate")]
    absorbs = [rating.dice * (rating.sides + 1) for rating in (convert.worn_rating(each, settings) for each in worn)]
    assert absorbs == sorted(set(absorbs)) and all(convert.durability(each, settings) for each in worn)
    sheets = [convert.stats_for(find(name)[0], settings) for name in ("fighter-5", "ogre", "rogue-5")]
    best = [
        max(
            ("dodge", "block", "parry"),
            key=lambda name: getattr(stats, name) - 99 * (name == "block" and not stats.blocks),
        )
        for stats in sheets
    ]
    assert best == ["block", "parry", "dodge"]


def test_it_says_when_the_best_values_switch_a_house_rule_off_and_what_to_audit_next(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    small = ["--edition", "3.5", "--party", "party-3", "--encounters", 4, "--days", 0, "-n", 40, "--replace"]
    off, on = (" ".join(cli("tune", "escalation", "--vary", f"most_escalation={n},6", *small)[1].split()) for n in "01")
    assert "switch the house rule off" in off and "switch the house rule off" not in on
    assert "buckler audit escalation-tuned.toml --edition 3.5 --party party-3" in on


@pytest.mark.parametrize("level", [1, 3, 5, 10])
@pytest.mark.parametrize(
    "edits", [([("style", "two-handed")], []), ([("armor", "+2 full plate")], [("armor", "splint")])]
)
def test_the_presets_duels_are_within_ten_points_of_classic(level, edits):
    with open_bench() as bench:
        sides = [Lab(bench).side([f"fighter-{level}"], tuple(each)) for each in edits]
    usual, ours = (
        simulate_fight(*sides, load_rules(rules), 60_000, 1).wins[0] for rules in ("classic", "orc-balanced")
    )
    assert ours == pytest.approx(usual, abs=0.1)


@pytest.mark.parametrize(("least", "at_edge"), [(0, ["extra"]), (2, [])])
def test_a_wider_range_is_advised_only_if_there_is_one_whatever_the_order_of_the_values(least, at_edge):
    rule = {
        "setting": {"extra": {"default": 6, "range": [least, 8]}},
        "feature": {"for": "characters", "on": "damage roll", "do": "damage += extra"},
    }
    tuned = buckler.tune(rule, vary={"extra": [6, 2, 4, 8]}, party="party-3", encounters=4, days=0, n=100)
    assert (tuned.found, tuned.at_edge) == ({"extra": 2}, at_edge)


def test_a_creatures_key_is_sent_to_the_sweep():
    with pytest.raises(buckler.BucklerError, match=r"To vary 'first\.hp', use sweep"):
        buckler.tune("orc", vary={"first.hp": [8, 20]})
