"""A 3.5 block's special attacks and qualities: each is modelled, left out by name, or of no effect."""

import re
from collections.abc import Mapping, Sequence

from buckler.creatures.editions import ability_modifier
from buckler.creatures.terms import rulebook
from buckler.dice import parse_dice
from buckler.readers.draft import Draft
from buckler.readers.labelled.notes import Note
from buckler.readers.phrases import DICE, NOTHING, NUMBER, conditions_in, energies_in, number, targets_in
from buckler.readers.third.afflictions import ability_damage, energy_drain
from buckler.readers.third.defences import read_defences
from buckler.readers.third.feats import give_trait, read_feats
from buckler.readers.third.holds import read_holds
from buckler.readers.third.spells import read_spells
from buckler.readers.values import Effects, Table
from buckler.words import folded, split_outside

_NAMES = rulebook("printed-names")
NO_EFFECT = _NAMES["third_no_effect"]
_ACTIONS = re.compile(_NAMES["third_actions"])
_LISTS = ("special attacks", "options", "special actions", "qualities", "defences", "aura", "senses", "weakness")
_SAVE = re.compile(r"\b(Fort|Ref|Will)(?:itude|lex)?\b")
_LONG = re.compile(rf"(?:for|lasts?) ({DICE}|\d+) rounds?")


def read_abilities(draft: Draft, fields: Mapping[str, str], notes: Sequence[Note], effects: Effects) -> None:
    by_title = {folded(note.title): note for note in reversed(notes)}
    listed = ", ".join(fields.get(key, "") for key in _LISTS).lower().replace("paralyis", "paralysis")
    listed += "".join(f", {part}" for part in split_outside(fields.get("hp", "").lower(), ";")[1:])
    listed += "".join(f", {part}" for part in split_outside(fields.get("fort", "").lower(), ";")[1:])
    names = split_outside(read_defences(draft, fields, listed, by_title), "[,;]")
    if "melee" in fields:  # the later layout may describe an ability without listing it
        said = folded(listed)
        names += [title for title, note in by_title.items() if note.tagged and not note.section and title not in said]
    done = read_spells(draft, fields, notes)
    names = [name.removeprefix("and ").removeprefix("also ").strip(" .") for name in names]
    holds = read_holds(draft, fields, by_title, {_title(name): name for name in (*effects, *names)})
    done |= holds
    for effect, attacks in effects.items():
        if effect in holds:
            continue
        rider = _rider(draft, effect, by_title.get(folded(effect)))
        for attack in attacks if rider else ():
            attack["rider"].append(rider)
        if rider and attacks:
            done.add(effect)
        else:
            draft.leave_out(effect)
    for name in names:
        title = _title(name)
        if NOTHING.fullmatch(name) or name == "and" or title in done:
            continue
        if re.fullmatch(NO_EFFECT, name):
            draft.no_effect(name)
        elif not (_model(draft, name, by_title.get(title)) or give_trait(draft, name, fields, notes)):
            draft.leave_out(name, "action" if _ACTIONS.search(name) else "trait")
    read_feats(draft, fields, notes)


def _title(name: str) -> str:
    return folded(re.sub(r" ?[(\d+].*", "", name))


def _model(draft: Draft, name: str, note: Note | None) -> bool:
    precision = _NAMES["precision"]
    if dice := re.fullmatch(rf"{precision['full']} \(?\+?(\d+d6)\)?", name):
        for attack in draft.every_attack():
            attack["rider"].append({"name": precision["rider"], "damage": dice[1], "when": precision["rider"]})
        return True
    if note and (rider := _rider(draft, name, note)):  # listed, but not on the line of attacks
        melee = draft.melee_attacks()
        carriers = [attack for attack in melee if attack["name"] in note.text or "melee" in note.text]
        for attack in carriers:
            attack["rider"].append(rider)
        return bool(carriers)
    if draft.add_senses(name) or (note and draft.add_rend(name, note.text)):
        return True
    if name == "pounce":
        draft.infer("pounce", "with no map, everyone makes a full attack from the first round")
        if note and "rake" in note.text:
            draft.leave_out("the rakes of its pounce")
        return True
    if name.startswith("frightful presence"):
        _frighten(draft, name, note)
        return True
    if name in _NAMES["third_traits"]:
        draft.add("traits", name)
        return True
    if re.match(r"breath weapon|(?:petrifying|paralyzing|death) gaze", name):
        title, _, inline = name.partition(" (")
        return _area(draft, title, note or Note(title, inline.replace("dc", "DC").title()))
    return False


