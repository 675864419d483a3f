"""docs/features.md lists all that a feature can use."""

import re
from pathlib import Path

from buckler.features import names
from buckler.features.statements import VERBS

PAGE = Path(__file__).parents[2] / "docs" / "features.md"
OF_THE_RULES = {"true", "false", "stabilize", "status", "spent", "reacted", "number", "nature", "class_"}
OF_THE_RULES |= {"challenge_parts"}
OF_THE_RULES |= {"base_class", "base_suit", "base_weapon", "weapon_family"}  # the looser fits of a name


def test_it_has_every_name():
    wanted = {*names.SHORTHAND, *names.FIELDS, *names.SIDE_FIELDS, *names.FIGURES, *names.ATTACK_FIGURES, *VERBS}
    text = PAGE.read_text("utf-8")
    told = {name for name in wanted if f"`{name}`" in text or re.fullmatch(r"..._(score|modifier)", name)}
    assert wanted - told - OF_THE_RULES == set()
