"""What the classes of 3.5 and B/X have beyond 5e's. Each table's keys are levels."""

from collections.abc import Sequence
from typing import Any, Literal

from pydantic import Field

from buckler.creatures.model import DamageReduction
from buckler.creatures.terms import DamageType, Save
from buckler.library.progression import Ability, CharacterClass, Choice, Gain, Grip, Names, Options
from buckler.schema import Record

FEAT = "feat"
Item = Literal["masterwork", "weapon", "armor", "shield", "ring", "amulet", "cloak", "best score", "second score"]


class OlderGain(Gain):
    """A feature, a feat or a race. One that is listed here is a trait only if its edition's own rulebook has it."""

    needs: Names = ()  # other feats
    least_base_attack: int = 0
    least_scores: dict[Ability, int] = Field({})
    only_class: str = ""
    grants: dict[int, Names] = Field({})  # further features
    extra_feat: bool = False  # without it, a character has not its class's first pick of feat
    hp: int = 0
    initiative: int = 0
    save_bonus: dict[Save, int] = Field({})
    saves_by: Ability | None = None  # added to them all
    spell_dc: int = 0
    spends_slot: int = 0  # a spell that is cast before the day's first fight
    unarmored_at: dict[int, int] = Field({})
    two_weapon_ac: int = 0
    reduction: dict[int, DamageReduction] = Field({})
    spell_resistance: int = 0  # and its level
    to_hit: int = 0  # this, `damage` and `threat_times` are for its first weapon
    threat_times: int = 1
    finesse: bool = False
    off_hand_attacks: int = 0  # past the first
    two_weapon_relief: tuple[int, int] = (0, 0)
    fist_dice: dict[int, str] = Field({})
    fist_qualities: dict[int, Names] = Field({})


class Weapon(Record):
    dice: str
    damage_type: DamageType | None = None  # left out: by its name
    threat: int = 1  # faces
    times: int = 2
    ranged: bool = False
    strength: bool = True  # whether STR counts in its damage
    slow: bool = False  # one shot a turn


class OlderClass(CharacterClass):
    subclass: str = ""
    saves: tuple[Save, ...] = ()  # type: ignore[assignment]  # the good ones
    improves: tuple[int, ...] = ()  # one point each
    race: bool = False  # its name is its race's, and a gain's
    hp_past_dice: int = 0  # a level
    extra_slots: int = 0  # of each level
    caster_percent: int = 100  # of its level
    archer: bool = False  # it stands in the back rank only with a missile in hand
    repairs: bool = False
    gear: dict[Item, dict[int, int]] = Field({})  # in place of its edition's
    numbers: dict[str, tuple[int, ...]] = Field({})  # that follow each pick of a kind of choice


class OlderOptions(Options):
    weapons: dict[str, Weapon]
    small_dice: dict[str, str] = Field({})
    shield: int
    gear: dict[Item, dict[int, int]]
    most_hit_dice: int = 100
    swing_every: int = 0  # points of base attack, and the penalty on each further attack
    two_weapons: dict[Literal["light", "heavy"], tuple[int, int]] = Field({})  # penalties, by the second weapon
    strength_percent: dict[Literal["two hands", "off hand"], int] = Field({})
    save_scores: dict[Save, Ability] = Field({})  # left out: its edition's table of numbers to roll
    bonus_slots: bool = False  # for a high score
    usual_feats: dict[Grip, Names] = Field({})  # before its class's
    gains: dict[str, OlderGain]  # type: ignore[assignment]
    species: dict[str, OlderGain]  # type: ignore[assignment]
    feats: Names = ()
    finesse: Names = ()
    light: Names = ()
    loading: Names = ()
    thrown: Names = ()
    like_fists: int = 0
    versatile: dict[str, int] = Field({})
    beasts: tuple[dict[str, Any], ...] = ()

    @property
    def weapon_kinds(self) -> tuple[str, ...]:
        return tuple(self.weapons)


def read_class(given: dict[str, Any], name: str, feats: Sequence[str]) -> OlderClass:
    """It may choose any of the feats, after its own usual ones."""
    table = OlderClass.read(given, name)
    if own := table.choices.get(FEAT):
        table.choices[FEAT] = Choice(at=own.at, among=(*dict.fromkeys([*own.among, *feats]),))
    return table
