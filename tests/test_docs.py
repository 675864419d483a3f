"""The manual's examples print what it shows, its tables are the data's, and its links lead somewhere.

`make docs` writes the output and the tables again. To show some output under a command, put as many lines as you want
of it: first either its own opening line or `?`, for the top.
"""

import os
import re
import runpy
import shlex
import shutil
from pathlib import Path

import pytest
from manual_tables import TABLES

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "NOTICE.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"(?ms)^```{language}\n(.*?)^```", page.read_text("utf-8"))


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.*)", page.read_text("utf-8"))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def keep_current(page, pattern, fresh):
    """Each match of the pattern must already be what `fresh` makes of it."""
    text = page.read_text("utf-8")
    current = re.sub(pattern, fresh, text)
    if os.environ.get("REFRESH_DOCS"):
        page.write_text(current, "utf-8")
    else:
        assert text == current, "if the change is right, run `make docs`"


def excerpt(printed, shown):
    """As many lines as are shown, from the one that has the first one's words."""
    lines = [line.rstrip() for line in printed.splitlines()]
    words = [re.findall(r"[A-Za-z]+", line) for line in (shown[0], *lines)]
    assert shown[0] == "?" or words[0] in words[1:], f"no line like {shown[0]!r} in:\n{printed}"
    start = 0 if shown[0] == "?" else words[1:].index(words[0])
    return lines[start : start + len(shown)]


@pytest.fixture(autouse=True)
def beside_the_examples(tmp_path, monkeypatch):
    for folder in ("examples", "bench", "tests/cases"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, "console")], ids=lambda page: page.name)
def test_commands_print_what_is_shown(page, cli):
    def run(example):
        program, *arguments = shlex.split(example[1].replace("\\\n", " "), comments=True)
        assert program == "buckler"
        code, out, err = cli(*arguments)
        assert (code, bool(out or err)) == (0, True), (arguments, err)
        shown = example[2].splitlines()
        return "\n".join([f"$ {example[1]}", *(shown and excerpt(out, shown)), ""])

    example = r"(?m)^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)"
    keep_current(page, r"(?s)(?<=```console\n).*?(?=```)", lambda block: re.sub(example, run, block[0]))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_tables_are_the_datas(page, capsys):
    def table(name):
        """One of `TABLES`, or what the benchmark of that name prints."""
        if name in TABLES:
            return TABLES[name] + "\n"
        runpy.run_path(f"bench/{name}.py")
        return capsys.readouterr().out

    keep_current(page, r"(?s)(<!-- (?!end)(\w+) -->\n).*?(?=<!-- end)", lambda old: old[1] + table(old[2]))


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, "python")], ids=lambda page: page.name)
def test_python_runs(page, capsys):
    exec("\n".join(blocks(page, "python")), {})
    assert capsys.readouterr().out


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_files_shown_play(page, cli):
    """Each is a creature, a day, a house rule or a system."""
    for language in ("toml", "py"):
        for text in blocks(page, language):
            (path := Path(f"shown.{language}")).write_text(text, "utf-8")
            if "[[encounter]]" in text:
                command = ["day", path, "--narrate"]
            else:
                command = ["fight", "knight", "vs", *([path] if "\nhp = " in text else ["ogre", "--rules", path])]
            code, out, err = cli(*command, "--seed", "1")
            assert (code, "Round 1" in out) == (0, True), (text, err)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    def leads(path, heading):
        target = page.parent / path if path else page
        return target.exists() and (not heading or heading in anchors(target))

    links = re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)", page.read_text("utf-8"))
    assert [link for link in links if not leads(*link)] == []


def test_the_readme_leads_to_every_page():
    readme = (ROOT / "README.md").read_text("utf-8")
    assert [page.name for page in PAGES[1:] if f"({page.relative_to(ROOT).as_posix()}" not in readme] == []


@pytest.mark.slow
def test_the_first_releases_examples_still_run(cli):
    """All of its manual's that are quick, and need no file of the reader's own."""
    for line in (ROOT / "tests/cases/released-commands.txt").read_text("utf-8").splitlines():
        code, _, err = cli(*shlex.split(line)[1:])
        assert code == 0, (line, err)
