import datetime
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl import Workbook

from buckler.creatures.derived import attack_bonus, routine
from buckler.errors import BucklerError
from buckler.readers import read_bytes
from buckler.readers.spreadsheets import read_spreadsheets


def read(text):
    return read_bytes(text.encode(), "list.csv")


def one(**columns):
    return only(";".join(columns).replace("_", " ") + "\n" + ";".join(f'"{cell}"' for cell in columns.values()))


def only(text):
    reading = read(text)
    assert not reading.refused
    [creature] = reading.creatures
    return creature


def blows(creature):
    return [(attack_bonus(creature, attack), str(attack.damage)) for attack in routine(creature)]


@pytest.mark.parametrize(
    "text",
    [
        "Name,HP,AC,Weapon,To Hit,Damage\nPip,21,15,Rapier,+5,1d8+3",
        "Our party\n\nCHARACTER NAME\tMax. HP\tArmour Class\tAttack\tAtk Bonus\tDmg\nPip\t21\t15\tRapier\t5\td8 + 3",
        "Player,Character,Current HP,Max HP,AC,Attack,Damage\nSam,Pip,3,21.0,15,+5,7 (1d8+3) piercing",
        "Name,HP,AC,Attack\nPip,3/21,15 (studded leather),Rapier +5 (1d8+3)\nTotal,21,15,",
        "Name,HP,AC,Hit,Damage dice,Damage bonus\nPip,21 (6d6),15,+5,1d8,3",
        "Name,Pip\nHP,21\nAC,15\nTo hit,+5\nDamage,1d8+3",
        ",HP,AC,To hit,Damage\nPip,21,15,+5,1d8+3",
        "Name,Class,HP,AC,Weapon,To hit,Damage,Weapon,To hit,Damage\nPip,Rogue,21,15,Rapier,5,1d8+3,Dagger,5,1d4+3",
        "Name,Level,HP,AC,Weapon,To hit,Damage\nPip,3,21,15,Rapier,5,1d8+3\n,,,,Shortbow,5,1d6+3",
        "Name,HP,AC,Melee,Ranged\nPip,21,15,Rapier +5 1d8+3,Shortbow +5 1d6+3",
    ],
)
def test_one_character_in_many_layouts(text):
    pip = only(text)
    assert (pip.name, pip.edition, pip.hp, pip.ac, blows(pip)) == ("Pip", "5e", 21, 15, [(5, "1d8+3")])


@pytest.mark.parametrize(
    ("columns", "wanted"),
    [
        ({"Armor": "Chain mail + shield"}, {"armor": "chain mail", "shield": 2, "ac": 18}),
        ({"Armor": "Plate +1", "Shield": "no"}, {"armor": "+1 full plate", "ac": 19}),
        ({"Armor": "17"}, {"ac": 17}),
        ({"Shield": "✓", "Edition": "OSR"}, {"shield": 1}),
        ({"Class": "Fighter 3 / Rogue 2"}, {"class": "Fighter / Rogue", "level": 5}),
        ({"Str": "16 (+3)", "Dex": "-1", "Con_mod": "2"}, {"str": 16, "dex": 8, "con": 14}),
        ({"Str": "3", "Dex": "1"}, {"str": 16, "dex": 12}),
        ({"CR": "0,25", "Size": "L"}, {"challenge": 0.25, "size": "large"}),
        ({"AC": "１５", "Str": "1.6E+01"}, {"ac": 15, "str": 16}),
        ({"CR": "4-Jan"}, {"challenge": 0.25}),
        ({"Fort": "+4", "Will": "–1"}, {"edition": "3.5", "saves": {"fort": 4, "will": -1}}),
        ({"Immunities": "Fire, cold", "Resistances": "NA"}, {"immune": ["fire", "cold"]}),
        ({"Immunities": "Poison; Poisoned"}, {"immune": ["poison"], "condition_immune": ["poisoned"]}),
        ({"Class": "Thief", "AC": "7"}, {"edition": "old-school", "ac": 12}),
        ({"AC": "5 [14]"}, {"edition": "old-school", "ac": 14}),
        ({"AC": "14", "Morale": "8"}, {"edition": "old-school", "ac": 14}),
        ({"AC": "8", "CR": "1/4"}, {"edition": "5e", "ac": 8}),
    ],
)
def test_cells(columns, wanted):
    written = one(Name="A", HP="9", **columns).written()
    assert {key: written.get(key) for key in wanted} == wanted


