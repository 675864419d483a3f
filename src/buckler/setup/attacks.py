"""A creature's attacks and their riders, converted once into what rules read."""

from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from buckler import creatures
from buckler.core import operations as op
from buckler.core.actions import NOTHING, Attack, Feature
from buckler.core.events import ON_AFTER_HIT, ON_ATTACK, ON_HIT
from buckler.core.fields import altered
from buckler.core.flags import MAGIC, SPELL, TOUCH, harm_of
from buckler.creatures import Creature, Rider
from buckler.creatures.definitions import bundled_mastery
from buckler.creatures.derived import attack_bonus, attacks_called, damage_type_of, is_missile
from buckler.dice import Dice, Pool
from buckler.errors import BucklerError, quoted
from buckler.features import shorthand
from buckler.features.book import Book
from buckler.features.effects import add_part, affect, is_part, roll_damage
from buckler.features.lowering import Lowering, powers_of
from buckler.features.names import ATTACK_FIGURES, as_name, key_of_text
from buckler.features.scope import Scope
from buckler.features.terms import Term
from buckler.rulesets import RuleSet
from buckler.setup.estimates import Riding

NO_DICE = Dice()


def once_a_turn(attack: creatures.Attack) -> dict[int, str]:
    """The counter of each rider that has one, by its place. Like riders on other attacks share it."""
    names = [(rider.name or "") if rider.once_per_turn else None for rider in attack.riders]
    once = ((place, name, names[:place].count(name)) for place, name in enumerate(names) if name is not None)
    return {place: f"once a turn {key_of_text(name)} {earlier}" for place, name, earlier in once}


class _Written(NamedTuple):
    creature: Creature  # kept alive, and so its id unused
    scope: Scope
    book: Book
    made: tuple[Attack, list[Riding]]


@lru_cache(maxsize=1024)
def _written_before(creature: int) -> dict[tuple[creatures.Attack, bool], _Written]:
    return {}


@dataclass(slots=True)
class Armory:
    creature: Creature
    rules: RuleSet
    lowering: Lowering
    _made: dict[tuple[creatures.Attack, bool], tuple[Attack, list[Riding]]] = field(default_factory=dict)

    def attack(self, given: creatures.Attack, concentration: bool = False) -> tuple[Attack, list[Riding]]:
        if not (made := self._made.get((given, concentration))):
            attack, riding = self._without_weapon(given, concentration)
            weapon = self.rules.system.weapon(self.creature, given, self.rules.settings)
            made = self._made[given, concentration] = altered(attack, weapon=weapon), riding
        return made

    def _without_weapon(self, given: creatures.Attack, concentration: bool) -> tuple[Attack, list[Riding]]:
        """Riders take long to write, and go by the system only if they make another attack."""
        lowering, earlier = self.lowering, _written_before(id(self.creature))
        if lowering.book.own:
            return self._new(given, concentration)
        if not (written := earlier.get((given, concentration))) or written.scope != lowering.scope:
            apart = altered(self, lowering=altered(lowering, book=(book := Book())))
            written = _Written(self.creature, lowering.scope, book, apart._new(given, concentration))
            if not any(isinstance(step.thing, Attack) for each in written.made[0].features for step in each.steps):
                earlier[given, concentration] = written
        lowering.book.take_in(written.book)
        return written.made

    def follow_up(self, name: str) -> tuple[Attack, float]:
        """It leads to no follow-up of its own, and is no second charge."""
        if not (called := attacks_called(name, self.creature)):
            raise BucklerError(f"it has no attack {quoted(name)}.")
        given = called[0]
        riders = tuple(rider for rider in given.riders if not rider.follow_up and rider.when != "charge")
        inner = altered(self, lowering=altered(self.lowering, attack_named=_no_further), _made={})
        return inner.attack(given.model_copy(update={"riders": riders}))[0], given.damage.mean

    def _new(self, given: creatures.Attack, concentration: bool) -> tuple[Attack, list[Riding]]:
        creature, ranged = self.creature, is_missile(given)
        by_strength = not (given.spell or ranged) and creature.strength >= creature.dexterity
        by_strength = given.ability == "str" if given.ability else by_strength
        magical = given.magic > 0 or given.spell or "magic weapons" in creature.traits
        qualities = harm_of("attack", "ranged" if ranged else "melee", *given.qualities, *["by strength"] * by_strength)
        qualities |= MAGIC * magical | (SPELL if given.spell else harm_of("weapon")) | TOUCH * given.touch
        qualities |= harm_of("cantrip") * given.cantrip
        harm = harm_of(damage_type_of(given)) | qualities
        lowering = altered(
            self.lowering,
            name=given.name,
            spell=given.spell,
            concentration=concentration,
            harm=harm,
            qualities=qualities,
        )
        features, riding, counters = list[Feature](), list[Riding](), once_a_turn(given)
        if given.bloodied_damage:
            lesser = given.model_copy(update={"damage": given.bloodied_damage, "bloodied_damage": None})
            with (dwindling := lowering.new(ON_ATTACK)).when("bloodied"):
                dwindling.writing.rows.add(op.SWAP_ATTACK, thing=self.attack(lesser, concentration)[0])
            features.append(altered(dwindling.finish(), name=f"{given.name}'s lesser damage at half hit points"))
        for place, rider in enumerate(given.riders):
            for each in _rider(
                altered(lowering, name=rider.name or given.name), rider, as_name(counters.get(place, ""))
            ):
                features.append(altered(each.finish(), name=rider.name or f"{given.name}'s {_describe(rider)}"))
                riding.append(Riding(each.writing.gains, rider.once_per_turn))
        mastered = bundled_mastery(given.mastery).features if given.mastery else ()
        for written in (*given.features, *(each.model_copy(update={"name": given.mastery}) for each in mastered)):
            feature, gains = lowering.feature(written)
            features.append(feature)
            riding.append(Riding(gains))
        pool = next(iter(given.damage.pools), Pool(0, 0))
        stated = given.model_copy(update={"bonus": attack_bonus(creature, given)})
        attack = Attack(
            name=given.name,
            bonus=stated.bonus or 0,
            damage=given.damage,
            odd_dice=given.damage.pools != (Pool(pool.count, pool.sides),),
            count=pool.count,
            sides=pool.sides,
            modifier=given.damage.modifier,
            least=int(creature.base_edition != "5e" and given.damage != NO_DICE),
            harm=harm,
            ranged=ranged,
            spell=given.spell,
            crit_range=given.crit_range,
            crit_multiplier=given.crit_multiplier,
            needs=lowering.scope.bits(given.needs),
            listens=powers_of(features).listens,
            features=tuple(features),
            figures=tuple(figure(stated) for figure in ATTACK_FIGURES.values()),
            weapon=NOTHING,
        )
        return attack, riding


