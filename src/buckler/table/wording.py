"""A fighter's figures in few words, as each system has them."""

from buckler.core.moves import NO_SAVE, Move, Outcome, Strike
from buckler.core.state import Fighter
from buckler.creatures.terms import ARMOR_CLASSES, SAVES
from buckler.dice import Dice, Pool
from buckler.systems.orc.defence import defence_bonus
from buckler.systems.orc.sheet import BLOCK, DODGE, PARRY
from buckler.systems.percentile.rules import DAMAGE_DIE, combat_penalty, combat_rating
from buckler.systems.weapon_class.rules import defensive_bonus
from buckler.table.sitting import Sitting


def _joined(*parts: object, by: str = " · ") -> str:
    return by.join(str(part) for part in parts if part)


def guard_of(sitting: Sitting, fighter: Fighter) -> str:
    """What stands between it and a blow."""
    ready = fighter.parry_reaction and not fighter.reacted
    return _joined(_defences(sitting, fighter), ready and f"Parry reaction {fighter.parry_reaction:+}")


def _defences(sitting: Sitting, fighter: Fighter) -> str:
    system, sheet, fight = sitting.rules.system_name, fighter.sheet, sitting.fight
    ac = f"AC {fighter.ac + fighter.ac_bonus}"
    if system == "weapon-class":
        return f"{ARMOR_CLASSES[sheet.armor].replace('none', 'no armor')} · defence {defensive_bonus(fight, fighter):+}"
    if system == "percentile":
        return f"CR {combat_rating(fight, fighter)} · CP {combat_penalty(fight, fighter)} · AC {sheet.column.ac}"
    if system != "orc":
        return ac
    defences = {"dodge": (DODGE, 1), "block": (BLOCK, sheet.blocks), "parry": (PARRY, sheet.parries)}
    rolls = [f"{name} {defence_bonus(fighter, number):+}" for name, (number, uses) in defences.items() if uses]
    return _joined(*([ac] if sheet.keeps_ac else rolls), sheet.natural.dice and f"hide {sheet.natural}")


def strike_text(sitting: Sitting, strike: Strike) -> str:
    system, weapon = sitting.rules.system_name, strike.weapon
    if system == "percentile":
        return "" if weapon.harmless else str(Dice((Pool(1, DAMAGE_DIE),), weapon.damage_mod))
    bonus = f"{weapon} {weapon.bonus:+}" if system == "weapon-class" else f"{strike.bonus:+}"
    return f"{bonus}, {strike.damage}"


def _outcome_text(outcome: Outcome) -> str:
    return _joined(
        outcome.hurts and outcome.damage,
        outcome.heals and f"heals {outcome.heal}",
        outcome.shields and f"{outcome.temp_hp} temporary hp",
        outcome.conditions and outcome.label,
        outcome.bonus_die and f"{'+' if outcome.bonus_die > 0 else '-'}d{abs(outcome.bonus_die)} on attacks and saves",
        outcome.ac_bonus and f"{outcome.ac_bonus:+} AC",
        outcome.burns and f"{outcome.each_turn} a turn",
        outcome.save != NO_SAVE and not outcome.shares_save and f"{SAVES[outcome.save].upper()} DC {outcome.dc}",
        by=", ",
    )


def move_text(sitting: Sitting, move: Move) -> str:
    strikes = dict.fromkeys(strike_text(sitting, strike) for strike in move.strikes)
    times = len(move.strikes) > 1 and f"{len(move.strikes)} attacks"
    return _joined(times, *(strikes if len(strikes) == 1 else ()), *map(_outcome_text, move.outcomes))
