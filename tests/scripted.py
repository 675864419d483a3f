"""A fight whose dice are written out in advance. A test fails if it asks for too many, or leaves some over."""

import json
from contextlib import contextmanager
from pathlib import Path

from buckler.core.flags import STATUSES, condition_bits, flags_of
from buckler.creatures import Creature
from buckler.creatures.terms import BASE_EDITIONS, CONDITIONS
from buckler.features.book import Book
from buckler.fight.actions import carry_out, pay
from buckler.fight.attack import make_attack
from buckler.fight.describe import conditions_of
from buckler.fight.lasting import work_out
from buckler.fight.order import start_round
from buckler.fight.rests import roll_hit_points
from buckler.fight.turns import begin, take_turn
from buckler.play import Log
from buckler.rulesets import load_rules
from buckler.setup import set_up_fight

DUELS = [json.loads(line) for line in (Path(__file__).parent / "cases" / "duels.jsonl").read_text().splitlines()]
SWORD = {"name": "sword", "bonus": 5, "damage": "1d8+3"}


def creature(name="A", **keys):
    return Creature.read({"name": name, "hp": 30, "attack": [SWORD], **keys})


def pikeman(name="A", pike=None, **keys):
    """Its blow is a bare d10, which no system converts."""
    return creature(name, **{"attack": {"name": "pike", "bonus": 5, "damage": "1d10", **(pike or {})}, **keys})


def hero(name="Hero", **keys):
    return pikeman(name, **{"class": "fighter", "level": 3, **keys})


def state(fighter):
    """Its conditions, and how it is out of the fight if it is."""
    return {*conditions_of(fighter), *(name for name in STATUSES if fighter.status == flags_of(name))}


def action_of(fighter, name):
    return next(action for action in fighter.form.actions if action.name == name)


def left(fighter, counter):
    return next(each.left for each in fighter.counters if each.name == counter)


def with_traits(names):
    """Conditions and traits in one list, as the keys for a creature and the conditions to `afflict` it with."""
    return {"traits": [name for name in names if name not in CONDITIONS]}, [
        name for name in names if name in CONDITIONS
    ]


def afflict(fighter, *conditions):
    """With no effect behind them, so they last."""
    fighter.known = Book(used=condition_bits(*CONDITIONS)).conditions(BASE_EDITIONS[fighter.edition])
    fighter.untimed |= condition_bits(*conditions)
    work_out(fighter)


class Scripted:
    """`first` and `second` are creatures or lists of them. The fight stands at the start of round 1."""

    def __init__(self, first, second, rules="classic", **settings):
        sides = [side if isinstance(side, list) else [side] for side in (first, second)]
        ruleset = load_rules(rules, {"initiative": "listed", **settings})
        self.fight = set_up_fight(*sides, ruleset).encounters[0].fight
        self.fight.driver, self.log, self.script, self.answers = self, Log(), [], {}
        self.a, self.b = self.fight.first.members[0], self.fight.second.members[0]
        for fighter in self.fight.listed:
            roll_hit_points(self.fight, fighter)
        begin(self.fight)
        start_round(self.fight)

    @contextmanager
    def dice(self, *rolls):
        """Each roll is "purpose dice total", such as "damage 2d8 9" or "attack 2d20kh1 17"."""
        self.script = list(rolls)
        yield self.fight
        assert not self.script, f"never rolled: {self.script}"

    def attack(self, *rolls, by=None, on=None, attack=0):
        """Make one attack of the routine, by default the first creature's on the second. Gives the hp lost."""
        by, on = by or self.a, on or self.b
        before = on.hp
        with self.dice(*rolls):
            make_attack(self.fight, by, on, by.form.routine.attacks[attack])
        return before - on.hp

    def use(self, name, *rolls, by=None, on=None):
        """Pay for an action and carry it out on one fighter or a list of them, whatever tactics would say."""
        by, on = by or self.a, on if isinstance(on, list | tuple) else [on or self.b]
        action = action_of(by, name)
        with self.dice(*rolls):
            pay(self.fight, by, action)
            self.fight.targets[:] = on
            carry_out(self.fight, by, action)
        by.spent = 0

    def pays(self, name):
        """Whether one of the first creature's actions goes ahead once it is paid for."""
        return pay(self.fight, self.a, action_of(self.a, name))

    def turn(self, who, *rolls):
        """A whole turn, as tactics would spend it. Gives what was said of it."""
        said = len(self.log.entries)
        with self.dice(*rolls):
            take_turn(self.fight, who)
        return "\n".join(map(str, self.log.entries[said:]))

    def next_round(self):
        start_round(self.fight)

    @property
    def text(self):
        return "\n".join(map(str, self.log.entries))

    def roll(self, who, purpose, count, sides, keep, low, high):
        asked = f"{purpose} {count}d{sides}" + (f"k{'h' if keep > 0 else 'l'}{abs(keep)}" if keep else "")
        assert self.script, f"{who} was asked for an unscripted roll: {asked}"
        scripted, _, total = self.script.pop(0).rpartition(" ")
        assert asked == scripted, f"{who} was asked for {asked}, not {scripted}"
        assert (abs(keep) or count) <= int(total) <= (abs(keep) or count) * sides
        self.log.rolled(count, sides, keep, [int(total)])
        return int(total)

    def pick(self, among):
        return 0

    def choose(self, who, question, allowed, usual, about):
        """Tactics decide, unless `answers` names an option for the question."""
        answer = question.options.index(self.answers[question.name]) if question.name in self.answers else usual
        assert allowed >> answer & 1, f"{who} may not choose {question.options[answer]}"
        return answer

    def note(self, template, values):
        self.log.note(template, values)
