"""An old-school creature from the text of its fields."""

import re
from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import partial

from buckler.creatures import Creature
from buckler.creatures.editions import hit_dice_from_points, hit_points_from_dice
from buckler.creatures.model import UNARMORED_SUM
from buckler.creatures.old_school import OLD_SCHOOL_SAVES, monster_bonus, saves_at, whole_hit_dice
from buckler.creatures.terms import rulebook
from buckler.dice import parse_dice
from buckler.errors import BucklerError, quoted
from buckler.readers.check import checked
from buckler.readers.draft import Draft, Role
from buckler.readers.labelled.labels import check_lengths
from buckler.readers.labelled.notes import Note, passages_of
from buckler.readers.markup import plain
from buckler.readers.old_school.abilities import read_abilities
from buckler.readers.old_school.attacks import read_attacks
from buckler.readers.old_school.labels import LABELS
from buckler.readers.old_school.tables import CLASSES, basic_fantasy_bonus
from buckler.readers.suits import suit_in
from buckler.readers.values import SIZES, text_of
from buckler.words import bare_name, folded

_NAMES = rulebook("printed-names")
_CLASS = "|".join(sorted(CLASSES, key=len, reverse=True))
_LEVEL = re.compile(rf"\b(\d\d?)(?:st|nd|rd|th)[ -]level (?:\w+ )?({_CLASS})\b|\b({_CLASS}):? ?(\d\d?)\b", re.I)
_NOT_WORN = r"(?:gold|silver|iron|of) (?:chain|plate|shield)(?! ?mail)\w*|leather (?!armou?r|and |jerkin)[a-z]+"
_POINTS = r"\d+(?: ?\(?x ?[1-9]\d*\)?)?"
_ABILITIES = {"s": "str", "i": "int", "w": "wis", "d": "dex", "c": "con", "co": "con", "ch": "cha"}
_ROLES: dict[str, tuple[Role, str]] = {
    **dict.fromkeys(["ac", "aac", "hd", "hp", "thac0", "bonus", "saves", "level", "scores"], ("figure", "")),
    **dict.fromkeys(["attacks", "missiles", "damage"], ("attacks", "")),
    **dict.fromkeys(["special", "defences"], ("ability", "")),
    **dict.fromkeys(["gear", "senses", "skills", "languages", "modifiers", "organization", "appearing"], ("list", "")),
    "morale": ("figure", "morale"),
}


def from_fields(name: str, fields: Mapping[str, object]) -> Creature:
    """A creature from cells under the labels that blocks use: AC, HD, hp, Attacks, Damage, THAC0, Save, Morale.

    Blank cells and unknown labels are passed over.
    """
    known: dict[str, str] = {}
    for label, value in fields.items():
        key, text = LABELS.key_of(plain(label.replace("_", " "))), plain(text_of(value)).removesuffix(".0")
        if key and text:
            known.setdefault(key, text)
    return creature_from(name, known, [])


def creature_from(name: str, fields: Mapping[str, str], notes: Sequence[Note]) -> Creature:
    check_lengths(fields)
    draft = Draft(name, "old-school")
    basic_fantasy = _read_armor_class(draft, fields)
    if "game" in fields:
        draft.infer("ac", fields["game"])
    _read_class(draft, fields)
    _read_hit_points(draft, fields)
    _read_saves(draft, fields)
    _read_morale(draft, fields.get("morale", ""))
    if size := re.match(r"([tsmlhg])(?:iny|mall|edium|arge|uge|argantuan)?\b", fields.get("size", "").lower()):
        draft.fields["size"] = SIZES[size[1]]
    scores = re.findall(
        r"\b(str|int|wis|dex|con|cha|c[oh]|[siwdc]):? ?(\d\d?)\b", f"str {fields.get('scores')}".lower()
    )
    draft.fields |= {_ABILITIES.get(ability, ability): int(score) for ability, score in scores}
    effects = read_attacks(draft, fields, partial(_attack_bonus, draft, fields, basic_fantasy))
    read_abilities(draft, fields, notes, effects)
    _guess_type(draft)
    draft.passages = passages_of(fields, notes, _ROLES)
    return checked(draft)


