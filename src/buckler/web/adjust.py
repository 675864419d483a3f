"""The game master's own hand: damage, healing, conditions and overruling, on one creature or several."""

from functools import partial
from typing import Any, get_args

from nicegui import ui

from buckler.core.state import OLD_SCHOOL, UNROLLED, Fighter
from buckler.creatures.terms import DAMAGE_TYPES, SAVES
from buckler.errors import BucklerError
from buckler.fight.describe import status_of
from buckler.table import Stale
from buckler.table.commands import Status
from buckler.table.figures import figures_of
from buckler.table.made_up import conditions_known
from buckler.table.questions import answers_kept, standing_of
from buckler.table.seating import BY_HAND, standing_options
from buckler.table.views import conditions_of
from buckler.table.wording import standing_text
from buckler.web.editor import creature_facts, edit_seats
from buckler.web.frame import FIELD, button, dialog, line, on_enter, reporting
from buckler.web.open_campaign import OpenCampaign


class _Form:
    """A dialog whose action applies only to the table as it was when the dialog opened."""

    def __init__(self, current: OpenCampaign, box: ui.dialog) -> None:
        self.current, self.box, self.mark = current, box, current.mark

    def do(self, do: str, stay: bool = False, **fields: Any) -> None:
        with reporting():
            try:
                self.current.do(do, self.mark, **fields)
            except Stale:
                self.box.close()
                raise
            self.mark = self.current.mark
            if not stay:
                self.box.close()


def adjust_dialog(current: OpenCampaign, who: int) -> None:
    live, seat = current.campaign.live, current.campaign.scene.seat(who)
    fighter = live[who]

    def edit() -> None:
        box.close()
        edit_seats(current, [who])

    with dialog(f"{seat.name}: {max(fighter.hp, 0)} of {fighter.max_hp} hp") as box:
        form = _Form(current, box)
        _wounds(form, who)
        _conditions(form, who)
        _standing_choices(form, who)
        if seat.side == "foes":
            _disguise(form, who)
        with ui.expansion("Overrule any value", icon="gavel").props("dense").classes("fold"):
            _overrule(form, who)
        with ui.expansion("Stat block", icon="description").props("dense").classes("fold"):
            creature_facts(fighter.form.creature, live.rules)
        with line():
            button("Edit the creature", edit, icon="edit")
            button("Change sides", lambda: form.do("sides", targets=[who]), icon="swap_horiz")
            button("Remove", lambda: form.do("remove", targets=[who]), icon="delete")


def _wounds(form: _Form, who: int) -> None:
    def apply(do: str) -> None:
        text = (amount.value or "").strip()
        do = "heal" if text.startswith("+") else do
        typed = {"damage_type": kind.value} if do == "hurt" else {}
        form.do(do, targets=[who], amount=text.lstrip("+-"), **typed)

    with line():
        amount = ui.input("Hit points", placeholder="7, or +7 to heal").props(f"{FIELD} autofocus inputmode=numeric")
        on_enter(amount.classes("grow roomy"), partial(apply, "hurt"))
        kind = ui.select(list(DAMAGE_TYPES), label="Type", clearable=True).props(FIELD).classes("grow roomy")
        button("Damage", partial(apply, "hurt"), main=True)
        button("Heal", partial(apply, "heal"))


def _conditions(form: _Form, who: int) -> None:
    def inflict() -> None:
        form.do("inflict", targets=[who], name=name.value, rounds=rounds.value or 0, tell=tell.value)

    known = conditions_known(form.current.campaign.live)
    with line():
        name = ui.input("Condition or reminder", autocomplete=known).props(FIELD).classes("grow roomy")
        with name.add_slot("append"), ui.icon("arrow_drop_down").classes("cursor-pointer"), ui.menu():
            for condition in known:
                ui.menu_item(condition, partial(name.set_value, condition)).props("dense")
        rounds = ui.input("Rounds", placeholder="no end").props(FIELD).style("width: 6rem")
        for field in (name, rounds):
            on_enter(field, inflict)
        button("Apply", inflict)
    tell = ui.checkbox("Show a reminder to the players too").props("dense").classes("muted")
    if borne := conditions_of(form.current.campaign.live, who):
        with line():
            for each in borne:
                cure = partial(form.do, "cure", who=who, name=each["name"])
                button(f"No longer {each['name']}", cure, icon="close").props("dense")


def _disguise(form: _Form, who: int) -> None:
    seat = form.current.campaign.scene.seat(who)
    alike = [other.id for other in form.current.campaign.scene.side("foes") if other.creature == seat.creature]

    def apply(**change: Any) -> None:
        form.do("disguise", targets=alike if every.value else [who], **change)

    def rename() -> None:
        apply(alias=(alias.value or "").strip())

    with line():
        alias = ui.input("The players call it", value=seat.alias, placeholder=seat.name).props(FIELD)
        on_enter(alias.classes("grow roomy"), rename)
        button("Rename", rename)
        label, icon = ("Reveal", "visibility") if seat.hidden else ("Hide", "visibility_off")
        button(label, lambda: apply(hidden=not seat.hidden), icon=icon)
        every = ui.checkbox(f"all {len(alike)}", value=True).props("dense").classes("muted")
        every.visible = len(alike) > 1


