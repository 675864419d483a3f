"""`show`, `import` and `library`, as a user runs them."""

import csv
import io
import json
import re
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from buckler import library
from buckler.creatures import Action, Attack, Creature, Rider, model, terms
from buckler.library import export
from buckler.readers import load, read_bytes
from buckler.schema import Record

ROOT = Path(__file__).parents[2]
FORMS = ("json", "toml", "csv")


def reads_back(creatures, form):
    reading = read_bytes(getattr(export, f"as_{form}")(creatures).encode(), f"a.{form}")
    assert not reading.refused
    assert [c.written() for c in reading.creatures] == [c.written() for c in creatures]


def test_show_explains_a_creature(cli):
    code, out, _ = cli("show", "goblin")
    assert code == 0
    assert "15 = 10 +1 armor +2 shield +2 dex" in out and "scimitar +4, 1d6+2 slashing" in out
    assert re.findall(r"Goblin under (\S+)", out) == ["classic", "orc", "weapon-class", "percentile"]
    assert re.findall(r"under (\S+)$", cli("show", "goblin", "--rules", "orc")[1], re.M) == ["orc"]


def test_every_bundled_creature_is_shown(cli):
    for edition in terms.EDITIONS:
        library.save(Creature(name="Mudling", hp=1, edition=edition))
        every = library.everything(edition)
        code, out, _ = cli("show", *(each.name for each in every), "--edition", edition)
        assert code == 0 and all(f"{each.name} ({each.edition}" in out for each in every)


@pytest.mark.parametrize("form", FORMS)
def test_written_creatures_read_back(cli, tmp_path, form):
    duels = map(json.loads, (ROOT / "tests/cases/duels.jsonl").read_text("utf-8").splitlines())
    duellists = [Creature.read(v) for duel in duels for v in duel.values() if isinstance(v, dict) and "hp" in v]
    assert len(duellists) == 120
    reads_back(duellists + [c for edition in terms.EDITIONS for c in library.everything(edition)], form)
    assert cli("show", "party-3", "troll", "-o", tmp_path / f"a.{form}")[0] == 0
    assert load(tmp_path / f"a.{form}") == library.read_side(["party-3", "troll"])


WORDS = st.sampled_from(
    ["=1+1", "NA", '"NA"', "-", "Total", "7", "+1 axe", "2 claws", "a/b", "Name", "Elf 3", "fire bolt", '["a"]', "no"]
)
WORDS |= st.text("ab ,;'\"=[é1", min_size=1).filter(str.strip)


@pytest.mark.parametrize("form", FORMS)
@given(WORDS, WORDS, WORDS, st.sampled_from(terms.EDITIONS), st.integers(-3, 22))
def test_awkward_names_read_back(form, name, attack, word, edition, ac):
    attacks = [{"name": attack, "damage": "1d4-1"}, {"name": word, "damage": "2", "bonus": -1}]
    words = {
        "class": word,
        "type": word,
        "hit_dice": 2,
        "source": word,
        "spells": [word],
        "not_modelled": [word],
    }
    reads_back([Creature.read({"name": name, "hp": 5, "ac": ac, "edition": edition, "attack": attacks, **words})], form)


def test_names_stay_text(cli, tmp_path):
    (tmp_path / "a.json").write_text(json.dumps({"name": "=[red]A\x1b[2J", "hp": 3}))
    assert "=[red]A [2J (5e)" in cli("show", tmp_path / "a.json")[1]
    [row] = csv.DictReader(io.StringIO(cli("show", tmp_path / "a.json", "--csv")[1]))
    assert row["name"] == "'=[red]A [2J" and any(key.startswith("orc > ") for key in row)


def test_a_paste_on_standard_input(cli, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(b"Name\tHP\tAC\nPip\t21\t15\n")))
    assert cli("import", "-")[:2] == (0, "Added 1 creature: Pip.\n")


def test_import_a_folder_then_list_export_and_prune(cli, tmp_path):
    (tmp_path / "book").mkdir()
    (tmp_path / "book" / "notes.md").write_text("Nothing here.")
    (tmp_path / "book" / "list.csv").write_text("Name,HP,CR,Damage\nEel,3,1/4,1d2\nBad,lots,1,1d2\nNewt,2,2,1d2\n")
    code, out, err = cli("import", tmp_path / "book")
    assert code == 0 and "Added 2 creatures: Eel; Newt." in out and "list.csv: line 3, Bad: hp:" in err
    again = json.loads(cli("import", tmp_path / "book", "--json")[1])
    assert (again["added"], again["unchanged"], again["refused"]) == (0, 2, 1)
    assert re.search(r"Eel +5e +1/4 +3 +10 +list.csv\n1 found", cli("library", "list", "--mine", "--cr", "0-1")[1])
    assert [c["name"] for c in json.loads(cli("library", "export", "--mine", "--json")[1])] == ["Eel", "Newt"]
    assert cli("library", "remove", "--edition", "5e")[0] == cli("library", "remove")[0] == 2
    assert cli("library", "remove", "--source", tmp_path / "book")[:2] == (0, "Removed 2 creatures: Eel; Newt.\n")


def test_a_bad_file_does_not_stop_the_others(cli, tmp_path):
    code, out, err = cli("import", tmp_path / "absent.json", ROOT / "examples/aldric.toml")
    assert (code, out) == (2, "Added 1 creature: Aldric.\n") and "absent.json: there is no such file" in err


def test_a_real_bestiary_imports_and_reads_back(cli, data):
    report = json.loads(cli("import", data / "5e-database/2014/5e-SRD-Monsters.json", "--json")[1])
    assert (report["added"], report["refused"]) == (334, 0)
    for form in FORMS:
        reads_back(library.everything(), form)


def test_a_real_spreadsheet_agrees_with_its_own_columns(data):
    path = data / "spreadsheet-srd52/monsters-DERIVED.csv"
    rows = list(csv.DictReader(io.StringIO(path.read_text("utf-8"))))
    creatures = load(path)
    assert [(c.name, c.hp, c.ac) for c in creatures] == [(r["name"], int(r["hp_number"]), int(r["ac"])) for r in rows]
    assert sum(bool(c.attacks) for c in creatures) >= sum("Attack Roll" in r["full_text"] for r in rows) * 0.98


def test_the_reference_has_every_key_and_its_examples_are_valid():
    page = (ROOT / "docs/creatures.md").read_text("utf-8")
    records = [
        Action,
        Attack,
        Rider,
        *model.system_tables().values(),
        *(v for v in vars(model).values() if isinstance(v, type)),
    ]
    fields = [item for record in records if issubclass(record, Record) for item in record.all_fields().items()]
    assert [key for name, field in fields if not re.search(rf"`\[*{(key := field.alias or name)}\]*`", page)] == []
    for example in re.findall(r"```toml\n(.*?)```", page, re.S):
        assert len(read_bytes(example.encode(), "a.toml").creatures) == 1
