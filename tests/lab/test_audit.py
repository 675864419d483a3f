import base64
import json
import re
import shlex
from pathlib import Path
from types import SimpleNamespace

import pytest

import buckler
from buckler.lab.audit import audit, blows, fights, ladders, members, rulings
from buckler.lab.audit.finding import Probe
from buckler.lab.audit.fixes import Outcome, causes
from buckler.lab.bench import open_bench
from buckler.lab.report import audit_report
from buckler.lab.sweep import Lab
from buckler.rulesets import load_rules

POSTS = ("orc", "weapon-class", "percentile")


@pytest.fixture(scope="module")
def lab():
    with open_bench() as bench:
        yield Lab(bench)


@pytest.fixture(scope="module")
def audited(lab):
    done = {}
    return lambda name: done.get(name) or done.setdefault(name, audit(lab, name, encounters=8, fights_each=40))


def headlines(found):
    return "\n".join(finding.headline for finding in found.findings)


def test_classic_does_not_drift_from_a_copy_of_itself(lab, tmp_path):
    (tmp_path / "copy.toml").write_text('extends = "classic"')
    found = audit(lab, str(tmp_path / "copy.toml"), encounters=8, fights_each=40)
    assert found.findings == []
    assert (found.as_json()["overall"]["gap"], found.as_json()["overall"]["length"]) == (0, 1)


def test_it_discovers_the_faults_of_orc(audited):
    found = headlines(audited("orc"))
    assert "Full plate is all but immune to a longsword" in found
    assert "+1 full plate gains no durability" in found
    assert "stalemate" in found and "Fights drag" in found and "times as many" in found
    cliff = next(finding for finding in audited("orc").findings if finding.figure == "hit_wear")
    assert cliff.point == {"first.damage": "17"} and cliff.value == pytest.approx(17, abs=0.01)
    assert "from 0 to 17" in cliff.headline


def test_it_discovers_the_faults_of_the_other_posts(audited):
    assert "Weapon classes MCI, MCII, MCIV and RCI are never the best" in headlines(audited("weapon-class"))
    assert "A shield dominates" in headlines(audited("percentile"))
    assert "never miss" in headlines(audited("percentile"))
    assert all(each.reconstructed for each in audited("percentile").findings if each.figure in ("win", "damage"))
    assert {"parries", "stance"} < {each.setting.key for each in audited("percentile").rulings}


@pytest.mark.parametrize("name", POSTS)
def test_findings_come_worst_first_and_their_commands_reproduce_them(cli, audited, name):
    findings = audited(name).findings
    assert [each.severity for each in findings] == sorted((each.severity for each in findings), reverse=True)
    for finding in findings:
        code, out, err = cli(*shlex.split(finding.command)[1:], "--json")
        assert code == 0, err
        usual, ours = (row[finding.figure] for row in json.loads(out)["rows"] if row["point"] == finding.point)
        assert (usual, ours) == (finding.baseline, finding.value), finding.command


@pytest.mark.parametrize(
    ("rules", "fault", "check", "headline"),
    [
        ("weapon-class", "targets.MCIII.chain = 30", blows.armor_immunities, "immune to a longsword"),
        (
            "orc-balanced",
            "suits.scale_mail.dice = 60\nabsorb_percent = 100",
            blows.armor_immunities,
            "Scale mail is all but immune",
        ),
        ("orc-balanced", "suits.splint_mail.dice = 0", ladders.armor_out_of_order, "Splint mail protects worse"),
        ("orc-balanced", "threshold_per_die = 9", ladders.damage_cliffs, "One more point of damage"),
        ("orc-balanced", "dodge_bonus = 15", fights.length, "Fights drag"),
        ("classic", "max_rounds = 2", fights.stalemates, "of fights never end"),
        ("classic", 'surprised = "first"', fights.deadliness, "much harder"),
    ],
)
def test_a_planted_fault_is_found_and_was_not_there_before(lab, tmp_path, rules, fault, check, headline):
    def found(text):
        path = tmp_path / "house.toml"
        path.write_text(f'extends = "{rules}"\n{text}')
        return "\n".join(each.headline for each in check(Probe(lab, str(path), {}, load_rules(path), 16, 60, 1)))

    assert headline in found(fault) and headline not in found("")


