"""`buckler rules`: each system's rules and settings, and whose they are."""

from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from buckler.cli import lab_options, options
from buckler.cli.output import console, grid, print_json, text_table
from buckler.cli.writing import check_page_name, write_file
from buckler.errors import BucklerError

if TYPE_CHECKING:
    from buckler.rulesets import RuleSet

LONGEST_FIGURE = 7  # characters; a table with longer cells is one of words
WHOSE = "post: the author's post. follow-up: the author's related post. ours: our ruling, not in the posts we read."


def rules(
    name: Annotated[
        str | None, typer.Argument(help="A system, a preset, a house-rule file, or A+B.", callback=options.typed_rules)
    ] = None,
    chosen: Annotated[str | None, options.rules_option(help="The same as NAME.")] = None,
    settings: options.Settings = None,
    sheet: Annotated[bool, typer.Option("--sheet", help="Write a one-page reference to print, as HTML.")] = False,
    out: Annotated[
        Path | None, typer.Option("--out", "--output", "-o", help="Where --sheet writes. Default: NAME-sheet.html.")
    ] = None,
    replace: options.Replace = False,
    edition: options.Edition = "5e",
    as_json: options.Json = False,
) -> None:
    """List the systems, or one's rules, settings and tables, with whose each is.

    Example: buckler rules orc --set threshold_per_die=1
    """
    from buckler.library.lookup import edition_named
    from buckler.rulesets import SYSTEM_NAMES, load_each, load_rules, parse_settings, preset_names

    name, edition = lab_options.one_name(name, chosen), edition_named(edition)
    if (sheet or out) and not name:
        raise BucklerError("name the rules for the sheet, as in: buckler rules orc --sheet")
    if name:
        ruleset = load_rules(name, parse_settings(settings))
        if sheet or out:
            _write_sheet(ruleset, out or Path(f"{Path(name).stem}-sheet.html"), edition, replace, as_json)
        elif as_json:
            print_json(_as_json(ruleset, edition))
        else:
            _print_rules(ruleset, edition)
        return
    every = load_each([*SYSTEM_NAMES, *preset_names()], parse_settings(settings))
    if as_json:
        print_json([_as_json(ruleset, edition) for ruleset in every])
        return
    listing = text_table("Rules", "What they are")
    for ruleset in every:
        listing.add_row(ruleset.name, ruleset.description or ruleset.system.title)
    console().print(listing, "\n`buckler rules NAME` shows one in full. Stack them with a +, as in orc+escalation.")


def _write_sheet(ruleset: "RuleSet", path: Path, edition: str, replace: bool, as_json: bool) -> None:
    from buckler.lab.sheet import reference_sheet

    check_page_name(path, replace)
    write_file(path, reference_sheet(ruleset, edition), replace)
    if as_json:
        print_json({"file": str(path)})


def _as_json(ruleset: "RuleSet", edition: str) -> dict[str, Any]:
    from buckler.creatures.terms import rulebook
    from buckler.lab.sheet import rules_in_force
    from buckler.lab.sheet_tables import tables_in_force
    from buckler.rulesets import in_words

    return {
        "name": ruleset.name,
        "system": ruleset.system_name,
        "title": ruleset.system.title,
        "description": ruleset.description,
        "credit": ruleset.system.credit,
        "unread": ruleset.system.unread,
        "rules": [each._asdict() for each in rules_in_force(ruleset, edition)],
        "tables": tables_in_force(ruleset, edition),
        "house_rules": [{"name": rule.name, "credit": rule.given.credit} for rule in ruleset.house],
        "text": [wording._asdict() for wording in in_words(ruleset)],
        "not_modelled": rulebook("not-modelled"),
        "settings": [setting._asdict() for setting in ruleset.listing()],
    }


def _print_rules(ruleset: "RuleSet", edition: str) -> None:
    from buckler.creatures.terms import rulebook
    from buckler.lab.sheet import rules_in_force
    from buckler.lab.sheet_example import worked_example
    from buckler.lab.sheet_tables import tables_in_force

    screen, system = console(), ruleset.system
    screen.print(f"{ruleset.name}: {ruleset.description or system.title}", style="bold")
    for address in (*system.credit, *(line for rule in ruleset.house for line in rule.given.credit)):
        screen.print(address, soft_wrap=True)
    for stage, stated in groupby(rules_in_force(ruleset, edition), lambda each: each.stage):
        steps = text_table("Whose", stage)
        for step in stated:
            steps.add_row(step.origin, step.text)
        screen.print("", steps)
    example = worked_example(ruleset, edition)
    screen.print(f"\nAn example, in {edition}", style="bold")
    screen.print(*example.figures, *map(str, example.log), sep="\n")
    for rows in tables_in_force(ruleset, edition):
        screen.print("", grid(rows, 1 if len(rows[1][1]) <= LONGEST_FIGURE else len(rows[0])))
    settings = text_table("Setting", "Value", "Whose", "Meaning")
    for each in ruleset.listing():
        settings.add_row(each.key, _shown(each.value), "changed" if each.changed else each.origin, each.meaning)
    screen.print("", settings)
    missing = text_table("Base game", "Not modelled")
    for game, lines in rulebook("not-modelled").items():
        for line in lines:
            missing.add_row(game, line)
    screen.print("", missing)
    screen.print("", *filter(None, (WHOSE, ruleset.caveat)), sep="\n", style="dim")
    if system.unread:
        screen.print(system.unread, style="dim", soft_wrap=True)


def _shown(value: Any) -> str:
    if isinstance(value, dict):
        return "a table" if value else "empty"
    if isinstance(value, list):
        return ", ".join(value) or "none"
    return "unset" if value is None else str(value).lower()
