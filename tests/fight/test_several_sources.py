"""Like effects from several creatures: which each keeps for itself, and which never stack."""

import pytest
from scripted import Scripted, action_of, creature, hero, pikeman, state

import buckler
from buckler.core.actions import MOST_SOURCES
from buckler.fight.tactics.choosing import perform
from buckler.library.builder import build_character

GRAB = {"name": "grab", "conditions": "grappled", "save": "str", "dc": 12, "first_save": False, "repeat_save": True}
GRAB |= {"held": True}


def test_each_attacker_keeps_its_own_vex():
    vexers = [pikeman(name, {"mastery": "vex"}, edition="2024") for name in "AC"]
    melee = Scripted(vexers, pikeman("B", hp=90))
    for each in melee.fight.first.members:
        melee.attack("attack 1d20 15", "damage 1d10 1", by=each)
    for each in melee.fight.first.members:
        melee.attack("attack 2d20kh1 2", by=each)
    melee.attack("attack 1d20 2")


def test_one_check_breaks_one_of_two_holds():
    hold = GRAB | {"conditions": "grappled, restrained"}
    melee = Scripted([creature(name, action=hold) for name in "AC"], pikeman("B", str=18, saves={"str": 9}))
    for each in melee.fight.first.members:
        melee.use("grab", by=each)
    said = melee.turn(melee.b, "save 1d20 19")
    assert "no longer under A's grab" in said and said.count("as a check") == 1
    assert state(melee.b) == {"grappled", "restrained"}
    assert "no longer grappled" in melee.turn(melee.b, "save 1d20 19")
    assert state(melee.b) == set()


@pytest.mark.parametrize("count", [1, 3, MOST_SOURCES + 2])
def test_each_hold_does_its_own_damage_up_to_the_limit(count):
    suck = {"name": "suck", "each_turn": "1", "held": True}
    melee = Scripted([creature(f"A{n}", action=suck) for n in range(count)], creature("B", attack=[]))
    for each in melee.fight.first.members:
        melee.use("suck", by=each)
    melee.turn(melee.b)
    assert 30 - melee.b.hp == min(count, MOST_SOURCES)


def test_a_bonus_from_two_sources_counts_once():
    rally = {"name": "rally", "aim": "allies", "ac_bonus": 2, "held": True}
    melee = Scripted([creature(name, action=rally) for name in "AC"], creature("B"))
    for each in melee.fight.first.members:
        melee.use("rally", by=each, on=melee.a)
    assert melee.a.ac_bonus == 2


@pytest.mark.parametrize("scores", [(12, 18), (18, 12)])
def test_of_two_paladins_auras_the_stronger_counts(scores):
    paladins = [hero(f"P{cha}", cha=cha, traits=["aura of protection"], saves={"dex": 0}) for cha in scores]
    melee = Scripted(paladins, creature("B", action={"name": "blast", "damage": "9", "save": "dex", "dc": 14}))
    melee.use("blast", "save 1d20 10", by=melee.b, on=melee.a)
    melee.use("blast", "save 1d20 9", by=melee.b, on=melee.a)
    assert melee.a.hp == 30 - 9


def test_a_second_caster_counters_when_the_first_has_no_reaction_left():
    wizards = [build_character("wizard", 9, name=name) for name in ("First", "Second")]
    melee = Scripted(wizards, buckler.creature("mage"))
    melee.a.reacted = True
    perform(melee.fight, melee.b, action_of(melee.b, "fireball"))
    assert "Second counters the spell" in melee.text


def test_a_caster_does_not_lay_its_spell_over_an_allys():
    melee = Scripted([buckler.creature("cleric-5")] * 2, [buckler.creature("hill giant")] * 5)
    for cleric in melee.fight.first.members:
        perform(melee.fight, cleric, action_of(cleric, "spirit guardians"))
    assert [each.concentrating for each in melee.fight.first.members] == [3, 2]


def test_one_who_stays_prone_is_not_said_to_have_got_up():
    laughter = {"name": "joke", "conditions": "prone, incapacitated", "rounds": 1, "until": "start of source's turn"}
    melee = Scripted(creature(attack=[], action=laughter | {"uses": 1}), creature("B"))
    melee.use("joke")
    assert "no longer prone" not in melee.turn(melee.a)
    assert state(melee.b) == {"prone"}


def test_like_auras_of_damage_do_not_stack():
    aura = {"name": "heat", "aura": "foes", "on": "turn starts", "do": {"to": "self", "damage": "3"}}
    melee = Scripted([creature(name, feature=aura) for name in "ACD"], creature("B", attack=[]))
    melee.turn(melee.b)
    assert melee.b.hp == 27


def test_the_penalties_of_like_grapples_do_not_stack():
    melee = Scripted([creature(name, action=GRAB | {"ac_bonus": -2}) for name in "AC"], creature("B"))
    for each in melee.fight.first.members:
        melee.use("grab", by=each)
    assert melee.b.ac_bonus == -2
