"""One definition gives the same answer narrated, simulated, solved and at the table."""

import random
from math import sqrt

import pytest
from features.random_features import random_creature
from scripted import creature
from simulator.odd_systems import LUCK, SHRED
from table.seated import Seated

import buckler
from buckler.core.stream import face_at, onward, start_of
from buckler.rulesets import SYSTEM_NAMES
from buckler.systems import SYSTEMS

FIGHTS = 20_000


def invented(seed):
    dice = random.Random(seed)
    rules = buckler.load_rules(
        SYSTEM_NAMES[seed % 4], {"max_rounds": 8, "initiative": dice.choice(["listed", "side", "rolled"])}
    )
    keys = {"percentile": {"combat_rating": 60, "ac": 3}}
    return random_creature(dice, "A", **keys), random_creature(dice, "B", **keys), rules


@pytest.mark.parametrize("seed", range(60))
def test_narration_and_simulation_play_random_features_alike(seed):
    a, b, rules = invented(seed)
    first, second = [a, b], [b, a, a]
    played = [buckler.narrate(first, second, rules, seed=seed, number=number) for number in range(4)]
    simulated = buckler.simulate(first, second, rules, n=4, seed=seed, threads=1)
    assert simulated.mean_rounds == sum(each.rounds for each in played) / 4
    for place, found in enumerate(simulated.creatures):
        assert found.hp_left == sum(each.fighters[place].hp for each in played) / 4


class SeededDice:
    """The table's dice, falling as those of a narrated fight would."""

    def __init__(self, seed):
        self.position = start_of(seed, 0)

    def randint(self, low, sides):
        face, self.position = face_at(self.position, 0, sides), onward(self.position, 1)
        return face

    def randrange(self, among):
        return self.randint(1, among) - 1


def assert_the_table_plays_as_narrated(first, second, system, seed):
    """Everything is stored and read back between one turn and the next, and at each question."""
    settings = {"initiative": "listed", "max_rounds": 6}
    played = buckler.narrate(first, second, system, seed=seed, **settings)
    table = Seated(first, second, system, **settings)
    table.campaign.dice, command = SeededDice(seed), "begin"
    while command == "begin" or not (table.campaign.live.fight.over or table.scene.round > 6):
        table.do(command)
        while table.asked:
            table.campaign.answer()
        command = "play"
    if played.winner is not None:
        last = table.campaign.live.fight.listed
        assert [max(0, each.hp) for each in last] == [each.hp for each in played.fighters]
        assert table.scene.round == played.rounds
    return played.winner is not None


def test_the_table_plays_random_features_as_they_are_narrated():
    duels = [invented(seed) for seed in range(40)]
    ended = [
        assert_the_table_plays_as_narrated([a], [b], rules.system_name, n) for n, (a, b, rules) in enumerate(duels)
    ]
    assert sum(ended) >= 20


def assert_alike(exact, found):
    spread = sum(chance * (rounds - exact.mean_rounds) ** 2 for rounds, chance in exact.lengths.items())
    figures = [(*both, both[0] * (1 - both[0])) for both in zip(exact.wins, found.wins, strict=True)]
    figures.append((exact.mean_rounds, found.mean_rounds, spread))
    figures += [
        (lost, each.hp_lost, each.hp**2 / 4) for lost, each in zip(exact.damage_taken, found.creatures, strict=True)
    ]
    for ours, theirs, variance in figures:
        assert abs(ours - theirs) < 5 * sqrt((variance + 0.01) / FIGHTS)


@pytest.mark.slow
def test_exact_odds_agree_with_simulation_on_random_features():
    whole = 0
    for seed in range(40):
        a, b, rules = invented(seed)
        if not (odds := buckler.odds(a, b, rules)).left_out:
            whole += 1
            assert_alike(odds.duel, buckler.simulate(a, b, rules, n=FIGHTS, seed=seed, threads=1))
    assert whole >= 30


@pytest.mark.slow
@pytest.mark.parametrize("system", [LUCK, SHRED], ids=lambda system: system.name)
def test_a_system_that_changes_unusual_state_agrees_in_all_four_drivers(system):
    a = creature("A", hp=12, ac=12, attack={"name": "sword", "bonus": 2, "damage": "1d4", "count": 2})
    b = creature("B", hp=8, ac=17, attack={"name": "axe", "bonus": 2, "damage": "2d8"})
    SYSTEMS.append(system)
    try:
        exact, usual = (buckler.odds(a, b, rules).duel for rules in (system.name, "classic"))
        simulated = buckler.simulate(a, b, system.name, n=FIGHTS, seed=1)
        assert_alike(exact, simulated)
        with pytest.raises(AssertionError):  # or agreeing would prove nothing
            assert_alike(usual, simulated)
        narrated = [buckler.narrate(a, b, system.name, seed=1, number=number).winner for number in range(200)]
        assert narrated.count(0) / 200 == buckler.simulate(a, b, system.name, n=200, seed=1).wins[0]
        assert sum(assert_the_table_plays_as_narrated([a], [b], system.name, seed) for seed in range(8)) >= 3
    finally:
        SYSTEMS.remove(system)
