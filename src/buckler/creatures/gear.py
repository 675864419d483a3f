"""Suits of armor and weapons by name, as the base games have them."""

import re
from dataclasses import dataclass
from functools import lru_cache

from buckler.creatures.terms import BaseEdition, DamageTypeName
from buckler.errors import BucklerError, did_you_mean, quoted
from buckler.words import folded

ANY_DEX = 99
NO_SUIT = ("", "none", "no", "unarmored", "unarmoured", "no armor", "no armour")


@dataclass(frozen=True)
class Suit:
    name: str
    pounds: int
    bonus: dict[BaseEdition, int]
    max_dex: dict[BaseEdition, int]


def _suit(name: str, pounds: int, fifth: tuple[int, int], third: tuple[int, int], old: int) -> tuple[str, Suit]:
    bonus: dict[BaseEdition, int] = {"5e": fifth[0], "3.5": third[0], "old-school": old}
    return name, Suit(name, pounds, bonus, {"5e": fifth[1], "3.5": third[1], "old-school": ANY_DEX})


# Pounds, (bonus, most DEX) in 5e and in 3.5, and the old-school bonus.
SUITS = dict([
    _suit("padded", 10, (1, ANY_DEX), (1, 8), 2),
    _suit("leather", 15, (1, ANY_DEX), (2, 6), 2),
    _suit("studded leather", 20, (2, ANY_DEX), (3, 5), 3),
    _suit("chain shirt", 25, (3, 2), (4, 4), 4),
    _suit("hide", 25, (2, 2), (3, 4), 3),
    _suit("scale mail", 30, (4, 2), (4, 3), 4),
    _suit("ring mail", 40, (4, 0), (4, 2), 3),
    _suit("chain mail", 40, (6, 0), (5, 2), 4),
    _suit("breastplate", 30, (4, 2), (5, 3), 4),
    _suit("splint mail", 45, (7, 0), (6, 0), 5),
    _suit("banded mail", 35, (7, 0), (6, 1), 5),
    _suit("half plate", 50, (5, 2), (7, 0), 6),
    _suit("full plate", 50, (8, 0), (8, 1), 6),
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
    own_name: str = ""  # of a suit that a house rule may define. Without that it counts as `suit`

    @property
    def name(self) -> str:
        return self.own_name or self.suit.name

    def __str__(self) -> str:
        return f"+{self.magic} " * bool(self.magic) + self.name + f" (as {self.suit.name})" * bool(self.own_name)


@lru_cache(maxsize=512)
def parse_armor(text: str) -> Armor:
    """Read `+1 chain mail`, `Chainmail +1`, `Plate Armour` or `lamellar (as scale mail)`."""
    magic = re.search(r"\+\s*([0-9]+)", text)
    own, _, name = folded(re.sub(r"\+\s*[0-9]+|[(),]", " ", text)).rpartition(" as ")
    name = re.sub(r"\b(armou?r|masterwork|mwk)\b", "", name).strip()
    if name.replace(" ", "") not in _SUIT_NAMES or not re.fullmatch(r"[\w' ]{0,60}", own):
        hint = f'{did_you_mean(name, SUITS)} For one of your own, write it like "lamellar (as scale mail)".'
        raise BucklerError(f"{quoted(text)} is not a known suit of armor.{hint}")
    if magic and (len(magic[1]) > 2 or int(magic[1]) > 20):
        raise BucklerError(f"{quoted(text)} is too magical: the limit is +20.")
    return Armor(SUITS[_SUIT_NAMES[name.replace(" ", "")]], int(magic[1]) if magic else 0, own)


@dataclass(frozen=True)
class Weapon:
    """What an attack's name tells about it."""

    name: str
    kind: str  # for a system to tell it by
    damage_type: DamageTypeName
    parries: bool  # held, or a hand-like limb
    natural: bool
    pounds: int


# The dice of 5e's weapons, for a weapon that is named without any.
WEAPON_DICE = {
    "dagger": "1d4", "club": "1d4", "sling": "1d4", "staff": "1d6", "quarterstaff": "1d6", "mace": "1d6",
    "spear": "1d6", "javelin": "1d6", "handaxe": "1d6", "shortsword": "1d6", "scimitar": "1d6", "shortbow": "1d6",
    "sword": "1d8", "longsword": "1d8", "rapier": "1d8", "axe": "1d8", "battleaxe": "1d8", "warhammer": "1d8",
    "flail": "1d8", "morningstar": "1d8", "longbow": "1d8", "crossbow": "1d8", "light crossbow": "1d8",
    "heavy crossbow": "1d10", "halberd": "1d10", "glaive": "1d10", "pike": "1d10", "greataxe": "1d12",
    "lance": "1d12", "greatsword": "2d6", "two-handed sword": "2d6", "maul": "2d6", "sickle": "1d4", "dart": "1d4",
    "whip": "1d4", "light hammer": "1d4", "hand crossbow": "1d6", "trident": "1d6", "greatclub": "1d8",
    "war pick": "1d8",
}  # fmt: skip
MISSILES = ("long bow", "bow", "sling")

# Searched in this order, so "two-handed sword" comes before "sword".
_HELD: list[tuple[str, str, DamageTypeName, int]] = [
    ("crossbow|cross bow|long ?bow|composite bow|ballista|catapult|machine|arbalest", "long bow", "piercing", 4),
    ("short ?bow|bow|dart|blowgun|shuriken|arrow", "bow", "piercing", 2),
    ("sling|rock(?! fist)|boulder|net", "sling", "bludgeoning", 1),
    ("halberd|two handed sword|2 handed sword|th sword|great ?sword|claymore|zweihander", "great sword", "slashing", 7),
    (r"charging lance|lance \(?charg(?:e|ing)", "charging lance", "piercing", 8),
    ("spear|longspear|shortspear|javelin|trident|pike|lance|harpoon|fork|ranseur", "spear", "piercing", 5),
    ("pole ?arm|glaive|guisarme|scythe|bardiche", "pole arm", "slashing", 8),
    ("flail|mace|war ?hammer|hammer|maul", "mace", "bludgeoning", 5),
    ("morning ?star|war ?pick|pick", "pick", "piercing", 4),
    ("short ?sword|rapier", "short sword", "piercing", 2),
    (r"\w*sword|\w*axe|ax|scimitar|falchion|sabre|saber|cutlass|katana|\w*blade", "sword", "slashing", 4),
    ("dagger|knife|stiletto", "dagger", "piercing", 1),
    ("sickle|whip|kukri|kama|chain", "sickle", "slashing", 2),
    (r"\w*club|\w*staff|cudgel|sap|improvised|torch|shield bash", "club", "bludgeoning", 3),
    ("weapon", "weapon", "slashing", 3),
]
_NATURAL: list[tuple[str, str, DamageTypeName, bool]] = [
    ("tail spike|quill|spit|web", "spit", "piercing", False),
    ("breath", "breath", "fire", False),
    ("unarmed|punch", "unarmed", "bludgeoning", True),
    ("claw|pincer", "claw", "slashing", True),
    ("talon|rake|rend", "talon", "slashing", False),
    ("fist|slam", "fist", "bludgeoning", True),
    ("hoof|hoove|stomp|stamp|ram|butt|tail|wing|kick|trample|crush|constrict", "hoof", "bludgeoning", False),
    ("spike|spine|horn|gore|tusk|sting|stinger|antler", "horn", "piercing", False),
    ("bite|beak|jaw|fang|mandible", "bite", "piercing", False),
    ("tentacle|tendril|pseudopod|touch", "tentacle", "bludgeoning", False),
]
_WEAPONS = [
    *((words, kind, harm, False, True, 0) for words, kind, harm, _ in _NATURAL[:1]),
    *((words, kind, harm, kind not in MISSILES, False, pounds) for words, kind, harm, pounds in _HELD),
    *((words, kind, harm, parries, True, 0) for words, kind, harm, parries in _NATURAL[1:]),
]

_LIGHT = r"\b(off hand|light|dagger|knife|short ?sword|hand ?axe|throwing axe|sickle|kukri|kama|sap)\b"
_TWO_HANDED = (
    r"\b(two hand\w*|2 handed|great ?(sword|axe|club)|falchion|glaive|guisarme|halberd|(?<!short )(long ?)?spear"
    r"|ranseur|scythe|heavy flail|quarterstaff|maul|pike|pole ?arm|spiked chain)\b"
)


@lru_cache(maxsize=4096)
def hands_for(name: str) -> int:
    """By an attack's name: 2 in both hands, 0 for a light weapon or in the off hand, or else 1."""
    return 0 if re.search(_LIGHT, folded(name)) else 2 if re.search(_TWO_HANDED, folded(name)) else 1


@lru_cache(maxsize=4096)
def weapon_named(name: str) -> Weapon | None:
    """The kind of weapon in an attack's name, such as `+1 Flaming Longsword`, if any is recognised."""
    for words, kind, harm, parries, natural, pounds in _WEAPONS:
        if found := re.search(rf"\b({words})(?:e?s)?\b", folded(name)):
            return Weapon(found[1], kind, harm, parries, natural, pounds)
    return None
