"""Traits, and the abilities that have no bearing on a fight without a map."""

import re

from buckler.creatures.definitions import bundled_trait
from buckler.creatures.terms import MONSTER_TRAITS, condition_named, rulebook
from buckler.readers.fifth.attacks import report, riders_from
from buckler.readers.fifth.draft import Draft, Entry, Outcome, Strike
from buckler.readers.fifth.effects import read_effects
from buckler.readers.fifth.names import Names
from buckler.readers.fifth.phrasing import CONDITION, reworded
from buckler.readers.fifth.powers import limits_of, read_power
from buckler.readers.fifth.prose import ABILITY, AMOUNT, HARM, roll_in
from buckler.readers.phrases import sentences
from buckler.readers.values import Table

_NAMES = rulebook("printed-names")
_PEACEFUL = re.compile(
    r"keen .*|.*(?:camouflage|telepathy|breathing|amphibiousness|illumination|restoration|rejuvenation| sight| senses?"
    r"| walk| leap)|amphibious|hold breath|spider climb|web walker|echolocation|false appearance|mimicry|amorphous"
    r"|(?:air|water) form|tunneler|siege monster|beast of burden|labyrinthine recall|inscrutable"
    r"|divine awareness|faultless tracker|iron scent|sense magic|shielded mind|speak with .*|telepathic bond|wakeful"
    r"|tree stride|immutable form|elemental demise|ephemeral|aggressive|night hag items"
    r"|tail spike regrowth|detect|read thoughts|heart sight|illusory appearance|nightmare haunting|create specter|reel"
    r"|shriek|agile|jumper|compression|contortionist|training|.* nature|ice walk|abduct|leap"
)
_RULES = re.compile(
    r"attack(?!s? of opp)(?<!opportunity attack)|damage|saving throw|\bsave\b|hit point"
    r"|\bac\b|condition|invisible|\bcasts?\b|initiative"
    r"|\bhide\b|prone|grappl|obscured|ethereal|darkness|\buses\b|\bdodge\b|\bheal|teleport|\bfl[yi]|burrow",
)
_ONLY_MOVES = re.compile(r"\b(?:moves?|swims|jumps)\b|\([\w ]+\) checks?|\bcan breathe\b|\bcommunicate")
_BONUS_ATTACK = re.compile(
    r"If the target is prone, the [\w' -]{1,24} can make (?:one|another) ([\w ]{1,40}) against it as a bonus action\."
)
_SAVE_ADVANTAGE = re.compile(
    r"(?:the (?:[\w'-]+ ){0,2})?[\w'-]+ has advantage on (?:wisdom \(perception\) checks and (?:on )?)?"
    rf"(?P<saves>(?:(?:{ABILITY}),? (?:and )?)*)saving throws (?:made )?against (?P<against>[a-z, ]{{1,160}}?)"
    r"(?P<sleepless>, and magic can't put [\w' -]{1,40} to sleep)?\.?"
)
_PERILS = {
    "poison": 'poison or against("poisoned")', "spells": "spell", "magic": "spell", "fear": 'against("frightened")',
}  # fmt: skip
_BETWEEN_PERILS = frozenset(  # and perils that no fight has
    "being or and as well to resist the condition effects that would knock knocked it deafened illusions".split()  # noqa: SIM905
)
_SAME_SHAPE = re.compile(r"statistics(?:, other than its (?:size|speed)[\w ]*,)? are the same in each form")


def has_no_effect(entry: Entry) -> bool:
    text = entry.text.lower()
    if _PEACEFUL.fullmatch(entry.title.lower()):
        # The name is only trusted while the text does not hurt anyone: homebrew reuses names.
        return entry.title.lower() == "nightmare haunting" or not re.search(
            r"\d\) \w+ damage|attack rolls?\b|frightened|stunned|restrained|blinded|paralyzed", text
        )
    if _SAME_SHAPE.search(text):
        return True
    return bool(_ONLY_MOVES.search(text)) and not _RULES.search(text) and len(sentences(entry.text)) <= 2


def read_trait(entry: Entry, names: Names, draft: Draft) -> bool:
    """Model a trait. False if the creature model has no place for it."""
    title, text = entry.title.lower(), entry.text.lower()
    if (trait := _NAMES["same_trait"].get(title, title)) in MONSTER_TRAITS and not _differs(trait, text):
        draft.add("traits", " ".join([trait, *re.findall(r"takes (\d{1,6}) damage or less", text)[:1]]))
    elif entry.kind != "trait":
        return False
    elif title.startswith("legendary resistance"):
        draft.fields["legendary_resistance"] = limits_of(entry).get("uses", 3)
        if "uses" not in limits_of(entry):
            draft.infer("legendary_resistance", "the usual 3, as the block gives no number")
    elif re.search(r"attacks are magical|included in (?:the|its|their) attack", text):
        draft.add("traits", *(["magic weapons"] if "are magical" in text else []))
    elif re.search(
        r"(?:starts its turn|at the (?:start|end) of each of [\w' ]+ turns), ?each creature"
        r"|starts its turn (?:with)?in",
        text,
    ):
        return "gaze" not in title and read_power(entry, draft)
    else:
        readers = _read_regeneration, _read_extra_damage, _read_save_advantage
        return _read_charge(entry, names, draft) or any(read(entry, draft) for read in readers)
    return True


