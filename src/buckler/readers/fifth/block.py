"""The stat block that every 5e format is first turned into, and the creature that it describes."""

import re
from dataclasses import dataclass, field

from buckler import limits
from buckler.creatures import Creature
from buckler.creatures.terms import ABILITIES
from buckler.errors import BucklerError, quoted
from buckler.readers.check import checked
from buckler.readers.draft import Passage
from buckler.readers.fifth.abilities import read_entries
from buckler.readers.fifth.defences import read_armor, read_harms, read_hit_points
from buckler.readers.fifth.draft import Draft, Entry
from buckler.readers.fifth.homebrew import as_printed
from buckler.readers.fifth.names import is_multiattack
from buckler.readers.fifth.prose import SIZE
from buckler.readers.markup import plain
from buckler.readers.phrases import clipped
from buckler.readers.values import Record

MOST_ENTRIES = 200
_WORDING_OF_2024 = re.compile(r"(?i)\b(?:melee|ranged) attack roll:|saving throw: ?dc|\btrigger:.* response\b|; pb \+")


@dataclass
class Block:
    """A stat block's lines as a book prints them, without their labels. Markdown may be left in."""

    name: str
    ac: str = ""  # "15 (leather armor, shield)"
    hp: str = ""  # "7 (2d6)"
    abilities: dict[str, int] = field(default_factory=dict)  # scores, by "str" to "cha"
    from_modifiers: bool = False  # the block gave no scores
    saves: dict[str, int] = field(default_factory=dict)  # whole bonuses, by the same keys
    size: str = ""
    type: str = ""
    challenge: str = ""  # "1/4", "0.25" or "1/4 (50 XP)"
    initiative: int | None = None
    resistances: str = ""
    immunities: str = ""  # to damage, to conditions or to both
    vulnerabilities: str = ""
    gear: str = ""
    entries: list[Entry] = field(default_factory=list)
    legendary_actions: int | None = None  # a round
    source: str = ""
    edition: str = ""  # "5e" or "2024". Left out: as it is worded
    asides: dict[str, str] = field(default_factory=dict)  # "Speed", "Senses", "Description" and so on
    inferred: dict[str, str] = field(default_factory=dict)
    strays: list[str] = field(default_factory=list)  # lines of it that have no known place


def creature_from(block: Block, record: Record | None = None) -> Creature:
    """Read a block's prose. Raises a `BucklerError` that starts with the creature's name if it cannot."""
    name = clipped(plain(block.name[: limits.TEXT]), limits.NAME)
    if not name:
        raise BucklerError("name: this is required. Give the creature a name.")
    try:
        return checked(_filled_in(block, name), record)
    except BucklerError as error:
        raise BucklerError(f"{name}: {error}") from None


def _filled_in(block: Block, name: str) -> Draft:
    if len(block.entries) > MOST_ENTRIES:
        raise BucklerError(f"it has too many traits and actions: the limit is {MOST_ENTRIES}.")
    entries = [Entry(e.kind, _line(e.name).strip(" .:") or "unnamed", _line(e.text)) for e in block.entries]
    draft = Draft(name)
    if block.edition or any(_WORDING_OF_2024.search(text) for text in (block.challenge, *(e.text for e in entries))):
        draft.fields["edition"] = block.edition or "2024"
    draft.fields["source"] = clipped(_line(block.source)) or None
    draft.passages = _passages(block, entries)
    for key, why in block.inferred.items():
        draft.infer(key, why)
    entries = as_printed(entries)
    _read_scores(block, draft)
    size = re.search(rf"\b(?:{SIZE})\b", _line(block.size).lower())
    draft.fields["size"] = size[0] if size else None
    draft.fields["type"] = clipped(_line(block.type).lower()) or None
    draft.fields["challenge"] = _challenge(_line(block.challenge))
    read_hit_points(_line(block.hp).lower(), draft)
    read_armor(_line(block.ac).lower(), _line(block.gear).lower(), entries, draft)
    for key, text in (
        ("resist", block.resistances),
        ("immune", block.immunities),
        ("vulnerable", block.vulnerabilities),
    ):
        read_harms(key, _line(text).lower(), draft)
    read_entries(entries, block.legendary_actions, draft)
    return draft


def _passages(block: Block, entries: list[Entry]) -> list[Passage]:
    return [
        Passage("figure", "Armor Class", _line(block.ac)),
        Passage("figure", "Hit Points", _line(block.hp)),
        Passage("figure", "Challenge", _line(block.challenge), fills="challenge"),
        *(Passage("note" if label == "Description" else "list", label, text) for label, text in block.asides.items()),
        *(Passage("stray", "Unread", text) for text in block.strays),
        *(Passage("stray", "Unread", f"{e.name} {e.text}") for e in entries if _is_a_field(e)),
        *(Passage("routine", e.name, e.text) for e in entries if is_multiattack(e)),
        *(Passage("ability", e.name, e.text, e.kind) for e in entries),
    ]


def _is_a_field(entry: Entry) -> bool:
    """A line of figures that was taken for a trait, as are all those below a label that is not known."""
    return (
        entry.kind == "trait"
        and bool(
            re.match(r"(?i)(?:\w+ )?(?:throws|resistances|immunities|vulnerabilities|senses|challenge)$", entry.name)
        )
        and not entry.text.endswith(".")
    )


def _line(text: str) -> str:
    if len(text) > limits.TEXT:
        raise BucklerError(f"{quoted(text)} is too long: the limit is {limits.TEXT:,} characters.")
    return plain(text) if text else ""


def _read_scores(block: Block, draft: Draft) -> None:
    for ability in ABILITIES:
        score = block.abilities.get(ability)
        if score is None:
            draft.infer(ability, "not given, so 10")
        elif block.from_modifiers:
            draft.infer(ability, f"from its modifier of {(score - 10) // 2:+}")
        draft.fields[ability] = 10 if score is None else score
    # The 2024 layout prints all six saves, and most are only the modifier.
    trained = (a for a in ABILITIES if a in block.saves and block.saves[a] != (draft.fields[a] - 10) // 2)
    draft.fields["saves"] = {ability: block.saves[ability] for ability in trained}
    if block.initiative != (draft.fields["dex"] - 10) // 2:
        draft.fields["initiative"] = block.initiative


def _challenge(text: str) -> str | None:
    found = re.match(r"(?:cr ?)?(\d{1,2} ?/ ?\d{1,2}|\d{0,3}\.\d+|\d{1,3})", text.lower().replace("0,", "0."))
    return found[1].replace(" ", "") if found else None
