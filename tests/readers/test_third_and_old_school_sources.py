"""The real bestiaries, each checked against something that the reader did not use."""

import json
import re
from contextlib import suppress

import pytest
import yaml

from buckler.creatures.derived import armor_parts, routine
from buckler.creatures.editions import size_modifier
from buckler.dice import parse_dice
from buckler.errors import BucklerError
from buckler.readers import old_school, third


def words(name):
    return frozenset(re.findall(r"[a-z0-9]+", name.lower()))


def figures(creature):
    return creature.hp, creature.ac, [(attack.bonus, str(attack.damage)) for attack in routine(creature)]


def share(label, results):
    wrong = [name for name, right in results if not right]
    print(f"{label}: {len(results) - len(wrong)} of {len(results)}", wrong)
    return 1 - len(wrong) / len(results)


@pytest.fixture(scope="module")
def pages(data):
    return [path.read_text("utf-8") for path in sorted((data / "srd35-markdown").glob("monsters-*.md"))]


@pytest.fixture(scope="module")
def srd(pages):
    readings = [third.read_text(page) for page in pages]
    assert not [refusal for reading in readings for refusal in reading.refused]
    return {words(creature.name): creature for reading in readings for creature in reading.creatures}


@pytest.fixture(scope="module")
def records(data):
    listed = json.loads((data / "srd35-obsidian" / "3.5 Monster Statblock File.json").read_text("utf-8"))
    return [third.read_record(record) for record in listed if "ac" in record]


def test_every_block_of_the_srd_is_found(pages, srd):
    cells = re.findall(r"<td>[^<]*\d ?d\d[^<]*\(\d+(?: hp)?\)</td>", "".join(pages))
    hit_dice = [cell for cell in cells if re.search(r"hp\)|d12\+?\d* \(", cell)]
    assert len(srd) >= len(hit_dice) > 550


def test_hit_points_are_the_average_of_the_hit_dice(srd):
    assert share("hp", [(c.name, abs(c.hp - max(1, c.hp_dice.mean)) <= 1) for c in srd.values()]) >= 0.98


def test_armor_parts_make_the_total(pages, srd, records):
    def adds_up(creature):
        rest = armor_parts(creature).other - size_modifier(creature.size, "3.5")
        return "parts come to" not in creature.inferred.get("ac", "") and rest >= 0

    assert share("parts, Markdown", [(c.name, adds_up(c)) for c in srd.values()]) >= 0.98
    assert share("parts, JSON", [(c.name, adds_up(c)) for c in records]) >= 0.98


def test_every_printed_roll_is_among_the_attacks(pages, srd):
    rows = re.findall(r"Full Attack:</t[dh]>(.*?)</tr>", "".join(pages).replace("–", "-"))
    printed = [re.findall(r"([+-]\d+) (?:melee|ranged) \((\d+d\d+(?:[+-]\d+)?)[/)]", row) for row in rows]
    rolls = {(int(bonus), dice) for row in printed for bonus, dice in row}
    attacks = [a for c in srd.values() for a in (*c.attacks, *(a for action in c.actions for a in action.attacks))]
    assert len(rolls) > 300
    assert rolls <= {(attack.bonus, str(attack.damage)) for attack in attacks}


def test_the_srd_s_three_sources_agree(data, srd, records):
    chapter = third.read_text((data / "srd35-obsidian" / "3.5 Monsters - G.md").read_text("utf-8"))
    assert (len(chapter.creatures), chapter.refused) == (30, [])
    for label, others in (("JSON", records), ("chapter G", chapter.creatures)):
        pairs = [(other, srd[words(other.name)]) for other in others if words(other.name) in srd]
        assert len(pairs) > 0.9 * len(others)
        assert share(label, [(a.name, figures(a) == figures(b)) for a, b in pairs]) >= 0.98


def test_a_troll_regenerates_and_a_dragon_breathes(srd):
    assert srd[words("troll")].regeneration.stopped_by == ("fire", "acid")
    dragon = srd[words("adult red dragon")]
    assert figures(dragon) == (253, 29, [(31, "2d8+11"), *[(26, "2d6+5")] * 2, *[(26, "1d8+5")] * 2, (26, "2d6+16")])
    assert (str(dragon.actions[0].damage), dragon.actions[0].dc, dragon.challenge) == ("12d10", 26, 15)
    assert [srd[words(name)].attacks[0].riders[0].dc for name in ("ghoul", "ghast")] == [12, 15]


@pytest.fixture(scope="module")
def osrlib(data):
    return json.loads((data / "ose-osrlib" / "monsters.json").read_text("utf-8"))["monsters"]


def matches(creature, record):
    dice = record["hit_dice"]
    hp = dice["fixed_hp"] or dice["average_hp"] or int(dice["count"] * (dice["die"] + 1) / 2 + dice["modifier"])
    first = next((option["attacks"] for option in record["attacks"] if option["use"] == "primary"), [])
    rolled = [attack for attack in first if attack["damage"] and not re.search("aura|breath", attack["name"])]
    wanted = [(19 - record["thac0"], parse_dice(a["damage"])) for a in rolled for _ in range(a["count"])]
    read = [(attack.bonus, attack.damage) for attack in routine(creature) if attack.damage.pools]
    same_saves = creature.saves == record["saves"]["values"]
    return (creature.hp, creature.ac, read) == (hp, 19 - record["ac"], wanted) and same_saves


def test_osrlib_records(osrlib):
    results = dict.fromkeys((record["id"] for record in osrlib), False)
    for record in osrlib:
        with suppress(BucklerError):
            results[record["id"]] = matches(old_school.read_record(record), record)
    assert share("osrlib", list(results.items())) >= 0.98


def test_ose_pages_agree_with_osrlib(data, osrlib):
    paths = [data / "ose-srd-text" / f"{n}.md" for n in ("Goblin", "Troll", "Mounts", "Elemental", "Conjure_Elemental")]
    creatures = [creature for path in paths for creature in old_school.read_text(path.read_text("utf-8")).creatures]
    assert len(creatures) == 26

    def has_twin(creature):
        name = words(re.sub(r"\(.*", "", creature.name))
        return any(matches(creature, record) for record in osrlib if name <= words(record["name"]))

    assert share("B/X pages", [(creature.name, has_twin(creature)) for creature in creatures]) == 1


def test_basic_fantasy_records(data):
    read = {}
    for name in ("Bat", "Black Pudding", "Chimera", "Cloud Dragon", "Goblin"):
        page = (data / "fantasy-statblocks-bfrpg" / f"{name}.md").read_text("utf-8")
        read[name] = figures(old_school.read_record(yaml.safe_load(page.split("```")[1].removeprefix("statblock"))))
    assert read == {
        "Bat": (1, 13, []),
        "Black Pudding": (54, 13, [(8, "3d8")]),
        "Chimera": (48, 15, [(7, "1d4"), (7, "1d4"), (7, "2d4"), (7, "1d8"), (7, "2d4")]),
        "Cloud Dragon": (58, 21, [(8, "2d4"), (8, "2d4"), (8, "6d6"), (8, "2d4")]),
        "Goblin": (3, 13, [(0, "1d6")]),
    }


def test_neither_reader_claims_another_edition_s_text(data):
    for path in [*data.rglob("*.md"), *data.rglob("*.txt")]:
        for reader, own in ((third, "srd35"), (old_school, "ose-srd|bfrpg")):
            if not re.search(own, path.as_posix()):
                reading = reader.read_text(path.read_text("utf-8"))
                assert (reading.creatures, reading.refused) == ([], []), path
