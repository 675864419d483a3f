"""Where the editions differ. Each figure expected is from that edition's SRD."""

import json

import pytest
from scripted import Scripted, afflict, creature, hero, pikeman, state

import buckler
from buckler.creatures.definitions import bundled_condition, edition_rules
from buckler.creatures.terms import CONDITIONS, EDITIONS, rulebook
from buckler.library import starter

THIRD, OLD = {"edition": "3.5"}, {"edition": "old-school"}
ARMS = [{"name": name, "bonus": 5, "damage": "1d10"} for name in ("sword", "longbow", "mace")]
SWORD, BOW, MACE = range(3)
SNEAK = {"rider": {"name": "sneak attack", "damage": "2d6", "when": "sneak attack"}}
MISS = "attack 1d20 1"


def bundled(name, edition="5e"):
    return starter.named(name, edition)[0]


def idle(name="B", **keys):
    return creature(name, attack=[], **keys)


def bonus_and_ac(duel, attack=SWORD):
    duel.attack(MISS, attack=attack)
    total, _, ac = duel.log.entries[-1].arithmetic.split(" = ")[-1].partition(" against AC ")
    return int(total.split()[0]) - 1, int(ac.split(",")[0])


def third(*on_target, on_attacker=(), **keys):
    """Against AC 16, of which DEX is 2, once both have had a turn."""
    duel = Scripted(creature(attack=ARMS, **THIRD), idle(**{"ac": 16, "dex": 14, **THIRD, **keys}))
    duel.turn(duel.b)
    afflict(duel.a, *on_attacker)
    afflict(duel.b, *on_target)
    return duel


@pytest.mark.parametrize(
    ("attacker", "target", "melee", "ranged"),
    [
        ([], [], (5, 16), (5, 16)),
        ([], ["prone"], (5, 12), (5, 20)),
        (["prone"], [], (1, 16), (5, 16)),
        ([], ["paralysed"], (9, 9), (5, 9)),
        ([], ["asleep", "prone"], (9, 9), (5, 9)),
        ([], ["stunned"], (5, 12), (5, 12)),
        ([], ["blinded"], (5, 12), (5, 12)),
        ([], ["surprised"], (5, 14), (5, 14)),
        (["invisible"], [], (7, 14), (7, 14)),
        (["invisible"], ["blinded"], (5, 12), (5, 12)),
        (["blinded"], ["invisible"], (5, 16), (5, 16)),
        (["restrained"], ["restrained"], (3, 14), (1, 14)),
        (["frightened", "poisoned", "slowed"], ["slowed"], (0, 15), (0, 15)),
    ],
)
def test_third_edition_conditions_add_up(attacker, target, melee, ranged):
    duel = third(*target, on_attacker=attacker)
    assert [bonus_and_ac(duel, attack) for attack in (SWORD, BOW)] == [melee, ranged]


@pytest.mark.parametrize(("attacker", "target"), [(["blinded"], []), ([], ["invisible"]), (["blinded"], ["invisible"])])
def test_half_of_the_hits_on_the_unseen_miss(attacker, target):
    duel = third(*target, on_attacker=attacker)
    assert duel.attack("attack 1d20 15", "miss chance 1d100 50") == 0
    assert duel.attack("attack 1d20 15", "miss chance 1d100 51", "damage 1d10 4") == 4


def test_all_start_flat_footed_but_for_uncanny_dodge():
    for rogue, first, later in (("Rogue 1", 13, 16), ("Rogue 5", 18, 19)):  # later, with Dodge
        duel = Scripted(creature(**THIRD), bundled(rogue, "3.5"))
        assert bonus_and_ac(duel)[1] == first
        duel.turn(duel.b, MISS)
        assert bonus_and_ac(duel)[1] == later


