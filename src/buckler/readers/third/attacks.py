"""3.5 attack lines: `2 claws +9 melee (1d6+6) and bite +4 melee (1d6+3 plus poison) or ...`."""

import re
from collections.abc import Mapping

from buckler.creatures.gear import weapon_named
from buckler.errors import BucklerError, quoted
from buckler.readers.draft import Draft
from buckler.readers.phrases import DICE, NOTHING, energies_in, singular
from buckler.readers.values import Effects, Table
from buckler.words import split_outside

_BONUSES = r"[+-] ?\d+(?: ?/ ?[+-] ?\d+){0,12}"
_MODE = r"(?:(?:melee|ranged|missile(?: fire)?|touch|incorporeal|each|to hit)\b[ ,]*){0,3}"
_ROLL = re.compile(rf"(?<![\d/(])({_BONUSES}) ?({_MODE})(?=\(|$)", re.I)
_BONUS_FIRST = re.compile(rf"({_BONUSES}) ({_MODE})([a-z][^()]*)\(", re.I)
_ASIDE = re.compile(r" \([+-]\d+ [a-z][^()]*\)(?= melee| ranged| \()| ?\[[^\[\]]*\]")  # "+7 (+9 raging) melee"
_ABILITY = re.compile(r"\b(?:str|dex|con|int|wis|cha|strength|dexterity|constitution|intelligence|wisdom|charisma)\b")
_QUALITIES = {
    "silver": "silver", "adamantine": "adamantine", "cold iron": "cold iron", r"\bholy": "good", "unholy": "evil",
    "axiomatic": "lawful", "anarchic": "chaotic",
}  # fmt: skip
_POWERS = re.compile(r"\b(?:(?:un)?holy|axiomatic|anarchic|vorpal|wounding|disruption|dancing|bane|\w+ burst)\b")


def read_attacks(draft: Draft, fields: Mapping[str, str]) -> Effects:
    keys = [key for key in ("full attack", "attack") if not NOTHING.fullmatch(fields.get(key, ""))][:1]
    keys = keys or [key for key in ("melee", "ranged") if key in fields]
    if not keys and "attack" not in fields and "full attack" not in fields:
        raise BucklerError("Attack: this is missing. Add a line like Attack: Bite +4 melee (1d6+1), or Attack: none.")
    effects: Effects = {}
    routines = []
    for key in keys:
        text = re.sub(rf"(?: to hit)?(?:,| for) ({DICE}(?:/[\dx/-]+)?)(?: damage)?(?![^(]*\))", r" (\1)", fields[key])
        for option in split_outside(_with_damage(text, fields.get("damage", "")), r"(?:(?<=[ ),;])|^)or\b"):
            parts = split_outside(option, r"(?<=\))[ ,;]*(?:and|plus)\b| and (?=[^()]*\d)|;|,(?! ?\()|(?<=\d\)) (?=\w)")
            routines.append([attack for part in parts for attack in _attacks(draft, part, key == "ranged", effects)])
    harmless = [routine for routine in routines if [attack["name"] in effects for attack in routine] == [True]]
    draft.add_routines(
        [routine for routine in routines if routine not in harmless] + harmless
    )  # a net is not its usual round
    return effects


def _with_damage(attacks: str, damage: str) -> str:
    """The first printing of the third edition gave damage on a line of its own."""
    if not damage or "(" in attacks:
        return attacks
    dealt = [
        part[found.start() :]
        for part in split_outside(damage, r"[,;]|\bor\b")
        if (found := re.search(rf"{DICE}|(?<=[a-z] )\d+\b(?! [a-z])", part))
    ]
    rolls = re.compile(rf"{_BONUSES} (?:melee|ranged)(?: touch)?")
    if len(dealt) != len(rolls.findall(attacks)):
        raise BucklerError(f"Damage: {quoted(damage)} does not pair up with the attacks. Give one for each.")
    return rolls.sub(lambda roll: f"{roll[0]} ({dealt.pop(0)})", attacks)


