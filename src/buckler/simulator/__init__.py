"""The driver that runs the rules compiled, many times over. LLVM is loaded only when a run starts."""

from buckler.simulator.results import CreatureResult, DayResult, Simulation
from buckler.simulator.runs import FIGHTS, Progress, simulate_day, simulate_fight

__all__ = ["FIGHTS", "CreatureResult", "DayResult", "Progress", "Simulation", "simulate_day", "simulate_fight"]
