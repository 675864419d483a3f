"""Writing a house rule beside its effect. The server remembers the draft, so closing or reloading loses nothing."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial

from nicegui import ui

from buckler import library
from buckler.creatures import Creature
from buckler.creatures.experience import usual_edition
from buckler.creatures.terms import EVENT_MEANINGS
from buckler.errors import BucklerError
from buckler.lab.naming import is_bundled, is_own, own_name
from buckler.rulesets import RulesError, RuleSet, load_rules, preset_names, preset_text
from buckler.rulesets.code import is_code
from buckler.rulesets.saved import Draft, discard, save, saved, saved_names, saved_path
from buckler.systems import BASELINE
from buckler.web import rule_effect
from buckler.web.frame import FIELD, Upload, ask, button, dialog, files_zone, icon_button, line, reporting, say
from buckler.web.lab_results import figure_table
from buckler.web.latest import COMPILING, Latest
from buckler.web.pickers import SidePicker
from buckler.web.rule_ticks import Ticked, is_tick
from buckler.web.rules_choice import RulesChoice, as_file, base_names
from buckler.web.sheets import sheet_button

PAUSE = 0.35  # seconds without a key, after which the draft is read
WITH_IT = "with it"
NEW, IN_USE, SAVED = "a new rule", "in use: ", "saved: "
BLANK = Draft(
    "my-rule",
    """\
description = "Characters hit harder in melee"
text = "A character adds {extra:+} to melee damage."  # for the sheet

[setting]
extra = 2

