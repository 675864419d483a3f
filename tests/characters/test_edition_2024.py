"""2024 is an edition of its own, which has whatever 5e has and it does not change."""

import re
from pathlib import Path

import pytest

import buckler
from buckler import library
from buckler.creatures.spells import spell_actions
from buckler.readers import read_bytes

PRIEST = """Hedge Priest
Medium Humanoid, Neutral
AC 13
HP 38 (7d8 + 7)
Speed 30 ft.
Actions
Mace. {}
Spellcasting. The priest casts one of the following spells (spell save DC 13): 1/Day Each: Healing Word
"""
OLD = "Melee Weapon Attack: +5 to hit, reach 5 ft., one target. Hit: 6 (1d6 + 3) bludgeoning damage."
NEW = "Melee Attack Roll: +5, reach 5 ft. Hit: 6 (1d6 + 3) Bludgeoning damage."


@pytest.mark.parametrize(("wording", "edition", "heals"), [(OLD, "5e", "1d4+3"), (NEW, "2024", "2d4+3")])
def test_a_block_casts_the_spells_of_the_year_it_is_worded_in(wording, edition, heals):
    (priest,) = read_bytes(PRIEST.format(wording).encode(), "priest.txt").creatures
    assert (priest.edition, priest.base_edition) == (edition, "5e")
    assert [str(action.heal) for action in spell_actions(priest)] == [heals]


def test_a_name_is_sought_in_2024_and_then_in_5e():
    assert [each.edition for each in library.find("party-5", "2024")] == ["2024"] * 4
    assert library.find("ogre", "2024") == library.find("ogre", "5e")


def test_no_rule_takes_2024_for_an_older_edition():
    sources = Path(buckler.__file__).parent.rglob("*.py")
    assert [path.name for path in sources if re.search(r'\.edition [!=]= "5e"', path.read_text("utf-8"))] == []


@pytest.mark.parametrize(("edition", "loses_turn"), [("5e", True), ("2024", False)])
def test_surprise_costs_a_turn_or_in_2024_only_initiative(edition, loses_turn):
    log = str(buckler.narrate("monk-2", "ogre", seed=1, edition=edition, surprised="first"))
    assert ("Monk 2 cannot act" in log, "d20 with disadvantage" in log.partition("Round 1")[0]) == (
        loses_turn,
        not loses_turn,
    )


def test_a_spreadsheet_may_hold_the_edition_as_a_number():
    assert read_bytes(b"name,hp,ac,edition\nAda,9,12,2024.0\n", "party.csv").creatures[0].edition == "2024"
