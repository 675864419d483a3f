"""`buckler tune`: search settings for values that play like ordinary armor class."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from buckler.cli import lab_options, options
from buckler.cli.output import console, grid, print_json
from buckler.cli.writing import write_file
from buckler.errors import BucklerError
from buckler.lab import usual

if TYPE_CHECKING:
    from buckler.lab.tune import Tuned

INTERRUPTED = 130


def tune(
    name: lab_options.Name = None,
    chosen: lab_options.SameAsName = None,
    vary: Annotated[
        list[str] | None,
        typer.Option(
            metavar="KEY=VALUES", help="A setting to search: a,b,c or -6..0. Default: the system's usual ones."
        ),
    ] = None,
    aim: Annotated[
        list[str] | None,
        typer.Option(
            metavar="BOUND",
            help='A figure of sweep to keep in a range, or near classic\'s: "armor_worn 25..50", or '
            '"fighter-5 vs fighter-5, first.style=two-handed, win within 10". Repeat it.',
        ),
    ] = None,
    settings: options.Settings = None,
    length: Annotated[float, typer.Option(help="The fight length to aim for, as a multiple of classic's.")] = 1,
    win_shift: Annotated[float, typer.Option(help="Points to add to the party's win rate under classic.")] = 0,
    out: Annotated[
        Path | None,
        typer.Option("--out", "--output", "-o", metavar="FILE.toml", help="Default: RULES-tuned.toml, here."),
    ] = None,
    description: Annotated[str, typer.Option(help="A line about the new rules, for the file.")] = "",
    replace: Annotated[bool, typer.Option("--replace", help="Overwrite the file if there is one.")] = False,
    trials: Annotated[int, typer.Option(help="The most combinations to try.")] = usual.TUNING_TRIALS,
    encounters: lab_options.Encounters = usual.ENCOUNTERS,
    fights: Annotated[
        int, typer.Option("--fights", "-n", help="Runs of each fight and day.")
    ] = usual.FIGHTS_AN_ENCOUNTER,
    party: lab_options.Party = None,
    days: lab_options.Days = lab_options.USUAL,
    bundled: Annotated[bool, typer.Option("--bundled", help="Use only the monsters that come with Buckler.")] = False,
    edition: options.Edition = "5e",
    seed: lab_options.Seed = usual.SEED,
    threads: options.Threads = None,
    scheduler: lab_options.Scheduler = None,
    as_json: options.Json = False,
) -> None:
    """Search settings for classic's fight length and win rate, and write a house-rule file.

    Example: buckler tune orc --vary armor_percent=5..50/5 --vary natural_percent=5..50/5 -o my-orc.toml
    """
    from buckler.files import label_of
    from buckler.lab.tune import Tuning, tune
    from buckler.library.lookup import edition_named
    from buckler.rulesets import parse_settings

    if not (name := lab_options.one_name(name, chosen)):
        raise BucklerError("name the rules to tune, as in: buckler tune orc")
    out = out or Path(f"{Path(name).stem}-tuned.toml")
    if out.suffix.lower() != ".toml":
        raise BucklerError(f"{label_of(out)}: the house-rule file is written as TOML, so its name should end in .toml.")
    if out.exists() and not replace:
        raise BucklerError(f"{label_of(out)} already exists. Name another file with --out, or add --replace.")
    tuning = Tuning(
        name, vary or (), parse_settings(settings), length, win_shift, trials, encounters, fights, seed,
        edition_named(edition), bundled, lab_options.party_of(party, edition),
        lab_options.days_of(days, encounters), aim or (),
    )  # fmt: skip
    with lab_options.bench_for(threads, scheduler) as bench:
        tuned = tune(tuning, bench)
    more = ["--description", description] * bool(description) + ["--out", out.name]
    try:
        print_json(tuned.as_json() | {"file": str(out)}) if as_json else _print(tuned, out)
    finally:  # even if a pager has quit
        write_file(out, tuned.house_rules(out.stem, description, more), replace)
    if tuned.stopped:
        raise typer.Exit(INTERRUPTED)


def _print(tuned: "Tuned", out: Path) -> None:
    from buckler.lab.aims import HEADER
    from buckler.lab.commands import repeated, rules_words, typed
    from buckler.lab.tune import MEDIANS

    screen = console()
    screen.print(f"{tuned.title}\n", style="bold")
    screen.print(grid(tuned.found_rows()))
    for rows in tuned.tables() + [[HEADER, *(each.row() for each in tuned.aims)]] * bool(tuned.aims):
        screen.print("", grid(rows))
    screen.print(
        "",
        *filter(None, [MEDIANS, tuned.rules.caveat]),
        sep="\n",
        style="dim",
    )
    if tuned.misses:
        advice = "Give --vary wider ranges or other settings, or allow more --trials."
        screen.print(f"It misses the target: {'; '.join(tuned.misses)}. {advice}", style="yellow")
    if tuned.switched_off:
        screen.print(tuned.switched_off, style="yellow")
    written_rules = f"{tuned.rules.system_name}+{out}" if tuned.rules.code else out
    same = [*rules_words((), {}, tuned.tuning.edition), *repeated("--party", tuned.tuning.party)]
    screen.print(
        f"Next, see what is left to fix: {typed(['audit', written_rules, *same])}", style="dim", soft_wrap=True
    )
