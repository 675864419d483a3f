"""`buckler new`: a character of any class and level, as a file to edit."""

import re
from typing import Annotated

import typer

from buckler.cli.export import Export
from buckler.cli.groups import with_groups
from buckler.cli.options import Edition
from buckler.errors import BucklerError, quoted

Words = list[str] | None


@with_groups
def new(
    class_: Annotated[str, typer.Argument(metavar="CLASS", help="Any in the edition's SRD.")],
    level: Annotated[int, typer.Argument(help="1 to 20.")] = 1,
    name: Annotated[str | None, typer.Option(help="Default: its class and level.")] = None,
    species: Annotated[str | None, typer.Option(help="Default: human.")] = None,
    background: Annotated[str | None, typer.Option(help="In 2024: acolyte, criminal, sage or soldier.")] = None,
    scores: Annotated[
        str | None, typer.Option(help='Final ones: "str=18,con=14", or all six from STR to CHA.', show_default=False)
    ] = None,
    armor: Annotated[str | None, typer.Option(help='Such as "+1 chain mail", or none.')] = None,
    shield: Annotated[bool | None, typer.Option("--shield/--no-shield", help="Default: as the class does.")] = None,
    weapons: Annotated[Words, typer.Option("--weapon", help="The first is held, or two if they are light.")] = None,
    spells: Annotated[Words, typer.Option("--spell", help="In place of the class's usual ones.")] = None,
    options: Annotated[Words, typer.Option("--option", help="A fighting style, feat, invocation or the like.")] = None,
    edition: Edition = "5e",
    *,
    export: Export,
) -> None:
    """Make a character with its class's features, as a file to edit.

    \b
    Examples:
      buckler new paladin 6 -o aldric.toml
      buckler new fighter 5 --species dwarf --weapon "+1 maul" --option defense
      buckler new wizard 3 --scores 8,14,13,17,12,10 --spell "fire bolt, sleep, web"
    """
    from buckler.library.builder import build_character
    from buckler.library.lookup import edition_named

    character = build_character(
        class_, level, name=name, species=species, scores=_scores(scores or ""), armor=armor, shield=shield,
        weapons=_split(weapons), spells=_split(spells) if spells else None, options=_split(options),
        edition=edition_named(edition), background=background,
    )  # fmt: skip
    export.write([character])


def _split(given: Words) -> list[str]:
    return [word.strip() for each in given or () for word in each.split(",") if word.strip()]


def _scores(text: str) -> dict[str, int]:
    from buckler.library.builder import ABILITIES

    if re.fullmatch(r"\s*[0-9]{1,3}([\s,/]+[0-9]{1,3}){5}\s*", text):
        return dict(zip(ABILITIES, map(int, re.findall("[0-9]+", text)), strict=True))
    named = r"([A-Za-z]+)[\s=:]*([0-9]{1,3})\b"
    if re.sub(named, "", text).strip(", "):
        raise BucklerError(f'--scores: {quoted(text)} cannot be read. Write all six, or some like "str=18,con=14".')
    return {ability: int(score) for ability, score in re.findall(named, text)}
