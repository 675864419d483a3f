"""Tactics: whom to attack, and whom to help."""

from buckler.core.driver import often, pick
from buckler.core.moves import FOES, SELF, Move
from buckler.core.state import HEAL_HURT, NEVER_HEAL, RANDOM, WEAKEST, Fight, Fighter, Side
from buckler.core.tags import FALLEN, OUT
from buckler.fight.ranks import sort_by_rank

TIES = 1 << 12  # more than there are fighters


@often
def pick_target(fight: Fight, fighter: Fighter, ranged: bool) -> Fighter:
    """Melee reaches the back rank only when the front has fallen."""
    foes = fighter.foes
    if fighter.side.targeting == RANDOM:
        return foes.standing[pick(fight, foes.up if ranged or not foes.front else foes.front)]
    return first_in_line(fighter.side, ranged or not foes.front)


def first_in_line(side: Side, any_rank: bool) -> Fighter:
    """Its place in the line is kept, so that this takes no longer as sides grow."""
    if side.unsorted:
        line_up(side)
    if any_rank:
        while side.priority[side.far].tags & OUT:
            side.far += 1
        return side.priority[side.far]
    while side.priority[side.near].tags & OUT or side.priority[side.near].back:
        side.near += 1
    return side.priority[side.near]


def line_up(side: Side) -> None:
    side.unsorted = False
    side.near = side.far = 0
    if side.targeting == WEAKEST:
        for foe in side.priority:
            foe.rank = -foe.hp * TIES - foe.number
        sort_by_rank(side.priority, len(side.priority))


def likely_target(fighter: Fighter, ranged: bool) -> Fighter:
    """For weighing a move, without drawing on the dice."""
    if fighter.side.targeting == RANDOM:
        return fighter.foes.standing[0]
    return first_in_line(fighter.side, ranged or not fighter.foes.front)


def is_open_to(target: Fighter, move: Move) -> bool:
    """Whether the move's lasting effect would be news to it."""
    if target.tags & OUT or (move.place >= 0 and target.lasting[move.place].active):
        return False
    if move.only and not move.only & target.nature:
        return False
    return not move.conditions or move.conditions & ~(target.condition_immune | target.tags) != 0


def add_target(fight: Fight, target: Fighter) -> None:
    fight.targets[fight.target_count] = target
    fight.target_count += 1


def gather_strongest(fight: Fight, side: Side, move: Move) -> None:
    """For a move that only hinders or only strengthens."""
    fight.target_count = 0
    for member in side.by_threat:
        if is_open_to(member, move) and not (move.has_pool and 100 * member.hp > move.mean_pool):
            add_target(fight, member)
            if fight.target_count == move.targets:
                return


def gather_patients(fight: Fight, side: Side) -> None:
    """The fallen first, then the worst hurt."""
    fight.target_count = 0
    for member in side.members:
        hurt = side.healing == HEAL_HURT and not member.tags & OUT and 3 * member.hp <= member.max_hp
        if hurt or (side.healing != NEVER_HEAL and member.tags & FALLEN):
            member.rank = -(TIES * member.hp // member.max_hp) * TIES - member.number
            add_target(fight, member)
    sort_by_rank(fight.targets, fight.target_count)


def gather_targets(fight: Fight, fighter: Fighter, move: Move) -> None:
    fight.target_count = 0
    foes = fighter.foes
    if move.aim == SELF:
        add_target(fight, fighter)
    elif move.aim != FOES and move.mean_heal:
        gather_patients(fight, fighter.side)
        fight.target_count = min(fight.target_count, move.targets)
    elif move.aim != FOES or not move.mean_damage:
        gather_strongest(fight, foes if move.aim == FOES else fighter.side, move)
    elif move.targets == 1:
        add_target(fight, pick_target(fight, fighter, move.ranged))
    else:
        first = pick(fight, foes.up) if move.targets < foes.up else 0
        for step in range(min(move.targets, foes.up)):
            add_target(fight, foes.standing[(first + step) % foes.up])
