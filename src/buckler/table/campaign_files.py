"""The user's campaigns: a file each, in one folder."""

import glob
import secrets
import sqlite3
from contextlib import closing, suppress
from datetime import datetime
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from buckler.errors import BucklerError
from buckler.files import write_atomically, writing
from buckler.home import home
from buckler.table.backups import backups_of
from buckler.table.campaign import Campaign, checked_name
from buckler.table.recovery import recover
from buckler.table.store import APPLICATION, Damaged, Store, blank, check_format
from buckler.words import file_stem, one_line

SUFFIX = ".buckler"
LARGEST_FILE = 1_000_000_000  # bytes


class CampaignFile(NamedTuple):
    path: Path
    name: str
    entries: int
    used: datetime
    trouble: str = ""  # why it will not open
    damaged: bool = False  # which opening it may mend


class Opened(NamedTuple):
    campaign: Campaign
    damage: str  # what to tell the game master, if it had to be mended


def folder() -> Path:
    return home() / "campaigns"


def _described(path: Path) -> CampaignFile:
    used = datetime.fromtimestamp(path.stat().st_mtime)
    try:
        with closing(Campaign.open(path)) as campaign:
            return CampaignFile(path, campaign.name, campaign.head.number, used)
    except Damaged:
        return CampaignFile(path, _name_in(path), 0, used, damaged=True)
    except BucklerError as error:
        return CampaignFile(path, path.name, 0, used, str(error))


def _name_in(damaged: Path) -> str:
    for path in (damaged, *backups_of(damaged)):
        with suppress(sqlite3.Error, ValueError, TypeError), closing(sqlite3.connect(path)) as database:
            database.execute("PRAGMA writable_schema = ON")  # which lets it read a file that was cut short
            return checked_name(database.execute("SELECT name FROM campaign").fetchone()[0])
    return damaged.name


def campaigns() -> list[CampaignFile]:
    """The last used first."""
    with writing(folder()):
        paths = [path for path in folder().glob(f"*{SUFFIX}") if path.is_file()]
        return sorted(map(_described, paths), key=lambda each: each.used, reverse=True)


def _save_new(database: sqlite3.Connection) -> Path:
    path = folder() / f"{secrets.token_hex(6)}{SUFFIX}"
    write_atomically(path, database.serialize())
    return path


def new_campaign(name: str) -> Path:
    with closing(blank(checked_name(name))) as database:
        return _save_new(database)


def open_campaign(path: Path) -> Opened:
    """Check it all and back it up; or if it is damaged, keep a copy and mend it."""
    with suppress(Damaged):
        campaign = Campaign.open(path)
        try:
            campaign.store.check()
        except BucklerError:
            campaign.close()
            raise
        campaign.backups.make()
        return Opened(campaign, "")
    with writing(path):
        data = path.read_bytes()
        database, losses = recover(
            chain([data], map(Path.read_bytes, backups_of(path))), where := f"The campaign {path}"
        )
    mended = Campaign(Store(database, where), path)
    kept = _damaged_folder(path) / f"{path.stem}-{datetime.now():%Y%m%d-%H%M%S-%f}{SUFFIX}"
    report = f"{mended.name} was damaged, and has been mended. {' '.join(losses) or 'No entry was lost.'}"
    try:
        write_atomically(kept, data)
        write_atomically(path, database.serialize())
    except BucklerError as error:
        database.execute("PRAGMA query_only = ON")
        return Opened(mended, f"{report} It can only be read and exported: {error}")
    mended.close()
    _note(kept.with_suffix(".txt"), report := f"{report} The damaged file is kept as {kept}")
    _move_backups(path, kept)  # they number their entries as the damaged file did
    (campaign := Campaign.open(path)).backups.make()
    return Opened(campaign, report)


def _damaged_folder(path: Path) -> Path:
    return path.parent / "damaged"


def _move_backups(path: Path, beside: Path) -> None:
    with writing(beside):
        for backup in backups_of(path):
            backup.replace(beside.with_name(f"{beside.stem}-backup-{backup.name.rpartition('-')[2]}"))


def _note(note: Path, report: str) -> None:
    with suppress(BucklerError):
        write_atomically(note, f"{datetime.now():%d %B %Y, %H:%M}: {report}\n")


def past_damage(path: Path) -> list[str]:
    """What was said each time that it was mended, the latest first."""
    notes = sorted(_damaged_folder(path).glob(f"{glob.escape(path.stem)}-*.txt"), reverse=True)
    with writing(path):
        return [note.read_text("utf-8", errors="replace").strip() for note in notes]


def import_campaign(data: bytes, filename: str) -> Path:
    """Add an exported campaign beside the others. Only its rows are taken: all that can be read.

    `past_damage` then tells of any that could not.
    """
    where = one_line(filename)
    if not data or len(data) > LARGEST_FILE:
        raise BucklerError(f"{where} is {'too large: the limit is 1 GB' if data else 'empty'}.")
    if int.from_bytes(data[68:72]) == APPLICATION:  # as SQLite's header has it, and the format
        check_format(int.from_bytes(data[60:64]), where)
    database, losses = recover([data], where)
    with closing(Campaign(Store(database, where))) as campaign:
        name = campaign.name
        campaign.rename(f"{name[:180]} (imported)" if name in [each.name for each in campaigns()] else name)
        path = _save_new(database)
    if losses:
        report = f"{where} is damaged, so not all of it was imported. {' '.join(losses)}"
        _note(_damaged_folder(path) / f"{path.stem}-0-import.txt", report)
    return path


def discard(path: Path) -> Path:
    """Move a closed campaign to a folder from which it can be imported again."""
    target = folder() / "discarded" / f"{file_stem(_described(path).name)}-{path.name}"
    with writing(target):
        target.parent.mkdir(exist_ok=True)
        path.replace(target)
    _move_backups(path, target)
    return target
