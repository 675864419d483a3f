"""Notes and rolls, put into words."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from string import Formatter
from typing import Any, NamedTuple

from buckler.creatures.terms import SAVES
from buckler.dice import Pool, Throw

HEADING, OPENING, FOLLOWING = range(3)
MOST_FACES = 24


class Entry(NamedTuple):
    depth: int  # HEADING, OPENING or FOLLOWING
    text: str  # what anyone at the table can see
    arithmetic: str  # the figures behind it, which may give a monster's numbers away

    def __str__(self) -> str:
        return "  " * self.depth + self.text + (f": {self.arithmetic}" if self.arithmetic else "")


class _Wording(Formatter):
    """`{dice}` is the dice rolled since the last note, and its spec follows them if there are any.
    `{1:term}` is " + 3", " - 1" or nothing, `{1:save}` a save's name, and `{1:misses/hits}` a word by number.
    `{1:targets}` names a fight's present targets."""

    def format_field(self, value: Any, format_spec: str) -> str:
        if isinstance(value, list):
            return " + ".join(value) + format_spec if value else ""
        if "/" in format_spec:
            return format_spec.split("/")[int(value)]
        if format_spec.startswith("term"):
            return f" {'-' if value < 0 else '+'} {abs(value)}{format_spec.removeprefix('term')}" if value else ""
        if format_spec == "targets":
            return ", ".join(each.name for each in value.targets)
        if format_spec == "save":
            name = SAVES[int(value)]
            return name.upper() if value < SAVES.index("fort") else name.title()
        return format(value, format_spec)


WORDING = _Wording()


def in_words(pool: Pool) -> str:
    """Dice as players say them: "d20 with advantage", "2d6 rerolling 2 or less once"."""
    dice = f"{pool.count if pool.count != 1 else ''}d{pool.sides}"
    if (pool.count, pool.sides, abs(pool.keep)) == (2, 20, 1):
        dice = f"d20 with {'dis' * (pool.keep < 0)}advantage"
    elif pool.keep:
        dice += f" keeping the {'highest' if pool.keep > 0 else 'lowest'}" + f" {pool.kept}" * (pool.kept > 1)
    ways = [
        f"rerolling {pool.reroll}{' or less' * (pool.reroll > 1)}{' once' * pool.once}" * bool(pool.reroll),
        f"each at least {pool.least}" * bool(pool.least),
    ]
    return f"{'exploding ' * pool.explodes}{dice} {' and '.join(filter(None, ways))}".rstrip()


def told_of(pool: Pool, throws: Sequence[Throw]) -> str:
    few = len(throws) <= MOST_FACES or pool.keep
    return (
        f"{in_words(pool)} [{', '.join(each.shown for each in throws) if few else sum(each.total for each in throws)}]"
    )


@dataclass
class Log:
    entries: list[Entry] = field(default_factory=list)
    _dice: list[str] = field(default_factory=list)
    _totals: list[int] = field(default_factory=list)  # of each of those
    _asides: list[str] = field(default_factory=list)
    _held: str = ""  # the dice that stand for a roll yet to be told

    @property
    def last_dice(self) -> str:
        return self._dice[-1]

    def rolled(self, count: int, sides: int, keep: int, faces: Sequence[int]) -> None:
        """`faces` may be just the total."""
        self.thrown(Pool(count, sides, keep), [Throw(face, str(face)) for face in faces])

    def thrown(self, pool: Pool, throws: Sequence[Throw]) -> None:
        totals = [throw.total for throw in throws]
        self._totals.append(sum(totals[place] for place in pool.kept_among(totals)))
        self._dice.append(told_of(pool, throws))

    def forget_dice(self) -> None:
        self._dice, self._totals = [], []

    @property
    def has_dice(self) -> bool:
        """Whether any have been rolled since the last note."""
        return bool(self._dice)

    def note(self, template: str, values: Sequence[object]) -> None:
        if template.startswith("? "):
            return
        if template == "= ":
            self._dice.append(self._held)
            return
        dice, totals, self._dice, self._totals = self._dice, self._totals, [], []
        if template.startswith("= "):
            face = WORDING.format(template[2:], *values)
            plain = face == str(sum(totals)) and dice
            self._held = " + ".join(dice) if plain else face + f" (from {' and '.join(dice)})" * bool(dice)
            return
        if template.startswith("+ "):
            self._asides.append(WORDING.format(template[2:], *values, dice=dice))
            return
        depth = {"# ": HEADING, "* ": OPENING}.get(template[:2], FOLLOWING)
        text, _, arithmetic = (template if depth == FOLLOWING else template[2:]).partition(": ")
        text, arithmetic = (WORDING.format(part, *values, dice=dice) for part in (text, arithmetic))
        figures, self._asides = [arithmetic.removeprefix(" + ").strip(), *self._asides], []
        self.entries.append(Entry(depth, text, ", ".join(filter(None, figures))))
