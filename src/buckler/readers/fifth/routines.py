"""Multiattack: which attacks make up a creature's ordinary round, and what else it may do with one."""

import re
from collections import Counter
from dataclasses import dataclass, field

from buckler import limits
from buckler.creatures.gear import weapon_named
from buckler.readers.fifth.draft import Draft, Entry, Strike
from buckler.readers.fifth.names import Names, stems
from buckler.readers.phrases import DICE, NUMBER, number, sentences
from buckler.readers.values import Table
from buckler.words import bare_name

Routine = list[str]  # a name for each attack roll

USUAL_HITS = 0.65
_COUNT = re.compile(rf"{NUMBER}|an?")
_SWAP = re.compile(
    r"replace (?P<old>.{1,80}?) with (?P<new>.+)|(?P<each>each) of which it can replace with (?P<new2>.+)"
    r"|(?:use|make) (?P<new3>.{1,60}?) (?:in place of|instead of) (?P<old3>.+)"
)
_PROVISO = re.compile(r"\b(?:if|while|when|unless)\b(?! it can| available| able| it is available| possible)")
_PLAIN_WORDS = frozenset(
    stems(
        "attack attacks with its his her their it he she they the and then can make makes to of in any combination"
        " using either weapon other each different only which be if available use uses also both up total like"
    )
)


@dataclass
class _Item:
    """`two with its claws or spear`"""

    count: int
    choices: list[str] = field(default_factory=list)
    reach: str = ""  # "melee" or "ranged", if it says
    unknown: bool = False  # it names something that the block does not have


