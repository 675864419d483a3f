"""A campaign on disk: one SQLite file, in which every entry, undo and redo is one transaction.

Entries are only ever added. Each names the one before it, so they make a tree: the line of play runs back from
its `tip`, and any other leaf ends a line that was abandoned.
"""

import hashlib
import json
import sqlite3
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from typing import Any, NamedTuple

from pydantic import TypeAdapter

from buckler.errors import BucklerError
from buckler.table.scene import Line

FORMAT = 3  # SQLite's user_version. It adds to 2 only fields of scenes and lines, which 2 would drop unseen
APPLICATION = 0x42434B4C  # SQLite's application_id: "BCKL"
LARGEST_SCENE = 20_000_000  # bytes, unpacked
WAIT = 5  # seconds, for another program's write to end
TABLES = {
    "campaign": "name TEXT NOT NULL, head INTEGER NOT NULL, revision INTEGER NOT NULL",
    "creatures": "key TEXT PRIMARY KEY, record TEXT NOT NULL",
    "entries": """number INTEGER PRIMARY KEY, made TEXT NOT NULL, label TEXT NOT NULL, action TEXT NOT NULL,
        answers TEXT NOT NULL, lines TEXT NOT NULL, scene BLOB NOT NULL""",
}
# Format 2 adds these. They stay null in the rows of format 1, which make a single line.
_ADDED = {"campaign": ("tip", "length"), "entries": ("parent", "depth", "checksum")}
_LINES = TypeAdapter(list[Line])
_MISREAD = (zlib.error, ValueError, TypeError, LookupError, AttributeError, RecursionError, OverflowError)


class Damaged(BucklerError):
    """The file does not hold what was written to it."""


class Head(NamedTuple):
    name: str
    number: int  # along the line of play, of the entry in force; those after it have been undone
    revision: int  # rises with every change
    tip: int  # the id of the line's last entry


class Entry(NamedTuple):
    label: str
    action: str  # JSON, like `answers` and `scene`
    answers: str
    lines: list[Line]
    scene: str


class Row(NamedTuple):
    """An entry as it is stored."""

    id: int
    made: str
    label: str
    action: str
    answers: str
    lines: str
    scene: bytes
    parent: int  # 0 for a first entry
    depth: int  # its number along its line
    checksum: int | None = None

    @classmethod
    def of(cls, entry: Entry, id_: int, parent: int, depth: int) -> "Row":
        made, packed = datetime.now(UTC).isoformat(timespec="seconds"), zlib.compress(entry.scene.encode())
        return cls(id_, made, entry.label, entry.action, entry.answers, json.dumps(entry.lines), packed, parent, depth)

    @classmethod
    def read(cls, stored: tuple[Any, ...]) -> "Row":
        return cls(*stored) if any(stored[7:]) else cls._make((*stored[:7], stored[0] - 1, stored[0], None))

    @property
    def sealed(self) -> "Row":
        figures = json.dumps([*self[:6], self.parent, self.depth]).encode()
        return self._replace(checksum=zlib.crc32(figures + self.scene))

    @property
    def is_sound(self) -> bool:
        """Format 1 has no checksum but its packed scene's, so the rest need only parse."""
        try:
            if self.checksum is not None:
                return self == self.sealed and 0 <= self.parent < self.id
            unpacked(self.scene), json.loads(self.action), json.loads(self.answers), _LINES.validate_json(self.lines)
            return (
                bool(datetime.fromisoformat(self.made)) and isinstance(self.label, str) and self.parent == self.id - 1
            )
        except _MISREAD:
            return False


class Abandoned(NamedTuple):
    """A line of play that was undone, and then not followed."""

    tip: int
    entries: int  # that the present line lacks
    after: str | None  # the label of the last entry that they share
    last: str
    made: datetime


def unpacked(scene: bytes) -> str:
    unpacker = zlib.decompressobj()
    text = unpacker.decompress(scene, LARGEST_SCENE)
    if not unpacker.eof:  # where its checksum is
        raise zlib.error("cut short")
    return text.decode()


