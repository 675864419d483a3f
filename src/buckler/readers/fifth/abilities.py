"""Gives every named entry of a block a home: modelled, `not_modelled` or `no_effect`."""

import re

from buckler.errors import BucklerError, quoted
from buckler.readers.fifth.attacks import ATTACK_LABEL, claims_to_attack, read_strike
from buckler.readers.fifth.casting import read_spells
from buckler.readers.fifth.draft import Draft, Entry
from buckler.readers.fifth.names import Names, is_multiattack
from buckler.readers.fifth.powers import limits_of, read_power, read_reference, read_swallow
from buckler.readers.fifth.routines import read_routines
from buckler.readers.fifth.specials import read_special
from buckler.readers.fifth.stock import add_phrases, is_whole, take_phrases
from buckler.readers.fifth.traits import has_no_effect, read_trait

USUAL_LEGENDARY_ACTIONS = 3
_AN_ATTACK = "Melee Weapon Attack: +4 to hit. Hit: 5 (1d6 + 2) slashing damage."
_ON_ITS_TURN = ("action", "bonus action", "legendary")
_CHOICE = re.compile(r"(?:uses|exhales|chooses) one of the following[\w ]{0,30}[.:]")
_OPTION = re.compile(
    r"(?:^|(?<=[.:] ))(?:[-•] )?([A-Z][a-z]+(?: [A-Z][a-z]+){0,3})[.:] "
    r"(?=[A-Z])(?<!Failure: )(?<!Success: )(?<!Throw: )"
)
_GLUED = re.compile(rf"(?<=\.) ([A-Z][\w' -]{{1,40}}(?: \([^()]{{1,50}}\))?)[.:]+ (?=(?i:{ATTACK_LABEL}):)")
_ONLY_WHEN = re.compile(r"\((?![^()]*\bforms?\b)([^()]*\bonly\b[^()]*)\)", re.I)
_OF_ANOTHER_FORM = re.compile(r"The \w+ makes one [\w ]{1,20}\.")  # an attack that this form of it lacks
_STANDS_BACK = re.compile(r"\b(?:archer|scout|\w*bowman|sniper|\w*mage|wizard|sorcere\w+|warlock|necromancer|lich)\b")


def read_entries(entries: list[Entry], legendary_actions: int | None, draft: Draft) -> None:
    entries = [piece for entry in entries for piece in _unglued(entry)]
    for entry in filter(_is_optional, entries):
        draft.omit(entry)
    entries, pools = _with_options_apart([entry for entry in entries if not _is_optional(entry)])
    block = " ".join(entry.text for entry in entries)
    taken = [take_phrases(entry, block) for entry in entries]
    entries, plain = [entry for entry, _ in taken], [entry for entry, found in taken if not is_whole(found)]
    waiting = [entry for entry in plain if not (is_multiattack(entry) or _read_alone(entry, draft))]
    for entry, found in taken:
        if entry not in waiting:
            add_phrases(entry, found, draft)
    unread = [entry for entry in waiting if entry.kind == "action" and claims_to_attack(entry)]
    if unread and not draft.strikes:
        raise BucklerError(f"its attack {quoted(unread[0].title)} cannot be read. Give it like this: {_AN_ATTACK}")
    for pool in pools:
        first, *others = [action for action in draft.actions if action["name"] in pool] or [{}]
        for action in others:
            action |= {"shares": first["name"]} if action.keys() & {"uses", "recharge"} else {}
    names = Names(entries, draft)
    for entry in sorted(waiting, key=lambda entry: entry.kind == "legendary"):
        if read_trait(entry, names, draft):
            continue
        if entry.kind in _ON_ITS_TURN and (read_swallow(entry, names, draft) or read_reference(entry, names, draft)):
            continue
        if has_no_effect(entry) or (" form" in draft.fields["name"].lower() and _OF_ANOTHER_FORM.fullmatch(entry.text)):
            draft.no_effect(entry.title, entry.kind)
        else:
            draft.omit(entry)
    for entry, found in taken:
        if entry in waiting:
            add_phrases(entry, found, draft)
    for entry in entries:
        if entry.kind in _ON_ITS_TURN and (proviso := _ONLY_WHEN.search(entry.name)):
            draft.omit(entry, [proviso[1].lower()])
    multiattacks = list(filter(is_multiattack, entries))
    read_routines(multiattacks, entries, names, draft)
    _name_apart(draft)
    if any(entry.kind == "legendary" for entry in entries):
        draft.fields["legendary_actions"] = legendary_actions or USUAL_LEGENDARY_ACTIONS
        if not legendary_actions:
            draft.infer("legendary_actions", f"the usual {USUAL_LEGENDARY_ACTIONS}, as the block gives no number")
    _choose_rank(bool(multiattacks), draft)


