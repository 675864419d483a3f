"""The percentile system: Combat Rating and Combat Penalty."""

from pathlib import Path

from buckler.core.hooks import Hooks
from buckler.systems.percentile import convert, rules
from buckler.systems.percentile.overrules import PercentileOverrules
from buckler.systems.percentile.presentation import PRESENTATION
from buckler.systems.percentile.settings import PercentileSettings
from buckler.systems.percentile.sheet import SHEET
from buckler.systems.percentile.study import STUDY
from buckler.systems.system import System

SYSTEM = System(
    name="percentile",
    title="Percentile: Combat Rating + Combat Penalty",
    credit=(
        "shatterworldbts.blogspot.com/2011/11/defending-with-alternative-combat.html",
        "shatterworldbts.blogspot.com/2011/11/alternative-combat-rules.html",
    ),
    settings=PercentileSettings,
    sheet=SHEET,
    feature_rulings=Path(__file__).with_name("rulings.toml"),
    hooks=Hooks(
        contest=rules.contest,
        damage=rules.damage,
        usual_share=rules.usual_share,
        prepare=rules.prepare,
        open_round=rules.open_round,
        open_turn=rules.open_turn,
    ),
    describe=convert.describe,
    presentation=PRESENTATION,
    overrules=PercentileOverrules,
    study=STUDY,
    rules=convert.rules,
    stats=convert.stats_for,
    weapon=convert.weapon,
    replaces=("ac",),
    ignores=lambda settings: (
        {"critical": "this system has none"}
        | dict.fromkeys(("natural", "misses_on", "hits_on", "critical_on"), "this system rolls a d100, not a d20")
    ),
    caveat=convert.caveat,
)
