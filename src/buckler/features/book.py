"""The conditions that a fight knows, and the room that it needs for lasting effects."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import lru_cache, reduce
from operator import or_

from buckler import limits
from buckler.core.actions import Condition, Conditions, Powers
from buckler.core.flags import condition_bits, flags_of, harm_of
from buckler.creatures.definitions import ConditionDefinition, bundled_condition
from buckler.creatures.terms import BASE_EDITIONS, CONDITIONS, EditionName, rulebook
from buckler.errors import BucklerError, quoted
from buckler.features.scope import Scope

# Counters that bundled conditions, spells and riders look for.
MARKS = frozenset({"gaze", "hard_to_flank", "fights_unseen", "feet_sensed"})
_ALWAYS = condition_bits("down", "prone", "surprised")  # the rules give these


@dataclass
class Book:
    own: dict[str, tuple[ConditionDefinition, Scope]] = field(default_factory=dict)  # those that files define
    kinds: set[tuple[int, bool]] = field(default_factory=set)  # of lasting effect, and whether it is `personal`
    used: int = _ALWAYS  # the conditions that can arise
    listens: int = 0  # the events that any feature waits for
    _lowered: dict[tuple[str, EditionName], tuple[Condition, float]] = field(default_factory=dict)

    @property
    def names(self) -> tuple[str, ...]:
        return (*CONDITIONS, *self.own)

    def define(self, given: Mapping[str, ConditionDefinition], scope: Scope) -> None:
        """`scope` has the counters, tables and formulas of the file that they are from."""
        for name, definition in given.items():
            if self.own.setdefault(name, (definition, scope))[0] != definition:
                raise BucklerError(f"The condition {quoted(name)} is defined in two ways. Rename one.")
        if len(self.own) > limits.OWN_CONDITIONS:
            raise BucklerError(f"Too many conditions are defined for one fight: the limit is {limits.OWN_CONDITIONS}.")

    def need(self, kind: int, conditions: int, personal: bool) -> None:
        self.kinds.add((kind, personal))
        self.used |= conditions

    def take_in(self, other: "Book") -> None:
        """One that began as a copy of this."""
        self.own |= other.own
        self.kinds |= other.kinds
        self.used |= other.used
        self.listens |= other.listens

    def _marked(self, key: str) -> int:
        own = (1 << number for number, (each, _) in enumerate(self.own.values(), len(CONDITIONS)) if getattr(each, key))
        return _bundled_with(key) | sum(own)

    @property
    def untimed(self) -> int:
        return self._marked("untimed")

    @property
    def personal(self) -> int:
        return self._marked("personal")

    def definition(self, name: str) -> ConditionDefinition:
        return self.own[name][0] if name in self.own else bundled_condition(name)

    def is_fatal(self, conditions: Iterable[str], edition: EditionName) -> bool:
        return any("fatal" in self.definition(name).under(edition).flags for name in conditions)

    def sway(self, name: str, edition: EditionName) -> float:
        return self._lower(name, edition)[1]

    def powers(self, name: str, edition: EditionName) -> Powers:
        return self._lower(name, edition)[0].powers

    def _lower(self, name: str, edition: EditionName) -> tuple[Condition, float]:
        if name not in self.own:
            condition, sway, book = _bundled(name, edition)
            self.take_in(book)
            return condition, sway
        if (name, edition) not in self._lowered:
            self._lowered[name, edition] = (
                Condition(name, 0, 0, 0, Powers()),
                0,
            )  # one that gives itself counts for nothing more
            self._lowered[name, edition] = _lowered(self, name, edition, self.own[name][1])
        return self._lowered[name, edition]

    def conditions(self, edition: EditionName) -> Conditions:
        """With those that they can lead to."""
        while True:
            used = self.used
            each = tuple(self._lower(name, edition)[0] for bit, name in enumerate(self.names) if used >> bit & 1)
            self.used |= reduce(or_, (condition.includes for condition in each))
            if self.used == used:
                return Conditions(each, self.untimed, self.personal, self.names)


@lru_cache
def _bundled_with(key: str) -> int:
    return sum(1 << bit for bit, rule in enumerate(rulebook("conditions").values()) if rule.get(key))


@lru_cache(maxsize=len(CONDITIONS) * len(BASE_EDITIONS))
def _bundled(name: str, edition: EditionName) -> tuple[Condition, float, Book]:
    book = Book()
    return *_lowered(book, name, edition, Scope(CONDITIONS, MARKS)), book


def _lowered(book: Book, name: str, edition: EditionName, scope: Scope) -> tuple[Condition, float]:
    from buckler.features.lowering import Lowering  # a condition has features, which can give conditions

    rule, known = (
        book.definition(name).under(edition),
        dict(zip(("fifth", "third", "old_school"), (int(edition == each) for each in BASE_EDITIONS), strict=True)),
    )
    scope = Scope(book.names, scope.counters, scope.tables, scope.values, known)
    bit, includes, waiting = scope.bits([name]), set[str](), list(rule.includes)
    while waiting:
        if (included := waiting.pop()) not in includes:
            includes.add(included)
            waiting += book.definition(included).under(edition).includes
    lowering = Lowering(book, scope, edition, name)
    powers, gains = lowering.powers(rule.features, flags_of(*rule.flags), harm_of(*rule.resist), condition=bit)
    sway = gains.own_sway if rule.hindrance is None else rule.hindrance
    return Condition(name, bit, scope.bits(includes), scope.bits(rule.ends), powers), sway
