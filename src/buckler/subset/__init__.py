"""Checking that rules keep to the part of Python that compiles, and that every driver runs alike.

It reads their source and annotations, and compiles nothing. A fault is one line: the file, the line and what to write.
"""

from buckler.subset.guards import Vetted, vetted
from buckler.subset.systems import check_system

__all__ = ["Vetted", "check_system", "vetted"]
