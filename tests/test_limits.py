"""What is within the limits is taken, and what is past them is refused at once and in plain words."""

import pkgutil
import re
import time
from importlib import import_module
from itertools import product
from typing import get_args

import pytest
from table.seated import Seated

import buckler
from buckler import Creature, limits
from buckler.creatures.spellbooks import spell_book
from buckler.creatures.spells import spell_actions, spell_features
from buckler.errors import BucklerError
from buckler.readers import read_bytes
from buckler.schema import Record
from buckler.table.commands import Command, read_command

TARGET = Creature.read({"name": "Target", "hp": 1_000, "ac": 10, "attack": {"damage": 1}})


def seconds_to_refuse(work, words):
    start = time.process_time()
    with pytest.raises(BucklerError, match=words):
        work()
    return time.process_time() - start


def test_odds_for_too_many_attacks_are_refused_quickly():
    many = Creature.read({"name": "M", "hp": 100, "armor": "chain mail", "attack": {"damage": "1d6", "count": 100}})
    assert seconds_to_refuse(lambda: buckler.odds(many, many, rules="orc"), "too large to solve") < 10


@pytest.mark.parametrize(("rows", "quantity"), [(100_001, 1), (50_001, 2)])
def test_too_long_a_list_is_refused_before_its_creatures_are_read(rows, quantity, monkeypatch):
    monkeypatch.delattr("buckler.readers.spreadsheets.layout.read_row")
    sheet = "Name,HP,AC,Quantity\n" + f"goblin,7,15,{quantity}\n" * rows
    with pytest.raises(BucklerError, match="the limit is 100,000"):
        read_bytes(sheet.encode(), "horde.csv")


def test_a_breath_keeps_all_its_riders_when_it_becomes_an_attack():
    riders = [{"damage": 1, "damage_type": "cold"}] * limits.RIDERS
    breath = {"name": "breath", "breath": True, "damage": 5, "save": "dex", "conditions": "prone", "rider": riders}
    dragon = Creature.read({"name": "Dragon", "hp": 900, "hit_dice": 20, "action": breath})
    told = str(buckler.narrate(dragon, TARGET, rules="weapon-class", seed=1, max_rounds=3))
    assert "Target takes 15" in told
    assert "Target is prone" in told


@pytest.mark.parametrize("edition", ["5e", "3.5", "old-school"])
@pytest.mark.parametrize("modifier", [None, -limits.BONUS, limits.BONUS])
def test_no_caster_is_refused_for_the_numbers_of_its_spells(edition, modifier):
    names = sorted({spell.name for spell in spell_book(edition).spells.values()})
    keys = {"hp": limits.HIT_POINTS, "spells": names, "slots": [1] * 9, "spell_modifier": modifier}
    titan = Creature.read({"name": "Titan", "edition": edition} | keys)
    cast = (*spell_actions(titan), *spell_features(titan))
    assert {each.name.split(" (")[0] for each in cast} >= set(names)


def test_the_table_keeps_an_effect_whose_dc_comes_from_a_million_hit_points():
    sting = {"damage": 1, "bonus": 1000, "rider": {"save": "con", "conditions": "poisoned"}}
    table = Seated([Creature.read({"name": "Titan", "hp": limits.HIT_POINTS, "attack": sting})], [TARGET], typed=True)
    table.attack("Titan", "Target", "Titan, attack 1d20: 15")
    while table.asked:
        table.campaign.answer()
    assert "Target is poisoned" in table.text


def test_a_guessed_proficiency_stops_where_the_table_does():
    (bolt,) = spell_actions(Creature.read({"name": "Titan", "hp": 100_000, "spells": "fire bolt"}))
    assert (bolt.attacks[0].bonus, str(bolt.attacks[0].damage)) == (9, "4d10")


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"attack": [{"damage": 1}] * 101}, "attack: there are too many: the limit is 100."),
        ({"name": "x" * 201}, "name: this is too long: the limit is 200 characters."),
        ({"name": " "}, "name: this cannot be empty."),
        ({"name": 7}, "name: should be text, not 7."),
        ({"hp": 1_000_001}, "hp: should be at most 1,000,000, not 1000001."),
        ({"hp": 1.5}, "hp: should be a whole number, not 1.5."),
        ({"can_parry": "perhaps"}, "can_parry: should be true or false, not 'perhaps'."),
        ({"saves": 3}, "saves: should be a table of keys and values, not 3."),
        ({"shield": 999}, "ac: it comes to 1,009 (from its armor, shield, natural armor and DEX): the limit is 1,000."),
    ],
)
def test_a_bad_value_is_refused_in_plain_words(keys, message):
    with pytest.raises(BucklerError) as refusal:
        Creature.read({"name": "A", "hp": 1} | keys)
    assert str(refusal.value) == message


def test_a_refusal_at_the_table_does_not_name_the_command():
    with pytest.raises(BucklerError, match=r"^name: this cannot be empty\.$"):
        read_command({"do": "inflict", "targets": [1], "name": ""})


ODD = [
    None,
    True,
    -1,
    1.5,
    10**30,
    float("nan"),
    "",
    "?",
    "x" * 3000,
    "\ud800",
    [],
    ["?"] * 501,
    [[]],
    {},
    {"": []},
    {1: 1},
]
JARGON = (
    r"(?i)tuple|\bstring\b|\binput\b|\bvalid|dictionary|boolean|integer|instance|function-|constrained|does not fit"
)


def records(model):
    return [model, *(each for inner in model.__subclasses__() for each in records(inner))]


def test_no_value_for_any_key_of_any_record_brings_the_validators_wording():
    for module in pkgutil.walk_packages(buckler.__path__, "buckler."):
        if not module.name.endswith("__main__"):
            import_module(module.name)
    readers = [(each.read, {}, each) for each in records(Record) if each.__module__.startswith("buckler.")]
    readers += [(read_command, {"do": each.model_fields["do"].default}, each) for each in get_args(Command)]
    usable = {"name": "A", "hp": 1, "damage": 1, "who": 1, "targets": [1], "amount": 1}
    messages = set()
    for read, tag, model in readers:
        rest = {key: value for key, value in usable.items() if key in model.model_fields and (tag or key != "targets")}
        for key, value in product(model.model_fields.keys() - {"do"} if tag else model.all_fields(), ODD):
            try:
                read(rest | tag | {key: value})
            except BucklerError as refusal:
                messages.add(str(refusal))
    assert len(messages) > 1000
    assert not [message for message in messages if re.search(JARGON, message)]
