"""Printed sheets and cards: whoever plays from their figures gets the engine's odds."""

import html
import re
from collections import Counter
from itertools import product

import pytest
from scripted import creature

import buckler
from buckler import library
from buckler.creatures.terms import EDITIONS
from buckler.dice import parse_dice
from buckler.lab.cards import cards_of, individuals, printable
from buckler.rulesets import SYSTEM_NAMES, load_rules
from buckler.setup import Roster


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


def printed(who, rules):
    """Its boxes by label, and its first attack by column."""
    [own] = cards_of(individuals([who]), Roster(load_rules(rules)))
    return {each.label: each for each in own.system.figures}, dict(zip(*own.attacks[:2], strict=True))


def totals(text):
    dice, chances = parse_dice(text.removeprefix("+")), Counter({0: 1.0})
    for pool in dice.pools:
        for _ in range(pool.count):
            before, chances = chances, Counter()
            for (total, chance), (face, share) in product(before.items(), pool.die_chances().items()):
                chances[total + pool.times * face] += chance * share
    return {total + dice.modifier: chance for total, chance in chances.items()}


def hits_by_hand(to_hit, ac):
    die, bonus = re.fullmatch(r"(3d6)?(.*)", to_hit).groups()
    faces, needs = totals(die or "1d20"), ac.value
    if added := re.search(r"which need (\d+)", ac.note):
        bonus, needs = f"{bonus}{ac.value}", added[1]
    rolls = product(faces.items(), totals(bonus).items(), totals(needs).items())
    low, high = min(faces), max(faces)
    return sum(p * q * r for (n, p), (more, q), (ac, r) in rolls if n == high or (n > low and n + more >= ac))


def soldier(edition, **attack):
    keys = {"class": "cleric", "level": 6, "armor": "chain mail", "shield": 1, "dex": 14, "str": 14, "ac": 17}
    return creature("Ann", edition=edition, hp=200, attack={"name": "mace", "damage": "1d6+4"} | attack, **keys)


@pytest.mark.parametrize("edition", ["5e", "3.5", "old-school"])
@pytest.mark.parametrize(
    "rules", ["armor-dr", "class-defence", "target-20", "active-defence", "bell-curve", "armor-dr+target-20"]
)
def test_a_house_rules_main_figures_give_the_fights_odds(rules, edition):
    for touch in (False, True)[: 1 + (edition == "3.5")]:
        who = soldier(edition, touch=touch)
        boxes, attack = printed(who, rules)
        by_hand = hits_by_hand(attack["To hit"], boxes["Touch AC" if touch else "AC"])
        assert by_hand == pytest.approx(buckler.odds(who, who, rules).attack.hit)


def test_armor_that_comes_off_a_blow_has_a_box():
    who = soldier("5e")
    boxes, attack = printed(who, "auto-hit")
    left = parse_dice(attack["Damage"]).mean + int(boxes["Damage taken"].value)
    assert attack["To hit"] == "always" and left == pytest.approx(buckler.odds(who, who, "auto-hit").attack.mean_damage)


def test_a_system_without_ac_counts_a_house_rules_in_each_defence():
    who, rules = soldier("5e"), "orc+armor-dr"
    (boxes, attack), rolls = printed(who, rules), list(product(range(2, 21), range(1, 21)))
    best = max(int(boxes[name].value) for name in ("Parry", "Block", "Dodge"))
    hits = sum(own + best < die + int(attack["To hit"]) or (die == 20 and own < 20) for die, own in rolls)
    assert hits / 400 == pytest.approx(buckler.odds(who, who, rules).attack.hit)


def test_damage_dice_and_criticals_are_the_house_rules():
    who = soldier("3.5", crit_range=19, crit_multiplier=3)
    assert printed(who, "exploding-damage")[1]["Damage"] == "(exploding d6)+4"
    assert "critical on 19+, critical ×3" in card(who, "classic") and "critical on 16+" in card(who, "bell-curve")
    assert "×3" not in card(who, "max-criticals") and "critical" not in card(who, "auto-hit")


@pytest.mark.parametrize("rules", ["escalation", "flanking", "weapon-vs-armor", "splintered-shields", "players-roll"])
def test_what_is_conditional_stays_out_of_the_figures(rules):
    assert printed(soldier("5e"), rules) == printed(soldier("5e"), "classic")


