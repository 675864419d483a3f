"""5etools records, whose prose is nested and full of `{@tags}`, as blocks."""

import re
from collections.abc import Mapping
from typing import Any

from buckler import limits
from buckler.creatures.editions import proficiency
from buckler.creatures.terms import ABILITIES
from buckler.errors import BucklerError
from buckler.readers.fifth.block import Block
from buckler.readers.fifth.draft import Entry, Kind
from buckler.readers.fifth.fields import by_ability, whole, with_notes
from buckler.readers.values import SIZES, Record, list_of, table_of, text_of

SECTIONS: dict[str, Kind] = {
    "trait": "trait", "action": "action", "bonus": "bonus action", "reaction": "reaction",
    "legendary": "legendary", "mythic": "mythic",
}  # fmt: skip
_TAG = re.compile(r"\{@(\w{1,30}) ?([^{}]{0,500})\}")
_WORDINGS = {
    "h": "Hit: ", "m": "Miss: ", "hom": "Hit or Miss: ", "actSaveSuccess": "Success:", "actTrigger": "Trigger:",
    "actResponse": "Response:", "actSaveSuccessOrFail": "Failure or Success:",
    "hitYourSpellAttack": "your spell attack modifier",
}  # fmt: skip


def is_fivetools(record: Record) -> bool:
    hp = record.get("hp")
    return "_copy" in record or (isinstance(hp, Mapping) and bool(hp.keys() & {"average", "formula", "special"}))


def from_fivetools(record: Record) -> Block:
    if "_copy" in record:
        original = text_of(record["_copy"])[:80]
        raise BucklerError(
            f"it is stored only as changes to {original!r}, which is not in the file. Export its whole stat block."
        )
    hp, kind, challenge = record["hp"], record.get("type"), record.get("cr")
    kind = kind.get("type") if isinstance(kind, Mapping) else kind
    block = Block(
        name=text_of(record.get("name")),
        ac=_untagged(", ".join(map(_ac, list_of(record.get("ac"))))),
        hp=with_notes(hp.get("average", hp.get("special")), hp.get("formula")),
        abilities=by_ability((ability, record.get(ability)) for ability in ABILITIES),
        saves=by_ability(table_of(record.get("save")).items()),
        size=SIZES.get(text_of(record.get("size"))[:1].lower(), ""),
        type=text_of(kind.get("choose") if isinstance(kind, Mapping) else kind, " or "),
        challenge=text_of(challenge.get("cr") if isinstance(challenge, Mapping) else challenge),
        resistances=_harms(record, "resist"),
        immunities=f"{_harms(record, 'immune')}; {_harms(record, 'conditionImmune')}",
        vulnerabilities=_harms(record, "vulnerable"),
        gear=", ".join(text_of(table_of(item).get("item", item)).split("|")[0] for item in list_of(record.get("gear"))),
        legendary_actions=whole(record.get("legendaryActions"), "legendaryActions"),
        source=text_of(record.get("source")),
    )
    block.initiative = _initiative(record.get("initiative"), block)
    for key, section in SECTIONS.items():
        for item in list_of(record.get(key)):
            name, text = text_of(table_of(item).get("name")), _prose(table_of(item).get("entries", item))
            block.entries.append(Entry(section, _untagged(name), _untagged(text)))
    block.entries += map(_spellcasting, map(table_of, list_of(record.get("spellcasting"))))
    if "legendaryGroup" in record and "legendary" not in record and _is_legendary(block):
        block.entries.append(Entry("legendary", "any that it has, as this record lists none", ""))
    return block


def _is_legendary(block: Block) -> bool:
    return any(entry.name.startswith("Legendary Resistance") for entry in block.entries)


