"""What tactics would see to in a simulation, and a person running a turn could miss."""

from buckler.core.moves import FREE, LEGENDARY, ON_DEATH, Move
from buckler.core.state import Fighter
from buckler.core.tags import BURSTS, CANNOT_ACT, DEAD, SWALLOWED, names_in
from buckler.fight.moves import can_afford
from buckler.fight.openings import OWN_DOING, gives_opening, within_reach
from buckler.table.asking import USUAL
from buckler.table.scene import Progress
from buckler.table.sitting import Sitting, moves_of

OUT_OF_REACH = "out of reach"


def bursts_due(fighter: Fighter) -> list[Move]:
    """What it does on dying, from its death until that is done."""
    due = fighter.tags & DEAD and fighter.tags & BURSTS
    return [move for move in fighter.triggered if move.cost == ON_DEATH] if due else []


def objection(fighter: Fighter, target: Fighter, needs: int) -> str:
    """Why the rules would not allow this target, if they would not."""
    if not within_reach(fighter, target):
        return OUT_OF_REACH
    if gives_opening(fighter, target, needs):
        return ""
    return f"not {' or '.join(names_in(needs))}{' by it' * bool(target.tags & needs & OWN_DOING)}"


def objections(sitting: Sitting, fighter: Fighter, needs: int) -> dict[int, str]:
    """By seat."""
    any_may = needs or fighter.tags & SWALLOWED
    doubtful = ((who, each) for who, each in sitting.fighters.items() if any_may or each.tags & SWALLOWED)
    return {who: why for who, each in doubtful if (why := objection(fighter, each, needs))}


def _open_moves(fighter: Fighter, cost: int) -> list[str]:
    moves = {} if fighter.tags & CANNOT_ACT else moves_of(fighter)
    return [name for name, move in moves.items() if move.cost == cost and can_afford(fighter, move)]


def cues(sitting: Sitting) -> list[dict[str, object]]:
    """Moves that come on top of a turn: free ones not yet made, and others' legendary actions."""
    scene, found = sitting.scene, list[dict[str, object]]()
    if scene.turn is None or sitting.fight.over:
        return found
    made = scene.progress.get(scene.turn, Progress()).made
    for name in _open_moves(sitting[scene.turn], FREE):
        if name not in made:
            found.append({"who": scene.turn, "move": name, "text": f"Free this turn: {name}"})
    for seat in scene.seats:
        legend, used = sitting.fighters[seat.id], scene.progress.get(seat.id, Progress()).spent
        by_hand = legend.legendary and seat.standing.get("legendary") != USUAL
        if by_hand and seat.id != scene.turn and "legendary" not in used:
            text = f"{seat.name} may take a legendary action"
            found += [{"who": seat.id, "move": name, "text": text} for name in _open_moves(legend, LEGENDARY)[:1]]
    return found