@pytest.mark.parametrize(
    ("on", "do", "to_hit", "damage"),
    [
        ("attack", '"bonus += 1d4 + level / 3"', "+1d4+7", "1d6+4"),
        ("attack", '{ if = "melee", do = "bonus += 1", otherwise = "bonus += 9" }', "+6", "1d6+4"),
        ("attack", '["bonus += 1", { if = "bloodied", do = "stop" }, "bonus += 9"]', "+6", "1d6+4"),
        ("attack", '"bonus += 1 if other.undead else 2"', "+5", "1d6+4"),
        ("attack", '{ if = "1d6 > 3", do = "bonus += 9" }', "+5", "1d6+4"),
        ("attack", '[{ if = "bloodied", do = "bonus += 5" }, "bonus += 1"]', "+6", "1d6+4"),
        ("attack", '[{ if = "bloodied", do = "bonus += 5" }, { if = "bonus < 8", do = "bonus += 2" }]', "+5", "1d6+4"),
        ("attack", '"bonus -= round; let own = bonus + 1; bonus = own * 2"', "+5", "1d6+4"),
        ("attack", '"bonus -= round; bonus = 3; bonus = bonus * 2"', "+6", "1d6+4"),
        ("attack die", '"natural = 10"', "15", "1d6+4"),
        ("damage roll", '"damage += weapon_sides / 2; multiplier = 2"', "+5", "2d6+7"),
        ("damage roll", '{ if = "critical", do = "damage += 9" }', "+5", "1d6+4"),
        ("damage", '"amount -= 1"', "+5", "1d6+3"),
        ("damage", '"amount = min(amount, 7)"', "+5", "1d6+4"),
    ],
)
def test_a_rule_of_ones_own_is_counted_as_far_as_it_is_sure(tmp_path, on, do, to_hit, damage):
    (path := tmp_path / "mine.toml").write_text(f'[[feature]]\non = "{on}"\ndo = {do}\n')
    attack = printed(soldier("5e", bonus=5), str(path))[1]
    assert (attack["To hit"], attack["Damage"]) == (to_hit, damage)


def test_a_bonus_that_no_column_holds_is_said(tmp_path):
    (path := tmp_path / "mine.toml").write_text('[[feature]]\non = "attack"\ndo = "bonus += 2"\n')
    who = soldier("5e")
    (dice := tmp_path / "dice.toml").write_text(path.read_text().replace("2", "1d4"))
    assert "+1d4 to hit, as on a d20" in card(who, f"percentile+{dice}")
    assert re.search(r"To CR Damage.* \+10 d10", card(who, f"percentile+{path}"))
    assert int(printed(who, f"weapon-class+{path}")[1]["Plate"]) == int(printed(who, "weapon-class")[1]["Plate"]) - 2


@pytest.mark.parametrize(
    ("on", "do", "system", "said"),
    [
        ("attack", '"bonus += 2"', "classic", ["counts +2 to hit"]),
        ("attack", '"bonus += 1d4 + 2"', "percentile", ["counts +2 to hit"]),
        ("damage roll", '"damage += 2"', "classic", ["base damage 1d6+4"]),
        ("attacked", '"ac += 2"', "classic", ["base 17"]),
        ("attacked", '"ac += 2"', "orc", ["counts +2"]),
        ("attack", '"ac -= 2"', "classic", []),
        ("hit", '{ damage = "1d6" }', "classic", []),
        ("damage", '"amount = amount * 2"', "classic", []),
    ],
)
def test_a_card_says_what_it_counts_since_the_rest_is_the_players(tmp_path, on, do, system, said):
    (path := tmp_path / "mine.toml").write_text(f'[[feature]]\non = "{on}"\ndo = {do}\n')
    text = card(soldier("5e"), f"{system}+{path}")
    assert re.findall(r"counts \+\d(?: to hit)?|base (?:damage )?\d[\dd+]*", text) == said


def test_a_conditional_rule_leaves_anothers_figures_alone():
    who = soldier("5e")
    assert printed(who, "flanking+weapon-vs-armor+bell-curve+target-20") == printed(who, "bell-curve+target-20")


@pytest.mark.parametrize("option", ["--out", "--output", "-o"])
@pytest.mark.parametrize("command", [("rules", "orc"), ("show", "ogre")])
def test_a_file_to_write_is_named_in_the_same_ways(cli, tmp_path, command, option):
    code, _, _ = cli(*command, "--sheet", option, path := tmp_path / "sheet.html")
    assert code == 0 and "<html" in path.read_text(encoding="utf-8")
