"""Every feature that 5e-database lists is accounted for, and how many are modelled."""

import json
import re
from collections import Counter

import pytest

from buckler.creatures.definitions import bundled_trait
from buckler.creatures.terms import is_trait_of
from buckler.library.progression import classes_of, options_of

YEARS = {"5e": 2014, "2024": 2024}
# Headings, a caster's figures, and the list of spells or gear that the builder's caller chooses.
NO_FEATURES = (
    r"ability score|.* feature$|spellcasting|.* spells$|bonus (cantrip|proficienc)|primal path|bard college"
    r"|divine domain|druid circle|circle of the land|druidic|.* archetype|monastic tradition|sacred oath"
    r"|sorcerous origin|.* patron$|arcane tradition|.* subclass|epic boon"
)
OUR_NAMES = {
    "additional fighting style": "fighting style", "extra attack (2)": "third attack",
    "extra attack (3)": "fourth attack", "divine intervention improvement": "divine intervention",
    "flexible casting": "font of magic", "two extra attacks": "third attack", "three extra attacks": "fourth attack",
}  # fmt: skip
FEATURES_ALL_THE_SAME = ("beast spells", "sculpt spells", "signature spells", "contact patron")


def listed(data, edition):
    """Each feature of each class once, by its first level."""
    found, path = {}, data / f"5e-database/{YEARS[edition]}/5e-SRD-Features.json"
    for each in json.loads(path.read_text("utf-8")):
        level = each["level"] if edition == "5e" else int(each["level"]["name"].split()[-1])
        name = each["name"].lower().replace("channel divinity: ", "").replace("ki emp", "ki-emp")
        if not (each.get("parent") or name.startswith(("eldritch invocation:", "metamagic:"))):
            name = OUR_NAMES.get(name) or re.sub(r"( \(|:).*", "", name)
            if name in FEATURES_ALL_THE_SAME or not re.match(NO_FEATURES, name):
                key = each["class"]["index"], OUR_NAMES.get(name, name)
                found[key] = min(level, found.get(key, level))
    return found


def ours(edition, class_):
    """By 5e-database's names: our name, or a choice's usual option, and its level."""
    about = classes_of(edition)[class_]
    own = {each.split(" (")[0]: (each, at) for at, some in about.features.items() for each in some}
    return own | {kind: (choice.among[0], choice.at[0]) for kind, choice in about.choices.items()}


def verdict(edition, name):
    options = options_of(edition)
    if name in (*options.no_effect, *options.not_modelled):
        return "no effect" if name in options.no_effect else "missing"
    if name in options.gains and options.gains[name].part_of:
        return verdict(edition, options.gains[name].part_of)
    assert is_trait_of(edition, name) or name in options.gains, name
    return "in part" if is_trait_of(edition, name) and bundled_trait(name, edition).left_out else "whole"


@pytest.mark.parametrize("edition", YEARS)
def test_every_feature_is_accounted_for_at_its_level(data, edition):
    for (class_, feature), level in listed(data, edition).items():
        assert ours(edition, class_)[feature][1] == level, feature


@pytest.mark.parametrize("edition", YEARS)
def test_every_name_is_explained(edition):
    options = options_of(edition)
    origins = [*options.species.values(), *options.backgrounds.values()]
    lists = [options.feats, *(each.traits for each in origins)]
    lists += [some for about in classes_of(edition).values() for some in about.features.values()]
    lists += [choice.among for each in (*origins, *classes_of(edition).values()) for choice in each.choices.values()]
    assert all(verdict(edition, name) for some in lists for name in some)
    assert not set(options.no_effect) & set(options.not_modelled)


@pytest.mark.parametrize(
    ("edition", "idle", "whole", "short"),
    [
        ("5e", 24, 81, ["divine intervention", "frenzy", "song of rest", "wild shape"]),
        ("2024", 30, 99, ["faithful steed", "wild companion"]),
    ],
)
def test_the_share_that_is_modelled(data, edition, idle, whole, short):
    """docs/characters.md quotes these."""
    names = [ours(edition, each)[feature][0] for (each, feature), level in listed(data, edition).items() if level <= 11]
    counts = Counter(verdict(edition, name) for name in names)
    assert sorted(name for name in names if verdict(edition, name) in ("missing", "in part")) == short
    assert (counts["no effect"], counts["whole"]) == (idle, whole)
