"""Each kind of result as a piece of a notebook's page."""

from collections.abc import Callable
from typing import Any

from buckler.lab import charts
from buckler.lab.advice import averages_rows, next_step, ranking_rows
from buckler.lab.audit import Audit
from buckler.lab.comparison import Compared
from buckler.lab.displays import Display, Table, of_odds, of_sweep, of_tuning, omissions
from buckler.lab.each_fight import Fights
from buckler.lab.figures import interval, number, tenths
from buckler.lab.pages import page
from buckler.lab.report import audit_charts, outcome_charts
from buckler.lab.sweep_result import SweepResult
from buckler.lab.tune import Tuned
from buckler.play import Played
from buckler.simulator import DayResult, Simulation
from buckler.solver import Advice, Odds
from buckler.words import counted, one_line, percent

_OF_A_CREATURE: dict[str, tuple[str, Callable[[float], str]]] = {
    "Dealt": ("dealt", tenths),
    "HP lost": ("hp_lost", tenths),
    "Armor lost": ("armor_lost", tenths),
    "Dropped": ("dropped", percent),
    "Dead": ("dead", percent),
}


def _simulation(result: Simulation) -> Display:
    title = f"{counted(result.fights, 'fight')} under {result.rules} (seed {result.seed})"
    sides = zip(("First side", "Second side"), result.wins, result.win_intervals, strict=True)
    endings = [[side, percent(wins), interval(ends)] for side, wins, ends in sides]
    creatures = [
        [each.name, *(written(getattr(each, key)) for key, written in _OF_A_CREATURE.values())]
        for each in result.creatures
    ]
    tables = [
        Table([["Won by", "Share", "95% interval"], *endings, ["Stalemate", percent(result.stalemate), ""]]),
        Table([["A fight, on average", *_OF_A_CREATURE], *creatures]),
    ]
    lengths = {f"Rounds that a fight lasts: {result.mean_rounds:.1f} on average": result.lengths}
    drawn = [charts.chances("lengths", title, lengths)] if result.fights else []
    notes = [*omissions("Not modelled", result.not_modelled), result.caveat]
    return Display(title, tables, drawn, [side.text for side in result.understated], notes)


def _compared(results: Compared) -> Display:
    whole, warnings = results.comparison, [side.text for side in results[0].understated]
    return Display(whole.title, [Table(whole.rows())], outcome_charts(whole), warnings, whole.notes())


def _day(day: DayResult) -> Display:
    title = f"{counted(day.days, 'day')} under {day.encounters[0].rules} (seed {day.seed})"
    names = [f"{place}. {each.name}" for place, each in enumerate(day.encounters, 1)]
    rows = [
        [name, percent(cleared), tenths(each.mean_rounds), number(each.total("dead")), number(each.total("hp_left"))]
        if each.fights
        else [name, "not reached", "", "", ""]
        for name, each, cleared in zip(names, day.encounters, day.cleared, strict=True)
    ]
    missing = {who: what for each in day.encounters for who, what in each.not_modelled.items()}
    return Display(
        title,
        [Table([["Encounter", "Cleared", "Rounds", "Dead", "HP left"], *rows])],
        [charts.bars("day", title, {"win": {name: [share] for name, share in zip(names, day.cleared, strict=True)}})],
        [*dict.fromkeys(side.text for each in day.encounters for side in each.understated)],
        [
            "Cleared is a share of all days; the rest are means over the days that got so far.",
            *omissions("Not modelled", missing),
            day.encounters[0].caveat,
        ],
    )


def _played(played: Played) -> Display:
    ending = {0: "the first side wins", 1: "the second side wins", None: "a stalemate"}[played.winner]
    title = f"Fight {played.number} of seed {played.seed}: {ending} after {counted(played.rounds, 'round')}"
    rows = [[each.name, each.state, f"{each.hp} of {each.max_hp}"] for each in played.fighters]
    return Display(title, [Table([["", "Ends", "Hit points"], *rows], 2)], (), [s.text for s in played.understated])


def _advice(advice: Advice) -> Display:
    tables = [Table(rows) for rows in (ranking_rows(advice), averages_rows(advice)) if rows]
    too_large = [f"Too large to solve exactly, so simulate it: {option}." for option in advice.too_large]
    return Display("Its options, best first (* is what it does now)", tables, (), too_large, [next_step(advice)])


def _audit(audit: Audit) -> Display:
    tables = [Table(audit.summary())]
    for cause, findings in audit.groups():
        rows = [[each.grade, each.headline, f"{each.text} {outcome}"] for each, outcome in findings]
        fix = f"Fix: {cause.options}. {cause.effect}" if cause else ""
        tables += [Table([["", audit.heading(cause), fix], *rows], 3)] * bool(rows)
    tables += [Table(rows, 2) for rows in audit.fortune_tables()]
    tables += [Table(audit.ruling_rows(), 3)] * bool(audit.rulings)
    notes = [audit.who_gains, *audit.notes()]
    return Display(
        f"An audit of {audit.rules.name}", tables, audit_charts(audit), [*filter(None, [audit.verdict])], notes
    )


_DISPLAYS: dict[type, Callable[[Any], Display]] = {
    Simulation: _simulation,
    Compared: _compared,
    DayResult: _day,
    Fights: lambda fights: _simulation(fights.summary),
    Played: _played,
    Odds: lambda odds: of_odds([odds]),
    Advice: _advice,
    SweepResult: of_sweep,
    Audit: _audit,
    Tuned: of_tuning,
}


def html_of(result: object) -> str:
    log = str(result) if isinstance(result, Played) else ""
    return page("notebook", shown=_DISPLAYS[type(result)](result), log=log)


def _lines(table: Table) -> list[str]:
    cells = [[*map(one_line, row)] for row in table.rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    padded = (
        [cell.ljust(widths[n]) if n < table.words else cell.rjust(widths[n]) for n, cell in enumerate(row)]
        for row in cells
    )
    return ["  ".join(row).rstrip() for row in padded]


def text_of(result: object) -> str:
    """Its title, tables and warnings, for a terminal."""
    shown = _DISPLAYS[type(result)](result)
    tables = ("\n".join(_lines(table)) for table in shown.tables)
    return "\n\n".join([one_line(shown.title), *tables, *map(one_line, shown.warnings)])
