"""The choices that a sensible table would make."""

import pytest
from scripted import Scripted, afflict, creature, hero, pikeman, state

from buckler.core.actions import ACTION, FREE
from buckler.fight.budget import BOTH, legal_moves
from buckler.fight.harm import deal
from buckler.fight.order import order_by_initiative
from buckler.fight.tactics.choosing import act, best_now, gather_targets, next_move, perform
from buckler.fight.tactics.situation import size_up
from buckler.fight.tactics.targets import pick_target
from buckler.fight.tactics.values import gain_of

FIREBALL = {"name": "fireball", "damage": "8d6", "damage_type": "fire", "save": "dex", "half": True, "targets": 4}
FIREBALL |= {"slot": 3, "spell": True}
CURE = {"name": "cure", "heal": "1d8+3", "slot": 1, "spell": True}
HOLD = {"name": "hold", "save": "wis", "conditions": "paralysed", "only": "humanoid", "slot": 2}
BLESS = {"name": "bless", "bonus_die": 4, "targets": 3, "slot": 1, "concentration": True}
SPARK = {"name": "spark", "damage": "1d4", "damage_type": "fire"}


def mage(*spells, **keys):
    return hero("Mage", action=list(spells), slots=[2, 2, 2], **keys)


def brute(name="Brute", **keys):
    return pikeman(name, {"damage": "4d10"}, **keys)


def choice(melee):
    best = best_now(melee.fight, melee.a, ACTION)
    return best.name if melee.fight.situation.value else None


def target(melee, ranged=False):
    return pick_target(melee.fight, melee.a, ranged).name


@pytest.mark.parametrize(
    ("targeting", "name"), [("weakest", "Rat"), ("dangerous", "Giant"), ("focus", "Brute"), ("usual", "Brute")]
)
def test_each_way_of_targeting(under, targeting, name):
    foes = [pikeman("Giant", {"damage": "6d10"}, hp=150), pikeman("Rat", {"damage": "1"}, hp=5), brute()]
    assert target(under(hero(), foes, targeting=targeting)) == name


def test_random_targeting_draws_from_those_in_reach_and_each_side_has_its_own(under):
    foes = [pikeman("Archer", rank="back", hp=1), pikeman("B"), pikeman("C")]
    melee, among = under(hero(), foes, first_targeting="random", targeting="weakest"), []
    melee.pick = lambda count: among.append(count) or count - 1
    assert [target(melee) != "Archer", target(melee, ranged=True), among] == [True, "Archer", [2, 3]]
    assert pick_target(melee.fight, melee.b, False) is melee.a
    assert len(among) == 2


def test_a_sword_reaches_the_back_rank_only_once_the_front_has_fallen(under):
    melee = under(hero(), [brute("Archer", rank="back"), pikeman("Guard", hp=9)])
    melee.fight.first.priority.sort(key=lambda foe: foe.name)
    assert (target(melee), target(melee, ranged=True)) == ("Guard", "Archer")
    melee.turn(melee.a, *under.hit(9))
    assert target(melee) == "Archer"


def test_sleepers_and_the_immune_are_left_until_last(under):
    melee = under(hero(), [brute("Ghost", immune="piercing"), brute(), pikeman("Guard")])
    assert target(melee) == "Brute"
    afflict(melee.fight.second.members[1], "asleep")
    assert target(melee) == "Guard"


@pytest.mark.parametrize(("rank", "weapon"), [("front", "sword"), ("back", "longbow")])
def test_the_back_rank_shoots_and_the_front_does_not(under, rank, weapon):
    arms = [{"name": "sword", "damage": "1d6"}, {"name": "longbow", "damage": "1d8", "count": 0}]
    assert choice(under(creature(attack=arms, rank=rank), pikeman("B"))) == weapon


def test_a_weapon_that_the_foe_resists_is_put_away(under):
    arms = [{"name": "sword", "damage": "1d8"}, {"name": "mace", "damage": "1d6", "count": 0}]
    assert choice(under(creature(attack=arms), pikeman("B", resist="slashing"))) == "mace"


@pytest.mark.parametrize(
    ("spell", "foes", "cast"),
    [
        (FIREBALL, [pikeman(hp=7)] * 4, True),
        (FIREBALL, [pikeman(hp=2)], False),
        (FIREBALL, [pikeman(immune="fire")] * 4, False),
        (HOLD, [brute(hp=90)], True),
        (HOLD, [brute(hp=2)], False),
        (HOLD, [brute(hp=90, type="undead")], False),
        (HOLD, [brute(hp=90, condition_immune="paralysed")], False),
        (HOLD, [pikeman(pike={"damage": "2d10"}, hp=90, legendary_resistance=3)], False),
        (BLESS, [brute(hp=90)], True),
        (BLESS, [pikeman(hp=4)], False),
        (CURE, [pikeman()], False),
    ],
)
def test_a_slot_is_spent_only_where_it_tells(under, spell, foes, cast):
    assert choice(under([mage(spell), brute(), brute()], foes)) == (spell["name"] if cast else "pike")


