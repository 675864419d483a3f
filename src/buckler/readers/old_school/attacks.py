"""Old-school attacks: `2 x claw (1d4), 1 x bite (1d8 + poison)`, or `#AT 3` with `D 1-4/1-4/2-12`."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace

from buckler import limits
from buckler.creatures.gear import weapon_named
from buckler.creatures.terms import WEAPON_DAMAGE, rulebook
from buckler.dice import parse_dice
from buckler.errors import BucklerError, quoted
from buckler.readers.draft import Draft
from buckler.readers.phrases import DICE, NOTHING, energies_in, singular
from buckler.readers.values import Effects, Table
from buckler.words import split_outside

_DICE = rf"{DICE}(?: ?x ?10+)?|\d+ ?- ?\d+(?: ?\+ ?\d+(?![\dd-]))?"
_DAMAGE = re.compile(rf"(?<![\w+-])(?:{_DICE}|\d+(?=hp|\b)(?! ?['\"%]| (?:level|round|turn)))")
_UNROLLED = re.compile(rulebook("printed-names")["unrolled_attacks"])
_RANGED = re.compile(r"thrown|hurled|boulder|\brock\b|spit|missile|\bjet\b|\brange")
_FILLER = re.compile(r"\b(?:or )?by weapon(?: type)?(?: ?[+-] ?\d)?|\b(?:each|points?|hp|damage|of|per \w+)\b|[()\[\]]")


@dataclass
class Blow:
    name: str = ""
    count: int | None = None
    damage: str | None = None
    bonus: int | None = None
    effects: tuple[str, ...] = ()


def read_attacks(draft: Draft, fields: Mapping[str, str], bonus: Callable[[], int | None]) -> Effects:
    attacks, damage = fields.get("attacks", "").lower(), fields.get("damage", "").lower()
    if not NOTHING.fullmatch(missiles := fields.get("missiles", "").lower()):
        attacks = missiles if NOTHING.fullmatch(attacks) else f"{attacks} or [{missiles}]"
    if not fields.keys() & {"attacks", "damage", "missiles"}:
        draft.infer("attack", "none is given, so one a round for 1d6")
        attacks, draft.guessed = "1 (1d6)", "it has no line of attacks, like Att 2 x claw (1d4)."
    if again := re.match(r"(\d)/([12])\b(?! ?[a-z])", attacks):
        attacks = f"{max(1, int(again[1]) // int(again[2]))}{attacks[again.end() :]}"
        draft.leave_out(f"{again[0]} attacks a round")
    if (named := re.fullmatch(r"(\d+)(?: or \d+)* \(([^()]*[a-z]{3}[^()]*)\)", attacks)) and not re.search(
        _DICE, attacks
    ):
        several = re.search(r"^\d|,|/| and ", named[2])  # "3 (2 claws, bite)", but "2 (claws)"
        attacks = named[2] if several else f"{named[1]} {named[2]}"
    if lasting := re.search(rf"(?:\+|plus|,) ?((?:{_DICE}) ?(?:/ ?|per |a |each )(?:round|rd|r)\b[^,;/]*)", damage):
        draft.leave_out(lasting[1])
        damage = damage.replace(lasting[0], " ").strip()
    damage = re.sub(r",? (?:str|strength)(?: bonus)?\)", ")", damage)  # says only where its plus comes from
    if (last := re.search(r", ([a-z ]+)$", damage)) and not (weapon_named(last[1]) or _UNROLLED.search(last[1])):
        damage = f"{damage[: last.start()]} + {last[1]}"
    attacks = re.sub(
        r" \((close|near|far)[a-z/ ]*\)(?= [+-]\d)", lambda reach: " at range" * (reach[1] == "far"), attacks
    )
    routines = _routines(draft, attacks, _named_blow)
    if any(blow.name == "weapon" for blows in routines[1:] for blow in blows):
        damage = re.sub(r"(?<=[a-z]) or by weapon", ", by weapon", damage)
    for name in {re.escape(singular(blow.name)) for blows in routines for blow in blows if blow.name}:
        damage = re.sub(rf"(?<=\d) ?\+ ?([a-z]+) ({name}s?)\b", r" \2 + \1", damage)  # "1d4 + poison bite"
        damage = (
            re.sub(rf"^({_DICE})( [a-z]+ or )(?={name}$)", r"\1\2\1 ", damage) if not _UNROLLED.search(name) else damage
        )
    if not NOTHING.fullmatch(damage) and not (routines and all(blow.damage for blows in routines for blow in blows)):
        only_an_effect = "/" in damage and not (_DAMAGE.search(damage) or "weapon" in damage)
        damages = [[Blow(effects=(damage,))]] if only_an_effect else _routines(draft, damage, _damage_blow)
        routines = _with_damage(draft, routines or [[Blow()]], damages, fields)
    effects: Effects = {}
    made = [[_attack(draft, blow, bonus, effects) for blow in blows] for blows in routines]
    draft.add_routines([attack for attack in routine if attack] for routine in made)
    return effects


def _routines(draft: Draft, text: str, read: Callable[[Draft, str], Blow]) -> list[list[Blow]]:
    """The routine, then each alternative to it."""
    if NOTHING.fullmatch(text):
        return []
    routines: list[list[Blow]] = []
    options = split_outside(text, r"\bor\b(?! by weapon| weapon(?! ?\())")
    while options:
        option = options.pop(0)
        if options and re.search(r"[a-z]$", option) and re.match(r"[a-z ]+\(", options[0]):
            last = split_outside(option, "[,/]")[-1:]
            if (
                read is _named_blow
                and last
                and not re.search(r"[(]|\dd\d", last[0])
                and not _UNROLLED.search(options[0])
            ):
                option += f" or {options.pop(0)}"  # "talons or beak (1d6)"
        if bracketed := option.startswith("[") and option.endswith("]"):
            option = option[1:-1]
        option = re.sub(r"^(1 [a-z ]+)/(?=[a-z ]+$)", r"\1 or ", option)  # two names for one attack
        parts = split_outside(option, r"[,;]|/(?![a-z]+ \()|\band\b|&|(?<=[a-z)]) ?\+(?= \d+ [a-z])")
        blows = [read(draft, part) for part in parts[: limits.ATTACKS + 1]]
        if routines and len(blows) > 1 and _UNROLLED.search(blows[0].name):  # "1 bite or breath, 1 tail"
            routines[0] += blows[1:]
            del blows[1:]
        if read is _named_blow and not bracketed and len(blows) > 1 and [len(each) for each in routines] == [1]:
            alike = routines[0][0].count == blows[0].count
            routines[0] += blows[1:] * alike
            draft.doubt(
                "Attacks",
                text,
                f"can be read in two ways; its usual round is taken to {'' if alike else 'not '}have the "
                f"{blows[-1].name}",
            )
        if (
            read is _damage_blow
            and len(blows) == 2
            and blows[0] == replace(blows[1], name="")
            and "bow" in blows[1].name
        ):
            blows[0] = blows[1]  # "1-6/1-6 (bow)"
        routines += [blows] if blows else []
    return routines


def _named_blow(draft: Draft, text: str) -> Blow:
    """`2 x claw (1d4 + poison)`, `sword +3 (1d8)`, `bite 1d6` or just `3`."""
    blow = Blow()
    if counted := re.match(r"(\d+)(?:( to |-|d)(\d+))?(?: ?x(?= |[a-z]{3})| |$)", text):
        blow.count, rest = int(counted[1]), text[counted.end() :].strip()
        if counted[2] and not re.match(r"[a-z]", rest) and counted[2] == "d":
            return _damage_blow(draft, text)
        if counted[2]:
            blow.count = blow.count if counted[2] == " to " else int(parse_dice("".join(counted.groups())).mean)
            draft.infer("attack", f"{blow.count} for {''.join(counted.groups())} attacks")
        text = rest
    elif re.match(_DICE, text):
        return _damage_blow(draft, text)
    if again := re.search(r"(?<=\)) ?x ?([2-9])$", text):
        text, blow.count = text[: again.start()], int(again[1])
    name, bracket, inside = text.partition("(")
    if not bracket and (dice := re.search(rf"(?<![\w+])(?:{_DICE})", text)):
        name, inside = text[: dice.start()], text[dice.start() :]
    if stated := re.search(r"(?<=[a-z] )([+-]\d+)(?: to hit)? ?$", name) or re.match(r"([+-]\d+)(?: to hit)?,", inside):
        blow.bonus = int(stated[1])
        name, inside = (name[: stated.start()], inside) if stated.string is name else (name, inside[stated.end() :])
    name, *extras = re.split(r" ?\+ ?(?=[a-z])| plus ", name)
    read = _damage_blow(draft, inside)
    if times := re.search(r" x ?(\d+) ?$", name):
        name, blow.count = name[: times.start()], int(times[1])
    blow.name, blow.damage = re.sub(r"\bfor$|\bat$", "", name.strip()).strip(" :,-"), read.damage
    if not blow.name:
        blow.name, read.name = read.name, ""
    blow.effects = tuple(filter(None, (*extras, read.name, *read.effects)))
    if "by weapon" in inside and not blow.name:
        blow.name = "weapon"
    return blow


def _damage_blow(draft: Draft, text: str) -> Blow:
    """`1-8 (sword)`, `1d4 claw`, `1d6 + poison` or `1d4 (x2)`."""
    blow = Blow()
    text = re.sub(rf"(?<=\d) ?\((?:{_DICE})\)", "", text)  # "2-8 (2d4)"
    text = re.sub(rf"^with [^;,]*[;,] (?={_DICE})", "", text)  # "with +1 arrows; 1d6+2"
    if times := re.search(r"\(?x ?([2-9])\b\)?|^([2-9]) ?x ?(?=\d)", text):
        blow.count, text = int(times[1] or times[2]), text.replace(times[0], " ")
    if dice := _DAMAGE.search(re.sub(r"by weapon(?: type)? ?[+-] ?\d", lambda found: " " * len(found[0]), text)):
        if not re.search(r"\+(?!\d [a-z])", text[: dice.start()]):
            blow.damage, text = dice[0], f"{text[: dice.start()]} {text[dice.end() :]}"
    elif weapon := re.search(r"weapon(?: type)? ?([+-] ?\d)?", text):
        blow.damage, text = f"1d6{weapon[1] or ''}", re.sub(r"^by weapon(?: ?[+-] ?\d)?$", "weapon", text)
        draft.infer("attack", "damage by weapon is taken as 1d6")
    if other := re.search(rf"\bor ({_DICE}|\d+)", text):
        draft.infer("attack", f"the first damage given, not {other[1]}")
        text = text[: other.start()]
    text = re.sub(r"\bor weapon\b(?: ?[+-] ?\d)?", "", _FILLER.sub(" ", text))
    if (magic := re.fullmatch(r" *(\+\d [a-z -]+?) *", text)) and weapon_named(magic[1]):
        return replace(blow, name=magic[1])
    blow.name, *effects = (
        " ".join(part.split()).strip(" ,.:") for part in re.split(r"\+(?!\d *$)|\bplus\b|\band\b|&|,", text)
    )
    blow.effects = tuple(filter(None, effects))
    return blow


def _with_damage(
    draft: Draft, routines: list[list[Blow]], damages: list[list[Blow]], fields: Mapping[str, str]
) -> list[list[Blow]]:
    """Pair a line of attacks with a separate line of damage."""
    if not damages:
        return routines
    every = [blow for option in damages for blow in option]
    paired = []
    for place, blows in enumerate(routines):
        rolled = [blow for blow in blows if not _UNROLLED.search(blow.name)]
        by_name = [next((d for d in every if d.damage and _same(blow.name, d.name)), None) for blow in blows]
        if all(found or blow not in rolled for blow, found in zip(blows, by_name, strict=True)) and (
            any(by_name) or place >= len(damages) or len(damages) != len(routines)
        ):
            paired.append([_joined(blow, found or Blow()) for blow, found in zip(blows, by_name, strict=True)])
            continue
        given = [d for d in damages[min(place, len(damages) - 1)] if d.damage or not _UNROLLED.search(d.name)]
        paired.append(_in_order(draft, blows, given, fields))
    if len(routines) == 1:  # "#AT 1; D 1-8 (sword) or 1-6 (bow)"
        paired += [[replace(d, count=d.count or 1) for d in option] for option in damages[1:]]
    return paired


def _same(attack: str, damage: str) -> bool:
    return bool({singular(word) for word in attack.split()} & {singular(word) for word in damage.split()})


def _joined(blow: Blow, damage: Blow) -> Blow:
    unknown = damage.name if blow.name and not (_same(blow.name, damage.name) or weapon_named(damage.name)) else ""
    effects = tuple(dict.fromkeys(filter(None, (*blow.effects, unknown, *damage.effects))))
    name = blow.name if blow.name not in ("", "weapon") else damage.name or blow.name
    if not damage.damage and not blow.name and not weapon_named(name):
        name, effects = "", (name, *effects)
    return replace(blow, name=name, damage=blow.damage or damage.damage, effects=effects)


def _in_order(draft: Draft, blows: list[Blow], given: list[Blow], fields: Mapping[str, str]) -> list[Blow]:
    unrolled = [blow for blow in blows if _UNROLLED.search(blow.name) and len(given) < len(blows)]
    blows = [blow for blow in blows if blow not in unrolled]
    each = [damage for damage in given for _ in range(damage.count or 1)]
    singly = [replace(blow, count=1) for blow in blows for _ in range(min(blow.count or 1, limits.ATTACKS + 1))]
    if len(given) == len(blows) and (len(each) in (len(given), len(singly))):
        return [_joined(blow, damage) for blow, damage in zip(blows, given, strict=True)] + unrolled
    if len(given) == 1 and len(each) == 1:
        return [_joined(blow, given[0]) for blow in blows] + unrolled
    if len(each) != len(singly):
        if any(blow.name for blow in blows) or not each:
            attacks, damage = quoted(fields.get("attacks", "")), quoted(fields["damage"])
            raise BucklerError(f"the attacks {attacks} and the damage {damage} do not pair up. Give one for each.")
        if blows and blows[0].count:
            draft.infer("attack", f"one for each damage given, though it says {blows[0].count}")
        singly = [Blow(count=1) for _ in each]
    merged: list[Blow] = []
    for blow in map(_joined, singly, each):
        if merged and replace(merged[-1], count=1) == blow:
            merged[-1].count = (merged[-1].count or 1) + 1
        else:
            merged.append(blow)
    return merged + unrolled


def _attack(draft: Draft, blow: Blow, bonus: Callable[[], int | None], effects: Effects) -> Table | None:
    count = 1 if blow.count is None else blow.count
    name = (singular(blow.name) if count > 1 else blow.name) or "attack"
    if _UNROLLED.search(name) and ("breath" in name or "aura" in name or not blow.damage):
        words = [name, *(effect for effect in blow.effects if effect != name), blow.damage or ""]
        effects.setdefault(" ".join(filter(None, words)), [])
        return None
    if not blow.damage and not blow.effects:
        if blow.name and (not (weapon := weapon_named(name)) or weapon.natural):
            raise BucklerError(f"the attack {quoted(name)} has no damage. Write it like 1 x bite (1d6).")
        blow.damage = "1d6"
        draft.infer("attack", "damage by weapon is taken as 1d6")
    if len(name.split()) > 6 or any(re.match(r"[\d\W]+$|\d+ to ", part) for part in (name, *blow.effects)):
        unclear = quoted(" ".join((name, *blow.effects)))
        raise BucklerError(f"the attack {unclear} is not clear. Write it like 2 x claw (1d4), 1 x bite (1d8).")
    magic = re.search(r"\+(\d)\b", name)
    attack: Table = {
        "name": name,
        "count": count,
        "bonus": bonus() if blow.bonus is None else blow.bonus,
        "damage": _damage(blow.damage or "0"),
        "ranged": bool(_RANGED.search(name) or re.search(r"bow\b|\bsling|tail spike", name)),
        "magic": int(magic[1]) if magic else 0,
        "qualities": ["silver"] * ("silver" in name),
        "rider": [],
    }
    for effect in blow.effects:
        extra = re.fullmatch(rf"({_DICE}) ?(\w*)", effect)
        if extra and (energies_in(extra[2]) or not extra[2]):
            attack["rider"].append({"damage": extra[1], "damage_type": next(iter(energies_in(extra[2])), None)})
        elif effect in WEAPON_DAMAGE:
            attack["damage_type"] = effect
        elif effect.startswith("range"):
            attack["ranged"] = True
        elif effect != "poison" and energies_in(effect) and " " not in effect:
            attack["damage_type"] = energies_in(effect)[0]
        else:
            effects.setdefault(effect, []).append(attack)
    return attack


def _damage(text: str) -> str:
    """A range with a bonus, `2-8+1`, is not a sum."""
    if (span := re.fullmatch(r"(\d+) ?- ?(\d+)", text)) and int(span[1]) > int(span[2]):
        raise BucklerError(f"the damage {quoted(text)} should go from low to high.")
    span = re.fullmatch(r"(\d+ ?- ?\d+) ?\+ ?(\d+)", text)
    return str(parse_dice(span[1]) + parse_dice(span[2])) if span else text
