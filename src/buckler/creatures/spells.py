"""Named spells, turned into a caster's actions."""

from buckler.creatures.actions import Action
from buckler.creatures.model import Creature


def spell_actions(creature: Creature) -> list[Action]:
    """An action for each of its spells that Buckler knows, with the caster's own numbers."""
    return []


def not_modelled(creature: Creature) -> list[str]:
    """Everything on its record that a fight leaves out, unknown spells included."""
    return list(creature.not_modelled)
