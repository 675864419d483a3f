"""Class features and a reaction spell, on the board."""

from playwright.sync_api import expect
from table.seated import Seated, hero
from web.test_browser import FIGHT, OGRE, answer, button, press, row, settle


def act(page, move, target):
    if move:
        page.locator(".move", has_text=move).click()
    row(page, target).locator(".target").click()
    settle(page)


def test_inspiration_rage_smite_and_shield(visit):
    party = [
        hero("Lyra", traits=["bardic inspiration"], cha=14, ac=12, slots=[2], spells=["shield"]),
        hero("Grog", traits=["rage", "divine smite"], str=16, slots=[1, 1]),
    ]
    table = Seated(party, [OGRE], typed=True)
    table.do("begin")
    settle(page := visit(FIGHT))
    act(page, "bardic inspiration", "Grog")
    expect(row(page, "Lyra")).to_contain_text("inspirations ●○")
    expect(row(page, "Grog")).to_contain_text("bardic inspiration")

    press(page, "n", "Grog’s turn")
    page.get_by_role("switch", name="rage").click()
    settle(page)
    expect(row(page, "Grog")).to_contain_text("rage · 10 rounds")
    act(page, "sword", "Ogre")
    answer(page, ("d20 for attack", "4"))
    answer(page, ("Grog: bardic inspiration?", "yes"), ("d6 for bardic inspiration", "2"))
    answer(page, ("Grog: divine smite?", "level 2 slot"), ("3d8 for extra damage", "10"), ("d8 for damage", "1"))
    expect(row(page, "Ogre")).to_contain_text("43/59")  # 1 + 3, 2 for rage, and 10

    press(page, "n", "Ogre’s turn")
    act(page, "", "Lyra")
    answer(page, ("d20 for attack", "8"), ("Lyra: shield?", "level 1 slot"))
    expect(row(page, "Lyra")).to_contain_text("AC 17")
    expect(row(page, "Lyra")).to_contain_text("30/30")

    row(page, "Grog").locator(".who").click()
    page.get_by_label("Standing choice: divine smite").click()
    page.get_by_role("option", name="never", exact=True).click()
    expect(page.locator(".log")).to_contain_text("standing divine smite: never")
    button(page, "Close").click()
