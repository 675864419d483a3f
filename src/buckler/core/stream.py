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


def word_sum(first: int, second: int) -> int:
    """Numba's own addition assumes that it never overflows."""
    return first + second & WORD


@often
def onward(position: int, steps: int) -> int:
    return word_sum(position, steps * STEP)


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
        return kept_total(position, count, sides, keep)
    # Two at a time: a spare die costs a processor less than guessing wrong whether there is one.
    total = 0
    while True:
        total += face_at(position, 0, sides) + face_at(position, 1, sides) * (count > 1)
        if count <= 2:
            return total
        position, count = onward(position, 2), count - 2


def kept_total(position: int, count: int, sides: int, keep: int) -> int:
    """With nowhere to sort dice, keep each that fewer than `keep` others come before."""
    total = 0
    for die in range(count):
        face = face_at(position, die, sides)
        before = 0
        for other in range(count):
            lead = (face_at(position, other, sides) - face) * keep
            if lead > 0 or (lead == 0 and other < die):
                before += 1
        if before < abs(keep):
            total += face
    return total
