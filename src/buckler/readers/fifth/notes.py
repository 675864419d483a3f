"""A game master's one-line note, `Guard (AC 16, HP 11, spear +3 to hit, 1d6+1 piercing)`, as a block's lines."""

import re

from buckler.creatures.gear import weapon_named
from buckler.readers.fifth.prose import HARM
from buckler.readers.phrases import DICE

_FIGURE = r":? \d{1,4}(?: ?\([^()]{1,40}\))?"
_HEAD = re.compile(
    rf"(?P<name>[^\W\d_][^:(.]{{0,60}}?) ?(?:[:(,]|--?) ?(?=AC:? \d\d)(?P<ac>AC{_FIGURE})[,;] (?P<hp>HP{_FIGURE})"
    r"(?:[,;] Speed:? \d+(?: ?ft\.?)?)?[,;.] (?:(?:Attacks?|Atk):? )?",
    re.I,
)
_ATTACK = re.compile(
    r"(?:(?P<count>[1-9]) ?x? )?(?P<name>[a-z][a-z' -]{1,30}?):? \(?"
    r"(?P<bonus>[+-]\d\d?)(?: to hit)?(?:[,;:] | ?\(| for )"
    rf"(?P<damage>{DICE})(?: (?P<harm>{HARM}))?(?: damage| dmg)?\)?(?:,? ?x(?P<times>[1-9]))?"
    r"(?P<joint>,? or |,? and |[,;] |[).]*$)",
    re.I,
)
_OLDER = re.compile(r"\b(?!DC|CR)[A-Z]{2}|(?i:morale|\bmove|\bsave:? \w{1,2}\b|\bfort\b|thac|touch|hit dice)")


def _is_natural(attack: re.Match[str] | None) -> bool:
    """A list of claws and teeth is one round, where a list of weapons is a choice."""
    return bool(attack and (weapon := weapon_named(attack["name"])) and weapon.natural)


def as_block(line: str) -> list[str] | None:
    """None unless it starts with a name, an AC, hit points and an attack, and has no older game's figures."""
    head = _HEAD.match(line) if len(line) < 500 else None
    if not head:
        return None
    at, entries = head.end(), []
    routines: list[list[str]] = [[]]
    while attack := _ATTACK.match(line, at):
        following = _ATTACK.match(line, attack.end())
        both = "and" in attack["joint"] or ("or" not in attack["joint"] and all(map(_is_natural, (attack, following))))
        name, harm = attack["name"].title(), f" {attack['harm']}" if attack["harm"] else ""
        reach = "Ranged" if re.search(r"bow\b|sling", attack["name"].lower()) else "Melee"
        entries.append(
            f"{name}. {reach} Weapon Attack: {attack['bonus']} to hit. Hit: {attack['damage']}{harm} damage."
        )
        routines[-1].append(f"{attack['count'] or attack['times'] or 1} {name} attacks")
        routines += [] if both else [[]]
        at = attack.end()
    if not entries or _OLDER.search(line, at):
        return None
    if rest := line[at:].strip(" .)"):
        entries.append(f"Other Notes. {rest}.")
    several = [" and ".join(routine) for routine in routines if routine[1:] or (routine and routine[0][0] != "1")]
    multiattack = [f"Multiattack. It makes {' or '.join(several)}."] * bool(several)
    return [head["name"], head["ac"], head["hp"], "Actions", *multiattack, *entries]