class _Reader:
    def __init__(self, entry: Entry, entries: list[Entry], names: Names, draft: Draft) -> None:
        self.entry, self.entries, self.names, self.draft = entry, entries, names, draft
        self.routines: list[Routine] = []
        self.left_out: list[str] = []
        self.has_forms = " form" in (entry.text + draft.fields["name"]).lower()

    def read(self) -> None:
        for sentence in sentences(re.sub(r" ?\([^()]*\)", "", self.entry.text)):
            swap = _SWAP.search(sentence)
            if swap and swap["each"]:
                self.read_routines(sentence[: swap.start()])
            if swap:
                self.read_swap(swap, sentence)
            elif casts := re.search(r"(makes .{1,60}) and casts one spell$", sentence):
                self.read_casting(casts[1], sentence)
            elif "can attack like" in sentence:
                self.read_routines(sentence.partition(" or make")[1] + sentence.partition(" or make")[2])
            elif re.search(r"\balso\b|^if\b", sentence) and self.routines:
                self.read_addition(sentence)
            elif (self.routines and "as a bonus action" in sentence) or not self.read_routines(sentence):
                self.left_out.append(sentence)

    def read_routines(self, sentence: str) -> bool:
        sentence = self.with_heads_counted(sentence)
        if dice := re.search(rf"\b{DICE}", sentence):
            self.draft.infer("attacks a round", f"{dice[0]} is taken as {number(dice[0])}")
            sentence = sentence.replace(dice[0], str(number(dice[0])))
        if "one of each" in sentence:
            sentence = sentence.replace(
                "one of each", " and ".join(f"one {name.lower()}" for name in self.names.find(sentence))
            )
        if "any combination" in sentence:
            sentence = re.sub(r"(\b(?:using|with|of) (?:(?!combination)[\w', -]){1,80}?) and ", r"\1 or ", sentence)
        if proviso := _PROVISO.search(sentence):
            # Keep what it can always do: "two attacks, or three if it is hasted".
            always = sentence[: max(0, sentence.rfind(" or ", 0, proviso.start()))]
            if always or not self.routines:
                self.read_routines(always or _PROVISO.sub("", sentence))
            return False
        sentence, _, limit = sentence.partition("only one of which")
        limit += " ".join(re.findall(r"[^.]* only once", self.entry.text.partition(". ")[2]))
        verb = re.search(r"\b(?:makes?|uses?|attacks|can attack)\b", sentence)
        if not verb or "can't" in sentence:
            return False
        choices = self.alternatives(re.sub(r"each (?:one )?with a different.*", "", sentence[verb.start() :]))
        self.left_out += [
            f"{name} in place of an attack" for name in self.names.find(limit) if not self.names.strike(name)
        ]
        alone = len(choices) > 1 or bool(self.routines)  # "or it uses its Roar" is only that action
        choices = [items for items in choices if not (alone and self.is_one_power(items))]
        for items in choices[1:]:  # "or it uses its breath and makes one bite", which is not free beside the rest
            powers = [item for item in items if self.is_one_power([item])]
            self.left_out += [f"{item.choices[0]} in place of an attack" for item in powers if item not in choices[0]]
            items[:] = [item for item in items if item not in powers]
        found = [
            self.resolved(items, [strike.name for strike in self.names.strikes_in(limit)], "different" in sentence)
            for items in choices
        ]
        if choices and not any(found) and not self.routines and not self.has_forms:
            found = [None, self.resolved([item for item in choices[0] if not item.unknown], [], False)]
        self.routines += [routine for routines in found if routines for routine in routines if routine]
        if re.search(r"\bcasts?\b|advantage", sentence):
            return False
        # A shapechanger's block may name the attacks of forms that it does not list.
        return (alone or bool(found)) and (all(f is not None for f in found) or self.has_forms)

    def is_one_power(self, items: list[_Item]) -> bool:
        names = items[0].choices
        return len(items) == items[0].count == 1 and bool(names) and not any(map(self.names.strike, names))

    def with_heads_counted(self, sentence: str) -> str:
        many = re.search(r"as many ([\w ]{1,30}) attacks as it has (\w+)", sentence)
        stated = many and re.search(
            rf"\b(?:has|with) ({NUMBER}) {many[2]}", " ".join(entry.text for entry in self.entries)
        )
        if not (many and stated):
            return sentence
        self.draft.infer("attacks a round", f"one for each of the {stated[1]} {many[2]} that it starts with")
        return sentence.replace(many[0], f"{stated[1]} {many[1]} attacks")

    def alternatives(self, text: str) -> list[list[_Item]]:
        """Each whole routine in a sentence, as its items."""
        words = stems(re.sub(r":|-{2,}| - |(?<=attacks)-", " namely ", text))
        routines: list[list[_Item]] = [[]]
        total, joint, at = 0, "and", 0
        while at < len(words):
            word, items = words[at], routines[-1]
            name, length = self.names.at(words, at) or ("", 1)
            at += length
            if name and items and (not items[-1].choices or (joint != "and" and joint != "or use")):
                items[-1].choices.append(name)
                items[-1].unknown, joint = False, ""
            elif name or (_COUNT.fullmatch(word) and (joint or word[0] != "a")):
                if items and not (items[-1].choices or items[-1].unknown or joint.startswith("or")):
                    total = items.pop().count  # "three attacks: one with ..."
                if joint.startswith("or") and items:
                    routines.append([])
                routines[-1].append(_Item(1, [name]) if name else _Item(number(word)))
                joint = ""
            elif word in ("or", "and"):
                joint = word
            elif word == "use":
                joint = "or use" if joint == "or" else "and"
                if items and not items[-1].choices:
                    items[-1].choices = self.any_of(items[-1].reach)
            elif word in ("once", "twice", "thrice"):
                if items and items[-1].choices:
                    items[-1].count = number(word)
                else:
                    items.append(_Item(number(word)))
            elif word in ("melee", "ranged") and items:
                items[-1].reach = word
            elif word not in _PLAIN_WORDS and word not in ("namely", "one") and items and not items[-1].choices:
                items[-1].unknown = True
        return _with_last_choices_merged([items for items in routines if items], total)

    def any_of(self, reach: str) -> list[str]:
        """The attacks that `two melee attacks` may be, hardest first."""
        strikes = sorted(self.draft.strikes, key=_preference)
        if reach == "ranged":
            return [(s.thrown or s.attack)["name"] for s in strikes if s.ranged or s.thrown][:1]
        melee = [strike.name for strike in strikes if not (strike.ranged or strike.needs_opening)]
        return melee + ([] if reach else [strike.name for strike in strikes if strike.ranged])

    def resolved(self, items: list[_Item], only_once: list[str], all_different: bool) -> list[Routine] | None:
        """The routine with each item's best choice, then with each other choice. None if it cannot be made."""
        parts: list[list[Routine]] = []
        for item in items:
            if item.unknown:
                return None
            choices = item.choices or self.any_of(item.reach)
            choices = choices + [name for name in only_once if not item.choices and name not in choices]
            if not item.choices and len(choices) > 1:
                self.draft.infer("attack", "Multiattack leaves the choice open, so the hardest-hitting in melee")
            strikes = sorted(filter(None, map(self.names.strike, choices)), key=_preference)
            rolls = [(s.thrown or s.attack)["name"] if item.reach == "ranged" else s.name for s in strikes]
            rolls = rolls if item.choices else choices
            if not rolls:
                if item.count > 1 or not choices:
                    return None
                self.use_alongside(choices)
                continue
            self.left_out += [f"{name} in place of an attack" for name in item.choices if not self.names.strike(name)]
            repeatable = [name for name in rolls if name not in only_once] or rolls
            if all_different:
                parts.append([rolls[: item.count]])
            else:
                firsts = [[name] + [name if name in repeatable else repeatable[0]] * (item.count - 1) for name in rolls]
                parts.append(firsts if item.count else [[]])
        best = [part[0] for part in parts]
        varied = [[*best[:i], other, *best[i + 1 :]] for i, part in enumerate(parts) for other in part[1:]]
        return [[name for rolls in routine for name in rolls] for routine in (best, *varied)]

    def use_alongside(self, choices: list[str]) -> bool:
        """An ability that comes with the attacks, as Frightful Presence does, costs no action."""
        for action in filter(None, map(self.names.action, choices)):
            action["cost"] = "free"
            if len(choices) > 1:
                self.draft.infer("attack", f"of {' and '.join(choices)}, it uses {action['name']} with its attacks")
            break
        return bool(choices)

    def read_addition(self, sentence: str) -> None:
        """`If it has a shortsword drawn, it can also make a shortsword attack.`"""
        proviso, _, deed = sentence.partition(", ") if sentence.startswith("if") else ("", "", sentence)
        strikes = self.names.strikes_in(deed)
        count = re.search(rf"makes? ({NUMBER}|an?) ", deed)
        powers = [
            name for name in self.names.find(deed) if "grappled" in (self.names.action(name) or {}).get("needs", ())
        ]
        first = self.names.strike(self.routines[0][0]) if len(self.routines[0]) == 1 else None
        if (
            strikes
            and count
            and (not proviso or "drawn" in proviso)
            and not re.search(r"\b(?:if|when|against)\b", deed)
        ):
            self.draft.infer("attacks a round", f"{count[1]} with its {strikes[0].name} as well")
            self.routines[0] += [strikes[0].name] * number(count[1])
        elif strikes and first and proviso == "if that attack hits" and re.search("makes? one .* same target$", deed):
            first.attack["rider"].append({"follow_up": strikes[0].name})
        elif powers and re.fullmatch(r"if the [\w ]{1,24} is grappling a creature", proviso):
            self.use_alongside(powers)
        elif proviso or strikes or not self.use_alongside(self.names.find(deed)):
            self.left_out.append(sentence)

    def read_swap(self, swap: re.Match[str], sentence: str) -> None:
        """`It can use its Life Drain in place of one longsword attack.`"""
        old, new = swap["old"] or swap["old3"] or "each", swap["new"] or swap["new2"] or swap["new3"]
        replaced, main = self.names.find(old), self.routines[0] if self.routines else []
        count = re.search(rf"\b({NUMBER})\b", old)
        rolls = sorted((name for name in main if name in replaced or not replaced), key=self.mean_of)
        rolls = rolls if re.search(r"\b(?:any|each)\b", old) else rolls[: number(count[1]) if count else 1]
        choices = self.names.find(new) or self.names.find(sentence[: swap.start()])  # "when its breath is ready, ..."
        if len(rolls) == len(main) > 1 and choices and not any(map(self.names.strike, choices)):
            self.draft.infer("attack", f"{choices[0]} takes the place of one attack at most")
            rolls = rolls[:1]
        kept = list((Counter(main) - Counter(rolls)).elements())
        for name in choices:
            action = self.names.action(name)
            if rolls and self.names.strike(name):
                self.routines.append(kept + [name] * (1 if count else len(rolls)))
            elif rolls and kept and action and action.get("targets", 1) == 1:
                shares = {"shares": action.get("shares", name)} if action.keys() & {"uses", "recharge"} else {}
                attacks = [*kept, *action.get("attacks", ())]
                self.draft.actions.append(action | shares | {"name": f"Multiattack with {name}", "attacks": attacks})
            elif rolls and kept and action:
                shares = {"shares": action.get("shares", name)} if action.keys() & {"uses", "recharge"} else {}
                self.add_in_two_parts(action | shares, kept)
            elif rolls and kept and name.lower() == "spellcasting" and self.spells(new):
                self.add_in_two_parts({"name": "a spell", "casts": "spell", "among": self.spells(new)}, kept)
            else:
                self.left_out.append(f"{name} in place of an attack")
        if not choices:
            self.left_out.append(sentence)

    def spells(self, words: str) -> list[str]:
        """Those of its own that the words say it casts, or with no such words all of them."""
        known = [*self.draft.fields.get("spells", ()), *self.draft.fields.get("innate_spells", ())]
        return [name for name in known if "to cast" not in words or f"to cast {bare_name(name)}" in words]

    def read_casting(self, attacks: str, sentence: str) -> None:
        """`It makes two attacks with its pincers and casts one spell.`"""
        known = self.spells("")
        routines = self.resolved(self.alternatives(attacks)[0], [], False) if self.alternatives(attacks) else None
        if routines and known:
            self.add_in_two_parts({"name": "a spell", "casts": "spell", "among": known}, routines[0])
        else:
            self.left_out.append(sentence)

    def add_in_two_parts(self, power: Table, attacks: Routine) -> None:
        """An action has the same targets for all that it does, so the attacks that go with a power are another."""
        name = f"Multiattack with {power['name']}"
        opens = {"name": name, "rounds": 1, "until": "start of target's turn", "quiet": True}
        worth = f"usual + {round(USUAL_HITS * sum(map(self.mean_of, attacks)))} if usual else 0"
        self.draft.actions += [
            power | {"name": name, "cost": "action", "first": [*power.get("first", ()), opens], "worth": worth},
            {"name": f"The rest of {name}", "cost": "bonus", "during": name, "attacks": attacks},
        ]
        self.draft.infer(name, "its attacks follow as a bonus action")

    def mean_of(self, name: str) -> float:
        strike = self.names.strike(name)
        return strike.mean if strike else 0