@pytest.mark.parametrize(
    ("columns", "wanted"),
    [
        ({"Attacks": "2", "To_hit": "+5", "Damage": "1d8"}, [(5, "1d8")] * 2),
        ({"Attacks": "claw/claw/bite", "To_hit": "+5", "Damage": "1d4/1d4/1d8"}, [(5, "1d4"), (5, "1d4"), (5, "1d8")]),
        ({"Weapon": "Axe", "To_hit": "+7/+2", "Damage": "1d8+3/x3"}, [(7, "1d8+3"), (2, "1d8+3")]),
        ({"Attacks": "2 claws +4 (1d4), bite +2 (1d6)"}, [(4, "1d4"), (4, "1d4"), (2, "1d6")]),
        ({"Class": "Fighter", "AC": "4", "THAC0": "17", "Damage": "1-8"}, [(2, "1d8")]),
        ({"Actions": "Multiattack. It makes two claw attacks. Claw. Melee Weapon Attack: +4 to hit, reach 5 ft., "
          "one target. Hit: 5 (1d6 + 2) slashing damage."}, [(4, "1d6+2")] * 2),
        ({"HD": "2d8", "AC": "14", "Full_Attack": "2 claws +3 melee (1d4+1)"}, [(3, "1d4+1")] * 2),
    ],
)  # fmt: skip
def test_attacks(columns, wanted):
    assert blows(one(Name="A", HP="9", **columns)) == wanted


def test_extra_damage_is_a_rider():
    [attack] = one(Name="A", HP="9", Weapon="+1 sword", Damage="1d8+3 slashing + 2d6 fire").attacks
    assert (attack.magic, str(attack.damage), attack.damage_type) == (1, "1d8+3", "slashing")
    assert [(str(rider.damage), rider.damage_type) for rider in attack.riders] == [("2d6", "fire")]


def test_notes_beside_damage_and_spells_as_weapons():
    grok = one(Name="Grok", HP="9", Weapon="Maul", Damage="2d6+4 bludg. (2d6+6 raging)")
    assert (str(grok.attacks[0].damage), grok.attacks[0].damage_type) == ("2d6+4", "bludgeoning")
    assert "'2d6+6 raging' is not counted" in grok.inferred["Maul, damage"]
    [bolt] = one(Name="Bree", HP="9", Weapon="Fire Bolt", Damage="1d10 (fire)").attacks
    assert (bolt.spell, bolt.ranged, bolt.damage_type) == (True, True, "fire")


def test_old_school_monsters():
    hound, gnat = read(
        "Monster,AC,HD,#AT,Damage,THAC0,ML\nFen Hound,5,3+1*,3,1-3/1-3/2-8,16,9\nGnat,-1,½,1,1d2,,6"
    ).creatures
    assert (hound.edition, hound.ac, hound.hp, hound.hit_dice_plus, hound.morale) == ("old-school", 14, 14, 1, 9)
    assert blows(hound) == [(3, "1d3"), (3, "1d3"), (3, "2d4")]
    assert (gnat.name, gnat.ac, gnat.hit_dice) == ("Gnat", 20, 0.5)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Name,HD,AC\nA,1,5\nB,2,14", "below and above 10"),
        ("Name,HP,AC\nZombie,22,8", "could be descending"),
        ("Name,HP\nA,1.000", "thousands or a decimal"),
        ("Name,HP,Weapon,To hit\nA,5,Axe,3", "no damage"),
        ("Name,HP,Damage\nA,5,1d8/1d10", "2 attacks or a choice"),
        ("Name,HP,Armor\nA,5,chian mail", "Did you mean 'chain mail'"),
        ("Name,HP,AC\nApe, White,5,13", "more cells than the header"),
        ("Name,HP,AC\nA,,13", "hp: this is required"),
    ],
)
def test_doubtful_rows_are_refused_with_their_line(text, message):
    refusal = read(text).refused[0]
    assert refusal.line == 2 and message in refusal.reason


