"""The chances from here and the best move, in Chromium."""

from playwright.sync_api import expect
from table.seated import Seated
from web.using import PHONE, button, fits

from buckler import library
from buckler.creatures import Creature


def test_the_game_master_alone_sees_the_chances_and_the_best_move(visit):
    bolt = {"name": "bolt", "damage": "50", "uses": 1, "worth": "0"}
    mage = Creature.read({"name": "Mage", "hp": 5, "attack": {"damage": "1"}, "action": [bolt]})
    brute = Creature.read({"name": "<b>Brute</b>", "hp": 50, "attack": {"damage": "50", "bonus": 20, "count": 4}})
    table = Seated([mage], [brute])
    table.campaign.close()
    page, players, phone = (
        visit("/?tab=Fight", share=True),
        visit("/players", phone=True),
        visit("/players", phone=True),
    )
    phone.goto(f"{page.served.url}/join?code={page.served.addresses.invitation}")
    box = page.locator(".forecast")
    expect(box).to_be_hidden()
    page.keyboard.press("b")
    expect(box).to_contain_text("The party wins <1%")
    expect(box).to_contain_text("Someone dies >99%")

    button(page, "Best move").click()
    expect(box.get_by_role("row").nth(1).get_by_role("cell")).to_have_text(
        ["bolt on <b>Brute</b>", ">99%", "<1%", ">99%"]
    )
    page.set_viewport_size(PHONE)
    assert fits(page)
    page.keyboard.press("n")  # the keys still go to the board
    expect(page.locator(".headline")).to_contain_text("Brute")
    expect(box.get_by_role("row")).to_have_count(0)
    expect(players.locator("body")).to_contain_text("Brute")
    for other in (players, phone):
        assert not any(words in str(other.received) for words in ("party wins", "Best move", "bolt on"))
    page.keyboard.press("a")
    expect(box).to_be_hidden()


def test_the_best_move_spares_a_hidden_foe_and_leaves_room_for_the_log(visit):
    archer = Creature.read({"name": "Archer", "hp": 50, "attack": {"name": "bow", "damage": "9", "ranged": True}})
    table = Seated([archer], library.read_side(["adult black dragon", "goblin"]))
    table.do("disguise", targets=["Goblin"], hidden=True)
    table.do("begin")
    page = visit("/?tab=Fight")
    moves = page.locator(".forecast td:first-child")
    button(page, "Best move").click()
    expect(moves).to_have_text(["bow on Adult Black Dragon", "end the turn", "Left to Auto"])

    page.keyboard.press("n")
    expect(page.locator(".stat-text")).to_contain_text("acid breath")
    button(page, "Best move").click()
    expect(moves).to_have_count(4)
    assert page.locator(".log").bounding_box()["height"] > 60
    expect(page.get_by_placeholder("Add a note to the log")).to_be_in_viewport(ratio=1)
