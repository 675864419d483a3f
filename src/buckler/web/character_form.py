"""Making a character from its class and level, and levelling one up. Whatever is not chosen is the class's usual."""

from collections.abc import Callable
from functools import partial
from typing import Any

from nicegui import ui

from buckler.creatures import Creature
from buckler.creatures.gear import SUITS
from buckler.creatures.omissions import modelled_in_part
from buckler.creatures.revising import is_imported
from buckler.creatures.spellbooks import spell_book
from buckler.creatures.terms import EDITIONS, EditionName
from buckler.errors import BucklerError, quoted
from buckler.library import levelling
from buckler.library.builder import ABILITIES, HIGHEST_LEVEL, build_character
from buckler.library.levelling import Choices
from buckler.library.progression import classes_of, has_classes, options_of
from buckler.library.statblock import stat_block
from buckler.table import Stale
from buckler.web.editor import edit_dialog, facts
from buckler.web.frame import FIELD, button, dialog, line, reporting, say
from buckler.web.open_campaign import OpenCampaign
from buckler.words import counted, folded

_WEAPONS = ("Weapon in hand", "Second weapon", "Third weapon")
_SHOWN = (
    "Hit points", "AC", "Saves", "Each round", "Or", "Actions", "Slots", "Spells", "Resists", "Features", "Masteries",
    "Forms", "Not modelled",
)  # fmt: skip
_KEPT = ("edition", "level")  # from one character of a party to the next


