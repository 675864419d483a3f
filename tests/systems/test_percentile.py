"""The percentile system against its post, then our rulings."""

import re

import pytest
from scripted import SWORD, Scripted, afflict, creature

from buckler import BucklerError
from buckler.rulesets import load_rules
from buckler.systems.percentile.stats import SHIELD as SHIELD_PARRY

MONSTER = creature("Monster", attack=[], percentile={"ac": 6, "combat_penalty": 0, "damage_mod": 4})
SHIELD = {"shield": "medium steel", "stance": "dodge"}
HIT, MISS = "attack 1d100 1", "attack 1d100 100"


def posts_duel(settings=None, **option):
    keys = {"ac": 4, "combat_penalty": 20, "damage_mod": 3, "dex_bonus": 10, "stance": "none", **option}
    return Scripted(creature("Fighter", hp=35, attack=[], percentile=keys), MONSTER, "percentile", **settings or {})


def chance(duel, by, on):
    """Of its next attack, which misses."""
    said, shielded = len(duel.log.entries), on.stats.parry == SHIELD_PARRY and on.stats.parries_left > 0
    duel.attack(MISS, *["damage 1d10 1"] * shielded, by=by, on=on)
    return int(re.search(r"against (\d+)%", duel.log.entries[said].arithmetic)[1])


@pytest.mark.parametrize(
    ("option", "hits", "is_hit"),
    [({}, 35, 50), ({"stance": "attack"}, 45, 50), ({"stance": "dodge"}, 35, 40), (SHIELD, 25, 5),
     (SHIELD | {"stance": "none"}, 25, 15), (SHIELD | {"parry": "none"}, 35, 50)],
)  # fmt: skip
def test_the_posts_chances_to_hit(option, hits, is_hit):
    duel = posts_duel(**option)
    assert (chance(duel, duel.a, duel.b), chance(duel, duel.b, duel.a)) == (hits, is_hit)


@pytest.mark.parametrize(
    ("settings", "hits", "is_hit"),
    [({"base_chance": 20}, 45, 25), ({"parry_rating_percent": 50}, 25, 23),
     ({"base_chance": 90, "most_chance": 95}, 95, 95)],
)  # fmt: skip
def test_settings_that_temper_the_chance(settings, hits, is_hit):
    duel = posts_duel(settings, **SHIELD)
    assert (chance(duel, duel.a, duel.b), chance(duel, duel.b, duel.a)) == (hits, is_hit)


def test_three_quarters_of_a_5e_suit_is_near_its_old_ac():
    rules = load_rules("percentile", {"protection_percent": 75})
    stats = [rules.system.stats(creature(armor=suit), rules.settings) for suit in ("leather", "chain mail", "plate")]
    assert [each.column.ac for each in stats] == [8, 4, 3]


def test_a_roll_at_or_under_the_chance_hits():
    duel = posts_duel()
    assert duel.attack("attack 1d100 36") == 0
    assert duel.attack("attack 1d100 35", "damage 1d10 5") == 8


@pytest.mark.parametrize(("die", "dealt", "taken"), [(5, 8, 5), (10, 11, 7)])
def test_the_posts_average_and_best_damage(die, dealt, taken):
    duel = posts_duel()
    assert duel.attack(HIT, f"damage 1d10 {die}") == dealt
    assert duel.attack(HIT, f"damage 1d10 {die}", by=duel.b, on=duel.a) == taken


def test_best_rolls_end_the_duel_in_3_rounds_or_in_5():
    for side, blows in ((0, 3), (1, 5)):
        duel = posts_duel()
        for _ in range(blows):
            assert not duel.fight.over
            duel.attack(HIT, "damage 1d10 10", by=duel.fight.listed[side], on=duel.fight.listed[1 - side])
        assert duel.fight.over


def test_a_9_on_the_shield_becomes_minus_5_and_does_nothing():
    duel = posts_duel(**SHIELD)
    assert duel.attack("attack 1d100 6", "damage 1d10 5", by=duel.b, on=duel.a) == 0
    assert "against 5% (CR 30 + CP 20 - 45 parry)" in duel.text
    assert "d10 [5] + 4 = 9, which the shield makes -5, on the chart at AC 4" in duel.text


def test_a_great_blow_hurts_through_the_shield_but_never_stuns():
    duel = Scripted(creature(attack=SWORD | {"damage": "1d10+30"}), creature("B", shield=2), "percentile")
    assert duel.attack(MISS, "damage 1d10 10") == 12  # 40 is 18 at AC 4; 8 is 12 at AC 9
    assert "stuns" not in duel.text


def test_a_shield_covers_one_attack_a_round():
    duel = posts_duel(**SHIELD)
    assert [chance(duel, duel.b, duel.a) for _ in range(2)] == [5, 50]
    duel.next_round()
    assert chance(duel, duel.b, duel.a) == 5


@pytest.mark.parametrize(("die", "following"), [(6, 25), (7, 45)])
def test_a_7_stuns_for_20_more_on_the_next_turn_only(die, following):
    duel = posts_duel(**SHIELD)
    duel.turn(duel.a, HIT, f"damage 1d10 {die}")
    assert f"against {following}%" in duel.turn(duel.a, MISS)
    assert "against 25%" in duel.turn(duel.a, MISS)


def test_a_stun_helps_only_against_the_one_stunned():
    duel = Scripted(creature(), [creature("B", hp=1), creature("C")], "percentile", targeting="weakest")
    duel.turn(duel.a, HIT, "damage 1d10 9")
    assert "misses C with sword: d100 [100] against 30%" in duel.turn(duel.a, MISS)


