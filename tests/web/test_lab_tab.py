"""The Lab tab, in Chromium."""

from pathlib import Path

from playwright.sync_api import expect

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
