"""The `[weapon_class]` table of a creature's file, and an attack's `weapon_class`."""

from collections.abc import Iterator, Mapping
from typing import Any, ClassVar

from buckler.creatures import Creature
from buckler.creatures.overrules import Overrules
from buckler.schema import Bonus
from buckler.systems.weapon_class.classes import ATTACK_KEY, IN_WORDS, ArmorClass, WeaponClass, weapon_class_of


class WeaponClassOverrules(Overrules):
    table = "weapon_class"
    attack_keys: ClassVar[Mapping[str, Any]] = {ATTACK_KEY: WeaponClass}

    armor: ArmorClass | None = None
    defensive_bonus: Bonus | None = None
    attack_bonus: Bonus | None = None

    def inferred(self, creature: Creature) -> Iterator[tuple[str, str]]:
        for attack in creature.attacks:
            if getattr(attack, ATTACK_KEY) is None:
                name, why = weapon_class_of(attack)
                yield f"{attack.name}, {ATTACK_KEY}", f"{name} ({IN_WORDS[name]}), {why}"
