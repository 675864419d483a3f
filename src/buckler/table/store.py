"""A campaign on disk: one SQLite file, in which every entry, undo and redo is one transaction."""

import json
import sqlite3
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from typing import NamedTuple

from pydantic import TypeAdapter

from buckler.errors import BucklerError, quoted
from buckler.table.scene import Line

FORMAT = 1  # SQLite's user_version
APPLICATION = 0x42434B4C  # SQLite's application_id: "BCKL"
LARGEST_SCENE = 20_000_000  # bytes, unpacked
WAIT = 5  # seconds, for another program's write to end
TABLES = {
    "campaign": "name TEXT NOT NULL, head INTEGER NOT NULL, revision INTEGER NOT NULL",
    "creatures": "key TEXT PRIMARY KEY, record TEXT NOT NULL",
    "entries": """number INTEGER PRIMARY KEY, made TEXT NOT NULL, label TEXT NOT NULL, action TEXT NOT NULL,
        answers TEXT NOT NULL, lines TEXT NOT NULL, scene BLOB NOT NULL""",
}
_LINES = TypeAdapter(list[Line])


class Head(NamedTuple):
    name: str
    number: int  # of the entry in force; those after it have been undone
    revision: int  # rises with every change


class Entry(NamedTuple):
    label: str
    action: str  # JSON, like `answers` and `scene`
    answers: str
    lines: list[Line]
    scene: str


def blank(name: str) -> sqlite3.Connection:
    """A new campaign, in memory."""
    database = sqlite3.connect(":memory:", isolation_level=None)
    database.executescript(f"PRAGMA application_id = {APPLICATION}; PRAGMA user_version = {FORMAT};")
    for table, columns in TABLES.items():
        database.execute(f"CREATE TABLE {table} ({columns})")
    database.execute("INSERT INTO campaign VALUES (?, 0, 0)", (name,))
    return database


@contextmanager
def reading(where: str) -> Iterator[None]:
    """Turn what a bad file or a bad disk raises into a message."""
    try:
        yield
    except BucklerError:
        raise
    except (sqlite3.Error, zlib.error, ValueError, TypeError, LookupError) as error:
        kind = getattr(error, "sqlite_errorname", "")
        if kind.startswith(("SQLITE_BUSY", "SQLITE_LOCKED")):
            what = "is being changed by another program. Try again."
        elif kind.startswith(("SQLITE_FULL", "SQLITE_IOERR", "SQLITE_READONLY", "SQLITE_CANTOPEN", "SQLITE_PERM")):
            what = f"cannot be used ({error}). Check that the disk has room and that its folder can be written to."
        else:
            what = f"is damaged, or is not a Buckler campaign ({quoted(str(error))}). Try an exported copy."
        raise BucklerError(f"{where} {what} Nothing was changed.") from None


class Store:
    def __init__(self, database: sqlite3.Connection, where: str) -> None:
        self.database, self.where = database, where
        with reading(where):
            if database.execute("PRAGMA application_id").fetchone()[0] != APPLICATION:
                raise BucklerError(f"{where} is not a Buckler campaign.")
            if (version := database.execute("PRAGMA user_version").fetchone()[0]) > FORMAT:
                raise BucklerError(f"{where} is from a newer Buckler (format {version}). Upgrade Buckler.")
            database.execute("PRAGMA synchronous = FULL")

    def head(self) -> Head:
        with reading(self.where):
            name, number, revision = self.database.execute("SELECT name, head, revision FROM campaign").fetchone()
            return Head(str(name), int(number), int(revision))

    def scene(self, number: int) -> str:
        if not number:
            return "{}"
        with reading(self.where):
            (packed,) = self.database.execute("SELECT scene FROM entries WHERE number = ?", (number,)).fetchone()
            return zlib.decompressobj().decompress(packed, LARGEST_SCENE).decode()

    def label(self, number: int) -> str | None:
        with reading(self.where):
            row = self.database.execute("SELECT label FROM entries WHERE number = ?", (number,)).fetchone()
        return str(row[0]) if row else None

    def lines(self, last: int, most: int | None = None) -> list[tuple[int, list[Line]]]:
        """The lines of the entries up to `last`, or of the latest `most` of them that have any."""
        query = "SELECT number, lines FROM entries WHERE number <= ? AND lines != '[]' ORDER BY number DESC LIMIT ?"
        with reading(self.where):
            rows = self.database.execute(query, (last, most or -1)).fetchall()
            return [(number, _LINES.validate_json(lines)) for number, lines in reversed(rows)]

    def record(self, key: str) -> object:
        with reading(self.where):
            return json.loads(self.database.execute("SELECT record FROM creatures WHERE key = ?", (key,)).fetchone()[0])

    def put_records(self, records: dict[str, str]) -> None:
        with self._transaction():
            self.database.executemany("INSERT OR IGNORE INTO creatures VALUES (?, ?)", records.items())

    def change(self, old: Head, new: Head, entry: Entry | None = None) -> bool:
        """False, with nothing done, if the campaign is no longer at `old`. An entry replaces all that were undone."""
        with self._transaction():
            update = "UPDATE campaign SET name = ?, head = ?, revision = ? WHERE revision = ?"
            if not self.database.execute(update, (*new, old.revision)).rowcount:
                return False
            if entry:
                made, lines = datetime.now(UTC).isoformat(timespec="seconds"), json.dumps(entry.lines)
                row = (new.number, made, entry.label, entry.action, entry.answers, lines)
                self.database.execute("DELETE FROM entries WHERE number >= ?", (new.number,))
                packed = zlib.compress(entry.scene.encode())
                self.database.execute("INSERT INTO entries VALUES (?, ?, ?, ?, ?, ?, ?)", (*row, packed))
        return True

    @contextmanager
    def _transaction(self) -> Iterator[None]:
        with reading(self.where), self.database:
            self.database.execute("BEGIN IMMEDIATE")
            yield
