"""A creature under weapon class against armor class."""

import re
from typing import Any

from buckler.core.flags import condition_bits
from buckler.creatures import Action, Attack, Creature, Effect, Rider
from buckler.creatures.derived import ability_bonus, armor_parts, attack_bonus, attacks_of
from buckler.creatures.model import UNARMORED_SUM
from buckler.creatures.old_school import at_level, attack_column, whole_hit_dice
from buckler.systems.system import Line
from buckler.systems.weapon_class.classes import ARMOR_CLASSES, IN_WORDS, ArmorClassName, class_of_suit, weapon_class_of
from buckler.systems.weapon_class.overrules import WeaponClassOverrules
from buckler.systems.weapon_class.rules import ArmorStats, TableRules, WeaponRow
from buckler.systems.weapon_class.settings import WeaponClassSettings
from buckler.words import folded

_HIDES: list[tuple[ArmorClassName, str, str]] = [
    ("plate", "a dragon", "dragon|wyvern|drake|wyrm"),
    (
        "plate",
        "an insect or the like",
        "insect|vermin|beetle|ant|scorpion|spider|centipede|crab|wasp|bee|ankheg|mantis",
    ),
    ("chain", "a reptile", "reptil.*|lizard.*|snake|serpent|crocodile|basilisk|hydra|naga|.*saurus|troglodyte|turtle"),
    ("leather", "a mammal", "beast|animal|giant|humanoid|ogre|troll|wolf|bear|ape|boar|lion|tiger|horse|rat|dog|hound"),
]


def rules(settings: WeaponClassSettings) -> TableRules:
    return TableRules(settings.naturals, settings.criticals, condition_bits("down", *settings.no_guard))


def monster_bonus(creature: Creature, armor: ArmorClassName, settings: WeaponClassSettings) -> int:
    return settings.base_ac[armor] - (UNARMORED_SUM - creature.ac)


def armor_class_of(creature: Creature, settings: WeaponClassSettings) -> tuple[ArmorClassName, str]:
    """Its column in the table, and why."""
    if given := WeaponClassOverrules.of(creature).armor:
        return given, "as given"
    if creature.worn:
        return class_of_suit(creature.worn.suit), f"it wears {creature.worn.suit.name}"
    natural = armor_parts(creature).natural
    if creature.is_character or not natural:
        return "none", "no armor or hide"
    fitting: ArmorClassName = next(
        (armor for armor in ARMOR_CLASSES if settings.base_ac["none"] - settings.base_ac[armor] <= natural), "none"
    )
    words = folded(f"{creature.name} {creature.type or ''}")
    for armor, kind, pattern in _HIDES:
        if re.search(rf"\b({pattern})s?\b", words):
            if settings.hide == "no penalty" and monster_bonus(creature, armor, settings) < 0:
                return _without_penalty(creature, settings), f"{kind}, but {armor} would give it a penalty"
            return armor, f"the hide of {kind}"
    return fitting, f"the heaviest that {natural:+} natural armor matches"


def _without_penalty(creature: Creature, settings: WeaponClassSettings) -> ArmorClassName:
    return next((armor for armor in ARMOR_CLASSES if monster_bonus(creature, armor, settings) >= 0), "none")


def stats_for(creature: Creature, settings: WeaponClassSettings) -> ArmorStats:
    armor, _ = armor_class_of(creature, settings)
    parts, dex = armor_parts(creature), creature.modifier(creature.dexterity)
    if (own := WeaponClassOverrules.of(creature)).defensive_bonus is not None:
        bonus = own.defensive_bonus
    elif creature.is_character and (creature.worn or not own.armor):
        bonus = parts.shield + dex + parts.magic + parts.natural + parts.other + creature.cover
    else:
        bonus = monster_bonus(creature, armor, settings) + creature.cover
    touch = bonus - creature.shield - dex - parts.other - creature.cover
    return ArmorStats(ARMOR_CLASSES.index(armor), bonus, creature.shield + max(0, dex), creature.shield, touch)


