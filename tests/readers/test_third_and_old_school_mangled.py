"""However a block is damaged, the answer is creatures or refusals."""

from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from readers.older_samples import LATER, OLD_SCHOOL, PARAGRAPHS, SRD

from buckler.creatures import Creature
from buckler.errors import BucklerError
from buckler.readers import old_school, third

SCRAPS = [*"()[]/+-,;:|\t\n0x", "", " or ", " and ", "0d0", "1/0", "9" * 30, "<tr><td>", "AC ", "HD ", "hp 0", "²"]
EDITS = st.lists(
    st.tuples(st.floats(0, 1), st.integers(0, 30), st.sampled_from(SCRAPS) | st.text(max_size=4)),
    min_size=1,
    max_size=12,
)
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.sampled_from([*SCRAPS, "2d6", "Bite +3 melee (1d6)"]),
    lambda inner: (
        st.lists(inner, max_size=6)
        | st.dictionaries(st.sampled_from(["name", "desc", "count", "attacks", "damage", "values", "Fort", 1]), inner)
    ),
    max_leaves=8,
)
RECORDS = [
    {"name": "A", "flat_footed": 9, "ac": 12, "hp": 5, "hit_dice": "1d8", "saves": [], "stats": [], "spells": [],
     "actions": [{"name": "Attack", "desc": "Bite +1 melee (1d4)"}], "traits": [], "size": "Small", "cr": 1},
    {"name": "B", "ac_ascending": 12, "hit_dice": {"count": 2}, "attacks": [], "saves": {}, "abilities": [],
     "morale": 7, "attack_bonus": 1},
    {"name": "C", "thaco": 19, "ac": 7, "hit_dice": 1, "hp": 4, "attack": "1 bite", "damage": "1d4", "jds": []},
]  # fmt: skip


@settings(max_examples=200)
@given(st.sampled_from([SRD, LATER, PARAGRAPHS, OLD_SCHOOL]), EDITS)
def test_mangled_text(text, edits):
    for share, length, scrap in edits:
        at = int(share * len(text))
        text = text[:at] + scrap + text[at + length :]
    for reader in (third, old_school):
        reading = reader.read_text(text)
        assert all(refusal.name and refusal.reason and refusal.line for refusal in reading.refused)
        assert all(Creature.read(creature.written()) == creature for creature in reading.creatures)


@settings(max_examples=200)
@given(st.sampled_from(RECORDS), st.data())
def test_mangled_records(record, data):
    record = record | data.draw(st.dictionaries(st.sampled_from(list(record)), VALUES, max_size=2))
    for reader in (third, old_school):
        with suppress(BucklerError):
            assert isinstance(reader.read_record(record), Creature | None)


@pytest.mark.parametrize("scrap", ["(", "[", "1", "1/", "+1 ", "<a ", "AC 1, ", " or ", "\n", "\nand", "[a](", "\t"])
def test_long_runs_of_one_thing_end(scrap):
    run = scrap * 20_000
    assert len(third.read_text(SRD + run).creatures) == 1
    reading = old_school.read_text(f"Rat: AC 7, HD 1, Att 1 x bite (1d3){run}")
    assert reading.creatures or reading.refused
