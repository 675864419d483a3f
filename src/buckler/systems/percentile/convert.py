"""A creature under the percentile system."""

from math import floor

from buckler.core.fields import Room
from buckler.core.flags import condition_bits
from buckler.creatures import Attack, Creature
from buckler.creatures.derived import armor_parts, attacks_in, attacks_of, can_parry, routine
from buckler.creatures.gear import weapon_named
from buckler.errors import BucklerError, did_you_mean, quoted
from buckler.systems.percentile.overrules import PercentileOverrules
from buckler.systems.percentile.rules import DAMAGE_DIE, PARRY, STANCE
from buckler.systems.percentile.settings import PercentileSettings, Piece, Shield
from buckler.systems.percentile.stats import (
    FROM_HIT_POINTS,
    NO_PARRY,
    PRIMARY_WEAPON,
    SECOND_WEAPON,
    SHIELD,
    Blow,
    ChartColumn,
    PercentileRules,
    PercentileStats,
)
from buckler.systems.system import Line
from buckler.words import folded

UNARMORED = 9
MOST_RAYS = 20  # attack rolls in one turn's spells
# 3.5's penalties to the primary and the off hand, by (has the feat, off-hand weapon is light).
TWO_WEAPONS = {(False, False): (6, 10), (False, True): (4, 8), (True, False): (4, 4), (True, True): (2, 2)}


def rules(settings: PercentileSettings) -> PercentileRules:
    return PercentileRules(
        current_hp=settings.combat_rating == "current",
        points=settings.points_per_modifier,
        advantage=settings.advantage,
        parries=settings.parries,
        stun_roll=settings.stun_roll,
        stun_bonus=settings.stun_bonus,
        no_guard=condition_bits("down", *settings.no_guard),
        helpless_penalty=settings.helpless_penalty,
        base_chance=settings.base_chance,
        most_chance=settings.most_chance,
        parry_rating_percent=settings.parry_rating_percent,
    )


def _known(creature: Creature, key: str, name: str, known: dict[str, Shield] | dict[str, Piece]) -> str:
    word = folded(name).removesuffix(" shield")
    if word not in known:
        raise BucklerError(
            f"{creature.name}: percentile, {key}: {quoted(name)} is not known.{did_you_mean(word, known)}"
        )
    return word


def shield_name(creature: Creature, settings: PercentileSettings) -> str | None:
    given = PercentileOverrules.of(creature).shield
    if given is not None:
        return None if folded(given) == "none" else _known(creature, "shield", given, settings.shields)
    if not creature.shield:
        return None
    return "small steel" if creature.edition == "3.5" and creature.shield == 1 else "medium steel"


def plain_shield(edition: str) -> int:
    return 1 if edition == "old-school" else 2


def _shield_magic(creature: Creature, settings: PercentileSettings) -> int:
    """What its bonus has beyond a plain shield's, which the table of shields stands for."""
    return max(0, creature.shield - plain_shield(creature.edition)) if shield_name(creature, settings) else 0


def _pieces(creature: Creature, settings: PercentileSettings) -> list[Piece]:
    return [
        settings.pieces[_known(creature, "pieces", name, settings.pieces)]
        for name in PercentileOverrules.of(creature).pieces
    ]


