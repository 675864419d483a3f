"""What in a creature's record may not be as its writer meant."""

from collections.abc import Iterator

from buckler.creatures.actions import Action, Effect
from buckler.creatures.model import Creature
from buckler.schema import Record


def _effects_in(record: Record, name: str) -> Iterator[tuple[Effect, str]]:
    """At any depth, each with its own name or that of what it belongs to."""
    for parts in vars(record).values():
        for part in parts.values() if isinstance(parts, dict) else parts if isinstance(parts, tuple) else ():
            if isinstance(part, Record):
                called = getattr(part, "name", None) or name
                yield from [(part, called)] if isinstance(part, Effect) else ()
                yield from _effects_in(part, called)


def _has_idle_dc(effect: Effect) -> bool:
    """A spell's is also the DC of any save within it."""
    within = _effects_in(effect, "") if isinstance(effect, Action) and effect.spell else ()
    return effect.dc is not None and not effect.save and not any(each.save for each, _ in within)


def doubts_of(creature: Creature) -> list[str]:
    """Its reader's, and those that its record raises for as long as it is written so."""
    idle = (
        f'{name} has dc = {effect.dc} but no save, so nobody rolls against that. Add one, such as save = "con"'
        for effect, name in _effects_in(creature, creature.name)
        if _has_idle_dc(effect)
    )
    return [*creature.doubts, *dict.fromkeys(idle)]