def key_of_record(record: str) -> str:
    return hashlib.sha256(record.encode()).hexdigest()[:16]


def blank(name: str) -> sqlite3.Connection:
    """A new campaign, in memory."""
    database = sqlite3.connect(":memory:", isolation_level=None)
    database.execute(f"PRAGMA application_id = {APPLICATION}")
    for table, columns in TABLES.items():
        database.execute(f"CREATE TABLE {table} ({columns})")
    _migrate(database, 1)
    database.execute("INSERT INTO campaign VALUES (?, 0, 0, 0, 0)", (name,))
    return database


def _migrate(database: sqlite3.Connection, version: int) -> None:
    for table, columns in _ADDED.items() if version < 2 else ():
        for column in columns:
            database.execute(f"ALTER TABLE {table} ADD COLUMN {column} INTEGER")
    database.execute(f"PRAGMA user_version = {FORMAT}")


def check_format(version: int, where: str) -> None:
    if FORMAT < version < 100:  # past that, it is damage
        raise BucklerError(f"{where} is from a newer Buckler (format {version}). Upgrade Buckler.")


@contextmanager
def reading(where: str) -> Iterator[None]:
    """Turn what a bad file or a bad disk raises into a message."""
    try:
        yield
    except BucklerError:
        raise
    except (sqlite3.Error, *_MISREAD) as error:
        kind = getattr(error, "sqlite_errorname", "")
        if kind.startswith(("SQLITE_BUSY", "SQLITE_LOCKED")):
            what = "is being changed by another program. Try again."
        elif kind.startswith(("SQLITE_FULL", "SQLITE_IOERR", "SQLITE_READONLY", "SQLITE_CANTOPEN", "SQLITE_PERM")):
            what = f"cannot be used ({error}). Check that the disk has room and that its folder can be written to."
        else:
            raise Damaged(f"{where} is damaged.") from None
        raise BucklerError(f"{where} {what} Nothing was changed.") from None


