"""Finds the 5e blocks in pasted text, and reads the figures at the head of each."""

import re
from collections import deque
from collections.abc import Iterator
from functools import partial

from buckler.creatures import Creature
from buckler.creatures.terms import ABILITIES
from buckler.errors import BucklerError
from buckler.readers.fifth.block import Block, creature_from
from buckler.readers.fifth.fields import saves_in
from buckler.readers.fifth.lines import CREATURE_TYPES, FIELD, TITLE, TYPE_LINE, joined, lines_of, section
from buckler.readers.fifth.paragraphs import Paragraphs
from buckler.readers.fifth.prose import ABILITY
from buckler.readers.lines import Line, shown
from buckler.readers.phrases import NO_NAME, clipped
from buckler.readers.reading import Reading

_LOOK_BACK = 40  # lines from a block's AC to its name: scores may come first, one figure a line
_LONGEST_HEAD = 120  # lines
_SCORES = re.compile(
    rf"(?:(?:{ABILITY}|mod(?:ifier)?|saves?|saving throw|score|ability)(?![a-z])|\d+|[-+ .,;:()/])++", re.I
)
_SCORE_PART = re.compile(
    rf"(?<![a-z])(?P<label>{ABILITY})(?![a-z])|(?P<signed>[+-] ?\d{{1,2}}|(?<=\()0(?=\)))|(?P<score>\d{{1,4}})", re.I
)
_SCORES_AMID_WORDS = re.compile(
    rf"\b(?:(?:{ABILITY})(?![a-z])[-+\d .,;:()/]*+){{6}}|(?:\b\d{{1,2}} ?\([+-]? ?\d{{1,2}}\)[ ,;]*+){{6}}", re.I
)
_SAVES = re.compile(rf"(?i)saves:? (?:{ABILITY})")
_MORE_SAVES = re.compile(rf"(?i)(?=.*[+-])(?:(?:{ABILITY}|[+-]\d+)[, ]*+)+")
_FIFTH = re.compile(
    r"(?:weapon|spell|melee|ranged) attack(?: roll)?: ?[+-]|passive perception"
    r"|\b(?:challenge|cr):? \S{1,5} ?\((?:xp|[\d,]+ ?xp)",
    re.I,
)
_MAYBE_FIFTH = re.compile(r"\d to hit|\b(?:dex|con) \d+ ?\([+-]\d\)|\bstr dex con int wis cha\b", re.I)
_OTHER_EDITION = re.compile(
    r"flat-? ?footed|\btouch \d|thac0|base att|\bfort:? [+-]|\bmorale\b|\bhit dice\b|\bhd:? \d|\d ?\[\d+\]", re.I
)
_CHALLENGE = re.compile(r" \(?(?:CR|Challenge):? (\d[\d/]*).*", re.I)
_ABOVE_FIGURES = re.compile(rf"(?:CR|Legacy|Challenge)\b.*|(?i:{NO_NAME.pattern})")
_ENTRY = re.compile(rf"{TITLE}(?: ?\([^()]*\)?)?(?:[.:] \S|\.$)|{TITLE} \((?:\d/|Recharge)")


def read_blocks(text: str) -> Reading:
    reading = Reading()
    if not re.search(r"hit\W{0,9}points|\bhp\b|armou?r\W{0,9}class|\bac\b", text.replace("_", ""), re.I):
        return reading
    lines = lines_of(text)
    starts = list(_starts(lines))
    for (start, named), (end, _) in zip(starts, [*starts[1:], (len(lines), False)], strict=False):
        own = lines[start + named : end]
        name = _name(lines[start].text) if named else _heading_above(lines, start)
        while named and own and end < len(lines) and _heads_group(own[-1].text, lines[end].text):
            own.pop()
        fields, scores, body = _head(own)
        if beside_name := named and _CHALLENGE.search(lines[start].text):
            fields.setdefault("challenge", beside_name[1])
        head = own[: len(own) - len(body)]
        if not _is_fifth(fields, head, body):
            continue
        reading.claimed.update(range(lines[start].number, (head or [lines[start]])[-1].number + 1))
        reading.take(
            name or "a block with no name",
            lines[start].number,
            shown(lines[start:end]),
            partial(_read, name, fields, scores, body),
        )
    return reading


def _read(name: str, fields: dict[str, str], scores: str, body: list[Line]) -> list[Creature]:
    return [creature_from(_block(name, fields, scores, body))]


def block_in(name: str, text: str) -> Block:
    """The block in a text that is known to hold just one, less its name."""
    return _block(name, *_head(lines_of(text)))


def _field(line: Line) -> str | None:
    found = FIELD.match(line.text)
    if not found or (line.text[0].islower() and line.text.endswith(".")):
        return None
    if found.lastgroup in ("ac", "hp") and not re.match(r"\d|\(?\d*d\d", line.text[found.end() :]):
        # "Hit Points equal to the damage dealt" may be wrapped prose.
        return found.lastgroup if line.bold or ":" in found[0] else None
    return found.lastgroup


