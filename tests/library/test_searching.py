"""The page's search finds what the command line does."""

import json

import pytest

from buckler import library
from buckler.creatures import Creature
from buckler.creatures.terms import EDITIONS
from buckler.errors import BucklerError
from buckler.readers import Reading


def own(*names, hp=1):
    return [("mine.csv", Reading([Creature.read({"name": name, "hp": hp}) for name in names]))]


@pytest.mark.parametrize("edition", EDITIONS)
def test_the_first_result_is_what_the_command_line_takes(edition):
    library.add(own("Rat", "Swarm of Rats", "5 Headed Hydra", "Ape, White"))
    typed = ["2 rats", "swarms of rats", "4 wolves", "2 harpies", "goblin x4", "3x Orcs", "party-3", "2 party 1"]
    typed += ["5 headed hydra", "2 white apes", "fighter 5", "3 lizard men", "2 dire wolves", "mummies"]
    for text in typed + [each.name for each in library.everything(edition)[::7]]:
        count, (first, *_) = library.candidates(text, edition)
        assert library.find(first.name, first.edition) * count.modifier == library.read_side([text], edition), text


def test_a_dry_run_stores_nothing_and_only_new_replaces_nothing():
    library.add(own("Rat"))
    (plan,) = library.add(own("Rat", "Bat", hp=2), dry_run=True)
    assert (plan.added, plan.updated) == (["Bat"], ["Rat"])
    assert [(entry.name, entry.hp) for entry in library.search(bundled=False)] == [("Rat", 1)]
    library.add(own("Rat", "Bat", hp=2), only_new=True)
    assert [(entry.name, entry.hp) for entry in library.search(bundled=False)] == [("Bat", 2), ("Rat", 1)]


@pytest.mark.parametrize(
    ("typed", "counts"),
    [(["2d4 orcs"], range(2, 9)), (["2d4", "orcs"], range(2, 9)), (["orc x1d3+1"], range(2, 5)),
     (["D4 - 1 orc"], range(1, 4)), (["2–5 orcs"], range(2, 6)), (["1d2x10 orcs"], (10, 20))],
)  # fmt: skip
def test_a_count_may_be_dice(typed, counts):
    assert {len(library.read_side(typed, seed=seed)) for seed in range(120)} == set(counts)


def test_a_rolled_count_follows_the_seed_or_else_is_the_average(cli):
    assert len(library.read_side("2d4 orcs")) == 5
    for seed in range(3):
        titles = {cli(how, "ogre", "vs", "3d6 orcs", "--seed", seed)[1].split(",")[0] for how in ("fight", "sim")}
        assert len(titles) == 1
    with pytest.raises(BucklerError, match="limit"):
        library.read_side("20d100 orcs")


def test_filtering_by_type_and_sorting(cli):
    listed = json.loads(cli("library", "list", "-e", "5e", "--type", "giants", "--sort", "-challenge", "--json")[1])
    challenges = [each["challenge"] for each in listed]
    assert {each["type"] for each in listed} == {"giant"}
    assert challenges == sorted(challenges, reverse=True) and challenges[0] > challenges[-1]
    assert {each.hit_dice for each in library.search(edition="old-school", rank="2") if each.hit_dice} == {2}
