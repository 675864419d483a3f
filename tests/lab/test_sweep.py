import csv
import json
import shlex
import xml.etree.ElementTree as ET

import pytest
from hypothesis import given
from hypothesis import strategies as st

import buckler
from buckler.lab.axes import parse_axis
from buckler.lab.bench import open_bench
from buckler.lab.commands import as_typed, typed
from buckler.lab.edits import edited, edited_side
from buckler.lab.encounters import KINDS, monsters
from buckler.lab.jobs import outcome
from buckler.lab.sweep import Lab, Sweep
from buckler.library import find, read_side
from buckler.library.builder import build_character
from buckler.rulesets import load_rules


def sweep_result(cli, *words):
    code, out, err = cli("sweep", *words, "--json")
    assert code == 0, err
    return json.loads(out)


@pytest.mark.parametrize(
    ("text", "key", "values"),
    [
        ("second.count=1..3", "second.count", "1 2 3"),
        ("Second.Count = 1–3", "second.count", "1 2 3"),
        ("parry-bonus=-4..-2, 0", "parry_bonus", "-4 -3 -2 0"),
        ("armor_percent=0..100/50", "armor_percent", "0 50 100"),
        ("level=3 to 1", "level", "3 2 1"),
        ("first.damage=2-12;1d8+3;", "first.damage", "2-12 1d8+3"),
        ("extra=max(1,str),dice[1,2]", "extra", "max(1,str) dice[1,2]"),
        ("first.name=a),b(1,2),c", "first.name", "a) b(1,2) c"),
    ],
)
def test_axes_as_people_type_them(text, key, values):
    axis = parse_axis(text)
    assert (axis.key, axis.values) == (key, tuple(values.split()))


@given(st.lists(st.text(min_size=1).filter(str.isprintable), max_size=4))
def test_a_printed_command_splits_back_into_its_words(words):
    assert shlex.split(typed(words)) == ["buckler", *words]


def test_rules_made_on_the_page_can_be_typed():
    rules = load_rules("orc", {"suits.full_plate.dice": 2, "no_dodge": "prone", "dodge_bonus": -1})
    assert as_typed(rules) == ("orc", {"suits.full plate.dice": 2, "no_dodge": ["prone"], "dodge_bonus": -1})
    shorter = load_rules("orc", {"natural_die": {1: 4}})
    assert load_rules(*as_typed(shorter)) == shorter


def test_each_point_is_the_simulation_of_that_match_up(cli):
    rows = sweep_result(
        cli, "party-1", "vs", "ogre", "--vary", "level=1,3", "--vary", "second.count=2,3", "-r", "orc", "-n", 50
    )["rows"]
    assert len(rows) == 8
    for row in rows:
        level, count = row["point"].values()
        alone = buckler.simulate(f"party-{level}", f"{count} ogre", row["rules"], n=50, seed=1)
        assert (row["win"], row["rounds"]) == (alone.wins[0], alone.mean_rounds)
    assert rows[1]["length"] == rows[1]["rounds"] / rows[0]["rounds"]


def test_a_setting_goes_only_to_the_rules_that_have_it(cli):
    found = sweep_result(cli, "fighter-3", "vs", "goblin", "--vary", "dodge_bonus=-20,20", "-n", 100)
    assert found["rules"] == ["classic", "orc"]
    usual, weak, same, strong = (row["rounds"] for row in found["rows"])
    assert usual == same and strong > 2 * weak


def test_one_attack_against_the_weapon_class_post(cli):
    vary = ["first.weapon=dagger,mace", "second.armor=plate,none", "second.shield=0", "second.dex=10", "first.str=10"]
    words = [word for axis in vary for word in ("--vary", axis)]
    rows = sweep_result(cli, "fighter-1", "vs", "fighter-1", "-r", "weapon-class", "--show", "hit", *words)["rows"]
    assert [row["hit"] for row in rows[1::2]] == pytest.approx([(21 - needs) / 20 for needs in (20, 9, 14, 11)])


def test_edits_keep_the_rest_of_the_creature():
    (fighter,), (troll,) = find("fighter-5"), find("troll")
    armed = edited(fighter, "weapon", "Great Sword")
    assert [(attack.count, str(attack.damage)) for attack in armed.attacks] == [
        (2, f"2d6+{fighter.attacks[0].damage.modifier}")
    ]
    assert "action surge" in [action.name for action in armed.actions]
    assert edited(troll, "natural_armor", "0").ac == 11
    assert edited(troll, "armor", "leather").ac == troll.ac + 1
    assert [each.name for each in edited_side(read_side(["ogre", "4 goblin"]), "count", "2")] == [
        "Ogre",
        "Goblin",
        "Goblin",
    ]


