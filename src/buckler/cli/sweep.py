"""`buckler sweep`: a match-up over a grid of settings or creature fields."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from buckler.cli import lab_options, options
from buckler.cli.assumptions import not_modelled_line
from buckler.cli.output import console, grid, print_json
from buckler.cli.sim import SeveralRules
from buckler.cli.writing import write_file
from buckler.errors import BucklerError
from buckler.lab import usual

if TYPE_CHECKING:
    from buckler.lab.sweep_result import SweepResult

MOST_COLUMNS = 6


def sweep(
    sides: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[SIDE vs SIDE]", help="A side may be `all`: each monster. Default: the usual encounters."
        ),
    ] = None,
    vary: Annotated[
        list[str] | None, typer.Option(metavar="KEY=VALUES", help="An axis: a,b,c or 1..8 or 0..100/25. Repeat it.")
    ] = None,
    rules: SeveralRules = None,
    settings: options.Settings = None,
    show: Annotated[
        list[str] | None,
        typer.Option(
            metavar="FIGURES",
            help="Of fights: win, stalemate, rounds, length, gap, dropped, hp_lost, armor_lost; with --days also "
            "cleared, armor_worn; by member, damage_share and drop_share. Of one attack, exact: hit, hurts, damage, "
            "wear, hit_damage, hit_wear, swings, durability. Of dice: rolls, dice.",
        ),
    ] = None,
    measure: Annotated[str | None, typer.Option(help="fights, attack or dice, with its usual figures.")] = None,
    csv: Annotated[Path | None, typer.Option(metavar="FILE.csv", help="Write every figure for a spreadsheet.")] = None,
    chart: Annotated[Path | None, typer.Option(metavar="FILE", help="Draw a chart, as .png or .svg.")] = None,
    replace: options.Replace = False,
    edition: options.Edition = "5e",
    fights: Annotated[
        int | None,
        typer.Option(
            "--fights",
            "-n",
            help=f"Default: {usual.FIGHTS_A_POINT:,} a point, or {usual.FIGHTS_AN_ENCOUNTER} an encounter.",
        ),
    ] = None,
    encounters: lab_options.Encounters = usual.ENCOUNTERS,
    party: lab_options.Party = None,
    days: Annotated[
        str,
        lab_options.days_option("Whole days in place of single fights: N drawn ones, or the named fight four times."),
    ] = "0",
    seed: lab_options.Seed = usual.SEED,
    threads: options.Threads = None,
    scheduler: lab_options.Scheduler = None,
    as_json: options.Json = False,
) -> None:
    """Vary settings or creatures over a grid, beside classic, into a table, CSV and a chart.

    KEY is any setting; level; member; or first. or second. and then count, armor, weapon, damage, bonus, style or
    any key of the creature format; or first or second alone, for whole sides.

    Example: buckler sweep party-3 vs ogre --vary second.count=1..4 --chart ogres.png
    """
    from buckler.files import check_free, label_of
    from buckler.lab.sweep import Lab, Sweep, measure_of
    from buckler.library import split_sides
    from buckler.library.lookup import edition_named
    from buckler.rulesets import parse_settings

    if chart:
        from buckler.lab.charts import format_of

        format_of(chart)
    if csv and csv.suffix.lower() != ".csv":
        raise BucklerError(f"{label_of(csv)}: this is written as CSV, so its name should end in .csv.")
    check_free(chart, replace)
    check_free(csv, replace)
    first, second = split_sides(sides) if sides else ([], [])
    if sides and days not in ("0", lab_options.USUAL):
        raise BucklerError("with two sides there is one day, so --days takes no number. -n says how often it is run.")
    how, shown = measure_of(show or (), measure)
    plan = Sweep(
        first, second, vary or (), rules or (), parse_settings(settings), how, shown, fights, encounters, seed,
        edition_named(edition), lab_options.party_of(party, edition), lab_options.days_of(days, encounters),
    )  # fmt: skip
    with lab_options.bench_for(threads, scheduler) as bench:
        sweep_result = Lab(bench, plan.edition).sweep(plan)
    try:
        print_json(sweep_result.as_json()) if as_json else _print(sweep_result)
    finally:  # even if a pager has quit
        _write(sweep_result, csv, chart, replace)


def _write(sweep_result: "SweepResult", csv: Path | None, chart: Path | None, replace: bool) -> None:
    from buckler.files import csv_text

    if csv:
        write_file(csv, csv_text(sweep_result.as_rows()), replace)
    if chart:
        from buckler.lab.charts import format_of
        from buckler.lab.plots import chart_of

        write_file(chart, chart_of(sweep_result).image(format_of(chart)), replace)


def _print(sweep_result: "SweepResult") -> None:
    from buckler.lab.figures import FIGURES
    from buckler.words import one_line

    screen, shown, words = console(), sweep_result.shown, max(1, len(sweep_result.varied))
    screen.print(one_line(f"{sweep_result.title} ({sweep_result.method})"), style="bold")
    if not sweep_result.varied:
        screen.print("", grid(sweep_result.table(shown)))
    elif len(shown) * len(sweep_result.rules) <= MOST_COLUMNS:
        screen.print("", grid(sweep_result.table(shown), words))
        screen.print("", *(f"{FIGURES[n].heading}: {FIGURES[n].meaning}." for n in shown), sep="\n", style="dim")
    else:
        for name in shown:
            screen.print(f"\n{FIGURES[name].meaning}", grid(sweep_result.table([name], False), words))
    if sweep_result.idle_axes:
        screen.print("", *sweep_result.idle_axes, sep="\n", style="yellow")
    if notes := list(
        filter(None, [sweep_result.omissions, not_modelled_line(sweep_result.not_modelled), *sweep_result.caveats])
    ):
        screen.print("", *notes, sep="\n", style="dim")
