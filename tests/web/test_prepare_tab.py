"""Creatures on the Prepare tab, in Chromium."""

from playwright.sync_api import expect
from scripted import creature
from table.seated import Seated, hero
from web.using import EXAMPLES, PHONE, box, button, close, drop, enter, fits

from buckler import library
from buckler.readers import read_file

SEARCH = "Search the library"


def test_armor_named_after_its_ac_is_not_counted_twice_and_a_second_weapon_is_a_spare(visit):
    page = visit()
    page.set_viewport_size(PHONE)
    button(page, "New character").click()
    button(page, "Type one in").click()
    box(page, "AC, ascending").fill("18")
    expect(page.get_by_text("10 hit points, AC 18")).to_be_attached()
    close(page, "Save")
    button(page, "Edit New character").click()
    box(page, "armor").fill("chain mail")
    box(page, "shield's bonus").fill("2")
    expect(page.get_by_text("AC is 10 +6 armor +2 shield", exact=True)).to_be_attached()
    button(page, "Add an attack").click()
    box(page, "name").nth(2).fill("longbow")
    expect(page.get_by_text("Each round: longsword. Or instead: longbow.")).to_be_visible()
    close(page, "Save")
    expect(page.locator(".side.party")).to_contain_text("AC 18")
    assert fits(page)


def test_editing_a_multiattack_hit_dice_and_rolled_hit_points(visit):
    attacks = [{"name": name, "damage": "1d6", "bonus": 3} for name in ("claw", "bite")]
    actions = [{"name": "multiattack", "attacks": ["claw", "claw", "bite"]}, {"name": "snap", "attacks": ["bite"]}]
    table = Seated([], [creature("Troll", hit_dice="6+3", attack=attacks, action=actions)], hit_points="rolled")
    page = visit()
    button(page, "Edit Troll").click()
    expect(box(page, "hit dice")).to_have_value("6+3")
    box(page, "hit dice").fill("8+1")
    box(page, "hit points").fill("99")
    box(page, "name").nth(1).fill("talon")
    expect(page.get_by_text("Each round: talon, bite.")).to_be_visible()
    button(page, "Remove this attack").last.click()
    expect(page.get_by_text("It will no longer have: snap.")).to_be_visible()
    close(page, "Save")
    button(page, "One more").click()
    expect(page.locator(".side.foes .name")).to_have_text("2 × Troll")
    table.campaign.catch_up()
    troll = table["Troll #1"].creature
    assert (troll.hit_dice, troll.hit_dice_plus) == (8, 1)
    assert [action.attacks for action in troll.actions] == [("talon", "talon")]
    assert table["Troll #1"].hp == table["Troll #2"].hp == 99


def test_an_edited_bonus_counts_or_the_editor_says_why_not(visit):
    Seated([], library.find("ogre"), "weapon-class")
    page = visit()
    button(page, "Quick foe").click()
    close(page, "Add to the foes")
    button(page, "Edit Thug").click()
    box(page, "bonus").fill("9")
    expect(page.locator(".facts")).to_contain_text("sword class +9")
    close(page)
    button(page, "Edit Ogre").click()
    box(page, "bonus").first.fill("9")
    expect(page.get_by_text("weapon-class does not go by greatclub's bonus")).to_be_visible()


def test_search_follows_the_command_line_and_the_partys_edition_and_sides_can_change(visit):
    page = visit()
    page.set_viewport_size(PHONE)
    foes, party = page.locator(".side.foes"), page.locator(".side.party")
    box(page, SEARCH).fill("party-3")
    button(page.locator(".results .item", has_text="old-school"), "Party").click()
    expect(party.locator(".name")).to_have_count(4)
    for typed, seated in (("4 orcs", "4 × Orc\nold-school"), ("wolves x2", "2 × Wolf"), ("2 harpies", "2 × Harpy")):
        enter(page, SEARCH, typed)
        expect(foes).to_contain_text(seated, use_inner_text=True)
        page.wait_for_timeout(300)  # a second Enter any sooner is taken for a bounce
    enter(page, SEARCH, "fighter-5")
    expect(party).to_contain_text("Fighter 5")
    button(page, "Move 2 × Wolf to the party").click()
    expect(party).to_contain_text("2 × Wolf")
    assert fits(page)


def test_what_was_set_on_the_board_is_kept_for_later(visit):
    table = Seated([hero()], library.find("orc") * 2)
    table.do("overrule", who="Orc #1", name="Grukk", figures={"maximum hit points": 40, "hit points": 40})
    page = visit()
    button(page, "Keep for later").click()
    enter(page, "Its name", "The bridge")
    expect(page.get_by_text("Grukk, Orc")).to_be_visible()
    button(page, "Bring on").click()
    expect(page.locator(".side.foes .item", has_text="Grukk")).to_contain_text("Hit points here: 40")


def test_the_library_is_changed_only_as_the_game_master_chooses(visit, tmp_path):
    def sheet(name, hp, *others):
        rows = [f"{who},fighter,3,{hp},16" for who in ("Ann", *others)]
        (tmp_path / name).write_text("\n".join(["name,class,level,hp,ac", *rows]), encoding="utf-8")
        return tmp_path / name

    def stored():
        return {entry.name: entry.hp for entry in library.search(bundled=False)}

    library.add([("old.csv", read_file(sheet("old.csv", 20)))])
    Seated(library.find("Ann"), [])
    page = visit()
    page.set_viewport_size(PHONE)
    drop(page, sheet("new.csv", 28, "Bo"), EXAMPLES / "aldric.toml")
    expect(page.locator(".sheet .name")).to_have_text(["Ann", "Bo", "Aldric"])
    for answer, said, then in (
        ("Keep mine", "Added 2 creatures. Kept your library's version of 1.", {"Ann": 20, "Bo": 28}),
        ("Keep both", "Added 3 creatures.", {"Ann": 20, "Ann (new)": 28}),
        ("Replace 1", "Added 0 creatures. Replaced 1.", {"Ann": 28}),
    ):
        button(page, "Keep in my library").click()
        expect(page.locator(".sheet").last).to_contain_text("a different version of 1 creature")
        assert stored()["Ann"] == 20
        close(page, answer)
        expect(page.get_by_text(said)).to_be_visible()
        assert stored().items() >= then.items()
    button(page, "Update 1 in the party").click()
    close(page)
    expect(page.locator(".side.party")).to_contain_text("28 hp")
    box(page, SEARCH).fill("bo")
    button(page, "Remove Bo from my library").click()
    close(page, "Remove")
    assert "Bo" not in stored()


def test_a_paste_larger_than_the_websocket_takes(visit):
    page = visit()
    button(page, "Paste").click()
    button(page, "Read it").click()
    expect(page.get_by_text("no creature was found")).to_be_visible()
    text = '{"name": "Bog Wight", "hp": 13,' + " " * 1_500_000 + '"ac": 14}'
    box(page, "Stat block").evaluate("(box, text) => { box.value = text }", text)
    button(page, "Read it").click()
    button(page.locator(".sheet"), "Foes").click()
    expect(page.locator(".side.foes")).to_contain_text("13 hp · AC 14")


def test_a_search_for_a_bare_class_says_how_to_name_a_character(visit):
    page = visit()
    box(page, "Search the library").fill("ranger")
    expect(page.locator(".results")).to_contain_text("as in ranger 7")
    box(page, "Search the library").fill("ranger 7")
    expect(page.locator(".results .name")).to_have_text(["Ranger 7"])
