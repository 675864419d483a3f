"""Named spells, turned into a caster's actions and features with its own numbers."""

from collections.abc import Iterator, Sequence
from string import Template
from typing import Any, TypeVar

from buckler import limits
from buckler.creatures.actions import ANY_FORM, Action, Counter, Feature, Operation
from buckler.creatures.definitions import bundled_trait, traits_in
from buckler.creatures.derived import attack_bonus, proficiency_of, rank_of
from buckler.creatures.doubts import doubts_of
from buckler.creatures.model import Creature
from buckler.creatures.spellbooks import (
    NEVER,
    ORDINALS,
    Repeats,
    Spell,
    by_hand,
    has_no_effect,
    key_of_spell,
    near_miss,
    spell_named,
    stated_level,
)
from buckler.dice import parse_dice
from buckler.schema import Record
from buckler.words import bare_name, folded

_CASTING_ABILITIES = {
    "wizard": "intelligence", "cleric": "wisdom", "druid": "wisdom", "ranger": "wisdom",
    "bard": "charisma", "paladin": "charisma", "sorcerer": "charisma", "warlock": "charisma",
}  # fmt: skip

Part = TypeVar("Part", bound=Record)


def spell_actions(creature: Creature) -> list[Action]:
    """An action for each way in which it can cast each of its spells."""
    actions: dict[str, Action] = {}
    for written, spell, uses in _listed(creature):
        if spell is None or not (spell.action or spell.attack):
            continue
        level = _level_for(creature, spell)
        if uses is None:
            for slot in _slots_for(creature, spell):
                name = spell.name if slot == level else f"{spell.name} ({ORDINALS[slot]})"
                actions |= _castings(creature, spell, slot, name, slot=slot, family=spell.name)
        else:
            name = f"{spell.name} (innate)" if spell.name in actions else spell.name
            level = max(level, stated_level(written) or 0)
            castings = _castings(creature, spell, level, name, uses=uses, spell_level=level)
            actions |= _on_itself(castings) if "self only" in folded(written) else castings
    return list(actions.values())


def _on_itself(castings: dict[str, Action]) -> dict[str, Action]:
    kept = {name: each for name, each in castings.items() if each.aim != "others"}
    return {name: each.model_copy(update={"aim": "self", "targets": 1}) for name, each in kept.items()}


def spell_features(creature: Creature) -> list[Feature]:
    """Those of its spells that are cast in answer to something. An innate one spends a counter of its name."""
    features = []
    for written, spell, uses in sorted(_listed(creature), key=lambda each: each[2] is None):  # slots come last
        for page in spell.feature if spell else ():
            assert spell
            level = _level_for(creature, spell)
            slot = "slot" if uses is None else max(level, stated_level(written) or 0)
            feature = Feature.read(_filled(page, **_figures(creature, level), slot=slot))
            prices = (*feature.spend, *[f"slot {level}" if uses is None else spell.name] * (uses != 0))
            features.append(feature.model_copy(update={"name": spell.name, "spend": prices, "spell": True}))
    return features


def spell_counters(creature: Creature) -> list[Counter]:
    listed = ((spell, uses) for _, spell, uses in _listed(creature) if spell and spell.feature and uses)
    return [Counter(name=spell.name, most=str(uses)) for spell, uses in listed]


def knowing_only(creature: Creature, among: Sequence[str]) -> Creature:
    """With none named, it keeps those cast with slots. One that is named and on neither list is cast at will."""
    if not among:
        return creature.model_copy(update={"innate_spells": {}})
    slotted = set(map(key_of_spell, creature.spells))
    listed = {key_of_spell(name): (name, uses) for name, uses in creature.innate_spells.items()}
    own = {name: listed.get(key_of_spell(name), (name, 0)) for name in among if key_of_spell(name) not in slotted}
    innate = {name if stated_level(name) else written: uses for name, (written, uses) in own.items()}
    return creature.model_copy(update={"spells": [name for name in among if name not in own], "innate_spells": innate})


def not_modelled(creature: Creature) -> list[str]:
    """Everything on its record that a fight leaves out, unknown spells included, after any doubts about it."""
    return [*dict.fromkeys(f"in doubt: {doubt}" for doubt in doubts_of(creature)), *gaps_in(creature)]