def test_which_systems_defences_change_when_flat_footed_or_touched(under):
    def told(pike, acted):
        duel = under(pikeman(pike=pike, **THIRD), idle(dex=18, shield=2, **THIRD))
        duel.b.last_turn = acted
        duel.attack(*{"orc": ["attack 1d20 2", "defence 1d20 19"]}.get(under.name, under.miss), *glance)
        return duel.text

    glance = ["damage 1d10 1"] * (under.name == "percentile")
    assert (told({}, 0) != told({}, 1)) == (under.name == "classic")
    assert (told({"touch": True}, 1) != told({}, 1)) == (under.name in ("classic", "weapon-class"))


def test_a_touch_ignores_armor_shield_and_hide():
    knight = idle(armor="+1 breastplate", shield=2, natural_armor=1, dex=14, cover=4, **THIRD)
    duel = Scripted(pikeman(pike={"touch": True}, **THIRD), knight)
    assert bonus_and_ac(duel)[1] == 14
    duel.turn(duel.b)
    assert bonus_and_ac(duel)[1] == 16


def test_a_surprise_round_allows_one_attack_and_leaves_its_victims_flat_footed():
    duel = Scripted(pikeman(pike={"count": 2}, **THIRD), idle(dex=14, **THIRD), surprised="second")
    duel.turn(duel.a, MISS)
    duel.turn(duel.b)
    duel.next_round()
    assert duel.turn(duel.a, MISS, MISS).count("against AC 10") == 2
    duel.turn(duel.b)
    assert bonus_and_ac(duel)[1] == 12


def test_standing_up_leaves_time_for_one_attack():
    duel = Scripted(pikeman(pike={"count": 2}, **THIRD), idle())
    afflict(duel.a, "prone")
    duel.turn(duel.a, MISS)
    duel.turn(duel.a, MISS, MISS)


@pytest.mark.parametrize(
    ("keys", "acted", "conditions", "sneaks"),
    [
        ({}, 0, [], True), ({}, 1, [], False), ({}, 1, ["prone"], False), ({}, 1, ["restrained"], False),
        ({}, 1, ["stunned"], True), ({"traits": "uncanny dodge"}, 0, [], False), ({"type": "undead"}, 0, [], False),
    ],
)  # fmt: skip
def test_a_third_edition_sneak_attack_needs_a_target_with_no_dex(under, keys, acted, conditions, sneaks):
    duel = under(pikeman(pike=SNEAK, **THIRD), idle(**THIRD, **keys))
    duel.b.last_turn = acted
    afflict(duel.b, *conditions)
    rolls = under.hit(1, *["extra damage 2d6 7"] * sneaks)
    assert (
        duel.attack(*(each for each in rolls if not ("defence" in each and {"stunned", "restrained"} & {*conditions})))
        == 1 + 7 * sneaks
    )


def test_a_5e_sneak_attack_gains_nothing_from_surprise_or_an_incapacitated_ally():
    melee = Scripted([pikeman(pike=SNEAK), idle("Ally")], idle(), surprised="second")
    melee.attack("attack 1d20 15", "extra damage 2d6 7", "damage 1d10 1")
    afflict(melee.fight.listed[1], "stunned")
    assert melee.attack("attack 1d20 15", "damage 1d10 1") == 1


@pytest.mark.parametrize(("kind", "immune"), [("undead", True), ("construct", True), ("giant", False)])
def test_the_unliving_are_immune_to_fortitude_effects_but_can_be_tripped(kind, immune):
    powers = [{"name": name, "save": "fort", "conditions": name} for name in ("prone", "petrified")]
    duel = Scripted(idle("A", action=powers, **THIRD), idle(type=kind, **THIRD))
    duel.use("prone", "save 1d20 1")
    duel.use("petrified", *["save 1d20 1"] * (not immune))
    assert state(duel.b) == ({"prone"} if immune else {"prone", "petrified", "dead"})


