"""The moments that a feature can wait for, and setting features off."""

from buckler.core.driver import often
from buckler.core.state import Event, Fight, Fighter
from buckler.creatures.terms import EVENTS


def events_of(*names: str) -> int:
    return sum({1 << EVENTS.index(name) for name in names})


ON_ATTACK = events_of("attack")
ON_ATTACKED = events_of("attacked")
ON_ATTACK_DIE = events_of("attack die")
ON_ATTACK_DIE_AGAINST = events_of("attack die against")
ON_WOULD_MISS = events_of("would miss")
ON_WOULD_BE_HIT = events_of("would be hit")
ON_CONFIRM = events_of("confirm")
ON_CONFIRM_AGAINST = events_of("confirm against")
ON_ATTACK_MADE = events_of("attack made")
ON_ATTACK_MET = events_of("attack met")
ON_MISS = events_of("miss")
ON_MISSED = events_of("missed")
ON_DAMAGE_ROLL = events_of("damage roll")
ON_HIT = events_of("hit")
ON_DAMAGE = events_of("damage")
ON_STRUCK = events_of("struck")
ON_AFTER_HIT = events_of("after hit")
ON_WHEN_HIT = events_of("when hit")
ON_DAMAGED = events_of("damaged")
ON_ABOUT_TO_BE_HURT = events_of("about to be hurt")
ON_WOULD_DROP = events_of("would drop")
ON_HURT = events_of("hurt")
ON_DROPS = events_of("drops")
ON_HURT_WHILE_DOWN = events_of("hurt while down")
ON_DEALS_DAMAGE = events_of("deals damage")
ON_DIES = events_of("dies")
ON_HEALS = events_of("heals")
ON_HARMS = events_of("harms")
ON_FOE_SAVES = events_of("foe saves")
ON_SAVE = events_of("save")
ON_WOULD_FAIL_SAVE = events_of("would fail save")
ON_AFTER_SAVE = events_of("after save")
ON_INITIATIVE = events_of("initiative")
ON_CHECK = events_of("check")
ON_ACTION = events_of("action")
ON_TARGETED = events_of("targeted")
ON_AFTER_ACTION = events_of("after action")
ON_FIGHT_STARTS = events_of("fight starts")
ON_ROUND_STARTS = events_of("round starts")
ON_TURN_STARTS = events_of("turn starts")
ON_BEFORE_ACTING = events_of("before acting")
ON_TURN_ENDS = events_of("turn ends")
ON_SHORT_REST = events_of("short rest")
ON_HEALED = events_of("healed")
ON_EFFECT_ENDS = events_of("effect ends")

WATCHES_DIE = 1 << len(EVENTS)  # no event: among what a fighter listens to, it says that the die's face matters
OF_A_TURN = ON_TURN_STARTS | ON_BEFORE_ACTING | ON_TURN_ENDS
OF_AN_ATTACK = ON_ATTACK | ON_ATTACK_DIE | ON_WOULD_MISS | ON_ATTACK_MADE | ON_MISS | ON_DAMAGE_ROLL | ON_HIT
OF_AN_ATTACK |= ON_DAMAGE | ON_AFTER_HIT  # an attack's own riders hear these
# Of the attacker, and of the target.
AFTER_THE_ARMOR = ON_AFTER_HIT | ON_DEALS_DAMAGE, ON_WHEN_HIT | ON_HURT | ON_WOULD_DROP | ON_DROPS | ON_DIES
SHIELDING = ON_STRUCK | ON_DAMAGED | ON_ABOUT_TO_BE_HURT
# All that an attack can set off.
AS_ATTACKER = OF_AN_ATTACK | ON_CONFIRM | WATCHES_DIE | AFTER_THE_ARMOR[0]
AS_TARGET = ON_ATTACKED | ON_ATTACK_DIE_AGAINST | ON_CONFIRM_AGAINST | ON_ATTACK_MET | ON_MISSED | SHIELDING
AS_TARGET |= WATCHES_DIE | AFTER_THE_ARMOR[1]


def run_features(fight: Fight, on: int, me: Fighter, other: Fighter) -> None:
    """All of `me`'s that wait for this event, whose figures are in `fight.event`."""
    fight.run_features(fight, on, me, other)


@often
def fire(fight: Fight, on: int, me: Fighter, other: Fighter) -> None:
    if me.listens & on:
        run_features(fight, on, me, other)


@often
def edge_of(event: Event) -> int:
    """1 with advantage, -1 with disadvantage, and 0 with neither or both."""
    return event.advantage - event.disadvantage


def sway_roll(fight: Fight, on: int, me: Fighter, other: Fighter, bonus: int) -> Event:
    """Let features change a roll's `bonus` and edge, leaving as it is any event that is under way."""
    outer = fight.event
    event = fight.event = outer.inner
    event.attack, event.harm = outer.attack, outer.harm
    event.bonus = bonus
    event.advantage = event.disadvantage = 0
    fire(fight, on, me, other)
    fight.event = outer
    return event
