"""Live odds, found by asking the rules themselves."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from buckler.core import operations as op
from buckler.core.actions import HIT, UNDECIDED, Attack
from buckler.core.driver import Question
from buckler.core.events import events_of
from buckler.core.flags import GONE
from buckler.core.state import Fighter
from buckler.dice import Pool
from buckler.fight.attack import aim, roll_to_hit
from buckler.solver import TooLarge, attack_odds, chance_that
from buckler.systems.presentation import Asked, Need, Offer
from buckler.table.live import LiveScene
from buckler.table.questions import features_of
from buckler.table.scene import Prompt, Seat
from buckler.table.state import put_back, snapshot
from buckler.table.view_types import Grid, Option, TargetOdds

_AIMING = events_of("attack", "attacked", "attack die", "attack die against")


class _Rolled(Exception):
    def __init__(self, sides: int, low: int) -> None:
        self.sides, self.low = sides, low


class _Probe:
    """A driver that counts features' dice as nothing, and stops at the attack roll to read off what would do."""

    aiming = True

    def roll(self, who: Fighter, purpose: str, count: int, sides: int, keep: int, low: int, high: int) -> int:
        if self.aiming:
            return 0
        raise _Rolled(sides, low)

    def roll_pool(self, who: Fighter, purpose: str, pool: Pool) -> int:
        return self.roll(who, purpose, pool.count, pool.sides, pool.keep, 0, 0)

    def pick(self, among: int) -> int:
        return 0

    def choose(self, who: Fighter, question: Question, allowed: int, usual: int, about: int) -> int:
        return usual

    def note(self, template: str, values: Sequence[object]) -> None:
        pass


@contextmanager
def _aimed(live: LiveScene, attacker: Fighter, target: Fighter, attack: Attack) -> Iterator[None]:
    """The fight as the attack is about to be rolled. Afterwards, a parry or the like that was spent is back."""
    fight, event, probe = live.fight, live.fight.event, _Probe()
    before = {each: snapshot(each, live.ids) for each in (attacker, target)}
    listening = [each for each in (attacker, target) if (each.listens | attack.listens) & _AIMING]
    event.guessing = any(f.on & _AIMING and not f.pure for each in listening for f in features_of(each))
    fight.driver = probe
    try:
        aim(fight, attacker, target, attack)
        probe.aiming = event.watched = False
        yield
    finally:
        fight.driver, fight.event, event.guessing = live.asker, event, False
        for fighter, state in before.items():
            put_back(fighter, state, live.fighters)


def as_it_stands(live: LiveScene, attacker: Fighter, attack: Attack) -> Attack:
    """A feature may put another in its place, as for a swarm that has dwindled."""
    if not any(step.op == op.SWAP_ATTACK for feature in attack.features for step in feature.steps):
        return attack
    with _aimed(live, attacker, attacker, attack):
        return live.fight.event.attack


def has_needs(live: LiveScene) -> bool:
    """Not if a house rule rolls the attack's die or its AC, since no one face would then be enough."""
    features = (each for fighter in live.fight.listed for each in fighter.form.powers.features)
    aiming = (step for each in features if each.house_rule and each.on & _AIMING for step in each.steps)
    return bool(live.presentation.need) and not any(step.op in (op.ROLL, op.ROLL_DICE) for step in aiming)


def needs(live: LiveScene, attacker: Fighter, target: Fighter, attack: Attack) -> Need:
    """The face of a die, or the percentage, that an attack needs before any die such as bless's."""
    assert live.presentation.need
    with _aimed(live, attacker, target, attack):
        if (result := live.fight.event.result) == UNDECIDED:
            try:
                result = roll_to_hit(live.fight, attacker, target)
            except _Rolled as rolled:
                return live.presentation.need(rolled.sides, rolled.low)
    return Need() if result >= HIT else Need("none", 0)


def grids(live: LiveScene) -> list[Grid]:
    """For each side, what each of its weapons needs against each of its foes."""
    first, second = ([f for f in side.members if not f.status] for side in (live.fight.first, live.fight.second))
    if not has_needs(live) or not (first and second):
        return []
    return [_grid(live, first, second), _grid(live, second, first)]


