"""Printed sheets and cards: whoever plays from their figures gets the engine's odds."""

import html
import re

import pytest
from scripted import creature

import buckler
from buckler import library
from buckler.creatures.terms import EDITIONS
from buckler.lab.cards import individuals, printable
from buckler.rulesets import SYSTEM_NAMES, load_rules


def words(markup):
    return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", markup.partition("<body>")[2] or markup)).split())


def card(who, rules):
    return words(printable(individuals([who]), load_rules(rules))).partition("With the rules sheet")[0]


def figure(text, label):
    return int(re.search(rf"{label} ([+-]?\d+)", text)[1])


def row(text, label, count):
    return [*map(int, re.search(rf"{label}((?: -?\d+){{{count}}})", text)[1].split())]


PAIRS = [("ogre", "knight"), ("guard", "goblin"), ("owlbear", "veteran"), ("skeleton", "wyvern"), ("zombie", "thug")]
each_pair = pytest.mark.parametrize(("first", "second"), [[library.find(name)[0] for name in pair] for pair in PAIRS])


@each_pair
def test_weapon_class_by_hand(first, second):
    ours, theirs = card(first, "weapon-class"), card(second, "weapon-class")
    column = ["plate", "chain", "leather", "none"].index(re.search(r"Armor (\w+)", theirs)[1])
    needs = row(ours, first.attacks[0].name.capitalize(), 4)[column] + figure(theirs, "Defensive bonus")
    hit = buckler.odds(first, second.edited(parry_reaction=0), "weapon-class").attack.hit
    assert sum(die >= needs for die in range(1, 21)) / 20 == pytest.approx(hit)


@each_pair
def test_opposed_rolls_by_hand(first, second):
    bonus, theirs = figure(card(first, "orc"), first.attacks[0].name.capitalize()), card(second, "orc")
    best = max(map(int, re.findall(r"(?:Parry|Block|Dodge) ([+-]\d+)", theirs)))
    rolls = [(die, own) for die in range(2, 21) for own in range(1, 21)]
    hits = sum(own + best < die + bonus or (die == 20 and own < 20) for die, own in rolls)
    assert hits / 400 == pytest.approx(buckler.odds(first, second.edited(parry_reaction=0), "orc").attack.hit)


@each_pair
def test_percentile_by_hand(first, second):
    first, second = (each.edited(parry_reaction=0, shield=0, dex=10) for each in (first, second))
    ours, theirs = card(first, "percentile"), card(second, "percentile")
    chance = min(100, figure(ours, "Combat Rating") + figure(theirs, "Combat Penalty")) / 100
    modifier, chart = int(re.search(r" d10([+-]\d+)?", ours)[1] or 0), row(theirs, "Takes", 20)
    attack = buckler.odds(first, second.edited(hp=500, traits=[]), "percentile").attack
    assert chance == pytest.approx(attack.hit)
    if modifier >= 0:  # the card starts at a blow of 1
        assert chance * sum(chart[modifier : modifier + 10]) / 10 == pytest.approx(attack.mean_damage)


@pytest.mark.parametrize("edition", EDITIONS)
def test_everyone_prints_in_the_players_words(edition):
    everyone = [*library.everything(edition), *library.read_side("party-10", edition)]
    for place, rules in enumerate(SYSTEM_NAMES):
        text = words(printable(individuals(everyone[place::2]), load_rules(rules)))
        assert not re.findall(r"\w+_\w+|`|\b[MR]C[IV]+\b|d\d+(?:k[hl]|ro?<?|min)\d|None\.|Tactics", text)


def test_a_sheet_has_boxes_numbers_and_house_rules():
    page = printable(individuals(library.read_side("knight")), load_rules("armor-dr+vitality"))
    assert "Its reduction is 4." in words(page) and "Wounds 14" in words(page)
    plated = creature("Ann", armor="full plate", hp=30, **{"class": "fighter", "level": 1, "edition": "3.5"})
    assert printable(individuals([plated]), load_rules("orc")).count("<i></i>") == 30 + 320
    assert "(DC 13 CON save)" in card(library.find("monk-6")[0], "orc")
    assert "4d6 keeping the highest 3" in card(creature("Odd", attack={"damage": "4d6kh3"}), "classic")


def test_the_command(cli, tmp_path):
    (path := tmp_path / "odd.toml").write_text('name = "<script>x</script>"\nhp = 5\n')
    out = tmp_path / "cards.html"
    assert cli("show", "party-3", "2 goblin", path, "--sheet", "-r", "examples/armor-dice.py", "-o", out)[0] == 0
    page = out.read_text("utf-8")
    assert page.count('<section class="sheet') == 4 and "2 × Goblin" in page and "<script>" not in page
    assert "one set of rules" in cli("show", "ogre", "--sheet", "-r", "orc", "-r", "classic")[2]
    assert "Choose one" in cli("show", "ogre", "--sheet", "-o", tmp_path / "ogre.toml")[2]
    assert "<h2>" in cli("show", "ogre", "--sheet")[1]


def test_a_casters_sheet_has_what_its_spells_and_features_come_to():
    bard, warlock, cleric = (card(library.find(name)[0], "orc") for name in ("bard-6", "warlock-6", "cleric-2"))
    assert "(inspiration d8)" in bard and "Spell DC 15" in bard and "its book" not in bard
    assert "Reaction, level 3 slot. 4d10 fire damage" in warlock
    assert "-1" not in cleric.partition("Turn undead.")[2].partition(")")[0]