def _unglued(entry: Entry) -> list[Entry]:
    """An entry, and any attack that has run on into its text for want of a line break."""
    if entry.text.count("ttack") < 2 or _CHOICE.search(entry.text):
        return [entry]
    text, *rest = _GLUED.split(entry.text)
    kind = "action" if entry.kind == "trait" else entry.kind
    return [
        Entry(entry.kind, entry.name, text),
        *(Entry(kind, *pair) for pair in zip(rest[::2], rest[1::2], strict=True)),
    ]


def _is_optional(entry: Entry) -> bool:
    """Whether it belongs to a lair, a second phase, a coven or a variant, and so not to an ordinary fight."""
    return entry.kind in ("mythic", "lair") or bool(
        re.search(r"^lair action|^variant|^regional eff|\bcoven\b", entry.name.lower())
    )


def _read_alone(entry: Entry, draft: Draft) -> bool:
    """Read an entry that does not refer to the others."""
    if read_special(entry, draft) or read_spells(entry, draft):
        return True
    if entry.kind not in _ON_ITS_TURN:
        return False
    if strike := read_strike(entry, draft):
        limits = limits_of(entry)
        if limits != {"cost": "action"}:
            draft.actions.append({"name": entry.title, **limits, "attacks": [strike.attack | {"count": 1}]})
        else:
            if any(other.name == strike.name for other in draft.strikes):
                strike.attack["name"] = (
                    entry.name[:100] if entry.name != entry.title else f"{entry.title} {len(draft.strikes) + 1}"
                )
            draft.strikes.append(strike)
        return True
    refers = re.search(
        r"to hit|[Hh]it:|\bmakes (?:one|a|two) [\w ]{1,30} attack|\buses (?:its )?[A-Z].*(?:regains|gains)", entry.text
    )
    return not refers and read_power(entry, draft)


def _with_options_apart(entries: list[Entry]) -> tuple[list[Entry], list[set[str]]]:
    """Split `Breath Weapons` into its breaths. Also gives the names of those that share their uses."""
    apart: list[Entry] = []
    pools: list[set[str]] = []
    limit = ""  # of a heading whose options follow as entries of their own
    for entry in entries:
        choice = _CHOICE.search(entry.text) if entry.kind in _ON_ITS_TURN else None
        if choice:
            pieces = _OPTION.split(entry.text[choice.end() :].strip())
            limit = "".join(re.findall(r" ?\([^()]*\)", entry.name))
            options = [
                Entry(entry.kind, name + limit, text.strip())
                for name, text in zip(pieces[1::2], pieces[2::2], strict=True)
            ]
            pools.append({option.title for option in options})
            whole = not options and (pieces[0] or "breath" not in entry.name.lower())
            apart += [entry] if whole else options
        elif limit and "breath" in entry.name.lower() and "(" not in entry.name:
            apart.append(Entry(entry.kind, entry.name + limit, entry.text))
            pools[-1].add(entry.title)
        else:
            apart.append(entry)
            limit = ""
    return apart, pools


def _name_apart(draft: Draft) -> None:
    seen: set[str] = set()
    for action in draft.actions:
        if action["name"] in seen:
            action["name"] += f" ({action.get('cost', 'action')})"
        seen.add(action["name"])


def _choose_rank(has_multiattack: bool, draft: Draft) -> None:
    record = draft.fields
    shoots = any(strike.ranged or strike.thrown for strike in draft.strikes)
    casts = record.get("spells") or record.get("innate_spells")
    if record.get("slots") and not has_multiattack and record["str"] < 14:
        why = "a spellcaster, weak in melee"
    elif (shoots or casts) and _STANDS_BACK.search(record["name"].lower()) and record["str"] < 16:
        why = "an archer or spellcaster, by its name"
    elif draft.strikes and all(strike.ranged for strike in draft.strikes):
        why = "it has only ranged attacks"
    else:
        return
    record["rank"] = "back"
    draft.infer("rank", why)
