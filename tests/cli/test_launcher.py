"""Double clicks on the app. With BUCKLER_APP set to a bundle's program, these test that bundle."""

import json
import os
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from filelock import FileLock
from web.served import PATIENCE, Served, Tab

BUNDLE = os.environ.get("BUCKLER_APP")
PROGRAM = [os.path.abspath(BUNDLE)] if BUNDLE else [sys.executable, "-m", "buckler.cli.launcher"]


@pytest.fixture
def click(tmp_path, monkeypatch):
    """Gives the exit code, and what the browser was sent to."""
    (browser := tmp_path / "browser.py").write_text("import sys; print(sys.argv[1], file=open(sys.argv[2], 'w'))")

    def run(name="opened"):
        command = f'"{Path(sys.executable).as_posix()}" "{browser.as_posix()}" %s "{(tmp_path / name).as_posix()}"'
        environment = {key: value for key, value in os.environ.items() if key != "PYTEST_CURRENT_TEST"}
        done = subprocess.run(PROGRAM, env=environment | {"BROWSER": command}, timeout=2 * PATIENCE)
        return done.returncode, (tmp_path / name).read_text().strip()

    return run


def press(tab, label):
    def found():
        return [(key, each) for key, each in tab.elements.items() if label in each.get("props", {}).values()]

    tab.receive_until(found)
    key, element = found()[0]
    event = {"id": int(key), "client_id": tab.client, "listener_id": element["events"][-1]["listener_id"], "args": []}
    tab.socket.send("42" + json.dumps(["event", event]))


def quit_table(link, home):
    served = Served.__new__(Served)
    served.host = urlsplit(link).netloc
    assert served.host.startswith("127.0.0.1:")
    assert served.get("/").status == 403
    tab = Tab(served, "/?tab=Fight", **served.get(f"/?{urlsplit(link).query}").cookie)
    press(tab, "Quit Buckler")
    press(tab, "Quit")
    with FileLock(home / "app/lock", timeout=PATIENCE):
        assert not (home / "app/link").exists()


def test_clicks_share_one_table_until_its_page_quits_it(click, home):
    (home / "app").mkdir(parents=True)
    (home / "app/link").write_text("left by a crash")
    with ThreadPoolExecutor() as pool:
        first, hasty = pool.map(click, ["first", "hasty"])
    try:
        assert first == hasty == click() == (0, first[1])
        assert os.name == "nt" or (home / "app/link").stat().st_mode & 0o077 == 0
        time.sleep(2)  # for a table that lost the race to give up
    finally:
        quit_table(first[1], home)
    assert "Traceback" not in (home / "app/log.txt").read_text()


def test_a_table_that_cannot_start_says_why_in_the_browser(click, home, tmp_path, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    home.mkdir()
    (home / "campaigns").write_text("a file, where a folder should be")
    code, opened = click()
    (note,) = tmp_path.glob("buckler-*.txt")
    assert (code, opened) == (1, note.as_uri())
    assert "campaigns" in note.read_text("utf-8")
    assert "Traceback" not in note.read_text("utf-8")


def test_with_arguments_it_is_the_command_and_simulates_the_same_fights(cli):
    asked = ["sim", "party-3", "vs", "ogre", "4 goblin", "--rules", "orc", "--seed", "1", "--fights", "500", "--json"]
    done = subprocess.run([*PROGRAM, *asked], capture_output=True, text=True, check=True)
    assert json.loads(done.stdout) == json.loads(cli(*asked)[1])
    assert [line for line in done.stderr.splitlines() if not line.startswith("Compiling")] == []
