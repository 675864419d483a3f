"""The Lab tab: a form for each study. The server remembers the forms and results, so a reload keeps them."""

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
from buckler.lab.figures import FIGURES, OF_DAYS
from buckler.lab.naming import bundled_names
from buckler.lab.usual import FIGHTS_A_POINT, SEED, TUNING_TRIALS
from buckler.rulesets import SYSTEM_NAMES, load_rules
from buckler.schema import checked
from buckler.systems import BASELINE
from buckler.table.lineups import fit_to_fight
from buckler.table.scene import SIDES, SideName
from buckler.web import lab_results
from buckler.web.frame import FIELD, button, line, panel, reporting, say
from buckler.web.lab_task import Task, Work
from buckler.web.open_campaign import OpenCampaign
from buckler.web.pickers import SidePicker
from buckler.web.rules_choice import RulesChoice, base_names
from buckler.web.rules_picker import RulesPicker
from buckler.words import plain_dashes

Field = TypeVar("Field", bound=ValueElement[Any])


@dataclass
class _Form:
    """What was last entered in it, by name."""

    current: OpenCampaign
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

        def take(side: SideName) -> None:
            if seated := fit_to_fight(self.current.campaign, side):
                pickers[SIDES.index(side)].set(seated)
            else:
                say(f"Add the {side} under Prepare first.")

        for side, (title, names) in zip(SIDES, usual.items(), strict=False):
            with line():
                ui.label(title).classes("part-title grow")
                button(f"Use the table's {side}", partial(take, side)).props("dense flat")
            with reporting():
                if names and title not in self.values:
                    self.values[title] = library.read_side(names)
            pickers.append(SidePicker(self.values.get(title, []), partial(keep, title)))
            keep(title, pickers[-1].creatures)
        return pickers


@cache
def _form(current: OpenCampaign, name: str) -> _Form:
    return _Form(current)


def lab_panel(current: OpenCampaign) -> None:
    with ui.element("div").classes("stack"):
        with ui.tabs().props("no-caps dense align=left") as tabs:
            for name in _PARTS:
                ui.tab(name)
        tabs.value = next(iter(_PARTS))
        _form(current, "").kept("part", tabs)
        for name, draw in _PARTS.items():
            with ui.element("div").classes("lab").bind_visibility_from(tabs, "value", value=name):
                draw(_form(current, name))
                _form(current, name).task.results()


def _both(first: SidePicker, second: SidePicker) -> tuple[list[Creature], list[Creature]]:
    if not (first.creatures and second.creatures):
        raise BucklerError("Add a creature to each side first.")
    return list(first.creatures), list(second.creatures)


def _lines(box: ui.textarea) -> list[str]:
    return [each.strip() for each in str(box.value).splitlines() if each.strip()]


def _numbers(form: _Form, usual: dict[str, object]) -> list[ui.input]:
    """A row of boxes, by label."""
    with line().classes("no-wrap"):
        boxes = [form.kept(label, ui.input(label, value=str(value))) for label, value in usual.items()]
    return [box.props(f"{FIELD} stack-label").classes("grow") for box in boxes]


def _edition(form: _Form) -> ui.select:
    return form.kept("edition", ui.select(list(EDITIONS), value=EDITIONS[0], label="Edition")).props(FIELD)


def _party(form: _Form) -> SidePicker:
    return form.sides({"Your party, or none for mixed ones": []})[0]


def _decimal(box: ui.input) -> float:
    return checked(lambda: TypeAdapter(float).validate_python(plain_dashes(str(box.value))), str(box.label))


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
        edition, party = _edition(form), _party(form)
        form.task.controls("Audit", lambda: partial(lab_results.audit, rules.rules, edition.value, [*party.creatures]))


def _sweep(form: _Form) -> None:
    with panel("Sweep", f"Vary a setting or a creature, and chart what it does, beside {BASELINE}."):
        sides = form.sides({"First side": ["party-3"], "Second side": ["ogre"]})
        rules = form.rules(SYSTEM_NAMES[1])
        vary = form.kept("vary", ui.textarea("Vary, one a line", value="second.count=1..5")).props(f"{FIELD} autogrow")
        ui.label(
            "KEY=a,b,c or KEY=1..8 or KEY=0..100/25. A key is any of the rules' settings, level, member, or first. or "
            "second. and then count, hp, armor, weapon, damage, bonus or style."
        ).classes("muted")
        figures = {name: each.meaning for name, each in FIGURES.items()}
        show = form.kept("show", ui.select(figures, value=["win", "rounds"], multiple=True, label="Show"))
        show.props(f"{FIELD} use-chips options-dense")
        fights, seed = _numbers(form, {"Fights a point": f"{FIGHTS_A_POINT:,}", "Seed": SEED})

        def plan() -> Work:
            from buckler.lab.sweep import Sweep, measure_of

            both, (measure, shown) = _both(*sides), measure_of(show.value, None)
            asked = Sweep(
                vary=_lines(vary), measure=measure, show=shown, fights=_whole(fights) if measure == "fights" else None,
                seed=_whole(seed), edition=usual_edition(both[0]), days=any(name in OF_DAYS for name in shown),
            )  # fmt: skip
            return partial(lab_results.sweep, asked, both, rules.rules)

        form.task.controls("Sweep", plan)


def _tune(form: _Form) -> None:
    with panel("Tune", f"Search a rule set's settings for fights as long and as hard as {BASELINE}'s."):
        rules, edition, party = form.rules(SYSTEM_NAMES[1]), _edition(form), _party(form)
        hints = {
            "Settings to search": "Its usual ones, or one a line: KEY=0..100/5",
            "Aims": "None, or one a line: armor_worn 25..50",
        }
        vary, aims = (
            form.kept(label, ui.textarea(label, placeholder=hint)).props(f"{FIELD} autogrow stack-label")
            for label, hint in hints.items()
        )
        length, shift = _numbers(form, {f"Length, times {BASELINE}'s": 1, "Win rate, points more": 0})
        trials, seed = _numbers(form, {"Trials": TUNING_TRIALS, "Seed": SEED})

        def plan() -> Work:
            from buckler.lab.tune import Tuning

            tuning = Tuning(
                rules.rules.name, _lines(vary), length=_decimal(length), win_shift=_decimal(shift),
                trials=_whole(trials), seed=_whole(seed), edition=edition.value, aims=_lines(aims),
            )  # fmt: skip
            return partial(lab_results.tune, tuning, rules.rules, [*party.creatures])

        form.task.controls("Tune", plan)


_PARTS = {"Compare": _compare, "Odds": _odds, "Sweep": _sweep, "Audit": _audit, "Tune": _tune}
