"""Spells that the game master settles, on the board."""

from playwright.sync_api import expect
from table.seated import Seated, hero
from web.test_browser import FIGHT, OGRE, press, row, settle

from buckler import library


def test_a_spell_cast_by_hand_shows_its_time_and_its_slot(visit):
    spells = [
        "fly",
        "haste",
        "wall of fire",
        "protection from energy",
        "wall of bees (2nd level, concentration, 1 minute)",
    ]
    Seated([hero("Lyra", spells=spells, slots=[2, 2, 2, 1])], [OGRE]).do("begin")
    settle(page := visit(FIGHT))
    expect(page.locator(".move", has_text="wall of fire")).to_have_count(1)
    page.locator(".move", has_text="wall of bees").click()
    settle(page)
    row(page, "Lyra").locator(".target").click()
    expect(row(page, "Lyra")).to_contain_text("wall of bees · 10 rounds")
    press(page, "n", "Ogre’s turn")
    press(page, "n", "Lyra’s turn")
    expect(row(page, "Lyra")).to_contain_text("wall of bees · 9 rounds")


def test_an_area_gives_its_usual_number_of_targets_only_if_more_are_there(visit):
    table = Seated(library.find("party-5"), library.find("adult black dragon"))
    table.do("begin")
    table.turns(4)
    page = visit(FIGHT)
    for move, hint in (("acid breath", "reaches (about 2) ·"), ("frightful presence", "reaches ·")):
        page.locator(".moves .move", has_text=move).click()
        expect(page.locator(".desk .hint")).to_contain_text(hint)
