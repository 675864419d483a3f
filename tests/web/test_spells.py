"""Spells that the game master settles, on the board."""

from playwright.sync_api import expect
from table.seated import Seated, hero
from web.test_browser import FIGHT, OGRE, press, row, settle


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