def armor_class(creature: Creature, settings: PercentileSettings) -> tuple[int, str]:
    if (given := PercentileOverrules.of(creature).ac) is not None:
        return given, "as given"
    parts, pieces = armor_parts(creature), _pieces(creature, settings)
    worn = (sum(piece.protection for piece in pieces) + 50) // 100 if pieces else parts.armor + parts.magic
    worn, hide = ((bonus * settings.protection_percent + 50) // 100 for bonus in (worn, parts.natural))
    why = f"{UNARMORED} - {worn} {'piecemeal ' * bool(pieces)}armor - {hide} hide, at least 1"
    return max(1, UNARMORED - worn - hide), why


def encumbrance(creature: Creature, settings: PercentileSettings) -> tuple[int, str]:
    """Its Combat Penalty before any shield, and why."""
    own = PercentileOverrules.of(creature)
    if own.combat_penalty is not None:
        return own.combat_penalty, "as given"
    weight = own.weight
    if weight is None:
        pieces, worn = _pieces(creature, settings), creature.worn
        weapons = {weapon_named(attack.name) for attack in creature.attacks if not attack.spell}
        weight = sum(weapon.pounds for weapon in weapons if weapon)
        weight += sum(piece.pounds for piece in pieces) if pieces else worn.suit.pounds if worn else 0
    allowance = settings.allowance_per_str * creature.strength if own.allowance is None else own.allowance
    limit = settings.limit_per_str * creature.strength if own.carrying_limit is None else own.carrying_limit
    return min(max(0, weight - allowance), limit), f"{weight} lb carried - {allowance} allowed"


def _column(chart: dict[int, dict[int, int]], ac: int) -> ChartColumn:
    if not chart:
        return ChartColumn(ac)
    nearest = min(chart[min(chart)], key=lambda column: abs(column - ac))
    return ChartColumn(nearest, min(chart), tuple(chart[total][nearest] for total in sorted(chart)))


def stats_for(creature: Creature, settings: PercentileSettings) -> PercentileStats:
    own, points = PercentileOverrules.of(creature), settings.points_per_modifier
    name = shield_name(creature, settings)
    shield = settings.shields[name] if name else Shield(ac=0, weight=0, rating=0)
    penalty = encumbrance(creature, settings)[0] + shield.weight
    dex_bonus = points * creature.modifier(creature.dexterity) if own.dex_bonus is None else own.dex_bonus
    stance = own.stance or settings.stance
    if stance == "usual":
        stance = "none" if dex_bonus <= 0 else "dodge" if penalty >= dex_bonus else "attack"
    allowed = 1 << NO_PARRY | bool(name) << SHIELD
    if can_parry(creature)[0]:
        allowed |= 1 << PRIMARY_WEAPON | (not name) << SECOND_WEAPON
    parry = PARRY.options.index(own.parry or ("shield" if name else "none"))
    if not allowed & 1 << parry:
        needs = {SHIELD: "a shield", SECOND_WEAPON: "a weapon and no shield", PRIMARY_WEAPON: "a weapon"}[parry]
        raise BucklerError(f"{creature.name}: percentile, parry: {own.parry!r} needs {needs}. Choose another.")
    main_hand, off_hand = TWO_WEAPONS[own.two_weapon_fighting, own.light_second_weapon]
    shield_hand = settings.shield_hand_penalty if own.shield_proficiency else settings.unskilled_shield_penalty
    most_stunned = _most_attacks(creature)
    shield_magic = _shield_magic(creature, settings)
    return PercentileStats(
        rating=FROM_HIT_POINTS if own.combat_rating is None else own.combat_rating,
        penalty=penalty,
        dex_bonus=dex_bonus,
        cover=creature.cover + creature.defence_bonus + shield_magic,
        shield_magic=shield_magic,
        stance=STANCE.options.index(stance),
        parry=parry,
        usual_stance=STANCE.options.index(stance),
        usual_parry=parry,
        allowed_parries=allowed,
        hand_penalty=(0, shield_hand, main_hand * points, 0),
        parry_bonus=(0, shield.rating, -off_hand * points, 0),
        column=_column(settings.damage_chart, armor_class(creature, settings)[0]),
        shield_column=_column(settings.damage_chart, shield.ac),
        shield_chart=_column(settings.shield_chart, shield.ac),
        most_stunned=most_stunned,
        stunning=Room(most_stunned),
        stunned=Room(most_stunned),
    )


def _most_attacks(creature: Creature) -> int:
    """No fewer than it can make from one of its turns to the next."""
    others = sum(len(attacks_in(action, creature)) * action.targets for action in creature.actions)
    others += MOST_RAYS * bool(creature.spells or creature.innate_spells)
    return min(1 + len(routine(creature)) + others * (1 + creature.legendary_actions), 1_000)


def weapon(creature: Creature, attack: Attack, settings: PercentileSettings) -> Blow:
    given = PercentileOverrules.of(creature).damage_mod
    if given is not None and attack in attacks_of(creature):
        return Blow(given, False, attack.adjustment)
    return Blow(floor(attack.damage.mean - (DAMAGE_DIE + 1) / 2 + 0.5), attack.damage.highest <= 0, attack.adjustment)


def caveat(settings: PercentileSettings) -> str:
    lost = [name for name in ("damage", "shield") if not getattr(settings, f"{name}_chart")]
    if not lost:
        return ""
    return f"percentile uses our reconstruction of the post's lost {' and '.join(lost)} chart{'s' * (len(lost) - 1)}."


def describe(creature: Creature, settings: PercentileSettings) -> list[Line]:
    stats, own, shield = (
        stats_for(creature, settings),
        PercentileOverrules.of(creature),
        shield_name(creature, settings),
    )
    ac, why_ac = armor_class(creature, settings)
    load = encumbrance(creature, settings)[1] + (f", + {settings.shields[shield].weight} shield" if shield else "")
    rating = (
        (creature.hp, f"its {settings.combat_rating} hit points")
        if own.combat_rating is None
        else (own.combat_rating, "as given")
    )
    lines = [
        Line("Combat Rating", str(rating[0]), rating[1], "percentile.combat_rating"),
        Line("Combat Penalty", str(stats.penalty), load, "percentile.combat_penalty"),
        Line("AC", str(ac), why_ac, "percentile.ac"),
        Line("Stance", f"{STANCE.options[stats.stance]}, DEX bonus {stats.dex_bonus}", "", "percentile.stance"),
    ]
    if defence := creature.defence_bonus + stats.shield_magic:
        less = defence * settings.points_per_modifier
        lines.append(Line("Defence", f"-{less} to be hit", "AC from training or magic, as cover", "defence_bonus"))
    if stats.parry != NO_PARRY:
        parrying = rating[0] * settings.parry_rating_percent // 100
        value = f"{PARRY.options[stats.parry]}, CR {parrying + stats.parry_bonus[stats.parry]}"
        why = f"{shield or 'weapon'}; {-stats.hand_penalty[stats.parry]} to the weapon hand"
        lines.append(Line("Parry", value, why, "percentile.parry"))
    for attack in attacks_of(creature):
        blow = weapon(creature, attack, settings)
        why = "as given" if own.damage_mod is not None else f"keeps the mean of {attack.damage}"
        adjusted = f", CR {blow.adjustment * settings.points_per_modifier:+}" * bool(blow.adjustment)
        dealt = "no damage" if blow.harmless else f"d10{blow.damage_mod:+}"
        lines.append(Line(attack.name, dealt + adjusted, why, "percentile.damage_mod"))
    return lines + ([Line("Charts", "reconstructed", caveat(settings))] if caveat(settings) else [])
