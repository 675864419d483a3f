import pytest
from scripted import Scripted

from buckler.rulesets import SYSTEM_NAMES

# The rolls by which each system lands an ordinary blow on an unarmored target, and misses one.
HITS = {"orc": ["attack 1d20 15", "defence 1d20 1"], "percentile": ["attack 1d100 1"]}
MISSES = {"percentile": ["attack 1d100 100"]}
# With a chart that gives back its total, a d10 weapon does the same damage under all of them.
SETTINGS = {"percentile": {"damage_chart": {0: {9: 0}, 1: {9: 1}}}, "weapon-class": {"naturals": True}}


class Under:
    """One system, for a mechanic that should work alike under all."""

    def __init__(self, name):
        self.name = name
        self.miss = MISSES.get(name, ["attack 1d20 1"])

    def __call__(self, first, second, **settings):
        return Scripted(first, second, self.name, **SETTINGS.get(self.name, {}), **settings)

    def hit(self, die, *extras):
        return [*HITS.get(self.name, ["attack 1d20 15"]), *extras, f"damage 1d10 {die}"]


@pytest.fixture(params=SYSTEM_NAMES)
def under(request):
    return Under(request.param)
