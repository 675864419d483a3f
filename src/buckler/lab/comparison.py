"""One fight under several rule sets, as a table."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from buckler.creatures import Creature
from buckler.lab.figures import interval
from buckler.rulesets import RuleSet
from buckler.shown import Shown
from buckler.simulator import Simulation
from buckler.words import counted, percent


def names_apart(rulesets: Sequence[RuleSet]) -> list[str]:
    """Two house-rule files may share a name."""
    names = [each.name for each in rulesets]
    return [f"{name} #{names[:n].count(name) + 1}" if name in names[:n] else name for n, name in enumerate(names)]


def side_named(side: Sequence[Creature]) -> str:
    return ", ".join(f"{count} " * (count > 1) + name for name, count in Counter(each.name for each in side).items())


def title_of(first: Sequence[Creature], second: Sequence[Creature]) -> str:
    return f"{side_named(first)} vs {side_named(second)}"


@dataclass(frozen=True)
class Comparison:
    title: str
    first: Sequence[Creature]
    second: Sequence[Creature]
    rulesets: Sequence[RuleSet]
    results: Sequence[Simulation]

    @property
    def names(self) -> list[str]:
        return names_apart(self.rulesets)

    @property
    def method(self) -> str:
        return f"{counted(self.results[0].fights, 'fight')} each, seed {self.results[0].seed}."

    @property
    def caveats(self) -> list[str]:
        return list(dict.fromkeys(result.caveat for result in self.results if result.caveat))

    def rows(self) -> list[list[str]]:
        """A header, then a row for each figure. One that starts with a space belongs to the row above."""
        party = all(creature.is_character for creature in self.first)
        ours, theirs = ("Party", "Foes") if party else ("First side", "Second side")
        hit_points = sum(creature.hp for creature in self.first)
        cells: dict[str, Callable[[Simulation], str]] = {
            f"{ours} wins": lambda result: percent(result.wins[0]),
            "  95% interval": lambda result: interval(result.win_intervals[0]),
            f"{theirs} win{'s' * (not party)}": lambda result: percent(result.wins[1]),
            "Stalemates": lambda result: percent(result.stalemate),
            "Rounds": lambda result: f"{result.mean_rounds:.1f}",
            f"{'Characters' if party else ours} dropped": lambda result: f"{result.total('dropped'):.2f}",
            f"Hit points lost, of {hit_points:,}": lambda result: f"{result.total('hp_lost'):.1f}",
            "Armor lost": lambda result: f"{result.total('armor_lost'):.1f}" if result.total("durability") else "-",
        }
        return [["", *self.names], *([label, *map(cell, self.results)] for label, cell in cells.items())]

    def notes(self) -> list[str]:
        """In full, since a report's reader has no command line at which to ask."""
        notes = [self.method]
        for name, result in zip(self.names, self.results, strict=True):
            changes = [key if isinstance(value, dict) else f"{key} = {value}" for key, value in result.settings.items()]
            notes += [f"{name} is {result.system} with these changed: {', '.join(changes)}."] * bool(changes)
            for side, tactics in zip(("first", "second"), result.tactics, strict=True):
                notes.append(f"Tactics of the {side} side: {', '.join(' '.join(each) for each in tactics.items())}.")
            notes += [f"Not modelled, for {who}: {'; '.join(what)}." for who, what in result.not_modelled.items()]
            notes += [f"Tactics never use, for {who}: {'; '.join(what)}." for who, what in result.never_used.items()]
        return [*dict.fromkeys(notes), *self.caveats]


class Compared(Shown, list[Simulation]):
    """A `Simulation` for each rule set."""

    def __init__(self, comparison: Comparison) -> None:
        super().__init__(comparison.results)
        self._as_run = comparison

    @property
    def comparison(self) -> Comparison:
        """In the list's present order, since it can be sorted like any other."""
        rules = dict(zip(map(id, self._as_run.results), self._as_run.rulesets, strict=True))
        return replace(self._as_run, rulesets=[rules[id(each)] for each in self], results=list(self))

    @property
    def names(self) -> list[str]:
        return self.comparison.names
