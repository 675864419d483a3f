"""`buckler fight`, `sim`, `compare`, `day` and `rules`."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from buckler.rulesets import SYSTEM_NAMES

EXAMPLES = Path(__file__).parents[2] / "examples"
DAY = EXAMPLES / "day.toml"
SIDES = ("party-3", "vs", "ogre", "4 goblin")
ONE_FIGHT = 'party = "party-3"\n[[encounter]]\nfoes = "ogre"\n'


@pytest.fixture
def as_json(cli):
    def run(*args):
        code, out, _ = cli(*args, "--json")
        assert code == 0
        return json.loads(out)

    return run


@pytest.mark.parametrize("command", [("fight", *SIDES), ("day", DAY, "--narrate")])
def test_a_narration_repeats_with_its_seed_and_states_its_assumptions(cli, command):
    code, out, _ = cli(*command, "--seed", 1, "--rules", "percentile")
    assert code == 0
    assert all(words in out for words in ("(seed 1)", "Round 1", "d100 [", "Won by", "Tactics:", "reconstruction"))
    assert out == cli(*command, "--seed", 1, "--rules", "percentile")[1] != cli(*command, "-r", "percentile")[1]


def test_any_simulated_fight_can_be_narrated(as_json):
    result = as_json("sim", *SIDES, "-n", 4, "--seed", 9)
    fights = [as_json("fight", *SIDES, "--seed", 9, "--number", number) for number in range(4)]
    assert result.keys() >= {"fights", "seed", "wins", "stalemate", "mean_rounds"}
    assert result["mean_rounds"] == sum(fight["rounds"] for fight in fights) / 4


def test_sim_and_compare_print_their_tables(cli):
    out = cli("sim", *SIDES, "-n", 50, "-r", "orc")[1]
    assert all(words in out for words in ("95% interval", "Stalemate", "Armor lost", "Goblin #4", "Tactics:"))
    out = cli("compare", *SIDES, "-n", 50)[1]
    assert all(words in out for words in (*SYSTEM_NAMES, "Party wins", "Stalemates", "Characters dropped"))


def test_compare_sets_house_rules_beside_classic(as_json):
    results = as_json("compare", *SIDES, "-n", 5, "-r", EXAMPLES / "gritty-orc.toml", "--set", "dodge_bonus=1")
    assert [(each["rules"], each["settings"].get("dodge_bonus")) for each in results] == [
        ("classic", None), ("gritty-orc", 1),
    ]  # fmt: skip


def test_knights_who_cannot_hurt_each_other_are_a_stalemate(cli, as_json, tmp_path):
    knight = tmp_path / "knight.toml"
    knight.write_text('name = "Knight [red]"\nhp = 20\narmor = "plate"\nattack = {name = "dagger", damage = "1d4"}')
    out = cli("fight", knight, "vs", knight, "-r", "orc")[1]
    assert "Stalemate after 200 rounds." in out and "Knight [red] #2" in out
    assert as_json("sim", knight, "vs", knight, "-r", "orc", "-n", 10)["stalemate"] == 1


def test_a_day_reports_how_far_the_party_gets_and_its_armor(cli, as_json, tmp_path):
    out = cli("day", DAY, "-r", "orc", "-n", 50)[1]
    assert all(words in out for words in ("4. The chief", "short rest", "Armor left", "armor usually"))
    hopeless = tmp_path / "hopeless.toml"
    hopeless.write_text(ONE_FIGHT.replace("ogre", "40 troll") + '[[encounter]]\nfoes = "goblin"')
    assert as_json("day", hopeless, "-n", 20)["reached"] == [1, 0]
    assert "not reached" in cli("day", hopeless, "-n", 20)[1]


def test_what_a_day_names_is_found_beside_it(as_json, tmp_path):
    (tmp_path / "rat.toml").write_text('name = "Rat"\nhp = 1')
    (tmp_path / "ours.toml").write_text('extends = "weapon-class"')
    (tmp_path / "chart.csv").write_text("Weapon,None\nMCI,5")
    day = tmp_path / "day.toml"
    day.write_text('rules = "ours.toml"\nsettings.targets = "chart.csv"\n' + ONE_FIGHT.replace("ogre", "2 rat.toml"))
    (fought,) = as_json("day", day, "-n", 2)["encounters"]
    assert (fought["settings"]["targets"]["MCI"]["none"], fought["creatures"][-1]["name"]) == (5, "Rat #2")
    assert as_json("day", day, "-n", 2, "-r", "orc")["encounters"][0]["settings"] == {}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('party = "party-3"', "encounter: this is required"),
        (ONE_FIGHT.replace("ogre", "ogr"), "encounter 1, foes: no creature or file is named 'ogr'"),
        (ONE_FIGHT + 'rest = "nap"', "encounter 1, rest: 'nap' is not known here"),
        (ONE_FIGHT + 'suprised = "foes"', "Did you mean 'surprised'"),
        ('rules = "ork"\n' + ONE_FIGHT, "rules: 'ork' is not a system"),
        ("settings.max_rounds = 0\n" + ONE_FIGHT, "settings: max_rounds: should be at least"),
        ("format = 2\n" + ONE_FIGHT, "format: this Buckler reads format 1"),
    ],
)
def test_a_bad_day_names_the_file_and_the_field(cli, tmp_path, text, message):
    (tmp_path / "bad.toml").write_text(text)
    code, out, err = cli("day", tmp_path / "bad.toml")
    assert (code, out) == (2, "")
    assert "bad.toml: " in err and message in err


@pytest.mark.parametrize("command", ["fight", "sim", "compare"])
@pytest.mark.parametrize(
    ("args", "message"),
    [
        (("ogre", "goblin"), 'one "vs"'),
        (("ogre", "vs", "gobln"), "oblin"),
        (("ogre", "vs", "bad.toml"), "bad.toml: Bad: attack 1, damage: '1d8+' is not a dice expression"),
        ((*SIDES, "--rules", "ork"), "Did you mean 'orc'"),
        ((*SIDES, "--set", "initiative"), "KEY=VALUE"),
        ((*SIDES, "--set", "initative=side"), "Did you mean 'initiative'"),
        ((*SIDES, "--seed", "-1"), "seed should be a whole number from 0"),
    ],
)
def test_bad_input_exits_2_with_one_message(cli, tmp_path, monkeypatch, command, args, message):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "bad.toml").write_text('name = "Bad"\nhp = 5\n[[attack]]\ndamage = "1d8+"')
    code, out, err = cli(command, *args)
    assert (code, out, err.count("\n")) == (2, "", 1)
    assert message in err


@pytest.mark.parametrize("name", SYSTEM_NAMES)
def test_rules_lists_each_setting_and_whose_it_is(cli, as_json, name):
    assert name in cli("rules")[1]
    assert "changed" in cli("rules", name, "--set", "max_rounds=9")[1]
    origins = {setting["origin"] for setting in as_json("rules", name)["settings"]}
    assert "ours" in origins and ("post" in origins) == (name != "classic")


def test_commands_that_do_not_simulate_do_not_import_llvmlite():
    commands = [["fight", *SIDES], ["day", str(DAY), "--narrate"], ["rules", "orc"], ["show", "ogre"]]
    script = f"""
import sys
from buckler.cli.app import app
for command in {commands!r}:
    app(command, standalone_mode=False)
sys.exit("llvmlite" in sys.modules)
"""
    subprocess.run([sys.executable, "-X", "utf8", "-c", script], check=True, stdout=subprocess.DEVNULL)


def test_a_creature_from_another_edition_is_pointed_out(cli):
    _, _, told = cli("fight", "party-3", "vs", "red dragon", "--seed", "1")
    assert "Not from 5e: Red Dragon (old-school). It has Adult Red Dragon; Young Red Dragon." in told
    assert not cli("fight", "party-3", "vs", "ogre", "--edition", "2024", "--seed", "1")[2]