def _grid(live: LiveScene, ours: list[Fighter], theirs: list[Fighter]) -> Grid:
    """Creatures of one kind share a row or a column while their figures are the same."""
    rows: dict[tuple[Attack, tuple[Need, ...]], list[Fighter]] = {}
    for each in ours:
        for attack in dict.fromkeys(
            attack for action in each.form.actions if not action.slot for attack in action.attacks
        ):
            rows.setdefault((attack, tuple(needs(live, each, foe, attack) for foe in theirs)), []).append(each)
    columns: dict[object, list[int]] = {}
    for place, foe in enumerate(theirs):
        columns.setdefault((id(foe.creature), *(cells[place] for _, cells in rows)), []).append(place)
    return {
        "targets": [_together([theirs[place] for place in places], theirs) for places in columns.values()],
        "rows": [
            {
                "who": _together(alike, ours),
                "strike": attack.name,
                "cells": [cells[places[0]].text for places in columns.values()],
                "chances": [min(max(cells[places[0]].chance, 0), 1) for places in columns.values()],
            }
            for (attack, cells), alike in rows.items()
        ],
    }


def _together(alike: list[Fighter], side: list[Fighter]) -> str:
    first, kind = alike[0], alike[0].creature
    if len(alike) > 1 and alike == [each for each in side if each.creature is kind]:
        return f"{len(alike)} × {kind.name}"
    return ", ".join([first.name, *(each.name.removeprefix(f"{kind.name} ") for each in alike[1:])])


def _bearing(seat: Seat) -> str:
    """Its state, but for its place in the order."""
    apart = {"changes": {"initiative", "last_turn"}}
    return seat.state.model_dump_json(exclude=apart) if seat.state else ""


def target_odds(
    live: LiveScene, who: int, attack: Attack, wanted: Callable[[], bool] = lambda: True
) -> dict[int, TargetOdds]:
    """One attack's odds against each foe, for as long as they are `wanted`. It is slow against heavy armor."""
    attacker, odds = live[who], {}
    alike: dict[object, TargetOdds] = {}
    for target in attacker.foes.members:
        seat = live.asker.seats[target]
        if target.status & GONE or not wanted():
            continue
        need = needs(live, attacker, target, attack) if has_needs(live) else None
        face = need.text if need and need.is_face else ""
        if (key := (seat.creature, _bearing(seat), need)) not in alike:
            try:
                found = attack_odds(live.fight, attacker, target, attack, defences=False)
                alike[key] = {"needs": face, "hit": found.hit, "hurts": found.hurts, "mean": found.mean_damage}
            except TooLarge:
                alike[key] = {"needs": face}
        odds[seat.id] = alike[key]
    return odds


def _asked(live: LiveScene, prompt: Prompt) -> Asked:
    fighter, other = live[prompt.who], live.fighters.get(prompt.other or 0) or live.turn
    return Asked(live.fight, fighter, other or fighter, prompt.purpose, prompt.about)


def facing(live: LiveScene, prompt: Prompt) -> str:
    """What one of a system's own choices, or the roll for it, is made in the face of."""
    ours = [choice.question.name for choice in live.presentation.choices(live[prompt.who])]
    return (
        live.presentation.facing(_asked(live, prompt))
        if prompt.purpose in ours and (prompt.options or prompt.about)
        else ""
    )


def option_odds(live: LiveScene, prompt: Prompt) -> list[Option]:
    """A prompt's options, each with what its system has to say of it."""
    fighter, asked = live[prompt.who], _asked(live, prompt)
    offers = dict.fromkeys(prompt.options, Offer())
    for question in (choice.question for choice in live.presentation.choices(fighter)):
        if question.name == prompt.purpose:
            offers |= {o: live.presentation.offer(asked, n) for n, o in enumerate(question.options) if o in offers}
    return [
        Option(name=name, detail=offer.detail, chance=chance_that(live.fight, offer.works) if offer.works else None)
        for name, offer in sorted(offers.items(), key=lambda pair: pair[1].last)
    ]