def _type_line(line: Line) -> re.Match[str] | None:
    found = TYPE_LINE.match(line.text) if len(line.text) < 120 else None
    return found if found and (re.search(CREATURE_TYPES, found["type"], re.I) or "," in line.text) else None


def _starts(lines: list[Line]) -> Iterator[tuple[int, bool]]:
    """The first line of each thing that has an AC or hit points, and whether that line is its name."""
    floor = 0
    seen: dict[str, int] = {}
    for at, line in enumerate(lines):
        key = _field(line)
        if key not in ("ac", "hp") or not _has_company(lines, at):
            continue
        fresh = key in seen or not seen or any(map(_is_past_head, lines[max(seen.values()) + 1 : at]))
        if fresh:
            seen = {}
            top = at
            while top > max(floor, at - _LOOK_BACK) and (
                _field(lines[top - 1]) or _SCORES.fullmatch(lines[top - 1].text)
            ):
                top -= 1
            typed = [n for n in range(max(floor, top - 3), top) if _type_line(lines[n])]
            # "Giant Ape" and "Huge Giant Crab" are names, so of two such lines the later gives the type.
            top = typed[-1] if typed and (typed[-1] > floor or "," in lines[typed[-1]].text) else top
            while top > floor + 1 and _ABOVE_FIGURES.fullmatch(lines[top - 1].text):
                top -= 1
            named = top > floor and _could_be_name(lines[top - 1].text)
            yield top - named, named
        seen[key] = at
        floor = at + 1


def _could_be_name(text: str) -> bool:
    return len(text) <= 80 and not NO_NAME.fullmatch(text) and (text.istitle() or not re.search(r"[a-z]{3}\.$", text))


def _has_company(lines: list[Line], at: int) -> bool:
    """A block's AC stands among other figures. `AC 10, 5 hit points` in a web's description does not."""
    near = [*lines[max(0, at - 2) : at], *lines[at + 1 : at + 4]]
    if re.search(r"[a-z]{3}\. [A-Z]|^\w+ \d+[;,] (?:hp )?\d", lines[at].text) or (
        lines[at].text[:1].islower() and "vulnerab" in lines[at].text
    ):
        return False
    return any(_field(line) in ("ac", "hp", "speed") or _type_line(line) for line in near)


def _is_past_head(line: Line) -> bool:
    return bool(section(line) or _type_line(line))


def _name(text: str) -> str:
    name = clipped(re.sub(r"(?i)^(?:name|title): ?| Legacy This.*", "", _CHALLENGE.sub("", text)).strip(" :.,-"), 80)
    return re.sub(r"'S\b", "'s", name.title()) if name.isupper() else name


def _heading_above(lines: list[Line], at: int) -> str:
    """In Markdown, a creature's description may stand between its name and its figures."""
    for line in reversed(lines[max(0, at - _LOOK_BACK) : at]):
        if (line.heading and not NO_NAME.fullmatch(line.text)) or section(line) or _field(line) in ("ac", "hp"):
            return _name(line.text) if line.heading and not section(line) else ""
    return ""


def _heads_group(text: str, next_name: str) -> bool:
    """`Red Dragons`, above `Red Dragon Wyrmling`."""
    return len(text) < 40 and text.istitle() and text.split()[-1].rstrip("s") in next_name and not text.endswith(".")


def _head(lines: list[Line]) -> tuple[dict[str, str], str, list[Line]]:
    """The labelled figures, the text of the ability scores, and the lines after them."""
    fields: dict[str, list[str]] = {}
    scores: list[str] = []
    last: list[str] = []
    end = 0
    for at, line in enumerate(lines[:_LONGEST_HEAD]):
        key, label = _field(line), FIELD.match(line.text)
        is_entry = _is_entry(line, key) and not NO_NAME.fullmatch(line.text)
        if section(line):
            break
        if last is fields.get("saves") and _MORE_SAVES.fullmatch(line.text):
            last.append(line.text)
        elif figures := not _SAVES.match(line.text) and (
            _SCORES.fullmatch(line.text) or (not key and _SCORES_AMID_WORDS.search(line.text))
        ):
            scores.append(figures[0])
            last = []
        elif "type" not in fields and "ac" not in fields and (kind := _type_line(line)):
            fields |= {"size": [kind["size"]], "type": [kind["type"]]}
        elif key and label and not is_entry:
            last = fields.setdefault(key, [])
            last += [";", line.text[label.end() :]] if last else [line.text[label.end() :]]
        elif is_entry or ("challenge" in fields and "hp" in fields and scores):
            break
        elif last and _wraps(last[-1], line):
            last.append(line.text)
        else:
            fields.setdefault("stray" if fields.keys() & {"ac", "hp"} else "description", []).append(line.text)
        end = at + 1
    return {key: joined(parts) for key, parts in fields.items()}, " ".join(scores), lines[end:]


