"""An item's description as a book would print it: Foundry fills in its figures from the item when it is shown."""

import re
from html import unescape

from buckler import limits
from buckler.dice import Dice
from buckler.readers.foundry.actor import Actor
from buckler.readers.foundry.documents import Item
from buckler.readers.markup import plain
from buckler.readers.phrases import clipped
from buckler.readers.values import ABILITIES, Data, list_of, text_of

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
    text = _ENRICHER.sub(lambda found: _enriched(found, actor, item), text.replace("&amp;Reference", "&Reference"))
    return clipped(plain(text.replace("</em>", "</em> ")), limits.TEXT - 1000)


def _enriched(found: re.Match[str], actor: Actor, item: Item) -> str:
    command, *words = unescape(found["roll"] or found["to"]).split() or [""]
    options = dict(word.split("=", 1) for word in words if "=" in word)
    words = [word for word in words if "=" not in word]
    if found["link"]:
        return found["label"] or options.get("rule", command.rpartition("=")[2]) * (found["link"] == "Reference")
    chosen = [each for each in item.activities if each["_id"] == options.get("activity", each["_id"])]
    if command == "lookup":
        return (
            _looked_up(words[0].lstrip("@"), actor, item, chosen if "activity" in options else [])
            or found["label"]
            or ""
        )
    if found["label"]:
        return found["label"]
    if command == "/item":
        name = " ".join(words)
        return next((each.name for each in actor.items if name.rpartition(".")[2] == each.id), name)
    attacks, saves = ([each for each in chosen if each["type"] == kind] for kind in ("attack", "save"))
    given = [word for word in words if word not in ("average", "extended")]
    if command == "/attack" and attacks and not given:
        return to_hit(actor, item, attacks[0]) if "extended" in words else f"{actor.weapon(item, attacks[0]).bonus:+}"
    if command == "/save":
        ability = text_of(options.get("ability") or given[:1] or (saves and list_of(saves[0]["save.ability"])[:1]))
        dc = actor.number(options.get("dc") or text_of(given[1:2]), item) or (saves and actor.dc(item, saves[0]))
        name = ABILITIES.get(ability[:3].lower(), ability).title()
        return f"DC {dc} " * bool(dc) + name + " saving throw" * (options.get("format") == "long")
    if command in ("/damage", "/heal", "/healing"):
        harming = (each for each in chosen if each["type"] == "attack" or each["damage.parts"] or each["healing"])
        if formula := " ".join(word for word in given if not word.isalpha()) or options.get("formula"):
            harm = options.get("type") or next(filter(str.isalpha, given), "")
            said = _amount(actor.dice(formula, item), harm * (command == "/damage"))
        else:
            said = next((damage(actor, item, each) for each in harming), "")
        return f"Hit: {said} damage" if "extended" in words or options.get("format") == "extended" else said
    if command in ("/check", "/skill"):
        return f"DC {actor.number(options['dc'], item)} " * ("dc" in options) if "dc" in options else ""
    return " ".join([*[command] * (command[:1] != "/"), *words]).partition("#")[0]


def _looked_up(path: str, actor: Actor, item: Item, activities: list[Data]) -> str:
    if path == "name":
        return actor.name.lower()
    if not activities:
        return text_of(actor.look_up(path, item))
    if path == "save.dc.value":
        return str(actor.dc(item, activities[0]))
    if path.endswith("healing.formula"):
        return str(actor.damage(activities[0]["healing"], item, 0)[0])
    return text_of(activities[0][path])


def _amount(dice: Dice, harm: str | None) -> str:
    return f"{int(dice.mean)} {f'({dice}) ' * bool(dice.pools)}{harm or ''}".strip()


def to_hit(actor: Actor, item: Item, activity: Data) -> str:
    weapon = actor.weapon(item, activity)
    far = item["range.value"] if item.has("thr") or (item["range.reach"] and item["range.value"]) else None
    reach = "Ranged" if weapon.ranged or (item["range.long"] and not far) else "Melee or Ranged" if far else "Melee"
    feet = f", range {far}/{item['range.long']} ft" if far and item["range.long"] else ""
    return f"{reach} {'Spell' if weapon.spell else 'Weapon'} Attack: {weapon.bonus:+} to hit{feet}"


def damage(actor: Actor, item: Item, activity: Data) -> str:
    """Without its last word, `damage`."""
    if activity["type"] == "attack":
        weapon = actor.weapon(item, activity)
        parts = [(weapon.damage, weapon.damage_type), *weapon.riders]
    else:
        mod = actor.modifier(activity["save.dc.calculation"] or "str")
        parts = [actor.damage(part, item, mod) for part in list_of(activity["damage.parts"] or activity["healing"])]
    return " damage plus ".join(_amount(*part) for part in parts)