def _with_last_choices_merged(routines: list[list[_Item]], total: int) -> list[list[_Item]]:
    """In `two attacks: one bite and one claw or one spear`, the spear replaces only the claw."""
    merged = routines[:1]
    for items in routines[1:]:
        before = merged[-1]
        if len(items) == 1 and items[0].count == before[-1].count < total and items[0].choices and not items[0].reach:
            before[-1].choices += items[0].choices
        else:
            merged.append(items)
    return merged


def _preference(strike: Strike) -> tuple[bool, bool, float]:
    return strike.needs_opening, strike.ranged, -strike.mean


def read_routines(multiattacks: list[Entry], entries: list[Entry], names: Names, draft: Draft) -> None:
    """Fill in the record's attacks, with counts for the main routine and an action for each other one."""
    routines: list[Routine] = []
    for entry in multiattacks:
        reader = _Reader(entry, entries, names, draft)
        reader.read()
        routines += [routine for routine in reader.routines if len(routine) <= limits.ATTACKS]
        if reader.left_out or not routines:
            draft.omit(entry, list(dict.fromkeys(reader.left_out)) if routines else [])
    if not routines and draft.strikes:
        routines = [[min(draft.strikes, key=_preference).name]]
        if len(draft.strikes) > 1:
            draft.infer("attack", "with one attack a round, the hardest-hitting in melee is its usual one")
    routines += [grab for routine in routines if (grab := _grabbing(routine, routines, names))]
    counted = list({frozenset(c.items()): c for c in (Counter(_gripped(r, names, draft)) for r in routines)}.values())
    attacks = [form for strike in draft.strikes for form in strike.forms]
    for attack in attacks:
        attack["count"] = counted[0].pop(attack["name"], 0)
    draft.attacks = sorted(attacks, key=lambda attack: not attack["count"])
    for routine in counted[1:20]:
        if routine.total() > 1:
            name = ", ".join(f"{count} {name}" for name, count in routine.items())[:150]
            draft.actions.append({"name": f"Multiattack: {name}", "attacks": list(routine.elements())})