def _differs(trait: str, text: str) -> bool:
    """Homebrew reuses names."""
    lacks_advantage = bundled_trait(trait).text.startswith("Advantage") and "damage" in text and "advantage" not in text
    return lacks_advantage or text.endswith(" only.")


def _read_regeneration(entry: Entry, draft: Draft) -> bool:
    text = entry.text.lower()
    found = re.search(r"regains (\d{1,4}) hit points at the start of", text)
    if not found or re.match(r"(?:if|while|when|as long as)\b", text):
        return False
    stopped = re.search(r"(?:takes|taken) ([^.]{1,120})(?:doesn't|does not|since)", text)
    draft.fields["regeneration"] = {
        "amount": int(found[1]),
        "stopped_by": re.findall(HARM, stopped[1]) if stopped else [],
        "revives": bool(re.search(r"(?:dies|destroyed) only if", text)),
    }
    if provisos := re.findall(r"sunlight|running water|holy water|silver\w*|if it is in [\w ]+", text):
        draft.omit(entry, [f"what stops it: {', '.join(provisos)}"])
    return True


def _read_save_advantage(entry: Entry, draft: Draft) -> bool:
    """Brave, Two Heads and their like, if every word of what it is against is known."""
    if not (found := _SAVE_ADVANTAGE.fullmatch(entry.text.lower())):
        return False
    words = set(re.findall("[a-z]+", found["against"])) - _BETWEEN_PERILS
    perils = [
        f'against("{condition_named(word)}")' if re.fullmatch(CONDITION, word) else _PERILS.get(word)
        for word in sorted(words)
    ]
    if not (perils and all(perils)):
        return False
    saves = " or ".join(f"{ability[:3]}_save" for ability in re.findall(ABILITY, found["saves"]))
    test = f"({' or '.join(map(str, perils))}) and not breaking_free" + f" and ({saves})" * bool(saves)
    draft.add("feature", {"name": entry.title, "on": "save", "if": test, "do": "advantage"})
    draft.add("condition_immune", *["asleep"] * bool(found["sleepless"]))
    return True


def _read_charge(entry: Entry, names: Names, draft: Draft) -> bool:
    found = re.match(
        r"if [^.]{1,40} (?:moves|flies|dives|swims)[\w .]{1,60} toward [\w ]{1,20} and then hits "
        r"(?:it )?with ([^,.]{1,60}),",
        entry.text.lower(),
    )
    if not found:
        return False
    strikes = names.strikes_in(found[1]) or (_melee(draft) if "melee" in found[1] else [])
    text = re.sub(r"the attack deals", "it takes", entry.text[found.end() :]).replace(" to the target", "")
    bonus = _BONUS_ATTACK.search(text)
    follow_ups = [{"follow_up": each.name, "needs": ["prone"]} for each in names.strikes_in(bonus[1] if bonus else "")]
    text = _BONUS_ATTACK.sub("", text) if follow_ups else text
    outcome = read_effects(reworded(text), Outcome(assumed=["a charge is a hit in the first round"]))
    charging = {"name": entry.title, "when": "charge", "once_per_turn": True}
    riders = [rider | charging for rider in riders_from(outcome) + follow_ups[:1]]
    if not (strikes and riders):
        return False
    _attach(riders, [form for strike in strikes for form in strike.forms if not form["ranged"]])
    report(entry, outcome, draft)
    return True


def _read_extra_damage(entry: Entry, draft: Draft) -> bool:
    """Sneak Attack and Martial Advantage."""
    text = entry.text.lower()
    found = re.search(rf"an extra ({AMOUNT}) (?:({HARM}) )?damage", text)
    if not (found and re.search(r"within 5 (?:feet|ft\.?) of (?:an|one of its) all(?:y|ies)", text)):
        return False
    rider = {
        "name": entry.title,
        "damage": roll_in(found[1]),
        "damage_type": found[2],
        "when": _NAMES["precision"]["rider"] if "has advantage" in text else "ally near",
        "once_per_turn": "/turn" in entry.name.lower() or "once per turn" in text,
    }
    _attach([rider], [form for strike in draft.strikes for form in strike.forms if not form["spell"]])
    return True


def _melee(draft: Draft) -> list[Strike]:
    return [strike for strike in draft.strikes if not strike.ranged]


def _attach(riders: list[Table], attacks: list[Table]) -> None:
    for attack in attacks:
        attack["rider"] = [*attack["rider"], *riders]
