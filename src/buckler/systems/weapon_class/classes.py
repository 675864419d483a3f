"""The classes of weapon and of armor, and which gear is in each."""

from typing import Annotated, Literal, get_args

from buckler.creatures import Attack
from buckler.creatures.derived import is_missile
from buckler.creatures.gear import Suit, weapon_named
from buckler.schema import one_of

WeaponClassName = Literal["MCI", "MCII", "MCIII", "MCIV", "MCV", "RCI", "RCII"]
WEAPON_CLASSES: tuple[WeaponClassName, ...] = get_args(WeaponClassName)
WeaponClass = Annotated[WeaponClassName, one_of(WeaponClassName)]

IN_WORDS: dict[WeaponClassName, str] = {  # for the log and the board
    "MCI": "dagger class", "MCII": "mace class", "MCIII": "sword class", "MCIV": "spear class",
    "MCV": "halberd class", "RCI": "bow class", "RCII": "longbow class",
}  # fmt: skip

ArmorClassName = Literal["plate", "chain", "leather", "none"]
ARMOR_CLASSES: tuple[ArmorClassName, ...] = get_args(ArmorClassName)
ArmorClass = Annotated[ArmorClassName, one_of(ArmorClassName)]

ATTACK_KEY = "weapon_class"
_SUITS: dict[ArmorClassName, tuple[str, ...]] = {
    "chain": ("chain shirt", "scale mail", "ring mail", "chain mail", "breastplate"),
    "leather": ("padded", "leather", "studded leather", "hide"),
    "plate": ("splint mail", "banded mail", "half plate", "full plate"),
}
_KINDS: dict[WeaponClassName, tuple[str, ...]] = {
    "MCI": ("dagger", "sickle", "club", "unarmed", "tentacle"),
    "MCII": ("mace", "pick", "fist", "hoof"),
    "MCIII": ("short sword", "sword", "weapon", "claw", "talon", "bite"),
    "MCIV": ("spear", "pole arm", "horn"),
    "MCV": ("great sword", "charging lance"),
    "RCI": ("bow", "sling", "spit"),
    "RCII": ("long bow", "breath"),
}
_CLASS_OF_KIND = {kind: name for name, kinds in _KINDS.items() for kind in kinds}


def class_of_suit(suit: Suit) -> ArmorClassName:
    return next(name for name, suits in _SUITS.items() if suit.name in suits)


def weapon_class_of(attack: Attack) -> tuple[WeaponClassName, str]:
    """Its class in the weapon-class table, and why."""
    weapon = weapon_named(attack.name)
    if given := getattr(attack, ATTACK_KEY):
        return given, "as given"
    if attack.spell:
        return ("RCI", "a spell, as a thrown weapon") if attack.ranged else ("MCI", "a spell, as a touch")
    if is_missile(attack) and not (weapon and _CLASS_OF_KIND[weapon.kind].startswith("R")):
        return "RCI", "thrown"
    if weapon:
        return _CLASS_OF_KIND[weapon.kind], f"as a {weapon.name}"
    by_type: dict[str, WeaponClassName] = {"slashing": "MCIII", "piercing": "MCIV", "bludgeoning": "MCII"}
    if attack.damage_type in by_type:
        return by_type[attack.damage_type], f"guessed from {attack.damage_type} damage"
    return "MCI", "not recognised, so as improvised"
