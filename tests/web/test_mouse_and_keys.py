"""The board does what was meant, however the mouse and the keys are mixed."""

import pytest
from playwright.sync_api import expect
from scripted import creature
from table.seated import Seated, hero
from table.test_rulings import CRAB
from web.test_browser import FIGHT, OGRE, answer, button, press, row, settle

from buckler.table import Campaign

BLAST = {"name": "blast", "damage": "6"}
WING = {"name": "wing", "cost": "legendary", "damage": "2"}


def begun(party, foes, *rules, **more):
    table = Seated(party, foes, *rules, **more)
    table.do("begin")
    return table


def opened(visit):
    settle(page := visit(FIGHT))
    return page


def keys(page, *names):
    for name in names:
        page.keyboard.press(name)
        settle(page)


def test_a_click_leaves_the_keys_with_the_board(visit):
    begun([hero(action=[BLAST])], [OGRE]).turns(1)
    page = opened(visit)

    def undo():
        button(page, "undo").click()
        expect(page.locator(".headline")).to_have_text("Aldric’s turn")

    def tabs():
        for name in ("Campaign", "Fight"):
            page.get_by_role("tab", name=name).click()
            expect(page.locator(".board")).to_be_visible(visible=name == "Fight")

    def dismiss(opener, popup):
        button(page, opener).click()
        expect(page.locator(popup)).to_be_visible()
        page.wait_for_function(f"document.querySelector('{popup}').contains(document.activeElement)")
        page.keyboard.press("Escape")
        expect(page.locator(popup)).to_have_count(0)

    clicks = [undo, tabs, lambda: dismiss("Players' view", ".q-dialog"), lambda: dismiss("More", ".q-menu")]
    for blasts, click in enumerate([*clicks, page.get_by_label("either side").click], 1):
        click()
        keys(page, "Escape", *["ArrowRight"] * (1 if blasts == 1 else 2), "ArrowDown", "Enter")  # it keeps the blast
        expect(row(page, "Ogre")).to_contain_text(f"{59 - 6 * blasts}/59")
        expect(page.locator(".board")).to_be_visible()


def test_a_control_reached_with_tab_keeps_its_own_keys(visit):
    begun([hero(action=[BLAST])], [OGRE]).turns(1)
    page = opened(visit)
    keys(page, "ArrowDown")
    while page.evaluate("document.activeElement.ariaLabel") != "undo":
        page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(page.locator(".headline")).to_have_text("Aldric’s turn")
    keys(page, "Shift+Tab", "ArrowLeft", "Enter")
    expect(page.locator(".side.party")).to_be_visible()
    assert "Aldric uses" not in page.locator(".log").text_content()


def test_a_double_click_on_undo_undoes_one_entry(visit):
    table = begun([hero(), hero("Bea")], [OGRE])
    table.turns(2)
    page = opened(visit)
    button(page, "undo").dblclick()
    expect(page.locator(".headline")).to_have_text("Bea’s turn")
    press(page, "y", "Ogre’s turn")
    assert Campaign.open(table.campaign.path).head.number == table.campaign.head.number


def test_a_spell_starts_at_the_lowest_slot_left_and_keeps_its_ticks(visit):
    table = begun([hero(slots=[1, 1, 1], spells=["burning hands"])], [OGRE] * 2, typed=True)
    table.do("overrule", who="Aldric", figures={"level 1 slots": 0})
    page = opened(visit)
    page.locator(".move", has_text="burning handsL2").click()
    expect(page.locator(".hint .way[aria-pressed=true]")).to_have_text("level 2")
    expect(page.locator(".hint")).to_contain_text("4d6")
    keys(page, "1", "2")
    button(page, "level 3").click()
    expect(button(page, "Use on 2")).to_be_visible()
    keys(page, "s", "Enter")
    expect(page.locator(".headline")).to_have_text(
        "Aldric rolls 4d6 for damage burning hands (2nd) on Ogre #1, Ogre #2"
    )
    answer(page, ("4d6", "10"), ("Ogre #1 rolls d20 for save DEX against burning hands", "1"), ("Ogre #2", "20"))
    expect(page.locator(".seat.foes .hp")).to_have_text(["49/59 hp", "54/59 hp"])


def test_keys_play_nobody_elses_turn_during_a_legendary_action(visit):
    table = begun([hero(), hero("Bea")], [creature("Wyrm", legendary_actions=3, action=[WING])])
    page = opened(visit)
    press(page, "c", "Wyrm acts out of turn")
    keys(page, "f", "d")
    press(page, "a", "Aldric’s turn")
    log = Campaign.open(table.campaign.path).log()[len(table.campaign.log()) :]
    assert log[0].text == "Wyrm uses wing as a legendary action"
    assert len(log) == 2  # and its damage
    expect(button(page, "Auto")).to_be_visible()


