"""`buckler odds`: the exact odds of a duel, and advice."""

from typing import TYPE_CHECKING, Annotated

import typer

from buckler.cli import options
from buckler.cli.assumptions import not_modelled_line, print_understated, stalemate_line
from buckler.cli.bars import bar_chart
from buckler.cli.matchup import read_matchup
from buckler.cli.output import console, grid, print_json, table
from buckler.systems import BASELINE
from buckler.words import percent

if TYPE_CHECKING:
    from buckler.solver import Advice, Odds


def odds(
    sides: Annotated[list[str], typer.Argument(metavar="CREATURE vs CREATURE", help="Library names or files.")],
    rules: options.Rules = BASELINE,
    settings: options.Settings = None,
    edition: options.Edition = "5e",
    advise: Annotated[
        bool, typer.Option("--advise", "-a", help="Rank the first creature's stances, defences and weapons.")
    ] = False,
    as_json: options.Json = False,
) -> None:
    """Work out the exact odds of one attack and of a duel, and which option is best.

    Example: buckler odds knight vs ogre --rules orc --advise
    """
    from buckler import solver
    from buckler.rulesets import load_rules, parse_settings

    matchup, ruleset = read_matchup(sides, edition), load_rules(rules, parse_settings(settings))
    duellists = solver.duellists(matchup.first, matchup.second)
    result = solver.duel_odds(*duellists, ruleset)
    if as_json:
        print_json(result.as_json() | ({"advice": solver.advise(*duellists, ruleset).as_json()} if advise else {}))
        return
    console().print(f"{' vs '.join(result.names)}, under {result.rules}: exact odds", style="bold")
    _print_limits(result)
    _print_attack(result)
    _print_duel(result, ruleset.settings.initiative, ruleset.settings.max_rounds)
    if hint := stalemate_line(result.rules, result.duel.stalemate):
        console().print(f"\n{hint}", style="yellow")
    if advise:
        _print_advice(result, solver.advise(*duellists, ruleset))
    else:
        console().print(f"\nAdd --advise to rank {result.names[0]}'s options.", style="dim")


def _print_limits(result: "Odds") -> None:
    for name, missing in result.left_out.items():
        console().print(f"Left out for {name}: {', '.join(missing)}.", style="yellow")
    if result.left_out:
        console().print("The odds below are for a duel without those. `buckler sim` plays them.", style="yellow")
    for line in filter(None, (not_modelled_line(result.not_modelled), result.caveat)):
        console().print(line, style="dim")


def _print_attack(result: "Odds") -> None:
    screen, attack, (attacker, target) = console(), result.attack, result.names
    screen.print(f"\nOne attack: {attacker}'s {attack.name} on {target}", style="bold")
    critical = f" ({percent(attack.critical)} critical)" if attack.critical else ""
    glancing = f", strikes the shield {percent(attack.glancing)}" if attack.glancing else ""
    wear = f" and {attack.mean_wear:.2f} durability" if attack.mean_wear else ""
    screen.print(f"Lands {percent(attack.hit)}{critical}{glancing}, and hurts {percent(attack.hurts)}.")
    screen.print(f"Takes {attack.mean_damage:.2f} hit points{wear} on average.\n")
    if attack.defences:
        defences = table(f"{target}'s defence", "Attack fails", "Chosen")
        for name, defence in attack.defences.items():
            defences.add_row(name, percent(defence.stops), percent(defence.used))
        screen.print(defences, "")
    screen.print(bar_chart("Hit points lost", attack.damage))
    if attack.mean_wear:
        screen.print("", bar_chart("Armor worn", attack.wear))


def _print_duel(result: "Odds", initiative: str, max_rounds: int) -> None:
    screen, duel = console(), result.duel
    screen.print(f"\nThe duel, with {initiative} initiative", style="bold")
    endings = table("Won by", "Chance", "Its mean hit points lost")
    for name, wins, taken in zip(result.names, duel.wins, duel.damage_taken, strict=True):
        endings.add_row(name, percent(wins), f"{taken:.1f}")
    endings.add_row(f"Stalemate, at round {max_rounds:,}", percent(duel.stalemate), "")
    screen.print(endings)
    print_understated(result.understated)
    screen.print(f"\nRounds: {duel.mean_rounds:.1f} on average; half are over within {duel.median_rounds}.\n")
    screen.print(bar_chart("Rounds", duel.lengths))


def _print_advice(result: "Odds", advice: "Advice") -> None:
    from buckler.lab.advice import AVERAGES, RANKING, averages_rows, next_step, ranking_rows

    screen = console()
    _print_rows(RANKING.format(result.names[0]), ranking_rows(advice))
    for name in advice.too_large:
        screen.print(f"Too large to solve exactly, so try it in `buckler sim`: {name}.", style="yellow")
    if step := next_step(advice):
        screen.print(step, style="dim")
    if rows := averages_rows(advice):
        _print_rows(AVERAGES, rows)


def _print_rows(title: str, rows: list[list[str]]) -> None:
    console().print(f"\n{title}", style="bold")
    console().print(grid(rows))