class Store:
    """An entry is asked for by its number along the line of play, as that stood at the last `head` or `change`."""

    def __init__(self, database: sqlite3.Connection, where: str) -> None:
        self.database, self.where = database, where
        self._parents: dict[int, int] = {}
        self._line: list[int] = []
        with reading(where):
            check_format(self._version(), where)
            if (
                database.execute("PRAGMA application_id").fetchone()[0] != APPLICATION
                or not 0 < self._version() <= FORMAT
            ):
                raise ValueError("not a campaign's header")
            database.execute("PRAGMA synchronous = FULL")

    def _version(self) -> int:
        return int(self.database.execute("PRAGMA user_version").fetchone()[0])

    @property
    def newest(self) -> int:
        """The id of the entry last made, which is how many there are."""
        return len(self._parents)

    @property
    def length(self) -> int:
        return len(self._line)

    def head(self) -> Head:
        with reading(self.where):
            tip, parent = ("tip", "parent") if self._version() > 1 else ("NULL", "NULL")
            name, number, revision, last = self.database.execute(
                f"SELECT name, head, revision, {tip} FROM campaign"
            ).fetchone()
            query = f"SELECT number, coalesce({parent}, number - 1) FROM entries WHERE number > ?"
            self._parents.update(self.database.execute(query, (self.newest,)))
            head = Head(name, number, revision, self.newest if last is None else last)
            self._line = self.line_to(head.tip)
            if not (isinstance(name, str) and isinstance(revision, int) and number in range(len(self._line) + 1)):
                raise ValueError("not a place on the line")
            return head

    def line_to(self, tip: int, shared: frozenset[int] = frozenset()) -> list[int]:
        """The ids of the entries that lead to one, after any that are `shared`."""
        line = []
        while tip and tip not in shared:
            line.append(tip)
            if (tip := self._parents[tip]) >= line[-1]:
                raise ValueError("an entry comes before its parent")
        return line[::-1]

    def check(self) -> None:
        """Read it all, and raise `Damaged` at anything amiss."""
        with reading(self.where):
            run = self.database.execute
            if not (
                run("PRAGMA integrity_check").fetchall() == [("ok",)]
                and all(key == key_of_record(record) for key, record in run("SELECT key, record FROM creatures"))
                and all(
                    row.id == place and row.is_sound
                    for place, row in enumerate(map(Row.read, run("SELECT * FROM entries")), 1)
                )
            ):
                raise ValueError("it does not hold what was written")
            for table, columns in TABLES.items():
                names = [each.split()[0] for each in columns.split(",")] + [*_ADDED.get(table, ())] * (
                    self._version() > 1
                )
                if [column[0] for column in run(f"SELECT * FROM {table} LIMIT 0").description] != names:
                    raise ValueError("not a campaign's tables")

    def _value(self, column: str, id_: int) -> Any:
        return self.database.execute(f"SELECT {column} FROM entries WHERE number = ?", (id_,)).fetchone()[0]

    def scene(self, number: int, tip: int) -> str:
        """Along any line, so that it can be read before it is moved to."""
        with reading(self.where):
            return unpacked(self._value("scene", self.line_to(tip)[number - 1])) if number else "{}"

    def label(self, number: int) -> str | None:
        with reading(self.where):
            return str(self._value("label", self._line[number - 1])) if 0 < number <= len(self._line) else None

    def lines(self, last: int, most: int | None = None) -> list[tuple[int, list[Line]]]:
        """The lines of the entries up to `last`, or of the latest `most` of them that have any."""
        found: list[tuple[int, list[Line]]] = []
        with reading(self.where):
            for number in range(last, 0, -1):
                if lines := _LINES.validate_json(self._value("lines", self._line[number - 1])):
                    found.append((number, lines))
                    if len(found) == most:
                        break
        return found[::-1]

    def abandoned(self) -> list[Abandoned]:
        """The newest first."""
        shared, found = frozenset(self._line), []
        with reading(self.where):
            for tip in sorted(self._parents.keys() - self._parents.values() - shared, reverse=True):
                own = self.line_to(tip, shared)
                fork, made = self._parents[own[0]], datetime.fromisoformat(self._value("made", tip))
                after = self._value("label", fork) if fork else None
                found.append(Abandoned(tip, len(own), after, self._value("label", tip), made))
        return found

    def record(self, key: str) -> object:
        with reading(self.where):
            return json.loads(self.database.execute("SELECT record FROM creatures WHERE key = ?", (key,)).fetchone()[0])

    def put_records(self, records: list[str]) -> list[str]:
        """Gives their keys."""
        keys = [key_of_record(record) for record in records]
        with self._transaction():
            self.database.executemany("INSERT OR IGNORE INTO creatures VALUES (?, ?)", zip(keys, records, strict=True))
        return keys

    def put_row(self, row: Row) -> None:
        self.database.execute(f"INSERT INTO entries VALUES ({', '.join('?' * len(row))})", row.sealed)

    def change(self, old: Head, new: Head, entry: Entry | None = None) -> Head | None:
        """None, with nothing done, if the campaign is no longer at `old`. An entry ends the line, at `new.number`."""
        with self._transaction():
            if self.database.execute("SELECT revision FROM campaign").fetchone()[0] != old.revision:
                return None
            if self._version() < FORMAT:  # not on opening, so that a full or read-only disk can still be read
                _migrate(self.database, self._version())
            if entry:
                line = [*self._line[: new.number - 1], self.newest + 1]
                parents = {line[-1]: [0, *line][-2]}
                self.put_row(Row.of(entry, line[-1], parents[line[-1]], new.number))
                new = new._replace(tip=line[-1])
            else:
                line, parents = self.line_to(new.tip), {}
            update = "UPDATE campaign SET name = ?, head = ?, revision = ?, tip = ?, length = ?"
            self.database.execute(update, (*new, len(line)))
        self._line = line
        self._parents |= parents
        return new

    @contextmanager
    def _transaction(self) -> Iterator[None]:
        with reading(self.where), self.database:
            self.database.execute("BEGIN IMMEDIATE")
            yield
