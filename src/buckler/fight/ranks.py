"""Who is standing, and in which rank."""

from buckler.core.driver import often
from buckler.core.flags import OVERCOME
from buckler.core.state import Fight, Fighter, Side

TIES = 1 << 12  # more than there are fighters
FEW = 24


@often
def put(side: Side, fighter: Fighter, place: int) -> None:
    side.standing[place] = fighter
    fighter.place = place


@often
def step_in(fighter: Fighter) -> None:
    side = fighter.side
    place = side.up
    if not fighter.back:
        if side.front < place:
            put(side, side.standing[side.front], place)
        place = side.front
        side.front += 1
    put(side, fighter, place)
    side.up += 1


@often
def step_out(fight: Fight, fighter: Fighter) -> None:
    side = fighter.side
    gap = fighter.place
    if not fighter.back:
        side.front -= 1
        put(side, side.standing[side.front], gap)
        gap = side.front
    side.up -= 1
    if gap < side.up:
        put(side, side.standing[side.up], gap)
    if side.up == 0:
        fight.over = True
        fight.loser = 0 if side is fight.first else 1


def has_ally_near(fighter: Fighter) -> bool:
    for place in range(fighter.side.front):
        ally = fighter.side.standing[place]
        if ally is not fighter and not ally.flags & OVERCOME:
            return True
    return False


def count_with(side: Side, flags: int) -> int:
    count = 0
    for member in side.members:
        count += member.flags & flags != 0
    return count


def sort_by_rank(fighters: list[Fighter]) -> None:
    """Highest `rank` first. A Shell sort, since compiled rules have no `sorted`."""
    count, gap = len(fighters), 1
    while gap * 9 < count:
        gap = 3 * gap + 1
    while gap:
        for start in range(gap, count):
            moving, place = fighters[start], start
            while place >= gap and fighters[place - gap].rank < moving.rank:
                fighters[place] = fighters[place - gap]
                place -= gap
            fighters[place] = moving
        gap //= 3


def put_by_rank(fighters: tuple[Fighter, ...], line: list[Fighter]) -> None:
    """The same, for a `line` that holds just these fighters, if no two ranks are alike."""
    if len(line) > FEW:
        sort_by_rank(line)
        return
    for fighter in fighters:  # by counting, which gives a processor nothing to guess
        ahead = 0
        for other in fighters:
            ahead += other.rank > fighter.rank
        line[ahead] = fighter
