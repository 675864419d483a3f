"""The percentile system, as a table plays it."""

from buckler.creatures import Attack, Creature
from buckler.creatures.gear import WEAPON_DICE, weapon_named
from buckler.systems.percentile import convert
from buckler.systems.percentile.convert import TWO_WEAPONS, UNARMORED, armor_class
from buckler.systems.percentile.rules import DAMAGE_DIE, PARRY, SHIELD_STOPS, after_shield, chart
from buckler.systems.percentile.settings import PercentileSettings
from buckler.systems.percentile.stats import (
    ATTACK,
    DODGE,
    FROM_HIT_POINTS,
    PRIMARY_WEAPON,
    SECOND_WEAPON,
    SHIELD,
    ChartColumn,
    PercentileStats,
)
from buckler.systems.sheet import Card, Figure, Grid, Sheet, Step, term, whoever

LOWEST, HIGHEST = -4, 20  # totals on the printed chart; any lower does nothing
ON_A_CARD = range(1, HIGHEST + 1)


def _figures(settings: PercentileSettings, edition: str) -> list[Step]:
    usual = "medium steel" + ", or small steel if it gives +1" * (edition == "3.5")
    less, share = "magic and natural armor", ""
    if settings.protection_percent != 100:
        less = f"{settings.protection_percent}% of natural armor, to the nearest"
        share = f"{settings.protection_percent}% of "
    return [
        Step("Figures", "post", f"Combat Rating (CR) is {settings.combat_rating} hit points."),
        Step("Figures", "post", "Combat Penalty (CP) is the pounds carried above the allowance, + the shield's CP."),
        Step(
            "Figures", "ours",
            f"Armor and weapons count. The allowance is {settings.allowance_per_str} × STR score, and pounds add at "
            f"most {settings.limit_per_str} × STR score. An unnamed shield is {usual}. "
            f"Its bonus above {convert.plain_shield(edition):+} counts as cover.",
        ),
        Step(
            "Figures", "ours",
            f"AC is the Suit table's, or {UNARMORED} with none, less {less}, and at least 1. "
            f"In piecemeal armor, start from {UNARMORED} less {share}the pieces' total protection, rounded to the "
            "nearest.",
        ),
        Step("Figures", "ours", "An attack's modifier is its ordinary average damage - 5, rounded down."),
    ]  # fmt: skip


def _round(settings: PercentileSettings) -> list[Step]:
    points = settings.points_per_modifier
    plain, light, feat, both = (
        f"{-points * main} and CR - {points * off}"
        for main, off in (TWO_WEAPONS[trained, small] for trained in (False, True) for small in (False, True))
    )
    met = "attack" if settings.parries == 1 else f"{settings.parries} attacks"
    own = "your CR"
    if settings.parry_rating_percent != 100:
        own = f"{settings.parry_rating_percent}% of your CR (rounded down)"
    parries = [
        Step("Each round", "ours", f"Pick one parry, or none. It meets the first {met} that it can."),
        Step(
            "Each round", "post",
            f"Shield: its rating is {own} + the Shield table's figure. "
            f"Your own attacks are at {-settings.shield_hand_penalty}.",
        ),
        Step("Each round", "ours", f"Without shield proficiency they are at {-settings.unskilled_shield_penalty}."),
        Step(
            "Each round", "ours",
            f"Second weapon, with no shield: your attacks and its rating are {plain}; if it is light, {light}; with "
            f"two-weapon fighting, {feat}; with both, {both}.",
        ),
        Step("Each round", "ours", f"Primary weapon: its rating is {own}, and you make no attacks this round."),
        Step("Each round", "ours", "No rating is below 0. Only a shield meets a missile or a spell."),
    ]  # fmt: skip
    return [
        Step(
            "Each round", "post",
            f"Pick a stance for your DEX bonus ({points} × the modifier): attack adds it to your chance to hit, and "
            "dodge takes it off your CP, down to 0.",
        ),
        *(parries if settings.parries else [Step("Each round", "ours", "No parry meets any attack.")]),
    ]  # fmt: skip


def _attack(settings: PercentileSettings) -> list[Step]:
    return [
        Step(
            "The attack roll", "post",
            f"The chance is the attacker's CR{term(settings.base_chance)} + the target's CP - the rating of any parry. "
            "A d100 at or under it hits.",
        ),
        Step("The attack roll", "ours", f"A roll over {settings.most_chance} misses." * (settings.most_chance < 100)),
        Step(
            "The attack roll", "ours",
            f"Advantage is {settings.advantage:+}, and disadvantage {-settings.advantage}. Each point of a d20 bonus "
            f"adds {settings.points_per_modifier}, and each of cover or a spell's AC takes off as much. "
            f"A helpless target's CP is {settings.helpless_penalty:+}. There are no criticals.",
        ),
        Step("The attack roll", "ours", whoever(settings.no_guard, "can neither dodge nor parry.")),
        Step("The attack roll", "post", "A miss on a shield's parry strikes the shield. Any other miss does nothing."),
    ]  # fmt: skip


