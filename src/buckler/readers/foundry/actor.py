"""An actor with its active effects applied, and the figures that characters and NPCs share."""

import math
from dataclasses import replace
from functools import cached_property
from typing import Any

from buckler.creatures.editions import proficiency
from buckler.creatures.terms import ABILITIES, DAMAGE_TYPES, WEAPON_DAMAGE, EditionName
from buckler.dice import Dice, Pool
from buckler.errors import BucklerError, quoted
from buckler.readers.characters.names import is_run
from buckler.readers.characters.sheet import Armor, Weapon, slots_of
from buckler.readers.foundry.documents import Document, Effect, Item, apply, parts_added, slug
from buckler.readers.foundry.formulas import dice_of
from buckler.readers.values import Data, Record, list_of, table_of, tables_in, text_of

MOST_ITEMS = 2_000
SIZES = {"tiny": "tiny", "sm": "small", "med": "medium", "lg": "large", "huge": "huge", "grg": "gargantuan"}
_ARMORS = ("light", "medium", "heavy", "natural")
_DEX = "@abilities.dex.mod"
_AC_FORMULAS = {
    "natural": "@attributes.ac.flat",
    "mage": f"13 + {_DEX}",
    "draconic": f"13 + {_DEX}",
    "unarmoredMonk": f"10 + {_DEX} + @abilities.wis.mod",
    "unarmoredBarb": f"10 + {_DEX} + @abilities.con.mod",
    "unarmoredBard": f"10 + {_DEX} + @abilities.cha.mod",
}
_HARMS: dict[str, Any] = {"physical": [f"nonmagical {', '.join(WEAPON_DAMAGE)}"], "ALL": DAMAGE_TYPES}
_BYPASSES = {"mgc": "nonmagical", "sil": "silvered", "ada": "adamantine"}
_QUALITIES = {"mgc": "magic", "sil": "silver", "ada": "adamantine"}


