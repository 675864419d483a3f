"""Suits of armor and weapons by name, as the base games have them."""

import re
from dataclasses import dataclass
from functools import lru_cache

from buckler.creatures.terms import ArmorClassName, DamageTypeName, EditionName, WeaponClassName
from buckler.errors import BucklerError, did_you_mean, quoted
from buckler.words import folded

ANY_DEX = 99


@dataclass(frozen=True)
class Suit:
    name: str
    armor_class: ArmorClassName
    pounds: int
    bonus: dict[EditionName, int]
    max_dex: dict[EditionName, int]


def _suit(
    name: str, kind: ArmorClassName, pounds: int, fifth: tuple[int, int], third: tuple[int, int], old: int
) -> tuple[str, Suit]:
    bonus: dict[EditionName, int] = {"5e": fifth[0], "3.5": third[0], "old-school": old}
    return name, Suit(name, kind, pounds, bonus, {"5e": fifth[1], "3.5": third[1], "old-school": ANY_DEX})


# Weapon-class armor, pounds, (bonus, most DEX) in 5e and in 3.5, and the old-school bonus.
SUITS = dict([
    _suit("padded", "leather", 10, (1, ANY_DEX), (1, 8), 2),
    _suit("leather", "leather", 15, (1, ANY_DEX), (2, 6), 2),
    _suit("studded leather", "leather", 20, (2, ANY_DEX), (3, 5), 3),
    _suit("chain shirt", "chain", 25, (3, 2), (4, 4), 4),
    _suit("hide", "leather", 25, (2, 2), (3, 4), 3),
    _suit("scale mail", "chain", 30, (4, 2), (4, 3), 4),
    _suit("ring mail", "chain", 40, (4, 0), (4, 2), 3),
    _suit("chain mail", "chain", 40, (6, 0), (5, 2), 4),
    _suit("breastplate", "chain", 30, (4, 2), (5, 3), 4),
    _suit("splint mail", "plate", 45, (7, 0), (6, 0), 5),
    _suit("banded mail", "plate", 35, (7, 0), (6, 1), 5),
    _suit("half plate", "plate", 50, (5, 2), (7, 0), 6),
    _suit("full plate", "plate", 50, (8, 0), (8, 1), 6),
])  # fmt: skip

_SUIT_NAMES = {name.replace(" ", ""): name for name in SUITS} | {
    "studded": "studded leather", "scale": "scale mail", "ring": "ring mail", "chain": "chain mail",
    "mail": "chain mail", "splint": "splint mail", "splinted": "splint mail", "banded": "banded mail",
    "plate": "full plate", "platemail": "full plate", "fullplatemail": "full plate",
    "halfplatemail": "half plate", "mailshirt": "chain shirt",
}  # fmt: skip


@dataclass(frozen=True)
class Armor:
    """A suit as worn."""

    suit: Suit
    magic: int = 0

    def __str__(self) -> str:
        return f"+{self.magic} {self.suit.name}" if self.magic else self.suit.name


@lru_cache(maxsize=512)
def parse_armor(text: str) -> Armor:
    """Read `+1 chain mail`, `Chainmail +1` or `Plate Armour`."""
    magic = re.search(r"\+\s*([0-9]+)", text)
    name = folded(re.sub(r"\+\s*[0-9]+|[(),]", " ", text))
    name = re.sub(r"\b(armou?r|masterwork|mwk)\b", "", name).strip()
    if name.replace(" ", "") not in _SUIT_NAMES:
        raise BucklerError(f"{quoted(text)} is not a known suit of armor.{did_you_mean(name, SUITS)}")
    if magic and (len(magic[1]) > 2 or int(magic[1]) > 20):
        raise BucklerError(f"{quoted(text)} is too magical: the limit is +20.")
    return Armor(SUITS[_SUIT_NAMES[name.replace(" ", "")]], int(magic[1]) if magic else 0)


@dataclass(frozen=True)
class Weapon:
    """What an attack's name tells about it."""

    name: str
    weapon_class: WeaponClassName
    damage_type: DamageTypeName
    parries: bool  # held, or a hand-like limb
    natural: bool
    pounds: int


# Searched in this order, so "two-handed sword" comes before "sword".
_HELD: list[tuple[str, WeaponClassName, DamageTypeName, int]] = [
    ("crossbow|cross bow|long ?bow|composite bow|ballista|catapult|machine|arbalest", "RCII", "piercing", 4),
    ("short ?bow|bow|dart|blowgun|shuriken|arrow", "RCI", "piercing", 2),
    ("sling|rock(?! fist)|boulder|net", "RCI", "bludgeoning", 1),
    ("halberd|two handed sword|2 handed sword|th sword|great ?sword|claymore|zweihander", "MCV", "slashing", 7),
    (r"charging lance|lance \(?charg(?:e|ing)", "MCV", "piercing", 8),
    ("spear|longspear|shortspear|javelin|trident|pike|lance|harpoon|fork|ranseur", "MCIV", "piercing", 5),
    ("pole ?arm|glaive|guisarme|scythe|bardiche", "MCIV", "slashing", 8),
    ("flail|mace|war ?hammer|hammer|maul", "MCII", "bludgeoning", 5),
    ("morning ?star|war ?pick|pick", "MCII", "piercing", 4),
    ("short ?sword|rapier", "MCIII", "piercing", 2),
    (r"\w*sword|\w*axe|ax|scimitar|falchion|sabre|saber|cutlass|katana|\w*blade", "MCIII", "slashing", 4),
    ("dagger|knife|stiletto", "MCI", "piercing", 1),
    ("sickle|whip|kukri|kama|chain", "MCI", "slashing", 2),
    (r"\w*club|\w*staff|cudgel|sap|improvised|torch|shield bash", "MCI", "bludgeoning", 3),
    ("weapon", "MCIII", "slashing", 3),
]
_NATURAL: list[tuple[str, WeaponClassName, DamageTypeName, bool]] = [
    ("tail spike|quill|spit|web", "RCI", "piercing", False),
    ("breath", "RCII", "fire", False),
    ("unarmed|punch", "MCI", "bludgeoning", False),
    ("claw|pincer", "MCIII", "slashing", True),
    ("talon|rake|rend", "MCIII", "slashing", False),
    ("fist|slam", "MCII", "bludgeoning", True),
    ("hoof|hoove|stomp|stamp|ram|butt|tail|wing|kick|trample|crush|constrict", "MCII", "bludgeoning", False),
    ("spike|spine|horn|gore|tusk|sting|stinger|antler", "MCIV", "piercing", False),
    ("bite|beak|jaw|fang|mandible", "MCIII", "piercing", False),
    ("tentacle|tendril|pseudopod|touch", "MCI", "bludgeoning", False),
]
_WEAPONS = [
    *((words, kind, harm, False, True, 0) for words, kind, harm, _ in _NATURAL[:1]),
    *((words, kind, harm, kind[0] == "M", False, pounds) for words, kind, harm, pounds in _HELD),
    *((words, kind, harm, parries, True, 0) for words, kind, harm, parries in _NATURAL[1:]),
]


@lru_cache(maxsize=4096)
def weapon_named(name: str) -> Weapon | None:
    """The kind of weapon in an attack's name, such as `+1 Flaming Longsword`, if any is recognised."""
    for words, kind, harm, parries, natural, pounds in _WEAPONS:
        if found := re.search(rf"\b({words})(?:e?s)?\b", folded(name)):
            return Weapon(found[1], kind, harm, parries, natural, pounds)
    return None
