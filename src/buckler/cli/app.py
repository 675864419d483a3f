"""The `buckler` command. Command modules import what is heavy inside their functions, to start fast."""

import typer

app = typer.Typer(
    help="Run, simulate and solve fights under three alternatives to armor class.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)


@app.callback()
def _buckler() -> None:
    pass
