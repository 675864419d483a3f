import os
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from hypothesis import settings

SHARED = Path(__file__).parents[2] / "shared"

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--no-skips", action="store_true", help="fail if any test is skipped")


def pytest_configure(config):
    """Some tests look creatures up as they are collected, which must not find the user's own."""
    config.add_cleanup((empty := TemporaryDirectory()).cleanup)
    os.environ["BUCKLER_HOME"] = empty.name


def pytest_sessionfinish(session):
    if session.config.getoption("--no-skips") and not hasattr(session.config, "workerinput"):
        reporter = session.config.pluginmanager.get_plugin("terminalreporter")
        if reporter.stats.get("skipped"):
            reporter.write_line("\nFailed: tests were skipped, and --no-skips is set.", red=True)
            session.exitstatus = session.exitstatus or pytest.ExitCode.TESTS_FAILED


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """Every test gets an empty library of its own, and none of the systems that other tests admitted."""
    monkeypatch.setattr("buckler.rulesets.code._ADMITTED", {})
    monkeypatch.setenv("BUCKLER_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


@pytest.fixture(params=[pytest.param("checked", marks=pytest.mark.slow), "ordinary"])
def either_kernel(request, monkeypatch):
    """Simulate with bounds checks, and then as users do."""
    monkeypatch.setenv("BUCKLER_CHECK_BOUNDS", "1" if request.param == "checked" else "")


def shared(name):
    if not (SHARED / name).is_dir():
        pytest.skip(f"../shared/{name} is absent")
    return SHARED / name


@pytest.fixture(scope="session")
def data():
    """The folder of real bestiaries, which is not part of the project."""
    return shared("data")


@pytest.fixture(scope="session")
def srds():
    """The older editions' chapters on classes, likewise."""
    return shared("base-rules")


@pytest.fixture
def cli(capsys, monkeypatch):
    """Run `buckler ARGS` in this process. Gives (exit code, stdout, stderr)."""
    from buckler.cli import main

    def run(*args):
        monkeypatch.setattr("sys.argv", ["buckler", *map(str, args)])
        monkeypatch.setenv("COLUMNS", "120")
        with pytest.raises(SystemExit) as stop:
            main()
        return (stop.value.code or 0, *capsys.readouterr())

    return run
