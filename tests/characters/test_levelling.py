"""Levelling up, adding a class's features to a plain record, and importing a character again."""

import json

import pytest
from readers.foundry_samples import paladin
from scripted import creature
from table.seated import Seated
from typer.testing import CliRunner

import buckler
from buckler import library
from buckler.cli.app import app
from buckler.creatures import Creature
from buckler.errors import BucklerError
from buckler.library.builder import build_character
from buckler.library.levelling import choices_of, levelled_up, offered, with_features, written_out
from buckler.library.progression import classes_of, has_classes
from buckler.readers import read_paste
from buckler.web.fill_in import filled_in

BUILT = [
    (edition, name)
    for edition in ("5e", "2024", "3.5", "old-school")
    if has_classes(edition)
    for name in classes_of(edition)
]
PLAIN = {"name": "Aldric", "class": "Paladin", "level": 5, "hp": 50, "armor": "chain mail", "str": 16, "cha": 14}


def figures(character):
    record = character.written()
    lists = {key: sorted(map(str, value)) for key, value in record.items() if isinstance(value, list)}
    return record | lists | {"inferred": None}


@pytest.mark.parametrize(("edition", "name"), BUILT)
def test_levelling_up_gives_the_character_that_would_be_built(edition, name):
    for level in (each for each in (1, 3, 4, 7, 10) if each < classes_of(edition)[name].highest_level):
        old = build_character(name, level, edition=edition)
        assert figures(build_character(**choices_of(old))) == figures(old)
        new = build_character(
            name, level + 1, edition=edition, armor=old.armor or "none", weapons=choices_of(old)["weapons"]
        )
        assert figures(levelled_up(old)) == figures(new)


def test_what_was_edited_stays():
    built = build_character(
        "fighter", 4, name="Bren", scores={"str": 20}, weapons=["+1 maul", "javelin"], options=["defense"]
    )
    record = built.written()
    record["attack"][0] |= {
        "name": "Doom, a maul",
        "damage": "2d6+1d4+6",
        "rider": {"damage": "1d6", "damage_type": "fire"},
    }
    old = built.edited(
        hp=built.hp + 3, ac=built.ac + 1, attack=record["attack"], resist="cold", text={"Notes": "Owes 5 gp"}
    )
    new = levelled_up(levelled_up(old))
    assert (new.name, new.level, new.strength, new.constitution) == ("Bren", 6, 20, built.constitution + 2)
    assert (new.hp, new.ac) == (old.hp + 2 * (6 + 2) + 6, old.ac)
    maul = new.attacks[0]
    assert (maul.name, maul.count, maul.bonus, str(maul.damage), len(maul.riders)) == (
        "Doom, a maul",
        2,
        9,
        "2d6+1d4+6",
        1,
    )
    assert (new.resist, new.text, len(new.attacks)) == (("cold",), {"Notes": "Owes 5 gp"}, 2)


def test_wounds_wear_and_what_is_spent_carry_over():
    old = build_character("paladin", 4, name="Aldric")
    table = Seated([old], [], rules="orc")
    worn = table["Aldric"].durability - 3
    table.do("overrule", who="Aldric", figures={"hit points": old.hp - 9, "armor": worn, "healing pool": 12})
    table.do("edit", targets=["Aldric"], creature=table.campaign.remember([new := levelled_up(old)])[0])
    fighter = table["Aldric"]
    pool = next(each for each in fighter.counters if each.name == "healing pool")
    assert (fighter.hp, fighter.max_hp, fighter.durability, pool.left) == (new.hp - 9, new.hp, worn, 25 - 8)


def test_a_plain_record_gains_features_only_when_asked(tmp_path):
    (path := tmp_path / "aldric.json").write_text(
        json.dumps(PLAIN | {"attack": [{"name": "sword", "damage": "1d8+3"}]})
    )
    said = CliRunner().invoke(app, ["import", str(path)]).output
    assert "--features" in said
    assert not library.find("aldric")[0].traits
    said = CliRunner().invoke(app, ["import", str(path), "--features"]).output
    assert "Updated 1: Aldric" in said
    (aldric,) = library.find("aldric")
    assert {"divine smite", "lay on hands"} <= set(aldric.traits)
    assert (aldric.hp, aldric.ac, aldric.slots, aldric.attacks[0].count, aldric.saves) == (
        50,
        16,
        (4, 2),
        2,
        {"wis": 3, "cha": 5},
    )
    assert with_features(aldric) is aldric


