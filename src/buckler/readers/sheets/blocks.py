"""Cells of prose. They are laid out as their edition's stat block, so that its one reader makes sense of them."""

import re
from collections.abc import Mapping
from typing import Any

from buckler.creatures.gear import parse_armor
from buckler.creatures.terms import CONDITIONS, DAMAGE_TYPES, NONMAGICAL, TRAITS, WEAPON_DAMAGE
from buckler.errors import BucklerError
from buckler.readers import foreign
from buckler.readers.sheets import cells
from buckler.readers.sheets.columns import ABILITIES
from buckler.words import folded, one_line

Table = dict[str, Any]
Attacks = dict[int, dict[str, str]]
_HARMS = {*DAMAGE_TYPES, *(NONMAGICAL + kind for kind in WEAPON_DAMAGE)}
_VOCABULARIES: Mapping[str, Any] = {
    "resist": _HARMS, "immune": _HARMS, "vulnerable": _HARMS, "condition_immune": CONDITIONS, "traits": TRAITS,
}  # fmt: skip
_PROSE = ("actions_text", "bonus_actions_text", "reactions_text", "full_attack", "special_attacks")
_FIFTH_ATTACK = re.compile(r"(?i)\battack(?: roll)?:\s*[+-]")
_THIRD_ATTACK = re.compile(r"[+–-][0-9]+ (?:melee|ranged)")


def is_suit(text: str) -> bool:
    try:
        return bool(parse_armor(text))
    except BucklerError:
        return False


def read_prose(given: dict[str, str], attacks: Attacks, record: Table) -> tuple[Table, Attacks]:
    """Take the prose out of `given`. Gives the record read from it, and the attack columns still to be read."""
    note, prose = record.pop("ac_note", ""), _take_prose(given)
    first = attacks.get(1, {})
    worded = first.get("attacks") or first.get("any", "")
    if "block" in given:
        return _read(given.pop("block")), attacks
    if record["edition"] == "old-school" and _is_old_monster(given, attacks, record):
        return _read(_old_school(given, prose, first, record)), {}
    if record["edition"] == "3.5" and (prose or _THIRD_ATTACK.search(worded)) and "hit_dice" in record:
        if _THIRD_ATTACK.search(worded) and "damage" not in first:
            prose["attack"], attacks = worded, {}
        return _read(_third(given, prose, record, note)), {} if "full_attack" in prose else attacks
    if _FIFTH_ATTACK.search(worded):
        prose["actions_text"], attacks = f"{worded}\n{prose.get('actions_text', '')}", {}
    if record["edition"] == "5e" and prose:
        return _read(_fifth(given, prose, record, note)), attacks
    return {"not_modelled": [one_line(f"{key.split('_')[0]}: {text}")[:500] for key, text in prose.items()]}, attacks


def _take_prose(given: dict[str, str]) -> dict[str, str]:
    """Cells that are more than lists of Buckler's own words."""
    prose = {key: given.pop(key) for key in _PROSE if key in given}
    for key in (*_VOCABULARIES, "saves", "legendary_actions"):
        text = given.get(key, "")
        if cells.yes_or_no(text) is False:
            del given[key]
        elif text and not cells.is_json(text) and not (key == "legendary_actions" and text.isdigit()):
            if not all(folded(word) in _VOCABULARIES.get(key, ()) for word in text.split(",")):
                prose[key] = given.pop(key)
    return {key: text for key, text in prose.items() if cells.yes_or_no(text) is not False}


def _read(block: str) -> Table:
    reading = foreign.read_text(block)
    if reading.refused:
        raise BucklerError(reading.refused[0].reason)
    if not reading.creatures:
        raise BucklerError("its text cannot be read as a stat block. Check its AC, hit points and attacks.")
    return reading.creatures[0].written()


def _lines(*lines: tuple[str, object]) -> str:
    return "\n".join(f"{label}{text}" for label, text in lines if text)