def test_findings_with_one_cause_share_a_fix_whose_file_removes_them(lab, audited, tmp_path):
    cause = audited("orc").causes[0]
    assert cause.title.startswith("armor") and len(cause.outcomes) >= 4
    assert "Full plate is all but immune to a longsword" in [each.finding.headline for each in cause.outcomes]
    (tmp_path / "fix.toml").write_text(cause.file)
    again = audit(lab, str(tmp_path / "fix.toml"), encounters=8, fights_each=40)
    assert "immune" not in headlines(again)
    assert {each.left.headline for each in cause.outcomes if each.left} <= set(headlines(again).splitlines())
    assert again.overall["length"].ours.figures == pytest.approx(cause.effects[0][1].ours.figures, rel=0.25, abs=0.15)


def fixes_for(lab, check, rules, **settings):
    probe = Probe(lab, rules, settings, load_rules(rules, settings), 4, 20, 1)
    return {cause.title: cause.changes for cause in causes(probe, [(finding, check) for finding in check(probe)])}


def test_a_fix_goes_no_further_than_it_needs_to(lab):
    assert fixes_for(lab, blows.sure_hits, "percentile") == {"the chance to hit has no cap": {"most_chance": 99}}


def test_a_setting_that_went_too_far_is_named(lab):
    (title, changes), *_ = fixes_for(lab, blows.armor_immunities, "weapon-class", **{"targets.MCIII.chain": 30}).items()
    assert title == "targets is too far from what weapon-class has" and 15 < changes["targets.MCIII.chain"] < 30


def test_an_authors_own_option_is_tried(lab):
    tried = rulings.alternatives(Probe(lab, "orc", {}, load_rules("orc"), 48, 20, 1))
    (option,) = (each for each in tried if each.setting.key == "natural_armor")
    assert option.values == ("dice", "ac") and option.length_change < -0.1


def test_a_rule_that_favours_one_class_is_said_to(cli, tmp_path):
    gift = '[[feature]]\nfor = "monk"\non = "damage roll"\ndo = "damage += 8"'
    (tmp_path / "monks.toml").write_text(gift)
    words = "--party", "monk-4, fighter-4, ranger-4", "--encounters", 4, "-n", 40, "--json"
    found = json.loads(cli("audit", tmp_path / "monks.toml", *words)[1])
    by_name, by_style = found["who_gains"]["character"], found["who_gains"]["style"]
    assert (by_name[0]["who"], by_name[0]["verdict"]) == ("Monk 4", "gains")
    assert by_name[-1]["verdict"] == "loses" and by_style[0]["who"] == "one weapon, or fists"
    assert found["days"]["overall"]["cleared"] > found["days"]["baseline"]["cleared"]


def unfair(lab, tmp_path, feature, encounters=48, runs=200, days=24, party=()):
    (path := tmp_path / "rule.toml").write_text(f"feature = {{ {feature} }}")
    probe = Probe(lab, str(path), {}, load_rules(path), encounters, runs, 1, days, party)
    return [(each.headline.partition(":")[0], each.figure) for each in members.unfair_classes(probe)]


@pytest.mark.parametrize(
    ("feature", "found"),
    [
        ('for = "monk", on = "damage roll", do = "damage += 8"', [("The monk leaps ahead", "damage_share")]),
        ('for = "rogue", on = "attack", do = "bonus -= 8"', [("The rogue falls behind", "damage_share")]),
        ('for = "barbarian", on = "attacked", do = "ac += 9"', [("The barbarian leaps ahead", "drop_share")]),
        ('for = "monk", on = "damage roll", do = "damage += 1"', []),
        ('for = "monsters", on = "attack", do = "bonus += 3"', []),
        ('on = "attack", do = "bonus += 1d2 - 1d2"', []),
    ],
)
def test_a_class_is_found_only_if_it_moves_far_from_the_others(lab, tmp_path, feature, found):
    assert unfair(lab, tmp_path, feature) == found


