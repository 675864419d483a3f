"""Each edition's spells, looked up by name. They are data, in `spellbook/`, and only the pages asked for are parsed."""

import re
import tomllib
from collections.abc import Iterator, Mapping
from difflib import get_close_matches
from functools import cache, cached_property, lru_cache
from importlib.resources import files
from typing import Any

from pydantic import Field

from buckler import limits
from buckler.creatures.terms import EditionName, layers_of
from buckler.schema import Record
from buckler.words import bare_name, folded

Table = dict[str, Any]
ORDINALS = ("", "1st", "2nd", "3rd", "4th", "5th", "6th", "7th", "8th", "9th")
NEVER = "0"  # the `worth` of what tactics do not choose
_BY_HAND = {"needs_a_map": "it needs a map", "not_modelled": ""}  # a book's lists, with what a result says of each
_ROUNDS = {"round": 1, "minute": 10, "hour": 600, "day": 14_400}


class Growth(Record):
    """What a spell gains at caster level `first`, and again `every` so many levels up to `last`."""

    first: int = 1
    every: int = 1
    last: int = 100
    adds: Table


class Repeats(Record):
    """While the spell lasts, its caster can do it again with no slot."""

    cost: str
    rounds: int
    word: str = "again"  # for the name of that action
    readied: str | None = None  # the casting does nothing else, and this is its `worth`
    area: bool = False  # only the game master repeats it, on those who stay in it or enter it


class Spell(Record):
    """A page of the book. `action` and `attack` have the keys of a creature's own.

    In its text, `${slot}` stands for the level that it is cast at; `${level}`, `${dc}`, `${modifier}` and `${attack}`
    for its caster's; and `${choice}` for each of its `choices`. A page that is `like` another, or that is in a later
    edition's book, starts from that one unless it is written `anew`, and an `action` or `attack` from that one's.
    """

    name: str
    level: int
    class_levels: dict[str, int] = Field(default_factory=dict)  # for the classes that have it at another
    also: tuple[str, ...] = ()  # its other names
    action: Table = Field(default_factory=dict)
    attack: Table = Field(default_factory=dict)
    other_ways: dict[str, Table] = Field(default_factory=dict)  # each in place of `action`
    choices: tuple[str, ...] = ()
    repeats: Repeats | None = None
    while_cast: tuple[Table, ...] = ()  # features that its caster has for that one action
    modifier_on: str | None = None  # the roll that gains the caster's ability modifier
    upcast: Table = Field(default_factory=dict)  # added for each slot level above its own,
    upcast_every: int = 1  # or for every so many
    grows: tuple[Growth, ...] = ()
    feature: tuple[Table, ...] = ()  # for a spell that is cast in answer to something
    left_out: str = ""  # what a result must own up to
    by_hand: bool = False  # casting it only spends, holds concentration and counts down

    @property
    def is_cast_by_tactics(self) -> bool:
        ways = (self.action, *self.other_ways.values())
        return any(way.get("worth") != NEVER for way in ways) and not (self.repeats and self.repeats.readied == NEVER)

    @property
    def parts_left_out(self) -> str:
        lingers = self.repeats is not None and self.repeats.area
        return ", and ".join(filter(None, ["those who stay in it or enter it" * lingers, self.left_out]))


def key_of_spell(name: str) -> str:
    """Its name without the notes, marks and punctuation that stat blocks hang on it."""
    return folded(re.sub(r"\([^()]*\)|[*†'’.,]", "", name).replace("/", " ")).replace("armour", "armor")


def _notes_on(written: str) -> str:
    return folded(" ".join(re.findall(r"\(([^()]*)\)", written)))


def stated_level(written: str) -> int | None:
    """As in `fireball (5th level)`, `fireball (level 5)` or `toll the dead (cantrip)`."""
    stated = re.search(r"\b([1-9])(?:st|nd|rd|th) level|\blevel ([1-9])\b|\bcantrip", folded(written))
    return int(stated[1] or stated[2] or 0) if stated else None


def by_hand(written: str, level: int, left_out: str = "") -> Spell:
    """A page for a spell of which only its notes are known, as in `fly (concentration, 10 minutes)`."""
    name, notes = bare_name(written).strip("*† ") or written, _notes_on(written)
    time = re.search(rf"\b([0-9]{{1,4}}) ({'|'.join(_ROUNDS)})", notes)
    lasts: Table = {"name": name, "until": "start of target's turn"}
    if time:
        lasts["rounds"] = min(int(time[1]) * _ROUNDS[time[2]], limits.HIT_POINTS)
    elif "concentration" in notes:
        lasts["feature"] = {"on": "effect ends", "do": {"say": "+ {name} is over"}}  # which gives it no set time
    action = {
        "cost": "bonus" if "bonus" in notes else "free" if "reaction" in notes else "action",
        "aim": "self",
        "concentration": "concentration" in notes,
        "first": [{"say": "The game master says what comes of it"}, lasts],
        "worth": NEVER,
    }
    return Spell(name=name, level=level, action=action, left_out=left_out, by_hand=True)


