"""Finding old-school blocks in text."""

import re
from collections.abc import Container
from functools import partial

from buckler.creatures import Creature
from buckler.readers.labelled.blocks import Block, find_blocks
from buckler.readers.labelled.labels import THIRD_EDITION, check_lengths
from buckler.readers.labelled.notes import UNNAMED, name_above, tidy_name
from buckler.readers.lines import plain_lines
from buckler.readers.old_school.fields import creature_from
from buckler.readers.old_school.labels import LABELS
from buckler.readers.old_school.sentences import sentence_blocks
from buckler.readers.phrases import DICE
from buckler.readers.reading import Reading
from buckler.words import split_outside

_FIFTH_EDITION = re.compile(
    r"(?:weapon|spell) attack|attack roll:|\b(?:challenge|cr):? \d|proficiency|passive perception|\bspeed:? \d+ ?ft"
    r"|hit points:? \d+ \(\d+d|\bhp:? \d+ \(\d+d|\binit(?:iative)?:? [+-]\d+ \(",
    re.I,
)
_ONLY_OLD = frozenset({"thac0", "morale", "challenge", "appearing", "frequency", "aac"})
_OLD_MARKS = re.compile(r"# ?at|\d ?\[[+-]?\d+\]|\bmv\b|save as|no\. of attacks|\b(?:sv|save):? [a-z]{1,2} ?\d", re.I)
_GRADE = re.compile(r"lesser|intermediate|greater|small|medium|large|giant|normal|young|adult|old|huge|common", re.I)
_NOT_ITS_NAME = re.compile(
    r"(?:Tiny|Small|Medium|Large|Huge) (?:Humanoid|Animal|Undead|Monster|\w+-\w*-?Sentient|\w+-\w+ Intell)"
    r"|(?:Lawful|Neutral|Chaotic)\W*$"
)
_UNLABELLED = {
    "attacks": rf"\[?(?:\d+ ?x? ?)?[A-Za-z][A-Za-z ]+(?:\({DICE}[^()]*\)(?:\]?(?: or |, ).*)?| {DICE})",
    "saves": r"(?:[FCMTDEH]|MU)\d\d?|NM",
}
_SINGLE = ("hd", "hp", "thac0", "bonus", "morale", "size", "saves")
_GRADED = r"[+-]?\d[\dd+-]*(?: ?\[[+-]?\d+\])?"


def read_text(text: str, claimed: Container[int] = ()) -> Reading:
    """Every old-school block in a paste, but for those on lines that another edition has claimed."""
    reading = Reading()
    lines = plain_lines(text)
    blocks = list(sentence_blocks(lines))
    taken = {number for block in blocks for number in block.lines}
    blocks += find_blocks([line for line in lines if line.number not in taken], LABELS, _is_old_school)
    for block in sorted((block for block in blocks if block.line not in claimed), key=lambda block: block.line):
        name = _name(block)
        reading.claimed.update(block.lines)
        reading.take(name, block.line, block.source or block.text, partial(_read, name, block))
    return reading


def _is_old_school(block: Block) -> bool:
    fields = block.fields
    if (_FIFTH_EDITION.search(block.text) and "thac0" not in fields) or THIRD_EDITION.search(block.text):
        return False
    marked = bool(_ONLY_OLD.intersection(fields) or _OLD_MARKS.search(block.text))
    has_ac, dice = "ac" in fields or "aac" in fields, fields.get("hd", "")
    if has_ac and dice[:1].isdigit() and not re.match(r"\d+ ?d\d+(?! ?h)", dice):
        return len(fields) > 2 or not block.lead.endswith(" ") or block.lead.rstrip().endswith(":")
    descending = has_ac and bool(re.match(r"-?\d\b", fields.get("ac", ""))) and "hp" in fields and "damage" in fields
    return descending or (marked and len(fields) > (2 if has_ac and ("hp" in fields or dice) else 3))


