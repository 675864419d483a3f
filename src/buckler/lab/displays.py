"""Results as tables, charts and notes, for a notebook and the Lab tab alike."""

from collections.abc import Sequence
from typing import NamedTuple

from buckler.lab import charts
from buckler.lab.aims import HEADER
from buckler.lab.charts import Chart
from buckler.lab.figures import FIGURES, number, tenths
from buckler.lab.plots import chart_of
from buckler.lab.sweep_result import SweepResult
from buckler.lab.tune import MEDIANS, Tuned
from buckler.solver import Odds
from buckler.systems import BASELINE
from buckler.words import percent

MOST_ROWS = 200


class Table(NamedTuple):
    rows: Sequence[Sequence[str]]  # the header first
    words: int = 1  # how many columns come before the figures


class Display(NamedTuple):
    title: str
    tables: Sequence[Table] = ()
    charts: Sequence[Chart] = ()
    warnings: Sequence[str] = ()
    notes: Sequence[str] = ()


def omissions(how: str, missing: dict[str, list[str]]) -> list[str]:
    return [f"{how}, for {who}: {'; '.join(what)}." for who, what in missing.items()]


def of_sweep(found: SweepResult) -> Display:
    rows, by_point = found.table(found.shown), bool(found.varied)
    notes = [f"{FIGURES[name].heading}: {FIGURES[name].meaning}." for name in found.shown] * by_point
    notes += [f"The table has the first {MOST_ROWS} of {len(rows) - 1:,} rows."] * (len(rows) > MOST_ROWS + 1)
    notes += [found.omissions, *found.caveats, *omissions("Not modelled", found.not_modelled)]
    table = Table(rows[: MOST_ROWS + 1], max(1, len(found.varied)))
    return Display(f"{found.title} ({found.method})", [table], [chart_of(found)], found.idle_axes, notes)


def of_tuning(tuned: Tuned) -> Display:
    tables = [Table(tuned.found_rows(), 3), *map(Table, tuned.tables())]
    tables += [Table([HEADER, *(each.row() for each in tuned.aims)])] * bool(tuned.aims)
    fits = dict.fromkeys(("win", "gap", "length"), tuned.held_out) | ({"cleared": tuned.days[1]} if tuned.days else {})
    panels = {
        name: {BASELINE: [fit.baseline[name]], "before": [fit.before[name]], "after": [fit.after[name]]}
        for name, fit in fits.items()
    }
    chart = charts.bars("tuning", f"{tuned.rules.name}, against monsters that it was not tuned on", panels)
    misses = [f"It misses the target: {'; '.join(tuned.misses)}."] * bool(tuned.misses)
    return Display(
        tuned.title, tables, [chart], [*misses, *filter(None, [tuned.switched_off])], [MEDIANS, tuned.rules.caveat]
    )


def of_odds(solved: Sequence[Odds]) -> Display:
    """One duel under each of some rule sets, the last in detail."""
    found = solved[-1]
    first, second = found.names
    cells = [
        {
            "": each.rules,
            f"{first}'s {found.attack.name} hits": percent(each.attack.hit),
            "It takes any hit points": percent(each.attack.hurts),
            "Hit points lost an attack": number(each.attack.mean_damage),
            "Durability lost an attack": number(each.attack.mean_wear),
            f"{first} wins the duel": percent(each.duel.wins[0]),
            f"{second} wins it": percent(each.duel.wins[1]),
            "Stalemate": percent(each.duel.stalemate),
            "Rounds": tenths(each.duel.mean_rounds),
            f"Hit points that {first} loses": tenths(each.duel.damage_taken[0]),
        }
        for each in solved
    ]
    tables = [Table([[label, *(each[label] for each in cells)] for label in cells[0]])]
    if defences := found.attack.defences:
        rows = [[name, percent(each.stops), percent(each.used)] for name, each in defences.items()]
        tables.append(Table([[f"{second}'s defence", "The attack fails", "Chosen"], *rows]))
    panels = {"Hit points lost to one attack": found.attack.damage}
    panels |= {"Durability lost to it": found.attack.wear} if found.attack.mean_wear else {}
    panels |= {"Rounds that the duel lasts": found.duel.lengths}
    title = f"{first} vs {second}, under {found.rules}"
    notes = [f"{note} Compare plays them." for note in omissions("Left out of these odds", found.left_out)]
    notes += [*omissions("Not modelled", found.not_modelled), found.caveat]
    chart = charts.chances("odds", title, panels, f"Exact. {found.caveat}")
    return Display(title, tables, [chart], [side.text for side in found.understated], notes)