class CharacterForm:
    """`chosen` has only what the user chose. With `old`, it is that character at another level."""

    def __init__(self, chosen: Choices, old: Creature | None = None) -> None:
        self.chosen, self.old = chosen, old
        self.fields: list[tuple[ui.input | ui.select | ui.checkbox, Callable[[Choices], Any]]] = []
        self.showing = False  # so a value that is set here is not taken for a choice
        with ui.element("div").classes("beside even" + " tall" * (not old)):
            self.body, self.preview = ui.element("div").classes("stack"), ui.element("div").classes("stack")
        self.draw()

    def _choices(self) -> Choices:
        chosen = {key: value for key, value in self.chosen.items() if key not in ("scores", "options")}
        chosen["options"] = [name for names in self.chosen.get("options", {}).values() for name in names]
        if self.old:
            own = levelling.choices_of(self.old)
            kinds = levelling.offered(own | {"level": chosen["level"]})
            again = {name for kind in self.chosen.get("options", ()) for name in kinds[kind][1]}
            chosen["options"] += [name for name in own["options"] if name not in again]
            chosen = levelling.with_gains(own, own | chosen) | {
                key: chosen[key] for key in ("spells",) if key in chosen
            }
        typed = {ability: text.strip() for ability, text in self.chosen.get("scores", {}).items() if text.strip()}
        if typed and self.old:  # the user spends the improvement
            chosen["scores"] = own["scores"]
        for ability, text in typed.items():
            if not (text.isdecimal() and len(text) < 3):
                raise BucklerError(f"{ability.upper()}: a score is from 1 to 30, not {quoted(text)}.")
        return chosen | {"scores": chosen.get("scores", {}) | {ability: int(text) for ability, text in typed.items()}}

    def creature(self) -> Creature:
        return levelling.rebuilt(self.old, self._choices()) if self.old else build_character(**self._choices())

    def _put(self, change: Callable[[Any], object], event: Any) -> None:
        if not self.showing:
            change(_completed(event.sender, event.value))
            self.show()

    def _field(self, field: Any, change: Callable[[Any], object], shown: Callable[..., Any] | None = None) -> Any:
        field.props("dense" if isinstance(field, ui.checkbox) else f"{FIELD} stack-label")
        field.on_value_change(partial(self._put, change))
        self.fields += [(field, shown)] if shown else []
        return field

    def _choose(self, key: str, value: Any) -> None:
        self.chosen[key] = value

    def _choose_anew(self, key: str, value: Any) -> None:
        """What was chosen for one class or edition does not suit another."""
        kept = {"edition": ("name", "level", "class_"), "class_": ("name", "species", "scores", *_KEPT)}.get(key)
        self.chosen = {k: v for k, v in self.chosen.items() if not kept or k in kept} | {key: value}
        self.draw()

    def _choose_weapon(self, place: int, value: str | None) -> None:
        held = [field.value for field in self.weapons]
        held[place] = value
        self.chosen["weapons"] = [each for each in held if each]

    def draw(self) -> None:
        chosen, self.fields = self.chosen, []
        edition, classes = chosen["edition"], list(classes_of(chosen["edition"]))
        chosen["class_"] = chosen["class_"] if chosen.get("class_") in classes else classes[0]
        chosen["level"] = min(chosen["level"], classes_of(edition)[chosen["class_"]].highest_level)
        kinds = levelling.offered(chosen)
        chosen["options"] = {
            kind: [each for each in names if each in kinds[kind][1]][: kinds[kind][0]]
            for kind, names in chosen.get("options", {}).items()
            if kind in kinds
        }
        with self.body.clear():
            if not self.old:
                self._who(classes)
            with ui.element("div").classes("fields six"):
                for ability in ABILITIES:
                    box = ui.input(ability.upper(), value=chosen.get("scores", {}).get(ability, ""))
                    change = partial(chosen.setdefault("scores", {}).__setitem__, ability)
                    self._field(box.props("inputmode=numeric"), change, lambda made, key=ability: made["scores"][key])
            if not self.old:
                self._gear()
            for kind, (picks, among) in kinds.items():
                label = f"{kind.capitalize()}: {'up to ' * (kind == 'feat')}{picks}"
                menu = ui.select(list(among), label=label, multiple=True).props("use-chips")
                change = partial(self._choose_options, kind, picks)
                self._field(
                    menu, change, lambda made, kind=kind: levelling.by_kind(made, made["options"]).get(kind, [])
                )
                if picks == 1:
                    menu.on_value_change(lambda _, m=menu: m.run_method("hidePopup"))
            if classes_of(edition)[chosen["class_"]].casts:
                book = spell_book(edition)
                menu = _OpenMenu(
                    sorted({*(each.name for each in book.spells.values()), *book.by_hand}),
                    "Spells (type to search)",
                    multiple=True,
                )
                self._field(menu.props("use-chips"), partial(self._choose, "spells"), lambda made: made["spells"])
        self.show()

    def _choose_options(self, kind: str, picks: int, names: list[str]) -> None:
        self.chosen["options"][kind] = names[-picks:]  # one too many takes the place of the first

    def _who(self, classes: list[str]) -> None:
        chosen = self.chosen
        with ui.element("div").classes("line"):
            for name in classes:
                pick = button(name.title(), partial(self._choose_anew, "class_", name), main=name == chosen["class_"])
                pick.props(f"dense padding='2px 10px' aria-pressed={str(name == chosen['class_']).lower()}")
        with ui.element("div").classes("fields"):
            called = ui.input("Name", value=chosen.get("name") or "")
            self._field(called, lambda text: self._choose("name", text.strip() or None))
            levels = ui.select(
                list(range(1, classes_of(chosen["edition"])[chosen["class_"]].highest_level + 1)),
                label="Level",
                value=chosen["level"],
            )
            self._field(levels, partial(self._choose_anew, "level"))
            editions = ui.select([*filter(has_classes, EDITIONS)], label="Edition", value=chosen["edition"])
            self._field(editions, partial(self._choose_anew, "edition"))
            shared = options_of(chosen["edition"])
            for key, known in (("species", shared.species), ("background", shared.backgrounds)):
                if len(known) > 1:
                    menu = ui.select(list(known), label=key.title())
                    self._field(menu, partial(self._choose_anew, key), lambda made, key=key: made[key])

    def _gear(self) -> None:
        with ui.element("div").classes("fields wide"):
            armor = _OpenMenu(["none", *SUITS], "Armor")
            self._field(armor, lambda suit: self._choose("armor", suit or "none"), lambda made: made["armor"])
            self._field(ui.checkbox("Shield"), partial(self._choose, "shield"), lambda made: made["shield"])
        with ui.element("div").classes("fields wide"):
            self.weapons = [
                _OpenMenu(
                    sorted(options_of(self.chosen["edition"]).weapon_kinds), label, clearable=label != _WEAPONS[0]
                )
                for label in _WEAPONS
            ]
            for place, menu in enumerate(self.weapons):
                self._field(
                    menu,
                    partial(self._choose_weapon, place),
                    lambda made, n=place: [*made["weapons"], None, None, None][n],
                )
        ui.label("For magic gear, type “+1 longsword” and Enter. Two light weapons are held together.").classes("muted")

    def show(self) -> None:
        with self.preview.clear():
            try:
                creature = self.creature()
            except BucklerError as error:
                ui.label(str(error)).classes("trouble")
                return
            ui.label(f"{creature.name}: {creature.hp} hit points, AC {creature.ac}").classes("name")
            lines = _lines(creature)
            if self.old:
                if own := levelling.written_out(creature):
                    ui.label(f"Its own {' and '.join(own)} will not grow. Edit it afterwards.").classes("muted caveat")
                ui.label("What changes").classes("part-title")
                lines = [each for each in lines if each not in _lines(self.old)]
            facts([(label * (not n or lines[n - 1][0] != label), text) for n, (label, text) in enumerate(lines)])
        made, self.showing = levelling.choices_of(creature), True
        for field, shown in self.fields:
            value = shown(made)
            if isinstance(field, ui.input):
                field.props["placeholder"] = str(value)
                continue
            if isinstance(field, ui.select):
                more = [each for each in (value if isinstance(value, list) else [value]) if each not in field.options]
                field.options = [*field.options, *filter(None, more)]
            field.value = value
            field.update()
        self.showing = False


