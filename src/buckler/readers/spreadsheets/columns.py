"""What a column holds, from the header that people gave it."""

import re
from dataclasses import dataclass
from difflib import get_close_matches
from functools import lru_cache

from buckler.creatures import Attack, Creature
from buckler.creatures.terms import ABILITIES, SAVES
from buckler.readers.documents import OWN_KEYS
from buckler.schema import key_of

SENTENCES = ("not_modelled", "no_effect", "doubts")  # lists whose items have commas in them
CONVERTED = " > "  # in the header of a column that `show --csv` worked out, which is not read back

# Where a sheet has several headers for one key, the earliest here is used.
_HEADERS = {
    "name": "character name, monster name, creature name, name, character, monster, creature, pc, npc, pc name, "
    "npc name, hero, player character, combatant, enemy, player, player name",
    "hp": "max hp, hp max, maximum hp, max hit points, hit point maximum, hit points max, max health, health max, "
    "maximum health, total hp, hp, hit points, "
    "hps, hp number, avg hp, average hp, hp avg, hp average, health, hits, current hp, hp current, current health",
    "hp_dice": "hp dice, hp roll, hp formula, hit points roll",
    "ac": "ac, armor class, total ac, ac total",
    "ascending_ac": "ascending ac, aac, ac ascending, asc ac, ac asc, ascending armor class, ac aac",
    "descending_ac": "descending ac, dac, ac descending, desc ac, ac dac, descending armor class",
    "armor": "armor, armor worn, armor type, worn armor, ac type, ac notes, ac source",
    "natural_armor": "natural armor, nat armor, natural ac",
    "shield": "shield, shield bonus, has shield, shield ac",
    "hit_dice": "hit dice, hd, hit die",
    "challenge": "challenge, cr, challenge rating",
    "level": "level, lvl, lv, lev, character level, levels",
    "class": "class, class level, class and level, character class, classes",
    "edition": "edition, system, game, ruleset",
    "type": "type, creature type, monster type",
    "initiative": "initiative bonus, init bonus, initiative mod, init mod, initiative modifier, initiative, init",
    "morale": "morale, ml",
    "base_attack": "bab, base attack, base attack bonus, base atk",
    "thac0": "thac0, thaco, thac 0",
    "saves": "saves, saving throws, save, sv, save as, saving throw",
    "resist": "resist, resistances, resistance, damage resistances, damage resistance",
    "immune": "immune, immunities, immunity, damage immunities, damage immunity",
    "vulnerable": "vulnerable, vulnerabilities, vulnerability, damage vulnerabilities",
    "condition_immune": "condition immune, condition immunities",
    "traits": "traits, special abilities, features, abilities, special, special qualities, sq",
    "special_attacks": "special attacks, sa",
    "actions_text": "actions",
    "bonus_actions_text": "bonus actions",
    "reactions_text": "reactions",
    "full_attack": "full attack",
    "block": "full text, stat block, statblock, full stat block",
    **{label: label.lower() for label in ("Senses", "Skills", "Languages")},
    "Speed": "speed, move, movement, mv",
    "Description": "description",
    "quantity": "quantity, qty, how many, copies, count, number",
    "spells": "spells, spells prepared, prepared spells, spells known",
    "slots": "slots, spell slots",
    "spell_dc": "spell dc, spell save dc",
    "spell_attack": "spell attack, spell attack bonus",
    **{short: f"{short}, {long}, {short} score, {long} score" for short, long in ABILITIES.items()},
    **{f"{s}_mod": f"{s} mod, {long} mod, {s} modifier, {long} modifier, {s} bonus" for s, long in ABILITIES.items()},
    **{f"save.{s}": f"{s} save, {ABILITIES.get(s, s)} save, save {s}, save vs {s}, {s} saving throw" for s in SAVES},
    "save.fort": "fort save, fortitude save, fort, fortitude",
    "save.ref": "ref save, reflex save, ref, reflex",
    "save.will": "will save, will",
}
_ATTACK_HEADERS = {
    "name": "weapon, weapon name, attack name, name, weapons, main weapon, primary weapon",
    "bonus": "to hit, attack bonus, bonus, hit bonus, to hit bonus, atk bonus, att bonus, attack mod, attack modifier, "
    "hit mod, to hit mod, attack roll, attack to hit, ab, hit, weapon to hit, weapon bonus",
    "damage": "damage, dmg, dam, damage dice, damage roll, weapon damage, attack damage, damage attack, "
    "damage per attack, dmg dice, dmg attack, dmg att, dmg sm, damage sm, "
    "dam avg, dmg avg, damage avg, avg dmg, avg damage, average damage",
    "damage_bonus": "damage bonus, dmg bonus, damage mod, dmg mod, damage modifier",
    "damage_type": "damage type, dmg type, attack damage type",
    "count": "attack count, number attacks, number of attacks, no of attacks, no attacks, num attacks, number at, "
    "att num, attack num, number att, number atk, attacks per round, attacks round, attacks per turn, attacks "
    "turn, count",
    "multiattack": "multiattack",
    "any": "attack, atk",  # a name, a bonus or a whole attack: its cells tell
    "attacks": "attacks, att, atks, at",  # the same, or a count
    "critical": "critical, crit",
    **{key: key.replace("_", " ") for key in Attack.all_fields() if key not in ("name", "bonus", "count", "riders")
       and not key.startswith(("damage", "feature"))},
    "rider": "rider",
    "feature": "feature",
}  # fmt: skip
_GROUPS = {"melee": 1, "primary": 1, "main": 1, "first": 1, "ranged": 2, "missile": 2, "secondary": 2, "second": 2}
_NOT_SLIPS = ("range", "ranges", "ranger", "faction", "players", "wealth", "heals", "moral", "morals")


