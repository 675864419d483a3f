"""Telling Buckler's features by what other tools call them."""

import re
import tomllib
from functools import cache
from pathlib import Path
from typing import Any

from buckler.creatures.terms import EditionName, is_trait_of
from buckler.readers.characters.sheet import Feature
from buckler.words import folded


@cache
def _names() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))


def key_of(name: str) -> str:
    return folded(re.sub(r"[:,()]", " ", re.sub(r"['’]", "", name)))


@cache
def listed(key: str) -> frozenset[str]:
    return frozenset(map(key_of, _names()[key].split(",")))


def keys_of(feature: Feature) -> list[str]:
    """`Fighting Style: Archery` and `Brutal Critical (2 dice)` go by their parts too."""
    names = [feature.name, *feature.also, feature.name.rpartition(":")[2], *re.split(r"\(| - ", feature.name)[:1]]
    keys = list(map(key_of, names))
    return keys + [key_of(_names()["also"][key]) for key in keys if key in _names()["also"]]


def is_srd_subclass(name: str) -> bool:
    return bool(listed("subclasses") & {key_of(name), *key_of(name).split()})


def is_heading(feature: Feature) -> bool:
    return any(re.fullmatch("|".join(_names()["headings"]), key) for key in keys_of(feature))


def is_run(name: str, edition: EditionName) -> bool:
    """Whether Buckler's feature of this name gives its bonuses itself."""
    return is_trait_of(edition, key_of(name)) and key_of(name) not in listed("in_figures")
