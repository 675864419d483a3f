"""Abilities that blocks word in one stock way, and that are read whole."""

import re

from buckler.readers.fifth.draft import Draft, Entry
from buckler.readers.fifth.powers import limits_of, read_power

GAZE_TARGETS = 2
_VANISHES = re.compile(
    r"the [\w' -]{1,40} magically (?:turns|becomes?) invisible until (?:it|she|he) attacks[\w ,]{0,120}"
    r"(?: \(as if concentrating on a spell\))?\.(?: while invisible, [\w ,]{1,120} tracked only by magic\.)?"
    r"(?: any equipment [\w' ]{1,80}\.)?"
)
_CASTS = re.compile(
    r"the [\w' -]{1,40} casts a (cantrip|spell)(?: from its list of prepared spells, using a spell slot as normal)?\."
)
_GAZE = re.compile(
    r"starts its turn within .{1,160}? make a dc (?P<dc>\d\d?) constitution saving throw"
    r".{1,260}? begins to turn to stone and is restrained\..{1,260}? petrified.{1,260}? avert its eyes"
)
_ON_DYING = re.compile(
    r"When the [\w' -]{1,30} dies, it explodes(?: in a [\w ]{1,40}\.|, and) |The [\w' -]{1,30} explodes when it dies\. "
)
_SETS_ALIGHT = re.compile(r" (?:Flammable objects|The explosion ignites flammable objects) [^.]*\.")


def read_special(entry: Entry, draft: Draft) -> bool:
    """False if it is none of them."""
    text = entry.text.lower()
    if entry.kind == "trait":
        return _read_gaze(entry, draft) or _read_burst(entry, draft)
    if entry.kind == "reaction":
        return False
    action = {"name": entry.title, **limits_of(entry)}
    if _VANISHES.fullmatch(text):
        ending = {"ends_on_attack": True, "concentration": "concentrat" in text}
        draft.actions.append(action | ending | {"aim": "self", "conditions": ["invisible"]})
    elif (casts := _CASTS.fullmatch(text)) and not action.keys() & {"uses", "recharge"}:
        draft.actions.append(action | {"casts": casts[1]})
    else:
        return False
    return True


def _read_gaze(entry: Entry, draft: Draft) -> bool:
    found = _GAZE.search(entry.text.lower())
    if found:
        badly = re.search(r"fails by (\d\d?) or more, the creature is instantly petrified", found[0])
        draft.actions.append(
            {"name": entry.title, "cost": "free", "gaze": True, "targets": GAZE_TARGETS}
            | {"save": "con", "dc": int(found["dc"]), "repeat_save": True}
            | {"conditions": ["restrained"], "second_failure": ["petrified"]}
            | ({"worse": ["petrified"], "worse_by": max(1, int(badly[1]))} if badly else {})
        )
        draft.infer(entry.title, f"{GAZE_TARGETS} foes a round meet it; after the first round they look away")
    return bool(found)


def _read_burst(entry: Entry, draft: Draft) -> bool:
    found = _ON_DYING.match(entry.text)
    blast = found and _SETS_ALIGHT.sub("", entry.text[found.end() :])
    if not blast or not read_power(Entry("trait", entry.name, blast), draft):
        return False
    if draft.actions and draft.actions[-1]["name"] == entry.title:
        draft.actions[-1]["cost"] = "on death"
    return True
