"""Long work for a page: off the event loop, with a bar and a way to stop it."""

from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager

from nicegui import run, ui

from buckler.lab.bench import Progress
from buckler.web.frame import button, line, panel, reporting

Work = Callable[[Progress], Callable[[], None]]  # it runs in a thread, and returns what draws its results


class Task:
    """A button that runs the work that `plan` makes of the form. `results` makes the place for what it finds."""

    def __init__(self, label: str, plan: Callable[[], Work]) -> None:
        self._plan, self._client = plan, ui.context.client
        self.running, self._stopping, self.done, self.doing = False, False, 0.0, ""
        with line():
            button(label, self._run, icon="play_arrow", main=True).bind_enabled_from(self, "running", lambda on: not on)
            button("Stop", self._stop, icon="stop").bind_visibility_from(self, "running")
        with ui.element("div").classes("stack").bind_visibility_from(self, "running"):
            ui.linear_progress(show_value=False).props("instant-feedback").bind_value_from(self, "done")
            ui.label().classes("muted").bind_text_from(self, "doing")

    def results(self) -> None:
        with panel() as self._results:
            ui.label("The results will appear here.").classes("muted")

    def _stop(self) -> None:
        self._stopping = True

    @contextmanager
    def _progress(self, label: str, total: int) -> Iterator[Callable[[int], None]]:
        def tell(done: int) -> None:
            if self._stopping or self._client.id not in self._client.instances:
                raise CancelledError
            self.doing, self.done = label, done / max(total, 1)

        tell(0)
        yield tell

    def _work(self, work: Work) -> Callable[[], None] | None:
        try:
            return work(self._progress)
        except CancelledError:
            return None

    async def _run(self) -> None:
        if self.running:
            return
        self.running, self._stopping, self.done = True, False, 0.0
        self.doing = "Starting. The very first run compiles the rules, which takes a little while."
        try:
            with reporting():
                if (draw := await run.io_bound(self._work, self._plan())) and not self._results.is_deleted:
                    with self._results.clear():
                        draw()
        finally:
            self.running = False
