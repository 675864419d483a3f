"""The chances from here, against exact odds, the simulator, and fights whose end is plain."""

import pickle
from contextlib import suppress
from pathlib import Path
from random import Random

import pytest
from table.seated import Seated
from table.test_any_evening import any_action, seated

import buckler
from buckler.creatures import Creature
from buckler.errors import BucklerError
from buckler.fight.budget import legal_moves
from buckler.library import read_sides
from buckler.rulesets import SYSTEM_NAMES
from buckler.table.commands import read_command
from buckler.table.forecast import Moment, best_moves, forecast

NOISE = 0.025


def creature(name, hp, damage="1d8+2", count=1, **keys):
    attack = {"name": "blade", "bonus": 5, "damage": damage, "count": count}
    return Creature.read({"name": name, "hp": hp, "ac": 13, "hit_dice": 3, "attack": [attack], **keys}, name)


def begun(party, foes, **how):
    table = Seated(party, foes, **how)
    table.do("begin")
    return table


@pytest.fixture(autouse=True)
def every_run_however_busy_the_machine(monkeypatch):
    monkeypatch.setattr("buckler.table.forecast.SECONDS", 1000)
    monkeypatch.setattr("buckler.table.forecast.ADVICE_SECONDS", 1000)
    monkeypatch.setattr("buckler.table.forecast.ADVICE_RUNS", 30_000)


def moment(table):
    return pickle.loads(pickle.dumps(Moment.of(table.campaign)))


def outlook(table):
    return forecast(moment(table)).outlook


def exact(first, second, rules="classic"):
    return pytest.approx(buckler.odds(first, second, rules, initiative="listed").duel.wins[0], abs=NOISE)


@pytest.mark.parametrize("rules", SYSTEM_NAMES)
def test_an_overruled_duel_has_its_exact_odds(rules):
    table = begun([creature("A", 30)], [creature("B", 20)], rules=rules)
    table.do("overrule", who="A", figures={"hit points": 17, "maximum hit points": 17})
    assert outlook(table).wins == exact(creature("A", 17), creature("B", 20), rules)


@pytest.mark.slow
def test_so_has_one_under_a_system_written_in_python():
    rules = buckler.load_rules(next((Path(__file__).parents[2] / "examples").rglob("*.py")))
    table = begun([creature("A", 17)], [creature("B", 20)], rules=rules)
    assert outlook(table).wins == exact(creature("A", 17), creature("B", 20), rules)


@pytest.mark.parametrize("rules", ["classic", "orc-balanced"])
def test_a_party_at_the_start_has_the_simulators_chance(rules):
    sides = read_sides("party-3", ["3 ogre", "4 goblin"], "5e")
    simulated = buckler.simulate(*sides, rules, n=20_000, seed=1, initiative="listed").wins[0]
    assert outlook(begun(*sides, rules=rules)).wins == pytest.approx(simulated, abs=NOISE)


def test_what_is_left_of_a_routine_is_made_once_and_an_open_question_is_left_out():
    """Each attack hits on 13 faces and kills, and the foe's one round all but surely kills too."""
    table = begun([creature("A", 1, "50", count=2)], [creature("B", 1, "50", count=12)], typed=True)
    assert outlook(table).wins == pytest.approx(1 - 0.35**2, abs=NOISE)
    table.attack("A", "B")
    assert table.asked
    assert outlook(table).wins == pytest.approx(1 - 0.35**2, abs=NOISE)
    table.campaign.answer("2")
    assert outlook(table).wins == pytest.approx(0.65, abs=NOISE)
    assert best_moves(moment(table)).moves[0].words == "blade on B"
    table.attack("A", "B")
    table.campaign.answer("2")
    assert outlook(table).wins < 0.001