@pytest.mark.parametrize(
    ("spending", "hp", "cast"),
    [
        ("freely", 3, True),
        ("sensibly", 3, False),
        ("sensibly", 11, True),
        ("sparingly", 11, False),
        ("never", 900, False),
    ],
)
def test_how_freely_slots_go(under, spending, hp, cast):
    assert (choice(under(mage(FIREBALL), pikeman(hp=hp), spending=spending)) == "fireball") == cast


def test_with_nothing_else_a_caster_spends_a_slot_rather_than_stand_idle(under):
    assert choice(under(mage(FIREBALL, attack=[]), pikeman(hp=1))) == "fireball"
    assert choice(under(mage(FIREBALL, attack=[]), pikeman(immune="fire"))) is None
    assert choice(under(mage(FIREBALL, attack=[]), pikeman(), spending="never")) is None


@pytest.mark.parametrize(("healing", "expected"), [("never", "pike"), ("fallen", "cure"), ("hurt", "cure")])
def test_a_healer_raises_the_fallen(under, healing, expected):
    melee = under([mage(CURE), hero(hp=5)], pikeman("B"), healing=healing)
    melee.attack(*under.hit(6), by=melee.b, on=melee.fight.listed[1])
    assert choice(melee) == expected
    if expected == "cure":
        assert "Hero is back in the fight" in melee.turn(melee.a, "healing 1d8 1")


@pytest.mark.parametrize(("healing", "hp", "cures"), [("hurt", 30, True), ("hurt", 46, False), ("fallen", 30, False)])
def test_a_healer_tends_those_down_to_half(under, healing, hp, cures):
    melee = under([mage(CURE | {"heal": "4d8"}), hero(hp=90)], pikeman("B"), healing=healing)
    melee.fight.listed[1].hp = hp
    assert (choice(melee) == "cure") == cures


def test_a_caster_keeps_its_concentration(under):
    melee = under([mage(BLESS, HOLD | {"concentration": True}), brute()], brute(hp=90))
    melee.use("bless", on=melee.a)
    assert choice(melee) == "pike"


@pytest.mark.parametrize("edition", ["5e", "3.5", "old-school"])
def test_a_fallen_troll_is_burnt(under, edition):
    troll = brute("Troll", hp=5, edition=edition, regeneration={"amount": 5, "stopped_by": "fire", "revives": True})
    melee = under(mage(SPARK), [troll, pikeman("Guard")])
    melee.attack(*under.hit(6))
    melee.turn(melee.a, "damage 1d4 1")
    assert state(melee.b) == {"dead"}


def test_initiative_is_rolled_with_ties_to_the_higher_bonus():
    melee = Scripted([creature(), creature("Quick", dex=16)], creature("B", initiative=9), initiative="rolled")
    with melee.dice("initiative 1d20 13", "initiative 1d20 10", "initiative 1d20 5") as fight:
        order_by_initiative(fight)
    assert [each.name for each in fight.order] == ["B", "Quick", "A"]


@pytest.mark.parametrize(("armor", "weapon"), [("none", "sword"), ("plate", "mace")])
def test_under_weapon_class_the_weapon_suits_the_armor(armor, weapon):
    arms = [{"name": "sword", "damage": "1d8"}, {"name": "mace", "damage": "1d6", "count": 0}]
    assert choice(Scripted(hero(attack=arms), hero("B", armor=armor), "weapon-class")) == weapon


@pytest.mark.parametrize(("hp", "weapon"), [(10, "spark"), (70, "pike")])
def test_under_percentile_a_poor_rating_prefers_what_needs_no_roll(hp, weapon):
    assert choice(Scripted(mage(SPARK, hp=hp), pikeman("B"), "percentile")) == weapon


def test_a_cure_is_not_wasted_on_those_it_cannot_heal(under):
    melee = under([mage(CURE | {"heal": "4d8", "not_on": "undead"}), hero(type="undead", hp=90)], pikeman("B"))
    melee.fight.listed[1].hp = 1
    assert choice(melee) == "pike"


@pytest.mark.parametrize(
    ("keys", "name"), [({}, "hold"), ({"saves": {"wis": 15}}, "flame"), ({"spell_resistance": 30}, "flame")]
)
def test_a_spell_is_not_tried_on_one_who_would_shrug_it_off(under, keys, name):
    spells = HOLD | {"spell": True, "dc": 14}, {"name": "flame", "damage": "2d8"}
    assert choice(under(mage(*spells), brute(hp=90, type="humanoid", **keys))) == name


