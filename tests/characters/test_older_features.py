"""The feats, class features and spells of 3.5 and B/X, with scripted dice; and building their characters."""

import pytest
from features.test_drivers_agree import assert_the_table_plays_as_narrated
from scripted import Scripted, afflict, creature, left, state
from table.seated import Seated

import buckler
from buckler.creatures.derived import routine
from buckler.errors import BucklerError
from buckler.lab.edits import edited
from buckler.library.builder import build_character
from buckler.library.levelling import levelled_up
from buckler.library.lookup import find
from buckler.library.progression import classes_of
from buckler.readers import read_paste
from buckler.table.views import master_view

SYSTEMS = ("classic", "orc", "weapon-class", "percentile")


def third(name="A", weapon="longsword", **keys):
    attack = {"name": weapon, "bonus": 10, "damage": "1d8+3"}
    return creature(name, **{"edition": "3.5", "class": "fighter", "level": 6, "attack": [attack], **keys})


def foe(name="B", **keys):
    return creature(name, **{"edition": "3.5", "ac": 15, **keys})


def built(name, level, **keys):
    return build_character(name, level, edition="3.5", **keys)


@pytest.mark.parametrize(("weapon", "more"), [("longsword", 3), ("greatsword", 6), ("bite", 3), ("dagger", 0)])
def test_power_attack_by_a_set_amount(weapon, more):
    duel = Scripted(third(weapon=weapon, traits="power attack 3"), foe())
    assert duel.attack("attack 1d20 7") == 0
    assert duel.attack("attack 1d20 8", "damage 1d8 1") == 4 + more


def test_power_attack_is_a_choice_and_is_not_made_on_a_hard_target():
    easy, hard = (Scripted(third(traits="power attack"), foe(ac=ac)) for ac in (5, 26))
    assert "power attack -6" in easy.turn(easy.a, "attack 1d20 1")
    easy.answers["power attack"] = "no"
    assert "power attack" not in easy.turn(easy.a, "attack 1d20 1") + hard.turn(hard.a, "attack 1d20 1")


@pytest.mark.parametrize(("feat", "killed"), [("cleave", 2), ("great cleave", 5)])
def test_cleave_swings_again_with_the_same_weapon(feat, killed):
    axe = {"name": "axe", "bonus": 5, "damage": "1d6"}
    duel = Scripted(third(traits=feat, attack=[third().attacks[0].written(), axe]), [foe(hp=1)] * 7)
    duel.turn(duel.a, "attack 1d20 1", *["attack 1d20 10", "damage 1d6 1"] * killed)
    assert duel.fight.second.up == 7 - killed


def test_cleave_does_not_reach_the_back_rank_or_follow_a_wound():
    duel = Scripted(third(traits="cleave"), [foe(hp=1), foe("Archer", rank="back"), foe("Guard")])
    assert "hits Guard" in duel.turn(duel.a, *["attack 1d20 10", "damage 1d8 1"] * 2)
    assert "attacks again" not in duel.turn(duel.a, "attack 1d20 10", "damage 1d8 1")


def test_dodge_counts_against_one_foe_once_it_has_acted():
    duel = Scripted(third(traits="dodge", ac=15), [foe(), foe("C")])
    other = duel.fight.second.members[1]
    assert duel.attack("attack 1d20 10", "damage 1d8 1", by=duel.b, on=duel.a)
    duel.turn(duel.a, "attack 1d20 1")
    assert not duel.attack("attack 1d20 10", by=duel.b, on=duel.a)
    assert duel.attack("attack 1d20 10", "damage 1d8 1", by=other, on=duel.a)


def test_combat_expertise_lasts_until_its_next_turn():
    duel = Scripted(third(traits="combat expertise 4", ac=15), foe())
    assert "misses" in duel.turn(duel.a, "attack 1d20 8")
    assert not duel.attack("attack 1d20 13", by=duel.b, on=duel.a)
    assert duel.attack("attack 1d20 14", "damage 1d8 1", by=duel.b, on=duel.a)


@pytest.mark.parametrize(("traits", "lost"), [("", 0), ("blind-fight", 4)])
def test_blind_fight_halves_the_miss_chance(traits, lost):
    duel = Scripted(third(traits=traits), foe())
    afflict(duel.a, "blinded")
    assert duel.attack("attack 1d20 10", "miss chance 1d100 26", *["damage 1d8 1"] * bool(lost)) == lost


def test_rage_gives_its_bonuses_and_then_fatigue():
    duel = Scripted(built("barbarian", 1).edited(traits="rage"), foe(hp=99))
    duel.turn(duel.a, "attack 1d20 10", "damage 1d12 1")  # +3 and 1d12+3, with 2 and 3 more
    assert (duel.b.hp, duel.a.temp_hp, duel.a.ac_bonus) == (92, 2, -2)
    for _ in range(6):
        duel.turn(duel.a, "attack 1d20 1")
    assert "fatigue" in duel.turn(duel.a, "attack 1d20 12")
    assert (duel.a.temp_hp, duel.a.ac_bonus) == (0, -1)