def test_a_delayed_turn_does_not_start_twice():
    """It regenerates 5 as its turn starts, and then loses 10 to B."""
    regenerates = creature("A", 40, "50", count=12, regeneration={"amount": 5})
    burst = {"name": "burst", "damage": "10"}
    party = [regenerates, creature("Idle", 1, "0")]
    table = Seated(party, [creature("B", 5000, "0", action=[burst])], max_rounds=1)
    table.do("overrule", who="A", figures={"hit points": 10})
    table.do("begin")
    table.do("delay", after="B")
    assert table["A"].hp == 15
    table.do("remove", targets=["Idle"])
    assert outlook(table).health == pytest.approx(5 / 40)


def test_a_hidden_latecomer_counts_and_the_dead_do_not_die_again():
    table = begun([creature("A", 300), creature("Gone", 5)], [creature("B", 5)])
    table.do("overrule", who="Gone", status="dead")
    assert (outlook(table)[:3], forecast(moment(table)).mourning) == ((1, 0, 0), True)
    table.add("foes", creature("Giant", 900, "10d10"))
    table.do("disguise", targets=["Giant"], hidden=True)
    assert (outlook(table)[:3], forecast(moment(table)).hidden) == ((0, 1, 1), 1)


def test_the_limit_of_rounds_counts_from_here():
    table = begun([creature("A", 30, "50", count=12)], [creature("B", 5, "0")], max_rounds=1)
    table.turns(5)
    assert (table.turn, outlook(table).wins) == ("B", 0)
    table.turns(1)
    assert outlook(table).wins > 0.999


def test_there_is_none_outside_a_fight():
    table = Seated([creature("A", 30)], [creature("B", 5)])
    assert Moment.of(table.campaign) is None
    table.do("begin")
    table.do("hurt", targets=["B"], amount=50)
    assert Moment.of(table.campaign) is None


def test_the_best_move_has_its_target_and_is_for_the_movers_own_side():
    bolt = {"name": "bolt", "damage": "50", "uses": 1, "worth": "0"}
    mage, others = creature("Mage", 20, "1d6", action=[bolt]), [creature("Rat", 3, "1"), creature("Brute", 45, "3d8")]
    best = best_moves(moment(begun([mage], others))).moves[0]
    assert (best.words, best.outlook.wins > 0.99) == ("bolt on Brute", True)
    table = begun(others, [mage])
    table.turns(2)
    best = best_moves(moment(table)).moves[0]
    assert (best.words, best.outlook.wins < 0.01) == ("bolt on Brute", True)


@pytest.mark.parametrize("seed", range(4))
def test_any_moment_of_an_evening_plays_out_and_its_best_moves_are_legal(seed, monkeypatch):
    monkeypatch.setattr("buckler.table.forecast.RUNS", 20)
    monkeypatch.setattr("buckler.table.forecast.ADVICE_RUNS", 20)
    campaign, chance, looks = seated(SYSTEM_NAMES[seed], seed).campaign, Random(seed), 0
    (key,) = campaign.remember([buckler.creature("goblin")])
    for _ in range(40):
        with suppress(BucklerError):
            if campaign.scene.pending:
                campaign.answer(rest=True)
            else:
                campaign.do(read_command(any_action(campaign.live, key, chance)))
        before = campaign.scene.model_dump_json()
        if not campaign.scene.pending and (now := Moment.of(campaign)):
            wins, losses, deaths, _ = forecast(now).outlook
            assert wins + losses <= 1 and deaths <= 1
            if (turn := campaign.live.turn) and (legal := [move.action.name for move in legal_moves(turn)]):
                attacks = [attack.name for action in turn.form.actions for attack in action.attacks]
                assert all(each.words.startswith((*legal, *attacks, "end the turn")) for each in best_moves(now).moves)
            looks += 1
        assert campaign.scene.model_dump_json() == before
    assert looks > 5


def test_doing_nothing_is_not_the_best_move_in_a_fight_that_is_all_but_won():
    table = begun([creature("A", 300, "1d8+20"), creature("B", 300, "1d8+20")], [creature("Rat", 30)])
    assert best_moves(moment(table)).moves[0].words == "blade on Rat"
