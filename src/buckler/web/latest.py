"""Work that a page redoes whenever its inputs change."""

import asyncio
import logging
from collections.abc import Callable

from nicegui import background_tasks, ui

from buckler.errors import BucklerError
from buckler.web.open_campaign import in_background

Draw = Callable[[], object]
SLOW = 3  # seconds
COMPILING = "Compiling the rules, which takes up to a minute and happens only once. Carry on."


class Latest:
    """A box that shows what came of the latest work. It does one at a time, off the event loop."""

    def __init__(self, if_slow: str, classes: str = "") -> None:
        self.box, self._if_slow = ui.element("div").classes(f"stack {classes}"), if_slow
        self._wanted: Callable[[], Draw] | None = None
        self._running = False

    def say(self, text: str, look: str = "muted") -> None:
        """In place of any work's result."""
        self._wanted = None
        self._draw(lambda: ui.label(text).classes(look))

    def show(self, work: Callable[[], Draw]) -> None:
        """Until it is done, what was there before is dimmed."""
        self._wanted = work
        self.box.props("aria-busy=true")
        if not self._running:
            self._running = True
            background_tasks.create(self._run())

    def _draw(self, draw: Draw) -> None:
        if not self.box.is_deleted:
            with self.box.props("aria-busy=false").clear():
                draw()

    async def _run(self) -> None:
        try:
            while (wanted := self._wanted) and not self.box.is_deleted:
                work = asyncio.ensure_future(in_background(wanted))
                while (await asyncio.wait([work], timeout=SLOW))[1]:
                    if self._wanted is not None:
                        self._draw(lambda: ui.label(self._if_slow).classes("muted"))
                error = work.exception()
                if wanted is not self._wanted:
                    continue
                self._wanted = None
                if error is None:
                    self._draw(work.result())
                elif isinstance(error, BucklerError):
                    self.say(str(error), "trouble")
                else:
                    logging.getLogger("buckler").error("The run failed.", exc_info=error)
                    self.say("It failed, so there is no result. The terminal, or the app's log, says why.", "trouble")
        finally:
            self._running = False
