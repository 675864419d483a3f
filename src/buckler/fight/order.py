"""Whose turn it is. Each fighter keeps the round of its last turn, so no change of order skips or repeats one."""

from buckler.core.actions import ROUND
from buckler.core.driver import note, often, pick
from buckler.core.events import ON_INITIATIVE, ON_ROUND_STARTS, edge_of, fire, sway_roll
from buckler.core.flags import GONE, SUSTAINING
from buckler.core.hooks import open_round
from buckler.core.rolls import d20, flat_edge, roll
from buckler.core.state import BY_GROUP, BY_SIDE, BY_SIDE_DICE, ROLLED, UNROLLED, WEAKEST, Fight, Fighter
from buckler.fight.counters import renew
from buckler.fight.ranks import TIES, put_by_rank, sort_by_rank


@often
def leader_of(fight: Fight, fighter: Fighter) -> Fighter:
    """By group, like foes go with the first of them that has an initiative."""
    if fight.initiative == BY_GROUP and fighter.side is fight.second:
        for other in fight.second.members:
            if other.forms[0] is fighter.forms[0] and other.initiative != UNROLLED:
                return other
    return fighter


@often
def roll_initiative(fight: Fight, fighter: Fighter) -> None:
    if fighter.status & GONE:
        return
    leader = leader_of(fight, fighter)
    if leader is not fighter:
        fighter.initiative = leader.initiative
        return
    bonus, edge = fighter.form.initiative_bonus, 0
    if fighter.listens & ON_INITIATIVE:
        event = sway_roll(fight, ON_INITIATIVE, fighter, fighter, bonus)
        edge = edge_of(event)
        bonus = event.bonus + flat_edge(fight, fighter, edge)
    fighter.initiative = d20(fight, fighter, "initiative", edge, 0, 20) + bonus
    note(fight, "* {0} has initiative {1}: {dice}{2:term}", fighter, fighter.initiative, bonus)


@often
def speed_of(fighter: Fighter) -> int:
    """Ties go to the higher bonus."""
    return fighter.initiative * TIES + fighter.form.initiative_bonus


@often
def rolls_initiative(fight: Fight) -> bool:
    return fight.initiative == ROLLED or fight.initiative == BY_GROUP


def order_by_initiative(fight: Fight) -> None:
    """Ties that the bonus leaves go by lot."""
    order = fight.order
    for number in range(len(order)):
        place = pick(fight, number + 1)
        order[number] = order[place]
        order[place] = fight.listed[number]
        fight.listed[number].initiative = UNROLLED
    for fighter in fight.listed:
        roll_initiative(fight, fighter)
    for place in range(len(order)):
        order[place].rank = (speed_of(order[place]) * TIES + place) * TIES
    if fight.initiative == BY_GROUP:
        for fighter in fight.second.members:
            fighter.rank = leader_of(fight, fighter).rank // TIES * TIES + TIES - 1 - fighter.number
    put_by_rank(fight.listed, order)


def order_by_side_dice(fight: Fight) -> None:
    """Each side keeps its own order."""
    ours = theirs = 0
    while ours == theirs:
        ours = roll(fight, fight.first.standing[0], "side initiative", 1, 6)
        theirs = roll(fight, fight.second.standing[0], "side initiative", 1, 6)
        result = (ours > theirs) + 2 * (ours < theirs)
        note(
            fight,
            "* {0:The sides tie/The party goes first/The foes go first}: d6 [{1}] against d6 [{2}]",
            result,
            ours,
            theirs,
        )
    for place in range(len(fight.order)):
        fighter = fight.order[place]
        fighter.rank = TIES * ((fighter.side is fight.first) == (ours > theirs)) - place
    sort_by_rank(fight.order)


@often
def call_up(fight: Fight, fighter: Fighter) -> None:
    """The gone have a turn only to end their effects."""
    fight.waiting.append_if(fighter, fighter.flags & GONE <= fighter.flags & SUSTAINING)  # the higher bit


@often
def call_up_side(fight: Fight, members: tuple[Fighter, ...]) -> None:
    for place in range(len(members) - 1, -1, -1):
        call_up(fight, members[place])


@often
def line_up_round(fight: Fight) -> None:
    fight.waiting.clear()
    if fight.initiative == BY_SIDE:
        toss = pick(fight, 2)
        note(fight, "* The {0:first/second} side goes first", toss)
        first, second = fight.first.members, fight.second.members
        call_up_side(fight, first if toss else second)
        call_up_side(fight, second if toss else first)
    else:
        if fight.initiative == BY_SIDE_DICE and fight.first.up and fight.second.up:
            order_by_side_dice(fight)
        for place in range(len(fight.order) - 1, -1, -1):
            call_up(fight, fight.order[place])


@often
def open_new_round(fight: Fight) -> None:
    fight.round += 1
    note(fight, "# Round {0}", fight.round)
    if fight.first.targeting == WEAKEST or fight.second.targeting == WEAKEST:
        fight.first.unsorted = fight.second.unsorted = True
    open_round(fight)
    if fight.has_round_upkeep:
        for fighter in fight.listed:
            renew(fighter, ROUND)
            fire(fight, ON_ROUND_STARTS, fighter, fighter)


@often
def start_round(fight: Fight) -> None:
    open_new_round(fight)
    line_up_round(fight)


@often
def next_up(fight: Fight) -> Fighter:
    """Whose turn comes next, in a new round if everyone has had one. Someone must be standing."""
    if not len(fight.waiting):
        start_round(fight)
    return fight.waiting.pop() if len(fight.waiting) else fight.listed[0]


# The rest is for a table, where people come, go and wait.


def still_to_act(fight: Fight, turn: Fighter | None) -> list[Fighter]:
    """In order, besides the one whose `turn` it is."""
    return [each for each in fight.order if each.last_turn < fight.round and each is not turn]


def put_after(fight: Fight, fighter: Fighter, other: Fighter) -> None:
    fight.order.remove(fighter)
    fight.order.insert(fight.order.index(other) + 1, fighter)
    fighter.initiative = other.initiative


def put_in_order(fight: Fight, fighter: Fighter) -> None:
    """By its initiative, or else behind the last of its side."""
    others = [each for each in fight.order if each is not fighter]
    if fighter.initiative == UNROLLED:
        ahead = [n for n, other in enumerate(others, 1) if other.side is fighter.side] or [len(others)]
    else:
        ahead = [n for n, other in enumerate(others, 1) if speed_of(other) >= speed_of(fighter)] or [0]
    fight.order[:] = [*others[: ahead[-1]], fighter, *others[ahead[-1] :]]


def join_late(fight: Fight, fighter: Fighter, turn: Fighter | None) -> None:
    """One whose place in the order has gone by first acts next round."""
    if rolls_initiative(fight):
        roll_initiative(fight, fighter)
    put_in_order(fight, fighter)
    at, waiting = fight.order.index(fighter), still_to_act(fight, turn)
    # Only an unbroken run of turns from the top has gone by, as overruling may put one who has acted anywhere.
    passed = all(each.last_turn == fight.round for each in fight.order[:at])
    if passed and any(each not in waiting for each in fight.order[at + 1 : at + 2]):
        fighter.last_turn = fight.round
