"""`buckler day`: a run of encounters."""

from typing import TYPE_CHECKING, Annotated

import typer

from buckler.cli import options
from buckler.cli.assumptions import print_assumptions, print_understated
from buckler.cli.fight import Number, report
from buckler.cli.matchup import Matchup, warn_of_editions
from buckler.cli.output import console, print_json, progress_bar, table
from buckler.words import counted, percent

if TYPE_CHECKING:
    from buckler.dayfile import DayPlan
    from buckler.simulator import DayResult


def day(
    file: Annotated[str, typer.Argument(help="A day file: a party, then encounters and rests.")],
    rules: Annotated[str | None, options.rules_option(help="In place of the file's own.")] = None,
    settings: options.Settings = None,
    edition: Annotated[str | None, typer.Option("--edition", "-e", help="In place of the file's own.")] = None,
    days: Annotated[int, typer.Option("--days", "-n", help="How many days to run.")] = options.FIGHTS,
    seed: options.Seed = None,
    threads: options.Threads = None,
    narrate: Annotated[bool, typer.Option("--narrate", help="Tell one day, roll by roll.")] = False,
    number: Number = 0,
    as_json: options.Json = False,
) -> None:
    """Simulate an adventuring day, carrying wounds, slots and armor wear from fight to fight.

    Example: buckler day examples/day.toml --rules orc
    """
    from buckler.dayfile import read_day
    from buckler.play import checked_seed, play_day
    from buckler.rulesets import parse_settings
    from buckler.setup import set_up_day
    from buckler.simulator import simulate_day

    plan, seed = read_day(file, edition), checked_seed(seed)
    warn_of_editions(
        [*plan.party, *(foe for each in plan.stages for foe in each.foes)], edition or plan.party[0].edition
    )
    ruleset = plan.ruleset(rules, parse_settings(settings))
    if narrate or number:
        played = play_day(set_up_day(plan.party, plan.stages, ruleset), seed, number)
        foes = [foe for stage in plan.stages[: played.fights] for foe in stage.foes]
        report(played, plan.name, Matchup(plan.party, foes, ("the party", "the foes")), ruleset, as_json)
        return
    with progress_bar(ruleset.name, days) as progress:
        result = simulate_day(plan.party, plan.stages, ruleset, days, seed, threads, progress)
    if as_json:
        print_json(result.as_json())
        return
    console().print(f"{plan.name}, under {ruleset.name}: {counted(days, 'day')} (seed {seed})\n", style="bold")
    _print_day(plan, result)
    print_assumptions([encounter for encounter in result.encounters if encounter.fights])


def _print_day(plan: "DayPlan", result: "DayResult") -> None:
    screen = console()
    progress = table("Encounter", "Cleared", "Stalemate", "Rounds", "Dead", "HP left", "Slots left")
    suits = [place for place, each in enumerate(result.encounters[0].creatures) if each.side == 0 and each.durability]
    names = [
        f"{each.name}\nof {each.durability}" for each in (result.encounters[0].creatures[place] for place in suits)
    ]
    armor = table("Armor left (ruined)", *names)
    for number, (stage, fought, cleared) in enumerate(
        zip(plan.stages, result.encounters, result.cleared, strict=True), 1
    ):
        name = f"{number}. {stage.name}"
        if not fought.fights:
            progress.add_row(name, "not reached")
            continue
        figures = (
            f"{fought.total(figure):.{places}f}" for figure, places in (("dead", 2), ("hp_left", 0), ("slots_left", 1))
        )
        progress.add_row(name, percent(cleared), percent(fought.stalemate), f"{fought.mean_rounds:.1f}", *figures)
        wearers = [fought.creatures[place] for place in suits]
        armor.add_row(name, *(f"{each.armor_left:.0f} ({each.armor_broken:.0%})" for each in wearers))
        if stage.rest and number < len(plan.stages):
            for each in (progress, armor):
                each.add_row(f"   {('short', 'long')[stage.rest - 1]} rest", style="dim")
    screen.print(progress, "")
    if suits:
        screen.print(armor, "")
    screen.print(
        f"The party wins {sum(result.cleared):.1f} of {counted(len(plan.stages), 'encounter')} on average, "
        f"and all of them on {percent(result.cleared[-1])} of days."
    )
    print_understated(side for fought in result.encounters for side in fought.understated)
    for place in suits:
        fails = (n for n, fought in enumerate(result.encounters, 1) if fought.creatures[place].armor_broken >= 0.5)
        name, number = result.encounters[0].creatures[place].name, next(fails, 0)
        screen.print(f"{name}'s armor usually {f'fails by encounter {number}' if number else 'lasts'}.")
    screen.print("\nCleared is a share of all days; the rest are means over the days that got so far.", style="dim")
