"""The fight as the game master and the players see it. The browser draws `buckler.table.views` as text."""

import json
from collections.abc import Callable
from typing import Any

from nicegui import events, ui

from buckler.errors import BucklerError
from buckler.table import Campaign, odds
from buckler.table.asking import Asker
from buckler.table.live import LiveScene, actions_of
from buckler.table.made_up import granting
from buckler.table.stat_text import stat_text
from buckler.table.views import master_view
from buckler.web.adjust import adjust_dialog, area_dialog
from buckler.web.forecast import ForecastBox
from buckler.web.frame import reporting
from buckler.web.open_campaign import OpenCampaign, in_background

PARTS = ("static/buckler-*.js",)
_STEPS = {"undo": Campaign.undo, "redo": Campaign.redo, "cancel": Campaign.cancel}


class Players(ui.element, component="static/players.js", dependencies=PARTS):
    """It listens to no event."""

    def __init__(self, current: OpenCampaign) -> None:
        super().__init__()

        def refresh() -> None:
            self.props["shown"] = json.dumps(current.players_view)

        refresh()
        current.watch(refresh)


class Board(ui.element, component="static/board.js", dependencies=PARTS):
    def __init__(self, current: OpenCampaign, to_prepare: Callable[[], object]) -> None:
        super().__init__()
        self.current, self._looks = current, 0
        self.on("act", self._act).on("look", self._look).on("prepare", to_prepare)
        self.on("adjust", self._adjust).on("read", self._read).on("area", lambda: area_dialog(current))
        with self:
            self.forecast = ForecastBox(current)
        self.refresh()

    def refresh(self) -> None:
        campaign = self.current.campaign
        self.props["shown"] = json.dumps(
            {**master_view(campaign), "mark": self.current.mark, "phones": [*campaign.own_dice]}
        )
        self.forecast.refresh()

    def _adjust(self, event: events.GenericEventArguments) -> None:
        with reporting():
            adjust_dialog(self.current, event.args)

    def _read(self, event: events.GenericEventArguments) -> None:
        if fighter := self.current.campaign.live.fighters.get(event.args):
            self.run_method("showText", json.dumps({**stat_text(fighter.form.creature), "who": event.args}))

    def _act(self, event: events.GenericEventArguments) -> None:
        given: dict[str, Any] = dict(event.args)
        do, mark, refusal = given.pop("do"), str(given.pop("mark")), ""
        try:
            if do in _STEPS:
                self.current.change(_STEPS[do], mark)
            elif do == "answer":
                self.current.answer(mark, **given, rules=True)
            else:
                self.current.do(do, mark, **given)
        except BucklerError as error:
            refusal = str(error)
        finally:
            self.run_method("answered", refusal)

    async def _look(self, event: events.GenericEventArguments) -> None:
        """Odds follow the action that they belong to, and are dropped if another comes first."""
        look, campaign = event.args, self.current.campaign
        self._looks = number = self._looks + 1
        if look["mark"] != self.current.mark:
            return
        live = LiveScene(campaign.cast, Asker(campaign.scene, campaign.dice))  # the thread's own

        def find() -> dict[str, Any]:
            action = actions_of(live[look["who"]]).get(look["move"]) if look["who"] else None
            attack = next((each for each in action.attacks if each.name == look["strike"]), None) if action else None
            grids = odds.grids(live)
            targets = {}
            if attack:
                with granting(live, live[look["who"]], look["edge"], look["bonus"]):
                    targets = odds.target_odds(live, look["who"], attack, lambda: self._looks == number)
            return {"look": look, "targets": targets, "grids": grids}

        found = await in_background(find)
        if self._looks == number and not self.is_deleted:
            self.run_method("showOdds", json.dumps(found))
