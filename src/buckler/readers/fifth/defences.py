"""Hit points, what an AC is made of, and resistances."""

import re

from buckler.creatures.editions import ability_modifier, ac_from_gear
from buckler.creatures.gear import parse_armor, weapon_named
from buckler.creatures.terms import NONMAGICAL, WEAPON_DAMAGE, rulebook
from buckler.dice import Dice, parse_dice
from buckler.errors import BucklerError, quoted
from buckler.readers.fifth.draft import Draft, Entry
from buckler.readers.fifth.phrasing import CONDITION
from buckler.readers.fifth.prose import HARM
from buckler.readers.phrases import DICE, clipped
from buckler.readers.suits import SUIT, suit_in

SHIELD = 2
_COMMON_SUITS = ("leather", "studded leather", "hide", "chain shirt", "scale mail", "chain mail", "splint", "plate")
_BOTH_HANDS = re.compile(r"great|maul|halberd|glaive|pike|claw", re.IGNORECASE)
_LABELS = {"resist": "resistance", "immune": "immunity", "vulnerable": "vulnerability"}
_PLAIN_HARMS = re.compile(
    rf"\b(?:{HARM}|{CONDITION}|charmed|deafened|exhaust\w+|diseased?|and|damage|conditions?|none|na|false)\b|\W"
)


def read_hit_points(text: str, draft: Draft) -> None:
    text = re.sub(r"(?<=\d),(?=\d{3})", "", text)
    stated = re.match(r"(\d{1,7}(?: \d{1,2}(?= ?\())?)(?! ?d\d|\d| ?\+)", text)  # PDFs split numbers: "1 33 (14d10+56)"
    written = re.search(rf"(?<!\d){DICE}", text)
    if not stated and not (written and written.start() <= 1):
        raise _unreadable("hit points", text, "Hit Points 16 (3d8 + 3)")
    hp = int(stated[1].replace(" ", "")) if stated else None
    draft.fields["hp"] = hp
    if not written:
        return
    dice = parse_dice(written[0].replace(" ", ""))
    count = sum(pool.count for pool in dice.pools)
    with_con = Dice(dice.pools, count * ability_modifier(draft.fields["con"], "5e"))
    if hp and not dice.modifier and int(dice.mean) != hp == int(with_con.mean):
        dice = with_con  # some tools leave the bonus out
    draft.fields["hit_dice"] = count
    if hp is None or dice.lowest <= hp <= dice.highest:
        draft.fields["hp_dice"] = str(dice)
    else:
        draft.doubt("Hit Points", text, "is more or less than its dice can roll, and the number is used")


def _unreadable(what: str, text: str, example: str) -> BucklerError:
    problem = f"{quoted(text)} cannot be read as its {what}" if text else f"it has no {what}"
    return BucklerError(f"{problem}. Give it like this: {example}.")


def read_armor(text: str, gear: str, entries: list[Entry], draft: Draft) -> None:
    stated = re.match(r"(\d{1,2})(?!\d| ?\+| \d+ ?\()", text)
    if not stated:
        raise _unreadable("armor class", text, "Armor Class 15 (leather armor, shield)")
    ac = draft.fields["ac"] = int(stated[1])
    made_of, *others = re.split(r"\b(?=\d\d\b)", text[stated.end() :], maxsplit=1)
    if others:
        draft.infer("ac", f"the first one given, not {clipped(others[0].strip(' ()'), 60)}")
    armor = suit_in(made_of) or suit_in(", ".join(item for item in gear.split(",") if _is_suit(item)))
    spell = rulebook("printed-names")["not_a_shield"]
    shield = re.search(rf"(?:\+(\d) )?\bshield\b(?!{spell})(?: \+(\d))?", f"{made_of}, {gear}")
    bonus = SHIELD + int(shield[1] or shield[2] or 0) if shield else 0
    dex = ability_modifier(draft.fields["dex"], "5e")
    excess = ac - bonus - ac_from_gear("5e", armor, dex, None)
    if excess == -bonus and shield and "shield" not in made_of:
        bonus, excess = 0, 0
        draft.infer("shield", "carried, but not counted in its AC")
    draft.fields |= {"armor": str(armor) if armor else None, "shield": bonus}
    if "natural" in made_of:
        draft.fields["natural_armor"] = max(0, excess)
    elif excess > 0 and not armor:
        _explain(excess, made_of.strip(" (),"), bool(gear), entries, draft)


