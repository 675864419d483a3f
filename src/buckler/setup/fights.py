"""Fighters drawn up into sides, fights and days."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import reduce
from math import prod
from operator import or_
from typing import NamedTuple, get_args

from buckler import limits
from buckler.core.actions import FOES, LEGENDARY, MOST_SOURCES, ROUND, TRIGGERED, Action, Effect, Form
from buckler.core.events import ON_ROUND_STARTS
from buckler.core.fields import Room
from buckler.core.flags import REVIVES
from buckler.core.settings import HealingName, InitiativeName, SpendingName, TargetingName
from buckler.core.state import (
    BY_SIDE,
    DANGEROUS,
    FOCUS,
    NEVER_SPEND,
    OLD_SCHOOL,
    RANDOM,
    ROLLED,
    WEAKEST,
    Borne,
    Fight,
    Fighter,
    Halt,
    Side,
    Tally,
)
from buckler.creatures import Creature
from buckler.creatures.terms import BASE_EDITIONS, SAVES
from buckler.errors import BucklerError
from buckler.features.book import Book
from buckler.fight.day import Day, Encounter
from buckler.fight.features import run_all
from buckler.fight.harm import applies
from buckler.fight.lasting import work_out
from buckler.fight.rests import NO_REST
from buckler.fight.tactics.situation import NEARBY
from buckler.rulesets import RuleSet
from buckler.setup.blanks import NO_LASTING, blank_events
from buckler.setup.estimates import is_free
from buckler.setup.fighters import Pattern, pattern_of
from buckler.systems import SYSTEMS

_TARGETING = {"random": RANDOM, "weakest": WEAKEST, "dangerous": DANGEROUS, "focus": FOCUS}
_THRIFT = {"freely": 0, "sensibly": 150, "sparingly": 800, "never": NEVER_SPEND}
_CONCENTRATION = Effect("concentrating", save=SAVES.index("con"))


class Tactics(NamedTuple):
    targeting: TargetingName
    healing: HealingName
    spending: SpendingName


class Stage(NamedTuple):
    """One encounter of a day."""

    name: str
    foes: Sequence[Creature]
    rest: int = NO_REST
    surprised: str | None = None  # overrules the setting


def tactics_of(rules: RuleSet, side: str, creatures: Sequence[Creature]) -> Tactics:
    """The tactics of the "first" or the "second" side."""
    settings = rules.settings
    tactics = Tactics(*(getattr(settings, f"{side}_{key}") or getattr(settings, key) for key in Tactics._fields))
    if tactics.targeting == "usual":
        return tactics._replace(targeting="focus" if any(each.is_character for each in creatures) else "random")
    return tactics


@dataclass
class Roster:
    """Makes fighters that can meet one another, converting each creature only once."""

    rules: RuleSet
    book: Book = field(default_factory=Book)
    enlisted: list[Fighter] = field(default_factory=list)
    halt: Halt = field(default_factory=Halt)
    _patterns: dict[int, Pattern] = field(default_factory=dict)

    def pattern(self, creature: Creature) -> Pattern:
        if id(creature) not in self._patterns:
            self._patterns[id(creature)] = pattern_of(creature, self.rules, self.book)
        return self._patterns[id(creature)]

    def enlist(self, creature: Creature, name: str, number: int | None = None) -> Fighter:
        self.enlisted.append(self.pattern(creature).fighter(name, len(self.enlisted) if number is None else number))
        return self.enlisted[-1]

    def make_room(self) -> None:
        """Let everyone bear each kind of effect and condition. Call it after adding fighters or effects."""
        editions, used = {fighter.edition for fighter in self.enlisted}, -1
        while used != self.book.used:
            used, known = self.book.used, {each: self.book.conditions(BASE_EDITIONS[each]) for each in editions}
        room = sum(MOST_SOURCES if personal else 1 for _, personal in self.book.kinds)
        for fighter in self.enlisted:
            fighter.known, fighter.borne.room = known[fighter.edition], room
            fighter.spare += tuple(Borne(NO_LASTING, fighter) for _ in range(fighter.borne.room - len(fighter.spare)))
            work_out(fighter)

    def fight(
        self, first: list[Fighter], second: list[Fighter], surprised: str | None = None, initiative: int | None = None
    ) -> Fight:
        """A fight yet to begin, and with no driver."""
        settings, listed = self.rules.settings, (*first, *second)
        if initiative is None:
            initiative = self.usual_initiative(listed)
        surprised = surprised or settings.surprised
        self.make_room()
        no_effect = Borne(NO_LASTING, listed[0] if listed else None)  # type: ignore[arg-type]
        fight = Fight(
            system=0 if self.rules.outside else SYSTEMS.index(self.rules.system),
            rules=self.rules.system.rules(settings),
            hooks=self.rules.system.hooks,
            run_features=run_all,
            event=blank_events(),
            max_rounds=settings.max_rounds,
            initiative=initiative,
            edge_bonus=settings.edge_bonus,
            first=self._side("first", first, second, surprised),
            second=self._side("second", second, first, surprised),
            listed=listed,
            order=list(listed),
            waiting=Room(len(listed)),
            interrupters=tuple(
                each for each in listed if any(form.costs & (1 << LEGENDARY | 1 << TRIGGERED) for form in each.forms)
            ),
            has_round_upkeep=bool(self.book.listens & ON_ROUND_STARTS)
            or any(c.per == ROUND for each in listed for c in each.counters),
            targets=Room(len(listed)),
            concentration=_CONCENTRATION,
            no_effect=no_effect,
            ending=no_effect,
            halt=self.halt,
        )
        for side, foes in ((fight.first, fight.second), (fight.second, fight.first)):
            for fighter in side.members:
                fighter.side, fighter.foes = side, foes
        return fight

    def usual_initiative(self, fighters: Sequence[Fighter]) -> int:
        """Old-school's d6 a side each round, ties rolled again, is a fair toss."""
        initiative = get_args(InitiativeName).index(self.rules.settings.initiative)
        return BY_SIDE if initiative == ROLLED and all(each.edition == OLD_SCHOOL for each in fighters) else initiative

    def _side(self, which: str, members: list[Fighter], foes: list[Fighter], surprised: str) -> Side:
        tactics = tactics_of(self.rules, which, [fighter.creature for fighter in members])
        threat = sum(each.form.threat for each in members) or 1
        harms = Counter(action.estimate.harm for each in members for action in each.form.options if _is_staple(action))
        soft = {form: _share_past_wards(form, harms) for form in {foe.form for foe in foes}}
        revivers = tuple(each for each in members if each.form.powers.flags & REVIVES and each.form.banes)
        return Side(
            standing=list(members),
            size=len(members),
            targeting=_TARGETING[tactics.targeting],
            has_back=any(fighter.back for fighter in members),
            members=tuple(members),
            by_threat=tuple(sorted(members, key=lambda fighter: fighter.form.threat))[::-1],
            per_full_hp=0.01 / (sum(each.max_hp for each in members[:NEARBY]) or 1),
            in_melee=sum(_in_attacks(each) for each in members if not each.form.routine.ranged) / threat,
            by_attacks=sum(map(_in_attacks, members)) / threat,
            getting_through=sum(soft[foe.form] for foe in foes) / (len(foes) or 1),
            felt=tuple(round(100 * soft[foe.form]) for foe in foes),
            priority=sorted(foes, key=lambda foe: -foe.form.threat * soft[foe.form]),
            healing=get_args(HealingName).index(tactics.healing),
            thrift=_THRIFT[tactics.spending],
            surprised=surprised == which,
            tallies=[Tally() for _ in members],
            revivers=revivers,
            natures=reduce(or_, (form.nature for each in members for form in each.forms), 0),
            weaknesses=reduce(or_, (w.against for each in members for w in each.form.wards if w.halves > 2), 0),
            banes=reduce(or_, (fighter.form.banes for fighter in revivers), 0),
        )


