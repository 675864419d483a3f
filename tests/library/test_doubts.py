"""A `dc` with no `save` is read, and told of."""

import pytest
from scripted import creature

from buckler import library
from buckler.creatures.doubts import doubts_of
from buckler.creatures.terms import EDITIONS

STUN = {"dc": 13, "conditions": "stunned"}
BITE = {"name": "bite", "damage": "1d6"}


@pytest.mark.parametrize(
    "keys",
    [
        {"attack": BITE | {"rider": STUN}},
        {"action": {"name": "bite", **STUN}},
        {"action": {"name": "bite", "spell": True, **STUN}},
        {"action": {"name": "lunge", "attacks": [BITE | {"rider": STUN}]}},
        {"feature": {"name": "bite", "on": "after hit", "do": {"if": "melee", "do": STUN}}},
        {"form": {"name": "wolf", "hp": 5, "attack": BITE | {"rider": STUN}}},
    ],
)
def test_it_is_found_wherever_it_stands(keys):
    [doubt] = doubts_of(creature("Asp", **keys))
    assert doubt.startswith("bite has dc = 13 but no save")


def test_a_dc_that_is_used_is_no_doubt():
    spell = {"name": "hex", "spell": True, "dc": 13, "rider": {"save": "wis", "conditions": "stunned"}}
    assert not doubts_of(creature("Asp", action=spell, attack=BITE | {"rider": STUN | {"save": "con"}}))
    assert not [each.name for edition in EDITIONS for each in library.everything(edition) if doubts_of(each)]


def test_it_is_told_on_import_and_the_library_still_opens(cli, tmp_path):
    path = tmp_path / "asp.toml"
    path.write_text('name = "Asp"\nhp = 5\nattack = { damage = "1d4", rider = { dc = 13, conditions = "stunned" } }')
    code, out, err = cli("import", path)
    assert code == 0 and "has dc = 13 but no save" in " ".join((out + err).split())
    assert "In doubt attack has dc = 13 but no save" in " ".join(cli("show", "asp")[1].split())
    assert library.find("asp")[0].attacks[0].riders[0].dc == 13
