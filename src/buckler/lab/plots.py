"""The chart that suits a sweep."""

from collections.abc import Sequence
from itertools import product

from buckler.lab import charts
from buckler.lab.charts import Chart
from buckler.lab.figures import FIGURES
from buckler.lab.sweep import SIDES
from buckler.lab.swept import Swept


def axis_label(key: str) -> str:
    side, _, field = key.replace("_", " ").partition(".")
    if side not in SIDES:
        return key
    return f"number on the {side} side" if field == "count" else field.rpartition(".")[2] or f"{side} side"


def note_on(swept: Swept) -> str:
    return " ".join([f"{swept.title}; {swept.method}.", *swept.caveats, swept.omissions]).strip()


def chart_of(swept: Swept, name: str = "sweep", title: str = "", figures: Sequence[str] = ()) -> Chart:
    """Bars for one point, lines or dots for one axis, and heat maps for more."""
    panels = {
        figure: {rules: [row.figures[figure] for row in swept.under(n)] for n, rules in enumerate(swept.rules)}
        for figure in figures or swept.shown
    }
    axes, note = swept.varied, note_on(swept)
    subject = f": {FIGURES[next(iter(panels))].meaning.lower()}" if len(axes) > 1 and len(panels) == 1 else ""
    by = " and ".join(axis_label(axis.key) for axis in axes if axis.key not in SIDES)
    title = title or swept.title + subject + f", by {by}" * bool(by)
    if not axes:
        return charts.bars(name, title, panels, note)
    if len(axes) > 1:
        rows = [", ".join(values) for values in product(*(axis.values for axis in axes[:-1]))]
        keys = ", ".join(axis_label(axis.key) for axis in axes[:-1]), axis_label(axes[-1].key)
        return charts.heat_maps(name, title, rows, axes[-1].values, keys, panels, note)
    (axis,) = axes
    if axis.is_numeric:
        return charts.lines(name, title, axis_label(axis.key), list(map(int, axis.values)), panels, note)
    if len(axis.values) <= charts.MOST_LABELS:
        return charts.dots(name, title, axis.values, panels, note)
    return charts.against_baseline(name, title, panels, note)
