"""An old-school block's special abilities: each is modelled, left out by name, or of no effect."""

import re
from collections.abc import Mapping, Sequence

from buckler.creatures.terms import DAMAGE_TYPES, WEAPON_DAMAGE
from buckler.dice import parse_dice
from buckler.readers.draft import Draft
from buckler.readers.labelled.notes import Note
from buckler.readers.phrases import (
    ENERGY,
    MUNDANE_WEAPONS,
    NOTHING,
    NUMBER,
    conditions_in,
    energies_in,
    number,
)
from buckler.readers.values import Effects, Table
from buckler.words import split_outside

_NO_EFFECT = re.compile(
    r"infravision|darkvision|echolocation|size|hoard|treasure|lairs?|age|languages?|training|pets|variants|subduing"
    r"|.*(?:leaders?|king|chieftain|bodyguards?|guardians?|captains?|riders|camps?|commanders?)|power level|reversion"
    r"|females and young|behaviou?r|pride|sleeping|equipment|note|description|source|hate \w+|other materials"
)
_BEARS_ON_A_FIGHT = re.compile(
    r"attack|damage|\bhits?\b|\bsaves?\b|saving|morale|initiative|surpris|\bac\b|spell|\bhp\b|\dhp|kill|harm|immun"
    r"|invisib|teleport|charm|summon|melee|combat|\bround|drain|victim|paraly|poison|\bdie\b|swallow|animate|\bcast"
)
_A_POWER = re.compile(
    r"save (?:vs|versus)|saving throw|immune|drain|breathe|regenerat|\bcasts?\b|to hit|only be (?:hit|harm)"
)
_ONLY_HARMED = re.compile(
    r"only (?:be )?(?:harmed|hit|hurt|damaged|struck|affected) (?:by|with) ([^.;]*)"
    r"|(?:harmed|hit|hurt|damaged|struck) only (?:by|with) ([^.;]*)|unharmed by all attacks,? (?:but|except) ([^.;(]*)"
    r"|([^.;,]{0,40}(?:silver|magic|\+\d)[^.;,]{0,30})weapons? (?:is |are )?(?:needed |required )?to hit"
    r"|immune to (?:non-?magical|normal|mundane) weapons()"
)
_IMMUNE = re.compile(
    r"(?<!not )(?<!no )(?:immune to|immunity to|unharmed by|unaffected by) "
    r"((?:(?! but | except | though )[^.;]|(?<=e)\.g\.)*)"
)
_REGENERATES = re.compile(r"(?:regenerat|regain|heal|gain)\w*\D{0,30}?(\d+) ?(?:hp|hit points?|points?|/ ?r|per)")
_WARDS = re.compile(
    r"(?:[+-]\d|bonus).{0,30}\b(?:sav\w+|vs|versus|against)\b|\b(?:neutrali[sz]e|detect|cure|slow|delay|remove|identif)"
    r"|\b(?:unaffected|unharmed|not affected|protect)"
)
_NOT_DEADLY = re.compile(
    r"\d ?(?:turns?|hours?|days?)|\bsick|dance|damage|non-?lethal|\bweak\b|\bmild|poison \d+[d-]\d+(?! ?(?:\d|round))"
)
_HARMFUL = {"poison": "death", "venom": "death", "paraly": "paralysis", "petrif": "paralysis", "stone": "paralysis"}


