"""Output that cannot be written as it is."""

import os
import subprocess
import sys

import pytest

BUCKLER = [sys.executable, "-m", "buckler"]


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs a device that is always full")
def test_a_full_disk_is_one_message():
    with open("/dev/full", "w") as full:
        done = subprocess.run([*BUCKLER, "roll", "d6"], stdout=full, stderr=subprocess.PIPE, text=True)
    assert (done.returncode, done.stderr) == (2, "buckler: the output: No space left on device.\n")


def test_a_name_that_the_terminal_cannot_show_is_escaped(tmp_path):
    (tmp_path / "a.toml").write_text('name = "龍"\nhp = 5\n', "utf-8")
    ascii_only = os.environ | {"PYTHONIOENCODING": "ascii"}
    done = subprocess.run([*BUCKLER, "fight", tmp_path / "a.toml", "vs", "orc"], capture_output=True, env=ascii_only)
    assert (done.returncode, done.stdout.split()[0]) == (0, rb"\u9f8d")


def test_odds_full_of_stalemates_point_to_the_preset(cli):
    assert "--rules orc-balanced" in " ".join(cli("odds", "knight", "vs", "knight", "--rules", "orc")[1].split())