def _standing_choices(form: _Form, who: int) -> None:
    scene, seat = form.current.campaign.scene, form.current.campaign.scene.seat(who)
    live = form.current.campaign.live
    alike = [other.id for other in scene.side(seat.side) if other.creature == seat.creature]

    def keep(question: str, option: str) -> None:
        facing = [each for each in alike if question in standing_options(live, each)]
        form.do("standing", stay=True, targets=facing, question=question, option=option)

    if not (questions := standing_options(live, who)):
        return
    with line():
        for question, options in questions.items():
            usual = BY_HAND if BY_HAND in options else standing_of(live.presentation, seat, live[who], question)
            now = seat.standing.get(question, usual)
            label = f"Standing choice: {question}" + f", for all {len(alike)}" * (len(alike) > 1)
            menu = ui.select({o: standing_text(o) for o in options}, value=now if now in options else "usual")
            menu.set_label(label)
            menu.props(FIELD).classes("grow standing").on_value_change(lambda e, asked=question: keep(asked, e.value))


def _overrule(form: _Form, who: int) -> None:
    live, seat = form.current.campaign.live, form.current.campaign.scene.seat(who)
    fighter = live[who]
    figures = {label: figure.value for label, figure in figures_of(live, fighter).items()}
    figures |= {} if fighter.initiative == UNROLLED else {"initiative": fighter.initiative}
    status = status_of(fighter) if status_of(fighter) in get_args(Status) else "dead"
    words = {"name": seat.name, "status": status}
    kept = answers_kept(live.presentation, fighter)

    def apply() -> None:
        numbers = {label: field.value for label, field in fields.items() if field.value != str(figures[label])}
        changed = {key: field.value for key, field in others.items() if field.value != words[key]}
        choices = {each.question.name: menu.value for each, menu in menus.items() if menu.value != kept[each]}
        if numbers or changed or choices:
            form.do("overrule", who=who, figures=numbers, choices=choices, **changed)

    with ui.element("div").classes("fields wide"):
        fields = {label: on_enter(ui.input(label, value=str(n)).props(FIELD), apply) for label, n in figures.items()}
        others: dict[str, ui.input | ui.select] = {
            "name": on_enter(ui.input("name", value=seat.name).props(FIELD), apply),
            "status": ui.select(list(get_args(Status)), label="state", value=status).props(FIELD),
        }
        menus = {
            each: ui.select(each.options, label=each.label or each.question.name, value=now).props(FIELD)
            for each, now in kept.items()
            if len(each.options) > 1
        }
    button("Overrule", apply, main=True)


def _check_save(given: dict[str, Any], targets: list[Fighter]) -> None:
    if "dc" in given and "save" not in given:
        raise BucklerError("Choose the save that this DC is for.")
    own_numbers = all(each.edition == OLD_SCHOOL for each in targets)
    if "save" in given and "dc" not in given and not own_numbers:
        raise BucklerError("Give the DC of the save.")


def area_dialog(current: OpenCampaign) -> None:
    live = current.campaign.live
    present = [s for s in live.scene.seats if status_of(live[s.id]) in ("standing", "dying", "stable")]

    def apply() -> None:
        given = {key: field.value for key, field in fields.items() if field.value}
        targets = [who for who, tick in ticks.items() if tick.value]
        with reporting():
            if not targets:
                raise BucklerError("Tick those whom it reaches.")
            _check_save(given, [live[who] for who in targets])
            half = {"half": True} if "save" in given and halves.value else {}
            form.do("improvise", targets=targets, action={"name": "an effect", **given, **half})

    def tick_side(side: str) -> None:
        for seat in present:
            ticks[seat.id].value = seat.side == side

    with dialog("Area effect or trap") as box:
        form = _Form(current, box)
        with ui.element("div").classes("fields wide"):
            fields: dict[str, ui.input | ui.select] = {
                "name": ui.input("Name", placeholder="falling rocks").props("autofocus"),
                "damage": ui.input("Damage", placeholder="8d6, or 28"),
                "damage_type": ui.select(list(DAMAGE_TYPES), label="Type", clearable=True),
                "save": ui.select(list(SAVES), label="Save", clearable=True),
                "dc": ui.input("DC"),
                "heal": ui.input("Healing"),
                "conditions": ui.select(conditions_known(live), label="Condition", clearable=True),
                "rounds": ui.input("Rounds"),
            }
            halves = ui.checkbox("Half on a save", value=True).props("dense")
        for field in fields.values():
            field.props(FIELD)
        with line():
            ui.label("It reaches").classes("part-title grow")
            button("The party", partial(tick_side, "party")).props("dense flat")
            button("The foes", partial(tick_side, "foes")).props("dense flat")
        with ui.element("div").classes("fields wide"):
            ticks = {seat.id: ui.checkbox(seat.name).props("dense") for seat in present}
        button("Apply", apply, main=True)