def _attack_bonus(creature: Creature, attack: Attack, settings: WeaponClassSettings) -> tuple[int, str]:
    if (given := WeaponClassOverrules.of(creature).attack_bonus) is not None:
        return given, "as given"
    adjusted = f", {attack.adjustment:+} adjustment" * bool(attack.adjustment)
    if creature.is_character:
        column, level = attack_column(creature.class_), creature.level or 1
        trained = at_level(getattr(settings, settings.levels)[column], level)
        ability = ability_bonus(creature, attack)
        why = f"{trained:+} {column} {level}, {ability:+} ability" + (f", {attack.magic:+} magic" * bool(attack.magic))
        return trained + ability + attack.magic + attack.adjustment, why + adjusted
    if creature.hit_dice is None:
        return attack_bonus(creature, attack), "its ordinary bonus, for want of a level or Hit Dice"
    dice = whole_hit_dice(creature.hit_dice, creature.hit_dice_plus)
    dice += dice > 0 and settings.plus_counts_higher and creature.hit_dice_plus > 0
    plus = f"{creature.hit_dice_plus:+}" if creature.hit_dice_plus else ""
    bonus = min(dice, settings.max_monster_bonus) + attack.magic + attack.adjustment
    return bonus, f"{creature.hit_dice:g}{plus} Hit Dice{adjusted}"


def weapon(creature: Creature, attack: Attack, settings: WeaponClassSettings) -> WeaponRow:
    name, _ = weapon_class_of(attack)
    targets = tuple(settings.targets[name][armor] for armor in ARMOR_CLASSES)
    return WeaponRow(IN_WORDS[name], _attack_bonus(creature, attack, settings)[0], targets)


def adapt(action: Action, settings: WeaponClassSettings) -> Action:
    """Breath becomes an attack on each target, as from a machine, and a hit stands for the failed save."""
    if not (action.breath and settings.breath_attacks) or action.attacks:
        return action
    effect = {name: getattr(action, name) for name in Effect.model_fields}
    after: dict[str, Any] = effect | {"damage": None, "half": False, "worse": (), "if_saved": (), "needs": ()}
    after |= {"first_save": False} if action.repeat_save else {"save": None, "first_save": True}
    riders = [
        rider
        for rider in (Rider.model_construct(name=action.name, **after), *action.riders)
        if rider.does_something or rider.by_damage
    ]
    attack = Attack.read(
        {"name": action.name, "damage": action.damage or 0, "damage_type": action.damage_type or "force"}
        | {"ranged": True, "weapon_class": "RCII"}
        | {"feature": {"on": "attack", "do": "weapon = false"}}  # nobody catches it, as a monk would an arrow
    ).model_copy(update={"riders": tuple(riders)})  # one more than a file may have
    return action.model_copy(update=dict(Effect()) | {"attacks": (attack,), "riders": (), "needs": action.needs})


def describe(creature: Creature, settings: WeaponClassSettings) -> list[Line]:
    armor, why = armor_class_of(creature, settings)
    bonus = stats_for(creature, settings).defensive_bonus
    if WeaponClassOverrules.of(creature).defensive_bonus is not None:
        reason = "as given"
    elif creature.is_character:
        reason = "shield + DEX + magic + cover"
    else:
        reason = f"{armor}'s AC {settings.base_ac[armor]} - its AC {UNARMORED_SUM - creature.ac}"
        if bonus < 0 and (lighter := _without_penalty(creature, settings)) != armor:
            reason += f"; as {lighter} it would be {monster_bonus(creature, lighter, settings):+}"
    lines = [
        Line("Armor", armor, why, "weapon_class.armor"),
        Line("Defensive bonus", f"{bonus:+}", reason, "weapon_class.defensive_bonus"),
    ]
    breaths = [adapt(action, settings).attacks for action in creature.actions if action.breath and not action.attacks]
    for attack in (*attacks_of(creature), *(attack for attacks in breaths for attack in attacks)):
        (name, kind), (to_hit, trained) = weapon_class_of(attack), _attack_bonus(creature, attack, settings)
        lines.append(
            Line(
                attack.name,
                f"{IN_WORDS[name]} {to_hit:+}, {attack.damage}",
                f"{name}, {kind}; {trained}",
                "attack.weapon_class",
            )
        )
    return lines
