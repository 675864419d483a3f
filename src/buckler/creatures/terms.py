"""The vocabularies of the creature format."""

import re
import tomllib
from contextvars import ContextVar
from functools import cache
from pathlib import Path
from typing import Annotated, Any, Literal, get_args

from pydantic import BeforeValidator

from buckler.schema import choice_among, one_of
from buckler.words import folded

_RULEBOOK = Path(__file__).parent / "rulebook"


@cache
def rulebook(name: str) -> dict[str, Any]:
    """One of the files that define the bundled conditions and traits."""
    return tomllib.loads((_RULEBOOK / f"{name}.toml").read_text("utf-8"))


BaseEdition = Literal["5e", "3.5", "old-school"]  # each has its own arithmetic
BASE_EDITIONS: tuple[BaseEdition, ...] = get_args(BaseEdition)
EditionName = Literal["5e", "2024", "3.5", "old-school"]
EDITIONS: tuple[EditionName, ...] = get_args(EditionName)
_EDITION_SYNONYMS = {
    "5": "5e", "2014": "5e", "5.5": "2024", "5.5e": "2024", "5e 2024": "2024", "3.5e": "3.5", "3e": "3.5",
    "oldschool": "old-school", "osr": "old-school",
}  # fmt: skip
Edition = Annotated[EditionName, one_of(EditionName, _EDITION_SYNONYMS)]


def base_of(edition: EditionName) -> BaseEdition:
    """2024 is 5e, but for what its own classes, features and spells say."""
    return "5e" if edition == "2024" else edition


def layers_of(edition: EditionName) -> tuple[EditionName, ...]:
    """The editions whose data it has, each laid over the one before."""
    return tuple(dict.fromkeys((base_of(edition), edition)))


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

CONDITIONS = tuple(rulebook("conditions"))
INFLICTED = tuple(name for name, rule in rulebook("conditions").items() if not rule.get("hidden"))
OWN_CONDITIONS: ContextVar[tuple[str, ...]] = ContextVar("own", default=())  # those of the file being read
_CONDITION_SYNONYMS = {word: name for name, rule in rulebook("conditions").items() for word in rule.get("also", ())}
_bundled_condition = choice_among(INFLICTED, _CONDITION_SYNONYMS)


def condition_named(value: object) -> str:
    own = OWN_CONDITIONS.get()
    return (choice_among((*INFLICTED, *own), _CONDITION_SYNONYMS) if own else _bundled_condition)(value)


Condition = Annotated[str, BeforeValidator(condition_named)]

FLAGS = {
    "no actions": "It cannot act or react.",
    "overcome": "It cannot act, react, concentrate or keep hold of anything.",
    "no reactions": "It cannot react.",
    "one action": "It makes one attack a turn, and takes an action or a bonus action but not both.",
    "helpless": "Each system says what that means: in 5e, for one, a melee hit on it is a critical.",
    "off guard": "In 3.5 it loses its DEX bonus to AC.",
    "alert": "In 3.5 it keeps that bonus when flat-footed, or attacked by the unseen.",
    "no healing": "It cannot regain hit points.",
    "no temp hp": "It cannot gain temporary hit points.",
    "no criticals": "A critical hit on it is an ordinary one.",
    "cut off": "It reaches only whoever caused this, and nothing else reaches it.",
    "lulled": "Tactics leave it until last, since a blow might rouse it.",
    "revives": "At 0 hit points it drops, and dies only if a feature says so.",
    "outlasts fight": "The effect that gives this stays after the fight, until a long rest or its own features end it.",
    "fatal": "It is out for good, and counted as dead.",
}
Flag = Annotated[str, one_of(FLAGS)]