def test_neither_luck_nor_a_lone_character_is_found_unfair(lab, tmp_path):
    assert not unfair(lab, tmp_path, 'on = "attack", do = "bonus += 1d2 - 1d2"', 4, 2, 0)
    assert not unfair(lab, tmp_path, 'for = "fighter", on = "attacked", do = "ac += 9"', 4, 200, 0, ["fighter-3"])


def test_an_unfair_setting_is_turned_down(lab, tmp_path):
    found = audited_rule(lab, tmp_path, 'for = "monk", on = "damage roll", do = "damage += extra"')
    (outcome,) = (each for each in found.causes[0].outcomes if each.finding.kind == "class balance")
    assert outcome.finding.point == {"member": "Monk 4"} and outcome.left is None
    assert found.causes[0].title == "extra is too high" and found.causes[0].changes["extra"] <= 1
    (monk,) = (each for each in found.fortunes["character"] if each.who == "Monk 4")
    assert (outcome.finding.baseline, outcome.finding.value) == pytest.approx(monk.dealt)


def test_nobody_loses_damage_where_none_is_counted(lab, tmp_path):
    injury = (Path(__file__).parents[2] / "examples/house-rules/injury.toml").read_text()
    (path := tmp_path / "uncounted.toml").write_text(injury.replace("diverted = amount; ", ""))
    probe = Probe(lab, str(path), {}, load_rules(path), 4, 200, 1, 0, ["party-3"])
    fortunes = members.fortunes(probe, fights.all_fights(probe))["character"]
    assert {(each.dealt[1], each.changes["damage"]) for each in fortunes} == {(0, 1)}
    assert "damage_share" not in [each.figure for each in members.unfair_classes(probe)]


def audited_rule(lab, tmp_path, feature, fights_each=200):
    rule = f"setting.extra = {{ default = 9, range = [0, 9] }}\nfeature = {{ {feature} }}"
    (path := tmp_path / "rule.toml").write_text(rule)
    return audit(lab, str(path), encounters=4, fights_each=fights_each, party=["monk-4", "party-5"], days=0)


def test_a_clean_audit_says_if_the_rule_never_came_into_play(lab, tmp_path):
    found = audited_rule(lab, tmp_path, 'for = "old_school", on = "attack", do = "bonus += extra"')
    assert found.verdict.startswith("No check found") and "never have come into play" in found.verdict
    assert found.verdict in audit_report([found])


def test_a_clean_audit_names_who_gains_or_loses(lab, tmp_path):
    found = audited_rule(lab, tmp_path, 'for = "monk", on = "attack", do = "bonus += extra - 5"')
    assert not found.findings and found.verdict.endswith("see who gains and who loses: Monk 4.")


def test_a_fix_that_switches_the_rule_off_says_so_and_few_runs_are_warned_of(lab, tmp_path):
    found = audited_rule(lab, tmp_path, 'on = "struck", do = "amount -= 9 * extra * armor"', 25)
    assert found.causes[0].changes == {"extra": 0} and "switch the house rule off" in found.causes[0].effect
    assert found.verdict == "At 25 runs each, luck alone can give a gap of 11 points."


def test_the_report_is_one_file_with_every_finding_and_chart(audited):
    page = audit_report([audited("weapon-class")])
    assert all(finding.command.replace('"', "&#34;") in page for finding in audited("weapon-class").findings)
    sources = re.findall(r'(?:src|href)="([^"]*)"', page)
    assert len(sources) >= 4 and all(source.startswith("data:image/svg+xml;base64,") for source in sources)
    assert any(b"MCIV" in base64.b64decode(source.partition(",")[2]) for source in sources)


@pytest.mark.parametrize(("after", "helps"), [(0.6, True), (0.45, True), (0.28, False)])
def test_a_fix_that_ends_as_far_out_on_the_other_side_is_none(after, helps):
    assert Outcome(SimpleNamespace(value=0.83, baseline=0.58), after, None).helps == helps


@pytest.mark.slow
def test_a_fix_does_not_remove_a_finding_by_causing_its_opposite():
    cause = buckler.audit("weapon-class").causes[0]
    (harder,) = (each for each in cause.outcomes if each.finding.kind == "deadliness")
    assert harder.finding.baseline - harder.finding.value > 0.25
    assert harder.after == pytest.approx(harder.finding.baseline, abs=0.15)
