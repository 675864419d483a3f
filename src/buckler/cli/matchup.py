"""The two sides that a command was given."""

from collections import Counter
from dataclasses import dataclass
from typing import TYPE_CHECKING

from buckler.cli.output import say

if TYPE_CHECKING:
    from buckler.creatures import Creature


@dataclass(frozen=True)
class Matchup:
    first: "list[Creature]"
    second: "list[Creature]"
    labels: tuple[str, str]

    def __str__(self) -> str:
        return " vs ".join(self.labels)


def _label(words: list[str], creatures: "list[Creature]") -> str:
    names = Counter(creature.name for creature in creatures)
    if len(words) == 1 and len(names) > 1:
        return words[0]
    return ", ".join(name if count == 1 else f"{count} {name}" for name, count in names.items())


def warn_of_editions(creatures: "list[Creature]", edition: str) -> None:
    from buckler.library.lookup import mixed_editions

    if warning := mixed_editions(creatures, edition):
        say(warning, stderr=True)


def read_matchup(words: list[str], edition: str, seed: int | None = None) -> Matchup:
    from buckler.library import read_sides, split_sides
    from buckler.words import one_line

    ours, theirs = split_sides(words)
    first, second = read_sides(ours, theirs, edition, seed)
    warn_of_editions([*first, *second], edition)
    return Matchup(first, second, (one_line(_label(ours, first)), one_line(_label(theirs, second))))
