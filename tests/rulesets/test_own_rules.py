"""House-rule files that define rules of their own, and stacks of them."""

import itertools
import pickle
import random
import re
import time
from pathlib import Path

import pytest
from scripted import creature

import buckler
from buckler.errors import BucklerError
from buckler.files import toml_text
from buckler.lab.commands import as_typed
from buckler.library import read_side
from buckler.rulesets import RulesError, in_words, load_rules, preset_names, preset_text, read_rules, whole_document
from buckler.setup.fights import set_up_fight

BUNDLED = [name for name in preset_names() if load_rules(name).house]
DUMMY = creature("Dummy", hp=50, ac=15, attack=[{"damage": "1"}])


def armed(weapon="longsword", **keys):
    return creature("A", **{"attack": [{"name": weapon, "bonus": 4, "damage": "1d8+2"}], **keys})


def hits(attacker, rules, target=DUMMY, **settings):
    """How many faces of the d20 do."""
    return round(20 * buckler.odds(attacker, target, rules, **settings).attack.hit, 9)


@pytest.mark.parametrize("name", BUNDLED)
def test_a_bundled_rule_is_an_ordinary_file_with_a_credit_and_its_words(name):
    rules = read_rules(preset_text(name), f"{name}.toml")
    assert rules.fingerprint == load_rules(name).fingerprint != load_rules().fingerprint
    assert rules.house[0].given.credit and "{" not in in_words(rules)[0].text


@pytest.mark.parametrize("edition", ["5e", "3.5", "old-school"])
def test_every_bundled_rule_plays_with_whole_parties(edition):
    for name in BUNDLED:
        assert buckler.narrate("party-3", ["ogre", "3 goblin"], name, seed=1, edition=edition).winner is not None


@pytest.mark.parametrize("edition", ["5e", "3.5", "old-school"])
@pytest.mark.parametrize("traits", [[], ["reckless"]])
def test_players_roll_leaves_the_odds_as_they_were(edition, traits):
    sides = armed(edition=edition, traits=traits, hp=20), armed(edition=edition, level=3, ac=16, hp=20).edited(name="B")
    assert buckler.odds(*sides, "players-roll").duel.wins == pytest.approx(buckler.odds(*sides).duel.wins, abs=1e-12)


@pytest.mark.parametrize(
    ("keys", "bonus"),
    [
        ({"class": "Fighter", "level": 7}, 7),
        ({"class": "cleric", "level": 7, "str": 14}, 6),
        ({"class": "Magic-User", "level": 7}, 3),
        ({"class": "thief", "level": 4}, 2),
        ({"hit_dice": 5, "str": 18}, 5),
    ],
)
def test_target_20(keys, bonus):
    assert hits(armed(**keys), "target-20") == 1 + bonus + (19 - 15)


@pytest.mark.parametrize(
    ("whom", "gets"),
    [
        ('"everyone"', "abcd"),
        ('"characters"', "abc"),
        ('"Monsters"', "d"),
        ('"fighters"', "a"),
        ('"Magic-User"', "b"),
        ('"chainmail"', "ac"),
        ('"thieves, monsters"', "cd"),
        ('["unarmored", "thief"]', "bcd"),
        ('"level >= 3"', "bd"),
        ('"undead"', "d"),
        ('\'class == "fighter" and suit != "plate"\'', "a"),
    ],
)
def test_a_feature_goes_to_whom_it_is_for(whom, gets):
    everyone = {
        "a": armed(**{"class": "Human Fighter"}, level=1, armor="+1 chain mail"),
        "b": armed(**{"class": "MU"}, level=3),
        "c": armed(**{"class": "thief"}, level=2, armor="chain"),
        "d": armed(hit_dice=4, type="undead"),
    }
    rules = read_rules(f'[[feature]]\nfor = {whom}\non = "attack"\ndo = "bonus += 1"')
    assert "".join(key for key, each in everyone.items() if hits(each, rules) == 11) == gets


