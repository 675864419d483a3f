"""Records laid out in memory for the compiled rules: one 64-bit word a field, derived from the dataclass."""

import struct
import sys
from array import array
from collections.abc import Callable, Sequence
from functools import cache, lru_cache
from operator import attrgetter
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from buckler.core.actions import Condition, Form, Step
from buckler.core.fields import Room, holders_of_state, word_number, words_of
from buckler.core.state import Event
from buckler.setup.blanks import blank_events
from buckler.simulator.quicken import quickened

WORD, LINE = 8, 128  # bytes. The block that changes is copied in whole lines
_SHARED = (Form, Condition)  # large, constant and in many fights, so each is laid out once


def _row(items: Any) -> Sequence[Any]:
    items = quickened(items) if items and items[0].__class__ is Step else items
    return len(items), *items


@cache
def _reader(kind: type) -> Callable[[Any], Sequence[Any]]:
    """What gives the words of a value of this type."""
    if kind is Room:
        return lambda row: (row.room, len(row), *row, *[0] * (row.room + 1 - len(row)))
    if kind in (list, tuple):
        return _row
    names, fractions = list(words_of(kind)), [hint is float for hint in words_of(kind).values()]
    if any(fractions):
        read, floats = attrgetter(*names), struct.Struct("d")
        return lambda record: [
            int.from_bytes(floats.pack(word), sys.byteorder, signed=True) if is_fraction else word
            for word, is_fraction in zip(read(record), fractions, strict=True)
        ]
    return attrgetter(*names) if len(names) > 1 else lambda record: [getattr(record, name) for name in names] or [0]


@cache
def _link_places(kind: type) -> tuple[int, ...]:
    return tuple(place for place, hint in enumerate(words_of(kind).values()) if hint not in (int, bool, float))


class Image:
    """A record and all that it refers to. A list is its length followed by its items, and a `Room`'s size is before it.

    Whatever holds state comes first, so that copying one block puts a fight back as it was set up.
    """

    def __init__(self, root: Any) -> None:
        self._records: dict[int, Any] = {}  # by the number of the first word
        self._starts: dict[int, int] = {}
        words, links = list[Any](), list[int]()
        for holder in holders_of_state(root):
            self._add(holder, words, links)
        words += [0] * (-len(words) % (LINE // WORD))
        self.changing = len(words)
        self.root = self._starts[id(root)] if id(root) in self._starts else self._add(root, words, links)
        starts, own, to_events = self._starts, array("q"), list[int]()
        self._shared: list[_Shared] = []  # kept alive for as long as this points into them
        for place in links:  # which grows as new records are met
            if (word := words[place]).__class__ in _SHARED:
                self._shared.append(part := _shared(word))
                words[place] = part.address
            elif word.__class__ is Event and root.__class__ is not Event:
                words[place] = 0
                to_events.append(place)
            else:
                words[place] = (starts[id(word)] if id(word) in starts else self._add(word, words, links)) * WORD
                own.append(place)
        self._links, self._words = np.array(own, np.int64), np.array(array("q", words), np.int64)
        if to_events:
            self._append(_events(), to_events)

    def _append(self, other: "Image", places: list[int]) -> None:
        """A copy of it, to whose root these places lead."""
        start = len(self._words)
        self._words = np.concatenate([self._words, other._words])
        self._words[places] = other.root * WORD
        self._words[moved := np.concatenate([places, other._links + start])] += start * WORD
        self._links = np.concatenate([self._links, moved])

    def _add(self, value: Any, words: list[Any], links: list[int]) -> int:
        """Its words are appended as they are, and `links` gains the places of those that are no numbers."""
        kind, first = value.__class__, len(words)
        start = self._starts[id(value)] = first + (kind is Room)
        self._records[start] = value
        words += _reader(kind)(value)
        if kind not in (list, tuple, Room):
            for place in _link_places(kind):
                if not isinstance(words[first + place], int):
                    links.append(first + place)
        elif value and not isinstance(value[0], int):
            links += range(start + 1, start + 1 + words[start])
        return start

    def copy(self) -> NDArray[np.int64]:
        """Memory of its own for one thread. At its end is a second copy of the block that changes."""
        padding = np.zeros(self.changing + 16, np.int64)  # and a little more, so that threads share no cache line
        memory = np.concatenate([self._words, padding])
        memory[self._links] += memory.ctypes.data
        self.start_from(memory)
        return memory

    def start_from(self, memory: NDArray[np.int64]) -> None:
        """Have each run begin as this memory now stands."""
        memory[len(self._words) :][: self.changing] = memory[: self.changing]

    def places(self) -> NDArray[np.int64]:
        """Read as if it were memory, it gives the number of each word."""
        return np.arange(len(self._words))

    def addresses(self, memory: NDArray[np.int64]) -> tuple[int, int, int, int]:
        """Of the root, the block that changes and its copy; and that block's size."""
        base = memory.ctypes.data
        return base + self.root * WORD, base, base + len(self._words) * WORD, self.changing * WORD

    def numbers(self, memory: NDArray[np.int64], value: Any) -> NDArray[np.int64]:
        """The words of a list or tuple of integers, or of a record."""
        start = self._starts[id(value)]
        if isinstance(value, list | tuple):
            return memory[start + 1 : start + 1 + len(value)]
        return memory[start : start + len(words_of(value.__class__))]

    def field(self, memory: NDArray[np.int64], record: Any, name: str) -> NDArray[np.int64]:
        """Its one word, to read or write."""
        number = word_number(record.__class__, name)
        return self.numbers(memory, record)[number : number + 1]

    def record_at(self, memory: NDArray[np.int64], address: int) -> Any:
        if (start := (address - memory.ctypes.data) // WORD) in self._records:
            return self._records[start]
        found = (part.image.record_at(part.memory, address) for part in self._shared)
        return next((each for each in found if each is not None), None)


@cache
def _events() -> Image:
    """They are half of a fight's records, and only working space, so every fight starts from the same."""
    return Image(blank_events())


class _Shared(NamedTuple):
    """The one copy of a constant record, which all fights and threads read."""

    image: Image
    memory: NDArray[np.int64]
    address: int


@lru_cache(maxsize=1024)
def _shared(record: Any) -> _Shared:
    memory = (image := Image(record)).copy()
    return _Shared(image, memory, image.addresses(memory)[0])
