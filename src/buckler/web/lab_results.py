"""The Lab tab's three studies. Each works in a thread, and returns what draws its results on the page."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from nicegui import run, ui

from buckler.core.settings import Settings
from buckler.creatures import Creature
from buckler.lab.bench import Progress, open_bench
from buckler.lab.figures import number, tenths
from buckler.rulesets import RuleSet, load_each
from buckler.systems import BASELINE
from buckler.web.difficulty import warn_of
from buckler.web.frame import button, line
from buckler.web.latest import Draw
from buckler.web.rules_choice import as_file, is_own, own_name
from buckler.words import file_stem, percent

if TYPE_CHECKING:
    from buckler.lab.charts import Chart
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
                    with ui.element("td" if count else "th").classes("words" if place < words else ""):
                        ui.label(cell)


def _charts_and_notes(stem: str, pictures: Sequence[Picture], notes: Sequence[str]) -> None:
    for chart, address in pictures:
        ui.element("img").classes("lab-chart").props.update(src=address, alt=chart.title)
        with line():
            for form in ("png", "svg"):
                save = partial(_download, partial(chart.image, form), f"{stem}-{chart.name}.{form}")
                button(form.upper(), save, icon="download").props("dense flat")
    for note in notes:
        ui.label(note).classes("muted")


def _under_own_name(rules: RuleSet) -> RuleSet:
    return replace(rules, name=own_name(rules))


def _named(side: Sequence[Creature]) -> str:
    return ", ".join(f"{count} " * (count > 1) + name for name, count in Counter(each.name for each in side).items())


def compare(
    first: list[Creature],
    second: list[Creature],
    rulesets: Sequence[RuleSet],
    fights: int,
    seed: int | None,
    progress: Progress,
) -> Draw:
    from buckler.lab.comparison import Comparison
    from buckler.lab.report import comparison_charts, comparison_report
    from buckler.play import checked_seed
    from buckler.simulator import simulate_fight

    seed, results = checked_seed(seed), []
    rulesets = [*map(_under_own_name, rulesets)]
    for rules in rulesets:
        with progress(f"Fighting under {rules.name}", fights) as tell:
            results.append(simulate_fight(first, second, rules, fights, seed, progress=tell))
    comparison = Comparison(f"{_named(first)} vs {_named(second)}", first, second, rulesets, results)
    with progress("Drawing charts", 1):
        charts = comparison_charts(comparison)
        pictures = _pictures(charts)
    stem = f"{file_stem(_named(first))}-vs-{file_stem(_named(second))}-seed-{seed}"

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
    from buckler.lab.charts import chances
    from buckler.solver import advise, duel_odds

    rules = _under_own_name(rules)
    shared = {key: value for key, value in rules.changes().items() if key in Settings.model_fields}
    rulesets = [rules] if rules.is_baseline else [*load_each([BASELINE], shared), rules]
    with progress("Solving", 1):
        solved = [duel_odds(attacker, defender, each) for each in rulesets]
    with progress("Ranking the options", 1):
        advice = advise(attacker, defender, rules) if advising else None
    found = solved[-1]
    first, second = found.names
    cells = [
        {
            "": each.rules,
            f"{first}'s {found.attack.name} hits": percent(each.attack.hit),
            "It takes any hit points": percent(each.attack.hurts),
            "Hit points lost an attack": number(each.attack.mean_damage),
            "Durability lost an attack": number(each.attack.mean_wear),
            f"{first} wins the duel": percent(each.duel.wins[0]),
            f"{second} wins it": percent(each.duel.wins[1]),
            "Stalemate": percent(each.duel.stalemate),
            "Rounds": tenths(each.duel.mean_rounds),
            f"Hit points that {first} loses": tenths(each.duel.damage_taken[0]),
        }
        for each in solved
    ]
    panels = {"Hit points lost to one attack": found.attack.damage}
    panels |= {"Durability lost to it": found.attack.wear} if found.attack.mean_wear else {}
    panels |= {"Rounds that the duel lasts": found.duel.lengths}
    title = f"{first} vs {second}, under {rules.name}"
    with progress("Drawing charts", 1):
        pictures = _pictures([chances("odds", title, panels, f"Exact. {found.caveat}")])
    notes = [
        f"Left out of these odds, for {who}: {'; '.join(what)}. Compare plays them."
        for who, what in found.left_out.items()
    ]
    notes += [f"Not modelled, for {who}: {'; '.join(what)}." for who, what in found.not_modelled.items()]

    def draw() -> None:
        _heading(title)
        figure_table([[label, *(each[label] for each in cells)] for label in cells[0]])
        warn_of(found.understated)
        if defences := found.attack.defences:
            rows = [[name, percent(each.stops), percent(each.used)] for name, each in defences.items()]
            figure_table([[f"{second}'s defence", "The attack fails", "Chosen"], *rows])
        if advice:
            _advice(first, advice)
        _charts_and_notes(file_stem(title), pictures, [*notes, found.caveat])

    return draw


def audit(rules: RuleSet, edition: str, progress: Progress) -> Draw:
    from buckler.lab.audit import audit
    from buckler.lab.report import audit_charts, audit_report
    from buckler.lab.sweep import Lab

    text, file = as_file(rules)
    with open_bench(progress=progress) as bench:
        lab = Lab(bench, edition, files={file: _under_own_name(rules)})
        found = audit(lab, file if is_own(rules) else rules.name)
    stem = f"audit-{file_stem(found.rules.name)}-{file_stem(edition)}"
    with progress("Drawing charts", 1):
        pictures = _pictures(audit_charts(found))

    def draw() -> None:
        _heading(f"An audit of {found.rules.name}", stem, partial(audit_report, [found]))
        if is_own(rules):
            with line():
                ui.label(f"The commands below need {file} in the folder where you run them.").classes("muted")
                button("Save it", partial(ui.download.content, text, file), icon="download").props("dense flat")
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
        if not found.findings:
            ui.label(f"No check found a difference from {BASELINE} that matters.")
        ui.label(found.who_gains)
        for rows in found.fortune_tables():
            figure_table(rows, 2)
        if found.rulings:
            figure_table(found.ruling_rows(), 3)
        _charts_and_notes(stem, pictures, found.notes())

    return draw