def _grabbing(routine: Routine, routines: list[Routine], names: Names) -> Routine:
    """A vampire's other way with a bite and a blow: the blow grapples, and then it bites."""
    strikes = [strike for name in routine if (strike := names.strike(name))]
    grabber = next((strike for strike in strikes if strike.grab), None)
    if not (grabber and grabber.grab and any("grappled" in strike.attack.get("needs", ()) for strike in strikes)):
        return []
    if [grabber.name] * len(routine) in routines:  # so if it misses, another blow can stand for the bite
        done = {"to": "self", "flags": "one action", "rounds": 1, "until": "start of target's turn", "quiet": True}
        steps = [{"attack": grabber.name}, done]
        grabber.grab["feature"] = [{"name": "a blow in place of the bite", "on": "miss", "do": steps}]
    strikes.remove(grabber)
    return [grabber.grab["name"], *(strike.name for strike in strikes)]


def _gripped(routine: Routine, names: Names, draft: Draft) -> Routine:
    """A versatile weapon takes both hands, unless the routine needs one for something else."""
    in_hand = {name for name in routine if (kind := weapon_named(name)) and (not kind.natural or kind.parries)}
    for name in dict.fromkeys(routine):
        strike = names.strike(name)
        if strike and strike.two_handed and in_hand <= {name}:
            draft.infer(name, "held in both hands, as it has no shield")
            return [strike.two_handed["name"] if each == name else each for each in routine]
    return routine
