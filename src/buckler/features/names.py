"""The names that a formula can use."""

import zlib
from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import NamedTuple, get_args

from buckler import limits
from buckler.core.actions import CRITICAL, HIT, MISS
from buckler.core.events import events_of
from buckler.core.flags import (
    CANNOT_ACT,
    CANNOT_REACT,
    CUT_OFF,
    DEAD,
    FALLEN,
    FLED,
    HARMS,
    OVERCOME,
    STATUSES,
    flags_of,
    harm_of,
)
from buckler.creatures import Attack, Creature
from buckler.creatures.classes import class_named
from buckler.creatures.derived import armor_parts, base_attack_of, is_bladed, kinds_of, proficiency_of, rank_of, routine
from buckler.creatures.gear import hands_for
from buckler.creatures.terms import EVENTS, FLAGS, KINDS, SAVES, SizeName
from buckler.features import labels
from buckler.words import folded

MOST = limits.HIT_POINTS
PARTS = 120  # of a challenge, so that 1/8 and 1/10 are whole


@lru_cache(maxsize=4096)
def key_of_text(text: str) -> int:
    """The number that stands for a name or a word in compiled rules. Never 0."""
    return 1 + zlib.crc32(folded(text).encode("utf-8", "replace"))


def as_name(text: str) -> str:
    return "_".join(folded(text.replace("'", "")).split())


class Variable(NamedTuple):
    """A figure of the event under way."""

    meaning: str
    read_on: int
    set_on: int = 0
    low: int = -MOST
    high: int = MOST
    typical: int = 0  # for tactics


_AIM = events_of("attack", "attacked", "attack die", "attack die against")
_TURNING = events_of("would miss", "would be hit")
_ROLLING = events_of("attack die", "attack die against", "confirm", "confirm against")
_SETTLED = events_of("attack made", "attack met")
_BLOW = events_of("damage roll", "hit", "damage", "struck", "after hit", "when hit")
_MISSED = events_of("miss", "missed")
AFTER_THE_ROLL = _SETTLED | _BLOW | _MISSED
_ATTACK = _AIM | _ROLLING | _TURNING | _SETTLED | _BLOW | _MISSED
_WOUND = events_of("damaged", "about to be hurt", "would drop", "hurt", "hurt while down", "deals damage")
_SAVE = events_of("foe saves", "save", "would fail save", "after save")
_ACTION = events_of("action", "targeted", "after action")
_BEFORE = events_of("attack", "attacked", "foe saves", "save", "initiative", "check")
_AGAIN = events_of("would fail save")  # for the save that `roll_again` makes
_EDGE = _BEFORE | _AGAIN | events_of("attack die")
_SIZED = events_of("damage", "struck", "damaged", "about to be hurt", "heals", "harms")
_SHARED = events_of("struck", "after save")
_DICE = events_of("damage roll", "hit")
_MARGIN = _TURNING | events_of("would fail save")
_STOPS = events_of("action", "targeted", "would drop", "would fail save")
IN_ACTION = 1 << 61  # no event: an action's own steps
WITH_ATTACK = _ATTACK
AFTER_ITS_ATTACK = events_of("after hit", "miss")
WITH_HARM = _ATTACK | _WOUND | _SAVE | _ACTION | events_of("heals", "harms")
SETS_HARM = events_of("attack", "attacked", "damage roll", "hit")
SETS_HP = events_of("would drop")
ANY_EVENT = events_of(*EVENTS) | IN_ACTION

