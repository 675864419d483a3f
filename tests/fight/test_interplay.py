"""Features of built characters that meet one another's effects."""

import pytest
from scripted import Scripted, action_of, afflict, creature, hero, left, pikeman, state

import buckler
from buckler.features.names import key_of_text
from buckler.fight.budget import can_afford
from buckler.fight.dying import heal
from buckler.fight.harm import deal
from buckler.fight.lasting import bears
from buckler.fight.rests import SHORT, recover, rest
from buckler.fight.tactics.choosing import best_now, perform

AWAY = {"name": "banish", "flags": "no actions, cut off", "rounds": 5}


@pytest.mark.parametrize(
    ("name", "edition", "aura"),
    [
        ("cleric-7", "5e", "spirit guardians"),
        ("paladin-20", "5e", "holy nimbus"),
        ("paladin-20", "2024", "holy nimbus"),
    ],
)
def test_an_aura_of_damage_does_not_reach_the_banished(name, edition, aura):
    melee = Scripted(
        [buckler.creature(name, edition), creature("Ally", action=AWAY)], [creature("B", attack=[]), creature("C")]
    )
    melee.use(aura)
    melee.use("banish", by=melee.fight.listed[1])
    melee.turn(melee.b)
    assert melee.b.hp == 30


def test_what_goes_to_all_foes_passes_over_the_banished():
    burst = {"name": "burst", "aim": "self", "do": {"to": "foes", "damage": "5"}}
    melee = Scripted(creature(action=[AWAY, burst]), [creature("B"), creature("C")])
    melee.use("banish")
    melee.use("burst", on=melee.a)
    assert [each.hp for each in melee.fight.second.members] == [30, 25]


def test_allies_turn_to_another_foe_when_one_is_hurled_through_hell():
    party = [hero(traits=["hurl through hell"]), hero("Ally")]
    melee = Scripted(party, [pikeman("B", {"damage": "9d10"}, hp=90), pikeman("C", hp=90)])
    melee.attack("attack 1d20 15", "damage 1d10 1")
    assert "Ally misses C" in melee.turn(melee.fight.listed[1], "attack 1d20 2")


@pytest.mark.parametrize("edition", ["5e", "2024"])
def test_a_rage_ends_as_the_barbarian_drops(edition):
    melee = Scripted([buckler.creature("barbarian-3", edition), hero()], creature("B"))
    melee.use("rage", on=melee.a)
    deal(melee.fight, melee.b, melee.a, melee.a.hp, 0)
    heal(melee.fight, melee.a, 5)
    assert not bears(melee.a, key_of_text("rage"))


def test_a_sorcerer_does_not_both_twin_and_quicken():
    melee = Scripted(hero(traits=["quickened spell", "twinned spell"], level=9, spells=["fire bolt"]), creature("B"))
    twinned, quickened = (action_of(melee.a, f"fire bolt ({way})") for way in ("twinned", "quickened"))
    assert can_afford(melee.a, quickened)
    melee.use(twinned.name, "attack 1d20 1")
    assert not can_afford(melee.a, quickened)


def test_a_rangers_defence_halves_the_whole_of_a_mixed_blow():
    ranger = hero(edition="2024", traits=["superior hunter's defense"])
    melee = Scripted(ranger, pikeman("B", {"rider": {"damage": "10", "damage_type": "fire"}}))
    assert melee.attack("attack 1d20 15", "damage 1d10 10", by=melee.b, on=melee.a) == 10


def test_two_bards_sing_one_song_of_rest():
    melee = Scripted([hero(name, traits=["song of rest"]) for name in "AC"], creature("B"))
    melee.a.hp, melee.a.hit_dice = 10, 0
    with melee.dice("healing 1d6 4") as fight:
        recover(fight, fight.first)
        rest(fight, fight.first, SHORT)
    assert melee.a.hp == 14


def test_a_kill_with_hastes_extra_attack_earns_one_cleave():
    cleaver = hero(edition="3.5", traits=["great cleave"], spells=["haste"], slots=[0, 0, 1])
    melee = Scripted(cleaver, [creature("B", hp=2), creature("C", hp=90)])
    melee.use("haste", on=melee.a)
    melee.a.acting, melee.a.counters[0].left = True, 4
    melee.attack("attack 1d20 15", "damage 1d10 1", "attack 1d20 15", "damage 1d10 1", "attack 1d20 1")
    assert state(melee.b) == {"dead"}


@pytest.mark.parametrize(("kind", "choice"), [("giant", "harm"), ("undead", "pike")])
def test_a_touch_is_not_spent_on_one_that_it_cannot_harm(kind, choice):
    cleric = hero(edition="3.5", level=11, spells=["harm"], slots=[0, 0, 0, 0, 0, 1])
    melee = Scripted(cleric, pikeman("B", edition="3.5", type=kind, hp=200))
    assert best_now(melee.fight, melee.a, 0).name == choice


