"""`buckler sim` and `buckler compare`: many fights."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Annotated

from buckler.cli import lab_options, options
from buckler.cli.assumptions import print_assumptions, print_understated
from buckler.cli.matchup import Matchup, read_matchup
from buckler.cli.output import console, print_json, progress_bar, table
from buckler.cli.writing import check_page_name, write_charts, write_file
from buckler.lab.figures import interval
from buckler.systems import BASELINE
from buckler.words import counted, percent

if TYPE_CHECKING:
    from rich.table import Table

    from buckler.rulesets import RuleSet
    from buckler.simulator import Simulation

MOST_ROWS = 24
SeveralRules = Annotated[
    list[str] | None,
    options.rules_option(help="Compare only these with classic. Repeat it for several."),
]


def _run(matchup: Matchup, ruleset: "RuleSet", fights: int, seed: int | None, threads: int | None) -> "Simulation":
    from buckler.simulator import simulate_fight

    with progress_bar(ruleset.name, fights) as progress:
        return simulate_fight(matchup.first, matchup.second, ruleset, fights, seed, threads, progress)


def sim(
    sides: options.Sides,
    rules: options.Rules = BASELINE,
    settings: options.Settings = None,
    edition: options.Edition = "5e",
    fights: options.Fights = options.FIGHTS,
    seed: options.Seed = None,
    threads: options.Threads = None,
    as_json: options.Json = False,
) -> None:
    """Simulate a fight many times, with figures for each creature.

    Example: buckler sim party-5 vs "2 troll" --rules percentile -n 100000
    """
    from buckler.play import checked_seed
    from buckler.rulesets import load_rules, parse_settings

    matchup = read_matchup(sides, edition, seed := checked_seed(seed))
    result = _run(matchup, load_rules(rules, parse_settings(settings)), fights, seed, threads)
    if as_json:
        print_json(result.as_json())
        return
    screen = console()
    screen.print(f"{matchup}, under {result.rules}: {counted(fights, 'fight')} (seed {result.seed})\n", style="bold")
    endings = table("Won by", "Share", "95% interval")
    for side, label in enumerate(matchup.labels):
        endings.add_row(label, percent(result.wins[side]), interval(result.win_intervals[side]))
    endings.add_row("Stalemate", percent(result.stalemate), "")
    screen.print(endings)
    print_understated(result.understated)
    screen.print(f"\nRounds: {result.mean_rounds:.1f} on average; half are over within {result.median_rounds}.\n")
    screen.print(_creature_table(result), "")
    print_assumptions([result])


def _creature_table(result: "Simulation") -> "Table":
    columns: dict[str, tuple[str, Callable[[float], str]]] = {
        "Attacks": ("attacks", "{:.1f}".format),
        "Hits": ("hits", "{:.1f}".format),
        "Dealt": ("dealt", "{:.1f}".format),
        "HP lost": ("hp_lost", "{:.1f}".format),
        "Armor lost": ("armor_lost", "{:.1f}".format),
        "Dropped": ("dropped", percent),
        "Dead": ("dead", percent),
        "Fled": ("fled", percent),
    }
    for label in ("Armor lost", "Fled"):
        if not any(getattr(each, columns[label][0]) for each in result.creatures):
            del columns[label]
    groups: dict[tuple[int, str], list[object]] = {}
    for each in result.creatures:
        name = each.name.rpartition(" #")[0] or each.name if len(result.creatures) > MOST_ROWS else each.name
        groups.setdefault((each.side, name), []).append(each)
    figures = table("A fight, on average", *columns)
    for (_, name), alike in groups.items():
        cells = [show(sum(getattr(each, key) for each in alike) / len(alike)) for key, show in columns.values()]
        figures.add_row(name if len(alike) == 1 else f"{name} (each of {len(alike)})", *cells)
    return figures


def compare(
    sides: options.Sides,
    rules: SeveralRules = None,
    settings: options.Settings = None,
    edition: options.Edition = "5e",
    fights: options.Fights = options.FIGHTS,
    seed: options.Seed = None,
    threads: options.Threads = None,
    report: lab_options.Report = None,
    charts: lab_options.Charts = None,
    replace: options.Replace = False,
    as_json: options.Json = False,
) -> None:
    """Simulate a fight under every system, side by side.

    Example: buckler compare party-3 vs ogre "4 goblin"
    """
    from buckler.lab.comparison import Comparison
    from buckler.play import checked_seed
    from buckler.rulesets import SYSTEM_NAMES, load_each, parse_settings

    check_page_name(report, replace)
    matchup = read_matchup(sides, edition, seed := checked_seed(seed))
    rulesets = load_each(dict.fromkeys([BASELINE, *rules]) if rules else SYSTEM_NAMES, parse_settings(settings))
    results = [_run(matchup, ruleset, fights, seed, threads) for ruleset in rulesets]
    comparison = Comparison(str(matchup), matchup.first, matchup.second, rulesets, results)
    if as_json:
        print_json([result.as_json() for result in results])
    else:
        header, *rows = comparison.rows()
        figures = table(*header)
        for row in rows:
            figures.add_row(*row, style="dim" if row[0].startswith(" ") else None)
        console().print(f"{matchup}: {counted(fights, 'fight')} each (seed {seed})\n", style="bold")
        console().print(figures, "")
        print_understated(results[0].understated)
        print_assumptions(results)
    if report or charts:
        from buckler.lab.commands import rules_words, typed
        from buckler.lab.report import comparison_charts, comparison_report

        drawn = comparison_charts(comparison)
        if report:
            words = [*sides, *rules_words(rules or (), parse_settings(settings), edition), "-n", fights, "--seed", seed]
            write_file(report, comparison_report(comparison, drawn, typed(["compare", *words])), replace)
        if charts:
            write_charts(charts, drawn, replace)
