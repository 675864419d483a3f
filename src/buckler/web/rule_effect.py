"""What a rule being written does, beside the same fight without it. Each part returns what draws it."""

from collections.abc import Sequence

from nicegui import ui

from buckler.creatures import Creature
from buckler.lab.comparison import Comparison
from buckler.lab.difficulty import FIGHTS
from buckler.lab.figures import number
from buckler.lab.sheet import rules_in_force
from buckler.lab.sheet_example import worked_example
from buckler.lab.usual import SEED
from buckler.rulesets import RuleSet
from buckler.simulator import simulate_fight
from buckler.solver.lineup import drawn_up
from buckler.solver.results import opening_attack
from buckler.web.difficulty import warn_of
from buckler.web.lab_results import figure_table
from buckler.web.latest import Draw
from buckler.words import percent

Columns = dict[str, RuleSet]  # by heading; the last has the rule


def one_attack(first: Creature, second: Creature, columns: Columns) -> Draw:
    duels = [drawn_up(first, second, rules)[0] for rules in columns.values()]
    rows = [["", *columns]]
    for place, (attacker, target) in enumerate(((first, second), (second, first))):
        odds = [opening_attack(duel, place) for duel in duels]
        rows += [
            [f"{attacker.name}'s {odds[-1].name} hits {target.name}", *(percent(each.hit) for each in odds)],
            ["  It is a critical", *(percent(each.critical) for each in odds)],
            ["  Mean hit points lost", *(number(each.mean_damage) for each in odds)],
        ]

    def draw() -> None:
        figure_table(rows)
        ui.label("Exact, in the first round and at full strength, without what follows a hit.").classes("muted")

    return draw


def whole_fights(first: Sequence[Creature], second: Sequence[Creature], columns: Columns) -> Draw:
    results = [simulate_fight(first, second, rules, FIGHTS, SEED, threads=1) for rules in columns.values()]
    comparison = Comparison("", first, second, list(columns.values()), results)
    rows = [row for row in comparison.rows()[1:] if not set(row[1:]) <= {"-", percent(0)} or " win" in row[0]]

    def draw() -> None:
        figure_table([["", *columns], *rows])
        warn_of(results[0].understated)
        ui.label(" ".join([comparison.method, *comparison.caveats])).classes("muted")

    return draw


def in_play(rules: RuleSet, edition: str) -> Draw:
    stated, example = rules_in_force(rules, edition), worked_example(rules, edition)

    def draw() -> None:
        for each in stated:
            if each.house:
                ui.label(f"{each.origin}: {each.text}").classes("caveat wraps")
        ui.label("\n".join(map(str, example.log))).classes("example")

    return draw
