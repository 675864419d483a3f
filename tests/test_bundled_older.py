"""The bundled 3.5 and old-school creatures, against the SRDs' own figures."""

import html
import json
import re
from collections import Counter

import pytest

import buckler
from buckler.creatures.derived import attacks_in, routine
from buckler.creatures.spellbooks import spell_book
from buckler.creatures.spells import not_modelled, spell_actions
from buckler.dice import parse_dice
from buckler.library import starter

EDITIONS = ("3.5", "old-school")
SYSTEMS = ("classic", "orc", "weapon-class", "percentile")
LEVELS = (1, 3, 5, 10)

# Where the source files a monster under another name.
THIRD_NAMES = {
    "Skeleton": "Human Warrior Skeleton",
    "Zombie": "Human Commoner Zombie",
    "Brown Bear": "Bear, Brown",
}
OLD_SCHOOL_NAMES = {"Wolf": "Normal Wolf"}


def monsters(edition, keep=lambda monster: True):
    return [pytest.param(c, id=c.name) for c in starter.creatures(edition) if not c.is_character and keep(c)]


def is_true_dragon(monster):
    return monster.name.endswith(" Dragon")


def every_attack(monster):
    return [*monster.attacks, *(attack for action in monster.actions for attack in attacks_in(action, monster))]


def numbers(text):
    return [int(found) for found in re.findall(r"[+-]?\d+", text)]


def rows_of(table):
    """An HTML table's rows, as lists of plain cells."""
    table = html.unescape(table).replace("–", "-")
    cells = [re.findall(r"<t[dh]\b[^>]*>(.*?)</t[dh]>", row, re.DOTALL) for row in table.split("<tr")]
    return [[re.sub(r"<[^>]+>", "", cell).strip() for cell in row] for row in cells if row]


@pytest.fixture(scope="module")
def third(data):
    """Each column of the SRD's stat tables, under its own title; the first also under its section's."""
    records = {}
    for page in sorted((data / "srd35-markdown").glob("monsters-*.md")):
        for section in re.split(r"^#+ ", page.read_text("utf-8"), flags=re.MULTILINE):
            for table in re.findall(r"<table.*?</table>", section, re.DOTALL):
                rows = [[*row[0].split(": ", 1), *row[1:]] for row in rows_of(table)]  # a label may share its cell
                for column in range(1, len(rows[0])):
                    record = {row[0].rstrip(":"): row[column] for row in rows if len(row) > column}
                    if "Full Attack" in record:
                        records.setdefault(rows[0][column].split(", 1st")[0], record)
                        records.setdefault(section.partition("\n")[0].strip(), record)
    return records


@pytest.fixture(scope="module")
def old_school(data):
    records = json.loads((data / "ose-osrlib" / "monsters.json").read_text("utf-8"))["monsters"]
    return {record["name"]: record for record in records}


@pytest.mark.parametrize("monster", monsters("3.5", lambda monster: not is_true_dragon(monster)))
def test_a_third_edition_monster_has_the_srds_figures(monster, third):
    record = third[THIRD_NAMES.get(monster.name, monster.name)]
    assert record["Hit Dice"].replace(" ", "") == f"{monster.hp_dice}({monster.hp}hp)"
    assert (monster.ac, monster.initiative) == (numbers(record["Armor Class"])[0], numbers(record["Initiative"])[0])
    assert list(monster.saves.values()) == numbers(record["Saves"])[:3]
    assert [monster.strength, monster.dexterity] == numbers(record["Abilities"])[:2]
    natural = re.search(r"(\d+) natural", record["Armor Class"])
    assert monster.natural_armor == (int(natural[1]) if natural else 0)

    options = [attack_rolls(option) for option in record["Full Attack"].split(" or ")]
    assert all(any((a.bonus, a.damage) in option for option in options) for a in every_attack(monster))
    made = [*routine(monster), *(monster.attacks[-1:] * 2 if monster.name == "Wyvern" else ())]  # talons, in a flyby
    assert Counter((attack.bonus, attack.damage) for attack in made) == options[0]


def attack_rolls(text):
    """How many rolls of each bonus and damage a line such as `2 claws +9 melee (1d6+6) and ...` makes."""
    rolls = Counter()
    for count, bonuses, damage in re.findall(r"(\d )?[A-Za-z ]+([-+/\d]+) [a-z, ]*\((\d+d\d+[-+\d]*)", text):
        rolls += {(int(bonus), parse_dice(damage)): int(count or 1) for bonus in bonuses.split("/")}
    return rolls


