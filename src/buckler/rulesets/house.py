"""A house rule: what one file defines of its own."""

import json
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Annotated, Any

from pydantic import BeforeValidator, Field, PlainValidator

from buckler import limits
from buckler.creatures.actions import Action, Counter, Feature
from buckler.creatures.classes import class_word
from buckler.creatures.definitions import Definitions, Word
from buckler.creatures.gear import NO_SUIT, parse_armor
from buckler.creatures.terms import NATURES, OWN_CONDITIONS, Flag
from buckler.errors import BucklerError, quoted
from buckler.formulas import parse_formula
from buckler.rulesets.equipment import SuitRule, WeaponRule
from buckler.rulesets.own_settings import OwnSetting, OwnTable
from buckler.schema import COMMAS, Count, Name, Record, Words, key_of
from buckler.words import folded

_GROUPS = {
    **dict.fromkeys(("everyone", "everybody", "all"), "true"),
    **dict.fromkeys(("characters", "players", "pcs"), "character"),
    "monsters": "monster",
    **{f"{nature}s": nature for nature in NATURES},
}


def _group(word: str) -> str | None:
    name = folded(word)
    if name in _GROUPS:
        return _GROUPS[name]
    for each in (name, name.removesuffix("s"), name.replace("ves", "f")):
        if class_word(each) == each:
            return f'class == "{each}"'
    try:
        return f'suit == "{"none" if name in NO_SUIT else parse_armor(name).name}"'
    except BucklerError:
        return None


def _as_whom(value: Any) -> str:
    """Groups, classes and suits, or else a formula."""
    tests: list[str | None] = []
    for each in value if isinstance(value, list) and 0 < len(value) <= 20 else [value]:
        if not isinstance(each, str):
            raise ValueError(f'{quoted(each)} is nobody. Write "characters", "monsters", a class, a suit or a formula.')
        groups = (
            [_group(word) for word in re.split(",| or ", each)] if re.fullmatch(r"[\w ,-]{1,200}", each) else [None]
        )
        tests += [each] if None in groups else groups
    parse_formula(whom := str(tests[0]) if len(tests) == 1 else " or ".join(f"({test})" for test in tests))
    return whom


def _as_paragraphs(value: Any) -> Any:
    return [value] if isinstance(value, str) else value


Whom = Annotated[str, PlainValidator(_as_whom)]
Paragraphs = Annotated[tuple[Words, ...], Field(max_length=limits.FEATURES), BeforeValidator(_as_paragraphs)]


class Given(Record):
    for_: Whom | None = Field(None, alias="for")  # left out: whoever the whole file is for
    text: Words = ""


class GivenFeature(Feature, Given):
    pass


class GivenCounter(Counter, Given):
    pass


class GivenAction(Action, Given):
    pass


class Defined(Definitions):
    """The keys of a house-rule file that are not settings' values."""

    name: Name
    description: Words = ""
    credit: Paragraphs = ()
    text: Paragraphs = ()
    order: Count = 0  # among rules that act at the same moment
    for_: Whom = Field("true", alias="for")
    flags: Annotated[tuple[Flag, ...], COMMAS] = ()
    features: Annotated[tuple[GivenFeature, ...], COMMAS] = Field((), alias="feature", max_length=limits.FEATURES)
    counters: Annotated[tuple[GivenCounter, ...], COMMAS] = Field((), alias="counter", max_length=limits.FEATURES)
    actions: Annotated[tuple[GivenAction, ...], COMMAS] = Field((), alias="action", max_length=limits.FEATURES)
    own_settings: dict[Word, OwnSetting] = Field({}, alias="setting", max_length=limits.FEATURES)
    tables: dict[Word, OwnTable] = Field({}, alias="table", max_length=limits.FEATURES)
    own_suits: dict[Word, SuitRule] = Field({}, alias="suit", max_length=limits.FEATURES)
    weapons: dict[Word, WeaponRule] = Field({}, alias="weapon", max_length=limits.FEATURES)

    @property
    def first_event(self) -> str:
        """That of the feature written first, which is taken for the heart of the rule."""
        return next((event for each in self.features for event in each.on), "")


# Each way that a file may spell one of those keys.
KEYS = {key: each.alias or name for name, each in Defined.model_fields.items() for key in (name, each.alias or name)}
KEYS |= {"conditions": "condition"}
ABOUT = ("name", "description", "credit", "order")  # a file with only these defines nothing


@dataclass(frozen=True)
class HouseRule:
    source: str  # its document as JSON, with any spreadsheets written out
    given: Defined = field(compare=False, repr=False)

    @property
    def name(self) -> str:
        return self.given.name

    @property
    def document(self) -> dict[str, Any]:
        return dict(json.loads(self.source))

    @cached_property
    def essence(self) -> str:
        """All that bears on play or narration."""
        return json.dumps(self.document | {"description": "", "credit": ""}, sort_keys=True)


def read_house_rules(documents: Iterable[Any], beside: Iterable[HouseRule] = ()) -> tuple[HouseRule, ...]:
    """They may name one another's conditions, and those of the rules `beside` them. No file is ever opened."""
    sources = [json.dumps(document, default=str, skipkeys=True) for document in documents]
    plain = [json.loads(source) for source in sources]
    names = [name for rule in beside for name in rule.given.own_conditions]
    for document in plain:
        for key, value in document.items() if isinstance(document, Mapping) else ():
            names += map(folded, value) if KEYS.get(key_of(key)) == "condition" and isinstance(value, Mapping) else ()
    token = OWN_CONDITIONS.set(tuple(names[: limits.FEATURES]))
    try:
        return tuple(HouseRule(source, Defined.read(each)) for source, each in zip(sources, plain, strict=True))
    finally:
        OWN_CONDITIONS.reset(token)
