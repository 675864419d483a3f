"""Old-school blocks in each layout. The creatures are invented."""

import pytest
from readers.older_samples import FIFTH, LATER, OLD_SCHOOL, PARAGRAPHS, PASTES, SRD, blows, one

from buckler.creatures import Creature
from buckler.errors import BucklerError
from buckler.readers.old_school import from_fields, read_record, read_text


@pytest.fixture(scope="module")
def book():
    reading = read_text(OLD_SCHOOL)
    assert not reading.refused
    return {creature.name: creature for creature in reading.creatures}


def test_the_sample_pastes():
    hound = one(read_text, (PASTES / "one-line.txt").read_text("utf-8"))
    assert (hound.name, hound.edition, hound.hp, hound.ac, hound.morale) == ("Barrow Hound", "old-school", 14, 13, 9)
    assert (hound.hit_dice, hound.hit_dice_plus, blows(hound)) == (3, 1, ["1 bite +3 2d4+2"])
    lurker = one(read_text, (PASTES / "one-line-ranges.txt").read_text("utf-8"))
    assert (lurker.name, lurker.hp, lurker.ac) == ("Quarry Lurker", 23, 15)
    assert blows(lurker) == ["2 attack +4 1d4", "1 attack +4 2d6"]


def test_each_game_s_layout(book):
    assert {name: (c.hp, c.ac, blows(c)) for name, c in book.items()} == {
        "Grave Hound": (13, 13, ["1 bite +3 1d6"]),
        "Owl Ape": (22, 14, ["2 claw +4 1d8", "1 bite +4 1d8", "1 hug +4 2d8"]),
        "Pit Lizard": (14, 14, ["2 claw +3 1d4", "1 bite +3 1d8"]),
        "Crag Beast": (24, 20, ["2 attack +5 1d6", "1 attack +5 2d6"]),
        "Mud Crab": (13, 17, ["2 pincer +2 2d6"]),
        "Sewer Drake": (27, 16, ["2 claw +5 1d4", "1 bite +5 2d8"]),
        "Rat King": (2, 12, ["1 bite +0 1d3"]),
        "Bone Ox": (19, 14, ["2 attack +4 1d6"]),
    }


def test_abilities_are_modelled_or_named(book):
    hound, beast = book["Grave Hound"], book["Crag Beast"]
    assert hound.attacks[0].riders[0].conditions == ("paralysed",)
    assert ("nonmagical slashing" in hound.immune, hound.overcome_by) == (True, ("silver",))
    assert hound.not_modelled == ("trait: +2 to hit at night",)
    assert set(beast.not_modelled) == {"trait: Magic resistance 25%", "trait: Hug"}
    assert [len(attack.riders) for attack in book["Pit Lizard"].attacks] == [0, 1]
    assert "action: Breath weapon" in book["Sewer Drake"].not_modelled  # it gives no damage
    assert book["Sewer Drake"].no_effect == ("Infravision",)


@pytest.mark.parametrize(
    ("figures", "ac", "why"),
    [
        ("AC 7", 12, "descending"),
        ("AC –2", 21, "descending"),
        ("AC 10, THAC0 19", 9, "descending"),
        ("AC 10, AB +1", 10, "ascending"),
        ("AC 15, Save 14", 15, "ascending"),
        ("AC 15, Sv F2", 14, "Basic Fantasy"),
        ("AC 14 (11), Save As: Fighter: 1", 13, "Basic Fantasy"),
        ("AC 4[15], Sv F2", 15, ""),
        ("AC 15 [4]", 15, ""),
        ("AC 7 (12)", 12, ""),
        ("AAC 9", 9, ""),
    ],
)
def test_which_way_armor_class_runs(figures, ac, why):
    creature = one(read_text, f"Thing: HD 2, {figures}, Att 1 x bite (1d6)")
    assert creature.ac == ac
    assert why in creature.inferred["ac"] if why else "ac" not in creature.inferred


@pytest.mark.parametrize(
    ("figures", "hp", "hit_dice"),
    [
        ("HD 1-1", 3, 1),
        ("HD ½ (2hp)", 2, 0.5),
        ("HD 1d4 hp", 2, 0.5),
        ("HD 1-4 hp", 2, 0.5),
        ("HD 1hp", 1, 0.25),
        ("HD 45 hit points", 45, 10),
        ("HD 3+1 (hp 17)", 17, 3),
        ("HD 5 to 12 (8hp per HD)", 40, 5),
        ("HD 2**; hp 7, 9, 11", 9, 2),
    ],
)
def test_hit_dice(figures, hp, hit_dice):
    creature = one(read_text, f"Thing: AC 7; {figures}; Att 1 x bite (1d6)")
    assert (creature.hp, creature.hit_dice) == (hp, hit_dice)


