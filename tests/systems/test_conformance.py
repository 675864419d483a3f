"""What must hold of every system. A new one in `SYSTEMS` gets all of this."""

from collections import Counter
from dataclasses import dataclass
from functools import cache

import pytest
from scripted import creature
from systems.random_creatures import random_day

import buckler
from buckler.core.actions import SOURCE_ENDS
from buckler.core.flags import DEAD, DYING, FALLEN, FLED, OUT, STABLE
from buckler.core.settings import Ruling
from buckler.core.stream import seeded_roll
from buckler.creatures import Action, Attack, Creature, Rider
from buckler.fight.day import run_day
from buckler.fight.lasting import outlasts_fight
from buckler.play import Log, Narrator, play_day
from buckler.rulesets import load_rules
from buckler.setup import Stage, set_up_day
from buckler.simulator import simulate_day
from buckler.simulator.results import summarise
from buckler.systems import SYSTEMS

SEEDS = range(60)
RUNS = 3
day_of = cache(random_day)


@pytest.fixture(params=SYSTEMS, ids=lambda system: system.name)
def system(request):
    return request.param


class Bounded(list):
    """Python counts a negative index from the end, where compiled rules would read stray memory."""

    def __getitem__(self, place):
        assert place >= 0
        return super().__getitem__(place)

    def __setitem__(self, place, value):
        assert place >= 0
        super().__setitem__(place, value)


def check_side(side):
    standing = list(side.standing)[: side.up]
    assert Counter(standing) == Counter(each for each in side.members if not each.flags & OUT)
    assert [each.place for each in standing] == list(range(side.up))
    assert [each.back for each in standing] == [False] * side.front + [True] * (side.up - side.front)


def check_fighter(fighter, effects):
    assert fighter.hp <= fighter.max_hp <= fighter.full_hp
    assert fighter.hp > 0 or fighter.flags & OUT
    assert fighter.hp <= 0 or not fighter.flags & FALLEN
    assert fighter.flags & OUT in (0, DYING, STABLE, DEAD, FLED)
    assert 0 <= fighter.durability <= fighter.full_durability
    assert min(fighter.temp_hp, fighter.hit_dice) >= 0
    assert all(0 <= left <= most for left, most in zip(fighter.slots, fighter.full_slots, strict=True))
    assert all(0 <= counter.left <= counter.most for counter in fighter.counters)
    assert fighter.flags & OUT == fighter.status
    its = [borne.lasting for borne in effects if borne.source is fighter]
    assert fighter.concentrating == sum(effect.concentration for effect in its)
    assert fighter.sustained == sum(effect.concentration or effect.held for effect in its)
    assert fighter.timing == sum(effect.until >= SOURCE_ENDS for effect in its)
    assert not (fighter.sustained and fighter.flags & OUT)


def check_fight(fight):
    effects = [borne for fighter in fight.listed for borne in fighter.borne if borne.active]
    for side in (fight.first, fight.second):
        check_side(side)
    for fighter in fight.listed:
        check_fighter(fighter, effects)


@dataclass
class Inspector(Narrator):
    """Checks the state as each round starts, and every question that the rules ask."""

    def roll(self, who, purpose, count, sides, keep, low, high):
        assert count >= max(1, abs(keep)) and sides >= 1
        return seeded_roll(self.fight, count, sides, keep)

    def pick(self, among):
        assert among >= 1
        return super().pick(among)

    def choose(self, who, question, allowed, usual, about):
        assert allowed >> usual & 1 and allowed < 1 << len(question.options)
        return usual

    def note(self, template, values):
        if template.startswith("# Round"):
            check_fight(self.fight)
        if template.endswith("hp") and " goes on: " in template:
            left = [borne for borne in values[0].borne if borne.active]
            assert all(outlasts_fight(values[0], borne) for borne in left), "an effect outlives its fight"
            assert values[0].ac_bonus == sum(borne.lasting.ac_bonus for borne in left)
            assert not any(len(foe.borne) for foe in self.fight.second.members)


def roster(name, seed):
    party, stages, settings = day_of(seed)
    return party, [Stage(*stage) for stage in stages], load_rules(name, settings)


