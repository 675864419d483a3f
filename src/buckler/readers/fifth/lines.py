"""The lines of 5e text, with each label beside its value."""

import re
from collections.abc import Iterator
from dataclasses import replace

from buckler.creatures.terms import ABILITY_NAMES
from buckler.readers.fifth.draft import Kind
from buckler.readers.fifth.notes import as_block
from buckler.readers.fifth.prose import HARM, SIZE
from buckler.readers.lines import Line, plain_lines

LONGEST_LINE = 20_000

_LABELS = {
    "ac": r"armou?r ?class|ac",
    "hp": r"hit ?points|hp",
    "speed": r"speed",
    "initiative": r"initiative",
    "saves": r"saving throws|saves",
    "vulnerabilities": r"(?:damage )?vulnerabilit(?:ies|y)|vulnerable",
    "resistances": r"(?:damage )?resistances?|resistant",
    "immunities": r"(?:damage |condition )?immunit(?:ies|y)|immune",
    "gear": r"gear|equipment",
    "challenge": r"challenge(?: rating)?|cr",
    "size": r"size(?=:)",
    "type": r"(?:creature )?type(?=:)",
    **{label: f"{label}?" for label in ("skills", "senses", "languages")},
    "other": r"proficiency(?: bonus)?|habitat|treasure|source|xp|alignment",
}
FIELD = re.compile(
    rf"(?:{'|'.join(f'(?P<{key}>{label})' for key, label in _LABELS.items())})(?![a-z'])"
    r"(?: \((?:ac|hp|cr)\))?\.?[ :=]*(?:--? )?",
    re.I,
)
SECTIONS: dict[str, Kind] = {
    "traits": "trait", "special traits": "trait", "features": "trait", "special abilities": "trait",
    "actions": "action", "action": "action", "attacks": "action", "bonus actions": "bonus action",
    "bonus action": "bonus action", "reactions": "reaction", "reaction": "reaction",
    "legendary actions": "legendary", "mythic actions": "mythic", "villain actions": "mythic", "lair actions": "lair",
}  # fmt: skip
CREATURE_TYPES = (
    "aberration|beast|celestial|construct|dragon|elemental|fey|fiend|giant|humanoid|monstrosity|ooze|plant|undead|swarm"
    "|creature"
)
TYPE_LINE = re.compile(
    rf"(?P<size>{SIZE})(?: or (?:{SIZE}|smaller|larger))?,? (?P<type>[a-z][a-z ]{{1,40}}?) ?(?:[,(]|$|[\d,]+ xp$)", re.I
)
TITLE = r"[A-ZÀ-Þ+][\w'/+&!-]*(?:,? (?:[A-ZÀ-Þ0-9+][\w'/+&!-]*|of|the|and|or|in|with|to|a|an|from|on|for|by|at)){0,6}"

_PIECE = re.compile(rf".{{1,{LONGEST_LINE}}}(?:\. |$)|.{{1,{LONGEST_LINE}}}")
_IN_SQUARE_BRACKETS = re.compile(r"\[((?:recharge|\d ?/ ?|once )[^\[\]()]{1,40})\]", re.I)
_COUNTED_HEADING = re.compile(r"(legendary actions) ?\((\d)(?: ?(?:/|per) ?(?:round|turn))?\):?", re.I)
_RUN_TOGETHER = re.compile(
    r"(?<!has )(?<!with )(?<!\()\b(?:Armou?r Class|AC)\b:? \d.{0,100}?\b(?:Hit Points"
    r"|HP)\b:? \d(?:.{0,60}\b(?:Speed|STR)\b|[\dd ()+-]{0,24}$)"
)
_BREAK_BEFORE = re.compile(
    rf"[,;|]? (?=(?:Armou?r Class|AC|Hit Points|HP|Speed|Challenge|CR):? \d|(?:{SIZE.title()}) (?i:{CREATURE_TYPES})"
    r"|(?<!SAVE )(?:STR|Str):? (?:\d|DEX)|(?:Saving Throws|Skills|Senses|Languages|Gear|Proficiency Bonus) "
    r"|(?<!Damage )(?<!Condition )(?:Damage |Condition )?(?:Immunities|Resistances|Vulnerabilities) )"
    r"|(?<=[.)\d]) (?=(?:Bonus |Legendary )?(?:Actions|ACTIONS|Reactions|REACTIONS|Traits) [A-Z])"
    r"|(?:(?<=Actions)|(?<=ACTIONS)|(?<=Reactions)|(?<=Traits)) (?=[A-Z])"
    rf"|(?<=[.)\d]) (?={TITLE}(?: \([^()]{{1,50}}\))?\. [A-Z])"
)
# Words that rules turn on, which PDF text sometimes breaks in two: "att ack".
_KEY_WORDS = frozenset(
    re.findall(
        r"\w+",
        f"{HARM} {' '.join(ABILITY_NAMES)} {SIZE} attack attacks multiattack "
        "damage hit melee ranged weapon target creature"
        " saving throw succeed success successful failed failure points armor class challenge actions reach range"
        " recharge nonmagical immunities resistances grappled restrained poisoned prone frightened paralyzed minute"
        " turn turns makes half taking takes with the two three must until escape natural shield leather legendary",
    )
)


