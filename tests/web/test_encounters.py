"""Finding, keeping, printing and summing up an encounter, in Chromium."""

import re

from playwright.sync_api import expect
from table.seated import Seated
from web.using import PHONE, box, button, close, enter, fits

from buckler import library


def choose(page, label, option):
    box(page, label).click()
    page.get_by_role("option", name=option, exact=True).click()


def test_the_list_is_filtered_sorted_and_scrolls_on(visit):
    page = visit()
    rows = page.locator(".results .item")
    expect(rows).to_have_count(30)
    assert page.locator(".results").bounding_box()["height"] > 400
    rows.last.scroll_into_view_if_needed()
    page.locator(".results").evaluate("list => list.scrollTop = list.scrollHeight")
    expect(rows).to_have_count(60)
    choose(page, "Edition", "5e")
    choose(page, "Type", "giant")
    choose(page, "Sort by", "strongest")
    box(page, "Challenge").fill("2-5")
    expect(rows.locator(".name")).to_have_text(["Hill Giant", "Troll", "Ettin", "Ogre"])
    box(page, "Search the library").fill("1d2+2 ogres")
    button(page.locator(".results .item", has_text="1d2+2 × Ogre"), "Foes").click()
    expect(page.locator(".side.foes .name")).to_have_text(re.compile("[34] × Ogre"))


def test_from_a_suggestion_to_its_summary(visit):
    table = Seated(library.read_side("party-3"), [], "orc-balanced")
    page = visit()
    page.set_viewport_size({"width": 820, "height": 1180})
    button(page, "Suggest foes").click()
    choose(page, "Of this type", "humanoid")
    button(page, "Hard").click()
    expect(page.locator(".suggestions[aria-busy=false] .word").first).to_have_text("Hard")
    close(page, "Use")
    expect(page.locator(".difficulty .figure")).to_have_text("Hard")
    expect(page.locator(".difficulty")).to_contain_text(re.compile(r"By the book: \w+ \([\d,]+ XP"))
    button(page, "Notes").click()
    box(page.locator(".sheet"), "Notes").fill("<b>They want the map.</b>")
    close(page)  # which saves them too
    button(page, "Keep for later").click()
    enter(page, "Its name", 'Ford & "bridge"')
    expect(page.locator(".kept .word")).to_have_text("Hard")
    expect(page.locator(".kept")).to_contain_text("<b>They want the map.</b>")
    with page.expect_popup() as printed:
        page.get_by_label("Print Ford").click()
    expect(printed.value.locator("h1")).to_have_text('Ford & "bridge"')
    expect(printed.value.locator("section").first).to_contain_text("Dodge")
    button(page, "Bring on").click()
    assert fits(page)
    button(page, "Start the fight").click()
    expect(page.locator(".aftermath")).to_contain_text("They want the map.")
    table.campaign.catch_up()
    table.do("hurt", targets=[seat.name for seat in table.scene.side("foes")], amount=999)
    page.get_by_role("button", name="End the fight").click()
    for _ in range(2):
        expect(page.locator(".summary")).to_contain_text(re.compile(r"[\d,]+ XP: [\d,]+ each"))
        page.reload()
    page.wait_for_function("window.did_handshake")
    page.set_viewport_size(PHONE)
    assert page.locator(".summary .scrolls").evaluate("(box) => box.scrollWidth <= box.clientWidth")
    button(page, "undo").click()
    expect(page.locator(".summary")).to_have_count(0)


def test_the_difficulty_warns_of_what_it_leaves_out(visit):
    Seated([library.find("guard")[0].edited(**{"class": "barbarian", "level": 6})], library.find("ogre"))
    expect(visit().locator(".difficulty .understated")).to_contain_text("no class features on its record")
