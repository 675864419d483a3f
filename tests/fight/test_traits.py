"""Senses, and the traits of bundled monsters and of the same monsters imported."""

from functools import cache
from itertools import takewhile

import pytest
from scripted import Scripted, afflict, creature, hero, pikeman, state

import buckler
from buckler.fight.tactics.choosing import make_attacks
from buckler.library import read_side
from buckler.library.statblock import stat_block
from buckler.readers import read_file, read_paste

HIT, MISS = "attack 1d20 19", "attack 1d20 1"
BOOKS = {
    "5e": "5e-database/2014/5e-SRD-Monsters.json",
    "2024": "spreadsheet-srd52/monsters-DERIVED.csv",
    "3.5": "srd35-markdown/monsters-t-z.md",
    "old-school": "ose-osrlib/monsters.json",
}
load = cache(lambda path: read_file(path).creatures)


@pytest.fixture
def imported(data):
    return lambda name, edition="5e": next(each for each in load(data / BOOKS[edition]) if each.name.lower() == name)


@pytest.fixture(params=["bundled", "imported"])
def monster(request):
    if request.param == "imported":
        return request.getfixturevalue("imported")
    return lambda name, edition="5e": read_side(name, edition)[0]


@pytest.mark.parametrize(
    ("traits", "ranged", "die"),
    [
        ([], False, "2d20kh1"),
        (["truesight"], True, "1d20"),
        (["blindsight 10"], False, "1d20"),
        (["blindsight 10"], True, "2d20kh1"),
        (["blindsight 30"], True, "1d20"),
    ],
)
def test_the_invisible_gain_nothing_within_reach_of_a_sense(traits, ranged, die):
    duel = Scripted(pikeman("A", {"ranged": ranged}), pikeman("B", {"ranged": ranged}, traits=traits))
    afflict(duel.a, "invisible")
    assert duel.attack(f"attack {die} 1") == 0
    assert duel.attack(f"attack {die.replace('kh', 'kl')} 1", by=duel.b, on=duel.a) == 0


def test_in_third_edition_blindsight_has_no_miss_chance():
    duel = Scripted(pikeman(edition="3.5", traits="blindsight 60"), pikeman("B", edition="3.5"))
    afflict(duel.b, "invisible")
    assert duel.attack(HIT, "damage 1d10 4") == 4


def test_a_dragon_cannot_be_blinded_nor_fooled_by_images(monster):
    wizard = hero(spells=["blindness/deafness", "mirror image"], slots=[0, 2], spell_dc=30, hp=99)
    duel = Scripted(wizard, monster("young red dragon"))
    duel.use(next(each.name for each in duel.a.form.actions if "blind" in each.name))
    duel.use("mirror image", on=duel.a)
    assert not state(duel.b)
    assert duel.attack(MISS, by=duel.b, on=duel.a) == 0  # with no roll for the images


@pytest.mark.parametrize(
    ("name", "condition", "die"),
    [
        ("knight", "frightened", "2d20kh1"),
        ("knight", "charmed", "1d20"),
        ("cultist", "charmed", "2d20kh1"),
        ("ettin", "stunned", "2d20kh1"),
        ("ettin", "paralysed", "1d20"),
    ],
)
def test_advantage_on_some_saves_and_not_on_others(monster, name, condition, die):
    duel = Scripted(hero(action={"name": "curse", "save": "wis", "dc": 15, "conditions": condition}), monster(name))
    duel.use("curse", f"save {die} 1")
    assert condition in state(duel.b)


@pytest.mark.parametrize(
    ("words", "modelled"),
    [
        ("The bog man has advantage on saving throws against poison and being knocked prone.", True),
        ("The bog man has advantage on saving throws against poison and curses.", False),
        ("Each ally within earshot has advantage on saving throws against being frightened.", False),
        ("The bog man has advantage on saving throws against being charmed while it is wet.", False),
        ("The bog man in dim light is invisible.", False),
    ],
)
def test_a_trait_with_words_that_are_not_understood_stays_listed(words, modelled):
    block = f"Bog Man\nMedium plant\nArmor Class 12\nHit Points 20\nHardy. {words}\nActions\n"
    slam = "Slam. Melee Weapon Attack: +4 to hit, reach 5 ft., one target. Hit: 5 (1d6 + 2) bludgeoning damage."
    (read,) = read_paste(block + slam).creatures
    assert (len(read.features), read.not_modelled) == ((1, ()) if modelled else (0, ("trait: Hardy",)))