def test_a_feature_that_it_has_in_its_own_words_is_not_added_twice():
    attack = {"name": "rapier", "damage": "1d8", "rider": {"damage": "3d6", "when": "sneak attack"}}
    rogue = with_features(Creature.read(PLAIN | {"class": "rogue", "attack": attack}))
    assert {"sneak attack", "uncanny dodge"} & set(rogue.traits) == {"uncanny dodge"}
    assert written_out(rogue) == ["sneak attack"]


def test_a_new_export_updates_the_character_and_keeps_what_was_filled_in():
    def imported(level, source, **how):
        return library.add([(source, read_paste(json.dumps(paladin(level))))], **how)[0]

    imported(5, "fvtt-Actor-tamsin.json")
    assert imported(6, "fvtt-Actor-tamsin (1).json").updated == ["Tamsin"]
    (old,) = library.find("tamsin")
    shout = {"name": "Terrible Shout", "spend": "terrible shout uses", "damage": "2d6"}
    library.save(old.edited(action=[*old.written()["action"], shout], text=old.text | {"Notes": "Hi"}), replace=True)
    assert imported(9, "next.json").kept == ["Tamsin"]  # an edit is never lost unasked
    assert imported(9, "next.json", replace=True).updated == ["Tamsin"]
    (new,) = library.find("tamsin")
    assert (new.level, new.actions[-1].name, new.counters[0].most, new.text["Notes"]) == (
        9,
        "Terrible Shout",
        "4",
        "Hi",
    )
    with pytest.raises(BucklerError, match="import it again"):
        levelled_up(new)


def test_a_filled_in_feature_is_asked_about_and_spends_its_uses():
    (imported,) = read_paste(json.dumps(paladin(1))).creatures
    tamsin = filled_in(imported, "Terrible Shout", "hit", {"damage": "2d6", "temp_hp": "3", "half": False})
    table = Seated([tamsin], [creature("Ogre", hp=99)], typed=True)
    answers = "attack 1d20: 15", "Terrible Shout: yes", "extra damage 2d6: 7", "damage 1d10: 1"
    table.attack("Tamsin", "Ogre", *(f"Tamsin, {each}" for each in answers))
    uses = next(each for each in table["Tamsin"].counters if each.name == "terrible shout uses")
    assert (table["Ogre"].hp, table["Tamsin"].temp_hp, uses.left) == (99 - 7 - 4, 3, 1)


def test_a_choice_whose_trait_has_a_number_is_kept():
    usual = offered({"class_": "ranger", "level": 4, "edition": "3.5"})["favored enemy"][1]
    old = build_character("ranger", 4, edition="3.5", options=[usual[-1]])
    new = build_character("ranger", 5, edition="3.5", options=[usual[-1]])
    assert {each for each in levelled_up(old).traits if "favored" in each} == {
        each for each in new.traits if "favored" in each
    }


@pytest.mark.parametrize("edition", ["5e", "3.5", "old-school"])
def test_the_bundled_characters_gain_levels_and_still_fight(edition):
    for old in library.find("party-3", edition):
        new = levelled_up(levelled_up(old))
        assert not written_out(new)  # or its sneak attack would still be a level 3 one
        assert (new.level, new.hp > old.hp, new.armor) == (5, True, old.armor)
        assert buckler.narrate([new], "ogre", edition=edition, seed=1).rounds


@pytest.mark.parametrize("level", [1, 3, 5, 10])
def test_no_bundled_character_loses_armor_class_by_a_level(level):
    for each in library.read_side(f"party-{level}"):
        assert levelled_up(each).ac >= each.ac, each.name
