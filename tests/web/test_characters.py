"""Making, levelling and importing characters on the page."""

import json
import os

from playwright.sync_api import expect
from readers.foundry_samples import paladin
from table.seated import Seated
from web.using import box, button, close, drop, fits

from buckler.library.builder import build_character

TABLE = {"Paladin": "Aldric", "Barbarian": "Grog", "Warlock": "Sefa", "Druid": "Wren", "Bard": "Lyra"}


def shot(page, name):
    if folder := os.environ.get("SHOTS"):
        page.wait_for_timeout(600)
        page.screenshot(path=f"{folder}/{name}.png")


def pick(page, label, option):
    page.locator(".sheet .q-field", has_text=label).last.click()
    page.get_by_role("option", name=option, exact=True).click()
    expect(page.get_by_role("listbox")).to_have_count(0)


def test_a_level_6_table_takes_13_clicks_and_5_names(visit):
    page = visit()
    page.evaluate("addEventListener('pointerdown', () => window.clicks = (window.clicks || 0) + 1, true)")
    button(page, "New character").click()
    pick(page, "Level", "6")
    for class_, name in TABLE.items():
        button(page, class_).click()
        expect(page.locator(".sheet")).to_contain_text(f"{class_} 6:")
        box(page, "Name").fill(name)
        expect(page.locator(".sheet")).to_contain_text(f"{name}:")
        shot(page, class_)
        button(page, "Add to the party" if class_ == "Bard" else "Add, and make another").click()
        expect(page.locator(".side.party")).to_contain_text(name)
    assert page.evaluate("clicks") == 13
    shot(page, "party")
    button(page, "Level up everyone").click()
    expect(page.locator(".side.party").get_by_text("level 7")).to_have_count(5)
    expect(page.get_by_text("5 characters gained a level.")).to_be_visible()


def test_every_choice_reaches_the_character(visit):
    page = visit()
    page.set_viewport_size({"width": 820, "height": 1100})
    button(page, "New character").click()
    sheet = page.locator(".sheet")
    button(page, "Paladin").click()
    expect(sheet).to_contain_text("Paladin 1:")
    pick(page, "Level", "5")
    expect(sheet).to_contain_text("Paladin 5:")
    pick(page, "Species", "dwarf")
    box(page, "STR").fill("x")
    expect(sheet).to_contain_text("STR: a score is from 1 to 30")
    box(page, "STR").fill("20")
    box(page, "CON").fill("10")
    box(page, "Weapon in hand").fill("+1 maul")
    box(page, "Weapon in hand").press("Enter")
    expect(sheet).to_contain_text("+1 maul")
    pick(page, "Armor", "full plate")
    pick(page, "Fighting style", "defense")
    expect(sheet).to_contain_text("AC 19")  # or the server's answer could clear what is being typed
    box(page, "Spells (type to search)").fill("Fireb")
    box(page, "Spells (type to search)").press("Enter")
    expect(sheet.locator(".q-chip", has_text="fireball")).to_be_visible()
    box(page, "Spells (type to search)").fill("magic miss")
    page.get_by_role("option", name="magic missile").click()
    expect(sheet).to_contain_text("Paladin 5: 39 hit points, AC 19")  # 10 + 4 x 6, and 5 for a dwarf
    expect(sheet.locator(".facts")).to_contain_text("maul +9, 2d6+6")
    expect(sheet.locator(".facts")).to_contain_text("magic missile")
    shot(page, "tablet")
    assert fits(page)


def test_each_edition_makes_characters_that_can_level_up(visit):
    page = visit()
    button(page, "New character").click()
    sheet = page.locator(".sheet")
    for edition, level, class_ in (("2024", "4", "Warlock"), ("3.5", "12", "Ranger"), ("old-school", "7", "Halfling")):
        pick(page, "Edition", edition)
        button(page, class_).click()
        expect(sheet.locator(".name")).to_contain_text(class_)
        pick(page, "Level", level)
        expect(sheet).to_contain_text(f"{class_} {level}:")
        if edition == "2024":
            pick(page, "Species", "goliath")
            pick(page, "Giant ancestry", "fire's burn")
            pick(page, "Background", "criminal")
            expect(sheet.locator(".facts")).to_contain_text("alert")
            expect(sheet.locator(".facts")).to_contain_text("fire's burn")
        shot(page, edition)
        button(page, "Add, and make another").click()
        expect(page.locator(".side.party")).to_contain_text(f"{class_} {level}")
    close(page)
    button(page, "Level up everyone").click()
    for name in ("Warlock 5", "Ranger 13", "Halfling 8"):
        expect(page.locator(".side.party")).to_contain_text(name)
    expect(button(page, "Level up Halfling 8")).to_have_count(0)


