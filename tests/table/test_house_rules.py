"""Each bundled house rule asks the right person for the right dice."""

import pytest
from scripted import creature
from table.seated import Seated, hero

from buckler.dice import parse_dice
from buckler.errors import BucklerError
from buckler.rulesets import load_rules
from buckler.table import Campaign, odds
from buckler.table.asking import read_faces
from buckler.table.views import master_view

SWORD = [{"name": "longsword", "bonus": 5, "damage": "1d8+3"}]
KNIGHT = hero(armor="chain mail", shield=2, hp=30, ac=18, str=16, con=14, attack=SWORD)
OGRE = creature("Ogre", hp=59, ac=11, hit_dice=4, attack=[{"name": "greatclub", "bonus": 6, "damage": "2d8+4"}])
ATTACK, DAMAGE = "Ogre, attack 1d20: 12", "Ogre, damage 2d8: 3 4"


def seated(rules, party=(KNIGHT,), foes=(OGRE,), **keys):
    table = Seated(party, foes, rules, typed=True, **keys)
    table.do("begin")
    return table


@pytest.mark.parametrize(
    ("rules", "answers", "lost"),
    [
        ("armor-dr", ["Ogre, attack 1d20: 9", DAMAGE], 8),
        ("armor-dr", ["Ogre, attack 1d20: 8"], 0),
        ("bell-curve", ["Ogre, attack 3d6: 4 4 4", DAMAGE], 11),
        ("bell-curve", ["Ogre, attack 3d6: 16", "Ogre, damage 4d8: 10"], 14),
        ("max-criticals", ["Ogre, attack 1d20: 20", DAMAGE], 27),
        ("exploding-damage", [ATTACK, "Ogre, damage 2d8!: 8 2", "Ogre, damage 1d8: 8", "Ogre, damage 1d8: 1"], 23),
        ("exploding-damage", [ATTACK, "Ogre, damage 2d8!: 8 2 5"], 19),
        ("exploding-damage", [ATTACK, "Ogre, damage 2d8!: 21"], 25),
        ("splintered-shields", [ATTACK, DAMAGE, "Aldric, splinter the shield: yes"], 0),
        ("splintered-shields", [ATTACK, DAMAGE, "Aldric, splinter the shield: no"], 11),
        ("auto-hit", [DAMAGE], 8),
        ("active-defence", ["Aldric, defence 1d20: 10", ATTACK, DAMAGE], 11),
        ("active-defence", ["Aldric, defence 1d20: 11", ATTACK], 0),
        ("class-defence", [ATTACK], 0),
        ("players-roll", ["Aldric, defence 1d20: 9", DAMAGE], 11),
        ("players-roll", ["Aldric, defence 1d20: 10"], 0),
        ("players-roll", ["Aldric, defence 1d20: 1", "Ogre, damage 4d8: 10"], 14),
        ("target-20", ["Ogre, attack 1d20: 14"], 0),
        ("target-20", ["Ogre, attack 1d20: 15", DAMAGE], 11),
        ("active-defence+bell-curve", ["Ogre, attack 3d6: 12", "Aldric, defence 1d20: 10", DAMAGE], 11),
    ],
)
def test_a_monsters_attack(rules, answers, lost):
    table = seated(rules)
    table.attack("Ogre", "Aldric", *answers)
    assert table["Aldric"].hp == 30 - lost


@pytest.mark.parametrize(
    ("rules", "answers", "lost"),
    [
        ("miss-damage", ["Aldric, attack 1d20: 2"], 3),
        ("miss-damage", ["Aldric, attack 1d20: 1"], 0),
        ("players-roll", ["Aldric, attack 1d20: 6", "Aldric, damage 1d8: 4"], 7),
        ("weapon-vs-armor", ["Aldric, attack 1d20: 5", "Aldric, damage 1d8: 4"], 7),
        ("flanking", ["Aldric, attack 2d20kh1: 1 6", "Aldric, damage 1d8: 4"], 7),
        ("escalation", ["Aldric, attack 1d20: 5"], 0),
    ],
)
def test_a_characters_attack(rules, answers, lost):
    table = seated(rules, party=(KNIGHT, hero("Bea")))
    table.attack("Aldric", "Ogre", *answers)
    assert table["Ogre"].hp == 59 - lost


