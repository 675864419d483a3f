"""A one-page reference for the table. Its armor tables come from converting a creature in each suit."""

from collections.abc import Mapping

from buckler.core.settings import Settings
from buckler.creatures import Creature
from buckler.creatures.gear import SUITS
from buckler.lab.report import page
from buckler.rulesets import RuleSet
from buckler.rulesets.tables import as_grid

Grid = list[list[str]]
MOST_HIDE = 12
ROOMY, FULL = 70, 110  # lines of tables and rules, up to which the type is large and then middling


def _conversions(rules: RuleSet, heading: str, creatures: Mapping[str, Creature]) -> Grid:
    """The figures that differ between these creatures, if any do."""
    lines = {label: {line.label: line.value for line in rules.describe(each)} for label, each in creatures.items()}
    labels = dict.fromkeys(label for each in lines.values() for label in each)
    columns = [label for label in labels if len({each.get(label) for each in lines.values()}) > 1]
    rows = [[name, *(each.get(label, "-") for label in columns)] for name, each in lines.items()]
    return [[heading, *columns], *rows] if columns else []


def _in_use(rules: RuleSet, key: str) -> bool:
    """Of tables that another setting chooses between by name, only the chosen one is."""
    for each in rules.listing():
        if isinstance(each.value, str) and each.value != key and rules.has(each.value) and key in each.meaning:
            return not isinstance(getattr(rules.settings, each.value), dict)
    return True


def _shown(value: object) -> str:
    if isinstance(value, list):
        return ", ".join(value) or "none"
    return {True: "yes", False: "no"}[value] if isinstance(value, bool) else str(value)


def reference_sheet(rules: RuleSet, edition: str = "5e") -> str:
    plain = {"name": "anyone", "edition": edition, "hp": 10}
    suits = {
        name: Creature.read(plain | {"class": "fighter", "armor": name})
        for name in [*SUITS, "+1 full plate", "+2 full plate"]
    }
    hides = {f"+{bonus}": Creature.read(plain | {"natural_armor": bonus}) for bonus in range(1, MOST_HIDE + 1)}
    worked = [_conversions(rules, "Suit", suits), _conversions(rules, "Natural armor", hides)]
    own = [each for each in rules.listing() if each.key not in Settings.model_fields or each.changed]
    # The worked tables stand in for these two, whose dice would mislead once a setting scales them.
    tables = [
        as_grid(each.key.replace("_", " ").capitalize(), each.value)
        for each in own
        if isinstance(each.value, dict)
        and each.value
        and each.key not in ("suits", "natural_die")
        and _in_use(rules, each.key)
    ]
    settings = [
        (each, _shown(each.value) or "none") for each in own if not (isinstance(each.value, dict) and each.value)
    ]
    grids = [grid for grid in (*tables, *worked) if grid]
    length = sum(map(len, grids)) + 2 * len(rules.system.rulings) + 2 * len(settings)
    size = 9.5 if length <= ROOMY else 8 if length <= FULL else 7
    settings = [(each, "our formula" if each.value == {} else shown) for each, shown in settings]
    return page("sheet", title=rules.name, rules=rules, edition=edition, grids=grids, settings=settings, size=size)
