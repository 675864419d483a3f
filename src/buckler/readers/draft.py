"""A creature while it is being read. Every edition's reader fills one in."""

import re
from collections.abc import Iterable, Sequence
from typing import Any, Literal, NamedTuple

from buckler import limits
from buckler.creatures import Creature
from buckler.readers.phrases import DICE, FEET_A_TARGET, FEWEST_TARGETS, clipped, singular, targets_in
from buckler.readers.values import Table
from buckler.words import bare_name, folded

MOST_DOUBTS = 20
Role = Literal[
    "figure",  # a line with one value, such as AC
    "attacks",  # a line of attacks or of their damage
    "routine",  # a sentence that counts the attacks of a round
    "ability",  # words that the reader takes clause by clause
    "note",  # words that it only searches for what it knows
    "aside",  # a line with one value that is only kept, such as Treasure
    "list",  # any other line that is only kept
    "stray",  # a line among the figures that has no known label
]


class Passage(NamedTuple):
    """A piece of a block. A reader hands over all of its block in these, for `check` to go through."""

    role: Role
    label: str
    text: str
    kind: str = "trait"
    fills: str = ""  # the key that it must have filled in


class Draft:
    def __init__(self, name: str, edition: str) -> None:
        self.fields: Table = {"name": name[: limits.NAME], "edition": edition}
        self.attacks: list[Table] = []
        self.actions: list[Table] = []
        self.inferred: dict[str, str] = {}
        self.passages: list[Passage] = []
        self.reported: list[str] = []  # the words that the user is told of, in full
        self.listed: set[str] = set()  # the abilities that are wholly left out
        self.guessed = ""  # what to say if a default stands in for words that were not understood

    @classmethod
    def of(cls, creature: Creature) -> "Draft":
        draft = cls(creature.name, creature.edition)
        draft.fields = creature.written()
        draft.attacks, draft.actions = draft.fields.pop("attack", []), draft.fields.pop("action", [])
        draft.inferred = draft.fields.pop("inferred", {})
        return draft

    def add(self, key: str, *values: Any) -> None:
        """Add to one of the record's lists."""
        listed = self.fields.setdefault(key, [])
        for value in values:
            if value not in listed:
                listed.append(value)

    def infer(self, key: str, why: str) -> None:
        known = self.inferred.get(key, "")
        self.reported.append(why)
        if why not in known:
            self.inferred[key] = clipped(f"{known}; {why}".removeprefix("; "), 1000)

    def leave_out(self, ability: str, kind: str = "trait", parts: Sequence[str] = ()) -> None:
        """Record that an ability, or only these parts of it, will not count in a fight."""
        self._list("not_modelled", ability, kind, parts)

    def no_effect(self, ability: str, kind: str = "", parts: Sequence[str] = ()) -> None:
        self._list("no_effect", ability, kind, parts)

    def _list(self, key: str, ability: str, kind: str, parts: Sequence[str]) -> None:
        name = ability.strip(" ,;:").removesuffix(".")[: limits.NAME]
        which = f" (in part: {clipped('; '.join(map(clipped, parts)), 200)})" if parts else ""
        entry = f"{kind}: " * bool(kind) + name[:1].upper() + name[1:]
        entry += re.sub(r"\b[ad]c\b", lambda word: word[0].upper(), which)
        self.reported += [ability, *parts]
        self.listed |= set() if parts else {folded(bare_name(name))}
        if name and entry.lower() not in map(str.lower, self.fields.get(key, ())):
            self.add(key, entry)

    def doubt(self, label: str, words: str, why: str) -> None:
        if len(self.fields.get("doubts", ())) < MOST_DOUBTS:
            self.add("doubts", f'{label[:80]}: "{clipped(words, 160)}" {why}'.removeprefix(": "))

    def add_senses(self, text: str) -> bool:
        """Those that are traits. Says whether there were any."""
        found = re.findall(r"\b(blindsight|truesight)[ :(]*([1-9]\d{0,3}) ?(?:ft|feet|')", text.lower())
        known = " ".join(self.fields.get("traits", ()))
        if new := [f"{sense} {feet}" for sense, feet in found if sense not in known]:
            self.add("traits", *new)
        return bool(found)

    def add_rend(self, name: str, text: str) -> bool:
        """More damage when both claws hit, if that is what the text says."""
        found = re.search(rf"hits? (?:with|by) both\b.{{0,160}}?(?:extra|additional) ({DICE})", text.lower())
        claws = [each for each in self.attacks if re.search("claw|paw|talon", each["name"]) and each["count"] == 2]
        if not (found and claws):
            return False
        dice = re.search(f"({DICE})", name) or found  # a description may be shared with a lesser kind
        rend = {"if": "last_clawed == other.number + 1", "damage": dice[1]}
        rend["otherwise"] = "last_clawed = other.number + 1"
        claws[0]["feature"] = [{"name": re.sub(r" *\d.*", "", name), "on": "hit", "if": "acting", "do": [rend]}]
        self.add("counter", {"name": "last clawed", "per": "turn", "shown": False})
        return True

    def add_routines(self, routines: Iterable[list[Table]]) -> None:
        """The first is its ordinary round, and the rest are what it may do instead."""
        for routine in filter(None, routines):
            if not self.attacks:
                self.attacks += routine
            elif len(routine) == 1 and routine[0]["count"] == 1:
                self.attacks.append(routine[0] | {"count": 0})
            else:
                names = dict.fromkeys(attack["name"] for attack in routine)
                self.actions.append({"name": " and ".join(names)[: limits.NAME], "attacks": routine})

    def every_attack(self) -> list[Table]:
        return self.attacks + [attack for action in self.actions for attack in action.get("attacks", ())]

    def melee_attacks(self) -> list[Table]:
        return [attack for attack in self.every_attack() if not attack["ranged"]]

    def attacks_named_in(self, text: str) -> list[Table]:
        """The melee attacks that a description speaks of."""
        words = {singular(word) for word in re.findall(r"[a-z]+", text.lower())} - {"attack", "and", "or", "with"}
        return [attack for attack in self.melee_attacks() if words & {*map(singular, attack["name"].split())}]

    def area_targets(self, text: str) -> int:
        """How many foes an area catches, with no map to say."""
        shape = re.search("|".join(FEET_A_TARGET), text, re.I)
        sizes = [int(feet) for feet in re.findall(r"\b(\d{1,3})(?:'|[ -]?(?:foot|feet|ft))", text[:200])]
        if re.search(r"\b(?:one|single) target", text, re.I):
            return 1
        targets = targets_in(shape[0].lower(), max(sizes)) if shape and sizes else FEWEST_TARGETS
        self.infer("action", f"its area is taken to catch {targets}")
        return targets
