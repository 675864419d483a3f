"""How much of each real 5e bestiary is read right: `python bench/fifth_rates.py FOLDER [-v]`.

The truth never comes from Buckler's readers. For SRD 5.1 it is 5e-database's structured fields, which they
ignore in favour of the prose; for SRD 5.2.1 it is a spreadsheet's columns and a plain search of its text.
"""

import csv
import json
import re
import sys
from collections import Counter, defaultdict
from pathlib import Path

import yaml

from buckler.errors import BucklerError
from buckler.readers import read_file
from buckler.readers.fifth import read_record, read_text

DATABASE = "5e-database/2014/5e-SRD-Monsters.json"
SPREADSHEET = "spreadsheet-srd52/monsters-DERIVED.csv"
PRINTED = {
    "Basilisk": {"ac": {15}},
    "Cult Fanatic": {"hp": 33},
    "Kraken": {"bonus": 17},
    "Gynosphinx": {"bonus": 8},
}  # in the SRD 5.1 PDF


def key(name):
    name = re.sub(r", \w+ Form$", "", name).lower().replace("’", "'")
    return "deep gnome" if "svirfneblin" in name else name


def load(path):
    return json.loads(path.read_text(encoding="utf-8"))


def rolls_of(creature):
    inline = [attack for action in creature.actions for attack in action.attacks if not isinstance(attack, str)]
    return [(attack.bonus, str(attack.damage)) for attack in (*creature.attacks, *inline)]


def truth_2014(data):
    """For each name, a (hit points, AC, attacks, size of routine) for each form of the creature."""
    truth = defaultdict(list)
    for record in load(data / DATABASE):
        hp, acs, attacks, routines = facts_of(record)
        printed = PRINTED.get(record["name"], {})
        attacks = [{(printed.get("bonus", bonus), dice) for bonus, dice in choices} for choices in attacks]
        truth[key(record["name"])].append((printed.get("hp", hp), printed.get("ac", acs), attacks, routines))
    return truth


def facts_of(record):
    attacks, routines = [], set()
    named = {
        action["name"].split(" (")[0].rstrip("s") for action in record.get("actions", []) if "attack_bonus" in action
    }
    for action in record.get("actions", []):
        if "attack_bonus" in action and re.search(r"Hit: ?\d", action["desc"]) and action.get("damage"):
            first = action["damage"][0]
            choices = first["from"]["options"] if "from" in first else [first]
            attacks.append({(action["attack_bonus"], choice["damage_dice"]) for choice in choices})
        options = action.get("action_options", {}).get("from", {}).get("options", [])
        for items in [action.get("actions", []), *(option.get("items", [option]) for option in options)]:
            counts = [str(item["count"]) for item in items if item["action_name"].split(" (")[0].rstrip("s") in named]
            if counts and all(count.isdigit() for count in counts):
                routines.add(sum(map(int, counts)))
    return record["hit_points"], {ac["value"] for ac in record["armor_class"]}, attacks, routines


def truth_2024(rows):
    truth = {}
    for row in rows:
        text = " ".join(row["full_text"].replace("−", "-").replace("–", "-").split())
        found = re.findall(r"Attack Roll: ([+-]\d+).{0,150}?Hit: (\d+)(?: \(([^)]*)\))?", text)
        attacks = [{(int(bonus), dice.replace(" ", "") or flat)} for bonus, flat, dice in found]
        truth[key(row["name"])] = [(int(row["hp_number"]), {int(row["ac"])}, attacks, set())]
    return truth


def own_facts(record):
    """A record's own figures, by a plain search, for where two sources print different ones."""
    record = record.get("fields", record)
    hp = record.get("hit_points") or record.get("hp") or record["HP"]
    ac = record.get("armor_class") or record.get("ac") or record["AC"]
    hp, ac = (int(re.search(r"\d+", str(figure))[0]) for figure in (hp, ac))
    found = re.findall(r"(\d+)}? to hit.{0,90}?(?:Hit: |{@h})\d+ \((?:{@damage )?([\dd +-]+)", json.dumps(record))
    return hp, {ac}, [{(int(bonus), dice.replace(" ", ""))} for bonus, dice in found]