@pytest.mark.parametrize(
    ("keys", "hits", "is_hit"),
    [({}, 15, 50), ({"two_weapon_fighting": True}, 25, 25), ({"light_second_weapon": False}, 5, 50)],
)
def test_a_second_weapon_parries_with_two_weapon_penalties(keys, hits, is_hit):
    duel = posts_duel(parry="second weapon", **keys)
    assert (chance(duel, duel.a, duel.b), chance(duel, duel.b, duel.a)) == (hits, is_hit)


def test_the_primary_weapon_parries_in_place_of_the_attack():
    duel = posts_duel(parry="primary weapon")
    assert chance(duel, duel.b, duel.a) == 15
    assert duel.turn(duel.a) == ""


def test_a_parry_needs_something_to_parry_with():
    with pytest.raises(BucklerError, match="Fighter: percentile, parry: 'shield' needs a shield"):
        posts_duel(parry="shield")


def test_the_rating_may_follow_current_hit_points():
    for setting, expected in (("maximum", 35), ("current", 12)):
        duel = posts_duel({"combat_rating": setting})
        duel.a.hp = 12
        assert chance(duel, duel.a, duel.b) == expected


def test_the_chance_stays_within_0_and_100_and_a_dodge_stops_at_no_penalty():
    assert Scripted(creature(hp=300), MONSTER, "percentile").attack(MISS, "damage 1d10 1") > 0
    assert Scripted(creature(hp=1), creature("B", cover=5), "percentile").attack(HIT) == 0
    duel = posts_duel(stance="dodge", combat_penalty=4)
    assert chance(duel, duel.b, duel.a) == 30


@pytest.mark.parametrize(
    ("condition", "is_hit"),
    [("poisoned", 5), ("blinded", 25), ("prone", 25), ("surprised", 60), ("incapacitated", 60), ("stunned", 80),
     ("restrained", 80)],
)  # fmt: skip
def test_what_each_condition_does_to_the_chance_of_being_hit(condition, is_hit):
    duel = posts_duel(**SHIELD)
    afflict(duel.a, condition)
    duel.attack(HIT, "damage 1d10 1", by=duel.b, on=duel.a)
    assert f"against {is_hit}%" in duel.text


def test_the_helpless_have_50_more_combat_penalty():
    duel = posts_duel()
    afflict(duel.a, "paralysed")
    duel.attack(MISS, "damage 1d10 1", by=duel.b, on=duel.a)
    assert "(CR 30 + 20 effects + CP 70)" in duel.text


@pytest.mark.parametrize(
    ("keys", "penalty", "ac"),
    [
        ({}, 0, 9),
        ({"armor": "chain mail", "edition": "old-school", "dex": 18}, 40 + 4 - 20, 5),
        ({"armor": "+3 full plate", "str": 16, "shield": 2}, 50 + 4 - 32 + 10, 1),
        ({"percentile": {"weight": 500}}, 150, 9),
        ({"percentile": {"weight": 70, "allowance": 50}}, 20, 9),
        ({"percentile": {"pieces": "plate torso, chain legs"}}, 25 + 10 + 4 - 20, 5),
        ({"ac": 15, "dex": 14}, 0, 6),
    ],
)
def test_combat_penalty_is_encumbrance_and_ac_is_armor_and_hide(keys, penalty, ac):
    stats = Scripted(creature(**keys), MONSTER, "percentile").a.stats
    assert (stats.penalty, stats.column.ac) == (penalty, ac)


def test_a_converted_attack_keeps_its_mean_damage():
    duel = Scripted(creature(attack=SWORD | {"damage": "3d8+4"}), MONSTER, "percentile")
    assert duel.a.form.routine.attacks[0].weapon.damage_mod == 12


def test_a_users_charts_replace_ours_and_the_caveat():
    charts = {"damage_chart": {total: {4: total, 6: 2 * total} for total in range(6)}}
    charts["shield_chart"] = {total: {4: total - 7} for total in range(12)}
    duel = posts_duel(charts, **SHIELD)
    assert duel.attack(HIT, "damage 1d10 2") == 10
    assert duel.attack(HIT, "damage 1d10 6") == 18  # past the last row
    assert duel.attack(MISS, "damage 1d10 5", by=duel.b, on=duel.a) == 2
    assert "reconstruction" in load_rules("percentile").caveat
    assert load_rules("percentile", charts).caveat == ""


@pytest.mark.parametrize(("edition", "plain"), [("5e", 2), ("3.5", 2), ("old-school", 1)])
def test_a_magic_shield_lowers_the_chance_by_five_a_point(edition, plain):
    duels = [Scripted(creature(hp=80), creature("B", edition=edition, shield=plain + n), "percentile") for n in (0, 2)]
    assert [chance(duel, duel.a, duel.b) for duel in duels] == [50, 40]


@pytest.mark.parametrize(("ward", "lost"), [({}, 8), ({"immune": "fire"}, 4), ({"immune": "slashing"}, 4)])
def test_a_ward_takes_only_what_its_kind_of_damage_added_on_the_chart(ward, lost):
    flaming = creature(attack=SWORD | {"damage": "1d10", "rider": {"damage": "2d6", "damage_type": "fire"}})
    duel = Scripted(flaming, creature("B", percentile={"ac": 4}, **ward), "percentile")
    assert duel.attack(HIT, "extra damage 2d6 10", "damage 1d10 5") == lost  # the sword alone does 4


def test_a_rider_drains_what_it_added_on_the_chart():
    bite = SWORD | {"damage": "1d10", "rider": {"damage": "2d6", "damage_type": "necrotic", "drain": True}}
    duel = Scripted(creature(attack=bite), creature("B", percentile={"ac": 4}), "percentile")
    assert (duel.attack(HIT, "extra damage 2d6 10", "damage 1d10 5"), duel.b.max_hp) == (8, 26)
