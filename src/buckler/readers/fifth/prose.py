"""How 5e words abilities, sizes and damage."""

import re

from buckler.creatures.terms import ABILITIES, ABILITY_NAMES, DAMAGE_TYPES
from buckler.readers.phrases import DICE
from buckler.readers.values import SIZES

ABILITY = "|".join([*ABILITY_NAMES, *ABILITIES])
SIZE = "|".join(SIZES.values())
HARM = "|".join(DAMAGE_TYPES)

ROLL = rf"{DICE}(?: ?\+ ?{DICE}){{0,4}}"
AMOUNT = rf"(?:\d{{1,5}} ?\((?:{ROLL}|\d{{1,4}})\)|\({ROLL}\)|{ROLL}(?: \(\d{{1,5}}\))?|\d{{1,5}})"
DAMAGE = (
    rf"(?<![\w+])(?P<amount>{AMOUNT})"
    rf"(?: ?(?:points of )?(?:magical )?(?P<harm>{HARM})"
    rf"(?P<choice>(?:,? (?:or )?(?:{HARM})\b(?=,| or| damage))*)(?: damage)?"
    r"| damage)(?: \([\w' ]{1,30} choice\))?"
)


def roll_in(amount: str) -> str:
    """The dice of `7 (2d6)`, or the number if there are none."""
    found = re.search(ROLL, amount) or re.search(r"\d+", amount)
    return found[0].replace(" ", "") if found else "0"
