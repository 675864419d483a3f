"""The state of a fight as the solver sees it: a cell for each field that is declared to change.

While it is watched, rules read and write those cells in place of the records. So the fight itself is never touched,
and the solver learns what each stage of the rules goes by.
"""

from collections.abc import Callable, Iterable
from dataclasses import is_dataclass
from functools import cache
from typing import Any

from buckler.core.fields import Kind, Room, declared, holders_of_state, is_frozen, is_row, set_class
from buckler.core.state import Fight, Fighter
from buckler.errors import BucklerError

Mode = frozenset[tuple[int, Any]]  # the cells that differ from how the fight stood, with their values
AS_IT_STANDS: Mode = frozenset()

_WATCHED: dict[int, tuple["Cells", int]] = {}  # by record: who watches it, and its first cell


class TooLarge(BucklerError):
    """The exact answer is out of reach."""

    def __init__(self, why: str) -> None:
        super().__init__(f"This is too large to solve exactly: {why}. `buckler sim` will estimate it.")
        self.why = why


def _number(number: int) -> property:
    def read(record: Any) -> Any:
        cells, cell = _WATCHED[id(record)]
        cell += number
        if cell not in cells.before:
            cells.read.add(cell)
        return cells.now[cell]

    def write(record: Any, value: Any) -> None:
        cells, cell = _WATCHED[id(record)]
        cell += number
        if cell not in cells.before:
            cells.before[cell] = cells.now[cell]
        cells.now[cell] = value

    return property(read, write)


def _list(number: int, real: Callable[[Any], Any]) -> property:
    """A cell holds a tuple. Rules get a list of their own, which counts as written."""
    plain = _number(number)

    def read(record: Any) -> Any:
        if (items := plain.__get__(record)).__class__ is tuple:
            room = getattr(real(record), "room", None)
            plain.__set__(record, items := list(items) if room is None else Room(room, items))
        return items

    return property(read, plain.__set__)


def _link(real: Callable[[Any], Any]) -> property:
    def write(record: Any, value: Any) -> None:
        if value is not real(record):
            raise TooLarge("a creature changes its form")

    return property(real, write)


@cache
def _watched_class(kind: type) -> tuple[type, tuple[str, ...]]:
    """One like it whose fields are cells, and the names of those."""
    names: list[str] = []
    scope: dict[str, Any] = {"__slots__": (), "__class__": property(lambda _: kind)}
    for name, each in declared(kind).items():
        real = getattr(getattr(kind, name, None), "__get__", None) or (lambda record, name=name: vars(record)[name])
        if not each.changes:
            continue
        if each.type is Any or (
            is_dataclass(each.type)
            and each.type is not Fighter
            and not (each.kind is Kind.STATE and is_frozen(each.type))
        ):
            scope[name] = _link(real)
        else:
            scope[name] = _list(len(names), real) if is_row(each.type) else _number(len(names))
            names.append(name)
    return type(kind.__name__, (kind,), scope), tuple(names)


class Cells:
    def __init__(self, fight: Fight) -> None:
        self.base: list[Any] = []
        self.read: set[int] = set()
        self.before: dict[int, Any] = {}  # of the cells written in this run
        found: tuple[Any, ...] = (
            fight.event,
            *holders_of_state(fight),
            *(borne for each in fight.listed for borne in each.spare),
        )
        self._records = list({id(each): each for each in found if not isinstance(each, list)}.values())
        for record in self._records:
            watched, names = _watched_class(record.__class__)
            _WATCHED[id(record)] = self, len(self.base)
            self.base += [tuple(value) if isinstance(value := getattr(record, name), list) else value for name in names]
            set_class(record, watched)
        self.now, self._mode = list(self.base), AS_IT_STANDS
        self.of_event = frozenset(range(_WATCHED[id(self._records[1])][1]))

    def release(self) -> None:
        for record in self._records:
            set_class(record, record.__class__)
            del _WATCHED[id(record)]

    def cell(self, record: Any, name: str) -> int:
        return _WATCHED[id(record)][1] + _watched_class(record.__class__)[1].index(name)

    def value(self, mode: Mode, cell: int) -> Any:
        return next((value for each, value in mode if each == cell), self.base[cell])

    def mode_of(self, values: Iterable[tuple[int, Any]]) -> Mode:
        base = self.base
        return frozenset([pair for pair in values if pair[1] != base[pair[0]]])

    def enter(self, mode: Mode) -> None:
        self.undo()
        for cell, _ in self._mode:
            self.now[cell] = self.base[cell]
        for cell, value in mode:
            self.now[cell] = value
        self._mode, self.read = mode, set()

    def undo(self) -> tuple[tuple[int, Any], ...]:
        """Take back a run's writes, and give them."""
        now, wrote = self.now, []
        for cell, old in self.before.items():
            new, now[cell] = now[cell], old
            wrote.append((cell, tuple(new) if isinstance(new, list) else new))
        self.before.clear()
        return tuple(wrote)


def without(mode: Mode, cells: frozenset[int]) -> Mode:
    return frozenset([pair for pair in mode if pair[0] not in cells])


def within(mode: Mode, cells: frozenset[int]) -> Mode:
    return frozenset([pair for pair in mode if pair[0] in cells])