def test_encounters_cover_every_level_kind_and_class_and_can_be_typed():
    with open_bench() as bench:
        drawn, few = Lab(bench).encounters(16, 3), Lab(bench).encounters(5, 3)
    assert list(map(str, few)) == list(map(str, drawn[:5]))
    assert {(e.party.level, e.kind) for e in drawn} == {(level, kind) for level in (1, 3, 5, 10) for kind in KINDS}
    assert len({(each.class_, each.level) for e in drawn for each in e.party.members}) == 4 * 12
    for each in drawn:
        assert [read_side(each.party.words), read_side(each.words[0])] == [each.party.members, *each.foes]


@pytest.mark.parametrize("days", [False, True])
def test_what_is_drawn_is_close_under_classic(days):
    with open_bench() as bench:
        drawn = Lab(bench).encounters(48, 3, days=days)
        won = map(outcome, bench.run([each.bout(load_rules(), 200, 9) for each in drawn]))
    assert sum(0.15 < each < 0.9 for each in won) >= 40


def test_a_day_of_one_fight_is_that_day_file(cli, tmp_path):
    rests = ("none", "short", "short", "none")
    fights = "".join(f'[[encounter]]\nfoes = "2 ogre"\nrest = "{rest}"\n' for rest in rests)
    (tmp_path / "day.toml").write_text(f'party = "party-3"\nrules = "orc-balanced"\n{fights}')
    day = json.loads(cli("day", tmp_path / "day.toml", "-n", 100, "--seed", 1, "--json")[1])
    result = sweep_result(cli, "--days", "party-3", "vs", "2 ogre", "-r", "orc-balanced", "-n", 100)
    assert 0 < result["rows"][1]["cleared"] == day["cleared"][-1] < 1
    assert sweep_result(cli, *shlex.split(result["command"])[2:])["rows"] == result["rows"]


@pytest.mark.parametrize("party", [["paladin-6, 2 bard-6"], ["paladin-6 2 bard-6"], ["paladin-6", "2 bard-6"]])
def test_a_party_of_ones_own_meets_days_made_for_it(cli, party):
    words = [word for each in party for word in ("--party", each)]
    result = sweep_result(cli, *words, "--days", 4, "-r", "classic", "-n", 50, "--vary", "level=all")
    assert '--party paladin-6 --party "2 bard-6"' in result["command"] and "--days 4" in result["command"]
    assert [0.3 < row["cleared"] < 0.85 for row in result["rows"]] == [True]


def test_all_is_every_monster(cli):
    rows = sweep_result(cli, "fighter-5", "vs", "all", "-r", "classic", "--show", "hit")["rows"]
    assert len(rows) == len(monsters("5e"))
    assert next(row["hit"] for row in rows if row["point"] == {"second": "ogre"}) == pytest.approx(0.85)  # +7, AC 11


