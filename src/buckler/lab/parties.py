"""The parties that rules are judged by: a user's own, or mixtures of all an edition's classes."""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

from buckler.creatures import Creature
from buckler.creatures.derived import rank_of
from buckler.creatures.terms import base_of
from buckler.library import starter
from buckler.library.lookup import edition_named, ready_made
from buckler.library.names import key_for
from buckler.library.progression import classes_of, has_classes

SIZE = 4
A_LEVEL = 3  # parties, which is enough for twelve classes


@dataclass(frozen=True)
class Party:
    words: tuple[str, ...]  # as it would be typed
    members: Sequence[Creature]

    @property
    def level(self) -> int:
        return max(1, round(fmean(map(rank_of, self.members))))


def party_levels(edition: str) -> list[int]:
    names = starter.names(base_of(edition_named(edition)))
    return sorted(int(name.removeprefix("party-")) for name in names if name.startswith("party-"))


def mixed_parties(edition: str, chance: random.Random, levels: Sequence[int] = ()) -> list[Party]:
    """`A_LEVEL` at each level, the levels taking turns."""
    dealt = [_dealt(edition, level, chance) for level in levels or party_levels(edition)]
    return [party for some in zip(*dealt, strict=True) for party in some]


def _dealt(edition: str, level: int, chance: random.Random) -> list[Party]:
    """The classes, dealt out like cards, so that each party has its share of the front rank."""
    known = edition_named(edition)
    names = [f"{name}-{level}" for name in (classes_of(known) if has_classes(known) else ())]
    found = {name: made[0] for name in names if (made := ready_made(key_for(name), known))}
    if len(found) < SIZE:
        return [Party((f"party-{level}",), ready_made(f"party {level}", known))] * A_LEVEL
    # Only `random()` is promised to give the same numbers in every Python.
    deck = (sorted(found, key=lambda _: chance.random()) * A_LEVEL)[: SIZE * A_LEVEL]
    deck.sort(key=lambda name: (found[name].rank == "back", not found[name].shield))
    hands = [tuple(deck[first::A_LEVEL]) for first in range(A_LEVEL)]
    return [Party(hand, [found[name] for name in hand]) for hand in hands]