def test_a_troll_rends_only_when_both_claws_hit_one_foe_in_its_turn(monster):
    duel = Scripted(monster("troll", "3.5"), [hero(name, edition="3.5", hp=49) for name in "BC"])
    duel.a.acting, other = True, duel.fight.second.members[1]
    assert duel.attack(HIT, "damage 1d6 1") == 7
    assert duel.attack(HIT, "damage 1d6 1", on=other) == 7
    assert duel.attack(HIT, "extra damage 2d6 2", "damage 1d6 1", on=other) == 7 + 11


def test_an_owl_bear_hugs_and_forgets_between_turns(monster):
    duel = Scripted(monster("owl bear", "old-school"), hero(edition="old-school", hp=99))
    assert "hug" not in duel.turn(duel.a, MISS, HIT, "damage 1d8 1", MISS)
    duel.turn(duel.a, HIT, "damage 1d8 1", HIT, "extra damage 2d8 9", "damage 1d8 1", MISS)
    assert duel.b.hp == 99 - 3 - 9


def test_poison_needs_a_wound(monster):
    warded = hero(edition="3.5", hp=49, damage_reduction={"amount": 5})
    duel = Scripted(monster("wyvern", "3.5"), warded)
    assert duel.attack(HIT, "damage 1d6 1") == 0
    assert duel.attack(HIT, "damage 1d6 2", "save 1d20 1") == 1 + 24


def test_a_rider_that_waits_for_a_wound_deals_its_damage_after_it(under):
    rider = {"when": "wound", "damage": "3", "damage_type": "acid"}
    duel = under(pikeman("A", {"rider": rider}), pikeman("B", damage_reduction={"amount": 5}))
    assert [duel.attack(*under.hit(die)) for die in (5, 6)] == [0, 1 + 3]


def test_a_vampire_spawn_whose_grab_misses_claws_instead_of_biting(monster):
    duel = Scripted(monster("vampire spawn"), hero(hp=99))
    duel.turn(duel.a, MISS, HIT, "damage 2d4 5")
    assert (duel.b.hp, state(duel.b)) == (99 - 8, set())


def test_it_then_has_no_bite_left_for_another_who_is_open_to_one(monster):
    duel = Scripted(monster("vampire spawn"), [hero(hp=99), hero("Held", hp=99)])
    afflict(duel.fight.second.members[1], "restrained")
    seize = next(each for each in duel.a.form.actions if len(each.attacks) == 2 and not each.attacks[0].damage.highest)
    with duel.dice(MISS, MISS):
        make_attacks(duel.fight, duel.a, seize)
    assert duel.a.tally.attacks == 2


def test_exact_odds_do_not_keep_it_to_a_grab_that_they_leave_out():
    assert buckler.odds("knight", "vampire spawn").duel.wins[1] > 0.95


@pytest.mark.parametrize(
    ("name", "edition", "words"),
    [
        ("troll", "3.5", "rend"),
        ("gnoll", "5e", "rampage"),
        ("chimera", "5e", "only during a turn that it breathes"),
        ("gladiator", "5e", "plus sometimes prone (DC 15 str save negates)"),
        ("horned devil", "5e", "plus an infernal wound (DC 17 con save negates)"),
        ("gelatinous cube", "5e", "then restrained, 6d6 each turn (DC 12 str save escapes, repeated)"),
    ],
)
def test_a_stat_block_shows_what_features_and_steps_do(name, edition, words):
    lines = stat_block(read_side(name, edition)[0])
    assert any(words in text for _, text in takewhile(lambda line: line[0] != "Inferred", lines))


@pytest.mark.parametrize(
    ("name", "kind"), [("Iron Golem", "construct"), ("Knight of the Dragon", None), ("Skeletal Giant", None)]
)
def test_an_old_school_name_gives_a_type_only_where_it_is_plain(name, kind):
    (read,) = read_paste(f"{name}\nAC 3 [16], HD 5 (22hp), Att 1 x blow (2d6), THAC0 15 [+4], ML 9").creatures
    assert (read.name, read.type) == (name, kind)


