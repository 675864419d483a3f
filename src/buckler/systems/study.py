"""What a system tells the lab and the adviser about itself. All of it is optional."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from buckler.core.state import Fighter

Keys = dict[str, str]  # of the creature format, with their values. A dot reaches into a table


class WeaponClasses(NamedTuple):
    """For the audit, which looks for one that is never the best."""

    key: str  # of an attack
    rivals: tuple[tuple[str, ...], ...]  # its values, in groups that a player chooses within
    suits: tuple[str, ...]  # one for each kind of armor that they tell apart


@dataclass(frozen=True, eq=False)
class Study:
    # What `tune` searches unless it is told, each as `--vary` takes it.
    knobs: tuple[str, ...] = ()
    # For the audit: each creature key that is a player's choice, and what to call each of its values.
    choices: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    # For the audit's fixes: each likely cause of trouble, and the furthest that settings should go to mend it.
    remedies: Mapping[str, Mapping[str, int | str]] = field(default_factory=dict)
    # The keys that go with each `style` of a sweep that it has a rule for.
    styles: Mapping[str, Keys] = field(default_factory=dict)
    weapon_classes: WeaponClasses | None = None

    # For advice: a fighter's tactics by name, against a foe with so many attacks a round.
    options: Callable[[Fighter, int], Iterable[tuple[str, Keys]]] | None = None
    by_averages: bool = False  # they are also worked out with every blow an average one
