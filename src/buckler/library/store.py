"""The user's library on disk: one SQLite file, in which every change is one transaction."""

import json
import os
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import astuple
from pathlib import Path
from typing import Any, NamedTuple

from buckler.creatures import Creature
from buckler.errors import BucklerError, quoted
from buckler.files import writing
from buckler.home import home
from buckler.library.entry import Entry
from buckler.library.names import key_for, loose_key_for

FORMAT = 1  # SQLite's user_version
WAIT = 30  # seconds, for another command's write to end
_LISTED = "name, edition, source, hp, ac, challenge, hit_dice, level, type"
_TABLES = (
    """CREATE TABLE creatures (
        key TEXT NOT NULL, loose_key TEXT NOT NULL, name TEXT NOT NULL, edition TEXT NOT NULL, source TEXT NOT NULL,
        hp INTEGER, ac INTEGER, challenge REAL, hit_dice REAL, level INTEGER, type TEXT,
        edited INTEGER NOT NULL, record TEXT NOT NULL, PRIMARY KEY (key, edition))""",
    "CREATE INDEX by_loose_key ON creatures (loose_key, edition)",
    f"PRAGMA user_version = {FORMAT}",
)


class Stored(NamedTuple):
    record: str
    source: str
    edited: bool


def location() -> Path:
    return home() / "library.sqlite"


@contextmanager
def _opened(mode: str) -> Iterator[sqlite3.Connection]:
    try:
        address = f"{location().absolute().as_uri()}?mode={mode}"
        with closing(sqlite3.connect(address, uri=True, timeout=WAIT, isolation_level=None)) as database:
            yield database  # closing rolls back whatever was not committed
    except sqlite3.Error as error:
        raise _trouble(error) from None


def _trouble(error: sqlite3.Error) -> BucklerError:
    kind = getattr(error, "sqlite_errorname", "")
    if kind.startswith(("SQLITE_BUSY", "SQLITE_LOCKED")):
        what = "is being changed by another command. Try again when that ends."
    elif kind.startswith(("SQLITE_FULL", "SQLITE_IOERR")):
        what = f"could not be used ({error}). Check that the disk has room."
    elif kind.startswith(("SQLITE_READONLY", "SQLITE_CANTOPEN", "SQLITE_PERM")):
        what = "is read-only or cannot be opened. Check its permissions, or set BUCKLER_HOME to another folder."
    else:
        what = f"is damaged ({quoted(str(error))}). Restore it from a backup, or move it away to start a new one."
    return BucklerError(f"the library {location()} {what} Nothing was changed.")


def _has_tables(database: sqlite3.Connection) -> bool:
    version = database.execute("PRAGMA user_version").fetchone()[0]
    if version > FORMAT:
        raise BucklerError(f"the library {location()} is from a newer Buckler (format {version}). Upgrade Buckler.")
    return bool(version)


def _select(query: str, *values: object) -> list[Any]:
    if not os.path.lexists(location()):
        return []
    with _opened("rw") as database:  # never creates the file, but may finish undoing an interrupted write
        return database.execute(query, values).fetchall() if _has_tables(database) else []


def _creature(name: str, record: str) -> Creature:
    try:
        return Creature.read(json.loads(record))
    except (ValueError, TypeError) as error:
        advice = "Import it again with --replace, or `buckler library remove` it."
        raise BucklerError(f"the library {location()} has a damaged entry {quoted(name)}: {error} {advice}") from None


def named(name: str, edition: str) -> list[Creature]:
    """The creature with that name or, failing that, with its words in another order; or nothing."""
    query = "SELECT name, record FROM creatures WHERE loose_key = ? AND edition = ? ORDER BY key != ?, key LIMIT 1"
    return [_creature(*row) for row in _select(query, loose_key_for(name), edition, key_for(name))]


def creatures(edition: str) -> list[Creature]:
    return [_creature(*row) for row in _select("SELECT name, record FROM creatures WHERE edition = ?", edition)]


def entries() -> list[Entry]:
    return [Entry(*row) for row in _select(f"SELECT {_LISTED} FROM creatures")]


def record_of(creature: Creature) -> str:
    return json.dumps(creature.written(), separators=(",", ":"))


class Change:
    """An open transaction."""

    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database

    def stored(self, name: str, edition: str) -> Stored | None:
        query = "SELECT record, source, edited FROM creatures WHERE key = ? AND edition = ?"
        row = self._database.execute(query, (key_for(name), edition)).fetchone()
        return Stored(*row) if row else None

    def put(self, creature: Creature, stored: Stored) -> None:
        listed = astuple(Entry.of(creature, stored.source))[:-1]
        row = (key_for(creature.name), loose_key_for(creature.name), *listed, stored.edited, stored.record)
        self._database.execute(f"INSERT OR REPLACE INTO creatures VALUES ({', '.join('?' * len(row))})", row)

    def delete(self, doomed: Iterable[Entry]) -> None:
        keys = [(key_for(entry.name), entry.edition) for entry in doomed]
        self._database.executemany("DELETE FROM creatures WHERE key = ? AND edition = ?", keys)


@contextmanager
def change() -> Iterator[Change]:
    """All of what is done inside is stored, or none of it."""
    with writing(location()):
        home().mkdir(parents=True, exist_ok=True)
    with _opened("rwc") as database:
        database.execute("BEGIN IMMEDIATE")
        if not _has_tables(database):
            for statement in _TABLES:
                database.execute(statement)
        yield Change(database)
        database.execute("COMMIT")
