"""A player's character."""

from collections.abc import Iterator
from dataclasses import replace

from buckler.creatures import Creature
from buckler.creatures.terms import ABILITIES
from buckler.errors import BucklerError
from buckler.readers.characters.assembling import creature_of
from buckler.readers.characters.sheet import Burst, ClassLevels, Feature, Sheet, Weapon, spell_entry
from buckler.readers.foundry.actor import SIZES, Actor
from buckler.readers.foundry.documents import Item
from buckler.readers.foundry.prose import description
from buckler.readers.values import Table, list_of, table_of, text_of

_FIGURES = (
    "attributes.ac.", "attributes.hp.", "attributes.init.bonus", "attributes.prof", "bonuses.", "traits.d", "traits.ci",
)  # fmt: skip
_FLAGS = ("initiativeAlert", "weaponCriticalThreshold", "diamondSoul")


def read_character(actor: Actor) -> Creature:
    if not actor.classes:
        raise BucklerError("it has no class yet. Give it one in Foundry, and export it again.")
    species = next(iter(actor.of_type("race")), None)
    sheet = Sheet(
        name=actor.name,
        source="Foundry",
        edition=actor.edition,
        classes=[_class(actor, each) for each in actor.classes],
        species=species.name if species else text_of(actor["details.race"]),
        scores={each: actor.score(each) for each in ABILITIES},
        hp=_hit_points(actor),
        armor=actor.armor,
        saves=actor.saves,
        initiative=actor.initiative,
        size=SIZES.get(actor["traits.size"]),
        resist=actor.harms("dr"),
        immune=f"{actor.harms('di')}; {actor.harms('ci')}",
        vulnerable=actor.harms("dv"),
        weapons=list(_weapons(actor)),
        features=list(_features(actor)),
        casting=spells_of(actor),
        mastered=[text_of(each) for each in list_of(actor["traits.weaponProf.mastery.value"])],
        doubts=actor.doubts,
    )
    return creature_of(sheet)


def _die(class_: Item) -> int:
    return int(text_of(class_["hd.denomination"] or class_["hitDice"] or "d8").lstrip("d"))


def _class(actor: Actor, class_: Item) -> ClassLevels:
    subclass = actor.subclass_of(class_)
    name = subclass.name if subclass else text_of(class_["subclass"])
    return ClassLevels(class_.identifier.replace("-", " "), int(class_["levels"] or 1), _die(class_), name)


