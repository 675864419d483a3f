"""Printable sheets, each at an address of its own, so that a plain link opens one in a new tab."""

from collections.abc import Callable
from hashlib import sha256
from urllib.parse import urlencode

from fastapi.responses import HTMLResponse, PlainTextResponse, Response
from nicegui import ui

from buckler.errors import BucklerError
from buckler.rulesets import RuleSet
from buckler.table.lineups import as_seated, kept_seats
from buckler.web.frame import icon_button
from buckler.web.open_campaign import OpenCampaign, in_background

SHEET, CARDS = "/sheet", "/cards"
MOST_OFFERED = 200
_offered: dict[str, tuple[RuleSet, Callable[[], str]]] = {}


def sheet_button(rules: RuleSet, edition: Callable[[], str]) -> ui.button:
    key = sha256(repr((rules.name, rules.description, rules.fingerprint)).encode()).hexdigest()[:16]
    _offered.pop(key, None)
    _offered[key] = rules, edition
    if len(_offered) > MOST_OFFERED:
        del _offered[next(iter(_offered))]
    return ui.button("Sheet", icon="print").props(f'no-caps dense flat href="{SHEET}?rules={key}" target=_blank')


async def sheet_page(rules: str = "") -> Response:
    """On the event loop, as it asks the open campaign for its edition."""
    from buckler.lab.sheet import reference_sheet

    if rules not in _offered:
        return PlainTextResponse("This sheet is no longer open. Go back to Buckler, reload, and click Sheet.", 404)
    chosen, edition = _offered[rules][0], _offered[rules][1]()
    try:
        return HTMLResponse(await in_background(lambda: reference_sheet(chosen, edition)))
    except BucklerError as error:
        return PlainTextResponse(f"These rules have no sheet: {error}", 422)


def cards_button(meaning: str, **which: str) -> ui.button:
    """`side` or `kept`, as `cards_page` takes them."""
    made = icon_button("print", meaning)
    made.props.update(href=f"{CARDS}?{urlencode(which)}", target="_blank")
    return made


async def cards_page(current: OpenCampaign, side: str = "", kept: str = "") -> Response:
    from buckler.lab.cards import Individual, printable

    campaign, rules = current.campaign, current.campaign.live.rules
    seats = kept_seats(campaign, kept) if kept else [seat for seat in campaign.scene.seats if seat.side == side]
    if not seats:
        return PlainTextResponse("There is nobody to print. Go back to Buckler, and add them under Prepare.", 404)
    seated = [
        Individual(seat.name, as_seated(campaign, seat).hp, campaign.cast.creature(seat.creature)) for seat in seats
    ]
    notes = campaign.scene.notes.get(kept, "") if kept or side == "foes" else ""
    try:
        return HTMLResponse(await in_background(lambda: printable(seated, rules, kept, notes)))
    except BucklerError as error:
        return PlainTextResponse(f"These cannot be printed: {error}", 422)
