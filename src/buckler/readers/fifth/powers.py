"""Entries without an attack roll of their own: breaths, auras, healing, and uses of other abilities."""

import re
from copy import deepcopy

from buckler.readers.fifth.attacks import report, riders_from
from buckler.readers.fifth.draft import Draft, Entry, Outcome
from buckler.readers.fifth.effects import read_effects
from buckler.readers.fifth.names import Names
from buckler.readers.fifth.phrasing import (
    ANY_SAVE,
    CONDITION,
    MAKES_A_SAVE,
    natures_in,
    reworded,
)
from buckler.readers.fifth.prose import AMOUNT
from buckler.readers.phrases import FEWEST_TARGETS, NUMBER, number, sentences, targets_in
from buckler.readers.values import Table

_FEET = r"(\d{1,4})[- ](?:foot|feet|ft\.?)"
_AREAS = [
    (re.compile(pattern), shape)
    for pattern, shape in [
        (rf"{_FEET}[- ]cone", "cone"),
        (rf"{_FEET}(?:[- ]long)?,? (?:\d+[\w -]{{1,12}}wide )?line|\bline [\w ]{{0,30}}?{_FEET} long", "line"),
        (rf"{_FEET}[- ](?:cube|square)", "cube"),
        (rf"{_FEET}[- ](?:radius|emanation|sphere)", "radius"),
        (rf"\b(?:each|every|any|all|creatures)\b[^.]{{0,90}}?within {_FEET}", "radius"),
    ]
]
_EFFECT_STARTS = re.compile(
    rf"{MAKES_A_SAVE}|(?:takes|regains|gains) (?:{AMOUNT}|a \+\d)",
    re.IGNORECASE,
)
_HELD = re.compile(r"(?<!not )grappled by|it is grappling|that is grappled|\bis grappled,")
_OUT_OF_REACH = re.compile(
    rf"charmed(?! or grappled| by (?:it|the))|(?:one|each) (?:{CONDITION}) |that is (?:{CONDITION}), "
    r"|that is (?:prone|frightened)"
    r"|underwater|ethereal|\bdies\b|\bobject\b|hit points|trigger:|\bconcentrat|\bwall\b|small or smaller|\beach time\b"
)
_UNREAD_LEAD = re.compile(
    r"advantage|\d+d\d|lasts? for|\bcan't\b|\bmakes? \w+ (?:\w+ )?attack|obscured|starts its turn in that"
)


_PROVISO = re.compile(r"\b(?:if|when|whenever|while|until|unless|(?<!before or )after)\b")


def limits_of(entry: Entry) -> Table:
    """What an entry costs and how often it can be used, from its section and its name."""
    opening = re.match(r"\(?recharge[^.]{1,30}\.", entry.text.lower())
    name = re.sub(r"\bonce (?:a|per)\b", "1 per", f"{entry.name.lower()} {opening[0] if opening else ''}")
    limits: Table = {
        "cost": {"bonus action": "bonus", "legendary": "legendary", "trait": "free"}.get(entry.kind, "action")
    }
    if found := re.search(r"recharges?:? (?:on )?(?:a )?([1-6])\b", name):
        limits["recharge"] = int(found[1])
    elif found := re.search(r"(\d{1,2}) ?(?:/|per) ?(day|long|short|rest|encounter|fight|combat)", name):
        per = {"day": "day", "long": "day", "short": "short rest", "rest": "short rest"}.get(found[2], "fight")
        limits |= {"uses": int(found[1]), "per": per}
    elif re.search(r"recharge.* rest", name):
        limits |= {"uses": 1, "per": "short rest" if "short" in name else "day"}
    if entry.kind == "legendary" and (found := re.search(r"(\d) (?:legendary )?actions", name)):
        limits["legendary_cost"] = int(found[1])
    return limits


def read_power(entry: Entry, draft: Draft) -> bool:
    """Add the action of an entry that forces a save, hurts or heals. False if there is none to add."""
    text = reworded(entry.text)
    start = _EFFECT_STARTS.search(text)
    if (
        len(
            re.findall(
                r"[.:] (?:\d\. )?[A-Z][a-z]+ (?!Failure|Throw|Roll|Attack)[A-Z][a-z]+[.:] (?!DC)[A-Z]", entry.text
            )
        )
        > 1
    ):
        return False  # a list of effects, which come in turn or by chance and not all at once
    if not start or _OUT_OF_REACH.search(lead := text[: start.start()].lower()):
        return False
    if not start["dc"] and re.search(rf"{CONDITION}|grappling|\b(?:if|when|while)\b", lead):
        return False
    duration = re.search(r"(?:^|\. )(until the [\w' ]{1,40} turn|for \d+ \w+), [^.]*$", lead)
    outcome = read_effects((f"{duration[1]}, " if duration else "") + text[start.start() :])
    if ANY_SAVE.search(lead):
        return False
    if not outcome.effects:
        if not outcome.left_out:
            draft.no_effect(entry.title, entry.kind)  # all that it does is move its targets
        return not outcome.left_out
    first, *riders = outcome.effects
    if start["dc"] and "save" not in first:
        return False
    if outcome.despite_save:
        riders = [rider for rider in riders if "save" in rider or "damage" in rider]  # an action's save stops them all
        outcome.left_out.append("what it does in spite of the save")
    if _HELD.search(lead):
        first["needs"] = ["grappled"]
    if re.search(r"charmed (?:by|or grappled)", lead):
        first["needs"] = [*first.get("needs", ()), "charmed"]
    outcome.left_out += [part.strip() for part in lead.split(". ") if _UNREAD_LEAD.search(part)]
    action: Table = {"name": entry.title, **limits_of(entry), **first}
    if first.keys() & {"heal", "temp_hp", "ac_bonus"}:
        action["aim"] = "allies" if re.search(r"another|target|creature|\ball(?:y|ies)", lead) else "self"
    action["rider"] = [rider for rider in riders if not rider.keys() & {"heal", "temp_hp", "ac_bonus"}]
    if len(action["rider"]) < len(riders):
        outcome.left_out.append("what it gains by it")
    for effect in (action, *riders):
        effect.pop("shared", None)
        effect |= natures_in(lead)
    action["targets"] = _targets(lead, outcome)
    action["one_at_a_time"] = outcome.one_at_a_time
    action["breath"] = bool(re.search(r"\bbreath\b", entry.name.lower()) or re.search("exhales|breathes", lead))
    if outcome.once_a_round:
        action.setdefault("recharge", 1)
    if (
        outcome.immune_after
        and action["targets"] > 1
        and "damage" not in action
        and not action.keys() & {"uses", "recharge"}
    ):
        action |= {"uses": 1, "per": "fight"}
        outcome.assumed.append("used once a fight, since a passed save gives immunity")
    elif outcome.immune_after:
        outcome.assumed.append("a target that has saved once must still save again")
    draft.actions.append(action)
    report(entry, outcome, draft)
    return True


