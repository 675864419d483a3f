"""Dice, bonuses to hit and DCs: each one in a block is in the creature, or the user is told of it."""

import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress

from buckler.creatures.terms import base_of
from buckler.dice import parse_dice
from buckler.errors import BucklerError, quoted
from buckler.readers.draft import Draft, Passage
from buckler.readers.phrases import DICE, SENTENCE_END
from buckler.readers.values import Record
from buckler.words import bare_name, folded, split_outside

_FIGURE = re.compile(
    r"(?=[\dda+-])(?:\bdc:? ?(?P<dc>\d{1,3})|\battack(?: roll)?: ?(?P<rolled>[+-] ?\d\d?)(?![\dd])"
    rf"|(?<![\dd])(?P<bonus>[+-] ?\d\d?)(?= to hit| melee| ranged|(?<! \d) \(\d+d)|(?<![a-z\d])(?P<dice>{DICE}))"
)
_SPELT = {"dc": "DC {}", "bonus": "{:+}", "attack": "{:+}", "die": "1d{}"}  # by how a key ends
_ROLLS = ("damage", "each_turn", "heal", "temp_hp", "hp_dice")
_ROLLED = ("HD", "Hp", "Hit Points", "Saves", "Fort")  # their own value may look like such a figure
_AVERAGE = re.compile(rf"(?<![\d+-])(\d{{1,4}}) ?\((?=\d)({DICE})\)")
_ANOTHER_LABEL = re.compile(
    r"(?!(?i:touch|flat|ref|will|str|dex|con|int|wis|cha|fl|sw|burrow|climb|reach|cmd|wild|lair|dr |sr "
    r"|[swpbidc]\W*\d))[A-Z#][^\s\d]{1,14}(?: [^\s\d]{1,12})? ?[+-]?\d|[A-Z]{2,5} [A-Z]$"
)
_AN_ATTACK = re.compile(r"(?i)\d to hit(?! with)|attack(?: roll)?: ?\+")
_IN_A_FIGHT = re.compile(r"(?i)\bdc\b|to hit|\b(?:damage|dmg|points|hp|attack|bite|claw)")
_LABELLED_ATTACK = re.compile(r"(?i)\b(?:att|dmg|damage)[^:]{0,12}: \d")
_LISTED_APART = re.compile(r"(?i)ability damage|aura|breath")  # on a line of attacks, but no attack's own damage


