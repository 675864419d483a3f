"""Choosing creatures from the library."""

import re
from collections.abc import Callable, Mapping, Sequence
from functools import partial

from nicegui import ui

from buckler import library
from buckler.creatures import Creature
from buckler.creatures.terms import EDITIONS
from buckler.library.statblock import fraction
from buckler.web.frame import FIELD, button, icon_button, line, on_enter, reporting

MOST_LISTED = 30
_COUNTED = re.compile(r"\s*(?:([1-9][0-9]?)\s?[x×]?\s+)?(.*)", re.DOTALL)

Picked = Callable[[list[Creature]], object]


def summary_of(entry: library.Entry) -> str:
    facts = [
        entry.edition,
        entry.members > 1 and f"{entry.members} characters",
        entry.level is not None and f"level {entry.level}",
        entry.challenge is not None and f"challenge {fraction(entry.challenge)}",
        entry.challenge is None and entry.hit_dice is not None and f"{fraction(entry.hit_dice)} HD",
        f"{entry.hp} hp",
        entry.ac is not None and f"AC {entry.ac}",
    ]
    return " · ".join(str(fact) for fact in facts if fact)


def _likeliest_first(typed: str, entry: library.Entry) -> tuple[object, ...]:
    kind = 0 if entry.members > 1 else 1 if entry.level is None else 2
    return entry.name.casefold() != typed, EDITIONS.index(entry.edition), kind, entry.level or 0


class CreatureSearch:
    """A search box and its results, each with a button for every entry of `takers`.

    "4 goblin" picks four. Enter gives the first result to the last of `takers`.
    """

    def __init__(self, takers: Mapping[str, Picked]) -> None:
        self._takers = takers
        with line().classes("no-wrap"):
            self.text = ui.input("Search the library", placeholder="ogre, 4 goblin, party", on_change=self.refresh)
            on_enter(self.text.props(f"{FIELD} clearable").classes("grow"), self._take_first)
            self.edition = ui.select(["any", *EDITIONS], value="any", label="Edition", on_change=self.refresh)
            self.edition.props(FIELD).style("min-width: 7rem")
        self._results = ui.element("div").classes("rows results")
        self.refresh()

    def _found(self, text: str) -> tuple[int, list[library.Entry]]:
        edition = None if self.edition.value == "any" else self.edition.value
        count, words = _COUNTED.findall(text)[0]
        for number, name in ((count, words), (count, words.removesuffix("s")), (1, text)):
            if found := library.search(name, edition):
                found.sort(key=partial(_likeliest_first, name.strip().casefold()))
                return int(number or 1), found
        return 1, []

    def refresh(self) -> None:
        self._results.clear()
        with self._results, reporting():
            count, found = self._found(self.text.value or "")
            for entry in found[:MOST_LISTED]:
                with ui.element("div").classes("item"):
                    with ui.element("div").classes("grow"):
                        ui.label(f"{count} × {entry.name}" if count > 1 else entry.name).classes("name")
                        ui.label(summary_of(entry)).classes("muted")
                    for label, taker in self._takers.items():
                        button(label, partial(self._take, taker, entry, count), icon="add").props("dense flat")
            if not found or len(found) > MOST_LISTED:
                more = f"{len(found) - MOST_LISTED:,} more. Type a name to narrow them down."
                ui.label(more if found else "The library has nothing by that name.").classes("muted item")

    def _take(self, taker: Picked, entry: library.Entry, count: int) -> None:
        with reporting():
            taker(library.find(entry.name, entry.edition) * count)

    def _take_first(self) -> None:
        text = self.text.value or ""
        with reporting():
            count, found = self._found(text)
            if found and text.strip():
                self._take([*self._takers.values()][-1], found[0], count)
                self.text.value = ""


class SidePicker:
    """A side being put together, outside any campaign. `creatures` has one entry for each individual."""

    def __init__(self, creatures: Sequence[Creature] = (), on_change: Callable[[], object] = lambda: None) -> None:
        self.creatures, self._on_change = list(creatures), on_change
        self._rows = ui.element("div").classes("rows")
        with ui.expansion("Add creatures", icon="add").props("dense").classes("fold"):
            CreatureSearch({"Add": lambda more: self.set([*self.creatures, *more])})
        self._draw()

    def set(self, creatures: Sequence[Creature]) -> None:
        self.creatures = list(creatures)
        self._draw()
        self._on_change()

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
