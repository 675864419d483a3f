"""A system in Python is run only when a person names it, and then works wherever rules do."""

import json
import multiprocessing
import shutil
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest
from scripted import creature
from table.seated import Seated, hero

import buckler
from buckler import table
from buckler.lab.bench import Bench
from buckler.lab.jobs import Bout
from buckler.library import read_side
from buckler.rulesets import code
from buckler.rulesets.uploads import load_uploaded
from buckler.table import odds
from buckler.table.commands import read_command
from buckler.table.scene import Rules
from buckler.table.views import master_view

EXAMPLE = Path(__file__).parents[2] / "examples" / "armor-dice.py"
DAY = 'party = "knight"\nrules = "mine.py"\n[[encounter]]\nfoes = "orc"\n'
REFUSAL = "runs only when you name it"


@pytest.fixture(autouse=True)
def ran(tmp_path, monkeypatch):
    """`mine.py` is the example, and says whether it has been run."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(code, "_RUN", {})
    Path("mine.py").write_text(f"{EXAMPLE.read_text()}\nopen('ran', 'w').close()\n")
    return Path("ran").exists


@pytest.mark.parametrize("extends", ['"mine.py"', '"./mine.py"', '"mine.py+orc-balanced"', '["mine.py"]'])
def test_extends_runs_nothing(cli, ran, extends):
    Path("house.toml").write_text(f"extends = {extends}\nmax_rounds = 3")
    status, _, said = cli("fight", "orc", "vs", "orc", "--rules", "house.toml")
    assert (status, ran()) == (2, False) and REFUSAL in said


def test_a_day_file_runs_nothing_unless_its_rules_are_typed_too(cli, ran):
    Path("day.toml").write_text(DAY)
    for other in ([], ["--rules", "orc"]):
        status, _, said = cli("day", "day.toml", "--narrate", *other)
        assert (status, ran()) == (2, False) and REFUSAL in said
    with pytest.raises(buckler.BucklerError, match=REFUSAL):
        buckler.simulate_day("day.toml")
    status, out, _ = cli("day", "day.toml", "--narrate", "--rules", "mine.py")
    assert (status, ran()) == (0, True) and "Round 1" in out


@pytest.mark.parametrize("house", [None, "mine.py", "{folder}/mine.py"])
def test_an_upload_runs_nothing(ran, tmp_path, house):
    files = {} if house and "/" in house else {"mine.py": Path("mine.py").read_bytes()}
    files |= {"house.toml": f"extends = '{house.format(folder=tmp_path)}'".encode()} if house else {}
    with pytest.raises(buckler.BucklerError, match=REFUSAL):
        load_uploaded(files)
    assert not ran()


def test_a_campaign_runs_nothing_and_says_how_to_get_it_back(ran):
    campaign = table.open_campaign(path := table.new_campaign("Ours")).campaign
    rules = buckler.load_rules("mine.py+exploding-damage", {"sides_a_point": 2})
    campaign.do(read_command({"do": "rules", "rules": Rules.of(rules)}))
    campaign.close()
    code._ADMITTED.clear(), code._RUN.clear(), Path("ran").unlink()
    before = path.read_bytes()
    with pytest.raises(buckler.BucklerError, match=r"uses 'mine.py'.*`buckler serve --rules`"):
        table.open_campaign(path)
    assert not ran() and path.read_bytes() == before
    buckler.load_rules(Path("mine.py").absolute())
    with closing(table.open_campaign(path).campaign) as campaign:
        assert campaign.live.rules.changes() == {"sides_a_point": 2} and campaign.live.rules.house == rules.house


def test_a_file_may_extend_it_when_both_are_typed(cli):
    Path("house.toml").write_text('extends = "mine.py"\nsides_a_point = 3')
    status, out, _ = cli("show", "knight", "--rules", "mine.py+house.toml")
    assert status == 0 and "d24" in out


def test_house_rules_stack_on_it():
    sides = "knight", "ogre"
    plain, exploding = (buckler.odds(*sides, rules).attack for rules in ("mine.py", "mine.py+exploding-damage"))
    assert exploding.hit == pytest.approx(plain.hit) and exploding.mean_damage > plain.mean_damage + 1


def test_its_exact_odds_are_those_worked_by_hand():
    attacker = buckler.Creature.read({"name": "A", "hp": 9, "attack": {"bonus": 0, "damage": 4}})
    target = buckler.Creature.read({"name": "B", "hp": 9, "natural_armor": 2})
    # 10 to 19 hit, less a d2. A 20 cracks the armor first.
    assert buckler.odds(attacker, target, "mine.py").attack.mean_damage == pytest.approx(0.5 * 2.5 + 0.05 * 4)


def test_the_table_shows_its_own_defences_and_claims_no_number_to_hit():
    attacker, target = creature("Ogre", attack={"bonus": 0, "damage": 4}), hero(ac=12, natural_armor=2, armor="none")
    campaign = Seated([target], [attacker], buckler.load_rules("mine.py")).campaign
    assert master_view(campaign)["seats"][0]["guard"] == "AC 10, armor d2"
    assert odds.grids(campaign.live) == []


@pytest.mark.slow
def test_the_simulator_and_the_solver_agree_on_it(cli):
    words = "knight", "vs", "ogre", "--rules", "mine.py", "--set", "sides_a_point=2", "--json"
    exact, simulated = (json.loads(cli(*command, *words)[1]) for command in (["odds"], ["sim", "-n", 200_000]))
    assert simulated["wins"][0] == pytest.approx(exact["duel"]["wins"][0], abs=0.005)


def test_an_edited_file_is_run_again_and_earlier_rules_stay_as_they_were():
    (knight,), before = read_side("knight"), buckler.load_rules("mine.py")
    Path("mine.py").write_text(Path("mine.py").read_text().replace('")] = 1', '")] = 2'))
    after = buckler.load_rules("mine.py")
    assert [rules.describe(knight)[1].value for rules in (before, after)] == ["d8", "d16"]
    assert before.outside.digest == after.outside.digest  # so nothing is compiled again


@pytest.mark.slow
def test_a_worker_needs_no_file():
    rules = buckler.load_rules("mine.py", {"sides_a_point": 2})
    bouts = [Bout(read_side("ogre"), read_side("knight"), rules, each, 200, 1) for each in ("attack", "fights")]
    Path("mine.py").unlink()
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        assert [bout.run() for bout in bouts] == Bench(pool).run(bouts)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_from_notepad_loads(encoding):
    Path("mine.py").write_bytes(EXAMPLE.read_text().replace("\n", "\r\n").encode(encoding))
    shutil.copy("mine.py", "My Rules + more.PY")
    assert buckler.load_rules(Path("My Rules + more.PY")).system.title == "Armor as a die"


@pytest.mark.parametrize(
    ("was", "now", "advice"),
    [
        ("SYSTEM = ", "MINE = ", "end it with SYSTEM"),
        ("hooks=Hooks(contest=contest, absorb=absorb, mend=mend)", "hooks=contest", "write hooks=Hooks"),
        ("absorb=absorb", "absorbs=absorb", "'absorbs'"),
        ("settings=DiceSettings", "settings=DiceSettings()", "subclass of Settings"),
        ('")] = 1', '")]', "with a default"),
        ("stats=armor_of,", "", "Give the system a `stats=` function"),
    ],
)
def test_a_mistake_in_its_parts_gets_one_line(cli, was, now, advice):
    Path("mine.py").write_text(EXAMPLE.read_text().replace(was, now))
    status, _, said = cli("fight", "orc", "vs", "orc", "--rules", "mine.py")
    assert status == 2 and said.startswith("buckler: mine.py") and advice in said and said.count("\n") == 1
