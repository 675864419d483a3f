"""Changes that a sweep makes to a side: any key of the creature format, and a few shorthands."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from buckler import limits
from buckler.creatures import Attack, Creature
from buckler.creatures.derived import attack_bonus, attacks_of, is_missile
from buckler.creatures.gear import WEAPON_DICE, weapon_named
from buckler.creatures.terms import is_trait_of
from buckler.dice import Dice, parse_dice
from buckler.errors import BucklerError, did_you_mean, quoted
from buckler.library.lookup import is_ready_made, ready_made
from buckler.library.names import key_for
from buckler.library.progression import COUNTED, Grip, counted_in, gains_of, options_of
from buckler.systems.study import Study
from buckler.words import folded

USUAL_WEAPONS = ("dagger", "mace", "spear", "longsword", "halberd", "greatsword", "shortbow", "longbow")

# What the other hand does.
STYLES: dict[str, dict[str, str]] = {
    "shield": {},
    "free hand": {"shield": "0"},
    "two-handed": {"shield": "0", "weapon": "greatsword"},
    "second weapon": {"shield": "0"},
}
OFF_HAND = "shortsword"
LIGHT_WEAPON = r"\b(club|dagger|hand ?axe|light hammer|scimitar|short ?sword|sickle)\b"  # in 5e
NO_SECOND_WEAPON = (
    "Old-school games have no rule for a second weapon, so it is only a free hand unless the system has one."
)
TWO_WEAPON_PENALTIES = 4, 8  # 3.5's, to each hand, with a light second weapon and no feat


def edited_side(side: Sequence[Creature], key: str, value: str, study: Study | None = None) -> list[Creature]:
    """`count` is of the kind named last. Any other key changes everyone."""
    if key == "count":
        others = [each for each in side if each is not side[-1]]
        if not value.isdecimal() or not 0 < len(others) + int(value[:9]) <= limits.CREATURES_A_SIDE:
            raise BucklerError(f"count: {quoted(value)} should leave from 1 to {limits.CREATURES_A_SIDE:,} on a side.")
        return others + [side[-1]] * int(value)
    changed = {id(each): edited(each, key, value, study) for each in {id(each): each for each in side}.values()}
    return [changed[id(each)] for each in side]


def edited(creature: Creature, key: str, value: str, study: Study | None = None) -> Creature:
    outer, _, inner = key.partition(".")
    if key == "level" and is_ready_made(creature):
        if found := ready_made(key_for(f"{creature.class_} {value}"), creature.edition):
            return found[0]
        raise BucklerError(f"level: no {creature.class_} can be built at level {quoted(value)}.")
    if key == "weapon":
        return _with_weapon(creature, value)
    if key == "style":
        return _with_style(creature, value, study)
    if key in ("damage", "bonus") or (outer == "attack" and inner):
        return _with_attacks(creature, lambda attack: {inner or key: value})
    if inner:
        table = creature.written().get(outer, {})
        if not isinstance(table, dict):
            raise BucklerError(f"{creature.name}: {outer} has no {quoted(inner)} in it to vary.")
        return creature.edited(**{outer: table | {inner: value}})
    if key in ("armor", "natural_armor") and creature.natural_armor is None and not creature.is_character:
        from buckler.creatures.derived import armor_parts

        # Say what its hide is, so that AC follows the change and the hide is not counted twice or lost.
        creature = creature.edited(natural_armor=armor_parts(creature).natural, ac=creature.ac)
    return creature.edited(**{key: value})


def _with_attacks(creature: Creature, change: Any) -> Creature:
    """Change each attack of its routine. Its other weapons go, or tactics would simply switch to them."""
    old = [attack for attack in attacks_of(creature) if attack.count]
    if not old:
        raise BucklerError(f"{creature.name} has no attack to vary.")
    new = [attack.written() | {"count": attack.count} | change(attack) for attack in old]
    names = {folded(attack.name): record.get("name", attack.name) for attack, record in zip(old, new, strict=True)}
    actions = []
    for action in creature.written().get("action", ()):
        made = action.get("attacks", ())
        if all(folded(entry) in names for entry in made if isinstance(entry, str)):
            actions.append(action | {"attacks": [names[folded(e)] if isinstance(e, str) else e for e in made]})
    return creature.edited(attack=new, action=actions)


def _weapon(attack: Any, text: str) -> dict[str, Any]:
    """`mace`, or `katana 1d10`. The wielder's own modifier stays, unless the dice have one."""
    name, dice = re.fullmatch(r"(.*?)(?: ([0-9]*d[0-9].*))?", text.strip(), re.IGNORECASE).groups()  # type: ignore[union-attr]
    known = {folded(weapon).replace(" ", ""): dice for weapon, dice in WEAPON_DICE.items()}
    dice = dice or known.get(folded(name).replace(" ", ""))
    if not dice:
        hint = did_you_mean(name, WEAPON_DICE)
        raise BucklerError(f'weapon: give the dice of {quoted(name)}, as in "{name[:40]} 1d8".{hint}')
    damage = parse_dice(dice)
    damage = damage if damage.modifier else replace(damage, modifier=attack.damage.modifier)
    kind = weapon_named(name)
    ranged = is_missile(attack.model_copy(update={"name": name, "ranged": False}))
    change = {"name": name, "damage": str(damage), "ranged": ranged, **dict.fromkeys(Attack.added_keys())}
    return change | ({"damage_type": kind.damage_type} if kind else {})


