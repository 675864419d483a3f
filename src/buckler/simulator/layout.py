"""Records laid out in memory for the compiled rules: one 64-bit word a field, derived from the dataclass."""

import struct
import sys
from collections.abc import Callable, Sequence
from functools import cache, lru_cache
from operator import attrgetter
from typing import Any

import numpy as np
from numpy.typing import NDArray

from buckler.core.actions import Condition, Form, Step
from buckler.core.fields import Room, holders_of_state, word_number, words_of
from buckler.simulator.quicken import quickened

WORD = 8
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


class Image:
    """A record and all that it refers to. A list is its length followed by its items, and a `Room`'s size is before it.

    Whatever holds state comes first, so that copying one block puts a fight back as it was set up.
    """

    def __init__(self, root: Any) -> None:
        self._records: dict[int, Any] = {}  # by the number of the first word
        self._starts: dict[int, int] = {}
        words: list[Any] = []
        for holder in holders_of_state(root):
            self._add(holder, words)
        self.changing = len(words)
        self.root = self._starts[id(root)] if id(root) in self._starts else self._add(root, words)
        links, shared, starts = list[int](), dict[Any, list[int]](), self._starts
        for place, word in enumerate(words):  # which grows as new records are met
            if word.__class__ is not int and word.__class__ is not bool:
                links.append(place)
                if word.__class__ in _SHARED:
                    shared.setdefault(word, []).append(place)
                    words[place] = 0
                else:
                    words[place] = (starts[id(word)] if id(word) in starts else self._add(word, words)) * WORD
        own, size = np.array(words, np.int64), len(words)
        self._parts: dict[int, Image] = {}  # by the number of the first word
        for record, places in shared.items():
            part = self._parts[size] = _image_of(record)
            own[places] = (size + part.root) * WORD
            size += len(part._words)
        parts = self._parts.items()
        self._links: NDArray[np.int64] = np.concatenate(
            [np.array(links, np.int64), *(p._links + at for at, p in parts)]
        )
        self._words: NDArray[np.int64] = np.concatenate([own, *(part._moved(at * WORD) for at, part in parts)])

    def _add(self, value: Any, words: list[Any]) -> int:
        start = self._starts[id(value)] = len(words) + (value.__class__ is Room)
        self._records[start] = value
        words += _reader(value.__class__)(value)
        return start

    def _moved(self, by: int) -> NDArray[np.int64]:
        words = self._words.copy()
        words[self._links] += by
        return words

    def copy(self) -> NDArray[np.int64]:
        """Memory of its own for one thread. At its end is a second copy of the block that changes."""
        size = len(self._words)
        memory = np.zeros(size + self.changing + 16, np.int64)  # padded: threads share no cache line
        memory[:size] = self._moved(memory.ctypes.data)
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
        return self._record((address - memory.ctypes.data) // WORD)

    def _record(self, start: int) -> Any:
        at = max((at for at in self._parts if at <= start), default=0)
        return self._parts[at]._record(start - at) if at else self._records[start]


_image_of = lru_cache(maxsize=1024)(Image)
