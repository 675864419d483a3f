"""Like foes that attack in one step."""

from itertools import pairwise

from buckler.core.flags import CANNOT_ACT
from buckler.core.state import Fighter
from buckler.errors import BucklerError
from buckler.fight import budget, order
from buckler.table import commands, moves, turns
from buckler.table.live import LiveScene, actions_of
from buckler.table.reminders import objection


def mob_of(live: LiveScene) -> list[Fighter]:
    """The one whose turn it is, if it has yet to act, and those of its kind whose turns are still to come."""
    leader, seats = live.turn, live.asker.seats
    if not leader or live.fight.over or leader.flags & CANNOT_ACT or live.scene.turn in live.scene.progress:
        return []

    def kind(fighter: Fighter) -> object:
        return fighter.side, seats[fighter].creature, seats[fighter].hidden

    later = live.each(turns.yet_to_act(live))
    like = [each for each in later if kind(each) == kind(leader) and not each.flags & CANNOT_ACT]
    return [leader, *like] if like else []


def attack(live: LiveScene, command: commands.Mob) -> None:
    """They share out the targets, and keep together in the order. Any that are left with no target keep their turns."""
    if not (mob := mob_of(live)):
        raise BucklerError("It takes two or more of a kind who have yet to act this round.")
    if not ((action := actions_of(mob[0]).get(command.move)) and action.only_attacks):
        raise BucklerError(f"A mob can only attack. Have each use {command.move} in its own turn.")
    was = {each: each.status for each in moves.within_reach(live, command.targets)}
    live.asker.aside("* {0} attack together", ", ".join(each.name for each in mob))
    for ahead, behind in pairwise(mob):
        order.put_after(live.fight, behind, ahead)
    while live.turn in mob and live.turn and not live.fight.over:
        fighter, place = live.turn, mob.index(live.turn)
        while strikes := _strikes_left(live, fighter, command.move):
            if not (targets := [each for each in was if each.status == was[each]]):
                return
            target = targets[place % len(targets)]
            if not (fitting := [name for name, needs in strikes.items() if not objection(fighter, target, needs)]):
                break
            ruled = {"move": command.move, "edge": command.edge, "bonus": command.bonus, "strike": fitting[0]}
            moves.use(live, commands.Use(who=live.ids[fighter], targets=[live.ids[target]], **ruled))
        if live.fight.over or not (progress := live.scene.progress.get(live.ids[fighter])) or not progress.made:
            return
        turns.next_turn(live, commands.Next())
        if fighter is mob[-1]:
            return


def _strikes_left(live: LiveScene, fighter: Fighter, move: str) -> dict[str, int]:
    """Each with the conditions that it needs of its target."""
    action, progress = actions_of(fighter).get(move), live.scene.progress.get(live.ids[fighter])
    made = progress.made.get(move, []) if progress else []
    if not action or fighter.status or (not made and (progress or not budget.can_afford(fighter, action))):
        return {}
    left = budget.attacks_left(fighter, action, made)[1]
    return {each.name: each.needs for each in action.attacks if each.name in left}
