"""A creature as a form, beside what the rules make of it."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from itertools import chain
from typing import Any

from nicegui import ui

from buckler import library
from buckler.creatures import Attack, Creature
from buckler.creatures.derived import armor_parts, routine
from buckler.creatures.gear import SUITS
from buckler.creatures.revising import NOTES, following_ac, with_attacks_renamed, with_typed_hp
from buckler.creatures.spells import not_modelled
from buckler.creatures.terms import (
    CLASS_FEATURES,
    DAMAGE_TYPES,
    EDITION_FEATURES,
    INFLICTED,
    NONMAGICAL,
    SAVES,
    TRAITS,
    WEAPON_DAMAGE,
    rulebook,
)
from buckler.errors import BucklerError
from buckler.files import as_document, toml_text
from buckler.library.levelling import with_features
from buckler.library.statblock import heading, stat_block
from buckler.rulesets import RuleSet
from buckler.schema import Record
from buckler.table import Stale
from buckler.table.seating import listing
from buckler.web.fill_in import fill_in_dialog
from buckler.web.frame import FIELD, button, dialog, icon_button, line, reporting
from buckler.web.open_campaign import OpenCampaign
from buckler.web.rule_settings import choices_of

_BASICS = (
    ("name", "edition", "class", "level", "hit_dice"),
    ("hp", "hp_dice", "ac", "armor", "shield"),
    ("str", "dex", "con", "int", "wis", "cha"),
    ("natural_armor", "initiative", "rank", "morale", "repair_ranks"),
    ("spells", "slots"),
)
_OF_AN_ATTACK = ("name", "bonus", "damage", "count", "ranged", "damage_type", *Attack.added_keys())
_LABELS = {
    "Creature.hp": "hit points",
    "Creature.hp_dice": "hp, if rolled",
    "Creature.ac": "AC, ascending",
    "Creature.shield": "shield's bonus",
    "Creature.slots": "slots by level",
    "Attack.count": "times a round",
}
_EXAMPLES = {
    "spells": f"like {rulebook('printed-names')['spell_examples']}",
    "slots": "like 4, 3, 2",
    "hit_dice": "like 6+3",
}
_SAVES = {"5e": SAVES[:6], "3.5": SAVES[6:9], "old-school": SAVES[9:]}
_HARMS = (*DAMAGE_TYPES, *(NONMAGICAL + each for each in WEAPON_DAMAGE))
_LISTS = {
    "resist": ("resists", _HARMS),
    "immune": ("immune to", _HARMS),
    "vulnerable": ("vulnerable to", _HARMS),
    "condition_immune": ("cannot be", INFLICTED),
    "traits": ("features and traits", sorted(TRAITS)),
}
_WIDE = ("name", "armor", "spells", "damage_type")


def creature_facts(creature: Creature, rules: RuleSet) -> None:
    ui.label(heading(creature)).classes("name")
    facts(stat_block(creature))
    _conversion(creature, rules)


def _conversion(creature: Creature, rules: RuleSet) -> None:
    ui.label(f"Under {rules.name}").classes("part-title")
    facts([(each.label, each.value + f" ({each.why})" * bool(each.why)) for each in rules.describe(creature)])


def facts(lines: list[tuple[str, str]]) -> None:
    with ui.element("div").classes("facts"):
        for label, text in lines:
            ui.label(label).classes("muted")
            ui.label(text)


class Editor:
    def __init__(self, creature: Creature, rules: RuleSet, whole: bool = False) -> None:
        """With `whole`, all of the creature stands beside the form, in place of its conversion."""
        self.rules, self.whole = rules, whole
        self.tabs = ui.toggle(["Form", "Text"], value="Form", on_change=self._switch).props("no-caps dense unelevated")
        with ui.element("div").classes("beside"):
            self.body = ui.element("div").classes("stack")
            self.preview = ui.element("div").classes("stack")
        self.text: ui.textarea | None = None
        self._start(creature)

    def _start(self, creature: Creature) -> None:
        self.original, self.record = creature, creature.written()
        self.typed_ac = ""  # until there is one, AC follows the gear
        self.entries = [*zip(creature.attacks, self.record.setdefault("attack", []), strict=True)]
        self._draw()

    def creature(self) -> Creature:
        if self.text:
            made = Creature.read(as_document(self.text.value or "", "TOML", "The text"), "The text")
        else:
            names = {attack.name: entry.get("name", "attack") if entry else None for attack, entry in self.entries}
            was, now = self.original.written(), with_attacks_renamed(self.record, names)
            changes = {key: now.get(key) for key in {*was, *now} if now.get(key) != was.get(key)}
            made = self.original.edited(**changes | ({"ac": self.typed_ac} if self.typed_ac else {}))
            if not self.typed_ac:
                made = made.model_copy(update={"ac": following_ac(self.original, made)})
        return with_typed_hp(self.original, made)

    def _switch(self) -> None:
        if (self.tabs.value == "Text") != bool(self.text):
            with reporting():
                self._start(self.creature())
            self.tabs.value = "Text" if self.text else "Form"

    def _draw(self) -> None:
        self.body.clear()
        self.text = None
        with self.body:
            if self.tabs.value == "Text":
                ui.label("Everything about it, in Buckler's creature format: actions, riders and more.").classes(
                    "muted"
                )
                self.text = ui.textarea(value=toml_text(self.record), on_change=self._show)
                self.text.props("outlined rows=18 input-style=font-family:monospace aria-label=Text")
            else:
                self._form()
        self._show()

    def _form(self) -> None:
        for keys in _BASICS:
            self._fields(Creature, self.record, keys)
        self._defences_and_features()
        for attack in self.record["attack"]:
            with line():
                ui.label("Attack").classes("part-title grow")
                icon_button("delete", "Remove this attack", partial(self._remove_attack, attack))
            self._fields(Attack, attack, _OF_AN_ATTACK)
        self.round = ui.label().classes("name")
        ui.label("Times a round: 0 is a weapon to use instead of the others, and 1 or more as well.").classes("muted")
        button("Add an attack", self._add_attack, icon="add").props("dense flat").classes("self-start")
        if overrules := self.rules.system.overrules:
            ui.label(f"Its conversion to {self.rules.system_name} (blank: worked out for you)").classes("part-title")
            self._fields(overrules, self.record.setdefault(overrules.table, {}), tuple(overrules.model_fields))

    def _defences_and_features(self) -> None:
        saves, edition = self.record.setdefault("saves", {}), self.original.base_edition
        own = EDITION_FEATURES[self.original.edition]
        others = {name for name, page in CLASS_FEATURES.items() if page.count("/") > 1}  # in an edition's folder
        what = "the numbers to roll" if edition == "old-school" else "whole bonuses"
        ui.label(f"Saves: {what} (blank: worked out for you)").classes("part-title")
        with ui.element("div").classes("fields"):
            for save in dict.fromkeys([*_SAVES[edition], *saves]):
                box = ui.input(f"{save.upper() if edition == '5e' else save} save", value=str(saves.get(save, "")))
                box.props(f"{FIELD} stack-label").on_value_change(lambda e, key=save: self._put(saves, key, e.value))
        with ui.element("div").classes("fields wide"):
            for key, (label, words) in _LISTS.items():
                chosen = list(self.record.get(key, ()))
                words = [each for each in words if key != "traits" or each not in others or each in own]
                menu = ui.select(
                    [*dict.fromkeys([*words, *chosen])], label=label, value=chosen, multiple=True, with_input=True
                )
                menu.props(f"{FIELD} stack-label use-chips").classes("whole" if key == "traits" else "double")
                menu.on_value_change(lambda event, key=key: self._put(self.record, key, event.value or None))
        text = self.record.setdefault("text", {})
        notes = ui.textarea("notes", value=text.get(NOTES, "")).props(f"{FIELD} stack-label autogrow")
        notes.on_value_change(lambda event: self._put(text, NOTES, event.value.strip()))
        with line():
            if with_features(self.original) is not self.original:
                button("Add class features", self._add_features, icon="auto_awesome").props("dense flat")
            for name in (each.partition(": ")[2] for each in not_modelled(self.original) if self.original.class_):
                if name in self.original.text:
                    fill_in = partial(fill_in_dialog, name, self.creature, self._start)
                    button(f"Fill in {name}", fill_in, icon="edit_note").props("dense flat")

    def _add_features(self) -> None:
        with reporting():
            self._start(with_features(self.creature()))

    def _add_attack(self) -> None:
        self.record["attack"].append({"name": "attack", "damage": "1d6", "count": 0 if self.record["attack"] else 1})
        self._draw()

    def _remove_attack(self, attack: dict[str, Any]) -> None:
        attack.clear()  # so that `entries` knows
        self.record["attack"] = [each for each in self.record["attack"] if each is not attack]
        self._draw()

    def _put(self, record: dict[str, Any], key: str, value: Any) -> None:
        if record is self.record and key == "ac":
            self.typed_ac = value.strip()
        elif value in (None, ""):
            record.pop(key, None)
        else:
            record[key] = re.sub(r"[\s/;]+", ",", value) if key == "slots" else value
        if key == "hit_dice":
            record.pop("hit_dice_plus", None)
        self._show()

    def _fields(self, model: type[Record], record: dict[str, Any], keys: tuple[str, ...]) -> None:
        known = {field.alias or name: field for name, field in model.all_fields().items()}
        with ui.element("div").classes("fields"):
            for key in keys:
                about = known[key]
                value = record.get(key, None if about.is_required() else about.default)
                label = _LABELS.get(f"{model.__name__}.{key}", key.upper() if len(key) == 3 else key.replace("_", " "))
                label = about.title or label
                has_words = bool(choices_of(about.annotation)) or about.default == ()
                field: ui.checkbox | ui.select | ui.input
                if about.annotation is bool:
                    field = ui.checkbox(label, value=value).props("dense")
                elif words := choices_of(about.annotation):
                    field = ui.select(words, label=label, value=value, clearable=about.default is None)
                elif (model, key) == (Creature, "ac"):
                    field = self.ac_box = ui.input(label, value=self.typed_ac)
                else:
                    text = ", ".join(map(str, value)) if isinstance(value, list | tuple) else str(value)
                    text += f"{record['hit_dice_plus']:+}" if key == "hit_dice" and "hit_dice_plus" in record else ""
                    hints = list(SUITS) if key == "armor" else None
                    field = ui.input(label, placeholder=_EXAMPLES.get(key), autocomplete=hints)
                    field.value = "" if value is None else text
                field.props("" if isinstance(field, ui.checkbox) else f"{FIELD} stack-label")
                field.classes("double" * (key in _WIDE or (has_words and key not in chain(*_BASICS))))
                field.on_value_change(lambda event, key=key: self._put(record, key, event.value))

    def _show(self) -> None:
        self.preview.clear()
        with self.preview:
            try:
                creature = self.creature()
                ui.label(f"{creature.hp} hit points, AC {creature.ac}").classes("name")
                ui.label(f"AC is {armor_parts(creature)}").classes("muted")
                if not self.text:
                    self.ac_box.props["placeholder"] = str(creature.ac)
                    self.round.text = _round_of(creature)
                if self.whole:
                    facts(stat_block(creature.model_copy(update={"text": {}})))
                    return
                _conversion(creature, self.rules)
                for caveat in self._caveats(creature):
                    ui.label(caveat).classes("muted caveat")
            except BucklerError as error:
                ui.label(str(error)).classes("trouble")

    def _caveats(self, creature: Creature) -> Iterator[str]:
        before, after = ({each.label: each for each in self.rules.describe(c)} for c in (self.original, creature))
        bonuses = {attack.name: attack.bonus for attack in self.original.attacks}
        for attack in creature.attacks:
            unmoved = attack.name in after and after[attack.name] == before.get(attack.name)
            if unmoved and attack.bonus != bonuses.get(attack.name):
                yield f"{self.rules.name} does not go by {attack.name}'s bonus. Change its conversion, in the form."
        if lost := sorted({each.name for each in self.original.actions} - {each.name for each in creature.actions}):
            yield f"It will no longer have: {', '.join(lost)}."
        if missing := not_modelled(creature):
            yield f"Not modelled, so yours to run ({'; '.join(missing)})"


def _round_of(creature: Creature) -> str:
    each_round = listing([attack.name for attack in routine(creature)]) or "no attack"
    spare = ", ".join(attack.name for attack in creature.attacks if not attack.count)
    return f"Each round: {each_round}." + f" Or instead: {spare}." * bool(spare)


def edit_dialog(title: str, creature: Creature, rules: RuleSet, on_save: Callable[[Creature], object]) -> None:
    def save() -> None:
        with reporting():
            on_save(edited := editor.creature())
            box.close()
            if shelve.value:
                library.save(edited, replace=True)

    with dialog(title, wide=True) as box:
        box.props("persistent")
        editor = Editor(creature, rules)
        with line().classes("foot"):
            shelve = ui.checkbox("Also put it in my library, in place of any of its name").classes("grow")
            button("Save", save, main=True)


def edit_seats(current: OpenCampaign, targets: list[int]) -> None:
    campaign = current.campaign
    with suppress(BucklerError):  # they have just left
        key = campaign.scene.seat(targets[0]).creature

        def save(creature: Creature) -> None:
            if current.campaign is not campaign or any(campaign.scene.seat(who).creature != key for who in targets):
                raise Stale
            current.do("edit", targets=targets, creature=campaign.remember([creature])[0])

        creature = campaign.cast.creature(key)
        edit_dialog(f"Edit {creature.name}", creature, campaign.live.rules, save)