VARIABLES = {
    "bonus": Variable("The roll's whole bonus.", _AIM | _BEFORE | _AGAIN, _AIM | _BEFORE | _AGAIN, typical=5),
    "ac": Variable(
        "The target's AC. A system without one counts any change as its own kind of defence.", _AIM, _AIM, typical=14
    ),
    "advantage": Variable("Whether anything gives it.", _ATTACK | _BEFORE | _AGAIN, _EDGE, 0, 1),
    "disadvantage": Variable("Whether anything gives it.", _ATTACK | _BEFORE, _BEFORE, 0, 1),
    "natural": Variable("The die's face. Set it to roll other dice.", _ATTACK | _AGAIN, _ROLLING, 1, 100, 10),
    "misses_on": Variable("This face or less always misses: 1.", _ATTACK, _AIM, 0, 100, 1),
    "hits_on": Variable("This face or more always hits: 20.", _ATTACK, _AIM, 1, 101, 20),
    "critical_on": Variable("A hit on this face or more is a critical.", _ATTACK, _AIM, 1, 101, 20),
    "result": Variable(
        "", _ATTACK | _WOUND | events_of("save"), _AIM | _SETTLED | events_of("save"), MISS, CRITICAL, HIT
    ),
    "margin": Variable(
        "What the roll has to spare: below 0 if it fails. Later events of the attack can read it.",
        _MARGIN | AFTER_THE_ROLL | events_of("after save"),
        _MARGIN,
    ),
    "damage": Variable("Added to the weapon's damage modifier.", _DICE, _DICE),
    "multiplier": Variable("How many times the damage dice are rolled.", _BLOW, _DICE, 1, 10, 1),
    "full_dice": Variable("How many times the most that they can show is added: 0.", _BLOW, _DICE, 0, 10),
    "explodes": Variable("Whether a damage die's highest face is rolled again and added.", _BLOW, _DICE, 0, 1),
    "reroll": Variable("A damage die that shows this or less is rolled again, once: 0.", _BLOW, _DICE, 0, limits.SIDES),
    "least_face": Variable("A damage die that shows less counts as this: 0.", _BLOW, _DICE, 0, limits.SIDES),
    "twice": Variable("Whether the weapon's own dice are rolled twice, and the better kept.", _BLOW, _DICE, 0, 1),
    "amount": Variable(
        "The damage or healing.", _SIZED | _WOUND | _SAVE | events_of("after hit", "when hit"), _SIZED, 0, MOST, 8
    ),
    "diverted": Variable(
        "Damage that came off something other than hit points. It counts as dealt, and wakes or distracts as usual.",
        events_of("about to be hurt"),
        events_of("about to be hurt"),
        0,
        MOST,
    ),
    "felled": Variable("Whether this blow has left its target down or dead.", events_of("after hit", "when hit")),
    "save": Variable("", _SAVE | _ACTION),
    "half": Variable("Whether a passed save takes half.", _SAVE, events_of("foe saves"), 0, 1),
    "lasts": Variable("Whether the save is against something that lasts.", _SAVE),
    "escaping": Variable("Whether the save is to end an effect.", _SAVE),
    "share": Variable("The percent of the damage that it takes, of each type alike.", _SHARED, _SHARED, 0, 1_000, 75),
    "cancelled": Variable("", _STOPS, _STOPS, 0, 1),
    "hostile": Variable("Whether the action is aimed at foes.", _ACTION),
    "spell_level": Variable("The level at which it is cast, even with no slot.", _ACTION | IN_ACTION, typical=1),
    "slot": Variable("The level of the slot spent.", _ACTION | events_of("heals") | IN_ACTION, typical=1),
}
AGAINST_ON = _SAVE | _ACTION  # where `against("poisoned")` has a meaning

# A statement that is one word, as what it stands for.
VERBS = {
    "advantage": "advantage = 1",
    "disadvantage": "disadvantage = 1",
    "miss": f"result = {MISS}",
    "hit": f"result = {HIT}",
    "critical": f"result = {CRITICAL}",
    "fail": f"result = {MISS}",
    "succeed": f"result = {HIT}",
    "explode": "explodes = 1",
    "cancel": "cancelled = 1",
    "roll_again": "cancelled = 1",
}


def _saves(*kinds: str) -> str:
    return f"save in ({', '.join(str(SAVES.index(kind)) for kind in kinds)},)"


# Names that stand for formulas.
SHORTHAND = {
    "true": "1",
    "false": "0",
    "edge": "advantage - disadvantage",
    "hit": f"result >= {HIT}",
    "critical": f"result == {CRITICAL}",
    "fumble": "0 < natural <= misses_on",
    "saved": "margin >= 0",
    "str_save": _saves("str"),
    "dex_save": _saves("dex", "ref"),
    "con_save": _saves("con", "fort"),
    "int_save": _saves("int"),
    "wis_save": _saves("wis", "will"),
    "cha_save": _saves("cha"),
    "monster": "not character",
    "class_level": "level",  # unless a class feature knows better
    "bloodied": "2 * hp <= max_hp",
    "reaction": "not (reacted or cannot_react)",
    "yet_to_act": "not (acting or last_turn)",
    "able_to_stand": "not (helpless or incapacitated or restrained or grappled or surprised)",
    "sees_truly": "feet_sensed >= (1 if melee else 30)",
    "keeping_concentration": "con_save and concentrating and not (lasts or escaping or amount)",
    "breaking_free": "escaping and (str_save or dex_save)",
    **{name: f"{name}_modifier" for name in ("str", "dex", "con", "int", "wis", "cha")},
}

HARM_BITS = {as_name(name): harm_of(name) for name in HARMS}
FLAG_BITS = {as_name(name): flags_of(name) for name in (*STATUSES, *FLAGS)} | {
    "fallen": FALLEN, "overcome": OVERCOME, "cannot_act": CANNOT_ACT, "cannot_react": CANNOT_REACT,
}  # fmt: skip

