"""Whose turn it is. Each round keeps a list of who has acted, so no change of order skips or repeats a turn."""

from buckler.core import hooks
from buckler.core.driver import pick
from buckler.core.rolls import roll
from buckler.core.state import BY_SIDE, LISTED, ROLLED, Fighter
from buckler.core.tags import CANNOT_ACT, DYING, FALLEN, OUT, VERSATILE
from buckler.errors import BucklerError
from buckler.fight import rests, rounds, tactics, upkeep
from buckler.table import actions
from buckler.table.asking import USUAL
from buckler.table.scene import SIDES, Ordering, Seat
from buckler.table.sitting import Sitting
from buckler.table.state import set_waiting
from buckler.words import counted

_BY_THE_RULES: dict[int, Ordering] = {ROLLED: "individual", BY_SIDE: "side", LISTED: "listed"}
_LOTS = 1 << 20


def begin(sitting: Sitting, action: actions.Begin) -> None:
    scene, fight = sitting.scene, sitting.fight
    sitting.between_fights()
    if fight.over:
        raise BucklerError("A fight needs someone standing on each side. Add them under Prepare.")
    if action.surprised:
        fight.first.surprised, fight.second.surprised = (action.surprised == side for side in SIDES)
    scene.fights += 1
    scene.ordering = _BY_THE_RULES[fight.initiative] if scene.initiative == "rules" else scene.initiative
    scene.order = [seat.id for side in SIDES for seat in scene.side(side)]
    sitting.note("# Fight {0}, under {1}", scene.fights, sitting.rules.name)
    rounds.begin(fight)
    if scene.ordering in ("individual", "group"):
        lots: dict[object, int] = {}
        for who in scene.order:
            _roll_initiative(sitting, scene.seat(who))
        for who in scene.order:
            lots.setdefault(_group(sitting, scene.seat(who)), pick(fight, _LOTS))
        scene.order.sort(key=lambda who: (_rank(sitting, who), lots[_group(sitting, scene.seat(who))]), reverse=True)
    _start_round(sitting)
    advance(sitting)


def _group(sitting: Sitting, seat: Seat) -> object:
    return seat.creature if sitting.scene.ordering == "group" and seat.side == "foes" else seat.id


def _rank(sitting: Sitting, who: int) -> tuple[int, int]:
    """Ties go to the higher bonus."""
    return sitting.scene.seat(who).initiative or 0, sitting[who].initiative_bonus


def _roll_initiative(sitting: Sitting, seat: Seat) -> None:
    group = _group(sitting, seat)
    known = [s.initiative for s in sitting.scene.seats if s.initiative is not None and _group(sitting, s) == group]
    seat.initiative = known[0] if known else rounds.roll_initiative(sitting.fight, sitting[seat.id])


def _order_by_side(sitting: Sitting) -> None:
    fight, ours, theirs = sitting.fight, 0, 0
    while ours == theirs:
        ours, theirs = (roll(fight, side.standing[0], "side initiative", 1, 6) for side in (fight.first, fight.second))
        result = (ours > theirs) + 2 * (ours < theirs)
        sitting.note("* {0:The sides tie/The party goes first/The foes go first}: {dice}", result)
    sitting.scene.order.sort(key=lambda who: (sitting.scene.seat(who).side == "party") != (ours > theirs))


def _start_round(sitting: Sitting) -> None:
    sitting.scene.done = []
    rounds.start_round(sitting.fight)
    if sitting.scene.ordering == "side" and sitting.fight.first.up and sitting.fight.second.up:
        _order_by_side(sitting)


def waiting(sitting: Sitting) -> list[int]:
    """Those whose turn is still to come this round, in order."""
    scene = sitting.scene
    return [who for who in scene.order if who not in scene.done and who != scene.turn]


def advance(sitting: Sitting) -> None:
    """On to the next who is standing. The fallen take their turns on the way: they bleed, and their spells run out."""
    scene, fight = sitting.scene, sitting.fight
    scene.turn, scene.progress = None, {}
    while not fight.over:
        if not waiting(sitting):
            _start_round(sitting)
        scene.turn = waiting(sitting)[0]
        fighter = sitting[scene.turn]
        if scene.turn in scene.delayed:
            scene.delayed.remove(scene.turn)
            set_waiting(fighter, False)
        else:
            hooks.open_turn(fight, fighter)
            upkeep.start_turn(fight, fighter)
        if not fighter.tags & OUT:
            return
        _end_turn(sitting, fighter)


def _end_turn(sitting: Sitting, fighter: Fighter) -> None:
    scene, fight = sitting.scene, sitting.fight
    upkeep.end_turn(fight, fighter)
    scene.done.append(sitting.asker.seats[fighter].id)
    scene.turn = None
    fight.legends = [each for each in fight.legends if sitting.asker.seats[each].standing.get("legendary") == USUAL]
    if not fighter.tags & OUT:
        tactics.act_legendarily(fight, fighter)
    tactics.burst(fight)


