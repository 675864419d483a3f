"""Cells worded as in a stat block, which go to their edition's reader."""

import re
from collections.abc import Collection

from buckler.creatures import Creature
from buckler.creatures.model import UNARMORED_SUM
from buckler.creatures.terms import (
    ABILITIES,
    DAMAGE_TYPES,
    INFLICTED,
    MONSTER_TRAITS,
    NONMAGICAL,
    TRAITS,
    WEAPON_DAMAGE,
    base_of,
    trait_parts,
)
from buckler.errors import BucklerError
from buckler.readers import foreign
from buckler.readers.spreadsheets import cells
from buckler.readers.values import Table
from buckler.words import folded, one_line

Texts = dict[str, str]
Attacks = dict[int, Texts]

_HARMS = {*DAMAGE_TYPES, *(NONMAGICAL + kind for kind in WEAPON_DAMAGE)}
_TRAITS = frozenset(map(folded, TRAITS))
_OWN_WORDS: dict[str, Collection[str]] = {
    "resist": _HARMS, "immune": _HARMS, "vulnerable": _HARMS, "condition_immune": INFLICTED, "traits": _TRAITS,
    "saves": (), "legendary_actions": [str(number) for number in range(100)],
}  # fmt: skip
ALWAYS_PROSE = ("actions_text", "bonus_actions_text", "reactions_text", "full_attack", "special_attacks")
_NOT_IN_THIRD = ("actions_text", "bonus_actions_text", "reactions_text", "legendary_actions", "condition_immune")
_FIFTH_SECTIONS = {
    "traits": "Traits", "special_attacks": "Traits", "actions_text": "Actions", "full_attack": "Actions",
    "bonus_actions_text": "Bonus Actions", "reactions_text": "Reactions", "legendary_actions": "Legendary Actions",
}  # fmt: skip
_FIFTH_ATTACK = re.compile(r"(?i)\battack(?: roll)?:\s*[+-]")
_THIRD_ATTACK = re.compile(r"[+–−-][0-9]+ (?:melee|ranged)")
_NEXT_ENTRY = re.compile(r"(?<=[.;|]) +(?=[A-Z][\w'’-]*(?: [\w'’-]+){0,3}(?: \([^()]{1,40}\))?[.:] [A-Z])")


def read_prose(given: Texts, attacks: Attacks, record: Table) -> tuple[Table, Attacks]:
    """Take the prose out of `given`. Gives the record read from it, and the attack columns still to be read."""
    note, prose = record.pop("ac_note", ""), _take_prose(given)
    if "block" in given:
        return _whole_block(given.pop("block")).written(), attacks
    first, edition = attacks.get(1, {}), base_of(record["edition"])
    if edition == "old-school" and _is_old_monster(given, attacks, record):
        return _old_school(given, prose, first, record).written(), {}
    worded = first.get("attacks") or first.get("any", "")
    if edition == "3.5" and "hit_dice" in record and (prose or _THIRD_ATTACK.search(worded)):
        if _THIRD_ATTACK.search(worded):
            prose["attack"] = worded
        read = _third(given, prose, record, note).written()
        read["not_modelled"] = [*read.get("not_modelled", ()), *_left_out(prose, _NOT_IN_THIRD)]
        return read, {} if prose.keys() & {"attack", "full_attack"} else attacks
    if edition == "5e" and _FIFTH_ATTACK.search(worded):
        entries = (group.get("attacks") or group.get("any", "") for group in attacks.values())
        prose["actions_text"], attacks = "\n".join([prose.get("actions_text", ""), *entries]), {}
    if edition == "5e" and prose:
        return _fifth(given, prose, record, note), attacks
    return {"not_modelled": _left_out(prose, prose)}, attacks


def _left_out(prose: Texts, keys: Collection[str]) -> list[str]:
    return [one_line(f"{key.removesuffix('_text')}: {prose[key]}")[:500] for key in keys if key in prose]


def _take_prose(given: Texts) -> Texts:
    """Cells that are more than lists of Buckler's own words."""
    prose = {key: given.pop(key) for key in ALWAYS_PROSE if key in given}
    for key, words in _OWN_WORDS.items():
        text = given.get(key, "")
        listed = (trait_parts(folded(word))[0] if key == "traits" else folded(word) for word in text.split(","))
        if text and not cells.is_json(text) and not all(word in words for word in listed):
            prose[key] = given.pop(key)
    return {key: text for key, text in prose.items() if cells.yes_or_no(text) is not False}


def _whole_block(text: str) -> Creature:
    reading = foreign.read_text(text)
    if reading.refused:
        raise BucklerError(reading.refused[0].reason)
    if len(reading.creatures) != 1:
        raise BucklerError(f"its stat block should be of one creature, but {len(reading.creatures)} were found in it.")
    return reading.creatures[0]


