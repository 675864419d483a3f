"""Character sheets and monster cards to print: with the rules sheet, all that a table needs."""

import re
from collections.abc import Sequence
from operator import attrgetter
from typing import NamedTuple

from buckler.core.flags import TOUCH, UNAWARES
from buckler.core.state import Fighter
from buckler.creatures import Creature
from buckler.creatures.definitions import bundled_condition
from buckler.creatures.derived import proficiency_of
from buckler.creatures.old_school import OLD_SCHOOL_SAVES
from buckler.creatures.terms import ABILITY_NAMES, INFLICTED, SAVES, BaseEdition, SaveName
from buckler.dice import Dice
from buckler.features.saves import saves_of
from buckler.lab.card_words import SAVE_NAMES, Lines, abilities_of, attack_table, signed
from buckler.lab.pages import page
from buckler.lab.sheet_figures import added_when_struck, guard_of
from buckler.library.statblock import heading
from buckler.rulesets import RuleSet
from buckler.rulesets.feature_rulings import rulings_for
from buckler.setup import Roster
from buckler.setup.fights import numbered_names
from buckler.setup.forms import base_rules_for
from buckler.systems.sheet import Card, Figure, Grid

_SAVES: dict[BaseEdition, tuple[SaveName, ...]] = {"5e": SAVES[:6], "3.5": SAVES[6:9], "old-school": OLD_SCHOOL_SAVES}
_PER = ("a day", "a short rest", "a fight", "a round", "a turn")
MOST_USES = 1_000  # a counter with more has no most
_BASICS: dict[BaseEdition, Lines] = {
    "5e": [
        ("Turns", "Everyone rolls initiative once, and the highest goes first. A turn has an action, which may be all "
         "of its attacks, and a bonus action. Each has one reaction between its turns."),
        ("Saves", "A save is d20 + its bonus, and must reach the DC. Damage needs a CON save to keep concentrating, "
         "of DC 10 or half the damage."),
        ("At 0 hit points", "A monster dies. A character drops, and rolls a d20 each turn, needing 10: three successes "
         "steady it and three failures kill. A 1 counts twice, and on a 20 it gets up."),
    ],
    "3.5": [
        ("Turns", "Everyone rolls initiative once, and the highest goes first. A turn is all its attacks, "
         "or a spell."),
        ("Saves", "A save is d20 + its bonus, and must reach the DC."),
        ("At 0 hit points", "A monster dies. A character drops, and below 0 loses 1 a turn, with a 10% chance to stop. "
         "It dies at -10."),
    ],
    "old-school": [
        ("Turns", "Each round both sides roll a d6, and the higher goes first. A turn is all its attacks, "
         "or a spell."),
        ("Saves", "A save is a d20, and must reach its number."),
        ("At 0 hit points", "It dies."),
    ],
}  # fmt: skip
_ARMOR_CLASSES = {"AC": 0, "Touch AC": TOUCH, "Flat-footed": UNAWARES}  # with the kind of attack that each meets
_COUNTED = (
    "A figure that gives its base or says what it counts has a house rule in it already, as has a box for damage "
    "taken or defence, so do not add that again. Apply the rest of the house rules yourself."
)
_MORALE = "After a side's first death, and again once half are out, those with morale flee if 2d6 is over it."


class Individual(NamedTuple):
    name: str
    hp: int
    creature: Creature


class Track(NamedTuple):
    """Something to cross off."""

    label: str
    most: int
    note: str = ""


class Printed(NamedTuple):
    """One sheet or card. Monsters that are alike share one, with tracks for each."""

    name: str
    about: str
    is_sheet: bool
    system: Card
    figures: list[Figure]
    scores: list[Grid]
    attacks: Grid
    tracks: list[tuple[str, list[Track]]]
    abilities: Lines


def individuals(creatures: Sequence[Creature]) -> list[Individual]:
    return [Individual(name, each.hp, each) for name, each in zip(numbered_names(creatures), creatures, strict=True)]


