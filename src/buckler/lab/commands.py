"""Commands as a user would type them."""

import os
import re
import shlex
import subprocess
from collections.abc import Iterable, Mapping, Sequence
from typing import Any


def typed(words: Iterable[object]) -> str:
    """Double quotes suit every shell, so they are used unless a word holds something that one would expand."""
    return " ".join(["buckler", *(_quoted(str(word)) for word in words)])


def _quoted(word: str) -> str:
    if re.fullmatch(r"[\w.=/+:-]+", word):
        return word
    if re.fullmatch(r"[\w.=/+:, '()-]*", word):
        return f'"{word}"'
    return subprocess.list2cmdline([word]) if os.name == "nt" else shlex.quote(word)


def repeated(option: str, values: Iterable[object]) -> list[str]:
    return [word for value in values for word in (option, str(value))]


def rules_words(rules: Sequence[str], settings: Mapping[str, Any], edition: str) -> list[str]:
    pairs = (
        f"{key}={','.join(value) if isinstance(value, list | tuple) else value}" for key, value in settings.items()
    )
    return [*repeated("--rules", rules), *repeated("--set", pairs), *(["--edition", edition] * (edition != "5e"))]
