"""The percentile system at the table."""

from buckler.core.actions import Attack
from buckler.core.flags import GONE
from buckler.core.state import Fight, Fighter
from buckler.dice import Dice, Pool
from buckler.systems.percentile.rules import DAMAGE_DIE, PARRY, STANCE, chart, combat_penalty, combat_rating
from buckler.systems.percentile.stats import ATTACK, DODGE, blow_of, rules_of, stats_of
from buckler.systems.presentation import Asked, Choice, Need, Offer, Presentation


def defences(fight: Fight, fighter: Fighter) -> str:
    penalty = combat_penalty(fight, fighter, False)
    return f"CR {combat_rating(fight, fighter)} · CP {penalty} · AC {stats_of(fighter).column.ac}"


def attack_text(attack: Attack) -> str:
    blow = blow_of(attack)
    return "" if blow.harmless else str(Dice((Pool(1, DAMAGE_DIE),), blow.damage_mod))


def marks(fight: Fight, fighter: Fighter) -> list[str]:
    def stuns(striker: Fighter) -> bool:
        return fighter in stats_of(striker).stunning or (striker.acting and fighter in stats_of(striker).stunned)

    return [f"stunned by {each}" for each in fight.listed if stuns(each) and not each.status & GONE]


def figures(fight: Fight, fighter: Fighter) -> dict[str, tuple[str, int]]:
    return {"parries": ("parries_left", rules_of(fight).parries * bool(stats_of(fighter).parry))}


def choices(fighter: Fighter) -> list[Choice]:
    """Both come up every round, so only a stance that matters is asked for."""
    stats = stats_of(fighter)
    return [
        Choice(STANCE, asked=stats.dex_bonus > 0, field="stance", together=True),
        Choice(PARRY, stats.allowed_parries, asked=False, field="parry", label="parry with"),
    ]


def offer(asked: Asked, option: int) -> Offer:
    bonus = stats_of(asked.who).dex_bonus * (asked.question == STANCE.name)
    return Offer({ATTACK: f"CR {bonus:+}", DODGE: f"CP {-bonus:+}"}.get(option, "") * bool(bonus))


PRESENTATION = Presentation(
    defences=defences,
    attack=attack_text,
    blow=lambda target, amount: chart(stats_of(target).column, amount),
    marks=marks,
    figures=figures,
    need=lambda sides, low: Need(f"{low}%", low / sides, is_face=False),
    choices=choices,
    offer=offer,
)
