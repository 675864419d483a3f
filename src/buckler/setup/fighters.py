"""A creature as a fighter."""

from collections import deque
from collections.abc import Hashable
from copy import deepcopy
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any, cast

from buckler.core.actions import Form
from buckler.core.fields import declared
from buckler.core.state import Counter, Fighter
from buckler.creatures import Creature
from buckler.creatures.derived import hit_die_of, rank_of
from buckler.creatures.editions import hit_points_from_dice
from buckler.creatures.terms import BASE_EDITIONS
from buckler.features.book import Book
from buckler.rulesets import RuleSet
from buckler.setup.forms import Repertoire


@dataclass(frozen=True)
class Pattern:
    """A creature converted, from which any number of fighters can be made."""

    repertoire: Repertoire
    forms: tuple[Form, ...]
    stats: tuple[Any, ...]
    figures: dict[str, Any]

    def fighter(self, name: str, number: int) -> Fighter:
        stats = deepcopy(self.stats)
        counters: tuple[Counter, ...] = tuple(map(replace, self.repertoire.counters.values()))
        return Fighter(
            name=name, number=number, form=self.forms[0], forms=self.forms, stats=stats[0], all_stats=stats,
            counters=counters, slots=list(self.figures["full_slots"]), **self.figures,
        )  # fmt: skip


class _Conversion:
    """All that a pattern depends on, as a key. Studies set up one party thousands of times."""

    def __init__(self, creature: Creature, rules: RuleSet, book: Book) -> None:
        self.repertoire = Repertoire(creature, rules, Book(dict(book.own)))
        self.of_creature = id(creature), tuple((name, id(each)) for name, (each, _) in book.own.items())
        self.key = self.of_creature, rules.fingerprint

    def __hash__(self) -> int:
        return hash(self.key)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Conversion) and self.key == other.key


class _Watched:
    """Settings that remember which of them were read."""

    def __init__(self, settings: object) -> None:
        self._settings, self.seen = settings, dict[str, Any]()

    def __getattr__(self, name: str) -> Any:
        return self.seen.setdefault(name, getattr(self._settings, name))


@lru_cache(maxsize=512)
def _made_before(key: Hashable) -> deque[tuple[dict[str, Any], Repertoire, tuple[Form, ...]]]:
    return deque(maxlen=4)


def _forms(conversion: _Conversion) -> tuple[Repertoire, tuple[Form, ...]]:
    """They take long to make and read few settings, so most outlast a study's changes."""
    rules = conversion.repertoire.rules
    system = rules.code.module if rules.code else rules.system_name
    earlier = _made_before((conversion.of_creature, system, *(rule.essence for rule in rules.house)))
    for seen, repertoire, forms in tuple(earlier):
        if all(getattr(rules.settings, name) == value for name, value in seen.items()):
            return replace(repertoire, rules=rules), forms
    settings = _Watched(rules.settings)
    forms = replace(conversion.repertoire, rules=replace(rules, settings=cast(Any, settings))).forms()
    earlier.append((settings.seen, conversion.repertoire, forms))
    return conversion.repertoire, forms


def pattern_of(creature: Creature, rules: RuleSet, book: Book) -> Pattern:
    pattern = _converted(_Conversion(creature, rules, book))
    book.take_in(pattern.repertoire.book)
    return pattern


@lru_cache(maxsize=256)
def _converted(conversion: _Conversion) -> Pattern:
    repertoire, forms = _forms(conversion)
    creature, rules = repertoire.creature, repertoire.rules
    stats = tuple(rules.system.stats(form.creature, rules.settings) for form in forms)
    declared(stats[0].__class__)
    hp_dice = creature.hp_dice or (
        creature.hit_dice and hit_points_from_dice(creature.hit_dice, creature.hit_dice_plus)
    )
    rolled = rules.settings.hit_points == "rolled" and not creature.is_character
    level, durability = max(1, int(rank_of(creature))), rules.system.durability(forms[0].creature, rules.settings)
    figures = {
        "creature": creature, "edition": BASE_EDITIONS.index(creature.base_edition), "back": creature.rank == "back",
        "hp": creature.hp, "max_hp": creature.hp, "full_hp": creature.hp,
        "hp_dice": (hp_dice,) if hp_dice and rolled else (),
        "durability": durability, "full_durability": durability, "character": creature.is_character,
        "full_slots": (0, *creature.slots) if any(creature.slots) else (), "level": level, "hit_dice": level,
        "hit_die": hit_die_of(creature), "hit_die_bonus": creature.modifier(creature.constitution),
    }  # fmt: skip
    return Pattern(repertoire, forms, stats, figures)