@pytest.mark.parametrize(
    ("text", "message"),
    [("Name,HP,Dammage\nA,5,1d6", "Did you mean 'damage'"), ("Name,HP,HP\nA,5,6", "two columns"), ("A,5", "no header")],
)
def test_bad_headers(text, message):
    with pytest.raises(BucklerError, match=message):
        read(text)


def test_unused_columns_are_reported_and_quantities_kept():
    reading = read("Qty,Name,HP,Damage,Favourite colour\n3,Rat,2,1d2,grey")
    assert [creature.name for creature in reading.creatures] == ["Rat"] * 3
    assert reading.notes == ["1 column not used: 'Favourite colour'."]


def test_workbook_with_several_sheets():
    book, data = Workbook(), io.BytesIO()
    book.active.append(["Loot"])
    for title in ("Rat", "Bat"):
        sheet = book.create_sheet(title)
        sheet.append(["Name", "HP", "CR", "Shield", "Damage"])
        sheet.append([title, 2, datetime.date(2026, 1, 8), True, datetime.date(2026, 6, 1)])
    book.save(data)
    reading = read_bytes(data.getvalue(), "list.xlsx")
    found = [(c.name, c.challenge, c.shield, str(c.attacks[0].damage)) for c in reading.creatures]
    assert found == [("Rat", 0.125, 2, "1d6"), ("Bat", 0.125, 2, "1d6")]
    assert "'Sheet' was left out" in reading.notes[0]


HEADERS = "AC,DAC,HD,Armor,Shield,Str,Class,Level,CR,Size,Attack,Attacks,Weapon,To hit,Damage,Dmg bonus,Crit,THAC0,Qty"
HEADERS += ",Edition,Actions,Full attack,Saves,Dex save,Traits,Immunities,Slots,inferred,percentile,percentile.ac,Rider"
CELLS = [
    "",
    "0",
    "3",
    "-2",
    "+4",
    "1d6",
    "1/2",
    "5 [14]",
    "yes",
    "(",
    "1d4/1d4",
    "[]",
    "{}",
    '["a"]',
    '{"a": 1}',
    "3.5",
]


@given(st.dictionaries(st.sampled_from(HEADERS.split(",")), st.sampled_from(CELLS) | st.text(max_size=5), max_size=6))
def test_any_cells_give_a_creature_or_a_refusal(columns):
    reading = read_spreadsheets(
        {"": [["Name", "HP", *columns], ["A", "5", *(c.strip() for c in columns.values())]]}, "a"
    )
    assert reading.creatures or reading.refused or "Qty" in columns


@pytest.mark.parametrize(
    ("cell", "count"),
    [
        ("Longsword (+7) 1d8+4", 1),
        ("Longsword: +7 / 1d8+4", 1),
        ("Longsword - +7 - 1d8+4", 1),
        ("Longsword +7 dmg 1d8+4", 1),
        ("Longsword 1d8+4 (+7 to hit)", 1),
        ("Longsword +7 (1d8+4) / Longbow +5 (1d8+2)", 1),
        ("Longsword (x2) +7 (1d8+4)", 2),
        ("Longsword +7 (2x 1d8+4)", 2),
        ("Longsword +7 (1d8+4) (2 attacks)", 2),
        ("Longsword +7 (1d8+4) twice", 2),
        ("Two longsword attacks +7 (1d8+4)", 2),
    ],
)
def test_an_attack_in_one_cell_however_it_is_typed(cell, count):
    fighter = one(Name="A", Class="Fighter", HP="9", Attack=cell)
    assert (blows(fighter), fighter.attacks[0].name.lower()) == ([(7, "1d8+4")] * count, "longsword")