class Account:
    """The figures that a draft holds or has reported, against which each passage is settled."""

    def __init__(self, draft: Draft) -> None:
        self.draft, self.parts = draft, list(_tables_in([draft.attacks, draft.actions]))
        self.reported = _figures(*draft.reported)
        self.known = _held([draft.fields, *self.parts]) | self.reported if not draft.guessed else set()
        if draft.fields["edition"] == "3.5" and "spell_dc" in draft.fields:
            self.known |= {f"DC {draft.fields['spell_dc'] + level}" for level in range(10)}

    def settle(self, passage: Passage) -> None:
        draft, role, label, text = self.draft, passage.role, passage.label, passage.text
        if _LABELLED_ATTACK.match(f"{label}: {text}") and role == "note":
            self._refuse_a_guess(f"{label}: {text}")
        if role == "stray" or (label in ("Speed", "Senses") and _figures(text)):
            self._doubt_unread(label * (role != "stray"), text)
        elif role in ("figure", "aside"):  # a label that is not known runs on from the field before it
            for more in split_outside(text, "[,;]")[
                not (role == "figure" and label not in _ROLLED and _figures(text)) :
            ]:
                unread = _ANOTHER_LABEL.match(more) or (
                    _figures(more) - self.known and (role == "figure" or draft.guessed)
                )
                if unread and more.lower() not in " ".join(draft.reported).lower():
                    self._doubt_unread(label, more)
        elif role == "attacks":  # to list one of its figures as left out is not enough
            listed = _figures(*(gap for gap in draft.fields.get("not_modelled", ()) if not _LISTED_APART.search(gap)))
            self._doubt_unused(passage, _held(self.parts) | (self.reported - listed))
        elif role == "ability" and (own := self._made_from(label)):
            self._doubt_unused(passage, _held(own) | self.reported)
            self._check_saves(passage, own)
        elif role in ("ability", "note"):
            self._list_unused(passage)

    def _made_from(self, label: str) -> list[Record]:
        name = folded(bare_name(label))
        return list(_tables_in([part for part in self.parts if folded(part.get("name", "")).startswith(name)]))

    def _refuse_a_guess(self, unread: str) -> None:
        if self.draft.guessed and (re.search(r"\d-\d|\b\d*d\d", unread) or _LABELLED_ATTACK.search(unread)):
            raise BucklerError(f"{self.draft.guessed} {quoted(unread)} may hold it, but was not understood.")

    def _doubt_unread(self, label: str, text: str) -> None:
        self._refuse_a_guess(text)
        self.draft.doubt(label, text, "was not read")

    def _doubt_unused(self, passage: Passage, known: set[str]) -> None:
        for part in SENTENCE_END.split(passage.text):
            if unused := _figures(part) - known:
                self.draft.doubt(passage.label, part, f"has {', '.join(sorted(unused))}, which is not used")
        for average, dice in _AVERAGE.findall(passage.text) if passage.role == "ability" else ():
            with suppress(BucklerError):
                if abs(int(average) - parse_dice(dice).mean) > 1:
                    self.draft.doubt(passage.label, f"{average} ({dice})", "is not the average of its dice")

    def _list_unused(self, passage: Passage) -> None:
        draft, strict = self.draft, passage.role == "ability"
        attacks = strict and base_of(draft.fields["edition"]) == "5e" and passage.kind in ("action", "trait")
        if attacks and _AN_ATTACK.search(passage.text[:110].replace("to hit with", ""), 0, 90):
            draft.doubt(passage.label, passage.text, "is an attack that could not be read")
        unused = [part for part in SENTENCE_END.split(passage.text) if _figures(part) - self.known]
        for part in unused:
            self._refuse_a_guess(part)
        unused = [part for part in unused if strict or _IN_A_FIGHT.search(part)]
        if unused and folded(bare_name(passage.label)) not in draft.listed:
            draft.leave_out(bare_name(passage.label), passage.kind, unused)

    def _check_saves(self, passage: Passage, own: list[Record]) -> None:
        """To list a save as left out is not enough if what it is against still happens."""
        text, why = passage.text.lower(), ""
        dropped = _figures(*re.findall(r"\bdc \d+ (?:\w+ )?sav(?![^.]*regurgitat)", text)) - _held(own)
        if dropped and "save" not in own[0] and any(part.get("conditions") and "save" not in part for part in own):
            why = "calls for a save, but a condition is applied without one"
        halved = re.search(r"\bhalf (?:as much|the|damage)", text) and "half" not in " ".join(self.draft.reported)
        saved = [part for part in own if part.get("save") and part.get("damage")]
        if halved and saved and not any(part.get("half") for part in saved):
            why = "speaks of half damage, but a passed save is taken to stop it all"
        if why:
            self.draft.doubt(passage.label, passage.text, why)


def unplaced(record: object, passages: list[Passage]) -> list[str]:
    """The prose of another tool's record that has figures which no passage has."""
    said = " ; ".join(passage.text for passage in passages)
    others = [text for text in dict.fromkeys(_prose_in(record)) if text not in said and _figures(text)]
    placed = _figures(said) if others else set()
    return [text for text in others if _figures(text) - placed]


def _figures(*texts: str) -> set[str]:
    """Each DC, bonus to hit and dice expression, in one spelling."""
    figures = set()
    for found in _FIGURE.finditer(" ; ".join(texts).lower()):
        figure = found[found.lastgroup or 0].replace(" ", "")
        if found["dice"]:
            figures.add(re.sub(r"^d", "1d", re.sub(r"[+-]0$", "", figure)))
        else:
            figures.add(f"DC {int(figure)}" if found["dc"] else f"{int(figure):+}")
    return figures


def _held(tables: Iterable[Record]) -> set[str]:
    pairs = [pair for table in tables for pair in table.items()]
    numbers = ((_SPELT.get(key.rpartition("_")[2]), value) for key, value in pairs if isinstance(value, int))
    rolls = (str(value) for key, value in pairs if key.endswith(_ROLLS))
    return {spelling.format(value) for spelling, value in numbers if spelling} | _figures(*rolls)


def _inside(value: object) -> Iterable[object]:
    return value.values() if isinstance(value, Mapping) else value if isinstance(value, list) else ()


def _tables_in(value: object) -> Iterator[Record]:
    if isinstance(value, Mapping):
        yield value
    for item in _inside(value):
        yield from _tables_in(item)


def _prose_in(value: object) -> Iterator[str]:
    if isinstance(value, str) and value.count(" ") > 3 and value[0] not in "[{":
        yield value
    for item in _inside(value):
        yield from _prose_in(item)
