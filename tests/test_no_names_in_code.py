"""Class features and spells are data: no Python names one, but as an example in a comment or a docstring."""

import ast
import re
from pathlib import Path

import buckler
from buckler.creatures.spellbooks import spell_book
from buckler.creatures.terms import CLASS_FEATURES, EDITIONS, rulebook
from buckler.library.progression import classes_of, has_classes, options_of
from buckler.words import bare_name, folded

SOURCE = Path(buckler.__file__).parent
# Words of the game or of English that a feature or a spell happens to share.
PLAIN_WORDS = """alert, attack action, bane, blindness, blindness deafness, blindsense, camouflage, command, defense,
    dodge, dwarf, elf, enchantments, familiar, fear, grappler, graze, halfling, harm, heal, hex, infravision, light,
    polymorph, protection, reduce, resistance, sap, shield, sleep, slow, suggestion, survivor, third attack, web"""
# Keys of released files, the name of a tool that is read, and a key of another.
KEYS = "damage reduction, two weapon fighting, improved initiative, weapon mastery"
ICON = "sports_martial_arts"


def words(text):
    return " ".join(re.findall("[a-z]+", folded(text)))


def every_name():
    names = {*CLASS_FEATURES, *rulebook("masteries")}
    for edition in EDITIONS:
        names |= {name for spell in spell_book(edition).spells.values() for name in (spell.name, *spell.also)}
        if has_classes(edition):
            options = options_of(edition)
            names |= {*options.gains, *options.feats, *options.no_effect, *options.not_modelled}
            names |= {name for each in classes_of(edition).values() for some in each.features.values() for name in some}
    return {words(bare_name(name)) for name in names}


def code_of(source):
    """Its strings and identifiers."""
    nodes = list(ast.walk(ast.parse(source)))
    docstrings = {node.value for node in nodes if isinstance(node, ast.Expr)}
    held = (
        getattr(node, key, "") for node in nodes if node not in docstrings for key in ("value", "id", "attr", "name")
    )
    return f" {' | '.join(words(each) for each in set(held) if isinstance(each, str))} "


def test_the_scan_sees_strings_and_identifiers():
    found = code_of('"""Bless."""\ndef uncanny_dodge(): return {"Sneak Attack": 1}  # rage')
    assert [f" {name} " in found for name in ("uncanny dodge", "sneak attack", "bless", "rage")] == [
        True,
        True,
        False,
        False,
    ]


def test_no_python_names_a_feature_or_a_spell():
    names = every_name() - set(map(words, f"{PLAIN_WORDS}, {KEYS}".split(",")))
    assert len(names) > 500
    texts = {
        str(path.relative_to(SOURCE)): code_of(path.read_text("utf-8").replace(ICON, ""))
        for path in SOURCE.rglob("*.py")
    }
    assert [(name, path) for name in sorted(names) for path, text in texts.items() if f" {name} " in text] == []
