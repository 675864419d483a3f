"""A side as people type it: names and files, each with a count if they like."""

import os
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cache
from itertools import takewhile
from pathlib import Path
from random import Random
from typing import Any

from buckler import limits
from buckler.creatures import Creature
from buckler.creatures.terms import EDITIONS
from buckler.dice import Dice, parse_dice
from buckler.errors import BucklerError, quoted
from buckler.files import STANDARD_INPUT
from buckler.library.entry import BUNDLED, Entry
from buckler.library.lookup import built, find, look_up, search
from buckler.library.names import key_for
from buckler.readers import load
from buckler.readers.formats import SUFFIXES
from buckler.words import one_line

Spec = str | Path | Creature | Mapping[str, Any]
_VERSUS = ("vs", "vs.", "versus")
_DICE = r"[0-9]*d[0-9]+(?:\s?[-+–−]\s?[0-9]+)?(?:\s?[x×*]\s?[0-9]+)?|[0-9]+[-–][0-9]+"
_COUNT = re.compile(rf"(?:{_DICE}|-?[0-9][0-9,]*)\s?[x×]?|[x×]", re.IGNORECASE)
_COUNT_FIRST = re.compile(rf"(?P<count>{_DICE}|-?[0-9][0-9,]*)(?:\s?[x×*])?\s+(?P<what>\S.*)", re.IGNORECASE)
_COUNT_LAST = re.compile(rf"(?P<what>.*\S)\s[x×]\s?(?P<count>{_DICE}|[0-9]+)", re.IGNORECASE)
_ONE = Dice(modifier=1)
_LONGEST_NAME = 6  # words, when typed without quotes


def split_sides(words: Sequence[str]) -> tuple[list[str], list[str]]:
    """The words before and after `vs`."""
    if len(words) == 1:
        words = re.split(r"(?i)\s(vs\.?|versus)\s", words[0])
    places = [place for place, word in enumerate(words) if word.strip().lower() in _VERSUS]
    if len(places) != 1 or places[0] in (0, len(words) - 1):
        raise BucklerError('name two sides with one "vs" between them, as in: party-3 vs ogre "4 goblin"')
    return list(words[: places[0]]), list(words[places[0] + 1 :])


def read_sides(
    first: Spec | Sequence[Spec], second: Spec | Sequence[Spec], edition: str, seed: int | None = None
) -> tuple[list[Creature], list[Creature]]:
    """Each side rolls its counts apart from the other."""
    return read_side(first, edition, seed), read_side(second, edition, None if seed is None else seed + 1)


def read_side(specs: Spec | Sequence[Spec], edition: str = "5e", seed: int | None = None) -> list[Creature]:
    """One entry for each individual: `["ogre", "4 goblin"]` gives five. `2d4 orc` needs a `seed` to be rolled."""
    listed, chance = (
        [specs] if isinstance(specs, str | Mapping | Creature) or not isinstance(specs, Iterable) else list(specs),
        Random(seed),
    )
    groups = [(rolled(count, None if seed is None else chance), each) for count, each in _groups(listed, edition)]
    size = sum(count * len(creatures) for count, creatures in groups)
    if size > limits.CREATURES_A_SIDE:
        raise BucklerError(f"{size:,} creatures are too many for one side: the limit is {limits.CREATURES_A_SIDE:,}.")
    if not size:
        raise BucklerError('a side needs at least one creature, such as ogre or "4 goblin".')
    return [creature for count, creatures in groups for _ in range(count) for creature in creatures]


def candidates(typed: str, edition: str = "5e", only: bool = False, **filters: Any) -> tuple[Dice, list[Entry]]:
    """A count, and what a half-typed name may mean. What `read_side` would take for it comes first."""
    count, what = count_of(typed, edition)
    meant = look_up(what, edition)
    name = key_for(meant[0].name if len(meant) == 1 else what)

    def likelihood(entry: Entry) -> tuple[object, ...]:
        kind = 0 if entry.members > 1 else 1 if entry.level is None else 2
        edition_rank = -1 if entry.edition == edition else EDITIONS.index(entry.edition)
        return key_for(entry.name) != name, edition_rank, kind, entry.level or 0

    found = search(what, edition if only else None, **filters)
    if (
        meant
        and not any(filters.values())
        and meant == built(key_for(what), meant[0].edition)
        and not (only and meant[0].edition != edition)
    ):
        party = Entry.of_party(key_for(what).replace(" ", "-"), meant)
        found.insert(0, party if len(meant) > 1 else Entry.of(meant[0], BUNDLED))
    return count, sorted(found, key=likelihood)


