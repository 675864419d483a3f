"""A fighter's counters and spell slots: finding, spending and getting them back."""

from buckler.core.actions import DAY
from buckler.core.driver import ask_roll, note, often
from buckler.core.state import Fight, Fighter


@often
def count_of(fighter: Fighter, key: int) -> int:
    """0 if it has no such counter."""
    for counter in fighter.counters:
        if counter.key == key:
            return counter.left
    return 0


def set_count(fighter: Fighter, key: int, left: int) -> None:
    for counter in fighter.counters:
        if counter.key == key:
            counter.left = min(max(left, 0), counter.most)


@often
def lowest_slot(fighter: Fighter, least: int) -> int:
    """The lowest that it has of this level or higher, or 0."""
    for level in range(least, len(fighter.slots)):
        if fighter.slots[level]:
            return level
    return 0


@often
def spend_slot(fight: Fight, fighter: Fighter, level: int) -> None:
    fighter.slots[level] -= 1
    note(fight, "+ a level {0} slot, {1} left", level, fighter.slots[level])


def used_slots(fighter: Fighter, level: int) -> int:
    return fighter.full_slots[level] - fighter.slots[level] if 0 < level < len(fighter.slots) else 0


def set_used_slots(fighter: Fighter, level: int, used: int) -> None:
    if 0 < level < len(fighter.slots):
        fighter.slots[level] = max(0, fighter.full_slots[level] - max(0, used))


def replenish(fighter: Fighter, period: int) -> None:
    """Get back all that comes back within a TURN, a ROUND, a FIGHT, a SHORT_REST or a DAY."""
    for counter in fighter.counters:
        if counter.per >= period:
            counter.left = counter.start
    if period == DAY:
        for level in range(len(fighter.slots)):
            fighter.slots[level] = fighter.full_slots[level]


def renew(fighter: Fighter, period: int) -> None:
    """Get back only what comes back each TURN, or each ROUND."""
    for counter in fighter.counters:
        if counter.per == period:
            counter.left = counter.start


def recharge(fight: Fight, fighter: Fighter) -> None:
    for counter in fighter.counters:
        if counter.recharge and not counter.left:
            note(fight, "? {0}", counter)
            face = ask_roll(fight, fighter, "recharge", 1, 6, 0, counter.recharge - 1, counter.recharge)
            counter.left = 1 if face >= counter.recharge else 0
            note(
                fight, "* {0}'s {1} {2:does not recharge/recharges}: {dice} against {3}",
                fighter, counter, counter.left, counter.recharge,
            )  # fmt: skip
