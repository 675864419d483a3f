"""An effect that is stored between actions keeps all that it does, even once its source has left."""

from dataclasses import fields

import pytest
from scripted import creature
from table.seated import Seated, hero

from buckler import library
from buckler.core.actions import Lasting
from buckler.errors import BucklerError
from buckler.features.book import Book
from buckler.features.stored import StoredLasting, read_lasting, write_lasting
from buckler.fight.describe import conditions_of, status_of
from buckler.rulesets import load_rules
from buckler.setup import Roster
from buckler.table import Campaign
from buckler.table.made_up import conditions_known
from buckler.table.questions import features_of

HEXED = {"hexed": {"feature": {"on": "turn starts", "do": {"to": "self", "damage": "sting"}}}}
WITCH = {"condition": HEXED, "formula": {"sting": "stings[2]"}, "table": {"stings": [1, 4]}}


def cursed(*answers, keys=None, stays=False, **effect):
    """It is Aldric's turn next, in a campaign that has been opened anew."""
    witch = creature("Witch", action={"name": "curse", "aim": "foes", **effect}, **keys or {})
    table = Seated([hero()], [creature("Ogre"), witch], typed=True)
    table.do("begin")
    table.turns(1)
    table.attack("Witch", "Aldric", *answers, move="curse")
    if not stays:
        table.do("remove", targets=["Witch"])
    table.campaign = Campaign.open(table.campaign.path)
    return table


def test_a_second_failure():
    keys = {"save": "con", "conditions": "restrained", "repeat_save": True, "second_failure": "petrified"}
    table = cursed("Aldric, save 1d20: 1", **keys)
    table.do("next")
    table.do("next", "Aldric, save 1d20: 1")
    assert status_of(table["Aldric"]) == "petrified"


def test_one_that_ends_on_an_attack():
    table = cursed(conditions="poisoned", ends_on_attack=True)
    table.attack("Aldric", "Ogre", "Aldric, attack 2d20kl1: 1")
    assert not conditions_of(table["Aldric"])


@pytest.mark.parametrize(("face", "left"), [(13, ["prone"]), (14, ["swallowed"])])
def test_one_that_ends_when_its_source_is_hurt_from_within(face, left):
    table = cursed(conditions="swallowed", spat_out_at=10, spat_out_dc=14, stays=True)
    table.turns(2)
    for _ in range(2):
        table.attack("Aldric", "Witch", "Aldric, attack 1d20: 15", "Aldric, damage 1d8: 2")
    table.do("next", f"Witch, save 1d20: {face}")
    assert conditions_of(table["Aldric"]) == left


@pytest.mark.parametrize(
    ("effect", "untimed"),
    [({"conditions": "hexed"}, False), ({"conditions": "hexed"}, True), (HEXED["hexed"], False)],
)
def test_it_keeps_its_files_conditions_tables_and_formulas(effect, untimed):
    table = cursed(keys=WITCH | {"condition": {"hexed": HEXED["hexed"] | {"untimed": untimed}}}, **effect)
    table.turns(3)
    assert table["Aldric"].hp == 22


def test_a_seated_creatures_own_condition_can_be_inflicted_and_edited():
    witch = creature("Witch", **WITCH)
    table = Seated([hero()], [witch])
    assert "hexed" in conditions_known(table.campaign.live)
    table.do("inflict", targets=["Aldric"], name="Hexed")
    table.do("begin")
    assert table["Aldric"].hp == 26
    harsher = creature("Witch", condition={"hexed": {"flags": "no actions"}})
    table.do("edit", targets=["Witch"], creature=table.campaign.remember([harsher])[0])
    with pytest.raises(BucklerError, match="Aldric is hexed"):
        table.attack("Aldric", "Witch")


def lasting_in(steps):
    for step in steps:
        if isinstance(step.thing, Lasting):
            yield step.thing
            yield from lasting_in(inner for feature in step.thing.powers.features for inner in feature.steps)


def what_it_does(lasting):
    steps = [(step.op, step.n, step.field, step.words) for each in lasting.powers.features for step in each.steps]
    records = (lasting, lasting.escape, lasting.powers)
    values = (getattr(record, field.name) for record in records for field in fields(record))
    return steps, [value for value in values if isinstance(value, int | str)]


@pytest.mark.parametrize("edition", ["5e", "3.5", "old-school"])
def test_every_bundled_effect_is_read_back_as_it_was(edition):
    found = 0
    for each in library.everything(edition):
        roster = Roster(load_rules())
        fighter = roster.enlist(each, each.name)
        roster.make_room()
        for lasting in lasting_in(s for part in (*fighter.form.actions, *features_of(fighter)) for s in part.steps):
            stored = StoredLasting.model_validate_json(write_lasting(roster.book, lasting).model_dump_json())
            assert what_it_does(read_lasting(Book(), stored)) == what_it_does(lasting)
            found += 1
    assert found > 10


def test_there_is_room_for_a_new_effect_when_the_sources_of_many_have_left():
    grab = {"name": "grab", "conditions": "grappled"}
    table = Seated([hero()], [creature(f"Arm {name}", action=grab) for name in "ABCDEF"])
    table.do("begin")
    for name in "ABCDEF":
        table.attack(f"Arm {name}", "Aldric", move="grab")
    table.do("remove", targets=[f"Arm {name}" for name in "ABCDE"])
    table.do("inflict", targets=["Aldric"], name="poisoned")
    assert len(table["Aldric"].borne) == 7 <= table["Aldric"].borne.room