def _targets(lead: str, outcome: Outcome) -> int:
    up_to = "(?<!can have )up to"  # not how many its stomach holds
    if found := re.search(
        rf"\b(?:{up_to}|creates|targets) ({NUMBER}) (?!feet|ft|or more)(?:\w+ )?(?:creature|target|bolt|all)", lead
    ):
        return max(1, number(found[1]))
    for pattern, shape in _AREAS:
        if found := pattern.search(lead):
            feet = int(next(filter(None, found.groups())))
            targets = targets_in(shape, feet)
            outcome.assumed.append(f"a {feet}-foot {shape} is taken to catch up to {targets} creatures")
            return targets
    if re.search(r"\b(?:each|every|all) (?:of those )?(?:\w+ )?(?:creature|enem|target)|one or more", lead):
        outcome.assumed.append(f"it is taken to catch up to {FEWEST_TARGETS} creatures")
        return FEWEST_TARGETS
    return 1


def read_swallow(entry: Entry, names: Names, draft: Draft) -> bool:
    """`It makes one bite attack against a target it is grappling. If the attack hits, ...`"""
    found = re.search(r"makes (?:one|a) ([\w ]{1,30}) attack against ([^.]*)\. If the attack hits,[^.]*\.", entry.text)
    strike = next(iter(names.strikes_in(found[1])), None) if found else None
    if not found or not strike or "small or smaller" in found[2].lower():
        return False
    outcome = read_effects(reworded(entry.text[found.end() :]))
    riders = [rider | {"held": True} for rider in riders_from(outcome)]
    if not riders:
        return False
    extra_damage = [rider for rider in strike.attack["rider"] if "conditions" not in rider]
    needs = ["grappled"] if "grappl" in found[2] else []
    attack = deepcopy(strike.attack) | {"count": 1, "needs": needs, "rider": extra_damage + riders}
    action = {"name": entry.title, **limits_of(entry), "attacks": [attack]}
    draft.actions.append(action | {"one_at_a_time": outcome.one_at_a_time})
    report(entry, outcome, draft)
    return True


def read_reference(entry: Entry, names: Names, draft: Draft) -> bool:
    """`It makes a tail attack`, or `It uses its Lightning Storm`: an action for each choice."""
    left_out: list[str] = []
    actions: list[Table] = []
    limits = limits_of(entry)
    for sentence in sentences(entry.text):
        verb = re.search(r"\b(?:makes?|uses?|attacks (?:once )?with)\b", sentence)
        if "can't take this action again" in sentence:
            limits.setdefault("recharge", 1)
        elif verb and not _PROVISO.search(sentence, 0, verb.start()) and (named := names.find(sentence[verb.end() :])):
            count = re.match(rf" ({NUMBER})\b", sentence[verb.end() :])
            for name in named:
                if strike := names.strike(name):
                    actions.append({"attacks": [strike.name] * (number(count[1]) if count else 1), "name": strike.name})
                elif action := names.action(name):
                    limited = action.keys() & {"uses", "recharge"}
                    actions.append(action | ({"shares": action.get("shares", action["name"])} if limited else {}))
                else:
                    left_out.append(name)
            if re.search(
                r"\d+d\d|advantage|\bif\b|\bcasts?\b|\bregains\b| and (?:one|uses|makes)", sentence[verb.end() :]
            ):
                left_out.append(sentence)
        elif not re.search(r"\b(?:moves?|teleports?|flies|jumps|swims)\b", sentence) or re.search(r"\dd\d", sentence):
            left_out.append(sentence)
    if "attack hits" in entry.text:
        return False  # the plain attack is not the point of it
    for action in actions:
        name = entry.title if len(actions) == 1 else f"{entry.title} ({action['name']})"
        draft.actions.append(action | limits | {"name": name})
    if actions and left_out:
        draft.omit(entry, left_out)
    return bool(actions)
