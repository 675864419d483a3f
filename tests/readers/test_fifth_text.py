"""Pasted 5e text. Every creature here is invented."""

import json
import re
import textwrap
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from buckler.creatures import Creature
from buckler.readers.fifth import read_text

PASTES = Path(__file__).parents[1] / "cases" / "pastes"

TRAIT = "The reeve has advantage on an attack roll against a creature if an ally is within 5 feet of it."
MACE = "+5 to hit, reach 5 ft., one target. Hit: 6 (1d6 + 3) bludgeoning damage plus 2 (1d4) cold damage."
HOWL = "Each creature within 15 feet must succeed on a DC 12 Wisdom saving throw or be frightened for 1 minute."
BOOK = f"""Fen Reeve
Medium humanoid (human), lawful evil
Armor Class 16 (chain shirt, shield)
Hit Points 39 (6d8 + 12)
Speed 30 ft.
STR DEX CON INT WIS CHA
16 (+3) 12 (+1) 14 (+2) 9 (−1) 10 (+0) 8 (−1)
Saving Throws Con +4
Damage Resistances cold
Senses passive Perception 10
Languages Common
Challenge 2 (450 XP)
Pack Tactics. {TRAIT}
Actions
Multiattack. The reeve makes two mace attacks.
Mace. Melee Weapon Attack: {MACE}
Howl (Recharge 5–6). {HOWL}
"""
GRID = "STR DEX CON INT WIS CHA\n16 (+3) 12 (+1) 14 (+2) 9 (−1) 10 (+0) 8 (−1)"
COLUMN = "STR\n16 (+3)\nDEX\n12 (+1)\nCON\n14 (+2)\nINT\n9 (-1)\nWIS\n10 (+0)\nCHA\n8 (-1)"
LABELS = (
    "Armor Class",
    "Hit Points",
    "Speed",
    "Saving Throws",
    "Damage Resistances",
    "Senses",
    "Languages",
    "Challenge",
)
NAMES = ("Pack Tactics", "Multiattack", "Mace", "Howl (Recharge 5–6)")


def restyled(label="{} ", name="{}. ", grid=GRID, heading="{}"):
    text = BOOK.replace(GRID, grid).replace("Actions", heading.format("Actions"))
    for word in LABELS:
        text = text.replace(f"\n{word} ", "\n" + label.format(word))
    for word in NAMES:
        text = text.replace(f"\n{word}. ", "\n" + name.format(word))
    return text.replace("Fen Reeve", heading.format("Fen Reeve"))


def wrapped(text, width):
    return "\n".join(textwrap.fill(line, width, break_on_hyphens=False) for line in text.splitlines())


