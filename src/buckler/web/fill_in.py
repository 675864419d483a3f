"""Saying what an imported feature does, for the commonest kinds. Any other is written as text."""

from collections.abc import Callable
from typing import Any

from nicegui import ui

from buckler.creatures import Creature
from buckler.creatures.revising import uses_of
from buckler.creatures.terms import DAMAGE_TYPES, INFLICTED, SAVES
from buckler.errors import BucklerError
from buckler.web.frame import FIELD, button, dialog, reporting

_WHEN = {"action": "As an action", "bonus": "As a bonus action", "hit": "When it hits with a weapon"}


def filled_in(creature: Creature, name: str, when: str, given: dict[str, Any]) -> Creature:
    """It spends the feature's uses, if it has any."""
    effect = {key: value for key, value in given.items() if value}
    if not effect.keys() & {"damage", "heal", "temp_hp", "conditions"}:
        raise BucklerError("Give its damage, its healing, its temporary hit points or a condition.")
    if uses := effect.pop("uses", None):
        counter = {"name": uses_of(name), "most": uses}
        creature = creature.edited(counter=[*creature.written().get("counter", ()), counter])
    spend, record = [each.name for each in creature.counters if each.name == uses_of(name)], creature.written()
    if when != "hit":
        action = {"name": name, "cost": when, "spend": spend, **effect}
        return creature.edited(action=[*record.get("action", ()), action])
    effect.pop("targets", None)
    own = {key: effect.pop(key) for key in ("heal", "temp_hp") if key in effect}
    steps = [effect] * bool(effect) + [own | {"to": "self"}] * bool(own)
    feature = {"name": name, "on": "hit", "if": "weapon", "spend": spend, "optional": True, "do": steps}
    return creature.edited(feature=[*record.get("feature", ()), feature])


def fill_in_dialog(name: str, creature: Callable[[], Creature], on_done: Callable[[Creature], object]) -> None:
    def done() -> None:
        with reporting():
            made = filled_in(creature(), name, when.value, {key: field.value for key, field in fields.items()})
            box.close()
            on_done(made)

    with reporting():
        words = creature().text[name]
        with dialog(f"What {name} does") as box:
            ui.label(words).classes("muted results")
            when = ui.select(_WHEN, label="When", value="action").props(FIELD)
            with ui.element("div").classes("fields wide"):
                fields: dict[str, ui.input | ui.select | ui.checkbox] = {
                    "damage": ui.input("Damage", placeholder="like 2d6+3"),
                    "damage_type": ui.select(list(DAMAGE_TYPES), label="Of type", clearable=True),
                    "targets": ui.input("Targets", placeholder="1"),
                    "save": ui.select(list(SAVES[:6]), label="Save", clearable=True),
                    "dc": ui.input("DC", placeholder="its spell DC"),
                    "half": ui.checkbox("A save takes half"),
                    "conditions": ui.select(list(INFLICTED), label="Condition", clearable=True),
                    "rounds": ui.input("For rounds", placeholder="the fight"),
                    "repeat_save": ui.checkbox("It saves each turn"),
                    "heal": ui.input("Healing"),
                    "temp_hp": ui.input("Temporary hit points"),
                }
                if all(each.name != uses_of(name) for each in creature().counters):
                    fields["uses"] = ui.input("Uses a day", placeholder="any number")
            for field in fields.values():
                field.props("dense" if isinstance(field, ui.checkbox) else f"{FIELD} stack-label")
            ui.label("For anything else, write a feature of this name under Text.").classes("muted")
            button("Fill it in", done, main=True)
