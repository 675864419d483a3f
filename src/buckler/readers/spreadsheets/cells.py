"""Single cells as people type them, and as spreadsheets mangle them."""

import json
import re
from typing import Any

from buckler.errors import BucklerError, quoted
from buckler.files import as_document
from buckler.words import folded, plain_dashes

_BLANKS = {"", "na", "n/a", "#n/a", "nan", "null", "?", "\\n"}
_YES = {"yes", "y", "x", "true", "✓", "✔", "☑"}
_NO = {"no", "n", "false", "none", "☐"}
_FULL_WIDTH = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)}
_MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec"


def is_blank(text: str) -> bool:
    return len(text) < 5 and folded(text) in _BLANKS


def guarded(text: str) -> str:
    """Words that would be taken for a blank cell, such as NA, are written in quotes."""
    return f'"{text}"' if text and is_blank(text.strip('"')) else text


def unguarded(text: str) -> str:
    return text[1:-1] if len(text) > 2 and text == guarded(text[1:-1]) else text


def yes_or_no(text: str) -> bool | None:
    return True if folded(text) in _YES else False if folded(text) in _NO else None


def ranged_or_not(text: str) -> bool | None:
    return {"ranged": True, "melee": False, "1": True, "0": False}.get(folded(text), yes_or_no(text))


def number(text: str) -> str:
    """`16.0` is 16, `0,25` is 0.25 and `1,000` is 1000; anything else is left for the model to judge."""
    if not text or (text.isascii() and text.isalnum()):
        return text
    text = plain_dashes(text).strip().translate(_FULL_WIDTH)
    if re.fullmatch(r"[+-]?[0-9](\.[0-9]+)?[eE][+-][0-9]{1,2}", text):
        text = f"{float(text):f}"
    if re.fullmatch(r"[1-9][0-9]{0,2}\.[0-9]{3}", text):
        raise BucklerError(f"{quoted(text)} could be thousands or a decimal. Write it without the point.")
    if re.fullmatch(r"[1-9][0-9]{0,2}([,\s'’][0-9]{3})+", text):
        return re.sub(r"\D", "", text)
    if found := re.fullmatch(r"([+-]?)\s*([0-9]+)(?:[.,]([0-9]+))?", text):
        return f"{found[1]}{found[2]}.{found[3] or ''}".rstrip("0").rstrip(".")
    return text


def whole(text: str) -> int | None:
    text = number(text)
    return int(text) if re.fullmatch(r"[+-]?[0-9]{1,9}", text) else None


def noted(text: str) -> tuple[str, str]:
    """`16 (chain mail)` as its figure and its note. `(2)` may be an accountant's -2, so it is left to be refused."""
    if re.fullmatch(r"\([0-9]+\)", text):
        return text, ""
    figure, _, note = text.partition("(")
    return number(figure), note.strip().removesuffix(")")


def undated(text: str, between: str) -> str:
    """Spreadsheets turn `1/4` and `1-6` into dates. The smaller number came first, so they can be had back."""
    if found := re.fullmatch(r"[0-9]{4}-([0-9]{2})-([0-9]{2})(?: 00:00:00)?|([0-9]+)/([0-9]+)/[0-9]{4}", text):
        pair = [int(part) for part in found.groups() if part]
    elif (found := re.fullmatch(r"([0-9]{1,2})-([a-z]{3})|([a-z]{3})-([0-9]{1,2})", text.lower())) and (
        month := found[2] or found[3]
    ) in _MONTHS.split():
        pair = [int(found[1] or found[4]), _MONTHS.split().index(month) + 1]
    else:
        return text
    return between.join(map(str, sorted(pair)))


def is_json(text: str) -> bool:
    return bool(re.match(r'\{\s*["}]|\[\s*["{\]0-9]', text))


def data(text: str) -> Any:
    """A cell holds as JSON whatever is too intricate for a column."""
    return as_document(text, "JSON", quoted(text)) if is_json(text) else text


def text_of(value: Any, between: str = ", ") -> Any:
    """The cell that is read back as this value."""
    if isinstance(value, bool):
        return "yes" if value else "no"
    splits = {";"} if between[0] == ";" else {*",;:\n"}
    if isinstance(value, list) and all(isinstance(v, str | int) and splits.isdisjoint(str(v)) for v in value):
        plain = between.join(map(str, value))
        if not (is_blank(plain) or is_json(plain) or yes_or_no(plain) is not None or number(plain) != plain):
            return plain
    return json.dumps(value, ensure_ascii=False) if isinstance(value, list | dict) else value
