"""A rule set's tables, with every setting applied. Those of armor come from converting a creature in each suit."""

from collections.abc import Mapping
from itertools import groupby, pairwise

from buckler.creatures import Creature
from buckler.creatures.gear import SUITS
from buckler.rulesets import RuleSet
from buckler.rulesets.tables import as_grid
from buckler.systems.sheet import Columns, Grid, in_ranges

MOST_HIDE = {"5e": 15, "2024": 15, "3.5": 25, "old-school": 12}


def label_of(key: str) -> str:
    words = [word.upper() if word in ("ac", "dc", "str") else word for word in key.split("_")]
    return " ".join([words[0].capitalize(), *words[1:]])


def _conversions(rules: RuleSet, heading: str, creatures: Mapping[str, Creature], own: Columns | None) -> Grid:
    """A system's `own` columns, or else the figures that differ between these creatures."""
    lines = {
        label: own(rules.equipped(each), rules.settings) if own else {n.label: n.value for n in rules.describe(each)}
        for label, each in creatures.items()
    }
    labels = dict.fromkeys(label for each in lines.values() for label in each)
    columns = [label for label in labels if own or len({each.get(label) for each in lines.values()}) > 1]
    rows = [[name, *(each.get(label, "-") for label in columns)] for name, each in lines.items()]
    return [[heading, *columns], *rows] if columns else []


def _suits(rules: RuleSet, edition: str) -> Grid:
    wearer = {"name": "wearer", "edition": edition, "hp": 10, "class": "fighter"}
    wearers = {name: Creature.read(wearer | {"armor": name}) for name in SUITS}
    return _conversions(rules, "Suit", wearers, rules.system.sheet.suit)


def _hides(rules: RuleSet, edition: str) -> Grid:
    beast = {"name": "monster", "edition": edition, "hp": 10}
    hides = {f"+{n}": Creature.read(beast | {"natural_armor": n}) for n in range(1, MOST_HIDE[edition] + 1)}
    grid = _conversions(rules, "Natural armor", hides, rules.system.sheet.hide)
    return grid and in_ranges(grid[0], grid[1:])


def _equipment(rules: RuleSet) -> list[Grid]:
    kinds = {
        "House suit": {name: each for rule in rules.house for name, each in rule.given.own_suits.items()}.items(),
        "House weapon": {name: each for rule in rules.house for name, each in rule.given.weapons.items()}.items(),
    }
    return [
        as_grid(heading, {name: each.model_dump(mode="json", exclude_unset=True) for name, each in items})
        for heading, items in kinds.items()
        if items
    ]


def _compact(grid: Grid) -> Grid:
    """A house rule's table. Columns that are alike share a heading, and a numbered row holds up to the next."""
    labels, *columns = zip(*grid, strict=True)
    alike: dict[tuple[str, ...], list[str]] = {}
    for heading, *cells in columns:
        alike.setdefault(tuple(cells), []).append(heading)
    merged = [(", ".join(headings), *cells) for cells, headings in alike.items()]
    header, *rows = map(list, zip(labels, *merged, strict=True))
    if not all(label.isdigit() for label in labels[1:]):
        return [header, *rows]
    rows = [next(run) for _, run in groupby(sorted(rows, key=lambda row: int(row[0])), lambda row: row[1:])]
    starts = [int(row[0]) for row in rows]
    spans = [f"{start} to {after - 1}" if after - start > 1 else str(start) for start, after in pairwise(starts)]
    return [header, *([span, *row[1:]] for span, row in zip([*spans, f"{starts[-1]} up"], rows, strict=True))]


def tables_in_force(rules: RuleSet, edition: str = "5e") -> list[Grid]:
    sheet = rules.system.sheet
    grids = [
        (_compact if each.origin == "house rule" else list)(as_grid(label_of(each.key), each.value))
        for each in rules.listing()
        if isinstance(each.value, dict) and each.value and each.key not in sheet.unprinted
    ]
    grids += [*_equipment(rules), *sheet.tables(rules.settings), _suits(rules, edition)]
    return [*filter(None, [*grids, _hides(rules, edition) if sheet.hide else []])]