def _guess_type(draft: Draft) -> None:
    """Spells go by it, and these blocks give none."""
    name = folded(bare_name(draft.fields["name"]).partition(",")[0])
    if not (draft.fields.get("type") or draft.fields.get("class") or re.search(_NAMES["names_no_type"], name)):
        for kind, pattern in _NAMES["type_by_name"].items():
            if re.search(rf"\b(?:{pattern})$", name):
                draft.fields["type"] = kind
                draft.infer("type", f"{kind}, by its name")


def _read_armor_class(draft: Draft, fields: Mapping[str, str]) -> bool:
    """Set the ascending AC, and say whether the block is on Basic Fantasy's scale."""
    text = (fields.get("aac") or fields.get("ac", "")).lower()
    found = re.match(r"\[?(-? ?\d+)\]?(?: ?([\[(/]) ?(?:aac )?(-?\d+) ?(?:[\])]|$))?", text)
    if not found:
        problem = f"{quoted(text)} is not a number" if text else "this is missing"
        raise BucklerError(f"AC: {problem}. Write it like AC 6 [13].")
    if re.match(r"(?: \([^()]*\))? -?\d+(?: |$)(?:\d|[(\[]|$)", text[found.end() :]):
        raise BucklerError("AC: several creatures run together here. Put tabs between the columns.")
    gear = re.sub(_NOT_WORN, "", fields.get("gear", "").lower())
    worn = f"{text.partition(' or ')[0]}, {gear}"
    if armor := suit_in(worn):
        draft.fields["armor"] = str(armor)
    if re.search(r"(?<!no )(?<!without )\bshield", worn) and not re.search(r"\d.*\d+\]? with", text):
        magic = re.search(r"\+(\d) shield|shield \+(\d)", worn)
        draft.fields["shield"] = 1 + (int(magic[1] or magic[2]) if magic else 0)
    first, second = int(found[1].replace(" ", "")), int(found[3]) if found[3] else None
    if re.search(r"(?<![+\d])\d", text[found.end() :]):
        draft.infer("ac", "the first of those given")
    if second is not None and (found[2] == "[" or first + second in (19, 20)):
        if not 18 <= first + second <= 21:
            raise BucklerError(f"AC: the two numbers of {quoted(text)} should add up to 19. Correct one of them.")
        first, basic_fantasy = max(first, second), "basic fantasy" in fields
    elif "aac" in fields or text.startswith("["):
        basic_fantasy = False
    elif first < 10 or (first == 10 and not _is_ascending(fields)):
        draft.fields["descending_ac"] = first
        return False
    else:
        class_saves = re.match(
            r"(?:as )?[a-z][a-z -]*:? ?\d\d?\b(?! ?[a-z] ?\d)|normal man|nm", fields.get("saves", "").lower()
        )
        basic_fantasy = "basic fantasy" in fields or bool(class_saves and "thac0" not in fields and first > 10)
        if not basic_fantasy:
            draft.infer("ac", f"AC {first} is taken as ascending, with 10 for no armor")
    if basic_fantasy:
        draft.infer(
            "ac", f"taken as Basic Fantasy, where no armor is 11, so its AC {first} and attack bonus are 1 less"
        )
    draft.fields["ac"] = first - basic_fantasy
    return basic_fantasy


def _is_ascending(fields: Mapping[str, str]) -> bool:
    """For AC 10, which is no armor either way: does the block speak of attack bonuses?"""
    return "thac0" not in fields and ("bonus" in fields or "challenge" in fields)


