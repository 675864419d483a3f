"""Every figure of a block is used or reported, and its words are kept."""

import io
import json
import re

import pytest
from openpyxl import Workbook
from readers.older_samples import SRD, one

from buckler.creatures import Creature
from buckler.errors import BucklerError
from buckler.readers import read_bytes, read_file, read_paste

HEAD = """\
Fen Cat
Medium beast, unaligned
Armor Class 13
Hit Points 26 (4d8 + 8)
Speed 40 ft., fly 60 ft.
Skills Stealth +4
Senses blindsight 10 ft., passive Perception 10
Actions
"""
CLAW = "Claw. Melee Weapon Attack: +5 to hit, reach 5 ft., one target. Hit: 6 (1d6 + 3) slashing damage"


def cat(*lines):
    return one(read_paste, HEAD + "\n".join(lines))


def riders(words):
    creature = cat(CLAW + words)
    keys = ("damage", "save", "dc", "half", "conditions", "rounds")
    return [
        {key: rider.written()[key] for key in keys if key in rider.written()} for rider in creature.attacks[0].riders
    ]


def test_the_words_are_kept_and_found_by_the_name_that_is_listed():
    creature = cat(f"{CLAW}.", "Engulf (1/Day). It flows over a foe.", "Legendary Actions", "Engulf. It oozes about.")
    assert creature.text["Speed"] == "40 ft., fly 60 ft."
    assert (creature.text["Skills"], creature.text["Senses"]) == (
        "Stealth +4",
        "blindsight 10 ft., passive Perception 10",
    )
    assert {gap: creature.words_for(gap) for gap in creature.not_modelled} == {
        "action: Engulf": "It flows over a foe.",
        "legendary: Engulf": "It oozes about.",
        "trait: Flight (fly 60 ft.)": "",
    }
    assert creature.traits == ("blindsight 10",)
    assert Creature.read(creature.written()) == creature


@pytest.mark.parametrize(
    "text",
    [
        SRD.replace("Initiative: +1", "Speed: 20 ft., fly 60 ft. (poor)"),
        "Roc: AC 4 [15], HD 6, Att 1 x bite (2d6), MV 60' (20') / 480' (160') flying",
        'Harpy: AC 7; MV 6"/15"; HD 3; #AT 1; D 1-6',
        "Name,HP,AC,To hit,Damage,Speed\nOwl,3,11,+3,1d4,fly 60 ft.\nRat,3,11,+3,1d4,20 ft.",
    ],
)
def test_flight_is_listed_in_every_edition(text):
    assert any(gap.startswith("trait: Flight") for gap in read_paste(text).creatures[0].not_modelled)


@pytest.mark.parametrize(
    ("words", "wanted"),
    [
        (
            " plus 7 (2d6) poison damage, or half as much poison damage with a successful DC 12 Constitution save.",
            [{"damage": "2d6", "save": "con", "dc": 12, "half": True}],
        ),
        (
            ", and the target is stunned for 1d4 rounds; a successful DC 14 Wisdom saving throw negates this.",
            [{"save": "wis", "dc": 14, "conditions": ["stunned"], "rounds": 2}],
        ),
        (", and the target must beat a DC 12 Constitution saving throw or be paralyzed.", []),
        (", and the target is paralyzed, barring a DC 12 Constitution saving throw.", []),
        (", and the target is paralyzed unless it succeeds on a DC 12 Constitution saving throw.", []),
        (", and the target must succeed on a Constitution saving throw or be paralyzed.", []),
        (", and the target is knocked prone (DC 13 Strength negates).", []),
        (", and the target is frightened. It can make a DC 12 Wisdom saving throw to resist this.", []),
        (". The target must succeed on a DC 12 Strength (Athletics) check or be knocked prone.", []),
        (". On a critical hit, the target takes an extra 7 (2d6) slashing damage.", []),
    ],
)
def test_a_save_is_read_or_takes_its_effect_with_it(words, wanted):
    assert riders(words) == wanted
    assert wanted or cat(CLAW + words).not_modelled[0].startswith("action: Claw (in part: ")


@pytest.mark.parametrize(
    ("lines", "doubt"),
    [
        (["Multiattack. It lashes out three times, wildly.", f"{CLAW}."], "is taken as 1 a round"),
        (["Multiattack. It makes one claw attack for each of its paws.", f"{CLAW}."], "is taken as 1 a round"),
        (["Flurry. The cat makes three wild attacks.", f"{CLAW}."], "may be its usual round"),
        ([CLAW.replace("6 (", "16 (") + "."], "is not the average of its dice"),
        ([f"{CLAW}.", "Bite. Melee Weapon Attack: +4 to hit. Hit: 2 + level."], "an attack that could not be read"),
    ],
)
def test_what_cannot_be_placed_is_a_doubt(lines, doubt):
    [said] = cat(*lines).doubts
    assert doubt in said


