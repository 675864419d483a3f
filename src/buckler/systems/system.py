"""What a combat system is made of."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Generic, NamedTuple, TypeVar

from buckler.core.hooks import Hooks
from buckler.core.settings import Ruling, Settings
from buckler.creatures import Action, Attack, Creature
from buckler.creatures.overrules import Overrules
from buckler.systems.presentation import Presentation
from buckler.systems.sheet import Sheet
from buckler.systems.study import Study

S = TypeVar("S", bound=Settings)


class Line(NamedTuple):
    """One figure of a conversion, with its reason and the creature key that overrules it."""

    label: str
    value: str
    why: str = ""
    key: str = ""


@dataclass(frozen=True)
class Blank:
    """The record of a system that needs none."""


def blank(*_: object) -> Blank:
    return Blank()


@dataclass(frozen=True, eq=False, kw_only=True)
class System(Generic[S]):
    """`rules`, `stats` and `weapon` make the records that `hooks` find on a fight, a fighter and an attack."""

    name: str = ""  # one in a file of its own goes by that file's path
    title: str
    hooks: Hooks
    credit: tuple[str, ...] = ()
    settings: type[S] = Settings  # type: ignore[assignment]
    rulings: tuple[Ruling, ...] = ()  # its rules in words, if its `sheet` has no steps
    feature_rulings: Path | None = None  # a file of ours, with one for each kind of feature
    describe: Callable[[Creature, S], list[Line]] = lambda creature, settings: []
    unread: str = ""  # what its author wrote that we could not read, said wherever rulings are marked as ours
    overrules: type[Overrules] | None = None  # its keys in a creature's file
    study: Study = field(default_factory=Study)
    sheet: Sheet = field(default_factory=Sheet)
    rules: Callable[[S], Any] = blank
    stats: Callable[[Creature, S], Any] = blank
    weapon: Callable[[Creature, Attack, S], Any] = blank
    durability: Callable[[Creature, S], int] = lambda creature, settings: 0
    adapt: Callable[[Action, S], Action] = lambda action, settings: action
    caveat: Callable[[S], str] = lambda settings: ""  # shown beside every result
    presentation: Presentation = field(default_factory=Presentation)

    # For stacking, by the names that formulas have: the figures whose stage its contest replaces, and those that it
    # never reads, each with why. Among those, "critical" says that it has none.
    replaces: tuple[str, ...] = ()
    ignores: Callable[[S], Mapping[str, str]] = lambda settings: {}

    uses_ac: bool = False  # and so cares who is flat-footed

    # A promise that lets the solver go much faster: to a blow, any durability above its size is alike.
    wears_evenly: bool = False
