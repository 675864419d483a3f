"""Keeping what was read in the user's library. Nothing there is replaced without asking."""

from collections.abc import Callable
from functools import partial
from pathlib import PurePath

from nicegui import ui

from buckler import library
from buckler.errors import BucklerError
from buckler.readers import Reading
from buckler.web.frame import FIELD, button, dialog, line, reporting, say
from buckler.web.open_campaign import in_background
from buckler.words import counted, one_line

MOST_NAMED = 500
Readings = list[tuple[str, Reading]]  # each with its file's name, or "" for a paste


async def _add(readings: Readings, tag: str = "", **how: bool) -> library.Imported:
    outcomes = await in_background(partial(library.add, readings, tag=tag, **how))
    lists = zip(*(vars(outcome).values() for outcome in outcomes), strict=True)
    return library.Imported(*([name for names in each for name in names] for each in lists))


def _told(outcome: library.Imported) -> str:
    parts = [
        f"Added {counted(len(outcome.added), 'creature')}.",
        outcome.updated and f"Replaced {len(outcome.updated):,}.",
        outcome.unchanged and f"{len(outcome.unchanged):,} already in your library, unchanged.",
        outcome.kept and f"Kept your library's version of {len(outcome.kept):,}.",
        outcome.renamed and f"Numbered {len(outcome.renamed):,} that shared a name.",
    ]
    return " ".join(str(part) for part in parts if part)


async def keep_in_library(readings: Readings, on_kept: Callable[[], object]) -> None:
    """The main button does what `buckler import` would, unless that replaces some namesakes and not others."""

    async def keep(tag: str = "", replace: bool = False) -> None:
        with reporting():
            say(_told(await _add(readings, tag, replace=replace, only_new=not replace)))
            on_kept()

    async def answer(tagged: bool = False, replace: bool = False) -> None:
        with client, reporting():
            if tagged and not (tag.value or "").strip():
                raise BucklerError("Give a word to put after the new ones' names.")
            box.close()
            await keep(one_line(tag.value) * tagged, replace)

    client = ui.context.client
    with client, reporting():
        plan = await _add(readings, dry_run=True)
        if not (namesakes := sorted(plan.updated + plan.kept)):
            await keep()
            return
        with dialog(f"Your library has a different version of {counted(len(namesakes), 'creature')}") as box:
            more = f"; and {len(namesakes) - MOST_NAMED:,} more" * (len(namesakes) > MOST_NAMED)
            ui.label("; ".join(namesakes[:MOST_NAMED]) + more).classes("muted results")
            ui.label(
                f"{counted(len(plan.added), 'new creature')} will be added either way. Replacing cannot be undone."
            )
            with line():
                button("Keep mine", answer, main=bool(plan.kept))
                button(f"Replace {len(namesakes):,}", partial(answer, replace=True), main=not plan.kept)
            with line().classes("no-wrap"):
                tag = ui.input("A word after each new name", value=PurePath(readings[0][0]).stem[:30] or "new")
                tag.props(FIELD).classes("grow")
                button("Keep both", partial(answer, tagged=True))
