"""House rules with very many states: solved, or refused after little work."""

from math import sqrt

import pytest
from scripted import creature

import buckler
from buckler.solver import TooLarge, explorer, forecast
from buckler.solver.forecast import SAMPLE
from buckler.solver.rounds import EDGE, Round

COUNTER = 'counter = { name = "tally", per = "fight" }\n'
AIM = '{ on = "attack", do = "bonus += tally" }'
THORNS = '{ on = "when hit", do = { damage = "1" } }'
RULES = {
    "grit": COUNTER + f'feature = [{{ on = "miss", do = "tally += 1" }}, {AIM}]',
    "momentum": COUNTER + f'feature = [{{ on = "after hit", do = "tally += 1" }}, {AIM}]',
    "grit and thorns": COUNTER + f'feature = [{{ on = "miss", do = "tally += 1" }}, {AIM}, {THORNS}]',
    "wind-up": COUNTER + 'feature = [{ on = "miss", do = "tally += 1" }, { on = "hit", do = "damage += tally" }]',
    "riposte": 'feature = { on = "missed", spend = "reaction", do = { attack = "weapon" } }',
    "fumbles": 'feature = { on = "missed", if = "fumble", do = { attack = "weapon" } }',
    "endless": 'feature = { on = "missed", do = { attack = "weapon" } }',
    "flurry": 'feature = { on = "after hit", if = "critical", spend = "bonus action", do = { attack = "same" } }',
    "bleeding": COUNTER
    + """feature = [{ on = "after hit", do = "other.tally += 1" },
        { on = "turn starts", if = "tally", do = { to = "self", damage = "tally" } }]""",
    "flight": f'feature = [{{ on = "hurt", if = "hp < max_hp - 20", do = "flee" }}, {THORNS}]',
    "guard": f"""counter = {{ name = "guard", most = 18, per = "fight" }}
        feature = [{{ on = "about to be hurt", do = "let soak = min(guard, amount); guard -= soak; amount -= soak" }},
        {THORNS}]""",
}


@pytest.fixture
def rules(tmp_path):
    def load(name, system="classic", **changes):
        (path := tmp_path / "rule.toml").write_text(RULES[name])
        return buckler.load_rules(f"{system}+{path}", changes)

    return load


@pytest.fixture
def graphs(monkeypatch):
    """All that are begun."""
    made, begin = [], Round.__init__

    def recorded(graph, *given):
        begin(graph, *given)
        made.append(graph)

    monkeypatch.setattr(Round, "__init__", recorded)
    return made


def fighters(hp, **keys):
    return [creature(name, hp=hp, **keys) for name in "AB"]


@pytest.mark.parametrize(
    ("name", "system", "hp", "keys"),
    [
        ("riposte", "classic", 70, {}),
        ("fumbles", "classic", 55, {}),
        ("fumbles", "orc", 11, {"armor": "leather"}),
        ("bleeding", "classic", 70, {}),
        ("grit and thorns", "classic", 20, {}),
        ("momentum", "orc", 8, {"armor": "padded"}),
        ("grit", "orc", 20, {"armor": "padded"}),
        ("flurry", "orc", 20, {"armor": "chain shirt"}),
        ("riposte", "orc", 40, {"armor": "chain mail"}),
    ],
)
def test_what_is_out_of_reach_is_refused_after_little_work(rules, graphs, name, system, hp, keys):
    with pytest.raises(TooLarge):
        buckler.odds(*fighters(hp, **keys), rules(name, system))
    assert sum(graph.size for graph in graphs) + graphs[-1].explorer.runs < 100_000


