"""Printing. Markup is off everywhere, so a creature's name is only ever text."""

import json
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from rich.console import Console
    from rich.table import Table


def console(stderr: bool = False) -> "Console":
    from rich.console import Console

    return Console(stderr=stderr, markup=False, emoji=False, highlight=False)


def table(*headers: str, words: int = 1, title: str | None = None) -> "Table":
    """A table whose first `words` columns are words, and the rest right-aligned."""
    from rich import box
    from rich.table import Column, Table

    columns = [
        Column(text, justify="left" if n < words else "right", overflow="fold") for n, text in enumerate(headers)
    ]
    return Table(*columns, title=title, title_justify="left", box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False)


def text_table(*headers: str) -> "Table":
    """A table whose columns are all words."""
    return table(*headers, words=len(headers))


def print_json(value: Any) -> None:
    print(json.dumps(value, indent=2))


def grid(rows: Sequence[Sequence[str]], words: int = 1) -> "Table":
    """A header, then its rows."""
    made = table(*rows[0], words=words)
    for row in rows[1:]:
        made.add_row(*row)
    return made


def say(text: str, stderr: bool = False) -> None:
    """Print, even a name that the console's encoding lacks."""
    stream = sys.stderr if stderr else sys.stdout
    encoding = stream.encoding or "utf-8"
    print(text.encode(encoding, "replace").decode(encoding), file=stream)


def first_few(names: list[str]) -> str:
    return "; ".join(names[:5]) + f" and {len(names) - 5:,} more" * (len(names) > 5)


@contextmanager
def progress_bar(label: str, total: int) -> Iterator[Callable[[int], None]]:
    """A bar on standard error, which appears only if it is ever told of progress."""
    with ExitStack() as stack:
        show: list[Callable[[int], None]] = []

        def tell(done: int) -> None:
            if not show:
                from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeRemainingColumn

                screen = console(stderr=True)
                columns = (
                    TextColumn("{task.description}", markup=False),
                    BarColumn(),
                    TaskProgressColumn(),
                    TimeRemainingColumn(),
                )
                bar = stack.enter_context(
                    Progress(*columns, console=screen, transient=True, disable=not screen.is_terminal)
                )
                task = bar.add_task(label, total=total)
                show.append(lambda done: bar.update(task, completed=done))
            show[0](done)

        yield tell
