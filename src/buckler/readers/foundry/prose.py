"""An item's description as a book would print it: Foundry fills in its figures from the item when it is shown."""

import re
from html import unescape

from buckler import limits
from buckler.creatures.terms import ABILITIES
from buckler.dice import Dice
from buckler.readers.foundry.actor import Actor
from buckler.readers.foundry.documents import Item
from buckler.readers.markup import plain
from buckler.readers.phrases import clipped
from buckler.readers.values import Data, list_of, text_of
from buckler.words import counted

_ENRICHER = re.compile(
    r"(?:\[\[(?P<roll>[^\[\]]{1,300})\]\]|[@&](?P<link>\w+)\[(?P<to>[^\[\]]{1,300})\])"
    r"(?:\{(?P<label>[^{}]{0,200})\})?"
)
_SECRET = re.compile(r'<section[^>]{0,200}class="secret"[^>]{0,200}>((?:(?!</?section).)*+)</section>', re.DOTALL)
_ASIDE = re.compile(r'<p class="hide-in-embed">[^<]*+</p>')


def description(actor: Actor, item: Item) -> str:
    text = text_of(item["description.value"])[: 5 * limits.TEXT]
    if (rules := _SECRET.match(text)) and "Foundry Note" not in rules[1]:
        text = rules[1]  # older monsters keep their rules from players, and follow them with a line for the chat
    text = _ASIDE.sub("", _SECRET.sub(lambda found: found[1] * ("Foundry Note" not in found[1]), text))
    text = _ENRICHER.sub(lambda found: _enriched(found, actor, item), re.sub(r"&amp;(?=\w+\[)", "&", text))
    return clipped(plain(text.replace("</em>", "</em> ")), limits.TEXT - 1000)


def _enriched(found: re.Match[str], actor: Actor, item: Item) -> str:
    label, terms = found["label"] or "", unescape(found["roll"] or found["to"]).split()
    options = dict(term.split("=", 1) for term in terms if "=" in term)
    words = [term for term in terms if "=" not in term]
    if found["link"]:
        return label or (" ".join(words) or next(iter(options.values()), "")) * (found["link"].lower() == "reference")
    command, *words = words or [""]
    chosen = [each for each in item.activities if each["_id"] == options.get("activity", each["_id"])]
    if command == "lookup":
        said = _looked_up(text_of(words[:1]).lstrip("@"), actor, item, chosen[0] if chosen else Data({})) or label
        return said[:1].upper() + said[1:] if "capitalize" in words else said
    if label:
        return label
    extended = "extended" in words or options.get("format") == "extended"
    words = [word for word in words if word not in ("average", "extended")]
    match command:
        case "/item":
            name = " ".join(words)
            return next((each.name for each in actor.items if name.rpartition(".")[2] == each.id), name)
        case "/attack":
            if (attack := next((each for each in chosen if each["type"] == "attack"), None)) and not words:
                return to_hit(actor, item, attack) if extended else f"{actor.weapon(item, attack).bonus:+}"
            return f"Attack: {actor.number(' '.join(words) or options.get('formula'), item):+} to hit"
        case "/save" | "/check" | "/skill":
            return _test(command, words, options, actor, item, chosen)
        case "/damage" | "/heal" | "/healing":
            harming = (each for each in chosen if each["type"] == "attack" or each["damage.parts"] or each["healing"])
            if formula := " ".join(word for word in words if not word.isalpha()) or options.get("formula"):
                harm = options.get("type") or next(filter(str.isalpha, words), "")
                said = _amount(actor.dice(formula, item), harm * (command == "/damage"))
            else:
                said = next(
                    (damage(actor, item, each, options.get("attackMode") == "twoHanded") for each in harming), ""
                )
            return f"Hit: {said} damage" if extended else said
    return " ".join([*[command] * (command[:1] != "/"), *words]).partition("#")[0]


def _test(command: str, words: list[str], options: dict[str, str], actor: Actor, item: Item, among: list[Data]) -> str:
    """`DC 15 Dexterity`, from what is given or else from the item's own save or check."""
    kind = "save" if command == "/save" else "check"
    own = next((each for each in among if each["type"] == kind), None)
    ability = options.get("ability") or text_of(
        [*filter(str.isalpha, words), *list_of(own and own[f"{kind}.ability"])][:1]
    )
    dc = actor.number(options.get("dc") or text_of([*filter(str.isdecimal, words)][:1]), item)
    dc = dc or (actor.dc(item, own) if own else 0)
    ending = (" saving throw" if kind == "save" else " check") * (options.get("format") == "long")
    return f"DC {dc} " * bool(dc) + ABILITIES.get(ability[:3].lower(), ability).title() + ending


def _looked_up(path: str, actor: Actor, item: Item, activity: Data) -> str:
    count, shape = text_of(activity["target.affects.count"]), text_of(activity["target.template.type"])
    whom = text_of(activity["target.affects.type"] or "creature").replace("creatureOrObject", "creature or object")
    match path.removeprefix("activity.").split("."):
        case ["name"]:
            return actor.name.lower()
        case ["save" | "check", "dc", "value"]:
            return str(actor.dc(item, activity))
        case ["healing", "formula"]:
            return str(actor.damage(activity["healing"], item, 0)[0])
        case ["target", "affects", "labels", _] | ["labels", "description", "affects"]:
            return (
                f"each {whom}" if shape and not count else f"one {whom}" if count in ("", "1") else f"{count} {whom}s"
            )
        case ["target", "template", "label"] | ["labels", "description", "template"]:
            size = text_of(activity["target.template.size"])
            return f"{size}-foot{'-radius' * (shape in ('sphere', 'cylinder'))} {shape.replace('radius', 'emanation')}"
        case ["labels", *_, "range"]:
            return f"{text_of(activity['range.value'] or item['range.value'] or item['range.reach'] or 5)} feet"
        case ["labels", *_, "duration"]:
            return counted(actor.number(activity["duration.value"], item), text_of(activity["duration.units"]))
    return text_of(activity[path] or actor.look_up(path, item))


def _amount(dice: Dice, harm: str | None) -> str:
    return f"{int(dice.mean)} {f'({dice}) ' * bool(dice.pools)}{harm or ''}".strip()


def to_hit(actor: Actor, item: Item, activity: Data) -> str:
    weapon = actor.weapon(item, activity)
    far = item["range.value"] if item.has("thr") or (item["range.reach"] and item["range.value"]) else None
    reach = "Ranged" if weapon.ranged or (item["range.long"] and not far) else "Melee or Ranged" if far else "Melee"
    feet = f", range {far}/{item['range.long']} ft" if far and item["range.long"] else ""
    return f"{reach} {'Spell' if weapon.spell else 'Weapon'} Attack: {weapon.bonus:+} to hit{feet}"


def damage(actor: Actor, item: Item, activity: Data, two_hands: bool = False) -> str:
    """Without its last word, `damage`."""
    if activity["type"] == "attack":
        weapon = actor.weapon(item, activity)
        parts = [
            (weapon.two_hands if two_hands and weapon.two_hands else weapon.damage, weapon.damage_type),
            *weapon.riders,
        ]
    else:
        mod = actor.modifier(activity["save.dc.calculation"] or "str")
        parts = [actor.damage(part, item, mod) for part in list_of(activity["damage.parts"] or activity["healing"])]
    return " damage plus ".join(_amount(*part) for part in parts)