def _system_card(creature: Creature, rules: RuleSet, more_ac: int = 0) -> Card:
    creature = creature.model_copy(update={"cover": creature.cover + more_ac})  # which every system counts
    if card := rules.system.sheet.card:
        return card(creature, rules.settings)
    return Card([Figure(line.label, line.value) for line in rules.system.describe(creature, rules.settings)])


def _armor_class(base: Figure, fighter: Fighter, rules: RuleSet) -> Figure:
    ac, bonus = guard_of(fighter, _ARMOR_CLASSES[base.label])
    if ac == bonus == Dice():
        return base
    own = Dice(modifier=int(base.value))
    if bonus != Dice():  # as where AC is descending, and is added to the roll
        lost = Dice(modifier=fighter.form.ac - own.modifier)
        return Figure(base.label, signed(bonus + lost), f"added to attacks, which need {ac + own + lost}; base {own}")
    if ac.pools:
        return Figure(base.label, str(ac + own), f"base {own}")
    now = next(f for f in _system_card(fighter.form.creature, rules, ac.modifier).figures if f.label == base.label)
    return now._replace(note=f"{now.note}, base {own}".removeprefix(", "))


def _system_part(fighter: Fighter, rules: RuleSet) -> Card:
    """With what house rules always do to its defence."""
    (ac, bonus), taken = guard_of(fighter), added_when_struck(fighter)
    if rules.system.uses_ac and rules.system.sheet.card:
        card = _system_card(fighter.form.creature, rules)
        figures = [
            _armor_class(each, fighter, rules) if each.label in _ARMOR_CLASSES and each.value.isdecimal() else each
            for each in card.figures
        ]
    else:
        card = _system_card(fighter.form.creature, rules, ac.modifier)
        rest = {"Defence": Dice(ac.pools), "Attacks on it": bonus}
        figures = [*card.figures, *(Figure(name, signed(n), "as on a d20") for name, n in rest.items() if n != Dice())]
        figures += [Figure("Defence counts", f"{ac.modifier:+}", "as on a d20")] * bool(ac.modifier)
    return card._replace(figures=figures + [Figure("Damage taken", signed(taken), "each hit")] * (taken != Dice()))


def _scores(creature: Creature) -> list[Grid]:
    """Its ability scores, if it has any, and its saves. In 5e they share their headings."""
    c, bonuses = creature, dict(zip(SAVES, saves_of(creature), strict=True))
    kinds, sign, numbers = (
        _SAVES[c.base_edition],
        "-" if c.edition == "old-school" else "+",
        attrgetter(*ABILITY_NAMES)(c),
    )
    scores = [
        ["", *(name[:3].upper() for name in ABILITY_NAMES)],
        ["Score", *(f"{n} ({c.modifier(n):+})" for n in numbers)],
    ]
    saves = [["", *(SAVE_NAMES[kind] for kind in kinds)], ["Save", *(f"{bonuses[kind]:{sign}}" for kind in kinds)]]
    if set(numbers) == {10}:
        return [saves]
    return [scores + saves[1:]] if scores[0] == saves[0] else [scores, saves]


