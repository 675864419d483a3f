"""What a day carries from one fight to the next."""

import pytest
from scripted import Scripted, hero, pikeman, state

from buckler.fight.rests import LONG, NO_REST, SHORT, recover, rest
from buckler.play import play_day
from buckler.rulesets import load_rules
from buckler.setup import Stage, set_up_day

CURE = {"name": "cure", "heal": "1d8", "slot": 1}


def take(melee, length, *rolls):
    with melee.dice(*rolls) as fight:
        recover(fight, fight.first)
        if length != NO_REST:
            rest(fight, fight.first, length)


def test_after_a_fight_conditions_pass_and_the_fallen_get_up_but_not_the_dead(under):
    party = [hero(hp=5), hero("Dead", hp=1), hero("Blind")]
    melee = under(party, pikeman("B", action={"name": "ink", "conditions": "blinded, prone"}))
    for victim in melee.fight.first.members[:2]:
        melee.attack(*under.hit(6), by=melee.b, on=victim)
    melee.use("ink", by=melee.b, on=melee.fight.listed[2])
    take(melee, NO_REST)
    assert [(each.hp, state(each)) for each in melee.fight.first.members] == [(1, set()), (0, {"dead"}), (30, set())]


@pytest.mark.parametrize(("length", "left"), [(NO_REST, [0, 0, 1, 1]), (SHORT, [0, 1, 1, 1]), (LONG, [1, 1, 1, 1])])
def test_what_each_rest_brings_back(under, length, left):
    limits = [{"uses": 1, "per": per} for per in ("day", "short rest", "fight")] + [{"recharge": 6}]
    powers = [{"name": f"power {number}", "damage": "1", **limit} for number, limit in enumerate(limits)]
    duel = under(hero(action=powers, slots=[2]), pikeman("B"))
    for power in powers:
        duel.use(power["name"])
    duel.a.slots[1] = 0
    take(duel, length)
    assert ([counter.left for counter in duel.a.counters], duel.a.slots[1]) == (left, 2 * (length == LONG))


def test_a_5e_short_rest_spends_hit_dice_while_they_would_not_be_wasted(under):
    duel = under(hero(con=14), pikeman("B"))
    duel.a.hp = 12
    take(duel, SHORT, "Hit Die 1d10 3", "Hit Die 1d10 6")
    assert (duel.a.hp, duel.a.hit_dice) == (25, 1)


@pytest.mark.parametrize(
    ("edition", "rolls", "hp"), [("5e", [], 30), ("3.5", [], 8), ("old-school", ["rest 1d3 2"], 7)]
)
def test_a_nights_sleep_heals_by_edition_and_undoes_drain(under, edition, rolls, hp):
    duel = under(hero(edition=edition), pikeman("B"))
    duel.a.hp, duel.a.max_hp = 5, 20
    take(duel, LONG, *rolls)
    assert (duel.a.hp, duel.a.max_hp) == (hp, 30)


def test_aids_hit_points_go_with_it_overnight():
    duel = Scripted(hero(spells=["aid"], slots=[0, 1]), pikeman("B"))
    duel.use("aid", on=duel.a)
    take(duel, SHORT)
    assert (duel.a.hp, duel.a.max_hp) == (35, 35)
    take(duel, LONG)
    assert (duel.a.hp, duel.a.max_hp) == (30, 30)


@pytest.mark.parametrize(("edition", "kept"), [("5e", 6), ("3.5", 0)])
def test_temporary_hit_points_outlast_a_fight_in_5e_but_not_in_3_5(edition, kept):
    duel = Scripted(hero(edition=edition, action={"name": "vigour", "temp_hp": "6"}), pikeman("B"))
    duel.use("vigour", on=duel.a)
    take(duel, NO_REST)
    assert duel.a.temp_hp == kept


def test_at_a_short_rest_healers_tend_those_at_half_even_after_giving_up_an_attack(under):
    duel = under(hero(edition="3.5", action=CURE, slots=[3]), pikeman("B"))
    duel.a.hp, duel.a.given_up = 10, 1
    take(duel, SHORT, "healing 1d8 5", "healing 1d8 1")
    assert (duel.a.hp, duel.a.slots[1]) == (16, 1)


def test_a_heal_that_also_hurts_is_not_used_at_a_rest():
    duel = Scripted(hero(edition="3.5", action=CURE | {"damage": "20", "aim": "allies"}, slots=[3]), pikeman("B"))
    duel.a.hp = 10
    take(duel, SHORT)
    assert duel.a.hp == 10


def test_wounds_and_wear_carry_on_and_the_day_ends_at_the_first_defeat():
    sure = {"bonus": 40, "damage": "40"}
    knight = hero(hp=60, edition="old-school", can_parry=False, armor="padded", pike={"bonus": 90, "damage": "90"})
    stages = [Stage(name, [pikeman(name, sure, edition="old-school")], surprised="first") for name in "BCD"]
    rules = load_rules("orc", {"natural_one_misses": False, "initiative": "listed"})
    one, all_three = (play_day(set_up_day([knight], stages[:count], rules), seed=1) for count in (1, 3))
    assert (one.winner, all_three.winner, all_three.fights) == (0, 1, 2)
    assert 24 > one.fighters[0].durability > all_three.fighters[0].durability


def test_a_barbarian_spends_a_d12(under):
    duel = under(hero(**{"class": "barbarian", "hit_dice": 3}), pikeman("B"))
    duel.a.hp = 18
    take(duel, SHORT, "Hit Die 1d12 12")
    assert duel.a.hp == 30


def test_healing_that_a_short_rest_gives_back_comes_before_hit_dice():
    wind = {"name": "wind", "aim": "self", "heal": "8", "uses": 1, "per": "short rest"}
    duel = Scripted(hero(action=[wind, CURE], slots=[1]), pikeman("B"))
    duel.a.hp = 20
    take(duel, SHORT)
    assert (duel.a.hp, duel.a.hit_dice, duel.a.counters[0].left, duel.a.slots[1]) == (28, 3, 1, 1)
