"""The table as a game master uses it, in Chromium."""

import re
from pathlib import Path

import pytest
from playwright.sync_api import expect
from scripted import creature
from table.seated import Seated, hero

from buckler.table import Campaign

ROOT = Path(__file__).parents[2]
KNIGHT = hero(armor="chain mail", shield=2, str=16, dex=12)
OGRE = creature("Ogre", hp=59, ac=11, dex=8, hit_dice=7, attack=[{"name": "greatclub", "bonus": 6, "damage": "2d8+4"}])
FIGHT = "/?tab=Fight"
MARKUP = "<img src=x onerror=alert(1)>{{7*7}}${7*7}`</script>"


def button(within, name):
    return within.get_by_role("button", name=name, exact=True)


def row(page, name):
    return page.locator(".seat", has=page.get_by_text(name, exact=True))


def settle(page):
    """Until the server has answered the last action. The board takes no other before then."""
    page.wait_for_function("window.did_handshake && document.querySelector('.board[aria-busy=false]')")


def answer(page, *steps):
    """Each is what the prompt should say, then the dice to type or the option to click."""
    for asked, given in steps:
        expect(page.locator(".prompt .headline")).to_contain_text(asked)
        settle(page)
        if given[0].isdigit():
            page.keyboard.type(given + "\n")
        else:
            page.locator(".option", has_text=given).click()
        settle(page)


def press(page, key, headline):
    expect(page.locator(".prompt")).to_have_count(0)
    settle(page)
    page.keyboard.press(key)
    expect(page.locator(".headline")).to_have_text(headline)
    settle(page)


# For each system: what is asked as the round opens, of Aldric's attack and of the ogre's, then what each has left.
ROUNDS = {
    "classic": (
        [],
        [("Aldric rolls d20 for attack sword on Ogre", "6"), ("Aldric rolls d8 for damage", "5")],
        [("Ogre rolls d20", "20"), ("Ogre rolls 4d8", "1 2 3 4")],
        ("51/59", "16/30"),
    ),
    "orc": (
        [],
        [("Aldric rolls d20", "15"), ("Ogre rolls d20 for defence", "3"), ("d8", "8"), ("2d6 for natural armor", "4")],
        [("Ogre rolls d20", "12"), ("Aldric: defence?", "block"), ("d20", "12"), ("2d8", "8 7"), ("5d8", "14")],
        ("52/59", "25/30 hp146/160"),
    ),
    "weapon-class": (
        [],
        [("Aldric rolls d20", "19"), ("Aldric rolls d8", "2")],
        [("Ogre rolls d20", "18"), ("Ogre rolls 2d8", "7")],
        ("54/59", "19/30"),
    ),
    "percentile": (
        [("Aldric: stance?", "attack")],
        [("Aldric rolls d100", "01"), ("Aldric rolls d10 for damage", "5")],
        [("Ogre rolls d100", "1"), ("Ogre rolls d10 for damage", "0")],
        ("51/59", "23/30"),
    ),
}


@pytest.mark.parametrize("rules", ROUNDS)
def test_a_fight_with_typed_dice_undo_and_reload(visit, rules):
    opening, ours, theirs, left = ROUNDS[rules]
    Seated([KNIGHT], [OGRE], rules, typed=True, order="individual")
    page = visit(FIGHT)
    settle(page)
    page.keyboard.press("b")
    answer(page, ("Aldric rolls d20 for initiative", "21"))
    expect(page.get_by_role("alert")).to_contain_text("A d20 cannot show 21")
    answer(page, ("Aldric rolls d20", "17"), ("Ogre rolls d20", "3"), *opening)
    expect(page.locator(".headline")).to_have_text("Aldric’s turn")
    expect(page.locator(".needs")).to_have_count(0 if rules == "orc" else 2)
    button(page, "Target Ogre").click()
    answer(page, *ours)
    expect(row(page, "Ogre")).to_contain_text(left[0])
    press(page, "n", "Ogre’s turn")
    page.keyboard.press("1")
    answer(page, theirs[0])
    expect(page.locator(".prompt .headline")).to_contain_text(theirs[1][0])
    page.reload()  # in the middle of the attack
    answer(page, *theirs[1:])
    expect(row(page, "Aldric")).to_contain_text(left[1])

    page.keyboard.press("z")
    expect(page.locator(".prompt .headline")).to_contain_text(theirs[-1][0])
    expect(row(page, "Aldric")).to_contain_text("30/30 hp" + "160/160" * (rules == "orc"))
    settle(page)
    button(page, "redo").click()
    expect(row(page, "Aldric")).to_contain_text(left[1])

    row(page, "Ogre").locator(".who").click()
    page.get_by_label("Hit points", exact=True).fill("60")
    page.keyboard.press("Enter")
    expect(page.locator(".headline")).to_have_text("The party has won")
    button(page, "End the fight").click()
    expect(page.locator(".seat")).to_have_count(1)
    expect(row(page, "Aldric")).to_contain_text(left[1])