def _printed(group: Sequence[Individual], rules: RuleSet, roster: Roster, form_of: str = "") -> Printed:
    creature, fighter = rules.equipped(group[0].creature), roster.enlist(group[0].creature, group[0].name)
    c, is_sheet = creature, creature.is_character and len(group) == 1 and creature.challenge is None
    figures = [
        *[Figure("Initiative", f"{fighter.form.initiative_bonus:+}")] * (c.base_edition != "old-school"),
        *[Figure("Proficiency", f"{proficiency_of(c):+}")] * (is_sheet and c.base_edition == "5e"),
        *[Figure("Spell DC", str(c.spell_dc))] * bool(c.spell_dc and c.base_edition == "5e"),
        *[Figure("Morale", str(c.morale))] * bool(c.morale and rules.settings.morale),
    ]
    uses = [Track(f"Level {level} slots", most) for level, most in enumerate(fighter.full_slots) if most]
    for each in fighter.counters:
        if each.shown and each.most and not form_of:
            note = f"back on a d6 of {each.recharge}+" if each.recharge else _PER[each.per]
            uses.append(Track(each.name.capitalize(), each.most * (each.most < MOST_USES), note))
    if is_sheet and c.base_edition == "5e":
        uses += [Track("Hit Dice", fighter.level, f"d{fighter.hit_die}{fighter.hit_die_bonus:+} each")]
        uses += [Track("Death saves made", 3), Track("Death saves failed", 3)]
    armor = [Track("Armor durability", fighter.full_durability)] * bool(fighter.full_durability)
    name, about = heading(c)[: len(c.name)], heading(c)[len(c.name) + 2 : -1]
    gear = [c.armor, c.shield and "shield", (speed := c.text.get("Speed")) and f"speed {speed}"]
    return Printed(
        name=f"{form_of} as {name}" if form_of else group[0].name if len(group) == 1 else f"{len(group)} × {name}",
        about=" · ".join(map(str, filter(None, [about, *gear]))),
        is_sheet=is_sheet,
        system=_system_part(fighter, rules),
        figures=figures,
        scores=_scores(c),
        attacks=attack_table(fighter, rules),
        tracks=[
            (each.name.removeprefix(f"{name} ") * (len(group) > 1), [Track("Hit points", each.hp), *armor, *uses])
            for each in group
        ],
        abilities=abilities_of(c, rules),
    )


def _reminders(creatures: Sequence[Creature], cards: Sequence[Printed], rules: RuleSet) -> Lines:
    """The base game's rules, which the rules sheet takes for granted, and each condition that a card names."""
    editions = dict.fromkeys(each.base_edition for each in creatures)
    lines = [(label + f" ({base})" * (len(editions) > 1), text) for base in editions for label, text in _BASICS[base]]
    lines += [("House rules", _COUNTED)] * any(rule.given.features for rule in rules.house)
    lines += [("Morale", _MORALE)] * (rules.settings.morale and any(each.morale for each in creatures))
    lines += [(rule.name.capitalize(), rule.text) for each in creatures for rule in base_rules_for(each, rules)]
    rows = (row for card in cards for row in (*card.attacks, *card.abilities) if row[0] != "Immune to")
    words = " ".join(text for row in rows for text in row).lower()
    named = [name for name in INFLICTED if re.search(rf"\b{name}\b", words)]
    for base in editions:
        included = (other for name in named for other in bundled_condition(name).under(base).includes)
        lines += [(name.capitalize(), bundled_condition(name).under(base).text) for name in (*named, *included)]
    lines += [("Our rulings", " ".join(rulings_for(creatures, rules.system)))]
    return [line for line in dict.fromkeys(lines) if line[1]]


def cards_of(group: Sequence[Individual], roster: Roster) -> list[Printed]:
    """Its own, and then one for each of its other forms."""
    rules, forms = roster.rules, ([Individual(form.name, form.hp, form)] for form in group[0].creature.forms)
    return [_printed(group, rules, roster), *(_printed(form, rules, roster, group[0].name) for form in forms)]


def printable(seated: Sequence[Individual], rules: RuleSet, title: str = "", notes: str = "") -> str:
    """One HTML file: a page for each character, then the monsters' cards."""
    groups: dict[int, list[Individual]] = {}
    for each in seated:
        groups.setdefault(id(each.creature), []).append(each)
    roster = Roster(rules)
    cards = [card for group in groups.values() for card in cards_of(group, roster)]
    reminders = _reminders([group[0].creature for group in groups.values()], cards, rules)
    named = title or ", ".join(card.name for card in cards[:6])
    return page("cards", title=named, heading=title, notes=notes, rules=rules, cards=cards, reminders=reminders)
