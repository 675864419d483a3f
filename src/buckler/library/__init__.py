"""Creatures by name: the user's library, and the bundled one behind it."""

from buckler.library.changes import Imported, add, removable, remove, save
from buckler.library.entry import Entry
from buckler.library.lookup import everything, find, search
from buckler.library.sides import candidates, read_side, read_sides, split_sides

__all__ = [
    "Entry", "Imported", "add", "candidates", "everything", "find", "read_side", "read_sides", "removable",
    "remove", "save", "search", "split_sides",
]  # fmt: skip