def _is_suit(item: str) -> bool:
    return bool(SUIT.fullmatch(item.strip())) and item.strip() != "chain"


def _explain(excess: int, made_of: str, lists_gear: bool, entries: list[Entry], draft: Draft) -> None:
    """Decide what gives the AC that no named armor, shield or DEX does."""
    record = draft.fields
    armed = any((weapon := weapon_named(entry.title)) and not weapon.natural for entry in entries)
    humanoid = record["type"].startswith("humanoid") if record["type"] else armed
    made_of = re.sub(r"\bshield\b(?! of)", "", made_of).strip(" ,")
    by_magic = any(
        re.search(rulebook("printed-names")["unexplained_ac"], f"{e.name} {e.text}".lower()) for e in entries
    )
    odd_suit = re.search(r"(?<!mage )\barmou?r|barding|mail", made_of) and "unarm" not in made_of
    if odd_suit or (humanoid and not (made_of or lists_gear or by_magic)):
        hand_free = not (odd_suit or any(_BOTH_HANDS.search(entry.name) for entry in entries))
        shields = [record["shield"]] if record["shield"] or not hand_free else [0, SHIELD]
        dex = ability_modifier(record["dex"], "5e")
        short = {
            (name, shield): record["ac"] - ac_from_gear("5e", parse_armor(name), dex, None) - shield
            for name in _COMMON_SUITS
            for shield in shields
        }
        if fitting := [gear for gear, gap in short.items() if gap == 0 or (odd_suit and gap > 0)]:
            name, shield = min(fitting, key=short.__getitem__)
            how = "comes nearest to" if short[name, shield] else "gives"
            draft.infer("armor", f"the plainest that {how} its AC; the block says {made_of or 'nothing'}"[:200])
            if shield != record["shield"]:
                draft.infer("shield", "guessed with its armor")
            record |= {"armor": name, "shield": shield} | ({"natural_armor": 0} if short[name, shield] else {})
            return
    if re.search(r"hide|scales|shell|carapace|plates|fur\b", made_of):
        record["natural_armor"] = excess
    elif made_of or by_magic or humanoid:
        record["natural_armor"] = 0
        draft.infer("natural_armor", f"none: +{excess} AC is put down to {clipped(made_of) or 'magic or skill'}")
    else:
        record["natural_armor"] = excess
        draft.infer("natural_armor", "the AC that its gear and DEX do not explain")


def read_harms(key: str, text: str, draft: Draft) -> None:
    """Fill in `resist`, `immune` or `vulnerable`."""
    for part in filter(None, re.split(r";|(?<=\)),", text)):
        harms = re.findall(rf"\b(?:{HARM})\b", part)
        mundane = re.search(r"non-? ?magic", part)
        if mundane and not re.search(r"\bwhile\b|\bin \w+ (?:form|light)", part):
            harms = harms or list(WEAPON_DAMAGE)
            draft.add(key, *(NONMAGICAL + harm if harm in WEAPON_DAMAGE else harm for harm in harms))
            draft.add("overcome_by", *re.findall("silver|adamantine|cold iron", part))
            continue
        for item in _items(part):
            if _PLAIN_HARMS.sub("", item):
                draft.add("not_modelled", f"{_LABELS[key]}: {clipped(item.strip())}")
                continue
            draft.add(key, *re.findall(rf"\b(?:{HARM})\b", item))
            if key == "immune":
                draft.add("condition_immune", *re.findall(rf"\b(?:{CONDITION})\b", item))


def _items(part: str) -> list[str]:
    """A list's items, but whole if a proviso such as `while in dim light` may cover them all."""
    return [part] if re.search(r"\b(?:from|while|when|in|that|except|but)\b", part) else part.split(",")
