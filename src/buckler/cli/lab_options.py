"""What the lab's commands share."""

import gc
import re
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import pairwise
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer.core import TyperCommand

from buckler.cli import options
from buckler.cli.output import progress_bar
from buckler.errors import BucklerError, quoted
from buckler.lab.usual import usual_days

if TYPE_CHECKING:
    from buckler.lab.bench import Bench

Seed = Annotated[int, typer.Option(help="It chooses the encounters and the dice.")]
Encounters = Annotated[int, typer.Option(help="How many close fights to draw from the library.")]
Party = Annotated[
    list[str] | None,
    typer.Option(
        metavar="SIDE", help='Your own party: a file, or names such as "paladin-6, bard-6". Default: mixed ones.'
    ),
]
Scheduler = Annotated[str | None, typer.Option(metavar="ADDRESS", help="Spread the work over a Dask cluster.")]
Report = Annotated[Path | None, typer.Option(metavar="FILE.html", help="Write a report with charts, as one file.")]
Charts = Annotated[Path | None, typer.Option(metavar="FOLDER", help="Write each chart there, as PNG and SVG.")]
Name = Annotated[
    str | None,
    typer.Argument(metavar="[RULES]", help="A system, a preset or a house-rule file.", callback=options.typed_rules),
]
SameAsName = Annotated[str | None, options.rules_option(help="The same as RULES.")]


USUAL = "usual"  # what --days means with no number


def days_option(help: str) -> Any:
    return typer.Option(metavar="[N]", help=help)


Days = Annotated[str, days_option("How many hard days to draw as well: 0 for none. Default: half as many as fights.")]


class WithDays(TyperCommand):
    """Typer has no option whose value may be left out."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        bare = [word == "--days" and not re.match(r"-?[0-9.,]+$", after) for word, after in pairwise([*args, ""])]
        return super().parse_args(ctx, [word + f"={USUAL}" * alone for word, alone in zip(args, bare, strict=True)])


def days_of(given: str, encounters: int) -> int:
    if given != USUAL and not re.fullmatch(r"[0-9]{1,9}", given):
        raise BucklerError(f"--days should be a whole number, or stand alone, not {quoted(given)}.")
    return usual_days(encounters) if given == USUAL else int(given)


def party_of(given: list[str] | None, edition: str) -> list[str]:
    """The side's words, whether it came as several options, or as one with commas or spaces."""
    from buckler.library.sides import is_file, rejoined

    parts = [part.strip() for text in given or () for part in ([text] if is_file(text) else text.split(","))]
    if given and not any(parts):
        raise BucklerError('--party needs a file or names, as in --party "paladin-6, bard-6".')
    spread = ([part] if is_file(part) else rejoined([*part.split()], edition) for part in parts)
    return [str(word) for words in spread for word in words]


@contextmanager
def bench_for(threads: options.Threads, scheduler: str | None) -> "Iterator[Bench]":
    from buckler.lab.bench import open_bench

    with open_bench(threads, scheduler, progress_bar) as bench:
        yield bench
        gc.freeze()  # the command is nearly done, so looking through its objects for garbage would only delay it


def one_name(name: str | None, chosen: str | None) -> str | None:
    if name and chosen and name != chosen:
        raise BucklerError("name the rules once: after the command, or with --rules.")
    return name or chosen
