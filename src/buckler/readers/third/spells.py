"""A 3.5 caster's prepared spells and spell-like abilities."""

import re
from collections.abc import Iterator, Mapping, Sequence

from buckler.creatures.editions import ability_modifier
from buckler.readers.draft import Draft
from buckler.readers.labelled.notes import Note
from buckler.words import bare_name, folded, split_outside

_HOW_OFTEN = re.compile(r"\b(?:at will|constant|(\d)/(?:day|week))(?: each)? ?[-:] ?", re.I)
_LEVEL = re.compile(r"(?<![\w/+])(\d)(?:st|nd|rd|th)?(?: level)?(?: \((?:(\d+)/day|at will)\))? ?[-:] ?(?!level)", re.I)
_CASTER_LEVEL = re.compile(r"(?:caster level|\bCL) (\d\d?)|\b(\d\d?)(?:st|nd|rd|th)- ?level", re.I)


def read_spells(draft: Draft, fields: Mapping[str, str], notes: Sequence[Note]) -> set[str]:
    """Give back the names of the abilities that this has dealt with."""
    done: set[str] = set()
    listed = " ".join(fields.get(key, "") for key in ("special attacks", "qualities")).lower()
    for note in notes:
        title = note.title.lower()
        prepared = re.search("spells (?:prepared|known)", f"{title} {note.text.lower()}")
        if note.section == "family" or (note.section and not re.search("spell|psionic", listed)):
            continue
        if (whose := re.match(r"\((\w+) \w+ only\)", note.text.lower())) and whose[1] not in folded(
            draft.fields["name"]
        ):
            continue
        if prepared and "spells" not in done and _read_prepared(draft, note.text):
            done.add("spells")
        elif title in ("spell-like abilities", "psionics") and "innate_spells" not in draft.fields:
            done |= {title.replace("-", " ")} if _read_innate(draft, note.text) else set()
        elif title != "spells":
            continue
        if (level := _CASTER_LEVEL.search(note.text)) and ("caster_level" not in draft.fields or "-like" not in title):
            draft.fields["caster_level"] = int(level[1] or level[2])
    if "innate_spells" in draft.fields and "spell_dc" not in draft.fields:
        draft.fields["spell_dc"] = 10 + ability_modifier(draft.fields.get("cha", 10), "3.5")
        draft.infer("spell_dc", "10 + CHA, as for any spell-like ability")
    return done | {*map(bare_name, draft.fields.get("innate_spells", ()))}


def _lists(pattern: re.Pattern[str], text: str) -> Iterator[tuple[re.Match[str], list[tuple[str, str]]]]:
    """Each heading of a list, with its spells and whatever is in brackets after them."""
    marks = list(pattern.finditer(text))
    for mark, stop in zip(marks, [*(mark.start() for mark in marks[1:]), len(text)], strict=False):
        sentence = split_outside(text[mark.end() : stop].lower(), r"\.(?: |$)|;|caster level")[:1]
        spells: list[tuple[str, str]] = []
        for entry in split_outside("".join(sentence), ","):
            name, _, aside = re.sub("^and |[†‡]", "", entry).partition("(")
            if name.strip() in ("greater", "lesser", "mass") and spells:  # "charm monster, mass"
                spells[-1] = (f"{name.strip()} {spells[-1][0]}", aside)
            elif re.fullmatch(r"[a-z][a-z' /-]{1,45}", name.strip()):
                spells.append((name.strip(), aside))
        yield mark, spells


def _read_innate(draft: Draft, text: str) -> bool:
    listed = ((name, aside, int(mark[1] or 0)) for mark, names in _lists(_HOW_OFTEN, text) for name, aside in names)
    spells = {name + " (self only)" * aside.startswith("self only"): uses for name, aside, uses in listed}
    if spells:
        draft.fields["innate_spells"] = spells
    return bool(spells)


def _read_prepared(draft: Draft, text: str) -> bool:
    slots = [0] * 10
    for mark, spells in _lists(_LEVEL, text):
        level = int(mark[1])
        draft.add("spells", *(name for name, _ in spells))
        copies = (re.match(r"\d\b", aside) for _, aside in spells)
        slots[level] = int(mark[2] or sum(int(found[0]) if found else 1 for found in copies))
        for _, aside in spells:
            if dc := re.search(r"dc (\d+)", aside):
                draft.fields.setdefault("spell_dc", max(0, int(dc[1]) - level))
    if stated := re.search(r"\((\d+(?:/\d+(?:\+1)?){1,9})", text):
        slots = [sum(map(int, count.split("+"))) for count in stated[1].split("/")]
    if dc := re.search(r"DC (\d+) ?\+ ?spell level", text):
        draft.fields["spell_dc"] = int(dc[1])
    while slots and not slots[-1]:
        slots.pop()
    draft.fields["slots"] = slots[1:]
    return bool(draft.fields.get("spells"))
