"""How much of a side's strength a fight leaves out. It is a rough guess, and only decides whether to say so."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from math import prod

from buckler.creatures.actions import Action
from buckler.creatures.definitions import bundled_condition, bundled_trait, traits_in
from buckler.creatures.derived import attacks_of
from buckler.creatures.model import Creature
from buckler.creatures.spellbooks import NEVER, spell_named
from buckler.creatures.spells import not_modelled
from buckler.creatures.terms import CLASS_FEATURES, CONDITIONS
from buckler.words import bare_name, counted, folded

MUCH = 0.2  # of a side's strength
MOST_NAMED = 4
# The share of a creature's strength that an ability is taken to be.
SLIGHT, SOME, GREAT = 0.02, 0.1, 0.25

_ASIDE = re.compile(  # it needs a map, takes days or is a drawback
    r"\bfl(y|ight)|burrow|swim|climb|glide|movement|sight|sense|vision|seeing|stealth|teleport|ethereal|sensitiv"
    r"|susceptib|surprise|regional|mirrors|averting|ships|description|vulnerab|disease|\brot\b|lycanthropy|familiar"
    r"|.weakness|weakness."  # by itself, that names an attack
)
_DECIDES_FIGHTS = re.compile(
    r"petrif|to stone|paraly[sz]|or dies?\b|drain|swallow|engulf|dominat|charmed|possess|summon|stunned|regenerat"
    r"|causes death|d\d+ (points of )?(str|con)(ength|stitution)?\b"
)
_DOES_HARM = re.compile(r"\dd\d+[^.]{0,30}damage|saving throw|\bsave\b|\bdc \d")
_WARDS_OFF = re.compile(r"advantage on|immun|unaffected|bonus (on|to)|can.t be|cannot be")
_IN_PART = re.compile(r"(?:feature|spell): ([^(]+) \((?!no slot|did you mean|it has no|[0-9]).*\)")
_CASTING = re.compile(r"(innate )?spell(s|casting| like abilities)|psionics")
_CASTERS = re.compile("wizard|magic user|mage|sorcerer|warlock|cleric|druid|bard")
_TAKES_A_TURN = ("action", "attack", "bonus action", "legendary")
_FEATURES_A_LEVEL = {"5e": 0.08, "3.5": 0.03, "old-school": 0.0}


@dataclass(frozen=True)
class Understated:
    """A side that is much stronger than a result shows."""

    side: int
    share: float  # of its strength, roughly
    missing: dict[str, list[str]]  # by creature, the weightiest first
    text: str


def modelled_in_part(creature: Creature) -> dict[str, str]:
    """Those of its gaps that are only a detail of a bundled feature or spell, each with the name of that."""
    gaps = (gap for gap in not_modelled(creature) if gap not in creature.not_modelled)
    return {gap: found[1] for gap in gaps if (found := _IN_PART.fullmatch(gap))}


def _weight(creature: Creature, gap: str) -> float:
    kind, _, what = gap.partition(": ")
    name, part = folded(bare_name(what)), what.partition("(")[2].lower()
    acts = kind in _TAKES_A_TURN
    if kind == "in doubt" or _ASIDE.search(name):
        return 0
    if kind in ("feat", "feats") or name == "feats":
        return SLIGHT
    if part and (part.startswith("in part") or not creature.words_for(gap)):  # the rest of it is played
        return SOME if _DECIDES_FIGHTS.search(part) or _DOES_HARM.search(part) else SLIGHT * acts
    sentences = [name, *creature.words_for(gap).lower().split(". ")]
    words = ". ".join(each for each in sentences if not _WARDS_OFF.search(each))
    if _CASTING.fullmatch(name) or _DECIDES_FIGHTS.search(words):
        return GREAT
    if _DOES_HARM.search(words) or (acts and what[:1].isupper() and not creature.words_for(gap)):
        return GREAT if acts else SOME
    return SOME if acts or kind == "feature" else SLIGHT


def _unrecorded(character: Creature) -> dict[str, float]:
    """A class and a level give a record nothing, though its player has it all."""
    c, level = character, character.level or 1
    if _CASTERS.search(folded(c.class_ or "")):
        level -= c.edition == "old-school" and "cleric" in folded(c.class_ or "")  # who has none at first
        return {} if c.spells or c.innate_spells or c.actions else {"no spells on its record": min(0.6, 0.15 * level)}
    riders = any(attack.riders for attack in c.attacks)
    if c.features or c.actions or riders or any(trait in CLASS_FEATURES for trait in c.traits):
        return {}
    return {"no class features on its record": min(0.5, level * _FEATURES_A_LEVEL[c.base_edition])}


def _stops_acting(name: str, creature: Creature) -> bool:
    condition = bundled_condition(name) if name in CONDITIONS else creature.own_conditions.get(name)
    return bool(condition and {"overcome", "no actions"} & set(condition.under(creature.base_edition).flags))


def _is_never_taken(action: Action, creature: Creature) -> bool:
    """Tactics see no worth in a cure, unless it lets someone act again."""
    if action.cost == "legendary" and not creature.legendary_actions:
        return True
    if action.worth or not action.cures or any(_stops_acting(name, creature) for name in action.cures):
        return action.worth == NEVER
    return not (action.model_copy(update={"cures": ()}).does_something or action.attacks or action.do)


def _actions_never_used(creature: Creature) -> list[str]:
    traits = (bundled_trait(name, creature.edition) for name in traits_in(creature.traits, creature.edition))
    actions = (*creature.actions, *(action for trait in traits for action in trait.actions))
    return [action.name for action in actions if _is_never_taken(action, creature)]


def _spells_modelled(creature: Creature) -> dict[str, bool]:
    """Each with whether tactics ever cast it."""
    pages = (spell_named(name, creature.edition) for name in (*creature.spells, *creature.innate_spells))
    return {spell.name: spell.is_cast_by_tactics for spell in pages if spell and not spell.by_hand}


def never_used(creature: Creature) -> list[str]:
    """The actions and spells that are modelled, but that tactics never choose."""
    return [*_actions_never_used(creature), *(name for name, cast in _spells_modelled(creature).items() if not cast)]


def never_used_by(creatures: Iterable[Creature]) -> dict[str, list[str]]:
    return {each.name: names for each in {id(each): each for each in creatures}.values() if (names := never_used(each))}


def never_used_text(by_creature: Mapping[str, Sequence[str]]) -> str:
    named = _some([f"{name} ({_some(what, ', ')})" for name, what in by_creature.items()], "; ")
    return f"Tactics never use: {named}." * bool(named)


def weights_of(creature: Creature) -> dict[str, float]:
    """What is left out of it, each with its share of the creature's strength."""
    weights = _unrecorded(creature) if creature.class_ else {}
    unknown = 0
    for gap in not_modelled(creature):
        if not gap.startswith("spell: "):
            weights[bare_name(gap.partition(": ")[2] or gap)] = _weight(creature, gap)
        elif "(" not in gap or re.search(r"\((did you mean|no slot|\d)", gap):
            unknown += 1
    weights |= dict.fromkeys(_actions_never_used(creature), SOME / 2)
    known = sum((spells := _spells_modelled(creature)).values())
    if missing := unknown + len(spells) - known:
        # A caster has only so many turns, so each spell that it can still cast makes the rest matter less.
        lost = (unknown + missing) / 2  # one that tactics never cast suits only some fights, so it counts half
        reliance = 0.7 if creature.slots else 0.35
        weights[counted(missing, "spell")] = reliance * lost / (lost + 2 * known + 3)
    if max(weights.values(), default=0) >= SOME and not (attacks_of(creature) or creature.actions or creature.spells):
        weights[max(weights, key=weights.__getitem__)] = 1
    return {name: weights[name] for name in sorted(weights, key=lambda name: -weights[name]) if weights[name]}