def read_abilities(draft: Draft, fields: Mapping[str, str], notes: Sequence[Note], effects: Effects) -> None:
    listed = [part for key in ("special", "defences") for part in split_outside(fields.get(key, ""), "[,;]")]
    listed = [part.lower() for part in listed if not NOTHING.fullmatch(part)]
    if mark := re.search(r"(†|\(s\))|‡|\(m\)", fields.get("ac", "")):  # Basic Fantasy's shorthand
        _harmed_only_by(draft, "silver" if mark[1] else "magic")
    for key in ("magic resistance", "psionics"):
        if not NOTHING.fullmatch(fields.get(key, "").partition(" Attack/")[0]):
            draft.leave_out(f"{key} {fields[key]}")
    abilities = [(part, part) for part in listed] + [(n.title.lower(), n.text.lower()) for n in notes if n.title]
    prose = " ".join(note.text.lower() for note in notes if not note.title)[:4000]
    for title, _ in abilities:  # named, but on no attack
        if re.search("breath(?!ing)|breathes", title) and not any("breath" in effect for effect in effects):
            effects["breath"] = []
        elif title in listed and draft.attacks and "gaze" not in title and not _only_mentions(title):
            effects |= {} if _stem(title) in " ".join(effects) else {title: _carriers(draft, title)}
    done = {title for effect in effects for title in _read_effect(draft, effect, effects[effect], abilities, prose)}
    said = " ".join(text for _, text in abilities) + " " + prose
    for title, text in abilities:
        if title in done or _read_defence(draft, title, text, said) or draft.add_rend(title, text):
            continue
        if _NO_EFFECT.fullmatch(re.sub(r" ?[(\d].*", "", title)) or not (
            title == text or _BEARS_ON_A_FIGHT.search(f"{title} {text}")
        ):
            draft.no_effect(title)
        else:
            draft.leave_out(title)
    if "regeneration" not in draft.fields and "regenerat" in prose:
        _regenerate(draft, prose[prose.index("regenerat") :], prose)
    if _A_POWER.search(prose):
        draft.leave_out("whatever else its description gives it")


def _stem(text: str) -> str:
    return next((stem for stem in _HARMFUL if stem in text), "")


def _only_mentions(title: str) -> bool:
    """`+2 on saves vs. poison` names poison, but gives the creature none. `Poison (save at +2)` does."""
    before = title.partition(_stem(title))[0] if _stem(title) else ""
    return bool(re.search("immun|resist|no effect|proof", title) or _WARDS.search(before))


def _carriers(draft: Draft, ability: str) -> list[Table]:
    """The attacks that carry an ability which the block lists apart from them."""
    named = [attack for attack in draft.attacks if attack["name"] in ability]
    likely = [attack for attack in draft.attacks if re.search("bite|sting|tail", attack["name"])]
    carriers = named or ((likely or draft.attacks)[-1:] if _HARMFUL[_stem(ability)] == "death" else draft.attacks)
    if not named and len(draft.attacks) > 1:
        draft.infer("attack", f"{ability} is put on: {', '.join(attack['name'] for attack in carriers)}")
    return carriers


def _read_effect(
    draft: Draft, effect: str, attacks: list[Table], abilities: list[tuple[str, str]], prose: str
) -> list[str]:
    """Model something from the line of attacks, and give back the titles of the notes that describe it."""
    stem = "breath" if "breath" in effect else "gaze" if "gaze" in effect else _stem(effect) or effect
    about = [(title, text) for title, text in abilities if stem in title and not _only_mentions(title)]
    about = [pair for pair in about if stem in ("gaze", "breath") or not re.search("gaze|breath", pair[0])]
    sentences = [sentence for sentence in prose.split(". ") if stem in sentence]
    text = " ".join([effect, *([text for _, text in about] or sentences)])
    described = any(title != words for title, words in about) or bool(sentences)
    if stem == "breath":
        modelled = (any(action.get("breath") for action in draft.actions) and not re.search(r"\d", effect)) or _breathe(
            draft, effect, f"{' '.join(title for title, _ in about)} {text}"
        )
    elif stem == "gaze" and "petrified" in conditions_in(text):
        modelled = True
        gaze = {"name": "gaze", "cost": "free", "gaze": True}
        draft.actions.append(gaze | {"save": "paralysis", "conditions": ["petrified"]})
        draft.infer("action", "one foe a round meets its gaze, or after the first round looks away")
    elif modelled := bool(attacks and (rider := _rider(draft, stem, text, described))):
        for attack in attacks:
            attack["rider"].append(rider)
    if not modelled:
        draft.leave_out(about[0][0] if about else effect, "trait" if attacks else "action")
    return [title for title, _ in about]


