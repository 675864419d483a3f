"""Creatures as rows that can be printed, edited and read back unchanged."""

from collections.abc import Mapping, Sequence
from typing import Any

from buckler.creatures import Creature
from buckler.creatures.model import UNARMORED_SUM
from buckler.creatures.terms import ABILITIES
from buckler.readers.spreadsheets.attacks import magic_in, spell_named
from buckler.readers.spreadsheets.cells import guarded, is_blank, text_of
from buckler.readers.spreadsheets.columns import SENTENCES

_FIRST = ("name", "edition", "hp", "ac", "descending_ac", "armor", "shield", "class", "level", "hit_dice", "challenge")
_LAST = ("action", "doubts", "not_modelled", "no_effect", "inferred", "source", "text")
_ATTACK_FIRST = ("name", "count", "bonus", "damage")


def rows_of(creatures: Sequence[Creature], extras: Sequence[Mapping[str, str]] = ()) -> list[list[Any]]:
    """A header and a row for each creature, followed by its `extras` if there are any."""
    records = [_flat(creature) for creature in creatures]
    keys = sorted(dict.fromkeys(key for record in records for key in record), key=_place)
    for record, extra in zip(records, extras, strict=False):
        record.update(extra)
    keys += dict.fromkeys(key for extra in extras for key in extra)
    return [keys, *([record.get(key, "") for key in keys] for record in records)]


def _flat(creature: Creature) -> dict[str, Any]:
    record = {short: getattr(creature, long) for short, long in ABILITIES.items()} | creature.written()
    if creature.edition == "old-school":
        record["descending_ac"] = UNARMORED_SUM - creature.ac  # which also says that `ac` is ascending
    if creature.class_:
        record.setdefault("level", "")
    record |= {key: guarded(record[key]) for key in ("class", "type") if key in record}
    attacks = record.pop("attack", [])
    # An old-school monster's lone attack column would be read as a book's wording is.
    if attacks and creature.edition == "old-school":
        attacks[0].setdefault("ranged", False)
    if any(is_blank(attack["name"]) for attack in attacks):
        record["attack"], attacks = attacks, []
    for number, attack in enumerate(attacks, 1):
        # Said outright, where the name alone would suggest otherwise.
        stated = {"magic": 0} if magic_in(attack["name"]) else {}
        stated |= {"spell": False} if spell_named(attack["name"]) else {}
        record |= {f"attack {number} {key}": value for key, value in (stated | attack).items()}
    for table in Creature.added_keys():
        record |= {f"{table}.{key}": value for key, value in record.pop(table, {}).items()}
    record |= {f"{save} save": bonus for save, bonus in record.pop("saves", {}).items()}
    return {key: text_of(value, "; " if key in SENTENCES else ", ") for key, value in record.items()}


def _place(key: str) -> tuple[int, ...]:
    if key.startswith("attack "):
        _, number, field = key.split()
        return (2, int(number), (*_ATTACK_FIRST, field).index(field))
    if key in _FIRST or key in ABILITIES:
        return (0, (*_FIRST, *ABILITIES).index(key))
    return (4, _LAST.index(key)) if key in _LAST else (3,)
