"""A creature under O.R.C."""

from functools import lru_cache
from typing import get_args

from buckler.core.flags import condition_bits
from buckler.creatures import Attack, Creature
from buckler.creatures.derived import armor_parts, attack_bonus, attacks_of, can_parry, is_missile, routine
from buckler.creatures.old_school import at_level
from buckler.systems.orc.overrules import DefenceName, GiveUpName, OrcOverrules
from buckler.systems.orc.settings import OrcSettings
from buckler.systems.orc.stats import Heft, OrcRules, OrcStats, Rating
from buckler.systems.system import Line

NO_RATING = Rating(0, 0, 0)


def rules(settings: OrcSettings) -> OrcRules:
    defenceless = condition_bits("down", *settings.no_defence)
    return OrcRules(
        natural_one_misses=settings.natural_one_misses,
        parry_missiles=settings.parry_missiles,
        no_parry=defenceless | condition_bits(*settings.no_parry),
        no_block=defenceless | condition_bits(*settings.no_block),
        no_dodge=defenceless | condition_bits(*settings.no_dodge),
        repair_die=settings.repair_die,
        absorb_percent=settings.absorb_percent,
        saves_bypass_armor=settings.saves_bypass_armor,
    )


def keeps_ac(creature: Creature, settings: OrcSettings) -> bool:
    """The setting is for monsters: an amulet must not cost a character its defences and its suit."""
    ruled = OrcOverrules.of(creature).natural_armor or (not creature.is_character and settings.natural_armor)
    return ruled == "ac" and armor_parts(creature).natural > 0


def _hide_as_ac(creature: Creature, settings: OrcSettings) -> int:
    ruled = OrcOverrules.of(creature).natural_armor or settings.natural_armor
    return armor_parts(creature).natural if ruled == "ac" else 0


@lru_cache(maxsize=1024)
def _nearest_dice(mean: float) -> tuple[int, int]:
    """The ordinary dice whose average is nearest, and of those the fewest."""
    single = [(1, sides) for sides in (2, 3, 4, 6, 8, 10, 12)]
    several = [(max(2, round(2 * mean / (sides + 1))), sides) for sides in (6, 8, 10)]
    return min(single + several, key=lambda dice: (abs(dice[0] * (dice[1] + 1) / 2 - mean), dice))


def _rating(dice: int, sides: int, percent: int, settings: OrcSettings) -> Rating:
    if percent != 100:
        dice, sides = _nearest_dice(dice * (sides + 1) * percent / 200) if dice and percent else (0, 0)
    return Rating(dice, sides, dice * settings.threshold_per_die) if dice else NO_RATING


def suit_rating(name: str, magic: int, settings: OrcSettings) -> Rating:
    suit = settings.suits[name]
    return _rating(suit.dice + magic * (settings.magic_armor == "dice"), suit.sides, settings.armor_percent, settings)


def worn_rating(creature: Creature, settings: OrcSettings) -> Rating:
    worn = creature.worn
    if worn is None or keeps_ac(creature, settings):
        return NO_RATING
    return suit_rating(worn.suit.name, worn.magic, settings)


def natural_rating(creature: Creature, settings: OrcSettings) -> Rating:
    bonus = armor_parts(creature).natural - _hide_as_ac(creature, settings)
    return _rating(bonus, at_level(settings.natural_die, bonus), settings.natural_percent, settings)


def durability(creature: Creature, settings: OrcSettings) -> int:
    worn = creature.worn
    if worn is None or not worn_rating(creature, settings).dice:
        return 0
    times = max(1, worn.magic + (settings.magic_durability == "bonus plus one"))
    return settings.suits[worn.suit.name].durability * times * settings.durability_percent // 100


def _weapon_bonus(creature: Creature) -> int:
    attacks = attacks_of(creature)
    melee = [attack for attack in attacks if not (is_missile(attack) or attack.spell)]
    return max((attack_bonus(creature, attack) for attack in melee or attacks), default=0)


def parry_from(attack_bonus: int, settings: OrcSettings) -> int:
    return attack_bonus * settings.parry_percent // 100 + settings.parry_bonus


def _magic_defence(creature: Creature, settings: OrcSettings) -> int:
    return creature.worn.magic if creature.worn and settings.magic_armor == "defence" else 0


