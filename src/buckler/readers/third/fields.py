"""A 3.5 creature from the text of its fields."""

import re
from collections.abc import Mapping, Sequence
from fractions import Fraction
from statistics import mean

from buckler.creatures import Creature
from buckler.creatures.terms import ABILITIES
from buckler.dice import Dice, parse_dice
from buckler.errors import BucklerError, quoted
from buckler.readers.check import checked
from buckler.readers.draft import Draft, Role
from buckler.readers.labelled.labels import check_lengths
from buckler.readers.labelled.notes import Note, passages_of
from buckler.readers.phrases import NOTHING
from buckler.readers.third.abilities import read_abilities
from buckler.readers.third.armor import read_armor_class
from buckler.readers.third.attacks import read_attacks
from buckler.readers.third.dragons import dragon_routine
from buckler.words import folded, split_outside

KIND = re.compile(
    r"\b(fine|diminutive|tiny|small|medium|large|huge|gargantuan|colossal)(?:-size)? (aberration|animal|construct"
    r"|dragon|elemental|fey|giant|(?:monstrous )?humanoid|(?:magical )?beast|ooze|outsider|plant|undead|vermin)\b",
    re.I,
)
_ALIGNMENT = re.compile(
    r"\b(?:(?i:(?:lawful |chaotic |neutral )?(?:good|evil)(?![,)])|(?:lawful |chaotic )?neutral)|[LNC][GE]|[LC]?N)\b"
)
_CLASSES = {
    "bbn": "barbarian", "brd": "bard", "clr": "cleric", "drd": "druid", "ftr": "fighter", "mnk": "monk",
    "pal": "paladin", "rgr": "ranger", "rog": "rogue", "sor": "sorcerer", "wiz": "wizard", "adp": "adept",
    "ari": "aristocrat", "com": "commoner", "exp": "expert", "war": "warrior", "blk": "blackguard",
}  # fmt: skip
_CLASS = "|".join([*_CLASSES.values(), *_CLASSES])
_LEVELS = re.compile(rf"\b(\d\d?)(?:st|nd|rd|th)[ -]level (?:\w+ )?({_CLASS})\b|\b({_CLASS}) ?(\d\d?)\b", re.I)
_ROLES: dict[str, tuple[Role, str]] = {
    **dict.fromkeys(["ac", "hd", "hp", "dr", "sr", "abilities", "str"], ("figure", "")),
    **dict.fromkeys(["attack", "full attack", "melee", "ranged", "damage"], ("attacks", "")),
    **dict.fromkeys(
        ["special attacks", "options", "special actions", "qualities", "defences", "aura"], ("ability", "")
    ),
    **dict.fromkeys(["senses", "skills", "feats", "languages", "gear", "combat gear", "organization"], ("list", "")),
    **dict.fromkeys(["treasure", "advancement", "immune", "resist", "weakness"], ("list", "")),
    **dict.fromkeys(["saves", "fort"], ("figure", "saves")),
    "initiative": ("figure", "initiative"),
    "challenge": ("list", ""),
}


def creature_from(name: str, fields: Mapping[str, str], notes: Sequence[Note]) -> Creature:
    check_lengths(fields)
    draft = Draft(name, "3.5")
    if kind := KIND.search(fields.get("kind", "")):
        draft.fields.update(size=kind[1].lower(), type=kind[2].lower())
    if alignment := _ALIGNMENT.search(f"{fields.get('alignment', '')} {fields.get('kind', '')}"):
        draft.fields["alignment"] = alignment[0].lower()
    _read_hit_points(draft, fields)
    _read_numbers(draft, fields)
    _read_class(draft, fields.get("class", name))
    read_armor_class(draft, fields)
    if "dragon attack" in fields:
        fields = {**fields, "full attack": dragon_routine(draft, fields["dragon attack"])}
    effects = read_attacks(draft, fields)
    if fields.get("action dice", "1d20") != "1d20":
        draft.doubt("Act", fields["action dice"], "is not counted: it makes its first attack once a round, on a d20")
    read_abilities(draft, fields, notes, effects)
    mentioned = folded(" ".join(fields.values()))
    own = {
        note.title: note
        for note in reversed(notes)
        if note.title and (not note.section or folded(note.title) in mentioned)
    }
    prose = [note for note in notes if not (note.title or note.section)]
    roles = dict(_ROLES)
    if not NOTHING.fullmatch(fields.get("full attack", "")):
        roles["attack"] = ("list", "")
    draft.passages = passages_of(fields, [*reversed(own.values()), *prose], roles)
    return checked(draft)