# A fighter's fields, with a typical value.
FIELDS = {
    "hp": 30, "max_hp": 40, "temp_hp": 0, "ac_bonus": 0, "durability": 0, "acting": 1, "reacted": 0, "spent": 0,
    "status": 0, "last_turn": 1, "concentrating": 0, "number": 0,
}  # fmt: skip
SET_FIELDS = {"temp_hp": (0, MOST), "ac_bonus": (-limits.BONUS, limits.BONUS), "max_hp": (1, MOST)}
SIDE_FIELDS = {
    "side_size": ("size", 0),
    "standing": ("up", 0),
    "front_rank": ("front", 0),
    "foes_standing": ("up", 1),
    "foes_front_rank": ("front", 1),
}
# How many of its side have these flags.
SIDE_COUNTS = {"side_dead": DEAD, "side_overcome": OVERCOME & ~FLED, "side_cut_off": CUT_OFF}

_SCORES = {
    "str": "strength", "dex": "dexterity", "con": "constitution", "int": "intelligence", "wis": "wisdom",
    "cha": "charisma",
}  # fmt: skip
_SIZES = get_args(SizeName)


def kind_bits(kinds: Iterable[str]) -> int:
    return sum({1 << KINDS.index(kind) for kind in kinds})


def figures_of(creature: Creature) -> dict[str, int]:
    """Those that never change in a fight."""
    parts, worn = armor_parts(creature), creature.worn
    scores = {name: getattr(creature, score) for name, score in _SCORES.items()}
    return {
        "level": max(1, int(rank_of(creature))),
        "hit_dice": int(rank_of(creature)),
        "challenge": int(creature.challenge or 0),
        "challenge_parts": round(PARTS * (creature.challenge or 0)),
        "proficiency": proficiency_of(creature),
        "base_attack": base_attack_of(creature),
        "character": int(creature.is_character),
        "class_": key_of_text(labels.class_label(creature.class_ or "")),
        "base_class": key_of_text(labels.base_class(creature.class_ or "")),
        "old_class": key_of_text(class_named(creature.class_).old_school if creature.is_character else ""),
        "size": _SIZES.index(creature.size or "medium") - _SIZES.index("medium"),
        "back_rank": int(creature.rank == "back"),
        "fifth": int(creature.base_edition == "5e"),
        "revised": int(creature.edition == "2024"),
        "third": int(creature.edition == "3.5"),
        "old_school": int(creature.edition == "old-school"),
        "base_ac": creature.ac + creature.cover,
        "suit": key_of_text(worn.name if worn else "none"),
        "base_suit": key_of_text(worn.suit.name if worn else "none"),
        "armor": parts.armor,
        "armor_magic": parts.magic,
        "natural_armor": parts.natural,
        "shield": parts.shield,
        "dex_to_ac": parts.dex,
        "nature": kind_bits(kinds_of(creature)),
        "has_type": int(creature.type is not None),
        "full_hp": creature.hp,
        "attacks": len(routine(creature)),
        "caster": int(any(creature.slots)),
        **{f"{name}_score": score for name, score in scores.items()},
        **{f"{name}_modifier": creature.modifier(score) for name, score in scores.items()},
    }


TYPICAL = figures_of(Creature.model_construct(name="", hp=30, ac=14, hit_dice=5))
FIGURES = tuple(TYPICAL)
IMMUNITIES = len(FIGURES)  # the place after them in a form's `figures`: a bit for each condition

ATTACK_FIGURES: dict[str, Callable[[Attack], int]] = {
    "weapon_name": lambda attack: key_of_text(labels.weapon_label(attack.name)),
    "base_weapon": lambda attack: key_of_text(labels.base_weapon(attack.name)),
    "weapon_family": lambda attack: key_of_text(labels.weapon_family(attack.name)),
    "weapon_bonus": lambda attack: attack.bonus or 0,
    "bladed": lambda attack: int(is_bladed(attack)),
    "weapon_hands": lambda attack: hands_for(attack.name),
    "weapon_magic": lambda attack: attack.magic,
    "weapon_adjustment": lambda attack: attack.adjustment,
    "weapon_modifier": lambda attack: attack.damage.modifier,
    "weapon_dice": lambda attack: sum(pool.kept for pool in attack.damage.pools),
    "weapon_sides": lambda attack: max((pool.sides for pool in attack.damage.pools), default=0),
    "weapon_most": lambda attack: attack.damage.highest - attack.damage.modifier,
}