def _rider(draft: Draft, stem: str, text: str, described: bool) -> Table | None:
    if re.fullmatch("(energy|level) drain.*|drains? .{0,9}levels?", stem):
        return _energy_drain(draft, text)
    if stem not in _HARMFUL:
        return _hold(draft, stem, text)
    conditions = [name for name in conditions_in(text) if name in ("paralysed", "petrified", "asleep")][:1]
    if _HARMFUL[stem] == "death" and not conditions:
        if _NOT_DEADLY.search(text):
            return None  # too slow to decide a fight, or not deadly
        conditions = ["slain"]
        if not re.search(r"\bdie|death|dead|lethal|kill|fatal", text):
            if described:
                return None  # in words that are not understood
            draft.infer("attack", "its poison is taken to kill on a failed save")
    if modifier := re.search(r"(?<![\dd])[+-]\d\b", text):
        draft.leave_out(f"{modifier[0]} to saves against it")
    if "elves" in text:
        draft.leave_out("some foes are immune to its touch")
    rounds = re.search(r"(\d*d\d+(?:\+\d+)?|\d+-\d+|\d+) rounds", text) if conditions != ["slain"] else None
    return {
        "name": {"slain": "poison", "paralysed": "paralysis", "petrified": "petrification"}.get(conditions[0], "sleep"),
        "save": "death" if "poison" in text else _HARMFUL[stem],
        "conditions": conditions,
        "rounds": int(parse_dice(rounds[1]).mean) if rounds else 0,
    } if conditions else None  # fmt: skip


def _energy_drain(draft: Draft, text: str) -> Table:
    levels = re.search(rf"\b({NUMBER}) (?:\w+ ){{0,2}}levels?", text)
    draft.infer("energy drain", "each level lost takes 1d8 hit points")
    draft.leave_out("energy drain (all of a lost level but its hit points, and death at level 0)")
    dice = f"{number(levels[1]) if levels else 1}d8"
    return {"name": "energy drain", "damage": dice, "damage_type": "necrotic", "drain": True}


def _hold(draft: Draft, name: str, text: str) -> Table | None:
    """It constricts, or fastens on and sucks blood."""
    dice = re.search(r"(\d+d\d+) (?:hit points )?automatic damage[a-z ]*(?:per|each)(?: subsequent)? round", text)
    if not (dice and re.search("constrict|blood", name)) or "unconscious" in text:
        return None
    draft.infer("attack", f"{name} goes on until it drops")
    if "penalty" in text:
        draft.leave_out(f"the penalties of its {name}")
    return {"name": name, "conditions": ["grappled"], "each_turn": dice[1], "held": True}


def _breathe(draft: Draft, effect: str, text: str) -> bool:
    dice = re.search(r"\d+d\d+(?:\+\d+)?|\d+-\d+", effect) or re.search(
        rf"(?:\d+d\d+(?:\+\d+)?|\d+-\d+)(?= (?:points|hp|\w* ?damage|{ENERGY})|[),]|$)", text
    )
    action: Table = {"name": "breath", "breath": True, "save": "breath"}
    energy = next(iter(energies_in(text)), None)
    if dice:
        action |= {"damage": dice[0], "half": True, "damage_type": energy}
    elif "petrified" in conditions_in(text):
        action |= {"save": "paralysis", "conditions": ["petrified"]}
    elif "or die" in text:
        action["conditions"] = ["slain"]
    elif re.search("hit points|current hp", text) or ("dragon" in draft.fields["name"].lower() and energy):
        points = draft.fields.get("hp") or int(parse_dice(str(draft.fields.get("hp_dice") or 1)).mean)
        action |= {"damage": str(points), "half": True, "damage_type": energy}
        draft.leave_out("its breath weakens as it is wounded")
    else:
        return False
    if chance := re.search(r"\b([1-5])[ -]in[ -]6", text):
        action["recharge"] = 7 - int(chance[1])
    else:
        daily = re.search(rf"\b({NUMBER}|once|twice)(?: times|x)? ?(?:per |a |/ ?)day", text)
        action["uses"] = number(daily[1]) if daily else 3
        if not daily:
            draft.infer("action", "it breathes three times a day")
    draft.actions.append(action | {"targets": draft.area_targets(text)})
    return True


