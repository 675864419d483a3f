"""Playing out a fight that is under way, against exact odds and against choices whose answer is plain."""

import pytest

import buckler
from buckler.creatures import Creature
from buckler.fight.order import next_up
from buckler.fight.turns import start_fight, start_turn
from buckler.lab.tactics_gap import choices
from buckler.play.log import Log
from buckler.play.seeded import Narrator
from buckler.rulesets import load_rules
from buckler.setup import set_up_fight
from buckler.simulator.lookahead import Lookahead


def creature(name, hp, damage, **keys):
    attack = {"name": "blade", "bonus": 5, "damage": damage}
    return Creature.read({"name": name, "hp": hp, "ac": 13, "hit_dice": 3, "attack": [attack], **keys}, name)


def at_first_turn(first, second, rules):
    fight = set_up_fight(first, second, rules).encounters[0].fight
    fight.driver = Narrator(fight, Log())
    start_fight(fight)
    start_turn(fight, turn := next_up(fight))
    return fight, turn


@pytest.mark.parametrize("system", ["classic", "orc", "percentile", "weapon-class"])
def test_the_chance_from_a_wounded_state_is_the_exact_one(system):
    rules = load_rules(system, {"initiative": "listed"})
    fight, turn = at_first_turn([creature("a", 30, "1d8+2")], [creature("b", 20, "1d8+2")], rules)
    turn.hp = turn.max_hp = 17
    exact = buckler.odds(creature("a", 17, "1d8+2"), creature("b", 20, "1d8+2"), rules=rules)
    outlook = Lookahead(fight, rules, fight.waiting[::-1], turn).outlook(40_000)
    assert outlook.wins == pytest.approx(exact.duel.wins[0], abs=0.01)
    assert outlook.deaths == outlook.losses
    assert (turn.hp, fight.round) == (17, 1)


def trapped_by_its_estimate():
    """Its `worth` hides from tactics a blow that would win at once."""
    return creature("a", 20, "1d4", action=[{"name": "bolt", "damage": "50", "uses": 1, "worth": "0"}])


def test_it_finds_a_move_that_tactics_miss():
    rules = load_rules("classic", {"initiative": "listed"})
    fight, turn = at_first_turn([trapped_by_its_estimate()], [creature("b", 20, "1d4")], rules)
    advice = Lookahead(fight, rules, fight.waiting[::-1], turn).advise()
    assert (advice.move.name, advice.wins) == ("bolt", 1)
    assert 0.4 < advice.usual_wins < 0.7


def test_the_gains_of_its_choices_add_up_to_the_fights_that_it_saves():
    rules, first, second = load_rules("classic"), [trapped_by_its_estimate()], [creature("b", 20, "1d4")]
    gains = [sum(choice.gain for choice in choices(first, second, rules, 0, seed, 1000)) for seed in range(30)]
    lost = buckler.simulate(first, second, n=20_000, seed=1).wins[1]
    assert sum(gains) / len(gains) == pytest.approx(lost, abs=0.05)