def _read_class(draft: Draft, fields: Mapping[str, str]) -> None:
    named, level = CLASSES.get(folded(fields.get("class", ""))), re.match(r"\d\d?\b", fields.get("level", ""))
    said = " ; ".join(fields.get(key, "") for key in ("class", "lead", "hd", "ac")) + f" ; {draft.fields['name']}"
    said += " ; " + re.sub(r"^[^;,]*", "", fields.get("move", ""))  # `MV 6"; C5; hp 27`
    found = _LEVEL.search(said)
    if found and ("hd" not in fields or re.match(rf"[a-zA-Z]|{found[1] or found[4]}\b", fields["hd"])):
        draft.fields |= {"class": CLASSES[(found[2] or found[3]).lower()], "level": int(found[1] or found[4])}
    elif level and (named or "hd" not in fields):
        by_name = re.search(rf"\b(?=\w{{3}})({_CLASS})\b", said.lower())
        draft.fields |= {"class": named or (by_name and CLASSES[by_name[1]]), "level": int(level[0])}


def _read_hit_points(draft: Draft, fields: Mapping[str, str]) -> None:
    text = fields.get("hd", "").lower()
    points = r"(?:hp|hit points?)\b"
    if found := re.match(r"(\d+d\d+(?: ?[+-] ?\d+)?)|(\d+-\d+) ?" + points, text):
        dice = parse_dice(found[1] or found[2])
        whole = dice.pools and (dice.pools[0].count > 1 or dice.pools[0].sides > 4)
        draft.fields |= {"hp_dice": dice, "hit_dice": dice.pools[0].count if whole else 0.5}
    elif found := re.match(rf"(\d+) ?{points}", text):
        draft.fields |= {"hp": int(found[1]), "hit_dice": round(int(found[1]) / 4.5) or 0.25}
        draft.infer("hit_dice", "one for each 4.5 hit points")
    elif found := re.match(r"<? ?(1/[1-9]|0?\.\d+|\d+)(?: ?([+-]|to) ?(\d+)(?![\dd]))?", text):
        count, plus = float(Fraction(found[1])) / (2 if text[0] == "<" else 1), int(found[3] or 0)
        if found[2] == "to" or (found[2] == "-" and plus > count >= 1):
            draft.infer("hit_dice", f"the lowest of {found[0]}")
            plus = 0
        draft.fields |= {"hit_dice": count, "hit_dice_plus": -plus if found[2] == "-" else plus}
        if 0 < count <= 1000:
            draft.fields["hp_dice"] = hit_points_from_dice(count, draft.fields["hit_dice_plus"])
    elif "hp" not in fields:
        problem = f"{quoted(text)} is not a number of Hit Dice" if text else "this is missing"
        raise BucklerError(f"HD: {problem}. Write it like HD 3+1 (14 hp).")
    elif re.search(r"\w", text) and "level" not in draft.fields:
        draft.doubt("HD", fields["hd"], "was not understood")
    _read_stated_points(draft, text[found.end() :] if found else "", fields)


def _read_stated_points(draft: Draft, after_dice: str, fields: Mapping[str, str]) -> None:
    text = fields.get("hp", "").lower()
    if each := re.search(r"(\d+) ?hp per (?:hd|hit die|head)", after_dice):
        draft.fields |= {"hp": int(int(each[1]) * draft.fields["hit_dice"]), "hp_dice": None}
    elif beside := re.search(r"(?<![\d-])(?<!\dd)(\d+)(?:(?: ?/ ?| to )\d+)* ?(?:hp|hit points)|\((\d+)\)", after_dice):
        draft.fields["hp"] = int(beside[1] or beside[2])
    elif rolled := re.match(r"(\d+[d-]\d+(?:[+-]\d+)?)(?: \((\d+)\))?", text):
        draft.fields |= {"hp_dice": rolled[1], "hp": int(rolled[2]) if rolled[2] else None}
        if draft.fields.get("level") and not draft.fields["class"]:
            draft.fields["hit_dice"] = draft.fields.pop("level")
    elif several := re.match(rf"{_POINTS}(?:(?:,? and |, ?|/| ){_POINTS})*", text):
        points = [(int(hp), int(many or 1)) for hp, many in re.findall(r"(\d+)(?: ?\(?x ?([1-9]\d*))?", several[0])]
        if re.match(r"\d+(?: x |x)\d", text) and "challenge" not in fields:
            points[0] = points[0][::-1]  # `3 x 7` is three of them; only Swords & Wizardry writes `7x3`
        draft.fields["hp"] = round(sum(hp * many for hp, many in points) / max(1, sum(many for _, many in points)))
        if len(points) > 1:
            draft.infer("hp", f"the average of {several[0]}")
    elif text and "hit_dice" not in draft.fields:
        raise BucklerError(f"hp: {quoted(text)} is not a number.")


