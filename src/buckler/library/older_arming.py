"""A 3.5 or B/X character's attacks, from its weapons, scores and feats."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from buckler.creatures import Attack, Creature
from buckler.creatures.derived import attack_bonus, base_attack_of
from buckler.creatures.gear import hands_for
from buckler.errors import BucklerError
from buckler.library.arming import UNARMED, Held
from buckler.library.older_classes import OlderGain, OlderOptions
from buckler.library.progression import Grip, up_to

MOST_SWINGS = 4


def grip_of(held: Sequence[Held], shield: bool, options: OlderOptions) -> Grip:
    """The first weapon is in hand. So is the second, if there is a rule for that and a hand for it."""
    main, *others = (each.kind for each in held)
    if shield and main in options.two_handed:
        raise BucklerError(f"a {main} takes both hands. Leave out the shield, or choose another weapon.")
    if options.weapons[main].ranged:
        return "ranged"
    pair = [each for each in (main, *others[:1]) if not (options.weapons[each].ranged or each in options.two_handed)]
    if len(pair) == 2 and options.two_weapons and not shield and UNARMED not in pair:
        return "two weapons"
    return "one hand" if shield or main in (UNARMED, *options.finesse) else "two hands"


@dataclass(frozen=True)
class OlderArms:
    bearer: Creature  # with no attacks yet
    options: OlderOptions
    gains: Sequence[OlderGain]
    held: Sequence[Held]
    masterwork: int

    def keys(self, grip: Grip) -> dict[str, Any]:
        """Those of a creature's record."""
        main, *others = self.held
        lost, off_hand = 0, list[dict[str, Any]]()
        if grip == "two weapons":
            second = others.pop(0)
            lost, off_lost = self.options.two_weapons["heavy" if hands_for(second.kind) else "light"]
            lost -= sum(gain.two_weapon_relief[0] for gain in self.gains)
            off_lost -= sum(gain.two_weapon_relief[1] for gain in self.gains)
            swings = 1 + sum(gain.off_hand_attacks for gain in self.gains)
            off_hand = self._swings(second, "off hand", off_lost, swings)
        attacks = [*self._swings(main, grip, lost), *off_hand]
        actions = []
        for other in dict.fromkeys(each for each in others if each != main):
            both = other.kind in self.options.two_handed and not self.options.weapons[other.kind].ranged
            first, *later = self._swings(other, "two hands" if both else "one hand", 0)
            attacks.append(first | {"count": 0})
            actions += [{"name": f"{other.name} x{1 + len(later)}", "attacks": [first["name"], *later]}] * bool(later)
        return {"attack": attacks, "action": actions}

    def _swings(self, held: Held, grip: str, lost: int, count: int = 0) -> list[dict[str, Any]]:
        every = self.options.swing_every * (not self.options.weapons[held.kind].slow)
        count = count or (min(MOST_SWINGS, 1 + max(0, base_attack_of(self.bearer) - 1) // every) if every else 1)
        return [self._attack(held, grip, lost + every * swing) for swing in range(count)]

    def _attack(self, held: Held, grip: str, lost: int) -> dict[str, Any]:
        bearer, options, weapon, level = self.bearer, self.options, self.options.weapons[held.kind], self.bearer.level
        trained = self.gains if held.kind == self.held[0].kind else ()
        fists = self.gains if held.kind == UNARMED else ()
        dice = [weapon.dice, *(each for gain in fists for each in up_to(gain.fist_dice, level or 1))][-1]
        dice = options.small_dice.get(dice, dice) if bearer.size == "small" else dice
        strength = bearer.modifier(bearer.strength) * weapon.strength
        share = next((percent for how, percent in options.strength_percent.items() if how == grip), 100)
        strength = strength * share // 100 if strength > 0 else strength  # a penalty counts whole
        deft = any(gain.finesse for gain in self.gains) and held.kind in options.finesse
        unusual = share != 100 and not (grip == "two hands" and hands_for(held.kind) == 2)
        record = {
            "name": held.name + f" ({grip})" * unusual,
            "adjustment": sum(gain.to_hit for gain in trained) - lost,
            "damage": f"{dice}{strength + held.magic + sum(gain.damage for gain in trained):+}",
            "damage_type": weapon.damage_type,
            "ability": "dex" if weapon.ranged or (deft and bearer.dexterity > bearer.strength) else "str",
            "ranged": weapon.ranged,
            "magic": held.magic,
            "qualities": [each for gain in fists for some in up_to(gain.fist_qualities, level or 1) for each in some],
            "crit_range": 21 - weapon.threat * max([1, *(gain.threat_times for gain in trained)]),
            "crit_multiplier": weapon.times,
        }
        fine = self.masterwork * (not held.magic and held.kind != UNARMED)
        return record | {"bonus": attack_bonus(bearer, Attack.read(record)) + fine}