def _index(headers: dict[str, str]) -> dict[str, tuple[str, int]]:
    spelt = ((key, rank, header) for key, all_ in headers.items() for rank, header in enumerate(all_.split(", ")))
    return {header.replace(" ", ""): (key, rank) for key, rank, header in spelt}


_KEYS = {key.replace("_", ""): (key, 0) for key in OWN_KEYS.values() if key not in ("attack", *Attack.added_keys())}
_KEYS |= _index(_HEADERS)
_ATTACK_KEYS = _index(_ATTACK_HEADERS)


@dataclass(frozen=True)
class Column:
    key: str
    rank: int = 0
    attack: int = 0  # which attack it belongs to, from 1
    ranged: bool = False


def _words(header: str) -> str:
    text = re.sub(r"[^\w]+|_", " ", header.replace("#", " number ").replace("&", " and "))
    return key_of(text).replace("_", " ")


@lru_cache(maxsize=4096)
def column_for(header: str) -> Column | None:
    if not header or len(header) > 80 or CONVERTED in header or header.strip() == "#":
        return None
    table, dot, key = header.partition(".")
    if dot and key and key_of(table) in Creature.added_keys():
        return Column(f"{key_of(table)}.{key_of(key)}")
    return _column(_words(header)) or _column(_words(re.sub(r"[(\[].*", "", header)))


def _column(words: str) -> Column | None:
    bare = words.replace(" ", "")
    if bare in _KEYS:
        return Column(*_KEYS[bare])
    if bare in _ATTACK_KEYS:
        return Column(*_ATTACK_KEYS[bare], attack=1)
    if found := re.fullmatch(r"(\D*?) ?([1-9][0-9]{0,2}) ?(\D*)", words):  # "Weapon 2", "Attack 2 Damage"
        before, number, after = found[1], int(found[2]), found[3]
        rest = after if after and before in ("attack", "weapon", "atk") else before + after
        known = _ATTACK_KEYS.get(rest.replace(" ", ""))
        return Column(*known, attack=number) if known else None
    group, _, rest = words.partition(" ")
    if group in _GROUPS and (known := _ATTACK_KEYS.get(rest.replace(" ", "") or "attack")):
        return Column(*known, attack=_GROUPS[group], ranged=group in ("ranged", "missile"))
    return None


def meant_by(header: str) -> str | None:
    """The known header of which this looks like a misspelling."""
    known = [h for headers in (_HEADERS, _ATTACK_HEADERS) for all_ in headers.values() for h in all_.split(", ")]
    if (words := _words(header[:80])) in _NOT_SLIPS:
        return None
    alike = [h for h in known if len(h) > 4 and abs(len(h) - len(words)) < 2 and h.count(" ") == words.count(" ") == 0]
    return next(iter(get_close_matches(words, alike, n=1, cutoff=0.83)), None)