@pytest.mark.parametrize(
    "vary", [[], ["second.count=1..3"], ["second.armor=none,plate"], ["second.count=1,2", "first.hp=10,20"]]
)
def test_csv_and_charts_keep_names_as_text(cli, tmp_path, vary):
    (tmp_path / "r.toml").write_text('extends = "orc"\nname = "=_$x^$<b>"')
    words = ["-r", tmp_path / "r.toml", "-n", 20, *(word for axis in vary for word in ("--vary", axis))]
    rows = sweep_result(
        cli, "fighter-3", "vs", "goblin", *words, "--csv", tmp_path / "s.csv", "--chart", tmp_path / "s.svg"
    )["rows"]
    saved = list(csv.DictReader((tmp_path / "s.csv").read_text().splitlines()))
    assert [float(row["win"]) for row in saved] == [row["win"] for row in rows]
    assert saved[1]["rules"] == "'=_$x^$<b>"
    assert "=_$x^$<b>" in "".join(ET.parse(tmp_path / "s.svg").getroot().itertext())


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("orc vs ogre --vary count", "KEY=VALUES"),
        ("orc vs ogre --vary armor=plate,none", "first.armor or second.armor"),
        ("orc vs ogre --vary dodge_bonos=1,2", "dodge_bonus"),
        ("orc vs ogre --vary dodge_bonus=1,lots", "whole number"),
        ("orc vs ogre --vary second.count=0..2", "from 1 to 1,000"),
        ("orc vs ogre --vary second.hp=1..9999999", "10,000 steps"),
        ("orc vs ogre --vary second.hp=1..999 --vary first.hp=1..999", "limit is 200,000"),
        ("orc vs ogre --vary first.weapon=spoon", "spoon 1d8"),
        ("orc vs ogre --vary level=1,3", "neither side is of characters"),
        ("party-1 vs ogre --vary level=1,21", "at level '21'"),
        ("party-1 vs ogre --show hit", "between two creatures"),
        ("orc vs ogre --show win,hit", "fights and attack"),
        ("orc vs ogre --chart a.pdf", ".png or .svg"),
        ("orc vs ogre -n 0", "at least 1"),
        ("--show hit", "name an attacker"),
        ("--vary kind=swarm --encounters 4", "single,band,mob,mixed"),
        ("orc vs ogre --party party-3", "name the party as the first"),
        ("orc vs ogre --days 9", "takes no number"),
        ("orc vs ogre --days --show hit", "whole fights"),
        ("--days -3", "whole number"),
        ("--days 20000", "from 1 to 10,000"),
        ("--show cleared", "Add --days"),
        ("--party nobody", "no creature or file"),
        ("--party ,", "--party needs"),
    ],
)
def test_bad_input_is_explained(cli, words, message):
    code, out, err = cli("sweep", *words.split())
    assert (code, out) == (2, "") and message in err


def test_swings_allow_for_armor_that_wears_out(cli, tmp_path):
    (tmp_path / "a.toml").write_text('name = "a"\nhp = 9\n[[attack]]\nbonus = 5\ndamage = "1d8+3"')
    (tmp_path / "b.toml").write_text('name = "b"\nhp = 200\narmor = "hide"')
    sides = tmp_path / "a.toml", tmp_path / "b.toml"
    rows = sweep_result(cli, sides[0], "vs", sides[1], "-r", "orc", "--show", "swings")["rows"]
    fought = [buckler.simulate(*sides, rules, n=500, seed=1).mean_rounds for rules in ("classic", "orc")]
    assert [row["swings"] for row in rows] == pytest.approx(fought, rel=0.05)


def test_one_attack_names_what_it_leaves_out(cli, tmp_path):
    rider = '{save = "con", dc = 20, damage = "9d6"}'
    (tmp_path / "a.toml").write_text(
        f'name = "Asp"\nhp = 9\n[[attack]]\nname = "fang"\nbonus = 2\ndamage = "1"\nrider = [{rider}]'
    )
    words = tmp_path / "a.toml", "vs", "knight", "--show", "damage"
    result = sweep_result(cli, *words)
    assert result["left_out"] == {"Asp": ["fang's rider (further damage)"]}
    # The knight's Parry counts: +2 hits AC 18 + 2 on an 18.
    assert result["rows"][0]["damage"] == pytest.approx(0.15)
    assert "Left out" in cli("sweep", *words)[1]
    assert sweep_result(cli, "ogre", "vs", "goblin", "--show", "damage")["left_out"] == {}


def swings(attacks):
    return [(attack.name, attack.bonus, str(attack.damage)) for attack in attacks]


def test_a_second_weapon_attacks_as_each_edition_has_it():
    sword = {"name": "longsword", "bonus": 5, "damage": "1d8+3"}
    body = {"name": "A", "hp": 9, "class": "fighter", "str": 16, "shield": 2, "attack": sword}
    fifth, third = (buckler.Creature.read(body | {"edition": each}) for each in ("5e", "3.5"))
    armed = edited(fifth, "style", "second weapon", load_rules("classic").system.study)
    assert (armed.ac, armed.actions[0].cost) == (fifth.ac - 2, "bonus")
    assert swings(armed.attacks + armed.actions[0].attacks) == [
        ("shortsword", 5, "1d6+3"),
        ("off-hand shortsword", 5, "1d6"),
    ]
    armed = edited(third, "style", "second weapon", load_rules("orc").system.study)
    assert swings(armed.attacks) == [("longsword", 1, "1d8+3"), ("off-hand shortsword", -3, "1d6+1")]
    parrying = edited(third, "style", "second weapon", load_rules("percentile").system.study)
    assert (parrying.attacks, parrying.percentile.parry) == (third.attacks, "second weapon")