def _frighten(draft: Draft, name: str, note: Note | None) -> None:
    text = f"{name} {note.text if note else ''}"
    told = Note("", f"Will, Charisma-based. {text}", note.section if note else "")
    reach = re.search(r"(\d{2,3})[ -](?:feet|foot|ft)", text)
    fear = {"name": "frightful presence", "cost": "free", "uses": 1, "per": "fight"}
    fear |= {"targets": targets_in("radius", int(reach[1]) if reach else 30), "attack_bonus": -2, "save_bonus": -2}
    draft.actions.append(fear | (_saving_throw(draft, "frightful presence", told) or {}))
    draft.infer("frightful presence", "foes who fail are shaken for the fight, whatever their Hit Dice; none panics")


def _saving_throw(draft: Draft, name: str, note: Note) -> Table | None:
    save, dc = _SAVE.search(note.text), re.search(r"\bDC:? ?(\d{1,3})\b", note.text, re.I)
    if not save or (not dc and re.search(rf"{save[0]} \S+ \d\d\b", note.text)):  # which may be its DC
        return None
    if dc and note.section != "shared":
        return {"save": save[1].lower(), "dc": int(dc[1])}
    based = re.search(r"(Str|Con|Wis|Cha|Int|Dex)\w+- ?based", note.text)
    ability = based[1].lower() if based else "con"
    draft.infer("dc", f"{name}: 10 + half its Hit Dice + {ability.upper()}")
    modifier = ability_modifier(draft.fields.get(ability, 10), "3.5")
    return {"save": save[1].lower(), "dc": 10 + int(draft.fields["hit_dice"] or 0) // 2 + modifier}


def _duration(draft: Draft, name: str, text: str) -> str | int:
    """In rounds. Minutes or more are 0, the whole fight."""
    found = _LONG.search(text)
    if found and "d" in found[1]:
        draft.infer("rounds", f"{name}: {found[1]}, rolled each time")
    return found[1] if found else 0


def _rider(draft: Draft, effect: str, note: Note | None) -> Table | None:
    if note and effect == "energy drain":
        return energy_drain(draft, note.text)
    if note is None or effect not in ("paralysis", "petrification", "stun", "poison", "blindness", "sleep"):
        return None
    conditions, named = conditions_in(effect), {"name": effect}
    if effect == "poison":  # the secondary damage comes a minute later
        named |= {"when": "wound"} if "injury" in note.text.lower() else {}
        initial = re.search(r"initial (?:and secondary )?damage (?:of )?([^,;.]*)", note.text)
        if initial and (save := _saving_throw(draft, effect, note)) and (harm := ability_damage(draft, initial[1])):
            return save | harm | named
        conditions = conditions_in(initial[1]) if initial else []
        conditions = ["slain"] if initial and initial[1].startswith("death") else conditions
    if not conditions or not (save := _saving_throw(draft, effect, note)):
        return None
    return save | named | {"conditions": conditions[:1], "rounds": _duration(draft, effect, note.text)}


def _area(draft: Draft, name: str, note: Note) -> bool:
    text = note.text.lower()
    damage = re.search(rf"(?<!every )(?<!for )\b((?>{DICE}))(?! (?:rounds?|minutes?|hours?|days?))([^,.;]*)", text)
    if damage and re.match(r" (?:points of )?(?:str|dex|con|int|wis|cha|negative lev)", damage[2]):
        return False
    conditions = [] if damage else ["slain"] if name == "death gaze" else conditions_in(f"{name} {text}")[:1]
    if not (damage or conditions) or conditions == ["poisoned"] or not (save := _saving_throw(draft, name, note)):
        return False
    action = save | {"name": name, "targets": draft.area_targets(text), "breath": "breath" in name}
    action["gaze"] = "gaze" in name
    if damage:
        kinds = energies_in(damage[2]) or energies_in(text.partition(".")[0])
        action |= {"damage": damage[1], "damage_type": kinds[0] if kinds else None}
        action["half"] = "half" in text
        if not re.search("half|negate|avoid", text):
            draft.doubt(
                name.capitalize(), note.text, "does not say what a passed save does; it is taken to stop it all"
            )
        if "penalty" in text:
            draft.leave_out(f"{name}'s penalties")
    else:
        action |= {"conditions": conditions, "rounds": _duration(draft, name, text)}
    draft.actions.append(action | (_how_often(draft, text) if action["breath"] else {"cost": "free"}))
    return True


def _how_often(draft: Draft, text: str) -> Table:
    wait = re.search(rf"every ({DICE}|\d+) rounds", text)
    daily = re.search(rf"\b({NUMBER}|once|twice)(?:/day|(?: times)? (?:per|a|every) (?:day|hour|minute))", text)
    if daily and not wait:
        return {"uses": number(daily[1])}
    rounds = parse_dice(wait[1] if wait else "1d4")
    if rounds.mean > 8:
        return {"uses": 1, "per": "fight"}
    recharge = min(6, 7 - round(6 / (max(0, rounds.mean) + 0.5)))
    draft.infer("recharge", f"once every {rounds} rounds is taken as {max(1, recharge)} or more on a d6")
    return {"recharge": max(1, recharge)}