_WORD_STARTS = frozenset(word[:length] for word in _KEY_WORDS for length in range(1, len(word)))


def section(line: Line) -> Kind | None:
    """The kind of entry that it is the heading of."""
    if len(line.text) > 23 or line.text.startswith(("attacks", "action:", "reaction")):
        return None  # in lower case these end a wrapped sentence
    return SECTIONS.get(line.text.lower().rstrip(":." if line.heading or line.bold else ":"))


def lines_of(text: str) -> list[Line]:
    lines: list[Line] = []
    for line in _pieces(plain_lines(text)):
        last = lines[-1].text if lines else ""
        label = len(last) < 24 and FIELD.fullmatch(last) and not (FIELD.match(line.text) or section(line))
        if label or (last.lower() in ("bonus", "legendary") and section(line) == "action"):
            lines[-1] = replace(lines[-1], text=f"{last} {line.text}")
        else:
            lines.append(line)
    return lines


def _pieces(lines: list[Line]) -> Iterator[Line]:
    """One figure or entry to a line, however many the source has."""
    labels: tuple[str, ...] = ()
    for line in lines:
        if labels:  # a table with its labels in one row and their figures in the next
            yield from (Line(line.number, " ".join(pair)) for pair in zip(labels, line.cells, strict=False))
            labels = ()
            continue
        if len(line.cells) > 1 and all(map(FIELD.fullmatch, line.cells)):
            labels = line.cells
            continue
        text = _mended(re.sub(r"(?<=[a-z)]{2})\.(?=[A-Z][a-z ])", ". ", line.text))
        if re.fullmatch(r"(?:[A-Z] ){5,20}[A-Z]", text):  # small capitals come out of PDFs as "A C T I O N S"
            text = next((t for t in SECTIONS if t.replace(" ", "") == text.replace(" ", "").lower()), text).upper()
        text = _IN_SQUARE_BRACKETS.sub(r"(\1)", text)
        if counted := _COUNTED_HEADING.fullmatch(text):
            yield replace(line, text=counted[1], cells=())
            yield Line(line.number, f"Legendary Action Uses: {counted[2]}.")
            continue
        parts = _PIECE.findall(text) if len(text) > LONGEST_LINE else [text]
        first, *others = [piece for part in parts for piece in as_block(part) or _pulled_apart(part) if piece]
        yield line if first == line.text else replace(line, text=first, cells=())
        yield from (Line(line.number, piece) for piece in others)


def _pulled_apart(line: str) -> list[str]:
    run_together = ("HP" in line or "Hit Points" in line) and _RUN_TOGETHER.search(line)
    return _BREAK_BEFORE.split(line) if run_together else [line]


def _mended(line: str) -> str:
    words = line.split(" ")
    mended = words[:1]
    for word in words[1:]:
        if mended[-1].lower() in _WORD_STARTS and (mended[-1].lower() + word).rstrip(".,:;)") in _KEY_WORDS:
            mended[-1] += word
        else:
            mended.append(word)
    return " ".join(mended)


def joined(lines: list[str]) -> str:
    """Wrapped lines as one, with words that were hyphenated at a line's end made whole."""
    text = "\n".join(lines)
    if "-\n" not in text:
        return text.replace("\n", " ")
    text = re.sub(
        r"(?<=[a-z])(?<!attacks) ?-\n(?=[a-z])(?!(?:or|foot|level|radius|long|wide|handed|undead)\b)", "", text
    )
    return re.sub(r"(?<=\w)-\n(?=[A-Za-z])", "-", text).replace("\n", " ")
