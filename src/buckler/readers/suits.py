"""Finding the name of a suit of armor among other words, in any edition."""

import re

from buckler.creatures.gear import Armor, parse_armor

SUIT = re.compile(
    r"(?:(\+\d\d?) (?:[a-z]+ )??)?\b(padded|studded(?: leather)?|leather|chain ?shirt|breast ?plate|half[ -]?plate"
    r"|(?:chain|scale|splint|banded|(?:full )?plate)(?: ?mail)?|ring ?mail"
    r"|hide(?= armou?r)|(?:(?<![a-z] )|(?<=masterwork )|(?<=and ))hide"  # "thick hide" is the creature's own
    r")\b(?: armou?r)?(?: (\+\d\d?))?",
    re.I,
)


def suit_in(text: str) -> Armor | None:
    found = SUIT.search(text)
    return parse_armor(f"{found[1] or found[3] or ''} {found[2]}") if found else None
