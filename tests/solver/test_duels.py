"""The solver against outside answers, brute force and simulation."""

import subprocess
import sys
from collections import Counter
from dataclasses import asdict, replace
from functools import cache
from itertools import product
from math import sqrt

import icepool
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scripted import DUELS, Scripted, creature

import buckler
from buckler.core.fields import declared
from buckler.core.hooks import open_round, open_turn
from buckler.fight.attack import make_attack
from buckler.fight.lasting import work_out
from buckler.fight.turns import begin
from buckler.rulesets import SYSTEM_NAMES, load_rules
from buckler.solver import TooLarge
from buckler.solver.duels import solve_duel
from buckler.solver.lineup import drawn_up

SIGMAS = 4.5


def blows(damage, count=1, bonus=5, **keys):
    return {"name": "sword", "bonus": bonus, "damage": damage, "count": count, **keys}


@pytest.mark.parametrize("case", DUELS, ids=lambda case: case["id"])
def test_the_sixty_duels(case):
    a, b = (buckler.Creature.read(case[side]) for side in "ab")
    odds = buckler.odds(a, b, case["rules"], initiative="listed")
    for part, figures in case["expect"].items():
        for name, expected in figures.items():
            assert getattr(getattr(odds, part), name) == pytest.approx(expected, abs=1e-9), name
    for chances in (odds.attack.damage, odds.attack.wear, odds.duel.lengths):
        assert sum(chances.values()) == pytest.approx(1, abs=1e-11)
        assert min(chances.values()) > 0


@cache
def totals_of(count, sides, keep, low, high):
    die = icepool.d(sides).pool(count)
    die = (die.highest(keep) if keep > 0 else die.lowest(-keep) if keep else die).sum()
    alike = {}
    for total, ways in die.items():
        alike.setdefault(low if total <= low else min(total, high), [total, 0])[1] += ways / die.denominator()
    return alike.values()


class BruteForce(Scripted):
    """Replays whole attacks from every state that a duel reaches. It shares no code with the solver."""

    def note(self, template, values):
        pass

    def roll(self, who, purpose, count, sides, keep, low, high):
        if self.asked == len(self.script):
            self.script.append(list(totals_of(count, sides, keep, low, high)))
        self.asked += 1
        return self.script[self.asked - 1][-1][0]

    def state(self):
        def frozen(stats):
            names = [name for name, field in declared(type(stats)).items() if field.changes]
            return tuple((n, tuple(v) if isinstance(v := getattr(stats, n), list) else v) for n in names)

        return tuple((max(0, f.hp), f.durability, f.given_up, frozen(f.stats)) for f in self.fight.listed)

    def restore(self, state):
        for fighter in self.fight.listed:
            fighter.status = 0
            work_out(fighter)
        begin(self.fight)
        for fighter, (hp, durability, given_up, stats) in zip(self.fight.listed, state, strict=True):
            fighter.hp, fighter.durability, fighter.given_up = hp, durability, given_up
            for name, value in stats:
                if isinstance(value, tuple):
                    getattr(fighter.stats, name)[:] = value
                else:
                    setattr(fighter.stats, name, value)

    def after(self, state, step):
        ends, self.script = Counter(), []
        while True:
            self.restore(state)
            self.asked, chance = 0, 1.0
            step()
            for totals in self.script:
                chance *= totals[-1][1]
            ends[self.state()] += chance
            while self.script and len(self.script[-1]) == 1:
                self.script.pop()
            if not self.script:
                return ends
            self.script[-1].pop()

    def solve(self, rounds):
        fight, after = self.fight, cache(self.after)
        steps = [lambda: open_round(fight)]
        for by, on in ((self.a, self.b), (self.b, self.a)):
            steps.append(lambda by=by: open_turn(fight, by))
            for number, attack in enumerate(by.form.routine.attacks):
                steps.append(
                    lambda by=by, on=on, number=number, attack=attack: (
                        number < len(by.form.routine.attacks) - by.given_up and make_attack(fight, by, on, attack)
                    )
                )
        states, over = {self.state(): 1.0}, Counter()
        for _ in range(rounds):
            for step in steps:
                before, states = states, Counter()
                for state, share in before.items():
                    for end, chance in after(state, step).items():
                        (states if end[0][0] and end[1][0] else over)[end] += share * chance
        wins = [sum(chance for end, chance in over.items() if end[place][0]) for place in range(2)]
        left = [sum(chance * end[place][0] for end, chance in (over + states).items()) for place in range(2)]
        return wins, [fighter.max_hp - hp for fighter, hp in zip(fight.listed, left, strict=True)]