@pytest.mark.parametrize(
    "sheet",
    [
        'Weapon,No armor,Plate Mail,Brigandine\nSwords,1,-1,2\n"Sword, short",3,-3,4\nBec de corbin,5,+6,7',
        "Suit;Sword;Shortsword;bec-de-corbin\nUnarmoured;1;3;5\nplate;−1;-3;6\nbrigandine;2;4;7",
    ],
)
def test_a_table_of_any_weapons_and_suits_however_they_are_spelt(tmp_path, sheet):
    (path := tmp_path / "mine.csv").write_text(sheet, "utf-8")
    rules = load_rules("weapon-vs-armor", {"weapon_against_suit": str(path)})
    targets = [
        DUMMY.edited(armor=suit, ac=15) for suit in ("none", "+1 full plate", "brigandine (as scale mail)", "hide")
    ]
    weapons = {"+1 Long Sword": [1, -1, 2], "short sword": [3, -3, 4], "Bec de Corbin": [5, 6, 7], "mace": [0, 0, 0]}
    for weapon, row in weapons.items():
        assert [hits(armed(weapon), rules, target) - 10 for target in targets] == [*row, 0]


def test_suits_and_weapons_of_its_own():
    rules = read_rules(
        "suit.lamellar = { bonus = 6, max_dex = 1 }\nsuit.Chainmail.bonus = 3\n"
        'weapon.katana = { damage = "2d6", bonus = 1, weapon_class = "MCV" }'
    )
    lamellar, chain = (creature("B", hp=50, dex=14, armor=suit) for suit in ("Lamellar (as scale mail)", "chain mail"))
    assert [hits(armed(), each, lamellar) for each in ("classic", rules)] == [9, 8]  # AC 14 + 2, and 16 + 1
    assert hits(armed(), rules, chain) == 12 and hits(armed("+1 Katana"), rules) == 11
    katana = rules.equipped(armed("katana")).attacks[0]
    assert (str(katana.damage), katana.weapon_class) == ("2d6+2", "MCV")


OWN = """
description = "Grit"
text = "Grit adds {size_of_grit:+} and {die}, {brave:never/always}, in {mode} mode, to {level / 2}."
[setting]
size_of_grit = { default = 2, range = [0, 5], meaning = "How much." }
brave = true
die = "1d4"
mode = { default = "easy", choices = ["easy", "hard"] }
[table]
by_level = { "1-4" = 1, "5+" = 2 }
[condition.shaken]
feature = { on = "attack", do = "bonus -= size_of_grit" }
[[counter]]
for = "characters"
name = "grit"
most = "by_level[level]"
[[feature]]
on = "attack"
if = 'brave and mode == "easy"'
do = "bonus += size_of_grit + grit"
[[action]]
name = "glare"
for = "characters"
cost = "bonus"
spend = "grit"
conditions = "shaken"
"""


def test_its_settings_are_like_any_other():
    rules = read_rules(OWN)
    assert [
        hits(armed(), rules, **each) for each in ({}, {"size_of_grit": "5"}, {"brave": "no"}, {"mode": "Hard"})
    ] == [
        12,
        15,
        10,
        10,
    ]
    assert rules.listing()[0][:3] == ("size_of_grit", 2, "house rule") and rules.knobs == ("size_of_grit=0..5/1",)
    assert in_words(rules)[0].text == "Grit adds +2 and 1d4, always, in easy mode, to level / 2."
    assert in_words(rules, armed(level=7))[0].text.endswith("to 3.")
    with pytest.raises(BucklerError, match="size_of_grit: should be at most 5"):
        rules.changed({"size_of_grit": 6})


def test_its_actions_and_conditions_are_played():
    log = str(buckler.narrate(armed(level=5), "ogre", read_rules(OWN), seed=1))
    assert "A uses glare" in log and "shaken -2" in log


def test_it_survives_pickling_and_being_written_out():
    files = {"grit.toml": OWN.encode()}
    rules = read_rules(
        'extends = ["orc", "grit.toml", "class-defence"]\nsize_of_grit = 1\nfeature = { on = "hurt", '
        'if = "grit and not shaken", do = "grit -= 1" }',
        files=files,
    )
    for copy in (pickle.loads(pickle.dumps(rules)), read_rules(toml_text(whole_document(rules)))):
        assert copy.fingerprint == rules.fingerprint != rules.changed({"by_level.5": 3}).fingerprint
    assert as_typed(load_rules("orc+escalation", {"most_escalation": 3})) == ("orc+escalation", {"most_escalation": 3})


