"""Invented blocks in the layouts of brews, modules, other tools and party sheets, through the front door."""

import json

import pytest

from buckler.creatures.derived import routine
from buckler.errors import BucklerError
from buckler.readers import read_bytes, read_paste

CLAW = "Melee Weapon Attack: +5 to hit, reach 5 ft., one target. Hit: 6 (1d6 + 3) slashing damage."
BITE = "Melee Weapon Attack: +5 to hit, reach 5 ft., one target. Hit: 8 (1d10 + 3) piercing damage."
SCORES = "STR DEX CON INT WIS CHA\n16 (+3) 14 (+2) 14 (+2) 2 (-4) 12 (+1) 6 (-2)"
TOP = "Fen Cat\nMedium beast, unaligned"
FIGURES = "Armor Class 13\nHit Points 26 (4d8 + 8)\nSpeed 40 ft."


def block(top=TOP, figures=FIGURES, scores=SCORES, actions=f"Claw. {CLAW}"):
    return f"{top}\n{figures}\n{scores}\nSenses passive Perception 11\nActions\n{actions}\n"


def only(text):
    reading = read_paste(text)
    assert not reading.refused
    [creature] = reading.creatures
    return creature


def blows(creature):
    return [f"{attack.name} {attack.bonus:+} {attack.damage}" for attack in routine(creature)]


@pytest.mark.parametrize(
    "text",
    [
        block(top="> ## Fen Cat <!-- see notes?0;11;27 -->\n*Medium beast, unaligned*"),
        block() + "<!--\n" + block(top="Old Draft\nMedium beast, unaligned") + "-->",
        block() + "<div class='footnote'>Beasts. Of the Fen</div>",
        block() + "\nHabitat: Swamp\nTreasure: None",
        block(top="Fen Cat\nChallenge 1\nMedium beast 200 XP"),
        block(top="### Fen Cat\n**Size:** Medium\n**Type:** Beast\n**Alignment:** Unaligned"),
        block(figures="**Armor Class (AC):** 13\n**Hit Points (HP):** 26 (4d8 + 8)\n**Speed:** 40 ft."),
        block(scores="STR DEX CON INT WIS CHA\n+3 +2 +2 −4 +1 −2"),
        block(scores="Str +3 Dex +2 Con +2 Int -4 Wis +1 Cha -2"),
        json.dumps(
            {"name": "Fen Cat", "meta": "Medium beast, unaligned", "Armor Class": "13", "Hit Points": "26 (4d8 + 8)"}
            | {"STR": "16", "STR_mod": "(+3)", "DEX": "14", "CON": "14", "INT": "2", "WIS": "12", "CHA": "6"}
            | {"Actions": f"<p><em><strong>Claw.</strong></em> {CLAW}</p>"}
        ),
    ],
    ids=range(10),
)
def test_fifth_layouts(text):
    cat = only(text)
    assert (cat.name, cat.hp, cat.ac, cat.size, cat.type) == ("Fen Cat", 26, 13, "medium", "beast")
    assert (cat.strength, cat.intelligence, blows(cat), list(cat.not_modelled)) == (16, 2, ["Claw +5 1d6+3"], [])


def test_a_whole_page_on_one_line():
    paragraphs = "".join(f"<p>{line}</p>" for line in block().splitlines())
    assert [blows(cat) for cat in read_paste(paragraphs * 100).creatures] == [["Claw +5 1d6+3"]] * 100


@pytest.mark.parametrize(
    ("name", "piece", "times", "limit"),
    [
        ("a.txt", "a\n", 500_001, "500,000 lines"),
        ("a.txt", "AC 5, HD 1. ", 100_001, "100,000"),
        ("a.json", "{},", 5_000_001, "5,000,000"),
        ("a.toml", "{},", 5_000_001, "5,000,000"),
        ("a.yaml", "- a\n", 1_000_001, "1,000,000"),
    ],
)
def test_too_much_is_refused_before_it_is_parsed(name, piece, times, limit):
    with pytest.raises(BucklerError, match=f"{name}.*the limit is {limit}"):
        read_bytes(piece.encode() * times, name)


def test_scores_from_modifiers_are_marked_as_inferred():
    assert "+3" in only(block(scores="STR DEX CON INT WIS CHA\n+3 +2 +2 -4 +1 -2")).inferred["str"]
    assert "str" not in only(block()).inferred


