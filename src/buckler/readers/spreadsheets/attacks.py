"""A row's attack columns: a weapon, a bonus, damage and a count, in as many or as few cells as the user chose."""

import re

from buckler.creatures import Creature
from buckler.creatures.derived import ability_bonus
from buckler.creatures.editions import size_modifier
from buckler.creatures.spellbooks import spell_book
from buckler.creatures.terms import DAMAGE_TYPES, WEAPON_DAMAGE, rulebook
from buckler.errors import BucklerError, quoted
from buckler.readers.spreadsheets import cells
from buckler.readers.values import Table
from buckler.words import folded, plain_dashes

_TYPES = {name[:length]: name for name in reversed(DAMAGE_TYPES) for length in range(3, 12)}  # "bludg."
_TYPES |= {name[0]: name for name in WEAPON_DAMAGE}
_TYPED = re.compile(r"(?P<dice>.*?[0-9)])[ ,(]*(?P<type>[a-z]+)\.?(?: damage)?\)?\.?", re.IGNORECASE)
_MORE = re.compile(rf"(?i)\s(?:plus|and)\s|\+(?=[ 0-9d+]{{3,20}}(?:{'|'.join(DAMAGE_TYPES[3:])}))(?=\s*[0-9]*d)")
_WHOLE = re.compile(
    r"(?P<name>.*?)[\s:,(]*(?P<bonus>[+-]\s?[0-9]+(?:/[+-][0-9]+)*)(?: to hit| melee| (?P<ranged>ranged))?"
    r"[\s:,;(]+(?P<damage>[0-9]*d[0-9].*?)\)?",
    re.IGNORECASE,
)
_NO_BONUS = re.compile(r"(?P<name>.*?)[\s:,(]*\b(?P<damage>[0-9]*d[0-9].*?|[0-9]+-[0-9]+)\)?", re.IGNORECASE)
_COUNTED = re.compile(r"(?P<count>[0-9]{1,3})\s*[x×]?\s+(?P<name>\D.*)|(?P<first>.*\S)\s+[x×]\s?(?P<last>[0-9]{1,3})")
_ASIDE = re.compile(r"(?P<damage>[^(]*[dD][0-9][^(]*)\((?P<aside>[^()]+)\)?")  # 1d8+3 (1d10+3 in two hands)
_TIDYING = (
    (r" \(?twice\)?$", " x2"),
    (r"^(.*\)) ?(?:\(?[x×] ?([0-9])\)?|\(([0-9]) attacks\))$", r"\2\3 x \1"),
    (r"^(.*?) \([x×] ?2\)", r"2 x \1"),  # more is 3.5's multiplier for a critical
    (r"^(.*?)\(([0-9]) ?[x×] (?=[0-9]*d[0-9])", r"\2 x \1("),
    (r"^([^(]*?) ([0-9]*d[0-9][^(]*) \(([+-][0-9]+) to hit\)$", r"\1 \3 (\2)"),
    (r"^two (?!hand)(.*?) attacks\b", r"2 x \1"),
    (r"(?: -|:)? (?!\(\+[1-3]\))\(?([+-][0-9]+)(?:\)| /| -|,? dmg:?|,? damage:?) (?=[0-9]*d[0-9])", r" \1 "),
)
_IN_PLACE_OF_A_BONUS = re.compile(r"(?i)\bdc ?[0-9]|.\+(?:[6-9]|[0-9]{2})")  # too much for a weapon's magic
_BONUS = re.compile(r"[+-][0-9]+(?:/[+-][0-9]+)*")
_WITH_BONUS = re.compile(r"(?P<name>.*?[^\s:,(])[\s:,(]+(?P<bonus>[+-][0-9]+(?:/[+-][0-9]+)*)(?: to hit)?\)?")
_TABLES = ("rider", "feature")  # cells that hold JSON
_PRECISION = rulebook("printed-names")["precision"]
_SNEAK = re.compile(rf"(?i)\s*(?:\+|plus|\(\+?)\s*([0-9]+d[0-9]+) \(?(?:{_PRECISION['short']})\)?$")
_LONGEST = 500


