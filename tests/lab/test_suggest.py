"""Suggested encounters, checked by fighting them again as a user would."""

import json

import pytest
from scripted import creature

import buckler
from buckler import library
from buckler.lab.difficulty import hardness, word_for


def suggested(cli, *words):
    code, out, err = cli("encounter", *words, "--seed", 3, "--json")
    assert code == 0, err
    return json.loads(out)


def word_by_the_manual(result):
    dropped, wounds = result.total("dropped"), result.total("hp_lost") / result.total("hp")
    fits = {
        "endless": result.stalemate >= 0.25,
        "deadly": result.wins[1] >= 0.25,
        "hard": result.wins[1] >= 0.03 or dropped >= 1,
        "fair": dropped >= 0.2 or wounds >= 0.25,
        "easy": True,
    }
    return next(word for word in fits if fits[word])


@pytest.mark.parametrize(
    ("party", "edition", "rules", "word"),
    [
        ("party-3", "5e", "classic", "hard"),
        ("party-5", "3.5", "orc-balanced", "deadly"),
        ("party-3", "old-school", "weapon-class", "fair"),
        ("party-4", "2024", "percentile", "easy"),
        ("fighter-5", "5e", "armor-dr", "fair"),
    ],
)
def test_each_is_as_hard_with_other_dice(cli, party, edition, rules, word):
    found = suggested(cli, party, "-e", edition, "-r", rules, "--difficulty", word)["encounters"]
    assert len({frozenset(each["foes"]) for each in found}) == len(found) >= 3
    for each in found:
        again = buckler.simulate(party, each["foes"], rules, n=8_000, seed=99, edition=edition)
        assert word_by_the_manual(again) == each["difficulty"] == word, each["foes"]


def test_hardness_follows_the_manual_and_rises_with_the_foes():
    results = [buckler.simulate("party-3", f"{count} orc", n=1_000, seed=1) for count in range(1, 14)]
    assert [word_for(each) for each in results] == [word_by_the_manual(each) for each in results]
    assert {word_for(each) for each in results} == {"easy", "fair", "hard", "deadly"}
    assert sorted(results, key=hardness) == results


def test_around_a_monster_or_a_type_and_the_same_for_a_seed(cli, tmp_path):
    (path := tmp_path / "boss.json").write_text(json.dumps(library.find("ogre")[0].edited(name="Gorm").written()))
    for around, name in (("goblins", "Goblin"), (path, "Gorm")):
        found = suggested(cli, "party-5", "--with", around)["encounters"]
        assert len(found) >= 3
        assert all(name in [foe.name for foe in library.read_side(each["foes"])] for each in found)
    undead = suggested(cli, "party-3", "--type", "Undead")
    assert {foe.type for each in undead["encounters"] for foe in library.read_side(each["foes"])} == {"undead"}
    assert undead == suggested(cli, "party-3", "--type", "Undead")


def test_foes_are_of_the_partys_edition_and_are_modelled(cli, tmp_path):
    (path := tmp_path / "party.toml").write_text(cli("show", "party-3", "-e", "3.5", "--toml")[1])
    assert suggested(cli, path)["edition"] == "3.5"
    stare = {"not_modelled": ["action: Stare"], "text": {"Stare": "A DC 14 save, or it turns to stone."}}
    for name, keys in (("Starer", stare), ("Biter", {})):
        library.save(creature(name, type="horror", hp=20, **keys))
    found = suggested(cli, "party-3", "--type", "horror")["encounters"]
    assert {foe.name for each in found for foe in library.read_side(each["foes"])} == {"Biter"}


def test_what_cannot_be_had_is_not_passed_off(cli):
    found = suggested(cli, "party-1", "--with", "adult red dragon", "-d", "easy")
    assert [(each["foes"], each["difficulty"]) for each in found["encounters"]] == [(["1 adult red dragon"], "deadly")]
    assert "Nothing that was tried came out easy" in found["shortfall"]


@pytest.mark.parametrize(
    ("words", "said"),
    [(["-d", "herd"], "'hard'"), (["--type", "undaed"], "'undead'"), (["--with", "2 orc"], "Name one"),
     (["--count", "0"], "from 1 to")],
)  # fmt: skip
def test_slips(cli, words, said):
    code, _, err = cli("encounter", "party-3", *words)
    assert (code, said in err) == (2, True), err
