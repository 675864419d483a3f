"""The points at which a fight hands over to its system."""

from collections.abc import Callable
from dataclasses import dataclass

from buckler.core.actions import Attack
from buckler.core.rolls import weapon_damage
from buckler.core.state import Fight, Fighter


def no_armor(fight: Fight, target: Fighter, amount: int) -> int:
    return amount


def no_soak(fight: Fight, target: Fighter) -> int:
    return 0


def as_usual(fight: Fight, attacker: Fighter, target: Fighter, attack: Attack) -> int:
    return 0


def no_upkeep(fight: Fight) -> None:
    pass


def no_turn_upkeep(fight: Fight, fighter: Fighter) -> None:
    pass


@dataclass(frozen=True)
class Hooks:
    """A system's rule functions. Each is called through the function of the same name below."""

    contest: Callable[[Fight, Fighter, Fighter, Attack, int, int], int]
    damage: Callable[[Fight, Fighter, Fighter, Attack, int, int], int] = weapon_damage
    absorb: Callable[[Fight, Fighter, int], int] = no_armor
    usual_soak: Callable[[Fight, Fighter], int] = no_soak
    usual_share: Callable[[Fight, Fighter, Fighter, Attack], int] = as_usual
    prepare: Callable[[Fight, Fighter], None] = no_turn_upkeep
    open_round: Callable[[Fight], None] = no_upkeep
    open_turn: Callable[[Fight, Fighter], None] = no_turn_upkeep
    mend: Callable[[Fight, Fighter], None] = no_turn_upkeep
    absorb_saved: Callable[[Fight, Fighter, int], int] = no_armor


def contest(fight: Fight, attacker: Fighter, target: Fighter, attack: Attack, edge: int, shift: int) -> int:
    """MISS, GLANCING, HIT or CRITICAL. `edge` is 1 with advantage and -1 with disadvantage;
    `shift` is what effects add to the attack, in points of a d20."""
    return fight.hooks.contest(fight, attacker, target, attack, edge, shift)


def damage(fight: Fight, attacker: Fighter, target: Fighter, attack: Attack, result: int, extra: int) -> int:
    """The size of a blow, with `extra` already rolled for its riders."""
    return fight.hooks.damage(fight, attacker, target, attack, result, extra)


def absorb(fight: Fight, target: Fighter, amount: int) -> int:
    """What gets through armor. It may wear down `target.durability`."""
    return fight.hooks.absorb(fight, target, amount)


def absorb_saved(fight: Fight, target: Fighter, amount: int) -> int:
    """The same, of damage that came with a saving throw."""
    return fight.hooks.absorb_saved(fight, target, amount)


def usual_soak(fight: Fight, target: Fighter) -> int:
    """For tactics: about how much of a blow its armor would stop, in hundredths of a hit point."""
    return fight.hooks.usual_soak(fight, target)


def usual_share(fight: Fight, attacker: Fighter, target: Fighter, attack: Attack) -> int:
    """For tactics: about what percent of a strike's damage would land, or 0 to go by its attack bonus."""
    return fight.hooks.usual_share(fight, attacker, target, attack)


def prepare(fight: Fight, fighter: Fighter) -> None:
    """As a fighter enters a fight."""
    fight.hooks.prepare(fight, fighter)


def open_round(fight: Fight) -> None:
    fight.hooks.open_round(fight)


def open_turn(fight: Fight, fighter: Fighter) -> None:
    fight.hooks.open_turn(fight, fighter)


def mend(fight: Fight, fighter: Fighter) -> None:
    """At a rest."""
    fight.hooks.mend(fight, fighter)
