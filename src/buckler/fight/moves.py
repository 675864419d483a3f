"""Paying for a move, and carrying it out on the targets chosen."""

from buckler.core.driver import ANY_TOTAL, note
from buckler.core.moves import ACTION, FOES, LEGENDARY, Move
from buckler.core.rolls import roll_dice
from buckler.core.state import Fight, Fighter
from buckler.core.tags import FLEETING, OUT
from buckler.fight.attack import attack, is_cut_short
from buckler.fight.effects import affect, is_immune, roll_damage, works_on
from buckler.fight.lasting import release, reveal
from buckler.fight.openings import gives_opening, within_reach
from buckler.fight.ranks import sort_by_rank
from buckler.fight.saves import resists_spell


def slot_for(fighter: Fighter, move: Move) -> int:
    """The lowest free slot that would do, or 0."""
    for level in range(move.slot, len(fighter.slots)):
        if fighter.slots[level]:
            return level
    return 0


def can_afford(fighter: Fighter, move: Move) -> bool:
    if move.supply >= 0 and not fighter.supplies[move.supply].left:
        return False
    if move.cost == LEGENDARY and fighter.legendary < move.legendary_cost:
        return False
    if fighter.given_up and move.cost == ACTION and move is not fighter.routine:
        return False
    return not move.slot or slot_for(fighter, move) > 0


def pay(fight: Fight, fighter: Fighter, move: Move) -> None:
    if move.supply >= 0:
        fighter.supplies[move.supply].left -= 1
    if move.cost == LEGENDARY:
        fighter.legendary -= move.legendary_cost
    if move.slot:
        level = slot_for(fighter, move)
        fighter.slots[level] -= 1
        note(fight, "+ a level {0} slot, {1} left", level, fighter.slots[level])
    if move.announced:
        note(
            fight, "* {0} {1:uses/casts/breathes its} {3}{2:/ as a bonus action// as a legendary action// on dying}",
            fighter, move.verb, move.cost, move,
        )  # fmt: skip
    if move.concentration and fighter.concentrating:
        release(fight, fighter, False)


def carry_out(fight: Fight, fighter: Fighter, move: Move) -> None:
    """On the first `fight.target_count` of `fight.targets`."""
    if move.has_pool:
        narrow_to_pool(fight, fighter, move)
    if not fight.target_count:
        note(fight, "Nobody is affected")
        return
    for number in range(len(move.outcomes)):
        fight.shared_amounts[number] = roll_damage(fight, fighter, move.outcomes[number])
    for place in range(fight.target_count):
        target = fight.targets[place]
        if not within_reach(fighter, target):
            note(fight, "{0} is out of reach", target)
            continue
        if move.spell and move.aim == FOES and target.spell_resistance and resists_spell(fight, fighter, target):
            continue
        out = target.tags & OUT
        for strike in move.strikes:
            if target.tags & OUT == out:
                attack(fight, fighter, target, strike)
                if is_cut_short(fighter, target, strike):
                    break
        if len(move.strikes) and fighter.tags & OUT:
            return
        saved = False
        for number in range(len(move.outcomes)):
            fresh = target.tags & OUT == out or move.aim != FOES  # one blast is not several blows on the fallen
            if fresh and gives_opening(fighter, target, move.outcomes[number].needs):
                passed = affect(fight, fighter, target, move.outcomes[number], fight.shared_amounts[number], saved)
                saved = passed if number == 0 else saved
    if move.aim == FOES and fighter.tags & FLEETING:
        reveal(fight, fighter)


def share_of_pool(target: Fighter, move: Move) -> int:
    if not move.max_hit_dice:
        return target.hp
    return target.level if target.level <= move.max_hit_dice else ANY_TOTAL


def narrow_to_pool(fight: Fight, fighter: Fighter, move: Move) -> None:
    if move.max_hit_dice:
        pool = roll_dice(fight, fighter, "Hit Dice affected", move.hp_pool)
    else:
        pool = roll_dice(fight, fighter, "hit points affected", move.hp_pool)
    for place in range(fight.target_count):
        fight.targets[place].rank = -share_of_pool(fight.targets[place], move)
    sort_by_rank(fight.targets, fight.target_count)
    reached = 0
    for place in range(fight.target_count):
        target = fight.targets[place]
        spared = len(move.outcomes) > 0 and is_immune(target, move.outcomes[0])
        if share_of_pool(target, move) <= pool and not spared and works_on(move.only, target):
            pool -= share_of_pool(target, move)
            fight.targets[reached] = target
            reached += 1
    fight.target_count = reached