def stats_for(creature: Creature, settings: OrcSettings) -> OrcStats:
    parts = armor_parts(creature)
    other = parts.other + _hide_as_ac(creature, settings) + creature.cover + _magic_defence(creature, settings)
    dex, worn, own = creature.modifier(creature.dexterity), creature.worn, OrcOverrules.of(creature)
    parry = parry_from(_weapon_bonus(creature), settings) + other
    return OrcStats(
        keeps_ac=keeps_ac(creature, settings),
        shield=creature.shield,
        touch=parts.passed_by_touch,
        dodge=dex + other + settings.dodge_bonus,
        block=creature.modifier(creature.strength) + creature.shield + other + settings.block_bonus,
        parry=parry if own.parry_bonus is None else own.parry_bonus,
        blocks=max(1, dex) if creature.shield else 0,
        parries=max(1, len(routine(creature))) if can_parry(creature)[0] else 0,
        tactic=get_args(DefenceName).index(own.defence or settings.defence),
        give_up=get_args(GiveUpName).index(own.give_up or settings.give_up),
        worn=worn_rating(creature, settings),
        natural=natural_rating(creature, settings),
        repair_ranks=creature.repair_ranks,
        repair_bonus=creature.repair_ranks + creature.modifier(creature.intelligence),
        repair_dc=settings.repair_dc + (settings.suits[worn.suit.name].old_ac if worn else 0),
    )


def weapon(creature: Creature, attack: Attack, settings: OrcSettings) -> Heft:
    extras = sum(rider.damage.mean for rider in attack.riders if rider.damage and rider.when == "always")
    return Heft(max(1, round(100 * (attack.damage.mean + extras))))


def share_of_blow(settings: OrcSettings) -> str:
    return f"{'half' if settings.absorb_percent == 50 else f'{settings.absorb_percent}% of'} the blow"


def limits_of(rating: Rating, settings: OrcSettings) -> str:
    most = [f"at most {share_of_blow(settings)}"] * (settings.absorb_percent < 100)
    return ", ".join([f"free up to {rating.threshold}"] * bool(rating.threshold or not most) + most)


def describe(creature: Creature, settings: OrcSettings) -> list[Line]:
    stats, parts = stats_for(creature, settings), armor_parts(creature)
    if stats.keeps_ac:
        why = "natural armor keeps its ordinary AC, with no defence rolls"
        return [Line("Armor class", str(creature.ac + creature.cover), why, "orc.natural_armor")]
    other = parts.other + _hide_as_ac(creature, settings) + creature.cover
    rest = f", {other:+} other AC" if other else ""
    rest += f", {magic:+} magic armor" if (magic := _magic_defence(creature, settings)) else ""
    parry, block, dodge = (
        rest + f", {bonus:+} by the settings" * bool(bonus)
        for bonus in (settings.parry_bonus, settings.block_bonus, settings.dodge_bonus)
    )
    part = f"{settings.parry_percent}% of " * (settings.parry_percent != 100)
    lines = [
        Line(
            "Parry",
            f"{stats.parry:+}, {stats.parries} a round",
            f"{part}best melee bonus{parry}; {can_parry(creature)[1]}",
            "can_parry",
        )
        if stats.parries
        else Line("Parry", "none", can_parry(creature)[1], "can_parry"),
        Line(
            "Block",
            f"{stats.block:+}, {stats.blocks} a round",
            f"STR + shield{block}",
            "shield",
        )
        if stats.blocks
        else Line("Block", "none", "no shield", "shield"),
        Line("Dodge", f"{stats.dodge:+}", f"DEX{dodge}", "dex"),
    ]
    if stats.worn.dice:
        value = f"{stats.worn}, {limits_of(stats.worn, settings)}, durability {durability(creature, settings)}"
        lines.append(Line("Armor", value, str(creature.armor), "armor"))
    if stats.natural.dice:
        why = "natural armor" if creature.natural_armor is not None else "the AC that DEX and gear do not explain"
        value = f"{stats.natural}, {limits_of(stats.natural, settings)}, never wears"
        lines.append(Line("Hide", value, f"{parts.natural:+} {why}", "natural_armor"))
    return lines
