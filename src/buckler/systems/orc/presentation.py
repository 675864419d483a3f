"""O.R.C. at the table."""

from buckler.core.state import Fight, Fighter
from buckler.systems.orc.defence import DEFENCE, NATURAL_TWENTY, defence_bonus, roll_defence
from buckler.systems.orc.stats import BLOCK, DODGE, NO_DEFENCE, PARRY, stats_of
from buckler.systems.presentation import Asked, Choice, Offer, Presentation, armor_class


def defences(fight: Fight, fighter: Fighter) -> str:
    stats = stats_of(fighter)
    uses = {DODGE: 1, BLOCK: stats.blocks, PARRY: stats.parries}
    rolls = [f"{DEFENCE.options[each]} {defence_bonus(fighter, each):+}" for each in uses if uses[each]]
    hide = [f"hide {stats.natural}"] * bool(stats.natural.dice)
    return " · ".join(([armor_class(fight, fighter)] if stats.keeps_ac else rolls) + hide)


def figures(fight: Fight, fighter: Fighter) -> dict[str, tuple[str, int]]:
    stats = stats_of(fighter)
    return (
        {} if stats.keeps_ac else {"parries": ("parries_left", stats.parries), "blocks": ("blocks_left", stats.blocks)}
    )


def _attack_in(asked: Asked) -> tuple[int, bool]:
    """Its total, and whether it is a natural 20."""
    twenty = asked.about > NATURAL_TWENTY // 2
    return asked.about - NATURAL_TWENTY * twenty, twenty


def facing(asked: Asked) -> str:
    total, twenty = _attack_in(asked)
    return "against a natural 20, which only another can stop" if twenty else f"against an attack of {total}"


def offer(asked: Asked, defence: int) -> Offer:
    total, twenty = _attack_in(asked)
    return Offer(
        "" if defence == NO_DEFENCE else f"{defence_bonus(asked.who, defence):+}",
        lambda: roll_defence(asked.fight, asked.other, asked.who, defence, total, twenty),
        last=defence == NO_DEFENCE,
    )


def waits(fighter: Fighter, waiting: bool) -> None:
    """One who delays has not yet acted, and so may still give up attacks."""
    stats_of(fighter).acted = not waiting


PRESENTATION = Presentation(
    defences=defences,
    armor=lambda fighter: str(stats_of(fighter).worn) * bool(stats_of(fighter).worn.dice),
    figures=figures,
    need=None,
    choices=lambda fighter: [Choice(DEFENCE)],
    offer=offer,
    facing=facing,
    waits=waits,
)