def test_an_attack_is_one_click_and_a_double_click_is_still_one_attack(visit):
    table = Seated([KNIGHT], [OGRE.edited(hp=900), OGRE])
    table.do("begin")
    page, other = visit(), visit()
    expect(button(page, "Target Ogre #1")).to_contain_text("Needs 6")
    settle(page)
    for target in (button(page, "Target Ogre #1"), button(page, "Next turn")):
        target.hover()
        for count in (1, 2):  # slowly enough for the server to answer the first
            page.mouse.down(click_count=count)
            page.mouse.up(click_count=count)
            settle(page)
    expect(other.locator(".headline")).to_have_text("Ogre #1’s turn")
    row(page, "Aldric").locator(".who").click()
    page.get_by_label("Hit points", exact=True).fill("4")
    button(page, "Damage").evaluate("(button) => [button.click(), button.click()]")
    expect(page.locator(".sheet")).to_have_count(0)
    expect(row(other, "Aldric")).to_contain_text("26/30")
    assert Campaign.open(table.campaign.path).head.number == table.campaign.head.number + 3


def test_keys_typed_ahead_of_the_server_are_kept_in_order(visit):
    blast = {"name": "blast", "damage": "6", "targets": 2}
    Seated([hero(action=[blast])], [OGRE] * 3)
    page = visit(FIGHT)
    settle(page)
    page.clock.set_fixed_time(1)  # the board stops waiting for a server that is seconds late
    for key in ("b", "ArrowRight", "1", "3", "Enter", "n", "d"):
        page.keyboard.press(key)
    expect(page.locator(".headline")).to_have_text("Ogre #2’s turn")
    expect(page.locator(".seat.foes .name")).to_have_text(["Ogre #2", "Ogre #1", "Ogre #3"])
    expect(page.locator(".seat.foes .hp")).to_have_text(["59/59 hp", "53/59 hp", "53/59 hp"])


def test_the_board_cues_a_legendary_action_and_asks_whom_a_death_burst_reaches(visit):
    imp = creature("Imp", hp=1, action=[{"name": "death burst", "cost": "on death", "damage": "7", "targets": 2}])
    wyrm = creature("Wyrm", legendary_actions=3, action=[{"name": "wing", "cost": "legendary", "damage": "2"}])
    table = Seated([KNIGHT, hero("Bea")], [imp, wyrm])
    table.do("begin")
    table.do("hurt", targets=["Imp"], amount=1)
    page = visit()
    expect(page.locator(".headline")).to_have_text("Imp dies: who is near?")
    button(page, "Target Bea").click()
    press(page, "Enter", "Aldric’s turn")
    button(page, "Wyrm may take a legendary action").click()
    button(page, "Target Aldric").click()
    expect(page.locator(".seat.party .hp")).to_have_text(["28/30 hp", "23/30 hp"])
    expect(page.locator(".headline")).to_have_text("Aldric’s turn")
    expect(page.locator(".cue")).to_have_count(0)


def test_the_players_follow_on_a_phone_and_are_sent_no_monsters_numbers(visit):
    beast = creature("Beast", hp=98765, ac=876, attack=[{"name": "bite", "bonus": 654, "damage": "1d4"}])
    Seated([KNIGHT], [beast], typed=True)
    master, phone = visit(FIGHT, share=True), visit("/players")
    phone.set_viewport_size({"width": 360, "height": 700})
    expect(phone.locator(".seat")).to_have_count(1)
    press(master, "b", "Aldric’s turn")
    master.keyboard.press("1")
    expect(phone.locator(".ask")).to_have_text("Aldric rolls d20 for attack sword on Beast")
    answer(master, ("d20", "20"), ("2d8", "9"))
    expect(row(phone, "Beast")).to_contain_text("hurt")
    press(master, "n", "Beast’s turn")
    master.keyboard.press("1")
    answer(master, ("d20", "2"), ("d4", "3"))
    expect(row(phone, "Aldric")).to_contain_text("27/30")
    expect(row(phone, "Beast")).to_be_in_viewport(ratio=1)
    assert phone.evaluate("document.documentElement.scrollWidth") == 360
    figures = re.compile(r"(?<![\w-])(98765|98753|876|654|656)(?![\w-])")
    assert figures.search("".join(master.received))
    assert not figures.search("".join(phone.received))
    button(master, "Players' view").click()
    expect(master.get_by_alt_text("QR code")).to_be_visible()


