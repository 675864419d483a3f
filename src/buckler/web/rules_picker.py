"""Choosing a rule set, loading one and saving one. A person's own changes are never dropped unasked."""

from collections.abc import Callable
from functools import partial
from weakref import WeakSet

from nicegui import ui
from nicegui.events import ValueChangeEventArguments

from buckler.lab.commands import as_typed
from buckler.lab.naming import is_bundled, is_own
from buckler.rulesets import RuleSet
from buckler.rulesets.uploads import FileWanted, load_uploaded
from buckler.rulesets.wording import settings_in_words
from buckler.systems import SYSTEMS
from buckler.web.frame import FIELD, Upload, ask, button, dialog, files_zone, line, reporting
from buckler.web.rule_settings import SettingsForm
from buckler.web.rule_ticks import Ticked, is_tick
from buckler.web.rules_choice import RulesChoice, as_file, base_names
from buckler.web.sheets import sheet_button

_PICKERS: "WeakSet[RulesPicker]" = WeakSet()


class RulesPicker:
    """A menu of systems, with house rules to tick. `on_change` may refuse, with a `BucklerError`."""

    def __init__(
        self, choice: RulesChoice, on_change: Callable[[RulesChoice], object], edition: Callable[[], str] = lambda: "5e"
    ) -> None:
        self.choice, self._on_change, self._edition = choice, on_change, edition
        self._unfolded = False
        _PICKERS.add(self)
        with ui.element("div").classes("stack"):
            with line().classes("no-wrap"):  # never redrawn, or a click just after a choice could be lost
                self._menu_box = line().classes("grow no-wrap")
                button("Settings", self._open, icon="tune")
            self._box = ui.element("div").classes("stack")
        self._draw()

    @property
    def rules(self) -> RuleSet:
        return self.choice.rules

    def show(self, choice: RulesChoice) -> None:
        """Change what is shown, without telling `on_change`."""
        if choice != self.choice:
            self.choice = choice
            self._draw()

    def _set(self, choice: RulesChoice) -> None:
        if choice != self.choice:
            self._on_change(choice)
            self.show(choice)

    def _use(self, rules: RuleSet) -> None:
        self._set(self.choice.using(rules))

    def _restack(self, ticked: Callable[[Ticked], Ticked]) -> None:
        with reporting():
            self._set(self.choice.ticked(ticked(Ticked.of(self.rules))))
        self._draw()

    def _choose(self, name: str) -> None:
        """The ticks stay, but for those that it has already."""

        def onto(now: Ticked) -> Ticked:
            new = Ticked.of(self.choice.named(name))
            has = {rule.name for each in (new.base, *new.ticks) for rule in each.house}
            return Ticked(new.base, (*new.ticks, *(each for each in now.ticks if each.name not in has)))

        self._restack(onto)

    def _tick(self, rule: RuleSet, event: ValueChangeEventArguments[bool | None]) -> None:
        self._restack(lambda now: now.plus(rule) if event.value else now.without(rule.name))

    def _menu(self, offered: dict[str, RuleSet]) -> dict[str, str]:
        titles = {name: name for name in base_names()} | {system.name: system.title for system in SYSTEMS}
        for own in offered.values():
            if not is_tick(own) and is_own(own):
                titles[own.name] = f"{titles[own.name]} (changed)" if own.name in titles else own.name
        return titles

    def _ticks(self, now: Ticked, offered: dict[str, RuleSet]) -> None:
        ticked, within = [each.name for each in now.ticks], [rule.name for rule in now.base.house]
        title = f"House rules: {', '.join(ticked) or 'none ticked'}"
        with ui.expansion(title, icon="checklist").props("dense").classes("fold ticks") as fold:
            fold.bind_value(self, "_unfolded")
            for rule in sorted(filter(is_tick, offered.values()), key=lambda each: is_bundled(each.name)):
                box = ui.checkbox(rule.name, value=rule.name in ticked + within, on_change=partial(self._tick, rule))
                box.props("dense").set_enabled(rule.name not in within)
                ui.label(f"Part of {now.base.name}" if rule.name in within else rule.description).classes("muted")

    def _draw_all(self) -> None:
        """Every picker offers what has been saved."""
        for picker in list(_PICKERS):
            if not picker._box.is_deleted:
                picker._draw()

    def _write(self) -> None:
        from buckler.web.rule_editor import RuleEditor

        with reporting():
            RuleEditor(self.choice, self._use, self._draw_all)

    def _draw(self) -> None:
        rules, now, offered = self.rules, Ticked.of(self.rules), self.choice.offered()
        with self._menu_box.clear():
            titles = self._menu(offered)
            titles.setdefault(now.base.name, now.base.name)
            menu = ui.select(titles, value=now.base.name, label="Rules")
            menu.props(f"{FIELD} options-dense").classes("grow").on_value_change(lambda e: self._choose(e.value))
        with self._box.clear():
            self._ticks(now, offered)
            if rules.description:
                ui.label(rules.description).classes("muted")
            if changes := as_typed(rules)[1]:
                ui.label(f"Changed: {settings_in_words(changes)}").classes("muted")
            with line():
                button("Write a rule", self._write, icon="edit_note").props("dense flat")
                sheet_button(rules, self._edition)
                if is_own(rules):
                    save = partial(ui.download.content, *as_file(rules))
                    button("Save to a file", save, icon="download").props("dense flat")
                    button("Reset", self._reset, icon="restart_alt").props("dense flat")
            if rules.caveat:
                ui.label(rules.caveat).classes("muted caveat")

    def _reset(self) -> None:
        base, changes = as_typed(self.rules)
        text = f"This drops: {settings_in_words(changes) or self.rules.name}."
        ask(f"Go back to {base}?", text, {"Drop the changes": lambda: self._set(self.choice.reset())})

    def _open(self) -> None:
        waiting: FileWanted | None = None

        def load(files: list[Upload]) -> None:
            nonlocal waiting
            uploads = {name: data for data, name in files}
            try:
                self._offer(load_uploaded(waiting.along_with(uploads) if waiting else uploads))
                box.close()
            except FileWanted as error:
                waiting, wanted.text, wanted.visible = error, str(error), True

        with dialog(f"Settings of {self.rules.name}", wide=True) as box:
            files_zone("Use a house-rule file, with any spreadsheets that it names", load)
            wanted = ui.label().classes("name caveat")
            wanted.visible = False
            SettingsForm(lambda: self.rules, self._use)

    def _offer(self, loaded: RuleSet) -> None:
        """Use a file's rules, once the person has said what is to become of their own."""
        mine = self.choice.own(loaded.name) or self.rules
        changes = {key: value for key, value in as_typed(mine)[1].items() if loaded.has(key)}
        merged = loaded.changed(changes)
        replaces = mine.name == loaded.name and mine.fingerprint != loaded.fingerprint
        if merged == loaded and not replaces:
            self._use(loaded)
            return
        fate = "The file alone replaces it." if replaces else "It stays in the Rules menu either way."
        answers = {"Use the file alone": partial(self._use, loaded), "Add these to it": partial(self._use, merged)}
        ask(f"Use {loaded.name}?", f"Your {mine.name} has: {settings_in_words(changes)}.\n{fate}", answers)
