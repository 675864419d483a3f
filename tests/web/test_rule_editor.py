"""Writing, ticking and printing house rules, in Chromium."""

import re
import shutil
from pathlib import Path

import pytest
from playwright.sync_api import expect
from scripted import creature
from table.seated import Seated, hero
from web.served import Served
from web.test_rules_picker import choose
from web.using import EXAMPLES, PHONE, box, button, close, download, drop, enter, fits

from buckler.lab.sheet import reference_sheet
from buckler.rulesets import load_rules, preset_text

SURE = """\
description = "<b>Sure</b> blows"
text = "Characters always hit, for {extra:+}."
setting.extra = 100

[[feature]]
for = "characters"
on = "attack"
do = "hit"

[[feature]]
for = "characters"
on = "damage roll"
do = "damage += extra"
"""


def write(page, text):
    page.locator(".cm-content").fill(text)
    expect(page.locator(".cm-line")).to_have_text(text.split("\n"))


def pick(page, menu, name):
    box(page, menu).click()
    page.get_by_role("option", name=name, exact=True).click()
    expect(page.get_by_role("option")).to_have_count(0)


def hits(page):
    return page.locator(".rule-odds tr").nth(1).locator("td:not(.left)")


def tick(page, name):
    return page.get_by_role("checkbox", name=name, exact=True)


def test_a_rule_is_written_beside_its_effect_from_a_bundled_one(visit):
    page = visit()
    button(page, "Write a rule").click()
    expect(hits(page)).to_have_text(["75.0%", "75.0%"])  # +5 against AC 11
    pick(page, "Start from", "bell-curve")
    expect(hits(page)).to_have_text(["75.0%", "95.4%"])  # 6 or more on 3d6 is 206 in 216
    expect(page.locator(".rule-fights").get_by_role("row", name="Party wins")).to_be_visible()
    assert Path(download(page, "Download").path()).read_text() == preset_text("bell-curve")
    pick(page, "On top of", "percentile")
    expect(page.locator(".rule-odds")).to_contain_text(re.compile("(?=.*my-bell-curve).*percentile"))
    pick(page, "On top of", "classic")

    write(page, SURE.replace("+= extra", "+= extar"))
    expect(page.locator(".sheet [role=alert]")).to_contain_text(re.compile("^Line 13: .*extra"))
    expect(page.locator(".wrong-line")).to_have_text('do = "damage += extar"')
    expect(hits(page)).to_have_count(0)
    button(page, "Use it").click()
    page.reload()
    page.wait_for_function("window.did_handshake")
    expect(page.get_by_text("House rules: none ticked")).to_be_visible()
    button(page, "Write a rule").click()
    expect(page.locator(".wrong-line")).to_contain_text("extar")
    write(page, SURE)
    expect(hits(page)).to_have_text(["75.0%", "100.0%"])
    expect(page.locator(".wrong-line")).to_have_count(0)
    expect(page.get_by_text("Characters always hit, for +100.")).to_be_visible()
    pick(page, "Start from", "flanking")
    expect(page.get_by_text("Drop your changes to my-bell-curve?")).to_be_visible()


def test_marking_a_mistake_undoes_nothing_that_was_typed_meanwhile(visit):
    page = visit()
    button(page, "Write a rule").click()
    expect(hits(page)).to_have_text(["75.0%", "75.0%"])
    write(page, SURE.replace("+= extra", "+= extar"))
    expect(page.locator(".wrong-line")).to_have_count(1)
    # A key goes in just as each new mark arrives, before the page has taken it.
    page.evaluate("""() => {
        window.keys = 0;
        const key = () => window.keys++ < 5 && document.execCommand("insertText", false, "#");
        window.socket.onAny((_, sent) => /wrong-line/.test(JSON.stringify(sent)) && key());
        key();
    }""")
    expect(page.locator(".cm-line").last).to_have_text("#####")


