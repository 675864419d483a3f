"""A first evening with the app, in Chromium. With BUCKLER_APP set, it finds what a bundle has left out."""

import os
import sys

import pytest
from cli.test_launcher import click, quit_table, wait_for_the_end, write_imports  # noqa: F401
from playwright.sync_api import expect
from web.served import PATIENCE
from web.using import box, button, close, download, drop

COMPILING = 600_000  # milliseconds


def shot(page, name):
    if folder := os.environ.get("SHOTS"):
        page.wait_for_timeout(600)
        page.screenshot(path=f"{folder}/{name}.png")


def go_to(page, tab):
    page.get_by_role("tab", name=tab).click()


def roll_a_defence_while_it_compiles(page):
    shot(page, "empty")
    button(page, "Try a sample fight").click()
    expect(page.locator(".prompt .headline")).to_contain_text("Fighter 3")
    go_to(page, "Prepare")
    expect(page.locator(".difficulty")).to_contain_text("Compiling the rules")
    shot(page, "compiling")
    go_to(page, "Fight")
    shot(page, "asked")
    page.locator("#dice").fill("17")
    page.locator("#dice").press("Enter")
    expect(page.locator(".log")).to_contain_text("17")
    shot(page, "rolled")
    go_to(page, "Prepare")
    expect(page.locator(".difficulty")).to_contain_text("The party wins", timeout=COMPILING)
    shot(page, "difficulty")
    go_to(page, "Fight")
    expect(page.locator(".forecast")).to_contain_text("%", timeout=COMPILING)  # from a process of its own
    shot(page, "forecast")


def import_and_print(page, folder):
    go_to(page, "Prepare")
    drop(page, *write_imports(folder))
    expect(page.locator(".sheet .item .name")).to_have_text(["Zoë", "Fen Cat"])
    shot(page, "imported")
    button(page, "Keep in my library").click()
    expect(page.get_by_text("Added 2 creatures.")).to_be_visible()
    close(page)
    for link, words in (("/sheet", "O.R.C."), ("/cards?side=party", "Fighter 3")):
        with page.expect_popup() as opened:
            page.locator(f'a[href^="{link}"]:visible').first.click()
        expect(opened.value.locator("body")).to_contain_text(words)
        shot(opened.value, link[1:6])
        opened.value.close()


def use_the_lab(page):
    go_to(page, "Lab")
    results = page.locator(".lab-results:visible")
    button(page, "Compare").click()
    expect(page.get_by_role("row", name="Party wins")).to_be_visible(timeout=COMPILING)
    assert "orc-balanced" in download(page, "Report").path().read_text("utf-8")
    go_to(page, "Odds")
    button(page, "Work it out").click()
    expect(page.get_by_role("row", name="longsword hits")).to_contain_text("%")
    go_to(page, "Sweep")
    box(page, "Vary, one a line").fill("second.count=3..4")
    button(page, "Sweep").click()
    expect(results.locator("img")).not_to_have_js_property("naturalWidth", 0)
    results.locator("img").scroll_into_view_if_needed()
    shot(page, "chart")


def quit_from(page):
    button(page, "Players' view").click()
    expect(page.get_by_role("switch")).not_to_be_checked()
    shot(page, "switch")
    close(page)
    button(page, "Quit Buckler").click()
    button(page, "Quit").click()
    expect(page.locator("body")).to_contain_text("Buckler has quit")
    shot(page, "quit")


@pytest.fixture
def page(chromium, home):
    faults = []
    with chromium.new_page(viewport={"width": 1366, "height": 768}) as page:
        page.set_default_timeout(1000 * PATIENCE)
        page.on("pageerror", lambda error: faults.append(error))
        page.on("response", lambda response: response.status < 400 or faults.append(response.url))
        yield page
    if (link := home / "app/link").exists():
        quit_table(link.read_text("utf-8"), home)
    assert not faults


@pytest.mark.skipif(sys.platform != "linux", reason="it empties the cache as Linux does")
def test_a_first_evening(page, click, home, tmp_path, monkeypatch):  # noqa: F811
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    page.goto(link := click()[1])
    page.wait_for_function("window.did_handshake")
    roll_a_defence_while_it_compiles(page)
    assert click() == (0, link)
    import_and_print(page, tmp_path)
    use_the_lab(page)
    quit_from(page)
    wait_for_the_end(home)

    page.goto(click()[1])
    page.wait_for_function("window.did_handshake")
    go_to(page, "Fight")
    expect(page.locator(".log")).to_contain_text("17")
    quit_from(page)
    wait_for_the_end(home)