@pytest.mark.parametrize("dragon", monsters("3.5", is_true_dragon))
def test_a_third_edition_dragon_has_its_row_of_the_age_table(dragon, data):
    page = (data / "srd35-markdown" / "monsters-dr-dw.md").read_text("utf-8")
    age, colour, _ = dragon.name.rsplit(" ", 2)
    section = page[re.search(rf"^#+ {colour} Dragon", page, re.MULTILINE).end() :]
    figures, abilities = ["|".join(row) for row in rows_of(section) if row[0].lower() == age.lower()][:2]
    breath = dragon.actions[0]
    assert f"|{dragon.hp_dice} ({dragon.hp})|{dragon.strength}|{dragon.dexterity}|" in figures
    saves = "|".join(f"{bonus:+}" for bonus in dragon.saves.values())
    assert f"|{dragon.attacks[0].bonus:+}|{saves}|{breath.damage} ({breath.dc})|" in figures
    assert re.search(rf"\|{dragon.ac} \([^)]*\+{dragon.natural_armor} natural", abilities)


@pytest.mark.parametrize("monster", monsters("old-school"))
def test_an_old_school_monster_has_the_srds_figures(monster, old_school):
    record = old_school[OLD_SCHOOL_NAMES.get(monster.name, monster.name)]
    assert (monster.hp, monster.ac) == (record["hit_dice"]["average_hp"], record["ac_ascending"])
    assert (monster.morale, monster.saves) == (record["morale"], record["saves"]["values"])
    assert {attack.bonus for attack in every_attack(monster)} == {record["attack_bonus"]}
    rolled = [attack for attack in record["attacks"][0]["attacks"] if attack["name"] != "gaze"]
    listed = [attack["damage"] or "0" for attack in rolled for _ in range(attack["count"])]
    assert [attack.damage for attack in routine(monster)] == [parse_dice(damage) for damage in listed]


@pytest.mark.parametrize("edition", EDITIONS)
def test_armor_class_agrees_with_gear(edition):
    for creature in starter.creatures(edition):
        if creature.armor or creature.natural_armor is not None:
            assert creature.ac == creature.gear_ac, creature.name


@pytest.mark.parametrize("level", LEVELS)
@pytest.mark.parametrize(
    ("edition", "classes"), [("3.5", "Fighter Cleric Rogue Wizard"), ("old-school", "Fighter Cleric Thief Magic-User")]
)
def test_a_party_is_the_usual_four_and_can_cast_all_its_spells(edition, classes, level):
    party = starter.named(f"party-{level}", edition)
    assert [member.name for member in party] == [f"{name} {level}" for name in classes.split()]
    for member in party:
        assert (member.edition, member.level) == (edition, level)
        assert {action.family for action in spell_actions(member)} >= {*member.spells}


@pytest.mark.parametrize("edition", EDITIONS)
def test_every_spell_in_the_book_can_be_cast(edition):
    names = sorted({spell.name for spell in spell_book(edition).spells.values()})
    caster = starter.named("Cleric 10", edition)[0].edited(spells=names, slots=[1] * 9, not_modelled=[])
    assert sorted({action.family for action in spell_actions(caster)} & {*names}) == names
    assert all("(" in missing for missing in not_modelled(caster))


@pytest.mark.parametrize("edition", EDITIONS)
@pytest.mark.parametrize(("spell", "spared"), [("hold person", "troll"), ("sleep", "skeleton")])
def test_a_spell_works_only_on_its_own_kinds(edition, spell, spared):
    caster = starter.named("Cleric 10", edition)[0].edited(spells=[spell], attack=[])
    state = "is paralysed" if spell == "hold person" else "is asleep"

    def works_on(foe):
        return any(state in str(buckler.narrate(caster, foe, seed=seed, edition=edition)) for seed in range(8))

    assert works_on("orc")
    assert not works_on(spared)


def test_the_third_edition_basilisk_is_the_orc_posts_example():
    (basilisk,) = starter.named("basilisk", "3.5")
    assert (basilisk.natural_armor, basilisk.dexterity, basilisk.can_parry, basilisk.shield) == (7, 8, False, 0)


@pytest.mark.parametrize("system", SYSTEMS)
@pytest.mark.parametrize("edition", EDITIONS)
def test_every_monster_fights_a_party(edition, system):
    foes = [creature for creature in starter.creatures(edition) if not creature.is_character]
    assert len(foes) >= 30
    for seed, foe in enumerate(foes):
        party = f"party-{LEVELS[seed % len(LEVELS)]}"
        log = str(buckler.narrate(party, foe, system, seed=seed, edition=edition, max_rounds=20))
        assert foe.name in log
