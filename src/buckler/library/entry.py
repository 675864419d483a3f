"""A line of the library's catalogue."""

from collections.abc import Sequence
from dataclasses import dataclass

from buckler.creatures import Creature
from buckler.words import bare_name, folded

BUNDLED = "bundled"


@dataclass(frozen=True)
class Entry:
    """Enough of a creature to list it. `find(entry.name, entry.edition)` gives the whole."""

    name: str
    edition: str
    source: str  # the file that it was imported from, "bundled", or "" if it was pasted or made by hand
    hp: int
    ac: int | None  # None for a party
    challenge: float | None = None
    hit_dice: float | None = None
    level: int | None = None
    type: str | None = None
    members: int = 1

    @property
    def rank(self) -> float | None:
        """Its challenge or, with none, its Hit Dice or level."""
        return next((each for each in (self.challenge, self.hit_dice, self.level) if each is not None), None)

    @property
    def bare_type(self) -> str:
        """`humanoid` for `Humanoid (goblinoid)`."""
        return folded(bare_name(self.type or ""))

    @classmethod
    def of(cls, creature: Creature, source: str) -> "Entry":
        c = creature
        return cls(c.name, c.edition, source, c.hp, c.ac, c.challenge, c.hit_dice, c.level, c.type)

    @classmethod
    def of_party(cls, name: str, party: Sequence[Creature]) -> "Entry":
        hp, first = sum(member.hp for member in party), party[0]
        return cls(name, first.edition, BUNDLED, hp, None, level=first.level, members=len(party))