class _OpenMenu(ui.select):
    """It can be searched, and takes what is not in it."""

    def __init__(self, known: list[str], label: str, **how: Any) -> None:
        super().__init__(list(known), label=label, with_input=True, new_value_mode="add-unique", **how)
        self.known = known


def _completed(field: Any, value: Any) -> Any:
    """Enter after `fireb` takes `fireball`."""
    if isinstance(value, list):
        return [*dict.fromkeys(_completed(field, each) for each in value)]
    known = field.known if value and isinstance(field, _OpenMenu) else []
    return value if value in known else next((each for each in known if each.startswith(folded(value))), value)


def _lines(creature: Creature) -> list[tuple[str, str]]:
    """Each with its label."""
    lines, label, details = [], "", modelled_in_part(creature)
    for given, text in stat_block(creature):
        label = given or label
        lines += [(label, text)] * (label in _SHOWN and text not in details)
    return lines


def new_character_dialog(current: OpenCampaign, edition: EditionName) -> None:
    def seat(creature: Creature) -> None:
        current.do("add", side="party", creatures=current.campaign.remember([creature]))

    def add(again: bool) -> None:
        with reporting():
            seat(made := form.creature())
            added.text = f"Added {made.name}."
            if again:
                form.chosen = {key: form.chosen[key] for key in (*_KEPT, "class_")}
                form.draw()
            else:
                box.close()

    def by_hand() -> None:
        box.close()
        sword = {"name": "longsword", "damage": "1d8"}
        record = {"name": "New character", "class": "fighter", "level": 1, "hp": 10, "attack": [sword]}
        edit_dialog("A new character", Creature.read(record | {"edition": edition}), current.campaign.live.rules, seat)

    party = [current.campaign.cast.creature(each.creature) for each in current.campaign.scene.side("party")]
    level = min(HIGHEST_LEVEL, next((each.level for each in reversed(party) if each.level), 1))
    with dialog("A new character", wide=True) as box:
        box.props("persistent")
        form = CharacterForm(
            {"edition": edition if has_classes(edition) else EDITIONS[0], "level": level, "class_": "fighter"}
        )
        with line().classes("foot"):
            button("Type one in", by_hand).props("flat").tooltip("From a sheet, with figures of your own")
            added = ui.label().classes("muted grow")
            button("Add, and make another", partial(add, True))
            button("Add to the party", partial(add, False), main=True)


def can_level_up(creature: Creature) -> bool:
    class_ = levelling.class_of(creature)
    highest = classes_of(creature.edition)[class_].highest_level if class_ else HIGHEST_LEVEL * is_imported(creature)
    return (creature.level or 0) < highest


def level_up_dialog(current: OpenCampaign, targets: list[int]) -> None:
    campaign = current.campaign

    def save() -> None:
        with reporting():
            if current.campaign is not campaign or any(campaign.scene.seat(who).creature != key for who in targets):
                raise Stale
            current.do("edit", targets=targets, creature=campaign.remember([form.creature()])[0])
            box.close()

    with reporting():
        old = campaign.cast.creature(key := campaign.scene.seat(targets[0]).creature)
        wanted = levelling.next_choices(old)
        with dialog(f"{old.name} reaches level {wanted['level']}", wide=True) as box:
            form = CharacterForm({each: wanted[each] for each in (*_KEPT, "class_", "species")}, old)
            with line().classes("foot"):
                ui.label("It keeps its wounds, its armor's wear and whatever you have edited.").classes("muted grow")
                button("Level up", save, main=True).props("autofocus")


def level_up_everyone(current: OpenCampaign) -> None:
    """Each gains what is usual, with no questions."""
    campaign = current.campaign
    with ui.context.client, reporting():  # as the button is gone once the party is drawn again
        seated = {seat.id: campaign.cast.creature(seat.creature) for seat in campaign.scene.side("party")}
        left = [old.name for old in seated.values() if levelling.is_beyond_the_srd(old)]
        able = {who: old for who, old in seated.items() if can_level_up(old) and old.name not in left}
        raised = {who: levelling.levelled_up(old) for who, old in able.items()}
        for who, new in raised.items():
            current.do("edit", targets=[who], creature=campaign.remember([new])[0])
        say(f"{counted(len(raised), 'character')} gained a level." + f" Import {', '.join(left)} again." * bool(left))
