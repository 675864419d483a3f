"""The bundled house rules, where they meet touch attacks, immunities, last stands and the other systems."""

import pytest
from scripted import Scripted, afflict, creature, hero, left, pikeman, state

import buckler
from buckler.creatures.derived import can_parry
from buckler.fight.dying import heal
from buckler.fight.harm import deal
from buckler.rulesets import SYSTEM_NAMES
from buckler.solver import attack_odds

KNIGHT = {"armor": "chain mail", "shield": 2, "str": 14}


def chance(melee):
    return attack_odds(melee.fight, melee.a, melee.b, melee.a.form.routine.attacks[0]).hit


@pytest.mark.parametrize("system", ["classic", "orc", "weapon-class"])
def test_a_splintered_shield_is_as_good_as_none(system):
    splintered = Scripted(pikeman(), hero("B", attack=[], **KNIGHT), f"{system}+splintered-shields")
    whole, splintered.b.counters[0].left = chance(splintered), 0
    bare = Scripted(pikeman(), hero("B", attack=[], **KNIGHT | {"shield": 0}), system)
    assert whole < chance(splintered) == pytest.approx(chance(bare))


def test_a_splintered_shield_gives_no_parry_and_no_magic():
    splintered = Scripted(pikeman(), hero("B", **KNIGHT | {"shield": 4}), "percentile+splintered-shields")
    splintered.b.counters[0].left = 0
    idle = Scripted(pikeman(), hero("B", **KNIGHT, percentile={"parry": "none"}), "percentile")
    assert 0 < chance(splintered) == pytest.approx(chance(idle))


@pytest.mark.parametrize("system", ["classic", "weapon-class"])
def test_a_shield_makes_no_difference_to_a_backstab(system):
    thief, chances = creature(edition="old-school", traits=["backstab"], level=1, **{"class": "thief"}), []
    for shield in (0, 1):
        melee = Scripted(thief, hero("B", edition="old-school", armor="plate", shield=shield), system)
        afflict(melee.b, "surprised")
        melee.a.acting = True
        chances.append(chance(melee))
    assert chances[0] == pytest.approx(chances[1])


def test_a_monk_parries_with_its_fists_and_a_druid_not_with_a_bears_claws():
    monk, druid = (buckler.creature(name, edition="3.5") for name in ("monk-9", "druid-9"))
    assert can_parry(monk)[0] and druid.forms and not any(can_parry(form)[0] for form in druid.forms)


@pytest.mark.parametrize("system", SYSTEM_NAMES)
def test_nobody_blocks_with_a_splintered_shield(system):
    for seed in range(8):
        log = str(buckler.narrate("fighter-1", "2 orc", f"{system}+splintered-shields", seed=seed))
        after = log.partition("is splintered")[2]
        assert "block" not in after and "strikes the shield" not in after


@pytest.mark.parametrize("rule", ["armor-dr", "splintered-shields"])
def test_a_touch_goes_past_armor_only_once(rule):
    sides = pikeman(pike={"touch": True}, edition="3.5"), hero("B", edition="3.5", **KNIGHT)
    melee = Scripted(*sides, rule)
    for counter in melee.b.counters:
        counter.left = 0
    assert chance(melee) == pytest.approx(chance(Scripted(*sides)))


def test_target_20_keeps_the_penalty_of_a_later_swing():
    first, later = (Scripted(pikeman(pike={"adjustment": n}, hit_dice=5), creature("B"), "target-20") for n in (0, -5))
    assert chance(first) - chance(later) == pytest.approx(0.25)


@pytest.mark.parametrize(("keys", "lost"), [({}, 3), ({"resist": "piercing"}, 1), ({"immune": "piercing"}, 0)])
def test_a_miss_does_damage_of_the_weapons_kind(keys, lost):
    melee = Scripted(hero(pike={"damage_type": "piercing"}), creature("B", **keys), "miss-damage")
    assert melee.attack("attack 1d20 2") == lost


def wounded(amount, **keys):
    melee = Scripted([hero(**keys), hero("Ally")], creature("B"), "vitality")
    deal(melee.fight, melee.b, melee.a, amount, 0)
    return melee


@pytest.mark.parametrize(("amount", "fate"), [(39, set()), (69, {"dying"}), (70, {"dead"})])
def test_damage_beyond_wounds_counts_towards_instant_death(amount, fate):
    assert state(wounded(amount).a) & {"dying", "dead"} == fate


def test_whoever_gets_up_has_a_wound_to_lose():
    melee = wounded(45)
    heal(melee.fight, melee.a, 5)
    assert left(melee.a, "wounds") == 1


def test_a_last_stand_is_not_spent_while_wounds_are_left():
    assert wounded(35, traits=["relentless endurance"]).a.hp == 0


def test_show_gives_what_a_house_rule_makes_of_a_creature(cli):
    assert "Its lowered armor class is 15." in cli("show", "fighter-3", "--rules", "armor-dr")[1]
