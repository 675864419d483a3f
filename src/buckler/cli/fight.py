"""`buckler fight`: one fight, narrated."""

from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated

import typer

from buckler.cli import options
from buckler.cli.assumptions import not_modelled_line, print_understated, tactics_line
from buckler.cli.matchup import Matchup, read_matchup
from buckler.cli.output import console, print_json, table
from buckler.systems import BASELINE
from buckler.words import counted

if TYPE_CHECKING:
    from buckler.play import Played
    from buckler.rulesets import RuleSet

Number = Annotated[int, typer.Option(help="Replay this fight, from 0, of the simulation with the same seed.")]


def fight(
    sides: options.Sides,
    rules: options.Rules = BASELINE,
    settings: options.Settings = None,
    edition: options.Edition = "5e",
    seed: options.Seed = None,
    number: Number = 0,
    as_json: options.Json = False,
) -> None:
    """Narrate one fight, with the arithmetic of every roll.

    Example: buckler fight party-3 vs ogre "4 goblin" --rules orc --seed 1
    """
    from buckler.play import checked_seed, play_day
    from buckler.rulesets import load_rules, parse_settings
    from buckler.setup import set_up_fight

    seed = checked_seed(seed)
    matchup, ruleset = read_matchup(sides, edition, seed), load_rules(rules, parse_settings(settings))
    played = play_day(set_up_fight(matchup.first, matchup.second, ruleset), seed, number)
    report(played, str(matchup), matchup, ruleset, as_json)


def report(played: "Played", title: str, matchup: Matchup, ruleset: "RuleSet", as_json: bool) -> None:
    """The narration, then what it assumes."""
    from buckler.creatures.omissions import never_used_by, never_used_text
    from buckler.creatures.spells import not_modelled
    from buckler.setup import tactics_of

    creatures = {id(each): each for each in (*matchup.first, *matchup.second)}.values()
    missing = {each.name: found for each in creatures if (found := not_modelled(each))}
    tactics = [tactics_of(ruleset, *side)._asdict() for side in (("first", matchup.first), ("second", matchup.second))]
    if as_json:
        assumed = {"rules": ruleset.name, "tactics": tactics, "not_modelled": missing, "caveat": ruleset.caveat}
        print_json(played_json(played) | assumed)
        return
    console().print(f"{title}, under {ruleset.name} (seed {played.seed})", style="bold")
    print_played(played, matchup.labels)
    unused = never_used_text(never_used_by(creatures))
    for line in filter(None, (tactics_line(tactics), unused, not_modelled_line(missing), ruleset.caveat)):
        console().print(line, style="dim")


def played_json(played: "Played") -> dict[str, object]:
    figures = {key: value for key, value in vars(played).items() if key not in ("log", "fighters")}
    return figures | {
        "fighters": [asdict(each) for each in played.fighters],
        "understated": [asdict(each) for each in played.understated],
        "log": [str(entry) for entry in played.log],
    }


def print_played(played: "Played", labels: tuple[str, str]) -> None:
    from buckler.play.log import HEADING

    screen = console()
    # Styled by hand: Rich takes a millisecond a line, and a stalemate has thousands.
    bold, dim, plain = (
        ("\x1b[1m", "\x1b[2m", "\x1b[0m") if screen.color_system and not screen.legacy_windows else ("", "", "")
    )
    for entry in played.log:
        if entry.depth == HEADING:
            print(f"\n{bold}{entry}{plain}")
        else:
            print("  " * entry.depth + entry.text + (f": {dim}{entry.arithmetic}{plain}" if entry.arithmetic else ""))
    rounds = counted(played.rounds, "round")
    ending = f"Stalemate after {rounds}." if played.winner is None else f"Won by {labels[played.winner]} in {rounds}."
    screen.print(f"\n{ending}", style="bold")
    print_understated(played.understated)
    screen.print()
    armored = any(each.full_durability for each in played.fighters)
    summary = table("Creature", "Hit points", *["Armor"] * armored, "State")
    for each in played.fighters:
        armor = f"{each.durability} / {each.full_durability}" if each.full_durability else ""
        summary.add_row(each.name, f"{each.hp} / {each.max_hp}", *[armor] * armored, each.state)
    screen.print(summary, "")