def test_no_default_stands_in_for_words_that_were_not_read():
    assert str(one(read_paste, "Orc: AC 6 [13], HD 1, ML 8").attacks[0].damage) == "1d6"
    [refusal] = read_paste("Orc\nArmor Class: 6\nHit Dice: 1\nOffence: 2 axes for 1d8\nMorale: 8").refused
    assert "2 axes for 1d8" in refusal.reason
    assert "bite 1d6" in read_paste("Wolf HD 2 AC 7 bite 1d6 MV 18").refused[0].reason
    [guard] = read_paste("Name,HP,Damage,Swing,Ward\nGuard,9,1d8,+4,16\n").creatures
    assert guard.doubts == ('"Swing: +4" was not read', '"Ward: 16" was not read')


@pytest.mark.parametrize(
    ("attacks", "damage", "wanted"),
    [
        ("1 bite or 1 sting", "2d6 bite, 1d3 + poison sting", ["1 bite 2d6", "0 sting 1d3"]),
        ("2 claws or 1 bite", "1d4 claw or bite", ["2 claw 1d4", "0 bite 1d4"]),
        ("1 touch", "1d4 + 1 point Strength loss", ["1 touch 1d4"]),
        ("2 fists or 1 weapon", "1d8 fist or by weapon +3", ["2 fist 1d8", "0 weapon 1d6+3"]),
    ],
)
def test_damage_goes_to_the_attack_that_it_names(attacks, damage, wanted):
    beast = one(read_paste, f"Beast\nArmor Class: 5\nHit Dice: 1\n# Attacks: {attacks}\nDmg/Attack: {damage}\n")
    assert [f"{attack.count} {attack.name} {attack.damage}" for attack in beast.attacks] == wanted


def test_a_doubt_reaches_the_import_the_sheet_and_a_fight(cli, tmp_path):
    (path := tmp_path / "cat.txt").write_text(HEAD + CLAW.replace("6 (", "16 (") + ".")
    assert "In doubt about 1: Fen Cat" in cli("import", path)[1]
    shown = cli("show", "fen cat")[1]
    assert "In doubt" in shown.split("\n")[1]
    assert "Skills: Stealth +4" in shown
    assert "The figures of Fen Cat are in doubt." in cli("fight", "fen cat", "vs", "goblin", "--seed", "1")[1]


@pytest.mark.parametrize("between", ["p347", "Family: NPCs", "Statistics", "Source: Bog Tales"])
@pytest.mark.parametrize("block", [HEAD + CLAW + ".", "Fen Cat\nArmor Class: 6\nHit Dice: 2\nAttacks: 1\nDamage: 1d6"])
def test_a_name_is_not_taken_from_the_line_below_it(between, block):
    assert one(read_paste, block.replace("Fen Cat\n", f"Fen Cat\n{between}\n")).name == "Fen Cat"


def fivetools(*entries):
    bite = {"name": "Bite", "entries": ["{@atk mw} {@hit 5} to hit. {@h}6 ({@damage 1d6 + 3}) piercing damage."]}
    record = {
        "name": "Sphinx",
        "ac": [15],
        "hp": {"average": 30},
        "action": [bite, {"name": "Power", "entries": entries}],
    }
    return one(read_paste, json.dumps(record))


def test_the_items_of_a_5etools_list_do_not_all_happen_at_once():
    roar = "{@actSave wis} {@dc 15}, each enemy within 30 feet. {@actSaveFail} The target has the %s condition."
    items = [{"name": f"{n} Roar", "entries": [roar % c]} for n, c in (("First", "Frightened"), ("Second", "Stunned"))]
    sphinx = fivetools("It roars.", {"type": "list", "items": items})
    assert (sphinx.actions, sphinx.not_modelled) == ((), ("action: Power",))


