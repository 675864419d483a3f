"""`buckler library`: searching, exporting and pruning the user's library."""

from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from buckler.cli.export import Export
from buckler.cli.groups import with_groups
from buckler.cli.options import Json
from buckler.cli.output import first_few, print_json, say
from buckler.errors import BucklerError
from buckler.words import counted

if TYPE_CHECKING:
    from buckler.library import Entry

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
        say(f"Removed {counted(len(removed), 'creature')}: {first_few([entry.name for entry in removed])}.")