def _fifth(given: dict[str, str], prose: dict[str, str], record: Table, note: str) -> str:
    worn = ", ".join(filter(None, [record.get("armor"), "shield" * bool(record.get("shield"))])) or note
    dice = record.get("hp_dice") or (record["hit_dice"] if "d" in record.get("hit_dice", "") else "")
    scores = " ".join(f"{key.upper()} {record.get(key, 10)}" for key in ABILITIES)
    traits = prose.get("traits", "")
    if traits and not re.search(r"[.:]\s", traits):  # only their names
        traits = "\n".join(
            f"{name.strip().title()}. It has this." for name in re.split(r"[,;\n]", traits) if name.strip()
        )
    return _lines(
        ("", given.get("name", "Unnamed")),
        ("", f"{record.get('size', 'medium').title()} {given.get('type', 'humanoid')}, unaligned"),
        ("Armor Class ", f"{record.get('ac', 10)}" + f" ({worn})" * bool(worn)),
        ("Hit Points ", f"{record.get('hp', '')}" + f" ({dice})" * bool(dice)),
        ("Speed ", "30 ft."),
        ("", scores),
        ("Saving Throws ", prose.get("saves")),
        ("Damage Vulnerabilities ", prose.get("vulnerable")),
        ("Damage Resistances ", prose.get("resist")),
        ("Damage Immunities ", prose.get("immune")),
        ("Condition Immunities ", prose.get("condition_immune")),
        ("Challenge ", record.get("challenge")),
        ("\n", traits),
        ("\n", prose.get("special_attacks")),
        ("\nActions\n", prose.get("actions_text")),
        ("\nBonus Actions\n", prose.get("bonus_actions_text")),
        ("\nReactions\n", prose.get("reactions_text")),
        ("\nLegendary Actions\n", prose.get("legendary_actions")),
    )


def _third(given: dict[str, str], prose: dict[str, str], record: Table, note: str) -> str:
    qualities = (f"{lead} {prose[key]}" for key, lead in (("immune", "immunity to"), ("resist", "resistance to"),
                 ("vulnerable", "vulnerability to"), ("traits", "")) if key in prose)  # fmt: skip
    return _lines(
        ("", given.get("name", "Unnamed")),
        ("Size/Type: ", f"{record.get('size', 'medium').title()} {given.get('type', 'Humanoid')}"),
        ("Hit Dice: ", f"{record['hit_dice']}" + (f" ({record['hp']} hp)" if "hp" in record else "")),
        ("Armor Class: ", f"{record.get('ac', 10)}" + f" ({note})" * bool(note)),
        ("Attack: ", prose.get("attack") or prose.get("full_attack")),
        ("Full Attack: ", prose.get("full_attack") or prose.get("attack")),
        ("Special Attacks: ", prose.get("special_attacks")),
        ("Special Qualities: ", ", ".join(qualities)),
        ("Saves: ", prose.get("saves")),
        ("Abilities: ", ", ".join(f"{key.title()} {record.get(key, 10)}" for key in ABILITIES)),
    )


def _is_old_monster(given: dict[str, str], attacks: Attacks, record: Table) -> bool:
    plain = all(group.keys() <= {"any", "attacks", "name", "count", "damage"} for group in attacks.values())
    return plain and list(attacks) == [1] and "hit_dice" in record and "class" not in given and "level" not in record


def _old_school(given: dict[str, str], prose: dict[str, str], attack: dict[str, str], record: Table) -> str:
    from buckler.creatures.model import UNARMORED_SUM

    ascending = cells.whole(str(record.get("ac", 10))) or 0
    descending = cells.whole(record["descending_ac"]) or 0 if "descending_ac" in record else UNARMORED_SUM - ascending
    how = " ".join(attack[key] for key in ("count", "attacks", "any", "name") if key in attack)
    special = ", ".join(prose[key] for key in prose if key != "saves")
    parts = {
        "AC": f"{descending} [{UNARMORED_SUM - descending}]",
        "HD": record.pop("hit_dice"),
        "hp": record.get("hp"),
        "#AT": how or "1",
        "Dmg": cells.undated(attack.get("damage", ""), "-"),
        "THAC0": given.get("thac0"),
        "Save": prose.get("saves"),
        "Special": special,
    }
    return "Creature: " + "; ".join(f"{label} {one_line(text)}" for label, text in parts.items() if text)
