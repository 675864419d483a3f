"""Every 3.5 and B/X class at every level, against the SRDs' own tables."""

import re

import pytest
from scripted import Scripted, creature, left

from buckler.creatures.derived import routine
from buckler.creatures.spells import not_modelled
from buckler.library.builder import build_character
from buckler.library.progression import classes_of

PLAIN = dict.fromkeys(("str", "dex", "con", "int", "wis", "cha"), 10)
FOE = creature("Foe", edition="3.5", hp=500, ac=10)


def numbers(text):
    return [int(each) for each in re.findall(r"-?\d+", text.replace("–", "-"))]


def third_table(srds, name):
    text = "".join((srds / "3.5" / f"character-classes-{part}.md").read_text("utf-8") for part in ("i", "ii"))
    table = re.search(rf"<caption>Table: The {name.title()}</caption>.*?</table>", text, re.DOTALL)[0]
    rows = [[re.sub("<[^>]+>", " ", c).strip() for c in re.findall("<td.*?</td>", row)] for row in table.split("<tr")]
    rows = [row for row in rows if row and re.fullmatch(r"\d+(st|nd|rd|th)", row[0])]
    assert len(rows) == 20
    return list(enumerate(rows, 1))


def plus_of(character, item):
    found = re.search(rf"\+(\d) {item}", character.inferred.get("figures", ""))
    return int(found[1]) if found else 0


@pytest.mark.parametrize("name", classes_of("3.5"))
def test_third_edition_attack_bonuses_and_saves(srds, name):
    for level, row in third_table(srds, name):
        built = build_character(name, level, edition="3.5", scores=PLAIN, weapons=["+1 club"])
        counted = built.inferred.get("figures", "")
        assert [each.bonus - 1 - counted.count("weapon focus") for each in routine(built)] == numbers(row[1]), level
        feats = [2 * (feat in counted) for feat in ("great fortitude", "lightning reflexes", "iron will")]
        saves = [
            bonus - plus_of(built, "cloak") - feat for bonus, feat in zip(built.saves.values(), feats, strict=True)
        ]
        assert saves == numbers(" ".join(row[2:5])), level


@pytest.mark.parametrize("name", [name for name, table in classes_of("3.5").items() if table.casts])
def test_third_edition_spells_a_day(srds, name):
    for_nineteen = [1, 1, 1, 1, 0, 0, 0, 0, 0]  # the bonus spells of a score of 19
    for level, row in third_table(srds, name):
        built = build_character(name, level, edition="3.5", scores=dict.fromkeys(PLAIN, 19), spells=[])
        cells = [cell for cell in row[6 if name in ("paladin", "ranger") else 7 :] if cell[0].isdigit()]
        wanted = [sum(numbers(cell)) + more for cell, more in zip(cells, for_nineteen, strict=False)]
        assert list(built.slots) == (wanted[:-1] if wanted and not wanted[-1] else wanted), level


@pytest.mark.parametrize(
    ("name", "pattern", "counter"),
    [
        ("barbarian", r"rage (\d)/day", "rages"),
        ("paladin", r"smite evil +(\d)/day", "smites"),
        ("druid", r"wild shape +\((\d)/day", "wild shapes"),
    ],
)
def test_uses_a_day(srds, name, pattern, counter):
    uses = 0
    for level, row in third_table(srds, name):
        uses = int(found[1]) if (found := re.search(pattern, row[5].lower())) else uses
        if uses:
            assert left(Scripted(build_character(name, level, edition="3.5"), FOE).a, counter) == uses, level


def test_a_monks_flurry_damage_and_ac(srds):
    for level, row in third_table(srds, "monk"):
        monk = build_character("monk", level, edition="3.5", scores=PLAIN).edited(traits=["flurry of blows"])
        fist, wanted = monk.attacks[0], numbers(row[6])
        duel = Scripted(monk, FOE.edited(ac=60))
        said = duel.turn(duel.a, *["attack 1d20 2"] * len(wanted))
        totals = [int(each) for each in re.findall(r"(-?\d+) against AC", said)]
        assert [total - 2 - fist.magic - fist.adjustment for total in totals] == wanted, level
        assert str(fist.damage).startswith(row[7])
        wise = build_character("monk", level, edition="3.5", scores=PLAIN | {"wis": 14})
        assert wise.ac - build_character("monk", level, edition="3.5", scores=PLAIN, shield=True).defence_bonus == (
            10 + 2 + int(row[8]) + plus_of(wise, "amulet")
        )


