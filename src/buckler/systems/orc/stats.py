"""The records that O.R.C.'s rules read."""

from dataclasses import dataclass

from buckler.core.actions import Attack
from buckler.core.driver import often
from buckler.core.fields import Constant, Scratch
from buckler.core.state import Fight, Fighter

NO_DEFENCE, DODGE, BLOCK, PARRY, GIVE_UP = range(5)
BEST, SMART, ONLY_DODGE, PREFER_BLOCK, PREFER_PARRY = range(5)
NEVER, DESPERATE, ALWAYS = range(3)


@dataclass(frozen=True, slots=True)
class OrcRules:
    natural_one_misses: bool
    parry_missiles: bool
    no_parry: int
    no_block: int
    no_dodge: int
    repair_die: int
    absorb_percent: int
    saves_bypass_armor: bool


@dataclass(frozen=True, slots=True)
class Rating:
    """An Armor Rating."""

    dice: int
    sides: int
    threshold: int

    def __str__(self) -> str:
        return f"{self.dice}d{self.sides}"


@dataclass(slots=True, eq=False, kw_only=True)
class OrcStats:
    keeps_ac: Constant[bool]
    shield: Constant[int]  # its part of that AC
    touch: Constant[int]  # and the part that a touch passes by
    dodge: Constant[int]
    block: Constant[int]
    parry: Constant[int]
    blocks: Constant[int]
    parries: Constant[int]
    blocks_left: int = 0
    parries_left: int = 0
    acted: bool = False
    swings: int = 0  # attacks made since its turn began
    sway: Scratch[int] = 0  # while a defence is chosen: about what effects on its attacks would add to a parry
    tactic: Constant[int]
    give_up: Constant[int]
    worn: Constant[Rating]
    natural: Constant[Rating]
    repair_dc: Constant[int]
    repair_ranks: Constant[int]
    repair_bonus: Constant[int]


@dataclass(frozen=True, slots=True)
class Heft:
    mean: int  # of a blow, in hundredths of a hit point; for tactics only


def heft_of(attack: Attack) -> Heft:
    heft: Heft = attack.weapon
    return heft


@often
def stats_of(fighter: Fighter) -> OrcStats:
    stats: OrcStats = fighter.stats
    return stats


@often
def rules_of(fight: Fight) -> OrcRules:
    rules: OrcRules = fight.rules
    return rules