def read_attacks(given: dict[int, dict[str, str]], character: bool, inferred: dict[str, str]) -> list[Table]:
    """The attacks in each numbered group of columns."""
    attacks: list[Table] = []
    for _, group in sorted(given.items()):
        if attacks and group.keys() == {"ranged", "any"} and _BONUS.fullmatch(group["any"]):
            inferred["attack"] = f"its ranged {group['any'][:40]} is left out, as no damage is given for it"
            continue
        group = dict(group)
        total = group.pop("multiattack", "no")
        if cells.yes_or_no(total) is None and (character or cells.whole(total) != len(given)):
            group.setdefault("count", total)  # otherwise it only says that each is made
        if rate := re.fullmatch(r"([357])/2", cells.undated(group.get("count", ""), "/").replace("2/3", "3/2")):
            group["count"] = str(int(rate[1]) // 2)
            inferred["attack"] = f"{rate[0]} attacks a round are taken as {group['count']}"
        for attack in _group(group):
            name = str(attack.get("name", "attack"))[:100]
            if aside := attack.pop("aside", ""):
                inferred[f"{name}, damage"] = f"{attack.get('damage')}; {quoted(aside)} is not counted"
            if "spell" not in attack and (spell := spell_named(name)):
                attack = (
                    {key: spell[key] for key in ("ranged", "damage_type") if key in spell} | {"spell": True} | attack
                )
                inferred[f"{name}, spell"] = "it has a spell's name"
            if attacks and "count" not in attack and _is_spare(attack, attacks, character):
                attack["count"] = 0
                inferred[f"{name}, count"] = "taken for an alternative to the first attack"
            attacks.append(attack)
    return attacks


def with_base_attack(creature: Creature, text: str) -> Creature:
    """A base attack bonus is not the whole bonus. It gives one to each attack that has none."""
    if not (first := re.match(r"\+?([0-9]{1,3})(?![0-9])", text)):
        raise BucklerError(f"BAB: {quoted(text)} should be like +6/+1.")
    base, record, attacks = int(first[1]), creature.written(), list[Table]()
    for attack, table in zip(creature.attacks, record.get("attack", ()), strict=True):
        if attack.bonus is not None:
            attacks.append(table)
            continue
        bonus = base + ability_bonus(creature, attack) + attack.magic + attack.adjustment
        bonus += size_modifier(creature.size, creature.edition)
        iterates = creature.edition == "3.5" and creature.is_character and attack.count == 1 and not attack.spell
        steps = range(0, min(max(base, 1), 20), 5) if iterates else [0]
        attacks += [table | {"bonus": bonus - step, "adjustment": attack.adjustment - step} for step in steps]
        record.setdefault("inferred", {})[f"{attack.name[:100]}, bonus"] = "from its BAB, ability, magic and size"
    return Creature.read(record | {"attack": attacks})


def spell_named(name: str) -> Table:
    """The attack of the spell with that name, such as fire bolt, if there is one."""
    spell = spell_book("5e").spells.get(folded(name))
    return spell.attack if spell else {}


def _is_spare(attack: Table, earlier: list[Table], character: bool) -> bool:
    return character or bool(attack.get("ranged")) != bool(earlier[0].get("ranged"))


def _group(group: dict[str, str]) -> list[Table]:
    if any(len(text) > _LONGEST for key, text in group.items() if key not in _TABLES):
        raise BucklerError(f"attack: a cell is too long: the limit is {_LONGEST} characters.")
    for key in ("any", "attacks"):
        if (text := group.pop(key, None)) is None:
            continue
        if cells.is_json(text):
            tables = cells.data(text) if text[0] == "[" else [cells.data(text)]
            if not all(isinstance(table, dict) for table in tables):
                raise BucklerError(f"attack: {quoted(text)} should be like Longsword +5 (1d8+3).")
            return list(tables)
        _place(text, group, plural=key == "attacks")
    if "damage" not in group and "name" in group:
        joints = r";\s*|\n|(?:(?<=\))|(?<=\) [x×][0-9]))(?:,| and| or| /)\s+"
        entries = [_tidied(entry.strip()) for entry in re.split(joints, plain_dashes(group["name"]))]
        if all(found := [_WHOLE.fullmatch(e.strip()) or _NO_BONUS.fullmatch(e.strip()) for e in entries]):
            rest = {key: text for key, text in group.items() if key != "name"}
            parts = [{key: text for key, text in f.groupdict().items() if text} for f in found if f]
            if unread := next((part["name"] for part in parts if _hides_a_figure(part)), None):
                raise BucklerError(
                    f"attack: {quoted(unread)} has a figure that is not understood. Write it like 2 x Longsword +5 "
                    "(1d8+3), and put a spell that has a DC under Spells."
                )
            for part in parts[1:] if re.search(r"\)(?: [x×][0-9])? (?:or|/) ", group["name"]) else ():
                part["count"] = "0"
            return [attack for part in parts for attack in _split(rest | part)]
    if "damage" not in group:
        if group.keys() <= {"count", "ranged"} or cells.yes_or_no(group.get("name", "")) is False:
            return []
        raise BucklerError(f"attack {quoted(group.get('name', 1))}: it has no damage. Give some, such as 1d8+3.")
    return _split(group)


def _hides_a_figure(part: dict[str, str]) -> bool:
    name = part.get("name", "")
    return name.endswith("d20") or ("bonus" not in part and bool(_IN_PLACE_OF_A_BONUS.search(name)))


def _tidied(entry: str) -> str:
    """In the order `2 x Longsword +7 (1d8+4)`."""
    for pattern, plainly in _TIDYING:
        entry = re.sub(pattern, plainly, entry, count=1, flags=re.IGNORECASE)
    return entry


def _place(text: str, group: dict[str, str], plural: bool) -> None:
    """A column headed only `Attack` or `Attacks` holds a bonus, a count or a name."""
    if cells.whole(text) is not None or _BONUS.fullmatch(text):
        key = "count" if text[0] not in "+-" and (plural or "bonus" in group) else "bonus"
    elif "damage" in group and "bonus" not in group and (named := _WITH_BONUS.fullmatch(text)):
        key, text, group["bonus"] = "name", named["name"], named["bonus"]
    else:
        key = "name"
    if group.setdefault(key, text) != text:
        raise BucklerError(f"attack: {quoted(text)} and {quoted(group[key])} both look like its {key}. Remove one.")


def _split(group: dict[str, str]) -> list[Table]:
    """`claw/claw/bite` with `1d4/1d4/1d6` is three attacks, and so is one weapon at `+11/+6/+1`."""
    damage = cells.undated(group["damage"], "-")
    if sneak := _SNEAK.search(damage):
        damage, group = damage[: sneak.start()], group | {"sneak": sneak[1]}
    if (aside := _ASIDE.fullmatch(damage)) and folded(aside["aside"]) not in DAMAGE_TYPES:
        damage, group = aside["damage"], group | {"aside": aside["aside"]}
    if critical := re.search(r"/\s*((?:1[0-9]-20|[x×][2-9]).*)", plain_dashes(damage)):
        damage, group = damage[: critical.start()], {"critical": critical[1]} | group
    damages, bonuses = damage.split("/"), group.get("bonus", "").split("/")
    size = max(len(damages), len(bonuses))
    if size == 1:
        return [_attack(group | {"damage": damage})]
    names = re.split(r"\s*(?:/|,| and )\s*", group.get("name", ""))
    if len(names) == 1 and len(bonuses) == 1 and group.get("count", "") != str(size):
        raise BucklerError(
            f"damage: {quoted(damage)} could be {size} attacks or a choice. Give one, or a count of {size}."
        )
    if any(len(parts) not in (1, size) for parts in (damages, bonuses, names)):
        raise BucklerError(f"attack: the names, bonuses and damage {quoted(damage)} do not pair up. Give each its own.")
    parts = {"name": names, "bonus": bonuses, "damage": damages}
    rest = {key: text for key, text in group.items() if key not in (*parts, "count")}
    each = [{key: all_[n % len(all_)].strip() for key, all_ in parts.items() if all_ != [""]} for n in range(size)]
    return [{"count": 1} | _attack(rest | part) for part in each]


def _attack(group: dict[str, str]) -> Table:
    attack: Table = {key: cells.data(text) if key in _TABLES else text for key, text in group.items()}
    for key in ("bonus", "adjustment", "count", "magic", "crit_range", "crit_multiplier"):
        if key in attack:
            attack[key] = cells.number(attack[key].removesuffix("to hit"))
    for key in ("ranged", "spell"):
        if key in attack:
            attack[key] = cells.ranged_or_not(attack[key]) is not False
    if "count" not in attack and (counted := _COUNTED.fullmatch(attack.get("name", ""))):
        attack |= {"name": counted["name"] or counted["first"], "count": counted["count"] or counted["last"]}
    if "magic" not in attack and (plus := magic_in(attack.get("name", ""))):
        attack["magic"] = plus
    first, *others = [_damage(part) for part in _MORE.split(attack["damage"])]
    if sneak := attack.pop("sneak", ""):
        others.append({"name": _PRECISION["rider"], "damage": sneak, "when": _PRECISION["rider"]})
    attack = first | attack | {"damage": first["damage"]} | ({"rider": others} if others else {})
    if (extra := cells.number(attack.pop("damage_bonus", "0"))) not in ("0", "+0"):
        if re.search(r"d.*[+-]", attack["damage"]):
            raise BucklerError(f"damage: {quoted(attack['damage'])} has a bonus, and so does another column. Keep one.")
        attack["damage"] += extra if extra[0] in "+-" else f"+{extra}"
    return _critical(plain_dashes(attack.pop("critical", ""))) | attack


def magic_in(name: str) -> int:
    found = re.search(r"^\+([1-5])\s|\s\(?\+([1-5])\)?$", name)
    return int(found[1] or found[2]) if found else 0


def _damage(text: str) -> Table:
    """`1d8+3`, `7 (1d8+3)` or either with its type."""
    typed = _TYPED.fullmatch(text.strip())
    dice = typed["dice"] if typed else text.strip()
    if average := re.fullmatch(r"[0-9]+\s*\((.*d[^)]*)\)?", dice):
        dice = average[1]
    return {"damage": cells.number(dice)} | (
        {"damage_type": _TYPES.get(typed["type"].lower(), typed["type"])} if typed else {}
    )


def _critical(text: str) -> Table:
    found = re.fullmatch(r"(?:([0-9]{2})(?:-20)?)?[\s/,]*(?:[x×]\s?([0-9]))?", text.strip().lower())
    if not found:
        raise BucklerError(f"critical: {quoted(text)} should be like 19-20/x2.")
    return {key: value for key, value in zip(("crit_range", "crit_multiplier"), found.groups(), strict=True) if value}
