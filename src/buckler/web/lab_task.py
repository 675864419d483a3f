"""Long work for a page: off the event loop, with a bar and a way to stop it. It outlasts a reload."""

import logging
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager
from functools import partial

from nicegui import app, ui

from buckler.errors import BucklerError
from buckler.lab.bench import Progress
from buckler.web.frame import button, line, panel
from buckler.web.latest import Draw
from buckler.web.open_campaign import in_background

Work = Callable[[Progress], Draw]  # it runs in a thread, and returns what draws its results


def _message(text: str, look: str = "muted") -> Draw:
    return lambda: ui.label(text).classes(look)


class Task:
    """One study's latest run. The page shows what came of that run, and never of an earlier one."""

    def __init__(self) -> None:
        self.running, self._stopping, self.done, self.doing = False, False, 0.0, ""
        self._draw = _message("The results will appear here.")
        app.on_shutdown(self._stop)

    def controls(self, label: str, plan: Callable[[], Work]) -> None:
        """A button that runs the work that `plan` makes of the form."""
        with line():
            start = button(label, partial(self._run, plan), icon="play_arrow", main=True)
            start.bind_enabled_from(self, "running", lambda on: not on)
            button("Stop", self._stop, icon="stop").bind_visibility_from(self, "running")
        with ui.element("div").classes("stack").bind_visibility_from(self, "running"):
            ui.linear_progress(show_value=False).props("instant-feedback").bind_value_from(self, "done")
            ui.label().classes("muted").bind_text_from(self, "doing")

    def results(self) -> None:
        with panel() as box:
            box.classes("lab-results")
            self._outcome()

    @ui.refreshable_method
    def _outcome(self) -> None:
        self._draw()

    def _show(self, draw: Draw) -> None:
        """On every page that is open."""
        self._draw = draw
        self._outcome.refresh()

    def _stop(self) -> None:
        self._stopping = True

    @contextmanager
    def _progress(self, label: str, total: int) -> Iterator[Callable[[int], None]]:
        def tell(done: int) -> None:
            if self._stopping:
                raise CancelledError
            self.doing, self.done = label, done / max(total, 1)

        tell(0)
        yield tell

    def _work(self, work: Work) -> Draw:
        try:
            return work(self._progress)
        except CancelledError:
            return _message("It was stopped, so there is no result.")

    async def _run(self, plan: Callable[[], Work]) -> None:
        if self.running:
            return
        self.running, self._stopping, self.done = True, False, 0.0
        self.doing = "Starting. The very first run compiles the rules, which takes a little while."
        self._show(_message("Working…"))
        try:
            self._show(await in_background(partial(self._work, plan())))
        except BucklerError as error:
            self._show(_message(str(error), "trouble"))
        except Exception:
            logging.getLogger("buckler").exception("The run failed.")
            self._show(
                _message("It failed, so there is no result. The terminal, or the app's log, says why.", "trouble")
            )
        self.running = False
