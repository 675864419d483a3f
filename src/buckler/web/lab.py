"""The Lab tab: compare, exact odds and audit. The server remembers its forms and results, so a reload keeps them."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache, partial
from typing import Any, TypeVar

from nicegui import ui
from nicegui.elements.mixins.value_element import ValueElement
from pydantic import TypeAdapter

from buckler import library, limits
from buckler.creatures import Creature
from buckler.creatures.experience import usual_edition
from buckler.creatures.terms import EDITIONS
from buckler.errors import BucklerError
from buckler.lab.usual import SEED
from buckler.rulesets import SYSTEM_NAMES, load_rules
from buckler.schema import checked
from buckler.systems import BASELINE
from buckler.web import lab_results
from buckler.web.frame import FIELD, line, panel, reporting
from buckler.web.lab_task import Task, Work
from buckler.web.pickers import SidePicker
from buckler.web.rules_choice import RulesChoice, base_names, bundled_names
from buckler.web.rules_picker import RulesPicker

Field = TypeVar("Field", bound=ValueElement[Any])


@dataclass
class _Form:
    """What was last entered in it, by name."""

    values: dict[str, Any] = field(default_factory=dict)
    task: Task = field(default_factory=Task)

    def _keeper(self, name: str) -> Callable[[Any], None]:
        return partial(self.values.__setitem__, name)

    def kept(self, name: str, element: Field) -> Field:
        element.value = self.values.get(name, element.value)
        return element.on_value_change(lambda event: self._keeper(name)(event.value))

    def rules(self, usual: str) -> RulesPicker:
        return RulesPicker(self.values.get("rules") or RulesChoice(load_rules(usual)), self._keeper("rules"))

    def sides(self, usual: dict[str, list[str]]) -> list[SidePicker]:
        """By title. A search prefers the first side's edition."""
        pickers: list[SidePicker] = []

        def keep(title: str, creatures: list[Creature]) -> None:
            self.values[title] = creatures
            for picker in pickers:
                picker.search.prefer(usual_edition(pickers[0].creatures))

        for title, names in usual.items():
            ui.label(title).classes("part-title")
            with reporting():
                self.values[title] = self.values[title] if title in self.values else library.read_side(names)
            pickers.append(SidePicker(self.values.get(title, []), partial(keep, title)))
            keep(title, pickers[-1].creatures)
        return pickers


@cache
def _form(name: str) -> _Form:
    return _Form()


def lab_panel() -> None:
    with ui.element("div").classes("stack"):
        with ui.tabs().props("no-caps dense align=left") as tabs:
            for name in _PARTS:
                ui.tab(name)
        tabs.value = next(iter(_PARTS))
        _form("").kept("part", tabs)
        for name, draw in _PARTS.items():
            with ui.element("div").classes("lab").bind_visibility_from(tabs, "value", value=name):
                draw(_form(name))
                _form(name).task.results()


def _both(first: SidePicker, second: SidePicker) -> tuple[list[Creature], list[Creature]]:
    if not (first.creatures and second.creatures):
        raise BucklerError("Add a creature to each side first.")
    return list(first.creatures), list(second.creatures)


def _whole(box: ui.input) -> int:
    return checked(lambda: TypeAdapter(int).validate_python(str(box.value).replace(",", "")), str(box.label))


def _compare(form: _Form) -> None:
    with panel("Compare", "Fight it many times under each rule set, side by side."):
        sides = form.sides({"First side": ["party-3"], "Second side": ["2 ogre", "4 goblin"]})
        names = [name for name in bundled_names() if name != BASELINE]
        usual = [name for name in base_names() if name != BASELINE]
        chosen = ui.select(names, value=usual, multiple=True, label=f"Beside {BASELINE}").props(f"{FIELD} use-chips")
        form.kept("chosen", chosen)
        with form.kept("open", ui.expansion("And a house rule", icon="tune")).props("dense").classes("fold"):
            house = form.rules(BASELINE)
        with line().classes("no-wrap"):
            fights = form.kept("fights", ui.input("Fights each", value=f"{limits.USUAL_FIGHTS:,}"))
            seed = form.kept("seed", ui.input("Seed", value=str(SEED), placeholder="a new one each time"))
            for box in (fights, seed):
                box.props(f"{FIELD} stack-label inputmode=numeric").classes("grow")

        def plan() -> Work:
            rulesets = [load_rules(name) for name in (BASELINE, *chosen.value)]
            rulesets += [house.rules] * (house.rules not in rulesets)
            seeded = _whole(seed) if str(seed.value).strip() else None
            return partial(lab_results.compare, *_both(*sides), rulesets, _whole(fights), seeded)

        form.task.controls("Compare", plan)


def _odds(form: _Form) -> None:
    with panel("Exact odds", "One attack and the whole duel, worked out with no dice rolled."):
        sides = form.sides({"Attacker": ["fighter-5"], "Defender": ["ogre"]})
        rules = form.rules(SYSTEM_NAMES[1])
        advise = form.kept("advise", ui.checkbox("Advise: rank the attacker's options", value=True)).props("dense")

        def plan() -> Work:
            (attacker, *others), (defender, *more) = _both(*sides)
            if others or more:
                raise BucklerError("Exact odds are for one against one. Leave one on each side, or use Compare.")
            return partial(lab_results.odds, attacker, defender, rules.rules, bool(advise.value))

        form.task.controls("Work it out", plan)


def _audit(form: _Form) -> None:
    with panel("Audit", "Find what is broken in a rule set, against your library's monsters."):
        rules = form.rules(SYSTEM_NAMES[1])
        edition = form.kept("edition", ui.select(list(EDITIONS), value=EDITIONS[0], label="Edition")).props(FIELD)
        form.task.controls("Audit", lambda: partial(lab_results.audit, rules.rules, edition.value))


_PARTS = {"Compare": _compare, "Odds": _odds, "Audit": _audit}
