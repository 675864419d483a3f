"""Other tools' 5e records: one invented creature in each shape, and the real bestiaries."""

import copy
import json
import runpy
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from buckler.creatures import Creature
from buckler.errors import BucklerError
from buckler.readers.fifth import read_record, read_text

RATES = runpy.run_path(str(Path(__file__).parents[2] / "bench" / "fifth_rates.py"))

BITE = {
    "name": "Bite",
    "desc": "Melee Weapon Attack: +4 to hit, reach 5 ft., one target. Hit: 5 (1d6 + 2) piercing damage.",
}
SPIT = {
    "name": "Spit",
    "desc": "One creature must succeed on a DC 11 Dexterity saving throw or take 7 (2d6) acid damage.",
}
RECHARGING = SPIT | {"name": "Spit (Recharge 5-6)"}
SCORES = {"strength": 14, "dexterity": 12, "constitution": 12, "intelligence": 3, "wisdom": 10, "charisma": 5}
SHORT = {name[:3]: score for name, score in SCORES.items()}
LONG = {"name": "Newt", "size": "Small", "type": "beast", "hit_points": 13, "hit_dice": "3d6", "challenge_rating": 0.5}
V1 = (
    LONG | SCORES | {"armor_class": 13, "armor_desc": "natural armor", "dexterity_save": 3, "damage_immunities": "acid"}
)
INITIATIVE = {
    "Name": "Newt", "Type": "Small beast, unaligned", "HP": {"Value": 13, "Notes": "(3d6+3)"}, "Challenge": "1/2",
    "AC": {"Value": 13, "Notes": "natural armor"}, "Abilities": {key.title(): score for key, score in SHORT.items()},
    "Saves": [{"Name": "Dex", "Modifier": 3}], "DamageImmunities": ["Acid"],
    "Actions": [{"Name": "Bite", "Content": BITE["desc"]},
                {"Name": "Spit", "Content": SPIT["desc"], "Usage": "Recharge 5-6"}],
}  # fmt: skip
SHAPES = {
    "5e-database": LONG | SCORES | {
        "armor_class": [{"type": "natural", "value": 13}], "damage_immunities": ["acid"],
        "proficiencies": [{"value": 3, "proficiency": {"name": "Saving Throw: DEX"}}],
        "actions": [BITE, SPIT | {"usage": {"type": "recharge on roll", "min_value": 5}}],
    },
    "Open5e v1": V1 | {"actions": [BITE, RECHARGING], "reactions": "", "legendary_actions": None},
    "Open5e v1 fixture": {"model": "api.monster", "fields": V1 | {"actions_json": json.dumps([BITE, RECHARGING])}},
    "Open5e v2": LONG | {
        "size": {"name": "Small"}, "ability_scores": SCORES, "armor_class": 13, "armor_detail": "natural armor",
        "saving_throws": {"dexterity": 3}, "resistances_and_immunities": {"damage_immunities": [{"name": "Acid"}]},
        "actions": [BITE, SPIT | {"action_type": "ACTION", "usage_limits": {"type": "RECHARGE_ON_ROLL", "param": 5}}],
    },
    "5etools": SHORT | {
        "name": "Newt", "size": ["S"], "type": {"type": "beast"}, "ac": [{"ac": 13, "from": ["natural armor"]}],
        "hp": {"average": 13, "formula": "3d6 + 3"}, "cr": {"cr": "1/2"}, "save": {"dex": "+3"}, "immune": ["acid"],
        "action": [
            {"name": "Bite", "entries": ["{@atkr m} {@hit 4}, reach 5 ft. {@h}5 ({@damage 1d6 + 2}) Piercing damage."]},
            {"name": "Spit {@recharge 5}", "entries": ["{@actSave dex} {@dc 11}, one creature. {@actSaveFail} "
        "7 ({@damage 2d6}) Acid damage."]},
        ],
    },
    "Improved Initiative": INITIATIVE,
    "Improved Initiative character": {"Name": "Newt", "CurrentHP": 2, "StatBlock": INITIATIVE},
    "Fantasy Statblocks": {
        "name": "Newt", "size": "Small", "type": "beast", "ac": 13, "ac_class": "natural armor", "hp": 13, "cr": "1/2",
        "hit_dice": "3d6 + 3", "stats": list(SCORES.values()), "saves": [{"dexterity": 3}], "damage_immunities": "acid",
        "actions": [BITE, RECHARGING],
    },
}  # fmt: skip


