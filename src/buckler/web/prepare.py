"""The Prepare tab: the party, its foes, the rules and the dice."""

from collections.abc import Callable
from functools import partial
from typing import Any, get_args

from nicegui import ui

from buckler.errors import BucklerError
from buckler.fight.describe import status_of
from buckler.table.lineups import fit_to_fight
from buckler.table.sample import new_sample
from buckler.table.scene import PRESENT, SIDES, RollKind, Rules, Seat, SideName, unnumbered
from buckler.web import new_creatures
from buckler.web.character_form import can_level_up, level_up_dialog, level_up_everyone, new_character_dialog
from buckler.web.difficulty import DifficultyBox
from buckler.web.editor import edit_seats
from buckler.web.frame import FIELD, button, files_zone, icon_button, line, panel, reporting
from buckler.web.kept import KeptPanel, keep_dialog, notes_dialog
from buckler.web.open_campaign import OpenCampaign
from buckler.web.pickers import CreatureSearch
from buckler.web.rules_choice import RulesChoice
from buckler.web.rules_picker import RulesPicker
from buckler.web.sheets import cards_button
from buckler.web.suggesting import suggest_dialog

_ORDERINGS = {
    "rules": "As the rules have it",
    "individual": "Each creature rolls",
    "group": "Like foes share a roll",
    "side": "A d6 a side, each round",
    "listed": "In the order listed",
}
_EMPTY = {
    "party": "Nobody yet. Add your own characters, or a ready-made party such as party-3.",
    "foes": "No foes yet.",
}


def prepare_panel(current: OpenCampaign, to_fight: Callable[[], object]) -> Callable[[], None]:
    """Gives the function that brings it up to date."""
    return _Prepare(current, to_fight).refresh


