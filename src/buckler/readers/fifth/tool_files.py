"""The JSON and YAML of 5e-database, Open5e, Improved Initiative and Fantasy Statblocks, as blocks."""

import json
import re
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

from buckler.creatures.terms import ABILITIES, ABILITY_NAMES
from buckler.errors import BucklerError, quoted
from buckler.readers.fifth.block import Block
from buckler.readers.fifth.draft import Entry, Kind
from buckler.readers.fifth.fields import by_ability, entries_of, legendary_count, saves_in, whole, with_notes
from buckler.readers.fifth.fivetools import from_fivetools, is_fivetools
from buckler.readers.fifth.prose import SIZE
from buckler.readers.markup import plain
from buckler.readers.phrases import clipped
from buckler.readers.values import Record, asides_in, decoded, list_of, table_of, tables_in, text_of

_SECTIONS: dict[str, Kind] = {
    "special_abilities": "trait", "traits": "trait", "actions": "action", "bonus_actions": "bonus action",
    "reactions": "reaction", "legendary_actions": "legendary", "mythic_actions": "mythic", "lair_actions": "lair",
}  # fmt: skip
_DATABASE_ERRORS = {
    "Basilisk": ("ac", "12", "15"),
    "Cult Fanatic": ("hp", "22 (6d8-5)", "33 (6d8+6)"),
    "Gynosphinx": ("attack", "Attack: +9", "Attack: +8"),
    "Kraken": ("attack", "Attack: +7", "Attack: +17"),
}
_OTHER_EDITIONS = {"thaco", "thac0", "base_attack_grapple", "flat_footed", "touch", "moral", "morale", "bab"}


def block_from_record(record: Record) -> Block | None:
    if isinstance(record.get("fields"), Mapping):
        record = record["fields"]
    reader = _reader_of(record)
    try:
        block = reader(record) if reader else None
    except BucklerError as error:
        name = clipped(plain(text_of(record.get("name") or record.get("Name"))[:500]))
        raise BucklerError(f"{name}: {error}" if name else str(error)) from None
    if block:
        block.asides = asides_in(table_of(record.get("StatBlock")) or record) | block.asides
    return block


def _reader_of(record: Record) -> Callable[[Record], Block] | None:
    if isinstance(record.get("StatBlock"), Mapping):
        return lambda character: _from_improved_initiative(character["StatBlock"])
    if "Fort" in str(record.get("Saves")):
        return None
    based = any(isinstance(record.get(key), str | list) for key in ("extends", "monster"))
    if based and record.keys() & {"ac", "hp", "stats"} and "actions" not in record:
        return _from_changes
    if record.keys() >= {"Armor Class", "Hit Points", "Actions"}:
        return _from_printed
    if any(isinstance(record.get(key), Mapping) for key in ("HP", "AC")):
        return _from_improved_initiative
    if "ability_scores" in record and record.keys() & {"hit_points", "armor_class"}:
        return _from_open5e_v2
    if "strength" in record and record.keys() & {"hit_points", "armor_class"}:
        if record.keys() & {"proficiencies", "index"} or isinstance(record.get("armor_class"), list):
            return _from_5e_database
        if record.keys() & {"challenge_rating", "armor_desc", "actions", "actions_json"}:
            return _from_open5e_v1
    if is_fivetools(record):
        return from_fivetools
    return _from_fantasy_statblocks if _is_fantasy_statblocks(record) else None


def _from_changes(record: Record) -> Block:
    original = quoted(text_of(record.get("extends") or record.get("monster")))
    raise BucklerError(f"it holds only changes to {original}. Give it its own ac, hp, stats and actions.")


def _from_printed(record: Record) -> Block:
    """Keys and values as the page prints them, with each section's paragraphs in HTML."""
    from buckler.readers.fifth.lines import FIELD
    from buckler.readers.fifth.text import block_in

    titles = ("Traits", "Actions", "Bonus Actions", "Reactions", "Legendary Actions")
    lines = [text_of(record.get("meta"))]
    lines += [f"{key} {text_of(value)}" for key, value in record.items() if FIELD.fullmatch(str(key))]
    lines += [" ".join(f"{key} {text_of(record[key])}" for key in map(str.upper, ABILITIES) if key in record)]
    lines += [f"{title}\n{text_of(record[title])}" for title in titles if title in record]
    return block_in(text_of(record.get("name") or record.get("Name")), "\n".join(lines))


def _common(record: Record) -> Block:
    """What the formats with long, lower-case keys spell alike."""
    return Block(
        name=text_of(record.get("name")),
        hp=with_notes(
            record.get("hit_points", record.get("hp")), record.get("hit_points_roll") or record.get("hit_dice")
        ),
        abilities=by_ability((name, record.get(name)) for name in ABILITY_NAMES),
        size=text_of(record.get("size")),
        type=text_of(record.get("type")),
        challenge=text_of(record.get("challenge_rating", record.get("cr"))),
        **_harms(record),
    )