def test_no_slot_is_spent_on_sleepers_who_are_all_that_is_left(under):
    melee = under(mage(FIREBALL, HOLD), [brute(hp=40), brute(hp=40)])
    for foe in melee.fight.second.members:
        afflict(foe, "asleep")
    assert choice(melee) == "pike"


@pytest.mark.parametrize(("good_save", "spell"), [("con", "flame"), ("dex", "thunder")])
def test_a_caster_aims_at_the_weaker_save(under, good_save, spell):
    spells = [{"name": name, "damage": "6d8", "save": save} for name, save in (("flame", "dex"), ("thunder", "con"))]
    assert choice(under(mage(*spells), brute(hp=90, saves={good_save: 11}))) == spell


def test_an_area_is_aimed_to_spare_sleepers(under):
    melee = under(mage(FIREBALL), [brute(name, hp=40) for name in "BCD"])
    afflict(melee.fight.listed[2], "asleep")
    gather_targets(melee.fight, melee.a, melee.a.form.actions[-1])
    assert [each.name for each in melee.fight.targets] == ["B", "D"]


def test_a_bonus_spell_is_passed_over_if_it_would_rule_out_a_better_one(under):
    word = CURE | {"name": "word", "cost": "bonus", "heal": "1d4"}
    melee = under([mage(FIREBALL, word), hero(hp=90)], [brute(hp=30)] * 4)
    melee.fight.listed[1].hp = 40
    assert next_move(melee.fight, melee.a, BOTH).name == "fireball"
    melee.a.slots[3] = 0
    assert next_move(melee.fight, melee.a, BOTH).name == "word"


def test_each_free_action_is_taken_once_a_turn_whoever_chooses_it(under):
    glares = [{"name": name, "cost": "free", "damage": "3"} for name in ("glare", "howl")]
    melee = under(creature(attack=[], action=glares), pikeman("B", hp=90))
    melee.a.acting = True
    assert melee.pays("glare")
    assert [move.action.name for move in legal_moves(melee.a) if move.action.cost == FREE] == ["howl"]
    act(melee.fight, melee.a)
    assert melee.b.hp == 87
    melee.turn(melee.a)
    assert melee.b.hp == 81


@pytest.mark.parametrize(("asleep", "weapon"), [("", "bow"), ("B", "bow"), ("BC", "dagger")])
def test_an_archer_draws_a_blade_only_for_the_helpless(under, asleep, weapon):
    arms = [{"name": "bow", "damage": "1d6", "ranged": True}, {"name": "dagger", "damage": "1d4", "count": 0}]
    melee = under(hero(attack=arms, rank="back"), [brute(name, hp=20) for name in "BC"])
    for foe in melee.fight.second.members[: len(asleep)]:
        afflict(foe, "asleep")
    assert choice(melee) == weapon


def test_focus_turns_to_a_foe_whom_an_area_has_left_nearly_dead(under):
    blast = {"name": "blast", "damage": "30", "damage_type": "fire", "targets": 2, "uses": 1}
    melee = under(mage(blast), [brute("Fireproof", hp=30, immune="fire"), brute("Tinder", hp=40)])
    assert target(melee) == "Fireproof"
    melee.turn(melee.a)
    assert target(melee) == "Tinder"


@pytest.mark.parametrize(
    ("condition", "healing", "cures"),
    [("paralysed", "hurt", True), ("paralysed", "never", False), ("poisoned", "hurt", False)],
)
def test_a_healer_frees_an_ally_who_cannot_act(under, condition, healing, cures):
    restore = {"name": "restore", "cures": "paralysed, poisoned", "slot": 2, "spell": True}
    melee = under([mage(restore), brute("Ally")], brute(hp=150), healing=healing)
    afflict(melee.fight.listed[1], condition)
    assert (choice(melee) == "restore") == cures


def test_an_area_is_not_aimed_at_one_who_is_out_of_reach(under):
    banish = {"name": "banish", "aim": "foes", "flags": "cut off", "rounds": 10}
    melee = under(mage(banish, FIREBALL | {"targets": 2}), [brute(name, hp=40) for name in "BCD"])
    melee.use("banish")
    gather_targets(melee.fight, melee.a, melee.a.form.actions[-1])
    assert sorted(each.name for each in melee.fight.targets) == ["C", "D"]


@pytest.mark.parametrize(("ward", "cast"), [({"immune": "nonmagical piercing"}, True), ({}, False)])
def test_a_weapon_is_made_magical_only_against_a_foe_who_calls_for_it(under, ward, cast):
    enchant = {"name": "enchant", "aim": "allies", "feature": {"on": "attack", "do": "magic = true"}}
    assert (
        choice(under([mage(enchant | {"slot": 2}, SPARK), brute("Ally")], brute(hp=150, **ward))) == "enchant"
    ) == cast