# The moments that a feature can wait for, each with who `other` is. `me` is whoever has the feature.
EVENT_MEANINGS = {
    "attack": ("target", "It is about to attack."),
    "attacked": ("attacker", "It is about to be attacked."),
    "attack die": ("target", "Its attack's die is about to be rolled, now that the edge is known."),
    "attack die against": ("attacker", "The same, for an attack on it."),
    "would miss": ("target", "Its attack roll falls short, though not by a natural 1."),
    "would be hit": ("attacker", "An attack roll on it succeeds, though not by a natural 20."),
    "confirm": ("target", "In 3.5, the die that confirms its threat is about to be rolled."),
    "confirm against": ("attacker", "The same, for a threat on it."),
    "attack made": ("target", "Its attack roll is settled."),
    "attack met": ("attacker", "An attack roll on it is settled."),
    "miss": ("target", "Its attack has missed."),
    "missed": ("attacker", "An attack has missed it."),
    "damage roll": ("target", "Its attack's damage is about to be rolled."),
    "hit": ("target", "It hits. Damage with no save becomes part of the blow."),
    "damage": ("target", "Its attack's damage has been rolled."),
    "struck": ("attacker", "An attack's damage on it is past its armor, and has yet to meet its resistances."),
    "after hit": ("target", "Its hit has done its damage."),
    "when hit": ("attacker", "A hit on it has done its damage, even if that killed it."),
    "damaged": ("cause", "Damage of one type, from anything, is past its resistances."),
    "about to be hurt": ("cause", "All the damage of a blow or an effect is about to come off its hit points."),
    "would drop": ("cause", "Damage has taken its last hit point."),
    "hurt": ("cause", "It has taken damage, and still stands."),
    "drops": ("cause", "It has fallen, dying or stable."),
    "hurt while down": ("cause", "It has taken damage while dying or stable."),
    "deals damage": ("victim", "It has hurt another."),
    "dies": ("cause", "It has died."),
    "heals": ("patient", "One of its actions is about to heal."),
    "harms": (
        "victim",
        "Its damage, if no part of a blow, is about to meet a save's share and resistances.",
    ),
    "foe saves": ("saver", "Another is about to save against something of its."),
    "save": ("cause", "It is about to make a saving throw."),
    "would fail save": ("cause", "Its save falls short."),
    "after save": ("cause", "Its save is settled."),
    "initiative": ("", "It is about to roll initiative."),
    "check": ("", "It is about to make a check, as to repair armor or to overcome spell resistance."),
    "action": ("", "It has paid for an action, which has yet to happen."),
    "targeted": ("cause", "An action that is more than weapon attacks is about to affect it."),
    "after action": ("", "It has finished such an action."),
    "fight starts": ("", "Before initiative."),
    "round starts": ("", "Before anyone's turn."),
    "turn starts": ("", "Its turn starts, even if it is down."),
    "before acting": ("", "Its turn has started, and it is standing."),
    "turn ends": ("", "Its turn ends."),
    "short rest": ("", "It has taken one."),
    "healed": ("", "It has regained hit points."),
    "effect ends": ("cause", "The lasting effect that has this feature has ended."),
}
EVENTS = tuple(EVENT_MEANINGS)
EventName = Annotated[str, one_of(EVENTS)]

NatureName = Literal[
    "humanoid", "aberration", "beast", "celestial", "construct", "dragon", "elemental", "fey", "fiend", "giant",
    "monstrosity", "ooze", "plant", "undead",
]  # fmt: skip
NATURES: tuple[NatureName, ...] = get_args(NatureName)
PEOPLES: dict[str, list[str]] = rulebook("peoples")
# What else an effect may go by. `buckler.creatures.derived.kinds_of` says who is in each.
KINDS = (
    *NATURES, "vermin", "mindless", "elf", "charm immune", "4+1 hit dice", "over 4+1 hit dice",
    *PEOPLES, "evil aligned", "special attack",
)  # fmt: skip
Kind = Annotated[str, one_of(KINDS)]

ABILITY_NAMES = ("strength", "dexterity", "constitution", "intelligence", "wisdom", "charisma")
ABILITIES = {name[:3]: name for name in ABILITY_NAMES}

SaveName = Literal[
    "str", "dex", "con", "int", "wis", "cha",  # 5e
    "fort", "ref", "will",  # 3.5
    "death", "wands", "paralysis", "breath", "spells",  # old-school
]  # fmt: skip
SAVES: tuple[SaveName, ...] = get_args(SaveName)
_SAVE_SYNONYMS = {name: short for short, name in ABILITIES.items()} | {
    "fortitude": "fort", "reflex": "ref", "poison": "death", "petrification": "paralysis",
}  # fmt: skip
Save = Annotated[SaveName, one_of(SaveName, _SAVE_SYNONYMS)]

MONSTER_TRAITS = tuple(rulebook("traits"))


def _pages_in(folder: str) -> dict[str, str]:
    """The file of each feature, found by its heading, since parsing them all would slow every start."""
    return {
        name: f"{folder}/{path.stem}"
        for path in sorted((_RULEBOOK / folder).glob("*.toml"))
        for name in re.findall(r'(?m)^\["?([^"\[\].]+)"?\]$', path.read_text("utf-8"))
    }


# An edition's own folder gives a name the meaning that it has for that edition's creatures.
EDITION_FEATURES = {edition: _pages_in(f"class-features/{edition}") for edition in EDITIONS}
SHARED_FEATURES = _pages_in("class-features")
CLASS_FEATURES = {name: page for pages in (*EDITION_FEATURES.values(), SHARED_FEATURES) for name, page in pages.items()}
TRAITS = (*MONSTER_TRAITS, *CLASS_FEATURES)
_trait_named = choice_among(TRAITS)


def is_trait_of(edition: EditionName, name: str) -> bool:
    """Not if only another edition has it."""
    return name in EDITION_FEATURES[edition] or name in SHARED_FEATURES or name in MONSTER_TRAITS


def trait_parts(trait: str) -> tuple[str, int]:
    """A trait may end in a number, as "relentless 7" does. Its formulas know that as `value`."""
    found = re.fullmatch(r"(.*?)\W*([0-9]{1,6})\)?", trait)
    return (found[1], int(found[2])) if found else (trait, 0)


def _as_trait(value: object) -> str:
    name, number = trait_parts(folded(str(value)))
    return f"{_trait_named(name)} {number}" if number else _trait_named(name)


Trait = Annotated[str, BeforeValidator(_as_trait)]
Mastery = Annotated[str, BeforeValidator(lambda name: choice_among(rulebook("masteries"))(name))]