def test_escalation_follows_the_round():
    table = seated("escalation")
    table.turns(2)
    table.attack("Aldric", "Ogre", "Aldric, attack 1d20: 5", "Aldric, damage 1d8: 4")
    assert table["Ogre"].hp == 52


def test_a_critical_comes_off_wounds_and_the_last_one_drops():
    table = seated("vitality")
    table.attack("Ogre", "Aldric", "Ogre, attack 1d20: 20", DAMAGE)
    assert (table["Aldric"].hp, table["Aldric"].counters[0].left, table["Aldric"].status) == (30, 3, 0)
    table.attack("Ogre", "Aldric", "Ogre, attack 1d20: 20", DAMAGE)
    assert table["Aldric"].status


def test_the_confirming_roll_of_3_5_follows_the_rule():
    ogre = OGRE.edited(edition="3.5")
    threat = ["Ogre, attack 3d6: 17", "Ogre, confirmation 3d6: 12", "Ogre, damage 4d8: 10"]
    seated("bell-curve", foes=[ogre]).attack("Ogre", "Aldric", *threat)
    threat = ["Aldric, defence 1d20: 1", "Aldric, defence against the threat 1d20: 10", DAMAGE]
    seated("players-roll", foes=[ogre]).attack("Ogre", "Aldric", *threat)


def test_the_prompt_says_how_the_dice_go():
    table = seated("exploding-damage")
    table.attack("Ogre", "Aldric")
    table.campaign.answer("15")
    assert master_view(table.campaign)["prompt"]["title"] == "Ogre rolls exploding 2d8 for damage"


def test_bucklers_own_dice_explode_too():
    dagger = creature("Imp", attack=[{"name": "sting", "bonus": 30, "damage": "5d2"}])
    table = Seated([hero(hp=1000)], [dagger], "exploding-damage")
    table.do("begin")
    table.attack("Imp", "Aldric")
    assert "2+" in table.text and 1000 - table["Aldric"].hp == int(table.text.split("amage ")[1].split(":")[0])


@pytest.mark.parametrize(
    ("text", "dice"),
    [("16", "1d8!"), ("3 4", "1d8!"), ("9 1", "2d8!"), ("3", "2d6r1"), ("13", "2d6ro1"), ("1 2", "3d6!")],
)
def test_an_impossible_throw_is_refused(text, dice):
    with pytest.raises(BucklerError):
        read_faces(text, parse_dice(dice).pools[0])


def test_what_an_attack_needs_is_not_shown_when_the_defender_rolls_for_it():
    assert odds.grids(seated("armor-dr").campaign.live)[1]["rows"][0]["cells"] == ["9"]
    assert odds.grids(seated("active-defence").campaign.live) == []


def test_a_campaign_keeps_its_rules_when_their_files_are_gone(tmp_path):
    (chart := tmp_path / "chart.csv").write_text("Level,Bonus\n1,1\n3,7")
    (file := tmp_path / "mine.toml").write_text(
        'table.skill = "chart.csv"\nsetting.more = 1\nfeature = { on = "attack", do = "bonus += skill[level] + more" }'
    )
    table = seated(f"{file}+exploding-damage", path=None, more=2)
    fingerprint, path = load_rules(f"{file}+exploding-damage", {"more": 2}).fingerprint, table.campaign.path
    file.unlink(), chart.unlink()
    table.campaign.close()
    table.campaign = Campaign.open(path)
    assert table.campaign.live.rules.fingerprint == fingerprint
    table.attack("Aldric", "Ogre", "Aldric, attack 1d20: 2", "Aldric, damage 1d8!: 4")
    assert "+ 14 = 16" in table.text
