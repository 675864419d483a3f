"""TOML, JSON and YAML: finding the creatures' records in a document, and telling ours from other tools'."""

import re
from collections.abc import Callable, Iterator, Mapping
from difflib import get_close_matches
from functools import lru_cache, partial
from itertools import islice
from typing import Any

from buckler.creatures import Creature
from buckler.errors import BucklerError, quoted
from buckler.files import as_document
from buckler.readers import foreign
from buckler.readers.reading import CREATURES, Reading
from buckler.schema import key_of
from buckler.words import one_line

OWN_KEYS = {
    key: field.alias or name for name, field in Creature.all_fields().items() for key in (name, field.alias) if key
}
_CONTAINERS = ("creature", "creatures", "monster", "monsters", "results", "data", "npcs", "party", "combatants")
_ONLY_OURS = {"descending_ac", *Creature.added_keys(), "not_modelled", "inferred", "can_parry", "hp_dice"}
_VITAL = {"hp", "ac", "hit_points", "hit_dice", "armor_class", "hitpoints", "armorclass", "hd", "stats", "_copy"}
_NEVER_OURS = {"_copy", "extends", "monster", "layout", "baseHitPoints", "serverMessage"}
_PROSE = {"desc", "description", "entries", "Content"}


def read_document(document: Any, where: str, own: bool = False, line: int | None = None) -> Reading:
    """With `own`, every record is held to Buckler's format."""
    reading = Reading()
    check_count(len(document) if isinstance(document, list) else 1, where)
    records = list(islice(_records(document, own), CREATURES + 1))
    check_count(len(records), where)
    in_full = _with_copies_applied(records)
    for number, record in enumerate(records, 1):
        reading.take(
            _name_of(record) or f"creature {number}", line, record, partial(_read, record, in_full, own, reading)
        )
    return reading


def _read(record: Any, in_full: Callable[[Any], Any], own: bool, reading: Reading) -> list[Creature]:
    try:
        record = in_full(record)
        if own or not isinstance(record, Mapping) or _is_ours(record):
            reading.own = True
        elif found := foreign.read_record(record):
            return [found]
        elif "layout" in record:
            raise BucklerError(f"its layout {quoted(record['layout'])} is not known. Paste its stat block as text.")
        elif not _is_creature(record):
            return []
        return [Creature.read(record)]  # if it is nobody's, our reader names what is wrong
    except BucklerError:
        raise
    except (LookupError, TypeError, AttributeError, ValueError, ArithmeticError) as error:
        # Another tool's record may hold anything under any key.
        raise BucklerError(f"a value is not of the kind that its format calls for ({quoted(str(error))}).") from None


def check_count(records: int, where: str) -> None:
    if records > CREATURES:
        raise BucklerError(f"{where} holds too many records: the limit is {CREATURES:,}. Split it.")


def _with_copies_applied(records: list[Any]) -> Callable[[Any], Any]:
    if not any(isinstance(record, Mapping) and "_copy" in record for record in records):
        return lambda record: record
    from buckler.readers.fifth.copies import Originals

    originals = Originals(records)
    return lambda record: originals.applied(record) if isinstance(record, Mapping) else record


def _name_of(record: Any) -> str:
    name = record.get("name") or record.get("Name") if isinstance(record, Mapping) else None
    return one_line(name)[:80] if isinstance(name, str) else ""


@lru_cache(maxsize=4096)
def _key(word: Any) -> str:
    return key_of(word)


def _is_creature(record: Mapping[Any, Any]) -> bool:
    return foreign.is_actor(record) or any(word in _VITAL or _key(word) in _VITAL for word in record)


def _records(document: Any, own: bool) -> Iterator[Any]:
    if isinstance(document, list):
        for item in document:
            if item not in ({}, []):
                yield from _records(item, own)
    elif not isinstance(document, Mapping) or _is_creature(document):
        yield from [document] * (document is not None)
    elif isinstance(document.get("fields"), Mapping):  # a Django fixture
        yield document["fields"]
    elif inside := [word for word, value in document.items() if _key(word) in _CONTAINERS and _holds_records(value)]:
        for word in inside:
            yield from _records(document[word], own)
        if own and (rest := {word: value for word, value in document.items() if word not in inside}):
            yield rest  # such as a misspelt [[creature]], which must not vanish
    elif not own and (filed := list(_filed(document))):
        yield from filed
    elif document:
        yield document


def _holds_records(value: Any) -> bool:
    return isinstance(value, Mapping) or (isinstance(value, list) and not any(isinstance(v, str) for v in value))


def _filed(document: Mapping[Any, Any]) -> Iterator[Any]:
    """Records filed under their names or ids, as in Improved Initiative's exports, which hold some as JSON text."""
    for word, value in document.items():
        if isinstance(value, str) and value.startswith("{") and re.search(r"(?:Creatures|Characters)\.", str(word)):
            value = as_document(value, "JSON", quoted(word))
        if isinstance(value, Mapping) and isinstance(value.get("StatBlock"), Mapping):
            value = value["StatBlock"]
        if isinstance(value, Mapping) and _is_creature(value):
            yield value if _name_of(value) else {"name": str(word), **value}
        elif isinstance(value, list):
            yield from (item for item in value if isinstance(item, Mapping) and _is_creature(item))


def _is_ours(record: Mapping[Any, Any]) -> bool:
    """Whether it is meant as Buckler's format, even if misspelt: a foreign reader would drop the slip in silence."""
    keys = {_key(word) for word in record}
    entries = [e for value in record.values() if isinstance(value, list) for e in value[:3] if isinstance(e, Mapping)]
    if any(_PROSE & entry.keys() for entry in entries) or record.keys() & _NEVER_OURS or foreign.is_actor(record):
        return False
    if any(isinstance(value, Mapping) for word, value in record.items() if _key(word) in ("hp", "ac")):
        return False
    if keys & _ONLY_OURS or any({"bonus", "damage"} <= entry.keys() for entry in entries):
        return True
    strange = [key for key in keys - OWN_KEYS.keys() if not _is_slip(key)]
    return "stats" not in keys and len(strange) < 3 and bool(keys & OWN_KEYS.keys())


@lru_cache(maxsize=4096)
def _is_slip(key: str) -> bool:
    return bool(get_close_matches(key[:80], OWN_KEYS, n=1, cutoff=0.8))
