"""The game master's box for bringing players in: the code that they scan, and who has which character."""

from functools import partial

import segno
from nicegui import ui

from buckler.errors import BucklerError
from buckler.web.controls import Controls
from buckler.web.frame import button, dialog, reporting
from buckler.web.guard import PLAYERS
from buckler.web.open_campaign import OpenCampaign
from buckler.web.phones import Phones
from buckler.web.server import Addresses


def invite_dialog(current: OpenCampaign, addresses: Addresses, controls: Controls | None) -> None:
    phones, shown = current.phones, list[object]()

    def refresh() -> None:
        now = [phones.code, [(seat.id, seat.name) for seat in phones.free()], [*phones.playing.values()]]
        if now != shown and not box.is_deleted:
            shown[:] = now
            with inside.clear():
                if controls:
                    _switch(phones, controls)
                if phones.admitted:
                    _invitation(current, phones, controls.addresses if controls else addresses)
                elif not controls:
                    ui.label("For phones, stop Buckler and start it again with: buckler serve --share").classes("muted")

    with dialog("The players") as box:
        inside = ui.element("div").classes("stack")
        refresh()
        current.watch(refresh)
        ui.link("Open the players' view in a new window, for a TV or a second screen", PLAYERS, new_tab=True)
        ui.label("It follows the fight, changes nothing, and is never sent a monster's numbers.").classes("muted")


def _switch(phones: Phones, controls: Controls) -> None:
    async def flip() -> None:
        with reporting():
            try:
                await controls.share(bool(switch.value))
            except BucklerError:
                switch.value = False
                raise

    switch = ui.switch("Share with phones on this network", value=phones.admitted, on_change=flip)
    ui.label("It is off at each start. Nothing is encrypted, so share only on a network that you trust.").classes(
        "muted"
    )


def _invitation(current: OpenCampaign, phones: Phones, addresses: Addresses) -> None:
    def revoke(who: int) -> None:
        with reporting():
            try:
                phones.revoke(who)
            finally:
                current.tell()

    ui.label("Each player scans this, takes a character, and plays it from their phone.")
    first, *others = addresses.joining(phones.code)
    code = segno.make_qr(first).svg_data_uri(scale=7, light="#fff")
    ui.element("img").classes("qr").props.update(src=code, alt="QR code for the players")
    ui.label(first).classes("name text-center invitation")
    if others:
        ui.label(f"If a phone cannot reach that, try {' or '.join(others)}").classes("muted")
    ui.label(f"A TV can follow at {addresses.players[0]}").classes("muted")
    with ui.element("div").classes("rows"):
        for seat in current.campaign.scene.side("party"):
            with ui.element("div").classes("item place"):
                taken = seat.id in phones.playing.values()
                ui.label(seat.name).classes("name grow")
                ui.label("on a phone" if taken else "you run this one").classes("muted q-mr-sm")
                if taken:
                    button("Free", partial(revoke, seat.id)).props("dense").tooltip("Shut that phone out")
