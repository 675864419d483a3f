"""Offering another tool's record, or a text, to each edition's reader."""

from collections.abc import Mapping
from importlib import import_module
from types import ModuleType
from typing import Any

from buckler.creatures import Creature
from buckler.errors import BucklerError
from buckler.readers.reading import Reading

_EDITIONS = ("fifth", "third", "old_school")


def _reader(edition: str) -> ModuleType:
    return import_module(f"buckler.readers.{edition}")  # only when it is needed, to start fast


def is_actor(record: Mapping[str, Any]) -> bool:
    """Whether it is Foundry's."""
    return record.keys() >= {"type", "items"} and isinstance(record.get("system") or record.get("data"), Mapping)


def read_record(record: Mapping[str, Any]) -> Creature | None:
    """None if no reader knows its kind."""
    if is_actor(record):
        from buckler.readers.foundry import read_actor

        return read_actor(record)
    if record.keys() >= {"baseHitPoints", "classes"}:
        from buckler.readers.characters.beyond import read_character

        return read_character(record)
    if record.keys() >= {"serverMessage", "errorCode"}:
        raise BucklerError("D&D Beyond refused to give this character. Make it public there, and save its JSON again.")
    return next(filter(None, (_reader(edition).read_record(record) for edition in _EDITIONS)), None)


def read_text(text: str) -> Reading:
    from buckler.readers.unread import unread_blocks

    reading = Reading()
    for edition in _EDITIONS[:-1]:
        reading.extend(_reader(edition).read_text(text))
    reading.extend(_reader(_EDITIONS[-1]).read_text(text, reading.claimed))  # its layouts are the loosest
    reading.refused += unread_blocks(text, reading.claimed)
    reading.refused.sort(key=lambda refusal: refusal.line or 0)
    return reading
