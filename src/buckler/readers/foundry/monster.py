"""An NPC as the stat block that it was made from, for the 5e reader."""

import re
from collections.abc import Iterator

from buckler.creatures import Creature
from buckler.creatures.terms import ABILITIES
from buckler.readers.fifth.block import Block, creature_from
from buckler.readers.fifth.draft import Entry, Kind
from buckler.readers.fifth.fields import with_notes
from buckler.readers.foundry import prose
from buckler.readers.foundry.actor import SIZES, Actor
from buckler.readers.foundry.character import spells_of
from buckler.readers.foundry.documents import Item
from buckler.readers.values import asides_in, table_of, text_of

_KINDS: dict[str, Kind] = {
    "action": "action", "bonus": "bonus action", "reaction": "reaction", "legendary": "legendary",
    "mythic": "mythic", "lair": "lair",
}  # fmt: skip


def read_monster(actor: Actor) -> Creature:
    armor, kind = actor.armor, actor["details.type"]
    worn = [armor.suit or "natural armor" * armor.natural, f"+{armor.shield - 2} " * (armor.shield > 2) + "shield"]
    senses = table_of(actor["attributes.senses.ranges"] or actor["attributes.senses"])
    speeds = table_of(actor["attributes.movement.speeds"] or actor["attributes.movement"])
    asides = {
        label: {key: feet for key, feet in given.items() if key != "units"}
        for label, given in (("speed", speeds), ("senses", senses))
    }
    natural = armor.natural and armor.ac > 10 + actor.modifier("dex") + armor.shield
    block = Block(
        name=actor.name,
        edition=actor.edition,
        ac=with_notes(armor.ac, worn[not (natural or armor.suit) : 1 + bool(armor.shield)]),
        hp=with_notes(actor.number(actor["attributes.hp.max"]) or None, actor["attributes.hp.formula"]),
        abilities={each: actor.score(each) for each in ABILITIES},
        saves=actor.saves,
        size=SIZES.get(actor["traits.size"], ""),
        type=text_of(kind) or with_notes(actor["details.type.value"], actor["details.type.subtype"]),
        challenge=text_of(actor["details.cr"]),
        initiative=actor.initiative,
        resistances=f"{actor.harms('dr')}; {text_of(actor['traits.dr.custom'])}",
        immunities=f"{actor.harms('di')}; {actor.harms('ci')}; {text_of(actor['traits.di.custom'])}",
        vulnerabilities=f"{actor.harms('dv')}; {text_of(actor['traits.dv.custom'])}",
        entries=list(_entries(actor)),
        legendary_actions=actor.number(actor["resources.legact.max"]),
        source="Foundry",
        asides=asides_in(asides),
    )
    creature = creature_from(block)
    changes = {} if creature.spells or creature.innate_spells else spells_of(actor)  # if no feature lists them
    if changes or actor.doubts:
        return creature.edited(**changes, doubts=[*dict.fromkeys([*creature.doubts, *actor.doubts])])
    return creature


def _entries(actor: Actor) -> Iterator[Entry]:
    for item in actor.of_type("feat", "weapon"):
        first = next((each for each in item.activities if each["activation.type"]), None)
        kind = "trait" if item.has("trait") or not first else _KINDS.get(first["activation.type"], "trait")
        text = prose.description(actor, item)
        if (attacks := item.of_type("attack")) and not re.search(r"(?i)to hit|attack roll:", text):
            hit = f"{prose.to_hit(actor, item, attacks[0])}. Hit: {prose.damage(actor, item, attacks[0])} damage."
            text = f"{hit} {text * bool(re.search(r'DC|[0-9]d[0-9]', text))}"  # or it only describes the weapon
        if item.identifier != "legendary-actions":  # a heading
            cost = first["activation.value"] if first and kind == "legendary" else None
            yield Entry(kind, item.name + _limit(actor, item) + f" (Costs {cost} Actions)" * bool(cost), text)


def _limit(actor: Actor, item: Item) -> str:
    """As a book prints it after the name."""
    uses, period = actor.uses(item), item.recovery.get("period")
    if item.identifier.startswith("legendary-resistance"):
        uses = actor.number(actor["resources.legres.max"])
    if period == "recharge":
        return f" (Recharge {item.recovery.get('formula') or 6})"
    return f" ({uses}/{'Short Rest' if period == 'sr' else 'Day'})" if uses else ""
