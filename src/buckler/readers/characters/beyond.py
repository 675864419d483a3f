"""D&D Beyond's character JSON. It stores no derived figure: each is a base, and the `modifiers` that apply to it."""

import re
from collections.abc import Iterator
from functools import cached_property
from typing import Any

from buckler import limits
from buckler.creatures import Creature
from buckler.creatures.editions import proficiency
from buckler.creatures.terms import ABILITIES, DAMAGE_TYPES, EditionName
from buckler.dice import Dice, parse_dice
from buckler.errors import BucklerError
from buckler.library.progression import classes_of
from buckler.readers.characters.assembling import creature_of
from buckler.readers.characters.names import is_run
from buckler.readers.characters.sheet import Armor, Burst, ClassLevels, Feature, Sheet, Weapon, slots_of, spell_entry
from buckler.readers.markup import plain
from buckler.readers.phrases import clipped
from buckler.readers.values import Data, Record, Table, data_in, table_of, text_of
from buckler.words import folded

_STATS = dict(enumerate(ABILITIES, 1))
_SIZES = {2: "tiny", 3: "small", 4: "medium", 5: "large"}
_HARMS = (
    None, "bludgeoning", "piercing", "slashing", "necrotic", "acid", "cold", "fire", "lightning", "thunder", "poison",
    "psychic", "radiant", "force",
)  # fmt: skip
_COSTS = {1: "action", 3: "bonus", 4: "reaction"}
_AREAS = {1: "cone", 2: "cube", 4: "line", 5: "radius"}
_BOOKS_OF_2024 = (145, 148)
_MEDIUM, _HEAVY, _SHIELD = 2, 3, 4
# What the user typed over a figure, by its `typeId` in `characterValues`.
_AC, _AC_MAGIC, _AC_MORE, _AC_BASE, _NAME, _DAMAGE_MORE, _HIT_MORE, _HIT = 1, 2, 3, 4, 8, 10, 12, 13
_OFF_HAND, _SILVER, _ADAMANTINE = 18, 20, 21
_BY_CHARISMA = {"5e": (29,), "2024": (28, 29)}  # a hex weapon, and in 2024 a pact weapon
_FIGURES = re.compile(r".*(?:armor-class|-score|saving-throws|-attacks|hit-points.*|initiative|spell-save-dc)")


def read_character(record: Record) -> Creature:
    character = _Character(dict(record))
    if not character.classes:
        raise BucklerError("it has no class yet. Give it one on D&D Beyond, and save its JSON again.")
    return creature_of(character.sheet())


def _slug(name: Any) -> str:
    return folded(re.sub(r"[,'’]", "", text_of(name))).replace(" ", "-")


def _kind(weapon: str) -> str:
    """`Crossbow, Light` is `lightcrossbow`."""
    return "".join(reversed(folded(weapon).split(","))).replace(" ", "")


def _whence(given: Data) -> tuple[Any, Any]:
    """The `_identity` of the feature or item that a modifier or an action comes from."""
    return given["componentTypeId"], given["componentId"]


def _identity(definition: Data) -> tuple[Any, Any]:
    return definition["entityTypeId"], definition["id"]


