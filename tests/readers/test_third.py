"""3.5 blocks in each layout. The creatures are invented."""

import textwrap

import pytest
from readers.older_samples import FIFTH, LATER, OLD_SCHOOL, PARAGRAPHS, PASTES, SRD, blows, one

from buckler.creatures import Creature
from buckler.creatures.derived import armor_parts
from buckler.errors import BucklerError
from buckler.readers.third import read_record, read_text

ROWS = [
    ("", "Reed Wight", "Elder Reed Wight"),
    ("", "Medium Undead", "Large Undead (Cold)"),
    ("Hit Dice:", "2d12 (13 hp)", "8d12+3 (55 hp)"),
    ("Armor Class:", "14 (+2 Dex, +2 natural), touch 12", "17 (–1 size, +3 Dex, +5 natural), touch 12"),
    ("Full Attack:", "Slam +2 melee (1d6+1)", "2 slams +8 melee (1d8+4 plus 1d6 cold)"),
    ("Saves:", "Fort +0, Ref +2, Will +5", "Fort +2, Ref +5, Will +8"),
]


def with_attack(line, rest=""):
    return one(read_text, f"Thing\nHit Dice: 4d8 (18 hp)\nArmor Class: 10, touch 10\nFull Attack: {line}\n{rest}")


def test_the_sample_paste():
    sentinel = one(read_text, (PASTES / "third-edition.txt").read_text("utf-8"))
    assert (sentinel.name, sentinel.edition, sentinel.hp, sentinel.ac) == ("Gate Sentinel", "3.5", 39, 20)
    assert str(armor_parts(sentinel)) == "10 +8 armor +1 magic +2 shield -1 dex"
    assert blows(sentinel) == ["1 longsword +9 1d8+3", "1 longsword +4 1d8+3", "0 javelin +5 1d6+3"]
    assert (sentinel.attacks[0].crit_range, sentinel.attacks[2].ranged) == (19, True)
    assert (sentinel.initiative, sentinel.challenge, sentinel.type) == (-1, 4, "undead")
    assert "no criticals" in sentinel.traits


def test_pdf_text_with_wrapped_lines_and_a_page_break():
    horror = one(read_text, SRD)
    assert (horror.name, horror.hp, horror.ac, horror.natural_armor, horror.size) == ("Bog Horror", 68, 19, 9, "large")
    assert blows(horror) == ["4 tentacle +10 1d8+5", "1 bite +5 2d6+2"]
    assert horror.attacks[1].crit_range == 19
    assert horror.saves == {"fort": 6, "ref": 3, "will": 7}
    assert (horror.regeneration.amount, horror.regeneration.revives) == (2, False)
    assert horror.damage_reduction[0].unless == ("slashing",)
    assert horror.not_modelled == ("trait: Improved grab", "trait: Constrict 1d8+5")
    assert horror.no_effect == ("Darkvision 60 ft",)


@pytest.mark.parametrize(
    "text",
    [
        "\n".join("\t".join(row) for row in ROWS),
        "\r\n".join("\t".join(row).strip() for row in ROWS),
        "\n".join(f"| **{a}** | {b} | {c} |" for a, b, c in ROWS),
        "<table>" + "".join(f"<tr><th>{a}</th><td>{b}</td><td>{c}</td></tr>" for a, b, c in ROWS) + "</table>",
        "<TABLE>\n" + "".join(f"<TR>\n <TH>{a}\n <TD><a href=x>{b}</a>\n <TD><p>{c}</p>\n" for a, b, c in ROWS),
    ],
)
def test_a_table_gives_a_creature_for_each_column(text):
    young, elder = read_text(text).creatures
    assert (young.name, young.hp, young.ac, young.size) == ("Reed Wight", 13, 14, "medium")
    assert (elder.name, elder.hp, elder.ac, elder.vulnerable) == ("Elder Reed Wight", 55, 17, ("fire",))
    assert blows(elder) == ["2 slam +8 1d8+4"]
    assert elder.attacks[0].riders[0].damage_type == "cold"


@pytest.mark.parametrize("width", range(28, 80, 4))
def test_the_width_of_the_page_makes_no_difference(width):
    text = LATER.replace("Iron Will", "Improved Initiative")
    wrapped = "\n".join(textwrap.fill(line, width, break_on_hyphens=False) for line in text.split("\n"))
    assert [(c.name, c.hp, c.ac, c.challenge, c.saves, blows(c)) for c in read_text(wrapped).creatures] == [
        (c.name, c.hp, c.ac, c.challenge, c.saves, blows(c)) for c in read_text(text).creatures
    ]