@pytest.mark.parametrize(
    ("figures", "expected"),
    [
        ("Att 1 × kick (1d4) or 1 × bite (1d3)", ["1 kick +1 1d4", "0 bite +1 1d3"]),
        ("Att 1 × talons or beak (1d2)", ["1 talons or beak +1 1d2"]),
        ("Att 1 × weapon (1d6+1 or by weapon + 1)", ["1 weapon +1 1d6+1"]),
        ("Atk bite +5 (1d8), 2 claws +3 (1d3)", ["1 bite +5 1d8", "2 claw +3 1d3"]),
        ("Atk +1 sword (1d8+1)", ["1 +1 sword +1 1d8+1"]),
        ("att 1 claw 1d6", ["1 claw +1 1d6"]),
        ("#AT 1; D 1-8 (sword) or 1-6 (bow)", ["1 sword +1 1d8", "0 bow +1 1d6"]),
        ("#AT 2; D 2-7 each", ["2 attack +1 1d6+1"]),
        ("#AT 1; D 2-8 (2d4) or by weapon", ["1 attack +1 2d4"]),
        ("#At 2 claws/1 weapon, Dam 1d4/1d4/1d6 or by weapon", ["2 claw +1 1d4", "1 weapon +1 1d6"]),
        ("#AT 2 claws, 1 bite; Dmg 1d3 x2, 1d6", ["2 claw +1 1d3", "1 bite +1 1d6"]),
        ("#AT 2 claws, 1 bite or breath, 1 tail; Dmg 1d4 claw, 2d6 bite or breath, 1d8 tail",
         ["2 claw +1 1d4", "1 bite +1 2d6", "1 tail +1 1d8"]),
        ("#AT 1 bite; DAM 1d3 + 5% disease", ["1 bite +1 1d3"]),
        ("#AT 1 touch; Dmg energy drain (1 level)", ["1 touch +1 0"]),
        ("Dmg 1d10", ["1 attack +1 1d10"]),
        ("Att None", []),
    ],
)  # fmt: skip
def test_attacks(figures, expected):
    assert blows(one(read_text, f"Thing: AC 7; HD 2; THAC0 18; {figures}; ML 7")) == expected


@pytest.mark.parametrize(
    ("figures", "saves"),
    [
        ("SV D8 W9 P10 B10 S12 (8)", [8, 9, 10, 10, 12]),
        ("Save F4", [10, 11, 12, 13, 14]),
        ("Save As: Magic-User: 6", [11, 12, 11, 14, 12]),
        ("Save NM", [14, 15, 16, 17, 18]),
        ("Save 13", [13] * 5),
    ],
)
def test_saves(figures, saves):
    assert list(one(read_text, f"Thing: AC 7, HD 2, Dmg 1d6, {figures}, ML 8").saves.values()) == saves


def test_several_creatures_in_a_paragraph_of_an_adventure():
    guards, wolf = read_text(
        '12. GUARD ROOM. Here are 4 hobgoblins (AC 6; MV 9"; HD 1+1; hp 7, 6, 5, 6; #AT 1; D 1-8) and a dire wolf\n'
        '(AC 5; MV 18"; HD 3+3; hp 20; #AT 1; D 2-8). They attack at once.'
    ).creatures
    assert (guards.name, guards.hp, guards.ac, blows(guards)) == ("Hobgoblins", 6, 13, ["1 attack +1 1d8"])
    assert (wolf.name, wolf.hp, wolf.ac, blows(wolf)) == ("Dire wolf", 20, 14, ["1 attack +3 2d4"])


@pytest.mark.parametrize("name", ["Attack Dog: ", "Attack Dog\n", "**ATTACK DOG** (", "\x1b[32mAttack Dog\x1b[0m ["])
def test_a_name_that_starts_like_a_label(name):
    dog = one(read_text, f"{name}AC 7, HD 2, THAC0 18, Att 1 x bite (1d6)")
    assert (dog.name, blows(dog)) == ("Attack Dog", ["1 bite +1 1d6"])


def test_a_basic_fantasy_table_of_two_sizes():
    giant, huge = read_text(
        "## Ant\n\n|  | Giant | Huge |\n|--|--|--|\n| Armor Class: | 17 (m) | 15 |\n| Hit Dice: | 4 | 2 |\n"
        "| No. of Attacks: | - 1 bite - | |\n| Damage: | 2d6 | 1d10 |\n| Save As: | Fighter: 4 | Fighter: 2 |"
    ).creatures
    assert (giant.name, giant.ac, blows(giant), len(giant.immune)) == ("Ant, Giant", 16, ["1 bite +3 2d6"], 3)
    assert (huge.name, huge.ac, blows(huge), huge.immune) == ("Ant, Huge", 14, ["1 bite +1 1d10"], ())


