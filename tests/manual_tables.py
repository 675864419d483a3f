"""The manual's reference tables, from the data. Each goes between `<!-- NAME -->` and `<!-- end -->` in a page."""

from buckler.core.events import events_of
from buckler.creatures import classes
from buckler.creatures.definitions import bundled_condition, edition_rules
from buckler.creatures.terms import EVENT_MEANINGS, EVENTS, FLAGS, rulebook
from buckler.features import names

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


TABLES = {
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
