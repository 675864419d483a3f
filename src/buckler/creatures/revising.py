"""What a person means by changing one thing on a creature's sheet: what else follows, and what stays."""

import re
from collections.abc import Mapping
from copy import deepcopy
from typing import Any

from buckler.creatures.actions import Effect
from buckler.creatures.model import ANY_CREATURES_ATTACKS, Creature
from buckler.words import folded

NOTES = "Notes"  # the user's own, in a creature's `text`
_FILLED_IN = ("feature", "condition", "table", "formula", "rank", "repair_ranks")
_PARTS_OF_AC = ("armor", "shield", "natural_armor", "dex", "size")


def following_ac(old: Creature, new: Creature) -> int:
    """AC follows a change of gear. But gear that was left blank may be what a stated AC already counts."""
    was, now = old.written(), new.written()
    changed = old.edited(**{key: now.get(key) for key in _PARTS_OF_AC if key in was}, ac=old.ac)
    unexplained, named = old.ac - old.gear_ac, new.gear_ac - changed.gear_ac
    if min(0, unexplained) <= named <= max(0, unexplained):
        return changed.gear_ac + unexplained
    if unexplained > 0 and not old.armor:
        return max(changed.gear_ac + unexplained, new.gear_ac)
    return new.gear_ac + unexplained


def with_typed_hp(old: Creature, new: Creature) -> Creature:
    """Hit points that were typed over a monster's own are not to be rolled."""
    typed = new.hp != old.hp and "hp" not in new.inferred and new.hp_dice == old.hp_dice
    rolls = not new.is_character and (new.hp_dice or new.hit_dice)
    return new.edited(hp_dice=new.hp) if typed and rolls else new


def with_attacks_renamed(record: Mapping[str, Any], names: Mapping[str, str | None]) -> dict[str, Any]:
    """Make its actions and riders follow attacks that were renamed or, with None, removed."""
    record = deepcopy(dict(record))
    present = {folded(attack.get("name", "attack")) for attack in record.get("attack", ())}
    gone = {folded(old): new for old, new in names.items() if folded(old) not in present}

    def followed(attack: str | dict[str, Any]) -> str | dict[str, Any] | None:
        if isinstance(attack, str):
            return gone.get(folded(attack), attack)
        for rider in attack.get("rider", ()):
            if "follow_up" in rider:
                rider["follow_up"] = followed(rider["follow_up"])
        return attack

    for attack in record.get("attack", ()):
        followed(attack)
    for action in record.get("action", ()):
        if "attacks" in action:
            action["attacks"] = [each for each in map(followed, action["attacks"]) if each]
    return record | {"action": [action for action in record.get("action", ()) if not _is_emptied(action)]}


def _is_emptied(action: Mapping[str, Any]) -> bool:
    effect = {key: value for key, value in action.items() if key in Effect.model_fields}
    return action.get("attacks") == [] and not action.get("rider") and not Effect.read(effect).does_something


def is_imported(creature: Creature) -> bool:
    """Whether it is a character that is kept in another tool."""
    return creature.is_character and (creature.source or "").startswith(("Foundry: ", "D&D Beyond: "))


def uses_of(feature: str) -> str:
    """The name of an imported feature's counter."""
    return " ".join([*re.findall("[a-z]+", folded(re.sub("['’]", "", feature))), "uses"])


def with_fill_ins(old: Creature, new: Creature) -> Creature:
    """A character that is imported again keeps what its tool has no place for: features, notes and conversions."""
    if not (is_imported(old) and is_imported(new)):
        return new
    was, now = old.written(), new.written()
    kept = {key: was[key] for key in (*_FILLED_IN, *(each.table for each in old.overrules)) if key in was}
    attacks = {folded(each.name) for each in new.attacks} | set(ANY_CREATURES_ATTACKS)

    def is_own(action: Mapping[str, Any]) -> bool:
        """Not one that the last import made."""
        made = re.search(r" x\d+$|^off-hand attack$", action["name"]) or action["name"] in old.text.keys() - new.text
        return not made and all(folded(each) in attacks for each in action.get("attacks", ()) if isinstance(each, str))

    def added(key: str) -> list[dict[str, Any]]:
        return [each for each in was.get(key, ()) if each["name"] not in [e["name"] for e in now.get(key, ())]]

    kept["action"] = [*now.get("action", ()), *filter(is_own, added("action"))]
    used = folded(str(kept))
    kept["counter"] = [*now.get("counter", ()), *(each for each in added("counter") if folded(each["name"]) in used)]
    kept["text"] = new.text | {key: words for key, words in old.text.items() if key == NOTES}
    return new.edited(**kept)