def _fifth(given: Texts, prose: Texts, record: Table, note: str) -> Table:
    from buckler.readers.fifth.block import Block, creature_from
    from buckler.readers.fifth.draft import Entry
    from buckler.readers.fifth.fields import saves_in
    from buckler.readers.fifth.lines import lines_of
    from buckler.readers.fifth.paragraphs import Paragraphs

    listed = [key for key in _FIFTH_SECTIONS if key in prose and not re.search(r"[.:]\s", prose[key])]  # names only
    sections = (f"{title}\n{prose[key]}" for key, title in _FIFTH_SECTIONS.items() if key in prose.keys() - listed)
    paragraphs = [Paragraphs(lines_of(_NEXT_ENTRY.sub("\n", section))) for section in sections]
    names = [name.strip() for key in listed for name in re.split(r"[;\n]|,(?![^(]*\))", prose[key]) if name.strip()]
    worn = ", ".join(filter(None, [record.get("armor"), "shield" * bool(record.get("shield"))])) or note
    dice = record.get("hp_dice") or (record["hit_dice"] if "d" in record.get("hit_dice", "") else "")
    entries: list[Entry] = [entry for part in paragraphs for entry in part.entries]
    block = Block(
        name=given.get("name", ""),
        ac=f"{record.get('ac', 10)}" + f" ({worn})" * bool(worn),
        hp=f"{record.get('hp', '')}" + f" ({dice})" * bool(dice),
        abilities={key: score for key in ABILITIES if (score := cells.whole(str(record.get(key)))) is not None},
        saves=saves_in(prose.get("saves", "")),
        size=record.get("size", ""),
        type=given.get("type", ""),
        challenge=record.get("challenge", ""),
        resistances=prose.get("resist", ""),
        immunities="; ".join(prose[key] for key in ("immune", "condition_immune") if key in prose),
        vulnerabilities=prose.get("vulnerable", ""),
        entries=entries,
        legendary_actions=next((part.legendary_actions for part in paragraphs if part.legendary_actions), None),
    )
    read = creature_from(block).written()
    if "class" in given and "natural_armor" in read.get("inferred", ()):  # a character has no hide to guess at
        del read["natural_armor"], read["inferred"]["natural_armor"]
    known = _TRAITS if "class" in given else MONSTER_TRAITS  # a monster's Sneak Attack does not go by its Hit Dice
    read["traits"] = [*read.get("traits", ()), *(name for name in names if trait_parts(folded(name))[0] in known)]
    unknown = [name[:200] for name in names if trait_parts(folded(name))[0] not in known]
    read["not_modelled"] = [*read.get("not_modelled", ()), *unknown]
    if "ac" not in record:  # the 10 above only stood in for it
        del read["ac"]
    return read


def _third(given: Texts, prose: Texts, record: Table, note: str) -> Creature:
    from buckler.readers.markup import plain
    from buckler.readers.third.fields import creature_from

    fields = {
        "kind": f"{record.get('size', '')} {given.get('type', '')}",
        "hd": record.pop("hit_dice"),
        "hp": record.get("hp"),
        "ac": f"{record.get('ac', '')}" + f" ({note})" * bool(note),
        "abilities": ", ".join(f"{key} {record[key]}" for key in ABILITIES if key in record),
        "qualities": prose.get("traits"),
        "weakness": "vulnerable" in prose and f"vulnerability to {prose['vulnerable']}",
        **{key.replace("_", " "): prose.get(key) for key in ("attack", "full_attack", "special_attacks", "saves")},
        **{key: prose.get(key) for key in ("immune", "resist")},
    }
    return creature_from(given.get("name", ""), {key: plain(text) for key, text in fields.items() if text}, [])


def _is_old_monster(given: Texts, attacks: Attacks, record: Table) -> bool:
    columns = {"any", "attacks", "name", "count", "damage", "bonus"}
    monster = "hit_dice" in record and "class" not in given and "level" not in record
    armored = bool(record.keys() & {"ac", "descending_ac"})
    return monster and armored and list(attacks) == [1] and attacks[1].keys() <= columns


def _old_school(given: Texts, prose: Texts, attack: Texts, record: Table) -> Creature:
    from buckler.readers.old_school import from_fields

    descending = cells.whole(record.get("descending_ac", ""))
    how = " ".join(attack[key] for key in ("count", "attacks", "any", "name") if key in attack)
    signed = bool(re.fullmatch(r"[+-][0-9]+", how))
    fields = {
        "AAC": record.get("ac", UNARMORED_SUM - (descending or 0)),
        "HD": record.pop("hit_dice"),
        "hp": record.get("hp"),
        "Attacks": "1" if signed or not how else how,
        "Attack bonus": how if signed else attack.get("bonus", given.get("base_attack")),
        "Damage": cells.undated(attack.get("damage", ""), "-"),
        "THAC0": given.get("thac0"),
        "Save": prose.pop("saves", None),
        "Morale": given.pop("morale", None),
        "Special": ", ".join(prose.values()),
    }
    return from_fields(given.get("name", ""), fields)
