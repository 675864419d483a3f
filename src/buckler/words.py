"""Names and numbers as people type them."""

import re
from functools import lru_cache

_DASHES = str.maketrans(dict.fromkeys("‐‑‒–—―−﹣－", "-"))
_CONTROLS = re.compile(r"\x1b\[[0-9;]*m|[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def plain_dashes(text: str) -> str:
    return text.translate(_DASHES)


def one_line(text: str) -> str:
    """Text with nothing in it that a terminal would obey."""
    return " ".join(_CONTROLS.sub(" ", text).split())


@lru_cache(maxsize=4096)
def folded(text: str) -> str:
    """The form in which names are compared: `Chain_Mail` and `chain-mail` are `chain mail`."""
    return " ".join(re.sub(r"[-_]", " ", plain_dashes(text)).casefold().split())


def file_stem(name: str) -> str:
    """A name as part of a file's, on any system: `Tomb: part 2` is `Tomb-part-2`."""
    return re.sub(r"\W+", "-", name)[:50].strip("-") or "unnamed"


def counted(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def bare_name(name: str) -> str:
    """An ability's name without `(Recharge 5-6)` and the like."""
    return name.partition("(")[0].strip(" .:") or name


def split_outside(text: str, separator: str) -> list[str]:
    """Split at a pattern, but not inside brackets. A stray closing one counts for nothing, and no part is empty."""
    parts, start, depth = [], 0, 0
    for found in re.finditer(rf"([(\[])|([)\]])|{separator}", text):
        if found[1] or found[2]:
            depth = depth + 1 if found[1] else max(0, depth - 1)
        elif not depth:
            parts.append(text[start : found.start()])
            start = found.end()
    return [part.strip(" ,;") for part in (*parts, text[start:]) if part.strip(" ,;")]


def percent(share: float) -> str:
    """A share, never rounded to an impossible-looking 0% or 100%."""
    if 0 < share < 0.0005:
        return "<0.1%"
    return ">99.9%" if 0.9995 <= share < 1 else f"{share:.1%}"
