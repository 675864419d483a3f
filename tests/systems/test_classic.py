import pytest
from scripted import SWORD, Scripted, afflict, creature

THIRD, OLD = {"edition": "3.5"}, {"edition": "old-school"}


def test_a_total_that_reaches_ac_hits():
    duel = Scripted(creature(), creature("B", ac=15))
    assert duel.attack("attack 1d20 9") == 0
    assert duel.attack("attack 1d20 10", "damage 1d8 4") == 7
    assert "A hits B with sword: d20 [10] + 5 = 15 against AC 15" in duel.text


def test_cover_adds_to_ac():
    assert Scripted(creature(), creature("B", ac=15, cover=2)).attack("attack 1d20 11") == 0


def test_a_natural_1_misses_and_a_natural_20_hits():
    assert Scripted(creature(), creature("B", ac=2)).attack("attack 1d20 1") == 0
    assert Scripted(creature(**OLD), creature("B", ac=40)).attack("attack 1d20 20", "damage 1d8 4") == 7


def test_a_5e_critical_doubles_the_dice_only():
    assert Scripted(creature(), creature("B")).attack("attack 1d20 20", "damage 2d8 9") == 12


def test_a_third_edition_threat_is_confirmed_then_multiplies_all_but_extra_dice():
    axe = SWORD | {"crit_range": 19, "crit_multiplier": 3, "rider": {"damage": "1d6"}}
    duel = Scripted(creature(attack=axe, **THIRD), creature("B", hp=90, ac=15))
    assert duel.attack("attack 1d20 19", "confirmation 1d20 9", "extra damage 1d6 2", "damage 1d8 4") == 9
    assert duel.attack("attack 1d20 19", "confirmation 1d20 10", "extra damage 1d6 2", "damage 3d8 12") == 23


def test_a_threat_must_hit_first():
    duel = Scripted(creature(attack=SWORD | {"crit_range": 18}, **THIRD), creature("B", ac=25))
    assert duel.attack("attack 1d20 19") == 0


def test_some_creatures_take_no_criticals():
    duel = Scripted(creature(**THIRD), creature("B", traits="no criticals"))
    assert duel.attack("attack 1d20 20", "damage 1d8 4") == 7


@pytest.mark.parametrize(("edition", "least"), [("5e", 0), ("3.5", 1), ("old-school", 1)])
def test_the_least_damage_goes_by_the_attackers_edition(edition, least):
    duel = Scripted(creature(edition=edition, attack=SWORD | {"damage": "1d4-3"}), creature("B"))
    assert duel.attack("attack 1d20 15", "damage 1d4 1") == least


@pytest.mark.parametrize("condition", ["stunned", "blinded", "surprised"])
def test_third_edition_loses_its_dex_when_off_guard(condition):
    duel = Scripted(creature(**THIRD), creature("B", dex=18, **THIRD), edge_bonus=0)
    afflict(duel.b, condition)
    assert duel.attack("attack 1d20 5", "damage 1d8 4") == 7


def test_the_helpless_take_criticals_in_5e_and_cannot_be_missed_in_old_school():
    duel = Scripted([creature(), creature("C", **OLD)], creature("B"))
    afflict(duel.b, "paralysed")
    assert duel.attack("attack 2d20kh1 12", "damage 2d8 5") == 8
    assert duel.attack("damage 1d8 4", by=duel.fight.listed[1]) == 7
