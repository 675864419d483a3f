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
from library.mirror import mirror
from openpyxl import Workbook
from readers.test_check import CLAW, HEAD, pdf_of
from web.served import PATIENCE, Served, Tab

import buckler
from buckler.cli import launcher
from buckler.errors import BucklerError

BUNDLE = os.environ.get("BUCKLER_APP")
PROGRAM = [os.path.abspath(BUNDLE)] if BUNDLE else [sys.executable, "-m", "buckler.cli.launcher"]
EXAMPLES = Path(__file__).parents[2] / "examples"


def run_app(*words, cwd, browser="", **how):
    """A bundle is left no Python to find."""
    environment = {key: value for key, value in os.environ.items() if key != "PYTEST_CURRENT_TEST"}
    environment |= {"PATH": "", "PYTHONPATH": ""} if BUNDLE else {"PYTHONPATH": str(Path(buckler.__file__).parents[1])}
    environment |= {"BROWSER": browser, "COLUMNS": "120"}
    return subprocess.run([*PROGRAM, *map(str, words)], cwd=cwd, env=environment, timeout=4 * PATIENCE, **how)


@pytest.fixture
def click(tmp_path, monkeypatch):
    """Gives the exit code, and what the browser was sent to."""
    (browser := tmp_path / "browser.py").write_text("import sys; print(sys.argv[1], file=open(sys.argv[2], 'w'))")

    def run(name="opened"):
        command = f'"{Path(sys.executable).as_posix()}" "{browser.as_posix()}" %s "{(tmp_path / name).as_posix()}"'
        done = run_app(cwd=tmp_path, browser=command)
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
    wait_for_the_end(home)


def wait_for_the_end(home):
    with FileLock(home / "app/lock", timeout=PATIENCE):
        assert not (home / "app/link").exists()
    assert b"Traceback" not in (home / "app/log.txt").read_bytes()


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


def test_a_table_that_cannot_start_says_why_in_the_browser(click, tmp_path, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    monkeypatch.setenv("PYTHONIOENCODING", "cp1252")  # as on Windows
    monkeypatch.setenv("BUCKLER_HOME", str(home := tmp_path / "Zoë Łoś"))
    home.mkdir()
    (home / "campaigns").write_text("a file, where a folder should be")
    code, opened = click()
    (note,) = tmp_path.glob("buckler-*.txt")
    assert (code, opened) == (1, note.as_uri())
    assert str(home / "campaigns") in note.read_text("utf-8")
    assert "Traceback" not in note.read_text("utf-8")


def test_a_table_that_crashes_without_a_word_is_not_said_to_be_slow(monkeypatch):
    crashed = subprocess.Popen([sys.executable, "-c", "import os; os._exit(3)"])
    monkeypatch.setattr(subprocess, "Popen", lambda *_, **__: crashed)
    with pytest.raises(BucklerError, match="stopped with code 3"):
        launcher._table_link()


@pytest.mark.parametrize(
    ("words", "said"), [(["import", "-"], "standard input"), (["import", "--srd", "5e"], "Downloading")]
)
def test_with_no_console_messages_go_where_the_output_does(words, said, monkeypatch, capsys):
    """Windows gives a program with no console only the streams that were redirected."""
    with mirror(monkeypatch), monkeypatch.context() as patch, pytest.raises(SystemExit):
        for name, value in {"argv": ["Buckler", *words], "stdin": None, "stderr": None}.items():
            patch.setattr(sys, name, value)
        launcher.main()
    assert said in capsys.readouterr().out


def write_imports(folder):
    book = Workbook()
    book.active.append(["Name", "HP", "AC", "Damage"])
    book.active.append(["Zoë", 9, 12, "1d6"])
    book.save(folder / "party.xlsx")
    (folder / "book.pdf").write_bytes(pdf_of(HEAD, f"{CLAW}."))
    return folder / "party.xlsx", folder / "book.pdf"


FIGHT = ["party-3", "vs", "ogre", "4 goblin", "--seed", 1]
FEW = ["--encounters", 4, "--fights", 20, "--days", 0]
# Between them they need every library and each kind of data file. Only a bundle can lack one.
COMMANDS = {
    "sim": ["sim", *FIGHT, "--rules", "orc", "--fights", 500],
    "python": ["sim", *FIGHT, "--rules", EXAMPLES / "armor-dice.py", "--fights", 500],
    "odds": ["odds", "fighter-3", "vs", "ogre", "--rules", "orc"],
    "import": ["import", "../party.xlsx", "../book.pdf"],
    "srd": ["import", "--srd", "5e"],
    "new": ["new", "wizard", 9, "--edition", "2024"],
    "day": ["day", EXAMPLES / "day.toml", "--rules", "classic+class-defence", "--days", 20, "--seed", 1],
    "sweep": ["sweep", *FIGHT, "--vary", "second.count=1..2", "--fights", 20, "--chart", "chart.svg"],
    "audit": ["audit", "percentile", *FEW, "--report", "audit.html"],
    "tune": ["tune", "orc", "--vary", "armor_percent=20,100", *FEW],
}


@pytest.mark.parametrize("name", COMMANDS if BUNDLE else ["sim"])
def test_with_arguments_it_is_the_command(name, cli, tmp_path, monkeypatch):
    write_imports(tmp_path)
    for folder in (app := tmp_path / "app", source := tmp_path / "source"):
        folder.mkdir()
    with mirror(monkeypatch):
        done = run_app(*COMMANDS[name], "--json", cwd=app, capture_output=True, text=True)
        monkeypatch.chdir(source)
        monkeypatch.setenv("BUCKLER_HOME", str(tmp_path / "other home"))
        _, out, err = cli(*COMMANDS[name], "--json")
    assert {line for line in done.stderr.splitlines() if not line.startswith("Compiling")} <= set(err.splitlines())
    assert json.loads(done.stdout) == json.loads(out)
    assert os.listdir(app) == os.listdir(source)
