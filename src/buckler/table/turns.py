"""Starting, passing and ending turns at the game master's word. `buckler.fight.order` says whose comes next."""

from buckler.core import hooks
from buckler.core.actions import LEGENDARY
from buckler.core.flags import CANNOT_ACT, DYING, FALLEN, REVIVES
from buckler.core.state import UNROLLED, Fighter
from buckler.errors import BucklerError
from buckler.fight import order, rests, turns
from buckler.fight.tactics import choosing
from buckler.table import commands
from buckler.table.live import ORDERINGS, LiveScene
from buckler.table.questions import USUAL
from buckler.table.scene import PRESENT, SIDES, Ordering, Progress
from buckler.words import counted


def _by_the_rules(live: LiveScene) -> Ordering:
    """People would rather roll for each side than have it tossed."""
    usual = live.roster.usual_initiative(live.fight.listed)
    return next((name for name, number in ORDERINGS.items() if number == usual), "side")


def begin(live: LiveScene, command: commands.Begin) -> None:
    scene = live.scene
    live.between_fights()
    if live.fight.over:
        raise BucklerError("A fight needs someone standing on each side. Add them under Prepare.")
    scene.fights += 1
    scene.ordering = _by_the_rules(live) if scene.initiative == "rules" else scene.initiative
    scene.order = [seat.id for side in SIDES for seat in scene.side(side)]
    live.save()
    live.reseat()
    fight = live.fight
    if command.surprised:
        fight.first.surprised, fight.second.surprised = (command.surprised == side for side in SIDES)
    live.note("# Fight {0}, under {1}", scene.fights, live.rules.name)
    turns.begin(fight)
    if order.rolls_initiative(fight):
        order.order_by_initiative(fight)
    order.start_round(fight)
    advance(live)


def yet_to_act(live: LiveScene) -> list[int]:
    return [live.ids[each] for each in order.still_to_act(live.fight, live.turn) if not each.status]


def _set_waiting(live: LiveScene, fighter: Fighter, waiting: bool) -> None:
    fighter.acting = not waiting
    live.presentation.waits(fighter, waiting)


def advance(live: LiveScene) -> None:
    """On to the next who is standing. The fallen take their turns on the way: they bleed, and their spells run out."""
    scene, fight = live.scene, live.fight
    scene.turn, scene.progress = None, {}
    last = fight.round + 1  # or with nobody standing, it might never stop
    while not fight.over:
        if not order.still_to_act(fight, None):
            if fight.round == last:
                return
            order.start_round(fight)
        fighter = order.still_to_act(fight, None)[0]
        scene.turn = live.ids[fighter]
        if scene.turn in scene.delayed:
            scene.delayed.remove(scene.turn)
            _set_waiting(live, fighter, False)
        else:
            turns.start_turn(fight, fighter)
        if not fighter.status:
            return
        _end_turn(live, fighter)


def _end_turn(live: LiveScene, fighter: Fighter) -> None:
    """Legendary actions are the game master's, unless they have been left to Buckler."""
    turns.end_turn(live.fight, fighter)
    live.scene.turn = None
    for legend in () if fighter.status else live.fight.interrupters:
        seat = live.asker.seats[legend]
        if legend is not fighter and seat.standing.get("legendary") == USUAL and not seat.hidden:
            choosing.act_legendarily(live.fight, legend)
    choosing.set_off_triggered(live.fight)


def _going_on(live: LiveScene) -> None:
    if not live.scene.round:
        raise BucklerError("No fight is under way.")
    if live.fight.over:
        raise BucklerError("One side has nobody standing. End the fight, or bring on someone new.")


def _acting(live: LiveScene, wish: str) -> int:
    _going_on(live)
    if (who := live.scene.turn) is None:
        raise BucklerError("It is nobody's turn. Go on to the next.")
    if who in live.scene.progress:
        raise BucklerError(f"{live[who]} has already acted, so it is too late to {wish}.")
    return who


def may_rise(fighter: Fighter) -> bool:
    return bool(fighter.status & FALLEN and fighter.flags & REVIVES)


def lingers(live: LiveScene) -> bool:
    """Whether turns still matter though one side is down: someone is dying, or may regenerate."""
    return live.fight.over and any(each.status & DYING or may_rise(each) for each in live.fight.listed)


def next_turn(live: LiveScene, command: commands.Next) -> None:
    if lingers(live):
        live.fight.over = False
    _going_on(live)
    if live.scene.turn is not None:
        _end_turn(live, live[live.scene.turn])
    advance(live)


def delay(live: LiveScene, command: commands.Delay) -> None:
    """It keeps its new place in later rounds. What happens as its turn starts does not happen again."""
    scene, who = live.scene, _acting(live, "delay")
    later = yet_to_act(live)
    after = later[0] if later and command.after is None else command.after
    if after is None or after not in later:
        raise BucklerError(f"{live[who]} can wait only for someone who has yet to act this round.")
    live.note("* {0} delays until after {1}", live[who], live[after])
    order.put_after(live.fight, live[who], live[after])
    scene.delayed.append(who)
    _set_waiting(live, live[who], True)
    advance(live)


def play(live: LiveScene, command: commands.Play) -> None:
    scene, fight = live.scene, live.fight
    if command.after_this:
        next_turn(live, commands.Next())
        if scene.turn is None or fight.over or scene.seat(scene.turn).side != "foes":
            return
    side, round_ = scene.seat(_acting(live, "leave its turn to Buckler")).side, fight.round
    while scene.turn is not None and scene.seat(scene.turn).side == side and fight.round <= round_ + 1:
        fighter = live.asker.played = live[scene.turn]
        if not fighter.flags & CANNOT_ACT:
            live.reveal(fighter)
        choosing.act(fight, fighter)
        live.asker.played = None
        _end_turn(live, fighter)
        advance(live)
        if not command.onward or fight.over:
            return


def play_legendary(live: LiveScene, command: commands.PlayLegendary) -> None:
    _going_on(live)
    legend, fight = live[command.who], live.fight
    best = choosing.best_now(fight, legend, LEGENDARY)
    if not fight.situation.value or legend.flags & CANNOT_ACT:
        raise BucklerError(f"{legend} has no legendary action worth taking now.")
    live.scene.progress.setdefault(command.who, Progress()).legendary = True
    live.reveal(legend)
    choosing.perform(fight, legend, best)


def end(live: LiveScene, command: commands.End) -> None:
    scene = live.scene
    if not scene.round:
        raise BucklerError("No fight is under way.")
    choosing.set_off_triggered(live.fight)
    live.note("* The fight ends after {0}", counted(scene.round, "round"))
    live.save()
    live.scorer.sum_up()
    scene.notes.pop(PRESENT, None)
    rests.recover(live.fight, live.fight.first)
    for fighter in live.fight.first.members:
        hooks.prepare(live.fight, fighter)
        fighter.initiative, fighter.last_turn = UNROLLED, 0
    live.fight.round = 0
    live.save()
    scene.seats = scene.side("party")
    scene.order, scene.delayed, scene.turn, scene.progress = [], [], None, {}
    live.reseat()
