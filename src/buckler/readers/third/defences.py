"""Damage reduction, resistance, immunity and regeneration in 3.5, those that come with a type included."""

import re
from collections.abc import Mapping

from buckler.creatures.gear import weapon_named
from buckler.creatures.terms import QUALITIES, WEAPON_DAMAGE
from buckler.readers.draft import Draft
from buckler.readers.labelled.notes import Note
from buckler.readers.phrases import ENERGY, MUNDANE_WEAPONS, conditions_in, energies_in
from buckler.words import split_outside

_BYPASS = rf"(?:{'|'.join([*QUALITIES, *WEAPON_DAMAGE])})"
_HARM = (
    rf"(?:{ENERGY}|petrification|paralysis|sleep|stunning|fear|charm|compulsion|critical hits|transformation|disease"
    r"|ability damage|polymorph|mind-affecting|magic(?! circle)|weapon damage)(?: effects)?"
)
_AND = r"(?:,? and |, | )"
_REDUCTION = re.compile(
    rf"(?:\b(?:damage reduction|dr) |(?<=, ))(\d+) ?/ ?(-|\+\d|{_BYPASS}(?: (?:and|or) {_BYPASS})*)"
)
_RESISTANCE = re.compile(
    rf"(?:\bresist(?:ance)?(?: to)?[, ]+|(?<=, ))({ENERGY} \d+\b(?:{_AND}{ENERGY} \d+)*)|({ENERGY} resistance \d+)"
)
_IMMUNITY = re.compile(rf"\bimmun(?:e|ity|ities)(?: to)? ({_HARM}(?:{_AND}{_HARM})*)(?! \d)|({ENERGY}) immunity")
_WEAKNESS = re.compile(rf"\bvulnerab(?:le|ility)(?: to)? ({ENERGY}(?:{_AND}{ENERGY})*)|({ENERGY}) vulnerability")
_SPELL_RESISTANCE = re.compile(r"\b(?:spell resistance|sr) (\d+)")
_HEALING = re.compile(r"\b(regeneration|fast healing) (\d+)(?: ?\(([^()]*)\))?")
_TYPE_TRAITS = re.compile(r"\b(?:undead|construct|plant|ooze|elemental|vermin|swarm|incorporeal) traits|\bmindless")

_UNBEATABLE = 99
_LIFELESS = ("poisoned", "asleep", "paralysed", "stunned")
_TYPE_IMMUNITIES = {
    **dict.fromkeys(["undead", "construct", "plant", "ooze"], (*_LIFELESS, "frightened", "charmed")),
    "elemental": _LIFELESS,
    "vermin": ("frightened", "charmed"),
    "dragon": ("asleep", "paralysed"),
}


def read_defences(draft: Draft, fields: Mapping[str, str], listed: str, notes: Mapping[str, Note]) -> str:
    """Model what it can of a list of abilities, and give back the rest."""
    for harm in split_outside(fields.get("immune", "").lower(), ","):
        listed += f"; immunity to {harm}" if re.match(_HARM, harm) or "traits" not in harm else f"; {harm}"
    for key in ("dr", "sr", "resist"):
        if re.match(r"\w", fields.get(key, "")):
            listed += f"; {key} {fields[key].lower()}"
    for amount, bypass in dict.fromkeys(_REDUCTION.findall(listed)):
        unless = ["magic"] if "+" in bypass else re.findall(_BYPASS, bypass)
        _reduce(draft, {"amount": amount, "unless": unless, "needs_all": " and " in bypass})
    for energy, amount in dict.fromkeys(
        pair for found in _RESISTANCE.finditer(listed) for pair in re.findall(rf"({ENERGY})\D*(\d+)", found[0])
    ):
        _reduce(draft, {"amount": amount, "against": energies_in(energy)})
    for found in _IMMUNITY.finditer(listed):
        for harm in re.findall(_HARM, found[1] or found[2]):
            _make_immune(draft, harm)
    for found in _WEAKNESS.finditer(listed):
        draft.add("vulnerable", *energies_in(found[0]))
    if resistance := _SPELL_RESISTANCE.search(listed):
        draft.fields["spell_resistance"] = resistance[1]
    if healing := max(_HEALING.findall(listed), default=None):
        _heal(draft, notes, *healing)
    if "half damage from slashing and piercing" in listed:
        draft.add("resist", "slashing", "piercing")
        listed = listed.replace("half damage from slashing and piercing", "")
    _read_type(draft, fields.get("kind", "").lower(), listed)
    for pattern in (_REDUCTION, _RESISTANCE, _IMMUNITY, _WEAKNESS, _SPELL_RESISTANCE, _HEALING, _TYPE_TRAITS):
        listed = pattern.sub(",", listed)
    return listed