def gaps_in(creature: Creature) -> list[str]:
    """What is not modelled, without the doubts."""
    names = [*(each.name or "" for each in creature.features), *(each.name for each in creature.actions)]
    own = set(map(folded, names)) if creature.class_ else ()
    missing = [each for each in creature.not_modelled if folded(each.partition(": ")[2]) not in own]  # not filled in
    for name in traits_in(creature.traits, creature.edition):
        trait = bundled_trait(name, creature.edition)
        if any(action.form == ANY_FORM for action in trait.actions) and not creature.forms:
            missing.append(f"feature: {name} (it has no form to take)")
        elif trait.left_out:
            missing.append(f"feature: {name} ({trait.left_out})")
    casters = [creature, *(knowing_only(creature, action.among) for action in creature.actions if action.among)]
    for written, spell, uses in (each for caster in casters for each in _listed(caster)):
        if spell is None or (spell.by_hand and not spell.left_out):
            if not has_no_effect(written, creature.edition):
                near = None if spell_named(written, creature.edition) else near_miss(written, creature.edition)
                missing.append(f"spell: {bare_name(written)}" + f" (did you mean {near!r}?)" * bool(near))
        elif uses is None and not _slots_for(creature, spell):
            missing.append(f"spell: {spell.name} (no slot of {ORDINALS[_level_for(creature, spell)]} level or higher)")
        elif spell.parts_left_out:
            missing.append(f"spell: {spell.name} ({spell.parts_left_out})")
    return list(dict.fromkeys(missing))


def _listed(creature: Creature) -> Iterator[tuple[str, Spell | None, int | None]]:
    """Each spell as written, its page, and its uses a day if it is innate.

    One that is unknown can be cast by hand, if its price is known.
    """
    for written, uses in [*((name, None) for name in creature.spells), *creature.innate_spells.items()]:
        spell, level = spell_named(written, creature.edition), stated_level(written)
        if spell is None and (uses or level is not None) and not has_no_effect(written, creature.edition):
            spell = by_hand(written, level or 0)
        yield written, spell, uses


def _level_for(creature: Creature, spell: Spell) -> int:
    return next((n for name, n in spell.class_levels.items() if name in folded(creature.class_ or "")), spell.level)


def _slots_for(creature: Creature, spell: Spell) -> list[int]:
    """The slot levels at which it is worth telling castings apart. A cantrip's is 0."""
    level = _level_for(creature, spell)
    if level == 0:
        return [0]
    held = [slot for slot, count in enumerate(creature.slots, 1) if count and slot >= level]
    return held if spell.upcast or "${slot}" in str(spell.action) or not held else [level]


def _caster_level(creature: Creature) -> int:
    if creature.caster_level is not None:
        return creature.caster_level
    by_challenge = creature.base_edition == "5e" and not creature.is_character
    return int(creature.challenge if by_challenge and creature.challenge is not None else rank_of(creature))


def _base_dc(creature: Creature) -> int:
    return 8 + proficiency_of(creature) if creature.base_edition == "5e" else 10


def _modifier(creature: Creature) -> int:
    """As given, or as its DC or attack bonus implies, or from its class's ability, or from its best."""
    if creature.spell_modifier is not None:
        return creature.spell_modifier
    if creature.spell_dc is not None:
        return creature.spell_dc - _base_dc(creature)
    if creature.spell_attack is not None and creature.base_edition == "5e":
        return creature.spell_attack - proficiency_of(creature)
    abilities = [ability for name, ability in _CASTING_ABILITIES.items() if name in folded(creature.class_ or "")]
    return creature.modifier(max(getattr(creature, ability) for ability in abilities or _CASTING_ABILITIES.values()))


def _dc(creature: Creature, level: int) -> int | None:
    if creature.edition == "old-school":
        return None  # the target rolls against a number of its own
    dc = _base_dc(creature) + _modifier(creature) if creature.spell_dc is None else creature.spell_dc
    return min(max(0, dc + level * (creature.edition == "3.5")), limits.BONUS)  # the table stores it as written


def _figures(creature: Creature, level: int) -> dict[str, int]:
    modifier = _modifier(creature)
    attack = proficiency_of(creature) + modifier if creature.spell_attack is None else creature.spell_attack
    return {"level": _caster_level(creature), "dc": _dc(creature, level) or 0, "modifier": modifier, "attack": attack}


def _ways(spell: Spell) -> dict[str, Spell]:
    """A page for each way to cast it, by what its name then ends with."""
    if spell.choices:
        parts = {"action": spell.action, "attack": spell.attack}
        return {f" ({each})": spell.model_copy(update=_filled(parts, choice=each)) for each in spell.choices}
    return {"": spell} | {f" ({way})": spell.model_copy(update={"action": to}) for way, to in spell.other_ways.items()}


def _castings(creature: Creature, spell: Spell, level: int, name: str, **spending: str | int) -> dict[str, Action]:
    found: dict[str, Action] = {}
    for way, page in _ways(spell).items():
        keys = spending | ({"family": spell.name + way} if way else {})
        keys |= {"shares": next(iter(found))} if found and spending.get("uses") else {}
        cast = _cast(creature, page, level, name + way, **keys)
        found |= {each.name: each for each in (_repeating(cast, page, page.repeats) if page.repeats else [cast])}
    return found