def _going_on(sitting: Sitting) -> None:
    if not sitting.scene.round:
        raise BucklerError("No fight is under way.")
    if sitting.fight.over:
        raise BucklerError("One side has nobody standing. End the fight, or bring on someone new.")


def _acting(sitting: Sitting, wish: str) -> int:
    _going_on(sitting)
    if (who := sitting.scene.turn) is None:
        raise BucklerError("It is nobody's turn. Go on to the next.")
    if who in sitting.scene.progress:
        raise BucklerError(f"{sitting[who]} has already acted, so it is too late to {wish}.")
    return who


def lingers(sitting: Sitting) -> bool:
    """Whether turns still matter in a fight that one side has won: someone is dying, or may regenerate."""
    fight = sitting.fight
    open_fate = any(each.tags & (FALLEN if each.revives else DYING) for each in fight.listed)
    return bool(fight.over and fight.first.up + fight.second.up and open_fate)


def next_turn(sitting: Sitting, action: actions.Next) -> None:
    if lingers(sitting):
        sitting.fight.over, sitting.fight.legends = False, []
    _going_on(sitting)
    if sitting.scene.turn is not None:
        _end_turn(sitting, sitting[sitting.scene.turn])
    advance(sitting)


def delay(sitting: Sitting, action: actions.Delay) -> None:
    """It keeps its new place in later rounds. What happens as its turn starts does not happen again."""
    scene, who = sitting.scene, _acting(sitting, "delay")
    later = [other for other in waiting(sitting) if not sitting[other].tags & OUT]
    after = later[0] if later and action.after is None else action.after
    if after is None or after not in later:
        raise BucklerError(f"{sitting[who]} can wait only for someone who has yet to act this round.")
    sitting.note("* {0} delays until after {1}", sitting[who], sitting[after])
    scene.order.remove(who)
    scene.order.insert(scene.order.index(after) + 1, who)
    scene.seat(who).initiative = scene.seat(after).initiative
    scene.delayed.append(who)
    set_waiting(sitting[who], True)
    advance(sitting)


def play(sitting: Sitting, action: actions.Play) -> None:
    scene, fight = sitting.scene, sitting.fight
    side, round_ = scene.seat(_acting(sitting, "leave its turn to Buckler")).side, fight.round
    while scene.turn is not None and scene.seat(scene.turn).side == side and fight.round <= round_ + 1:
        fighter = sitting[scene.turn]
        if fighter.tags & CANNOT_ACT:
            sitting.note("* {0} cannot act", fighter)
        elif fighter.tags & VERSATILE:
            tactics.act(fight, fighter)
        else:
            tactics.perform(fight, fighter, fighter.routine)
        _end_turn(sitting, fighter)
        advance(sitting)
        if not action.onward or fight.over:
            return


def place(sitting: Sitting, who: int) -> None:
    """Put someone into the order by its initiative, or else behind the last of its side."""
    scene, seat = sitting.scene, sitting.scene.seat(who)
    others = [scene.seat(other) for other in scene.order if other != who]
    if seat.initiative is None:
        ahead = [n for n, other in enumerate(others, 1) if other.side == seat.side] or [len(others)]
    else:
        ahead = [n for n, other in enumerate(others, 1) if _rank(sitting, other.id) >= _rank(sitting, who)] or [0]
    scene.order = [other.id for other in others]
    scene.order.insert(ahead[-1], who)


def join(sitting: Sitting, who: int) -> None:
    """One whose place in the order has gone by first acts next round."""
    scene = sitting.scene
    if scene.ordering in ("individual", "group"):
        _roll_initiative(sitting, scene.seat(who))
    place(sitting, who)
    if any(other in scene.done or other == scene.turn for other in scene.order[scene.order.index(who) + 1 :]):
        scene.done.append(who)


def end(sitting: Sitting, action: actions.End) -> None:
    scene = sitting.scene
    if not scene.round:
        raise BucklerError("No fight is under way.")
    tactics.burst(sitting.fight)
    sitting.note("* The fight ends after {0}", counted(scene.round, "round"))
    rests.recover(sitting.fight, sitting.fight.first)
    for fighter in sitting.fight.first.members:
        hooks.prepare(sitting.fight, fighter)
    sitting.fight.round = 0
    sitting.save()
    scene.seats = scene.side("party")
    for seat in scene.seats:
        seat.initiative = None
    scene.order, scene.done, scene.delayed, scene.turn, scene.progress = [], [], [], None, {}
    sitting.reseat()
