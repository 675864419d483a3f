"""The board's short cuts, and how much work a round is."""

from collections import Counter
from random import Random

import pytest
from playwright.sync_api import expect
from scripted import creature
from table.seated import EVERY_ROLL, Seated, hero
from web.served import Tab
from web.test_browser import FIGHT, KNIGHT, OGRE, answer, button, press, row, settle
from web.test_mouse_and_keys import begun, keys, opened

from buckler import library

LEVEL_THREE = ["party-3", "paladin-3"]
LEVEL_SIX = [f"{name}-6" for name in ("paladin", "barbarian", "warlock", "druid", "bard")]


def say(page, text):
    page.keyboard.type(text + "\n")
    settle(page)


@pytest.mark.parametrize(
    ("names", "rules", "way"),
    [(LEVEL_THREE, "orc", "typed"), (LEVEL_SIX, "orc-balanced", "tapped"), (LEVEL_SIX, "orc-balanced", "typed")],
)
def test_a_round_of_five_against_five_with_real_dice_takes_at_most_60_keys_or_clicks(visit, names, rules, way):
    """Nobody drops. The game master gives every die, choice and target of the party's, and Buckler plays the foes.

    No choice is a standing one, each optional feature is taken if tactics would take it, and casters use a cantrip.
    """
    sides = (library.read_side(names), library.read_side(["ogre", "4 orc"]))
    table = Seated(*([each.edited(hp=900) for each in side] for side in sides), rules, order="individual")
    table.do("dice", side="party", typed=EVERY_ROLL)
    page, chance, work, rolls = opened(visit), Random(1), Counter(), Counter()
    board = Tab(page.served, FIGHT)
    page.evaluate(
        "window.work = 0; for (const kind of ['keydown', 'pointerdown']) addEventListener(kind, () => work++, true)"
    )

    def roll(prompt):
        dice = sum(chance.randint(1, prompt["highest"] // prompt["lowest"]) for _ in range(prompt["lowest"]))
        if way == "tapped":
            page.locator(f".pad [data-dice='{dice}']").click()
        else:
            longer = 10 * dice <= prompt["highest"] + (dice == 1) * max(0, prompt["bonus"] or 0)
            one_face = prompt["lowest"] > 1 and dice <= prompt["highest"] // prompt["lowest"]
            page.keyboard.type(f"{dice}" + "\n" * (longer or one_face or prompt["explodes"]))
            page.clock.run_for(600)  # the pause after which a number sends itself

    def step(view):
        acting = next((seat for seat in view["seats"] if seat["id"] == view["turn"]), None)
        if (prompt := view["prompt"]) and prompt["dice"]:
            rolls[view["round"]] += 1
            return roll(prompt)
        if prompt:
            place = [each["name"] for each in prompt["options"]].index(prompt["usual"])
            return page.keyboard.press(page.locator(".option kbd").nth(place).inner_text())
        if acting["side"] == "foes":
            return page.keyboard.press("f")
        if acting["acted"] and not any(move["going_on"] for move in acting["moves"]):
            return page.keyboard.press("f" if button(page, "Auto foes").count() else "n")
        cantrips = [move for move in acting["moves"] if move["group"] == "at will" and move["aim"] == "foes"]
        if cantrips and not (cantrips[0]["recent"] or cantrips[0]["beats_weapon"]):
            page.locator(".moves .move", has_text=cantrips[0]["family"]).first.click()
        page.keyboard.press(str(chance.randint(1, 5)))
        return page.keyboard.press("Enter") if cantrips and cantrips[0]["several"] else None

    keys(page, "b")
    page.clock.install()
    board.receive_until(lambda: board.view["prompt"])
    while (view := board.view)["round"] < 4:
        page.wait_for_function("(mark) => document.querySelector('.board').dataset.mark === mark", arg=view["mark"])
        settle(page)
        page.evaluate("work = 0")
        step(view)
        work[view["round"]] += page.evaluate("work")
        board.receive_until(lambda: board.view["mark"] != view["mark"])
    print(f"\n{way}: keys or clicks by round {dict(work)}, for so many rolls {dict(rolls)}")
    assert min(rolls[number] for number in (1, 2, 3)) >= 10
    assert max(work.values()) <= 60


def test_a_number_that_sends_itself_never_takes_a_total_a_first_face_or_a_choice_with_it(visit):
    maul = [{"name": "maul", "bonus": 5, "damage": "2d6+3"}]
    begun([hero(attack=maul, traits=["divine smite"], slots=[3])], [OGRE.edited(hp=99)], typed=True)
    page = opened(visit)
    keys(page, "1")
    page.keyboard.type("24", delay=50)  # a total, in the die's box
    page.wait_for_timeout(900)
    expect(page.locator("#dice")).to_have_value("24")
    page.locator("#dice").fill("")
    page.keyboard.type("9")
    page.wait_for_selector(".option")
    keys(page, "Enter")  # from habit
    expect(page.locator(".prompt .headline")).to_contain_text("divine smite?")
    keys(page, "0", "3")
    page.wait_for_timeout(900)
    say(page, " 6")
    expect(row(page, "Ogre")).to_contain_text("87/99")


def test_all_initiatives_are_on_one_screen_as_faces_or_totals_in_any_order(visit):
    party = [hero(name, dex=14) for name in ("Ann", "Bo", "Cy", "Di")]
    Seated(party, [OGRE], order="individual").do("dice", side="party", typed=["initiative"])
    page = opened(visit)
    keys(page, "b")
    expect(page.locator(".roller")).to_have_count(4)
    page.get_by_label("Di: total with +2").fill("23")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("cannot total 23")
    page.keyboard.type("22\n")
    expect(page.locator(".answered")).to_have_count(1)
    page.keyboard.type("3\n=12\n7\n")  # as fast as keys go
    expect(page.locator(".prompt")).to_have_count(0)
    expect(page.locator(".seat.party .initiative")).to_have_text(["22", "12", "9", "5"])


def test_totals_calls_and_the_pad(visit):
    begun([hero(attack=[{"name": "sword", "bonus": 5, "damage": "1d8+3"}])], [OGRE.edited(hp=99)], typed=True)
    page = opened(visit)
    keys(page, "1")
    page.keyboard.type("=19")
    expect(page.locator("#dice")).to_have_attribute("placeholder", "14")
    say(page, "")
    say(page, "5 extra 2 half")  # whose r is not Roll for me
    expect(row(page, "Ogre")).to_contain_text("94/99")
    keys(page, "1")
    say(page, "hit for 14")
    expect(row(page, "Ogre")).to_contain_text("80/99")
    keys(page, "t")
    say(page, "10")
    button(page, "Target Ogre").click()
    expect(row(page, "Ogre")).to_contain_text("70/99")
    settle(page)
    keys(page, "1")
    page.get_by_label("totals first").check()
    say(page, "11")
    expect(page.locator(".log")).to_contain_text("d20 [6] + 5 = 11")
    button(page, "half").click()
    button(page, "7 on the dice, total 10").click()
    expect(row(page, "Ogre")).to_contain_text("65/99")


def test_switches_pips_always_and_the_last_move(visit):
    table = Seated([hero(traits=["rage", "divine smite"], slots=[3], spells=["fire bolt"])], [OGRE.edited(hp=999)])
    table.do("dice", side="party", typed=["attacks"])
    table.do("begin")
    page = opened(visit)
    rage = page.get_by_role("switch", name="rage")
    rage.click()
    expect(rage).to_be_checked()
    for _ in range(2):
        settle(page)
        keys(page, "1")
        answer(page, ("d20", "19"))
        if page.locator(".prompt").count():
            button(page, "Always").click()
    expect(row(page, "Aldric")).to_contain_text("L1 ●○○")
    settle(page)
    button(page, "Give back one of level 1 slots").first.click()
    expect(row(page, "Aldric")).to_contain_text("L1 ●●○")
    for control in (rage, button(page, "divine smite: always ×")):
        settle(page)
        control.click()
    expect(rage).not_to_be_checked()
    expect(row(page, "Aldric")).not_to_contain_text("always")
    page.locator(".move", has_text="fire bolt").click()
    keys(page, "1")
    answer(page, ("d20", "2"))
    press(page, "n", "Ogre’s turn")
    press(page, "n", "Aldric’s turn")
    expect(page.locator(".moves [aria-pressed=true]")).to_have_text("fire bolt")
    assert "overrules" not in page.locator(".log").inner_text()


def test_a_mob_the_monsters_text_and_the_dice_box(visit):
    rat = creature(
        "Rat", attack=[{"name": "bite", "bonus": 30, "damage": "2"}], text={"Plague": "It deals 3 (1d1 + 2)."}
    )
    begun([KNIGHT, hero("Bea")], [rat] * 3).turns(2)
    page = opened(visit)
    button(page.locator(".stat-text"), "1d1 + 2").click()
    expect(page.locator(".log")).to_contain_text("Rat #1, Plague, rolls 3")
    settle(page)
    keys(page, "/")
    say(page, "2d1+40")
    expect(page.locator(".log")).to_contain_text("rolls 42")
    keys(page, "g", "1", "2")
    press(page, "Enter", "Aldric’s turn")
    expect(page.locator(".log .depth-1", has_text="with bite")).to_have_count(3)


def test_a_lairs_cue_opens_its_words(visit):
    words = {"Lair Actions": "Midges deal 4 (4d1) damage."}
    begun([hero()], [OGRE.edited(not_modelled=["lair: Lair Actions"], text=words)])
    page = opened(visit)
    keys(page, "c")
    button(page.locator(".desk"), "4d1").click()
    expect(page.locator(".log")).to_contain_text("Ogre, Lair Actions, rolls 4")


def test_a_spell_among_many_is_found_by_name(visit):
    begun(library.find("wizard-11"), [OGRE])
    page = opened(visit)
    keys(page, "m")
    say(page, "magic m")
    keys(page, "s")
    expect(page.locator(".moves [aria-pressed=true]")).to_contain_text("magic missile")
    expect(page.locator(".hint .way[aria-pressed=true]")).to_have_text("level 2")


def test_foes_are_renamed_and_hidden_from_the_board(visit):
    begun([hero()], [OGRE] * 2)
    players, page = visit("/players"), opened(visit)
    row(page, "Ogre #1").locator(".who").click()
    page.get_by_label("The players call it").fill("Brute")
    button(page, "Rename").click()
    expect(page.locator(".q-dialog")).to_have_count(0)
    button(page, "More for Ogre #2").click()
    page.get_by_text("Hide from the players").click()
    expect(players.locator(".seat.foes .name")).to_have_text(["Brute #1"])
    expect(row(page, "Ogre #2")).to_contain_text("hiddenknown as Brute #2")