@pytest.mark.parametrize(("name", "hp"), [("bleeding", 18), ("momentum", 55), ("flight", 25), ("guard", 8)])
def test_a_forecast_refuses_nothing_that_fits_with_room_to_spare(rules, graphs, monkeypatch, name, hp):
    def solved(work):
        monkeypatch.setattr(forecast, "SETTING_OUT", work)
        monkeypatch.setattr(forecast, "UNDER_WAY", 1)
        return buckler.odds(*fighters(hp), rules(name)).duel

    whole = solved(10**7)
    size = EDGE * sum(graph.size for graph in graphs) + graphs[-1].explorer.runs
    assert size > SAMPLE
    assert solved(size * 3 // 2).wins == pytest.approx(whole.wins, abs=1e-12)
    with pytest.raises(TooLarge):
        solved(size // 4)


def test_a_duel_that_is_well_under_way_is_finished(rules, graphs, monkeypatch):
    monkeypatch.setattr(forecast, "SETTING_OUT", 60_000)
    duel = buckler.odds(*fighters(20), rules("bleeding")).duel
    assert graphs[-1].size > 30_000
    assert duel.wins == pytest.approx([0.5, 0.5], abs=1e-12)


@pytest.mark.parametrize(("name", "system"), [("grit", "classic"), ("wind-up", "classic"), ("wind-up", "orc")])
def test_a_counter_without_end_agrees_with_simulation(rules, name, system):
    duellists, ruleset, fights = (creature("A", hp=20), creature("B", hp=30)), rules(name, system), 100_000
    duel = buckler.odds(*duellists, ruleset).duel
    simulated = buckler.simulate(*duellists, ruleset, n=fights, seed=1)
    assert sum(duel.wins) == pytest.approx(1, abs=1e-12)
    assert abs(simulated.wins[0] - duel.wins[0]) <= 4.5 * sqrt(duel.wins[0] * duel.wins[1] / fights)
    for rounds, exact in duel.lengths.items():
        assert abs(simulated.lengths.get(rounds, 0) - exact) <= 4.5 * sqrt(exact / fights) + 3 / fights


@pytest.mark.parametrize("rounds", [3, 30])
def test_a_counter_without_end_is_as_one_whose_most_is_out_of_reach(rules, monkeypatch, rounds):
    duellists = fighters(120)
    endless = buckler.odds(*duellists, rules("grit", max_rounds=rounds)).duel
    monkeypatch.setitem(RULES, "capped", RULES["grit"].replace("per =", "start = 0, most = 31, per ="))
    capped = buckler.odds(*duellists, rules("capped", max_rounds=rounds)).duel
    assert (*endless.wins, endless.stalemate) == pytest.approx((*capped.wins, capped.stalemate), abs=1e-12)
    assert endless.damage_taken == pytest.approx(capped.damage_taken, abs=1e-9)


def test_a_chain_that_needs_fumble_upon_fumble_is_no_endless_one(rules):
    first, second = fighters(5)
    exact = buckler.odds(first, second, rules("fumbles", initiative="listed")).duel.wins[0]
    simulated = buckler.simulate(first, second, rules("fumbles", initiative="listed"), n=1_000_000, seed=1).wins[0]
    assert exact == pytest.approx(simulated, abs=0.002)
    with pytest.raises(buckler.BucklerError, match="without end"):
        buckler.odds(first, second, rules("endless"))


@pytest.mark.parametrize(("die", "refusal"), [("1d20", "without end"), ("1d100", "too many ways")])
def test_an_endless_chain_is_refused_though_each_way_through_it_is_a_freak(rules, monkeypatch, die, refusal):
    monkeypatch.setattr(explorer, "MOST_RUNS", 3_000)
    chain = f'feature = {{ on = "attack", do = ["let x = {die}", {{ attack = "weapon" }}] }}'
    monkeypatch.setitem(RULES, "chain", chain)
    with pytest.raises(buckler.BucklerError, match=refusal):
        buckler.odds(*fighters(5), rules("chain"))


def test_an_endless_counter_beside_a_save_on_dropping_agrees_with_the_simulator(rules):
    odds = buckler.odds("zombie", "orc", rules("momentum"))
    assert not odds.left_out
    fought = buckler.simulate("zombie", "orc", rules("momentum"), n=200_000, seed=1)
    assert odds.duel.wins == pytest.approx(fought.wins, abs=0.004)
