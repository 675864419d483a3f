"""Routines, riders, advantage, and what stands between damage and hit points."""

import pytest
from scripted import Scripted, afflict, creature, pikeman, state, with_traits

from buckler.core.events import edge_of
from buckler.fight.attack import aim

SNEAK = {"name": "sneak attack", "damage": "2d6", "when": "sneak attack", "once_per_turn": True}


def test_a_routine_makes_each_attack_and_moves_on_when_a_foe_falls(under):
    attacks = [{"name": "pike", "bonus": 6, "damage": "1d10", "count": 2}, {"name": "pike", "damage": "1d10"}]
    melee = under(creature(attack=attacks), [pikeman("B", hp=3), pikeman("C")], targeting="weakest")
    melee.turn(melee.a, *under.hit(3), *under.miss, *under.hit(4))
    assert [(each.hp, state(each)) for each in melee.fight.second.members] == [(0, {"dead"}), (26, set())]


def test_extra_damage_of_another_type_meets_resistance_alone(under):
    flaming = pikeman(pike={"rider": {"damage": "1d6", "damage_type": "fire"}})
    for keys, lost in (({}, 10), ({"immune": "fire"}, 4), ({"resist": "piercing"}, 8), ({"vulnerable": "fire"}, 16)):
        assert under(flaming, pikeman("B", **keys)).attack(*under.hit(4, "extra damage 1d6 6")) == lost


def test_sneak_attack_needs_an_opening_and_comes_once_a_turn(under):
    rogue = pikeman(pike={"count": 3, "rider": SNEAK})
    assert under(rogue, pikeman("B")).attack(*under.hit(4)) == 4
    melee = under([rogue, pikeman("Ally")], pikeman("B", hp=99))
    for _ in range(2):
        melee.turn(melee.a, *under.miss, *under.hit(1, "extra damage 2d6 7"), *under.hit(1))
    assert melee.b.hp == 99 - 18


def test_a_charge_is_a_hit_in_the_first_round(under):
    duel = under(pikeman(pike={"rider": {"damage": "1d6", "when": "charge"}}), pikeman("B"))
    assert duel.attack(*under.hit(1, "extra damage 1d6 6")) == 7
    duel.next_round()
    assert duel.attack(*under.hit(1)) == 1


@pytest.mark.parametrize(("save", "lost", "conditions"), [(11, 12, {"poisoned"}), (12, 7, set())])
def test_a_rider_with_a_save(under, save, lost, conditions):
    venom = {"damage": "3d6", "save": "con", "dc": 12, "half": True, "conditions": "poisoned"}
    duel = under(pikeman(pike={"rider": venom}), pikeman("B"))
    assert duel.attack(*under.miss) == 0
    assert (duel.attack(*under.hit(3), "damage 3d6 9", f"save 1d20 {save}"), state(duel.b)) == (lost, conditions)


def test_drain_lowers_the_maximum_and_a_leech_feeds(under):
    bite = {"damage": "1d6", "damage_type": "necrotic", "drain": True, "leech": True}
    duel = under(pikeman(pike={"rider": bite}), pikeman("B"))
    duel.a.hp = 10
    duel.attack(*under.hit(2, "extra damage 1d6 5"))
    assert (duel.a.hp, duel.b.hp, duel.b.max_hp) == (15, 23, 25)


@pytest.mark.parametrize(
    ("change", "lost", "drained"),
    [("amount /= 2", 4, 3), ("amount = 0", 0, 0), ("diverted = amount; amount = 0", 0, 6)],
)
def test_drain_shrinks_with_the_blow(under, change, lost, drained):
    bite = {"damage": "1d6", "damage_type": "necrotic", "drain": True}
    duel = under(pikeman(pike={"rider": bite}), pikeman("B", feature={"on": "about to be hurt", "do": change}))
    duel.attack(*under.hit(2, "extra damage 1d6 6"))
    assert (duel.b.hp, duel.b.max_hp) == (30 - max(lost, drained), 30 - drained)


@pytest.mark.parametrize(
    ("defence", "pike", "lost"),
    [
        ({"resist": "piercing"}, {}, 4),
        ({"resist": "piercing, nonmagical piercing"}, {}, 4),
        ({"resist": "slashing"}, {}, 9),
        ({"vulnerable": "piercing"}, {}, 18),
        ({"vulnerable": "piercing", "edition": "3.5"}, {}, 13),
        ({"damage_reduction": {"amount": 5}}, {"spell": True, "damage_type": "bludgeoning"}, 9),
        ({"resist": "piercing", "vulnerable": "piercing"}, {}, 8),
        ({"immune": "nonmagical piercing"}, {}, 0),
        ({"immune": "nonmagical piercing"}, {"magic": 1}, 9),
        ({"immune": "nonmagical piercing"}, {"qualities": "silver"}, 0),
        ({"immune": "nonmagical piercing", "overcome_by": "silver"}, {"qualities": "silver"}, 9),
        ({"damage_reduction": {"amount": 5}}, {"magic": 1}, 4),
        ({"damage_reduction": {"amount": 15}}, {}, 0),
        ({"damage_reduction": {"amount": 5, "unless": "piercing"}}, {}, 9),
        ({"damage_reduction": {"amount": 5, "unless": "good, silver"}}, {"qualities": "good"}, 9),
        ({"damage_reduction": {"amount": 5, "unless": "good, silver", "needs_all": True}}, {"qualities": "good"}, 4),
        ({"damage_reduction": {"amount": 5, "against": "fire"}}, {}, 9),
    ],
)
def test_resistances_and_damage_reduction(under, defence, pike, lost):
    assert under(pikeman(pike=pike), pikeman("B", **defence)).attack(*under.hit(9)) == lost