def _with_weapon(creature: Creature, text: str) -> Creature:
    options = options_of(creature.edition) if gains_of(creature) else None

    def swapped(attack: Attack) -> dict[str, Any]:
        change, tables = _weapon(attack, text), options_of("2024").masteries if attack.mastery else {}
        return change | {
            "mastery": next((name for name, some in tables.items() if folded(change["name"]) in some), None)
        }

    if options and creature.attacks:
        new = _weapon(creature.attacks[0], text)
        if new["ranged"] or folded(new["name"]) in options.two_handed:
            creature = _retrained(creature, "ranged" if new["ranged"] else "two hands")
    return _with_attacks(creature, swapped)


def _retrained(creature: Creature, grip: Grip) -> Creature:
    """A fighting style whose damage is in its figures gives way to the one that suits this grip."""
    lost = {name: gain.damage for name, gain in gains_of(creature).items() if gain.damage and gain.suits != grip}
    if not lost:
        return creature
    gained = [name for name, gain in options_of(creature.edition).gains.items() if gain.suits == grip][:1]
    traits = [name for name in gained if is_trait_of(creature.edition, name)]
    figures = ", ".join(name for name in (*counted_in(creature), *gained) if name not in (*lost, *traits))
    less = Dice((), -sum(lost.values()))
    return _with_attacks(creature, lambda attack: {"damage": attack.damage + less}).edited(
        traits=[*creature.traits, *traits], inferred={**creature.inferred, "figures": COUNTED + (figures or "no style")}
    )


def _with_style(creature: Creature, style: str, study: Study | None) -> Creature:
    if (name := {folded(name): name for name in STYLES}.get(folded(style))) is None:
        raise BucklerError(f"style: {quoted(style)} is not known.{did_you_mean(style, STYLES)}")
    own_rule = study.styles.get(name, {}) if study else {}
    shield = {"shield": str(creature.shield or 1 + (creature.base_edition == "5e"))}
    for key, value in (shield | STYLES[name] | own_rule).items():
        creature = edited(creature, key, value)
    if name != "second weapon":
        return creature
    return _retrained(creature, "two weapons") if own_rule else _with_two_weapons(_retrained(creature, "two weapons"))


def _with_two_weapons(creature: Creature) -> Creature:
    """As its edition has it, with a plain shortsword in the off hand."""
    if creature.edition == "old-school":
        return creature.edited(no_effect=[*creature.no_effect, NO_SECOND_WEAPON])
    fifth, (main_penalty, off_penalty) = creature.base_edition == "5e", TWO_WEAPON_PENALTIES

    def in_main_hand(attack: Any) -> dict[str, Any]:
        light = re.search(LIGHT_WEAPON, folded(attack.name))
        swapped = _weapon(attack, OFF_HAND) if is_missile(attack) or (fifth and not light) else {}
        lost = 0 if fifth else main_penalty
        return swapped | {"bonus": attack_bonus(creature, attack) - lost, "adjustment": attack.adjustment - lost}

    armed = _with_attacks(creature, in_main_hand)
    best, strength = max(armed.attacks, key=lambda attack: attack.bonus or 0), creature.modifier(creature.strength)
    bonus, written = (best.bonus or 0) - best.magic, armed.written()
    riders = [rider.written() for rider in best.riders if rider.when not in ("always", "charge")]
    blow = {"name": f"off-hand {OFF_HAND}", "damage_type": "piercing", "rider": riders}
    if fifth:  # a bonus action, which adds the ability's modifier to its damage only if that is a penalty
        modifier = max(strength, creature.modifier(creature.dexterity))
        modifier = modifier if any(gain.off_hand_modifier for gain in gains_of(creature).values()) else min(0, modifier)
        made = blow | {"bonus": bonus, "damage": f"{WEAPON_DICE[OFF_HAND]}{modifier:+}", "crit_range": best.crit_range}
        action = {"name": "second weapon", "cost": "bonus", "attacks": made}
        return armed.edited(action=[*written.get("action", ()), action])
    damage = f"{WEAPON_DICE[OFF_HAND]}{min(strength, strength // 2):+}"
    made = blow | {"bonus": bonus + main_penalty - off_penalty, "damage": damage, "crit_range": 19}
    made["adjustment"] = best.adjustment + main_penalty - off_penalty
    return armed.edited(attack=[*written["attack"], made])
