"""What a file can define for its features to use: conditions, tables and named formulas. And the bundled ones."""

from collections.abc import Iterable, Mapping
from functools import cache
from typing import Annotated, Any, Self

from pydantic import AfterValidator, BeforeValidator, Field, ModelWrapValidatorHandler, PlainValidator, model_validator

from buckler import limits
from buckler.creatures.actions import Action, Conditions, Counters, DamageTypes, Features, Flags, Formula
from buckler.creatures.terms import (
    CLASS_FEATURES,
    CONDITIONS,
    EDITION_FEATURES,
    OWN_CONDITIONS,
    SHARED_FEATURES,
    Edition,
    EditionName,
    base_of,
    condition_named,
    layers_of,
    rulebook,
    trait_parts,
)
from buckler.errors import quoted
from buckler.schema import COMMAS, Bonus, Name, Record, Sentence, key_of
from buckler.words import folded

LookUp = dict[str, "int | LookUp"]
Word = Annotated[Name, BeforeValidator(lambda name: folded(str(name)))]
AnyCondition = Annotated[Word, AfterValidator(lambda name: name if name in CONDITIONS else condition_named(name))]


def as_look_up(value: Any, depth: int = 0) -> LookUp:
    """A list is a table from 1 up."""
    entries = dict(enumerate(value, 1)) if isinstance(value, list | tuple) else value
    if not isinstance(entries, Mapping) or not 0 < len(entries) <= limits.BONUS or depth > 2:
        raise ValueError(f"{quoted(value)} is not a table. Write it like {{ 1 = 2, 9 = 3 }}, or as a list of numbers.")
    if any(isinstance(each, Mapping | list | tuple) for each in entries.values()):
        return {str(key): as_look_up(each, depth + 1) for key, each in entries.items()}
    for key, each in entries.items():
        if not isinstance(each, int) or abs(each) > limits.DAMAGE:
            raise ValueError(f"{quoted(key)} should be a whole number up to {limits.DAMAGE:,}, not {quoted(each)}.")
    return {str(key): int(each) for key, each in entries.items()}


class ConditionRule(Record):
    """What a condition does to whoever has it."""

    text: Sentence = ""
    features: Features = Field((), alias="feature")
    flags: Flags = ()
    resist: DamageTypes = ()
    includes: Annotated[tuple[AnyCondition, ...], COMMAS] = ()
    ends: Conditions = ()  # those that it puts an end to
    hindrance: Bonus | None = None  # for tactics: the percent of a round that it costs. Left out: from its features


class ConditionDefinition(ConditionRule):
    editions: dict[Edition, ConditionRule] = Field({}, alias="edition")  # in place of the rest, for such a bearer
    untimed: bool = False  # it outlasts its cause, and ends only by its own features or a cure
    personal: bool = False  # it gives an opening only to whoever caused it
    hidden: bool = False  # only the rules give it
    also: Annotated[tuple[Name, ...], COMMAS] = ()  # other names for a bundled one

    def under(self, edition: EditionName) -> ConditionRule:
        return self.editions.get(edition, self)


class Definitions(Record):
    own_conditions: dict[Word, ConditionDefinition] = Field({}, alias="condition", max_length=limits.OWN_CONDITIONS)
    tables: dict[Word, Annotated[Any, PlainValidator(lambda value: as_look_up(value))]] = Field(
        {}, alias="table", max_length=limits.FEATURES
    )
    formulas: dict[Word, Formula] = Field({}, alias="formula", max_length=limits.FEATURES)

    @model_validator(mode="wrap")
    @classmethod
    def _knowing_its_conditions(cls, given: Any, validate: ModelWrapValidatorHandler[Self]) -> Self:
        keys = given.items() if isinstance(given, Mapping) else ()
        own = [v for k, v in keys if isinstance(v, Mapping) and key_of(k) in ("condition", "own_conditions")]
        names = tuple(folded(str(name)) for table in own for name in table)
        if taken := [name for name in names if name in CONDITIONS]:
            raise ValueError(f"condition: Buckler already has {quoted(taken[0])}. Give yours another name.")
        token = OWN_CONDITIONS.set(OWN_CONDITIONS.get() + names)
        try:
            return validate(given)
        finally:
            OWN_CONDITIONS.reset(token)


class TraitDefinition(Definitions):
    """What a name in a creature's `traits` stands for."""

    text: Sentence = ""
    left_out: Sentence = ""  # what a result must own up to
    classes: Annotated[tuple[Name, ...], COMMAS] = ()  # whose levels it goes by. Left out: as its file is named
    includes: Annotated[tuple[Name, ...], COMMAS] = ()  # other traits, with their tables and formulas
    features: Features = Field((), alias="feature")
    flags: Flags = ()
    immune: DamageTypes = ()
    condition_immune: Conditions = ()
    counters: Counters = Field((), alias="counter")
    actions: Annotated[tuple[Action, ...], COMMAS] = Field((), alias="action")


@cache
def bundled_condition(name: str) -> ConditionDefinition:
    return ConditionDefinition.read(rulebook("conditions")[name], name)


@cache
def bundled_mastery(name: str) -> TraitDefinition:
    return TraitDefinition.read(rulebook("masteries")[name], name)


def laid_over(base: Mapping[str, Any], changes: Mapping[str, Any], merged: Iterable[str]) -> dict[str, Any]:
    """The `merged` tables keep the entries that `changes` does not give, or take away with `false`."""
    tables = {key: base.get(key, {}) | changes[key] for key in merged if isinstance(changes.get(key), dict)}
    kept = {key: {name: each for name, each in table.items() if each is not False} for key, table in tables.items()}
    return {**base, **changes, **kept}


@cache
def bundled_trait(name: str, edition: EditionName = "5e") -> TraitDefinition:
    page = EDITION_FEATURES[edition].get(name) or CLASS_FEATURES.get(name)
    page = page or ("traits" if name in rulebook("traits") else "keys")
    given = rulebook(page)[name]
    if edition != base_of(edition) and name in SHARED_FEATURES:
        given = laid_over(rulebook(SHARED_FEATURES[name])[name], given, ("table", "formula"))
    trait = TraitDefinition.read(given, name)
    for other in (bundled_trait(each, edition) for each in trait.includes):
        trait = trait.model_copy(
            update={"tables": other.tables | trait.tables, "formulas": other.formulas | trait.formulas}
        )
    return trait


def traits_in(listed: Iterable[str], edition: EditionName = "5e") -> dict[str, int]:
    """Each with its number, after any that it includes."""
    found: dict[str, int] = {}
    for name, number in map(trait_parts, listed):
        found |= traits_in(bundled_trait(name, edition).includes, edition) | found | {name: number}
    return found


def levels_for(name: str, trait: TraitDefinition, levels: Mapping[str, int]) -> dict[str, str]:
    """Formulas: a `wizard_level` for each of its classes, and `class_level` for the highest, or else `level`."""
    own = {each: levels.get(each, 0) for each in trait.classes or [CLASS_FEATURES.get(name, "").rpartition("/")[2]]}
    best = {"class_level": str(max(own.values()))} if any(own.values()) else {}
    return best | {f"{each}_level": str(own[each]) for each in trait.classes}


class EditionRule(TraitDefinition):
    """What every creature of an edition has, if its record fits."""

    name: Name
    if_: Formula = Field(alias="if")


@cache
def edition_rules(edition: EditionName) -> tuple[EditionRule, ...]:
    rules = rulebook("editions")
    return tuple(EditionRule.read(rule, each) for each in layers_of(edition) for rule in rules.get(each, ()))
