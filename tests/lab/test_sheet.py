"""The sheet, read as a table would read it, against the posts and against what the engine rolls."""

import html
import re
from itertools import pairwise
from typing import get_args

import pytest

from buckler import library
from buckler.creatures import Creature
from buckler.creatures.terms import EDITIONS
from buckler.lab.sheet import reference_sheet, rules_in_force
from buckler.lab.sheet_example import duellists, worked_example
from buckler.lab.sheet_tables import tables_in_force
from buckler.play import play_day
from buckler.rulesets import SYSTEM_NAMES, load_rules, preset_names, read_rules
from buckler.setup import set_up_fight
from buckler.systems.sheet import Stage


def words(rules, edition="5e"):
    return " ".join(each.text for each in rules_in_force(rules, edition))


def table(rules, heading):
    """By row and column, with ranges spelt out."""
    header, *rows = next(grid for grid in tables_in_force(rules) if grid[0][0].startswith(heading))
    found = {}
    for label, *cells in rows:
        span = re.fullmatch(r"([+-]?\d+)(?: to ([+-]?\d+))?", label)
        for key in range(int(span[1]), int(span[2] or span[1]) + 1) if span else [label]:
            found[key] = dict(zip(header[1:], cells, strict=True))
    return found


def rolled(rules, first, second, pattern, fights=12):
    """What the engine's logs say."""
    logs = (str(play_day(set_up_fight([first], [second], rules), seed)) for seed in range(fights))
    found = [match for log in logs for match in re.findall(pattern, log)]
    assert found, pattern
    return found


def number(term):
    return int(term.replace(" ", "") or 0)


def test_sheets_hold_the_posts_tables():
    classic, orc, weapon_class, percentile = map(load_rules, SYSTEM_NAMES)
    assert table(classic, "Suit")["full plate"] == {"Bonus": "+8", "Most DEX": "+0"}
    assert table(orc, "Suit")["full plate"] == {"Dice": "8d10", "Free": "16", "Durability": "320", "DC": "18"}
    assert list(table(weapon_class, "Weapon")["dagger class"].values()) == ["20", "16", "12", "9"]
    assert table(percentile, "Damage")[8]["6"] == "8"  # the post's fighter: 5 + 3 against AC 6


@pytest.mark.parametrize(
    "changes", [{}, {"parry_percent": 150, "parry_bonus": -3, "block_bonus": 4, "armor_percent": 70}]
)
def test_orc_rolls_what_its_sheet_says(changes):
    rules, (knight, brute) = load_rules("orc-balanced", changes | {"natural_armor": "dice"}), duellists("5e")
    parry = number(table(rules, "Attack bonus")[6]["Parry"])
    assert {*map(number, rolled(rules, knight, brute, r"Brute (?:parries|fails to parry): d20 \[\d+\](.*?) ="))} == {
        parry
    }
    block = 3 + 2 + number(re.search(r"the shield's bonus(.*?)\.", words(rules))[1])
    assert {*map(number, rolled(rules, knight, brute, r"Knight (?:blocks|fails to block): d20 \[\d+\](.*?) ="))} == {
        block
    }
    suit, hide = table(rules, "Suit")["chain mail"], table(rules, "Natural armor")[3]
    armor = rolled(rules, knight, brute, r"armor absorbs \d+: (\w+) .* of (\d+)")
    assert set(armor) == {(suit["Dice"].removeprefix("1"), suit["Durability"])}
    assert set(rolled(rules, knight, brute, r"hide absorbs \d+: (\w+) ")) == {hide["Dice"].removeprefix("1")}


def test_the_terminal_shows_final_numbers(cli):
    out = " ".join(cli("rules", "orc-balanced")[1].split())
    assert "a quarter of the best melee attack bonus (rounded down)" in out and "+8 to +11 +2" in out
    assert "full plate 2d8 160" in out and "up to half the blow" in out and "8d10" not in out and "320" not in out


def test_the_percentile_sheet_gives_an_ogres_chance_and_damage():
    rules, (fighter,), (ogre,) = load_rules("percentile"), library.find("fighter-5"), library.find("ogre")
    shield, suit = table(rules, "Shield")["medium steel"], table(rules, "Suit")[fighter.worn.suit.name]
    weights = {name: pounds for pounds, row in table(rules, "Pounds").items() for name in row["Weapons"].split(", ")}
    carried = int(suit["Pounds"]) + sum(weights[attack.name] for attack in fighter.attacks)
    penalty = carried - 2 * fighter.strength + int(shield["CP"]) - 5 * fighter.modifier(fighter.dexterity)
    chance = ogre.hp + penalty - (fighter.hp + int(shield["Rating"]))
    assert max(set(seen := rolled(rules, ogre, fighter, r"greatclub: .* against (\d+)% ")), key=seen.count) == str(
        chance
    )

    chart = table(rules, "Damage")

    def read(total, ac):
        return read(total - 10, ac) + int(ac) if total > 20 else int(chart[total][ac]) if total >= -4 else 0

    giant = Creature.read({"name": "Giant", "hp": 60, "attack": {"name": "club", "damage": "6d8+3"}})
    bare = Creature.read({"name": "Bare", "hp": 50, "shield": 2, "attack": {"name": "sword", "damage": "1d4"}})
    for first, second in ((ogre, fighter), (giant, bare), (ogre, bare)):
        for damage, total, ac in rolled(rules, first, second, r"Damage (\d+): .* = (-?\d+) on the chart at AC (\d)"):
            assert read(int(total), ac) == int(damage)
        for damage, total, ac in rolled(
            rules, first, second, r"Damage (\d+): .* = (-?\d+), which the shield .* AC (\d)"
        ):
            assert read(read(int(total), shield["AC"]) - 10, ac) == int(damage)


