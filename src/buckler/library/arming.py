"""A built character's attacks, from its weapons, scores and features."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from buckler.creatures.gear import MISSILES, WEAPON_DICE, weapon_named
from buckler.dice import parse_dice
from buckler.errors import BucklerError, did_you_mean, quoted
from buckler.library.progression import Gain, Grip, Options, up_to
from buckler.words import folded

UNARMED = "unarmed strike"


class Held(NamedTuple):
    kind: str
    magic: int = 0

    @property
    def name(self) -> str:
        return f"+{self.magic} " * bool(self.magic) + self.kind


def read_weapon(text: str, known: Iterable[str] = (*WEAPON_DICE, UNARMED)) -> Held:
    """`longsword`, `+1 Long Sword` or `dagger +2`."""
    magic, name = re.search(r"\+\s*([0-9])\b", text), folded(re.sub(r"\+\s*[0-9]\b", " ", text))
    kinds = {folded(kind).replace(" ", ""): kind for kind in known}
    if name.replace(" ", "") not in kinds:
        raise BucklerError(f"{quoted(text)} is not a known weapon.{did_you_mean(name, kinds.values())}")
    return Held(kinds[name.replace(" ", "")], int(magic[1]) if magic else 0)


def _is_ranged(held: Held) -> bool:
    return bool((weapon := weapon_named(held.kind)) and weapon.kind in MISSILES)


def grip_of(weapons: Sequence[Held], shield: bool, options: Options) -> Grip:
    """The first weapon is in hand, and so is the second if both are light."""
    main = weapons[0]
    if shield and main.kind in options.two_handed:
        raise BucklerError(f"a {main.kind} takes both hands. Leave out the shield, or choose another weapon.")
    if _is_ranged(main):
        return "ranged"
    if not shield and len(weapons) > 1 and all(each.kind in options.light for each in weapons[:2]):
        return "two weapons"
    return "two hands" if not shield and main.kind in (*options.two_handed, *options.versatile) else "one hand"


def masteries_of(kinds: Sequence[str], gains: Sequence[Gain], level: int, options: Options) -> dict[str, str]:
    """Those of the first weapons that have one, for as many kinds as it has mastered."""
    most = max((count for gain in gains for count in up_to(gain.masteries, level)), default=0)
    swapped = {old: new for gain in gains for old, new in gain.masteries_swapped.items()}
    found = {
        kind: swapped.get(name, name) for kind in kinds for name, some in options.masteries.items() if kind in some
    }
    return dict(list(found.items())[:most])


def joins_routine(masteries: Iterable[str | None], options: Options) -> bool:
    """Whether the second of two weapons with these takes no bonus action."""
    return any(options.gains[each].off_hand_in_routine for each in masteries if each in options.gains)


def off_hand_action(attack: str) -> dict[str, Any]:
    return {"name": "off-hand attack", "cost": "bonus", "attacks": [attack], "spend": "attack action"}


@dataclass(frozen=True)
class Arms:
    options: Options
    gains: Sequence[Gain]
    level: int
    proficiency: int
    modifiers: Mapping[str, int]
    grip: Grip
    unencumbered: bool  # by armor or a shield
    masteries: Mapping[str, str]  # by weapon

    @property
    def fist_die(self) -> int:
        dice = (die for gain in self.gains for die in up_to(gain.fist_die, self.level))
        return max(dice, default=0) * self.unencumbered

    def keys(self, weapons: Sequence[Held]) -> dict[str, Any]:
        """Those of a creature's record."""
        paired = self.grip == "two weapons"
        attacks = [self._attack(weapons[0], self.grip) | {"count": self._count(weapons[0])}]
        actions: list[dict[str, Any]] = []
        if paired:
            off_hand = self._attack(weapons[1], self.grip, any(gain.off_hand_modifier for gain in self.gains))
            attacks.append(off_hand | {"name": f"{weapons[1].name} (off hand)"})
            name = attacks[-1]["name"]
            if joins_routine((self.masteries.get(each.kind) for each in weapons[:2]), self.options):
                attacks[-1]["count"] = 1
            else:
                actions.append(off_hand_action(str(name)))
        for held in dict.fromkeys([*weapons[1 + paired :], *[Held(UNARMED)] * bool(self.fist_die)]):
            if held != weapons[0]:
                attacks.append(self._attack(held, grip_of([held], False, self.options), thrown=True))
                if (count := self._count(held)) > 1:
                    actions.append({"name": f"{held.name} x{count}", "attacks": [held.name] * count})
        return {"attack": attacks, "action": actions}

    def _count(self, held: Held) -> int:
        return 1 if held.kind in self.options.loading else max(gain.attacks for gain in self.gains)

    def _attack(self, held: Held, grip: Grip, modified: bool = True, thrown: bool = False) -> dict[str, Any]:
        options, unarmed = self.options, held.kind == UNARMED
        thrown &= held.kind in options.thrown
        dice = parse_dice((WEAPON_DICE | options.dice).get(held.kind, "1"))
        like_fists = self.fist_die and dice.highest <= options.like_fists and grip != "ranged"
        if grip == "two hands" and held.kind in options.versatile:
            dice = parse_dice(f"1d{options.versatile[held.kind]}")
        if like_fists and self.fist_die > dice.highest:
            dice = parse_dice(f"1d{self.fist_die}")
        either = like_fists or held.kind in options.finesse
        nimble = self.modifiers["dex"] > self.modifiers["str"] if either else grip == "ranged"
        modifier = self.modifiers["dex" if nimble else "str"]
        if grip != "ranged" and not unarmed:
            modifier = max([modifier, *(self.modifiers[gain.wields_by] for gain in self.gains if gain.wields_by)])
        styled = sum(gain.damage for gain in self.gains if gain.suits == grip) * (not (unarmed or thrown))
        magical = any(gain.magic_fists if unarmed else gain.magic_weapons and grip != "ranged" for gain in self.gains)
        return {
            "name": held.name,
            "count": 0,
            "bonus": self.proficiency + modifier + held.magic,
            "damage": f"{dice}{(modifier if modified else min(0, modifier)) + held.magic + styled:+}",
            "damage_type": next((gain.fist_type for gain in self.gains if gain.fist_type and unarmed), None),
            "mastery": self.masteries.get(held.kind),
            "ability": "dex" if nimble else "str",
            "ranged": thrown or grip == "ranged",
            "magic": held.magic,
            "qualities": ["magic"] * magical,
            "crit_range": min(gain.crit_range for gain in self.gains),
        }
