"""One row of a list as a creature."""

import re
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from buckler import limits
from buckler.creatures import Creature
from buckler.creatures.classes import class_word
from buckler.creatures.editions import ability_modifier
from buckler.creatures.gear import parse_armor
from buckler.creatures.model import UNARMORED_SUM
from buckler.creatures.terms import ABILITIES, Edition, EditionName, base_of
from buckler.errors import BucklerError, quoted
from buckler.readers.check import checked
from buckler.readers.documents import OWN_KEYS
from buckler.readers.draft import Draft, Passage
from buckler.readers.markup import plain
from buckler.readers.spreadsheets import blocks, cells
from buckler.readers.spreadsheets.attacks import magic_in, read_attacks, with_base_attack
from buckler.readers.spreadsheets.columns import SENTENCES, Column
from buckler.readers.spreadsheets.conventions import Conventions
from buckler.readers.suits import suit_in
from buckler.readers.values import SIZES, Table
from buckler.schema import Record
from buckler.words import folded, plain_dashes, split_outside

_WORDS = ("name", "class", "type", "source")
_AS_TYPED = {*_WORDS, *SENTENCES, "slots"}  # where 4,3 or 007 is no number
_SHORT = {"base_attack", "ac", "hp", "hit_dice", "armor", "shield", "class", "level", "challenge", "size", "slots"}
_ASIDES = ("Speed", "Senses", "Skills", "Languages", "Description")
_SPELL_LEVEL = re.compile(
    r"(?i)^\s*(?:cantrips?|(?:level |lvl ?|l)?[0-9](?:st|nd|rd|th)?(?:[ -]level)?)(?: ?\([^()]*\))? ?:"
)
_SWITCHES = ("can_parry", "shield_proficiency", "two_weapon_fighting", "light_second_weapon")


class _Stated(Record):
    edition: Edition


@dataclass
class Row:
    line: int
    stated: set[str]  # the keys that the list has columns for
    cells: dict[str, str] = field(default_factory=dict)
    attacks: dict[int, dict[str, str]] = field(default_factory=dict)
    source: tuple[list[str], ...] = ()  # the header, and its own cells
    unused: dict[str, str] = field(default_factory=dict)  # by header
    unclear: str = ""  # why one of its numbers cannot be read

    def put(self, column: Column, text: str) -> None:
        if column.key == "ranged" and re.search(r"[0-9]|[a-z]{3}", text) and cells.ranged_or_not(text) is None:
            column = Column("any", attack=column.attack + 1, ranged=True)  # it holds the attack, not a yes or no
        if column.key == "spell" and cells.ranged_or_not(text) is None and folded(text) != "spell":
            column = Column("spells")
        if column.attack:
            group = self.attacks.setdefault(column.attack, {"ranged": "yes"} if column.ranged else {})
            group[column.key] = text
            return
        try:
            if column.key not in _AS_TYPED and re.fullmatch(r"[+-]?[0-9.]+", figure := cells.number(text)):
                text = figure
        except BucklerError as error:
            self.unclear = f"{column.key}: {error}"
        if column.key == "armor" and re.fullmatch(r"-?[0-9]+", text):
            self.cells.setdefault("ac", text)
        else:
            self.cells[column.key] = text

    @property
    def ac(self) -> str:
        return plain_dashes(self.cells.get("ac", ""))

    @property
    def is_character(self) -> bool:
        return "class" in self.cells or "level" in self.cells

    @property
    def may_be_old(self) -> bool:
        return not self.cells.get("edition", "").startswith(("5", "3", "20"))