@pytest.mark.parametrize(
    "wording",
    [
        "The cat attacks with its bite and twice with its claws.",
        "The cat attacks twice with its claws and once with its bite.",
        "The cat attacks three times: once with its bite and twice with its claws.",
        "The cat makes three attacks (two claws and one bite).",
        "The cat makes one attack with each claw and one with its bite.",
        "The cat makes two claw attacks. It then makes one bite attack.",
        "The cat makes a single bite attack and a pair of claw attacks.",
        "The cat bites once and claws twice.",
        "One Bite and two Claws.",
        "Claw x2, Bite x1",
        "Bite and 2x Claw",
    ],
)
def test_multiattack_as_people_word_it(wording):
    cat = only(block(actions=f"Multiattack. {wording}\nClaw. {CLAW}\nBite. {BITE}"))
    assert sorted(blows(cat)) == ["Bite +5 1d10+3", "Claw +5 1d6+3", "Claw +5 1d6+3"] and not cat.not_modelled


def test_an_attack_that_can_be_replaced_is_not_added():
    wording = "The cat makes three claw attacks, one of which can be replaced by a bite."
    assert blows(only(block(actions=f"Multiattack. {wording}\nClaw. {CLAW}\nBite. {BITE}"))) == ["Claw +5 1d6+3"] * 3


@pytest.mark.parametrize(
    ("bonus", "damage"),
    [
        ("+5", "6 slashing damage (1d6 + 3)"),
        ("+5", "6 (1d6 + 3 slashing damage)"),
        ("+5", "6 [1d6 + 3] slashing damage"),
        ("`dice: d20+5` (+5)", "`dice: 1d6+3|avg|noform` (`1d6 + 3`) slashing damage"),
        ("`dice:1d20+5|noform|text(+5)`", "`dice:1d6+3|avg|text(6)` (`1d6 + 3`) slashing damage"),
        ("[[/r 1d20+5]]", "6 ([[/r 1d6+3]]) slashing damage"),
    ],
)
def test_attacks_as_people_and_dice_rollers_write_them(bonus, damage):
    cat = only(block(actions=f"Claw. Melee Weapon Attack: {bonus} to hit, reach 5 ft., one target. Hit: {damage}."))
    assert (blows(cat), cat.attacks[0].damage_type, cat.not_modelled) == (["Claw +5 1d6+3"], "slashing", ())


def test_what_an_attack_has_besides_is_not_dropped():
    assert "two targets" in only(block(actions=f"Claw. {CLAW}".replace("one target", "two targets"))).not_modelled[0]
    [refusal] = read_paste(block(actions=f"Claw. {CLAW}".replace("+5", "+3 + PB"))).refused
    assert "proficiency bonus" in refusal.reason


def test_a_count_in_an_attacks_name():
    assert blows(only(block(actions=f"Claw (x2). {CLAW}\nBite. {BITE}"))) == ["Claw +5 1d6+3"] * 2


@pytest.mark.parametrize(
    ("attacks", "wanted"),
    [
        ("spear +3 to hit, 1d6+1 piercing", ["Spear +3 1d6+1"]),
        ("Speed 30 ft., Mace +4 (1d6+2), x2", ["Mace +4 1d6+2"] * 2),
        ("axe +4 (1d8) and 2 kicks +1 (1d4) or longbow +2 (1d8)", ["Axe +4 1d8", "Kicks +1 1d4", "Kicks +1 1d4"]),
    ],
)
def test_fifth_one_liners(attacks, wanted):
    for text in (f"Gate Guard (AC 16, HP 11, {attacks})", f"Gate Guard: AC 16; HP 11; {attacks}."):
        guard = only(text)
        assert (guard.name, guard.edition, guard.ac, guard.hp, blows(guard)) == ("Gate Guard", "5e", 16, 11, wanted)
        assert guard.armor and not guard.natural_armor


def test_a_one_liner_with_a_remark():
    boss = only("Boss: AC 18, HP 52, greatsword +5 (2d6+3), can parry once a round")
    assert (blows(boss), boss.not_modelled) == (["Greatsword +5 2d6+3"], ("action: Other Notes",))


CAT = {
    "name": "Cat", "source": "X", "ac": [13], "hp": {"average": 26}, "resist": ["cold"],
    "action": [{"name": "Claw", "entries": [CLAW]}],
}  # fmt: skip
TWICE = {"name": "Multiattack", "entries": ["The cat makes two claw attacks."]}


def brew(changes, original="Cat"):
    copy = {"name": "Tom", "source": "X", "hp": {"average": 40}, "resist": None}
    copy["_copy"] = {"name": original, "source": "x", "_mod": changes}
    return read_paste(json.dumps({"_meta": {"sources": []}, "monster": [copy, CAT]}))