TABLE = "|STR|DEX|CON|INT|WIS|CHA|\n|:-:|:-:|:-:|:-:|:-:|:-:|\n|16 (+3)|12 (+1)|14 (+2)|9 (-1)|10 (+0)|8 (-1)|"
NEW = """Fen Reeve
Medium or Small Humanoid, Lawful Evil
AC 16 Initiative +1 (11)
HP 39 (6d8 + 12)
Speed 30 ft.
{}
Resistances Cold
Gear Chain Shirt, Mace, Shield
Senses Passive Perception 10
CR 2 (XP 450; PB +2)
Traits
Pack Tactics. The reeve has Advantage on an attack roll if an ally is near.
Actions
Multiattack. The reeve makes two Mace attacks.
Mace. Melee Attack Roll: +5, reach 5 ft. Hit: 6 (1d6
+ 3) Bludgeoning damage plus 2 (1d4) Cold dam-
age.
Howl (Recharge 5–6). Wisdom Saving Throw: DC 12, each creature in a 15-foot Emanation.
Failure: The target has the Frightened condition for 1 minute.
"""
HALVES = (
    "Mod\tSave\nSTR\t16\t+3\t+3\nDEX\t12\t+1\t+1\nCON\t14\t+2\t+4\nMod\t"
    "Save\nINT\t9\t-1\t-1\nWIS\t10\t+0\t+0\nCHA\t8\t-1\t-1"
)
LORE = "\nReeves keep the peace of the fens, after a fashion.\nOld Grudges. No reeve forgets a slight.\n"
LAYOUTS = {
    "book": BOOK,
    "windows": "\ufeff" + BOOK.replace("\n", "\r\n"),
    "double spaced": BOOK.replace("\n", "\n\n"),
    "no-break spaces": BOOK.replace(" ", "\xa0"),
    "indented": textwrap.indent(BOOK, "    "),
    "capitals": BOOK.replace("Fen Reeve", "FEN REEVE").replace("Actions", "ACTIONS"),
    "all on one line": BOOK.replace("\n", " "),
    "colons": restyled("{}: ", "{}: ", "Str 16, Dex 12, Con 14, Int 9, Wis 10, Cha 8"),
    "abbreviated": BOOK.replace("Armor Class", "AC:").replace(")\nHit Points", "), HP:"),
    "a figure a line": restyled(grid=COLUMN),
    "modifiers apart": restyled(grid=COLUMN.replace(" ", "\n")),
    "labels apart": restyled("{}\n", "{}\n", COLUMN),
    "names apart": restyled(name="{}.\n"),
    "two rows of three": restyled(grid="STR DEX CON\n16 12 14\nINT WIS CHA\n9 10 8"),
    "markdown": restyled("- **{}:** ", "\n***{}.*** ", TABLE, "## {}"),
    "markdown headings": restyled("**{}** ", "#### {}\n", TABLE, "## {}"),
    "html": restyled("<p><strong>{}</strong>&nbsp;", "<p><em><strong>{}.</strong></em> ", heading="<h2>{}</h2>"),
    "old homebrewery": "___\n" + textwrap.indent(restyled("- **{}** ", "***{}.*** ", f"___\n{TABLE}", "### {}"), "> "),
    "new homebrewery": "{{monster,frame,wide\n"
    + restyled("**{}** :: ", ":\n***{}.*** ", TABLE, "### {}")
    + "}}"
    + LORE,
    "callout": textwrap.indent("[!info] " + restyled("**{}** - ", "1. **{}.** "), "> "),
    "figures in a table": re.sub(r"Armor Class (.*)\nHit Points (.*)", r"|AC|HP|\n|-|-|\n|\1|\2|", BOOK),
    "small capitals": BOOK.replace("Actions", "A C T I O N S"),
    "no heading": BOOK.replace("Actions\n", ""),
    "challenge beside the name": BOOK.replace("Challenge 2 (450 XP)\n", "").replace("Reeve\n", "Reeve CR 2 Soldier\n"),
    "description first": BOOK.replace("Fen Reeve", "## Fen Reeve\nThey are not much liked."),
    "no stop after a name": BOOK.replace("Mace. Melee", "Mace Melee"),
    "page break": BOOK.replace("plus 2", "plus\n\f17\nMarsh Folk\n2"),
    "running header": BOOK.replace("Mace.", "CHAPTER 3 | FOLK OF THE FEN\n41\nMace."),
    "broken words": BOOK.replace("Weapon Attack", "Weapon Att ack").replace("bludgeoning", "bludgeon-\ning"),
    "with its description": BOOK + LORE,
    "in an adventure": f"The door opens.\n\n{BOOK}\nThe Cellar\nA pit lies here.\nPit. "
    "It deals 7 (2d6) damage (DC 12).",
    "2024": NEW.format(
        "MOD SAVE MOD SAVE\nStr 16 +3 +3 Dex 12 +1 +1 Con14 +2 +4\nInt 9 −1 −1 Wis 10 +0 +0 Cha 8 −1 −1"
    ),
    "2024 on the web": NEW.format(HALVES),
    "2024, a figure a line": NEW.format(HALVES.replace("\t", "\n")),
    **{f"wrapped at {width}": wrapped(BOOK, width) for width in range(38, 70, 3)},
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_layout_gives_the_same_creature(layout):
    reading = read_text(LAYOUTS[layout])
    assert reading.refused == []
    (reeve,) = reading.creatures
    assert reeve.edition == ("2024" if layout.startswith("2024") else "5e")
    aside = {"inferred", "text", "edition"}
    assert reeve.model_dump(mode="json", by_alias=True, exclude_defaults=True, exclude=aside) == {
        "name": "Fen Reeve", "hp": 39, "hp_dice": "6d8+12", "hit_dice": 6, "ac": 16, "armor": "chain shirt",
        "shield": 2, "str": 16, "dex": 12, "con": 14, "int": 9, "cha": 8, "saves": {"con": 4}, "challenge": 2,
        "size": "medium", "type": "humanoid", "resist": ["cold"], "traits": ["pack tactics"],
        "attack": [{"name": "Mace", "bonus": 5, "damage": "1d6+3", "count": 2, "damage_type": "bludgeoning",
                    "rider": [{"damage": "1d4", "damage_type": "cold"}]}],
        "action": [{"name": "Howl", "save": "wis", "dc": 12, "conditions": ["frightened"], "rounds": 10,
                    "targets": 3, "recharge": 5}],
    }  # fmt: skip


def test_a_book_of_mixed_layouts_loses_nothing():
    reading = read_text("\n\n".join(LAYOUTS.values()))
    assert reading.refused == []
    alone = [read_text(text).creatures[0] for text in LAYOUTS.values()]
    assert [c.edited(text={}) for c in reading.creatures] == [c.edited(text={}) for c in alone]


@pytest.mark.parametrize(
    "name", ["Giant Toad", "Huge Giant Crab", "Small Dragon", "Mr. Tallow", "Speed Demon", "Écorché"]
)
def test_names_that_look_like_something_else(name):
    assert [c.name for c in read_text(BOOK + BOOK.replace("Fen Reeve", name)).creatures] == ["Fen Reeve", name]


@pytest.mark.parametrize(
    ("old", "new", "reason"),
    [
        ("Hit Points 39 (6d8 + 12)\n", "", "no hit points"),
        ("Hit Points 39 (6d8 + 12)", "Hit Points lots", "hit points"),
        ("Armor Class 16 (chain shirt, shield)\n", "", "no armor class"),
        ("Armor Class 16", "Armor Class 11 + the spell's level", "armor class"),
        (" 8 (−1)", "", "ability scores"),
        ("+5 to hit", "your spell attack modifier to hit", "'Mace' cannot be read"),
        (BOOK[BOOK.index("Actions") :], "", "ends before its actions"),
    ],
)
def test_a_bad_block_is_refused_by_name_and_line_and_the_rest_are_read(old, new, reason):
    reading = read_text(BOOK + BOOK.replace(old, new).replace("Fen Reeve", "Bad Reeve") + BOOK)
    assert reading.creatures == read_text(BOOK).creatures * 2
    (refusal,) = reading.refused
    assert (refusal.name, refusal.line) == ("Bad Reeve", 18)
    assert reason in refusal.reason


@pytest.mark.parametrize("file", ["pdf-armour.txt", "unicode-minus.txt", "homebrewery.md"])
def test_pastes_that_broke_other_tools(file):
    (wanted,) = json.loads((PASTES / "expected.json").read_text(encoding="utf-8"))[file]
    (creature,) = read_text((PASTES / file).read_text(encoding="utf-8")).creatures
    record = creature.written()
    assert wanted.pop("attack").items() <= record["attack"][0].items()
    assert wanted.pop("armor", "") in record.get("armor", "")
    assert wanted.items() <= record.items()


@pytest.mark.parametrize(
    "text",
    [
        *((PASTES / file).read_text(encoding="utf-8") for file in ("third-edition.txt", "one-line.txt", "party.csv")),
        "Mire Imp\nArmor Class 6 [13]\nHit Points 4\nAttacks 1 × claw (1d4), +1 to hit\nMorale 7",
        "Mire Imp CR 1\nSmall outsider\nAC 15, touch 12, flat-footed 13\nhp 9 (2d8)\nSpeed 20 ft.\nMelee claw +3 (1d4)",
        "Armor Class says how hard you are to hit.\nHit Points say how long you last.",
        "",
    ],
)
def test_other_editions_and_prose_are_passed_over(text):
    reading = read_text(text)
    assert (reading.creatures, reading.refused) == ([], [])
    assert read_text(f"{BOOK}\n{text}\n\n{BOOK}").creatures[0].attacks == read_text(BOOK).creatures[0].attacks


SCRAPS = [
    *BOOK.replace("\n", " \n ").split(" "),
    "0",
    "99999999",
    "0d0",
    "1d",
    "(",
    ")",
    "**",
    "\x00",
    "٣",
    "²",
    "Failure:",
]
EDITS = st.tuples(st.integers(0, 2000), st.integers(0, 30), st.sampled_from(SCRAPS) | st.text(max_size=4))


@settings(max_examples=300)
@given(st.sampled_from(list(LAYOUTS.values())), st.lists(EDITS, max_size=6))
def test_a_mangled_block_gives_a_creature_or_a_refusal(text, edits):
    for place, length, scrap in edits:
        place %= len(text) + 1
        text = text[:place] + scrap + text[place + length :]
    reading = read_text(text)
    assert all(refusal.reason and refusal.line for refusal in reading.refused)
    assert all(Creature.read(creature.written()) == creature for creature in reading.creatures)


@pytest.mark.parametrize(
    "grid",
    [
        GRID.replace("CHA", "CHA see sidebar"),
        f"{GRID} see sidebar",
        "Abilities: STR 16 (+3) DEX 12 (+1) CON 14 (+2) INT 9 (-1) WIS 10 (+0) CHA 8 (-1) as a rule",
    ],
)
def test_stray_words_beside_the_scores_do_not_hide_them(grid):
    assert read_text(BOOK.replace(GRID, grid)).creatures == read_text(BOOK).creatures


def test_scores_whose_labels_cannot_be_read_are_refused():
    (refusal,) = read_text(BOOK.replace("STR DEX CON", "STR see DEX CON")).refused
    assert "six ability scores" in refusal.reason
