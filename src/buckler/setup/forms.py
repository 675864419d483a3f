"""A creature's figures and abilities, converted once into what rules read."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, cached_property, partial
from typing import NamedTuple, get_args

from buckler import creatures
from buckler.core import operations as op
from buckler.core.actions import BONUS, FOES, ROUND, SELF, TURN, Action, Attack, Feature, Form, Ward
from buckler.core.events import ON_DAMAGE_ROLL, ON_HIT, ON_WOULD_FAIL_SAVE, events_of
from buckler.core.flags import BUSY, MAGIC, SPELL, TOUCH, VERSATILE, WARDED, flags_of, harm_of
from buckler.core.state import Counter
from buckler.creatures import Creature
from buckler.creatures.actions import Per
from buckler.creatures.definitions import (
    Definitions,
    EditionRule,
    TraitDefinition,
    bundled_mastery,
    bundled_trait,
    edition_rules,
    levels_for,
    traits_in,
)
from buckler.creatures.derived import attacks_in, attacks_of, levels_by_class, rank_of, routine
from buckler.creatures.spellbooks import NEVER
from buckler.creatures.spells import spell_counters, spell_features
from buckler.creatures.terms import NONMAGICAL, WEAPON_DAMAGE, is_trait_of
from buckler.errors import BucklerError, did_you_mean, quoted
from buckler.features import names
from buckler.features.book import MARKS, Book
from buckler.features.lowering import Lowering, powers_of
from buckler.features.names import as_name, key_of_text
from buckler.features.saves import saves_of
from buckler.features.scope import Scope
from buckler.rulesets import RuleSet
from buckler.rulesets.giving import counters_of, gifts
from buckler.setup import actions
from buckler.setup.attacks import Armory, once_a_turn
from buckler.setup.estimates import Riding, by_attacks, by_cost, for_close_quarters, threat_of, with_extras, worthwhile
from buckler.words import folded

_ADDING = events_of("hit", "after hit", "attack made")  # the events at which a feature may add to an attack


Converted = dict[Hashable, tuple[Action, Book]]


class Part(NamedTuple):
    """Some of a creature's abilities, with what their formulas may name."""

    name: str
    given: TraitDefinition
    values: dict[str, str]
    house_rule: bool = False


def wards_of(creature: Creature, immune: Sequence[str]) -> tuple[Ward, ...]:
    """In the order that they apply: flat reductions, the best first, then resistance, then vulnerability."""
    wards = [
        Ward(
            "damage reduction",
            harm_of(*cut.against),
            harm_of(*cut.unless),
            cut.needs_all and bool(cut.unless),
            cut.amount,
            2,
            spares=SPELL | TOUCH if set(cut.against) <= set(WEAPON_DAMAGE) else 0,
        )
        for cut in sorted(creature.damage_reduction, key=lambda cut: -cut.amount)
    ]
    kinds = (
        ("immunity", immune, 0),
        ("resistance", creature.resist, 1),
        ("vulnerability", creature.vulnerable, 3 if creature.edition == "3.5" else 4),
    )
    for name, harms, halves in kinds:
        always = harm_of(*(harm for harm in harms if not harm.startswith(NONMAGICAL)))
        mundane = harm_of(*(harm.removeprefix(NONMAGICAL) for harm in harms)) & ~always
        for against, unless in ((always, 0), (mundane, MAGIC | harm_of(*creature.overcome_by))):
            if against:
                wards.append(Ward(name, against, unless, False, 0, halves))
    return tuple(wards)


def base_rules_for(creature: Creature, rules: RuleSet) -> list[EditionRule]:
    if not (every := edition_rules(creature.edition)):
        return []
    scope = Scope((), frozenset(), values={"uses_ac": int(rules.system.uses_ac)}, figures=names.figures_of(creature))
    return [rule for rule in every if scope.number(rule.if_, rule.name)]