class Pages(Mapping[str, Spell]):
    """The spells that are modelled, under each of their names."""

    def __init__(self) -> None:
        self._texts: dict[str, list[str]] = {}  # by its first name, one for each layer
        self._names: dict[str, str] = {}
        self._read: dict[str, Spell] = {}

    def add(self, text: str) -> None:
        lines = re.findall(r"(?m)^(?:name|also) = .*", text.partition("\n[")[0])
        keys = [key_of_spell(name) for name in re.findall(r'"([^"]+)"', " ".join(sorted(lines, reverse=True)))]
        self._texts.setdefault(keys[0], []).append(text)
        self._names |= dict.fromkeys(keys, keys[0])

    def remove(self, name: str) -> None:
        self._names = {other: first for other, first in self._names.items() if first != key_of_spell(name)}

    def _table(self, key: str) -> Table:
        table: Table = {}
        for text in self._texts[key]:
            (page,) = tomllib.loads(f"[[spell]]\n{text}")["spell"]
            if like := page.pop("like", None):
                table = self._table(key_of_spell(like)) | {"also": ()}
            if page.pop("anew", False):
                table = {key: table[key] for key in ("level", "also") if key in table}
            table |= page | {part: table.get(part, {}) | page.get(part, {}) for part in ("action", "attack")}
        return table

    def __getitem__(self, key: str) -> Spell:
        if (first := self._names[key]) not in self._read:
            self._read[first] = Spell.read(self._table(first), "the spell book")
        return self._read[first]

    def __iter__(self) -> Iterator[str]:
        return iter(self._names)

    def __len__(self) -> int:
        return len(self._names)


class Book:
    """Before its pages, a file lists the spells with `no_effect` on a fight, and by level those cast by hand."""

    def __init__(self, edition: EditionName) -> None:
        self.spells, self._heads = Pages(), list[str]()
        for layer in layers_of(edition):
            text = (files(__package__) / "spellbook" / f"{layer}.toml").read_text("utf-8")
            head, *pages = re.split(r"(?m)^\[\[spell\]\]\n", text)
            for written, _, _ in self._listed(head) if self._heads else ():
                self.spells.remove(written)
            self._heads.append(head)
            for page in pages:
                self.spells.add(page)

    @staticmethod
    def _listed(head: str) -> Iterator[tuple[str, int, str]]:
        for heading, why in _BY_HAND.items():
            for level, names in _parsed(head).get(heading, {}).items():
                yield from ((written, int(level), why) for written in names)

    @cached_property
    def by_hand(self) -> dict[str, tuple[str, int, str]]:
        listed = {key_of_spell(each[0]): each for head in self._heads for each in self._listed(head)}
        return {key: each for key, each in listed.items() if key not in self.spells}

    @cached_property
    def no_effect(self) -> frozenset[str]:
        return frozenset(key_of_spell(name) for head in self._heads for name in _parsed(head)["no_effect"])


@cache
def _parsed(head: str) -> Table:
    return tomllib.loads(head)


@cache
def spell_book(edition: EditionName) -> Book:
    return Book(edition)


@lru_cache(maxsize=1024)
def spell_named(written: str, edition: EditionName) -> Spell | None:
    """None if it is unknown, or has no effect. A 5e caster may borrow a spell that only SRD 5.2 has."""
    key, book = key_of_spell(written), spell_book(edition)
    if key in book.spells:
        return book.spells[key]
    if key in book.by_hand:
        return by_hand(*book.by_hand[key])
    if edition != "5e" or key in book.no_effect or not (later := spell_named(written, "2024")):
        return None
    parts = filter(None, [later.left_out, "any way in which it differed before 2024" * (not later.by_hand)])
    return later.model_copy(update={"left_out": ", and ".join(parts)})


@cache
def _in_words() -> Table:
    return tomllib.loads((files(__package__) / "spellbook" / "in-words.toml").read_text("utf-8"))


def spell_in_words(written: str, edition: EditionName) -> str:
    """What it does besides its figures, if that is more than dice and conditions."""
    spell, layers = spell_named(written, edition), [*reversed(layers_of(edition)), *["2024"] * (edition == "5e")]
    return next(filter(None, (_in_words()[layer].get(spell.name) for layer in layers)), "") if spell else ""


def has_no_effect(written: str, edition: EditionName) -> bool:
    books = (edition, "2024") if edition == "5e" else (edition,)
    return any(key_of_spell(written) in spell_book(each).no_effect for each in books)


def with_notes(name: str, edition: EditionName, level: int, *notes: str) -> str:
    """For a reader: a spell that no book has, with what is needed to cast it by hand."""
    if spell_named(name, edition) or has_no_effect(name, edition) or not 0 <= level < len(ORDINALS):
        return name
    return f"{name} ({', '.join([f'{ORDINALS[level]} level' if level else 'cantrip', *filter(None, notes)])})"


@lru_cache(maxsize=1024)
def near_miss(written: str, edition: EditionName) -> str | None:
    spells = spell_book(edition).spells
    near = get_close_matches(key_of_spell(written), list(spells), n=1, cutoff=0.88)
    return spells[near[0]].name if near else None