class _Prepare:
    def __init__(self, current: OpenCampaign, to_fight: Callable[[], object]) -> None:
        self.current, self.to_fight = current, to_fight
        with ui.element("div").classes("columns prepare"):
            self._sources()
            self.sides = ui.element("div").classes("stack")
            with ui.element("div").classes("stack"):
                with panel("The encounter"):
                    self.rules = RulesPicker(
                        self._rules_choice(), self._set_rules, partial(new_creatures.table_edition, current)
                    )
                    self.difficulty = DifficultyBox()
                    self.start = button("", self._start, icon="sports_martial_arts", main=True)
                self.kept = KeptPanel(current)
                with panel("Dice", "Tick the rolls that people make with real dice. Buckler rolls the rest."):
                    self.dice = ui.element("div").classes("stack")
        self.refresh()

    def _do(self, do: str, mark: str | None = None, **fields: Any) -> None:
        with reporting():
            try:
                self.current.do(do, mark, **fields)
            except BucklerError:
                self.refresh()  # to put back a tick that was refused
                raise

    def _rules_choice(self) -> RulesChoice:
        campaign = self.current.campaign
        others = (each.load() for each in campaign.scene.other_rules if not each.lacks_code)
        return RulesChoice(campaign.live.rules, tuple(others))

    def _set_rules(self, choice: RulesChoice) -> None:
        unseen = [each for each in self.current.campaign.scene.other_rules if each.lacks_code]
        self.current.do("rules", rules=Rules.of(choice.rules), others=[*map(Rules.of, choice.others), *unseen])

    def _start(self) -> None:
        scene = self.current.campaign.scene
        with reporting():
            if not (scene.round or scene.pending):
                self.current.do("begin")
            self.to_fight()

    def _open_sample(self) -> None:
        with reporting():
            self.current.open(new_sample())
            self.to_fight()

    def _sources(self) -> None:
        current = self.current
        with panel("Add creatures") as box:
            box.classes("library")
            takers = {side.title(): partial(new_creatures.add, current, side) for side in SIDES}
            search = self.search = CreatureSearch(takers, new_creatures.table_edition(current))
            with line():
                button("Paste", partial(new_creatures.paste_dialog, current, search.refresh), icon="content_paste")
                button("Quick foe", partial(new_creatures.quick_dialog, current), icon="bolt")
                button(
                    "New character",
                    lambda: new_character_dialog(current, new_creatures.table_edition(current)),
                    icon="person_add",
                )
            files_zone("Drop files of creatures here", partial(new_creatures.dropped, current, search.refresh))

    def refresh(self) -> None:
        campaign = self.current.campaign
        live, scene = campaign.live, campaign.scene
        self.rules.show(self._rules_choice())
        self.search.prefer(new_creatures.table_edition(self.current))
        self.start.text = "Back to the fight" if scene.round or scene.pending else "Start the fight"
        self.difficulty.show(fit_to_fight(campaign, "party"), fit_to_fight(campaign, "foes"), live.rules)
        with self.sides.clear():
            if not (scene.seats or scene.kept):
                with panel("New here?", "An ogre swings, and you roll to defend. It opens as a campaign of its own."):
                    button("Try a sample fight", self._open_sample, icon="casino", main=True)
            for side in SIDES:
                self._side(side)
        self.kept.refresh()
        with self.dice.clear():
            self._dice()

    def _side(self, side: SideName) -> None:
        scene = self.current.campaign.scene
        groups: dict[tuple[str, str], list[Seat]] = {}
        for seat in scene.side(side):
            groups.setdefault((seat.creature, unnumbered(seat.name)), []).append(seat)
        with panel() as box:
            box.classes(f"side {side}")
            with line().classes("no-wrap tight"):
                ui.label(f"The {side}").classes("panel-title grow").props("role=heading aria-level=2")
                if side == "foes":
                    suggest = partial(suggest_dialog, self.current)
                    button("Suggest foes", suggest, icon="auto_awesome").props("dense flat")
                    icon_button("edit_note", "Notes", partial(notes_dialog, self.current, PRESENT))
                if groups:
                    cards_button("Print character sheets" if side == "party" else "Print monster cards", side=side)
            if side == "foes":
                ui.label(scene.notes.get(PRESENT, "")).classes("notes wraps")
            if not groups:
                ui.label(_EMPTY[side]).classes("muted")
                return
            with ui.element("div").classes("rows"):
                for seats in groups.values():
                    self._group(seats)
            cast = self.current.campaign.cast
            if side == "party" and sum(can_level_up(cast.creature(seats[0].creature)) for seats in groups.values()) > 1:
                with line():
                    button("Level up everyone", partial(level_up_everyone, self.current), icon="upgrade").props(
                        "dense flat"
                    )
            if side == "foes" and not scene.round:
                with line():
                    button("Keep for later", partial(keep_dialog, self.current), icon="bookmark_add").props(
                        "dense flat"
                    )
                    clear = partial(self._do, "remove", self.current.mark, targets=[s.id for s in scene.side(side)])
                    button("Clear", clear, icon="delete").props("dense flat")

    def _group(self, seats: list[Seat]) -> None:
        last, mark = seats[-1], self.current.mark
        fighter = self.current.campaign.live[last.id]
        with ui.element("div").classes("item"):
            with ui.element("div").classes("grow"):
                name = f"{len(seats)} × {unnumbered(last.name)}" if len(seats) > 1 else last.name
                new_creatures.creature_lines(fighter.creature, name)
                maxima = [self.current.campaign.live[seat.id].max_hp for seat in seats]
                if set(maxima) != {fighter.creature.hp}:
                    ui.label(f"Hit points here: {', '.join(map(str, maxima))}").classes("chip")
                worse = [
                    status_of(fighter) != "standing" and status_of(fighter),
                    0 < fighter.hp < fighter.max_hp and f"{fighter.hp} hp left",
                    fighter.durability < fighter.full_durability and f"armor worn to {fighter.durability}",
                ]
                if any(worse) and len(seats) == 1:
                    ui.label(", ".join(str(each) for each in worse if each)).classes("chip condition")
            if last.side == "party" and can_level_up(fighter.creature):
                icon_button(
                    "upgrade", f"Level up {name}", partial(level_up_dialog, self.current, [s.id for s in seats])
                )
            icon_button("edit", f"Edit {name}", partial(edit_seats, self.current, [seat.id for seat in seats]))
            other = "foes" if last.side == "party" else "party"
            over = partial(self._do, "sides", mark, targets=[seat.id for seat in seats])
            icon_button("swap_horiz", f"Move {name} to the {other}", over)
            # These two count, so each click of a quick run is meant.
            icon_button("remove", "One fewer").on_click(partial(self._do, "remove", mark, targets=[last.id]))
            icon_button("add", "One more").on_click(
                partial(self._do, "add", mark, side=last.side, creatures=[last.creature])
            )

    def _dice(self) -> None:
        scene, kinds = self.current.campaign.scene, get_args(RollKind)

        def tick(side: SideName, these: tuple[RollKind, ...], event: Any) -> None:
            now = self.current.campaign.scene.typed.get(side, [])
            self._do(
                "dice", side=side, typed=[kind for kind in kinds if (event.value if kind in these else kind in now)]
            )

        rows = {"all rolls": kinds} | {kind: (kind,) for kind in kinds}
        with ui.element("div").classes("dice"):
            for heading in ("", "Party", "Foes"):
                ui.label(heading).classes("part-title")
            for label, these in rows.items():
                ui.label(label.capitalize()).classes("name" * (len(these) > 1))
                for side in SIDES:
                    ticked = all(kind in scene.typed.get(side, ()) for kind in these)
                    box = ui.checkbox(value=ticked, on_change=partial(tick, side, these)).props("dense")
                    box.props["aria-label"] = f"{side} {label}"
        menu = ui.select(_ORDERINGS, label="Initiative", value=scene.initiative).props(FIELD)
        menu.on_value_change(lambda event: self._do("initiative", ordering=event.value))
