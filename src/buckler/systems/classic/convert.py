"""A creature under ordinary armor class."""

from buckler.core.settings import Settings
from buckler.creatures import Creature
from buckler.creatures.derived import armor_parts, attack_bonus, attacks_of
from buckler.systems.classic.rules import ClassicStats
from buckler.systems.system import Line


def stats_for(creature: Creature, settings: Settings) -> ClassicStats:
    parts, third = armor_parts(creature), creature.edition == "3.5"
    return ClassicStats(
        off_guard=max(0, parts.dex) * third,
        helpless=(parts.dex + 5) * third,
        touch=parts.passed_by_touch,
        shield=parts.shield,
    )


def describe(creature: Creature, settings: Settings) -> list[Line]:
    cover = f" {creature.cover:+} cover" if creature.cover else ""
    lines = [Line("Armor class", str(creature.ac + creature.cover), f"{armor_parts(creature)}{cover}", "ac")]
    for attack in attacks_of(creature):
        why = "as given" if attack.bonus is not None else "from its level or Hit Dice"
        lines.append(Line(attack.name, f"{attack_bonus(creature, attack):+}, {attack.damage}", why, "attack.bonus"))
    return lines
