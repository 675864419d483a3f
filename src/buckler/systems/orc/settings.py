"""O.R.C.'s tables and rulings."""

from typing import Annotated, Literal

from pydantic import Field

from buckler.core.settings import Conditions, Ruling, Settings
from buckler.creatures.gear import SUITS
from buckler.schema import NUMBER, Bonus, Count, Points, Record, one_of
from buckler.systems.orc.overrules import Defence, GiveUp

Sides = Annotated[int, Field(ge=1, le=100), NUMBER]
Percent = Annotated[int, Field(ge=0, le=10_000), NUMBER]


class Suit(Record):
    old_ac: Count
    dice: Annotated[int, Field(ge=0, le=100), NUMBER]
    sides: Sides
    durability: Points


_SUITS = {
    "padded": (1, 1, 6, 24),
    "leather": (2, 2, 6, 48),
    "studded leather": (3, 3, 6, 72),
    "chain shirt": (4, 4, 6, 96),
    "hide": (3, 3, 8, 96),
    "scale mail": (4, 4, 8, 128),
    "chain mail": (5, 5, 8, 160),
    "breastplate": (5, 5, 8, 160),
    "ring mail": (4, 4, 10, 160),
    "splint mail": (6, 6, 10, 240),
    "banded mail": (6, 6, 10, 240),
    "half plate": (7, 7, 10, 280),
    "full plate": (8, 8, 10, 320),
}


def _suits() -> dict[str, Suit]:
    return {name: Suit(old_ac=ac, dice=n, sides=sides, durability=d) for name, (ac, n, sides, d) in _SUITS.items()}


class OrcSettings(Settings):
    suits: Annotated[
        dict[Annotated[str, one_of(SUITS)], Suit],
        Ruling("post", "Each suit's Armor Rating dice and Durability Rating. Ring mail is ours."),
    ] = Field(default_factory=_suits)
    threshold_per_die: Annotated[Count, Ruling("post", "A blow up to this much a die is absorbed free.")] = 2
    armor_percent: Annotated[
        Percent, Ruling("post", "Scales what a suit absorbs: it rolls the dice nearest to this share of its own.")
    ] = 100
    absorb_percent: Annotated[
        int, Field(ge=0, le=100), NUMBER, Ruling("post", "The most of a blow that armor's dice absorb, rounded down.")
    ] = 100
    saves_bypass_armor: Annotated[bool, Ruling("ours", "Whether damage that comes with a save passes armor by.")] = True
    magic_armor: Annotated[
        Literal["dice", "defence"],
        one_of(["dice", "defence"], {"defense": "defence"}),
        Ruling("post", "What a magic suit's bonus adds to: its dice, or every defence."),
    ] = "dice"
    durability_percent: Annotated[Percent, Ruling("post", "Scales every suit's durability.")] = 100
    magic_durability: Annotated[
        Literal["bonus", "bonus plus one"],
        one_of(["bonus", "bonus plus one"]),
        Ruling("post", "What multiplies a magic suit's durability: bonus, or bonus plus one."),
    ] = "bonus"
    natural_armor: Annotated[
        Literal["dice", "ac"],
        one_of(["dice", "ac"]),
        Ruling("follow-up", "dice (a die a point, which never wear) or ac (a monster keeps its ordinary AC)."),
    ] = "dice"
    natural_percent: Annotated[Percent, Ruling("follow-up", "The same as armor_percent, for natural armor.")] = 100
    natural_die: Annotated[
        dict[Count, Sides], Field(min_length=1), Ruling("ours", "Natural armor's die, from each bonus up.")
    ] = Field(default_factory=lambda: {1: 6, 3: 8, 6: 10})
    parry_bonus: Annotated[Bonus, Ruling("post", "Added to every parry.")] = 0
    parry_percent: Annotated[Percent, Ruling("post", "The share of the attack bonus in a parry, rounded down.")] = 100
    block_bonus: Annotated[Bonus, Ruling("post", "Added to every block.")] = 0
    dodge_bonus: Annotated[Bonus, Ruling("post", "Added to every dodge.")] = 0
    parry_missiles: Annotated[bool, Ruling("ours", "Whether missiles and spells can be parried.")] = False
    natural_one_misses: Annotated[bool, Ruling("ours", "A natural 1 misses, and spends no defence.")] = True
    no_defence: Annotated[Conditions, Ruling("ours", "Conditions that allow no defence.")] = (
        "paralysed", "asleep", "stunned", "surprised",
    )  # fmt: skip
    no_parry: Annotated[Conditions, Ruling("ours", "Conditions that allow no parry.")] = ("blinded", "incapacitated")
    no_block: Annotated[Conditions, Ruling("ours", "Conditions that allow no block.")] = ("incapacitated",)
    no_dodge: Annotated[Conditions, Ruling("ours", "Conditions that allow no dodge.")] = ("restrained",)
    defence: Annotated[
        Defence,
        Ruling("ours", "best (the highest bonus), smart (saves uses for when they help), dodge, block or parry."),
    ] = "best"
    give_up: Annotated[
        GiveUp, Ruling("ours", "When an attack is given up to parry: never, desperate (at a third of hp) or always.")
    ] = "never"
    repair_dc: Annotated[Count, Ruling("follow-up", "The Craft check is against this + the suit's old AC.")] = 10
    repair_die: Annotated[Sides, Ruling("follow-up", "A repair restores one of these for each rank.")] = 8
