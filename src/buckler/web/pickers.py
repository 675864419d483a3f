"""Choosing creatures from the library."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import partial
from random import Random

from nicegui import ui

from buckler import library
from buckler.creatures import Creature
from buckler.creatures.terms import EDITIONS
from buckler.dice import Dice
from buckler.errors import BucklerError
from buckler.library.entry import BUNDLED
from buckler.library.lookup import in_order, types_among
from buckler.library.sides import rolled
from buckler.library.statblock import fraction
from buckler.web.frame import FIELD, ask, button, icon_button, on_enter, reporting, say
from buckler.web.srds import srd_dialog

MOST_LISTED = 30
ANY = "any"
NOTHING_FITS = "Nothing in the library fits that. For a character, give its class and level, as in ranger 7."
_ORDERS = {
    "": "best fit", "name": "name", "challenge": "weakest", "-challenge": "strongest", "type": "type",
    "edition": "edition",
}  # fmt: skip

Picked = Callable[[list[Creature]], object]


def summary_of(entry: library.Entry) -> str:
    facts = [
        entry.edition,
        entry.members > 1 and f"{entry.members} characters",
        entry.level is not None and f"level {entry.level}",
        entry.challenge is not None and f"challenge {fraction(entry.challenge)}",
        entry.challenge is None and entry.hit_dice is not None and f"{fraction(entry.hit_dice)} HD",
        entry.bare_type,
        f"{entry.hp} hp",
        entry.ac is not None and f"AC {entry.ac}",
    ]
    return " · ".join(str(fact) for fact in facts if fact)


class CreatureSearch:
    """A search box, its filters and its results, each with a button for every entry of `takers`.

    Names are as on the command line. Enter takes the first result: characters go to the first of `takers`, and
    monsters to the last.
    """

    def __init__(self, takers: Mapping[str, Picked], edition: str = EDITIONS[0]) -> None:
        self._takers, self._preferred = takers, edition
        self.text = ui.input("Search the library", placeholder="ogre, 2d4 orcs, party-3", on_change=self._list)
        on_enter(self.text.props(f"{FIELD} clearable"), self._take_first)
        with ui.element("div").classes("filters"):
            self.edition = ui.select([ANY, *EDITIONS], value=ANY, label="Edition", on_change=self._list)
            self.type = ui.select([ANY], value=ANY, label="Type", on_change=self._list)
            self.rank = ui.input("Challenge", placeholder="1/2, 1-3, 5+", on_change=self._list).props("debounce=300")
            self.order = ui.select(_ORDERS, value="", label="Sort by", on_change=self._list)
            for field in (self.edition, self.type, self.rank, self.order):
                field.props(f"{FIELD} options-dense" if isinstance(field, ui.select) else FIELD)
        self._results = ui.element("div").classes("rows results")
        self.refresh()

    def prefer(self, edition: str) -> None:
        if edition != self._preferred:
            self._preferred = edition
            self._list()

    def _found(self) -> tuple[Dice, list[library.Entry]]:
        only, type_ = self.edition.value != ANY, None if self.type.value == ANY else self.type.value
        count, found = library.candidates(
            self.text.value or "",
            self.edition.value if only else self._preferred,
            only,
            type=type_,
            rank=(self.rank.value or "").strip(),
        )
        return count, in_order(found, self.order.value) if self.order.value else found

    def refresh(self) -> None:
        """After a change to the library."""
        with suppress(BucklerError):  # which the list reports
            types = [ANY, *types_among(library.search())]
            self.type.set_options(types, value=self.type.value if self.type.value in types else ANY)
        self._list()

    def _list(self) -> None:
        with self._results.clear():
            try:
                count, found = self._found()
            except BucklerError as error:
                ui.label(str(error)).classes("trouble item")
                return
            self._rows(count, found)
            if not found:
                ui.label(NOTHING_FITS).classes("muted item")
                button("Get a whole SRD", partial(srd_dialog, self.refresh), icon="download").props("dense flat")

    def _rows(self, count: Dice, found: list[library.Entry]) -> None:
        """A screenful, and a button that is pressed by scrolling to it."""

        def more() -> None:
            if not rest.is_deleted:
                rest.delete()
                with self._results:
                    self._rows(count, found[MOST_LISTED:])

        for entry in found[:MOST_LISTED]:
            with ui.element("div").classes("item"):
                with ui.element("div").classes("grow"):
                    ui.label(f"{count} × {entry.name}" if count.highest > 1 else entry.name).classes("name")
                    ui.label(summary_of(entry)).classes("muted")
                if entry.source != BUNDLED:
                    icon_button("delete", f"Remove {entry.name} from my library", partial(self._remove, entry))
                for label, taker in self._takers.items():
                    button(label, partial(self._take, entry, count, taker), icon="add").props("dense flat")
        if len(found) > MOST_LISTED:
            with ui.element("q-intersection").props("once").style("min-height: 36px").on("visibility", more) as rest:
                button(f"{len(found) - MOST_LISTED:,} more", more).props("dense flat")

    def _remove(self, entry: library.Entry) -> None:
        def remove() -> None:
            library.remove(entry.name, edition=entry.edition)
            self.refresh()

        text = f"{summary_of(entry)}\nThis cannot be undone. Campaigns keep their own copies."
        ask(f"Remove {entry.name} from your library?", text, {"Remove": remove})

    def _take(self, entry: library.Entry, count: Dice, taker: Picked | None = None) -> None:
        with reporting():
            creatures, number = library.find(entry.name, entry.edition), rolled(count, Random())
            if count.pools:
                say(f"{count} rolled {number}.")
            (taker or [*self._takers.values()][0 if creatures[0].is_character else -1])(creatures * number)

    def _take_first(self) -> None:
        with reporting():
            count, found = self._found()
            if found and (self.text.value or "").strip():
                self._take(found[0], count)
                self.text.value = ""


class SidePicker:
    """A side being put together, outside any campaign. `creatures` has one entry for each individual."""

    def __init__(self, creatures: Sequence[Creature] = (), on_change: Picked = lambda creatures: None) -> None:
        self.creatures, self._on_change = list(creatures), on_change
        self._rows = ui.element("div").classes("rows")
        with ui.expansion("Add creatures", icon="add").props("dense").classes("fold"):
            self.search = CreatureSearch({"Add": lambda more: self.set([*self.creatures, *more])})
        self._draw()

    def set(self, creatures: Sequence[Creature]) -> None:
        self.creatures = list(creatures)
        self._draw()
        self._on_change(self.creatures)

    def _without(self, creature: Creature) -> None:
        self.creatures.remove(creature)
        self.set(self.creatures)

    def _draw(self) -> None:
        self._rows.clear()
        with self._rows:
            for creature in [each for place, each in enumerate(self.creatures) if each not in self.creatures[:place]]:
                with ui.element("div").classes("item"):
                    ui.label(f"{self.creatures.count(creature)} × {creature.name}").classes("name grow")
                    icon_button("remove", "One fewer").on_click(partial(self._without, creature))
                    icon_button("add", "One more").on_click(lambda _, one=creature: self.set([*self.creatures, one]))