@pytest.mark.parametrize(("guards", "weapon"), [(1, "bow"), (0, "staff")])
def test_an_archer_with_no_front_rank_takes_up_the_weapon_that_tells(under, guards, weapon):
    arms = [{"name": "bow", "damage": "1d8", "ranged": True, "damage_type": "piercing"}]
    arms.append({"name": "staff", "damage": "1d8", "count": 0, "damage_type": "bludgeoning"})
    party = [hero(attack=arms, rank="back"), *[brute("Guard")] * guards]
    assert choice(under(party, brute(hp=40, resist="piercing"))) == weapon


def test_healing_with_a_limit_comes_before_a_bonus_action_that_would_use_it_up(under):
    preserve = {"name": "preserve", "heal": "20", "heals_to": 50, "uses": 9}
    word = CURE | {"name": "word", "cost": "bonus", "heal": "1d4+8"}
    melee = under([mage(preserve, word), hero(hp=60)], brute(hp=90))
    melee.fight.listed[1].hp = 5
    assert next_move(melee.fight, melee.a, BOTH).name == "preserve"


@pytest.mark.parametrize("weak", [0, 1, 2])
def test_a_hindrance_goes_to_the_foe_who_is_least_likely_to_save(under, weak):
    foes = [brute(f"B{n}", hp=60, type="humanoid", saves={"wis": -2 if n == weak else 9}) for n in range(3)]
    melee = under([mage(HOLD), brute("Ally")], foes)
    gather_targets(melee.fight, melee.a, melee.a.form.actions[-1])
    assert [each.name for each in melee.fight.targets] == [f"B{weak}"]


@pytest.mark.parametrize(
    ("foe_first", "ally_first"),
    [((0, 2, 1), (0, 1, 2)), ((2, 1, 0), (1, 2, 0)), ((1, 0, 2), (2, 0, 1))],
)
def test_raising_an_ally_is_worth_less_if_foes_strike_before_it_can(under, foe_first, ally_first):
    def worth(order):
        melee = under([mage(CURE), hero(hp=5)], pikeman("B", hp=90))
        melee.attack(*under.hit(6), by=melee.b, on=melee.fight.listed[1])
        melee.fight.order[:] = [melee.fight.listed[place] for place in order]
        size_up(melee.fight, melee.a)
        return gain_of(melee.fight, melee.a, melee.a.form.actions[-1])

    assert worth(foe_first) < worth(ally_first)


@pytest.mark.parametrize(
    ("test", "weapon"), [('weapon_name == "dagger"', "dagger"), ('weapon_name == "dagger" and critical', "sword")]
)
def test_damage_that_a_feature_is_sure_to_add_counts(under, test, weapon):
    arms = [{"name": "sword", "damage": "1d8"}, {"name": "dagger", "damage": "1d4", "count": 0}]
    feature = {"name": "knife fighter", "on": "damage roll", "if": test, "do": "damage += 12"}
    assert choice(under(creature(attack=arms, feature=feature), pikeman("B", hp=90))) == weapon


@pytest.mark.parametrize(("slots", "name"), [(1, "Brute"), (3, "Mage")])
def test_a_foe_with_a_fireball_for_every_round_is_felled_before_one_with_a_club(under, slots, name):
    foes = [brute(hp=40), pikeman("Mage", {"damage": "1d4"}, hp=80, action=FIREBALL, slots=[0, 0, slots])]
    assert target(under(hero(), foes)) == name


def test_focus_goes_for_a_foe_who_is_concentrating(under):
    melee = under(hero(), [brute(hp=30), brute("Chanter", hp=40, action=BLESS, slots=[1])])
    assert target(melee) == "Brute"
    chanter = melee.fight.second.members[1]
    perform(melee.fight, chanter, chanter.form.actions[-1])
    assert target(melee) == "Chanter"


@pytest.mark.parametrize(("hp", "tried"), [(-6, True), (-9, False)])
def test_a_cure_is_tried_on_the_dying_if_a_high_roll_would_get_them_up(hp, tried):
    healer = mage(CURE | {"heal": "1d8"}, edition="3.5")
    melee = Scripted([healer, hero(hp=20, edition="3.5")], brute(hp=300))
    deal(melee.fight, melee.b, melee.fight.listed[1], 20 - hp, 0)
    size_up(melee.fight, melee.a)
    assert (gain_of(melee.fight, melee.a, melee.a.form.actions[-1]) > 100) == tried


def test_nobody_is_blessed_while_every_foe_is_cut_off(under):
    banish = {"name": "banish", "aim": "foes", "flags": "cut off", "rounds": 10, "worth": "0"}
    melee = under([mage(banish, BLESS, attack=[]), brute("Ally", hp=200), brute("Other", hp=200)], brute(hp=200))
    assert choice(melee) == "bless"
    melee.use("banish")
    assert choice(melee) is None
