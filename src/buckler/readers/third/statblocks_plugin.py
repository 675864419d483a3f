"""3.5 creatures as the Fantasy Statblocks plug-in stores them."""

import re
from collections.abc import Mapping
from typing import Any

from buckler.creatures import Creature
from buckler.creatures.terms import ABILITIES, rulebook
from buckler.errors import BucklerError
from buckler.readers.labelled.labels import LONGEST_FIELD, THIRD_EDITION
from buckler.readers.labelled.notes import UNNAMED, Note
from buckler.readers.markup import plain
from buckler.readers.third.abilities import NO_EFFECT
from buckler.readers.third.dragons import SIZES, breath_note
from buckler.readers.third.fields import creature_from
from buckler.readers.values import Record, asides_in, table_of, tables_in, text_of, words_of

_TRAITS = "|".join(rulebook("printed-names")["third_traits"])
_OWN_KEYS = ("base_attack_grapple", "flat_footed", "combat_description")
_FIELDS = {
    "hd": "hit_dice", "hp": "hp", "ac": "ac", "initiative": "initiative", "challenge": "cr", "dr": "damage_reduction",
    "base attack": "base_attack_grapple", "defences": "defensive_abilities", "qualities": "special_qualities",
    **{key: key for key in ("melee", "ranged", "feats", "aura", "attack", "gear")},
    "sr": "spell_resistance", "immune": "damage_immunities", "resist": "damage_resistances",
}  # fmt: skip
_PATHFINDER = {
    "monster_cr": "cr", "ini": "initiative", "pf1e_stats": "stats", "dr": "damage_reduction", "sr": "spell_resistance",
    "immune": "damage_immunities", "resist": "damage_resistances", "weak": "vulnerabilities",
    "special_abilities": "traits",
}  # fmt: skip
_ENTRIES = {
    "attack": "attack", "full attack": "full attack", "melee": "melee", "ranged": "ranged", "feats": "feats",
    "special attacks": "special attacks", "special qualities": "qualities",
}  # fmt: skip


def read_record(record: Mapping[str, Any]) -> Creature | None:
    """The creature in a record, or None if the record is not a 3.5 one."""
    record = _in_usual_keys(record)
    saves = _pairs(record.get("saves"))
    if not any(key in record for key in _OWN_KEYS) and ("edition" in record or not THIRD_EDITION.search(saves)):
        return None
    name = words_of(record.get("name")) or UNNAMED
    if "ac" not in record:
        raise BucklerError("it has no armor class, so it is a description or a template and not a stat block.")
    fields = {key: words_of(record[source]) for key, source in _FIELDS.items() if words_of(record.get(source))}
    notes = _notes(record)
    for note in notes:
        if key := _ENTRIES.get(note.title.lower()):
            fields.setdefault(key, note.text)
    notes = [note for note in notes if note.title.lower() not in _ENTRIES]
    kind = " ".join(words_of(record.get(key)) for key in ("size", "type", "subtypes")).replace(",", "")
    fields |= {"kind": kind, "saves": saves, "abilities": _pairs(record.get("stats"))}
    fields |= {"senses": ""} | {
        label.lower(): text for label, text in asides_in(record).items() if label != "Description"
    }
    fields.setdefault("special attacks", words_of(record.get("special_attacks")))
    if weakness := words_of(record.get("vulnerabilities")):
        fields["weakness"] = f"vulnerability to {weakness.rpartition('vulnerability ')[2]}"
    for key in ("qualities", "immune", "resist"):  # these have lost their commas
        if key in fields:
            unstuck = re.sub(r"(?<=[a-z])(?=[A-Z])", ", ", fields[key][: LONGEST_FIELD + 1])
            if key == "immune":  # the next quality may be stuck to its end
                fields[key], _, stuck = unstuck.partition(", ")
                fields["senses"] += f", {stuck}"
                continue
            fields[key] = re.sub(
                rf"(?<!\w)(?:{NO_EFFECT}|{_TRAITS}|flight|earth glide)(?!\w)", r", \g<0>, ", unstuck.lower()
            )
    if re.fullmatch(r"\+\d+", fields.get("attack", "")):
        _as_true_dragon(SIZES.get(kind[:1].lower(), ""), fields, notes)
    return creature_from(name, fields, notes)


def _in_usual_keys(record: Record) -> Record:
    """The plug-in's Pathfinder layout, and Improved Initiative, have other names for the same things."""
    if "pathfinder 1e" in text_of(record.get("layout")).lower():
        return {_PATHFINDER.get(key := str(name).lower(), key): value for name, value in record.items()}
    if not isinstance(record.get("Saves"), list):
        return record
    blows = [
        f"{text_of(action, ' ')} {words_of(action.get('Content'))}".strip(" .")
        for action in tables_in(record.get("Actions"))
    ]
    return {str(key).lower(): table_of(value).get("Value", value) for key, value in record.items()} | {
        "saves": [{save.get("Name"): save.get("Modifier")} for save in tables_in(record["Saves"])],
        "stats": record.get("Abilities"),
        "attack": " or ".join(blows) or "none",
        "actions": [],
        "special_attacks": [*tables_in(record.get("Traits")), *tables_in(record.get("Reactions"))],
        "traits": [
            {"name": trait.get("Name"), "desc": trait.get("Content")} for trait in tables_in(record.get("Traits"))
        ],
        "damage_immunities": record.get("DamageImmunities"),
        "damage_resistances": record.get("DamageResistances"),
        "cr": record.get("Challenge"),
    }


def _as_true_dragon(size: str, fields: dict[str, str], notes: list[Note]) -> None:
    """Their full attacks in this format leave out STR, so the routine is worked out afresh."""
    fields |= {"dragon attack": fields["attack"], "kind": f"{size} dragon"}
    breath = " ".join(note.text for note in notes if note.title.lower() == "breath weapon")
    notes.insert(0, breath_note(size, breath, breath))
    fields["special attacks"] += ", breath weapon" + ", second breath weapon" * ("two types" in breath)
    if "dr" in fields:  # both come with young adulthood
        fields["special attacks"] += ", frightful presence, spells"


def _pairs(value: object) -> str:
    """`[{"Fort": "9"}]` as `Fort +9`, and six bare scores in their usual order."""
    if isinstance(value, str):
        return plain(value)
    if isinstance(value, list) and len(value) == 6 and not tables_in(value):
        value = dict(zip(ABILITIES, value, strict=True))
    pairs = [(words_of(key), words_of(number)) for table in tables_in(value) for key, number in table.items()]
    signed = ("fort", "ref", "will")
    return ", ".join(
        f"{key} {'+' * (key.lower().startswith(signed) and number[:1].isdigit())}{number}" for key, number in pairs
    )


def _notes(record: Mapping[str, Any]) -> list[Note]:
    entries = [entry for key in ("actions", "traits", "combat_description") for entry in tables_in(record.get(key))]
    notes = [
        Note(words_of(entry.get("name")).partition(" (")[0], words_of(entry.get("desc"))[: LONGEST_FIELD + 1])
        for entry in entries
    ]
    lists = [
        f"{words_of(key)}: {words_of(text)}" for table in tables_in(record.get("spells")) for key, text in table.items()
    ]
    cut = next((n for n, entry in enumerate(lists) if re.match(r"Spells|Typical", entry)), len(lists))
    for title, part in (("Spell-Like Abilities", lists[:cut]), ("Spells", lists[cut:])):
        if part:
            notes.insert(0, Note(title, "; ".join(part)[: 2 * LONGEST_FIELD]))
    return notes