class _Character(Data):
    @cached_property
    def classes(self) -> list[Data]:
        return data_in(self["classes"])

    @cached_property
    def level(self) -> int:
        return sum(int(each["level"]) for each in self.classes)

    @cached_property
    def edition(self) -> EditionName:
        books = (book["sourceId"] for each in self.classes for book in data_in(each["definition.sources"]))
        return "2024" if any(book in _BOOKS_OF_2024 for book in books) else "5e"

    def _all(self, key: str) -> list[Data]:
        """From a table of lists by `race`, `class`, `feat` and so on."""
        return [each for some in table_of(self[key]).values() for each in data_in(some)]

    @cached_property
    def worn(self) -> list[Data]:
        return [each for each in data_in(self["inventory"]) if each["equipped"] or each["definition.canEquip"] is False]

    def _of_item(self, item: Data) -> list[Data]:
        given = data_in(item["definition.grantedModifiers"])
        return [each for each in given if item["isAttuned"] or not each["requiresAttunement"]]

    @cached_property
    def class_of(self) -> dict[Any, tuple[Data, Data]]:
        """Each class feature's class and definition, by its `_identity`."""
        pairs = ((each, Data(one["definition"])) for each in self.classes for one in data_in(each["classFeatures"]))
        return {_identity(feature): (each, feature) for each, feature in pairs}

    def _is_had(self, modifier: Data) -> bool:
        """A class lists those of levels to come, and those that only a first class gives."""
        if _whence(modifier) not in self.class_of:
            return True
        class_, feature = self.class_of[_whence(modifier)]
        of_rolls = modifier["type"] == "damage" or text_of(modifier["subType"]).endswith(("-attacks", "saving-throws"))
        if of_rolls and modifier["type"] != "proficiency" and is_run(text_of(feature["name"]), self.edition):
            return False
        first = class_["isStartingClass"] or len(self.classes) == 1
        return (feature["requiredLevel"] or 1) <= class_["level"] and (
            first or modifier["availableToMulticlass"] is not False
        )

    @cached_property
    def modifiers(self) -> list[Data]:
        own = [e for key in ("race", "background", "feat") for e in data_in(self[f"modifiers.{key}"])]
        own += filter(self._is_had, data_in(self["modifiers.class"]))
        items = (item for item in self.worn if not item["definition.isConsumable"])
        given = ((item, each) for item in items for each in self._of_item(item))
        its_own = ("Weapon", "Staff")  # a weapon's damage is not added to others'
        return own + [e for item, e in given if e["type"] != "damage" or item["definition.filterType"] not in its_own]

    def having(self, kind: str, *subjects: str, among: list[Data] | None = None) -> list[Data]:
        """Those with a proviso are left to their feature's text."""
        found = (each for each in (self.modifiers if among is None else among) if each["type"] == kind)
        found = (each for each in found if each["subType"] in subjects or not subjects)
        return [each for each in found if not each["restriction"] or text_of(each["subType"]).endswith("-score")]

    def _value(self, modifier: Data) -> int:
        by_stat = self.modifier(modifier["statId"]) if modifier["statId"] else 0
        return (
            int(modifier["value"] or modifier["fixedValue"] or 0)
            + by_stat
            + proficiency(self.level) * (1 in (modifier["bonusTypes"] or ()))
        )

    def bonus(self, *subjects: str, kind: str = "bonus", among: list[Data] | None = None) -> int:
        return sum(map(self._value, self.having(kind, *subjects, among=among)))

    def typed(self, kind: int, item: Data | None = None) -> Any:
        values = (each for each in data_in(self["characterValues"]) if each["typeId"] == kind)
        return next((each["value"] for each in values if not item or str(each["valueId"]) == str(item["id"])), None)

    @cached_property
    def scores(self) -> dict[str, int]:
        scores = {}
        for number, ability in _STATS.items():
            base, more, typed = (
                next((int(each["value"] or 0) for each in data_in(self[key]) if each["id"] == number), 0)
                for key in ("stats", "bonusStats", "overrideStats")
            )
            subject = f"{ABILITIES[ability]}-score"
            gains, limits_ = self.having("bonus", subject), self.having("bonus", "ability-score-maximum")
            most = 20 + sum(each["value"] or 0 for each in limits_ if each["statId"] == number)
            most = max(
                [most, base, *(int(n) for e in gains for n in re.findall(r"\b[23]\d\b", text_of(e["restriction"])))]
            )
            score = min(most, (base or 10) + sum(each["value"] or 0 for each in gains)) + more
            scores[ability] = typed or max([score, *(each["value"] or 0 for each in self.having("set", subject))])
        return scores

    def modifier(self, ability: Any) -> int:
        return (self.scores[_STATS.get(ability, ability)] - 10) // 2

    def sheet(self) -> Sheet:
        masteries = (re.search(r"\((.*)\)", text_of(e["friendlySubtypeName"])) for e in self.having("weapon-mastery"))
        return Sheet(
            name=text_of(self["name"]).strip(),
            source="D&D Beyond",
            edition=self.edition,
            classes=[
                ClassLevels(
                    folded(c["definition.name"]),
                    int(c["level"]),
                    int(c["definition.hitDice"] or 8),
                    text_of(c["subclassDefinition"]),
                )
                for c in self.classes
            ],
            species=text_of(self["race.fullName"]),
            scores=self.scores,
            hp=self._hit_points(),
            armor=self._armor(),
            saves={each: self._save(each) for each in ABILITIES},
            initiative=self.modifier("dex") + self.bonus("initiative"),
            size=_SIZES.get(self["race.sizeId"]),
            resist=self._harms("resistance"),
            immune=self._harms("immunity"),
            vulnerable=self._harms("vulnerability"),
            weapons=list(self._weapons()),
            features=list(self._features()),
            casting=self._casting(),
            doubts=["Its custom resistances and immunities were not read"] * bool(self["customDefenseAdjustments"]),
            mastered=[_kind(found[1]) for found in masteries if found],
        )

    def _harms(self, kind: str) -> str:
        words = (text_of(each["subType"]).replace("-", " ") for each in self.having(kind))
        return "; ".join(each for each in words if each != "magical sleep")  # an elf's features see to that

    def _hit_points(self) -> int:
        if self["overrideHitPoints"]:
            return int(self["overrideHitPoints"])
        total = int(self["baseHitPoints"]) + int(self["bonusHitPoints"] or 0) + self.level * self.modifier("con")
        for each in self.having("bonus", "hit-points-per-level"):
            of_class = self.class_of.get(_whence(each))
            total += self._value(each) * (of_class[0]["level"] if of_class else self.level)
        return total + self.bonus("hit-points")

    def _save(self, ability: str) -> int:
        """Less a bonus that goes by a score, which is an aura's to give."""
        subjects = (f"{ABILITIES[ability]}-saving-throws", "saving-throws")
        trained = proficiency(self.level) * bool(self.having("proficiency", *subjects))
        return self.modifier(ability) + trained + sum(e["value"] or 0 for e in self.having("bonus", *subjects))

    def _armor(self) -> Armor:
        """Of several suits or shields, the best is worn."""
        dex, pieces = self.modifier("dex"), [each for each in self.worn if each["definition.armorTypeId"]]
        medium = max([2, *(each["value"] for each in self.having("set", "ac-max-dex-armored-modifier"))])

        def own(piece: Data) -> int:
            return int(piece["definition.armorClass"] or 0) + self.bonus("armor-class", among=self._of_item(piece))

        def with_dex(suit: Data) -> int:
            return own(suit) + {_HEAVY: 0, _MEDIUM: min(dex, medium)}.get(suit["definition.armorTypeId"], dex)

        armor = Armor(shield=max((own(e) for e in pieces if e["definition.armorTypeId"] == _SHIELD), default=0))
        more = self.bonus("armor-class") - sum(self.bonus("armor-class", among=self._of_item(e)) for e in pieces)
        more += int(self.typed(_AC_MAGIC) or 0) + int(self.typed(_AC_MORE) or 0)
        more += self.bonus("dual-wield-armor-class") * any(self.typed(_OFF_HAND, each) for each in self.worn)
        if suit := max((e for e in pieces if e["definition.armorTypeId"] != _SHIELD), key=with_dex, default=None):
            armor.names, armor.base = [text_of(suit["definition.baseArmorName"]), suit["definition.name"]], own(suit)
            armor.most_dex = {_HEAVY: 0, _MEDIUM: 2}.get(suit["definition.armorTypeId"])
            armor.adamantine = "adamantine" in folded(suit["definition.name"])
            base = with_dex(suit) + self.bonus("armored-armor-class")
        else:
            ways = [e for e in self.modifiers if (e["type"], e["subType"]) == ("set", "unarmored-armor-class")]
            ways = [each for each in ways if not (armor.shield and _STATS.get(each["statId"]) == "wis")]
            most = min([dex, *(each["value"] or 0 for each in self.having("set", "ac-max-dex-modifier"))])
            most *= not self.having("ignore", "unarmored-dex-ac-bonus")
            shells = [each["value"] for each in self.having("set", "minimum-base-armor")]
            base = max([10 + dex, *shells, *(10 + most + self._value(each) for each in ways)])
            armor.natural = bool(shells) or any(each["value"] and not each["statId"] for each in ways)
            unarmored = [each for each in self.modifiers if each["subType"] == "unarmored-armor-class"]
            more += sum(self._value(each) for each in unarmored if each["type"] == "bonus" and not armor.shield)
        armor.ac = int(self.typed(_AC) or int(self.typed(_AC_BASE) or base) + armor.shield + more)
        return armor

    def _weapons(self) -> Iterator[Weapon]:
        for item in data_in(self["inventory"]):
            given = next(iter(data_in(item["definition.weaponBehaviors"])), Data(item["definition"]))  # as a staff has
            if given["attackType"] and (given["damage.diceString"] or given["fixedDamage"]):
                yield self._weapon(item, given)

    def _weapon(self, item: Data, given: Data) -> Weapon:
        has = {folded(each["name"]): each["notes"] for each in data_in(given["properties"])}
        ranged, kind, own = given["attackType"] == 2, _slug(given["type"]), self._of_item(item)
        able = ["str", "dex"] if "finesse" in has else ["dex" if ranged else "str"]
        able += ["cha"] * any(self.typed(each, item) for each in _BY_CHARISMA[self.edition])
        ability, reach = max(able, key=self.modifier), "ranged" if ranged else "melee"
        modifier, magic = self.modifier(ability), self.bonus("magic", among=own)
        trained = self.having("proficiency", kind, "simple-weapons" if given["categoryId"] == 1 else "martial-weapons")
        subjects = (f"{reach}-weapon-attacks", f"{reach}-attacks", "weapon-attacks", kind)
        bonus = modifier + magic + proficiency(self.level) * bool(trained) + self.bonus(*subjects)
        more = modifier + magic + self.bonus(*subjects, kind="damage") + int(self.typed(_DAMAGE_MORE, item) or 0)
        qualities = {
            "magic": item["definition.magic"],
            "silver": self.typed(_SILVER, item),
            "adamantine": self.typed(_ADAMANTINE, item),
        }
        return Weapon(
            name=text_of(self.typed(_NAME, item) or item["definition.name"]),
            kind=_kind(text_of(given["type"])),
            bonus=int(self.typed(_HIT, item) or bonus + int(self.typed(_HIT_MORE, item) or 0)),
            damage=parse_dice(text_of(given["damage.diceString"] or given["fixedDamage"])) + Dice((), more),
            two_hands=parse_dice(has["versatile"]) + Dice((), more) if has.get("versatile") else None,
            damage_type=text_of(given["damageType"]).lower() or None,
            ability=ability,
            modifier=modifier,
            riders=[
                (parse_dice(text_of(each["dice.diceString"] or each["value"] or 0)), each["subType"])
                for each in self.having("damage", *DAMAGE_TYPES, among=own)
            ],
            ranged=ranged,
            magic=magic,
            qualities=[quality for quality, is_so in qualities.items() if is_so],
            light="light" in has,
            two_handed="two handed" in has,
            once="loading" in has,
            ready=bool(item["equipped"]),
            several=int(item["quantity"] or 1) > 1,
            like_fists=bool(given["isMonkWeapon"]),
        )

    def _uses(self, limit: Any) -> int:
        given = Data(dict(table_of(limit)))
        by_stat = self.modifier(given["statModifierUsesId"]) if given["statModifierUsesId"] else 0
        uses = max(0, given["maxUses"] or 0) + by_stat + proficiency(self.level) * bool(given["useProficiencyBonus"])
        return max(int(bool(given["statModifierUsesId"])), uses)

    def _features(self) -> Iterator[Feature]:
        reached = [f for class_, f in self.class_of.values() if (f["requiredLevel"] or 1) <= class_["level"]]
        others = [*data_in(self["race.racialTraits"]), *data_in(self["feats"]), *self._all("options")]
        figures = [
            e
            for kind in ("bonus", "set", "damage")
            for e in self.having(kind)
            if _FIGURES.fullmatch(text_of(e["subType"]))
        ]
        figures = [each for each in figures if not each["subType"].startswith("one-handed")]  # that depends on the grip
        counted = {_whence(each) for each in [*figures, *self.having("resistance"), *self.having("immunity")]}
        scores_only = counted - {_whence(each) for each in figures if not each["subType"].endswith("-score")}
        actions = self._all("actions")
        for given in [*reached, *(Data(each["definition"]) for each in others if each["definition"])]:
            own = [each for each in actions if _whence(each) == _identity(given)]
            limited = next((each["limitedUse"] for each in own if each["limitedUse"]), None)
            if not given["hideInSheet"]:
                yield Feature(
                    name=re.sub(r"^\d+: ", "", text_of(given["name"])),
                    text=_words(given),
                    uses=self._uses(limited),
                    per="short rest" if table_of(limited).get("resetType") == 1 else "day",
                    counted=_identity(given) in counted - scores_only and not own,
                    burst=next(filter(None, map(self._burst, own)), None),
                )
        for each in data_in(self["customActions"]):
            yield Feature(text_of(each["name"]) or "Custom action", _words(each))
        for item in data_in(self["inventory"]):
            given, spent = Data(item["definition"]), item["definition.isConsumable"]
            mods = data_in(given["grantedModifiers"])
            plain_gear = (
                given["filterType"] in ("Weapon", "Armor")
                and not given["canAttune"]
                and not any(e["restriction"] for e in mods)
            )
            if given["magic"] and not plain_gear and (item["isAttuned"] or not given["canAttune"]):
                uses = int(item["quantity"] or 1) if spent else self._uses(item["limitedUse"])
                whole = _identity(given) in counted and not uses and not any(each["restriction"] for each in mods)
                yield Feature(
                    text_of(given["name"]),
                    _words(given),
                    kind="consumable" if spent else "item",
                    uses=uses,
                    counted=whole,
                )

    def _burst(self, action: Data) -> Burst | None:
        cost = _COSTS.get(action["activation.activationType"], "")
        if not (cost in ("action", "bonus") and action["saveStatId"] and action["dice.diceString"]):
            return None
        dc = 8 + proficiency(self.level) + self.modifier(action["abilityModifierStatId"] or "con")
        area = f"{text_of(action['range.aoeSize'])}-foot {_AREAS.get(action['range.aoeType'], '')}"
        damage, harm, save = (
            parse_dice(action["dice.diceString"]),
            _HARMS[action["damageTypeId"] or 0],
            _STATS[action["saveStatId"]],
        )
        return Burst(cost, damage, harm, save, action["fixedSaveDc"] or dc, "half" in _words(action), area)

    def _spell(self, spell: Data) -> str:
        given = Data(spell["definition"])
        cost = _COSTS.get(given["activation.activationType"], "")
        return spell_entry(
            text_of(given["name"]), given["level"] or 0, self.edition, bool(given["concentration"]), cost
        )

    def _casting(self) -> Table:
        spells, innate, casters = [], {}, []
        for class_ in sorted(self.classes, key=lambda each: -each["level"]):
            parts = [Data(dict(class_[key])) for key in ("definition", "subclassDefinition") if class_[key]]
            table, rules = classes_of("5e").get(folded(class_["definition.name"])), class_["definition.spellRules"]
            if not (casts := next((each for each in parts if each["canCastSpells"] or (table and table.casts)), None)):
                continue
            casts["spellCastingAbilityId"] = table.casts.by if table and table.casts else casts["spellCastingAbilityId"]
            kind = {1: "full", 2: "artificer"}.get(table_of(rules).get("multiClassSpellSlotDivisor", 3), "third")
            casters.append((table.casts.slots if table and table.casts else kind, class_["level"], casts))
            books = (each for each in data_in(self["classSpells"]) if each["characterClassId"] == class_["id"])
            known = [spell for book in books for spell in data_in(book["spells"])]
            prepares = casts["spellPrepareType"] and any(each["prepared"] for each in known)
            spells += [
                e for e in known if e["prepared"] or e["alwaysPrepared"] or not (prepares and e["definition.level"])
            ]
        slots = slots_of([caster[:2] for caster in casters], self.edition, {})
        for each in (each for key in ("race", "class", "feat") for each in data_in(self[f"spells.{key}"])):
            if each["definition.level"] and (each["limitedUse"] or not each["usesSpellSlot"]):
                innate[self._spell(each)] = self._uses(each["limitedUse"])
            else:
                spells.append(each)
        if not (spells or innate or slots):
            return {}
        by = [caster[2]["spellCastingAbilityId"] for caster in casters] or [
            e["spellCastingAbilityId"] for e in self._all("spells")
        ]
        modifier = self.modifier(next(filter(None, by), "cha"))
        prefixes = ["", *(f"{_slug(each['definition.name'])}-" for each in self.classes)]
        return {
            "spells": [*dict.fromkeys(map(self._spell, spells))],
            "innate_spells": innate,
            "slots": slots,
            "spell_modifier": modifier,
            "spell_dc": 8 + proficiency(self.level) + modifier + self.bonus(*(f"{e}spell-save-dc" for e in prefixes)),
            "spell_attack": proficiency(self.level) + modifier + self.bonus(*(f"{e}spell-attacks" for e in prefixes)),
        }


def _words(given: Data) -> str:
    return clipped(plain(text_of(given["description"] or given["snippet"])[: 5 * limits.TEXT]), limits.TEXT - 10)
