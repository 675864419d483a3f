"""How many creatures an area catches, with no map to say. The rule is the same in every edition."""

from math import ceil

FEWEST_TARGETS = 2  # and so many for an area of no stated size
MOST_TARGETS = 10
FEET_A_TARGET = {"cone": 10, "line": 30, "cube": 5, "cloud": 5, "radius": 5}


def targets_in(shape: str, feet: int) -> int:
    return min(MOST_TARGETS, max(FEWEST_TARGETS, ceil(feet / FEET_A_TARGET[shape])))
