"""A game master and players on their phones, in Chromium."""

import re
from collections import Counter
from random import Random

from playwright.sync_api import expect
from scripted import creature
from table.seated import Seated, hero
from table.test_turns import TROLL
from web.served import next_move
from web.test_browser import FIGHT, button, press, row, settle
from web.using import fits

from buckler import library

KNIGHT = {"armor": "chain mail", "shield": 2, "str": 16, "dex": 12}
OGRE = creature("Ogre", hp=20, dex=8, hit_dice=7, attack=[{"name": "greatclub", "bonus": 6, "damage": "2d8+4"}])


def join(visit, master, name):
    phone = visit(f"/join?code={master.served.addresses.invitation}", phone=True)
    phone.locator(".option", has_text=name).tap()
    expect(phone.locator("header")).to_contain_text(name)
    return phone


def roll(page, purpose, faces):
    expect(page.locator(".prompt .headline")).to_contain_text(f"for {purpose}")
    settle(page)
    assert fits(page)
    page.locator("#dice").fill(faces)
    page.locator("#dice").press("Enter")
    settle(page)


def click(page, name):
    settle(page)
    button(page, name).click()


def option(page, name):
    return page.locator(".option", has=page.get_by_text(name, exact=True))


def test_two_phones_play_a_whole_orc_fight_through_a_dropped_phone_and_an_undo(visit):
    foes = [OGRE, creature("Lurker", hp=98765)]
    table = Seated([hero("Ann", **KNIGHT), hero("Bo", **KNIGHT)], foes, "orc", typed=True, order="individual")
    table.do("disguise", targets=["Lurker"], hidden=True)
    master = visit(FIGHT, share=True)
    ann, bo = join(visit, master, "Ann"), join(visit, master, "Bo")

    button(ann, "Sheet").tap()
    expect(ann.locator(".own-sheet .boxes > div", has_text="Block")).to_contain_text("+5")
    assert fits(ann)
    click(master, "Start the fight")
    roll(bo, "initiative", "5")  # before Ann, who is asked first
    roll(ann, "initiative", "18")
    expect(bo.locator(".desk")).not_to_contain_text("Waiting for Ann")
    for face in ("12", "1"):
        roll(master, "initiative", face)

    expect(bo.locator("h1")).to_have_text("Ann’s turn")
    expect(bo.locator(".target")).to_have_count(0)
    button(ann, "Target Ogre").tap()
    roll(ann, "attack", "17")
    roll(master, "defence", "2")
    roll(ann, "damage", "6")
    expect(row(master, "Ogre")).to_contain_text("11/20")
    button(ann, "End turn").tap()

    # The game master mistypes the ogre's roll, and undoes it while Bo is choosing. Bo's phone has lost the network.
    expect(master.locator(".headline")).to_have_text("Ogre’s turn")
    click(master, "Target Bo")
    roll(master, "attack", "10")
    expect(bo.locator(".prompt")).to_contain_text("against an attack of 16")
    expect(option(bo, "block")).to_contain_text("50%")  # 16 against +5
    expect(option(bo, "dodge")).to_contain_text("30%")
    bo.context.set_offline(True)
    bo.evaluate("void socket.io.engine.close()")
    bo.wait_for_function("!socket.connected")
    click(master, "undo")
    roll(master, "attack", "15")
    option(bo, "dodge").tap()  # on the old picture. It is sent when the network is back
    bo.context.set_offline(False)
    expect(bo.get_by_role("alert")).to_contain_text("moved on")
    expect(bo.locator(".prompt")).to_contain_text("against an attack of 21")

    # Its browser is closed altogether, and opened again.
    browser, address = bo.context, bo.url
    bo.close()
    (bo := browser.new_page()).goto(address)
    expect(option(bo, "block")).to_contain_text("25%")
    option(bo, "block").tap()
    expect(bo.locator(".prompt")).to_contain_text("for defence against an attack of 21")
    roll(bo, "defence", "12")
    roll(master, "damage", "8 7")
    roll(bo, "armor", "14")
    expect(row(bo, "Bo")).to_contain_text("25/30")
    expect(row(ann, "Bo")).to_contain_text("146/160")
    click(master, "Next turn")

    button(bo, "Target Ogre").tap()
    roll(bo, "attack", "19")
    roll(master, "damage", "8")  # the game master answers for Bo
    expect(bo.locator(".rolled")).to_contain_text("damage d8 [8] + 3 = 11")
    expect(ann.locator(".newest")).to_contain_text("Ogre")
    button(master, "More for Lurker").click()
    master.get_by_text("Remove from the table").click()
    expect(ann.locator("h1")).to_have_text("The party has won")
    click(master, "End the fight")
    expect(bo.locator("h1")).to_have_text("Between fights")
    secrets = re.compile(r"Lurker|(?<![\w-])98765(?![\w-])")
    assert secrets.search("".join(master.received))
    assert not secrets.search("".join(ann.received))


