"""What tactics would see to in a simulation, and a person running a turn could miss."""

import re

from buckler.core.actions import FREE, LEGENDARY, TRIGGERED, Action
from buckler.core.flags import CANNOT_ACT, CUT_OFF, DEAD
from buckler.core.state import Fighter
from buckler.fight.budget import legal_moves
from buckler.fight.describe import names_in
from buckler.fight.reach import gives_opening, within_reach
from buckler.table.live import LiveScene, actions_of
from buckler.table.questions import USUAL
from buckler.table.scene import Progress
from buckler.table.view_types import Cue

OUT_OF_REACH = "out of reach"
LAIR_COUNT = 20  # of initiative, losing ties


def bursts_due(fighter: Fighter) -> list[Action]:
    """What it does on dying, from its death until that is done."""
    moves = legal_moves(fighter, over_budget=True) if fighter.status == DEAD else []
    return [move.action for move in moves if move.action.cost == TRIGGERED]


def objection(fighter: Fighter, target: Fighter, needs: int) -> str:
    """Why the rules would not allow this target, if they would not."""
    if not within_reach(fighter, target):
        return OUT_OF_REACH
    if gives_opening(fighter, target, needs):
        return ""
    anothers = target.conditions & needs & target.known.personal
    return f"not {' or '.join(names_in(target, needs))}{' by it' * bool(anothers)}"


def objections(live: LiveScene, fighter: Fighter, needs: int) -> dict[int, str]:
    """By seat."""
    any_may = needs or fighter.flags & CUT_OFF
    doubtful = ((who, each) for who, each in live.fighters.items() if any_may or each.flags & CUT_OFF)
    return {who: why for who, each in doubtful if (why := objection(fighter, each, needs))}


def _open_actions(fighter: Fighter, cost: int) -> list[str]:
    if not any(action.cost == cost for action in fighter.form.actions):
        return []
    legal = {move.action for move in legal_moves(fighter, over_budget=True)}
    return [name for name, action in actions_of(fighter).items() if action.cost == cost and action in legal]


def _has_lair(fighter: Fighter) -> bool:
    named = (*fighter.creature.not_modelled, *fighter.creature.text)
    return any(re.search(r"^lair:|^(\w+: )?lair action|\(lair\)", each, re.IGNORECASE) for each in named)


def _is_time_for_lairs(live: LiveScene) -> bool:
    """From count 20 to the next character's turn, since Buckler may play straight through the foes'."""
    standing = [each for each in live.fight.order if not each.status]
    later = [each for each in standing if each.initiative < LAIR_COUNT] or standing[-1:]
    return live.turn in later and all(each.side is live.fight.second for each in later[: later.index(live.turn)])


def cues(live: LiveScene) -> list[Cue]:
    """What comes on top of a turn: free moves not yet made, others' legendary actions, and lairs'."""
    scene, found = live.scene, list[Cue]()
    if scene.turn is None or live.fight.over:
        return found
    made = scene.progress.get(scene.turn, Progress()).made
    for name in _open_actions(live[scene.turn], FREE):
        if name not in made:
            found.append({"who": scene.turn, "move": name, "text": f"Free this turn: {name}"})
    for seat in scene.seats:
        legend, used = live.fighters[seat.id], scene.progress.get(seat.id, Progress()).legendary
        by_hand = seat.standing.get("legendary") != USUAL
        if by_hand and seat.id != scene.turn and not used:
            text = f"{seat.name} may take a legendary action"
            found += [{"who": seat.id, "move": name, "text": text} for name in _open_actions(legend, LEGENDARY)[:1]]
    for who, fighter in live.fighters.items():
        if not fighter.flags & CANNOT_ACT and _has_lair(fighter) and _is_time_for_lairs(live):
            found.append({"who": who, "move": "", "text": f"Initiative {LAIR_COUNT}: {fighter}'s lair may act"})
    return found
