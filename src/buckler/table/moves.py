"""What a creature does when the game master picks its move."""

import re
from collections.abc import Container

from buckler.core.actions import BONUS, LEGENDARY, SELF, Action
from buckler.core.flags import CANNOT_ACT, GONE
from buckler.core.state import Borne, Fighter
from buckler.errors import BucklerError, quoted
from buckler.features.names import as_name
from buckler.fight import actions, budget, lasting
from buckler.fight.attack import make_attack
from buckler.fight.describe import conditions_of, status_of
from buckler.fight.tactics.choosing import set_off_triggered
from buckler.table import commands, made_up
from buckler.table.live import LiveScene, actions_of
from buckler.table.reminders import OUT_OF_REACH, bursts_due, objection
from buckler.table.scene import Progress

REMEMBERED = 4  # moves


def family_of(name: str, action: Action) -> str:
    """The same for each casting of one spell."""
    return action.family if action.recast or (action.slot and action.written.family) else name


def within_reach(live: LiveScene, targets: list[int]) -> list[Fighter]:
    for target in (found := live.each(targets)):
        if target.status & GONE:
            raise BucklerError(f"{target} is out of the fight: {status_of(target)}. Overrule that first.")
    return found


def carry_out(live: LiveScene, fighter: Fighter, action: Action, targets: list[Fighter]) -> None:
    live.fight.targets[:] = targets
    actions.carry_out(live.fight, fighter, action)


def use(live: LiveScene, command: commands.Use) -> None:
    """A creature may act out of turn, or more than once: the game master is the judge, and the log says so."""
    scene, fighter, targets = live.scene, live[command.who], within_reach(live, command.targets)
    known = actions_of(fighter)
    if (name := command.move or next(iter(known), "")) not in known:
        raise BucklerError(f"{fighter} has no move called {quoted(name)}.")
    if fighter.flags & CANNOT_ACT:
        raise BucklerError(f"{fighter} is {_why_unable(fighter)}, and cannot act.")
    if command.who not in scene.progress and not fighter.acting:
        fighter.spent = 0  # out of turn, it starts afresh
    progress = scene.progress.setdefault(command.who, Progress())
    going_on = name in progress.made and budget.attacks_left(fighter, known[name], progress.made[name])[0]
    action = known[name] if going_on else budget.casting_of(fighter, known[name])
    name = next(each for each in known if known[each] is action)
    if not action.only_attacks and all(objection(fighter, each, 0) for each in targets):
        raise BucklerError(f"{targets[0]} is {OUT_OF_REACH} of {fighter}, for as long as either is swallowed.")
    if any(each.side is not fighter.side for each in targets):
        live.reveal(fighter)
    if going_on or _start(live, fighter, name, action, progress):
        made = progress.made.setdefault(name, [])
        if scene.round and not live.fight.over and fighter.acting and action.cost <= BONUS and not is_switch(action):
            seat, family = scene.seat(command.who), family_of(name, action)
            seat.recent = [family, *(each for each in seat.recent if each != family)][:REMEMBERED]
        with made_up.ruling(live, command, action, targets):
            if action.only_attacks:
                _attack(live, fighter, action, made, command.strike, targets)
            else:
                made += [attack.name for attack in action.attacks]
                for target in targets:
                    if not objection(fighter, target, 0):
                        _allow(live, fighter, target, action.needs)
                carry_out(live, fighter, action, targets)
    if not scene.round and not (name in progress.made and budget.attacks_left(fighter, action, progress.made[name])[0]):
        scene.progress = {}


def _why_unable(fighter: Fighter) -> str:
    if fighter.status:
        return status_of(fighter)
    return " and ".join(conditions_of(fighter) or [each.lasting.label for each in fighter.borne if each.active])


def _attack(
    live: LiveScene, fighter: Fighter, action: Action, made: list[str], strike: str | None, targets: list[Fighter]
) -> None:
    if not (left := budget.attacks_left(fighter, action, made)[1]):
        return  # paying for it has cost it the use of them
    if (wanted := strike or left[0]) not in left or len(targets) > 1:
        raise BucklerError(f"{fighter} has {', '.join(left)} left to use, on one target each.")
    made.append(wanted)
    attack = next(each for each in action.attacks if each.name == wanted)
    _allow(live, fighter, targets[0], attack.needs)
    make_attack(live.fight, fighter, targets[0], attack)


def _allow(live: LiveScene, fighter: Fighter, target: Fighter, needs: int) -> None:
    if why := objection(fighter, target, needs):
        live.note("* The game master allows it, though {0} is {1}", target, why)


def burst(live: LiveScene, command: commands.Burst) -> None:
    fighter = live[command.who]
    if not (due := bursts_due(fighter)):
        raise BucklerError(f"{fighter} has nothing left to do on dying.")
    if command.targets is None:
        set_off_triggered(live.fight)
    else:
        targets = within_reach(live, command.targets)
        for action in due:
            if actions.pay(live.fight, fighter, action):
                carry_out(live, fighter, action, targets)


def _start(live: LiveScene, fighter: Fighter, name: str, action: Action, progress: Progress) -> bool:
    """Says whether it goes ahead, which a feature may prevent."""
    progress.made.pop(name, None)
    if not any(move.action is action for move in budget.legal_moves(fighter, over_budget=True)):
        lack = "has given up attacks this round, and cannot use" if fighter.given_up else "has no uses left of"
        raise BucklerError(f"{fighter} {lack} {name}.")
    if not budget.has_time(fighter, action):
        if budget.costs_left(fighter) >> action.cost & 1:
            live.note("* {0} casts a second spell with a slot this turn", fighter)
        else:
            live.note("* {0} takes an extra {1:action/bonus action/free action}", fighter, action.cost)
    progress.legendary |= action.cost == LEGENDARY
    return actions.pay(live.fight, fighter, action)


def kept_up(live: LiveScene, fighter: Fighter) -> dict[str, list[tuple[Fighter, Borne]]]:
    """By name, what it could end at will: what it concentrates on, and what its own moves put on itself."""
    own = {_bare(action.name) for form in fighter.forms for action in form.actions if is_switch(action)}
    found: dict[str, list[tuple[Fighter, Borne]]] = {}
    for bearer in live.fight.listed if fighter.concentrating else [fighter]:
        for borne in bearer.borne:
            name = _bare(borne.lasting.name)
            if (
                borne.active
                and borne.source is fighter
                and (borne.lasting.concentration or (bearer is fighter and name in own))
            ):
                found.setdefault(name, []).append((bearer, borne))
    return found


def _bare(name: str) -> str:
    """Without its slot or its form."""
    return re.sub(r"(?: \(|, [1-9]).*", "", name)


def is_switch(action: Action) -> bool:
    """Whether it only turns something on in its user, as a rage does."""
    return action.aim == SELF and action.written.lasts


def is_measured(action: Action) -> bool:
    return any(isinstance(step, str) and as_name(made_up.CHOSEN_AMOUNT) in step for step in action.written.do)


def running(action: Action, kept: Container[str]) -> str:
    """Which of what its user keeps up is this action's doing, if any."""
    name = _bare(action.name) if kept and (action.concentration or is_switch(action)) else ""
    return name if name in kept else ""


def stop(live: LiveScene, command: commands.Stop) -> None:
    fighter = live[command.who]
    if not (found := kept_up(live, fighter).get(command.name)):
        raise BucklerError(f"{fighter} is not keeping up {quoted(command.name)}.")
    live.note("* {0} ends {1}", fighter, command.name)
    for bearer, borne in found:
        if borne.active:
            lasting.end_effect(live.fight, bearer, borne)
