"""Adding to the user's library and pruning it, without losing what a user made."""

import json
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field

from buckler import limits
from buckler.creatures import Creature
from buckler.creatures.revising import is_imported, with_fill_ins
from buckler.errors import BucklerError, quoted
from buckler.library import starter, store
from buckler.library.entry import Entry
from buckler.library.lookup import edition_named, search, suggestion
from buckler.library.names import key_for
from buckler.library.store import Stored
from buckler.readers import Reading


@dataclass
class Imported:
    """What became of one file's creatures, by name."""

    added: list[str] = field(default_factory=list)
    updated: list[str] = field(default_factory=list)
    unchanged: list[str] = field(default_factory=list)
    kept: list[str] = field(default_factory=list)  # the library has a different creature of that name, which stays
    renamed: list[str] = field(default_factory=list)  # the file has several of one name: these are the new names


class _Rehearsed(Exception):
    """Leaves a transaction undone."""


def add(
    readings: Iterable[tuple[str, Reading]],
    replace: bool = False,
    tag: str = "",
    only_new: bool = False,
    dry_run: bool = False,
) -> list[Imported]:
    """Store what was read from each source (a file's path, or "" for a paste), all in one transaction.

    Without `replace`, a stored creature gives way only to a later reading of its own file, or, if it came
    from another tool's file, to the user's edit in Buckler's format. With `only_new` it never does.
    A `tag` goes after each name, in brackets. A `dry_run` says what would happen, and stores nothing.
    """
    prepared = []
    for source, reading in readings:
        outcome = Imported()
        edited = reading.own or not source
        distinct = _named_apart(reading.creatures, tag, outcome)
        prepared.append((outcome, [(c, Stored(store.record_of(c), source, edited), reading.own) for c in distinct]))
    if any(rows for _, rows in prepared):
        with suppress(_Rehearsed), store.change() as change:
            for outcome, rows in prepared:
                for creature, new, own in rows:
                    if is_imported(creature) and not own:
                        _put_character(change, creature, new, replace, only_new, outcome)
                    else:
                        _put(change, creature, new, replace, only_new, outcome)
            if dry_run:
                raise _Rehearsed
    return [outcome for outcome, _ in prepared]


def _supersedes(new: Stored, old: Stored) -> bool:
    return bool(new.source and new.source == old.source) or (new.edited and not old.edited)


def _put(
    change: store.Change, creature: Creature, new: Stored, replace: bool, only_new: bool, outcome: Imported
) -> None:
    old = change.stored(creature.name, creature.edition)
    if old and old.record == new.record:
        outcome.unchanged.append(creature.name)
    elif old and (only_new or not (replace or _supersedes(new, old))):
        outcome.kept.append(creature.name)
    else:
        change.put(creature, new)
        (outcome.updated if old else outcome.added).append(creature.name)


def _put_character(
    change: store.Change, creature: Creature, new: Stored, replace: bool, only_new: bool, outcome: Imported
) -> None:
    """Each export from its tool is a new file, and takes the place of the last unless the user has edited that."""
    if old := change.stored(creature.name, creature.edition):
        with suppress(ValueError, TypeError):  # it is damaged
            last = Creature.read(json.loads(old.record))
            creature, replace = with_fill_ins(last, creature), replace or (is_imported(last) and not old.edited)
    _put(change, creature, new._replace(record=store.record_of(creature)), replace, only_new, outcome)


def _named_apart(creatures: list[Creature], tag: str, outcome: Imported) -> list[Creature]:
    """Repeats dropped, and different creatures of one name numbered, so that none hides another."""
    shared = Counter((key_for(creature.name), creature.edition) for creature in creatures)
    taken = set(shared)
    namesakes: dict[tuple[str, str], set[str]] = {}
    distinct = []
    for creature in creatures:
        key = (key_for(creature.name), creature.edition)
        seen = namesakes.setdefault(key, set())
        if (record := store.record_of(creature) if shared[key] > 1 else "") in seen:
            continue
        seen.add(record)
        name, number = creature.name, len(seen)
        while len(seen) > 1 and (key_for(name), creature.edition) in taken:
            name, number = f"{creature.name[: limits.NAME - 10]} ({number})", number + 1
        taken.add((key_for(name), creature.edition))
        full = f"{name} ({tag})" if tag else name
        outcome.renamed += [full] * (len(seen) > 1)
        distinct.append(creature if full == creature.name else creature.edited(name=full))
    return distinct


def save(creature: Creature, replace: bool = False) -> None:
    """Store a creature that the user made or edited. No import will overwrite it unasked."""
    with store.change() as change:
        new, old = Stored(store.record_of(creature), "", True), change.stored(creature.name, creature.edition)
        if old and old.record != new.record and not replace:
            raise BucklerError(f"the library already has a different {quoted(creature.name)}. Rename or replace it.")
        change.put(creature, new)


def removable(*names: str, edition: str | None = None, source: str | None = None) -> list[Entry]:
    """The user's creatures with those names, or else all from a source or of an edition."""
    if not names and edition is None and source is None:
        raise BucklerError("say what to remove: names, a source or an edition.")
    entries = search(edition=edition, source=source, bundled=False)
    if not names and not entries:
        raise BucklerError("your library has nothing like that. `buckler library sources` shows what it has.")
    return [_only(name, entries, edition) for name in dict.fromkeys(map(key_for, names))] if names else entries


def _only(key: str, entries: list[Entry], edition: str | None) -> Entry:
    found = [entry for entry in entries if key_for(entry.name) == key]
    if len(found) > 1:
        raise BucklerError(f"{quoted(key)} is in {' and '.join(e.edition for e in found)}. Say which with --edition.")
    if not found and starter.named(key, edition_named(edition or "5e")):
        raise BucklerError(f"{quoted(key)} comes with Buckler, so it cannot be removed.")
    if not found:
        raise BucklerError(f"your library has no {quoted(key)}.{suggestion(key, [e.name for e in entries])}")
    return found[0]


def remove(*names: str, edition: str | None = None, source: str | None = None) -> list[Entry]:
    """Remove what `removable` gives, and return it."""
    doomed = removable(*names, edition=edition, source=source)
    with store.change() as change:
        change.delete(doomed)
    return doomed
