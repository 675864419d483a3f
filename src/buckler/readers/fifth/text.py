"""Pasted 5e text."""

from buckler.readers.reading import Reading


def read_blocks(text: str) -> Reading:
    return Reading()
