"""Seeded dice: the wyrand generator, the same in plain Python and compiled, so any simulated fight can be replayed."""

from buckler.core.driver import often
from buckler.core.state import Fight

# Compiled, these wrap to signed 64 bits, so `& WORD` costs nothing.
WORD = (1 << 64) - 1
POSITIONS = (1 << 62) - 1
STEP = 0xA0761D6478BD642F
MIX = 0xE7037ED1A0B428DB


def high_word(first: int, second: int) -> int:
    """The top half of the product of two unsigned words. Compiled, it is one instruction."""
    return first * second >> 64


@often
def scrambled(position: int) -> int:
    state = position * STEP & WORD
    return (state * (state ^ MIX) & WORD) ^ high_word(state, state ^ MIX)


@often
def start_of(seed: int, number: int) -> int:
    """Where the dice of one numbered fight begin. No fight depends on another, nor so on threads."""
    return scrambled((scrambled(seed) & POSITIONS) + number) & POSITIONS


@often
def face_at(position: int, sides: int) -> int:
    return high_word(scrambled(position), sides) + 1


@often
def seeded_pick(fight: Fight, among: int) -> int:
    fight.stream += 1
    return face_at(fight.stream, among) - 1


@often
def seeded_roll(fight: Fight, count: int, sides: int, keep: int) -> int:
    position = fight.stream
    last = position + count
    fight.stream = last
    if keep:
        return kept_total(position, count, sides, keep)
    total = 0
    while True:
        position += 1
        total += face_at(position, sides)
        if position >= last:
            return total


def kept_total(position: int, count: int, sides: int, keep: int) -> int:
    """With nowhere to sort dice, keep each that fewer than `keep` others come before."""
    total = 0
    for die in range(count):
        face = face_at(position + 1 + die, sides)
        before = 0
        for other in range(count):
            lead = (face_at(position + 1 + other, sides) - face) * keep
            if lead > 0 or (lead == 0 and other < die):
                before += 1
        if before < abs(keep):
            total += face
    return total
