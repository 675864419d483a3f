"""Each kind of result as named tables of plain figures."""

from collections.abc import Callable, Mapping
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

import numpy as np

from buckler.errors import BucklerError, quoted
from buckler.lab.audit import Audit
from buckler.lab.audit.members import Fortune
from buckler.lab.comparison import Compared
from buckler.lab.each_fight import Fights
from buckler.lab.figures import FIGURES
from buckler.lab.sweep_result import Point, SweepResult
from buckler.lab.tune import Tuned
from buckler.play import Played
from buckler.simulator import DayResult, Simulation
from buckler.solver import Advice, Odds

if TYPE_CHECKING:
    import pandas

Record = dict[str, Any]
Tables = Mapping[str, Callable[[], list[Record] | Record]]  # each makes its rows, or else its columns
SIDES = ("first", "second")
_OF_A_SIDE = ("dealt", "hp_lost", "hp_left", "armor_lost", "dropped", "dead", "slots_left")
_IF_EMPTY = {  # the columns of tables that may have no rows, so that code which picks some still runs
    "findings": "grade kind severity headline detail figure value baseline point command reconstructed cause fix",
    "rulings": "setting origin value instead win_change length_change command",
    "aims": "aim baseline before after met",
}


def _summary(result: Simulation) -> Record:
    low, high = result.win_intervals[0]
    shares = {"win": result.wins[0], "win_low": low, "win_high": high, "loss": result.wins[1]}
    figures = {"stalemate": result.stalemate, "rounds": result.mean_rounds}
    totals = {f"{side}_{name}": result.total(name, n) for n, side in enumerate(SIDES) for name in _OF_A_SIDE}
    return {"fights": result.fights, **shares, **figures, **totals}


def _several(results: list[Simulation], labels: list[Record]) -> Tables:
    pairs = list(zip(labels, results, strict=True))
    return {
        "summary": lambda: [label | _summary(result) for label, result in pairs],
        "creatures": lambda: [label | asdict(each) for label, result in pairs for each in result.creatures],
        "lengths": lambda: [
            label | {"rounds": n, "share": share} for label, result in pairs for n, share in result.lengths.items()
        ],
    }


def _simulation(result: Simulation) -> Tables:
    tables = _several([result], [{}])
    return {"creatures": tables["creatures"], **tables}


def _day(day: DayResult) -> Tables:
    stages = zip(day.encounters, day.reached, day.cleared, strict=True)
    return _several(day.encounters, [{"encounter": e.name, "reached": r, "cleared": c} for e, r, c in stages])


def _fights(found: Fights) -> Tables:
    creatures, numbers = found.summary.creatures, np.arange(len(found.rounds))
    sides = np.array([each.side for each in creatures])

    def by_fight() -> Record:
        winners = np.array([*SIDES, "stalemate"], object)[found.winners]
        return {"number": numbers, "winner": winners, "rounds": found.rounds} | {
            f"{side}_{name}": found.figures[name][:, sides == n].sum(axis=1)
            for n, side in enumerate(SIDES)
            for name in _OF_A_SIDE
        }

    def by_creature() -> Record:
        names = np.tile(np.array([each.name for each in creatures], object), len(numbers))
        who = {"number": numbers.repeat(len(creatures)), "name": names, "side": np.tile(sides, len(numbers))}
        return who | {name: each.ravel() for name, each in found.figures.items()}

    return {"fights": by_fight, "creatures": by_creature}


def _odds(odds: Odds) -> Tables:
    duel, attack = odds.duel, odds.attack
    return {
        "duel": lambda: {"name": odds.names, "win": duel.wins, "damage_taken": duel.damage_taken},
        "damage": lambda: {"damage": [*attack.damage], "chance": [*attack.damage.values()]},
        "lengths": lambda: {"rounds": [*duel.lengths], "chance": [*duel.lengths.values()]},
    }


def _advice(advice: Advice) -> Tables:
    options = [vars(each) for each in advice.options]
    return {"options": lambda: [{k: v for k, v in each.items() if k not in ("keys", "averages")} for each in options]}


def _sweep(found: SweepResult) -> Tables:
    numeric = [axis.key for axis in found.axes if axis.is_numeric]

    def at(point: Point, rules: str) -> Record:
        return {key: int(value) if key in numeric else value for key, value in point.items()} | {"rules": rules}

    return {
        "points": lambda: [at(row.point, row.rules) | row.figures for row in found.rows],
        "encounters": lambda: [
            at(row.point, row.rules) | {"encounter": number} | {k: v for k, v in each.items() if k in FIGURES}
            for row in found.rows
            for number, each in enumerate(row.each)
        ],
    }


def _fortune(by: str, fortune: Fortune) -> Record:
    record: Record = {"by": by, "who": fortune.who, "verdict": fortune.verdict}
    for name in ("dealt", "wounds", "dropped"):
        record[f"baseline_{name}"], record[name] = getattr(fortune, name)
    return record


def _audit(audit: Audit) -> Tables:
    return {
        "findings": lambda: [
            finding.as_json() | {"cause": cause and cause.title, "fix": cause and cause.options}
            for cause, findings in audit.groups()
            for finding, _ in findings
        ],
        "overall": lambda: [
            {"figure": name, "baseline": pair.usual.figures[name], "value": pair.ours.figures[name]}
            for name, pair in (audit.overall | ({"cleared": audit.days} if audit.days else {})).items()
        ],
        "who_gains": lambda: [_fortune(by, each) for by, some in audit.fortunes.items() for each in some],
        "rulings": lambda: [each.as_json() for each in audit.rulings],
    }


def _tuned(tuned: Tuned) -> Tables:
    fits = {"fights": (tuned.tuned_on, tuned.held_out)} | ({"days": tuned.days} if tuned.days else {})
    return {
        "fit": lambda: [
            {"over": over, "held_out": bool(held_out), "rules": which} | figures
            for over, both in fits.items()
            for held_out, fit in enumerate(both)
            for which, figures in vars(fit).items()
        ],
        "found": lambda: [{"setting": k, "value": v, "at_edge": k in tuned.at_edge} for k, v in tuned.found.items()],
        "aims": lambda: [each.as_json() for each in tuned.aims],
    }


_TABLES: dict[type, Callable[[Any], Tables]] = {
    Simulation: _simulation,
    Compared: lambda results: _several(results, [{"rules": name} for name in results.names]),
    DayResult: _day,
    Fights: _fights,
    Played: lambda played: {"fighters": lambda: [*map(asdict, played.fighters)]},
    Odds: _odds,
    Advice: _advice,
    SweepResult: _sweep,
    Audit: _audit,
    Tuned: _tuned,
}


def frame_of(result: object, table: str | None) -> "pandas.DataFrame":
    try:
        import pandas
    except ImportError:
        raise BucklerError('to_frame needs pandas. Install it with: pip install "buckler[pandas]"') from None
    tables = _TABLES[type(result)](result)
    if table is not None and table not in tables:
        raise BucklerError(f"This result has no table {quoted(table)}. It has: {', '.join(tables)}.")
    rows = tables[table := table or next(iter(tables))]()
    return pandas.DataFrame(rows, columns=None if rows else _IF_EMPTY.get(table, "").split())
