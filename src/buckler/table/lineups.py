"""The creatures of a side or of a kept encounter, as they would start a fight."""

from buckler.creatures import Creature
from buckler.dice import Dice
from buckler.fight.describe import status_of
from buckler.table.campaign import Campaign
from buckler.table.scene import Seat, SideName


def as_seated(campaign: Campaign, seat: Seat) -> Creature:
    """With the hit points that were rolled or ruled for it."""
    creature = campaign.cast.creature(seat.creature)
    hp = seat.state.changes.get("full_hp", creature.hp) if seat.state else creature.hp
    if hp == creature.hp and not seat.rolled_hp:
        return creature
    return creature.model_copy(update={"hp": hp, "hp_dice": Dice((), hp)})


def fit_to_fight(campaign: Campaign, side: SideName) -> list[Creature]:
    living = [seat for seat in campaign.scene.side(side) if status_of(campaign.live[seat.id]) != "dead"]
    return [as_seated(campaign, seat) for seat in living]


def kept_seats(campaign: Campaign, name: str) -> list[Seat]:
    """One kept by the first release has only its creatures."""
    return campaign.scene.kept_seats.get(name) or [
        Seat(id=0, name=campaign.cast.creature(key).name, side="foes", creature=key)
        for key in campaign.scene.kept.get(name, ())
    ]
