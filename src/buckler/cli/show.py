"""`buckler show`: a creature as it was read, and under each system."""

import sys
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from buckler.cli.options import Edition, Json, Settings
from buckler.errors import BucklerError

if TYPE_CHECKING:
    from buckler.creatures import Creature
    from buckler.rulesets import RuleSet

Toml = Annotated[bool, typer.Option("--toml", help="Print Buckler's own format, to edit.")]
Csv = Annotated[bool, typer.Option("--csv", help="Print a spreadsheet, with a row for each creature.")]
Output = Annotated[
    Path | None, typer.Option("--output", "-o", metavar="FILE", help="Write to a .toml, .json or .csv file.")
]
Systems = Annotated[
    list[str] | None,
    typer.Option("--rules", "-r", help="A system, preset or house-rule file to convert to. Default: every system."),
]


def show(
    creatures: Annotated[
        list[str], typer.Argument(metavar="CREATURE|FILE...", help="Library names or files; - reads a paste.")
    ],
    rules: Systems = None,
    settings: Settings = None,
    edition: Edition = "5e",
    as_json: Json = False,
    as_toml: Toml = False,
    as_csv: Csv = False,
    output: Output = None,
) -> None:
    """Show creatures as they were read, what was inferred, and their figures under each system.

    \b
    Examples:
      buckler show ogre
      buckler show troll --edition 3.5 --rules orc
      buckler show party.xlsx
      buckler show goblin -o my-goblin.toml
    """
    form = form_of(output, json=as_json, toml=as_toml, csv=as_csv)
    found = _gather(creatures, edition)
    if form:
        write(found, form, output, rules, settings)
        return
    systems = _systems(rules, settings)
    for creature in found:
        say(_described(creature, systems) + "\n")
    say("In [brackets]: the key that overrules a figure. Add -o FILE.toml to get a file to edit.")


def form_of(output: Path | None, **asked: bool) -> str:
    """Which of the written forms is wanted, if any."""
    forms = {form for form, wanted in asked.items() if wanted}
    if output and output.suffix[1:].lower() in asked:
        forms.add(output.suffix[1:].lower())
    if len(forms) > 1:
        raise BucklerError(f"that asks for {' and '.join(sorted(forms))} at once. Choose one.")
    if output and not forms:
        raise BucklerError("--output: end the file's name in .toml, .json or .csv.")
    return forms.pop() if forms else ""


def write(
    creatures: list["Creature"], form: str, output: Path | None, rules: list[str] | None, settings: list[str] | None
) -> None:
    from buckler.files import write_atomically
    from buckler.library import export

    systems = _systems(rules, settings) if form == "csv" or rules or settings else []
    if form == "csv":
        text = export.as_csv(creatures, [_figures(creature, systems) for creature in creatures])
    else:
        text = export.as_json(creatures) if form == "json" else export.as_toml(creatures)
    if output:
        write_atomically(output, text.encode("utf-8-sig" if form == "csv" else "utf-8"))  # Excel needs the mark
    else:
        typer.echo(text.encode(), nl=False)  # as bytes: it is UTF-8 whatever the console's encoding


def say(text: str, stderr: bool = False) -> None:
    """Print, even a name that the console's encoding lacks."""
    stream = sys.stderr if stderr else sys.stdout
    encoding = stream.encoding or "utf-8"
    print(text.encode(encoding, "replace").decode(encoding), file=stream)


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


def _systems(rules: list[str] | None, settings: list[str] | None) -> list["RuleSet"]:
    from buckler.rulesets import SYSTEM_NAMES, load_each, parse_settings

    return list(load_each(rules or SYSTEM_NAMES, parse_settings(settings or [])))


def _figures(creature: "Creature", systems: list["RuleSet"]) -> dict[tuple[str, str], str]:
    """Its conversions as cells. Lines about its own attacks share one column, so that a bestiary's columns are few."""
    attacks = [attack.name for attack in creature.attacks]
    figures: dict[tuple[str, str], str] = {}
    for system in systems:
        for line in system.describe(creature):
            own = any(name in line.label for name in attacks)
            key, text = (system.name, "attacks" if own else line.label), f"{line.label}: " * own + str(line.value)
            figures[key] = f"{figures[key]}; {text}" if key in figures else text
    return figures


def _described(creature: "Creature", systems: list["RuleSet"]) -> str:
    from buckler.library.statblock import heading, stat_block

    parts = [_section(heading(creature), stat_block(creature))]
    for system in systems:
        lines = [
            (line.label, f"{line.value}" + f"  ({line.why})" * bool(line.why) + f"  [{line.key}]" * bool(line.key))
            for line in system.describe(creature)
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
