"""Features, written as steps."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

from buckler import creatures
from buckler.core import operations as op
from buckler.core.actions import Attack, Feature, Powers, Step
from buckler.core.events import ON_EFFECT_ENDS, ON_HIT, WATCHES_DIE, events_of
from buckler.core.fields import altered, word_number
from buckler.core.state import Event
from buckler.creatures import Operation
from buckler.creatures.terms import EditionName
from buckler.errors import BucklerError
from buckler.features import names, shorthand
from buckler.features.book import Book
from buckler.features.effects import add_part, affect, is_part, roll_damage, unnamed
from buckler.features.gains import Gains, sway_of_powers, worth_a_slot
from buckler.features.prices import write_prices
from buckler.features.rows import Label
from buckler.features.scope import Scope
from buckler.features.statements import Writing, say, write_statements
from buckler.features.terms import Term, Value, estimate, has_dice, register, terms_in

_WHO = {"self": op.ME, "other": op.OTHER, "source": op.SOURCE}
_CHANGES_NOTHING = (op.READ_SLOTS, op.HAS_OPENING, op.ADD_PART, op.READ_PART, op.SWAP_ATTACK)
_WATCHING = events_of("attack die", "attack die against", "would miss", "would be hit")


@dataclass(frozen=True, slots=True)
class Lowering:
    """Where some steps stand: whose they are, and what they are part of."""

    book: Book
    scope: Scope
    edition: EditionName  # of their source
    name: str = ""
    dc: int = 10  # of a save that states none
    spell: bool = False
    breath: bool = False
    concentration: bool = False
    harm: int = 0  # of damage that states no type
    qualities: int = 0  # of all damage
    house_rule: bool = False
    attack_named: Callable[[str], tuple[Attack, float]] = unnamed  # with its mean damage
    action_named: Callable[[str], str] = unnamed  # gives the counter that calls for it
    form_named: Callable[[str], int] = unnamed
    writing: Writing = field(default_factory=Writing)
    likely: float = 1  # about how often these steps are reached
    opening: bool = False  # and whether only in the first round

    def within(self, **changes: Any) -> "Lowering":
        return altered(self, scope=altered(self.scope, **changes))

    def new(self, on: int, **keys: Any) -> "Lowering":
        """For steps of their own."""
        return altered(self, scope=altered(self.scope, on=on), writing=Writing(**keys), likely=1, opening=False)

    def feature(self, given: creatures.Feature, **keys: Any) -> tuple[Feature, Gains]:
        name = given.name or self.name
        if given.potency and not given.aura:
            raise BucklerError(f"{name}: potency is only for an aura.")
        if given.aura:
            given = shorthand.as_aura(given, name)
        inner = self.new(events_of(*given.on), speaks=_speaks(given.do), **keys)
        spell, concentration = self.spell or given.spell, self.concentration or given.concentration
        inner = altered(inner, name=name, spell=spell, concentration=concentration)
        try:
            inner._write_feature(given)
        except BucklerError as error:
            raise error if str(error).startswith(f"{name}: ") else BucklerError(f"{name}: {error}") from None
        return inner.finish(), inner.writing.gains

    def can_happen(self, given: creatures.Feature) -> bool:
        """Not if its `if` is known to be false before the fight."""
        return bool(given.aura) or self._test_of(given) != 0

    def _test_of(self, given: creatures.Feature) -> Value:
        return self.within(on=events_of(*given.on)).scope.formula(given.if_ or "true")

    def added_to(self, attack: Attack, given: creatures.Feature) -> float:
        """What the feature adds to every damage roll of this attack."""
        known = altered(self, scope=self.scope.having(**dict(zip(names.ATTACK_FIGURES, attack.figures, strict=True))))
        test = 0 if given.aura or given.spend else known._test_of(given)
        return known.feature(given)[1].added if isinstance(test, int) and test else 0

    def finish(self) -> Feature:
        writing = self.writing
        writing.rows.place(writing.end)
        steps = writing.rows.take()
        pure = all(
            step.op in _CHANGES_NOTHING or (step.op < op.CHOOSE and not op.WRITE_FIGHTER <= step.op <= op.WRITE_COUNTER)
            for step in steps
        )
        telling = ("natural", "margin") if self.scope.on & names.AFTER_THE_ROLL else ("natural",)
        read = {step.field for step in steps if step.op == op.READ_EVENT}
        natural = any(word_number(Event, name) in read for name in telling)
        on = self.scope.on | (WATCHES_DIE if natural or self.scope.on & _WATCHING else 0)
        self.book.listens |= on
        return Feature(self.name, on, steps, _only_for(steps), pure, self.house_rule, writing.last_round)

    def _write_feature(self, given: creatures.Feature) -> None:
        writing = self.writing
        writing.rows.purpose = given.roll or self.name
        with self.when(given.if_ or "true") as inner:
            scope, priced = write_prices(writing, inner.scope, self.name, given)
            if given.concentration:
                writing.rows.add(op.END_EVERYWHERE)
            altered(inner, scope=scope).steps(given.do)
        if priced is not None:
            priced["field"] = worth_a_slot(writing.gains, self.scope.on)

    @contextmanager
    def when(self, test: str, otherwise: Sequence[str | Operation] = (), likely: float = 0.5) -> Iterator["Lowering"]:
        """The steps written meanwhile are taken only if the test holds."""
        rows, value = self.writing.rows, 1 if test == "true" else self.writing.noted(self.scope.formula(test))
        opening = (
            estimate(value, 1)
            and not estimate(value, 2)
            and all(t.op == op.READ_ROUND or t.parts for t in terms_in(value))
        )
        likely = float(bool(value)) if isinstance(value, int) else 1 if opening else _chance(value, likely)
        with rows.block() as end:
            if has_dice(value):
                value = rows.keep(value)
                say(self.writing, self.scope, self.name, "+ {name} {dice}")
            with rows.block() as second:
                rows.jump(second, unless=value)
                yield altered(self, likely=self.likely * likely, opening=self.opening or bool(opening))
                if otherwise:
                    rows.jump(end)
            if otherwise:
                altered(self, likely=self.likely * (1 - likely)).steps(otherwise)

    def steps(self, steps: Iterable[str | Operation]) -> None:
        lowering = self
        for step in steps:
            if isinstance(step, str):
                scope = write_statements(self.writing, lowering.scope, self.name, step, self.likely)
                lowering = lowering if scope is lowering.scope else altered(lowering, scope=scope)
            else:
                with altered(lowering, name=step.name or self.name).when(step.if_ or "true", step.otherwise) as inner:
                    inner._operation(step)

    def _operation(self, step: Operation) -> None:
        if step.to == "next foe":
            self.steps([shorthand.on_next_foe(step)])
            return
        rows, who = self.writing.rows, _WHO.get(step.to or "", op.MEMBER if step.to else self.scope.it)
        aimed = self.within(it=who)
        if step.say:
            say(self.writing, (self if who == op.MEMBER else aimed).scope, self.name, step.say)
        if self.scope.on == ON_HIT and who == op.OTHER and is_part(step):
            dealt = add_part(aimed, step)
            step = step.model_copy(update={"damage": None})
            if step.by_damage:
                raise BucklerError(f'{dealt}: drain, leech and at_zero belong on "after hit", or in a rider.')
        damage = roll_damage(self, step)
        if step.to not in ("allies", "foes"):
            affect(aimed, step, damage)
            return
        place = rows.reserve()
        rows.put(place, 0)
        with rows.block() as end:
            rows.place(top := Label())
            rows.add(op.NEXT_MEMBER, register(place), to=end, n=step.to == "foes")
            affect(altered(aimed, likely=2 * self.likely), step, damage)
            rows.jump(top)

    def powers(
        self, given: Iterable[creatures.Feature], flags: int = 0, resists: int = 0, **keys: Any
    ) -> tuple[Powers, Gains]:
        total, features = Gains(own_sway=sway_of_powers(flags, resists, 0)), []
        for each in given:
            feature, gains = self.feature(each, **keys)
            features.append(feature)
            if feature.on == ON_EFFECT_ENDS:  # by when the fight is usually over
                continue
            total.own_sway += gains.own_sway - 10 * gains.damage
            total.own_blows += gains.own_blows
            total.enchants |= gains.enchants
        return powers_of(features, flags, resists), total


def _only_for(steps: Sequence[Step]) -> int:
    """The kinds of harm that it begins by testing for, if it stops without them. Most events then skip it unread."""
    kinds = 0
    for read, jump in zip(steps[::2], steps[1::2], strict=False):
        if (read.op, read.field, read.to) != (op.READ_EVENT, word_number(Event, "harm"), jump.a) or not read.n:
            break
        kinds |= read.n
        if jump.op != op.JUMP_IF:
            return kinds if (jump.op, jump.to) == (op.JUMP_UNLESS, len(steps)) else 0
    return 0


def powers_of(features: Sequence[Feature], flags: int = 0, resists: int = 0) -> Powers:
    listens = 0
    for feature in features:
        listens |= feature.on
    return Powers(tuple(features), listens, flags, resists)


def _speaks(steps: Iterable[str | Operation]) -> bool:
    return any(
        not isinstance(s, str) and (s.say is not None or _speaks((*s.do, *s.otherwise, *s.if_saved))) for s in steps
    )


def _chance(test: Value, usual: float) -> float:
    """Of a test such as `1d100 <= 20`."""
    if isinstance(test, Term) and test.op == op.EQUAL and test.parts[1] == 0 and has_dice(test):
        return 1 - _chance(test.parts[0], usual)
    if isinstance(test, Term) and test.op in (op.LESS, op.MORE) and has_dice(test.parts[0]):
        above = min(1, max(0, 1 - estimate(test.parts[1]) / max(1, 2 * estimate(test.parts[0]) - 1)))
        return above if test.op == op.MORE else 1 - above
    return usual