@pytest.mark.parametrize(
    ("changes", "wanted"),
    [
        ({}, ["Claw +5 1d6+3"]),
        ({"action": {"mode": "prependArr", "items": TWICE}}, ["Claw +5 1d6+3"] * 2),
        ({"*": {"mode": "replaceTxt", "replace": "1D6", "with": "2d8", "flags": "i"}}, ["Claw +5 2d8+3"]),
        (
            {"action": [{"mode": "replaceArr", "replace": "Claw", "items": {"name": "Bite", "entries": [BITE]}}]},
            ["Bite +5 1d10+3"],
        ),
        ({"action": {"mode": "removeArr", "names": "Claw"}, "_": {"mode": "addSenses"}}, []),
    ],
)
def test_a_copy_of_another_creature_in_the_file(changes, wanted):
    tom, cat = brew(changes).creatures
    assert (tom.hp, tom.ac, list(tom.resist), blows(tom)) == (40, 13, [], wanted)
    assert (cat.hp, blows(cat)) == (26, ["Claw +5 1d6+3"])


@pytest.mark.parametrize(
    ("changes", "original", "reason"),
    [
        ({}, "Lion", "changes to 'Lion', which is not in the file"),
        ({}, "Tom", "a copy of itself"),
        ({"action": {"mode": "scalarAddHit", "scalar": 2}}, "Cat", "'scalarAddHit'"),
        ({"*": {"mode": "replaceTxt", "replace": "(a+)+$", "with": ""}}, "Cat", "'replaceTxt'"),
    ],
)
def test_a_copy_that_cannot_be_followed(changes, original, reason):
    reading = brew(changes, original)
    assert [c.name for c in reading.creatures] == ["Cat"] and reason in reading.refused[0].reason


def test_a_note_that_extends_another():
    [refusal] = read_paste("```statblock\nextends: Cat\nname: Tom\nhp: 40\nac: 14\n```").refused
    assert refusal.name == "Tom" and "only changes to 'Cat'" in refusal.reason


def test_a_trackers_character_with_no_actions():
    sheet = {"Name": "Ysa", "Player": "player", "HP": {"Value": 38}, "AC": {"Value": 17}, "Actions": []}
    ysa = only(json.dumps({"ImprovedInitiative.PersistentCharacters.p": json.dumps({"StatBlock": sheet})}))
    assert (ysa.name, ysa.hp, ysa.ac) == ("Ysa", 38, 17)


@pytest.mark.parametrize(
    ("special", "deadly"),
    [
        ("+2 save versus paralyzation and poison", False),
        ("+4 on saves vs. poison", False),
        ("neutralize poison", False),
        ("weak poison", False),
        ("poison has no effect", False),
        ("poison (save vs. poison at +2 or die)", True),
    ],
)
def test_a_defence_against_poison_is_not_poison(special, deadly):
    priest = only(f"Priest: AC 4; HD 1; hp 6; #AT 1; D 1-8; SA {special}; ML 9")
    assert bool(priest.attacks[0].riders) == deadly and priest.not_modelled


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        (
            "Warden (Rgr3): HP 15; AC 5[14]; Atk spear (1d6); Move 12; Save 12; CL/XP 3/60.\n"
            "Equipment: leather pouch, gold chain, ring mail, shield.",
            {"class": "ranger", "level": 3, "armor": "ring mail", "shield": 1},
        ),
        ('Ulm: AC 2; MV 6"; C5; hp 27; #AT 1; D 2-7', {"class": "cleric", "level": 5}),
        ("Thugs: HD 1; HP 8, 2x5; AC 7[12]; Atk club (1d4); Save 17; CL/XP 1/15", {"hp": 3}),
        ("Thugs: AC 7; HD 1; hp 3 x 7; #AT 1; D 1-4", {"hp": 7}),
        ("Imps: AC 14, HD 1, #At 1 spear, Dam 1d6, Sv F1, Ml 7\nHP 6 ☐☐☐☐☐☐\n2 ☐☐\n4 ☐☐☐☐", {"hp": 4}),
        ("2 Elk (AL N, MV 120', AC 5, HD 5, #AT 1, DG 1d8, SV F3, ML 9)", {"name": "Elk"}),
        (
            "Wisp\nLevel 3 AC 13 HP 3d8 (13) Saves D11 R12 H13 B14 S15\nAttacks bite (+2, 1d6)\nMorale 9",
            {"ac": 13, "saves": {"death": 11, "wands": 12, "paralysis": 13, "breath": 14, "spells": 15}},
        ),
        (
            "Vine: Init +1; Atk lash +3 melee (1d6); AC 14; HD 3d8; hp 15; Act 2d20; SV Fort +3, Ref +1, Will +2",
            {"hit_dice": 3, "hp_dice": "3d8"},
        ),
    ],
)
def test_older_figures(text, wanted):
    assert wanted.items() <= only(text).written().items()