def parts_of(creature: Creature, rules: RuleSet) -> list[Part]:
    """Its own features first; then the house rules', its traits, and the keys that stand for traits."""
    written = actions.with_spells(creature)
    own = TraitDefinition.model_construct(
        features=(*creature.features, *spell_features(creature)),
        counters=(*creature.counters, *spell_counters(creature)),
        actions=tuple(written),
    )
    traits = traits_in(creature.traits, creature.edition)
    keys = {
        "parry reaction": creature.parry_reaction,
        "legendary actions": creature.legendary_actions,
        "legendary resistance": creature.legendary_resistance,
        "morale": (creature.morale or 0) * rules.settings.morale,
        "gaze": any(action.gaze for action in written),
    }
    traits |= {name: int(value) for name, value in keys.items() if value}
    if any(action.cost == "legendary" for action in written):
        traits.setdefault("legendary actions", 0)
    parts = [
        Part("feature", own, {}),
        *(Part(*gift, house_rule=True) for gift in gifts(rules, creature)),
    ]
    for name, number in traits.items():
        trait = bundled_trait(name, creature.edition)
        parts.append(Part(name, trait, {"value": str(number), **levels_for(name, trait, levels_by_class(creature))}))
    parts += [Part(rule.name, rule, {}) for rule in base_rules_for(creature, rules)]
    if regrowth := creature.regeneration:
        values = {
            "value": str(regrowth.amount),
            "delay": str(regrowth.delay),
            "bane": " or ".join(regrowth.stopped_by) or "0",
        }
        flags = ("revives",) * bool(regrowth.revives and regrowth.amount)
        parts.append(Part("regeneration", bundled_trait("regeneration").model_copy(update={"flags": flags}), values))
    return parts


