"""What house rules always do to a creature's figures, found by following the steps that its fights run.

Whatever goes by the foe, the round, a choice or the state of the fight is passed over, and left to the rules sheet.
`fight.features.run` cannot serve: it has only numbers, and here a figure may be unrolled dice, or unknown.
"""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from types import SimpleNamespace
from typing import NamedTuple, cast

from buckler.core import operations as op
from buckler.core.actions import CRITICAL, HIT, UNDECIDED, Attack, Feature, Step
from buckler.core.events import events_of
from buckler.core.fields import altered, word_number
from buckler.core.flags import TOUCH, UNAWARES, UNSHIELDED
from buckler.core.rolls import blow_pools, weapon_damage
from buckler.core.state import Event, Fight, Fighter
from buckler.dice import Dice, Pool, parse_dice
from buckler.errors import BucklerError
from buckler.features.names import MOST, VARIABLES
from buckler.setup.blanks import NO_ATTACK

_NAMES = {word_number(Event, name): name for name in (*VARIABLES, "harm")}
_OF_THE_DICE = ("full_dice", "explodes", "reroll", "least_face", "twice")
_EDGES = ("advantage", "disadvantage")
_UNROLLED = Dice(modifier=UNDECIDED)
_ANY = Pool(1, 0)  # stands for a figure that could be anything, so that what is added to it can be told


@dataclass
class _Known:
    """Those of an event's figures that are the same every time."""

    features: Sequence[Feature]
    figures: dict[str, Dice]
    harm: int = 0
    harms: int = 0  # the bits of `harm` that are known
    attack: Attack | None = None
    rough: frozenset[str] = frozenset()  # a change to these was passed over, so they are fit only to be added up

    def fire(self, *events: str) -> None:
        for on in map(events_of, events):
            for feature in self.features:
                if feature.house_rule and feature.on & on:
                    self._follow(feature.steps)

    def _follow(self, steps: Sequence[Step]) -> None:
        registers: dict[int, Dice | None] = {}
        rough: dict[int, bool] = {}
        at = unsure_until = 0
        while at < len(steps):
            step, sure, at = steps[at], at >= unsure_until, at + 1
            a, b = (registers.get(number) if number else Dice() for number in (step.a, step.b))
            b = b and b + Dice(modifier=step.n)
            is_rough = any(number and rough.get(number) for number in (step.a, step.b))
            if step.op == op.WRITE_EVENT:
                self._write(step, b if sure else None, is_rough)
            elif step.op not in op.JUMPS:
                sure &= not is_rough or step.op in (op.ADD, op.SUBTRACT)
                registers[step.to] = self._value(step, a, b) if sure else None
                rough[step.to] = is_rough or (step.op == op.READ_EVENT and _NAMES.get(step.field) in self.rough)
            elif step.op == op.JUMP_IF_SILENT:
                at = step.to
            elif not (sure and a) or a.pools or is_rough or step.op == op.NEXT_MEMBER:
                unsure_until = max(unsure_until, step.to)
            elif bool(a.modifier) == (step.op == op.JUMP_IF):
                at = step.to

    def _write(self, step: Step, value: Dice | None, is_rough: bool) -> None:
        name = _NAMES[step.field]
        if value and name in self.figures and (_ANY in value.pools) == (_ANY in self.figures[name].pools):
            self.figures[name] = value if value.pools else Dice(modifier=min(max(value.modifier, step.low), step.high))
        else:
            is_rough = name not in _EDGES  # a card is for an attack with neither
        self.rough = self.rough | {name} if is_rough else self.rough - {name}

    def _value(self, step: Step, a: Dice | None, b: Dice | None) -> Dice | None:
        if step.op == op.READ_EVENT and step.n:
            known = _NAMES.get(step.field) == "harm" and not step.n & ~self.harms
            return Dice(modifier=int(self.harm & step.n != 0)) if known else None
        if step.op == op.READ_EVENT:
            name = _NAMES.get(step.field, "")
            goes_by_the_roll = name == "natural" or (name == "result" and self.figures.get(name) == _UNROLLED)
            return None if goes_by_the_roll else self.figures.get(name)
        if step.op == op.READ_ATTACK and self.attack:
            return Dice(modifier=self.attack.figures[step.field])
        if step.op == op.ROLL_DICE:
            return cast(Dice, step.thing)
        if not (a and b):
            return None
        if step.op == op.SUBTRACT:
            return a + Dice(tuple(replace(pool, times=-pool.times) for pool in b.pools), -b.modifier)
        if step.op == op.ADD:
            return a + b
        if a.pools or b.pools:
            return None
        if step.op == op.ROLL and a.modifier > 0 and b.modifier > 0:
            return Dice((Pool(a.modifier, b.modifier),))
        if step.op == op.LOOK_UP:
            return Dice(modifier=op.look_up(step.thing, a.modifier, b.modifier))
        is_sum = op.ADD <= step.op <= op.EQUAL
        return Dice(modifier=op.arithmetic(step.op, a.modifier, b.modifier)) if is_sum else None

    def added_to(self, name: str) -> Dice:
        """To a figure that began as anything."""
        return Dice(tuple(pool for pool in self.figures[name].pools if pool != _ANY), self.figures[name].modifier)


