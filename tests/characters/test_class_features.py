"""Class features in play, with scripted dice."""

import pytest
from scripted import Scripted, creature, hero, left, pikeman

import buckler
from buckler.core.actions import ACTION
from buckler.fight.actions import pay
from buckler.fight.budget import legal_moves
from buckler.fight.rests import LONG, SHORT, recover, rest
from buckler.fight.tactics.choosing import best_now
from buckler.fight.turns import begin, end_turn
from buckler.library.builder import build_character
from buckler.rulesets import load_rules

HIT, MISS = "attack 1d20 15", "attack 1d20 2"


def against_a_post(name, level, **keys):
    return Scripted(build_character(name, level, **keys), pikeman("B", hp=200))


def moves(fighter):
    fighter.acting = True
    return [move.action.name for move in legal_moves(fighter)]


@pytest.mark.parametrize(
    ("name", "level", "rested"), [("warlock", 5, [0, 0, 2]), ("wizard", 7, [0, 0, 0, 1]), ("cleric", 3, [0, 0])]
)
def test_a_short_rest_brings_back_slots(name, level, rested):
    duel = against_a_post(name, level)
    duel.a.slots[:] = [0] * len(duel.a.slots)
    rest(duel.fight, duel.fight.first, SHORT)
    assert duel.a.slots[1:] == rested


def test_sorcery_points_buy_the_highest_slot():
    duel = against_a_post("sorcerer", 5)
    duel.a.slots[:] = [0, 0, 0, 2]
    duel.use("buy a slot", on=duel.a)
    assert (duel.a.slots[1:], left(duel.a, "sorcery points")) == ([0, 1, 2], 2)


def test_a_flurry_follows_an_attack():
    duel = against_a_post("monk", 2)
    assert "flurry of blows" not in moves(duel.a)
    assert "uses flurry of blows" in duel.turn(duel.a, MISS, HIT, "damage 1d4 1", MISS)
    assert (duel.b.hp, left(duel.a, "ki")) == (196, 1)


def test_a_shape_takes_the_damage_first():
    duel = against_a_post("druid", 2, spells=["produce flame"])
    duel.a.hp = 8
    assert "uses wild shape (wolf)" in duel.turn(duel.a)
    assert (duel.a.form.ac, duel.a.temp_hp, moves(duel.a)) == (13, 11, [])
    assert duel.attack(HIT, "damage 1d10 10", by=duel.b, on=duel.a) == 0
    assert duel.attack(HIT, "damage 1d10 4", by=duel.b, on=duel.a) == 3
    assert duel.a.form is duel.a.forms[0]


def test_a_shape_outlasts_the_fight_but_not_a_rest():
    duel = against_a_post("druid", 2)
    duel.use("wild shape (wolf)", on=duel.a)
    recover(duel.fight, duel.fight.first)
    begin(duel.fight)
    assert (duel.a.form.ac, duel.a.temp_hp) == (13, 11)
    rest(duel.fight, duel.fight.first, SHORT)
    assert (duel.a.form, duel.a.temp_hp) == (duel.a.forms[0], 0)


def test_a_spiritual_weapon_strikes_again_with_no_slot():
    duel = against_a_post("cleric", 3)
    assert "spiritual weapon again" not in moves(duel.a)
    duel.use("spiritual weapon", MISS)
    assert "spiritual weapon again" in moves(duel.a)
    duel.use("spiritual weapon again", HIT, "damage 1d8 2")
    assert (duel.b.hp, duel.a.slots[2]) == (195, 1)


def test_a_hex_takes_a_bonus_action_to_move():
    duel = Scripted(hero(spells="hex", slots=[1]), [pikeman("B"), pikeman("C")])
    duel.use("hex", on=duel.a)
    other, hexed = duel.fight.second.members[1], (HIT, "extra damage 1d6 3", "damage 1d10 2")
    assert duel.attack(*hexed) == 5
    assert duel.attack(HIT, "damage 1d10 2", on=other) == 2
    duel.a.acting = True
    assert (duel.attack(*hexed, on=other), duel.a.spent) == (5, 2)