@dataclass
class Repertoire:
    """All that one creature can do under one rule set, in all its forms."""

    creature: Creature
    rules: RuleSet
    book: Book
    counters: dict[str, Counter] = field(default_factory=dict)  # by name in a formula
    converted: Converted = field(default_factory=dict)  # shared with this creature's repertoires under other rules

    def forms(self) -> tuple[Form, ...]:
        if any(form.forms for form in self.creature.forms):
            raise BucklerError(f"{self.creature.name}: a form cannot have forms of its own.")
        try:
            return tuple(self._form(self.rules.equipped(each)) for each in (self.creature, *self.creature.forms))
        except BucklerError as error:
            name, edition = self.creature.name, self.creature.edition
            foreign = [each for each in traits_in(self.creature.traits, edition) if not is_trait_of(edition, each)]
            hint = f" {quoted(foreign[0])} is not a feature of {edition}, and may not suit it." if foreign else ""
            raise BucklerError(f"{name}: {error}{hint}") from None

    def form_named(self, name: str) -> int:
        known = [folded(form.name) for form in self.creature.forms]
        if folded(name) not in known:
            raise BucklerError(f"it has no form {quoted(name)}.{did_you_mean(folded(name), known)}")
        return 1 + known.index(folded(name))

    @cached_property
    def _figures(self) -> dict[str, int]:
        return names.figures_of(self.creature)

    def scope(self, creature: Creature, *files: Definitions, **values: str) -> Scope:
        files = (self.creature, creature, *files)
        formulas = {as_name(name): formula for each in files for name, formula in each.formulas.items()}
        tables = {name: table for each in files for name, table in each.tables.items()}
        scope = Scope(
            self.book.names,
            frozenset(self.counters) | MARKS | counters_of(self.rules),
            tables,
            {**formulas, **values},
            self._figures if creature is self.creature else names.figures_of(creature),
        )
        for each in files:
            self.book.define(each.own_conditions, scope)
        return replace(scope, conditions=self.book.names)

    def armory(self, creature: Creature, scope: Scope, triggered: Iterable[str] = ()) -> Armory:
        known = {folded(name): name for name in triggered}

        def action_named(name: str) -> str:
            if folded(name) not in known:
                raise BucklerError(
                    f"use: it has no triggered action {quoted(name)}.{did_you_mean(folded(name), known)}"
                )
            return actions.due(name)

        lowering = Lowering(
            self.book, scope, creature.base_edition, dc=10 + int(rank_of(creature)) // 2,
            attack_named=lambda name: armory.follow_up(name), action_named=action_named, form_named=self.form_named,
        )  # fmt: skip
        armory = Armory(creature, self.rules, lowering)
        return armory

    def _count(self, given: creatures.actions.Counter, scope: Scope) -> None:
        most = min(max(0, scope.number(given.most, f"{given.name}: most")), names.MOST)
        start = (
            scope.number(given.start, f"{given.name}: start")
            if given.start
            else most * ("most" in given.model_fields_set)
        )
        counter = Counter(
            left=(start := min(max(0, start), most)), name=given.name, key=key_of_text(as_name(given.name)), most=most,
            start=start, per=get_args(Per).index(given.per), recharge=given.recharge, shown=given.shown,
        )  # fmt: skip
        self.counters.setdefault(as_name(given.name), counter)

    def _form(self, creature: Creature) -> Form:
        parts, adapt = parts_of(creature, self.rules), self.rules.system.adapt
        spelt = (actions.spelt_out(part.given.actions, creature) for part in parts)
        written = [[adapt(action, self.rules.settings) for action in some] for some in spelt]
        every = [action for some in written for action in some]
        attacks = [*attacks_of(creature), *(attack for action in every for attack in attacks_in(action, creature))]
        counters = [counter for action in every for counter in actions.counters_of(action)]
        counters += [
            creatures.actions.Counter(name=name, most="1", per="turn", shown=False)
            for attack in attacks
            for name in once_a_turn(attack).values()
        ]
        counters += [each for attack in attacks if attack.mastery for each in bundled_mastery(attack.mastery).counters]
        for part in parts:
            if part.given.counters or counters:
                scope = self.scope(creature, part.given, **part.values)
                for counter in (*part.given.counters, *counters):
                    self._count(counter, scope)
                counters = []
        triggered = [action.name for action in every if action.cost in ("triggered", "on death")]
        places = {name: place for place, name in enumerate(self.counters)}
        features: list[Feature] = []
        made: list[Action] = []
        riding: list[Riding] = []
        adding: list[Callable[[Attack], float]] = []
        for part, some in zip(parts, written, strict=True):
            armory = self.armory(creature, self.scope(creature, part.given, **part.values), triggered)
            made += [] if made else _weapon_actions(armory, places)
            lowering = replace(armory.lowering, name=part.name, house_rule=part.house_rule)
            given = (*part.given.features, *(feature for action in some for feature in actions.features_of(action)))
            for each in given:
                feature, gains = lowering.feature(each)
                if lowering.can_happen(each):
                    features.append(feature)
                    riding += [Riding(gains, once=bool(each.spend) or not feature.on & ON_HIT)] * bool(
                        feature.on & _ADDING
                    )
                    if feature.on & ON_DAMAGE_ROLL:
                        adding.append(cache(partial(lowering.added_to, given=each)))
            chosen = (action for action in some if action.cost != "when hit")
            made += [self._action(part, armory, action, places) for action in chosen]
        features.sort(key=lambda feature: not feature.house_rule)  # the rules of the game come before any exception
        return self._assembled(
            creature,
            actions.with_recasts([with_extras(action, riding, adding) for action in made]),
            features,
            [part.given for part in parts],
        )

    def _action(self, part: Part, armory: Armory, given: creatures.Action, places: dict[str, int]) -> Action:
        """Spells take most of the time, and only their attacks go by the system or the house rules."""
        attacks = attacks_in(given, armory.creature)
        if attacks or part.house_rule or self.book.own or armory.creature is not self.creature:
            return actions.convert_action(armory, given, attacks, places)
        key = part.name, given.name, armory.lowering.scope.counters, tuple(places)
        action, book = self.converted.get(key) or (None, Book())
        if not action or action.written != given:
            apart = replace(armory, lowering=replace(armory.lowering, book=(book := Book())))
            action = actions.convert_action(apart, given, (), places)
            if not any(isinstance(step.thing, Attack) for step in (*action.rolls, *action.steps)):
                self.converted[key] = action, book
        self.book.take_in(book)
        return action

    def _assembled(
        self, creature: Creature, made: list[Action], features: list[Feature], traits: list[TraitDefinition]
    ) -> Form:
        chosen = [each for each in made if each.written.worth != NEVER or each.estimate.heal]  # as it may at a rest
        options, regrowth = worthwhile(chosen, creature.rank == "back"), creature.regeneration
        inborn: tuple[Creature | TraitDefinition, ...] = (creature, *traits)
        wards = wards_of(creature, [harm for each in inborn for harm in each.immune])
        scope, places = self.scope(creature), list(self.counters.values())
        flags = flags_of(*(flag for each in traits for flag in each.flags))
        flags |= flags_of("lingers") * self.creature.is_character | WARDED * bool(wards or regrowth)
        weighed = [*options, *for_close_quarters(chosen, options)] if self.creature.is_character else options
        flags |= VERSATILE * any(action is not made[0] for action in weighed)
        flags |= BUSY * any(counter.recharge or counter.per in (TURN, ROUND) for counter in places)
        spent_on_saves = {
            step.n
            for each in features
            if each.on & ON_WOULD_FAIL_SAVE
            for step in each.steps
            if step.op == op.WRITE_COUNTER
        }
        threat, steady = threat_of(options, creature.hp, () if self.creature.is_character else creature.slots)
        immune, wants = scope.bits(name for each in inborn for name in each.condition_immune), 0
        for action in options:
            wants |= action.needs & self.book.personal
        return Form(
            ac=creature.ac + creature.cover,
            routine=made[0],
            actions=tuple(made),
            options=options,
            by_cost=by_cost(weighed, made[0]),
            costs=sum({1 << action.cost for action in options}),
            powers=powers_of(features, flags),
            saves=saves_of(creature),
            wards=wards,
            immune=immune,
            nature=scope.figures["nature"],
            spell_resistance=creature.spell_resistance,
            caster_level=scope.figures["level"] if creature.caster_level is None else creature.caster_level,
            initiative_bonus=creature.modifier(creature.dexterity)
            if creature.initiative is None
            else creature.initiative,
            figures=(*scope.figures.values(), immune),
            creature=creature,
            threat=threat,
            steady=steady,
            by_attacks=by_attacks(options, threat),
            follows_up=any(each.cost == BONUS and not each.estimate.heal for each in options if not each.slot),
            heals=any(action.aim not in (FOES, SELF) and action.estimate.tends for action in options),
            wants=wants,
            regains=regrowth.amount if regrowth else 0,
            banes=harm_of(*regrowth.stopped_by) if regrowth else 0,
            scorched=list(self.counters).index("scorched") if regrowth else 0,
            refusals=next((place for place, counter in enumerate(places) if counter.key in spent_on_saves), -1),
        )


def _weapon_actions(armory: Armory, places: dict[str, int]) -> list[Action]:
    """The routine, then each attack that is not in it."""

    def made_with(attacks: list[creatures.Attack]) -> Action:
        name = " and ".join(dict.fromkeys(attack.name for attack in attacks)) or "nothing"
        return actions.convert_action(
            armory, creatures.Action.model_construct(name=name), attacks, places, announced=False
        )

    usual = made_with(routine(armory.creature))
    if not all(attack.needs for attack in usual.attacks):  # it can always make the rest of its routine
        usual = replace(usual, needs=0)
    return [usual, *(made_with([attack]) for attack in attacks_of(armory.creature) if not attack.count)]