def _harms(record: Record) -> dict[str, Any]:
    def listed(key: str) -> str:
        return text_of(record.get(f"{key}_display") or record.get(key), "; ")

    return {
        "resistances": listed("damage_resistances"),
        "vulnerabilities": listed("damage_vulnerabilities"),
        "immunities": f"{listed('damage_immunities')}; {listed('condition_immunities')}",
    }


def _limit(usage: Any) -> str:
    """5e-database's `usage` or Open5e's `usage_limits`, as a book would print it after the name."""
    usage = table_of(usage)
    kind = text_of(usage.get("type")).lower().replace("_", " ")
    count = text_of(usage.get("times") or usage.get("min_value") or usage.get("param"))
    if "day" in kind:
        return f" ({count}/Day)"
    if "rest" in kind:
        return f" (Recharges after a {text_of(usage.get('rest_types'), ' or ') or 'short or long'} rest)"
    return f" (Recharge {count})" if "recharge" in kind else ""


def _from_5e_database(record: Record) -> Block:
    block = _common(record)
    block.ac = _database_ac(record.get("armor_class"))
    block.gear = text_of(record.get("gear"))
    named = [
        (text_of(skill.get("proficiency")), skill.get("value")) for skill in tables_in(record.get("proficiencies"))
    ]
    block.asides["Skills"] = ", ".join(
        f"{name[7:]} +{text_of(bonus)}" for name, bonus in named if name.startswith("Skill")
    )
    block.saves = by_ability((name.partition(":")[2], bonus) for name, bonus in named if name.startswith("Saving"))
    for key, kind in _SECTIONS.items():
        for entry, item in zip(entries_of(kind, record.get(key)), map(table_of, list_of(record.get(key))), strict=True):
            spells = _database_spells(table_of(item.get("spellcasting"))) if entry.text.endswith(":") else ""
            block.entries.append(Entry(kind, entry.name + _limit(item.get("usage")), entry.text + spells))
    return _corrected(block) if "/2024/" not in text_of(record.get("url")) else block


def _corrected(block: Block) -> Block:
    key, wrong, right = _DATABASE_ERRORS.get(block.name, ("", "", ""))
    if key in ("ac", "hp") and getattr(block, key).startswith(wrong):
        setattr(block, key, getattr(block, key).replace(wrong, right))
    elif key == "attack" and any(wrong in entry.text for entry in block.entries):
        block.entries = [replace(entry, text=entry.text.replace(wrong, right)) for entry in block.entries]
    else:
        return block
    block.inferred[key] = f"{right}, as SRD 5.1 prints it; 5e-database has {wrong}"
    return block


def _database_ac(given: Any) -> str:
    if not isinstance(given, list) or not given:
        return text_of(given)
    value, parts, others = "", [], []
    for ac in map(table_of, given):
        if value and ac.get("type") != "armor":
            others.append(f"{text_of(ac.get('value'))} with {text_of(ac.get('spell') or ac.get('condition'))}")
            continue
        value = text_of(ac.get("value"))  # a later line for a shield includes the natural armor before it
        parts.append("natural armor" if ac.get("type") == "natural" else text_of(ac.get("armor") or ac.get("desc")))
    return ", ".join([with_notes(value, parts), *others])


def _database_spells(casting: Record) -> str:
    """The 2024 records keep their spell lists out of the prose."""
    lists = []
    for spell in map(table_of, list_of(casting.get("spells"))):
        times = text_of(table_of(spell.get("usage")).get("times"))
        lists.append(f" {f'{times}/day' if times else 'At will'}: {text_of(spell)}")
    return "".join(lists)


def _from_open5e_v1(record: Record) -> Block:
    block = _common(record)
    block.ac = with_notes(record.get("armor_class"), record.get("armor_desc"))
    block.saves = by_ability((name, record.get(f"{name}_save")) for name in ABILITY_NAMES)
    block.entries = [entry for key, kind in _SECTIONS.items() for entry in entries_of(kind, decoded(record, key))]
    block.legendary_actions = legendary_count(text_of(record.get("legendary_desc")))
    block.source = text_of(record.get("document__title"))
    return block


