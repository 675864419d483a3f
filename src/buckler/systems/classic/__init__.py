"""Ordinary armor class: the baseline of every comparison."""

from buckler.core.hooks import Hooks
from buckler.core.settings import Settings
from buckler.systems.classic.convert import describe, stats_for
from buckler.systems.classic.rules import contest, usual_share
from buckler.systems.classic.sheet import SHEET
from buckler.systems.system import System

SYSTEM = System(
    name="classic",
    title="Ordinary armor class",
    credit=(),
    settings=Settings,
    sheet=SHEET,
    hooks=Hooks(contest=contest, usual_share=usual_share),
    describe=describe,
    stats=stats_for,
    uses_ac=True,
)
