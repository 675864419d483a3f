"""Rolling copies of each campaign, in a folder beside it. Each is named for how many entries it holds."""

import glob
from contextlib import suppress
from pathlib import Path
from threading import Thread

from buckler.errors import BucklerError
from buckler.files import write_atomically
from buckler.table.store import Store, reading

KEPT = 3
EVERY = 10  # entries, or in a long campaign so many in a hundred:
EVERY_PERCENT = 2


def folder_of(path: Path) -> Path:
    return path.parent / "backups"


def backups_of(path: Path) -> list[Path]:
    """The newest first."""
    return sorted(folder_of(path).glob(f"{glob.escape(path.stem)}-{'[0-9]' * 9}{path.suffix}"), reverse=True)


class Backups:
    """Each is written by a thread, so that no action waits for it. A failure is no reason to stop play."""

    def __init__(self, path: Path | None, store: Store) -> None:
        self._path, self._store = path, store
        self._writer: Thread | None = None
        self._last = store.newest

    def make_if_due(self) -> None:
        if self._store.newest >= self._last + max(EVERY, self._last * EVERY_PERCENT // 100):
            self.make()

    def make(self) -> None:
        self.finish()
        path, self._last = self._path, self._store.newest
        if path and self._last:
            target = folder_of(path) / f"{path.stem}-{self._last:09}{path.suffix}"
            with suppress(BucklerError, OSError), reading(self._store.where):
                if not target.exists():
                    self._writer = Thread(target=_write, args=(path, target, self._store.database.serialize()))
                    self._writer.start()

    def finish(self) -> None:
        if self._writer:
            self._writer.join()


def _write(path: Path, target: Path, data: bytes) -> None:
    with suppress(BucklerError, OSError):
        write_atomically(target, data)
        for old in [each for each in backups_of(path) if each != target][KEPT - 1 :]:
            old.unlink()
