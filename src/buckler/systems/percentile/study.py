"""What the lab and the adviser need to know of the percentile system."""

from collections.abc import Iterator

from buckler.core.state import Fighter
from buckler.creatures.derived import can_parry
from buckler.systems.percentile.rules import PARRY
from buckler.systems.percentile.stats import SHIELD, stats_of
from buckler.systems.study import Keys, Study

POST_SHIELD = "medium steel"
_PARRY_BY_STYLE = {"shield": "shield", "free hand": "none", "two-handed": "none", "second weapon": "second weapon"}


def _options(fighter: Fighter, foe_attacks: int) -> Iterator[tuple[str, Keys]]:
    stats = stats_of(fighter)
    parries = {
        "" if name == "none" else f"{name} parry": {"percentile.parry": name}
        for number, name in enumerate(PARRY.options)
        if stats.allowed_parries >> number & 1
    }
    if not stats.allowed_parries >> SHIELD & 1 and can_parry(fighter.creature)[0]:
        parries["take up a shield"] = {"percentile.parry": "shield", "percentile.shield": POST_SHIELD}
    for parry, keys in parries.items():
        for stance in ("none", "attack", "dodge") if stats.dex_bonus else ("none",):
            if (stance, keys["percentile.parry"]) != ("attack", "primary weapon"):
                name = " and ".join(filter(None, (parry, "" if stance == "none" else stance)))
                yield name or "none", {"percentile.stance": stance, **keys}


STUDY = Study(
    knobs=(
        "allowance_per_str=0..4", "points_per_modifier=0..15", "parries=0..2", "shield_hand_penalty=0..30/5",
        "stun_bonus=0..40/10", "combat_rating=maximum,current",
    ),
    choices={"percentile.stance": {"attack": "the attack stance", "dodge": "the dodge stance"}},
    remedies={
        "heavy armor stops too much": {"protection_percent": 50},
        "a parry cancels an equal's whole attack": {"parry_rating_percent": 0},
        "creatures with few hit points rarely hit": {"base_chance": 40},
        "the chance to hit has no cap": {"most_chance": 95},
        "a shield costs its bearer too much": {"shield_hand_penalty": 0},
    },
    styles={style: {"percentile.parry": parry} for style, parry in _PARRY_BY_STYLE.items()},
    options=_options,
    by_averages=True,
)  # fmt: skip
