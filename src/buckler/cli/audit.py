"""`buckler audit`: what is wrong with a rule set, worst first."""

from itertools import count
from pathlib import Path
from textwrap import indent
from typing import TYPE_CHECKING, Annotated

import typer

from buckler.cli import lab_options, options
from buckler.cli.output import console, grid, print_json
from buckler.cli.writing import check_page_name, write_charts, write_file
from buckler.lab import usual
from buckler.systems import BASELINE

if TYPE_CHECKING:
    from buckler.lab.audit import Audit

MOST_LINES = 12  # of a fix's file, to print
_STYLES = ("cyan", "yellow", "dark_orange", "red")


def audit(
    name: lab_options.Name = None,
    chosen: lab_options.SameAsName = None,
    settings: options.Settings = None,
    report: lab_options.Report = None,
    charts: lab_options.Charts = None,
    fixes: Annotated[
        Path | None, typer.Option(metavar="FOLDER", help="Write each fix there, as a house-rule file.")
    ] = None,
    replace: options.Replace = False,
    edition: options.Edition = "5e",
    encounters: lab_options.Encounters = usual.ENCOUNTERS,
    fights: Annotated[
        int, typer.Option("--fights", "-n", help="Runs of each fight and day.")
    ] = usual.FIGHTS_AN_ENCOUNTER,
    party: lab_options.Party = None,
    days: lab_options.Days = lab_options.USUAL,
    seed: lab_options.Seed = usual.SEED,
    threads: options.Threads = None,
    scheduler: lab_options.Scheduler = None,
    as_json: options.Json = False,
) -> None:
    """Find what is broken in a rule set, and what would mend it. With none named, audit the three posts.

    Example: buckler audit orc --report orc.html
    """
    from buckler.lab.audit import audit
    from buckler.lab.sweep import Lab
    from buckler.library.lookup import edition_named
    from buckler.rulesets import SYSTEM_NAMES, load_each, parse_settings
    from buckler.words import file_stem

    check_page_name(report, replace)
    name, changes = lab_options.one_name(name, chosen), parse_settings(settings)
    names = [name] if name else [each for each in SYSTEM_NAMES if each != BASELINE]
    audits, side, how_many = [], lab_options.party_of(party, edition), lab_options.days_of(days, encounters)
    with lab_options.bench_for(threads, scheduler) as bench:
        lab = Lab(bench, edition_named(edition))
        for each, rules in zip(names, load_each(names, changes), strict=True):
            own = {key: value for key, value in changes.items() if rules.has(key)}
            audits.append(audit(lab, each, own, encounters, fights, seed, side, how_many))
            try:
                for number, cause in enumerate(audits[-1].causes if fixes else (), 1):
                    path = Path(fixes or "", f"{file_stem(rules.name)}-fix-{number}.toml")
                    write_file(path, cause.file, replace)
            finally:  # a file that is in the way need not cost the audit
                if not (as_json or report or charts):
                    _print(audits[-1])
    if report or charts:  # before any printing, which a closed pipe would cut short
        from buckler.lab.report import audit_charts, audit_report

        if report:
            write_file(report, audit_report(audits), replace)
        if charts:
            write_charts(charts, [chart for each in audits for chart in audit_charts(each)], replace)
        for found in audits * (not as_json):
            _print(found)
    if as_json:
        print_json(audits[0].as_json() if name else [each.as_json() for each in audits])


def _print(audit: "Audit") -> None:
    from rich.padding import Padding
    from rich.text import Text

    screen = console()
    screen.print(f"An audit of {audit.rules.name}, against {BASELINE}\n", style="bold")
    screen.print(grid(audit.summary()))
    numbers = count(1)
    for cause, findings in audit.groups():
        screen.print(f"\n{audit.heading(cause)}", style="bold underline")
        for finding, outcome in findings:
            grade = (f"[{finding.grade}]", _STYLES[int(finding.severity)])
            screen.print("", Text.assemble(f"{next(numbers):2}. ", (finding.headline, "bold"), " ", grade), sep="\n")
            screen.print(Padding(Text.assemble(finding.text, " ", (outcome, "green")), (0, 0, 0, 4), expand=False))
            screen.print(f"    {finding.command}", style="dim", soft_wrap=True)
        if cause:
            screen.print(f"\n    Fix: {cause.options}", style="bold green", soft_wrap=True)
            short = len(cause.file.splitlines()) <= MOST_LINES
            file = f"As a house-rule file, which --fixes FOLDER writes:\n\n{indent(cause.file.strip(), '    ')}"
            told = f"{cause.effect} {file if short else '--fixes FOLDER writes it as a house-rule file.'}"
            screen.print(Padding(told, (0, 0, 0, 4), expand=False))
    if audit.verdict:
        screen.print("", audit.verdict, sep="\n")
    screen.print("\nWho gains and who loses", style="bold underline")
    screen.print("", audit.who_gains, sep="\n")
    for rows in audit.fortune_tables():
        screen.print("", grid(rows, 2))
    if audit.rulings:
        screen.print("", grid(audit.ruling_rows(), 3))
    screen.print("", *audit.notes(), "", sep="\n", style="dim")
