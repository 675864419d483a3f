"""The one error that bad input raises, and the wording that such errors share."""

from collections.abc import Iterable
from difflib import get_close_matches


class BucklerError(ValueError):
    """Bad input. The message is for the user: what is wrong, where, and what to do."""


def did_you_mean(word: str, known: Iterable[str]) -> str:
    """A sentence to append to an error: the nearest names, or all of them when they are few."""
    names = list(dict.fromkeys(known))
    near = get_close_matches(word[:80].lower(), names, n=3, cutoff=0.6)
    if near:
        return f" Did you mean {' or '.join(repr(name) for name in near)}?"
    return f" Choose from: {', '.join(names)}." if 0 < len(names) <= 20 else ""


def quoted(value: object) -> str:
    """A user's value, short and harmless enough to put in a message."""
    text = repr(value)
    return text if len(text) <= 60 else f"{text[:56]}...{text[-1]}"
