"""Charts, drawn by matplotlib with no window, for files, reports and the web page alike."""

import io
import threading
import warnings
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from math import isfinite
from pathlib import Path
from textwrap import fill, shorten
from typing import Any

import matplotlib as mpl
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure as Canvas
from matplotlib.ticker import MaxNLocator, PercentFormatter

from buckler.errors import BucklerError
from buckler.files import AnyPath, check_free, label_of, write_output
from buckler.lab.figures import FIGURES

FORMATS = ("png", "svg")
WIDTH = 9.0  # inches
MOST_LABELS = 40

# The baseline is grey. The rest are Okabe and Ito's, which colour-blind readers can tell apart.
_COLOURS = ("#6b6b6b", "#D55E00", "#0072B2", "#009E73", "#CC79A7", "#E69F00", "#56B4E9")
_MARKERS = "osD^vP*"
_STYLE: dict[Any, Any] = {
    "text.parse_math": False,  # a name with dollar signs is only text
    "svg.hashsalt": "buckler",
    "svg.fonttype": "none",
    "font.size": 10,
    "axes.titlesize": 10.5,
    "axes.titlelocation": "left",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "grid.color": "#e4e4e4",
    "legend.frameon": False,
}
_ONE_AT_A_TIME = threading.Lock()  # the style is global

Series = Mapping[str, Sequence[float]]  # by rule set, the baseline first


@dataclass(frozen=True)
class Chart:
    name: str  # for its file
    title: str
    size: tuple[float, float]
    draw: Callable[[Canvas], None] = field(repr=False)
    note: str = ""

    def image(self, form: str = "png") -> bytes:
        with _ONE_AT_A_TIME, mpl.rc_context(_STYLE), warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Glyph")
            canvas = Canvas(self.size, layout="constrained")
            letters = int(self.size[0] * 9.5)
            canvas.suptitle(fill(self.title, letters, max_lines=2), x=0.008, ha="left", weight="bold", size=12)
            if self.note:
                note = fill(self.note, int(1.8 * letters), max_lines=3)
                canvas.supxlabel(note, x=0.008, ha="left", size=8, color="#555555")
            self.draw(canvas)
            out = io.BytesIO()
            metadata = {"Date": None, "Creator": "Buckler"} if form == "svg" else {"Software": "Buckler"}
            canvas.savefig(out, format=form, dpi=110, metadata=metadata)
        return out.getvalue()

    def save(self, path: AnyPath, replace: bool = False) -> None:
        write_output(path, self.image(format_of(path)), replace)


def format_of(path: AnyPath) -> str:
    form = Path(path).suffix.lower().lstrip(".")
    if form not in FORMATS:
        raise BucklerError(f"{label_of(path)}: a chart's name should end in .png or .svg.")
    return form


def save_all(charts: Sequence[Chart], folder: AnyPath, replace: bool = False) -> None:
    files = {Path(folder, f"{chart.name}.{form}"): chart for chart in charts for form in FORMATS}
    for path in files:
        check_free(path, replace)
    for path, chart in files.items():
        chart.save(path, replace)


def _look(number: int) -> dict[str, Any]:
    return {"color": _COLOURS[number % len(_COLOURS)], "marker": _MARKERS[number % len(_MARKERS)]}


def _short(labels: Sequence[str]) -> list[str]:
    return [label if len(label) <= 36 else f"{label[:35]}…" for label in labels]


def _scale(axes: Axes, which: str, figure: str, series: Series) -> None:
    """Shares as percentages, and a log scale when one rule set would flatten the others."""
    axis = getattr(axes, f"{which}axis")
    values = [value for each in series.values() for value in each if isfinite(value)] or [0]
    if figure in ("rounds", "length", "swings") and max(values) > 25 * min(values) > 0:
        getattr(axes, f"set_{which}scale")("log")
        axis.set_major_locator(mpl.ticker.LogLocator(subs=(1, 2, 5) if max(values) < 1_000 * min(values) else (1,)))
        axis.set_major_formatter("{x:,g}")
        axis.set_minor_formatter("")
    else:
        top = 1 if figure in ("win", "cleared") else max(values) or 1
        getattr(axes, f"set_{which}lim")(min(0, *values) - 0.03 * top, 1.05 * top)
        if FIGURES[figure].is_share:
            axis.set_major_formatter(PercentFormatter(1, symbol="" if figure == "gap" else "%"))
    axis.grid(True)


