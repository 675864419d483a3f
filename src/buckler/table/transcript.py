"""The log as Markdown."""

import re
from collections.abc import Iterable

from buckler.play.log import HEADING, OPENING
from buckler.table.scene import Line


def _inert(text: str) -> str:
    """Text that Markdown shows as it is, even at the start of a line."""
    text = re.sub(r"[\\`*_<>&|~$]|\](?=[(:\[])|#(?!\d)", r"\\\g<0>", text)
    return re.sub(r"^(\d*)([-+.)])", r"\1\\\2", text)


def as_markdown(title: str, lines: Iterable[Line]) -> str:
    parts, nested = [f"# {_inert(title)}\n"], False
    for line in lines:
        text = _inert(line.text + (f": {line.arithmetic}" if line.arithmetic else ""))
        if line.depth == HEADING:
            parts.append(f"\n{'###' if text.startswith('Round') else '##'} {text}\n")
        else:
            parts.append(f"{'  ' * (nested and line.depth != OPENING)}- {text}")
        nested = line.depth != HEADING and (nested or line.depth == OPENING)
    return re.sub(r"\n{3,}", "\n\n", "\n".join(parts)).rstrip() + "\n"
