"""The Lab tab, in Chromium."""

from pathlib import Path

from playwright.sync_api import expect
from web.using import box, button, download, drop, enter

import buckler

COMPILING = 240_000  # milliseconds, in case this is the first simulation on the machine


def test_compare_odds_and_stopping_an_audit(visit):
    page = visit("/?tab=Lab")
    page.get_by_role("button", name="Compare", exact=True).click()
    expect(page.get_by_role("row", name="Party wins")).to_be_visible(timeout=COMPILING)
    with page.expect_download() as download:
        page.get_by_role("button", name="Report").click()
    assert "orc-balanced" in Path(download.value.path()).read_text(encoding="utf-8")

    page.get_by_role("tab", name="Odds").click()
    page.get_by_role("button", name="Work it out").click()
    expect(page.get_by_role("row", name="longsword hits")).to_contain_text("85.0%")  # +7 against AC 11

    page.get_by_role("tab", name="Audit").click()
    page.get_by_role("button", name="Audit", exact=True).click()
    page.get_by_role("button", name="Stop").click()
    expect(page.get_by_role("button", name="Audit", exact=True)).to_be_enabled()
    expect(page.get_by_text("An audit of")).to_have_count(0)


def test_a_sweep_has_the_figures_of_python_and_a_tuning_stops_or_gives_its_rules(visit, tmp_path):
    page = visit("/?tab=Lab")
    results = page.locator(".lab-results:visible")
    page.get_by_role("tab", name="Sweep").click()
    box(page, "Vary, one a line").fill("second.cuont=1..2")
    button(page, "Sweep").click()
    expect(results.locator(".trouble")).to_contain_text("cuont", timeout=COMPILING)
    box(page, "Vary, one a line").fill("second.count=3..4")
    button(page, "Sweep").click()
    found = buckler.sweep("party-3", "ogre", "orc", vary="second.count=3..4")
    expect(results.get_by_role("row").last.get_by_role("cell")).to_have_text(found.table(["win", "rounds"])[-1])
    expect(results.locator("img")).to_have_count(1)
    assert len(download(page, "Every figure, as CSV").path().read_bytes().splitlines()) == 5

    page.get_by_role("tab", name="Tune").click()
    button(page, "Tune").click()
    button(page, "Stop").click()
    expect(results).to_have_text("It was stopped, so there is no result.")
    box(page, "Settings to search").fill("armor_percent=20,100")
    button(page, "Tune").click()
    expect(results).to_contain_text("the best of 2 trials")
    download(page, "Save these rules").save_as(file := tmp_path / "tuned.toml")
    assert buckler.load_rules(file).changes() == {"armor_percent": 20}


def test_an_audit_says_when_a_rule_never_came_into_play(visit, tmp_path):
    (rule := tmp_path / "grim.toml").write_text('feature = { for = "old_school", on = "attack", do = "bonus += 4" }')
    page = visit("/?tab=Lab")
    page.get_by_role("tab", name="Audit").click()
    expect(button(page, "Audit")).to_be_visible()
    button(page, "Settings").click()
    drop(page.locator(".sheet"), rule)
    expect(page.locator(".sheet")).to_have_count(0)
    button(page, "Audit").click()
    expect(page.locator(".lab-results:visible")).to_contain_text("never have come into play", timeout=COMPILING)


def test_an_audit_and_a_tuning_take_your_own_party(visit):
    page = visit("/?tab=Lab")
    results = page.locator(".lab-results:visible")
    for study in ("Audit", "Tune"):
        page.get_by_role("tab", name=study).click()
        expect(button(page, study)).to_be_visible()
        page.get_by_text("Add creatures").locator("visible=true").click()
        enter(page, "Search the library", "3 monk-4")
        expect(page.get_by_text("3 × Monk 4").locator("visible=true")).to_be_visible()
        if study == "Tune":
            box(page, "Settings to search").fill("armor_percent=20,100")
        button(page, study).click()
        expect(results).to_contain_text("3 monk 4", timeout=COMPILING)