def test_a_spell_that_is_for_itself_only_goes_on_no_ally():
    imp = creature(edition="3.5", innate_spells={"invisibility (self only)": 0})
    melee = Scripted([imp, pikeman("Ally", {"damage": "9d10"})], creature("B"))
    perform(melee.fight, melee.a, action_of(melee.a, "invisibility"))
    assert [state(each) for each in melee.fight.first.members] == [{"invisible"}, set()]


def test_the_last_one_standing_fights_on_if_it_is_healed_as_it_drops():
    melee = Scripted(hero(feature={"on": "drops", "do": {"to": "self", "heal": "8"}}), creature("B"))
    deal(melee.fight, melee.b, melee.a, 30, 0)
    assert (melee.a.hp, melee.fight.over) == (8, False)


def caster(*spells, **keys):
    return creature("Mage", **{"class": "wizard", "level": 17, "spell_dc": 15, "slots": [4] * 9} | keys, spells=spells)


def test_a_spell_that_needs_no_slot_still_has_its_level():
    melee = Scripted(creature(innate_spells={"power word kill": 1}), caster("counterspell", slots=[4, 3, 3]))
    with melee.dice("counterspell 1d20 2"):
        assert melee.pays("power word kill")
    melee = Scripted(caster("dispel magic"), creature("B", innate_spells={"holy aura": 1}))
    melee.use("holy aura", by=melee.b, on=melee.b)
    melee.use("dispel magic", "dispel magic 1d20 2")
    assert melee.b.concentrating


def test_a_2024_counterspell_gives_back_no_slot_that_was_not_spent():
    foe = caster(edition="2024", innate_spells={"fireball": 1})
    melee = Scripted(foe, caster("counterspell", edition="2024"))
    melee.a.slots[3] = 0
    with melee.dice("save 1d20 1"):
        assert not melee.pays("fireball")
    assert melee.a.slots[3] == 0


def test_the_hypnotised_stop_concentrating():
    melee = Scripted(caster("hypnotic pattern"), caster("bless"))
    melee.use("bless", by=melee.b, on=melee.b)
    melee.use("hypnotic pattern", "bonus die 1d4 1", "save 1d20 1")
    assert not melee.b.concentrating


def test_a_shield_that_is_up_stops_a_second_magic_missile():
    melee = Scripted(caster("magic missile"), caster("shield"))
    for _ in range(2):
        melee.use("magic missile", "damage 3d4 6")
    assert (melee.b.hp, melee.b.slots[1]) == (30, 3)


def test_casting_a_spell_ends_invisibility():
    melee = Scripted(caster("invisibility", "false life"), creature("B"))
    melee.use("invisibility", on=melee.a)
    melee.use("false life", "temporary hp 1d4 1", on=melee.a)
    assert state(melee.a) == set()


def test_courage_stops_the_fear_but_not_the_damage_that_comes_with_it():
    visage = {"name": "visage", "damage": "9", "save": "wis", "dc": 15, "conditions": "frightened", "rounds": 5}
    melee = Scripted(hero(traits=["aura of courage"], attack=[]), creature("B", action=visage))
    melee.use("visage", "save 1d20 1", by=melee.b, on=melee.a)
    melee.turn(melee.a)
    assert (melee.a.hp, state(melee.a)) == (21, set())


@pytest.mark.parametrize(("edition", "saved"), [("5e", True), ("2024", False)])
def test_only_2024_takes_a_paralysed_paladins_aura_from_it(edition, saved):
    spells = [{"name": "hold", "conditions": "paralysed"}, {"name": "pain", "damage": "9", "save": "int", "dc": 14}]
    melee = Scripted(hero(edition=edition, cha=18, traits=["aura of protection"]), creature("B", action=spells))
    melee.use("hold", by=melee.b, on=melee.a)
    melee.use("pain", "save 1d20 10", by=melee.b, on=melee.a)
    assert (melee.a.hp == 30) == saved


def test_damage_that_follows_a_hit_is_of_the_weapons_kind_and_not_its_riders():
    pike = {"damage_type": "piercing", "rider": {"damage": "4", "damage_type": "fire"}}
    melee = Scripted(pikeman(pike=pike, feature={"on": "after hit", "do": {"damage": "10"}}), creature(resist="fire"))
    assert melee.attack("attack 1d20 15", "damage 1d10 5") == 5 + 2 + 10


@pytest.mark.parametrize(("edition", "points"), [("5e", "ki"), ("2024", "focus points")])
def test_a_monk_spends_nothing_on_stunning_the_immune(edition, points):
    melee = Scripted(hero(edition=edition, traits=["stunning strike"]), creature("B", condition_immune="stunned"))
    melee.attack("attack 1d20 15", "damage 1d10 1")
    assert left(melee.a, points) == 3


def test_a_barbarian_who_cannot_act_starts_no_frenzy():
    melee = Scripted(buckler.creature("barbarian-3"), creature("B"))
    melee.use("rage", on=melee.a)
    afflict(melee.a, "stunned")
    melee.turn(melee.a)
    assert left(melee.a, "exhaustion") == 0
