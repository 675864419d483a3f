"""The small pieces of rules prose that every edition shares: numbers, dice, sentences and kinds of harm."""

import re
from math import ceil

from buckler.creatures.terms import DAMAGE_TYPES, NONMAGICAL, WEAPON_DAMAGE
from buckler.dice import parse_dice

_NUMBER_WORDS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve")
_NUMBERS = {word: n for n, word in enumerate(_NUMBER_WORDS, 1)} | {"a": 1, "an": 1, "once": 1, "twice": 2, "thrice": 3}
NUMBER = "|".join(_NUMBER_WORDS) + r"|\d{1,2}"
_SOMETHING_ELSE = r"[\d%]|d\d| level| hull| points? (?:of )?(?i:str|dex|con|wis)"  # 1d4 + 1 point of Strength
DICE = rf"\d{{0,4}}d\d{{1,4}}(?: ?[+-] ?\d{{1,7}}(?!{_SOMETHING_ELSE})){{0,4}}"
NOTHING = re.compile(r"(?:none|nil|no|n/a|standard|-|0)?\.?", re.I)

MUNDANE_WEAPONS = [NONMAGICAL + kind for kind in WEAPON_DAMAGE]
_ENERGIES = {kind: kind for kind in DAMAGE_TYPES if kind not in WEAPON_DAMAGE} | {
    "electricity": "lightning", "electrical": "lightning", "sonic": "thunder", "negative energy": "necrotic",
    "gas": "poison", "poisons": "poison", "heat": "fire", "flame": "fire", "steam": "fire", "frost": "cold",
}  # fmt: skip
ENERGY = rf"\b(?:{'|'.join(_ENERGIES)})\b"
_CONDITIONS = {
    r"paraly[szi]\w*|\bhold\b": "paralysed", r"petrif\w*|to stone": "petrified", r"\bsleep|unconscious\w*": "asleep",
    r"\bstun\w*": "stunned", r"\bfear\b": "frightened", r"\bblind(?:ed|ness)": "blinded", r"\bpoisons?\b": "poisoned",
}  # fmt: skip
NO_NAME = re.compile(  # what stands where a creature's name might
    r"(?:combat|description|contents|basics?(?: info\w*)?|info(?:rmation)?|details|overview|profile|general|attributes"
    r"|(?:game |combat )?stat(?:s|istics| ?block)|xp [\d,]+|(?:p|pg|page)?\.? ?\d+|(?:family|source|tags?|type|role"
    r"|book|habitat|environment|category|group|aliases): .*)\W*",
    re.I,
)
SENTENCE_END = re.compile(r"(?<!\bft)\. |(?<=\bft)\. (?=[A-Z])")

FEWEST_TARGETS = 2  # and so many for an area of no stated size
MOST_TARGETS = 10
FEET_A_TARGET = {"cone": 10, "line": 30, "cube": 5, "cloud": 5, "radius": 5}


def targets_in(shape: str, feet: int) -> int:
    """How many creatures an area catches, with no map to say."""
    return min(MOST_TARGETS, max(FEWEST_TARGETS, ceil(feet / FEET_A_TARGET[shape])))


def number(word: str) -> int:
    """A number in words or digits, or the average of dice, rounded down."""
    return _NUMBERS.get(word) or int(parse_dice(word).mean)


def sentences(text: str) -> list[str]:
    """The sentences of `plain` text, in lower case and without their full stops."""
    return [bare for piece in SENTENCE_END.split(text) if (bare := piece.strip(" .").lower())]


def clipped(text: str, length: int = 110) -> str:
    return text if len(text) <= length else text[: length - 3].rsplit(" ", 1)[0] + "..."


def singular(name: str) -> str:
    if not name.endswith("s"):
        return name
    return re.sub(
        r"(?<=ch|sh|ss)es$|(?<=\w\w)(?<![s'])s$", "", name.replace("hooves", "hoof").replace("knives", "knife")
    )


def energies_in(text: str) -> list[str]:
    return list(dict.fromkeys(_ENERGIES[word] for word in re.findall(ENERGY, text.lower())))


def conditions_in(text: str) -> list[str]:
    return [name for pattern, name in _CONDITIONS.items() if re.search(pattern, text, re.I)]