def test_a_second_line_of_attacks_is_the_full_attack():
    text = "Thing\nHit Dice: 4d8 (18 hp)\nAC: 10, touch 10\nAttack: Claw +4 melee (1d4)\nAttack: 2 claws +4 melee (1d4)"
    assert blows(one(read_text, text)) == ["2 claw +4 1d4"]


def test_columns_that_have_run_together_are_refused():
    reading = read_text("\n".join(" ".join(row) for row in ROWS))
    assert not reading.creatures
    assert "run together" in reading.refused[0].reason


def test_the_later_layout():
    stalker, wizard, runner = read_text(LATER).creatures
    assert (stalker.name, stalker.hp, stalker.ac, stalker.challenge, stalker.type) == (
        "Fen Stalker",
        63,
        16,
        5,
        "giant",
    )
    assert blows(stalker) == ["2 claw +9 1d6+6", "1 bite +4 1d6+3", "0 rock +6 2d6+6"]
    paralysis, breath = stalker.attacks[1].riders[0], stalker.actions[0]
    assert (paralysis.conditions, paralysis.save, paralysis.dc, str(paralysis.rounds)) == (
        ("paralysed",),
        "fort",
        19,
        "1d4+1",
    )
    assert (str(breath.damage), breath.damage_type, breath.dc, breath.targets) == ("4d6", "acid", 19, 3)
    assert breath.breath and breath.half and breath.recharge == 5
    assert [(r.amount, r.unless or r.against) for r in stalker.damage_reduction] == [
        (5, ("silver",)), (10, ("cold",)), (5, ("fire",)),
    ]  # fmt: skip
    assert (stalker.spell_resistance, stalker.immune, stalker.regeneration.amount) == (14, ("poison",), 5)
    assert stalker.not_modelled == ("trait: Rend 2d6+9",)
    assert stalker.traits == ("power attack",)

    assert (wizard.class_, wizard.level, wizard.armor, wizard.challenge) == ("wizard", 5, None, 5)
    assert wizard.spells == ("fireball", "scorching ray", "web", "mage armor", "magic missile", "daze", "light")
    assert (wizard.slots, wizard.spell_dc, wizard.caster_level) == ((3, 3, 1), 13, 5)

    assert (runner.name, runner.hp, runner.size, runner.shield) == ("Ditch Runner", 6, "small", 1)
    assert (runner.armor, "armor" in runner.inferred) == ("leather", True)
    assert runner.challenge == pytest.approx(1 / 3)


def test_blocks_written_as_a_paragraph():
    guard, pig = read_text(PARAGRAPHS).creatures
    assert (guard.name, guard.class_, guard.level, guard.hp, guard.ac) == ("Gate Guards", "fighter", 2, 17, 18)
    assert (guard.armor, guard.shield, guard.natural_armor, guard.strength) == ("chain mail", 2, 0, 15)
    assert blows(guard) == ["1 longsword +5 1d8+2", "0 longbow +3 1d8"]
    assert (pig.name, pig.natural_armor, blows(pig)) == ("Cave Pig", 6, ["1 gore +4 1d8+3"])


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("bite + 22 melee (2d8+5); 2 hooves –1 melee* (1d3–1*)", ["1 bite +22 2d8+5", "2 hoof -1 1d3-1"]),
        (
            "composite longbow (+4 Str bonus) +7/+2ranged (1d8+4/×3)",
            [f"1 composite longbow +{n} 1d8+4" for n in (7, 2)],
        ),
        ("2 daggers +3 melee (1d4+2/19–20, 1d4+1/19–20)", ["1 dagger +3 1d4+2", "1 dagger +3 1d4+1"]),
        ("bite +4 melee (1d6) 2 claws +2 melee (1d4)", ["1 bite +4 1d6", "2 claw +2 1d4"]),
        ("2 claws +6/+6 (1d4)", ["2 claw +6 1d4"]),
        ("greataxe +4, 1d12+3", ["1 greataxe +4 1d12+3"]),
        ("Touch +3 melee (1d6 Str)", ["1 touch +3 0"]),
        ("—", []),
        (
            "Club +8 melee; or spear +1 ranged\nDamage: Club 2d6+7; or spear 2d6+5",
            ["1 club +8 2d6+7", "0 spear +1 2d6+5"],
        ),
    ],
)
def test_attack_lines(line, expected):
    assert blows(with_attack(line)) == expected