FIRE = {"rider": [{"damage": "1d2", "damage_type": "fire"}]}
SMALL = {
    "criticals": ("classic", {"edition": "3.5", "attack": [blows("1d3", 2, crit_range=18)]}, {}, {}),
    "frenzy": ("classic", {"traits": ["blood frenzy"]}, {"traits": ["reckless"]}, {}),
    "wards": ("classic", {"attack": [blows("1d3", **FIRE)]}, {"resist": ["fire"], "vulnerable": ["slashing"]}, {}),
    "reduction": ("weapon-class", {}, {"damage_reduction": [{"amount": 1}]}, {"criticals": True}),
    "armor": ("orc", {"hp": 2, "attack": [blows("1d4+1")]}, {"hp": 3, "armor": "padded"}, {"durability_percent": 30}),
    "hide": ("orc", {"hp": 2, "attack": [blows("1d2+4")]}, {"hp": 2, "armor": "padded", "natural_armor": 1},
             {"durability_percent": 10}),
    "give up": ("orc", {"hp": 2, "attack": [blows("1", 2)]}, {"hp": 3}, {"give_up": "always"}),
    "desperate": ("orc", {"hp": 2, "attack": [blows("1", 2)]}, {"hp": 3}, {"give_up": "desperate"}),
    "smart": ("orc", {"hp": 1, "attack": [blows("1"), blows("3")]}, {"hp": 4}, {"defence": "smart"}),
    "current": ("percentile", {"hp": 12, "percentile": {"combat_penalty": 30}}, {"hp": 9, "shield": 2},
                {"combat_rating": "current"}),
    "stun": ("percentile", {"attack": [blows("1d3", 2)]}, {"hp": 9, "percentile": {"combat_penalty": 40}}, {}),
}  # fmt: skip


@pytest.mark.parametrize("name", SMALL)
def test_small_duels_agree_with_brute_force_and_with_every_way_of_solving_them(name):
    rules, first, second, changes = SMALL[name]
    a, b = (creature(n, **{"hp": 5, "attack": [blows("1d2")], **keys}) for n, keys in (("A", first), ("B", second)))
    wins, lost = BruteForce(a, b, rules, **changes).solve(5)
    ruleset = load_rules(rules, {"initiative": "listed", "max_rounds": 5, **changes})
    assert 0 < wins[0] < 1
    for evenly, gridded, halves in product((True, False), repeat=3):
        duel = solve_duel(drawn_up(a, b, ruleset)[0], evenly, gridded=gridded, halves=halves)
        assert duel.wins == pytest.approx(wins, abs=1e-12)
        assert duel.stalemate == pytest.approx(1 - sum(wins), abs=1e-12)
        assert duel.damage_taken == pytest.approx(lost, abs=1e-11)


@st.composite
def fighters(draw):
    damage = st.sampled_from(["1d4", "1d6+1", "2d4-1", "1d4+1d2", "2d4kh1"])
    return creature(
        hp=draw(st.integers(1, 14)),
        edition=draw(st.sampled_from(["5e", "3.5", "old-school"])),
        dex=draw(st.integers(6, 18)),
        shield=draw(st.sampled_from([0, 2])),
        armor=draw(st.sampled_from([None, "padded"])),
        attack=draw(st.lists(st.builds(blows, damage, st.integers(1, 2), st.integers(-2, 9)), max_size=2)),
    )


