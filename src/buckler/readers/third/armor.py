"""What a 3.5 armor class is made of."""

import re
from collections.abc import Mapping

from buckler.creatures.editions import ability_modifier, dex_in_armor, size_modifier
from buckler.creatures.gear import SUITS, Armor
from buckler.creatures.terms import rulebook
from buckler.errors import BucklerError, quoted
from buckler.readers.draft import Draft
from buckler.readers.suits import suit_in
from buckler.words import split_outside

_USUAL_SUITS = {
    1: "padded", 2: "leather", 3: "studded leather", 4: "chain shirt", 5: "breastplate", 6: "banded mail",
    7: "half plate", 8: "full plate",
}  # fmt: skip
_NOT_WORN = re.compile(r"bracers|mage armou?r|inertial")


def read_armor_class(draft: Draft, fields: Mapping[str, str]) -> None:
    text, gear = fields.get("ac", "").lower(), fields.get("gear", "").lower()
    total = re.match(r"(?:ac )?(-?\d+)\b(?! \d)", text)
    if not total:
        found = f"{quoted(text)} does not start with one number" if text else "this is missing"
        raise BucklerError(f"Armor Class: {found}. Write it like 15 (+1 Dex, +4 natural).")
    ac = draft.fields["ac"] = int(total[1])
    first, *others = split_outside(text, r"\bor ?(?=\d+ \()")
    if others:
        draft.infer("ac", "the first of those given")
    listed = re.search(r"\(([+-] ?\d+ [^;]*?)(?:[);]|$)", first)
    if listed:
        _read_parts(draft, ac, listed[1], gear)
    else:
        _guess_parts(draft, ac, first, gear)


def _read_parts(draft: Draft, ac: int, listed: str, gear: str) -> None:
    natural = shield = 0
    total = 10
    for part in listed.split(","):
        found = re.match(r" ?([+-] ?\d+) ?(.*)", part) or re.search(r"(\+\d+)()$", part)
        if not found:
            continue
        bonus, what = int(found[1].replace(" ", "")), found[2]
        total += bonus
        if "natural" in what:
            natural += bonus
        elif re.search(rf"shield(?!{rulebook('printed-names')['not_a_shield']})|buckler|\d heavy$|^heavy$", what):
            shield += bonus
        elif what.startswith("dex") and "dex" not in draft.fields:
            draft.fields["dex"] = max(0, 10 + 2 * bonus)
            draft.infer("dex", f"from the {bonus:+} in its AC")
        elif suit := suit_in(what):
            _wear(draft, suit, bonus)
        elif re.match(r"armou?r", what) and bonus > 0 and _may_wear_armor(draft, gear):
            _wear(draft, suit_in(gear) or _usual_suit(draft, bonus), bonus)
    draft.fields.update(natural_armor=max(0, natural), shield=max(0, shield))
    if total != ac:
        draft.infer("ac", f"as stated, though its parts come to {total}")


def _may_wear_armor(draft: Draft, gear: str) -> bool:
    if suit_in(gear) or not (_NOT_WORN.search(gear) or draft.fields.get("class") in ("wizard", "sorcerer", "monk")):
        return True
    draft.infer("armor", "none: its armor bonus is taken to come from a spell or bracers")
    return False


def _usual_suit(draft: Draft, bonus: int) -> Armor:
    draft.infer("armor", f"the usual suit for +{bonus} armor")
    return Armor(SUITS[_USUAL_SUITS[min(bonus, 8)]])


def _wear(draft: Draft, armor: Armor, bonus: int) -> None:
    magic = bonus - armor.suit.bonus["3.5"]
    if not armor.magic and magic > 0:
        armor = Armor(armor.suit, magic)
        draft.infer("armor", f"magical, as it gives +{bonus}")
    draft.fields["armor"] = str(armor)


def _guess_parts(draft: Draft, ac: int, text: str, gear: str) -> None:
    """With no parts listed, whatever touch attacks ignore is its gear, and then its hide."""
    armor = suit_in(text) or suit_in(gear)
    shield = 0
    if found := re.search(
        r"(?:\+(\d) )?(?:(light|small|tower)|heavy|large)?[a-z ]{0,9}\b(shield|buckler)", text + gear
    ):
        base = 4 if found[2] == "tower" else 1 if found[2] or found[3] == "buckler" else 2
        shield = base + int(found[1] or 0)
    if touch := re.search(r"touch:? (-?\d+)", text):
        bare = int(touch[1])
    else:
        dex = dex_in_armor(ability_modifier(draft.fields.get("dex", 10), "3.5"), armor, "3.5")
        bare = 10 + dex + size_modifier(draft.fields.get("size"), "3.5")
    rest = max(0, ac - bare - shield)
    unscaled = "class" in draft.fields or draft.fields.get("type") == "humanoid"
    if not armor and rest and unscaled and _may_wear_armor(draft, gear):
        armor = _usual_suit(draft, rest)
    if armor:
        rest = max(0, rest - armor.suit.bonus["3.5"] - armor.magic)
        draft.fields["armor"] = str(armor)
    draft.fields.update(shield=shield, natural_armor=0 if "class" in draft.fields else rest)
    draft.infer("natural_armor", "its AC lists no parts, so this is what its gear, DEX and size leave")