@pytest.mark.parametrize(("keys", "smites"), [({}, 0), ({"type": "beast"}, 1), ({"alignment": "neutral good"}, 1)])
def test_smite_evil_is_spent_only_on_the_evil_even_by_a_miss(keys, smites):
    duel = Scripted(built("paladin", 1).edited(traits="smite evil"), foe(**keys))
    duel.turn(duel.a, "attack 1d20 1")
    assert left(duel.a, "smites") == smites


def test_a_stunning_fist_is_one_attack_a_round():
    duel = Scripted(built("monk", 1).edited(traits="flurry of blows, stunning fist"), foe())
    duel.turn(duel.a, "attack 1d20 1", "attack 1d20 15", "damage 1d6 1")
    duel = Scripted(duel.a.creature, foe())
    duel.turn(duel.a, "attack 1d20 15", "damage 1d6 1", "save 1d20 2", "attack 1d20 1")
    assert "stunned" in state(duel.b)


@pytest.mark.parametrize(("level", "dice"), [(8, []), (9, ["extra damage 5d6 5"])])
def test_improved_uncanny_dodge_stops_a_rogue_who_is_not_four_levels_higher(level, dice):
    duel = Scripted([built("rogue", level), third()], built("barbarian", 5))
    duel.attack("attack 1d20 17", *dice, "damage 1d6 1")


def test_turning_takes_the_weakest_first_and_destroys_those_of_half_its_level():
    wight, ghoul, skeleton = (find(name, "3.5")[0] for name in ("wight", "ghoul", "skeleton"))
    duel = Scripted(built("cleric", 3), [wight, ghoul, skeleton])  # the ghoul resists as 4 Hit Dice
    duel.use("turn undead", "turn undead 1d20 12", "turn undead 2d6 2", on=list(duel.fight.second.members))
    for said in ("up to 4 Hit Dice", "6 Hit Dice in all", "Skeleton is destroyed", "Ghoul is under", "Wight is not"):
        assert said in duel.text


def test_backstab_doubles_damage_and_ignores_a_shield_on_the_unaware():
    thief = build_character("thief", 1, edition="old-school", weapons=["sword"], scores={"str": 13})
    duel = Scripted(thief, creature("B", edition="old-school", ac=15, shield=1))
    assert "misses" in duel.turn(duel.a, "attack 1d20 9")
    duel.use("slip behind", on=duel.a)
    duel.turn(duel.a, "attack 1d20 9", "damage 1d8 4")
    assert duel.b.hp == 30 - 2 * 5
    assert "misses" in duel.turn(duel.a, "attack 1d20 9")


@pytest.mark.parametrize(("edition", "attacks"), [("3.5", 3), ("old-school", 4)])
def test_haste_gives_one_more_attack_or_in_old_school_twice_as_many(edition, attacks):
    wizard = creature(edition=edition, level=5, spells=["haste"], slots=[0, 0, 1])
    duel = Scripted([wizard, creature("Two", edition=edition, attack={"damage": 1, "count": 2})], foe())
    hasted = duel.fight.first.members[1]
    duel.use("haste", on=hasted)
    for _ in range(2):
        duel.turn(hasted, *["attack 1d20 1"] * attacks)


@pytest.mark.parametrize("traits", ["flurry of blows", "flurry of blows, power attack 2, great cleave, dodge"])
def test_exact_odds_follow_an_attack_that_is_made_again(traits):
    monk, orc = built("monk", 3).edited(traits=traits), foe(hp=20)
    exact = buckler.odds(monk, orc)
    assert not exact.left_out
    assert exact.duel.wins[0] == pytest.approx(buckler.simulate(monk, orc, n=40_000, seed=1).wins[0], abs=0.01)


def test_two_weapons():
    def lines(character):
        return [f"{each.bonus:+} {each.damage}" for each in routine(character)]

    pair = {"weapons": ["longsword", "shortsword"], "scores": {"str": 14, "dex": 10}}
    assert lines(built("paladin", 1, **pair, options=["iron will", "toughness"])) == ["-1 1d8+2", "-5 1d6+1"]
    ranger = built("ranger", 6, **pair)  # masterwork, and Weapon Focus with the first
    assert (lines(ranger), ranger.rank) == (["+8 1d8+2", "+3 1d8+2", "+7 1d6+1", "+2 1d6+1"], "front")


@pytest.mark.parametrize(("rules", "roll"), [("weapon-class", "attack 1d20 2"), ("percentile", "attack 1d100 100")])
def test_systems_with_their_own_bonus_count_the_penalties_for_two_weapons(rules, roll):
    armed = edited(third(), "style", "second weapon")
    duel = Scripted(armed, foe(), rules)
    said = duel.turn(duel.a, roll, roll)
    wanted = ("[2] - 2 ", "[2] - 6 ") if rules == "weapon-class" else ("- 20 effects", "- 40 effects")
    assert all(each in said for each in wanted), said