def test_a_campaign_carries_a_written_rule_into_an_empty_home(visit, home, tmp_path):
    Seated([hero()], [creature("Ogre", hp=500, ac=30)])
    page = visit()
    page.set_viewport_size(PHONE)
    button(page, "Write a rule").click()
    box(page, "Name").fill("sure")
    write(page, SURE.replace("+= extra", "+= extra + luck[level]") + '[table]\nluck = "luck.csv"\n')
    expect(page.locator(".sheet [role=alert]")).to_contain_text("luck.csv")
    (tmp_path / "luck.csv").write_text("Level,Luck\n1,200\n")
    drop(page.locator(".sheet"), tmp_path / "luck.csv")
    expect(hits(page).last).to_have_text("100.0%")
    assert page.locator(".sheet").evaluate("box => box.scrollWidth <= box.clientWidth")
    download(page, "Download").save_as(tmp_path / "alone/sure.toml")
    assert load_rules(tmp_path / "alone/sure.toml").settings.luck
    close(page, "Use it")
    expect(page.get_by_text("House rules: sure")).to_be_visible()
    expect(page.get_by_text("<b>Sure</b> blows", exact=True).locator("visible=true")).to_be_visible()
    page.get_by_role("tab", name="Campaign").click()
    download(page, "Export the campaign").save_as(tmp_path / "carried.buckler")
    shutil.rmtree(home / "rules")

    with Served(tmp_path / "empty") as other:
        page = page.context.new_page()
        page.goto(other.url + "/?tab=Campaign")
        page.wait_for_function("window.did_handshake")
        drop(page, tmp_path / "carried.buckler")
        expect(page.get_by_text("The campaign is imported")).to_be_visible()
        page.get_by_role("tab", name="Prepare").click()
        button(page, "Write a rule").click()
        pick(page, "Start from", "in use: sure")
        expect(page.locator(".cm-content")).to_contain_text("damage += extra + luck[level]")
        expect(hits(page).last).to_have_text("100.0%")
        close(page)
        button(page, "Start the fight").click()
        for _ in range(2):
            page.wait_for_function("document.querySelector('.board[aria-busy=false]')")
            page.keyboard.press("a")
        expect(page.get_by_text(re.compile(r"Ogre takes 3\d\d")).first).to_be_attached()


def test_ticks_stack_outlast_a_change_of_system_and_reach_the_sheet(visit):
    page = visit()
    page.set_viewport_size(PHONE)
    page.get_by_text("House rules: none ticked").click()
    tick(page, "escalation").click()
    expect(page.get_by_text("House rules: escalation")).to_be_visible()
    tick(page, "bell-curve").click()
    expect(page.get_by_text("House rules: escalation, bell-curve")).to_be_visible()
    choose(page, "Percentile")
    expect(page.get_by_text("cannot be used together")).to_contain_text(re.compile("(?=.*bell-curve).*percentile"))
    tick(page, "bell-curve").click()
    expect(tick(page, "bell-curve")).not_to_be_checked()
    choose(page, "orc-balanced")
    expect(page.get_by_text("O.R.C. in which armor takes")).to_contain_text("Characters hit more easily")
    button(page, "Settings").click()
    enter(page, "most escalation", "4")
    expect(page.get_by_text("Changed: most escalation = 4")).to_be_attached()
    close(page)
    assert fits(page)
    with page.context.expect_page() as opened:
        page.get_by_role("link", name="Sheet").click()
    expect(opened.value.locator("h1")).to_have_text("orc-balanced+escalation")
    expect(opened.value.locator(".house")).to_contain_text("up to +4")
    opened.value.set_viewport_size(PHONE)
    assert fits(opened.value)


def test_the_editor_runs_no_program_and_replaces_no_saved_rule_unasked(visit, home):
    page = visit("/?tab=Lab")
    page.get_by_role("tab", name="Prepare").click()
    expect(page.get_by_text("The encounter")).to_be_visible()
    button(page, "Write a rule").click()
    button(page, "Save").click()
    expect(page.get_by_text("Saved, for every campaign")).to_be_visible()
    expect(page.locator(".ticks .q-checkbox", has_text="my-rule")).to_have_count(6)  # the Lab's five too
    write(page, f"extends = '{EXAMPLES / 'armor-dice.py'}'\n")
    expect(page.locator(".sheet [role=alert]")).to_contain_text(re.compile("^Line 1: .*program"))
    pick(page, "Start from", "flanking")
    close(page, "Drop them")
    expect(box(page, "Name")).to_have_value("my-flanking")
    box(page, "Name").fill("flanking")
    expect(page.locator(".sheet [role=alert]")).to_contain_text("a name of its own")
    box(page, "Name").fill("my-rule")
    expect(page.locator(".sheet [role=alert]")).to_be_hidden()
    button(page, "Save").click()
    expect(page.get_by_text("Replace my-rule?")).to_be_visible()
    assert "extra" in (home / "rules/my-rule/my-rule.toml").read_text()


def test_players_cannot_open_a_sheet(visit, chromium):
    address = visit(share=True).get_by_role("link", name="Sheet").evaluate("link => link.href")
    player = chromium.new_page()
    assert player.goto(address).status == 403
    player.close()


@pytest.mark.parametrize(
    "name", ["classic", "orc", "orc-balanced+escalation+exploding-damage", "weapon-class", "percentile+class-defence"]
)
def test_a_sheet_prints_on_one_page(chromium, name):
    page = chromium.new_page()
    page.set_content(reference_sheet(load_rules(name), "3.5"))
    for paper in ("A4", "Letter"):
        assert len(re.findall(rb"/Type /Page\b", page.pdf(format=paper))) == 1
    page.close()
