"""The game master's page and the players'."""

import asyncio
from collections.abc import Callable
from functools import partial

from nicegui import app, ui

from buckler.table import Campaign
from buckler.web.aftermath import Aftermath
from buckler.web.board import Board, Players
from buckler.web.campaigns import campaigns_panel
from buckler.web.controls import Controls
from buckler.web.frame import ONE_CLICK, button, dialog, dress, icon_button, reporting, theme_button
from buckler.web.guard import PLAYERS
from buckler.web.history import HistoryButton
from buckler.web.invite import invite_dialog
from buckler.web.open_campaign import OpenCampaign
from buckler.web.phone_page import add_phone_pages
from buckler.web.prepare import prepare_panel
from buckler.web.server import Addresses
from buckler.web.sheets import CARDS, SHEET, cards_page, sheet_page

Refresh = Callable[[], object]
TABS = ("Prepare", "Fight", "Campaign", "Lab")


def add_pages(current: OpenCampaign, addresses: Addresses, controls: Controls | None) -> None:
    app.timer(2, current.catch_up)
    app.get(SHEET)(sheet_page)
    if addresses.secret:
        add_phone_pages(current, current.phones)
    app.get(CARDS, name="cards")(partial(cards_page, current))

    @ui.page("/")
    def master(tab: str = "") -> None:
        MasterPage(current, addresses, controls, tab)

    @ui.page(PLAYERS, title="Buckler: the players' view")
    def players() -> None:
        dress()
        Players(current)


def _lab(current: OpenCampaign) -> Refresh:
    from buckler.web.lab import lab_panel

    lab_panel(current)
    return lambda: None


def _ask_to_quit(controls: Controls) -> None:
    async def stop() -> None:
        farewell = "window.socket.disconnect(); document.body.innerHTML = '<p class=page>{}</p>'"
        for client in app.clients():
            client.run_javascript(farewell.format("Buckler has quit, and everything is saved. You can close this tab."))
        await asyncio.sleep(0.3)  # for that to be sent
        await controls.quit()

    with dialog("Quit Buckler?"):
        ui.label("Everything is saved. Closing this tab instead leaves Buckler running.")
        button("Quit", stop, main=True)


class MasterPage:
    """A tab is built when it is first shown, and kept up to date only while it shows."""

    def __init__(self, current: OpenCampaign, addresses: Addresses, controls: Controls | None, tab: str) -> None:
        self.current, self.addresses = current, addresses
        self.built: dict[str, Refresh] = {}
        scene = current.campaign.scene
        dress()
        with ui.element("header").classes("top"):
            ui.label("Buckler").classes("brand")
            with ui.tabs().props("no-caps") as self.tabs:
                for name in TABS:
                    ui.tab(name)
            self.tabs.value = tab if tab in TABS else "Fight" if scene.round or scene.pending else "Prepare"
            self.title = ui.label().classes("campaign")
            self.undo, self.undo_hint = self._stepper("undo", Campaign.undo)
            self.redo, self.redo_hint = self._stepper("redo", Campaign.redo)
            self.history = HistoryButton(current)
            icon_button("cast", "Players' view", lambda: invite_dialog(current, addresses, controls))
            theme_button()
            if controls:
                icon_button("power_settings_new", "Quit Buckler", partial(_ask_to_quit, controls))
        self.panels = {name: ui.element("div").classes("page") for name in TABS}
        self.tabs.on_value_change(self.refresh)
        self.tabs.on_value_change(lambda event: ui.navigate.history.replace(f"/?tab={event.value}"))  # for a reload
        self.refresh()
        current.watch(self._changed)
        if current.trouble:
            with dialog("Your last campaign will not open"):
                ui.label(current.trouble).classes("trouble")
                ui.label(f"{current.campaign.name} is open in its place. The Campaign tab imports an exported copy.")
            current.trouble = ""

    def _changed(self) -> None:
        pending = self.current.campaign.scene.pending
        if pending and pending.action["do"] in ("add", "bring") and self.tabs.value == "Prepare":
            self.tabs.value = "Fight"  # where a newcomer's initiative is asked for
        else:
            self.refresh()

    def _stepper(self, name: str, step: Callable[[Campaign], None]) -> tuple[ui.button, ui.tooltip]:
        def clicked() -> None:
            with reporting():
                self.current.change(step)

        with ui.button(icon=name, color=None).props(f"flat round dense aria-label={name}") as made:
            return made.on("click", clicked, js_handler=ONE_CLICK), ui.tooltip()

    def _build(self, name: str) -> Refresh:
        if name == "Prepare":
            return prepare_panel(self.current, lambda: self.tabs.set_value("Fight"))
        if name == "Fight":
            parts = Aftermath(self.current), Board(self.current, lambda: self.tabs.set_value("Prepare"))
            return lambda: [part.refresh() for part in parts]
        return campaigns_panel(self.current) if name == "Campaign" else _lab(self.current)

    def refresh(self) -> None:
        campaign, shown = self.current.campaign, str(self.tabs.value)
        self.title.text = campaign.name
        undoes, redoes = campaign.undoes, campaign.redoes
        self.undo.enabled, self.undo_hint.text = undoes is not None, f"Undo: {undoes}"
        self.redo.enabled, self.redo_hint.text = redoes is not None, f"Redo: {redoes}"
        for name, panel in self.panels.items():
            panel.visible = name == shown
        if shown in self.built:
            self.built[shown]()
        else:
            with self.panels[shown]:
                self.built[shown] = self._build(shown)
        self.history.refresh()