def _from_open5e_v2(record: Record) -> Block:
    block = replace(_common(record), **_harms(table_of(record.get("resistances_and_immunities")) or record))
    block.ac = with_notes(record.get("armor_class"), record.get("armor_detail"))
    block.abilities = by_ability(table_of(record.get("ability_scores")).items())
    block.saves = by_ability(table_of(record.get("saving_throws")).items())
    block.challenge = block.challenge or text_of(record.get("challenge_rating_decimal"))
    block.initiative = whole(record.get("initiative_bonus"), "initiative_bonus")
    block.source = text_of(record.get("document"))
    block.entries = entries_of("trait", record.get("traits"))
    actions = list_of(record.get("actions"))
    for action in sorted(actions, key=lambda action: whole(table_of(action).get("order_in_statblock"), "order") or 0):
        given = table_of(action)
        kind = _SECTIONS.get(f"{text_of(given.get('action_type')).lower()}s", "action")
        cost = f" (Costs {text_of(given.get('legendary_action_cost')) or 1} Actions)" if kind == "legendary" else ""
        (entry,) = entries_of(kind, [action])  # its structured attack fields are unreliable, so only the prose is read
        block.entries.append(replace(entry, name=entry.name + _limit(given.get("usage_limits")) + cost))
    return block


def _from_improved_initiative(record: Record) -> Block:
    def noted(key: str) -> str:
        value = record.get(key)
        return with_notes(value.get("Value"), value.get("Notes")) if isinstance(value, Mapping) else text_of(value)

    kind_of_creature = text_of(record.get("Type")).lower()
    block = Block(
        name=text_of(record.get("Name")),
        ac=noted("AC"),
        hp=noted("HP"),
        abilities=by_ability(table_of(record.get("Abilities")).items()),
        saves=by_ability(
            (save.get("Name"), save.get("Modifier")) for save in map(table_of, list_of(record.get("Saves")))
        ),
        size=kind_of_creature,
        type=re.split(r"[,(]", re.sub(rf"^(?:{SIZE})(?: or (?:{SIZE}))? ", "", kind_of_creature))[0],
        challenge=text_of(record.get("Challenge")),
        resistances=text_of(record.get("DamageResistances")),
        vulnerabilities=text_of(record.get("DamageVulnerabilities")),
        immunities=f"{text_of(record.get('DamageImmunities'))}; {text_of(record.get('ConditionImmunities'))}",
        source=text_of(record.get("Source")),
    )
    if extra := whole(record.get("InitiativeModifier"), "InitiativeModifier"):  # on top of DEX
        block.initiative = extra + (block.abilities.get("dex", 10) - 10) // 2
    for key, kind in _SECTIONS.items():
        items = list_of(record.get(key.title().replace("_", "")))
        for entry, item in zip(entries_of(kind, items, "Name", "Content"), items, strict=True):
            block.entries.append(replace(entry, name=with_notes(entry.name, table_of(item).get("Usage"))))
    return block


def _is_fantasy_statblocks(record: Record) -> bool:
    """Its 5e layout, and not one of the layouts that people have made for other games."""
    if record.keys() & _OTHER_EDITIONS or "edition" in record or not record.keys() & {"ac", "hp"}:
        return False
    layout = text_of(record.get("layout")).lower()
    if re.search(r"3\.5|bfrpg|\bose\b|osr|pathfinder|pf\d|13th|fate|shadowdark", layout):
        return False
    if (
        re.search(r"\[|touch|flat", text_of(record.get("ac")))
        or "fort" in text_of(list(map(str, list_of(record.get("saves"))))).lower()
    ):
        return False
    prose = json.dumps(list(map(str, list_of(record.get("actions"))))).lower()
    stats = record.get("stats")
    six_scores = isinstance(stats, list) and len(stats) == len(ABILITIES) and not isinstance(stats[0], Mapping)
    return six_scores or ("desc" in prose and bool(re.search(r"attack(?: roll)?:", prose)))


def _from_fantasy_statblocks(record: Record) -> Block:
    block = _common(record)
    block.ac = with_notes(record.get("ac"), record.get("ac_class"))
    block.abilities = by_ability(zip(ABILITIES, list_of(record.get("stats")), strict=False))
    for save in list_of(record.get("saves")):
        block.saves |= by_ability(save.items()) if isinstance(save, Mapping) else saves_in(text_of(save))
    block.gear = text_of(record.get("gear"))
    block.source = text_of(record.get("source"))
    block.entries = [entry for key, kind in _SECTIONS.items() for entry in entries_of(kind, record.get(key))]
    block.legendary_actions = legendary_count(text_of(record.get("legendary_description")))
    # YAML reads "- At will: light" as a table.
    lines = (
        " ".join(f"{key}: {text_of(names)}" for key, names in line.items())
        if isinstance(line, Mapping)
        else text_of(line)
        for line in list_of(record.get("spells"))
    )
    if spells := " ".join(lines):
        block.entries.append(Entry("trait", "Spellcasting", spells))
    return block