@pytest.mark.parametrize(
    ("kind", "damage", "saves", "dead"),
    [("giant", 49, [], False), ("giant", 50, [15], False), ("giant", 50, [14], True), ("undead", 50, [], False)],
)
def test_massive_damage(kind, damage, saves, dead):
    victim = idle(hp=99, type=kind, saves={"fort": 0}, **THIRD)
    duel = Scripted(idle("A", action={"name": "smash", "damage": damage}), victim)
    duel.use("smash", *(f"save 1d20 {face}" for face in saves))
    assert ("dead" in state(duel.b)) == dead


def test_only_the_best_damage_reduction_counts():
    duel = Scripted(pikeman(), idle(damage_reduction=[{"amount": 2}, {"amount": 5, "unless": "magic"}]))
    assert duel.attack("attack 1d20 15", "damage 1d10 9") == 4


def test_a_ghouls_paralysis_and_a_dragons_wait_are_rolled():
    duel = Scripted(bundled("ghoul", "3.5"), idle(**THIRD))
    duel.attack("attack 1d20 15", "damage 1d6 1", "save 1d20 1", "rounds 1d4 1")
    assert ["cannot act" in duel.turn(duel.b) for _ in range(3)] == [True, True, False]
    duel = Scripted(bundled("hell hound", "3.5"), [idle(hp=99), idle(hp=99)])
    breath = ("damage 2d6 2", "save 1d20 1", "save 1d20 1")
    for rolls in (breath, ("recharge 2d4 2", MISS), breath):
        duel.turn(duel.a, *rolls)


def old_caster(*spells):
    return hero("Mage", spells=spells, slots=[3, 3, 3], attack=ARMS, **OLD)


@pytest.mark.parametrize(("weapon", "rolls", "left"), [(SWORD, [], {"dead"}), (MACE, ["damage 1d10 1"], set())])
def test_a_blade_kills_a_magical_sleeper_and_a_mace_wakes_it(weapon, rolls, left):
    duel = Scripted(old_caster("sleep"), bundled("ogre", "old-school"))
    duel.use("sleep (on one of 4+1 Hit Dice)")  # which needs no roll
    assert "asleep" in state(duel.b)
    duel.attack(*rolls, attack=weapon)
    assert state(duel.b) == left


def test_an_arrow_gains_nothing_on_the_old_school_helpless_and_the_blind_cannot_attack():
    duel = Scripted(creature(attack=ARMS, **OLD), idle(**OLD))
    afflict(duel.b, "paralysed")
    assert bonus_and_ac(duel, BOW) == (5, 10)
    afflict(duel.a, "blinded")
    assert "cannot act" in duel.turn(duel.a)


@pytest.mark.parametrize(("dice", "checks"), [(4, False), (5, True)])
def test_morale_counts_sleepers_toward_half_but_not_as_a_death(dice, checks):
    melee = Scripted(old_caster("sleep"), [idle(hit_dice=1, morale=8, **OLD)] * 10)
    melee.use("sleep", f"Hit Dice affected 2d8 {dice}", on=melee.fight.second.members)
    awake = next(each for each in melee.fight.second.members if not state(each))
    melee.turn(awake, *["morale 2d6 9"] * checks)
    assert state(awake) == ({"fled"} if checks else set())


def test_a_caster_hit_before_its_turn_loses_its_spell_for_that_round():
    duel = Scripted(old_caster("magic missile"), pikeman("B", **OLD))
    duel.attack("attack 1d20 15", "damage 1d10 1", by=duel.b, on=duel.a)
    assert not duel.pays("magic missile")
    assert duel.a.slots[1] == 2
    duel.next_round()
    assert duel.pays("magic missile")


def test_striking_is_a_d6_that_does_not_add_to_bless_and_counts_as_magic():
    duel = Scripted(old_caster("striking", "bless"), idle(immune="nonmagical slashing"))
    for spell in ("striking", "bless"):
        duel.use(spell, on=duel.a)
        assert duel.attack("attack 1d20 15", "striking 1d6 4", "damage 1d10 1") == 5


