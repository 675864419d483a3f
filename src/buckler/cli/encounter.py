"""`buckler encounter`: foes to suit a party."""

from typing import Annotated

import typer

from buckler.cli import options
from buckler.cli.assumptions import print_understated, tactics_line
from buckler.cli.output import console, print_json, table
from buckler.errors import BucklerError, quoted
from buckler.systems import BASELINE
from buckler.words import percent


def encounter(
    side: Annotated[list[str], typer.Argument(metavar="SIDE", help="The party: library names or files.")],
    difficulty: Annotated[str, typer.Option("--difficulty", "-d", help="easy, fair, hard or deadly.")] = "fair",
    around: Annotated[
        str | None, typer.Option("--with", "--around", metavar="MONSTER", help="One that each must have.")
    ] = None,
    type_: Annotated[str | None, typer.Option("--type", help="Only monsters of this type, such as undead.")] = None,
    count: Annotated[int, typer.Option("--count", help="How many to suggest.")] = 5,
    rules: options.Rules = BASELINE,
    settings: options.Settings = None,
    edition: Annotated[str | None, typer.Option("--edition", "-e", help="Default: the party's, or 5e.")] = None,
    seed: options.Seed = None,
    as_json: options.Json = False,
) -> None:
    """Suggest foes from the library that simulation shows to be that hard for this party, under these rules.

    \b
    Examples:
      buckler encounter party-3 --difficulty hard
      buckler encounter party.csv --with ogre --rules orc-balanced
    """
    from buckler.creatures.experience import usual_edition
    from buckler.creatures.omissions import never_used_text
    from buckler.lab.suggest import shortfall, suggest_encounters, word_named
    from buckler.library import read_side
    from buckler.library.lookup import edition_named
    from buckler.play import checked_seed
    from buckler.rulesets import load_rules, parse_settings

    word, seed, ruleset = word_named(difficulty), checked_seed(seed), load_rules(rules, parse_settings(settings))
    party = read_side(side, edition or "5e", seed)
    edition = edition_named(edition) if edition else usual_edition(party)
    chosen = read_side(around, edition) if around else []
    if len(chosen) > 1:
        raise BucklerError(
            f"--with: {quoted(around)} is {len(chosen):,} creatures. Name one, and Buckler finds how many."
        )
    found = suggest_encounters(party, ruleset, word, seed, chosen[0] if chosen else None, type_, edition, count)
    if as_json:
        listed = [each.as_json() for each in found]
        for each, written in zip(found, listed, strict=True):  # one from a file has no name in the library
            for place, (number, monster) in enumerate(each.groups):
                if chosen and monster is chosen[0]:
                    written["foes"][place] = f"{number} {around}"
        asked = {"difficulty": word, "rules": ruleset.name, "edition": edition, "seed": seed}
        print_json(asked | {"encounters": listed, "shortfall": shortfall(found, word), "caveat": ruleset.caveat})
        return
    screen, first = console(), found[0].difficulty.result
    screen.print(f"{word.capitalize()} encounters under {ruleset.name} (seed {seed})\n", style="bold")
    rows = table("Foes", "Simulated", "By the book", "Party wins", "Dropped", "Rounds", words=3)
    for each in found:
        result = each.difficulty.result
        figures = percent(result.wins[0]), f"{result.total('dropped'):.1f}", f"{result.mean_rounds:.1f}"
        rows.add_row(str(each), each.difficulty.word, str(each.difficulty.book), *figures)
    screen.print(rows, "")
    if note := shortfall(found, word):
        screen.print(note, style="bold yellow")
    print_understated(side for each in found for side in each.difficulty.result.understated)
    method = f"Each is from {first.fights:,} fights, with everyone at full strength. Run it again for others."
    unused = never_used_text({name: what for each in found for name, what in each.difficulty.result.never_used.items()})
    for line in filter(None, (method, tactics_line(first.tactics), unused, ruleset.caveat)):
        screen.print(line, style="dim")
