"""`buckler import`: filling the user's library."""

import os
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from buckler.cli.options import Json
from buckler.cli.output import first_few, print_json, say
from buckler.errors import BucklerError
from buckler.words import counted, one_line

if TYPE_CHECKING:
    from buckler.library import Imported
    from buckler.readers import Reading


def import_files(
    paths: Annotated[
        list[str] | None, typer.Argument(metavar="[FILE]...", help="Files or folders; - reads a paste.")
    ] = None,
    srd: Annotated[
        str, typer.Option(metavar="EDITION", help="Download a whole SRD: 5e, 2024, 3.5 or old-school.")
    ] = "",
    replace: Annotated[bool, typer.Option("--replace", help="Overwrite creatures of the same name.")] = False,
    tag: Annotated[str, typer.Option(help='Added to each name: --tag mine stores "Ogre (mine)".')] = "",
    features: Annotated[
        bool, typer.Option("--features", help="Give characters their class's, if they list none.")
    ] = False,
    as_json: Json = False,
) -> None:
    """Add creatures to your library from stat blocks, other tools' files or spreadsheets.

    \b
    Examples:
      buckler import --srd 5e
      buckler import party.xlsx chapter-2.pdf
      buckler import my-vault/bestiary --replace
    """
    from buckler.files import STANDARD_INPUT, label_of
    from buckler.library import add
    from buckler.readers.formats import remarks

    if bool(paths := paths or []) == bool(srd):
        raise BucklerError("give either the files to import, or --srd and one of 5e, 2024, 3.5 and old-school.")
    readings, errors, skipped = _read_all(paths)
    sources = [(os.path.realpath(path) if os.path.isfile(path) and path != STANDARD_INPUT else "") for path in readings]
    if srd:
        from buckler.library.srd import download, srd_named

        book = srd_named(srd)
        say(book.notice, stderr=True)
        readings[book.title] = download(book, lambda step: say(step, stderr=True))
        sources = [book.title]
    bare = _without_features([*readings.values()], features)
    outcomes = add(zip(map(one_line, sources), readings.values(), strict=True), replace, one_line(tag))
    if not readings and not errors:
        errors.append(f"no creature was found in {', '.join(map(label_of, paths))}.")
    if as_json and readings:
        files = [
            {
                "file": path,
                **asdict(outcome),
                "refused": [*map(asdict, reading.refused)],
                "notes": reading.notes,
                "in_doubt": _doubted(reading),
            }
            for (path, reading), outcome in zip(readings.items(), outcomes, strict=True)
        ]
        totals = {
            key: sum(len(file[key]) for file in files) for key in ("added", "updated", "unchanged", "kept", "refused")
        }
        print_json(totals | {"files": files, "skipped": skipped, "errors": errors})
    elif readings:
        _report(outcomes, [*readings.values()], skipped)
        if bare and features:
            say(f"Gave class features to {len(bare):,}: {first_few(bare)}. `buckler show NAME` lists them.")
        elif bare:
            say(
                f"No class features are listed for {first_few(bare)}. To add them, import again with --features.",
                stderr=True,
            )
    for path, reading in readings.items():
        for remark in remarks(reading, label_of(path)):
            say(remark, stderr=True)
    if errors:
        raise BucklerError("\n".join(errors))
    if any(reading.own and reading.refused for reading in readings.values()):
        raise typer.Exit(2)  # a slip in the user's own file is theirs to fix


def _without_features(readings: list["Reading"], add_them: bool) -> list[str]:
    """The names of the characters that could have their class's features."""
    names = []
    for reading in readings:
        for place, creature in enumerate(reading.creatures):
            if creature.class_:
                from buckler.library.levelling import with_features

                if (fuller := with_features(creature)) is not creature:
                    names.append(creature.name)
                    reading.creatures[place] = fuller if add_them else creature
    return names


def _read_all(paths: list[str]) -> tuple[dict[str, "Reading"], list[str], list[str]]:
    """What each file holds, the errors, and the files in folders that hold no creatures."""
    from buckler.files import label_of
    from buckler.readers.formats import check_usable, read_file

    readings, errors, skipped = {}, [], []
    for given in paths:
        for path in _files_in(given) if os.path.isdir(given) else [given]:
            try:
                reading = read_file(path)
                if path != given and not (reading.creatures or reading.refused):
                    skipped.append(path)
                    continue
                if path == given:
                    check_usable(reading, label_of(path), whole=False)
                readings[path] = reading
            except BucklerError as error:
                errors.append(str(error))
    return readings, errors, skipped


def _files_in(folder: str) -> Iterator[str]:
    from buckler.readers.formats import SUFFIXES

    for parent, folders, names in os.walk(folder):
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        wanted = (name for name in sorted(names) if name.lower().endswith(SUFFIXES) and name[0] not in ".~")
        yield from (path for name in wanted if os.path.isfile(path := os.path.join(parent, name)))


def _report(outcomes: list["Imported"], readings: list["Reading"], skipped: list[str]) -> None:
    refused, doubted = (
        sum(len(each.refused) for each in readings),
        [name for each in readings for name in _doubted(each)],
    )
    added, updated, unchanged, kept, renamed = (
        [name for outcome in outcomes for name in getattr(outcome, key)]
        for key in ("added", "updated", "unchanged", "kept", "renamed")
    )
    lines = [
        (True, f"Added {counted(len(added), 'creature')}" + (f": {first_few(added)}." if added else ".")),
        (updated, f"Updated {len(updated):,}: {first_few(updated)}."),
        (unchanged, f"{len(unchanged):,} already in your library, unchanged."),
        (kept, f"Kept your library's different version of {len(kept):,}: {first_few(kept)}."),
        (kept, "  --replace overwrites them, and --tag WORD stores both."),
        (renamed, f"Numbered {len(renamed):,} that shared a name: {first_few(renamed)}."),
        (skipped, f"Found no creatures in {first_few([one_line(Path(path).name) for path in skipped])}."),
        (doubted, f"In doubt about {len(doubted):,}: {first_few(doubted)}. Check each with `buckler show NAME`."),
        (refused, f"Could not read {counted(refused, 'block')}."),
    ]
    say("\n".join(line for wanted, line in lines if wanted))


def _doubted(reading: "Reading") -> list[str]:
    from buckler.creatures.doubts import doubts_of

    return [creature.name for creature in reading.creatures if doubts_of(creature)]