def read_row(row: Row, conventions: Conventions) -> Creature:
    """Prose in it is read as its edition's stat block would be; plain columns then go over the top."""
    if row.unclear:
        raise BucklerError(row.unclear)
    given, inferred = dict(row.cells), dict[str, str]()
    for key in given.keys() & _SHORT:
        if len(given[key]) > limits.NAME:
            raise BucklerError(f"{key}: {quoted(given[key])} is too long: the limit is {limits.NAME} characters.")
    edition = _Stated.read({"edition": given["edition"]}).edition if "edition" in given else conventions.edition
    if "edition" not in given and conventions.why:
        inferred["edition"] = conventions.why
    record: Table = {"edition": edition}
    _armor_class(row, given, record, conventions, inferred)
    _hit_points(row, given, record)
    _abilities(given, record, conventions.modifiers, inferred)
    unknown = _gear(given, record)
    _standing(row, given, record)
    base, attacks = blocks.read_prose(given, row.attacks, record)
    if "hit_dice" in record and "hit_dice" in base:
        base.pop("hit_dice_plus", None)
    if "edition" not in row.cells and ("block" in row.cells or base.get("edition") == "2024"):
        record["edition"] = base["edition"]
        inferred.pop("edition", None)
    if not cells.is_json(given.get("text", "{}")):
        given.setdefault("Description", given.pop("text"))
    asides = {label: given.pop(label) for label in _ASIDES if label in given}
    for key, text in given.items():
        _plain(key, text, record)
    if attacks:
        spare = row.is_character or (all("name" in group for group in attacks.values()) and "hit_dice" not in record)
        record["attack"] = read_attacks(attacks, spare and "challenge" not in record, inferred)
        if (thac0 := cells.whole(re.split(r"[\[(]", given.get("thac0", ""))[0])) is not None:
            record["attack"] = [{"bonus": UNARMORED_SUM - thac0} | attack for attack in record["attack"]]
    if isinstance(stated := record.get("inferred", {}), dict):
        earlier = {key: why for key, why in base.get("inferred", {}).items() if key not in {*record, *ABILITIES}}
        record["inferred"] = earlier | inferred | stated
    if "descending_ac" in record:
        base.pop("ac", None)
    if "saves" in base and isinstance(record.get("saves"), dict):
        record["saves"] = base["saves"] | record["saves"]
    creature = Creature.read(base | record)
    if "base_attack" in given and attacks:
        creature = with_base_attack(creature, given["base_attack"])
    passages = [Passage("list", label, plain(text)) for label, text in asides.items() if label not in creature.text]
    passages += [Passage("stray", "Unread", text) for text in (*unknown, *_could_fill(creature, row.unused))]
    if not passages:
        return creature
    draft = Draft.of(creature)
    draft.passages = passages
    return checked(draft)


def _could_fill(creature: Creature, unused: dict[str, str]) -> list[str]:
    """The unused cells that look like a figure for which a default stands in."""
    wanted = [r"-?[12]?[0-9]"] * creature.inferred.get("ac", "").startswith("from its armor") * (not creature.armor)
    wanted += [r"\+[0-9]+"] * any(attack.bonus is None for attack in creature.attacks)
    wanted += [r".*[0-9]d[0-9].*"] * (not creature.attacks and not creature.actions)
    return [
        f"{title}: {text}" for title, text in unused.items() if wanted and re.fullmatch("|".join(wanted), text[:200])
    ]


def _armor_class(
    row: Row, given: dict[str, str], record: Table, conventions: Conventions, inferred: dict[str, str]
) -> None:
    given.pop("ac", None)
    figure, note = cells.noted(re.sub(r"(?i)^([0-9]+) (?:w/|with\b)", r"\1(", row.ac))
    both = re.match(r"([+-]?[0-9]{1,3})\s*[\[(/]\s*([+-]?[0-9]{1,3})\b", row.ac)
    descending = given.pop("descending_ac", "")
    if "ascending_ac" in given:
        record["ac"] = given.pop("ascending_ac")
    elif both and (record["edition"] == "old-school"):
        record["ac"] = max(map(int, both.groups()))
    elif figure and descending:
        record["ac"] = figure
        if cells.whole(figure) != UNARMORED_SUM - (cells.whole(descending) or 0):
            record["descending_ac"] = descending  # for the model to say that they disagree
    elif descending:
        record["descending_ac"] = descending
    elif figure and record["edition"] == "old-school":
        if conventions.descending is None:
            raise BucklerError("AC: the column has figures below and above 10. Head it Descending AC or Ascending AC.")
        if (
            conventions.descending
            and "edition" not in row.cells
            and conventions.why.startswith("no AC")
            and _is_modern(row)
        ):
            raise BucklerError(f"AC: {figure} could be descending. Add an Edition column, or head this Descending AC.")
        record["descending_ac" if conventions.descending else "ac"] = figure
    elif figure:
        record["ac"] = re.split(r",\s*touch", figure)[0]
    if note and not both:
        record["ac_note"] = note