def _name(block: Block) -> str:
    name = tidy_name(block.lead)
    if _GRADE.fullmatch(name) and block.heading:
        return f"{tidy_name(block.heading)}, {name}"
    above = [line for line in block.above if line.heading or not _NOT_ITS_NAME.match(line.text)] or block.above
    return name or tidy_name(name_above(above) or block.heading) or UNNAMED


def _read(name: str, block: Block) -> list[Creature]:
    check_lengths(block.fields)
    notes = [note for note in block.notes if not note.section]
    family = block.family.lower().removesuffix("s")
    if family and (family in name.lower() or family == "lycanthrope"):
        notes += [note for note in block.family_notes if note.title]
    if _GRADE.fullmatch(tidy_name(block.lead)):
        notes = block.section_notes + notes
    notes = [note for note in notes if not note.text.startswith("AC ")]
    fields = _with_labels(block.fields) | {"lead": block.lead[-200:]}
    kinds = _side_by_side(fields, block) or [(name + suffix, grade) for suffix, grade in _grades(fields)]
    return [creature_from(*kind, notes) for kind in kinds]


def _with_labels(fields: dict[str, str]) -> dict[str, str]:
    """The shortest lines leave the labels off their attacks and saves: `HD3,2xtalon(1d8),MV120',F2`."""
    labelled = dict(fields)
    for key in fields.keys() & {"ac", "hd", "hp", "thac0", "bonus", "move", "morale"}:
        first, *others = split_outside(fields[key], "[,;]") or [""]
        for label, pattern in _UNLABELLED.items():
            if (
                label not in fields
                and (label == "attacks" or "hd" in fields)
                and (found := [part for part in others if re.fullmatch(pattern, part)])
            ):
                others = [part for part in others if part not in found]
                labelled |= {label: ", ".join(found), key: ", ".join([first, *others])}
    return labelled


def _side_by_side(fields: dict[str, str], block: Block) -> list[tuple[str, dict[str, str]]]:
    """Kinds in columns with only spaces between them, if each figure plainly comes once for each heading."""
    heads = block.above[0].text.title().split() if len(block.above) > 1 else []
    joints = dict.fromkeys(["attacks", "missiles"], r"(?<=\)) (?=\d)") | {"ac": r"(?<=\]) "}
    cells = {key: re.split(joints.get(key, " "), fields[key]) for key in fields.keys() & {*joints, *_SINGLE}}
    if len(heads) < 2 or "damage" in fields or "ac" not in cells or {*map(len, cells.values())} != {len(heads)}:
        return []
    family = tidy_name(block.above[1].text)
    return [(f"{family}, {head}", fields | {key: cells[key][at] for key in cells}) for at, head in enumerate(heads)]


def _grades(fields: dict[str, str]) -> list[tuple[str, dict[str, str]]]:
    """A block with `HD 8 / 12 / 16` is three creatures."""
    found = re.match(r"\d[\d+-]*(?: ?/ ?\d[\d+-]*){1,9}", fields.get("hd", ""))
    if not found or re.fullmatch(r"1/[2348](?:[+-]\d)?", found[0]):
        return [("", fields)]
    dice = [count.strip() for count in found[0].split("/")]
    alike = re.compile(rf"(?<![\d/]){_GRADED}(?: ?/ ?{_GRADED}){{{len(dice) - 1}}}(?! ?/|\d)")

    def choose(place: int, choices: re.Match[str]) -> str:
        return choices[0].split("/")[place].strip()

    graded = {"hd", "hp", "ac", "thac0", "saves", "morale", "bonus"} | ({"attacks"} - {*fields.keys() & {"damage"}})
    if "damage" in fields and re.match(r"1\b", fields.get("attacks", "")):
        graded.add("damage")
    return [
        (f" ({count} HD)", fields | {key: alike.sub(partial(choose, place), fields[key]) for key in graded & {*fields}})
        for place, count in enumerate(dice)
    ]
