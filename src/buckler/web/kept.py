"""Encounters kept for later, and the game master's notes on them."""

from functools import partial

from nicegui import ui

from buckler import limits
from buckler.table.lineups import as_seated, fit_to_fight, kept_seats
from buckler.table.scene import unnumbered
from buckler.table.seating import listing
from buckler.web.difficulty import DifficultyBox
from buckler.web.frame import FIELD, button, dialog, icon_button, line, on_enter, panel, reporting
from buckler.web.open_campaign import OpenCampaign
from buckler.web.sheets import cards_button


def keep_dialog(current: OpenCampaign) -> None:
    def keep() -> None:
        with reporting():
            current.do("keep", name=name.value)
            box.close()

    with dialog("Keep this encounter for later") as box:
        name = on_enter(ui.input("Its name", placeholder="The bridge").props(f"{FIELD} autofocus"), keep)
        button("Keep", keep, main=True)


def notes_dialog(current: OpenCampaign, name: str) -> None:
    """Closing it saves them too, so that a stray click loses nothing."""

    def save(typed: str) -> None:
        if typed.strip() != current.campaign.scene.notes.get(name, ""):
            with reporting():
                current.do("notes", name=name, text=typed)

    with dialog(f"Notes on {name or 'this encounter'}") as box:
        ui.label("Only you see them. They stay with the foes, and are above the board in the fight.").classes("muted")
        text = ui.textarea("Notes", value=current.campaign.scene.notes.get(name, ""))
        text.props(f"{FIELD} autofocus rows=8 maxlength={limits.TEXT}")
        button("Save", box.close, main=True)
    box.on("before-hide", lambda: save(text.value or ""))


class KeptPanel:
    """A row is drawn and simulated again only when something in it changes."""

    def __init__(self, current: OpenCampaign) -> None:
        self.current = current
        with panel("Kept for later") as self.box:
            self.rows = ui.element("div").classes("rows kept")
        self.drawn: dict[str, tuple[ui.element, ui.label, ui.label, DifficultyBox]] = {}

    def _do(self, name: str, forget: bool) -> None:
        with reporting():
            self.current.do("bring", name=name, forget=forget)

    def _row(self, name: str) -> tuple[ui.element, ui.label, ui.label, DifficultyBox]:
        with self.rows, ui.element("div").classes("item") as row, ui.element("div").classes("grow stack tight"):
            with line().classes("no-wrap tight"):
                ui.label(name).classes("name grow")
                button("Bring on", partial(self._do, name, False)).props("dense flat")
                icon_button("edit_note", f"Notes on {name}", partial(notes_dialog, self.current, name))
                cards_button(f"Print {name}", kept=name)
                icon_button("delete", "Forget it", partial(self._do, name, True))
            return row, ui.label(), ui.label().classes("notes wraps"), DifficultyBox(brief=True)

    def refresh(self) -> None:
        campaign = self.current.campaign
        scene, party = campaign.scene, fit_to_fight(campaign, "party")
        self.box.visible = bool(scene.kept)
        for name in self.drawn.keys() - scene.kept.keys():
            self.drawn.pop(name)[0].delete()
        for name in scene.kept:
            _, foes, notes, difficulty = self.drawn[name] = self.drawn.get(name) or self._row(name)
            seats = kept_seats(campaign, name)
            foes.text, notes.text = listing([unnumbered(seat.name) for seat in seats]), scene.notes.get(name, "")
            difficulty.show(party, [as_seated(campaign, seat) for seat in seats], campaign.live.rules)