def faults(creature, forms):
    rolls, made = set(rolls_of(creature)), sum(attack.count for attack in creature.attacks)
    found = []
    for hp, acs, attacks, routines in forms:
        checks = {
            f"hp {creature.hp}, not {hp}": creature.hp == hp,
            f"AC {creature.ac}, not {acs}": creature.ac in acs,
            f"attacks {rolls}, not {attacks}": all(choices & rolls for choices in attacks),
            f"{made} attacks a round, not {routines}": not routines or made in routines,
        }
        found.append([fault for fault, passed in checks.items() if not passed])
    return min(found, key=len)


def from_records(records):
    creatures, refused = [], []
    for record in records:
        try:
            creatures.append((read_record(record), record))
        except BucklerError as error:
            refused.append(str(error))
    return [pair for pair in creatures if pair[0]], refused + ["not recognised" for pair in creatures if not pair[0]]


def from_texts(texts):
    readings = [read_text(text) for text in texts]
    refused = [str(refusal) for reading in readings for refusal in reading.refused]
    # A page may end in the middle of a block, which is then rightly refused.
    return [(c, None) for reading in readings for c in reading.creatures], [
        r for r in refused if "ends before" not in r
    ]


def sources(data):
    """Each source's name, its creatures with their records, its refusals and the truth to hold them to."""
    with (data / SPREADSHEET).open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    old, new = truth_2014(data), truth_2024(rows)

    def texts(pattern):
        return [path.read_bytes().decode() for path in sorted(data.glob(pattern))]

    v2 = [load(path) for path in sorted(data.glob("open5e/v2-api-responses/*.json"))]
    yield "5e-database 2014", *from_records(load(data / DATABASE)), old
    yield "5e-database 2024", *from_records(load(data / DATABASE.replace("2014", "2024"))), new
    yield "Open5e v1", *from_records(load(data / "open5e/v1-fixtures/Monster.json")), old
    yield "Open5e v2", *from_records(c for record in v2 for c in record.get("creatures", [record])), old
    yield "5etools", *from_records(load(data / "5etools-format/srd.json")["monster"]), old
    yield "Improved Initiative", *from_records(load(data / "improved-initiative/ogl_creatures.json")), old
    yield "Fantasy Statblocks", *from_records(map(yaml.safe_load, texts("markdown-and-*/yaml/*.yaml"))), old
    yield "Markdown", *from_texts(texts("markdown-and-*/markdown/*.md")), old
    yield "SRD 5.1 PDF pages", *from_texts(texts("srd5-pdf-text/5.1/*.txt")), old
    yield "SRD 5.2.1 PDF pages", *from_texts(texts("srd5-pdf-text/5.2.1/*.txt")), new
    yield "SRD 5.2.1 as one text", *from_texts(["\n".join(row["full_text"] for row in rows)]), new
    listed = read_file(data / SPREADSHEET)
    yield "SRD 5.2.1 as a spreadsheet", [(c, None) for c in listed.creatures], list(map(str, listed.refused)), new


def rates(data):
    """For each source: how many were checked, those read wrong, and those where the sources themselves differ."""
    table = {}
    for source, creatures, refused, truth in sources(data):
        known = [(creature, record) for creature, record in creatures if key(creature.name) in truth]
        wrong, differing = list(refused), []
        for creature, record in known:
            forms = truth[key(creature.name)]
            if found := faults(creature, forms):
                true_to_itself = record and not faults(creature, [(*own_facts(record), forms[0][3])])
                (differing if true_to_itself else wrong).append(f"{creature.name}: {'; '.join(found)}")
        table[source] = (len(known) + len(refused), wrong, differing)
    return table


def shares(creatures):
    """How many have every action modelled, how many have some only in part, and how many lack a whole one."""
    tally = Counter()
    for creature in creatures:
        gaps = [gap for gap in creature.not_modelled if gap.startswith(("action", "bonus action", "legendary"))]
        tally["fully" if not gaps else "in part" if all("(in part" in gap for gap in gaps) else "lacking"] += 1
    return tally


if __name__ == "__main__":
    folder = Path(sys.argv[1])
    for source, (checked, wrong, differing) in rates(folder).items():
        print(f"| {source} | {checked} | {len(differing)} | {len(wrong)} | {1 - len(wrong) / checked:.1%} |")
        if "-v" in sys.argv:
            print(*(f"    {fault}\n" for fault in wrong + differing), sep="", end="")
    others = [
        "open5e/v1-fixtures/Monster.json",
        SPREADSHEET,
        *(f"open5e/third-party/{b}-Monster.json" for b in ("tob", "cc")),
    ]
    for source in (DATABASE, *others):
        print(source, dict(shares(read_file(folder / source).creatures)))