def test_a_second_weapon_changes_the_fight_or_the_sweep_says_why_not(cli):
    words = "fighter-3", "vs", "ogre", "--vary", "first.style=free hand,second weapon", "--rules", "orc"
    result = sweep_result(cli, *words)
    free, armed = (row["win"] for row in result["rows"] if row["rules"] == "classic")
    assert armed > free + 0.05
    assert not result["unchanged"]
    _, out, _ = cli("sweep", *words, "--edition", "old-school")
    assert "first.style changes no figure here under classic, orc." in out
    assert "no rule for a second weapon" in out


def test_a_key_of_one_system_is_said_to_change_nothing_under_the_others(cli):
    result = sweep_result(cli, "fighter-3", "vs", "ogre", "--vary", "first.percentile.stance=dodge", "-n", 10)
    assert result["unchanged"] == {"first.percentile.stance": ["classic", "orc", "weapon-class"]}


@pytest.mark.parametrize("values, named", [("orc,troll", "each of 2"), ("troll", "troll")])
def test_the_title_does_not_name_a_side_that_was_replaced(values, named):
    with open_bench(1) as bench:
        found = Lab(bench).sweep(Sweep(["fighter-3"], ["ogre"], [f"second={values}"], ["orc"], fights=5))
    assert found.title == f"fighter-3 vs {named}"


def test_many_rule_sets_are_listed_down_the_page_with_their_names_whole(cli):
    rules = ["orc", "percentile", "weapon-class", "splintered-shields", "exploding-damage", "active-defence"]
    study = ["sweep", "fighter-3", "vs", "orc", *(word for name in rules for word in ("-r", name)), "--show", "hit"]
    hits = {row["rules"]: row["hit"] for row in sweep_result(cli, *study[1:])["rows"]}
    printed = dict(line.split() for line in cli(*study)[1].splitlines() if line.endswith("%"))
    assert printed == {name: f"{hit:.1%}" for name, hit in hits.items()} and list(printed) == ["classic", *rules]


@pytest.mark.parametrize(
    "own",
    [
        lambda: build_character("fighter", 3, species="dwarf", weapons=["greataxe"], shield=False),
        lambda: find("fighter-3")[0].edited(hp=99),
        lambda: find("fighter-3")[0].edited(**{"class": "warlord"}),
    ],
)
def test_a_character_that_only_shares_a_bundled_ones_name_keeps_its_own_figures(own):
    assert own().name == "Fighter 3"
    assert edited(own(), "level", "5") == own().edited(level=5)


@pytest.mark.parametrize("edition", ["5e", "2024", "3.5", "old-school"])
def test_a_ready_made_party_is_made_again_at_its_new_level(edition):
    for old, new in ((3, 5), (2, 3)):
        assert edited_side(find(f"party-{old}", edition), "level", str(new)) == find(f"party-{new}", edition)


def test_members_shares_are_those_of_the_same_fights_simulated():
    rows = buckler.sweep("party-3", "4 ogre", "classic", show="damage_share", n=200).rows
    party = [each for each in buckler.simulate("party-3", "4 ogre", n=200, seed=1).creatures if not each.side]
    for figure, name in (("damage_share", "dealt"), ("drop_share", "dropped")):
        whole = sum(getattr(each, name) for each in party)
        shares = {each.name: getattr(each, name) / whole for each in party}
        assert {row.point["member"]: row.figures[figure] for row in rows} == pytest.approx(shares)


def test_a_member_is_followed_by_its_class_through_levels_and_drawn_parties():
    levels = buckler.sweep("party-3", "ogre", "classic", vary={"level": [3, 5]}, show="drop_share", n=5)
    assert levels.axes[1].values == ("cleric", "fighter", "rogue", "wizard") and not levels.unchanged
    (row,) = buckler.sweep(rules="classic", vary={"member": "Monk"}, encounters=12, n=5).rows
    assert len(row.bouts) == 4 and all("monk" in [each.class_ for each in bout.first] for bout in row.bouts)
    with pytest.raises(buckler.BucklerError, match=r"no 'monk'.*only cleric, fighter, rogue, wizard"):
        buckler.sweep("party-3", "ogre", vary={"member": "monk"})


@pytest.mark.parametrize(
    ("vary", "message"),
    [("level=5", r"has level '5'\. Levels are 3;.*vary first\.level"), ("second=ogre,troll", "needs two sides")],
)
def test_what_drawn_encounters_cannot_vary_is_explained(vary, message):
    with pytest.raises(buckler.BucklerError, match=message):
        buckler.sweep(rules="orc", party="party-3", vary=vary, encounters=4, n=5)