@pytest.mark.parametrize("cell", ["Sacred Flame DC 15 (2d8)", "Longsword 1d20+7 (1d8+4)"])
def test_a_figure_is_never_taken_for_part_of_a_weapons_name(cell):
    assert "figure that is not understood" in read(f"Name,HP,Attack\nA,9,{cell}").refused[0].reason


@pytest.mark.parametrize(
    "cell",
    ["Longsword (+1) 1d8+4", "Greataxe (x3) +5 (1d12)", "Two handed sword attacks +5 (2d6)", "+6 sword +20 (2d6+12)"],
)
def test_what_only_looks_like_a_count_or_a_bonus_stays_in_the_name(cell):
    (attack,) = routine(one(Name="A", HP="9", Attack=cell))
    assert len(attack.name) > 7 and cell.startswith(attack.name + " ") and attack.bonus != 1


@pytest.mark.parametrize("cell", ["Level 3 Fighter / Level 2 Wizard", "Fighter (Champion) 3, Wizard 2"])
def test_several_classes_however_they_are_typed(cell):
    assert one(Name="A", HP="9", Class=cell).class_levels == {"fighter": 3, "wizard": 2}


@pytest.mark.parametrize("cell", ["Bless\nCure Wounds\nAid", "1st: Bless, Cure Wounds; Level 2 (3 slots): Aid"])
def test_spells_in_one_cell(cell):
    assert one(Name="A", HP="9", Spells=cell).spells == ("Bless", "Cure Wounds", "Aid")


def test_a_character_has_a_level_in_each_class_the_features_that_it_lists_and_no_hide():
    pip = one(Name="A", Class="Rogue 3 / Fighter 2", HP="9", AC="18", Features="Second Wind, Extra Attack")
    assert (pip.level, pip.class_levels, pip.traits) == (5, {"rogue": 3, "fighter": 2}, ("second wind",))
    assert not pip.natural_armor


def test_an_ac_in_scientific_notation_is_not_taken_for_a_descending_one():
    creature = one(Name="A", HP="9", AC="1.5E+01")
    assert (creature.edition, creature.ac) == ("5e", 15)


@pytest.mark.parametrize("cell", ["7.0E+00", "７", "7,0"])
def test_an_ac_says_which_way_it_runs_however_its_number_is_spelt(cell):
    creature = one(Name="A", HD="2", AC=cell)
    assert (creature.edition, creature.ac) == ("old-school", 12)


def test_a_number_that_could_be_two_refuses_only_its_own_row():
    reading = read("Name,HP,AC,Str\nAnn,9,15,1.500\n007,9,15,12\nTotal,1.018,30,")
    assert [each.name for each in reading.creatures] == ["007"]
    assert [(each.name, "thousands or a decimal" in each.reason) for each in reading.refused] == [("Ann", True)]
    assert not read("Name,HP,AC,Str\nAnn,9,15,1.500").creatures


@pytest.mark.parametrize("column", ["AC", "Dex", "Initiative"])
def test_a_number_in_brackets_is_refused_and_not_dropped(column):
    [refusal] = read(f"Name,HP,{column}\nAnn,9,(2)").refused
    assert "'(2)'" in refusal.reason


@pytest.mark.parametrize("dice", ["about 4", "inf"])
def test_hit_dice_that_cannot_be_read_are_a_doubt(dice):
    assert one(Name="A", HD=dice, HP="18", AC="6", Damage="1d6").doubts == (f'HD: "{dice}" was not understood',)
