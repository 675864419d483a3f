"""Matching a word in a formula or a table with a suit, a weapon or a class, however each is spelt."""

import re
from collections.abc import Iterable
from difflib import get_close_matches

from buckler.creatures.classes import CLASS_WORDS, class_word
from buckler.creatures.gear import NO_SUIT, SUITS, WEAPON_DICE, parse_armor, weapon_named
from buckler.errors import BucklerError, quoted
from buckler.words import folded

# The figures that a word may match, from the closest fit to the loosest.
FITS = {
    "suit": ("suit", "base_suit"),
    "class_": ("class_", "base_class"),
    "old_class": ("old_class",),
    "weapon_name": ("weapon_name", "base_weapon", "weapon_family"),
}
_FAMILY = re.compile(r"(crossbow|sword|axe|bow|hammer|club|staff|spear|pick|lance)$")


def suit_label(word: str) -> str:
    if folded(word) in NO_SUIT:
        return "none"
    try:
        return parse_armor(word).name
    except BucklerError:
        return _own(folded(word), SUITS, "suit of armor")


def class_label(word: str) -> str:
    return "magic user" if folded(word) in ("mu", "magicuser") else folded(word)


def weapon_label(word: str) -> str:
    """`+1 Long Sword`, `Sword, long` and `longswords` are alike."""
    bare = re.sub(r"[+-]\s*[0-9]+|\(.*|\*", "", word)
    return "".join(folded(" ".join(reversed(bare.split(",")))).split()).removesuffix("s")


def label_for(figure: str, word: str) -> str:
    if figure == "suit":
        return suit_label(word)
    if figure == "weapon_name":
        return weapon_label(word) if weapon_named(word) else _own(weapon_label(word), WEAPON_DICE, "weapon")
    return class_label(word) if class_word(word) else _own(class_label(word), CLASS_WORDS, "class")


def _own(word: str, known: Iterable[str], what: str) -> str:
    """One that Buckler does not know may be someone's own, unless it looks like a slip."""
    near = get_close_matches(word[:80], list(known), 1, 0.85)
    if near and near[0][0] == word[0] and weapon_label(near[0]) not in weapon_label(word):
        raise BucklerError(f"{quoted(word)} is not a known {what}. Did you mean {near[0]!r}?")
    return word


def base_class(written: str) -> str:
    return class_label(class_word(written) or written)


def base_weapon(name: str) -> str:
    return weapon_label(weapon.name if (weapon := weapon_named(name)) else name)


def weapon_family(name: str) -> str:
    return found[1] if (found := _FAMILY.search(base_weapon(name))) else base_weapon(name)
