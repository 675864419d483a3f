"""Writing creatures out, for `buckler show` and `buckler library export`."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from buckler.cli.options import Json, Replace
from buckler.errors import BucklerError

if TYPE_CHECKING:
    from buckler.creatures import Creature
    from buckler.rulesets import RuleSet

Toml = Annotated[bool, typer.Option("--toml", help="Print Buckler's own format, to edit.")]
Csv = Annotated[bool, typer.Option("--csv", help="Print a spreadsheet, with a row for each creature.")]
Output = Annotated[
    Path | None, typer.Option("--output", "--out", "-o", metavar="FILE", help="Write to a .toml, .json or .csv file.")
]


@dataclass
class Export:
    as_json: Json = False
    as_toml: Toml = False
    as_csv: Csv = False
    output: Output = None
    replace: Replace = False

    @property
    def asked(self) -> dict[str, bool]:
        return {"json": self.as_json, "toml": self.as_toml, "csv": self.as_csv}

    def __post_init__(self) -> None:
        ending = self.output.suffix[1:].lower() if self.output else ""
        forms = sorted(form for form, wanted in self.asked.items() if wanted or form == ending)
        if len(forms) > 1:
            raise BucklerError(f"that asks for {' and '.join(forms)} at once. Choose one.")
        if self.output and not forms:
            raise BucklerError("--output: end the file's name in .toml, .json or .csv.")
        self.form = "".join(forms)  # blank if none was asked for

    def write(self, creatures: list["Creature"], rules: Sequence[str] = (), settings: Sequence[str] = ()) -> None:
        """As TOML, unless another form was asked for."""
        from buckler.files import write_output
        from buckler.library import export

        systems = systems_named(rules, settings) if self.form == "csv" or rules or settings else []
        if self.form == "csv":
            text = export.as_csv(creatures, [_figures(creature, systems) for creature in creatures])
        else:
            text = export.as_json(creatures) if self.form == "json" else export.as_toml(creatures)
        if self.output:
            encoding = "utf-8-sig" if self.form == "csv" else "utf-8"  # Excel needs the mark
            write_output(self.output, text.encode(encoding), self.replace)
        else:
            typer.echo(text.encode(), nl=False)  # as bytes: it is UTF-8 whatever the console's encoding


@dataclass
class Printable(Export):
    sheet: Annotated[
        bool, typer.Option("--sheet", help="Character sheets and monster cards to print. Add -o FILE.html.")
    ] = False

    @property
    def asked(self) -> dict[str, bool]:
        as_page = self.output is not None and self.output.suffix.lower() in (".html", ".htm")
        return super().asked | {"sheet": self.sheet or as_page}


def systems_named(rules: Sequence[str], settings: Sequence[str]) -> list["RuleSet"]:
    from buckler.rulesets import SYSTEM_NAMES, load_each, parse_settings

    return list(load_each(rules or SYSTEM_NAMES, parse_settings(settings)))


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