def test_the_order_written_makes_no_difference():
    names = ["armor-dr", "active-defence", "splintered-shields", "escalation"]
    assert len({load_rules("+".join(order)).fingerprint for order in itertools.permutations(names)}) == 1


@pytest.mark.parametrize("name", ["a.toml", "z.toml"])
def test_what_adds_to_a_stage_comes_after_what_replaces_it(name):
    brutal = b'feature = { on = "damage roll", if = "critical", do = "multiplier += 1" }'
    rules = read_rules(f'extends = ["{name}", "max-criticals"]', files={name: brutal})
    assert max(buckler.odds(armed(), DUMMY, rules).attack.damage) == 16 + 8 + 2


def test_a_rule_that_extends_the_baseline_goes_onto_any_system():
    files = {"a.toml": b'extends = "classic"\nmax_rounds = 9\nfeature = { on = "attack", do = "bonus += 1" }'}
    rules = read_rules('extends = "a.toml + orc-balanced"', files=files)
    assert (rules.system_name, rules.settings.max_rounds, rules.settings.absorb_percent) == ("orc", 9, 50)


def test_two_files_may_change_different_cells_of_a_table_but_not_the_same():
    files = {
        f"{n}.toml": f'extends = "orc"\nsuits.{suit}.dice = {n}'.encode()
        for n, suit in enumerate(["hide", "plate", "hide"], 11)
    }
    suits = read_rules('extends = ["11.toml", "12.toml"]', files=files).settings.suits
    assert (suits["hide"].dice, suits["full plate"].dice) == (11, 12)
    with pytest.raises(RulesError, match=r"11 and 13 cannot .* suits\.hide\.dice"):
        read_rules('extends = ["11.toml", "13.toml"]', files=files)


@pytest.mark.parametrize(
    "stack",
    [
        "orc+percentile",
        "classic+orc",
        "orc-balanced+weapon-class",
        "bell-curve+players-roll",
        "bell-curve+auto-hit",
        "active-defence+auto-hit",
        "active-defence+target-20",
        "max-criticals+vitality",
        "percentile+bell-curve",
        "percentile+players-roll",
        "percentile+max-criticals",
        "orc+active-defence",
        "orc+auto-hit",
        "auto-hit+escalation",
        "auto-hit+max-criticals",
        "auto-hit+miss-damage",
        "weapon-class+target-20",
    ],
)
def test_a_clash_is_refused_with_both_names(stack):
    for names in itertools.permutations(stack.split("+")):
        with pytest.raises(BucklerError, match="cannot be used together") as refusal:
            load_rules("+".join(names))
        assert set(str(refusal.value).partition(" cannot")[0].split(" and ")) == set(names)


@pytest.mark.parametrize(
    "stack",
    [
        "orc+exploding-damage",
        "percentile+vitality",
        "auto-hit+vitality",
        "bell-curve+active-defence",
        "orc+escalation",
        "target-20+bell-curve",
        "players-roll+armor-dr",
        "escalation+escalation",
        "classic+flanking",
    ],
)
def test_rules_of_different_stages_stack(stack):
    assert {rule.name for rule in load_rules(stack).house} == set(stack.split("+")) & set(BUNDLED)


def test_rules_for_different_creatures_do_not_clash():
    own = 'extends = "players-roll"\nfeature = {{ for = "{}", on = "attack die", do = "natural = 2d10" }}'
    assert len(read_rules(own.format("characters")).house) == 2
    with pytest.raises(RulesError, match=r"line 1: .*cannot be used together"):
        read_rules(own.format("monsters"))


HEAD = '# Ours\n[setting]\ncap = 3\n\n[[feature]]\non = "attack"\ndo = "bonus += cap"\n\n'


