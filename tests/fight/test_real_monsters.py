"""Real bestiaries in real fights."""

import re
from functools import cache

import pytest
from scripted import Scripted, hero, state

import buckler
from buckler.fight.harm import deal
from buckler.library import read_side
from buckler.readers.formats import read_file
from buckler.rulesets import SYSTEM_NAMES

SRD = "5e-database/2014/5e-SRD-Monsters.json"
OTHER_SOURCES = [
    "5e-database/2024/*.json", "5etools-format/*.json", "improved-initiative/*.json", "spreadsheet-srd52/*.csv",
    "open5e/v1-fixtures/Monster.json", "open5e/v2-api-responses/*.json", "markdown-and-fantasy-statblocks-5e/*/*",
    "srd5-pdf-text/*/*.txt", "srd35-markdown/monsters-*.md", "srd35-obsidian/*Monsters - G.md", "ose-osrlib/*.json",
    "ose-srd-text/[EGMT]*.md", "fantasy-statblocks-bfrpg/[BCG]*.md",
]  # fmt: skip
load = cache(buckler.load)


@pytest.fixture
def srd(data):
    return {monster.name: monster for monster in load(data / SRD)}


@pytest.fixture
def srd52(data):
    return {monster.name: monster for monster in load(data / "spreadsheet-srd52/monsters-DERIVED.csv")}


def stories(party, foes, rules, fights=8):
    return "\n".join(str(buckler.narrate(party, foes, rules, seed=seed, max_rounds=8)) for seed in range(fights))


@pytest.mark.parametrize("rules", SYSTEM_NAMES)
def test_a_dragon_breathes_frightens_and_acts_legendarily(srd, rules):
    told = stories("party-10", srd["Adult Red Dragon"], rules)
    for words in ("breathes its Fire Breath", "Fire Breath recharges", "as a legendary action", "is frightened"):
        assert words in told
    assert ("with Fire Breath: " in told) == (rules == "weapon-class")


@pytest.mark.parametrize("rules", SYSTEM_NAMES)
def test_a_troll_regenerates_until_it_is_burnt(srd, rules):
    told = stories("party-5", [srd["Troll"]] * 3, rules)
    assert re.search(r"(Troll #\d) regenerates\n +\1 regains 10 hp", told)
    assert "cannot regenerate" in told


@pytest.mark.parametrize("rules", SYSTEM_NAMES)
def test_the_cleric_heals_a_fallen_ally(srd, rules):
    told = stories("party-3", [srd["Hill Giant"], srd["Hell Hound"]], rules, fights=24)
    assert re.search(r"Cleric.* casts (healing word|cure wounds)(.*\n){3}.* regains .*\n.* is back in the fight", told)


def fight_them_all(monsters, rules, at_once):
    party = read_side("party-10", monsters[0].edition)
    for start in range(0, len(monsters), at_once):
        foes = monsters[start : start + at_once]
        result = buckler.simulate(party, foes, rules, n=4, seed=start, threads=1, max_rounds=6)
        assert sum(result.wins) + result.stalemate == 1
        assert all(0 <= each.hp_left <= each.hp for each in result.creatures)


@pytest.mark.parametrize("rules", SYSTEM_NAMES)
def test_all_334_srd_monsters_fight_a_party(srd, rules):
    assert len(srd) == 334
    fight_them_all(list(srd.values()), rules, at_once=6)


@pytest.mark.parametrize("rules", SYSTEM_NAMES)
def test_all_334_fight_alike_compiled_and_in_plain_python(srd, rules):
    party, monsters = read_side("party-10", "5e"), list(srd.values())
    for start in range(0, len(monsters), 4):
        foes, settings = monsters[start : start + 4], {"seed": start, "max_rounds": 4}
        simulated = buckler.simulate(party, foes, rules, n=1, threads=1, **settings)
        played = buckler.narrate(party, foes, rules, **settings)
        assert [each.hp_left for each in simulated.creatures] == [each.hp for each in played.fighters], start


def test_four_in_five_have_all_their_actions_modelled(srd):
    kinds = ("action", "bonus action", "legendary")
    assert sum(not any(gap.startswith(kinds) for gap in each.not_modelled) for each in srd.values()) > 0.8 * len(srd)


@pytest.mark.parametrize(
    ("party", "name", "words"),
    [
        ("party-5", "Vampire Spawn", "with Bite"),
        ("party-5", "Wraith", "is drained"),
        ("party-5", "Gorgon", "is petrified"),
        ("party-3", "Tiger", "follows up"),
        ("party-1", "Phase Spider", "is poisoned and paralysed"),
        ("party-10", "Lich", r"\(Cantrip\) as a legendary action"),
        ("party-3", "Magmin", "uses Death Burst on dying"),
    ],
)
def test_monsters_use_what_they_are_known_for(srd, party, name, words):
    assert re.search(words, stories(party, [srd[name]] * 2, "classic"))


def test_a_behir_swallows(srd):
    told = stories("party-10", [srd["Behir"]] * 2, "classic", fights=60)  # it does in about one fight of ten
    assert "is blinded and restrained and swallowed" in told


@pytest.mark.parametrize("source", OTHER_SOURCES)
@pytest.mark.slow
def test_the_creatures_of_every_other_source_fight(data, source):
    monsters = [monster for path in sorted(data.glob(source)) for monster in read_file(path).creatures]
    for rules in SYSTEM_NAMES:
        fight_them_all(monsters, rules, at_once=40)


@pytest.mark.parametrize("name", ["Kraken", "Purple Worm", "Remorhaz", "Tarrasque"])
def test_a_2024_monster_swallows_one_at_a_go_however_many_it_can_hold(srd52, name):
    assert [action.targets for action in srd52[name].actions if action.name == "Swallow"] == [1]


def test_a_2024_cube_lets_go_as_it_dies(srd52):
    melee = Scripted(srd52["Gelatinous Cube"], [hero("Slow"), hero("Quick")])
    heroes = melee.fight.second.members
    melee.use("Engulf", "damage 3d6 10", "save 1d20 1", "save 1d20 20", on=heroes)
    assert [(each.hp, state(each)) for each in heroes] == [(20, {"restrained"}), (25, set())]
    deal(melee.fight, melee.b, melee.a, melee.a.hp, 0)
    assert state(melee.b) == set()
