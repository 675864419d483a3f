"""The closed vocabularies of the creature format."""

from typing import Annotated, Literal, get_args

from buckler.schema import one_of

EditionName = Literal["5e", "3.5", "old-school"]
EDITIONS: tuple[EditionName, ...] = get_args(EditionName)
Edition = Annotated[
    EditionName,
    one_of(EditionName, {"5": "5e", "3.5e": "3.5", "3e": "3.5", "oldschool": "old-school", "osr": "old-school"}),
]

SizeName = Literal["fine", "diminutive", "tiny", "small", "medium", "large", "huge", "gargantuan", "colossal"]
Size = Annotated[SizeName, one_of(SizeName)]

DamageTypeName = Literal[
    "bludgeoning", "piercing", "slashing", "acid", "cold", "fire", "force", "lightning", "necrotic",
    "poison", "psychic", "radiant", "thunder",
]  # fmt: skip
DAMAGE_TYPES: tuple[DamageTypeName, ...] = get_args(DamageTypeName)
WEAPON_DAMAGE = DAMAGE_TYPES[:3]
_DAMAGE_SYNONYMS = {"electricity": "lightning", "sonic": "thunder", "negative energy": "necrotic"}
DamageType = Annotated[DamageTypeName, one_of(DamageTypeName, _DAMAGE_SYNONYMS)]

# What `resist`, `immune` and `vulnerable` may hold.
NONMAGICAL = "nonmagical "
Harm = Annotated[str, one_of([*DAMAGE_TYPES, *(NONMAGICAL + kind for kind in WEAPON_DAMAGE)], _DAMAGE_SYNONYMS)]

QualityName = Literal["magic", "silver", "adamantine", "cold iron", "good", "evil", "lawful", "chaotic", "epic"]
QUALITIES: tuple[QualityName, ...] = get_args(QualityName)
Quality = Annotated[QualityName, one_of(QualityName, {"silvered": "silver", "magical": "magic"})]
Bypass = Annotated[str, one_of([*QUALITIES, *DAMAGE_TYPES], _DAMAGE_SYNONYMS)]

ConditionName = Literal[
    "prone", "poisoned", "frightened", "restrained", "blinded", "stunned", "paralysed", "asleep",
    "surprised", "incapacitated", "grappled", "invisible", "exposed", "petrified", "slain",
    "slowed", "weakened", "charmed", "swallowed", "unhealable", "looking away",
]  # fmt: skip
CONDITIONS: tuple[ConditionName, ...] = get_args(ConditionName)
Condition = Annotated[ConditionName, one_of(ConditionName, {"paralyzed": "paralysed", "unconscious": "asleep"})]

NatureName = Literal[
    "humanoid", "aberration", "beast", "celestial", "construct", "dragon", "elemental", "fey", "fiend", "giant",
    "monstrosity", "ooze", "plant", "undead",
]  # fmt: skip
NATURES: tuple[NatureName, ...] = get_args(NatureName)
Nature = Annotated[NatureName, one_of(NatureName)]

SaveName = Literal[
    "str", "dex", "con", "int", "wis", "cha",  # 5e
    "fort", "ref", "will",  # 3.5
    "death", "wands", "paralysis", "breath", "spells",  # old-school
]  # fmt: skip
SAVES: tuple[SaveName, ...] = get_args(SaveName)
_SAVE_SYNONYMS = {
    "strength": "str", "dexterity": "dex", "constitution": "con", "intelligence": "int", "wisdom": "wis",
    "charisma": "cha", "fortitude": "fort", "reflex": "ref", "poison": "death", "petrification": "paralysis",
}  # fmt: skip
Save = Annotated[SaveName, one_of(SaveName, _SAVE_SYNONYMS)]

TraitName = Literal[
    "pack tactics",  # advantage while an ally stands in the front rank
    "blood frenzy",  # advantage in melee on the wounded
    "reckless",  # advantage in melee, and on attacks against it
    "magic resistance",  # advantage on saves against spells
    "magic weapons",  # its attacks count as magical
    "evasion",  # a Dexterity or Reflex save for half takes none (and in 5e a failed one takes half)
    "uncanny dodge",  # halves one attack's damage a round
    "undead fortitude",  # a Constitution save to stay at 1 hit point
    "relentless",  # once between rests, stays at 1 hit point
    "no criticals",  # criticals and sneak attacks do nothing more to it
    "swarm",  # it cannot regain hit points or gain temporary ones
]
TRAITS: tuple[TraitName, ...] = get_args(TraitName)
Trait = Annotated[TraitName, one_of(TraitName)]

WeaponClassName = Literal["MCI", "MCII", "MCIII", "MCIV", "MCV", "RCI", "RCII"]
WEAPON_CLASSES: tuple[WeaponClassName, ...] = get_args(WeaponClassName)
WeaponClass = Annotated[WeaponClassName, one_of(WeaponClassName)]

ArmorClassName = Literal["plate", "chain", "leather", "none"]
ARMOR_CLASSES: tuple[ArmorClassName, ...] = get_args(ArmorClassName)
ArmorClass = Annotated[ArmorClassName, one_of(ArmorClassName)]

DefenceName = Literal["best", "smart", "dodge", "block", "parry"]
Defence = Annotated[DefenceName, one_of(DefenceName)]

GiveUpName = Literal["never", "desperate", "always"]
GiveUp = Annotated[GiveUpName, one_of(GiveUpName)]

StanceName = Literal["none", "attack", "dodge"]
Stance = Annotated[StanceName, one_of(StanceName)]

ParryName = Literal["none", "shield", "second weapon", "primary weapon"]
Parry = Annotated[ParryName, one_of(ParryName, {"second": "second weapon", "primary": "primary weapon"})]