# For whom, when, if what, and then what. There may be many of these.
[[feature]]
for = "characters"
on = "damage roll"
if = "melee"
do = "damage += extra"
""",
)
_RECIPES = [
    ["To", "on", "do"],
    ["Hit more easily", '"attack"', '"bonus += 2" or "advantage"'],
    ["Be harder to hit", '"attacked"', '"ac += dex"'],
    ["Roll other dice", '"attack die"', '"natural = edged(2d10)"'],
    ["Hit harder", '"damage roll"', '"damage += level / 2"'],
    ["Soak damage", '"struck"', '"amount -= 1d4"'],
    ["Knock down", '"after hit"', '{ save = "str", dc = 13, conditions = "prone" }'],
]
_NAMES = (
    "An `if` can name hp, max_hp, level, str, dex, ac, armor, shield, class, suit, round, melee, ranged, critical, any "
    'condition and more, with `other.` before one for the foe\'s: if = "melee and other.prone".'
)


@dataclass
class _Remembered:
    draft: Draft = BLANK
    kept: Draft = BLANK  # as it was opened or last saved
    sides: list[list[Creature]] = field(default_factory=list)


_LAST = _Remembered()


def _own_draft(rules: RuleSet) -> Draft:
    """As its author wrote it, if that is at hand."""
    if rules.name in saved_names():
        with reporting():
            if (draft := saved(rules.name)).read().fingerprint == rules.fingerprint:
                return draft
    return Draft(own_name(rules), _unnamed(as_file(rules)[0], own_name(rules)))


def _unnamed(text: str, name: str) -> str:
    """So that the Name box names it."""
    return re.sub(rf'\A((?:[^\[\n].*\n|\n)*?)name = "{re.escape(name)}"\n', r"\1", text)


class RuleEditor:
    def __init__(self, choice: RulesChoice, use: Callable[[RuleSet], object], on_saved: Callable[[], object]) -> None:
        self._choice, self._use, self._on_saved = choice, use, on_saved
        self._timer: ui.timer | None = None
        _LAST.sides = _LAST.sides or [library.read_side(["party-3"]), library.read_side(["2 ogre", "4 goblin"])]
        with dialog("Write a house rule", wide=True) as self._box, ui.element("div").classes("writing"):
            self._box.props("persistent")
            with ui.element("div").classes("stack"):
                self._source()
            with ui.element("div").classes("stack"):
                self._effects()
        self._read()

    def _source(self) -> None:
        with line().classes("no-wrap"):
            self._start = ui.select(self._starts(), label="Start from", on_change=lambda e: self._start_from(e.value))
            self._start.props(f"{FIELD} options-dense").classes("grow")
            self._name = ui.input("Name", value=_LAST.draft.name, on_change=self._typed).props(FIELD).classes("grow")
        self._text = ui.codemirror(
            _LAST.draft.text, language="TOML", theme="githubLight", line_wrapping=True, on_change=self._typed
        )
        self._text.classes("rule-text").props('aria-label="The rule"')
        self._problem = ui.label().classes("trouble").props("role=alert")
        with line():
            button("Use it", partial(self._checked, self._put_to_use), icon="check", main=True)
            button("Save", partial(self._checked, self._save), icon="save")
            button("Download", self._download, icon="download")
            self._extras = line()
        with ui.expansion("What can I write?", icon="help_outline").props("dense").classes("fold"):
            figure_table(_RECIPES, words=3)
            ui.label(_NAMES).classes("muted")
            events = ([f'"{name}"', meaning[-1]] for name, meaning in EVENT_MEANINGS.items())
            figure_table([["on", "When"], *events], words=2)
        files_zone("Drop any spreadsheet that the rule names", self._attach)

    def _effects(self) -> None:
        now = Ticked.of(self._choice.rules)
        self._bases = {self._choice.rules.name: now} | {
            name: Ticked(load_rules(name)) for name in base_names() if name != self._choice.rules.name
        }
        self._base = ui.select(
            list(self._bases), value=self._choice.rules.name, label="On top of", on_change=self._read
        )
        self._base.props(f"{FIELD} options-dense")
        ui.label("One attack").classes("part-title")
        self._odds = Latest("Working it out…", "rule-odds")
        ui.label("Whole fights").classes("part-title")
        self._fights = Latest(COMPILING, "rule-fights")
        with ui.expansion("Who fights", icon="groups").props("dense").classes("fold"):
            for place, title in enumerate(("First side", "Second side")):
                ui.label(title).classes("part-title")
                SidePicker(_LAST.sides[place], partial(self._set_side, place))
        ui.label("In play").classes("part-title")
        self._play = Latest("Working it out…", "rule-play")

    def _starts(self) -> list[str]:
        own = (IN_USE + each.name for each in self._own())
        return [NEW, *own, *(SAVED + name for name in saved_names()), *preset_names()]

    def _own(self) -> list[RuleSet]:
        now = Ticked.of(self._choice.rules)
        return list(filter(is_own, (now.base, *now.ticks, *self._choice.others)))

    def _start_from(self, start: str | None) -> None:
        def load(start: str) -> None:
            if start.startswith(SAVED):
                draft = saved(start.removeprefix(SAVED))
            elif start.startswith(IN_USE):
                draft = _own_draft(next(each for each in self._own() if IN_USE + each.name == start))
            else:
                draft = BLANK if start == NEW else Draft(f"my-{start}", _unnamed(preset_text(start), start))
            _LAST.draft = _LAST.kept = draft
            self._name.value, self._text.value = draft.name, draft.text
            self._read()

        if start:
            self._start.value = None
            if _LAST.draft.text == _LAST.kept.text:
                with reporting():
                    load(start)
            else:
                ask(
                    f"Drop your changes to {_LAST.draft.name}?",
                    "They are not saved.",
                    {"Drop them": lambda: load(start)},
                )

    def _typed(self) -> None:
        _LAST.draft = _LAST.draft._replace(name=self._name.value.strip(), text=self._text.value)
        if self._timer:
            self._timer.cancel()
        with self._box:
            self._timer = ui.timer(PAUSE, self._read, once=True)

    def _attach(self, files: list[Upload]) -> None:
        if program := next((name for _, name in files if is_code(name)), None):
            raise BucklerError(f"{program} is a program, which the page never runs.")
        _LAST.draft = _LAST.draft._replace(files={**_LAST.draft.files, **{name: data for data, name in files}})
        say(f"The rule can now name {', '.join(_LAST.draft.files)}.")
        self._read()

    def _set_side(self, place: int, creatures: list[Creature]) -> None:
        _LAST.sides[place] = list(creatures)
        self._read()

    def _columns(self, rule: RuleSet) -> rule_effect.Columns:
        """A rule that names no system goes on top of other rules. One that does is compared with the baseline."""
        columns = {BASELINE: load_rules(BASELINE)}
        if not is_tick(rule):
            return columns | {WITH_IT: rule}
        under = self._bases[self._base.value].without(rule.name)
        if under.base.name == rule.name:  # an earlier version of it
            under = under._replace(base=columns[BASELINE])
        if (before := under.rules).fingerprint != columns[BASELINE].fingerprint:
            columns["without it"] = before
        return columns | {WITH_IT: under.plus(rule).rules}

    def _read(self) -> RuleSet | None:
        """Show the draft's effect, or its mistake."""
        self._extras.clear()
        try:
            rule = _LAST.draft.read()
            if is_bundled(rule.name) or not _LAST.draft.name:
                raise BucklerError("Give it a name of its own, which no bundled rules have.")
        except BucklerError as error:
            place = error.line if isinstance(error, RulesError) and error.file == _LAST.draft.file_name else None
            self._point(str(error), place)
            self._no_effect("Waiting for the rule to be put right.", "muted")
            return None
        self._point("", None)
        self._base.visible = is_tick(rule)
        with self._extras:
            try:
                self._show(self._columns(rule))
            except BucklerError as error:
                self._no_effect(f"{error} Or put it on top of other rules.", "trouble")
            if saved_path(_LAST.draft.name).exists():
                icon_button("delete", f"Discard the saved {_LAST.draft.name}", self._discard)
        return rule

    def _no_effect(self, why: str, look: str) -> None:
        self._odds.say(why, look)
        self._fights.say("-")
        self._play.say("-")

    def _show(self, columns: rule_effect.Columns) -> None:
        first, second = _LAST.sides
        if first and second:
            self._odds.show(partial(rule_effect.one_attack, first[0], second[0], columns))
            self._fights.show(partial(rule_effect.whole_fights, first, second, columns))
        else:
            self._no_effect("Add a creature to each side, under Who fights.", "muted")
        self._play.show(partial(rule_effect.in_play, columns[WITH_IT], usual_edition(first)))
        sheet_button(columns[WITH_IT], partial(usual_edition, first))

    def _point(self, problem: str, place: int | None) -> None:
        problem = problem.removeprefix(_LAST.draft.file_name).lstrip(",: ")
        self._problem.text = re.sub("^(line|cannot) ", lambda word: word[0].capitalize(), problem)
        self._problem.visible = bool(problem)
        marks = [{"kind": "line", "line": place, "class": "wrong-line"}] if place else []
        if self._timer:  # once there is typing: `decorations` sends the text too, which would undo the newest keys
            self._text.run_method("setDecorations", marks)
        else:
            self._text.decorations = marks

    def _checked(self, act: Callable[[RuleSet], object]) -> None:
        if not (rule := self._read()):
            say(self._problem.text, trouble=True)
            return
        draft = _LAST.draft
        with reporting():
            known = saved(draft.name).text if saved_path(draft.name).exists() else draft.text
            if known in (draft.text, _LAST.kept.text):
                act(rule)
            else:
                text = "You have saved another rule of that name. To keep both, close this and change the Name."
                ask(f"Replace {draft.name}?", text, {"Replace it": partial(act, rule)})

    def _save(self, rule: RuleSet) -> None:
        say(f"Saved, for every campaign, as {save(_LAST.draft)}")
        _LAST.kept = _LAST.draft
        self._saved_changed()

    def _saved_changed(self) -> None:
        self._start.set_options(self._starts())
        self._read()
        self._on_saved()

    def _put_to_use(self, rule: RuleSet) -> None:
        self._save(rule)
        self._use(self._columns(rule)[WITH_IT])
        self._box.close()

    def _discard(self) -> None:
        def go() -> None:
            discard(_LAST.draft.name)
            self._saved_changed()

        ask(f"Discard {_LAST.draft.name}?", "Campaigns that use it keep their own copies.", {"Discard": go})

    def _download(self) -> None:
        """As it is written, mistakes and all; or with its spreadsheets written in, so that it is one file."""
        draft = _LAST.draft
        with reporting():
            ui.download.content(*(as_file(draft.read()) if draft.files else (draft.text, draft.file_name)))
