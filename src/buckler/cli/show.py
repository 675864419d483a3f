"""`buckler show`: a creature as it was read, and under each system."""

import sys
from collections.abc import Iterable
from typing import TYPE_CHECKING, Annotated

import typer

from buckler.cli import options
from buckler.cli.export import Printable, systems_named
from buckler.cli.groups import with_groups
from buckler.cli.options import Edition, Settings
from buckler.cli.output import say
from buckler.cli.writing import check_page_name, write_file
from buckler.errors import BucklerError
from buckler.systems import BASELINE

if TYPE_CHECKING:
    from buckler.creatures import Creature
    from buckler.rulesets import RuleSet

Systems = Annotated[
    list[str] | None,
    options.rules_option(
        help="A system, preset or house-rule file to convert to. Default: every system, or for --sheet classic."
    ),
]


@with_groups
def show(
    creatures: Annotated[
        list[str], typer.Argument(metavar="CREATURE|FILE...", help="Library names or files; - reads a paste.")
    ],
    rules: Systems = None,
    settings: Settings = None,
    edition: Edition = "5e",
    *,
    export: Printable,
) -> None:
    """Show creatures as they were read, what was inferred, and their figures under each system.

    \b
    Examples:
      buckler show ogre
      buckler show troll --edition 3.5 --rules orc
      buckler show party.xlsx
      buckler show goblin -o my-goblin.toml
      buckler show party-3 "4 goblin" --rules orc --sheet -o fight.html
    """
    if export.form == "sheet":
        _print_sheets(creatures, edition, rules or [BASELINE], settings or [], export)
        return
    found = _gather(creatures, edition)
    if export.form:
        export.write(found, rules or (), settings or ())
        return
    systems = systems_named(rules or (), settings or ())
    for creature in found:
        say(_described(creature, systems) + "\n")
    say("In [brackets]: the key that overrules a figure. Add -o FILE.toml to get a file to edit.")


def _print_sheets(specs: list[str], edition: str, rules: list[str], settings: list[str], export: Printable) -> None:
    from buckler.lab.cards import individuals, printable
    from buckler.library import read_side

    if len(rules) > 1:
        raise BucklerError("sheets are for one set of rules. Give --rules once, or stack them, as in orc+escalation.")
    check_page_name(export.output, export.replace)
    page = printable(individuals(read_side(specs, edition)), systems_named(rules, settings)[0])
    if export.output:
        write_file(export.output, page, export.replace)
    else:
        typer.echo(page.encode())


def _gather(specs: list[str], edition: str) -> list["Creature"]:
    """Unlike a side, a file shown may be read in part: what was refused is named beside the rest."""
    from buckler.files import label_of
    from buckler.library import find, sides
    from buckler.readers.formats import check_usable, read_file, remarks

    creatures: list[Creature] = []
    for spec in sides.rejoined([*specs], edition):
        _, what = sides.count_of(str(spec), edition)
        if not sides.names_a_file(what, edition):
            creatures += find(what, edition)
            continue
        reading = read_file(what)
        check_usable(reading, label_of(what), whole=reading.own)
        for remark in remarks(reading, label_of(what)):
            say(remark, stderr=True)
        creatures += reading.creatures
    return creatures


def _described(creature: "Creature", systems: list["RuleSet"]) -> str:
    from buckler.library.statblock import heading, stat_block
    from buckler.rulesets.feature_rulings import rulings_for

    parts = [_section(heading(creature), stat_block(creature))]
    for system in systems:
        lines = [
            (line.label, f"{line.value}" + f"  ({line.why})" * bool(line.why) + f"  [{line.key}]" * bool(line.key))
            for line in system.describe(creature)
        ]
        if system.house:
            from buckler.lab.card_words import house_figures

            lines += house_figures(creature, system)
        lines += [
            ("Our rulings" * (not place), text) for place, text in enumerate(rulings_for([creature], system.system))
        ]
        parts.append(_section(f"{creature.name} under {system.name}", lines))
    return "\n\n".join(parts)


def _section(title: str, lines: Iterable[tuple[str, str]]) -> str:
    from shutil import get_terminal_size
    from textwrap import fill

    width, margin = max(50, get_terminal_size((120, 24)).columns), 19
    wrapped = (
        fill(f"  {label}".ljust(margin - 2) + f"  {text}", width, subsequent_indent=" " * (margin + 2))
        for label, text in lines
    )
    return "\n".join([typer.style(title, bold=True) if sys.stdout.isatty() else title, *wrapped])
