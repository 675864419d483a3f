"""Named spells as a caster's actions. The figures expected are the SRDs'."""

import pytest

import buckler
from buckler.creatures import Creature
from buckler.creatures.spellbooks import spell_book
from buckler.creatures.spells import not_modelled, spell_actions, spell_features
from buckler.creatures.terms import EDITIONS
from buckler.dice import parse_dice

PAGES = sorted({(edition, spell.name) for edition in EDITIONS for spell in spell_book(edition).spells.values()})


def caster(*spells, **keys):
    usual = {"name": "Caster", "hp": 30, "class": "wizard", "level": 5, "int": 18, "slots": [1] * 9}
    return Creature.read(usual | {"spells": spells} | keys, "test")


def cast(*spells, **keys):
    return {action.name: action for action in spell_actions(caster(*spells, **keys))}


def dummy(kind, **keys):
    return Creature.read({"name": "Dummy", "hp": 5, "ac": 10, "type": kind} | keys, "test")


@pytest.mark.parametrize(("edition", "name"), PAGES)
def test_every_spell_can_be_cast_in_a_fight(edition, name):
    for level in (1, 20):
        actions = cast(name, edition=edition, level=level).values()
        assert actions or spell_features(caster(name, edition=edition))
        assert all(action.spell for action in actions)
    wizard = caster(name, edition=edition, attack=[{"name": "dagger", "damage": "1d4"}])
    assert buckler.narrate([wizard], "goblin", seed=1).winner is not None


@pytest.mark.parametrize("edition", EDITIONS)
def test_no_spell_is_both_known_and_without_effect(edition):
    book = spell_book(edition)
    assert not book.no_effect & book.spells.keys()


@pytest.mark.parametrize(("level", "dice"), [(1, 1), (4, 1), (5, 2), (10, 2), (11, 3), (16, 3), (17, 4), (30, 4)])
def test_cantrips_grow_at_levels_5_11_and_17(level, dice):
    actions = cast("fire bolt", "sacred flame", "eldritch blast", level=level)
    assert actions["fire bolt"].attacks[0].damage == parse_dice(f"{dice}d10")
    assert actions["sacred flame"].damage == parse_dice(f"{dice}d8")
    beams = actions["eldritch blast"].attacks[0]
    assert (beams.count, beams.damage) == (dice, parse_dice("1d10"))
    assert all(action.slot == 0 for action in actions.values())


@pytest.mark.parametrize(
    ("spell", "slot", "key", "roll"),
    [
        ("fireball", "5th", "damage", "10d6"),
        ("magic missile", "3rd", "damage", "5d4+5"),
        ("cure wounds", "2nd", "heal", "2d8+4"),
        ("sleep", "3rd", "hp_pool", "9d8"),
        ("false life", "2nd", "temp_hp", "1d4+9"),
        ("disintegrate", "7th", "damage", "13d6+40"),
        ("heal", "9th", "heal", "100"),
    ],
)
def test_a_higher_slot_adds_dice(spell, slot, key, roll):
    action = cast(spell)[f"{spell} ({slot})"]
    assert (getattr(action, key), action.slot) == (parse_dice(roll), int(slot[0]))


def test_a_higher_slot_adds_targets_or_rays():
    actions = cast("bless", "scorching ray", "guiding bolt")
    assert (actions["bless"].targets, actions["bless (3rd)"].targets) == (3, 5)
    assert actions["scorching ray (4th)"].attacks[0].count == 5
    assert actions["guiding bolt (2nd)"].attacks[0].damage == parse_dice("5d6")


def test_only_the_slots_that_it_has_are_offered():
    assert list(cast("burning hands", slots=[0, 0, 2])) == ["burning hands (3rd)"]
    assert list(cast("web", slots=[4, 3, 2])) == ["web"]  # which gains nothing from a higher slot