@settings(max_examples=25)
@given(fighters(), fighters(), st.sampled_from(SYSTEM_NAMES), st.sampled_from(["rolled", "side"]))
def test_chances_total_one_and_do_not_depend_on_who_is_listed_first(a, b, rules, initiative):
    changes = {"initiative": initiative, "max_rounds": 12}
    odds, other = buckler.odds(a, b, rules, **changes), buckler.odds(b, a, rules, **changes).duel
    assert sum(odds.duel.wins) + odds.duel.stalemate == pytest.approx(1, abs=1e-11)
    for chances in (odds.attack.damage, odds.attack.wear, odds.duel.lengths):
        assert sum(chances.values()) == pytest.approx(1, abs=1e-11)
    assert odds.duel.wins == pytest.approx(other.wins[::-1], abs=1e-11)
    assert odds.duel.damage_taken == pytest.approx(other.damage_taken[::-1], abs=1e-9)


TWICE = {"attack": [blows("1d8+2", 2, 7)], "dex": 12}
SIMULATED = {
    "current rating": ("percentile", {"shield": 2}, {"hp": 40, "armor": "chain mail"}, {"combat_rating": "current"}),
    "give up": ("orc", TWICE, {"attack": [blows("2d6+3", 1, 9)], "armor": "padded"}, {"give_up": "always"}),
    "desperate": ("orc", TWICE, {"attack": [blows("2d6+3", 1, 9)]}, {"give_up": "desperate"}),
    "smart": ("orc", {"attack": [blows("1d4", 2), blows("2d8")]}, {"shield": 2, "str": 14}, {"defence": "smart"}),
    "tied bonus": ("classic", {"hp": 6}, {"hp": 6}, {}),
    "quicker": ("classic", {"hp": 6, "initiative": 4}, {"hp": 6}, {}),
    "better weapon": ("classic", {"attack": [blows("1d4"), blows("2d6", 0, name="greatsword")]}, {}, {}),
    "many hit points": ("classic", {"hp": 450, **TWICE}, {"hp": 800}, {}),
}


@pytest.mark.parametrize("initiative", ["rolled", "side"])
@pytest.mark.parametrize("name", SIMULATED)
def test_duels_agree_with_simulation(name, initiative):
    rules, first, second, changes = SIMULATED[name]
    a, b, fights = creature("A", **first), creature("B", **second), 100_000
    odds = buckler.odds(a, b, rules, initiative=initiative, **changes)
    simulated = buckler.simulate(a, b, rules, n=fights, seed=1, initiative=initiative, **changes)
    assert not odds.left_out
    for share, exact in zip(simulated.wins, odds.duel.wins, strict=True):
        assert abs(share - exact) <= SIGMAS * sqrt(exact * (1 - exact) / fights) + 2 / fights
    for rounds, exact in odds.duel.lengths.items():
        assert abs(simulated.lengths.get(rounds, 0) - exact) <= SIGMAS * sqrt(exact / fights) + 3 / fights
    for each, exact in zip(simulated.creatures, odds.duel.damage_taken, strict=True):
        assert abs(each.hp_lost - exact) <= SIGMAS * each.hp / 2 / sqrt(fights)


def test_a_duel_agrees_with_icepool():
    @cache
    def blow(needs, dice):
        return icepool.d20.map(
            lambda face: (2 * dice) @ icepool.d4 + 1 if face == 20 else (dice @ icepool.d4 + 1) * (face >= needs)
        )

    @cache
    def a_round(a, b):
        if a <= 0 or b <= 0:
            return a, b
        return icepool.map(lambda x, y: (a, 0) if x >= b else (max(0, a - y), b - x), blow(8, 1), blow(10, 2))

    end = icepool.Die([(9, 8)]).map(a_round, star=True, repeat=6)
    a, b = creature(hp=9, ac=15, attack=[blows("1d4+1")]), creature(hp=8, ac=13, attack=[blows("2d4+1")])
    duel = buckler.odds(a, b, initiative="listed", max_rounds=6).duel
    assert duel.wins == pytest.approx([float(end.marginals[side].probability(0)) for side in (1, 0)], abs=1e-12)
    assert duel.damage_taken[0] == pytest.approx(9 - float(end.marginals[0].mean()), abs=1e-12)