def test_levelling_up_keeps_wounds_and_the_form_has_saves_resistances_features_and_notes(visit):
    old = build_character("barbarian", 3, name="Grog")
    table = Seated([old], [])
    table.do("overrule", who="Grog", figures={"hit points": old.hp - 9})
    page = visit()
    button(page, "Edit Grog").click()
    box(page, "DEX save").fill("7")
    box(page, "notes").fill("Owes <b>5</b> gp")
    for label, word in (("resists", "cold"), ("features and traits", "evasion")):
        box(page, label).fill(word)
        page.get_by_role("option", name=word, exact=True).click()
        box(page, "notes").click()
    shot(page, "form")
    close(page, "Save")
    button(page, "Level up Grog").click()
    expect(page.locator(".sheet")).to_contain_text("Grog reaches level 4")
    box(page, "CON").fill("18")
    expect(page.locator(".sheet")).to_contain_text("49 hit points")  # 12 + 3 x 7 + 4 x 4
    shot(page, "level")
    close(page, "Level up")
    expect(page.locator(".side.party")).to_contain_text("40 hp left")
    button(page, "Edit Grog").click()
    expect(box(page, "DEX save")).to_have_value("7")
    expect(box(page, "notes")).to_have_value("Owes <b>5</b> gp")
    expect(page.locator(".sheet .q-chip", has_text="cold")).to_be_visible()
    expect(page.locator(".sheet .q-chip", has_text="evasion")).to_be_visible()


def test_a_dropped_actor_is_filled_in_and_updated_and_a_plain_record_is_offered_features(visit, tmp_path):
    page, path = visit(), tmp_path / "actor.json"
    path.write_text(json.dumps(paladin(5)))
    drop(page, path)
    close(page, "Party")
    expect(page.locator(".side.party")).to_contain_text("Terrible Shout")
    button(page, "Edit Tamsin").click()
    button(page, "Fill in Terrible Shout").click()
    shot(page, "fill")
    expect(page.locator(".sheet").last).to_contain_text("Foes flee.")
    button(page, "Fill it in").click()
    expect(page.get_by_text("Give its damage")).to_be_visible()
    box(page, "Damage").fill("2d6")
    close(page, "Fill it in")
    expect(button(page, "Fill in Terrible Shout")).to_have_count(0)
    close(page, "Save")
    path.write_text(json.dumps(paladin(6)))
    drop(page, path)
    button(page, "Update 1 in the party").click()
    close(page)
    expect(page.locator(".side.party")).to_contain_text("level 6")
    expect(page.locator(".side.party")).not_to_contain_text("Terrible Shout")

    path.write_text(json.dumps({"name": "Bren", "class": "barbarian", "level": 2, "hp": 20}))
    drop(page, path)
    shot(page, "offer")
    button(page, "Add class features").click()
    expect(button(page, "Add class features")).to_have_count(0)
    close(page, "Party")
    button(page, "Edit Bren").click()
    expect(page.locator(".sheet .q-chip", has_text="reckless attack")).to_be_visible()


def test_an_older_edition_offers_its_own_levels_and_feats(visit):
    page = visit()
    button(page, "New character").click()
    sheet = page.locator(".sheet")
    pick(page, "Level", "12")
    pick(page, "Edition", "3.5")
    button(page, "Fighter").click()
    expect(sheet).to_contain_text("Fighter 12:")
    expect(sheet).to_contain_text("power attack")
    shot(page, "third")
    pick(page, "Edition", "old-school")
    button(page, "Halfling").click()
    expect(sheet).to_contain_text("Halfling 8:")
    button(page, "Add to the party").click()
    expect(page.locator(".side.party")).to_contain_text("Halfling 8")
