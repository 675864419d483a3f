"""The page on which a player takes a character and plays it."""

import json
import logging
from contextlib import suppress
from typing import Any

from fastapi import Request
from fastapi.responses import RedirectResponse
from nicegui import app, events, ui

from buckler.errors import BucklerError
from buckler.setup import Roster
from buckler.table import Campaign, Stale
from buckler.table.player import Refused, act_as, own_view
from buckler.web.board import PARTS
from buckler.web.frame import dress
from buckler.web.guard import JOIN, PLAY
from buckler.web.open_campaign import OpenCampaign
from buckler.web.phones import LASTS, Phones, phone_of

COOKIE = "buckler-phone"


def add_phone_pages(current: OpenCampaign, phones: Phones) -> None:
    @app.get(JOIN)
    async def join(request: Request, code: str = "") -> RedirectResponse:
        """An old code does no harm to a phone that has its place."""
        onward = RedirectResponse(PLAY, status_code=303)
        if secret := phones.invite(code, request.cookies.get(COOKIE)):
            onward.set_cookie(COOKIE, secret, max_age=7 * LASTS, httponly=True, samesite="lax")
        return onward

    @ui.page(PLAY, title="Buckler")
    def play(request: Request) -> None:
        dress()
        Phone(current, phones, phone_of(request.cookies.get(COOKIE, "")))


class OwnSheet(ui.element, component="static/own_sheet.js"):
    """Apart from the rest of the page, so that it is made and sent only when it changes."""

    _of: object = None

    def show(self, campaign: Campaign, who: int | None) -> None:
        from buckler.lab.cards import Individual, cards_of

        seat = None if who is None else campaign.scene.seat(who)
        if (of := seat and (seat.name, seat.creature, campaign.scene.rules)) != self._of:
            self._of, self.props["cards"] = of, []
            if seat:
                creature = campaign.cast.creature(seat.creature)
                with suppress(BucklerError):  # rules that have no sheet can still be played
                    cards = cards_of([Individual(seat.name, creature.hp, creature)], Roster(campaign.live.rules))
                    self.props["cards"] = json.loads(json.dumps([card._asdict() for card in cards]))


class Phone(ui.element, component="static/phone.js", dependencies=PARTS):
    """Its character is looked up afresh for each picture and each event, so a revoked page is left with nothing."""

    def __init__(self, current: OpenCampaign, phones: Phones, phone: str) -> None:
        super().__init__()
        self.current, self.phones, self.phone = current, phones, phone
        self.on("act", self._act)
        with self:
            self.sheet = OwnSheet()
        self.refresh()
        current.watch(self.refresh)

    def refresh(self) -> None:
        campaign, shown = self.current.campaign, dict[str, Any](mark=self.current.mark)
        if (who := self.phones.playing.get(self.phone)) is not None:
            shown |= {"table": self.current.players_view, "own_dice": campaign.own_dice[who], **own_view(campaign, who)}
        elif self.phones.is_invited(self.phone):
            free = [seat.id for seat in self.phones.free()]
            shown["party"] = [{"id": s.id, "name": s.name, "free": s.id in free} for s in campaign.scene.side("party")]
        self.props["shown"] = json.dumps(shown)
        self.sheet.show(campaign, who)

    def _do(self, given: dict[str, Any]) -> None:
        seen, who = self.current.revision_in(str(given.pop("mark", ""))), self.phones.playing.get(self.phone)
        match given:
            case {"do": "take", "who": int(wanted)}:
                self.phones.take(self.phone, wanted)
            case _ if who is None:
                raise Refused("This phone has no character.")
            case {"do": "leave"}:
                self.phones.leave(self.phone)
            case {"do": "dice", "own": bool(own)}:
                self.phones.set_own_dice(self.phone, own)
            case _:
                self.current.change(lambda campaign: act_as(campaign, who, given, seen))
                return
        self.current.tell()

    def _act(self, event: events.GenericEventArguments) -> None:
        refusal = ""
        try:
            self._do(dict(event.args) if isinstance(event.args, dict) else {})
        except (Refused, Stale) as error:
            refusal = str(error)
        except BucklerError as error:
            logging.getLogger("buckler").warning("A player's action failed: %s", error)
            refusal = "That could not be done. Ask the game master to do it."
        finally:
            self.run_method("answered", refusal)