def _read_defence(draft: Draft, title: str, text: str, said: str) -> bool:
    if "regenerat" in title:
        return _regenerate(draft, text, said)
    if title in ("return from death", "fire and acid") and "regeneration" in draft.fields:
        return True
    if title == "undead":
        draft.fields["type"] = "undead"
        draft.add("immune", "poison")
        draft.add("condition_immune", "poisoned", "asleep", "paralysed", "charmed")
        return True
    if title == "charge" and "double damage" in text and "lance" not in text and draft.attacks:
        named = [attack for attack in draft.attacks if attack["name"] in text] or draft.attacks[:1]
        for attack in named:
            attack["rider"].append({"name": "charge", "damage": attack["damage"], "when": "charge"})
        return True
    if only := _ONLY_HARMED.search(text):
        return _harmed_only_by(draft, only[only.lastindex or 0] or "magic") and not re.search("half|sleep", text)
    if re.fullmatch(rf"{ENERGY} immunity", title) and not re.search("non-?magical|normal|'", text):
        draft.add("immune", *energies_in(title))
        return _immune(draft, text)
    if title == text or re.search("immun|resistan", title):
        return _immune(draft, text)
    return False


def _regenerate(draft: Draft, text: str, said: str) -> bool:
    amount = _REGENERATES.search(text) or re.search(r"regenerat\w* \(?(\d+)", text) or _REGENERATES.search(said)
    if not amount:
        return False
    exceptions = " ".join(
        sentence for sentence in re.split(r"\. ", said) if re.search("regenerat|fire.{1,5}acid", sentence)
    )
    stopped_by = [kind for kind in energies_in(_IMMUNE.sub("", exceptions)) if kind in ("fire", "acid")]
    if not stopped_by and "troll" in draft.fields["name"].lower():
        stopped_by = ["fire", "acid"]
        draft.infer("regeneration", "fire and acid stop a troll's")
    delay = re.search(r"(\d+) (?:melee )?rounds after", text)
    draft.fields["regeneration"] = {"amount": amount[1], "stopped_by": stopped_by, "delay": delay[1] if delay else 0}
    if re.search(r"if killed|fight again", said):  # too late to matter unless its side fights on
        draft.leave_out("return from death")
    return True


def _harmed_only_by(draft: Draft, means: str) -> bool:
    magic, energies = bool(re.search(r"magic|\+\d", means)), energies_in(means)
    if magic or "silver" in means:
        draft.add("immune", *MUNDANE_WEAPONS)
        draft.add("overcome_by", *["silver"] * ("silver" in means))
        return not re.search(r"\+[2-9]", means)
    if energies:
        draft.add("immune", *(kind for kind in DAMAGE_TYPES if kind not in energies))
    return bool(energies)


def _immune(draft: Draft, text: str) -> bool:
    """Whether every immunity in the text was understood."""
    found = _IMMUNE.findall(text)
    if "their own breath" in text:
        own = [action["damage_type"] for action in draft.actions if action.get("damage_type")]
        draft.add("resist", *own)
        return False
    for harms in found:
        if not re.search(r"non-?magical|normal|'", harms):
            draft.add("immune", *energies_in(harms), *(kind for kind in WEAPON_DAMAGE if kind in harms))
            draft.add("condition_immune", *conditions_in(harms))
    words = re.split(r",? (?:and|or) |, ", ", ".join(found))
    known = (energies_in(word) or conditions_in(word) or re.search("charm|disease", word) for word in words)
    return bool(found) and all(known) and not re.search(r"non-?magical|normal|'|half", text)
