"""What the lab and the adviser need to know of O.R.C."""

from collections.abc import Iterator

from buckler.core.state import Fighter
from buckler.systems.orc.stats import stats_of
from buckler.systems.study import Keys, Study


def _options(fighter: Fighter, foe_attacks: int) -> Iterator[tuple[str, Keys]]:
    stats = stats_of(fighter)
    if stats.keeps_ac or not (stats.blocks or stats.parries):
        return
    tactics = {"best": "best bonus", "smart": "smart", "dodge": "only dodge"}
    tactics |= {"block": "block first"} if stats.blocks else {}
    tactics |= {"parry": "parry first"} if stats.parries else {}
    for tactic, name in tactics.items():
        yield name, {"orc.defence": tactic, "orc.give_up": "never"}
    if 0 < stats.parries < foe_attacks:
        for when, name in (("desperate", "when badly hurt"), ("always", "always")):
            yield f"give up attacks to parry, {name}", {"orc.defence": "best", "orc.give_up": when}


STUDY = Study(
    knobs=(
        "armor_percent=6..30/2", "natural_percent=2..30/2", "parry_percent=25..100/25", "parry_bonus=-8..0",
        "block_bonus=-8..0", "dodge_bonus=-8..0",
    ),
    choices={"orc.give_up": {"never": "keeping every attack", "always": "giving up attacks to parry"}},
    remedies={
        "armor is too strong": {"armor_percent": 10, "natural_percent": 5},
        "natural armor is too strong": {"natural_armor": "ac"},
        "armor can take the whole of a blow": {"absorb_percent": 20, "threshold_per_die": 0},
        "the free threshold is a cliff": {"threshold_per_die": 0},
        "a +1 suit's durability is multiplied by 1": {"magic_durability": "bonus plus one"},
        "a magic suit's dice add too little": {"magic_armor": "defence"},
        "a block is no better than a parry": {"block_bonus": 8},
        "defences succeed too often": {"parry_bonus": -8, "block_bonus": -8, "dodge_bonus": -8},
        "spells and breath pass armor by": {"saves_bypass_armor": False},
    },
    options=_options,
)  # fmt: skip