def _reduce(draft: Draft, reduction: dict[str, object]) -> None:
    draft.fields.setdefault("damage_reduction", []).append(reduction)


def _make_immune(draft: Draft, harm: str) -> None:
    kinds = WEAPON_DAMAGE if harm == "weapon damage" else energies_in(harm)
    draft.add("immune", *kinds)
    draft.add("condition_immune", *conditions_in(harm))
    if harm == "critical hits":
        draft.add("traits", "no criticals")
    elif harm == "magic":
        draft.fields["spell_resistance"] = _UNBEATABLE
        draft.infer("spell_resistance", "immunity to magic is a resistance that no caster can beat")
        draft.leave_out("the few spells that still affect it")
    elif not kinds and not conditions_in(harm):
        draft.leave_out(f"immunity to {harm}")


def _heal(draft: Draft, notes: Mapping[str, Note], kind: str, amount: str, aside: str) -> None:
    regeneration: dict[str, object] = {"amount": amount}
    draft.fields["regeneration"] = regeneration
    if kind == "fast healing":
        if re.search(r"\bonly\b", notes[kind].text if kind in notes else aside):
            draft.leave_out("the limits on its fast healing")
        return
    text = (aside or (notes[kind].text if kind in notes else "")).lower().partition(". ")[0]
    stopped_by = energies_in(text.replace("cold iron", "")) + [harm for harm in WEAPON_DAMAGE if harm in text]
    if not text:
        stopped_by = ["fire", "acid"]
        draft.infer("regeneration", "the block does not say what stops it, so fire and acid do")
    elif re.search(rf"\b(?:{'|'.join(QUALITIES)})", text):
        draft.leave_out("the special weapons that overcome its regeneration")
    regeneration.update(stopped_by=stopped_by, revives=bool(stopped_by))
    if not stopped_by:
        draft.infer("regeneration", "nothing in a fight here could stop it, so it ends at 0 hit points")


def _read_type(draft: Draft, kind: str, listed: str) -> None:
    """What the rules give every creature of a type or subtype."""
    subtypes = set(re.findall(r"[a-z]+", kind))
    types = {draft.fields.get("type"), *(traits.split()[0] for traits in _TYPE_TRAITS.findall(listed))}
    for name, conditions in _TYPE_IMMUNITIES.items():
        if name in types or (name == "vermin" and "mindless" in types):
            draft.add("condition_immune", *conditions)
            if "poisoned" in conditions:
                draft.add("immune", "poison")
                draft.add("traits", "no criticals")
    for own, opposite in (("fire", "cold"), ("cold", "fire")):
        if own in subtypes:
            draft.add("immune", own)
            draft.add("vulnerable", *({opposite} - {*draft.fields["immune"]}))
    if "swarm" in subtypes | types:
        draft.add("traits", "no criticals")
        draft.leave_out("swarm traits")
    if "incorporeal" in subtypes | types:
        draft.add("immune", *MUNDANE_WEAPONS)
        draft.leave_out("incorporeal (ignores half of all magical blows)")
    bypasses = {word for reduction in draft.fields.get("damage_reduction", ()) for word in reduction.get("unless", ())}
    for attack in draft.every_attack():
        weapon = weapon_named(attack["name"])
        own_kind = bypasses & {"magic", "epic"} if weapon is None or weapon.natural else set()
        attack["qualities"] = sorted({*attack["qualities"], *own_kind, *subtypes.intersection(QUALITIES)})