def share_left_out(creature: Creature) -> float:
    """Slight things do not add up to much, however many a stat block lists."""
    weights = weights_of(creature).values()
    slight = min(SOME / 2, sum(weight for weight in weights if weight <= SLIGHT))
    return 1 - (1 - slight) * prod(1 - weight for weight in weights if weight > SLIGHT)


def _some(names: Sequence[str], by: str) -> str:
    return by.join(names[:MOST_NAMED]) + f"{by}and {len(names) - MOST_NAMED} more" * (len(names) > MOST_NAMED)


def understated(first: Sequence[Creature], second: Sequence[Creature]) -> list[Understated]:
    """The sides of which much is left out. Each creature counts by its hit points."""
    is_party = all(each.is_character for each in first) and not all(each.is_character for each in second)
    owners = ("the party's", "the foes'") if is_party else ("the first side's", "the second side's")
    found = []
    for number, side in enumerate((first, second)):
        counts, whole = Counter(map(id, side)), sum(each.hp for each in side)
        kinds = {id(each): each for each in side}.values()
        shares = [(share_left_out(each), counts[id(each)] * each.hp / whole, each) for each in kinds]
        if (share := sum(own * part for own, part, _ in shares)) >= MUCH:
            missing = {
                each.name: [name for name, weight in weights_of(each).items() if weight > SLIGHT]
                for own, _, each in sorted(shares, key=lambda each: -each[0] * each[1])
                if own >= SOME
            }
            named = _some([f"{name} ({_some(what, ', ')})" for name, what in missing.items()], "; ")
            text = f"This leaves out much of {owners[number]} strength, so they will do better in play: {named}."
            found.append(Understated(number, round(share, 2), missing, text))
    return found
