"""Downloading a whole SRD into the library."""

from collections.abc import Callable
from functools import partial

from nicegui import ui

from buckler.errors import BucklerError
from buckler.library.srd import SRDS, Srd, download
from buckler.web.frame import button, dialog
from buckler.web.keeping import keep_in_library
from buckler.web.open_campaign import in_background


def srd_dialog(on_kept: Callable[[], object]) -> None:
    step = {"text": ""}  # written by the download's thread, and shown by a binding

    async def get(srd: Srd) -> None:
        if busy.visible:
            return
        busy.visible, trouble.text = True, ""
        try:
            reading = await in_background(partial(download, srd, partial(step.__setitem__, "text")))
        except BucklerError as error:
            trouble.text = str(error)[:1].upper() + str(error)[1:]
            return
        finally:
            busy.visible = False
        if box.value:
            with client:
                await keep_in_library([(srd.title, reading)], on_kept)
            box.close()

    client = ui.context.client
    with dialog("Get a whole SRD") as box:
        ui.label("This downloads its monsters from GitHub, and keeps them in your library.").classes("muted")
        with ui.element("div").classes("rows"):
            for edition, srd in SRDS.items():
                with ui.element("div").classes("item"):
                    with ui.element("div").classes("grow"):
                        ui.label(edition).classes("name")
                        ui.label(srd.notice).classes("muted")
                    button("Get", partial(get, srd), icon="download").props(f'dense flat aria-label="Get {edition}"')
        with ui.element("div").classes("stack") as busy:
            ui.label().bind_text_from(step).classes("muted")
            ui.linear_progress(show_value=False).props("indeterminate")
        busy.visible = False
        trouble = ui.label().classes("trouble")
