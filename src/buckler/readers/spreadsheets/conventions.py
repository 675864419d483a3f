"""What a list as a whole says about its rows: the edition, which way AC runs, and scores or modifiers."""

import re
from dataclasses import dataclass
from typing import TYPE_CHECKING

from buckler.creatures.terms import ABILITIES, EditionName
from buckler.readers.spreadsheets import cells
from buckler.words import folded

if TYPE_CHECKING:
    from buckler.readers.spreadsheets.row import Row

_SIGNS: dict[EditionName, str] = {
    "3.5": r"\b(fort|fortitude|reflex|bab|base attack|touch|flat ?footed|full attack|grapple)\b",
    "old-school": r"\b(thac ?[0o]|morale|ml|[ad]ac|(a|de)scending|save as|no\W* appearing|treasure type)\b",
    "5e": r"\b(cr|challenge|proficiency|passive|actions|(str|dex|con|int|wis|cha) save)\b",
}
_OLD_CLASSES = ("magic user", "mu", "thief", "elf", "dwarf", "halfling")


@dataclass(frozen=True)
class Conventions:
    edition: EditionName
    why: str  # blank when nothing pointed to it
    descending: bool | None  # for an old-school row's plain AC; None when the column could run either way
    modifiers: bool  # the ability columns hold modifiers


def conventions_of(rows: "list[Row]", header: list[str]) -> Conventions:
    rows = [row for row in rows if not row.unclear]
    plain = [row for row in rows if "ac" in row.cells and "descending_ac" not in row.cells and row.may_be_old]
    acs = [int(found[0]) for row in plain if (found := re.match(r"[+-]?[0-9]{1,4}(?![0-9]|\s*\[)", row.ac))]
    low, high = any(ac < 10 for ac in acs), any(ac > 10 for ac in acs)
    edition, why = _edition(rows, header, only_low=low and not high)
    scores = [cells.noted(row.cells[key])[0] for row in rows for key in ABILITIES if key in row.cells]
    small = bool(scores) and all(re.fullmatch(r"[+-]?[0-5]", score) for score in scores)
    return Conventions(edition, why, None if low and high else low, small and "edition" not in rows[0].stated)


def _edition(rows: "list[Row]", header: list[str], only_low: bool) -> tuple[EditionName, str]:
    for edition, sign in _SIGNS.items():
        if title := next((title for title in header if re.search(sign, folded(title))), None):
            return edition, f"the list has a column headed {title[:40]}"
    if any("[" in row.cells.get("ac", "") for row in rows):
        return "old-school", "its AC is given both ways"
    if only_low:
        return "old-school", "no AC in the list is above 10"
    monsters = (row.cells.get("hit_dice") for row in rows if not row.is_character)
    if any(dice and not re.search(r"d[0-9]", dice.lower()) for dice in monsters):
        return "old-school", "the list counts Hit Dice and has no challenge rating"
    if any(folded(row.cells.get("class", "")) in _OLD_CLASSES for row in rows):
        return "old-school", "the list has the old games' classes"
    return "5e", ""
