"""Choosing and changing rules, in Chromium."""

from playwright.sync_api import expect
from table.seated import Seated
from web.using import EXAMPLES, PHONE, box, button, close, download, drop, enter, fits

from buckler.rulesets import load_rules

MINE = "Changed: suits.full plate.dice = 3, parry +2"


def choose(page, name):
    box(page, "Rules").click()
    page.get_by_role("option", name=name).first.click()
    expect(page.get_by_role("option")).to_have_count(0)


def test_changes_outlast_other_rules_a_file_and_a_reload_and_can_be_saved_or_reset(visit, tmp_path):
    Seated([], [], "orc")
    page = visit()
    page.set_viewport_size(PHONE)
    button(page, "Settings").click()
    enter(page, "parry bonus", "2")
    enter(page, "parry bonus", "lots")
    expect(page.get_by_text("should be a whole number, not 'lots'")).to_be_visible()
    expect(box(page, "parry bonus")).to_have_value("2")
    button(page, "Table").first.click()
    enter(page, "full plate dice", "3")
    enter(page, "full plate sides", "0")
    expect(box(page, "full plate sides")).to_have_value("10")
    close(page)
    drop(page.locator(".sheet"), EXAMPLES / "gritty-orc.toml")
    button(page, "Add these to it").click()
    expect(page.get_by_text("Changed: ")).to_contain_text("durability at 50%, parry +2")
    choose(page, "Ordinary armor class")
    page.reload()
    page.wait_for_function("window.did_handshake")
    choose(page, "O.R.C.")
    expect(page.get_by_text(MINE, exact=True)).to_be_visible()
    assert fits(page)

    saved = download(page, "Save to a file")
    saved.save_as(tmp_path / saved.suggested_filename)
    wanted = load_rules("orc", {"parry_bonus": 2, "suits.full plate.dice": 3})
    assert load_rules(tmp_path / "my-orc.toml").fingerprint == wanted.fingerprint
    button(page, "Reset").click()
    close(page, "Drop the changes")
    expect(page.get_by_text("Changed: ")).to_have_count(0)
    choose(page, "gritty-orc")
    expect(page.get_by_text("O.R.C. with thinner armor")).to_be_visible()


def test_a_house_rule_file_asks_for_its_chart(visit):
    page = visit()
    button(page, "Settings").click()
    drop(page.locator(".sheet"), EXAMPLES / "heavy-weapons.toml")
    expect(page.get_by_text("heavy-weapons.toml needs heavy-weapons.csv.")).to_be_visible()
    drop(page.locator(".sheet"), EXAMPLES / "heavy-weapons.csv")
    expect(page.get_by_text("Changed: ")).to_contain_text("targets.MCIII.plate = 17")


def test_a_click_on_settings_is_not_lost_to_a_change_of_rules(visit):
    page = visit()
    settings = button(page, "Settings").first.element_handle()
    page.get_by_label("Rules", exact=True).first.click()
    page.get_by_role("option", name="O.R.C.").click()
    expect(page.get_by_role("option")).to_have_count(0)
    settings.click()
    expect(page.get_by_label("durability percent")).to_be_visible()