def test_5etools_numbers_its_failures_and_words_its_references():
    [gaze] = fivetools(
        "{@actSave con} {@dc 12}, each creature in a 30-foot Cone. {@actSaveFail 1} The target has the Restrained "
        "condition and repeats the save at the end of its next turn if it is still Restrained, ending the effect on "
        "itself on a success. {@actSaveFail 2} The target has the Petrified condition instead of the Restrained "
        "condition."
    ).actions
    assert (gaze.conditions, gaze.second_failure) == (("restrained",), ("petrified",))
    assert fivetools("It has {@quickref Cover||3||total cover}.").text["Power"] == "It has total cover."


def test_a_sheet_s_spells_and_odd_armor():
    rows = "Ila,9,15,Elven chain,Fire Bolt,+5,1d10\nBo,9,18,Adamantine plate,axe,+5,1d8\nCy,9,14,Bark,axe,+5,1d8\n"
    ila, bo, cy = read_paste(f"Name,HP,AC,Armor,Weapon,To hit,Damage\n{rows}").creatures
    assert (ila.attacks[0].damage_type, ila.armor, ila.ac) == ("fire", "chain shirt", 15)
    assert (bo.armor, bo.ac, bo.not_modelled) == ("full plate", 18, ("armor: Adamantine",))
    assert (cy.armor, cy.ac, cy.doubts) == (None, 14, ('"Armor: Bark" was not read',))


def test_a_formula_with_no_stored_value_is_named():
    book, saved = Workbook(), io.BytesIO()
    for row in (["Name", "HP", "AC", "Damage"], ["Ada", 9, "=10+4", "1d6"], ["Bo", 9, 12, "1d6"]):
        book.active.append(row)
    book.save(saved)
    reading = read_bytes(saved.getvalue(), "party.xlsx")
    assert [creature.name for creature in reading.creatures] == ["Bo"]
    assert "'AC' is a formula with no stored value" in reading.refused[0].reason


def pdf_of(*pages):
    from matplotlib import rc_context
    from matplotlib.backends.backend_pdf import PdfPages
    from matplotlib.figure import Figure

    saved = io.BytesIO()
    with rc_context({"pdf.fonttype": 42}), PdfPages(saved) as pdf:
        for text in pages:
            (page := Figure((12, 6))).text(0.02, 0.3, text)
            pdf.savefig(page)
    return saved.getvalue()


def test_a_pdf_is_read_across_its_pages_and_hyphens():
    [creature] = read_bytes(pdf_of(HEAD, CLAW.replace("slashing", "slash-\ning") + "."), "book.pdf").creatures
    assert creature == cat(f"{CLAW}.")
    with pytest.raises(BucklerError, match="only pictures"):
        read_bytes(pdf_of(""), "scan.pdf")


@pytest.mark.parametrize(
    "text", [HEAD + CLAW + ".", SRD, "Name,HP,AC,Damage\nAda,9,12,1d6\n", '{"name": "A", "hp": 3}']
)
def test_a_creature_s_source_reads_as_it_did(text):
    reading = read_paste(text)
    [creature] = reading.creatures
    assert read_paste(reading.source_of(creature)).creatures == [creature]


@pytest.mark.parametrize("book", ["tob", "cc"])
def test_real_books_drop_no_save_and_miscount_nothing_in_silence(data, book):
    """Held to a plain search of the records, which shares nothing with the readers."""
    path = data / "open5e" / "third-party" / f"{book}-Monster.json"
    actions = {
        r["fields"]["name"]: json.loads(r["fields"]["actions_json"] or "null") for r in json.loads(path.read_text())
    }
    words = {"one": 1, "two": 2, "three": 3, "four": 4, "five": 5, "six": 6}
    stated = re.compile(rf"[\w' -]+ makes ({'|'.join(words)}) (?:\w+ )?attacks(?::[^.]*)?\.")
    creatures = [creature for creature in read_file(path).creatures if not creature.doubts]
    assert len(creatures) > 0.94 * len(actions)
    for creature in creatures:
        texts = {action["name"].split(" (")[0]: action["desc"] for action in actions[creature.name] or ()}
        if total := stated.fullmatch(texts.get("Multiattack", "")):
            alongside = sum(
                action.cost == "free" and action.name.lower() in total[0].lower() for action in creature.actions
            )
            assert 0 <= words[total[1]] - sum(attack.count for attack in creature.attacks) <= alongside, creature.name
        for attack in creature.attacks:
            for found in re.findall(
                r"sav(?:e|ing throw) or (?:be|become|fall) (?:knocked )?(\w+)", texts.get(attack.name, "")
            ):
                bearers = [r for r in attack.riders if found.replace("yzed", "ysed") in r.conditions]
                assert not bearers or any(rider.save for rider in bearers), creature.name