@pytest.mark.parametrize("written", ["1d6/18-20/x3", "1d6; 18–20/×3", "1d6, 18-20x3", "1d6 18-20 x3"])
def test_ways_of_writing_a_critical(written):
    [rapier] = with_attack(f"Rapier +5 melee ({written})").attacks
    assert (str(rapier.damage), rapier.crit_range, rapier.crit_multiplier) == ("1d6", 18, 3)


def test_each_item_of_a_list_of_immunities_counts():
    stalker = read_text(LATER.replace("poison, sleep", "construct traits, energy drain, fire")).creatures[0]
    assert set(stalker.immune) == {"fire", "poison"}
    assert "trait: Immunity to energy drain" in stalker.not_modelled


def test_a_longer_alternative_is_an_action():
    giant = with_attack("+2 silver maul +9 melee (2d6+8/x3) or 2 slams +7 melee (1d4+4)")
    maul = giant.attacks[0]
    assert (maul.magic, maul.qualities, maul.crit_multiplier) == (2, ("silver",), 3)
    assert [(attack.name, attack.count) for attack in giant.actions[0].attacks] == [("slam", 2)]


def test_damage_to_a_mental_score_is_named_and_never_taken_from_hit_points():
    snake = with_attack("Bite +4 melee (1d4 plus poison)", "\nPoison (Ex): Fortitude DC 11, initial damage 1d6 Wis.")
    assert (snake.attacks[0].riders, snake.not_modelled) == ((), ("trait: Poison",))


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [("19 (–1", "varies (–1", "Armor Class"), ("8d8+32 (68 hp)", "many", "Hit Dice"), ("+10 melee\n", "", "Attack")],
)
def test_a_broken_block_is_named_while_the_rest_are_read(old, new, cause):
    reading = read_text(f"{SRD.replace(old, new)}\n{LATER}")
    assert len(reading.creatures) == 3
    [refusal] = reading.refused
    assert (refusal.name, refusal.line) == ("Bog Horror", 3)
    assert refusal.reason.startswith(cause)


@pytest.mark.parametrize("text", [OLD_SCHOOL, FIFTH, "", "Its Armor Class: 15 at most. Hit Dice: Change to d12."])
def test_other_text_is_left_alone(text):
    reading = read_text(text)
    assert (reading.creatures, reading.refused) == ([], [])


def test_a_fantasy_statblocks_record():
    record = {
        "name": "Moor Hulk", "size": "Large", "type": "Magical", "subtypes": ["Beast"], "hit_dice": "6d10+18", "hp": 51,
        "ac": "15 (–1 size, +6 natural)", "flat_footed": "15", "saves": [{"Fort": "8"}, {"Ref": "5"}, {"Will": "-1"}],
        "stats": [{"Str ": "21"}, {" Dex": "10"}], "damage_resistances": "cold 5 and fire 10",
        "actions": [{"name": "Full Attack", "desc": "2 claws +10 melee (1d6+5)"}],
        "traits": [{"name": "Special Qualities", "desc": " fast healing 3 scent ferocity"}],
    }  # fmt: skip
    hulk = read_record(record)
    assert (hulk.type, hulk.strength, hulk.saves["will"], hulk.regeneration.amount) == ("magical beast", 21, -1, 3)
    assert (len(hulk.damage_reduction), hulk.no_effect, hulk.not_modelled) == (2, ("Scent",), ("trait: Ferocity",))
    assert read_record(hulk.written()) is None
    assert Creature.read(hulk.written()) == hulk
    with pytest.raises(BucklerError, match="Armor Class"):
        read_record(record | {"ac": "thick"})


def test_immunity_to_magic_is_more_than_any_caster_can_beat():
    golem = with_attack("Slam +2 melee (1d6)", "Special Qualities: Construct traits, immunity to magic")
    assert golem.spell_resistance > 20 + 40


def test_spells_for_one_kind_only_go_to_no_other():
    spells = "Spell-Like Abilities: ({} things only) At will-invisibility (self only). Caster level 5th."
    assert not with_attack("Slam +2 melee (1d6)", spells.format("Noble")).innate_spells
    assert with_attack("Slam +2 melee (1d6)", spells.format("Thing")).innate_spells == {"invisibility (self only)": 0}
