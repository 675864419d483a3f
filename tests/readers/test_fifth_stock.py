"""Stock phrases, on the real monsters that have them, with scripted dice."""

import json
from functools import cache

import pytest
from scripted import Scripted, hero, pikeman, state

import buckler
from buckler.fight.budget import legal_moves
from buckler.fight.dying import heal
from buckler.fight.turns import start_turn
from buckler.readers import read_paste
from buckler.readers.fifth import read_record

HIT, MISS, FAILS = "attack 1d20 19", "attack 1d20 1", "save 1d20 1"
SRD = "5e-database/2014/5e-SRD-Monsters.json"
load = cache(buckler.load)


@pytest.fixture
def srd(data):
    return {monster.name: monster for monster in load(data / SRD)}


def gaps_of(monster):
    return [gap for gap in monster.not_modelled if gap.startswith(("action", "bonus action", "legendary"))]


def test_95_percent_of_the_srd_have_every_action_modelled(srd):
    assert sum(not gaps_of(monster) for monster in srd.values()) >= 0.95 * len(srd) > 300


def test_an_infernal_wound_grows_with_each_hit_and_closes_with_healing(srd):
    duel = Scripted(srd["Bearded Devil"], hero(hp=99))
    glaive = [attack.name for attack in duel.a.form.routine.attacks].index("Glaive")
    duel.attack(HIT, "damage 1d10 1", FAILS, attack=glaive)
    duel.attack(HIT, "damage 1d10 1", "save 1d20 20", attack=glaive)
    with duel.dice("damage 2d10 11"):
        start_turn(duel.fight, duel.b)
    heal(duel.fight, duel.b, 1)
    start_turn(duel.fight, duel.b)
    assert duel.b.hp == 99 - 4 - 4 - 11 + 1


def test_a_shadow_weakens_and_then_kills(srd):
    duel = Scripted(srd["Shadow"], hero(hp=99, str=8, dex=8))
    duel.attack(HIT, "damage 2d6 2", "lost Strength 1d4 4")
    assert duel.attack("attack 1d20 8", by=duel.b, on=duel.a) == 0  # 8 + 5 - 2 against 12
    duel.attack(HIT, "damage 2d6 2", "lost Strength 1d4 4")
    assert state(duel.b) == {"dead"}


@pytest.mark.parametrize(("armor", "lost"), [("chain mail", 1), ("+1 chain mail", 0), ("leather", 0)])
def test_an_ooze_corrodes_only_plain_metal(srd, armor, lost):
    duel = Scripted(srd["Gray Ooze"], hero(armor=armor))
    duel.attack(HIT, "extra damage 2d6 2", "damage 1d6 1")
    assert duel.b.ac_bonus == -lost


def test_the_enslaved_attack_their_friends(srd):
    duel = Scripted(srd["Aboleth"], [hero(), hero("Friend")])
    duel.use("Enslave", FAILS)
    with duel.dice(HIT, "damage 1d10 6"):
        start_turn(duel.fight, duel.b)
    assert "Friend takes 6" in duel.text
    assert duel.a.hp == duel.a.max_hp


@pytest.mark.parametrize(("size", "swallowed"), [("small", True), ("medium", False)])
def test_a_frog_swallows_only_the_small(srd, size, swallowed):
    duel = Scripted(srd["Giant Frog"], hero(size=size))
    duel.attack(HIT, "damage 1d6 1")
    duel.use("Swallow", "attack 2d20kh1 19", "damage 1d6 1")
    assert ("swallowed" in state(duel.b)) == swallowed


def test_a_breath_in_place_of_an_attack_leaves_the_others(srd):
    duel = Scripted(srd["Chimera"], hero(hp=99))
    assert "Fire Breath" in duel.turn(duel.a, "damage 7d8 7", FAILS, MISS, MISS)
    duel.next_round()
    assert "Fire Breath" not in duel.turn(duel.a, "recharge 1d6 1", MISS, MISS, MISS).split("\n", 1)[1]


