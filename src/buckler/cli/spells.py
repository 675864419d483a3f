"""`buckler spells`: those that an edition has."""

from typing import Any

from buckler.cli import options
from buckler.cli.output import console, print_json, text_table


def spells(edition: options.Edition = "5e", as_json: options.Json = False) -> None:
    """List the spells that Buckler knows, and what it leaves out of each."""
    from pydantic import TypeAdapter

    from buckler.creatures.spellbooks import spell_book, spell_named
    from buckler.creatures.terms import Edition
    from buckler.schema import checked

    book = spell_book(known := checked(lambda: TypeAdapter(Edition).validate_python(edition), "--edition"))
    found = {spell.name: spell for key in (*book.spells, *book.by_hand) if (spell := spell_named(key, known))}
    rows: list[dict[str, Any]] = [
        {
            "name": spell.name,
            "level": spell.level,
            "modelled": "by hand" if spell.by_hand else "in part" if spell.parts_left_out else "whole",
            "tactics": spell.is_cast_by_tactics,
            "left_out": spell.parts_left_out,
        }
        for spell in sorted(found.values(), key=lambda spell: (spell.level, spell.name))
    ]
    if as_json:
        print_json({"spells": rows, "no_effect": sorted(book.no_effect)})
        return
    table = text_table("Level", "Spell", "Modelled", "Cast by tactics", "Left out")
    for row in rows:
        table.add_row(str(row["level"]), row["name"], row["modelled"], "yes" if row["tactics"] else "", row["left_out"])
    console().print(table)
    console().print(f"\nNo bearing on a fight: {', '.join(sorted(book.no_effect))}.")