@pytest.mark.parametrize("shape", SHAPES)
def test_every_shape_gives_the_same_creature(shape):
    assert read_record(SHAPES[shape]).edited(text={}).written() == {
        "edition": "2024" if shape == "5etools" else "5e",  # as each is worded
        "name": "Newt", "hp": 13, "hp_dice": "3d6+3", "hit_dice": 3, "ac": 13, "natural_armor": 2,
        "str": 14, "dex": 12, "con": 12, "int": 3, "cha": 5, "saves": {"dex": 3}, "challenge": 0.5, "size": "small",
        "type": "beast", "immune": ["acid"],
        "attack": [{"name": "Bite", "bonus": 4, "damage": "1d6+2", "damage_type": "piercing", "count": 1}],
        "action": [{"name": "Spit", "save": "dex", "dc": 11, "damage": "2d6", "damage_type": "acid", "recharge": 5}],
    }  # fmt: skip


@pytest.mark.parametrize(
    "record",
    [
        {},
        {"name": "Newt", "hp": 13, "ac": 13, "strength": 14, "attack": [{"damage": "1d6"}]},
        {"name": "Newt", "hp": 3, "ac": "5 [14]", "thaco": 19, "stats": ["1", "3", "5 [14]", "19"]},
        {"name": "Newt", "hp": 3, "ac": "14 (+4 natural)", "stats": [10] * 6, "saves": [{"Fort": "2"}]},
        read_record(SHAPES["5etools"]).written(),
    ],
)
def test_other_shapes_are_not_claimed(record):
    assert read_record(record) is None


@pytest.mark.parametrize(
    ("record", "message"),
    [
        (V1 | {"hit_points": "many", "hit_dice": ""}, "Newt: 'many' cannot be read as its hit points"),
        (V1 | {"strength": "mighty"}, "Newt: str: should be a whole number"),
        (V1 | {"actions_json": "[{"}, "Newt: actions_json"),
        ({"name": "Newt", "_copy": {"name": "Toad"}}, "Newt: it is stored only as changes to 'Toad'"),
    ],
)
def test_a_bad_record_says_what_is_wrong(record, message):
    with pytest.raises(BucklerError, match=message):
        read_record(record)


JUNK = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=8),
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(["name", "type", "ac", "entries"]), inner)
    ),
    max_leaves=4,
)


def places(value):
    for key in value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        yield value, key
        yield from places(value[key])


@settings(max_examples=300)
@given(st.sampled_from(list(SHAPES)), st.lists(st.tuples(st.integers(0, 99), JUNK), max_size=3))
def test_a_mangled_record_gives_a_creature_or_a_clear_error(shape, edits):
    record = copy.deepcopy(SHAPES[shape])
    for place, junk in edits:
        everywhere = list(places(record))
        holder, key = everywhere[place % len(everywhere)]
        holder[key] = copy.deepcopy(junk)
    try:
        creature = read_record(record)
    except BucklerError as error:
        assert ": " in str(error)
    else:
        assert creature is None or Creature.read(creature.written()) == creature


@pytest.mark.slow
def test_real_bestiaries_agree_with_one_another(data):
    for source, (checked, wrong, _) in RATES["rates"](data).items():
        assert checked
        assert len(wrong) <= 0.02 * checked, (source, wrong)


def test_no_ability_in_the_srd_goes_unmentioned(data):
    for record in RATES["load"](data / RATES["DATABASE"]):
        creature = read_record(record)
        assert Creature.read(creature.written()) == creature
        kept = json.dumps(creature.written(), ensure_ascii=False)
        for entry in (*record.get("actions", ()), *record.get("legendary_actions", ()), *record.get("reactions", ())):
            name = entry["name"].split(" (")[0].removesuffix(" Weapons")
            assert name in kept or name == "Multiattack" or (name == "Parry" and creature.parry_reaction), (
                creature.name,
                name,
            )


def test_other_editions_books_hold_no_5e(data):
    for path in (data / "srd35-markdown" / "monsters-g.md", *data.glob("ose-srd-text/*"), *data.glob("*bfrpg/*")):
        reading = read_text(path.read_text(encoding="utf-8"))
        assert (reading.creatures, reading.refused) == ([], [])
