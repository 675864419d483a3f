"""A whole fight: entering it, and each turn from its start to what comes after it."""

from buckler.core.actions import SOURCE_ENDS, SOURCE_STARTS, TARGET_ENDS, TARGET_STARTS, TURN
from buckler.core.driver import by_system, common, is_halted, note, often
from buckler.core.events import ON_BEFORE_ACTING, ON_FIGHT_STARTS, ON_TURN_ENDS, ON_TURN_STARTS, fire, run_features
from buckler.core.flags import BUSY, DYING, SUSTAINING
from buckler.core.hooks import open_turn, prepare
from buckler.core.state import STALEMATE, Fight, Fighter, Side
from buckler.fight.counters import recharge, renew
from buckler.fight.dying import cling_to_life
from buckler.fight.lasting import SURPRISED, give_conditions, pass_time
from buckler.fight.order import next_up, order_by_initiative, rolls_initiative
from buckler.fight.ranks import step_in
from buckler.fight.tactics.choosing import act, interrupt


@often
def form_up(fight: Fight, side: Side, foes: Side) -> None:
    side.up = side.front = 0
    side.unsorted = True
    for number in range(len(side.members)):
        fighter = side.members[number]
        fighter.side, fighter.foes, fighter.tally = side, foes, side.tallies[number]
        fighter.dropped, fighter.last_turn = False, 0
        fighter.hp_at_start, fighter.durability_at_start = max(fighter.hp, 0), fighter.durability
        prepare(fight, fighter)
        if not fighter.status:
            step_in(fighter)
            if side.surprised:
                give_conditions(fighter, SURPRISED)
                note(fight, "* {0} is surprised", fighter)


@often
def take_places(fight: Fight) -> None:
    fight.round = 0
    fight.waiting.clear()
    form_up(fight, fight.first, fight.second)
    form_up(fight, fight.second, fight.first)
    fight.over = not (fight.first.up and fight.second.up)
    fight.loser = 1 if fight.first.up else 0


@often
def open_fight(fight: Fight) -> None:
    for fighter in fight.listed:
        if fighter.listens & ON_FIGHT_STARTS:
            before = fighter.max_hp
            run_features(fight, ON_FIGHT_STARTS, fighter, fighter)
            if fighter.max_hp != before:  # a rule has resized it, which is no wound
                fighter.hp_at_start = max(fighter.hp, 0)


@often
def begin(fight: Fight) -> None:
    take_places(fight)
    open_fight(fight)


@often
def start_turn(fight: Fight, fighter: Fighter) -> None:
    fighter.acting, fighter.reacted, fighter.spent = True, False, 0
    open_turn(fight, fighter)
    if fighter.flags & (BUSY | SUSTAINING):
        upkeep(fight, fighter)


@common
def upkeep(fight: Fight, fighter: Fighter) -> None:
    renew(fighter, TURN)
    fire(fight, ON_TURN_STARTS, fighter, fighter)
    pass_time(fight, fighter, TARGET_STARTS, SOURCE_STARTS)
    if fighter.status == DYING and not fight.over:
        cling_to_life(fight, fighter)
    if not (fighter.status or fight.over):
        recharge(fight, fighter)
        fire(fight, ON_BEFORE_ACTING, fighter, fighter)


@often
def end_turn(fight: Fight, fighter: Fighter) -> None:
    fighter.acting, fighter.last_turn = False, fight.round
    if fighter.flags & (BUSY | SUSTAINING) and not fight.over:
        fire(fight, ON_TURN_ENDS, fighter, fighter)
        pass_time(fight, fighter, TARGET_ENDS, SOURCE_ENDS)


@often
def close_turn(fight: Fight, fighter: Fighter) -> None:
    end_turn(fight, fighter)
    if len(fight.interrupters):
        interrupt(fight, fighter)


@often
def take_turn(fight: Fight, fighter: Fighter) -> None:
    start_turn(fight, fighter)
    act(fight, fighter)
    close_turn(fight, fighter)


@often
def take_turns(fight: Fight, fighter: Fighter) -> None:
    """Its own and the rest of the round's. Each is looked up a turn early, so that a processor need not wait for it."""
    waiting = fight.waiting
    while True:
        left = len(waiting)
        upcoming = waiting[left - 1] if left else fighter
        take_turn(fight, fighter)
        if fight.over or not left:
            return
        fighter = upcoming
        waiting.pop()


@often
def winner_of(fight: Fight) -> int:
    """0 or 1 for the side that won, or STALEMATE. A side that takes the other down with it has won."""
    return 1 - fight.loser if fight.over else STALEMATE


@often
def start_fight(fight: Fight) -> None:
    begin(fight)
    if rolls_initiative(fight):
        order_by_initiative(fight)


@by_system
def play_out(fight: Fight) -> int:
    while not fight.over and (len(fight.waiting) or (fight.round < fight.max_rounds and not is_halted(fight.halt))):
        take_turns(fight, next_up(fight))
    return winner_of(fight)
