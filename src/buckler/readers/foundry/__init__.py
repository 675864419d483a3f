"""Actors of Foundry VTT's dnd5e system. They store no derived figure, so each is worked out as that system does."""

from buckler.creatures import Creature
from buckler.errors import BucklerError, quoted
from buckler.readers.values import Record, table_of

__all__ = ["read_actor"]


def read_actor(record: Record) -> Creature:
    from buckler.readers.foundry.actor import Actor

    system = table_of(record.get("_stats")).get("systemId") or "dnd5e"
    if system != "dnd5e" or "abilities" not in table_of(record.get("system") or record.get("data")):
        raise BucklerError("of Foundry's documents, only the dnd5e system's characters and NPCs can be read.")
    if record["type"] == "character":
        from buckler.readers.foundry.character import read_character

        return read_character(Actor(record))
    if record["type"] == "npc":
        from buckler.readers.foundry.monster import read_monster

        return read_monster(Actor(record))
    raise BucklerError(f"it is a {quoted(record['type'])}, and only characters and NPCs can be read.")