def test_sneak_attack_dice_and_damage_reduction(srds):
    dice = reduced = 0
    for (level, rogue), (_, barbarian) in zip(third_table(srds, "rogue"), third_table(srds, "barbarian"), strict=True):
        dice = int(found[1]) if (found := re.search(r"\+(\d+)d6", rogue[5])) else dice
        duel = Scripted(build_character("rogue", level, edition="3.5").edited(traits=["sneak attack"]), FOE)
        duel.attack("attack 1d20 15", f"extra damage {dice}d6 {dice}", "damage 1d6 1")
        reduced = int(found[1]) if (found := re.search(r"reduction (\d)", barbarian[5])) else reduced
        assert (
            sum(each.amount for each in build_character("barbarian", level, edition="3.5").damage_reduction) == reduced
        )


def old_table(srds, name, pattern):
    lines = (srds / "old-school" / f"{name.title()}.md").read_text("utf-8").splitlines()
    return [[cell.strip() for cell in line.split("|")[1:-1]] for line in lines if re.match(pattern, line)]


@pytest.mark.parametrize("name", classes_of("old-school"))
def test_old_school_hit_dice_attack_bonuses_saves_and_spells(srds, name):
    rows = old_table(srds, name, r"\| *\d+ *\| *[\d,]+ *\| *\d+d")
    assert len(rows) == classes_of("old-school")[name].highest_level
    for level, row in enumerate(rows, 1):
        built = build_character(name, level, edition="old-school", scores=PLAIN, weapons=["dagger"])
        assert str(built.hp_dice) == row[2].rstrip("*\\")
        assert built.attacks[0].bonus == 19 - numbers(row[3])[0]
        assert [number + plus_of(built, "ring") for number in built.saves.values()] == numbers(" ".join(row[4:9]))
        assert list(built.slots) == numbers(" ".join(row[9:]))


def test_the_old_school_turning_table(srds):
    ghoulish = {"name": "claw", "damage": 1, "rider": {"save": "paralysis", "conditions": "paralysed"}}
    kinds = [{"hit_dice": dice} for dice in (1, 2, 2, 3, 4, 5, 6, 9)]
    kinds[2]["attack"] = ghoulish
    rows = old_table(srds, "cleric", r"\| *\d+\+? *\| *[7TD] *\|")
    assert len(rows) == 11
    for level, row in enumerate(rows, 1):
        cleric = build_character("cleric", level, edition="old-school", spells=[])
        for kind, cell in zip(kinds, row[1:], strict=True):
            needs = int(cell) if cell.isdigit() else 2 if cell in "TD" else 13
            for roll in {max(2, needs - 1), min(12, needs)}:
                duel = Scripted(cleric, creature("Dead", edition="old-school", type="undead", **kind))
                duel.use("turn undead", f"turn undead 2d6 {roll}", "turn undead 2d6 2")
                result = "not turned" if roll < needs else "destroyed" if cell == "D" else "turned, and flees"
                assert f"Dead is {result}" in duel.text, (level, kind, roll)


@pytest.mark.parametrize("edition", ["3.5", "old-school"])
def test_every_usual_spell_and_feature_is_known(edition):
    for name, table in classes_of(edition).items():
        for level in range(1, table.highest_level + 1):
            built = build_character(name, level, edition=edition)
            gaps = [each for each in not_modelled(built) if each.startswith("spell")]
            assert not [each for each in gaps if "(" not in each or "no slot" in each or "did you" in each], level
        said = str([built.traits, built.inferred, built.no_effect, built.not_modelled])
        assert [each for some in table.features.values() for each in some if each not in said] == []
