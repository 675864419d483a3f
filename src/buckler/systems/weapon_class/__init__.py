"""Weapon class against armor class."""

from pathlib import Path

from buckler.core.hooks import Hooks
from buckler.systems.system import System
from buckler.systems.weapon_class import convert
from buckler.systems.weapon_class.overrules import WeaponClassOverrules
from buckler.systems.weapon_class.presentation import PRESENTATION
from buckler.systems.weapon_class.rules import contest, usual_share
from buckler.systems.weapon_class.settings import WeaponClassSettings
from buckler.systems.weapon_class.sheet import SHEET
from buckler.systems.weapon_class.study import STUDY


def ignores(settings: WeaponClassSettings) -> dict[str, str]:
    ignored = {"critical_on": "in weapon class only the highest face can be a critical"}
    if not settings.naturals:
        ignored |= dict.fromkeys(("misses_on", "hits_on"), "no face always hits or misses without naturals=true")
    return ignored | ({} if settings.criticals else {"critical": "there are none without criticals=true"})


SYSTEM = System(
    name="weapon-class",
    title="Weapon class against armor class",
    credit=("bloodofprokopius.blogspot.com/2009/01/feeding-inner-geek.html",),
    settings=WeaponClassSettings,
    sheet=SHEET,
    feature_rulings=Path(__file__).with_name("rulings.toml"),
    hooks=Hooks(contest=contest, usual_share=usual_share),
    describe=convert.describe,
    presentation=PRESENTATION,
    overrules=WeaponClassOverrules,
    study=STUDY,
    rules=convert.rules,
    stats=convert.stats_for,
    weapon=convert.weapon,
    replaces=("ac",),
    ignores=ignores,
    adapt=convert.adapt,
)
