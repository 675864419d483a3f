"""A creature's text for the board, in pieces, with the dice that each piece would roll."""

import re

from buckler.creatures import Creature
from buckler.dice import parse_dice
from buckler.errors import BucklerError
from buckler.library.statblock import heading, stat_block
from buckler.table.view_types import Passage, StatText

_LEFT_OUT = ("Hit points", "Inferred", "Its text", "Source")
_WITH_BONUSES = ("Each round", "Or", "Saves", "Forms")  # where any bonus is one to a d20
_DICE = r"(?<![\w.])[0-9]*d[0-9]+(?: ?[-+−–] ?[0-9]+(?:d[0-9]+)?)*(?!\w)"
_TO_HIT = r"(?<![\w)])[-+−–][0-9]+(?= (?:to hit|melee|ranged))"
_BONUS = r"(?<=[a-z)] )[-+][0-9]+(?=[,;]|$)"


def _passage(label: str, about: str, text: str, bonuses: bool = False) -> Passage:
    parts = re.split(f"({_DICE}|{_BONUS if bonuses else _TO_HIT})", text)
    pieces = [(words, _dice_in(words) if place % 2 else "") for place, words in enumerate(parts) if words]
    return {"label": label, "about": about, "pieces": pieces}


def _dice_in(words: str) -> str:
    try:
        return str(parse_dice(words if "d" in words else f"d20{words}"))
    except BucklerError:
        return ""


def stat_text(creature: Creature) -> StatText:
    """Its source's own words, and then what Buckler makes of it."""
    own = [_passage(name, name, words) for name, words in creature.text.items()]
    read, section = [], ""
    for label, text in stat_block(creature):
        if (section := label or section) not in _LEFT_OUT:
            named = re.match(r"(?:[0-9]+ x )?(.{1,60}?)(?: [-+(]|:)", text)
            about = named[1] if named and section != "Saves" else section.lower()
            rolled_high = section in _WITH_BONUSES and not (section == "Saves" and creature.edition == "old-school")
            read.append(_passage(label, about, text, rolled_high))
    return {"heading": heading(creature), "own": own, "read": read}