def test_indomitable_rolls_again():
    trap = creature("B", action={"name": "trap", "save": "dex", "dc": 15, "conditions": "restrained"})
    duel = Scripted(build_character("fighter", 9), trap)
    duel.use("trap", "save 1d20 3", "save 1d20 19", by=duel.b, on=duel.a)
    assert (duel.a.conditions, left(duel.a, "indomitable")) == (0, 0)


def test_an_evoker_adds_to_a_cantrip_that_a_save_only_halves():
    duel = against_a_post("wizard", 10)
    duel.a.acting = True
    duel.use("acid splash", "damage 2d6 8", "save 1d20 20")
    duel.use("burning hands", "damage 3d6 9", "save 1d20 20")
    assert duel.b.hp == 200 - 8 // 2 - (9 + 5) // 2


def test_laying_on_hands_spends_only_what_heals():
    duel = against_a_post("paladin", 4)
    duel.a.hp -= 7
    duel.use("lay on hands", on=duel.a)
    assert (duel.a.hp, left(duel.a, "healing pool")) == (duel.a.max_hp, 13)


@pytest.mark.parametrize(("challenge", "dead"), [("1/2", True), (1, False)])
def test_turning_destroys_the_weak(challenge, dead):
    duel = Scripted(build_character("cleric", 5), [pikeman("B", type="undead", challenge=challenge), pikeman("C")])
    duel.use("turn undead", "save 1d20 3")
    assert bool(duel.b.status) == dead
    assert dead or "cannot act" in duel.turn(duel.b)


@pytest.mark.parametrize(("check", "goes_ahead"), [(10, False), (9, True)])
def test_a_higher_spell_takes_a_check_to_counter(check, goes_ahead):
    caster = creature("B", action={"name": "doom", "spell": True, "slot": 4, "damage": 4}, slots=[0, 0, 0, 1])
    duel = Scripted(build_character("wizard", 6), caster)
    with duel.dice(f"counterspell 1d20 {check}"):
        assert pay(duel.fight, duel.b, duel.b.form.actions[1]) == goes_ahead
    assert duel.a.slots[3] == 2


@pytest.mark.parametrize("system", ["orc", "weapon-class", "percentile"])
def test_unarmored_defense_counts_under_each_system(system):
    rules, monk = load_rules(system), build_character("monk", 5)
    with_it, without = (rules.system.stats(each, rules.settings) for each in (monk, monk.edited(defence_bonus=0)))
    figure = {"orc": "dodge", "weapon-class": "defensive_bonus", "percentile": "cover"}[system]
    assert getattr(with_it, figure) - getattr(without, figure) == 2


def test_a_feature_goes_by_its_own_class():
    levels = {"Paladin": 7, "cleric": 2, "monk": 3}
    both = Scripted(hero(level=12, class_levels=levels, traits="lay on hands, turn undead, ki"), pikeman("B"))
    assert [left(both.a, each) for each in ("healing pool", "channel divinity", "ki")] == [35, 1, 3]
    assert left(Scripted(hero(level=12, traits="ki"), pikeman("B")).a, "ki") == 12


@pytest.mark.parametrize(("level", "cast", "kept"), [(1, "hex", False), (5, "hex (3rd)", True)])
def test_a_hex_outlasts_the_fight(level, cast, kept):
    duel = against_a_post("warlock", level)
    duel.use(cast, on=duel.a)
    recover(duel.fight, duel.fight.first)
    assert duel.a.concentrating
    rest(duel.fight, duel.fight.first, SHORT)
    assert duel.a.concentrating == kept
    rest(duel.fight, duel.fight.first, LONG)
    assert not duel.a.concentrating


def test_a_monk_throws_back_a_missile_that_it_stops():
    duel = Scripted(build_character("monk", 5), pikeman("B", pike={"ranged": True}, hp=200))
    duel.attack(HIT, "damage 1d10 7", "deflect missiles 1d10 1", HIT, "damage 1d6 2", by=duel.b, on=duel.a)
    assert (duel.a.hp, duel.b.hp, left(duel.a, "ki")) == (duel.a.max_hp, 194, 4)


