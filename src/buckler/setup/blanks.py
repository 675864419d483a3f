"""What stands in a record until there is something to put there, since compiled rules have no None."""

from buckler.core.actions import NOTHING, Attack, Effect, Lasting, Powers, Written
from buckler.core.fields import Room
from buckler.core.operations import DEEPEST, MEMBER, REGISTERS
from buckler.core.state import Event
from buckler.creatures import Operation
from buckler.dice import Dice
from buckler.features.names import ATTACK_FIGURES
from buckler.fight.features import PARTS

NO_ATTACK = Attack(
    "", bonus=0, damage=Dice(), odd_dice=True, count=0, sides=0, modifier=0, least=0, harm=0, ranged=False, spell=False,
    crit_range=20, crit_multiplier=2, needs=0, listens=0, features=(), figures=(0,) * len(ATTACK_FIGURES),
    weapon=NOTHING,
)  # fmt: skip
NO_LASTING = Lasting(
    "", label="", key=0, kind=0, timed=False, told=False, conditions=0, powers=Powers(), ac_bonus=0, form=0,
    escape=Effect(""), until=0, held=False, personal=False, concentration=False,
    written=Written(Operation.model_construct()),
)  # fmt: skip


def blank_events() -> Event:
    """One for each depth of features, and a few over for the rules that the deepest call."""
    inner = None
    for depth in range(DEEPEST + 2, -1, -1):
        event = Event(
            attack=NO_ATTACK,
            parts=Room(PARTS),
            part_effects=[NO_LASTING.escape] * PARTS,
            registers=[0] * REGISTERS,
            at_hand=[0] * (MEMBER + 1),  # type: ignore[list-item]
            depth=depth,
        )
        event.inner, inner = inner or event, event
    return event