def run_inspected(party, stages, rules, seed):
    """Each run is set up afresh, and adds to the scores of the first."""
    days = [set_up_day(party, stages, rules) for _ in range(RUNS)]
    for number, day in enumerate(days):
        for encounter, scored in zip(day.encounters, days[0].encounters, strict=True):
            fight = encounter.fight
            fight.driver = Inspector(fight, Log())
            encounter.endings, encounter.lengths = scored.endings, scored.lengths
            for side, kept in ((fight.first, scored.fight.first), (fight.second, scored.fight.second)):
                side.standing, side.priority, side.tallies = (
                    Bounded(side.standing),
                    Bounded(side.priority),
                    kept.tallies,
                )
        run_day(day, seed, number)
    return days[0]


@cache
def in_plain_python(name, seed):
    """Played once for both kernels."""
    party, stages, rules = roster(name, seed)
    return [summarise(encounter, rules, seed) for encounter in run_inspected(party, stages, rules, seed).encounters]


@pytest.mark.usefixtures("either_kernel")
def test_random_days_keep_the_state_sound_and_compiled_rules_agree(system):
    for seed in SEEDS:
        party, stages, rules = roster(system.name, seed)
        plain = in_plain_python(system.name, seed)
        assert simulate_day(party, stages, rules, RUNS, seed, threads=1).encounters == plain, f"seed {seed}"
        # With a thread each, no run inherits anything from the one before.
        assert simulate_day(party, stages, rules, RUNS, seed, threads=RUNS).encounters == plain, f"seed {seed}"


def test_random_days_are_narrated_and_their_creatures_described(system):
    for seed in SEEDS[::2]:
        party, stages, rules = roster(system.name, seed)
        played = play_day(set_up_day(party, stages, rules), seed)
        assert all(entry.text and "{" not in str(entry) for entry in played.log)
        assert str(played).count("[") >= played.rolls, f"a roll is not shown: seed {seed}"
        assert all(line.label and line.value for each in party for line in rules.describe(each))


def test_the_random_creatures_use_every_key():
    def keys(record):
        return {(type(record), name) for name in record.model_fields_set}

    creatures = [each for seed in SEEDS for each in day_of(seed)[0]]
    parts = [part for each in creatures for part in (*each.attacks, *each.actions)]
    used = set().union(*map(keys, [*creatures, *parts, *(rider for part in parts for rider in part.riders)]))
    unused = {
        name for kind in (Creature, Attack, Action, Rider) for name in kind.model_fields if (kind, name) not in used
    }
    assert unused <= {
        "name",
        "descending_ac",
        "not_modelled",
        "no_effect",
        "inferred",
        "source",
        "doubts",
        "text",
        "family",
        "spell_level",  # their innate spells have it
    }


def test_every_setting_says_whose_it_is(system):
    for name, field in system.settings.model_fields.items():
        assert any(isinstance(each, Ruling) for each in field.metadata), name
    assert system.rulings or system.sheet.steps


def test_its_listed_settings_read_back_unchanged(system):
    rules = load_rules(system.name)
    assert rules.changed({each.key: each.value for each in rules.listing()}).settings == rules.settings


def test_creatures_that_cannot_hurt_each_other_reach_a_stalemate(system):
    ghost = creature(immune="slashing")
    played = buckler.narrate(ghost, creature("B", attack=[]).edited(immune="slashing"), system.name, seed=1)
    assert (played.winner, played.rounds) == (None, 200)
    result = buckler.simulate(ghost, ghost, system.name, n=20, seed=1, max_rounds=30)
    assert (result.stalemate, result.mean_rounds) == (1, 30)


def test_like_sides_win_alike_and_the_stronger_wins_more(system):
    even = buckler.simulate([creature()] * 2, [creature()] * 2, system.name, n=20_000, seed=1)
    assert even.wins == pytest.approx((0.5, 0.5), abs=0.016)
    assert buckler.simulate(creature(hp=60), creature(), system.name, n=2_000, seed=1).wins[0] > 0.8