class Actor(Document):
    def __init__(self, record: Record) -> None:
        super().__init__(record)
        self.move_keys()
        self.doubts: list[str] = []
        self._open: list[str] = []  # the formulas that are being worked out
        if len(given := tables_in(record.get("items"))) > MOST_ITEMS:
            raise BucklerError(f"it has too many items: the limit is {MOST_ITEMS:,}.")
        self.items: list[Item] = []
        self.items = [Item(each, self.number) for each in given]
        self.classes = self.of_type("class")
        self.applied = self._lasting_effects()
        self["attributes.prof"] = None  # early versions stored it. What is left there is what effects add
        changes = (
            change for item, effect in self.applied for change in effect.changes if self._counts(item, change[1])
        )
        for _, key, mode, value in sorted(changes, key=lambda change: change[0]):
            if key != "attributes.prof" or mode == "add":
                apply(self, key, mode, value, self.number)

    def _lasting_effects(self) -> list[tuple[Item | None, Effect]]:
        """Each with the item that it comes from. Before version 3, the actor held copies of its items' effects."""
        by_id = {item.id: item for item in self.items}
        found = [(by_id.get(effect.origin.rpartition("Item.")[2]), effect) for effect in self.effects]
        copied = {(item, effect.name) for item, effect in found}
        found += [(i, e) for i in self.items for e in i.effects if e.transfers and (i, e.name) not in copied]
        lasting = [(item, e) for item, e in found if e.enabled and not (e.enchants or e.passes)]
        # A rage that was left switched on is Buckler's own to start and end.
        feats = [each for each in self.of_type("feat") if each["uses.max"] and self.classes]
        switched = {each.name for each in feats if is_run(each.identifier, self.edition)}
        lasting = [(item, e) for item, e in lasting if (item.name if item else e.name) not in switched]
        return [(item, effect) for item, effect in lasting if item is None or item.in_use]

    def _counts(self, item: Item | None, key: str) -> bool:
        """A bonus that Buckler's own feature gives as a roll is made must not be in the figures too."""
        its_own = item and item.type == "feat" and self.classes and is_run(item.identifier, self.edition)
        return not (its_own and key.startswith("bonuses."))

    def of_type(self, *types: str) -> list[Item]:
        return [item for item in self.items if item.type in types]

    @cached_property
    def edition(self) -> EditionName:
        rules = [each["source.rules"] for each in (*self.classes, self)]
        return "2024" if next(filter(None, rules), None) == "2024" else "5e"

    @cached_property
    def level(self) -> int:
        return sum(int(each["levels"] or 1) for each in self.classes)

    @property
    def proficiency(self) -> int:
        return proficiency(max(float(self["details.cr"] or 0), self.level)) + self.number(self["attributes.prof"])

    def score(self, ability: str) -> int:
        return self.number(self[f"abilities.{ability}.value"] or 10)

    def modifier(self, ability: object) -> int:
        ability = self.casts_by if ability == "spellcasting" else ability
        return (self.score(str(ability)) - 10) // 2 if ability in ABILITIES else 0

    @property
    def casts_by(self) -> str:
        """The ability of its highest casting class, or else the one that its sheet names."""
        casters = [(int(each["levels"] or 1), self._casting(each).get("ability")) for each in self.classes]
        return text_of(max((each for each in casters if each[1]), default=(0, self["attributes.spellcasting"]))[1])

    @property
    def spell_dc(self) -> int:
        return 8 + self.proficiency + self.modifier("spellcasting") + self.number(self["bonuses.spell.dc"])

    def subclass_of(self, class_: Item) -> Item | None:
        return next((each for each in self.of_type("subclass") if each["classIdentifier"] == class_.identifier), None)

    def _casting(self, class_: Item) -> Record:
        given = [each["spellcasting"] for each in (self.subclass_of(class_), class_) if each]
        tables = [table_of(each) or {"progression": each} for each in given]
        return next((each for each in tables if each.get("progression") not in (None, "", "none")), {})

    def dice(self, formula: Any, item: Item | None = None, mod: int = 0) -> Dice:
        """What cannot be worked out is a doubt, and 0."""
        if isinstance(formula, int | float):
            return Dice((), int(formula))
        text = text_of(formula)
        self._open.append(text)
        try:
            if len(self._open) > 5:
                raise BucklerError("it refers to itself")
            return dice_of(text, lambda path: mod if path == "mod" else self.look_up(path, item))
        except (BucklerError, ArithmeticError, TypeError):
            if len(self._open) > 1:
                raise
            self.doubts.append(f"{item.name if item else 'Its sheet'}: the formula {quoted(text)} was counted as 0")
            return Dice()
        finally:
            self._open.pop()

    def number(self, formula: Any, item: Item | None = None, mod: int = 0) -> int:
        """Dice count as their average."""
        return math.floor(self.dice(formula, item, mod).mean)

    def look_up(self, path: str, item: Item | None = None) -> Any:
        match path.split("."):
            case ["prof"] | ["attributes", "prof"]:
                return self.proficiency
            case ["details", "level"]:
                return self.level
            case ["abilities", ability, "value" | "mod" | "dc" as figure]:
                modifier = self.modifier(ability)
                return {"value": self.score(ability), "mod": modifier, "dc": 8 + self.proficiency + modifier}[figure]
            case ["attributes", "spell", "mod"] | ["attributes", "spellmod"]:
                return self.modifier("spellcasting")
            case ["attributes", "spell", "attack"]:
                return self.proficiency + self.modifier("spellcasting")
            case ["attributes", "spell", "dc"] | ["attributes", "spelldc"]:
                return self.spell_dc
            case ["classes", name, "levels"]:
                return sum(int(each["levels"] or 1) for each in self.classes if each.identifier == name)
            case ["scale", owner, name, *part]:
                return self._scale(owner, name, "".join(part))
            case ["item", *rest] if item:
                return item[".".join(rest)]
        return self[path]

    def _scale(self, owner: str, name: str, part: str) -> Any:
        """A figure that a class or a species gives by level."""
        for item in (each for each in self.items if each["advancement"] and each.identifier == owner):
            level = item["levels"] or self.look_up(f"classes.{item['classIdentifier']}.levels") or self.level
            for each in item.advancements:
                if each["type"] == "ScaleValue" and name == (each["configuration.identifier"] or slug(each["title"])):
                    steps = sorted((int(at), step) for at, step in table_of(each["configuration.scale"]).items())
                    now = {k: v for at, step in steps if at <= int(level) for k, v in step.items() if v is not None}
                    faces, count = now.get("faces") or now.get("die"), now.get("number") or now.get("n")
                    parts = {"die": f"d{faces}", "denom": f"d{faces}", "faces": faces, "number": count or 1}
                    return parts.get(part, f"{count or ''}d{faces}") if faces else now.get("value", 0)
        return None

    def uses(self, item: Item) -> int:
        return self.number(item["uses.max"], item)

    @property
    def saves(self) -> dict[str, int]:
        every = self["flags.dnd5e.diamondSoul"]
        return {
            each: self.modifier(each)
            + self.proficiency * bool(every or self.number(self[f"abilities.{each}.proficient"]))
            + self.number(self[f"abilities.{each}.bonuses.save"])
            + self.number(self["bonuses.abilities.save"])
            for each in ABILITIES
        }

    @property
    def initiative(self) -> int:
        """Without half proficiency, which is a class feature's to give."""
        alert = bool(self["flags.dnd5e.initiativeAlert"]) * (self.proficiency if self.edition == "2024" else 5)
        bonuses = sum(self.number(self[key]) for key in ("attributes.init.bonus", "bonuses.abilities.check"))
        return self.modifier(self["attributes.init.ability"] or "dex") + alert + bonuses

    @property
    def slots(self) -> list[int]:
        levels = [(text_of(self._casting(each).get("progression")), int(each["levels"] or 1)) for each in self.classes]
        if level := self["attributes.spell.level"] or self["details.spellLevel"]:
            levels = levels or [("full", int(level))]
        given = {level: self[f"spells.spell{level}.override"] for level in range(1, 10)}
        return slots_of(levels, self.edition, {level: self.number(n) for level, n in given.items() if n is not None})

    def harms(self, key: str) -> str:
        """Its resistances, immunities or vulnerabilities, as a stat block prints them."""
        kinds = [kind for each in list_of(self[f"traits.{key}.value"]) for kind in _HARMS.get(each, [text_of(each)])]
        unless = " ".join(filter(None, map(_BYPASSES.get, list_of(self[f"traits.{key}.bypasses"]))))
        mundane = ", ".join(each for each in kinds if unless and each in WEAPON_DAMAGE)
        parts = [", ".join(each for each in kinds if each not in mundane), mundane and f"{mundane} from {unless}"]
        return "; ".join(filter(None, parts))

    def _worn(self, *types: str) -> Item | None:
        return next(
            (each for each in self.of_type("equipment") if each["equipped"] and each["type.value"] in types), None
        )

    def _magic(self, item: Item, key: str) -> int:
        return self.number(item[key], item) * item.attuned

    @cached_property
    def armor(self) -> Armor:
        suit, shield, dex = self._worn(*_ARMORS), self._worn("shield"), self.modifier("dex")
        armor = Armor()
        if shield:
            armor.shield = self.number(shield["armor.value"]) + self._magic(shield, "armor.magicalBonus")
        if suit:
            armor.base = self.number(suit["armor.value"] or 10) + self._magic(suit, "armor.magicalBonus")
            most = 0 if suit["type.value"] == "heavy" else suit["armor.dex"]
            armor.most_dex = None if most is None else self.number(most)
            armor.names = [] if suit["type.value"] == "natural" else [text_of(suit["type.baseItem"]), suit.name]
            armor.adamantine, armor.natural = suit.has("ada"), not armor.names
            dex = 0 if suit["type.value"] == "heavy" else min(dex, 99 if armor.most_dex is None else armor.most_dex)
        ac = Data(dict(table_of(self["attributes.ac"])))
        self["attributes.ac.armor"], self["attributes.ac.dex"] = armor.base, dex
        formulas = _AC_FORMULAS | {"custom": ac["formula"]}
        if "calcs" in ac.tables:  # from version 6, the best of several
            calcs = [each for each in [*ac["calcs"], ac["calc"]] if each == "natural" or not suit]
            given = [formulas[each] for each in calcs if each in formulas and not (shield and each == "unarmoredMonk")]
            for each in (table_of(each) or {"formula": each} for each in list_of(ac["formulas"])):
                if each.get("armored") in (None, bool(suit)) and each.get("shielded") in (None, bool(shield)):
                    given.append(each["formula"])
            base = max([*map(self.number, given), *[armor.base + dex] * (ac["calcs"] != ["natural"])])
        else:
            calcs = [ac["calc"]]
            base = self.number(formulas[ac["calc"]]) if formulas.get(ac["calc"]) else armor.base + dex
        armor.natural |= not suit and any(each in ("natural", "draconic") for each in calcs)
        fixed = ac["flat"] if ac["calc"] == "flat" else ac["override"] or (not ac["calc"] and ac["value"])
        armor.ac = self.number(fixed) or max(self.number(ac["min"]), base + armor.shield + self.number(ac["bonus"]))
        return armor

    def damage(self, part: Any, item: Item, mod: int, always_mod: bool = False) -> tuple[Dice, str | None]:
        """One part of an activity's damage or healing, and its type."""
        given = Data(dict(table_of(part)))
        if given["custom.enabled"] not in (None, False, "0") and given["custom.formula"]:
            formula = text_of(given["custom.formula"])
        else:
            dice = f"{given['number'] or 1}d{given['denomination']}" if given["denomination"] else "0"
            formula = f"{dice} + {text_of(given['bonus']) or 0}"
        formula += " + @mod" * (always_mod and "@mod" not in formula)
        types = [each for each in list_of(given["types"]) if each in DAMAGE_TYPES]
        resisted = [each for each in types if each in list_of(self["traits.dr.value"])]  # a dragonborn's own
        return self.dice(formula, item, mod), next(iter(resisted + types), None)

    def ability_for(self, item: Item, activity: Data) -> str:
        chosen = text_of(activity["attack.ability"])
        thrown = text_of(item["type.value"]).endswith("M")  # if a melee weapon makes a ranged attack
        able = ["dex" if self._is_ranged(item, activity) and not thrown else "str"]
        if listed := list_of(activity["attack.abilities"]):
            able = listed
        elif activity["attack.type.classification"] == "spell":
            able = ["spellcasting"]
        elif item.has("fin") or item["type.value"] == "natural" or (self.type == "npc" and not item["type.value"]):
            able = ["str", "dex"]
        return chosen or max(able, key=self.modifier)

    def _is_ranged(self, item: Item, activity: Data) -> bool:
        return activity["attack.type.value"] == "ranged" or text_of(item["type.value"]).endswith("R")

    def _is_proficient(self, item: Item) -> bool:
        if item["proficient"] is not None:
            return bool(self.number(item["proficient"]))
        kind, known = text_of(item["type.value"]), list_of(self["traits.weaponProf.value"])
        anyone = self.type == "npc" or item.type != "weapon" or kind == "natural"
        return anyone or kind[:3] in known or item["type.baseItem"] in known

    def weapon(self, item: Item, activity: Data) -> Weapon:
        """What one of an item's attacks comes to."""
        ability, ranged = self.ability_for(item, activity), self._is_ranged(item, activity)
        mod, magic = self.modifier(ability), self._magic(item, "magicalBonus")
        spell = activity["attack.type.classification"] == "spell"
        kinds = (f"{'r' if ranged else 'm'}{'sak' if spell else 'wak'}", "all")
        bonus = self.number(activity["attack.bonus"], item, mod)
        if not activity["attack.flat"]:
            bonus += mod + magic + self.proficiency * self._is_proficient(item)
            bonus += sum(self.number(self[f"bonuses.{kind}.attack"]) for kind in kinds)
        more = sum((self.dice(self[f"bonuses.{kind}.damage"]) for kind in kinds), Dice((), magic))
        more += self.dice(item["damage.bonus"], item, mod)
        parts = [self.damage(part, item, mod) for part in list_of(activity["damage.parts"])]
        parts += [self.damage(part, item, mod) for part in parts_added(item["damage.parts"])]
        base, two_hands = self.damage(item["damage.base"], item, mod)[0], None
        if base != Dice() and activity["damage.includeBase"] is not False:
            adds_mod = bool(base.pools) and not (
                item["damage.as_written"] or (spell and item["type.value"] == "natural")
            )
            parts.insert(0, self.damage(item["damage.base"], item, mod, adds_mod))
            if item.has("ver") and (pools := parts[0][0].pools):
                given = self.damage(item["damage.versatile"], item, mod)[0].pools
                stepped = Pool(pools[0].count, min(12, pools[0].sides + 2))
                if any(
                    change[1] == "damage.base.denomination" for each in item.enchantments for change in each.changes
                ):
                    stepped = pools[0]  # a spell has set its die
                two_hands = replace(parts[0][0], pools=(*(given or [stepped])[:1], *pools[1:])) + more
        (damage, harm), *riders = parts or [(Dice(), None)]
        ranges = (activity["attack.critical.threshold"], not spell and self["flags.dnd5e.weaponCriticalThreshold"])
        return Weapon(
            name=item.name,
            kind=text_of(item["type.baseItem"]),
            bonus=bonus,
            damage=damage + more,
            two_hands=two_hands,
            damage_type=harm,
            modifier=mod,
            ability=ability,
            riders=[each for each in riders if each[0].mean > 0],
            ranged=ranged,
            spell=spell,
            magic=magic,
            qualities=[word for key, word in _QUALITIES.items() if item.has(key)],
            crit_range=min(self.number(each) or 20 for each in ranges),
            light=item.has("lgt"),
            two_handed=item.has("two"),
            once=item.has("lod"),
            ready=bool(item["equipped"]),
            several=int(item["quantity"] or 1) > 1,
        )

    def dc(self, item: Item, activity: Data) -> int:
        kind = "check" if activity["type"] == "check" else "save"
        if not (by := activity[f"{kind}.dc.calculation"]):
            return self.number(activity[f"{kind}.dc.formula"], item)
        return self.spell_dc if by == "spellcasting" else 8 + self.proficiency + self.modifier(by)
