"""Each class plays alike narrated, simulated and at the table, where it is stored and read back at every step."""

import pytest
from features.test_drivers_agree import assert_the_table_plays_as_narrated
from table.seated import Seated

import buckler
from buckler.library import read_side
from buckler.library.builder import build_character
from buckler.library.progression import classes_of
from buckler.rulesets import SYSTEM_NAMES
from buckler.table.views import master_view


@pytest.mark.parametrize(("seed", "name"), list(enumerate(classes_of("5e"))))
@pytest.mark.parametrize("edition", ["5e", "2024"])
def test_a_class_in_every_driver(edition, seed, name):
    system, foes = SYSTEM_NAMES[seed % 4], read_side(["ogre", "ghoul", "acolyte"])
    party = [build_character(name, level, edition=edition) for level in (4, 11)]
    played = [buckler.narrate(party, foes, system, seed=seed, number=number) for number in range(4)]
    for place, found in enumerate(buckler.simulate(party, foes, system, n=4, seed=seed).creatures):
        assert found.hp_left == sum(each.fighters[place].hp for each in played) / 4
    assert any(assert_the_table_plays_as_narrated(party, foes, system, seed + more) for more in range(12))


def test_the_board_offers_every_move_and_shows_an_aura_once():
    table = Seated(read_side(["sorcerer-6", "paladin-6"]), read_side("mage"))
    table.do("begin")
    seats = master_view(table.campaign)["seats"]
    assert "buy a slot" in [move["name"] for move in seats[0]["moves"]]
    assert [[each["text"] for each in seat["conditions"]] for seat in seats] == [[], ["aura of protection"], []]
