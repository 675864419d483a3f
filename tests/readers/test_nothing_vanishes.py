"""Columns and blocks that are not read are named, and floods of records are refused before they are built."""

import json

import pytest
from readers.older_samples import SRD, blows, one

from buckler.errors import BucklerError
from buckler.readers import read_bytes, read_file, read_paste
from buckler.readers.suits import suit_in

ORC = "Orc: AC 6 [13], HD 1, Att 1 x axe (1d8)\n"
CAT = """\
Fen Cat
Medium beast, unaligned
Armor Class 13
Hit Points 26 (4d8 + 8)
Speed 40 ft.
Actions
Claw. Melee Weapon Attack: +5 to hit, reach 5 ft., one target. Hit: 6 (1d6 + 3) slashing damage.
"""


@pytest.mark.parametrize(
    ("header", "row", "loser", "winner"),
    [
        ("To hit,Bonus", "+5,+2", "Bonus", "To hit"),
        ("Bonus,To hit", "+2,+5", "Bonus", "To hit"),
        ("To hit,Max HP", "+5,30", "HP", "Max HP"),
        ("To hit,Player", "+5,Sam", "Player", "Name"),
        ("To hit,THAC0", "+5,19", "THAC0", "To hit"),
        ("To hit,BAB", "+5,+2", "BAB", "To hit"),
        ("To hit,Str,Str mod", "+5,16,+1", "Str mod", "Str"),
        ("To hit,AAC,AC", "+5,15,6", "AC", "AAC"),
        ("To hit,AC,Armor", "+5,15,3", "Armor", "AC"),
    ],
)
def test_a_column_that_loses_to_another_is_named(header, row, loser, winner):
    reading = read_bytes(f"Name,HP,Damage,{header}\nAda,20,1d8,{row}\n".encode(), "party.csv")
    assert reading.creatures[0].attacks[0].bonus == 5
    assert reading.notes == [f"1 column overruled where another is filled in: '{loser}' (by '{winner}')."]


def test_columns_that_agree_or_take_turns_are_both_used():
    reading = read_bytes(b"Name,HP,Damage,To hit,Bonus\nAda,20,1d8,+5,+5\nBo,9,1d6,,+2\n", "party.csv")
    assert [creature.attacks[0].bonus for creature in reading.creatures] == [5, 2]
    assert not reading.notes


def test_prose_columns_that_3_5_has_no_field_for_are_listed():
    sheet = b"Name,Edition,HD,AC,Full attack,Reactions\nImp,3.5,2d8,14,Bite +3 melee (1d6),Hisses when hit\n"
    assert "reactions: Hisses when hit" in read_bytes(sheet, "list.csv").creatures[0].not_modelled


@pytest.mark.parametrize("known", [ORC, CAT, SRD])
@pytest.mark.parametrize(
    ("block", "down"),
    [
        ("Mire Monk: Armor 14, Move 120', 3rd level Cleric, 13hp, staff 1d6, Morale 8.", 0),
        ("Mire Monk (He is a 5th level fighter whose vital stats are HP 34, AC 17. He carries a sword.)", 0),
        ("Mire Monk\nDefence 14\nHealth 22\nStaff 1d6", 1),
        ("Mire Monk\n3 Hit Dice, armour as leather, staff 1d6", 1),
        ("Mire Monk\n6 HP, 1 Armor 2, staff (d6)", 1),
    ],
)
def test_a_block_in_an_unknown_layout_is_named_with_its_line(known, block, down):
    reading = read_paste(f"{known}\n{block}\n\n{known}")
    [refusal] = reading.refused
    assert (refusal.name, refusal.line) == ("Mire Monk", known.count("\n") + 2 + down)
    assert len(reading.creatures) == 2


@pytest.mark.parametrize(
    "aside",
    [
        "Web. The webbing can be attacked and destroyed (AC 10; hp 5; vulnerability to fire damage).",
        "The oak door has AC 15 and 18 hit points.",
        "Chain armor 40 gp. A potion heals 7 hp.",
        "Rage (Ex): While it lasts, AC 14 and hp 40.",
    ],
)
def test_things_with_an_ac_are_no_blocks(aside):
    assert one(read_paste, f"{CAT}\n{aside}\n").name == "Fen Cat"


def test_real_books_raise_no_false_alarm(data):
    texts = [path for path in data.rglob("*") if path.suffix in (".md", ".txt")]
    assert texts
    assert [str(r) for path in texts for r in read_file(path).refused if "layout is not known" in r.reason] == []


def test_lamentations_keeps_its_odds():
    text = "Mire Dog: Armor 14, Move 120', 3 Hit Dice, 13hp, two claw attacks doing\n1d4 damage each, Morale 8."
    dog = one(read_paste, text)
    assert (dog.name, dog.ac, dog.hp, dog.hit_dice, dog.morale) == ("Mire Dog", 12, 13, 3, 8)
    assert blows(dog) == ["2 claw +1 1d4"]  # +3 against 12 is +1 against 10


def test_castles_and_crusades_prose():
    text = (
        "Fen Ghoul x 3 (These chaotic evil creatures' vital stats are HD 2d8, HP 9, AC 14, and MV 30 ft. Their\n"
        "primary attributes are physical. They attack with two claws for 1d3 damage and a bite for 1d6 points\n"
        "of damage. Their special abilities are stench and darkvision.)"
    )
    ghoul = one(read_paste, text)
    assert (ghoul.name, ghoul.ac, ghoul.hp, ghoul.hit_dice) == ("Fen Ghoul", 14, 9, 2)
    assert blows(ghoul) == ["2 claw +2 1d3", "1 bite +2 1d6"]
    assert "trait: Stench" in ghoul.not_modelled


def test_a_flood_of_records_is_refused_unparsed(monkeypatch):
    monkeypatch.setattr(json, "loads", None)
    with pytest.raises(BucklerError, match="1,000,000 tables and lists"):
        read_bytes(b"[" + b"{}," * 2_000_000 + b"{}]", "flood.json")
    with pytest.raises(BucklerError, match="too many records"):
        read_bytes(b"[[creature]]\n" * 100_001 + b"not TOML", "flood.toml")


@pytest.mark.parametrize(
    ("text", "suit"),
    [
        ("+1 mithral breast plate", "+1 breastplate"),
        ("banded mail +2, shield", "+2 banded mail"),
        ("(hide, shield)", "hide"),
        ("chainshirt", "chain shirt"),
        ("half-plate", "half plate"),
        ("thick hide", "None"),
        ("scaly hide", "None"),
    ],
)
def test_suits_are_named_alike_in_every_edition(text, suit):
    assert str(suit_in(text)) == suit
