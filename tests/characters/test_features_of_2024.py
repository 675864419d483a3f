"""SRD 5.2's features in play, with scripted dice."""

import pytest
from scripted import Scripted, creature, hero, left, pikeman, state

from buckler.creatures import Creature
from buckler.fight.rests import SHORT, rest
from buckler.lab.edits import edited
from buckler.library import find
from buckler.library.builder import build_character

HIT, MISS = "attack 1d20 15", "attack 1d20 2"


def built(name, level, **keys):
    """A dwarf criminal has nothing that asks for dice here."""
    return build_character(name, level, edition="2024", **{"species": "dwarf", "background": "criminal"} | keys)


def against_posts(character, count=1, **keys):
    duel = Scripted(character, [pikeman(f"B{n}", hp=200, **keys) for n in range(count)])
    duel.a.acting = True
    return duel


def test_cleaving_strikes_a_second_foe_once_without_the_modifier():
    duel = against_posts(hero(str=16, pike={"mastery": "cleave", "damage": "1d10+3"}), 2)
    assert duel.attack(HIT, "damage 1d10 4", HIT, "damage 1d10 6") == 7
    assert duel.attack(HIT, "damage 1d10 4") == 7
    assert duel.fight.second.members[1].hp == 194


def test_vexing_helps_only_its_own_next_attack():
    duel = Scripted([hero(pike={"mastery": "vex"}), pikeman("Ally")], pikeman("B"))
    duel.attack(HIT, "damage 1d10 1")
    duel.attack(MISS, by=duel.fight.first.members[1])
    duel.attack("attack 2d20kh1 2")
    assert duel.attack(MISS) == 0


def test_toppling_goes_by_its_ability():
    duel = against_posts(hero(str=16, pike={"mastery": "topple"}))
    duel.attack(HIT, "damage 1d10 1", "save 1d20 13")
    assert state(duel.b) == set()
    duel.attack(HIT, "damage 1d10 1", "save 1d20 12")
    assert state(duel.b) == {"prone"}


def test_a_graze_is_not_dealt_twice_by_a_second_try():
    duel = against_posts(
        hero(edition="2024", str=16, traits="resourceful", pike={"mastery": "graze", "damage": "1d10+3"})
    )
    duel.answers = {"heroic inspiration": "yes"}
    assert duel.attack(MISS, HIT, "damage 1d10 4") == 7


def test_a_savage_attacker_keeps_the_better_roll_once_a_turn():
    duel = against_posts(hero(edition="2024", traits="savage attacker"))
    assert duel.attack(HIT, "damage 1d10 8", "damage 1d10 3") == 8
    assert duel.attack(HIT, "damage 1d10 3") == 3


def test_a_paladin_smites_once_a_turn_and_first_with_no_slot():
    duel = against_posts(built("paladin", 2, scores={"str": 10}, weapons=["club"]))
    assert duel.attack(HIT, "extra damage 2d8 9", "damage 1d4 1") == 10
    assert (duel.attack(HIT, "damage 1d4 1"), duel.a.slots[1]) == (1, 2)


def test_a_short_rest_brings_back_one_use():
    party = Scripted([built(each, 6) for each in ("barbarian", "cleric", "druid", "fighter")], pikeman("B"))
    names = "rages", "channel divinity", "wild shapes", "second wind"
    for counter in (each for member in party.fight.first.members for each in member.counters):
        counter.left = 0
    rest(party.fight, party.fight.first, SHORT)
    assert [left(*pair) for pair in zip(party.fight.first.members, names, strict=True)] == [1] * 4


def test_a_shape_keeps_its_own_hit_points_and_its_primal_strike():
    duel = against_posts(built("druid", 7, options=["primal strike"]))
    duel.use("wild shape (black bear)", on=duel.a)
    assert duel.attack(HIT, "extra damage 1d8 5", "damage 1d6 1") == 8
    assert duel.attack(HIT, "damage 1d10 10", by=duel.b, on=duel.a) == 3
    assert duel.a.form is duel.a.forms[1]