def _wraps(before: str, line: Line) -> bool:
    if line.text[0].islower():
        return not (line.bold or re.match(r"\S+(?: \S+)? [+-]?\d|\S+ [A-Z]", line.text)) or not re.search(
            r"[\d)]$", before
        )
    dangling = re.search(r"(?:^|[,;-]|\b(?:[a-z]+|Passive|Blindsight|Darkvision))$", before) or before.count(
        "("
    ) > before.count(")")
    return not line.apart and bool(
        dangling or line.text[0] in "(+-" or line.text[0].isdigit() or not re.search(r" \S", line.text)
    )


def _is_entry(line: Line, field: str | None) -> bool:
    """`Immune to Fear. The ...` starts a trait, and `Immunities Fire` does not."""
    if field in ("ac", "hp", "speed", "challenge") and re.search(r"\d", line.text[:24]):
        return False
    found = _ENTRY.match(line.text)
    return bool(found) and (not field or bool(re.match(r"[\w' ]* \w+\. [A-Z]", line.text)))


def _is_fifth(fields: dict[str, str], head: list[Line], body: list[Line]) -> bool:
    figures = " ".join(line.text for line in head)
    if _OTHER_EDITION.search(figures):
        return bool(_FIFTH.search(figures)) and not re.search("flat-? ?footed|thac0", figures, re.I)
    text = f"{figures} {joined([line.text for line in body[:60]])}"
    return bool(_FIFTH.search(text) or (fields.keys() >= {"ac", "hp"} and _MAYBE_FIFTH.search(text)))


def _block(name: str, fields: dict[str, str], scores: str, body: list[Line]) -> Block:
    if not name:
        raise BucklerError("its name should be on the line above it. Add one.")
    ac, *beside = re.split(r"(?i)\binitiative\b:?", fields.get("ac", ""))
    initiative = re.match(r" ?([+-]\d{1,2})", fields.get("initiative") or "".join(beside))
    abilities, saves = _abilities(scores)
    paragraphs = Paragraphs(body)
    block = Block(
        name=name,
        ac=ac,
        abilities=abilities,
        saves=saves | saves_in(fields.get("saves", "")),
        initiative=int(initiative[1]) if initiative else None,
        entries=paragraphs.entries,
        legendary_actions=paragraphs.legendary_actions,
    )
    block.asides = {key.title(): fields[key] for key in ("speed", "skills", "senses", "languages") if key in fields}
    block.asides["Description"] = f"{fields.get('description', '')} {paragraphs.description}".strip()
    block.strays = list(filter(None, [fields.get("stray"), *paragraphs.strays]))
    if re.sub(rf"(?i)(?:{ABILITY})\.?:? ?[+-]? ?\d+|\W|and|none", "", fields.get("saves", "")):
        block.strays.append(f"Saving Throws {fields['saves']}")
    if re.search(r"\d", scores) and (not abilities or re.search(r"\)[+-]?\d+[+-]", scores)):
        block.strays.append(scores)
    pairs = re.findall(r"(\d+) ?\(([+-]? ?\d+)\)", scores)
    block.strays += [
        f"{score} ({bonus})" for score, bonus in pairs if (int(score) - 10) // 2 != int(bonus.replace(" ", ""))
    ]
    block.from_modifiers = bool(abilities) and not re.search(r"(?<![-+\d])(?<![-+] )\d", scores)
    for key in ("hp", "size", "type", "challenge", "resistances", "immunities", "vulnerabilities", "gear"):
        setattr(block, key, fields.get(key, ""))
    harmless = re.match(r"0(?![.,]\d)", block.challenge)
    if block.ac and block.hp and not harmless and all(entry.kind == "trait" for entry in block.entries):
        raise BucklerError("the text ends before its actions. Paste the rest of the block too.")
    return block


def _abilities(text: str) -> tuple[dict[str, int], dict[str, int]]:
    """Scores and saves, whether each figure follows its label or a row of figures follows a row of labels."""
    waiting: deque[str] = deque()
    scores: dict[str, int] = {}
    signed: list[int] = []
    for part in _SCORE_PART.finditer(text):
        if part["label"]:
            waiting.append(part["label"][:3].lower())
        elif part["signed"]:
            signed.append(int(part["signed"].replace(" ", "")))
        elif waiting:
            scores[waiting.popleft()] = int(part["score"])
    if not scores and len(waiting) == len(signed) == len(ABILITIES):  # only modifiers
        return {ability: max(1, 10 + 2 * bonus) for ability, bonus in zip(waiting, signed, strict=True)}, {}
    if (scores or waiting or len(signed) >= len(ABILITIES)) and (
        len(scores) < len(ABILITIES) or max(scores.values()) > 50
    ):
        raise BucklerError("its six ability scores cannot all be read. Give them like this: STR 13 (+1) DEX 14 (+2).")
    modifiers = [(score - 10) // 2 for score in scores.values()]
    if len(signed) != 2 * len(modifiers):
        saves = re.findall(rf"(?i)\b({ABILITY}) \d+ [+-]?\d+ ([+-]\d+)", text)
        return scores, {ability[:3].lower(): int(save) for ability, save in saves}
    in_rows = signed[:6] == modifiers and signed[::2] != modifiers
    return scores, dict(zip(scores, signed[6:] if in_rows else signed[1::2], strict=True))
