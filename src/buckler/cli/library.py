"""`buckler import` and `buckler library`: filling, searching and pruning the user's library."""

import os
from collections import Counter
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from buckler.cli.export import Export, say
from buckler.cli.groups import with_groups
from buckler.cli.options import Json
from buckler.cli.output import print_json
from buckler.errors import BucklerError
from buckler.words import counted, one_line

if TYPE_CHECKING:
    from buckler.library import Entry, Imported
    from buckler.readers import Reading

library = typer.Typer(help="List, search, export and prune the creatures that you can name.", no_args_is_help=True)

Words = Annotated[list[str] | None, typer.Argument(metavar="[WORDS]...", help="Part of a name or type.")]
OnlyEdition = Annotated[str | None, typer.Option("--edition", "-e", help="Only 5e, 2024, 3.5 or old-school.")]
Challenge = Annotated[str | None, typer.Option("--challenge", "--cr", help="Such as 1/2, 3-5 or 10+.")]
HitDice = Annotated[str | None, typer.Option("--hit-dice", "--hd", help="Hit Dice or level, such as 4, 1-3 or 9+.")]
OnlyType = Annotated[str | None, typer.Option("--type", help="Such as undead or giant.")]
Order = Annotated[str, typer.Option(help="name, challenge, type, edition, hp or ac; -hp has the highest first.")]
Source = Annotated[str | None, typer.Option(metavar="FILE", help="Only those imported from this file or folder.")]
Mine = Annotated[bool, typer.Option("--mine", help="Leave out the bundled creatures.")]


@dataclass
class Search:
    words: Words = None
    edition: OnlyEdition = None
    challenge: Challenge = None
    hit_dice: HitDice = None
    type: OnlyType = None
    source: Source = None
    mine: Mine = False

    def entries(self) -> list["Entry"]:
        from buckler.library import search

        words = " ".join(self.words or [])
        return search(words, self.edition, self.challenge, self.hit_dice, self.source, not self.mine, self.type)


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
            say(f"Gave class features to {len(bare):,}: {_some(bare)}. `buckler show NAME` lists them.")
        elif bare:
            say(
                f"No class features are listed for {_some(bare)}. To add them, import again with --features.",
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
        (True, f"Added {counted(len(added), 'creature')}" + (f": {_some(added)}." if added else ".")),
        (updated, f"Updated {len(updated):,}: {_some(updated)}."),
        (unchanged, f"{len(unchanged):,} already in your library, unchanged."),
        (kept, f"Kept your library's different version of {len(kept):,}: {_some(kept)}."),
        (kept, "  --replace overwrites them, and --tag WORD stores both."),
        (renamed, f"Numbered {len(renamed):,} that shared a name: {_some(renamed)}."),
        (skipped, f"Found no creatures in {_some([one_line(Path(path).name) for path in skipped])}."),
        (doubted, f"In doubt about {len(doubted):,}: {_some(doubted)}. Check each with `buckler show NAME`."),
        (refused, f"Could not read {counted(refused, 'block')}."),
    ]
    say("\n".join(line for wanted, line in lines if wanted))


def _doubted(reading: "Reading") -> list[str]:
    return [creature.name for creature in reading.creatures if creature.doubts]


def _some(names: list[str]) -> str:
    return "; ".join(names[:5]) + f" and {len(names) - 5:,} more" * (len(names) > 5)


@library.command("list")
@library.command("search", help="The same as list.")
@with_groups
def list_entries(wanted: Search, sort: Order = "name", as_json: Json = False) -> None:
    """List the creatures that fit, or all of them.

    \b
    Examples:
      buckler library list --mine
      buckler library search dragon --cr 5-10
      buckler library search --edition old-school --hd 4
    """
    from buckler.library.lookup import in_order

    entries = in_order(wanted.entries(), sort)
    if as_json:
        print_json([vars(entry) for entry in entries])
    elif entries:
        say(_catalogue(entries) + f"\n{len(entries):,} found.")
    else:
        say("No creature fits that. `buckler import FILE` adds more, and `buckler import --srd 5e` a whole SRD.")


def _catalogue(entries: list["Entry"]) -> str:
    """Laid out here: a Rich table of thousands of rows takes seconds."""
    from buckler.library.statblock import fraction

    rows = [("Name", "Edition", "Type", "CR", "HD/level", "HP", "AC", "From")]
    for e in entries:
        name = e.name + f" ({e.members} characters)" * (e.members > 1)
        rank = fraction(e.level if e.hit_dice is None else e.hit_dice)
        ac = "" if e.ac is None else str(e.ac)
        source = Path(e.source).name or "you"
        rows.append((name, e.edition, e.bare_type, fraction(e.challenge), rank, str(e.hp), ac, source))
    widths = [min(44, max(map(len, column))) for column in zip(*rows, strict=True)]
    layout = "  ".join(f"{{:{side}{width}}}" for side, width in zip("<<<>>>><", widths, strict=True))
    return "\n".join(one.rstrip() for one in (layout.format(*row) for row in rows))


@library.command()
def sources(as_json: Json = False) -> None:
    """Say where your library is, and which files its creatures came from."""
    from buckler.library import search, store

    counts = Counter(entry.source for entry in search(bundled=False))
    if as_json:
        print_json({"library": str(store.location()), "sources": counts})
        return
    say(f"{store.location()} holds {counted(counts.total(), 'creature')}.")
    for source, count in sorted(counts.items()):
        say(f"{count:>7,}  {source or 'pasted or made by you'}")


@library.command()
@with_groups
def export(wanted: Search, to: Export) -> None:
    """Write out the creatures that fit, as TOML unless you choose another form.

    \b
    Examples:
      buckler library export --mine -o backup.toml
      buckler library export giant --edition 5e -o giants.csv
    """
    from buckler.library import everything, store

    warned = len(store.warnings)
    entries = wanted.entries()
    names = {(entry.name, entry.edition) for entry in entries}
    editions = sorted({entry.edition for entry in entries})
    bundled = not (wanted.mine or wanted.source)  # or one would stand in for a damaged one of the user's
    creatures = [c for each in editions for c in everything(each, bundled) if (c.name, c.edition) in names]
    if not creatures:
        raise BucklerError("no creature fits that, so nothing was written.")
    if store.warnings[warned:] and to.output and to.output.exists() and not to.replace:
        raise BucklerError("that file may hold what the library has lost. Choose another name, or add --replace.")
    to.write(creatures)


@library.command()
def remove(
    names: Annotated[list[str] | None, typer.Argument(metavar="[NAME]...", help="Whole names.")] = None,
    edition: OnlyEdition = None,
    source: Source = None,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Remove a whole edition without being asked.")] = False,
    as_json: Json = False,
) -> None:
    """Remove creatures from your library: by name, or all from one file, or all of one edition.

    \b
    Examples:
      buckler library remove "goblin boss"
      buckler library remove --source 5e-SRD-Monsters.json
    """
    from buckler import library as creatures

    if not (names or source or yes):
        doomed = creatures.removable(edition=edition, source=source)
        raise BucklerError(f"that would remove {counted(len(doomed), 'creature')}, your edits too. Add --yes to do it.")
    removed = creatures.remove(*names or [], edition=edition, source=source)
    if as_json:
        print_json([vars(entry) for entry in removed])
    else:
        say(f"Removed {counted(len(removed), 'creature')}: {_some([entry.name for entry in removed])}.")