def _read_saves(draft: Draft, fields: Mapping[str, str]) -> None:
    text = fields.get("saves", "").lower()
    numbers = re.match(r"\D{0,12}" + r"\D{1,14}".join([r"(\d\d?)"] * 5), text)
    single = re.match(r"(\d\d?)\+?(?: \(|$|[ ,;])", text)
    like = re.match(rf"(?:as )?(?:an? )?({_CLASS}):? ?(?:level )?(\d\d?)?\b", text)
    if numbers and "see" not in text:
        draft.fields["saves"] = dict(zip(OLD_SCHOOL_SAVES, map(int, numbers.groups()), strict=True))
    elif single:
        draft.fields["saves"] = dict.fromkeys(OLD_SCHOOL_SAVES, int(single[1]))
    else:
        if re.search(r"\d|: \S", text) and not (like and like[2]) and "see" not in text:
            draft.doubt("Saves", fields["saves"], "was not understood")
        kind, level = draft.fields.get("class") or "fighter", draft.fields.get("level")
        if level is None and "hit_dice" in draft.fields:
            level = whole_hit_dice(draft.fields["hit_dice"], draft.fields.get("hit_dice_plus", 0))
        if like or re.match(r"n[mh]\b|normal", text):
            kind, level = (CLASSES[like[1]], int(like[2] or level or 1)) if like else ("fighter", 0)
        level = hit_dice_from_points(draft.fields.get("hp") or 1) if level is None else level
        draft.fields["saves"] = saves_at(kind, level)
        draft.infer("saves", f"those of {f'a level {level} {kind}' if level else 'a normal human'} in the B/X tables")


def _read_morale(draft: Draft, text: str) -> None:
    found = re.match(r"(\d+)(%)?|[a-zA-Z ]+\((\d+)(?: ?- ?\d+)?\)", text)
    if not found:
        return
    score = int(found[1] or found[3])
    if found[2] or found[3] or score > 12:
        chance = score / (100 if found[2] or score > 20 else 20)
        passes = {total: sum(6 - abs(7 - roll) for roll in range(2, total + 1)) / 36 for total in range(2, 13)}
        score = min(passes, key=lambda total: abs(passes[total] - chance))
        draft.infer("morale", f"the nearest on 2d6 to {found[0]}")
    if score >= 2:
        draft.fields["morale"] = score


def _attack_bonus(draft: Draft, fields: Mapping[str, str], basic_fantasy: bool) -> int | None:
    thac0 = fields.get("thac0", "")
    stated = (
        re.match(r"\d* ?[\[(]([+-]?\d+)[\])]|([+-]\d+)", thac0)
        or re.match(r"([+-]?\d+)()", fields.get("bonus", ""))
        or re.search(r"\(([+-]\d+)\)()", fields.get("hd", ""))
    )
    if stated:
        return int(stated[1] or stated[2]) - basic_fantasy
    if found := re.match(r"\d+", thac0):
        return UNARMORED_SUM - int(found[0])
    if unread := thac0 or fields.get("bonus"):
        draft.doubt("To hit", unread, "was not understood")
    dice = draft.fields.get("hit_dice")
    if dice is None or "level" in draft.fields:
        return None
    if basic_fantasy:
        bonus, game = basic_fantasy_bonus(dice) - 1, "Basic Fantasy"
    elif "challenge" in fields or re.fullmatch(r"\d+", fields.get("saves", "")):
        bonus, game = min(15, int(dice)), "Swords & Wizardry"
    else:
        bonus, game = monster_bonus(dice, draft.fields.get("hit_dice_plus", 0)), "B/X"
    draft.infer("attack", f"{bonus:+} to hit from its Hit Dice, as in {game}")
    return bonus
