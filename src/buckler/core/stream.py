"""Seeded dice: the wyrand generator, the same in plain Python and compiled, so any simulated fight can be replayed."""

from buckler.core.driver import often
from buckler.core.state import Fight

# Compiled, these wrap to signed 64 bits, so `& WORD` costs nothing.
WORD = (1 << 64) - 1
STEP = 0xA0761D6478BD642F
MIX = 0xE7037ED1A0B428DB


def high_word(first: int, second: int) -> int:
    """The top half of the product of two unsigned words. Compiled, it is one instruction."""
    return first * second >> 64


@often
def onward(position: int, steps: int) -> int:
    return position + steps * STEP & WORD


@often
def scrambled(position: int) -> int:
    return (position * (position ^ MIX) & WORD) ^ high_word(position, position ^ MIX)


@often
def start_of(seed: int, number: int) -> int:
    """Where the dice of one numbered fight begin. No fight depends on another, nor so on threads."""
    return scrambled(onward(scrambled(onward(STEP, seed)), number))


@often
def face_at(position: int, die: int, sides: int) -> int:
    """The face of the die that is so many after this position, counting from 0."""
    return high_word(scrambled(onward(position, die + 1)), sides) + 1


@often
def seeded_pick(fight: Fight, among: int) -> int:
    return seeded_roll(fight, 1, among, 0) - 1


@often
def seeded_roll(fight: Fight, count: int, sides: int, keep: int) -> int:
    position = fight.stream
    fight.stream = onward(position, count)
    if keep:
        return pool_total(position, count, sides, keep, False, 0, False, 0)
    # A spare second die costs a processor less than guessing wrong whether there is one.
    total = face_at(position, 0, sides) + face_at(position, 1, sides) * (count > 1)
    for die in range(2, count):
        total += face_at(position, die, sides)
    return total


def seeded_pool(
    fight: Fight, count: int, sides: int, keep: int, explodes: bool, reroll: int, once: bool, least: int
) -> int:
    position = fight.stream
    fight.stream = onward(position, count)
    return pool_total(position, count, sides, keep, explodes, reroll, once, least)


@often
def further_face(position: int, die: int, roll: int, sides: int) -> int:
    """A die that is rolled again draws from a stream of its own, so that the dice after it stay where they are."""
    return face_at(scrambled(onward(position, die + 1)), roll, sides) if roll else face_at(position, die, sides)


@often
def die_total(position: int, die: int, sides: int, explodes: bool, reroll: int, once: bool, least: int) -> int:
    """As `Pool.throw`, which cannot be compiled."""
    total, rolls, stands = 0, 0, False
    while True:
        face = further_face(position, die, rolls, sides)
        rolls += 1
        if face <= reroll and not stands:
            stands = once
            continue
        total, stands = total + max(face, least), False
        if not (explodes and face == sides):
            return total


def pool_total(
    position: int, count: int, sides: int, keep: int, explodes: bool, reroll: int, once: bool, least: int
) -> int:
    """With nowhere to sort dice, keep each that fewer than `keep` others come before."""
    total = 0
    for die in range(count):
        own = die_total(position, die, sides, explodes, reroll, once, least)
        before = 0
        for other in range(count if keep else 0):
            lead = (die_total(position, other, sides, explodes, reroll, once, least) - own) * keep
            if lead > 0 or (lead == 0 and other < die):
                before += 1
        if not keep or before < abs(keep):
            total += own
    return total