def test_a_character():
    oda = one(
        read_text,
        "Oda (AC 4 (chain mail & shield); C3; hp 14; #AT 1; D 1d6+1 (mace); ML 10; S 13, I 9, W 16, D 7, C 12, Ch 11)",
    )
    assert (oda.class_, oda.level, oda.armor, oda.shield, oda.ac) == ("cleric", 3, "chain mail", 1, 15)
    assert (oda.strength, oda.dexterity, oda.charisma, oda.saves["death"]) == (13, 7, 11, 11)


def test_one_block_for_several_sizes():
    text = "Gust\nAC 2 [17] / 0 [19], HD 8 / 12* (36 / 54hp), Att 1 × blow (1d8 / 2d8), THAC0 12 [+7] / 10 [+9]"
    assert [(c.name, c.ac, c.hp, blows(c)) for c in read_text(text).creatures] == [
        ("Gust (8 HD)", 17, 36, ["1 blow +7 1d8"]),
        ("Gust (12 HD)", 19, 54, ["1 blow +9 2d8"]),
    ]


def test_breath_and_regeneration():
    cat = one(read_text, "Cat: AC 4; HD 4; D 1-6; SA breath (3d6 fire, 2/day), regenerates 2 hp/round; SV 13")
    [breath] = cat.actions
    assert (str(breath.damage), breath.damage_type, breath.uses, breath.save) == ("3d6", "fire", 2, "breath")
    assert breath.breath and breath.half
    assert (cat.regeneration.amount, cat.not_modelled) == (2, ())


@pytest.mark.parametrize(
    ("figures", "cause"),
    [
        ("AC special, HD 2, Att 1 x bite (1d6), ML 7", "AC: 'special' is not a number"),
        ("AC 5 [17], HD 2, Att 1 x bite (1d6)", "add up to 19"),
        ("AC 5, HD 2, #AT 2 claws/1 bite/1 tail, D 1d4/1d6", "do not pair up"),
        ("AC 5, HD 2, Att 1 x bite, ML 7", "no damage"),
    ],
)
def test_a_broken_block_is_named_while_the_rest_are_read(figures, cause):
    reading = read_text(f"Rat: AC 7, HD 1, D 1-3\nThing: {figures}\nBat: AC 6, HD 1, D 1-2")
    assert [creature.name for creature in reading.creatures] == ["Rat", "Bat"]
    [refusal] = reading.refused
    assert (refusal.name, refusal.line) == ("Thing", 2)
    assert cause in refusal.reason


@pytest.mark.parametrize("text", [SRD, LATER, PARAGRAPHS, FIFTH, "", "Barding gives AC 5 to a horse of 3 HD or more."])
def test_other_text_is_left_alone(text):
    reading = read_text(text)
    assert (reading.creatures, reading.refused) == ([], [])


def test_labelled_fields():
    cells = {"AC": 5.0, "Hit Dice": "4+1", "hp": None, "# Attacks": 2, "Damage": "1-6/1-6", "THAC0": 15, "Notes": "x"}
    ox = from_fields("Ox", cells | {"Save As": "F2", "Morale": 12})
    assert (ox.ac, ox.hp, ox.morale, ox.saves["breath"], blows(ox)) == (14, 19, 12, 15, ["2 attack +4 1d6"])
    with pytest.raises(BucklerError, match="AC: this is missing"):
        from_fields("Ox", {"HD": 2})


def test_a_basic_fantasy_record_keeps_its_odds_on_our_scale():
    record = {"name": "Imp", "layout": "BFRPG", "ac": "5 [14]", "hit_dice": "2*", "hp": 9, "thaco": "18 [+2]"}
    imp = read_record(record | {"attack": "2 claws", "damage": "1d4 claw", "jds": [12, 13, 14, 15, 17], "moral": "7"})
    assert (imp.ac, imp.morale, imp.saves["spells"], blows(imp)) == (13, 7, 17, ["2 claw +1 1d4"])
    assert read_record(imp.written()) is None
    assert Creature.read(imp.written()) == imp


@pytest.mark.parametrize(("text", "dice"), [("one experience level", "1d8"), ("two levels", "2d8")])
def test_energy_drain_takes_a_hit_die_for_each_level(text, dice):
    line = "Shade\nAC 5 [14], HD 3, Att 1 x touch (energy drain), THAC0 17 [+2], ML 12\n"
    shade = one(read_text, f"{line}Energy drain: Its victim loses {text}.")
    assert [(str(rider.damage), rider.drain) for rider in shade.attacks[0].riders] == [(dice, True)]
    assert "death at level 0" in str(shade.not_modelled)


def test_what_it_is_immune_to_does_not_stop_it_regenerating():
    line = "Beetle: HD 3; AC 4[15]; Atk bite (2d4); Save 14; Special: immune to fire, regenerates 2 hp/round."
    assert one(read_text, line).regeneration.stopped_by == ()
