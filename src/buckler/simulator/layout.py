"""Records laid out in memory for the compiled rules: one 64-bit word a field, derived from the dataclass."""

from collections.abc import Callable, Sequence
from dataclasses import fields, is_dataclass
from functools import cache
from operator import attrgetter
from typing import Any, get_args, get_origin, get_type_hints

import numpy as np
from numpy.typing import NDArray

WORD = 8


def is_row(kind: Any) -> bool:
    return get_origin(kind) in (list, tuple)


def _is_laid_out(kind: Any) -> bool:
    return kind in (int, bool, Any) or is_dataclass(kind) or (is_row(kind) and _is_laid_out(get_args(kind)[0]))


@cache
def words_of(record: type) -> dict[str, Any]:
    """The fields that compiled rules can see, in order, with their types. Names and the like stay in Python."""
    hints = get_type_hints(record, localns={"Driver": object, "Hooks": object})
    return {field.name: hints[field.name] for field in fields(record) if _is_laid_out(hints[field.name])}


@cache
def _reader(kind: type) -> Callable[[Any], Sequence[Any]]:
    """What gives the words of a value of this type."""
    if kind in (list, tuple):
        return lambda row: (len(row), *row)
    names = list(words_of(kind))
    return attrgetter(*names) if len(names) > 1 else lambda record: [getattr(record, name) for name in names]


class Image:
    """A record and all that it refers to. A list is its length followed by its items."""

    def __init__(self, root: Any) -> None:
        self.records = [root]
        self._starts = {id(root): 0}
        self._words = list(_reader(root.__class__)(root))
        self._links: list[int] = []
        for place, word in enumerate(self._words):  # which grows as new records are met
            if not isinstance(word, int):
                if id(word) not in self._starts:
                    self._starts[id(word)] = len(self._words)
                    self.records.append(word)
                    self._words += _reader(word.__class__)(word)
                self._words[place] = self._starts[id(word)] * WORD
                self._links.append(place)

    def copy(self) -> NDArray[np.int64]:
        """Memory of its own for one thread, with the root first."""
        memory = np.array(self._words + [0] * 16, np.int64)  # padded, so that threads share no cache line
        memory[self._links] += memory.ctypes.data
        return memory

    def numbers(self, memory: NDArray[np.int64], value: Any) -> NDArray[np.int64]:
        """The words of a list of integers, or of a record of them."""
        start = self._starts[id(value)]
        if isinstance(value, list):
            return memory[start + 1 : start + 1 + len(value)]
        return memory[start : start + len(words_of(value.__class__))]
