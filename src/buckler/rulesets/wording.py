"""Settings as a player would say them."""

from collections.abc import Mapping
from typing import Any


def _setting(key: str, value: Any) -> str:
    if isinstance(value, dict):
        return f"its own {key} table"
    if isinstance(value, bool):
        return f"{key} {'on' if value else 'off'}"
    if key.endswith("_percent"):
        return f"{key.removesuffix('_percent')} at {value}%"
    if key.endswith("_bonus") and isinstance(value, int):
        return f"{key.removesuffix('_bonus')} {value:+}"
    return f"{key} = {' + '.join(value) or 'none' if isinstance(value, list | tuple) else value}"


def settings_in_words(changes: Mapping[str, Any], most: int = 8) -> str:
    words = [_setting(*change).replace("_", " ") for change in changes.items()]
    return ", ".join(words[:most]) + f" and {len(words) - most} more" * (len(words) > most)
