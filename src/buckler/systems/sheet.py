"""How a system states its rules for a table to play from, with the numbers of the settings in force."""

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any, Literal, NamedTuple

from buckler.core.settings import Origin, Settings
from buckler.creatures import Attack, Creature

Grid = list[list[str]]  # a header, then rows
Stage = Literal["Figures", "Rules", "Each round", "The attack roll", "The defence", "Damage", "Armor", "Afterwards"]
Columns = Callable[[Creature, Any], dict[str, str]]


class Step(NamedTuple):
    """One rule. A step with no text is left out."""

    stage: Stage
    origin: Origin
    text: str
    about: tuple[str, ...] = ()  # figures of an attack: it gives way to a house rule that always sets one of them


class Figure(NamedTuple):
    """One box on a printed card."""

    label: str
    value: str
    note: str = ""


class Card(NamedTuple):
    """A system's part of a printed character sheet or monster card."""

    figures: Sequence[Figure]
    notes: Sequence[str] = ()
    grid: Grid | None = None


@dataclass(frozen=True, eq=False)
class Sheet:
    # From its settings and an edition. Left out: its `rulings`, and each of its settings with its value.
    steps: Callable[[Any, str], Iterable[Step]] | None = None
    # From its settings: further tables, and the settings whose own tables those stand in for.
    tables: Callable[[Any], list[Grid]] = lambda settings: []
    unprinted: Collection[str] = ()
    # The figures of a creature in each suit (left out: those of `describe`), and with each bonus of natural armor.
    suit: Columns | None = None
    hide: Columns | None = None
    # For one creature on paper. Left out: the lines of `describe`, and an attack's ordinary bonus and damage.
    card: Callable[[Creature, Any], Card] | None = None
    attack: Callable[[Creature, Attack, Any], dict[str, str]] | None = None  # by column; one is "Damage"


def term(number: int) -> str:
    return f" {'-' if number < 0 else '+'} {abs(number)}" if number else ""


def either(words: Sequence[str]) -> str:
    return " or ".join(filter(None, (", ".join(words[:-1]), *words[-1:])))


def whoever(conditions: Sequence[str], text: str) -> str:
    return f"Whoever is {either(conditions)} {text}" if conditions else ""


def in_ranges(header: list[str], rows: Iterable[list[str]]) -> Grid:
    """Rows that differ only in their label become one."""
    runs = [[row[0] for row in run] + cells for cells, run in groupby(rows, lambda row: row[1:])]
    width = len(header) - 1
    return [header, *([" to ".join(dict.fromkeys((run[0], run[-width - 1]))), *run[-width:]] for run in runs)]


def d20_steps(settings: Settings, edition: str) -> list[Step]:
    edge = "roll two and keep the better, or with disadvantage the worse"
    edge = edge if edition == "5e" else f"add {settings.edge_bonus}, and with disadvantage take that off"
    origin: Origin = "base game" if edition == "5e" else "ours"
    return [
        Step("The attack roll", "base game", "The attack's die is a d20.", ("natural",)),
        Step("The attack roll", origin, f"With advantage, {edge}."),
    ]


def damage_steps(edition: str) -> list[Step]:
    """The base game's."""
    critical = {
        "5e": "A critical rolls the damage dice twice.",
        "3.5": "A critical multiplies the dice and the modifier by the weapon's multiplier.",
    }
    helpless = "Any melee hit on the helpless is a critical." * (edition == "5e")
    return [
        Step("Damage", "base game", "A hit does the weapon's dice + its modifier."),
        Step("Damage", "base game", critical.get(edition, ""), ("multiplier", "result")),
        Step("Damage", "base game", helpless, ("result",)),
    ]
