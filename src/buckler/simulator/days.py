"""What the compiled rules are entered by."""

from buckler.core.driver import common
from buckler.fight.day import Day, run_day
from buckler.simulator.layout import LINE


def copy_line(to: int, source: int) -> None:
    """A `LINE` of bytes, by address. Only compiled rules have addresses."""
    raise NotImplementedError


@common
def run_days(day: Day, block: int, fresh: int, size: int, seed: int, first: int, count: int) -> None:
    for number in range(first, first + count):
        for at in range(0, size, LINE):
            copy_line(block + at, fresh + at)
        run_day(day, seed, number)