def test_an_area_can_be_used_without_scrolling_past_its_targets(visit):
    Seated(library.find("wizard-10"), library.read_side(["12 orc"]), "orc").do("begin")
    phone = join(visit, visit(FIGHT, share=True), "Wizard")
    expect(button(phone, "End turn")).not_to_be_in_viewport()  # where it would hide targets
    phone.locator(".moves .move", has_text="fireball").first.tap()
    phone.locator(".target").first.tap()
    expect(button(phone, "Use on 1")).to_be_in_viewport(ratio=1)


def test_a_phone_that_wakes_does_not_trust_its_old_connection(visit):
    Seated([hero("Ann")], [OGRE], "orc").do("begin")
    phone = join(visit, master := visit(FIGHT, share=True), "Ann")
    old = phone.evaluate("socket.id")
    phone.evaluate("""() => {
        for (const [hidden, now] of [[true, Date.now() - 60000], [false, Date.now()]]) {
            const real = Date.now;
            Object.defineProperty(document, "hidden", {value: hidden, configurable: true});
            Date.now = () => now;
            document.dispatchEvent(new Event("visibilitychange"));
            Date.now = real;
        }
    }""")
    click(master, "Next turn")
    expect(phone.locator("h1")).to_have_text("Ogre’s turn")
    assert phone.evaluate("socket.id") != old


def test_freeing_a_character_shuts_its_phone_out_and_a_new_code_lets_one_in(visit):
    Seated([hero("Ann")], [OGRE], "orc").do("begin")
    master = visit(FIGHT, share=True)
    phone = join(visit, master, "Ann")
    button(master, "Players' view").click()
    button(master, "Free").click()
    expect(phone.locator("h1")).to_have_text("This phone has no character")
    phone.goto(f"{master.served.url}/join?code={master.served.addresses.invitation}")
    expect(phone.locator("h1")).to_have_text("This phone has no character")
    phone.goto(f"{master.served.url}/join?{master.locator('.invitation').inner_text().partition('?')[2]}")
    phone.locator(".option").tap()
    expect(phone.locator("h1")).to_have_text("Your turn")


def test_the_game_master_presses_at_most_25_keys_a_round_for_five_against_five(visit):
    """The game master picks the target of each of the foes' eleven attacks."""
    party = [*library.find("party-5"), *library.find("paladin-5")]
    foes = library.read_side(["troll", "2 owlbear", "2 brown bear"])
    Seated(*([each.edited(hp=900) for each in side] for side in (party, foes)), "orc", order="individual")
    master, chance, keys = visit(FIGHT, share=True), Random(1), Counter()
    phones, board = [master.served.phone(who) for who in range(1, 6)], master.served.master()

    def press(key):
        master.wait_for_function(
            "(mark) => document.querySelector('.board').dataset.mark === mark", arg=board.view["mark"]
        )
        settle(master)
        keys[max(1, board.view["round"])] += 1
        master.keyboard.press(key)
        mark = board.view["mark"]
        while board.view["mark"] == mark:
            board.receive()

    press("b")
    while board.view["round"] < 4:
        if phone := next((each for each in phones if next_move(each.catch_up(board), chance)), None):
            assert not phone.act(**next_move(phone.view, chance))
            board.catch_up(phone)
        else:
            acting = next(seat for seat in board.view["seats"] if seat["id"] == board.view["turn"])
            assert acting["side"] == "foes"
            press("n" if acting["moves"][0]["spent"] else str(chance.randint(1, 5)))
    assert [keys[number] for number in (1, 2, 3)] == [17, 16, 16]
    assert max(keys.values()) <= 25


