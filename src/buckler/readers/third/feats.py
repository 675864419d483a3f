"""A 3.5 block's feats and class features, less those that its printed figures already hold."""

import re
from collections.abc import Mapping, Sequence

from buckler.creatures.definitions import bundled_trait
from buckler.creatures.gear import weapon_named
from buckler.creatures.terms import EDITION_FEATURES, rulebook
from buckler.readers.draft import Draft
from buckler.readers.labelled.notes import Note
from buckler.words import folded, split_outside

LEAST_FOR_TWO_WEAPONS = 2  # the penalty with the feat and a light weapon
_FIGURES = ("ac", "attack", "full attack", "melee", "ranged")


def read_feats(draft: Draft, fields: Mapping[str, str], notes: Sequence[Note]) -> None:
    counted, left = re.compile("|".join(rulebook("printed-feats")["counted"])), []
    for feat in split_outside(re.sub(r"\([^()]*\)|(?<=[a-z])B\b|[*†ᴮ]", "", fields.get("feats", "")), "[,;]"):
        if not (counted.match(feat.lower()) or re.search(r"\d|^-", feat) or give_trait(draft, feat, fields, notes)):
            left.append(feat)
    if left:
        draft.leave_out(f"Feats ({', '.join(left)[:180]})")
    if "class" in draft.fields:
        _mark_penalties(draft)


def give_trait(draft: Draft, written: str, fields: Mapping[str, str], notes: Sequence[Note]) -> bool:
    """Whether it is one that Buckler has. A class's feature goes by a level that only a character's block gives."""
    number = re.fullmatch(r"\+(\d+) .*|.* \+(\d+)", written.strip())
    name = folded(re.sub(r"\(.*|\+?\d+(?:/day)?", "", written))
    if name not in EDITION_FEATURES["3.5"]:
        return False
    trait = bundled_trait(name, "3.5")
    if trait.classes and draft.fields.get("class") not in trait.classes:
        return False
    printed = " ".join(fields.get(key, "") for key in _FIGURES).lower()
    footnotes = (each for note in notes for each in re.findall(r"\binclud[^.]*", note.text.lower()))
    if re.search(rulebook("printed-feats")["signs"].get(name, name), printed) or any(name in f for f in footnotes):
        draft.infer(name, f"its figures already hold {name}")
        return True
    draft.add("traits", f"{name} {number[1] or number[2]}" if number else name)
    stated = re.match(r"\+?(\d+)", fields.get("base attack", ""))
    if stated and "base_attack" in str(trait.counters):
        draft.fields["base_attack"] = int(stated[1])
    return True


def _mark_penalties(draft: Draft) -> None:
    """What a character's later swings and second weapon lose, for the systems that work out its bonus afresh."""
    for routine in (
        [attack for attack in draft.attacks if attack["count"]],
        *(action["attacks"] for action in draft.actions if "attacks" in action),
    ):
        held = [each for each in routine if "bonus" in each and (w := weapon_named(each["name"])) and not w.natural]
        paired = len({each["name"] for each in held}) > 1
        best = max((each["bonus"] - each["magic"] for each in held), default=0)
        for each in held:
            each["adjustment"] = each["bonus"] - each["magic"] - best - LEAST_FOR_TWO_WEAPONS * paired
