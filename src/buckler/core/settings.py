"""The settings that every system has, and the way that any setting says whose ruling it is."""

from dataclasses import dataclass
from typing import Annotated, Literal

from pydantic import BeforeValidator, Field

from buckler import limits
from buckler.creatures.terms import Condition
from buckler.schema import COMMAS, NUMBER, Bonus, Record, one_of
from buckler.words import folded

Origin = Literal["post", "follow-up", "ours", "base game", "house rule"]


@dataclass(frozen=True)
class Ruling:
    """A rule and whose it is. As an annotation, it documents a setting."""

    origin: Origin
    text: str


def _none_is_empty(value: object) -> object:
    return () if isinstance(value, str) and folded(value) == "none" else value


Conditions = Annotated[tuple[Condition, ...], COMMAS, BeforeValidator(_none_is_empty)]

InitiativeName = Literal["rolled", "side", "listed"]
TargetingName = Literal["usual", "random", "weakest", "dangerous", "focus"]
HealingName = Literal["never", "fallen", "hurt"]
SpendingName = Literal["freely", "sensibly", "sparingly", "never"]
HitPointsName = Literal["fixed", "rolled"]
SurprisedName = Literal["none", "first", "second"]
Targeting = Annotated[TargetingName, one_of(TargetingName, {"most dangerous": "dangerous", "focus fire": "focus"})]
Healing = Annotated[HealingName, one_of(HealingName)]
Spending = Annotated[SpendingName, one_of(SpendingName)]


class Settings(Record):
    """A system adds its own by subclassing."""

    initiative: Annotated[
        InitiativeName,
        one_of(InitiativeName),
        Ruling("ours", "rolled (the edition's own), side (a toss each round) or listed (the order given)."),
    ] = "rolled"
    max_rounds: Annotated[
        int, Field(ge=1, le=limits.ROUNDS), NUMBER, Ruling("ours", "A fight still open after this is a stalemate.")
    ] = 200
    hit_points: Annotated[
        HitPointsName, one_of(HitPointsName), Ruling("ours", "fixed, or rolled afresh for monsters in each fight.")
    ] = "fixed"
    morale: Annotated[bool, Ruling("base game", "Creatures with a morale score may flee.")] = True
    surprised: Annotated[
        SurprisedName, one_of(SurprisedName), Ruling("base game", "The side that loses its first turn, if any.")
    ] = "none"
    edge_bonus: Annotated[
        Bonus, Ruling("ours", "What 3.5 and old-school add to a d20 where 5e would have advantage.")
    ] = 2
    targeting: Annotated[
        Targeting,
        Ruling("ours", "random, weakest, dangerous, focus, or usual: focus for characters, random for monsters."),
    ] = "usual"
    healing: Annotated[
        Healing, Ruling("ours", "Whom healers tend: never, fallen, or hurt (also those down to half).")
    ] = "hurt"
    spending: Annotated[Spending, Ruling("ours", "How spell slots go: freely, sensibly, sparingly or never.")] = (
        "sensibly"
    )
    first_targeting: Annotated[Targeting | None, Ruling("ours", "targeting, for the first side alone.")] = None
    first_healing: Annotated[Healing | None, Ruling("ours", "healing, for the first side alone.")] = None
    first_spending: Annotated[Spending | None, Ruling("ours", "spending, for the first side alone.")] = None
    second_targeting: Annotated[Targeting | None, Ruling("ours", "targeting, for the second side alone.")] = None
    second_healing: Annotated[Healing | None, Ruling("ours", "healing, for the second side alone.")] = None
    second_spending: Annotated[Spending | None, Ruling("ours", "spending, for the second side alone.")] = None
