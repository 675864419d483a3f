"""Trying a house rule out as it is loaded, so that a mistake never waits for a fight."""

import keyword
import re
from dataclasses import replace
from functools import cache

from buckler.creatures import Creature
from buckler.creatures.terms import BASE_EDITIONS
from buckler.dice import DICE_WORD
from buckler.errors import BucklerError, quoted
from buckler.features import names
from buckler.features.book import Book
from buckler.features.labels import suit_label
from buckler.features.scope import FUNCTIONS, OF_AN_EFFECT, Scope
from buckler.rulesets.giving import filled, scope_of
from buckler.rulesets.house import KEYS, HouseRule
from buckler.rulesets.lines import at
from buckler.rulesets.own_settings import TAKEN
from buckler.rulesets.ruleset import RuleSet
from buckler.schema import key_of

_TAKEN = {
    *Scope.built_in(),
    *FUNCTIONS,
    *OF_AN_EFFECT,
    "me",
    "other",
    "it",
    "source",
    "target",
    "attacker",
    "let",
}
_TAKEN -= {"count", "active"}  # which mean something else only inside a lasting effect


@cache
def _typical() -> Creature:
    attack = {"name": "longsword", "damage": "1d8+3"}
    return Creature.read(
        {"name": "?", "class": "fighter", "level": 5, "hp": 40, "armor": "chain mail", "attack": attack}
    )


def check_names(rule: HouseRule) -> None:
    given, seen = rule.given, dict[str, str]()
    own = [(f"setting, {name}", name) for name in given.own_settings] + [(f"table, {n}", n) for n in given.tables]
    for place, name in own:
        if key_of(name) in (*KEYS, "extends", "format", "settings", "rule"):
            raise BucklerError(f"{place}: {TAKEN}")
    own += [(f"formula, {name}", name) for name in given.formulas]
    own += [(f"counter {number}", each.name) for number, each in enumerate(given.counters, 1)]
    own += [(f"condition, {name}", name) for name in given.own_conditions]
    for place, name in own:
        word, kind = names.as_name(name), place.split()[0].strip(",")
        if not re.fullmatch(r"[a-z]\w*", word) or keyword.iskeyword(word) or re.fullmatch(DICE_WORD, word):
            raise BucklerError(f"{place}: no formula could name {quoted(name)}. Use letters, and a word of your own.")
        if word in _TAKEN and kind != "table":
            raise BucklerError(f"{place}: {quoted(name)} already means something in a formula. Choose another name.")
        if seen.setdefault(key_of(name), kind) != kind:
            raise BucklerError(f"{place}: {quoted(name)} is also the name of a {seen[key_of(name)]}. Choose another.")


def check_rule(rules: RuleSet, rule: HouseRule) -> None:
    """Each of its parts alone, given to a typical creature whoever it is for."""
    from buckler.setup.forms import Repertoire  # only a file that is being read needs the layer above

    given, scope = rule.given, scope_of(rules, rule, _typical())
    counters = tuple(each.model_copy(update={"for_": "true"}) for each in given.counters)
    bare = given.model_copy(update={"features": (), "actions": (), "counters": (), "for_": "true"})

    def attempt(**parts: object) -> Book:
        alone = HouseRule(rule.source, bare.model_copy(update=parts))
        others = tuple(
            HouseRule(each.source, each.given.model_copy(update={"features": (), "actions": ()}))
            for each in rules.house
            if each != rule
        )
        try:
            Repertoire(_typical(), replace(rules, house=(*others, alone)), book := Book()).forms()
        except BucklerError as error:
            raise BucklerError(str(error).removeprefix("?: ").removeprefix(f"{rule.name}: ")) from None
        return book

    for name in given.own_suits:
        with at(f"suit, {name}"):
            suit_label(name)
    with at("for"):
        scope.number(given.for_, "who it is for")
    for name, formula in given.formulas.items():
        with at(f"formula, {name}"):
            scope.check_names(formula)
    for name in given.own_settings:
        with at(f"setting, {name}"):
            scope.check_names(names.as_name(name))
    for number, text in enumerate(given.text, 1):
        with at(f"text {number}"):
            filled(text, scope)
    kinds = {"counter": given.counters, "feature": given.features, "action": given.actions}
    for kind, some in kinds.items():
        for number, each in enumerate(some, 1):
            with at(f"{kind} {number}, for"):
                scope.number(each.for_ or "true", "who it is for")
            with at(f"{kind} {number}, text"):
                filled(each.text, scope)
    for number, counter in enumerate(counters, 1):
        with at(f"counter {number}"):
            attempt(counters=(counter,))
    book = attempt(counters=counters)
    for name, condition in given.own_conditions.items():
        with at(f"condition, {name}"):
            filled(condition.text, scope)
            for edition in BASE_EDITIONS:
                book.sway(name, edition)
    actions = tuple(each.model_copy(update={"for_": None}) for each in given.actions)
    for number, action in enumerate(actions, 1):
        with at(f"action {number}"):
            attempt(
                counters=counters,
                actions=(
                    action,
                    *(
                        each
                        for each in actions
                        if each is not action and (each.name == action.shares or each.cost == "triggered")
                    ),
                ),
            )
    triggered = tuple(each for each in actions if each.cost == "triggered")
    for number, feature in enumerate(given.features, 1):
        with at(f"feature {number}"):
            attempt(counters=counters, actions=triggered, features=(feature.model_copy(update={"for_": None}),))
