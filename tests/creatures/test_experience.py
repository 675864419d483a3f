"""The books' measures of an encounter, against their own figures."""

import json

import pytest
from scripted import creature

from buckler.creatures.experience import book_difficulty, xp_for
from buckler.readers import read_file


def party(edition, *levels):
    return [creature("Hero", edition=edition, **{"class": "fighter", "level": level}) for level in levels]


def foes(*challenges):
    return [creature("Foe", challenge=each) for each in challenges]


@pytest.mark.parametrize(
    ("heroes", "challenges", "said"),
    [
        (party("5e", 3, 3, 3, 2), (1, 0.5, 0.5, 0.5), "hard (500 XP, 1,000 adjusted)"),  # the Basic Rules' example
        (party("5e", 3, 3), (2,), "hard (450 XP, 675 adjusted)"),
        (party("5e", *[3] * 6), (2,), "trivial (450 XP, 225 adjusted)"),
        (party("5e", 5), (None,), "no challenge rating to go by"),
        (party("2024", 1, 1, 1, 1), (1,), "low (200 XP)"),
        (party("2024", *[3] * 5), (2, 2, 0.5, None), "moderate (1,000 XP, without 1 unrated)"),
        (party("3.5", 5, 5, 5, 5), (3, 3), "challenging (EL 5 for level 5)"),
        (party("3.5", 3, 3, 3, 3), (4, 4, 4, 4), "overpowering (EL 8 for level 3)"),
        (party("3.5", 3, 3, 3, 3), (0.5,) * 4, "easy (EL 2 for level 3)"),
    ],
)
def test_difficulty(heroes, challenges, said):
    assert str(book_difficulty(heroes, foes(*challenges))) == said


@pytest.mark.parametrize(
    ("level", "awards"),
    [(1, [300, 600, 900, 1350, 1800, 2700]), (4, [300, 600, 800, 1200, 1600, 2400]),
     (5, [300, 500, 750, 1000, 1500, 2250]), (10, [0, 0, 250, 375, 500, 750])],
)  # fmt: skip
def test_third_editions_awards(level, awards):
    assert [xp_for(party("3.5", level), foes(challenge)) for challenge in range(1, 7)] == awards


def test_fifth_editions_xp_is_the_srds(data):
    monsters = json.loads((data / "5e-database/2014/5e-SRD-Monsters.json").read_text("utf-8"))
    listed = {}
    for each in monsters:
        listed.setdefault(each["challenge_rating"], set()).add(each["xp"])
    assert all(xp_for(party("5e", 1), foes(challenge)) in xp for challenge, xp in listed.items())


def test_old_school_xp_is_usually_the_books(data):
    path = data / "ose-osrlib/monsters.json"
    listed = {each["name"]: each["xp"] for each in json.loads(path.read_text("utf-8"))["monsters"]}
    read = [each for each in read_file(path).creatures if each.name in listed]
    same = [xp_for(party("old-school", 1), [each]) == listed[each.name] for each in read]
    assert len(same) > 150 and sum(same) / len(same) > 0.8  # the rest differ by a guess at their special abilities