def test_a_warlock_starts_from_its_cantrip_and_casts_hex_without_aiming_at_itself(visit):
    Seated(library.find("warlock-6"), [OGRE], "orc-balanced").do("begin")
    phone = join(visit, master := visit(FIGHT, share=True), "Warlock")
    expect(master.locator(".log")).not_to_contain_text("threshold")
    expect(phone.locator(".moves [aria-pressed=true]")).to_have_text("eldritch blast")
    heights = {each.bounding_box()["height"] for each in phone.locator(".moves .move").all()}
    assert max(heights) < 45  # no name is squeezed onto two lines
    phone.locator(".moves .move", has_text="hex").tap()
    expect(phone.locator(".hint")).to_contain_text("marks the next foe")
    expect(phone.locator(".target")).to_have_count(0)
    button(phone, "Use hex").tap()
    expect(button(phone, "End hex")).to_be_visible()


def test_a_phone_keeps_its_character_through_a_level_and_is_told_nothing_of_a_hidden_caster(visit):
    table = Seated(library.read_side(["wizard-9", "rogue-9"]), [OGRE, *library.read_side("mage")])
    table.do("disguise", targets=["Mage"], hidden=True)
    master = visit(share=True)
    phone = join(visit, master, "Wizard 9")
    button(master, "Level up everyone").click()
    expect(phone.locator("header")).to_contain_text("Wizard 10")
    master.get_by_role("tab", name="Fight").click()
    click(master, "Start the fight")
    expect(phone.locator("h1")).to_have_text("Your turn")
    click(master, "Next turn")
    for turn in ("Ogre", "Mage"):
        click(master, "Next turn")
        expect(master.locator(".seat.turn")).to_contain_text(turn)
        expect(phone.locator("h1")).to_have_text("Ogre’s turn")
    assert "Mage" not in phone.locator("body").inner_text()


def test_a_fallen_troll_rises_and_is_then_burnt_from_a_phone(visit):
    table = Seated([hero("Ann", spells=["fire bolt"])], [TROLL])
    table.do("begin")
    table.do("hurt", targets=["Troll"], amount=30)
    master = visit(FIGHT, share=True)
    ann = join(visit, master, "Ann")
    expect(master.locator(".headline")).to_have_text("Troll may yet rise: Ann’s turn")
    press(master, "n", "Troll’s turn")
    expect(row(master, "Troll")).to_contain_text("10/30")
    press(master, "z", "Troll may yet rise: Ann’s turn")
    expect(ann.locator("h1")).to_have_text("The foes are down: Your turn")
    ann.locator(".move", has_text="fire bolt").tap()
    click(ann, "Target Troll")
    roll(ann, "attack", "19")
    roll(ann, "damage", "4")
    for headline in (master.locator(".headline"), ann.locator("h1")):
        expect(headline).to_have_text("The party has won")


def test_a_phone_is_told_what_a_question_means_and_may_give_a_spells_total(visit):
    party = [library.find("monk-7")[0], library.find("cleric-5")[0]]
    table = Seated(party, library.find("mimic"), typed=True)
    table.do("begin")
    table.attack("Mimic", "Monk 7", move="pseudopod", hit_for=30)
    master = visit(FIGHT, share=True)
    monk, cleric = join(visit, master, "Monk 7"), join(visit, master, "Cleric 5")
    click(master, "Next turn")
    cleric.locator(".move", has_text="cure wounds").tap()
    button(cleric, "Target Monk 7").tap()
    cleric.locator("#total").fill("9")
    cleric.locator("#total").press("Enter")
    expect(cleric.locator(".rolled")).to_contain_text("healing d8 [5] + 4 = 9")
    button(cleric, "End turn").tap()
    expect(master.locator(".headline")).to_have_text("Mimic’s turn")
    click(master, "Next turn")

    expect(monk.locator(".prompt .headline")).to_have_text("Monk 7: try to break free of pseudopod?")
    option(monk, "no").tap()
    button(monk, "Target Mimic").tap()
    roll(monk, "attack", "18")
    roll(monk, "damage", "1")
    for page in (monk, master):
        expect(page.locator(".prompt .meaning")).to_contain_text("a melee hit stuns for a round")
    assert fits(monk)
