"""The creatures that come with Buckler: a file each, or a party of four, in a folder for each edition."""

import tomllib
from functools import cache
from pathlib import Path

from buckler.creatures import Creature
from buckler.library.entry import BUNDLED, Entry
from buckler.library.names import key_for, loose_key_for

FOLDER = Path(__file__).parent / "bundled"


@cache
def _files(edition: str) -> dict[str, Path]:
    return {key_for(path.stem): path for path in sorted((FOLDER / edition).glob("*.toml"))}


@cache
def _read(path: Path) -> tuple[Creature, ...]:
    document = tomllib.loads(path.read_text(encoding="utf-8"))
    if "built" in document:
        from buckler.library.builder import built_by_name

        return built_by_name(document["built"], document["edition"])
    return tuple(Creature.read(record, path.name) for record in document.get("creature", [document]))


def named(name: str, edition: str) -> list[Creature]:
    """The creature or party with that name, in any order of its words; or nothing."""
    loose = loose_key_for(name)
    for key, path in _files(edition).items():
        if loose == " ".join(sorted(key.split())):
            return list(_read(path))
    # A party's members are named for their level, and opening the parties is the slow part.
    party = _files(edition).get(f"party {loose.partition(' ')[0]}")
    return [member for member in _read(party) if loose_key_for(member.name) == loose] if party else []


def names(edition: str) -> list[str]:
    parties = [path for key, path in _files(edition).items() if key.startswith("party ")]
    return [path.stem for path in _files(edition).values()] + [each.name for path in parties for each in _read(path)]


def creatures(edition: str) -> list[Creature]:
    return [creature for path in _files(edition).values() for creature in _read(path)]


def entries(edition: str) -> list[Entry]:
    parties = [Entry.of_party(path.stem, party) for path in _files(edition).values() if len(party := _read(path)) > 1]
    return parties + [Entry.of(creature, BUNDLED) for creature in creatures(edition)]