def test_temporary_hit_points_go_first_and_do_not_stack(under):
    duel = under(pikeman(), pikeman("B", action={"name": "ward", "temp_hp": "1d8"}))
    for face in (6, 3):
        duel.use("ward", f"temporary hp 1d8 {face}", by=duel.b, on=duel.b)
    assert [duel.attack(*under.hit(4)) for _ in range(3)] == [0, 2, 4]


def test_uncanny_dodge_halves_one_blow_between_turns(under):
    duel = under(pikeman(), creature("B", attack=[], traits="uncanny dodge"))
    assert [duel.attack(*under.hit(6)) for _ in range(2)] == [3, 6]
    duel.turn(duel.b)
    assert duel.attack(*under.hit(6)) == 3


@pytest.mark.parametrize(
    ("defence", "lost", "drained"), [({}, 7, 3), ({"immune": "necrotic"}, 4, 0), ({"resist": "piercing"}, 5, 3)]
)
def test_uncanny_dodge_halves_each_type_of_a_blow(defence, lost, drained):
    bite = {"damage_type": "piercing", "rider": {"damage": "6", "damage_type": "necrotic", "drain": True}}
    duel = Scripted(pikeman(pike=bite), creature("B", traits="uncanny dodge", **defence))
    assert (duel.attack("attack 1d20 15", "damage 1d10 8"), duel.b.max_hp) == (lost, 30 - drained)


@pytest.mark.parametrize(
    ("attacker", "target", "melee", "ranged"),
    [
        *(([name], [], -1, -1) for name in ("prone", "poisoned", "frightened", "restrained", "blinded")),
        *(([], [name], 1, 1) for name in ("restrained", "blinded", "stunned", "paralysed", "exposed")),
        ([], ["asleep"], 1, 0),
        ([], ["prone"], 1, -1),
        (["invisible"], [], 1, 1),
        ([], ["invisible"], -1, -1),
        (["poisoned", "blinded"], ["stunned"], 0, 0),
        (["reckless"], [], 1, 0),
        ([], ["reckless"], 1, 1),
        (["pack tactics", "blood frenzy"], ["grappled", "surprised"], 0, 0),
    ],
)
def test_what_gives_advantage(attacker, target, melee, ranged):
    (ours, on_us), (theirs, on_them) = with_traits(attacker), with_traits(target)
    arms = [{"name": name, "damage": "1"} for name in ("axe", "bow")]
    duel = Scripted(creature(attack=arms, **ours), creature("B", **theirs))
    afflict(duel.a, *on_us)
    afflict(duel.b, *on_them)
    for attack, edge in zip(duel.a.form.routine.attacks, (melee, ranged), strict=True):
        aim(duel.fight, duel.a, duel.b, attack)
        assert edge_of(duel.fight.event) == edge


@pytest.mark.parametrize("trait", ["pack tactics", "blood frenzy"])
def test_advantage_is_two_dice_in_5e_a_flat_bonus_before_it_and_20_points_in_percentile(under, trait):
    for edition, rolled, shown in (("5e", "2d20kh1", "d20 with advantage"), ("3.5", "1d20", "d20 [2] + 7")):
        melee = under([pikeman(edition=edition, traits=trait), pikeman("Ally")], pikeman("B", cover=10))
        melee.b.hp -= 1
        if under.name == "percentile":
            melee.attack(*under.miss)
            assert "+ 20 effects" in melee.text
        else:
            melee.attack(f"attack {rolled} 2", *["defence 1d20 10"] * (under.name == "orc"))
            assert shown in melee.text


def test_buffs_change_the_roll_and_the_damage(under):
    prayer = {"name": "prayer", "attack_bonus": 1, "damage_bonus": 2, "bonus_die": 4}
    duel = under(pikeman(action=prayer), pikeman("B"))
    duel.use("prayer", on=duel.a)
    duel.use("prayer", on=duel.a)  # like effects never stack
    assert duel.attack("bonus die 1d4 3", *under.hit(4)) == 6
    assert ("+ 20 effects" if under.name == "percentile" else "d20 [15] + 9") in duel.text
    assert "counting a bonus of d4 [3]" in duel.text


def test_a_bonus_to_ac_counts_in_each_systems_way(under):
    duel = under(pikeman(), pikeman("B", action={"name": "shield", "ac_bonus": 2}))
    duel.use("shield", by=duel.b, on=duel.b)
    duel.attack(*under.hit(1))
    shown = {"classic": "AC 12", "orc": "d20 [1] + 7", "weapon-class": "+ 5 - 2 =", "percentile": "against 20%"}
    assert shown[under.name] in duel.text
