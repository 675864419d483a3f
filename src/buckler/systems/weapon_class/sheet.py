"""Weapon class against armor class, as a table plays it."""

from buckler.creatures import Attack, Creature
from buckler.creatures.gear import SUITS, WEAPON_DICE
from buckler.creatures.model import UNARMORED_SUM
from buckler.creatures.old_school import at_level
from buckler.systems.sheet import Card, Figure, Grid, Sheet, Step, d20_steps, damage_steps, in_ranges, term, whoever
from buckler.systems.weapon_class import convert
from buckler.systems.weapon_class.classes import ARMOR_CLASSES, IN_WORDS, WEAPON_CLASSES, class_of_suit, weapon_class_of
from buckler.systems.weapon_class.settings import WeaponClassSettings

LEVELS = 20


def _figures(settings: WeaponClassSettings, edition: str) -> list[Step]:
    plus = " Hit Dice with a plus, such as 1+1, count one higher." * settings.plus_counts_higher
    lighter = " If that makes its defensive bonus negative, take the heaviest class that does not."
    ac = " Its AC there is ascending." * (edition == "old-school")
    hides = ", ".join(f"{each} {settings.base_ac['none'] - settings.base_ac[each]:+}" for each in ARMOR_CLASSES[:-1])
    return [
        Step(
            "Figures", "post",
            "A character's attack bonus is the Level table's figure + STR (DEX at range) + the weapon's magic.",
        ),
        Step("Figures", "ours", "Thieves and rogues attack as clerics, and other classes by the nearest column."),
        Step(
            "Figures", "post",
            f"A monster attacks with its whole Hit Dice, up to {settings.max_monster_bonus}, + any magic.{plus}",
        ),
        Step("Figures", "post", "A character's defensive bonus is its shield + DEX + magic. Anyone adds cover."),
        Step("Figures", "post", f"A monster's defensive bonus, which may be negative, is in the Armor table.{ac}"),
        Step(
            "Figures", "post",
            "A mammal's hide is leather, a reptile's chain, and an insect's or a dragon's plate."
            + lighter * (settings.hide == "no penalty"),
        ),
        Step("Figures", "ours", f"Any other hide is the heaviest class that its natural armor reaches: {hides}."),
        Step("Figures", "post", "Claws are swords, a rocky fist a mace, spikes a spear, and tail spikes a bow."),
        Step("Figures", "ours", "A bite is a sword, a charging lance a halberd, and a spell a dagger or a bow."),
    ]  # fmt: skip


def _steps(settings: WeaponClassSettings, edition: str) -> list[Step]:
    naturals = "A natural 1 always misses, and a natural 20 always hits." if settings.naturals else ""
    critical = "A natural 20 that hits is a critical." if settings.criticals else "There are no criticals."
    breath = "Breath is a longbow class attack on each target. A hit is a failed save, and a miss does nothing."
    touch = "A touch goes against no armor, with no bonus for shield, hide or a suit's magic."
    hit, multiplied, _ = damage_steps("5e" if edition == "old-school" else edition)
    return [
        *_figures(settings, edition),
        *d20_steps(settings, edition),
        Step(
            "The attack roll", "post",
            "The attack does damage if its die + its attack bonus - the target's defensive bonus reaches the Weapon "
            "table's number for the target's armor.",
        ),
        Step("The attack roll", "ours", naturals or "No face always hits or misses.", ("misses_on", "hits_on")),
        Step("The attack roll", "ours", critical, ("hits_on",) * settings.criticals),
        Step("The attack roll", "ours", whoever(settings.no_guard, "loses the bonus of DEX and shield.")),
        Step("The attack roll", "ours", "A melee attack on the helpless always does damage."),
        Step("The attack roll", "ours", touch * (edition == "3.5")),
        Step("The attack roll", "post", breath * settings.breath_attacks),
        hit,
        *[multiplied] * settings.criticals,
    ]  # fmt: skip


def _tables(settings: WeaponClassSettings) -> list[Grid]:
    classes = {name: weapon_class_of(Attack.read({"name": name, "damage": 1}))[0] for name in WEAPON_DICE}
    targets = [
        [IN_WORDS[kind], *(str(settings.targets[kind][armor]) for armor in ARMOR_CLASSES)] for kind in WEAPON_CLASSES
    ]
    weapons = [
        [f"{IN_WORDS[kind]} ({kind})", ", ".join(name for name in classes if classes[name] == kind)]
        for kind in WEAPON_CLASSES
    ]
    armors = [
        [
            armor,
            ", ".join(name for name, suit in SUITS.items() if class_of_suit(suit) == armor),
            f"AC{term(settings.base_ac[armor] - UNARMORED_SUM)}",
        ]
        for armor in ARMOR_CLASSES
    ]
    columns = getattr(settings, settings.levels)
    last = max([LEVELS, *(level for column in columns.values() for level in column)])
    levels = ([str(n), *(f"{at_level(column, n):+}" for column in columns.values())] for n in range(1, last + 1))
    return [
        [["Weapon", *ARMOR_CLASSES], *targets],
        [["Class", "Weapons"], *weapons],
        [["Armor", "Suits", "Monster's bonus"], *armors],
        in_ranges(["Level", *columns], levels),
    ]


def _no_columns(wearer: Creature, settings: WeaponClassSettings) -> dict[str, str]:
    return {}


def _card(creature: Creature, settings: WeaponClassSettings) -> Card:
    stats = convert.stats_for(creature, settings)
    off_guard = f"{stats.defensive_bonus - stats.guard:+} without DEX and shield" * bool(stats.guard)
    return Card(
        [
            Figure("Armor", ARMOR_CLASSES[stats.armor]),
            Figure("Defensive bonus", f"{stats.defensive_bonus:+}", off_guard),
        ],
        ["A bare d20 must reach the number under the target's armor + its defensive bonus."],
    )


def _attack(creature: Creature, attack: Attack, settings: WeaponClassSettings) -> dict[str, str]:
    """With its own bonus already taken off each number."""
    row = convert.weapon(creature, attack, settings)
    needs = {armor.capitalize(): str(n - row.bonus) for armor, n in zip(ARMOR_CLASSES, row.targets, strict=True)}
    return needs | {"Damage": str(attack.damage)}


SHEET = Sheet(_steps, _tables, ("targets", "stepped", "smooth", "base_ac"), _no_columns, card=_card, attack=_attack)