def _is_modern(row: Row) -> bool:
    """An unarmored zombie's AC 8 is not enough to call a list old-school."""
    return not (row.is_character or row.cells.keys() & {"armor", "hit_dice"}) and (cells.whole(row.ac) or 0) >= 5


def _hit_points(row: Row, given: dict[str, str], record: Table) -> None:
    figure, note = cells.noted(given.pop("hp", ""))
    if wounded := re.fullmatch(r"[0-9]+\s*(?:/|of)\s*([0-9]+)", figure):
        figure = wounded[1]
    if re.search(r"d\s?[0-9]", figure.lower()):
        figure, note = note.removesuffix("hp").strip(), figure
    record |= {"hp": figure} if figure else {}
    record |= {"hp_dice": note} if re.match(r"[0-9]+[dD][0-9]", note) else {}
    dice, average = cells.noted(given.pop("hit_dice", ""))
    if cells.undated(dice, "/") != dice:
        raise BucklerError(f"HD: the spreadsheet made a date of it ({dice}). Format the column as text and retype it.")
    if hp := re.fullmatch(r"([0-9]+) ?hp", average.lower()):
        record.setdefault("hp", hp[1])
    if dice and not (row.is_character and "hp" in record and "d" in dice.lower()):  # a character's are for resting
        record["hit_dice"] = dice.rstrip("*")


def _abilities(given: dict[str, str], record: Table, modifiers: bool, inferred: dict[str, str]) -> None:
    edition: EditionName = record["edition"]
    for key in ABILITIES:
        score, modifier = cells.noted(given.pop(key, ""))[0], given.pop(f"{key}_mod", "")
        if score and (modifiers or score[0] in "+-"):
            score, modifier = "", score
        if score:
            record[key] = score
        elif modifier:
            fits = (n for n in (10, *range(60)) if ability_modifier(n, edition) == cells.whole(modifier))
            if (record.setdefault(key, next(fits, None))) is None:
                raise BucklerError(f"{key}: {quoted(modifier)} is not a modifier of {edition}. Give the score.")
            inferred[key] = f"from its modifier of {modifier}"


def _gear(given: dict[str, str], record: Table) -> list[str]:
    """`Chain mail + shield` may be one cell, or the note beside the AC. Gives what is no known suit."""
    stated, unknown = "armor" in given, []
    text = given.pop("armor", "") or record.get("ac_note", "")
    shield = given.pop("shield", "")
    for piece in filter(None, map(str.strip, re.split(r"(?i),|&|\band\b|\bwith\b|\+(?!\s*[0-9])", text))):
        if "shield" in piece.lower() or "buckler" in piece.lower():
            shield = shield or piece
        elif suit := _suit(piece):
            if record.setdefault("armor", suit) != suit:
                raise BucklerError(f"armor: {quoted(text)} should be one suit, with a shield if it has one.")
            if "adamantine" in piece.lower():
                given["not_modelled"] = f"{given.get('not_modelled', '')};armor: Adamantine".lstrip(";")
        elif stated and not re.match(r"(?i)natural|robes?$|cloth|mage armou?r|unarmou?red|none$|no$", piece):
            if not record.keys() & {"ac", "descending_ac"}:
                record["armor"] = piece  # its AC would rest on it, so the model is to say what is wrong
            unknown.append(f"Armor: {piece}")
    if cells.whole(shield) is not None:
        record["shield"] = shield
    elif shield and cells.yes_or_no(shield) is not False:
        if not (cells.yes_or_no(shield) or re.search(r"(?i)shield|buckler|light|heavy|tower|wood|steel", shield)):
            raise BucklerError(f"shield: {quoted(shield)} should be yes, no, or its bonus to AC.")
        third = 4 if "tower" in shield.lower() else 1 if re.search(r"(?i)light|buckler|small", shield) else 2
        record["shield"] = {"5e": 2, "3.5": third, "old-school": 1}[base_of(record["edition"])] + magic_in(shield)
    return unknown