@pytest.mark.parametrize(
    ("text", "line", "message"),
    [
        (HEAD + '[[feature]]\non = "atack"\ndo = "hit"', 10, "Did you mean 'attack'"),
        (
            HEAD + '[[feature]]\non = "attack"\ndo = [\n  "bonus += 1",\n  "bonus += levle",\n]',
            13,
            "Did you mean 'level'",
        ),
        (HEAD + '[[feature]]\non = "attack"\ndo = "amount -= 1"', 11, "'amount' has no meaning on 'attack'"),
        (HEAD + '[[feature]]\non = "attack"\nwhen = "melee"\ndo = "hit"', 11, "unknown key 'when'"),
        (HEAD + '[[feature]]\non = "attack"', 9, "do: this is required"),
        (HEAD + '[[feature]]\non = "attack"\nfor = "hp < 3"\ndo = "hit"', 11, "known before the fight"),
        (HEAD + '[[feature]]\non = "attack"\nfor = "wizzard"\ndo = "hit"', 11, "'wizzard'"),
        (HEAD + '[[feature]]\nfor = "undead"\non = "hit"\ndo = "nonsense"', 12, "does nothing"),
        (
            HEAD + '[[feature]]\non = "attack"\nif = \'suit == "chian mail"\'\ndo = "hit"',
            11,
            "Did you mean 'chain mail'",
        ),
        (HEAD + '[[counter]]\nname = "luck"\nmost = "1d6"', 11, "known before the fight"),
        (HEAD + '[[counter]]\nname = "shield"', 10, "already means something"),
        (HEAD + '[formula]\na = "1"\nb = "b + 1"', 11, "refers to itself"),
        (HEAD + '[condition.numb]\nfeature = { on = "attack", do = "bonus -= cop" }', 10, "'cap'"),
        (HEAD + '[table]\nt = "lost.csv"', 10, "lost.csv"),
        (HEAD + '[[action]]\nname = "x"\ndamage = "1d6"\nspend = "luck"', 12, "luck"),
        (HEAD + "[[feature]\n", 9, "cannot be read as TOML"),
        ("\n[setting]\na = 1\ncap = { default = 9, range = [0, 5] }", 4, "at most 5"),
        ("\nsetting.morale = 1", 2, "already uses that name"),
        ('\n\ntext = "Adds {cpa}"\nsetting.cap = 1', 3, "'cap'"),
        ('extends = "orc"\n\n[settings]\nparry_bonus = 1\ndodge_bonus = "x"', 5, "whole number"),
        ('extends = "orc"\n\n[[featur]]\non = "hit"', 3, "Did you mean 'feature'"),
        ('\nextends = [\n"orc",\n"eskalation",\n]', 4, "Did you mean 'escalation'"),
    ],
)
def test_a_mistake_is_found_at_once_with_its_line(text, line, message):
    with pytest.raises(RulesError, match=rf"^ours\.toml.*{message}") as error:
        read_rules(text, "ours.toml")
    assert error.value.line == line and f"line {line}" in str(error.value)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.yaml", "feature:\n- on: attack\n  do: hit\n- on: attack\n  do: bonus += levle"),
        ("a.json", '{"feature": [\n{"on": "attack", "do": "hit"},\n{\n\t"on": "attack",\n\t"do": "bonus += levle"}]}'),
    ],
)
def test_yaml_and_json_have_lines_too(name, text):
    with pytest.raises(RulesError, match="line 5: feature 2: 'levle'"):
        read_rules(text, name)


HOSTILE = [
    "__import__('os').system('touch {0}')",
    "open('{0}', 'w')",
    "exec('1')",
    "().__class__",
    "me.__dict__",
    "lambda: 1",
    "[x for x in (1, 2)]",
    "9**9**9",
    "(" * 240 + "1" + ")" * 240,
    "1" * 400,
    "-" * 400 + "1",
    "1000000d1000000",
    "f'{{hp}}'",
    "(x := 1)",
    "\x00",
    "1d1!",
]


@pytest.mark.parametrize("formula", HOSTILE)
def test_a_hostile_formula_runs_no_code(formula, tmp_path):
    formula = formula.format(tmp_path / "ran")
    for own in (
        {"feature": {"on": "attack", "do": f"bonus += {formula}"}},
        {"formula": {"x": formula}},
        {"for": formula},
        {"setting": {"x": formula}},
        {"text": f"{{{formula}}}"},
        {"feature": {"on": "hit", "do": {"say": f"{{{formula}}}"}}},
    ):
        with pytest.raises(RulesError):
            read_rules(toml_text(own))
    assert not (tmp_path / "ran").exists()