def test_a_healer_can_act_once_the_last_foe_is_dead(visit):
    table = begun([hero(), hero("Maud", slots=[2], spells=["cure wounds"]), hero("Bea")], [OGRE])
    table.do("hurt", targets=["Bea"], amount=30)
    table.do("hurt", targets=["Ogre"], amount=59)
    page = opened(visit)
    press(page, "n", "The party has won: Maud’s turn")
    button(page, "Target Bea").click()
    expect(page.locator(".headline")).to_have_text("The party has won")
    expect(row(page, "Bea")).not_to_contain_text("dying")


def test_a_standing_parry_can_be_given_up_and_a_stun_is_marked(visit):
    table = Seated([hero(attack=[{"name": "longsword", "damage": "1d8"}])], [OGRE], "percentile", typed=True)
    table.do("standing", targets=["Aldric"], question="parry", option="primary weapon")
    table.do("begin")
    page = opened(visit)
    row(page, "Aldric").locator(".who").click()
    page.get_by_label("Standing choice: parry").click()
    page.get_by_role("option", name="Buckler decides").click()
    expect(page.locator(".log")).to_contain_text("standing parry: Buckler decides")
    button(page, "Close").click()
    expect(page.locator(".q-dialog")).to_have_count(0)
    press(page, "n", "Ogre’s turn")
    press(page, "n", "Aldric’s turn")
    keys(page, "1")
    answer(page, ("d100", "1"), ("d10", "8"))
    expect(row(page, "Ogre")).to_contain_text("stunned by Aldric")


def test_overruled_figures_hold_for_a_latecomer_and_through_a_rest(visit):
    table = Seated([hero(), hero("Bea")], [OGRE], typed=True, order="individual")
    table.do("begin", "Aldric, initiative 1d20: 20", "Bea, initiative 1d20: 15", "Ogre, initiative 1d20: 10")
    table.do("inflict", targets=["Bea"], name="poisoned", rounds=2)
    table.do("next")
    table.do("overrule", who="Aldric", figures={"initiative": 1, "maximum hit points": 36})
    table.add("foes", creature("Wolf"))
    page = opened(visit)
    answer(page, ("Wolf rolls d20 for initiative", "12"))
    expect(row(page, "Bea")).to_contain_text("poisoned · 1 round")
    press(page, "n", "Wolf’s turn")
    button(page, "More").click()
    page.get_by_text("End the fight now").click()
    button(page, "Long rest").click()
    expect(row(page, "Aldric")).to_contain_text("36/36")


def test_a_short_rest_asks_about_hit_dice(visit):
    Seated([hero()], [], typed=True).do("hurt", targets=["Aldric"], amount=20)
    page = opened(visit)
    button(page, "Short rest").click()
    answer(page, ("Aldric: spend a Hit Die? 10 of 30 hp", "yes"), ("d10", "4"), ("14 of 30 hp", "no"))
    expect(row(page, "Aldric")).to_contain_text("Hit Dice ●●○")


def test_an_area_effect_with_a_save_asks_for_its_dc(visit):
    begun([hero()], [OGRE], typed=True)
    page = opened(visit)
    page.keyboard.press("x")
    page.get_by_label("Damage", exact=True).fill("8")
    page.get_by_label("Save", exact=True).click()
    page.get_by_role("option", name="dex").click()
    button(page, "The party").click()
    button(page, "Apply").click()
    expect(page.get_by_text("Give the DC of the save.")).to_be_visible()
    page.get_by_label("DC", exact=True).fill("17")
    button(page, "Apply").click()
    expect(page.locator(".q-dialog")).to_have_count(0)
    page.locator("#dice").fill("16")
    page.locator("#dice").press("Enter")
    expect(row(page, "Aldric")).to_contain_text("22/30")


@pytest.mark.parametrize("tell", [False, True])
def test_a_reminder_is_private_unless_ticked(visit, tell):
    begun([hero()], [OGRE])
    players, page = visit("/players"), opened(visit)
    row(page, "Aldric").locator(".who").click()
    if tell:
        page.get_by_text("Show a reminder to the players too").click()
    page.get_by_label("Condition or reminder").fill("cursed")
    button(page, "Apply").click()
    expect(page.locator(".q-dialog")).to_have_count(0)
    expect(row(page, "Aldric").locator(".private")).to_have_count(int(not tell))
    press(page, "n", "Ogre’s turn")
    expect(players.locator("h1")).to_have_text("Ogre’s turn")
    assert ("cursed" in "".join(players.received)) == tell


def test_the_game_master_ends_one_of_two_grapples(visit):
    table = begun([hero()], [CRAB, CRAB])
    for crab in ("Crab #1", "Crab #2"):
        table.attack(crab, "Aldric", hit_for=1)
    page = opened(visit)
    chips = row(page, "Aldric").locator(".condition")
    expect(chips).to_have_text(["grappled by Crab #1 · 5 rounds", "grappled by Crab #2 · 5 rounds"])
    chips.first.click()
    button(page, "No longer grappled by Crab #1").click()
    expect(chips).to_have_text(["grappled by Crab #2 · 5 rounds"])