def _numbers(**figures: int) -> dict[str, Dice]:
    return {name: Dice(modifier=number) for name, number in figures.items()}


class Guard(NamedTuple):
    """What is always added when a creature is attacked."""

    ac: Dice
    bonus: Dice  # to the attack roll


def guard_of(fighter: Fighter, harm: int = 0) -> Guard:
    figures = _numbers(ac=fighter.form.ac) | {"bonus": Dice((_ANY,))}
    known = _Known(fighter.form.powers.features, figures, harm, TOUCH | UNAWARES)
    known.fire("attacked", "attack die against")
    return Guard(figures["ac"] + Dice(modifier=-fighter.form.ac), known.added_to("bonus"))


def added_when_struck(fighter: Fighter) -> Dice:
    known = _Known(fighter.form.powers.features, {"amount": Dice((_ANY,))})
    known.fire("struck")
    return known.added_to("amount")


class Swing:
    """One of a creature's attacks, made with no advantage."""

    def __init__(self, fighter: Fighter, attack: Attack) -> None:
        figures = _numbers(bonus=attack.bonus, critical_on=attack.crit_range, result=UNDECIDED, natural=0)
        figures |= _numbers(advantage=0, disadvantage=0, damage=0, multiplier=1, **dict.fromkeys(_OF_THE_DICE, 0))
        figures["amount"] = Dice((_ANY,))
        known = _Known(fighter.form.powers.features, figures, attack.harm, ~(UNAWARES | UNSHIELDED), attack)
        known.fire("attack", "attack die")
        self.result, known.rough = figures["result"].modifier, known.rough - {"result"}
        critical = replace(known, figures=figures | _numbers(result=CRITICAL, multiplier=attack.crit_multiplier))
        figures |= _numbers(result=HIT)
        for each in (known, critical):
            each.fire("damage roll", "hit", "damage")
        self._fighter, self._figures, self._more = fighter, figures, known.added_to("amount")
        self.crit_multiplier = critical.figures["multiplier"].modifier  # which only 3.5 takes from the weapon
        self.die = figures["natural"]  # 0 for the system's own
        self.shift = figures["bonus"] + Dice(modifier=-attack.bonus)
        self.critical_on = figures["critical_on"].modifier
        self.twice = bool(figures["twice"].modifier)

    def damage(self, text: str) -> str:
        """What these dice become on an ordinary hit. The rules roll them, for a driver that only listens."""
        with suppress(BucklerError):
            if (dice := parse_dice(text)).highest > 0 and (rolled := self._rolled(dice)) != dice:
                return str(rolled)
        return text

    def _rolled(self, dice: Dice) -> Dice:
        figures = {name: self._figures[name].modifier for name in ("damage", "multiplier", *_OF_THE_DICE)}
        blow, heard, me = cast(Event, SimpleNamespace(**figures)), _Listener(), self._fighter
        fight = cast(Fight, SimpleNamespace(event=blow, driver=heard))
        bare = altered(NO_ATTACK, modifier=dice.modifier, least=-MOST)
        modifier, pools = weapon_damage(fight, me, me, bare, UNDECIDED, 0), list[Pool]()
        for pool in dice.pools:
            heard.pools = []
            modifier += blow_pools(fight, blow, me, "", Dice((pool,)), blow.multiplier, blow.full_dice)
            pools += [replace(each, times=pool.times) for each in heard.pools]
        return Dice(tuple(pools), modifier) + Dice(self._figures["damage"].pools) + self._more


class _Listener:
    def __init__(self) -> None:
        self.pools: list[Pool] = []

    def roll(self, who: Fighter, purpose: str, count: int, sides: int, keep: int, low: int, high: int) -> int:
        return self.roll_pool(who, purpose, Pool(count, sides, keep))

    def roll_pool(self, who: Fighter, purpose: str, pool: Pool) -> int:
        self.pools.append(pool)
        return 0

    def note(self, template: str, values: Sequence[object]) -> None:
        pass
