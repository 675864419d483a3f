"""Printing. Markup is off everywhere, so a creature's name is only ever text."""

import json
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from rich.console import Console
    from rich.table import Table


def console(stderr: bool = False) -> "Console":
    from rich.console import Console

    return Console(stderr=stderr, markup=False, emoji=False, highlight=False)


def table(first: str, *numbers: str, title: str | None = None) -> "Table":
    """A table with one column of words, then right-aligned ones."""
    from rich import box
    from rich.table import Column, Table

    columns = [Column(first, overflow="fold"), *(Column(n, justify="right", overflow="fold") for n in numbers)]
    return Table(*columns, title=title, title_justify="left", box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False)


def text_table(*headers: str) -> "Table":
    """A table whose columns are all words."""
    words = table(*headers)
    for column in words.columns:
        column.justify = "left"
    return words


def print_json(value: Any) -> None:
    print(json.dumps(value, indent=2))