@pytest.mark.parametrize(
    ("attacks", "wanted"),
    [
        ("Atk longbow (1d6+1) x2", ["longbow +1 1d6+1"] * 2),
        ("#AT 1; D 1d8+1 (+1 long sword)", ["+1 long sword +1 1d8+1"]),
        ("#AT 1; Dmg 1d8+3 (long sword +1, Str)", ["long sword +1 +1 1d8+3"]),
        ("#AT 1; D 1-4 or weapon -1", ["attack +1 1d4"]),
        ("#AT 2; D 1-6/1-6 (bow)", ["bow +1 1d6"] * 2),
        ("#At 1 bite; Dam 1d4 + 1d4/round blood drain", ["bite +1 1d4"]),
    ],
)
def test_old_school_attacks(attacks, wanted):
    assert blows(only(f"Foe: AC 4; HD 2; hp 11; {attacks}; ML 8")) == wanted


def test_what_it_is_not_immune_to():
    for defences in ("immune to fire but not cold", "not immune to cold; immune to fire"):
        assert only(f"Ooze: AC 8; HD 3; #AT 1; D 2-16; SD {defences}; ML 10").immune == ("fire",)


@pytest.mark.parametrize(
    ("attack", "wanted"),
    [
        ("greataxe +7 (+9 raging) melee (1d12+4 [1d12+7 raging]/x3)", "greataxe +7 1d12+4"),
        ("+9 ranged (1d8+2/x3, composite longbow [+2 Str bonus])", "composite longbow +9 1d8+2"),
    ],
)
def test_asides_in_a_third_edition_attack(attack, wanted):
    foe = only(f"Foe: CR 3; HD 3d12; hp 25; AC 15, touch 11, flat-footed 14; Atk {attack}; SV Fort +1, Ref +3, Will +4")
    assert (blows(foe), foe.attacks[0].magic, foe.attacks[0].crit_multiplier) == ([wanted], 0, 3)


@pytest.mark.parametrize(
    ("header", "row", "wanted"),
    [
        ("Melee,Ranged", "Axe +7 (1d8+4),Longbow +5 (1d8+2)", ["Axe +7 1d8+4"]),
        ("Melee,Ranged,Damage", "+9/+4,+7/+2,1d8", ["attack +9 1d8", "attack +4 1d8"]),
        ("Level,BAB,Str,Weapon,Damage", "6,6,18,Axe,1d8+4", ["Axe +10 1d8+4", "Axe +5 1d8+4"]),
        ("Level,BAB,Weapon,To hit,Damage", "6,+6/+1,Axe,+9,1d8+4", ["Axe +9 1d8+4"]),
        ("Attack,Damage", "Dagger (+5),1d4+3", ["Dagger +5 1d4+3"]),
        ("Attacks", "Axe +7 (1d8+4) x2 or Spear +7 (1d6+4)", ["Axe +7 1d8+4"] * 2),
        ("Weapon,To hit,Damage,Range,Faction,Spell", "Axe,+7,1d8,5 ft,Crows,Bless", ["Axe +7 1d8"]),
        ("CR,Attack 1,Attack 2,Multiattack", "1,Bite +5 (1d8),Claw +5 (2d6),2", ["Bite +5 1d8", "Claw +5 2d6"]),
        ("Level,Attack,Multiattack", "5,Axe +5 (1d8),2", ["Axe +5 1d8"] * 2),
        ("Level,THAC0,Weapon,Dmg S/M,Dmg L,#AT", "4/7,14,Axe,1d8,1d12,3/2", ["Axe +5 1d8"]),
    ],
)
def test_party_sheets(header, row, wanted):
    ilse = only(f"Name,HP,AC,{header}\nIlse,44,18,{row}\n")
    assert blows(ilse) == wanted
    assert not any(attack.ranged or attack.spell or attack.magic for attack in routine(ilse))


def test_a_ranged_column_and_sneak_attack():
    bo = only("Name,Level,HP,AC,Attack,Damage,Ranged\nBo,5,30,16 w/ shield,+5,1d4+3 + 3d6 sneak,Sling +4 (1d4)\n")
    blade, sling = bo.attacks
    assert (bo.ac, bo.shield, sling.name, sling.ranged, sling.count) == (16, 2, "Sling", True, 0)
    assert [(str(rider.damage), rider.when) for rider in blade.riders] == [("3d6", "sneak attack")]