@pytest.mark.parametrize(
    ("keys", "most"),
    [
        ({"traits": "relentless 7", "challenge": 9}, 7), ({"challenge": "1/4"}, 7), ({"challenge": 2}, 10),
        ({"challenge": 4}, 14), ({"class": "fighter"}, 9), ({"traits": "relentless endurance"}, 9),
    ],
)  # fmt: skip
def test_relentless_has_a_limit(keys, most):
    for damage in (most, most + 1):
        boar = idle(**{"hp": 5, "traits": "relentless", **keys})
        duel = Scripted(idle("A", action={"name": "cut", "damage": damage}), boar)
        duel.use("cut")
        assert (duel.b.hp == 1) == (damage == most)


def test_the_srds_relentless_monsters_are_read_with_their_limits(data):
    monsters = buckler.load(data / "5e-database/2014/5e-SRD-Monsters.json")
    found = {each.name: trait for each in monsters for trait in each.traits if "relentless" in trait}
    assert [found[name] for name in ("Boar", "Giant Boar")] == ["relentless 7", "relentless 10"]


def test_preserve_life_shares_five_a_level_and_stops_at_half():
    melee = Scripted([bundled("Cleric 3"), hero(hp=21), hero(hp=40), hero(hp=40)], idle())
    patients = melee.fight.first.members[1:]
    for patient, hp in zip(patients, (1, 25, 2), strict=True):
        patient.hp = hp
    melee.use("preserve life", on=patients)
    assert [patient.hp for patient in patients] == [10, 25, 8]


def test_disciple_of_life_adds_2_and_the_slot():
    duel = Scripted(bundled("Cleric 5"), idle())
    duel.a.hp = 1
    duel.use("cure wounds (3rd)", "healing 3d8 3", on=duel.a)
    assert duel.a.hp == 1 + 3 + 4 + 5


def wizard(*spells, **keys):
    return hero("Wizard", **{"class": "wizard", "level": 5, "int": 18, "spells": spells, "slots": [2] * 6, **keys})


def test_spirit_guardians_is_a_save_for_half_on_every_turn():
    duel = Scripted(wizard("spirit guardians"), idle(hp=99))
    duel.use("spirit guardians (4th)")
    duel.turn(duel.b, "damage 4d8 21", "save 1d20 15")
    duel.turn(duel.b, "damage 4d8 21", "save 1d20 14")
    assert duel.b.hp == 99 - 10 - 21


def test_5e_sleep_fells_its_victims_and_spares_elves_and_those_immune_to_charm():
    foes = [idle(hp=1), idle(hp=1, type="humanoid (elf)"), idle(hp=1, condition_immune="charmed")]
    melee = Scripted(wizard("sleep"), foes)
    melee.use("sleep", "hit points affected 5d8 20", on=melee.fight.second.members)
    assert [state(each) for each in melee.fight.second.members] == [{"asleep", "prone"}, set(), set()]


def test_breaking_out_of_a_web_is_a_strength_check_that_takes_the_action():
    duel = Scripted(wizard("web"), pikeman("B", str=18, saves={"str": 9}))
    duel.use("web", "save 1d20 1")
    duel.turn(duel.b, "save 1d20 10")
    assert state(duel.b) == {"restrained"}
    duel.turn(duel.b, "save 1d20 11")
    assert state(duel.b) == set()


def test_guiding_bolt_and_vicious_mockery_sway_one_attack():
    duel = Scripted(wizard("guiding bolt", "vicious mockery"), pikeman("B"))
    duel.use("guiding bolt", "attack 1d20 15", "damage 4d6 4")
    duel.use("vicious mockery", "damage 2d4 2", "save 1d20 1")
    for by, on, first in ((duel.a, duel.b, "kh1"), (duel.b, duel.a, "kl1")):
        duel.attack(f"attack 2d20{first} 1", by=by, on=on)
        duel.attack(MISS, by=by, on=on)