def _in_attacks(fighter: Fighter) -> float:
    return fighter.form.threat * fighter.form.by_attacks


def _is_staple(action: Action) -> bool:
    return action.aim == FOES and action.estimate.damage > 0 and is_free(action)


def _share_past_wards(foe: Form, harms: Counter[int]) -> float:
    """Of a side's everyday attacks, so that it leaves until last a foe that it can hardly hurt."""
    felt = (count * prod(w.halves / 2 for w in foe.wards if applies(w, harm)) for harm, count in harms.items())
    return sum(felt) / (harms.total() or 1) if harms else 1


def numbered_names(creatures: Sequence[Creature], taken: Sequence[Creature] = ()) -> list[str]:
    """Each one's name, with a number where it is not the only one."""
    totals, seen = Counter(each.name for each in (*taken, *creatures)), Counter(each.name for each in taken)
    names = []
    for creature in creatures:
        seen[creature.name] += 1
        names.append(creature.name if totals[creature.name] == 1 else f"{creature.name} #{seen[creature.name]}")
    return names


def set_up_day(party: Sequence[Creature], stages: Sequence[Stage], rules: RuleSet) -> Day:
    for side in (party, *(stage.foes for stage in stages)):
        if not 1 <= len(side) <= limits.CREATURES_A_SIDE:
            raise BucklerError(f"A side needs from 1 to {limits.CREATURES_A_SIDE:,} creatures, not {len(side):,}.")
    roster = Roster(rules)
    ours = numbered_names([*party, *(stages[0].foes if len(stages) == 1 else ())])
    first = [roster.enlist(creature, name) for creature, name in zip(party, ours, strict=False)]
    foes = [
        [roster.enlist(*named) for named in zip(each.foes, numbered_names(each.foes, party), strict=True)]
        for each in stages
    ]
    encounters = []
    for stage, second in zip(stages, foes, strict=True):
        fight = roster.fight(first, second, stage.surprised)
        encounters.append(Encounter(stage.name, fight, stage.rest, [0, 0, 0], [0] * (fight.max_rounds + 1)))
    return Day(tuple(encounters))


def set_up_fight(first: Sequence[Creature], second: Sequence[Creature], rules: RuleSet) -> Day:
    return set_up_day(first, [Stage("", second)], rules)
