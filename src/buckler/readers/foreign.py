"""Offering a record or a text to each edition's reader."""

from collections.abc import Iterator, Mapping
from importlib import import_module
from typing import Any

from buckler.creatures import Creature
from buckler.readers.reading import Reading


def _readers(function: str) -> Iterator[Any]:
    for package in ("fifth", "third", "old_school"):
        try:
            yield getattr(import_module(f"buckler.readers.{package}"), function)
        except (ModuleNotFoundError, AttributeError):  # TEMP
            continue


def read_record(record: Mapping[str, Any]) -> list[Creature] | None:
    """The creatures in another tool's record, or None if no reader knows its kind."""
    for read in _readers("read_record"):
        if (found := read(record)) is not None:
            return found if isinstance(found, list) else [found]
    return None


def read_text(text: str) -> Reading:
    reading = Reading()
    for read in _readers("read_text"):
        reading.extend(read(text))
    return reading