def _no_further(name: str) -> tuple[Attack, float]:
    raise BucklerError("an attack that a feature makes cannot have a feature that makes another.")


def _describe(rider: Rider) -> str:
    if rider.follow_up or rider.by_damage:
        return "follow-up attack" if rider.follow_up else "drain"
    return f"rider ({' and '.join(rider.conditions) or ('further damage' if rider.damage else 'effect')})"


def _rider(lowering: Lowering, rider: Rider, counter: str) -> list[Lowering]:
    """Its damage as part of the blow, if it is, and then the rest."""
    step, written = shorthand.as_step(rider, attack=rider.follow_up), []
    tests, spend = [shorthand.formula_for(rider.when, lowering.edition)], [f"{counter} = 0"] * bool(counter)
    tests += [counter] * bool(counter) + ["opening"] * bool(rider.needs)
    lowering = altered(
        lowering,
        scope=lowering.scope.having(opening=Term(op.HAS_OPENING, (0, lowering.scope.bits(rider.needs)), op.OTHER)),
    )
    if is_part(step) and "amount" not in tests[0]:  # one that goes by the wound must wait for it
        written.append(hit := lowering.new(ON_HIT))
        with hit.when(tests[0], likely=1) as first, first.when(" and ".join(["true", *tests[1:]]), likely=1) as inner:
            inner.steps(spend)
            part = add_part(inner, step)
        lowering = altered(lowering, scope=lowering.scope.having(dealt=Term(op.READ_PART, thing=part)))
        step, tests, spend = step.model_copy(update={"damage": None}), ["dealt >= 0"], []
    elif step.by_damage and not (step.damage or step.each_turn or step.lasts):
        tests.append("amount > 0")  # the blow did nothing to drain by
    if step.does_something or step.by_damage or step.attack or step.if_saved:
        by_blow = step.by_damage and not (step.damage or step.each_turn)
        tests.append("not (it.dead or it.fled)" if by_blow else "not (it.dead or it.fled or it.fallen)")
        written.append(after := lowering.new(ON_AFTER_HIT))
        likely = 0.55 if rider.follow_up and rider.needs else 1
        with after.when(tests[0], likely=1) as first, first.when(" and ".join(tests[1:]), likely=likely) as inner:
            inner.steps(spend)
            if "dealt" in inner.scope.values:
                altered(inner, likely=0).steps(shorthand.after_damage(step))
                step = step.model_copy(update={"drain": False, "leech": False, "at_zero": ()})
            affect(inner, step, roll_damage(inner, step))
    return written
