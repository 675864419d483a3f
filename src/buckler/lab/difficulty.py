"""How hard an encounter is: a word for what simulation shows, beside the book's."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import sqrt

from buckler.creatures import Creature
from buckler.creatures.experience import BookDifficulty, book_difficulty
from buckler.rulesets import RuleSet
from buckler.simulator import Simulation, simulate_fight

FIGHTS, SEED = 2_000, 1
WORDS = ("easy", "fair", "hard", "deadly")
ENDLESS = "endless"
# From these on, an encounter has that word.
FAIR_DROPPED, FAIR_WOUNDS = 0.2, 0.25
HARD_DROPPED, HARD_LOSSES = 1, 0.03
DEADLY_LOSSES = ENDLESS_STALEMATES = 0.25


def _along(value: float, start: float, end: float) -> float:
    return (value - start) / (end - start)


def hardness(result: Simulation, errors: float = 0) -> float:
    """A scale on which the whole number is a place in `WORDS`, with each figure moved by so many standard errors."""

    def moved(mean: float, most: float = 1) -> float:
        """Nothing between 0 and `most` varies more than this."""
        return mean + errors * sqrt(max(0, mean * (most - mean)) / result.fights)

    losses, wounds = moved(result.wins[1]), moved(result.total("hp_lost") / result.total("hp"))
    dropped = moved(result.total("dropped"), sum(each.side == 0 for each in result.creatures))
    if losses >= DEADLY_LOSSES:
        return 3 + 0.999 * min(1, _along(losses, DEADLY_LOSSES, 1))
    if losses >= HARD_LOSSES or dropped >= HARD_DROPPED:
        return 2 + max(_along(losses, HARD_LOSSES, DEADLY_LOSSES), 0.5 * (1 - HARD_DROPPED / max(dropped, 1)))
    if dropped >= FAIR_DROPPED or wounds >= FAIR_WOUNDS:
        return 1 + max(_along(dropped, FAIR_DROPPED, HARD_DROPPED), losses / HARD_LOSSES, wounds - FAIR_WOUNDS)
    return max(0, dropped / FAIR_DROPPED, wounds / FAIR_WOUNDS)


def word_for(result: Simulation) -> str:
    return ENDLESS if result.stalemate >= ENDLESS_STALEMATES else WORDS[int(hardness(result))]


@dataclass(frozen=True)
class Difficulty:
    word: str
    book: BookDifficulty
    result: Simulation


def difficulty_of(
    party: Sequence[Creature], foes: Sequence[Creature], rules: RuleSet, threads: int | None = 1
) -> Difficulty:
    """Always from the same dice, so that an encounter keeps its word."""
    result = simulate_fight(party, foes, rules, FIGHTS, SEED, threads)
    return Difficulty(word_for(result), book_difficulty(party, foes), result)
