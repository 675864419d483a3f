"""How an encounter goes when it is simulated."""

from collections.abc import Iterable
from functools import partial

from nicegui import ui

from buckler.creatures import Creature
from buckler.creatures.omissions import Understated, never_used_text
from buckler.lab.difficulty import FIGHTS, Difficulty, difficulty_of
from buckler.rulesets import RuleSet, load_rules
from buckler.systems import BASELINE
from buckler.web.frame import line
from buckler.web.latest import COMPILING, Latest
from buckler.words import percent

Encounter = tuple[list[Creature], list[Creature], RuleSet]


def warn_of(sides: Iterable[Understated]) -> None:
    for side in sides:
        ui.label(side.text).classes("understated").props("role=note")


def in_brief(found: Difficulty) -> None:
    """For one of a list."""
    result = found.result
    with line().classes("brief-difficulty"):
        ui.label(found.word.capitalize()).classes(f"word {found.word}")
        cost = f"{result.total('dropped'):.1f} dropped · {result.mean_rounds:.1f} rounds"
        ui.label(f"party wins {percent(result.wins[0])} · {cost}")
    ui.label(f"By the book: {found.book}").classes("muted")


class DifficultyBox:
    """In full, or else `brief`."""

    def __init__(self, brief: bool = False) -> None:
        self.latest, self.brief = Latest(COMPILING, "tight" if brief else "difficulty"), brief
        self.wanted: Encounter | None = None

    def show(self, party: list[Creature], foes: list[Creature], rules: RuleSet) -> None:
        if (party, foes, rules) != self.wanted:
            self.wanted = (party, foes, rules)
            self.latest.say("Simulating…" if party and foes else "Add both sides to see how the fight is likely to go.")
            if party and foes:
                both = [rules] if rules.is_baseline or self.brief else [rules, load_rules(BASELINE)]
                self.latest.show(lambda: partial(self._draw, *(difficulty_of(party, foes, each) for each in both)))

    def _draw(self, found: Difficulty, usual: Difficulty | None = None) -> None:
        result = found.result
        if self.brief:
            in_brief(found)
            warn_of(result.understated)
            return
        party = [each for each in result.creatures if each.side == 0]
        with line():
            ui.label(found.word.capitalize()).classes("figure grow")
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
            then = f"{usual.word}, {percent(usual.result.wins[0])} in {usual.result.mean_rounds:.1f} rounds"
            ui.label(f"With ordinary AC: {then}.")
        ui.label(f"By the book: {found.book}.")
        ui.label(f"Means of {FIGHTS:,} simulated fights, with everyone at full strength.").classes("muted")
        if result.never_used:
            ui.label(never_used_text(result.never_used)).classes("muted")
