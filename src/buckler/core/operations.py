"""The operations that a feature's steps are made of.

In a `Step`, `to`, `a` and `b` number the event's registers, of which 0 always holds 0. Below, A is register `a`, B is
register `b` plus `n`, and the result goes to register `to`. `who` is one of the four fighters at hand.
"""

from dataclasses import dataclass

from buckler import limits
from buckler.core.driver import often

ME, OTHER, SOURCE, MEMBER = range(4)
REGISTERS = 48
DEEPEST = 12  # features set off by features
LARGEST = limits.DAMAGE * 1_000  # so that no product overflows
SAID = 4  # numbers in one sentence

(
    # Word `field` of a record or, if `n` is not 0, whether it has any of those bits.
    READ_EVENT,
    READ_FIGHTER,
    READ_FIGURE,
    READ_SIDE,  # here `n` means its foes' side
    READ_ATTACK,
    READ_BORNE,
    READ_ROUND,
    READ_COUNTER,  # the one whose key is B
    # Other questions.
    HAS_ALLY,  # whether another of who's side stands in the front rank, and is not overcome
    BEARS,  # whether `who` bears an effect of kind B
    LOOK_UP,  # key B in row A of `thing`
    # Of A and B.
    ADD,
    SUBTRACT,
    MULTIPLY,
    DIVIDE,
    REMAINDER,
    LEAST,
    MOST,
    LESS,
    MORE,
    EQUAL,
    # Go on from step `to`.
    JUMP_UNLESS,  # A
    JUMP_IF,  # A
    JUMP_IF_SILENT,
    NEXT_MEMBER,  # unless who's side (with `n`, its foes) has one in reach from place A on: MEMBER. A moves past it
    # Set word `field` to B.
    WRITE_EVENT,
    WRITE_FIGHTER,
    WRITE_BORNE,
    WRITE_COUNTER,  # the one whose key is B, to A
    # Of a side.
    COUNT_SIDE,  # those of who's side that have any of the flags B
    # `who` rolls for the purpose in `words`. If `field` is 1, a critical doubles the dice.
    ROLL,  # A dice of B sides
    ROLL_DICE,  # `thing`, whose mean is `n`
    SAY,  # `words`, with the numbers in the registers from `a` on
    # The rest may change the fight.
    CHOOSE,  # whether to, of the `question`. Tactics would if A
    CHOOSE_SLOT,  # the same, and spend a slot of level B or more, which is the result. It would gain `field`
    HAS_OPENING,  # whether `who` gives the source one of the conditions B
    READ_SLOTS,  # how many of level B `who` has used
    WRITE_SLOTS,  # make that A
    RESIST,  # `thing`, of DC B and damage A. Gives the percent that it takes, and then its margin and its die
    WARD,  # what resistances leave of A percent of B damage, of the kind of `thing`
    HARM,  # deal that, and the damage in register `field` with it. Gives the damage done
    ADD_PART,  # B to the blow, as `thing`
    READ_PART,  # what `thing` has done in this blow, or -1 if it is no part of it
    HEAL,  # B, cast at level A. With a kind of healing in `field`, the source's features may add to it
    GIVE_TEMP_HP,  # B
    INFLICT,  # `thing`, cast at level A, for B rounds. With `field`, not on one who has as much already
    END,  # the effects of kind B, or that give the conditions `field`. With A, only on a save
    END_EVERYWHERE,  # the source's effects of kind B, or with 0 those that it concentrates on
    DISPEL,  # end the spells on `who` that were cast at level B or lower
    PUT_OUT,  # with status B, or if that is 0 as if at 0 hit points
    ATTACK,  # with `thing`, or if `field` is set, with the attack under way, or if `n` is, ME's routine
    SWAP_ATTACK,  # make the attack under way with `thing`
) = range(52)
JUMPS = (JUMP_UNLESS, JUMP_IF, JUMP_IF_SILENT, NEXT_MEMBER)  # whose `to` is a step, not a register


@often
def arithmetic(op: int, a: int, b: int) -> int:
    """Division rounds down, and by 0 gives 0."""
    if op == ADD:
        return a + b
    if op == SUBTRACT:
        return a - b
    if op == LEAST:
        return min(a, b)
    if op == MOST:
        return max(a, b)
    if op == LESS:
        return int(a < b)
    if op == MORE:
        return int(a > b)
    if op == EQUAL:
        return int(a == b)
    if op == MULTIPLY:
        return within_bounds(within_bounds(a) * within_bounds(b))
    if b == 0:
        return 0
    return a // b if op == DIVIDE else a % b


@often
def within_bounds(number: int) -> int:
    return min(max(number, -LARGEST), LARGEST)


@dataclass(frozen=True, slots=True, eq=False)
class TableRow:
    keys: tuple[int, ...]  # rising
    values: tuple[int, ...]  # of a table of tables, the numbers of other rows
    by_name: bool  # if not, each value holds from its key up


@dataclass(frozen=True, slots=True, eq=False)
class Table:
    rows: tuple[TableRow, ...]  # the first is empty, for a key that is missing; the second is the outermost


def look_up(table: Table, number: int, key: int) -> int:
    row = table.rows[number]
    place, size = 0, len(row.keys)
    if not size:
        return 0
    while size > 1:  # to the last key that is no higher, with no branch to guess wrong
        place += (size >> 1) * (row.keys[place + (size >> 1)] <= key)
        size -= size >> 1
    return row.values[place] if row.keys[place] == key or (row.keys[place] < key and not row.by_name) else 0
