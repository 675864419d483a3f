"""Things to share: an audit or a comparison as one HTML file that needs nothing else."""

from collections.abc import Iterable, Sequence

from buckler.creatures import Creature
from buckler.creatures.derived import routine
from buckler.lab import charts
from buckler.lab.audit import Audit
from buckler.lab.charts import Chart
from buckler.lab.comparison import Comparison
from buckler.lab.jobs import Bout
from buckler.lab.pages import page
from buckler.lab.plots import chart_of, note_on
from buckler.simulator import Simulation
from buckler.systems import BASELINE

MOST_KINDS = 12  # of creature on a side, in a heat map
FIRST_ATTACKS = (
    "Exact, for each one's first attack, with both at full strength. "
    "It leaves out what needs an ally, and what follows a hit, such as poison."
)


def audit_charts(audit: Audit) -> list[Chart]:
    prefix = "".join(letter if letter.isalnum() else "-" for letter in audit.rules.name.lower())[:60]
    drawn = [chart_of(each.sweep_result, f"{prefix}-{each.name}", each.title, each.figures) for each in audit.exhibits]
    for place, (name, pair) in enumerate(audit.wholes.items(), 1):
        if len((sweep_result := pair.sweep_result).rules) > 1:
            panels = {
                figure: {row.rules: [each[figure] for each in row.each] for row in sweep_result.rows}
                for figure in (pair.outcome, "rounds")
            }
            title = f"Each {name.removesuffix('s')}, against the same one under {BASELINE}"
            drawn.insert(place, charts.against_baseline(f"{prefix}-{name}", title, panels, note_on(sweep_result)))
    return drawn


def audit_report(audits: Sequence[Audit]) -> str:
    title = f"An audit of {', '.join(audit.rules.name for audit in audits)}"
    return page("audit", title=title, audits=[(audit, audit_charts(audit)) for audit in audits])


def outcome_charts(comparison: Comparison) -> list[Chart]:
    title, names, rulesets, results = comparison.title, comparison.names, comparison.rulesets, comparison.results
    note = " ".join([comparison.method, *comparison.caveats])
    figures = dict(zip(names, map(_figures_of, results), strict=True))
    shown = figures[names[0]]
    panels = {name: {rules: [each[name]] for rules, each in figures.items()} for name in shown}
    ended = {
        name: {n: share - result.stalemate * (n == rules.settings.max_rounds) for n, share in result.lengths.items()}
        for name, rules, result in zip(names, rulesets, results, strict=True)
    }
    return [charts.bars("outcome", title, panels, note), charts.lengths("fight-length", title, ended, note)]


def comparison_charts(comparison: Comparison) -> list[Chart]:
    drawn, names, rulesets = outcome_charts(comparison), comparison.names, comparison.rulesets
    exact = " ".join([FIRST_ATTACKS, *comparison.caveats])
    sides = comparison.first, comparison.second
    for name, whose, (ours, theirs) in (("dealt", "first", sides), ("taken", "second", sides[::-1])):
        attackers, targets = _kinds(filter(routine, ours)), _kinds(theirs)
        if attackers:
            cells = {
                label: [Bout([a], [t], rules, "attack", 0, 0).run()["damage"] for a in attackers for t in targets]
                for label, rules in zip(names, rulesets, strict=True)
            }
            rows, columns = ([each.name for each in side] for side in (attackers, targets))
            about = f"Hit points lost an attack: the {whose} side's weapons against the other's armor"
            keys = "attacker", "target"
            drawn.append(charts.heat_maps(f"damage-{name}", about, rows, columns, keys, {"damage": cells}, exact))
    return drawn


def _figures_of(result: Simulation) -> dict[str, float]:
    lost = result.total("hp_lost")
    share = lost / (lost + result.total("hp_left"))
    return {"win": result.wins[0], "rounds": result.mean_rounds, "dropped": result.total("dropped"), "hp_lost": share}


def _kinds(side: Iterable[Creature]) -> list[Creature]:
    return list({each.name: each for each in side}.values())[:MOST_KINDS]


def comparison_report(comparison: Comparison, drawn: Sequence[Chart], command: str = "") -> str:
    return page(
        "comparison",
        title=comparison.title,
        rows=comparison.rows(),
        warnings=[side.text for side in comparison.results[0].understated],
        notes=comparison.notes(),
        command=command,
        charts=drawn,
    )
