"""Printing. Markup is off everywhere, so a creature's name is only ever text."""

import json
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
