"""Buckler: run, simulate and solve D&D fights under three alternatives to armor class."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from buckler.api import advise, compare, creature, load_rules, narrate, odds, simulate, simulate_day
    from buckler.creatures import Creature
    from buckler.errors import BucklerError
    from buckler.play import Played
    from buckler.readers import load
    from buckler.rulesets import RuleSet
    from buckler.simulator import DayResult, Simulation
    from buckler.solver import Advice, Odds
    from buckler.studies import audit, fights, sweep, tune

__all__ = [
    "Advice", "BucklerError", "Creature", "DayResult", "Odds", "Played", "RuleSet", "Simulation", "advise", "audit",
    "compare", "creature", "fights", "load", "load_rules", "narrate", "odds", "simulate", "simulate_day", "sweep",
    "tune",
]  # fmt: skip

_HOMES = {"BucklerError": "errors", "Creature": "creatures", "RuleSet": "rulesets", "load": "readers"}
_HOMES |= dict.fromkeys(("audit", "fights", "sweep", "tune"), "studies")


def __getattr__(name: str) -> Any:
    """Import a public name when it is first used, so that a command loads only what it needs."""
    if name not in __all__:
        raise AttributeError(f"module 'buckler' has no attribute {name!r}")
    return getattr(import_module(f"buckler.{_HOMES.get(name, 'api')}"), name)


def __dir__() -> list[str]:
    return __all__
