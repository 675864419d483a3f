"""The Lab tab: compare, exact odds and audit."""

from collections.abc import Sequence
from functools import partial

from nicegui import ui

from buckler import library, limits
from buckler.creatures import Creature
from buckler.creatures.terms import EDITIONS
from buckler.errors import BucklerError
from buckler.rulesets import SYSTEM_NAMES, RuleSet, load_rules, preset_names
from buckler.web import lab_results
from buckler.web.frame import FIELD, panel, reporting
from buckler.web.lab_task import Task, Work
from buckler.web.pickers import SidePicker
from buckler.web.rules_picker import RulesPicker


def lab_panel() -> None:
    with ui.element("div").classes("stack"):
        with ui.tabs().props("no-caps dense align=left") as tabs:
            for name in _PARTS:
                ui.tab(name)
        for name, draw in _PARTS.items():
            with ui.element("div").classes("lab").bind_visibility_from(tabs, "value", value=name):
                draw()
        tabs.value = next(iter(_PARTS))


def _side(title: str, *names: str) -> SidePicker:
    ui.label(title).classes("part-title")
    creatures: list[Creature] = []
    with reporting():
        creatures = library.read_side(names)
    return SidePicker(creatures)


def _both(first: SidePicker, second: SidePicker) -> tuple[list[Creature], list[Creature]]:
    if not (first.creatures and second.creatures):
        raise BucklerError("Add a creature to each side first.")
    return list(first.creatures), list(second.creatures)


def _compare() -> None:
    with panel("Compare", "Fight it many times under each rule set, side by side."):
        first, second = _side("First side", "party-3"), _side("Second side", "2 ogre", "4 goblin")
        names = [name for name in (*SYSTEM_NAMES, *preset_names()) if name != "classic"]
        chosen = ui.select(names, value=names, multiple=True, label="Beside classic").props(f"{FIELD} use-chips")
        with ui.expansion("And a house rule", icon="tune").props("dense").classes("fold"):
            house = RulesPicker()
        fights = ui.number("Fights each", value=limits.USUAL_FIGHTS, min=1, precision=0).props(FIELD)

        def plan() -> Work:
            rulesets: Sequence[RuleSet] = [load_rules(name) for name in ("classic", *chosen.value)]
            if house.rules not in rulesets:
                rulesets = [*rulesets, house.rules]
            return partial(lab_results.compare, *_both(first, second), rulesets, int(fights.value or 0))

        task = Task("Compare", plan)
    task.results()


def _odds() -> None:
    with panel("Exact odds", "One attack and the whole duel, worked out with no dice rolled."):
        first, second = _side("Attacker", "fighter-5"), _side("Defender", "ogre")
        rules = RulesPicker(load_rules("orc"))

        def plan() -> Work:
            (attacker, *others), (defender, *more) = _both(first, second)
            if others or more:
                raise BucklerError("Exact odds are for one against one. Leave one on each side, or use Compare.")
            return partial(lab_results.odds, attacker, defender, rules.rules)

        task = Task("Work it out", plan)
    task.results()


def _audit() -> None:
    with panel("Audit", "Find what is broken in a rule set, against your library's monsters."):
        rules = RulesPicker(load_rules("orc"))
        edition = ui.select(list(EDITIONS), value=EDITIONS[0], label="Edition").props(FIELD)
        task = Task("Audit", lambda: partial(lab_results.audit, rules.rules, edition.value))
    task.results()


_PARTS = {"Compare": _compare, "Odds": _odds, "Audit": _audit}
