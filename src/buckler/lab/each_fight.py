"""A simulation's fights one by one, where the simulator keeps only their totals."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from buckler.core.state import Tally
from buckler.creatures import Creature
from buckler.errors import BucklerError
from buckler.lab.prepared import Numbers
from buckler.rulesets import RuleSet
from buckler.setup import set_up_fight
from buckler.shown import Tabulated
from buckler.simulator import Simulation, simulate_fight
from buckler.simulator.kernel import kernel
from buckler.simulator.layout import Image

MOST_ROWS = 2_000_000  # fights times creatures


@dataclass(frozen=True, eq=False, repr=False)
class Fights(Tabulated):
    """By each fight's number, with which `narrate` replays it."""

    summary: Simulation
    winners: Numbers = field(repr=False)  # 0 or 1, or 2 for a stalemate
    rounds: Numbers = field(repr=False)
    figures: dict[str, Numbers] = field(repr=False)  # those of a `CreatureResult`: by fight, then by creature


def each_fight(first: Sequence[Creature], second: Sequence[Creature], rules: RuleSet, fights: int, seed: int) -> Fights:
    if isinstance(fights, int) and fights > (most := MOST_ROWS // (len(first) + len(second))):
        raise BucklerError(f"With these sides, the limit is {most:,} fights, not {fights:,}. `simulate` takes more.")
    summary = simulate_fight(first, second, rules, fights, seed)  # which also says what is wrong, if any fight fails
    day = set_up_fight(first, second, rules)
    encounter, fight = day.encounters[0], day.encounters[0].fight
    fight.silent = True
    image, run = Image(day), kernel(rules.outside)
    memory = image.copy()
    index, addresses = np.arange(len(memory)), image.addresses(memory)
    totals = (encounter.endings, *fight.first.tallies, *fight.second.tallies)
    places = np.concatenate([image.field(index, fight, "round"), *(image.numbers(index, each) for each in totals)])
    rows = np.empty((fights, len(places)), np.int64)
    for number in range(fights):
        memory[places[1:]] = 0
        run(*addresses, seed, number, 1)
        rows[number] = memory[places]
    rounds, endings, tallies = np.split(rows, [1, 1 + len(encounter.endings)], axis=1)
    by_figure = tallies.reshape(fights, len(fight.listed), -1).transpose(2, 0, 1)
    return Fights(summary, endings.argmax(axis=1), rounds[:, 0], dict(zip(Tally.__slots__, by_figure, strict=True)))