@pytest.mark.parametrize(
    ("senses", "traits", "listed"), [("truesight 120 ft.", ("truesight 120",), 0), ("blindsight 18 m", (), 1)]
)
def test_a_sense_whose_range_cannot_be_read_stays_listed(senses, traits, listed):
    (read,) = read_paste(f"Name,AC,HP,Attack,Damage,Senses\nWatcher,18,60,+7,2d8+4,{senses}\n").creatures
    assert (read.traits, len(read.not_modelled)) == (traits, listed)


def test_a_gnoll_bites_on_after_dropping_a_foe(monster):
    duel = Scripted(monster("gnoll"), [pikeman("B", hp=1), pikeman("C")])
    duel.turn(duel.a, HIT, "damage 1d6 1", HIT, "damage 1d4 4")
    assert [each.hp for each in duel.fight.second.members] == [-2, 24]


def test_a_bugbear_hits_the_surprised_harder(monster):
    duel = Scripted(monster("bugbear"), hero(hp=99), surprised="second")
    assert duel.attack(HIT, "extra damage 2d6 7", "damage 2d8 2") == 11
    duel.turn(duel.b)
    assert duel.attack(HIT, "damage 2d8 2") == 4


def test_an_assassin_turns_a_hit_on_the_surprised_into_a_critical(imported):
    duel = Scripted(imported("assassin"), hero(hp=200), surprised="second")
    duel.a.acting = True
    rolls = "attack 2d20kh1 15", "extra damage 8d6 8", "damage 2d6 2", "damage 7d6 8", "save 1d20 20"
    assert duel.attack(*rolls) == 8 + 5 + 4


def test_an_invisible_stalker_is_invisible(imported):
    assert state(Scripted(imported("invisible stalker"), hero()).a) == {"invisible"}


def test_a_mephit_of_2024_bursts_as_it_dies(imported):
    duel = Scripted(pikeman("A", {"damage": "50"}), [imported("magma mephit", "2024"), pikeman("C")])
    duel.turn(duel.a, HIT, "damage 2d6 7", "save 1d20 1")
    assert duel.a.hp == 30 - 7


@pytest.mark.parametrize("name", ["frost giant", "troll", "black dragon", "wyvern", "gelatinous cube"])
def test_an_old_school_monster_is_of_its_type_however_it_came(imported, name):
    assert imported(name, "old-school").type == read_side(name, "old-school")[0].type


@pytest.mark.parametrize("name", ["giant rat", "centipede, giant", "sea serpent (lesser)"])
def test_giant_as_an_adjective_is_no_type(imported, name):
    assert imported(name, "old-school").type is None


def test_a_bonus_to_damage_adds_nothing_to_a_grab():
    prayer = {"on": "damage roll", "do": "damage += 1"}
    duel = Scripted(creature(attack=[{"name": "grab", "damage": "0"}, {"damage": "2"}], feature=prayer), hero())
    assert [duel.attack(HIT, attack=each) for each in (0, 1)] == [0, 3]


def test_a_formula_knows_an_immunity_that_an_edition_gives():
    bane = {"on": "damage roll", "if": 'other.immune("stunned")', "do": "damage += 5"}
    foes = [pikeman("B", edition="3.5", type="undead"), pikeman("C", edition="3.5")]
    duel = Scripted(pikeman(edition="3.5", feature=bane), foes)
    assert [duel.attack(HIT, "damage 1d10 1", on=each) for each in duel.fight.second.members] == [6, 1]


def test_diverted_damage_counts_as_dealt():
    soak = {"on": "about to be hurt", "do": "diverted = amount; amount = 0"}
    duel = Scripted(pikeman(), pikeman("B", feature=soak))
    assert (duel.attack(HIT, "damage 1d10 6"), duel.a.tally.dealt) == (0, 6)


def test_the_log_says_why_evasion_took_no_damage():
    blast = {"name": "blast", "damage": "10", "save": "dex", "dc": 10, "half": True}
    duel = Scripted(pikeman(action=blast), pikeman("B", traits="evasion"))
    duel.use("blast", "save 1d20 10")
    assert duel.b.hp == 30 and "B's evasion tells: it takes 0%, not 50%" in duel.text