def _repeating(cast: Action, spell: Spell, repeats: Repeats) -> list[Action]:
    """The casting, which tactics value for what follows, and an action that does it again with no slot."""
    effect = cast.name.replace(" (", ", ").replace(")", "")  # `has` would take any slot's for one in brackets
    timed = {"name": effect, "rounds": repeats.rounds, "until": "start of target's turn", "quiet": True}
    free = {
        "slot": 0,
        "spell_level": 0,
        "uses": 0,
        "shares": None,
        "family": None,
        "concentration": False,
        "cost": repeats.cost,
    }
    again = cast.model_copy(update=free | {"name": f"{cast.name} {repeats.word}", "during": effect})
    times = 1 if repeats.area else 2 if repeats.cost == "action" else 3
    worth = f"({repeats.readied})" if repeats.readied else f"({cast.worth or 'usual'}) * {times}"
    if repeats.area:
        again = again.model_copy(update={"worth": NEVER})
    if repeats.readied:
        kept = ("name", "cost", "slot", "spell_level", "uses", "shares", "family", "spell", "dc", "concentration")
        cast = Action.model_construct(aim="self", **{key: getattr(cast, key) for key in kept})
    higher = [f"{spell.name}, {slot}" for slot in ORDINALS[spell.level + 1 :] if spell.upcast]
    under_way = [effect] if cast.concentration else dict.fromkeys([effect, spell.name, *higher])
    worth = "0 if " + " or ".join(f'has("{each}")' for each in under_way) + f" else {worth}"
    first = (Operation.read(timed), *cast.first)
    if cast.cost != repeats.cost and again.worth != NEVER and not repeats.readied:  # the casting was this turn's
        fresh = f"fresh {spell.name}"
        first = (Operation.read({"name": fresh, "quiet": True, "feature": {"on": "turn ends", "do": "end"}}), *first)
        again = again.model_copy(update={"not_during": fresh})
    return [cast.model_copy(update={"first": first, "worth": NEVER if repeats.readied == NEVER else worth}), again]


def _filled(given: Any, **figures: int | str) -> Any:
    if isinstance(given, dict):
        return {key: _filled(each, **figures) for key, each in given.items()}
    if isinstance(given, list | tuple):
        return [_filled(each, **figures) for each in given]
    return Template(given).safe_substitute(figures) if isinstance(given, str) and "$" in given else given


def _cast(creature: Creature, spell: Spell, level: int, name: str, **spending: str | int) -> Action:
    """The spell as this creature casts it at this spell level."""
    figures = _figures(creature, level)
    action, attack, passing = _filled([spell.action, spell.attack, spell.while_cast], **figures, slot=level)
    action |= spending | {"name": spell.name, "spell": True, "cantrip": not spell.level}
    if passing:
        passing.append({"on": "after action", "do": "end"})
        action["first"] = {"name": f"casting {spell.name}", "feature": passing, "quiet": True}
    gains = [spell.upcast] * ((level - _level_for(creature, spell)) // spell.upcast_every)
    for growth in spell.grows:
        gains += [growth.adds] * len(range(growth.first, min(figures["level"], growth.last) + 1, growth.every))
    if spell.modifier_on:
        gains.append({spell.modifier_on: str(figures["modifier"])})
    for key, more in (pair for gain in gains for pair in gain.items()):
        table = attack if key in attack else action
        so_far = table.get(key, 0)
        table[key] = str(parse_dice(str(so_far)) + parse_dice(more)) if isinstance(more, str) else so_far + more

    # The caster's own numbers go in unchecked: the limits are for what people write.
    dc = _dc(creature, level)
    if attack:
        action["attacks"] = [{"name": spell.name, "spell": True, "cantrip": not spell.level} | attack]
    cast = _with_dc(Action.read(action, creature.name), dc).model_copy(update={"name": name})
    if not attack:
        return cast
    (made,) = cast.attacks
    bonus = figures["attack"] if creature.base_edition == "5e" and made.bonus is None else attack_bonus(creature, made)
    return cast.model_copy(update={"attacks": (_with_dc(made, dc).model_copy(update={"bonus": bonus}),)})


def _with_dc(part: Part, dc: int | None) -> Part:
    """A copy in which every save that states no DC, its riders' too, has this one."""
    riders = {"riders": tuple(_with_dc(rider, dc) for rider in part.riders)} if hasattr(part, "riders") else {}
    needs = isinstance(part, Action) or (getattr(part, "save", None) and getattr(part, "dc", None) is None)
    return part.model_copy(update=riders | ({"dc": dc} if needs else {}))