@pytest.mark.parametrize(("feat", "light"), [(False, False), (False, True), (True, False), (True, True)])
def test_the_percentile_sheet_gives_the_two_weapon_penalties(feat, light):
    rules, brute = load_rules("percentile", {"points_per_modifier": 2}), duellists("5e")[1]
    keys = {"parry": "second weapon", "two_weapon_fighting": feat, "light_second_weapon": light}
    duellist = Creature.read(
        {"name": "Duellist", "hp": 50, "attack": {"name": "sword", "damage": 4}, "percentile": keys}
    )
    hand, rating = re.findall(r"-(\d+) and CR - (\d+)", words(rules))[2 * feat + light]
    assert set(rolled(rules, duellist, brute, r"- (\d+) weapon hand", 2)) == {hand}
    assert set(rolled(rules, duellist, brute, r"- (\d+) parry", 2)) == {str(50 - int(rating))}


def test_the_percentile_sheet_gives_the_ac_of_pieces():
    rules, worn = load_rules("percentile"), ["plate torso", "chain head", "leather legs"]
    patched = Creature.read({"name": "Patched", "hp": 50, "percentile": {"pieces": worn}})
    protection = sum(float(table(rules, "Piece")[name]["Protection"]) for name in worn)
    assert set(rolled(rules, duellists("5e")[1], patched, r"at AC (\d)", 2)) == {str(9 - round(protection))}


@pytest.mark.parametrize("changes", [{}, {"levels": "smooth", "base_ac.leather": 5}])
def test_weapon_class_rolls_what_its_sheet_says(changes):
    rules, (knight, brute) = load_rules("weapon-class", changes), duellists("5e")
    defence = brute.ac + number(table(rules, "Armor")["leather"]["Monster's bonus"].removeprefix("AC"))
    attack = number(table(rules, "Level")[4]["fighter"]) + 3
    seen = rolled(rules, knight, brute, r"longsword: d20 \[\d+\] \+ (\d+)(.*?) = -?\d+ against (\d+)")
    assert {tuple(map(number, each)) for each in seen} == {
        (attack, -defence, int(table(rules, "Weapon")["sword class"]["leather"]))
    }


@pytest.mark.parametrize("name", [*SYSTEM_NAMES, *preset_names()])
def test_every_sheet_is_in_order_with_an_example_and_no_tactics(name):
    rules = load_rules(name)
    for edition in EDITIONS:
        stated = rules_in_force(rules, edition)
        assert all(a <= b for a, b in pairwise(get_args(Stage).index(each.stage) for each in stated))
        assert {each.origin for each in stated if each.house} == {rule.name for rule in rules.house}
        assert not re.search(r"[{}]|tactic|desperate|smart|targeting", words(rules, edition))
        assert sum(entry.depth == 1 for entry in worked_example(rules, edition).log) >= 2


def test_tactics_leave_the_rules_as_they_were():
    assert rules_in_force(load_rules("orc", {"defence": "smart", "targeting": "focus"})) == rules_in_force(
        load_rules("orc")
    )


def test_a_house_rule_takes_the_place_of_what_it_always_replaces():
    rules = load_rules("bell-curve+max-criticals+escalation", {"critical_from": 17, "most_escalation": 4})
    said = words(rules)
    assert "17 or more" in said and "up to +4" in said and said.index("3d6") < said.index("not multiplied")
    assert not re.search("is a d20|natural 20|dice twice", said)
    assert "3d6 [" in "".join(map(str, worked_example(rules).log))
    assert [each.stage for each in rules_in_force(load_rules("splintered-shields")) if each.house] == ["Armor"]
    assert "is a d20" in words(load_rules("players-roll")) and "natural 1" not in words(load_rules("auto-hit"))


def test_a_rule_without_text_is_still_listed_and_stays_text():
    rules = read_rules(
        'description = "<b>Keen</b>"\nsetting.keen = 3\nweapon.longsword.damage = "1d10"\n'
        'feature = { on = "damage roll", do = "damage += keen" }'
    )
    page = reference_sheet(rules)
    assert "<b>Keen" not in page and "<b>Keen</b>" in html.unescape(page) and "on damage roll: damage += keen." in page
    assert "Keen: 3" in page and table(rules, "House weapon")["longsword"] == {"damage": "1d10"}


def test_a_house_table_is_shortened_without_loss():
    rules = read_rules(
        "[table.luck]\nelf = { 1 = 1, 2 = 1, 3 = 2 }\ndwarf = { 1 = 0, 2 = 0, 3 = 2 }\nthief = { 1 = 1, 2 = 1, 3 = 2 }"
    )
    assert tables_in_force(rules)[0] == [["Luck", "elf, thief", "dwarf"], ["1 to 2", "1", "0"], ["3 up", "2", "2"]]