def test_the_land_aids_the_worst_hurt():
    duel = Scripted([built("druid", 3), hero(), hero("Worst")], pikeman("B"))
    _, other, worst = duel.fight.first.members
    other.hp, worst.hp = 20, 10
    duel.use("land's aid", "healing 2d6 5", "damage 2d6 8", "save 1d20 20")
    assert (other.hp, worst.hp, duel.b.hp) == (20, 15, 26)


def test_searing_does_not_end_the_turning():
    duel = against_posts(built("cleric", 5, scores={"wis": 16}), type="undead")
    duel.use("turn undead", "save 1d20 2", "damage 3d8 9")
    assert duel.b.hp == 191
    assert "cannot act" in duel.turn(duel.b)


def test_only_a_cantrip_is_potent_and_a_god_needs_no_slot():
    duel = against_posts(built("cleric", 10, scores={"wis": 20}, spells=["sacred flame", "inflict wounds"]))
    slots = list(duel.a.slots)
    duel.use("sacred flame", "damage 2d8 4", "save 1d20 1")
    duel.use("inflict wounds (divine intervention)", "damage 2d10 4", "save 1d20 1")
    assert (duel.b.hp, duel.a.slots, left(duel.a, "divine intervention")) == (200 - 9 - 4, slots, 0)


def test_a_cunning_strike_costs_a_die():
    duel = Scripted([built("rogue", 5, weapons=["dagger"]), hero()], pikeman("B", hp=200))
    duel.attack(HIT, "extra damage 2d6 7", "damage 1d4 1", "save 1d20 2")
    assert state(duel.b) == {"poisoned"}


def test_a_monk_sends_back_a_blow_that_it_stops():
    duel = Scripted(built("monk", 3, scores={"dex": 16}), pikeman("B"))
    rolls = HIT, "damage 1d10 7", "deflect attacks 1d10 1", "damage 2d6 6", "save 1d20 2"
    assert duel.attack(*rolls, by=duel.b, on=duel.a) == 0
    assert (duel.b.hp, left(duel.a, "focus points")) == (21, 2)


@pytest.mark.parametrize(("name", "level", "again"), [("fighter", 9, "save 1d20 6"), ("bard", 7, "save 2d20kh1 15")])
def test_a_save_is_made_again_with_help(name, level, again):
    roar = creature("B", action={"name": "roar", "save": "int", "dc": 15, "conditions": "frightened"})
    duel = Scripted(built(name, level, scores={"int": 10}), roar)
    duel.use("roar", "save 1d20 3", again, by=duel.b, on=duel.a)
    assert state(duel.a) == set()


@pytest.mark.parametrize(
    ("keys", "scores"),
    [({"level": 1}, (17, 15)), ({"level": 4}, (18, 16)), ({"level": 1, "background": "sage"}, (15, 16))],
)
def test_a_background_raises_scores(keys, scores):
    fighter = build_character("fighter", edition="2024", **keys)
    assert (fighter.strength, fighter.constitution) == scores


def test_nick_frees_the_bonus_action():
    rogue = build_character("rogue", 1, edition="2024")
    assert [(each.count, each.mastery) for each in rogue.attacks] == [(1, "vex"), (1, "nick"), (0, None)]
    assert Creature.read(rogue.written()) == rogue
    assert not rogue.actions


def test_a_swept_weapon_has_its_own_mastery():
    assert edited(built("fighter", 1), "weapon", "maul").attacks[0].mastery == "topple"


@pytest.mark.parametrize("name", ["fighter-5", "paladin-5"])
def test_a_swept_style_gives_up_dueling_for_the_one_that_suits(name):
    swept = {style: edited(find(name)[0], "style", style) for style in ("free hand", "two-handed", "second weapon")}
    assert [str(each.attacks[0].damage) for each in swept.values()] == ["1d8+6", "2d6+4", "1d6+4"]
    assert "great weapon fighting" in swept["two-handed"].traits
    assert str(swept["second weapon"].actions[-1].attacks[0].damage) == "1d6+4"


def test_spells_that_are_always_prepared_stay_beside_those_picked():
    assert built("paladin", 2, spells=["bless"]).spells == ("bless", "divine smite")
