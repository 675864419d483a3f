"""The `buckler` command. Command modules import what is heavy inside their functions, to start fast."""

import typer

from buckler.cli.audit import audit
from buckler.cli.day import day
from buckler.cli.encounter import encounter
from buckler.cli.fight import fight
from buckler.cli.importing import import_files
from buckler.cli.lab_options import WithDays
from buckler.cli.library import library
from buckler.cli.new import new
from buckler.cli.odds import odds
from buckler.cli.roll import TAKES_MINUS, roll
from buckler.cli.rules import rules
from buckler.cli.serve import serve
from buckler.cli.show import show
from buckler.cli.sim import compare, sim
from buckler.cli.spells import spells
from buckler.cli.sweep import sweep
from buckler.cli.tune import tune

app = typer.Typer(
    help="Run, simulate and solve fights under three alternatives to armor class.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)

app.command()(fight)
app.command()(sim)
app.command()(compare)
app.command()(odds)
app.command()(day)
app.command()(encounter)
app.command(cls=WithDays)(sweep)
app.command(cls=WithDays)(audit)
app.command(cls=WithDays)(tune)
app.command()(rules)
app.command()(serve)
app.command(context_settings=TAKES_MINUS)(roll)
app.command()(show)
app.command()(new)
app.command()(spells)
app.command("import")(import_files)
app.add_typer(library, name="library")