def test_a_second_kind_of_damage_costs_nothing_unless_the_target_has_wards():
    def odds(attack, **wards):
        drake = creature("Drake", hp=60, attack=attack)
        knight = creature("Knight", hp=60, armor="full plate", attack=blows("2d6+4"), **wards)
        return solve_duel(drawn_up(drake, knight, load_rules("orc"))[0], True, most_seconds=2)

    fiery = blows("2d10+8", rider=[{"damage": "2d6", "damage_type": "fire"}])
    assert odds(fiery).wins == pytest.approx(odds(blows("2d10+2d6+8")).wins, abs=1e-12)
    with pytest.raises(TooLarge):
        odds(fiery, resist="fire")


def test_what_cannot_happen_has_no_chance_at_all():
    knight = creature(armor="full plate", attack=[blows("1d4")])
    duel = buckler.odds(knight, knight, "orc").duel
    assert (duel.wins, duel.stalemate, duel.lengths) == ((0, 0), 1, {200: 1})
    assert duel.damage_taken == (0, 0)


def test_what_is_left_out_is_named_and_changes_nothing():
    riders = [{"conditions": ["prone"], "save": "str"}]
    plain = creature(hit_dice=4, hp=300)
    gifted = plain.edited(
        attack=[blows("1d8+3", rider=riders)], regeneration={"amount": 5}, morale=7, traits=["uncanny dodge"],
        action=[{"name": "Breath", "damage": "6d6", "recharge": 5}], not_modelled=["trait: Stench"],
    )  # fmt: skip
    odds = buckler.odds(gifted, creature("B", hp=300), hit_points="rolled")
    assert odds.left_out == {
        "A": ["rolled hit points", "Breath", "uncanny dodge", "morale", "regeneration", "sword's rider (prone)"]
    }
    assert odds.not_modelled == {"A": ["trait: Stench"]}
    assert odds.duel.wins == pytest.approx(buckler.odds(plain, creature("B", hp=300)).duel.wins, abs=1e-12)


@pytest.mark.parametrize(
    ("keys", "changes"),
    [
        ({"hp": 100_000, "armor": "full plate"}, {}),
        ({"hp": 1_000_000}, {"max_rounds": 10_000}),
        ({"attack": [blows("100d10+100d8+100d6")]}, {}),
        ({"attack": [blows("200d10")], "armor": "+9 full plate"}, {}),
        ({"attack": [blows("2d8", 2)], "hp": 200, "armor": "full plate", "orc": {"give_up": "always"}}, {}),
    ],
)
def test_too_large_a_duel_is_refused(keys, changes):
    big = creature(**keys)
    with pytest.raises(TooLarge, match="buckler sim"):
        buckler.odds(big, big.edited(attack=keys.get("attack", [blows("1d8")]) * 2), "orc", **changes)


def test_sides_may_be_lists_of_one_but_no_more():
    a, b = creature("A"), creature("B")
    assert asdict(buckler.odds([a], [b])) == asdict(buckler.odds(a, b))
    assert replace(buckler.odds(a, b), names=()) == replace(buckler.odds(b, a), names=())
    with pytest.raises(buckler.BucklerError, match="not 2 against 1"):
        buckler.odds([a, a], b)


def test_solving_never_imports_llvmlite():
    code = "import sys, buckler; buckler.odds('ogre', 'goblin'); assert 'llvmlite' not in sys.modules"
    subprocess.run([sys.executable, "-c", code], check=True)
