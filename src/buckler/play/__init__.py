"""The driver that runs the rules in plain Python, and tells what happens."""

from buckler.play.log import Entry, Log
from buckler.play.seeded import Narrator, Played, checked_seed, play_day

__all__ = ["Entry", "Log", "Narrator", "Played", "checked_seed", "play_day"]