@pytest.mark.parametrize(
    ("keys", "dc", "bonus", "modifier"),
    [
        ({}, 15, 7, 4),
        ({"level": 17}, 18, 10, 4),
        ({"class": "cleric", "wis": 14}, 13, 5, 2),
        ({"spell_dc": 13}, 13, 5, 2),
        ({"spell_attack": 9}, 17, 9, 6),
        ({"spell_dc": 15, "spell_attack": 7, "spell_modifier": 7}, 15, 7, 7),
        ({"class": None, "level": None, "challenge": 9, "cha": 20}, 17, 9, 5),
    ],
)
def test_dc_attack_and_modifier_follow_from_one_another(keys, dc, bonus, modifier):
    actions = cast("fireball", "fire bolt", "cure wounds", **keys)
    assert actions["fireball"].dc == actions["fireball (9th)"].dc == dc
    assert actions["fire bolt"].attacks[0].bonus == bonus
    assert actions["cure wounds"].heal == parse_dice(f"1d8+{modifier}")


@pytest.mark.parametrize(("level", "dice", "missiles"), [(5, 5, 3), (8, 8, 4), (10, 10, 5), (20, 10, 5)])
def test_third_edition_spells_grow_with_the_caster_to_a_cap(level, dice, missiles):
    actions = cast("fireball", "magic missile", edition="3.5", level=level)
    assert (actions["fireball"].damage, actions["fireball"].dc) == (parse_dice(f"{dice}d6"), 10 + 3 + 4)
    assert actions["magic missile"].damage == parse_dice(f"{missiles}d4+{missiles}")


def test_an_old_school_spell_has_no_dc():
    (fireball,) = cast("fireball", edition="old-school", level=7).values()
    assert (fireball.damage, fireball.dc) == (parse_dice("7d6"), None)


def test_innate_spells_spend_uses_and_no_slots():
    actions = cast("fireball", innate_spells={"fireball": 2, "magic missile (3rd level)": 0})
    assert (actions["fireball (innate)"].uses, actions["fireball (innate)"].slot) == (2, 0)
    assert (actions["magic missile"].uses, actions["magic missile"].damage) == (0, parse_dice("5d4+5"))


@pytest.mark.parametrize("written", ["Acid Arrow", "Melf’s acid arrow*", "acid-arrow (self only)", " ACID ARROW† "])
def test_a_name_is_known_as_stat_blocks_write_it(written):
    assert "acid arrow" in cast(written)


def test_what_a_fight_leaves_out_is_listed():
    spells = ("wish", "firebal", "light", "fireball", "bless", "magic missile", "wish")
    assert not_modelled(caster(*spells, slots=[2], not_modelled=["trait: Odd"])) == [
        "trait: Odd",
        "spell: wish",
        "spell: firebal (did you mean 'fireball'?)",
        "spell: fireball (no slot of 3rd level or higher)",
        "spell: magic missile (splitting it among several targets)",
    ]


@pytest.mark.parametrize(
    ("spell", "victim", "spared"),
    [
        ("hold person", "humanoid", "giant"),
        ("hold monster", "giant", "undead"),
        ("sleep", "beast", "undead"),
        ("blight", "beast", "construct"),
    ],
)
def test_a_spell_is_cast_only_on_those_that_it_works_on(spell, victim, spared):
    def log(kind):
        foe = dummy(kind, attack=[{"damage": "3d6", "bonus": 5}])
        return str(buckler.narrate([caster(spell, hp=100)], [foe], seed=1))

    assert f"casts {spell}" in log(victim)
    assert f"casts {spell}" not in log(spared)


@pytest.mark.parametrize(("kind", "healed"), [("humanoid", True), ("undead", False), ("construct", False)])
def test_healing_works_only_on_the_living(kind, healed):
    ally = dummy(kind, hp=40)
    played = buckler.narrate([ally, caster("cure wounds", rank="back")], "ogre", seed=1, healing="hurt")
    assert ("Dummy regains" in str(played)) == healed


@pytest.mark.parametrize(("hp", "winner"), [(100, 0), (101, 1)])
def test_power_word_kill_stops_at_100_hit_points(hp, winner):
    foe = dummy("giant", hp=hp, attack=[{"damage": "2d6", "bonus": 5}])
    assert buckler.narrate([caster("power word kill")], [foe], seed=1).winner == winner
