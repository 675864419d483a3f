"""Creatures from any file, upload or paste, with nothing naming the format."""

from buckler.readers.formats import load, read_bytes, read_file, read_paste
from buckler.readers.reading import Reading, Refusal

__all__ = ["Reading", "Refusal", "load", "read_bytes", "read_file", "read_paste"]