def _hit_points(actor: Actor) -> int:
    if given := actor.number(actor["attributes.hp.max"]):  # typed over the sum
        return given
    total = actor.number(actor["attributes.hp.bonuses.overall"])
    total += actor.level * actor.number(actor["attributes.hp.bonuses.level"])
    first = next((each for each in actor.classes if each.id == actor["details.originalClass"]), actor.classes[0])
    for class_ in actor.classes:
        rolls = next((table_of(each["value"]) for each in class_.advancements if each["type"] == "HitPoints"), {})
        usual = {"max": _die(class_), "avg": _die(class_) // 2 + 1}
        for level in range(1, min(int(class_["levels"] or 1), 100) + 1):
            roll = rolls.get(str(level), "max" if level == 1 and class_ is first else "avg")
            total += max(1, int(usual.get(roll) or roll) + actor.modifier("con"))
    return total


def _weapons(actor: Actor) -> Iterator[Weapon]:
    cantrips = {each.id for each in actor.of_type("spell") if each["level"] == 0}
    for item in actor.of_type("weapon"):
        for activity in item.of_type("attack")[:1]:
            yield actor.weapon(item, activity)
        if any(each.origin.rpartition(".")[2] in cantrips for each in item.passing):  # it can always be cast again
            enchanted = Item(item.record, actor.number, passing=True)
            for activity in enchanted.of_type("attack")[:1]:
                weapon = actor.weapon(enchanted, activity)
                yield replace(weapon, light=False, once=weapon.once or item.passing[0].seconds <= 6)


def _granting(actor: Actor, spell: Item) -> Item | None:
    """The wand, scroll or feature that a spell is only on the sheet for."""
    path = text_of(spell["flags.dnd5e.cachedFor"]).split(".")
    return next((each for each in actor.items if each.id in path), spell) if path[0] or path[1:] else None


def _granted(actor: Actor) -> dict[Item, Item]:
    """The items that cast one spell and no other, with that spell. Charges that several share are not modelled."""
    pairs = ((_granting(actor, spell), spell) for spell in actor.of_type("spell"))
    return {
        item: spell
        for item, spell in pairs
        if item and item.type != "consumable" and item.attuned and len(item.of_type("cast")) == 1
    }


def spells_of(actor: Actor) -> Table:
    """The keys of a creature's record that are about spells."""

    def entry(spell: Item) -> str:
        held = spell.has("concentration") or bool(spell["components.concentration"])
        return spell_entry(spell.name, int(spell["level"] or 0), actor.edition, held, text_of(spell["activation.type"]))

    own = [each for each in actor.of_type("spell") if not _granting(actor, each)]
    ticked = any(each["prepared"] == 1 and each["level"] and each["method"] in ("spell", "prepared") for each in own)
    prepares = ticked or any(each["spellcasting.preparation.formula"] for each in actor.classes)
    ready = [e for e in own if e["prepared"] or not (prepares and e["level"] and e["method"] in ("spell", "prepared"))]
    innate = {entry(e): actor.uses(e) for e in ready if e["level"] and (e["uses.max"] or e["method"] == "atwill")}
    innate |= {entry(spell): actor.uses(item) for item, spell in _granted(actor).items()}
    slots = actor.slots
    slotted = (e for e in ready if not e["level"] or e["method"] not in ("atwill", "innate", "ritual"))
    spells = [each for each in map(entry, slotted) if slots or each not in innate]
    if not (spells or innate or slots):
        return {}
    modifier = actor.modifier("spellcasting") if actor.casts_by else max(map(actor.modifier, ("int", "wis", "cha")))
    return {
        "spells": [*dict.fromkeys(spells)],
        "innate_spells": innate,
        "slots": slots,
        "spell_modifier": modifier,
        "spell_dc": 8 + actor.proficiency + modifier + actor.number(actor["bonuses.spell.dc"]),
        "spell_attack": actor.proficiency + modifier + actor.number(actor["bonuses.rsak.attack"]),
    }


def _is_figure(key: str) -> bool:
    of_a_score = key.startswith("abilities.") and key.endswith(("value", "proficient", "bonuses.save"))
    return of_a_score or key.startswith(_FIGURES) or key.endswith(_FLAGS)


def _features(actor: Actor) -> Iterator[Feature]:
    granted = _granted(actor)
    counted = {item for item, effect in actor.applied if any(_is_figure(change[1]) for change in effect.changes)}
    for item in actor.of_type("feat", "equipment", "consumable", "weapon"):
        worn = item["type.value"] in ("light", "medium", "heavy", "shield") or item.type == "weapon"
        does_more = item["attunement"] in ("required", 1, 2) or any(not each.enchants for each in item.effects)
        does_more |= any(each["type"] != "attack" or each["damage.critical.bonus"] for each in item.activities)
        magical = item.has("mgc") or text_of(item["rarity"]).lower() not in ("", "common")
        if item.type == "feat" or (magical and item.attuned and (does_more or not worn)):
            yield Feature(
                name=item.name,
                text=description(actor, item),
                also=[item.identifier],
                parts=[text_of(each["name"]) for each in item.activities],
                kind={"feat": "feature", "consumable": "consumable"}.get(item.type, "item"),
                uses=int(item["quantity"] or 0) if item.type == "consumable" else actor.uses(item),
                per="short rest" if item.recovery.get("period") == "sr" else "day",
                counted=item in counted or item in granted,
                burst=_burst(actor, item),
            )


def _burst(actor: Actor, item: Item) -> Burst | None:
    for each in item.of_type("save") if item.type == "feat" else ():
        if each["damage.parts"] and each["activation.type"] in ("action", "bonus"):
            damage, harm = actor.damage(each["damage.parts"][0], item, actor.modifier(each["save.dc.calculation"]))
            area = f"{text_of(each['target.template.size'])}-foot {text_of(each['target.template.type'])}"
            save, half = text_of(list_of(each["save.ability"])[:1]), each["damage.onSave"] == "half"
            return Burst(each["activation.type"], damage, harm, save, actor.dc(item, each), half, area)
    return None