def _attacks(draft: Draft, text: str, ranged: bool, effects: Effects) -> list[Table]:
    text = re.sub(r" ?[(\[](?:\+\d+(?: str[a-z ]*)?|str[a-z ]* \+\d+)[)\]]", "", text.lower())  # a composite bow's pull
    for aside in _ASIDE.findall(text)[:10] if "(" in text else ():
        draft.leave_out(aside.strip(" ()[]"))
        text = text.replace(aside, "")
    text = re.sub(r"\)(/x\d)", r"\1)", text)
    if NOTHING.fullmatch(text):
        return []
    if roll := _ROLL.search(text):
        name, rest = text[: roll.start()], text[roll.end() :]
    elif roll := _BONUS_FIRST.match(text):
        name, rest = roll[3], text[roll.end() - 1 :]
    else:
        _read_unrolled(draft, text, effects)
        return []
    inside = rest[1:].rpartition(")")[0] if ")" in rest else rest[1:]
    if rest and ")" not in rest:
        raise BucklerError(f"Attack: {quoted(text)} has no closing bracket.")
    if not rest and (weapon := weapon_named(name)) and weapon.name not in ("web", "net", "touch", "spit"):
        raise BucklerError(f"Attack: {quoted(text)} has no damage. Write it like Bite +4 melee (1d6+1).")
    inside = re.sub(
        r"(?<=\d) ?[,;/]? ?(?:crit )?(x ?\d\b)", r"/\1", re.sub(r"[,;]? (?:crit )?(?=\d\d-20)", "/", inside)
    )
    damages = split_outside(inside.replace("//", "/"), ",") or [""]
    if not name.strip() and len(damages) > 1:  # "+4 melee (1d8+2, longsword)"
        name = damages.pop()
    count = 1
    if counted := re.match(r" ?(\d+) (?:x )?(.+)", name):
        count, name = int(counted[1]), counted[2].strip()
        name = singular(name) if count > 1 else name
    if not all(re.match(DICE, damage) for damage in damages):
        damages = [" plus ".join(damages)]
    bonuses = [int(bonus) for bonus in roll[1].replace(" ", "").split("/")]
    base = _weapon(draft, name.strip(" ,") or "attack", ranged or bool(re.search("ranged|missile", roll[2])))
    if "touch" in roll[2] or base["name"].endswith("touch"):
        base["touch"] = True
    if len(damages) > 1:  # a main hand, then the others
        blows = [(bonuses[0], damages[0], 1), (bonuses[-1], damages[1], max(1, count - 1))]
    elif len(set(bonuses)) == 1:
        blows = [(bonuses[0], damages[0], max(count, len(bonuses)))]
    else:
        blows = [(bonus, damages[0], count) for bonus in bonuses]
    attacks = []
    for bonus, damage, times in blows:
        attacks.append(base | {"bonus": bonus, "count": times})
        _read_damage(draft, attacks[-1], damage, effects)
    return attacks


def _weapon(draft: Draft, name: str, ranged: bool) -> Table:
    magic = re.search(r"\+(\d+)", name)
    qualities = [quality for word, quality in _QUALITIES.items() if re.search(word, name)]
    for power in _POWERS.findall(name):
        draft.leave_out(f"{power} weapon")
    return {"name": name, "ranged": ranged, "magic": int(magic[1]) if magic else 0, "qualities": qualities}


def _read_damage(draft: Draft, attack: Table, text: str, effects: Effects) -> None:
    if threat := re.search(r"/ ?(\d\d) ?- ?20\b", text):
        attack["crit_range"] = int(threat[1])
    if multiplier := re.search(r"/ ?x ?(\d)\b", text):
        attack["crit_multiplier"] = int(multiplier[1])
    text = re.sub(r"/ ?(?:\d\d ?- ?20|20|x ?\d)\b", "", text)
    attack.update(damage="0", rider=[])
    for place, part in enumerate(re.split(r" (?:plus|and|&) | ?\+ ?(?=\d+d\d|[a-ce-z]|d[a-z])", text)):
        dice = re.match(rf" ?({DICE}|\d+)(?: (.*)|$)", part)
        words = (dice[2] or "") if dice else part.strip()
        kinds = energies_in(words)
        if not dice and re.match(r" ?\d", part):
            raise BucklerError(f"Attack: the damage {quoted(text)} is not clear. Write it like 1d8+3/19-20/x2.")
        if not dice or _ABILITY.search(words):
            effect = f"{attack['name']}'s ability damage ({part.strip()})" if dice else words
            effects.setdefault(effect or attack["name"], []).append(attack)
            continue
        blow = {"damage": dice[1], "damage_type": kinds[0] if kinds else None}
        if place:
            attack["rider"].append(blow)
        else:
            attack.update(blow)
        if (
            words
            and not kinds
            and not re.fullmatch(r"(?:points of )?(?:damage|each|slashing|piercing|bludgeoning)", words)
        ):
            draft.leave_out(f"{attack['name']}: {words}")


def _read_unrolled(draft: Draft, text: str, effects: Effects) -> None:
    """A swarm's damage needs no roll. Anything else with dice but no bonus is not guessed at."""
    if swarm := re.fullmatch(rf"(swarm|troop) ?\(({DICE})(?: plus (.*))?\)", text):
        draft.actions.append({"name": swarm[1], "damage": swarm[2], "damage_type": "piercing"})
        for effect in filter(None, (swarm[3] or "").split(" plus ")):
            effects.setdefault(effect.replace(" and ", ", "), [])
    elif re.search(r"\d", text) and (re.search(r"\dd\d|[+-]\d", text) or weapon_named(text)):
        raise BucklerError(f"Attack: {quoted(text)} is not clear. Write it like Bite +4 melee (1d6+1).")
    else:
        draft.leave_out(text, "action")
