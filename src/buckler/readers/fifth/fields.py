"""Values of other tools' records, which may be missing or of any type, as a block's text and numbers."""

import re
from collections.abc import Iterable, Mapping
from typing import Any

from buckler.creatures.terms import ABILITIES
from buckler.errors import BucklerError, quoted
from buckler.readers.fifth.draft import Entry, Kind
from buckler.readers.fifth.prose import ABILITY
from buckler.readers.phrases import number
from buckler.readers.values import list_of, text_of
from buckler.words import plain_dashes


def whole(value: Any, what: str) -> int | None:
    """`14`, `"+5"` or `"14 (+2)"` as a number, and a blank or a dash as None."""
    text = plain_dashes(text_of(value)).strip()
    if not text.strip("-"):
        return None
    if found := re.match(r"([+-]?) ?([0-9]{1,4})(?![0-9])", text):
        return int(found[1] + found[2])
    raise BucklerError(f"{what}: should be a whole number, not {quoted(value)}.")


def by_ability(pairs: Iterable[tuple[Any, Any]]) -> dict[str, int]:
    """Numbers by `str` to `cha`, from keys in any spelling. Other keys are passed over."""
    known = ((str(key).strip().lower()[:3], value) for key, value in pairs)
    numbers = ((key, whole(value, key)) for key, value in known if key in ABILITIES)
    return {key: number for key, number in numbers if number is not None}


def saves_in(text: str) -> dict[str, int]:
    """`Dex +5, Con +10`"""
    return by_ability(re.findall(rf"\b({ABILITY})\b\.?:? ?([+-]? ?\d+)", plain_dashes(text).lower()))


def with_notes(value: Any, notes: Any) -> str:
    """`15` and `leather armor` as `15 (leather armor)`."""
    first, second = text_of(value).strip(), text_of(notes).strip()
    return f"{first} {second if second.startswith('(') else f'({second})'}".strip() if second else first


def legendary_count(text: str) -> int | None:
    found = re.search(r"take (\d{1,2}|one|two|three|four|five) legendary|action uses: ?(\d{1,2})", text.lower())
    if not found:
        return None
    return number(found[1] or found[2])


def entries_of(kind: Kind, items: Any, name: str = "name", text: str = "desc") -> list[Entry]:
    """Entries from tables with a name and a text, or from `[name, text]` pairs."""
    entries = []
    for item in list_of(items):
        if isinstance(item, list) and len(item) == 2:
            item = {name: item[0], text: item[1]}
        if not isinstance(item, Mapping):
            raise BucklerError(f"{kind}: {quoted(item)} should have a {name} and a {text}.")
        entries.append(Entry(kind, text_of(item.get(name)), text_of(item.get(text), " ")))
    return entries
