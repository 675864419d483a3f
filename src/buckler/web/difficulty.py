"""How the encounter being built goes when it is simulated."""

from collections.abc import Iterable
from functools import partial

from nicegui import ui

from buckler.creatures import Creature
from buckler.creatures.omissions import Understated
from buckler.rulesets import RuleSet, load_rules
from buckler.simulator import Simulation, simulate_fight
from buckler.systems import BASELINE
from buckler.web.frame import line
from buckler.web.latest import COMPILING, Latest
from buckler.words import percent

FIGHTS = 2_000

Encounter = tuple[list[Creature], list[Creature], RuleSet]


def verdict(result: Simulation) -> str:
    if result.stalemate >= 0.25:
        return "Endless"
    if result.wins[1] >= 0.25:
        return "Deadly"
    if result.wins[1] >= 0.03 or result.total("dropped") >= 1:
        return "Hard"
    return "Fair" if result.total("dropped") >= 0.2 else "Easy"


def _simulate(party: list[Creature], foes: list[Creature], rules: RuleSet) -> list[Simulation]:
    both = [rules] if rules.is_baseline else [rules, load_rules(BASELINE)]
    return [simulate_fight(party, foes, each, FIGHTS, seed=1, threads=1) for each in both]


class Difficulty:
    def __init__(self) -> None:
        self.latest = Latest(COMPILING, "difficulty")
        self.wanted: Encounter | None = None

    def show(self, party: list[Creature], foes: list[Creature], rules: RuleSet) -> None:
        if (party, foes, rules) != self.wanted:
            self.wanted = (party, foes, rules)
            self.latest.say("Simulating…" if party and foes else "Add both sides to see how the fight is likely to go.")
            if party and foes:
                self.latest.show(lambda: partial(_draw, *_simulate(party, foes, rules)))


def warn_of(sides: Iterable[Understated]) -> None:
    for side in sides:
        ui.label(side.text).classes("understated").props("role=note")


def _draw(result: Simulation, usual: Simulation | None = None) -> None:
    party = [each for each in result.creatures if each.side == 0]
    with line():
        ui.label(verdict(result)).classes("figure grow")
        ui.label(f"The party wins {percent(result.wins[0])}").classes("name")
    with ui.element("div").classes("meter"):
        for part, color in ((result.wins[0], "party"), (result.stalemate, "faint"), (result.wins[1], "foes")):
            ui.element("div").style(f"width: {part:.1%}; background: var(--{color})")
    warn_of(result.understated)
    facts = [
        f"{result.mean_rounds:.1f} rounds",
        f"{result.total('dropped'):.1f} of {len(party)} dropped",
        f"{result.total('hp_lost'):.0f} of {result.total('hp'):.0f} hit points lost",
        result.total("durability") and f"{result.total('armor_lost'):.0f} armor worn away",
        result.stalemate and f"{percent(result.stalemate)} never end",
    ]
    ui.label(" · ".join(str(fact) for fact in facts if fact))
    if usual:
        then = f"{verdict(usual).lower()}, {percent(usual.wins[0])} in {usual.mean_rounds:.1f} rounds"
        ui.label(f"With ordinary AC: {then}.")
    ui.label(f"Means of {FIGHTS:,} simulated fights, with everyone at full strength.").classes("muted")