def test_feats_come_with_what_they_need_or_say_what_is_lacking():
    assert {"power attack", "cleave", "great cleave"} <= {*built("cleric", 6, options=["Great Cleave"]).traits}
    for name, level, feat, why in [
        ("wizard", 20, "cleave", "power attack needs STR 13"),
        ("rogue", 9, "weapon specialization", "needs a fighter"),
        ("fighter", 7, "improved critical", r"base attack of \+8"),
    ]:
        with pytest.raises(BucklerError, match=why):
            built(name, level, options=[feat])
    with pytest.raises(BucklerError, match="no pick left"):
        built("cleric", 1, species="dwarf", options=["iron will", "toughness"])


def test_a_small_race_has_its_size_and_smaller_dice():
    halfling = built("fighter", 1, species="halfling", shield=False, weapons=["greatsword"])
    assert (halfling.ac, halfling.attacks[0].bonus, str(halfling.attacks[0].damage)) == (17, 4, "1d10+1")
    assert halfling.saves == {"fort": 5, "ref": 3, "will": 2}


@pytest.mark.parametrize(("edition", "name"), [("3.5", "wizard"), ("3.5", "fighter"), ("old-school", "magic-user")])
def test_levelling_up_keeps_to_the_tables(edition, name):
    character = build_character(name, 1, edition=edition)
    for _ in range(11):
        character = levelled_up(character)
    wanted = build_character(name, 12, edition=edition)
    assert [(each.hp, each.slots, each.saves, len(each.attacks)) for each in (character, wanted)] == [
        (wanted.hp, wanted.slots, wanted.saves, len(wanted.attacks))
    ] * 2


def test_names_of_old_school_characters():
    assert [each.name for each in find("party-7", "old-school")] == ["Fighter 7", "Cleric 7", "Thief 7", "Magic-User 7"]
    assert find("magic-user-12", "old-school")[0].level == 12
    assert find("elf-4")[0].edition == "old-school"
    with pytest.raises(BucklerError, match="highest level is 14"):
        find("fighter-15", "old-school")


BLOCK = """Raider, 6th-Level Ranger
Medium Humanoid (Human)
Hit Dice: 6d8 (30 hp)
Armor Class: 14 (+2 Dex, +2 leather), touch 12, flat-footed 12
Base Attack/Grapple: +6/+8
Full Attack: {attack}
Saves: Fort +5, Ref +7, Will +2
Abilities: Str 14, Dex 15, Con 10, Int 10, Wis 10, Cha 10
Feats: Power Attack, Rapid Shot, Weapon Focus (longbow), Improved Sunder
Alignment: Usually chaotic good
"""


@pytest.mark.parametrize(
    ("attack", "traits", "adjustments"),
    [
        ("Longbow +9/+4 ranged (1d8)", ("power attack", "rapid shot"), [0, -5]),
        ("Longbow +7/+7/+2 ranged (1d8)", ("power attack",), [0, 0, -5]),
        ("Longsword +6/+1 melee (1d8+2) and dagger +6 melee (1d4+1)", ("power attack", "rapid shot"), [-2, -7, -2]),
    ],
)
def test_a_blocks_feats_are_not_counted_twice(attack, traits, adjustments):
    (raider,) = read_paste(BLOCK.format(attack=attack)).creatures
    assert (raider.traits, [each.adjustment for each in routine(raider)]) == (traits, adjustments)
    assert (raider.not_modelled, raider.alignment) == (("trait: Feats (Improved Sunder)",), "chaotic good")


@pytest.mark.parametrize("system", SYSTEMS)
@pytest.mark.parametrize("edition", ["3.5", "old-school"])
def test_every_class_in_every_driver(edition, system):
    foes, classes = (
        [*find("troll", edition), *find("wight", edition) * 3, *find("orc", edition) * 4],
        classes_of(edition),
    )
    for level in (2, 8, 20):
        party = [build_character(each, min(level, classes[each].highest_level), edition=edition) for each in classes]
        played = buckler.narrate(party, foes, system, seed=level)
        simulated = buckler.simulate(party, foes, system, n=1, seed=level)
        assert [each.hp_left for each in simulated.creatures] == [max(0, each.hp) for each in played.fighters]
    few = [build_character(each, 6, edition=edition) for each in list(classes)[SYSTEMS.index(system) :: 4]]
    assert any(assert_the_table_plays_as_narrated(few, foes[5:7], system, seed) for seed in range(3))


def test_the_board_offers_a_counter_for_power_attack_and_a_move_for_backstab():
    table = Seated([built("fighter", 6), *find("thief-2", "old-school")], find("ogre", "3.5"))
    table.do("begin")
    fighter, thief, _ = master_view(table.campaign)["seats"]
    assert [(each["left"], each["full"]) for each in fighter["budgets"] if each["name"] == "power attack"] == [(0, 6)]
    assert "slip behind" in [move["name"] for move in thief["moves"]]