def test_acid_arrow_burns_again_or_splashes_for_half():
    duel = Scripted(wizard("acid arrow"), idle())
    duel.use("acid arrow (3rd)", MISS, "damage 5d4 9")
    duel.use("acid arrow (3rd)", "attack 1d20 15", "damage 5d4 10")
    for rolls in (["damage 3d4 6"], []):
        duel.turn(duel.b, *rolls)
    assert duel.b.hp == 30 - 4 - 10 - 6


def test_disintegrate_leaves_no_one_dying_and_harm_drains_only_on_a_failure():
    duel = Scripted(wizard("disintegrate", "harm"), [hero(hp=70), idle()])
    duel.use("harm", "damage 14d6 14", "save 1d20 20")
    duel.use("harm", "damage 14d6 14", "save 1d20 1")
    assert (duel.b.hp, duel.b.max_hp) == (49, 56)
    duel.a.slots[6] = 1
    duel.use("disintegrate", "damage 10d6 10", "save 1d20 1")
    assert state(duel.b) == {"dead"}


def test_bless_helps_a_death_save():
    melee = Scripted([wizard("bless"), hero(hp=5)], pikeman("B"))
    ally = melee.fight.listed[1]
    melee.use("bless", on=ally)
    melee.attack("attack 1d20 15", "damage 1d10 6", by=melee.b, on=ally)
    assert "makes a death save" in melee.turn(ally, "bonus die 1d4 2", "death save 1d20 8")


def test_third_edition_bless_and_aid_do_not_add_up():
    duel = Scripted(wizard("bless", "aid", **THIRD), idle())
    duel.use("bless", on=duel.a)
    duel.use("aid", "temporary hp 1d8 1", on=duel.a)
    assert bonus_and_ac(duel)[0] == 6


def test_a_healer_raises_the_stable_too():
    cure = {"name": "cure", "heal": "1d8", "uses": 1}
    melee = Scripted([hero(action=cure), hero("Ally", hp=5, **THIRD)], pikeman("B"))
    melee.attack("attack 1d20 15", "damage 1d10 5", by=melee.b, on=melee.fight.listed[1])
    assert "Ally is back in the fight" in melee.turn(melee.a, "healing 1d8 1")


def test_exact_odds_know_who_is_flat_footed():
    sides = [creature(name, hp=6, dex=30, **THIRD) for name in "AB"]
    solved = buckler.odds(*sides, initiative="listed").duel
    assert solved.wins == pytest.approx(
        buckler.simulate(*sides, n=100_000, seed=1, initiative="listed").wins, abs=0.006
    )


def test_the_odds_of_one_attack_are_against_the_whole_ac():
    assert buckler.odds("orc", "goblin", edition="3.5").attack.hit == pytest.approx(0.5)  # +4 against 15


def test_5e_monsters_that_only_attack_have_no_features():
    assert not Scripted(bundled("ogre"), bundled("goblin")).a.listens


def test_every_rule_has_its_words_and_the_command_lists_what_is_not_modelled(cli):
    texts = [bundled_condition(name).under(edition).text for name in CONDITIONS for edition in EDITIONS]
    texts += [rule.text for edition in EDITIONS for rule in edition_rules(edition)]
    assert all(texts)
    assert "coup de grace" in cli("rules", "classic")[1]
    assert json.loads(cli("rules", "classic", "--json")[1])["not_modelled"] == rulebook("not-modelled")


@pytest.mark.parametrize(("touch", "lost"), [(False, 0), (True, 4)])
def test_damage_reduction_does_not_stop_a_touch(touch, lost):
    duel = Scripted(pikeman(pike={"touch": touch}, **THIRD), idle(damage_reduction={"amount": 5}, **THIRD))
    assert duel.attack("attack 1d20 18", "damage 1d10 4") == lost
