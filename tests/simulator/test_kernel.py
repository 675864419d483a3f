"""Compiling and caching, each in a process of its own."""

import json
import os
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path
from subprocess import PIPE

import pytest

import buckler
from buckler.library import read_side
from buckler.setup import set_up_fight
from buckler.simulator import kernel
from buckler.simulator.layout import Image

SIM = ["-m", "buckler", "sim", "ogre", "vs", "3 orc", "--seed", "1", "--json"]
FIFTH = Path(__file__).parent / "fifth_system.py"
ANNOUNCING = """
import signal, threading, buckler.cli
signal.signal(signal.SIGINT, signal.default_int_handler)  # which a test run in the background has lost
threading.setprofile(lambda frame, *_: frame.f_code.co_name == "addresses" and print("running", flush=True))
buckler.cli.main()
"""


def python(*arguments, **environment):
    done = subprocess.run(
        [sys.executable, *arguments],
        cwd=Path(__file__).parent,
        env=os.environ | environment,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout), done.stderr


@pytest.mark.slow
def test_a_fifth_system_is_played_simulated_and_solved():
    a = buckler.Creature.read({"name": "A", "hp": 10, "ac": 14, "attack": {"damage": "1d2+4"}})
    b = buckler.Creature.read({"name": "B", "hp": 9, "ac": 12, "attack": {"damage": "7"}})
    rules = {"rules": FIFTH, "initiative": "listed"}
    # A deals 4 or 5 and needs 9 from two blows, before B's second blow of 5 fells it.
    assert buckler.odds(a, b, **rules).duel.wins[0] == pytest.approx(0.75)
    assert buckler.simulate(a, b, n=40_000, seed=1, **rules).wins[0] == pytest.approx(0.75, abs=0.01)
    assert "B's armor soaks: 1" in str(buckler.narrate(a, b, seed=1, **rules))
    sides = "party-5", "troll", FIFTH
    assert buckler.simulate(*sides, n=1, seed=4).mean_rounds == buckler.narrate(*sides, seed=4).rounds


@pytest.mark.slow
def test_kernels_from_the_cache_stay_apart_in_one_process():
    every = ["classic", FIFTH, Path(__file__).parents[2] / "examples" / "armor-dice.py"]
    expected = [list(each.wins) for each in buckler.compare("ogre", "3 orc", every, seed=1)]
    result, said = python("-m", "buckler", "compare", *SIM[3:], *(f"--rules={each}" for each in every))
    assert not said and [each["wins"] for each in result] == expected
    assert len({each[0] for each in expected}) == len(every)


@pytest.mark.slow
def test_bounds_checks_catch_an_index_out_of_range(monkeypatch):
    monkeypatch.setenv("BUCKLER_CHECK_BOUNDS", "1")
    day = set_up_fight(read_side("ogre"), read_side("orc"), buckler.load_rules())
    day.encounters[0].lengths.clear()
    memory = (image := Image(day)).copy()
    with pytest.raises(kernel.FailedCheck, match=r"outside a list\[int\]"):
        kernel.kernel()(*image.addresses(memory), 1, 0, 1)


@pytest.mark.skipif(sys.platform == "win32", reason="sends SIGINT")
@pytest.mark.parametrize("again_after", [None, 0, 0.005, 0.05])
def test_ctrl_c_stops_an_endless_fight_at_once(again_after):
    kernel.kernel()
    words = ["sim", "1000 troll", "vs", "1000 troll", "--rules", "orc", "--set", "max_rounds=10000"]
    with subprocess.Popen([sys.executable, "-c", ANNOUNCING, *words], stdout=PIPE, stderr=PIPE, text=True) as sim:
        try:
            assert sim.stdout.readline().startswith("running")  # each thread says so
            time.sleep(0.2)
            sim.send_signal(signal.SIGINT)
            if again_after is not None:
                time.sleep(again_after)
                sim.send_signal(signal.SIGINT)
            _, said = sim.communicate(timeout=5)
        finally:
            sim.kill()
    assert sim.returncode in (130, -signal.SIGINT)
    assert "Traceback" not in said


def test_a_change_to_any_rule_or_of_processor_changes_the_cache_key(tmp_path, monkeypatch):
    shutil.copytree(Path(buckler.__file__).parent, tmp_path / "buckler", ignore=shutil.ignore_patterns("*.pyc"))
    monkeypatch.setattr(kernel, "_PACKAGE", tmp_path / "buckler")
    keys = {kernel.cache_file(kernel.Build())}
    files = ["core/rolls.py", "fight/dying.py", "systems/orc/stats.py", "simulator/layout.py", "creatures/terms.py"]
    for name in files:
        with open(tmp_path / "buckler" / name, "a") as file:
            file.write("# changed\n")
        keys.add(kernel.cache_file(kernel.Build()))
    monkeypatch.setattr(kernel, "processor", lambda: ("another machine", "with the same home folder", ""))
    assert len(keys | {kernel.cache_file(kernel.Build())}) == len(files) + 2


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="moves the cache with XDG_CACHE_HOME")
@pytest.mark.parametrize("damaged", [lambda code: code[:4096] + bytes(4096) + code[8192:], lambda code: code[:20]])
def test_a_damaged_cache_is_compiled_again_and_then_used(tmp_path, damaged):
    expected = buckler.simulate("ogre", "3 orc", seed=1)
    file = kernel.cache_file(kernel.Build.of(None))
    (tmp_path / "buckler").mkdir()
    (tmp_path / "buckler" / file.name).write_bytes(damaged(file.read_bytes()))
    for message in ("Compiling the rules", ""):
        result, said = python(*SIM, XDG_CACHE_HOME=str(tmp_path))
        assert said.startswith(message) if message else not said
        assert result["wins"] == list(expected.wins)
