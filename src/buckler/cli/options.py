"""The arguments and options that commands share."""

from typing import Annotated, Any, TypeVar

import typer

from buckler import limits

FIGHTS = limits.USUAL_FIGHTS
T = TypeVar("T")


def typed_rules(given: T) -> T:
    """A Python file is run only here, where a person has typed its path."""
    for each in given if isinstance(given, list | tuple) else [given]:
        if ".py" in str(each).lower():
            from buckler.rulesets.code import admit

            admit(each)
    return given


def rules_option(help: str) -> Any:
    return typer.Option("--rules", "-r", help=help, callback=typed_rules)


Sides = Annotated[
    list[str],
    typer.Argument(metavar="SIDE vs SIDE", help='Library names or files, each with a count if you like: "4 goblin".'),
]
Rules = Annotated[
    str,
    rules_option(help="classic, orc, weapon-class, percentile, a preset, a house-rule file or a system in Python."),
]
Settings = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="KEY=VALUE", help="Change a setting. `buckler rules NAME` lists them."),
]
Edition = Annotated[str, typer.Option("--edition", "-e", help='Which "ogre": 5e, 2024, 3.5 or old-school.')]
Json = Annotated[bool, typer.Option("--json", help="Print only JSON.")]
Replace = Annotated[bool, typer.Option("--replace", help="Overwrite a file that someone wrote or edited.")]
Seed = Annotated[int | None, typer.Option(help="The same seed gives the same result.")]
Fights = Annotated[int, typer.Option("--fights", "-n", help="How many fights to run.")]
Threads = Annotated[int | None, typer.Option(help="Cores to use. Default: all of them.")]