def _panels(canvas: Canvas, figures: Sequence[str], across: int, **sharing: Any) -> list[Axes]:
    grid = list(canvas.subplots(-(-len(figures) // across), across, squeeze=False, **sharing).flat)
    for axes, figure in zip(grid, figures, strict=False):
        axes.set_title(fill(FIGURES[figure].meaning, 90 // across))
    for spare in grid[len(figures) :]:
        spare.remove()
    return grid[: len(figures)]


def _legend(canvas: Canvas, axes: Axes) -> None:
    handles, labels = axes.get_lines(), [str(line.get_label()) for line in axes.get_lines()]
    named = [
        (handle, shorten(label.removeprefix("="), 24))
        for handle, label in zip(handles, labels, strict=True)
        if label[0] == "="
    ]
    canvas.legend(*zip(*named, strict=True), loc="outside right center")


def _across(figures: int) -> int:
    return 2 if figures in (2, 4) else min(figures, 3)


def lines(
    name: str, title: str, across: str, steps: Sequence[float], panels: Mapping[str, Series], note: str = ""
) -> Chart:
    """A panel for each figure, with a line for each rule set."""
    columns = _across(len(panels))

    def draw(canvas: Canvas) -> None:
        grid = _panels(canvas, list(panels), columns)
        for axes, (figure, series) in zip(grid, panels.items(), strict=True):
            for number, (rules, values) in enumerate(series.items()):
                xs, ys = zip(*sorted(zip(steps, values, strict=True)), strict=True)
                size = 5 if len(steps) <= 15 else 2.5
                axes.plot(xs, ys, "-" if number else "--", label=f"={rules}", markersize=size, **_look(number))
            _scale(axes, "y", figure, series)
            axes.set_xlabel(across)
            axes.set_xticks(steps) if len(steps) <= 9 else axes.xaxis.set_major_locator(MaxNLocator(6, integer=True))
        _legend(canvas, grid[0])

    return Chart(name, title, (WIDTH, 0.9 + 2.9 * -(-len(panels) // columns)), draw, note)


def dots(name: str, title: str, labels: Sequence[str], panels: Mapping[str, Series], note: str = "") -> Chart:
    """A row for each label, with a dot for each rule set."""

    def draw(canvas: Canvas) -> None:
        grid = _panels(canvas, list(panels), len(panels), sharey=True)
        for axes, (figure, series) in zip(grid, panels.items(), strict=True):
            for number, (rules, values) in enumerate(series.items()):
                nudge = 0.5 * (number - (len(series) - 1) / 2) / len(series)
                axes.plot(values, np.arange(len(labels)) + nudge, "o", label=f"={rules}", markersize=5)[0].set(
                    **_look(number)
                )
            for row in range(0, len(labels), 2):
                axes.axhspan(row - 0.5, row + 0.5, color="#f4f4f4", zorder=0)
            _scale(axes, "x", figure, series)
        grid[0].set_yticks(range(len(labels)), _short(labels))
        grid[0].set_ylim(len(labels) - 0.5, -0.5)
        _legend(canvas, grid[0])

    return Chart(name, title, (WIDTH, 2 + 0.28 * len(labels)), draw, note)


def bars(name: str, title: str, panels: Mapping[str, Series], note: str = "") -> Chart:
    """A bar for each rule set, from series of one value."""
    names, columns = list(next(iter(panels.values()))), _across(len(panels))

    def draw(canvas: Canvas) -> None:
        for axes, (figure, series) in zip(
            _panels(canvas, list(panels), columns, sharey=True), panels.items(), strict=True
        ):
            values = [each[0] for each in series.values()]
            lengths = [value if isfinite(value) else 0 for value in values]
            drawn = axes.barh(range(len(names)), lengths, color=[_look(n)["color"] for n in range(len(names))])
            axes.bar_label(drawn, list(map(FIGURES[figure].written, values)), padding=3)
            axes.set(xticks=[], xlim=(0, 1.3 * (1 if figure in ("win", "cleared") else max(lengths) or 1)))
            axes.set(ylim=(len(names) - 0.5, -0.5), yticks=range(len(names)), yticklabels=_short(names))
            axes.spines["bottom"].set_visible(False)

    return Chart(name, title, (WIDTH, 0.8 + (0.6 + 0.3 * len(names)) * -(-len(panels) // columns)), draw, note)


def against_baseline(name: str, title: str, panels: Mapping[str, Series], note: str = "") -> Chart:
    """A dot for each match-up: the baseline's figure across, and each other rule set's up."""
    columns = _across(len(panels))

    def draw(canvas: Canvas) -> None:
        grid = _panels(canvas, list(panels), columns)
        for axes, (figure, series) in zip(grid, panels.items(), strict=True):
            (baseline, usual), *others = series.items()
            for number, (rules, values) in enumerate(others, 1):
                axes.plot(usual, values, "o", label=f"={rules}", markersize=4, alpha=0.65)[0].set(**_look(number))
            known = sorted(value for each in series.values() for value in each if isfinite(value))
            axes.plot(known, known, "--", color=_COLOURS[0], linewidth=1, label=f"=as {baseline}")
            _scale(axes, "x", figure, series)
            _scale(axes, "y", figure, series)
            axes.set(
                xlabel=f"under {baseline}", ylabel=f"under {shorten(others[0][0], 30)}" if len(others) == 1 else ""
            )
        _legend(canvas, grid[0])

    return Chart(name, title, (WIDTH, 0.9 + 3.3 * -(-len(panels) // columns)), draw, note)


def heat_maps(
    name: str,
    title: str,
    rows: Sequence[str],
    columns: Sequence[str],
    keys: tuple[str, str],
    panels: Mapping[str, Series],
    note: str = "",
) -> Chart:
    """For each figure, a map for each rule set, on one scale of colour. Values run along the rows."""
    count = len(next(iter(panels.values())))
    titled = count * max(len(rules) for series in panels.values() for rules in series) <= 75
    across = 1 if len(columns) > 12 else count if count * len(columns) <= 18 and titled else min(count, 2)
    down = -(-count // across)
    numbered = len(rows) <= MOST_LABELS and across * len(columns) <= 24
    slanted = max(map(len, columns)) * across * len(columns) > 70

    def draw(canvas: Canvas) -> None:
        parts = canvas.subplots(len(panels) * down, across, squeeze=False, sharey=True).reshape(len(panels), -1)
        for grid, (figure, series) in zip(parts, panels.items(), strict=True):
            known = [value for each in series.values() for value in each if isfinite(value)] or [0]
            wide = figure in ("rounds", "length", "swings") and min(known) > 0
            scale = mpl.colors.LogNorm(min(known), max(known)) if wide else mpl.colors.Normalize(0, max(known) or 1)
            for axes, (rules, values) in zip(grid, series.items(), strict=False):
                cells = np.reshape(values, (len(rows), len(columns)))
                image = axes.imshow(np.minimum(cells, max(known)), "Blues", scale, aspect="auto")
                axes.set(
                    title=shorten(rules, 30) + f": {FIGURES[figure].heading.lower()}" * (len(panels) > 1),
                    xlabel=keys[1],
                )
                _label_cells(axes, rows, columns, slanted)
                for (row, column), value in np.ndenumerate(cells) if numbered else ():
                    text = f"{value:.0%}" if FIGURES[figure].is_share else FIGURES[figure].written(value)
                    ink = "white" if scale(min(value, max(known))) > 0.6 else "black"
                    axes.text(column, row, text, ha="center", va="center", size=8, color=ink)
            for axes in grid[::across]:
                axes.set_ylabel(fill(keys[0], 16))
            if not numbered:
                canvas.colorbar(image, ax=list(grid), format=lambda value, _, f=figure: FIGURES[f].written(value))
            for spare in grid[count:]:
                spare.remove()

    height = 0.9 + len(panels) * down * (0.9 + 0.5 * slanted + 0.25 * min(len(rows), MOST_LABELS))
    return Chart(name, title, (WIDTH, height), draw, note)


def _label_cells(axes: Axes, rows: Sequence[str], columns: Sequence[str], slanted: bool) -> None:
    slant: dict[str, Any] = {"rotation": 35, "ha": "right", "rotation_mode": "anchor"} if slanted else {}
    for place, labels, look in ((axes.set_yticks, rows, {}), (axes.set_xticks, columns, slant)):
        every = -(-len(labels) // MOST_LABELS)
        place(range(0, len(labels), every), _short(labels[::every]), size=9, **look)
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)


def chances(name: str, title: str, panels: Mapping[str, Mapping[int, float]], note: str = "") -> Chart:
    """A histogram of each distribution, by the name of what it counts."""

    def draw(canvas: Canvas) -> None:
        for axes, (what, each) in zip(canvas.subplots(1, len(panels), squeeze=False).flat, panels.items(), strict=True):
            likely = {number: chance for number, chance in each.items() if chance >= 1e-4 * max(each.values())}
            axes.bar(list(likely), list(likely.values()), color=_COLOURS[2], width=0.85)
            axes.set(title=what, xlim=(-1, max([4, *likely]) + 1))
            axes.xaxis.set_major_locator(MaxNLocator(6, integer=True))
            axes.yaxis.set_major_formatter(PercentFormatter(1))
            axes.grid(axis="y")

    return Chart(name, title, (WIDTH, 3.2), draw, note)


def lengths(name: str, title: str, shares: Mapping[str, Mapping[int, float]], note: str = "") -> Chart:
    """The share of fights that are over by each round, for each rule set."""

    def draw(canvas: Canvas) -> None:
        axes = canvas.subplots()
        last = max([2, *(n for each in shares.values() for n, share in each.items() if share > 0.001)])
        for number, (rules, each) in enumerate(shares.items()):
            over = np.cumsum([each.get(rounds, 0) for rounds in range(1, last + 1)])
            look: dict[str, Any] = _look(number) | {"markevery": slice(0, 12), "markersize": 4}
            axes.plot(range(1, last + 1), over, "-" if number else "--", label=f"={rules}", **look)
        _scale(axes, "x", "rounds", {"": [1, last]})
        _scale(axes, "y", "win", {})
        if axes.get_xscale() == "linear":
            axes.xaxis.set_major_locator(MaxNLocator(integer=True))
        axes.set(xlabel="round", title="Fights that are over by the end of each round")
        _legend(canvas, axes)

    return Chart(name, title, (WIDTH, 4), draw, note)
