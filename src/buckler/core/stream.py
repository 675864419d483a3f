"""Seeded dice: SplitMix64, the same in plain Python and compiled, so any simulated fight can be replayed."""

from buckler.core.driver import often
from buckler.core.state import Fight

# Compiled, these wrap to signed 64 bits: `& WORD` then costs nothing, and masks make shifts unsigned.
WORD = 2**64 - 1
GOLDEN = 0x9E3779B97F4A7C15
FIRST_MIX = 0xBF58476D1CE4E5B9
SECOND_MIX = 0x94D049BB133111EB
LOW_32, LOW_33, LOW_34, LOW_37, LOW_62 = ((1 << bits) - 1 for bits in (32, 33, 34, 37, 62))


def scrambled(position: int) -> int:
    bits = position * GOLDEN & WORD
    bits = (bits ^ (bits >> 30 & LOW_34)) * FIRST_MIX & WORD
    bits = (bits ^ (bits >> 27 & LOW_37)) * SECOND_MIX & WORD
    return bits ^ (bits >> 31 & LOW_33)


def start_of(seed: int, number: int) -> int:
    """Where the dice of one numbered fight begin. No fight depends on another, nor so on threads."""
    return scrambled((scrambled(seed) & LOW_62) + number) & LOW_62


def face_at(position: int, sides: int) -> int:
    return ((scrambled(position) >> 32 & LOW_32) * sides >> 32) + 1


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