def test_stillness_ends_a_charm_for_its_action():
    duel = Scripted(build_character("monk", 7), creature("B", action={"name": "gaze", "conditions": "charmed"}))
    duel.use("gaze", by=duel.b, on=duel.a)
    assert "hits" not in duel.turn(duel.a)
    assert duel.a.conditions == 0


def test_tranquility_lasts_until_it_attacks():
    duel = against_a_post("monk", 11)
    assert duel.attack("save 1d20 2", by=duel.b, on=duel.a) == 0
    duel.attack("attack 1d20 1")
    assert duel.attack(HIT, "damage 1d10 3", by=duel.b, on=duel.a) == 3


def test_intimidation_is_kept_up_with_no_new_save():
    duel = against_a_post("barbarian", 10)
    duel.use("intimidating presence", "save 1d20 2")
    duel.use("intimidating presence")
    assert duel.b.conditions


def test_cutting_words_keep_an_ally_up():
    duel = Scripted([hero(), build_character("bard", 3)], pikeman("B"))
    duel.a.hp = 4
    assert duel.attack("attack 1d20 19", "damage 1d10 5", "cutting words on damage 1d6 2", by=duel.b, on=duel.a) == 3


def test_the_laughing_do_not_stand_up():
    duel = against_a_post("bard", 1)
    duel.use("hideous laughter", "save 1d20 2")
    assert "cannot act" in duel.turn(duel.b, "save 1d20 2")


def test_only_a_spell_with_one_target_is_twinned():
    twinned = [each for each in moves(against_a_post("sorcerer", 3).a) if "twinned" in each]
    assert twinned == ["fire bolt (twinned)", "ray of frost (twinned)"]


@pytest.mark.parametrize(
    ("spell", "edition"), [("heat metal", "5e"), ("spiritual weapon", "3.5"), ("arcane hand", "5e")]
)
def test_tactics_repeat_a_spell_only_from_the_turn_after_its_casting(spell, edition):
    caster = hero(spells=[spell], slots=[1] * 7, level=13, edition=edition, hp=900, attack={"damage": "1"})
    played = buckler.narrate([caster], [pikeman("B").edited(type="humanoid", hp=900)], seed=1)
    rounds = "\n".join(entry.text for entry in played.log).split("Round ")[1:3]
    assert [("again" in each, spell in each) for each in rounds] == [(False, True), (True, True)]


def test_nobody_can_repeat_a_spell_in_the_turn_whose_casting_was_its_first_use():
    duel = Scripted(hero(spells=["spiritual weapon"], slots=[0, 1], level=3, edition="3.5"), pikeman("B", hp=90))
    duel.use("spiritual weapon", MISS)
    assert "spiritual weapon again" not in moves(duel.a)
    end_turn(duel.fight, duel.a)
    assert "spiritual weapon again" in moves(duel.a)


@pytest.mark.parametrize(("hp", "preserves"), [(2, True), (15, False)])
def test_preserve_life_is_kept_for_those_well_below_half(hp, preserves):
    cleric = build_character("cleric", 3).edited(slots=[])
    melee = Scripted([cleric, hero(hp=30)], pikeman("B", {"damage": "3d10"}, hp=90))
    melee.fight.listed[1].hp = hp
    assert (best_now(melee.fight, melee.a, ACTION).name == "preserve life") == preserves


def test_only_the_game_master_lets_a_thief_slip_behind():
    duel = against_a_post("thief", 3, edition="old-school")
    assert "slip behind" not in moves(duel.a)
    assert "slip behind" in [move.action.name for move in legal_moves(duel.a, over_budget=True)]


def test_a_way_of_casting_is_barred_during_the_effect_that_it_names():
    quick = {"name": "quick", "casts": "cantrip", "cost": "bonus", "not_during": "trance"}
    trance = {"name": "trance", "aim": "self", "do": {"name": "trance", "rounds": 5}}
    duel = Scripted(hero(spells=["fire bolt"], action=[quick, trance]), pikeman("B"))
    assert "fire bolt (quick)" in moves(duel.a)
    duel.use("trance", on=duel.a)
    assert "fire bolt (quick)" not in moves(duel.a) and "fire bolt" in moves(duel.a)
