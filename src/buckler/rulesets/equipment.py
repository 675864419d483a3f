"""The suits and weapons that a house rule defines, and a creature once it has them."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Annotated, Any

from pydantic import Field
from pydantic.fields import FieldInfo

from buckler.creatures import Attack, Creature
from buckler.creatures.derived import attack_bonus
from buckler.creatures.gear import WEAPON_DICE, Armor
from buckler.creatures.overrules import WithSystemKeys
from buckler.creatures.terms import DamageType, Quality
from buckler.dice import Dice, parse_dice
from buckler.features.labels import base_weapon, suit_label, weapon_family, weapon_label
from buckler.schema import COMMAS, NUMBER, Bonus, Count, Record, Roll

MOST_TIMES = 6
_USUAL_DICE = {weapon_label(name): dice for name, dice in WEAPON_DICE.items()}


class SuitRule(Record):
    """What is left out stays as it was."""

    bonus: Count | None = None
    max_dex: Count | None = None
    pounds: Count | None = None


class WeaponRule(WithSystemKeys):
    """What is left out stays as it was."""

    damage: Roll | None = None  # in place of its dice; the wielder's modifier stays
    bonus: Bonus = 0  # added to its attack bonus
    damage_type: DamageType | None = None
    ranged: bool | None = None
    touch: bool | None = None
    qualities: Annotated[tuple[Quality, ...], COMMAS] = ()
    crit_range: Annotated[int, Field(ge=2, le=20), NUMBER] | None = None
    crit_multiplier: Annotated[int, Field(ge=1, le=10), NUMBER] | None = None

    @classmethod
    def added_keys(cls) -> Mapping[str, FieldInfo]:
        return Attack.added_keys()


def equipped(creature: Creature, suits: Mapping[str, SuitRule], weapons: Mapping[str, WeaponRule]) -> Creature:
    if weapons:
        known = {weapon_label(name): rule for name, rule in weapons.items()}

        def arm(attack: Attack | str) -> Attack | str:
            return attack if isinstance(attack, str) or attack.spell else _armed(creature, attack, known)

        actions = tuple(each.model_copy(update={"attacks": tuple(map(arm, each.attacks))}) for each in creature.actions)
        creature = creature.model_copy(update={"attacks": tuple(map(arm, creature.attacks)), "actions": actions})
    worn, rules = creature.worn, {suit_label(name): rule for name, rule in suits.items()}
    if worn and (rule := rules.get(worn.name) or rules.get(worn.suit.name)):
        return _wearing(creature, worn, rule)
    return creature


def _armed(creature: Creature, attack: Attack, known: Mapping[str, WeaponRule]) -> Attack:
    fits = (fit(attack.name) for fit in (weapon_label, base_weapon, weapon_family))
    if (rule := next((known[name] for name in fits if name in known), None)) is None:
        return attack
    changes: dict[str, Any] = {key: value for key, value in rule if value is not None}
    changes |= {"bonus": attack_bonus(creature, attack) + rule.bonus, "qualities": attack.qualities + rule.qualities}
    if rule.damage:
        changes["damage"] = sum([rule.damage] * _times_over(attack), Dice(modifier=attack.damage.modifier))
    return attack.model_copy(update=changes)


def _times_over(attack: Attack) -> int:
    """A giant's greataxe rolls a greataxe's dice three times."""
    usual = _USUAL_DICE.get(weapon_label(attack.name)) or _USUAL_DICE.get(base_weapon(attack.name))
    if not (usual and attack.damage.pools):
        return 1
    own, dice = Dice(attack.damage.pools), parse_dice(usual)
    return max(1, min(own.pools[0].count // dice.pools[0].count, round(own.mean / dice.mean), MOST_TIMES))


def _wearing(creature: Creature, worn: Armor, rule: SuitRule) -> Creature:
    suit, edition = worn.suit, creature.base_edition
    suit = replace(
        suit,
        bonus=suit.bonus if rule.bonus is None else suit.bonus | {edition: rule.bonus},
        max_dex=suit.max_dex if rule.max_dex is None else suit.max_dex | {edition: rule.max_dex},
        pounds=suit.pounds if rule.pounds is None else rule.pounds,
    )
    dressed = creature.model_copy()
    vars(dressed)["refitted"] = replace(worn, suit=suit)  # no field, since no file may state it
    return dressed.model_copy(update={"ac": creature.ac + dressed.gear_ac - creature.gear_ac})
