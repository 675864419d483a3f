"""The part of a pasted block below its figures: where each named entry starts, and where the block ends."""

import re

from buckler import limits
from buckler.readers.fifth.attacks import ATTACK_LABEL
from buckler.readers.fifth.casting import SPELL_LIST
from buckler.readers.fifth.draft import Entry, Kind
from buckler.readers.fifth.fields import legendary_count
from buckler.readers.fifth.lines import TITLE, joined, section
from buckler.readers.fifth.prose import ABILITY, HARM
from buckler.readers.lines import Line
from buckler.readers.phrases import clipped

_LIMIT = r"(?: ?\([^()]{1,70}\)){0,2}"
_NAMED = re.compile(
    rf"(?P<name>(?:Variant: )?[^\W\d_][^.:()]{{0,60}}?{_LIMIT}|\+\d [^.:()]{{1,40}}{_LIMIT})"
    rf"(?:[.:!]{{1,2}}| --?) (?P<text>\S.*)"
)
_UNSTOPPED = re.compile(rf"(?P<name>{TITLE}{_LIMIT})[.:]? ?(?P<text>(?:(?<!or )(?:Melee|Ranged)\b|[+-]\d+ to hit).*)")
_TITLE = re.compile(rf"(?:Variant: )?{TITLE}{_LIMIT}")
_NOT_A_NAME = re.compile(
    r"(?:hit|miss|(?:\w+ )?failure.*|success|trigger|response|hit or miss"
    rf"|{ATTACK_LABEL}|(?:weapon |spell )?attack roll"
    rf"|(?:weapon|spell) attack|(?:(?:{ABILITY}) )?(?:saving )?throw|(?:{HARM}) damage|legendary action uses"
    r"|(?:first|second|third) roar|dc \d+)$|(?:the|it|its|if|a|an|on|in|each"
    r"|when|while|this|that|any|they|he|she) (?-i:[a-z])",
    re.I,
)
_ROLLS = re.compile(rf"{ATTACK_LABEL}|[+-]\d+ to hit|(?:{ABILITY}) saving throw:", re.I)
_ATTACKS = re.compile(rf"{ATTACK_LABEL}|[+-]\d+ to hit", re.I)
_RULES = re.compile(
    r"\bdc ?\d|\dd\d|\bdamage\b|\btarget|saving throw|hit points?\b|\bturns?\b|\d+[ -]f(?:ee|oo)?t|advantage|\baction\b"
    r"|\bmakes? \w+ (?:\w+ ){0,2}attack|\bmagically\b|\bcondition\b|\bcasts?\b|\bac\b|\bcheck|\bspeed\b|\bcreature\b",
    re.I,
)
_SPELL_LIST = re.compile(rf"(?:{SPELL_LIST}) ?:", re.I)
_STOP_LEFT_OUT = re.compile(
    r"\b(?!(?:the|its|uses?|using|casts?|with|and|has|takes?|from|into|for|all|have|any|one|that)\n)[a-z]{3,}\n"
    r"(?!Hit Point|Temporary|\w+ Rest|Bonus Action|Opportunity|Difficult|\w+ Plane)\w+ \w"
)
_FIGURES = re.compile(r"\bDC \d|\dd\d|to hit")
_DESCRIBES = re.compile(r"(?:An?|The) (?!target|creature)[\w -]{1,40} (?:is an?|are) ")
_GOES_ON = re.compile(
    r"(?:If|While|On an?|Until|When(?:ever)?|Each|At the|In addition|The target|The effect|Hit|Fail|Succ)"
)