def test_a_name_is_never_markup(visit):
    table = Seated([hero(MARKUP)], [creature("Ogre", attack=[{"name": MARKUP, "damage": "1"}])], "percentile")
    table.campaign.rename(MARKUP)
    table.do("begin")
    table.do("inflict", targets=["Ogre"], name=MARKUP)
    page, players = visit(), visit("/players")
    for each in (page, players):
        expect(each.locator(".headline, h1")).to_have_text(f"{MARKUP}’s turn")
    expect(page.locator(".needs").first).to_contain_text(MARKUP)
    button(page, "undo").hover()
    page.locator(".seat .who").first.click()
    expect(page.locator(".sheet .panel-title")).to_contain_text(MARKUP)
    button(page, "Edit the creature").click()
    expect(page.get_by_text(f"Edit {MARKUP}")).to_be_visible()
    button(page, "Save").click()
    for tab, where in (("Campaign", ".columns .item .name"), ("Prepare", ".side.party .name")):
        page.get_by_role("tab", name=tab).click()
        expect(page.locator(f"{where}:visible").first).to_have_text(MARKUP)
    assert page.locator("img").count() == players.locator("img").count() == 0


def test_preparing_a_fight_and_taking_the_campaign_away(visit, tmp_path):
    page = visit()
    page.locator("input[type=file]").set_input_files(ROOT / "examples" / "aldric.toml")
    button(page.locator(".sheet"), "Party").click()
    page.get_by_label("Search the library").fill("3 goblins")
    page.get_by_label("Search the library").press("Enter")
    expect(page.locator(".side.foes")).to_contain_text("3 × Goblin")
    button(page, "Paste").click()
    page.get_by_label("Stat block").fill("Bog Wight: AC 5, HD 3, hp 13, #AT 1, D 1-6, ML 12")
    button(page, "Read it").click()
    button(page.locator(".sheet"), "Foes").click()
    button(page, "Quick foe").click()
    button(page, "Add to the foes").click()
    expect(page.locator(".side.foes .name")).to_have_text(["3 × Goblin", "Bog Wight", "Thug"])

    page.get_by_label("Rules", exact=True).click()
    page.get_by_role("option", name="O.R.C.").click()
    button(page, "Settings").click()
    page.get_by_label("durability percent").fill("50")
    page.keyboard.press("Enter")
    button(page, "Close").click()
    expect(page.get_by_text("Changed: durability at 50%")).to_be_visible()
    button(page, "Edit Aldric").click()
    page.get_by_label("hit points", exact=True).fill("lots")
    expect(page.locator(".sheet .trouble")).to_contain_text("hp: should be a whole number")
    page.get_by_label("hit points", exact=True).fill("51")
    page.get_by_label("armor", exact=True).fill("full plate")
    expect(page.get_by_label("AC, ascending")).to_have_attribute("placeholder", "20")
    button(page, "Save").click()
    expect(page.locator(".side.party")).to_contain_text("51 hp")
    expect(page.locator(".difficulty")).to_contain_text("With ordinary AC", timeout=180_000)  # it may be compiling
    button(page, "Start the fight").click()
    expect(row(page, "Aldric")).to_contain_text("51/51 hp160/160")

    page.get_by_role("tab", name="Campaign").click()
    for name in ("Export the log", "Export the campaign"):
        with page.expect_download() as download:
            button(page, name).click()
        download.value.save_as(tmp_path / download.value.suggested_filename)
    assert "## Fight 1, under orc" in (tmp_path / "My-campaign.md").read_text(encoding="utf-8")
    page.locator(".page:visible input[type=file]").set_input_files(tmp_path / "My-campaign.buckler")
    expect(page.locator(".top .campaign")).to_have_text("My campaign (imported)")
    page.get_by_role("tab", name="Fight").click()
    expect(row(page, "Aldric")).to_contain_text("51/51")
