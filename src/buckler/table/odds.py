"""Live odds, found by asking the rules themselves."""

from collections.abc import Callable, Sequence
from copy import copy
from typing import Any

from buckler.core import hooks
from buckler.core.driver import Question
from buckler.core.moves import Strike
from buckler.core.state import Fighter
from buckler.core.tags import DEAD, FLED, OUT
from buckler.fight.attack import edge_in
from buckler.solver import TooLarge, attack_odds, defence_odds
from buckler.systems.orc.defence import DEFENCE, defence_bonus
from buckler.systems.percentile.rules import STANCE
from buckler.table.scene import Prompt
from buckler.table.sitting import Sitting
from buckler.table.state import stance_bonus

OPPOSED = "orc"  # no one number says what its attacks need


class _Needs(Exception):
    pass


class _Probe:
    """A driver that stops at the attack roll, to read off the faces that would do."""

    def roll(self, who: Fighter, purpose: str, count: int, sides: int, keep: int, low: int, high: int) -> int:
        raise _Needs(f"{low}%" if sides == 100 else str(low + 1))

    def pick(self, among: int) -> int:
        return 0

    def choose(self, who: Fighter, question: Question, allowed: int, usual: int, about: int) -> int:
        return usual

    def note(self, template: str, values: Sequence[object]) -> None:
        pass


def needs(sitting: Sitting, attacker: Fighter, target: Fighter, strike: Strike) -> str:
    """The face of a d20, or the percentage, that an attack needs before any die such as bless's."""
    fight, sheet = sitting.fight, target.sheet
    fight.driver, target.sheet = _Probe(), copy(sheet)  # a parry is spent before the roll
    try:
        hooks.contest(fight, attacker, target, strike, edge_in(attacker, target, strike), attacker.attack_bonus)
    except _Needs as found:
        return str(found)
    finally:
        fight.driver, target.sheet = sitting.asker, sheet
    return "any"


def grids(sitting: Sitting) -> list[dict[str, Any]]:
    """For each side, what each of its weapons needs against each of its foes."""
    if sitting.rules.system_name == OPPOSED:
        return []
    found = []
    for side in (sitting.fight.first, sitting.fight.second):
        ours = [each for each in side.members if not each.tags & OUT]
        theirs = [each for each in ours[0].foes.members if not each.tags & OUT] if ours else []
        rows = [
            {"who": each.name, "strike": strike.name, "cells": [needs(sitting, each, foe, strike) for foe in theirs]}
            for each in ours
            for strike in dict.fromkeys(s for move in each.moves if not move.slot for s in move.strikes)
        ]
        if theirs:
            found.append({"targets": [each.name for each in theirs], "rows": rows})
    return found


def target_odds(
    sitting: Sitting, who: int, strike: Strike, wanted: Callable[[], bool] = lambda: True
) -> dict[int, dict[str, Any]]:
    """One attack's odds against each foe, for as long as they are `wanted`. It is slow against heavy armor."""
    attacker, odds = sitting[who], {}
    alike: dict[object, dict[str, Any]] = {}
    for target in attacker.foes.members:
        seat = sitting.asker.seats[target]
        if target.tags & (DEAD | FLED) or not wanted():
            continue
        face = "" if sitting.rules.system_name == OPPOSED else needs(sitting, attacker, target, strike)
        if (key := (seat.creature, repr(seat.state), face)) not in alike:
            try:
                found = attack_odds(sitting.fight, attacker, target, strike)
                alike[key] = {"needs": face, "hit": found.hit, "hurts": found.hurts, "mean": found.mean_damage}
            except TooLarge:
                alike[key] = {"needs": face}
        odds[seat.id] = alike[key]
    return odds


def option_odds(sitting: Sitting, prompt: Prompt) -> list[dict[str, Any]]:
    """A prompt's options, each with its bonus and its chance if it is a defence."""
    if prompt.purpose != DEFENCE.name:
        bonus = stance_bonus(sitting[prompt.who]) if prompt.purpose == STANCE.name else 0
        gains = {"attack": f"CR {bonus:+}", "dodge": f"CP {-bonus:+}"}
        return [{"name": option, "gain": gains.get(option)} for option in prompt.options]
    fighter, numbers = sitting[prompt.who], {option: DEFENCE.options.index(option) for option in prompt.options}
    chances = defence_odds(sitting.fight, fighter, sum(1 << number for number in numbers.values()), prompt.about)
    options = [
        {"name": option, "chance": chances[option], "bonus": defence_bonus(fighter, number) if number else None}
        for option, number in numbers.items()
    ]
    return options[1:] + options[:1]  # no defence goes last