def test_a_spell_beside_attacks_spends_the_spells_own_use(srd):
    duel = Scripted(srd["Glabrezu"], hero(hp=99))
    duel.a.acting = True
    duel.use("power word stun (Multiattack with a spell)")
    moves = [move.action.name for move in legal_moves(duel.a)]
    assert "stunned" in state(duel.b)
    assert "The rest of Multiattack with a spell" in moves
    assert not [name for name in moves if name.startswith("power word stun")]


def test_the_roars_come_in_order(srd):
    duel = Scripted(srd["Androsphinx"], hero(hp=99))
    duel.a.acting = True
    for name, rolls in (("Roar", [FAILS]), ("Second Roar", [FAILS]), ("Third Roar", ["damage 8d10 8", FAILS])):
        assert [move.action.name for move in legal_moves(duel.a) if "Roar" in move.action.name] == [name]
        duel.use(name, *rolls)


def test_a_teleport_is_used_only_to_get_free(srd):
    duel = Scripted(pikeman(pike={"rider": {"conditions": "restrained"}}), srd["Gynosphinx"])
    duel.attack(HIT, "damage 1d10 1")
    duel.use("Teleport", by=duel.b, on=duel.b)
    assert not state(duel.b)


@pytest.mark.parametrize(
    ("name", "before", "after", "gap"),
    [
        ("Balor", "The balor magically teleports", "If it is raining, the balor magically teleports", "Teleport"),
        (
            "Sea Hag",
            "drop to 0 hit points.",
            "drop to 0 hit points. It also turns blue.",
            "(in part: it also turns blue)",
        ),
        ("Clay Golem", "use its slam attack", "use its kick attack", "action: Haste"),
        ("Salamander", "the target is grappled (escape DC 14)", "the target is annoyed", "can automatically hit"),
    ],
)
def test_a_phrase_among_other_words_is_not_taken_for_the_whole(data, name, before, after, gap):
    record = next(each for each in json.loads((data / SRD).read_text("utf-8")) if each["name"] == name)
    assert before in json.dumps(record)
    assert gap in " ".join(gaps_of(read_record(json.loads(json.dumps(record).replace(before, after)))))


@pytest.fixture
def newer(data):
    return {monster.name: monster for monster in load(data / "spreadsheet-srd52/monsters-DERIVED.csv")}


def test_a_legendary_spell_is_cast_at_its_level_and_once_a_round(newer):
    duel = Scripted(newer["Ancient Red Dragon"], hero(hp=999))
    duel.use("scorching ray (Fiery Rays)", *[MISS] * 4)
    assert "scorching ray (Fiery Rays)" not in [move.action.name for move in legal_moves(duel.a)]
    start_turn(duel.fight, duel.a)
    duel.a.acting = False
    assert "scorching ray (Fiery Rays)" in [move.action.name for move in legal_moves(duel.a)]


def test_a_paralysing_breath_takes_two_failures(newer):
    duel = Scripted(newer["Silver Dragon Wyrmling"], hero())
    duel.use("Paralyzing Breath", FAILS)
    assert state(duel.b) == {"incapacitated"}
    duel.turn(duel.b, FAILS)
    assert "paralysed" in state(duel.b)
    duel.turn(duel.b, "save 1d20 20")
    assert not state(duel.b)


def test_a_mage_can_shield_itself(newer):
    duel = Scripted(pikeman(), newer["Mage"])
    assert duel.attack("attack 1d20 12") == 0


@pytest.mark.parametrize(
    ("hit", "applied"),
    [
        ("7 (1d8 + 3) Fire damage", True),
        ("7 (1d8 + 3) Fire damage. If the moon is full, it takes 2 (1d4) Cold damage", False),
        ("7 (1d8 + 3) Fire damage. Wisdom Saving Throw: DC 12. Failure: 2 (1d4) Cold damage", False),
    ],
)
def test_a_phrase_that_may_hang_on_something_is_not_applied(hit, applied):
    penalty = "the target takes a -2 penalty to AC until the end of its next turn"
    text = f"Melee Attack Roll: +5, reach 5 ft. Hit: {hit}, and {penalty}."
    (monster,) = read_paste(f"Biter\nMedium Beast\nAC 12\nHP 9\nActions\nBite. {text}").creatures
    assert any(rider.ac_bonus == -2 for rider in monster.attacks[0].riders) == applied
    assert bool(gaps_of(monster)) != applied