def test_text_from_the_page_reaches_no_file(tmp_path):
    (tmp_path / "a.toml").write_text('extends = "orc"')
    (tmp_path / "a.csv").write_text("a,b\n1,2")
    (tmp_path / "a.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    for own in (
        {"extends": str(tmp_path / "a.toml")},
        {"extends": f"orc+{tmp_path}/a.py"},
        {"table": {"t": str(tmp_path / "a.csv")}},
        {"extends": "percentile", "damage_chart": str(tmp_path / "a.csv")},
        {"rule": [{"name": "x", "table": {"t": str(tmp_path / "a.csv")}}]},
    ):
        with pytest.raises(RulesError):
            read_rules(toml_text(own))
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize(
    "own",
    [
        {"formula": {f"f{n}": f"f{n + 1} + f{n + 1} + f{n + 1} + f{n + 1}" for n in range(9)} | {"f9": "hp"}},
        {"table": {"t": {"1-1000": {"1-1000": {"1-1000": 1}}}}},
        {"extends": ["a.toml"] * 30},
        {"feature": [{"on": "attack", "do": "hit"}] * 5_000},
    ],
)
def test_a_file_that_would_take_for_ever_is_refused_quickly(own):
    start, text = time.process_time(), toml_text(own)
    with pytest.raises(RulesError):
        read_rules(text, "a.toml", {"a.toml": text.encode()})
    assert time.process_time() - start < 2


def test_a_mangled_file_is_refused_or_plays():
    chance, sides = random.Random(14), (read_side("fighter-3", "5e"), read_side("ogre", "3.5"))
    texts = [OWN, *map(preset_text, BUNDLED)]
    pieces = [word for text in texts for word in text.replace('"', ' " ').split()]
    pieces += ["[]", "{}", "-1", "1e9", "true", "1979-05-27", '""', "[[1]]", "{ a = {} }", "nan", "9" * 20]
    played = 0
    for _ in range(400):
        lines = chance.choice(texts).split("\n")
        place = chance.randrange(len(lines))
        words, key = lines[place].split(" "), lines[place].partition("=")[0]
        words[chance.randrange(len(words))] = chance.choice(pieces)
        lines[place] = chance.choice(
            [" ".join(words), "", f"{key}= {chance.choice(pieces[-11:])}", chance.choice(lines)]
        )
        try:
            rules = read_rules("\n".join(lines))
        except RulesError:
            continue
        played += bool(set_up_fight(*sides, rules)) and in_words(rules) is not None
    assert 50 < played < 350


@pytest.mark.parametrize("page", ["tutorial.md", "house-rules.md"])
def test_the_manuals_files_load(page):
    root = Path(__file__).parents[2]
    files = {path.name: path.read_bytes() for path in (root / "examples").glob("*.csv")}
    for text in re.findall(r"(?ms)^```toml\n(.*?)^```", (root / "docs" / page).read_text("utf-8")):
        assert read_rules(text, files=files).fingerprint != load_rules().fingerprint
        assert page != "tutorial.md" or text == (root / "examples" / "desperate-blows.toml").read_text("utf-8")


@pytest.mark.parametrize(
    ("sheet", "table"),
    [
        ("Level,Bonus\n1-2,+1\n3+,2", {"1": 1, "2": 1, "3": 2}),
        ("Level,1,5\nBonus,1,2", {"1": 1, "5": 2}),
        ("Plate,Weapon,Hide\n1,Axe,2\n1,Bow,3", {"Axe": {"Plate": 1, "Hide": 2}, "Bow": {"Plate": 1, "Hide": 3}}),
    ],
)
def test_the_shapes_of_a_spreadsheet(sheet, table):
    assert read_rules('table.t = "t.csv"', files={"t.csv": sheet.encode()}).settings.t == table


def test_a_stored_rule_cannot_take_the_name_of_a_setting():
    for name in ("morale", "model_config", "read"):
        with pytest.raises(BucklerError, match="already uses that name"):
            load_rules().restored([{"name": "x", "setting": {name: 1}}], {})