def _read_hit_points(draft: Draft, fields: Mapping[str, str]) -> None:
    written = " ; ".join("".join(split_outside(fields.get(key, ""), ";")[:1]) for key in ("hd", "hp")).lower()
    stated = re.findall(r"\( ?(\d[\d,]*) ?(?:hp|hit points)? ?\)", fields.get("hd", "").lower())
    if len(stated) > 1:
        raise BucklerError("Hit Dice: several creatures run together here. Put tabs between the columns.")
    hp = re.match(r"\d+(?:,\d{3})?\b", fields.get("hp", ""))
    count, dice = Fraction(0), Dice()
    pattern = r"(?<![\d/])(\d+(?:/[1-9]\d?)?) ?d(\d+)((?: ?[+-] ?\d+(?![\dd]))*)"
    for many, sides, plus in re.findall(pattern, written.replace(",", "")):
        share = Fraction(many)
        count += share
        pool = f"{share}d{sides}" if share.denominator == 1 else f"1d{max(1, int(share * int(sides)))}"
        dice += parse_dice(pool + plus)
    if not count and (alone := re.search(r"^(\d+) ;|(\d+) hd\b", written)):
        count = Fraction(alone[1] or alone[2])
    if not (stated or hp or dice.pools):
        found = f"{quoted(written.strip(' ;'))} gives no hit points" if written.strip(" ;") else "this is missing"
        raise BucklerError(f"Hit Dice: {found}. Write it like 4d8+8 (26 hp).")
    if stated or hp:
        draft.fields["hp"] = int((hp[0] if hp else stated[0]).replace(",", ""))
    if re.fullmatch(r"\d+(?:, \d+)+(?: each)?", several := fields.get("hp", "")):
        draft.fields["hp"] = round(mean(map(int, re.findall(r"\d+", several))))
        draft.infer("hp", f"the average of {several}")
    draft.fields.update(hit_dice=float(count) or None, hp_dice=dice if dice.pools else None)


def _read_numbers(draft: Draft, fields: Mapping[str, str]) -> None:
    scores = f"{fields.get('abilities', '')}, str {fields.get('str', '')}"
    for ability, score in reversed(re.findall(r"\b(str|dex|con|int|wis|cha)[a-z]*[.:]? ?(\d+)", scores.lower())):
        draft.fields[ability] = int(score)
    saves = f"{fields.get('saves', '')}, fort {fields.get('fort', '')}"
    found = re.findall(r"\b(fort|ref|will)[a-z]*[.:]? ?([+-]? ?\d+)", saves.lower())
    draft.fields["saves"] = {save: int(bonus.replace(" ", "")) for save, bonus in reversed(found)}
    draft.fields["saves"] = dict(sorted(draft.fields["saves"].items()))
    for given, names in ((saves, ("fort", "ref", "will")), (scores, ABILITIES)):
        read = [
            name
            for name in names
            if re.search(rf"\b{name}[a-z]*[.:]? ?(?:[+-]? ?\d+|-|none)(?:[ ,;.(/]|$)", given.lower())
        ]
        if 0 < len(read) < len(names):
            draft.doubt(
                "",
                re.sub(r", \w+ $", "", given).strip(" ,"),
                f"does not give {', '.join(name for name in names if name not in read)}",
            )
    if initiative := re.match(r"[+-]? ?\d+", fields.get("initiative", "")):
        draft.fields["initiative"] = initiative[0]
    if challenge := re.match(r"\d+(?:/[1-9]\d?|\.\d+)?", fields.get("challenge", "")):
        draft.fields["challenge"] = challenge[0]


def _read_class(draft: Draft, text: str) -> None:
    """A class counts only if its levels are all the Hit Dice: an ogre barbarian is still a monster."""
    levels = [(int(a or d), _CLASSES.get((b or c).lower(), (b or c).lower())) for a, b, c, d in _LEVELS.findall(text)]
    total = sum(level for level, _ in set(levels))
    if levels and draft.fields["hit_dice"] in (None, total):
        draft.fields.update({"class": max(levels)[1], "level": total})
