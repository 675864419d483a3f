"""The manual's reference tables, from the data. Each goes between `<!-- NAME -->` and `<!-- end -->` in a page."""

from typing import get_args

from buckler import limits
from buckler.core.events import events_of
from buckler.core.operations import DEEPEST
from buckler.creatures import classes, terms
from buckler.creatures.definitions import bundled_condition, edition_rules
from buckler.creatures.gear import SUITS
from buckler.creatures.terms import EVENT_MEANINGS, EVENTS, FLAGS, rulebook
from buckler.features import names
from buckler.fight.features import MOST_WORK
from buckler.files import disk, documents, pdf
from buckler.library.srd import SRDS
from buckler.readers import prose, reading
from buckler.readers.spreadsheets import layout

OLDER = ("3.5", "old-school")


def table(*rows):
    lines = [f"| {' | '.join(row)} |" for row in rows]
    return "\n".join([lines[0], "| --- " * len(rows[0]) + "|", *lines[1:]])


def listed(events):
    return ", ".join(event for event in EVENTS if events_of(event) & events)


def condition(name):
    usual = bundled_condition(name).text
    older = {edition: bundled_condition(name).under(edition).text for edition in OLDER}
    but = (f"**{edition.capitalize()}:** {text}" for edition, text in older.items() if text != usual)
    return name.capitalize(), usual, " ".join(but)


def character_class(words):
    found = classes.class_named(words[0])
    spelt = ", ".join(word for word in words if word not in ("magicuser", "mu", "fighting"))
    return spelt.capitalize(), *(f"d{found.hit_die(each)}" for each in ("5e", *OLDER)), found.old_school.capitalize()


def srd(edition, book):
    licence = "CC BY 4.0" if "Creative Commons" in book.licence else "OGL 1.0a"
    path = book.paths[0].rpartition("/")[0] if book.paths[1:] else book.paths[0]
    return f"`{edition}`", licence, f"[{book.repository}](https://github.com/{book.repository})", f"`{path}`"


WORDS = {
    "Sizes": get_args(terms.SizeName),
    "Suits": SUITS,
    "Damage types": terms.DAMAGE_TYPES,
    "Qualities": terms.QUALITIES,
    "Masteries": rulebook("masteries"),
    "Kinds, for `only` and `not_on`": terms.KINDS,
}
CREATURE_LIMITS = {
    "Hit points": f"{limits.HIT_POINTS:,}",
    "A bonus, AC, DC or score": f"{limits.BONUS:,}",
    "Dice": f"{limits.DICE:,}, of {limits.SIDES:,} sides",
    "Attacks a round, and actions": f"{limits.ATTACKS}, each with {limits.RIDERS} riders",
    "Features, and counters, of a creature, effect or file": f"{limits.FEATURES}",
    "Forms": f"{limits.FORMS}",
    "Characters in a name, and in a formula": f"{limits.NAME}, and {limits.FORMULA}",
    "Conditions that files define, in one fight": f"{limits.OWN_CONDITIONS}",
    "Features set off by features, before a fight stops": f"{DEEPEST} deep, or {MOST_WORK:,} from one event",
}
FILE_LIMITS = {
    "A file, or a workbook unpacked": f"{limits.FILE_BYTES // 10**6} MB",
    "Nesting in TOML, JSON or YAML": f"{limits.NESTING} levels",
    "Values in TOML or JSON": f"{disk.VALUES:,}, of which {documents.TABLES:,} tables and lists",
    "Values in YAML, with its aliases followed": f"{documents.YAML_VALUES:,}",
    "Text or Markdown": f"{prose.LINES:,} lines and {disk.VALUES:,} words",
    "A PDF": f"{pdf.PAGES:,} pages",
    "A spreadsheet": f"{disk.VALUES:,} cells and {layout.COLUMNS:,} columns",
    "Creatures in one file": f"{reading.CREATURES:,}",
    "A side": f"{limits.CREATURES_A_SIDE:,} creatures",
}
TABLES = {
    "words": table(("What", "Words"), *((what, ", ".join(words)) for what, words in WORDS.items())),
    "creature_limits": table(("What", "Limit"), *CREATURE_LIMITS.items()),
    "file_limits": table(("What", "Limit"), *FILE_LIMITS.items()),
    "srds": table(("`--srd`", "Licence", "Repository", "File or folder"), *(srd(*each) for each in SRDS.items())),
    "events": table(("Event", "`other`", "When"), *((f"`{name}`", *about) for name, about in EVENT_MEANINGS.items())),
    "variables": table(
        ("Name", "Meaning", "Can be changed on"),
        *((f"`{name}`", each.meaning, listed(each.set_on)) for name, each in names.VARIABLES.items() if each.meaning),
    ),
    "flags": table(("Flag", "Meaning"), *((f"`{name}`", meaning) for name, meaning in FLAGS.items())),
    "conditions": table(("Condition", "Rule", "But in"), *map(condition, sorted(rulebook("conditions")))),
    "editions": table(
        ("In", "Rule"), *((edition.capitalize(), rule.text) for edition in OLDER for rule in edition_rules(edition))
    ),
    "traits": table(("Trait", "Effect"), *((f"`{name}`", each["text"]) for name, each in rulebook("traits").items())),
    "classes": table(
        ("Class", "5e", "3.5", "Old-school", "Its old-school tables"),
        *map(character_class, [*classes._CLASSES, *zip(classes._RACES)]),
    ),
}