def _suit(text: str) -> str | None:
    with suppress(BucklerError):
        return str(parse_armor(text))
    suit = suit_in(re.sub(r"(?i)elven chain(?: ?mail)?", "chain shirt", text).lower())
    return str(suit) if suit else None


def _standing(row: Row, given: dict[str, str], record: Table) -> None:
    """Class, level, challenge and size."""
    levels = re.findall(r"(?<![0-9])[0-9]{1,2}(?![0-9])", given.get("class", ""))
    classes = [class_word(re.sub(r"[^a-z]", " ", each)) for each in re.split(r"[/,&+]", given.get("class", "").lower())]
    if len(set(classes)) == len(classes) == len(levels) > 1 and all(classes) and record["edition"] != "old-school":
        record["class_levels"] = {name: level for name, level in zip(classes, levels, strict=True) if int(level)}
    if levels and "level" not in row.stated:
        record["level"] = sum(map(int, levels))
        given["class"] = (
            re.sub(r"(?i)\s*\(?(?:level|lvl)?\s*[0-9]+(?:st|nd|rd|th)?\)?", "", given["class"]) or "fighter"
        )
    if re.fullmatch(r"[0-9]{1,2}(?:/[0-9]{1,2})+", given.get("level", "")):  # one for each class
        each = list(map(int, given.pop("level").split("/")))
        record["level"] = max(each) if record["edition"] == "old-school" else sum(each)
    if "level" in given:
        record["level"] = re.sub(r"(?<=[0-9])(st|nd|rd|th)$", "", given.pop("level"))
    if "challenge" in given:
        record["challenge"] = cells.undated(cells.noted(given.pop("challenge").upper().removeprefix("CR"))[0], "/")
    if size := folded(given.pop("size", "")):
        record["size"] = SIZES.get(size, size.split()[0].rstrip(","))
    if "slots" in given and not cells.is_json(given["slots"]):
        record["slots"] = re.split(r"[\s,/;]+", given.pop("slots"))


def _plain(key: str, text: str, record: Table) -> None:
    table, _, inner = key.rpartition(".")
    value: Any = text
    if inner in _SWITCHES:
        value = text if cells.yes_or_no(text) is None else cells.yes_or_no(text)
    elif key in SENTENCES and not cells.is_json(text):
        value = text.split(";")
    elif key == "spells" and re.search(r"[\n;:]", text) and not cells.is_json(text):
        value = [name for each in split_outside(text, r"[\n;,]") if (name := _SPELL_LEVEL.sub("", each).strip())]
    elif key in ("class", "type"):
        value = cells.unguarded(text)
    elif key not in _WORDS:
        value = cells.data(text)
    if key == "regeneration" and cells.whole(text) is not None:
        value = {"amount": value}
    if key == "initiative":
        value = cells.noted(text)[0]
    if not table:
        record |= {key: value} if key in OWN_KEYS or key == "attack" else {}
    elif isinstance(inside := record.setdefault("saves" if table == "save" else table, {}), dict):
        inside[inner] = value
