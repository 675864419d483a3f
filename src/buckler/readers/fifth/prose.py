"""The small pieces of rules prose: markup, sentences, numbers and damage."""

import re
import unicodedata

from buckler.creatures.terms import DAMAGE_TYPES
from buckler.readers.markup import as_shown, without_colours
from buckler.readers.values import ABILITIES, ABILITY_NAMES, SIZES
from buckler.words import one_line, plain_dashes

ABILITY = "|".join([*ABILITY_NAMES, *ABILITIES])
SIZE = "|".join(SIZES.values())
HARM = "|".join(DAMAGE_TYPES)

_NUMBER_WORDS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve")
_NUMBERS = {word: n for n, word in enumerate(_NUMBER_WORDS, 1)} | {"a": 1, "an": 1, "once": 1, "twice": 2, "thrice": 3}
NUMBER = "|".join(_NUMBER_WORDS) + r"|\d{1,2}"

DICE = r"\d{0,4}d ?\d{1,4}(?: ?[+-] ?\d{1,4}(?:d\d{1,4})?){0,4}"
AMOUNT = rf"(?:\d{{1,5}} ?\( ?(?:{DICE}|\d{{1,4}}) ?\)|\({DICE}\)|{DICE}(?: \(\d{{1,5}}\))?|\d{{1,5}})"
DAMAGE = (
    rf"(?<![\w+])(?P<amount>{AMOUNT})"
    rf"(?: ?(?:points of )?(?:magical )?(?P<harm>{HARM})"
    rf"(?P<choice>(?:,? (?:or )?(?:{HARM})\b(?=,| or| damage))*)(?: damage)?"
    r"| damage)(?: \([\w' ]{1,30} choice\))?"
)

_LOOKALIKES = str.maketrans({"’": "'", "‘": "'", "“": '"', "”": '"', "⁄": "/"} | dict.fromkeys("\u00ad\u200b\ufeff"))
_MARKUP = re.compile(r"\*[*_`]*|_[*_`]*|`[*_`]*|</?[a-zA-Z][^<>]{0,500}>|\\(?=\W)")
_ROLLABLE = re.compile(r"\[rollable\]([^;\[]{0,40});[^\[]{0,300}\[/rollable\]|\[/?[a-zA-Z]{4,12}\]")
_ROLLER = re.compile(  # Obsidian's dice roller, and Foundry's
    r"`dice: ?(?P<dice>[^`|]{1,60})(?:[^`]{0,80}text\((?P<shown>[^()]{1,20})\))?[^`]{0,80}`"
    r"(?: \((?P<bonus>[+-]\d\d?)\)|(?P<again> \(`[^`]{1,60}`\)))?|\[\[/r(?:oll)? (?P<roll>[^\[\]]{1,60})\]\]"
)
_SENTENCE_END = re.compile(r"(?<!\bft)\. |(?<=\bft)\. (?=[A-Z])")


def plain(text: str) -> str:
    """One line without Markdown, HTML or typographer's characters."""
    text = as_shown(_ROLLER.sub(_rolled, text) if "dice:" in text or "[[/" in text else text)
    if not text.isascii():
        text = plain_dashes(unicodedata.normalize("NFKC", re.sub(r"—(?! ?\d)", " -- ", text)).translate(_LOOKALIKES))
        text = re.sub(r"(?<=\w)-{2,3}(?=\w)", "-", text)
    if "[" in text:
        text = _ROLLABLE.sub(lambda tag: tag[1] or "", text)
    text = _MARKUP.sub(lambda mark: " " if mark[0].startswith(("<br", "</p", "</li", "</t")) else "", text)
    text = " ".join(text.split()) if text.isprintable() else one_line(without_colours(text))
    return text.replace(" ,", ",").replace(" .", ".").replace(" :", ":").replace("( ", "(").replace(" )", ")")


def _rolled(tag: re.Match[str]) -> str:
    again = tag["again"] or ""
    return (tag["bonus"] or tag["shown"] or ("" if again else tag["dice"] or tag["roll"])) + again


def sentences(text: str) -> list[str]:
    """The sentences of `plain` text, in lower case and without their full stops."""
    return [bare for piece in _SENTENCE_END.split(text) if (bare := piece.strip(" .").lower())]


def number(word: str) -> int:
    return _NUMBERS.get(word) or int(word)


def roll_in(amount: str) -> str:
    """The dice of `7 (2d6)`, or the number if there are none."""
    found = re.search(DICE, amount) or re.search(r"\d+", amount)
    return found[0].replace(" ", "") if found else "0"


def bare_name(name: str) -> str:
    """An ability's name without `(Recharge 5-6)` and the like."""
    return " ".join(re.sub(r"\([^()]*\)", " ", name).split()).strip(" .:") or name


def clipped(text: str, length: int = 110) -> str:
    return text if len(text) <= length else text[: length - 3].rsplit(" ", 1)[0] + "..."