class Paragraphs:
    """Reads lines into `entries`, leaving out the description and whatever else follows a block in a book."""

    def __init__(self, lines: list[Line]) -> None:
        self.lines = _without_page_numbers(lines)
        self.legendary_actions: int | None = None
        self._found: list[tuple[Kind, str, list[str]]] = []
        self._kind: Kind = "trait"
        self._open: list[str] = []  # the lines of the entry being read
        self._preamble: list[str] = []
        self.strays: list[str] = []
        self._lore: list[str] = []
        self._last = 0  # the line at which the block ended
        self._in_lore = False
        self._doubtful: list[str] = []  # lines taken for description, which may yet turn out to be rules
        self._names_stand_alone = False
        self._attacked = False
        self._has_heading = any(section(line) == "action" for line in self.lines)
        self._read()
        self.legendary_actions = legendary_count(joined(self._preamble))
        self.entries = [self._entry(*found) for found in self._found]
        self.description = joined(self._lore)
        unnamed = [joined(self._preamble), *(line.text for line in self.lines[self._last : self._last + 12])]
        self.strays += [text for text in unnamed if (_FIGURES if text is unnamed[0] else _ATTACKS).search(text)]
        self.strays += [text for text in self._lore if _ATTACKS.search(text)]

    def _entry(self, kind: Kind, name: str, lines: list[str]) -> Entry:
        text = joined(lines)
        if label := re.search(rf" {ATTACK_LABEL}$", name, re.I):  # no stop after its name
            name, text = name[: label.start()], f"{label[0].strip()}: {text}"
        if _ATTACKS.match(text) or name.lower().startswith("multiattack"):
            self._attacked = True  # with no heading, its actions start at the first attack
        acts = kind == "trait" and self._attacked and not self._has_heading
        return Entry(
            "action" if acts else kind,
            name.title() if name.isupper() else name,
            clipped(text, limits.TEXT) if kind == "lair" else text,
        )

    def _read(self) -> None:
        skip = False
        for at, line in enumerate(self.lines):
            if skip:
                skip = False
                continue
            self._last = at + 1
            ahead = [later.text for later in self.lines[at + 1 : at + 4]]
            acted = self._kind != "trait" and bool(self._found)
            if kind := section(line):
                if kind == "lair":
                    self._found.append(("lair", "Lair Actions", [later.text for later in self.lines[at + 1 : at + 40]]))
                    self._last = len(self.lines)
                    return
                if acted and self._in_lore and kind in ("trait", "action"):
                    return  # of something that is not a creature
                self._kind, self._open, self._in_lore = kind, [], False
            elif acted and (line.after_frame or line.text.startswith(("Habitat:", "Treasure:", "Monster Tags:"))):
                return
            elif start := self._start(line, ahead):
                name, text, skip = start
                if not self._in_lore or _ROLLS.search(text) or _RULES.search(joined([text, *ahead[:1]])):
                    self._open, self._in_lore = [text] if text else [], False
                    self._found.append((self._kind, name, self._open))
                else:
                    self._lore.append(line.text)
            elif self._is_title(line):
                resumes = at + 1 < len(self.lines) and (
                    section(self.lines[at + 1]) or self._start(self.lines[at + 1], ahead[1:])
                )
                if acted and (line.heading or not resumes):
                    return  # otherwise it was a page's running header
            else:
                self._go_on(line, ahead)
                self._lore += [line.text] * self._in_lore

    def _ended(self, line: Line) -> bool:
        """Whether the text before this line has come to a stop."""
        if not self._open:
            return True
        last = self._open[-1]
        if last.endswith(("ft.", ",", "-")):
            return last.endswith("ft.") and not line.text[:1].islower()
        return last.rstrip('")').endswith((".", "!", ":")) or line.apart or any(map(_SPELL_LIST.match, self._open[-3:]))

    def _start(self, line: Line, ahead: list[str]) -> tuple[str, str, bool] | None:
        """The name and first words of an entry that starts here, and whether they take the next line too."""
        wraps = bool(ahead) and line.text.count("(") > line.text.count(")")
        text = joined([line.text, ahead[0]]) if wraps else line.text
        ended = self._ended(line)
        if ended and self._is_name_alone(line, text, ahead[wraps:]):
            self._names_stand_alone |= not text.endswith((".", ":"))
            return text.rstrip(".:"), "", wraps
        if _SPELL_LIST.match(text) or (self._open and self._open[-1].endswith(("Melee", "Ranged", "Weapon", "Spell"))):
            return None
        found = _NAMED.match(text)
        if not found or _NOT_A_NAME.match(found["name"]) or not _TITLE.fullmatch(found["name"]):
            found = _UNSTOPPED.match(text) or found
        if not found or _NOT_A_NAME.match(found["name"]):
            return None
        if found["name"][0].islower() and not (
            (ended and _ATTACKS.match(found["text"])) or text.startswith("multiatt")
        ):
            return None
        if re.match(r"(?:Melee|Ranged) (?:or|Weapon|Spell|Attack)\b|Hit:", found["name"]):
            return None
        titled = _TITLE.fullmatch(found["name"])
        short = len(found["name"].split("(")[0].split()) <= 3 and found["text"][0].isupper()
        rolls = _ROLLS.match(joined([found["text"], *ahead[:1]])) or found["name"].lower() == "multiattack"
        if titled and self._open and _STOP_LEFT_OUT.search(f"{self._open[-1][-30:]}\n{found['name']}"):
            ended = ended or bool(re.match(r"(?:The|If|While|When|As|Each) ", found["text"]))
        looks_named = titled or rolls or (short and not _RULES.search(found["name"]))
        starts = line.bold or (ended and looks_named) or (rolls and titled)
        return (found["name"].strip(), found["text"], wraps) if starts else None

    def _is_name_alone(self, line: Line, text: str, ahead: list[str]) -> bool:
        """Web pages may put a name on a line of its own, where it looks like any other title."""
        name = text.rstrip(".:")
        if len(name) > 90 or not ahead or not _TITLE.fullmatch(name) or _NOT_A_NAME.match(name):
            return False
        if name.startswith(("Variant", "Description")) or _SPELL_LIST.match(text):
            return False
        if name != text:
            return True
        if self._open and not (self._open[-1].endswith(".") or line.apart):
            return False  # the end of a list of spells
        following = joined(ahead[:2])
        usual = self._names_stand_alone or not self._found or name.lower() == "multiattack"
        return bool(_ROLLS.match(following) or (usual and _RULES.search(following) and not _NAMED.match(ahead[0])))

    def _is_title(self, line: Line) -> bool:
        if line.heading or _SPELL_LIST.match(line.text):
            return bool(line.heading)
        stopped = not self._open or self._open[-1].endswith(".") or line.apart or line.text.isupper()
        return stopped and len(line.text) < 70 and bool(_TITLE.fullmatch(re.sub(r"[.:](?= )", "", line.text)))

    def _go_on(self, line: Line, ahead: list[str]) -> None:
        reading = bool(self._found) and self._open is self._found[-1][2]
        if not reading and not self._in_lore:
            self._preamble.append(line.text)
            self.strays += [line.text] * (self._kind == "action")
        elif not self._in_lore:
            first_sentence = joined([line.text, *ahead]).split(". ")[0]
            fresh = self._open and self._ended(line) and line.text[0].isupper() and not _SPELL_LIST.match(line.text)
            fresh = fresh and self._kind != "trait" and (self._open[-1].endswith(".") or line.apart)
            describes = _DESCRIBES.match(first_sentence) or not _RULES.search(first_sentence)
            if fresh and describes and (line.apart or not _GOES_ON.match(line.text)):
                self._in_lore, self._doubtful = True, [] if line.apart else [line.text]
            else:
                self._open.append(line.text)
        elif self._doubtful:
            self._doubtful = [] if line.apart or len(self._doubtful) > 4 else [*self._doubtful, line.text]
            if self._doubtful and _FIGURES.search(line.text):
                self._open += self._doubtful
                del self._lore[len(self._lore) + 1 - len(self._doubtful) :]
                self._in_lore = False


def _without_page_numbers(lines: list[Line]) -> list[Line]:
    """Drop a bare number with the running header beside it, or the two on one line."""
    numbers = {at for at, line in enumerate(lines) if re.fullmatch(r"-? ?\d{1,3} ?-?", line.text)}
    kept = []
    for at, line in enumerate(lines):
        beside = numbers & {at - 1, at + 1} and not section(line) and _TITLE.fullmatch(line.text[:80])
        both = (
            re.fullmatch(r"\d{1,3} [A-Z][A-Z' ]{5,50}|[A-Z][A-Z' ]{5,50} \d{1,3}", line.text) and "DC" not in line.text
        )
        if not (at in numbers or beside or both):
            kept.append(line)
    return kept