def test_a_bad_cell_is_named_by_its_row_and_column():
    with pytest.raises(RulesError, match="'Axe' under 'Hide' should be a whole number, not 'n/a'"):
        read_rules('table.t = "t.csv"', files={"t.csv": b"Weapon,Plate,Hide\nAxe,1,n/a"})


def test_the_margin_of_the_roll_lasts_through_the_attack():
    flat, more = (
        armed(attack=[{"bonus": 4, "damage": "1"}]),
        'feature = { on = "damage roll", do = "damage += margin" }',
    )
    assert buckler.odds(flat, DUMMY, read_rules(more)).attack.mean_damage == pytest.approx(sum(range(1, 11)) / 20)
    by_five = read_rules('feature = { on = "attack made", if = "hit and margin >= 5", do = "critical" }')
    assert buckler.odds(armed(), DUMMY, by_five).attack.critical == pytest.approx(5 / 20)


@pytest.mark.parametrize(
    ("keys", "formula", "bonus"),
    [
        ({"level": 5}, "1/2 * level", 2),
        ({"level": 5}, "level * (3/2)", 7),
        ({"level": 5}, "level / 2 * 2", 4),
        ({"level": 8}, "-1/2 * level + (1/2) * (1/2) * level", -2),
        ({"challenge": "1/4"}, "(challenge > 0) + 2 * (challenge == 1/4) + 4 * (challenge >= 1/2)", 3),
        ({"challenge": 0}, "challenge >= 1/8", 0),
        ({"challenge": "1/2"}, "4 * challenge + challenge", 2),
        ({}, "other.challenge in (1/8, 1/4)", 1),
    ],
)
def test_fractions_are_not_rounded_before_they_are_multiplied_or_compared(keys, formula, bonus):
    rules = {"feature": {"on": "attack", "do": f"bonus += {formula}"}}
    assert hits(armed(**keys), rules, DUMMY.edited(challenge="1/8")) == 10 + bonus


@pytest.mark.parametrize(
    ("keys", "hint"),
    [
        ({"do": "damage *= 2"}, "`multiplier`"),
        ({"if": 'class == "figther"'}, "Did you mean 'fighter'"),
        ({"for": "figther"}, "Did you mean 'fighter'"),
        ({"if": 'weapon_name == "longsord"'}, "Did you mean 'longsword'"),
    ],
)
def test_a_rule_that_could_only_do_nothing_is_refused(keys, hint):
    with pytest.raises(BucklerError, match=hint):
        buckler.load_rules({"feature": {"on": "damage roll", "do": "damage += 1"} | keys})


@pytest.mark.parametrize(
    "keys", [{"do": "damage += 2; damage *= 2"}, {"for": "night"}, {"if": 'weapon_name == "lancet"'}]
)
def test_one_that_only_looks_like_those_is_not(keys):
    assert buckler.load_rules(
        {"setting": {"night": True}, "feature": {"on": "damage roll", "do": "damage += 1"} | keys}
    )


def test_a_monks_larger_die_is_not_taken_for_a_giants():
    monk = creature(attack={"name": "quarterstaff", "damage": "1d12+5"})
    assert str(read_rules('weapon.quarterstaff.damage = "1d8"').equipped(monk).attacks[0].damage) == "1d8+5"


def test_a_weapon_keeps_a_giants_extra_dice_and_goes_to_those_that_the_rule_is_for():
    giant, axe = creature(attack={"name": "greataxe", "damage": "3d12+6"}), 'weapon.greataxe.damage = "2d6"'
    barbarian = creature(level=3, attack={"name": "greataxe", "damage": "1d12+3"})
    for text, dice in ((axe, ["6d6+6", "2d6+3"]), (f'for = "characters"\n{axe}', ["3d12+6", "2d6+3"])):
        assert [str(read_rules(text).equipped(each).attacks[0].damage) for each in (giant, barbarian)] == dice


def test_hit_points_that_a_rule_takes_away_at_the_start_are_not_counted_as_lost():
    minions = {"feature": {"for": "monsters", "on": "fight starts", "do": "max_hp = 10"}}
    assert buckler.simulate("fighter-10", DUMMY, minions, n=50, seed=1).creatures[1].hp_lost == 10
