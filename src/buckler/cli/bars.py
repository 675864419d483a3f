"""A distribution as a small bar chart for the terminal."""

from collections import defaultdict
from collections.abc import Mapping
from itertools import accumulate
from typing import TYPE_CHECKING

from buckler.cli.output import console, table
from buckler.words import percent

if TYPE_CHECKING:
    from rich.table import Table

WIDTH = 30
TAIL = 0.001  # so much at either end shares a row with its neighbor
EIGHTHS = " ▏▎▍▌▋▊▉"


def _grouped(chances: Mapping[int, float], most_rows: int) -> list[list[int]]:
    """Rows of equal width. An end that towers over its neighbor, as misses and stalemates do, has its own."""
    numbers = sorted(chances)
    if len(numbers) <= most_rows:
        return [[number] for number in numbers]
    first = [[numbers.pop(0)]] if numbers[0] == 0 else []
    last = [[numbers.pop()]] if chances[numbers[-1]] > max(TAIL, 3 * chances[numbers[-2]]) else []
    running = list(accumulate(chances[number] for number in numbers))
    tail = TAIL * running[-1]
    low, high = (
        next(number for number, total in zip(numbers, running, strict=True) if total >= share)
        for share in (tail, running[-1] - tail)
    )
    width = (high - low) // (most_rows - len(first) - len(last)) + 1
    rows = defaultdict(list)
    for number in numbers:
        rows[(min(max(number, low), high) - low) // width].append(number)
    return [*first, *rows.values(), *last]


def _bar(share: float, plain: bool) -> str:
    whole, part = divmod(round(share * WIDTH * 8), 8)
    return "#" * round(share * WIDTH) if plain else ("█" * whole + EIGHTHS[part]).rstrip()


def bar_chart(label: str, chances: Mapping[int, float], most_rows: int = 10, at_least: bool = False) -> "Table":
    rows = _grouped(chances, most_rows)
    shares = [sum(chances[number] for number in row) for row in rows]
    chart = table(label, "Chance", *["At least"] * at_least, "")
    chart.columns[0].justify, chart.columns[-1].justify = "right", "left"
    plain = console().options.ascii_only
    for place, (row, share) in enumerate(zip(rows, shares, strict=True)):
        span = f"{row[0]:,}" + (f" to {row[-1]:,}" if len(row) > 1 else "")
        reached = [percent(min(sum(shares[place:]), 0.9999) if place else 1)] * at_least
        chart.add_row(
            span, percent(min(share, 0.9999) if len(rows) > 1 else 1), *reached, _bar(share / max(shares), plain)
        )
    return chart
