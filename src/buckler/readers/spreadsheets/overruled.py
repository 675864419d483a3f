"""Columns that lose to another that gives the same figure, so that none vanishes without a word."""

from collections.abc import Iterator

from buckler.creatures.terms import ABILITIES
from buckler.errors import quoted
from buckler.readers.spreadsheets import blocks, cells
from buckler.readers.spreadsheets.columns import Column
from buckler.words import counted

Slot = tuple[str, int]  # a key, and the attack that it belongs to

_LOSES_TO: dict[Slot, list[Slot]] = {
    ("ac", 0): [("ascending_ac", 0)],
    ("descending_ac", 0): [("ascending_ac", 0)],
    ("multiattack", 1): [("count", 1)],
    **{(f"{ability}_mod", 0): [(ability, 0)] for ability in ABILITIES},
    **{(key, 0): [("block", 0)] for key in blocks.ALWAYS_PROSE},
}


def overruled_notes(columns: dict[int, Column], header: list[str], body: list[list[str]]) -> list[str]:
    """`columns` has the better of two for one key last."""
    pairs = sorted({pair for row in body for pair in _losers(columns, row)})
    listed = ", ".join(f"{quoted(header[loser])} (by {quoted(header[winner])})" for loser, winner in pairs[:30])
    return [f"{counted(len(dict(pairs)), 'column')} overruled where another is filled in: {listed}."] * bool(pairs)


def _losers(columns: dict[int, Column], row: list[str]) -> Iterator[tuple[int, int]]:
    """The place of each cell that is not used, and of the one that is used instead."""
    used: dict[Slot, int] = {}
    for place, column in reversed(columns.items()):
        if place < len(row) and row[place] and not cells.is_blank(row[place]):
            is_ac = column.key == "armor" and cells.whole(row[place]) is not None
            winner = used.setdefault(("armor as ac" if is_ac else column.key, column.attack), place)
            if winner != place and row[place] not in (row[winner], cells.noted(row[winner])[0]):
                yield place, winner
    rivals = _LOSES_TO | {("armor as ac", 0): [("ac", 0), ("ascending_ac", 0)]}
    if all(("bonus", attack) in used for _, attack in used if attack):
        rivals |= {("thac0", 0): [("bonus", 1)], ("base_attack", 0): [("bonus", 1)]}
    for slot in used.keys() & rivals.keys():
        yield from ((used[slot], used[rival]) for rival in rivals[slot] if rival in used)
