"""The percentile post's tables and rulings."""

from typing import Annotated, Literal

from pydantic import AfterValidator, BeforeValidator, Field

from buckler.core.settings import Conditions, Ruling, Settings
from buckler.schema import NUMBER, Bonus, Count, Record, one_of
from buckler.words import folded

Ac = Annotated[int, Field(ge=0, le=100), NUMBER]
Percent = Annotated[int, Field(ge=0, le=100), NUMBER]
Label = Annotated[str, BeforeValidator(lambda name: folded(str(name)))]
Damage = Annotated[int, Field(ge=-100_000, le=100_000), NUMBER]


def _whole(chart: dict[int, dict[int, int]]) -> dict[int, dict[int, int]]:
    if chart:
        columns = {ac for row in chart.values() for ac in row}
        for total in range(min(chart), max(chart) + 1):
            if not chart.get(total):
                raise ValueError(f"there is no row for a total of {total}. Add one.")
            if missing := columns - chart[total].keys():
                raise ValueError(f"the row for {total} has nothing under AC {min(missing)}. Fill it in.")
    return chart


Chart = Annotated[dict[Bonus, dict[Ac, Damage]], AfterValidator(_whole)]  # by total, then AC


class Shield(Record):
    ac: Ac
    weight: Count  # added to Combat Penalty
    rating: Bonus  # added to the bearer's Combat Rating, to parry


class Piece(Record):
    pounds: Count
    protection: Count  # in hundredths of a point of AC


def _shields() -> dict[str, Shield]:
    figures = {
        "buckler": (6, 3, 0), "small wooden": (6, 4, 5), "small steel": (4, 6, 5), "medium wooden": (6, 7, 10),
        "medium steel": (4, 10, 10), "large wooden": (5, 14, 15), "large steel": (3, 20, 15),
    }  # fmt: skip
    return {name: Shield(ac=ac, weight=weight, rating=rating) for name, (ac, weight, rating) in figures.items()}


def _pieces() -> dict[str, Piece]:
    suits, shares = (
        {"leather": (15, 2), "chain": (40, 4), "plate": (50, 6)},
        {"head": 10, "torso": 50, "arms": 15, "legs": 25},
    )
    return {
        f"{material} {part}": Piece(pounds=round(pounds * share / 100), protection=bonus * share)
        for material, (pounds, bonus) in suits.items()
        for part, share in shares.items()
    }


class PercentileSettings(Settings):
    combat_rating: Annotated[
        Literal["maximum", "current"],
        one_of(["maximum", "current"], {"max": "maximum"}),
        Ruling("post", "Which hit points are the Combat Rating: maximum, as its examples assume, or current."),
    ] = "maximum"
    base_chance: Annotated[Bonus, Ruling("post", "Added to every chance to hit.")] = 0
    most_chance: Annotated[Percent, Ruling("ours", "No chance to hit is higher.")] = 100
    parry_rating_percent: Annotated[
        Percent, Ruling("post", "The share of one's Combat Rating that goes into a parry, rounded down.")
    ] = 100
    protection_percent: Annotated[
        Percent, Ruling("ours", "The share of a suit's and a hide's bonus that comes off AC, to the nearest.")
    ] = 100
    damage_chart: Annotated[
        Chart, Ruling("ours", "Damage by total and AC. The post's is lost; empty means AC x (2 x total + 11) // 20.")
    ] = Field(default_factory=dict)
    shield_chart: Annotated[
        Chart, Ruling("ours", "The total left after a shield, by its AC. Lost too; empty means the damage chart - 10.")
    ] = Field(default_factory=dict)
    shields: Annotated[dict[Label, Shield], Ruling("ours", "Shields. Only medium steel is from the post.")] = Field(
        default_factory=_shields
    )
    pieces: Annotated[dict[Label, Piece], Ruling("ours", "Piecemeal armor.")] = Field(default_factory=_pieces)
    allowance_per_str: Annotated[Count, Ruling("ours", "Pounds carried free for each point of STR.")] = 2
    limit_per_str: Annotated[Count, Ruling("ours", "The carrying limit, in pounds for each point of STR.")] = 15
    points_per_modifier: Annotated[Count, Ruling("follow-up", "Percent for each point of DEX or other d20 bonus.")] = 5
    stance: Annotated[
        Literal["usual", "none", "attack", "dodge"],
        one_of(["usual", "none", "attack", "dodge"]),
        Ruling("ours", "For a creature with none: usual dodges if it has the Combat Penalty to shed, else attacks."),
    ] = "usual"
    shield_hand_penalty: Annotated[Count, Ruling("post", "Off the weapon hand while a shield parries.")] = 10
    unskilled_shield_penalty: Annotated[Count, Ruling("ours", "The same, without shield proficiency.")] = 20
    parries: Annotated[Count, Ruling("ours", "The attacks that a shield or weapon parry covers each round.")] = 1
    stun_roll: Annotated[Count, Ruling("post", "A hit stuns when its damage die shows this or more.")] = 7
    stun_bonus: Annotated[Bonus, Ruling("post", "The striker's bonus against the stunned on its next turn.")] = 20
    advantage: Annotated[Count, Ruling("ours", "Percent gained with advantage, and lost with disadvantage.")] = 20
    no_guard: Annotated[Conditions, Ruling("ours", "Conditions that allow no dodge and no parry.")] = (
        "paralysed", "asleep", "stunned", "surprised", "restrained", "incapacitated",
    )  # fmt: skip
    helpless_penalty: Annotated[Count, Ruling("ours", "Added to the Combat Penalty of the paralysed or asleep.")] = 50