def _initiative(given: Any, block: Block) -> int | None:
    if not isinstance(given, Mapping):
        return whole(given, "initiative")
    if "initiative" in given or not block.challenge.isdecimal():
        return whole(given.get("initiative"), "initiative")
    times = whole(given.get("proficiency"), "initiative") or 0
    return (block.abilities.get("dex", 10) - 10) // 2 + times * proficiency(whole(block.challenge, "cr") or 0)


def _ac(given: Any) -> str:
    if not isinstance(given, Mapping):
        return text_of(given)
    return f"{with_notes(given.get('ac', given.get('special')), given.get('from'))} {text_of(given.get('condition'))}"


def _harms(record: Record, key: str, depth: int = 0) -> str:
    _check_depth(depth)
    parts = []
    for item in list_of(record.get(key)):
        if isinstance(item, Mapping):
            inner = text_of(item.get("special")) or _harms(item, key, depth + 1).replace(";", ",")
            item = f"{text_of(item.get('preNote'))} {inner} {text_of(item.get('note'))}"
        parts.append(_untagged(text_of(item)))
    return "; ".join(parts)


def _check_depth(depth: int) -> None:
    if depth > limits.NESTING:
        raise BucklerError(f"it is nested too deeply: the limit is {limits.NESTING} levels.")


def _prose(given: Any, depth: int = 0) -> str:
    _check_depth(depth)
    if isinstance(given, list):
        return " ".join(_prose(item, depth + 1) for item in given)
    if not isinstance(given, Mapping):
        return text_of(given)
    name = text_of(given.get("name")).rstrip(".:")
    inner = _prose(given.get("entries") or given.get("items") or given.get("entry"), depth + 1)
    return f"{name}. {inner}" if name else inner


def _spellcasting(casting: Record) -> Entry:
    def names(spells: Any) -> str:
        return ", ".join(_prose(spell) for spell in list_of(spells))

    lines = [_prose(casting.get("headerEntries"))]
    if "will" in casting:
        lines.append(f"At will: {names(casting['will'])}")
    for key in ("daily", "rest", "restLong"):
        lines += [
            f"{str(uses).rstrip('e')}/day: {names(spells)}" for uses, spells in table_of(casting.get(key)).items()
        ]
    for level, listed in table_of(casting.get("spells")).items():
        slots = text_of(table_of(listed).get("slots")) or "0"
        heading = "Cantrips" if str(level) == "0" else f"{level}th level ({slots} slots)"
        lines.append(f"{heading}: {names(table_of(listed).get('spells'))}")
    kind = SECTIONS.get(text_of(casting.get("displayAs")), "trait")
    text = " ".join(lines[:1] if casting.get("hidden") and kind != "action" and kind != "trait" else lines)
    return Entry(kind, _untagged(text_of(casting.get("name"))) or "Spellcasting", _untagged(text))


def _untagged(text: str) -> str:
    for _ in range(3):  # tags nest
        text = _TAG.sub(_wording, text)
    return text


def _wording(tag: re.Match[str]) -> str:
    name, parts = tag[1], tag[2].split("|")
    first = parts[0].strip()
    if name in ("atk", "atkr"):
        reach = " or ".join(word for word in ("Melee", "Ranged") if word[0].lower() in first)
        return f"{reach} {'Spell Attack' if 's' in first else 'Attack'}:"
    if name == "hit":
        return first if first.startswith(("+", "-")) else f"+{first}"
    if name == "dc":
        return f"DC {first}"
    if name == "recharge":
        return f"(Recharge {first or 6})"
    if name == "actSave":
        return f"{ABILITIES.get(first, first).title()} Saving Throw:"
    if name == "actSaveFail":
        return {"": "", "1": "First ", "2": "Second "}.get(first, "Further ") + "Failure:"
    if name == "actSaveFailBy":
        return f"Further Failure by {first} or More:"
    place = {"quickref": 4, "damage": 0, "dice": 0, "filter": 0, "book": 0}.get(name, 2)
    shown = parts[place] if len(parts) > place else ""
    return _WORDINGS.get(name) or shown or first
