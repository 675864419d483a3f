"""How the fight at the table is likely to end from here, and the best move. For the game master alone."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from random import Random
from time import perf_counter
from typing import NamedTuple

from buckler.core.actions import FOES, SELF, Action, Attack
from buckler.core.flags import CANNOT_ACT, GONE
from buckler.core.state import Fighter
from buckler.creatures import Creature
from buckler.creatures.omissions import understated
from buckler.errors import BucklerError
from buckler.fight import budget, order
from buckler.fight.reach import can_get_at
from buckler.fight.resuming import AS_USUAL, NO_MOVE
from buckler.fight.tactics.targets import may_aim_at, reaches_all
from buckler.rulesets import RuleSet
from buckler.setup import Roster
from buckler.simulator.lookahead import Lookahead, Outlook
from buckler.table.asking import Asker
from buckler.table.campaign import Campaign
from buckler.table.live import Cast, LiveScene, actions_of
from buckler.table.scene import Progress, Rules, Scene

RUNS, SECONDS = 10_000, 0.5  # for a forecast, whichever comes first
ADVICE_RUNS, ADVICE_SECONDS = 300_000, 2.5
FEWEST = 100
SHOWN = 3  # moves
MOST_TARGETS = 8  # tried for one move
# What a move is judged by, against a win's 1. The last two matter only where the outcome is all but settled.
DEATH, HEALTH, SLOT_OR_USE = 0.25, 0.02, 0.001


class Forecast(NamedTuple):
    outlook: Outlook
    runs: int
    mourning: bool  # one of the party is dead already, and is not counted
    hidden: int  # foes who are counted, though the players have not seen them
    warnings: list[str]


class Move(NamedTuple):
    words: str
    outlook: Outlook


class Ranking(NamedTuple):
    who: str
    moves: list[Move]  # the best for its own side first
    usual: Outlook  # with the turn left to tactics


class _Choice(NamedTuple):
    words: str
    move: int
    target: int = AS_USUAL
    price: int = 0


@dataclass(frozen=True)
class Moment:
    """All that a forecast needs of a campaign, so that another process can make it."""

    scene: Scene
    rules: RuleSet
    creatures: Mapping[str, Creature]

    @classmethod
    def of(cls, campaign: Campaign) -> "Moment | None":
        """None unless a fight is under way. An action that waits for an answer is only half done, so it is left out."""
        scene = campaign.scene.pending.before if campaign.scene.pending else campaign.scene
        if not scene.round or (campaign.live.fight.over and not campaign.scene.pending):
            return None
        creatures = {seat.creature: campaign.cast.creature(seat.creature) for seat in scene.seats}
        return cls(scene, campaign.cast.roster(scene.rules).rules, creatures)


@lru_cache(maxsize=256)
def _first_copy(key: str) -> list[Creature]:
    return []


class _Cast(Cast):
    def __init__(self, moment: Moment) -> None:
        def read(key: str) -> Creature:
            """Each moment arrives as a copy, and a creature is converted again unless it is the same object."""
            if (kept := _first_copy(key)) != [moment.creatures[key]]:
                kept[:] = [moment.creatures[key]]
            return kept[0]

        super().__init__(read)
        self._in_force = rules = moment.rules
        with suppress(BucklerError):  # the table has no limit of rounds, so the simulator's counts from this one
            self._in_force = rules.changed({"max_rounds": rules.settings.max_rounds + moment.scene.round - 1})

    def roster(self, rules: Rules) -> Roster:
        return Roster(self._in_force)


class _Ahead:
    """A moment, ready to be played out."""

    def __init__(self, moment: Moment) -> None:
        self.live = live = LiveScene(_Cast(moment), Asker(moment.scene.model_copy(deep=True), Random()))
        if live.fight.over:
            raise BucklerError("One side has nobody standing.")
        waiting = order.still_to_act(live.fight, live.turn)
        delayed = [each for each in waiting if live.ids[each] in live.scene.delayed and not each.status & GONE]
        for fighter in delayed:
            live.presentation.waits(fighter, False)
        self.attacks = [*self._attacks_left(live.turn)] if live.turn else []
        self.lookahead = Lookahead(live.fight, live.rules, waiting, live.turn, self.attacks, delayed)
        self.lookahead.outlook(1)  # which may have to compile

    def _attacks_left(self, fighter: Fighter) -> Iterator[Attack]:
        known = actions_of(fighter)
        for name, made in self.live.scene.progress.get(self.live.ids[fighter], Progress()).made.items():
            if name in known and known[name].only_attacks:
                count, names = budget.attacks_left(fighter, known[name], made)
                yield from (next(each for each in known[name].attacks if each.name == left) for left in names[:count])

    def runs_within(self, seconds: float, most: int) -> int:
        started = perf_counter()
        self.lookahead.outlook(FEWEST)
        return min(most, FEWEST * max(1, int(seconds / (perf_counter() - started))))


def forecast(moment: Moment) -> Forecast:
    ahead = _Ahead(moment)
    runs, fight, seats = ahead.runs_within(SECONDS, RUNS), ahead.live.fight, ahead.live.asker.seats
    sides = ([each.creature for each in side.members if not each.status & GONE] for side in (fight.first, fight.second))
    return Forecast(
        ahead.lookahead.outlook(runs),
        runs,
        mourning=len(ahead.lookahead.living) < len(fight.first.members),
        hidden=sum(seat.hidden and not fighter.status for fighter, seat in seats.items()),
        warnings=[side.text for side in understated(*sides)],
    )


def _targets(fighter: Fighter, action: Action) -> list[Fighter]:
    """For a move that takes one. Any other goes where tactics would put it."""
    if action.aim == SELF or action.has_pool or not (action.only_attacks or action.targets == 1):
        return []
    if action.aim == FOES:
        return _foes(fighter, action.needs, action.ranged)
    allies = (each for each in fighter.side.members if not each.status & GONE and may_aim_at(fighter, each, action))
    return _distinct([each for each in allies if each.hp < each.max_hp or not action.estimate.heal])


def _foes(fighter: Fighter, needs: int, ranged: bool) -> list[Fighter]:
    near = (each for each in fighter.foes.members if not each.back or reaches_all(fighter.foes, ranged))
    return _distinct([each for each in near if not each.status and can_get_at(fighter, each, needs, ranged)])


def _distinct(fighters: list[Fighter]) -> list[Fighter]:
    """One of each that are alike, the worst hurt first."""
    kinds = {(id(each.creature), each.hp, each.conditions, each.durability): each for each in reversed(fighters)}
    return sorted(kinds.values(), key=lambda each: each.hp / each.max_hp)[:MOST_TARGETS]


def _choices(ahead: _Ahead, fighter: Fighter) -> Iterator[_Choice]:
    place, legal = ahead.live.fight.listed.index, {move.action: move for move in budget.legal_moves(fighter)}
    if ahead.attacks:
        names = " and ".join(dict.fromkeys(attack.name for attack in ahead.attacks))
        for foe in _foes(fighter, 0, any(attack.ranged for attack in ahead.attacks)):
            yield _Choice(f"{names} on {foe}", AS_USUAL, place(foe))
    for name, action in actions_of(fighter).items():
        if action in legal:
            choice = _Choice(name, fighter.form.actions.index(action), price=legal[action].slot + bool(action.prices))
            targets = _targets(fighter, action)
            yield from (choice._replace(words=f"{name} on {each}", target=place(each)) for each in targets)
            if not targets or (action.aim == FOES and any(each.status for each in fighter.foes.revivers)):
                yield choice
    # In a fight that is all but won, it must not beat a free attack by luck, nor lose to a move that does nothing.
    could_strike = ahead.attacks or any(each.attacks and not (each.slot or each.prices) for each in legal)
    yield _Choice("end the turn", NO_MOVE, price=1 if could_strike else -1)


def best_moves(moment: Moment) -> Ranking:
    """Each is followed by the usual tactics. The figures are from fresh runs, which luck cannot have flattered."""
    ahead = _Ahead(moment)
    if not (fighter := ahead.live.turn) or fighter.flags & CANNOT_ACT:
        raise BucklerError(f"{fighter} cannot act." if fighter else "It is nobody's turn.")
    runs, ours = ahead.runs_within(ADVICE_SECONDS, ADVICE_RUNS), fighter.side is ahead.live.fight.first

    def played(choice: _Choice, times: int) -> Outlook:
        return ahead.lookahead.outlook(max(times, 10), move=choice.move, target=choice.target)

    def merit(choice: _Choice, outlook: Outlook) -> float:
        harm = DEATH * outlook.deaths - HEALTH * outlook.health
        return (outlook.wins - harm if ours else outlook.losses + harm) - SLOT_OR_USE * choice.price

    unseen = [ahead.live.fight.listed.index(each) for each, seat in ahead.live.asker.seats.items() if seat.hidden]
    choices = (each for each in _choices(ahead, fighter) if not (ours and each.target in unseen))
    merits = dict.fromkeys(choices, 0.0)
    passes = ((len(merits) - 1) // SHOWN).bit_length()
    for _ in range(passes):  # each drops the worse half
        times = max(1, runs // (2 * passes * len(merits)))
        merits = {each: so_far + times * merit(each, played(each, times)) for each, so_far in merits.items()}
        merits = dict(sorted(merits.items(), key=lambda item: -item[1])[: max(SHOWN, (len(merits) + 1) // 2)])
    times = runs // (2 * (SHOWN + 1))
    best = sorted(((each, played(each, times)) for each in merits), key=lambda pair: -merit(*pair))
    return Ranking(fighter.name, [Move(each.words, got) for each, got in best], played(_Choice("", AS_USUAL), times))
