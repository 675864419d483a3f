"""The stages of one attack, each explored alone so that their dice add and do not multiply."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from typing import Any

from buckler.core.actions import MISS, Attack
from buckler.core.fields import Room
from buckler.core.state import Fight, Fighter
from buckler.fight.attack import aim, follow_through, is_shielded, past_defences, roll_damage, roll_extras, roll_to_hit
from buckler.fight.harm import hurt
from buckler.solver.explorer import Explorer
from buckler.solver.states import Mode, without

Spread = Mapping[tuple[Any, Mode], float]  # the chance of each result, with the mode that it leaves
Blow = tuple[int, Mode] | tuple[()]  # its size, and whatever else armor goes by
NO_BLOW: Blow = ()


def then(explorer: Explorer, spread: Spread, stage: Callable[..., Any], *given: Any) -> Spread:
    """A stage that takes the result of the one before, if that had one, after what it is `given`."""
    found: defaultdict[tuple[Any, Mode], float] = defaultdict(float)
    for (result, mode), share in spread.items():
        ends = explorer.outcomes(mode, stage, *given, *([] if result is None else [result]))
        if not found:
            explorer.afford(len(ends) * len(spread))
        for end, chance in ends.items():
            found[end] += share * chance
    explorer.runs += len(found) // 4
    return found


def contests(explorer: Explorer, mode: Mode, attacker: Fighter, target: Fighter, attack: Attack) -> Spread:
    return then(explorer, explorer.outcomes(mode, aim, attacker, target, attack), roll_to_hit, attacker, target)


def sizes(explorer: Explorer, mode: Mode, attacker: Fighter, target: Fighter) -> Spread:
    """Of a blow that has not missed."""
    return then(explorer, explorer.outcomes(mode, roll_extras, attacker, target), roll_damage, attacker, target)


def sizes_for_armor(explorer: Explorer, mode: Mode, attacker: Fighter, target: Fighter) -> Spread:
    """The same, if nothing follows the wound. Kinds of damage multiply the blows, and then matter only to wards."""
    spread, parts = sizes(explorer, mode, attacker, target), explorer.cells.cell(explorer.fight.event, "parts")
    merged = {
        after: without(after, frozenset([parts]))
        for after in {after for _, after in spread}
        if any(cell == parts for cell, _ in after)
        and not any(shielded for shielded, _ in explorer.outcomes(after, is_shielded, target))
    }
    found: defaultdict[tuple[int, Mode], float] = defaultdict(float)
    for (size, after), chance in spread.items():
        found[size, merged.get(after, after)] += chance
    return found


def aftermath(explorer: Explorer, result: int, mode: Mode, attacker: Fighter, target: Fighter) -> Spread:
    """Everything after the contest."""
    if result == MISS:
        return explorer.outcomes(mode, follow_through, attacker, target, 0)
    wounds = then(explorer, sizes(explorer, mode, attacker, target), past_defences, attacker, target)
    return then(explorer, wounds, _wound, attacker, target)


def _wound(fight: Fight, attacker: Fighter, target: Fighter, amount: int) -> None:
    hurt(fight, attacker, target, amount)
    follow_through(fight, attacker, target, amount)


def wounds(
    explorer: Explorer, attacker: Fighter, target: Fighter, blow: Blow, durability: int
) -> tuple[dict[tuple[int, int], float], set[int]]:
    """The chance of each pair of wear and wound when a blow meets armor with so much left, and what else it changes."""
    if not blow:
        return {(0, 0): 1.0}, set()
    cells, fight, (size, mode) = explorer.cells, explorer.fight, blow
    armor = cells.cell(target, "durability")
    now, before, changed = cells.now, cells.before, set[int]()
    cells.enter(mode | {(armor, durability)})

    def stage() -> tuple[int, int]:
        wound = past_defences(fight, attacker, target, size)
        wear = durability - now[armor]
        now[armor] = durability
        for cell, old in before.items():
            if (new := now[cell]) != old and (old.__class__ is not tuple or tuple(new) != old):
                now[cell] = old if old.__class__ is not tuple else Room(getattr(new, "room", 0), old)
                changed.update({cell} - cells.of_event)
        return wear, wound

    found = explorer.ends(stage)
    explorer.reads |= cells.read
    return found, changed