def is_file(spec: str) -> bool:
    return spec == STANDARD_INPUT or (os.path.exists(spec) and not os.path.isdir(spec))


def _groups(specs: list[Spec], edition: str) -> Iterator[tuple[Dice, list[Creature]]]:
    for spec in rejoined(specs, edition):
        if isinstance(spec, Creature):
            yield _ONE, [spec]
        elif isinstance(spec, Mapping):
            yield _ONE, [Creature.read(dict(spec), one_line(str(spec.get("name", ""))))]
        elif isinstance(spec, Path):
            yield _ONE, load(spec)
        elif isinstance(spec, str):
            count, what = count_of(spec, edition)
            yield count, load(what) if names_a_file(what, edition) else find(what, edition)
        else:
            raise BucklerError(f"{quoted(spec)} is not a creature, a name or a file.")


def names_a_file(what: str, edition: str) -> bool:
    """Whether it is a file, or is meant as one: a missing file should be reported as such."""
    meant = what.lower().endswith(SUFFIXES) or "/" in what or os.sep in what
    return is_file(what) or (meant and not look_up(what, edition))


def count_of(spec: str, edition: str) -> tuple[Dice, str]:
    """`4 goblin`, `2d4 goblin`, `4x goblin` or `goblin x4` as a count and the rest. `5 headed hydra` may be a name."""
    text = spec.strip()
    found = len(text) < 5_000 and (_COUNT_FIRST.fullmatch(text) or _COUNT_LAST.fullmatch(text))
    if not found or is_file(spec):
        return _ONE, spec
    if not _is_known(found["what"], edition) and look_up(text, edition):
        return _ONE, spec
    digits = found["count"].replace(",", "")
    count = None if len(digits) > 9 and digits.lstrip("-").isdigit() else parse_dice(digits)
    if not count or not 1 <= count.highest <= limits.CREATURES_A_SIDE:
        raise BucklerError(f"{quoted(spec)}: a count is from 1 to the limit of {limits.CREATURES_A_SIDE:,} a side.")
    return count, found["what"]


def rolled(count: Dice, chance: Random | None) -> int:
    """At least one. With nothing to roll it by, its average."""
    if not (chance and count.pools):
        return max(1, int(count.mean + 0.5))
    from buckler.chances import dice_chances

    chances = dice_chances(count)
    return max(1, *chance.choices(list(chances), list(chances.values())))


def _is_known(what: str, edition: str) -> bool:
    return is_file(what) or bool(look_up(what, edition))


def rejoined(specs: list[Spec], edition: str) -> list[Spec]:
    """Put together what a shell split for want of quotes: `4 goblin`, `hill giant`.

    Words that each name something stay apart, so `orc ogre` is two creatures.
    """
    known = cache(lambda spec: _is_known(spec, edition))
    joined: list[Spec] = []
    place = 0
    while place < len(specs):
        ahead = takewhile(lambda spec: isinstance(spec, str), specs[place : place + _LONGEST_NAME + 2])
        words = list(map(str, ahead))
        counts = next((n for n, word in enumerate(words) if not _COUNT.fullmatch(word.strip())), 0)
        length = counts + _name_length(words[counts:], known)
        joined.append(" ".join(words[:length]) if length > 1 else specs[place])
        place += length
    return joined


def _name_length(words: list[str], known: Callable[[str], bool]) -> int:
    single = list(takewhile(lambda word: len(word.split()) == 1, words))
    for length in range(len(single), 1, -1):
        run = single[:length]
        if run[-1].isdigit() and length < len(words) and known(" ".join(run[:-1])):
            continue  # the number counts what follows it
        if not all(map(known, run)) and known(" ".join(run)):
            return length
    return 1
