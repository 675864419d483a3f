"""A creature as a fighter."""

from collections import deque
from collections.abc import Hashable, Mapping
from copy import copy
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any, NamedTuple, cast

from buckler.core.actions import Form
from buckler.core.fields import declared
from buckler.core.state import Fighter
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
    goes_by: Mapping[str, Any]  # the settings that went into those
    figures: dict[str, Any]

    @property
    def stats(self) -> tuple[Any, ...]:
        """A fresh record for each form."""
        rules = self.repertoire.rules
        return tuple(rules.system.stats(form.creature, rules.settings) for form in self.forms)

    def fighter(self, name: str, number: int) -> Fighter:
        stats, counters = self.stats, tuple(map(copy, self.repertoire.counters.values()))
        declared(stats[0].__class__)
        return Fighter(
            name=name, number=number, form=self.forms[0], forms=self.forms, stats=stats[0], all_stats=stats,
            counters=counters, slots=list(self.figures["full_slots"]), **self.figures,
        )  # fmt: skip


class _Watched:
    """Settings that remember which of them were read."""

    def __init__(self, settings: object) -> None:
        self._settings, self.seen = settings, dict[str, Any]()

    def __getattr__(self, name: str) -> Any:
        return self.seen.setdefault(name, getattr(self._settings, name))


class _Lowered(NamedTuple):
    repertoire: Repertoire  # it keeps the creature alive, and so its id unused
    forms: tuple[Form, ...]
    goes_by: dict[str, Any]


@lru_cache(maxsize=1024)
def _lowered_before(creature: int) -> deque[tuple[Hashable, _Lowered]]:
    return deque(maxlen=8)


def _lowered(creature: Creature, rules: RuleSet, book: Book) -> _Lowered:
    """Forms take long to make and read few settings, so most outlast a study's changes."""
    key = rules.structure, *((name, id(each)) for name, (each, _) in book.own.items())
    earlier, converted = _lowered_before(id(creature)), {}
    for under, each in tuple(earlier):
        if under == key and rules.agrees_with(each.goes_by):
            return each
        converted = each.repertoire.converted
    settings = _Watched(rules.settings)
    watched = replace(rules, settings=cast(Any, settings))
    repertoire = Repertoire(creature, watched, Book(dict(book.own)), converted=converted)
    earlier.append((key, made := _Lowered(repertoire, repertoire.forms(), settings.seen)))
    return made


def pattern_of(creature: Creature, rules: RuleSet, book: Book) -> Pattern:
    repertoire, forms, goes_by = _lowered(creature, rules, book)
    book.take_in(repertoire.book)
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
    return Pattern(replace(repertoire, rules=rules), forms, goes_by, figures)
