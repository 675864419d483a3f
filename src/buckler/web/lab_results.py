"""The Lab tab's studies. Each works in a thread, and returns what draws its results on the page."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from nicegui import run, ui

from buckler.core.settings import Settings
from buckler.creatures import Creature
from buckler.lab.bench import Progress, open_bench
from buckler.lab.naming import is_own, own_name, word_for, words_for
from buckler.rulesets import RuleSet, load_each
from buckler.systems import BASELINE
from buckler.web.difficulty import warn_of
from buckler.web.frame import button, line
from buckler.web.latest import Draw
from buckler.web.rules_choice import as_file
from buckler.words import file_stem

if TYPE_CHECKING:
    from buckler.lab.charts import Chart
    from buckler.lab.displays import Display
    from buckler.lab.sweep import Sweep
    from buckler.lab.tune import Tuning
    from buckler.solver import Advice


class Picture(NamedTuple):
    chart: "Chart"
    address: str


def _pictures(charts: "Sequence[Chart]") -> list[Picture]:
    from buckler.lab.pages import data_address

    return [Picture(chart, data_address(chart)) for chart in charts]


async def _download(make: Callable[[], str | bytes], name: str) -> None:
    if content := await run.io_bound(make):
        ui.download.content(content, name)


def _heading(title: str, stem: str = "", report: Callable[[], str] | None = None) -> None:
    with line():
        ui.label(title).classes("panel-title grow")
        if report:
            button("Report", partial(_download, report, f"{stem}.html"), icon="download")


def figure_table(rows: Sequence[Sequence[str]], words: int = 1) -> None:
    with ui.element("div").classes("lab-table"), ui.element("table"):
        for count, row in enumerate(rows):
            with ui.element("tr"):
                for place, cell in enumerate(row):
                    with ui.element("td" if count else "th").classes("left" if place < words else ""):
                        ui.label(cell)


def _charts_and_notes(stem: str, pictures: Sequence[Picture], notes: Sequence[str]) -> None:
    for chart, address in pictures:
        ui.element("img").classes("lab-chart").props.update(src=address, alt=chart.title)
        with line():
            for form in ("png", "svg"):
                save = partial(_download, partial(chart.image, form), f"{stem}-{chart.name}.{form}")
                button(form.upper(), save, icon="download").props("dense flat")
    for note in filter(None, notes):
        ui.label(note).classes("muted")


def _under_own_name(rules: RuleSet) -> RuleSet:
    return replace(rules, name=own_name(rules))


def _displayed(shown: "Display", progress: Progress, saves: Draw = lambda: None, more: Draw = lambda: None) -> Draw:
    """`saves` draws under its title, and `more` under its tables."""
    with progress("Drawing charts", 1):
        pictures = _pictures(shown.charts)

    def draw() -> None:
        _heading(shown.title)
        saves()
        for warning in shown.warnings:
            ui.label(warning).classes("understated").props("role=note")
        for table in shown.tables:
            figure_table(*table)
        more()
        _charts_and_notes(file_stem(shown.title), pictures, shown.notes)

    return draw


def compare(
    first: list[Creature],
    second: list[Creature],
    rulesets: Sequence[RuleSet],
    fights: int,
    seed: int | None,
    progress: Progress,
) -> Draw:
    from buckler.lab.comparison import Comparison, side_named, title_of
    from buckler.lab.report import comparison_charts, comparison_report
    from buckler.play import checked_seed
    from buckler.simulator import simulate_fight

    seed, results = checked_seed(seed), []
    rulesets = [*map(_under_own_name, rulesets)]
    for rules in rulesets:
        with progress(f"Fighting under {rules.name}", fights) as tell:
            results.append(simulate_fight(first, second, rules, fights, seed, progress=tell))
    comparison = Comparison(title_of(first, second), first, second, rulesets, results)
    with progress("Drawing charts", 1):
        charts = comparison_charts(comparison)
        pictures = _pictures(charts)
    stem = f"{file_stem(side_named(first))}-vs-{file_stem(side_named(second))}-seed-{seed}"

    def draw() -> None:
        _heading(comparison.title, stem, partial(comparison_report, comparison, charts))
        figure_table(comparison.rows())
        warn_of(results[0].understated)
        _charts_and_notes(stem, pictures, comparison.notes())

    return draw


def _advice(name: str, advice: "Advice") -> None:
    from buckler.lab.advice import AVERAGES, RANKING, averages_rows, next_step, ranking_rows

    ui.label(RANKING.format(name)).classes("name")
    figure_table(ranking_rows(advice))
    for option in advice.too_large:
        ui.label(f"Too large to solve exactly, so try it in Compare: {option}.").classes("muted caveat")
    ui.label(next_step(advice)).classes("muted")
    if rows := averages_rows(advice):
        ui.label(AVERAGES).classes("name")
        figure_table(rows)


def odds(attacker: Creature, defender: Creature, rules: RuleSet, advising: bool, progress: Progress) -> Draw:
    from buckler.lab.displays import of_odds
    from buckler.solver import advise, duel_odds

    rules = _under_own_name(rules)
    shared = {key: value for key, value in rules.changes().items() if key in Settings.model_fields}
    rulesets = [rules] if rules.is_baseline else [*load_each([BASELINE], shared), rules]
    with progress("Solving", 1):
        solved = [duel_odds(attacker, defender, each) for each in rulesets]
    with progress("Ranking the options", 1):
        advice = advise(attacker, defender, rules) if advising else None
    return _displayed(of_odds(solved), progress, more=lambda: _advice(solved[-1].names[0], advice) if advice else None)


def _offer_own(rules: RuleSet) -> None:
    if is_own(rules):
        text, file = as_file(rules)
        with line():
            ui.label(f"The commands below need {file} in the folder where you run them.").classes("muted")
            button("Save it", partial(ui.download.content, text, file), icon="download").props("dense flat")


def sweep(plan: "Sweep", sides: Sequence[list[Creature]], rules: RuleSet, progress: Progress) -> Draw:
    from buckler.files import csv_text
    from buckler.lab.displays import of_sweep
    from buckler.lab.sweep import Lab

    with open_bench(progress=progress) as bench:
        lab = Lab(bench, plan.edition)
        first, second = (words_for(lab, side) for side in sides)
        found = lab.sweep(replace(plan, first=first, second=second, rules=[word_for(lab, rules)]), "Sweeping")

    def saves() -> None:
        with line():
            save = partial(_download, lambda: csv_text(found.as_rows()), f"{file_stem(found.title)}.csv")
            button("Every figure, as CSV", save, icon="download").props("dense flat")

    return _displayed(of_sweep(found), progress, saves)


def tune(tuning: "Tuning", rules: RuleSet, party: list[Creature], progress: Progress) -> Draw:
    from buckler.lab.displays import of_tuning
    from buckler.lab.sweep import Lab
    from buckler.lab.tune import tune

    with open_bench(progress=progress) as bench:
        lab = Lab(bench, tuning.edition)
        tuned = tune(replace(tuning, rules=word_for(lab, rules), party=words_for(lab, party)), bench, lab)
    name = f"{file_stem(own_name(rules))}-tuned"

    def saves() -> None:
        with line():
            save = partial(ui.download.content, tuned.house_rules(name), f"{name}.toml")
            button("Save these rules", save, icon="download").props("dense flat")
            ui.label("To play them, drop the file under Settings, beside any Rules menu.").classes("muted")

    return _displayed(of_tuning(tuned), progress, saves)


def audit(rules: RuleSet, edition: str, party: list[Creature], progress: Progress) -> Draw:
    from buckler.lab.audit import audit
    from buckler.lab.report import audit_charts, audit_report
    from buckler.lab.sweep import Lab

    with open_bench(progress=progress) as bench:
        lab = Lab(bench, edition)
        found = audit(lab, word_for(lab, rules), party=words_for(lab, party))
    stem = f"audit-{file_stem(found.rules.name)}-{file_stem(edition)}"
    with progress("Drawing charts", 1):
        pictures = _pictures(audit_charts(found))

    def draw() -> None:
        _heading(f"An audit of {found.rules.name}", stem, partial(audit_report, [found]))
        _offer_own(rules)
        figure_table(found.summary())
        for cause, findings in found.groups():
            ui.label(found.heading(cause)).classes("part-title")
            if cause:
                with line():
                    ui.label(f"Fix: {cause.options}. {cause.effect}")
                    save = partial(ui.download.content, cause.file, f"{file_stem(cause.title)}.toml")
                    button("Save these rules", save, icon="download").props("dense flat")
            for finding, outcome in findings:
                with ui.element("div").classes(f"finding grade-{int(finding.severity)}"):
                    ui.label(f"{finding.grade} · {finding.kind}").classes("part-title")
                    ui.label(finding.headline).classes("name")
                    ui.label(f"{finding.text} {outcome}")
                    ui.label(finding.command).classes("command")
        if found.verdict:
            ui.label(found.verdict)
        ui.label(found.who_gains)
        for rows in found.fortune_tables():
            figure_table(rows, 2)
        if found.rulings:
            figure_table(found.ruling_rows(), 3)
        _charts_and_notes(stem, pictures, found.notes())

    return draw