def _damage(settings: PercentileSettings) -> list[Step]:
    beyond = "Off a chart, take its nearest column, and its first row or its average slope past the last."
    formula = (
        f"Above {HIGHEST}, take 10 off the total as often as need be, and add the AC to the damage each time. "
        f"Below {LOWEST} it is 0."
    )
    left = "Shield chart at the shield's AC" if settings.shield_chart else "chart at the shield's AC"
    left += f", and take off {SHIELD_STOPS}" * (not settings.shield_chart)
    stun = (
        f"A hit whose d{DAMAGE_DIE} shows {settings.stun_roll} or more stuns: the striker has {settings.stun_bonus:+} "
        "to hit that target on its next turn."
    )
    return [
        Step("Damage", "post", f"Read d{DAMAGE_DIE} + the modifier on the Damage chart, at the target's AC."),
        Step("Damage", "ours", beyond if settings.damage_chart else formula),
        Step(
            "Damage", "ours",
            f"On a shield, first read the total on the {left}. Then read that as a new total, at the target's AC.",
        ),
        Step("Damage", "ours", "Extra dice join the total before the chart. Damage from a save is rolled as usual."),
        Step("Afterwards", "post", stun * (settings.stun_roll <= DAMAGE_DIE and settings.stun_bonus != 0)),
    ]  # fmt: skip


def _steps(settings: PercentileSettings, edition: str) -> list[Step]:
    return [*_figures(settings, edition), *_round(settings), *_attack(settings), *_damage(settings)]


def _tables(settings: PercentileSettings) -> list[Grid]:
    """A chart of the user's own is among the settings' tables."""
    classes = range(1, UNARMORED + 1)
    totals = [[str(n), *(str(chart(ChartColumn(ac), n)) for ac in classes)] for n in range(LOWEST, HIGHEST + 1)]
    shields = [[name, f"{each.rating:+}", str(each.weight), str(each.ac)] for name, each in settings.shields.items()]
    pieces = [[name, str(each.pounds), f"{each.protection / 100:.2f}"] for name, each in settings.pieces.items()]
    pounds = {name: weapon.pounds for name in WEAPON_DICE if (weapon := weapon_named(name))}
    weapons = [[str(n), ", ".join(name for name in pounds if pounds[name] == n)] for n in sorted({*pounds.values()})]
    return [
        *[[["Damage † at AC", *map(str, classes)], *totals]] * (not settings.damage_chart),
        [["Shield", "Rating", "CP", "AC"], *shields],
        [["Piece", "Pounds", "Protection"], *pieces],
        [["Pounds", "Weapons"], *weapons],
    ]


def _suit(wearer: Creature, settings: PercentileSettings) -> dict[str, str]:
    figures = {
        "AC": str(armor_class(wearer, settings)[0]),
        "Pounds": str(wearer.worn.suit.pounds if wearer.worn else 0),
    }
    for bonus in (1, 2, 3) if wearer.worn and settings.protection_percent != 100 else ():
        figures[f"+{bonus}"] = str(armor_class(wearer.edited(armor=f"+{bonus} {wearer.armor}"), settings)[0])
    return figures


def _rating(creature: Creature, stats: PercentileStats) -> int:
    return creature.hp if stats.rating == FROM_HIT_POINTS else stats.rating


def _choices(creature: Creature, stats: PercentileStats, settings: PercentileSettings) -> list[str]:
    """Each stance and parry that is open to it, with the figures that it then has."""
    rating, dex = _rating(creature, stats) * settings.parry_rating_percent // 100, stats.dex_bonus
    stances = {ATTACK: f"attack, {dex:+} to hit", DODGE: f"dodge, Combat Penalty {max(0, stats.penalty - dex)}"}
    stances = {key: text for key, text in stances.items() if key == ATTACK or stats.penalty}
    parries = {
        parry: f"{PARRY.options[parry]}, {max(0, rating + stats.parry_bonus[parry])} off the attacker's chance and "
        + ("no attacks" if parry == PRIMARY_WEAPON else f"{-stats.hand_penalty[parry]:+} to hit")
        for parry in (SHIELD, SECOND_WEAPON, PRIMARY_WEAPON)
        if stats.allowed_parries >> parry & 1 and (creature.is_character or parry == stats.parry)
    }
    return [
        f"{title}: {'; or '.join(text + ' (usual)' * (key == usual) for key, text in options.items())}."
        for title, options, usual in (
            ("Stance", stances if dex > 0 else {}, stats.stance),
            ("Parry", parries, stats.parry),
        )
        if options
    ]


def _card(creature: Creature, settings: PercentileSettings) -> Card:
    stats = convert.stats_for(creature, settings)
    falls = settings.combat_rating == "current" and stats.rating == FROM_HIT_POINTS
    figures = [
        Figure("Combat Rating", str(_rating(creature, stats)), "falls with hit points" * falls),
        Figure("Combat Penalty", str(stats.penalty)),
        *[Figure("To be hit", f"{-stats.cover * settings.points_per_modifier:+}")] * bool(stats.cover),
        Figure("AC", str(stats.column.ac), "for damage"),
    ]
    rows = [["Blow", *map(str, ON_A_CARD)], ["Takes", *(str(chart(stats.column, n)) for n in ON_A_CARD)]]
    if stats.allowed_parries >> SHIELD & 1:
        rows.append(["Shielded", *(str(chart(stats.column, after_shield(stats, n))) for n in ON_A_CARD)])
    rolling = (
        f"It hits on a d100 at or under its Combat Rating{term(settings.base_chance)} + the target's Combat Penalty."
    )
    return Card(figures, [rolling] * creature.is_character + _choices(creature, stats, settings), rows)


def _blow(creature: Creature, attack: Attack, settings: PercentileSettings) -> dict[str, str]:
    blow = convert.weapon(creature, attack, settings)
    damage = "0" if blow.harmless else f"d{DAMAGE_DIE}{term(blow.damage_mod).replace(' ', '')}"
    return {"To CR": f"{blow.adjustment * settings.points_per_modifier:+}", "Damage": damage}


SHEET = Sheet(_steps, _tables, ("shields", "pieces"), _suit, card=_card, attack=_blow)
