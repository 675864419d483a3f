"""The game master's box beside the board: how the fight is likely to end from here, and the best move."""

from functools import partial

from nicegui import ui

from buckler.table.forecast import Forecast, Moment, Ranking, best_moves, forecast
from buckler.web.forecaster import FORECASTER
from buckler.web.frame import ONE_CLICK, line, panel
from buckler.web.latest import Latest
from buckler.web.open_campaign import OpenCampaign
from buckler.words import counted

WAITING = "Working it out. The first time, the rules must compile, which takes up to a minute. Carry on."


def _rounded(share: float) -> str:
    """No finer than the runs can tell, and never certain when it is not."""
    return "<1%" if share < 0.01 else ">99%" if share > 0.99 else f"{share:.0%}"


class ForecastBox:
    def __init__(self, current: OpenCampaign) -> None:
        self.current = current
        self.moment: Moment | None = None
        with panel() as self.box:
            self.box.classes("forecast")
            with line().classes("no-wrap"):
                ui.label("From here").classes("panel-title")
                self.before = ui.label("before this action").classes("muted")
                ui.element("div").classes("grow")
                with ui.element("button").props("type=button").classes("key") as self.ask:
                    ui.label("Best move")
                self.ask.on("click", self._advise, js_handler=ONE_CLICK)
            self.chances, self.advice = Latest(WAITING, "chances"), Latest(WAITING, "advice")
        self.refresh()

    def refresh(self) -> None:
        campaign = self.current.campaign
        pending, moment = campaign.scene.pending, Moment.of(campaign)
        self.box.visible, self.before.visible, self.ask.visible = bool(moment), bool(pending), not pending
        if not (moment or self.moment) or (moment and self.moment and moment.scene == self.moment.scene):
            return
        if not (moment and self.moment):
            self.chances.say("Simulating…")
        self.moment = moment
        if self.advice.box.visible:
            self.advice.say("")
            self.advice.box.visible = False
        if moment:
            self.chances.show(lambda: partial(_draw_forecast, FORECASTER.run(forecast, moment)))

    def _advise(self) -> None:
        if moment := self.moment:
            self.advice.box.visible = True
            self.advice.say("Trying each move…")
            self.advice.show(lambda: partial(_draw_ranking, FORECASTER.run(best_moves, moment)))


def _draw_forecast(found: Forecast) -> None:
    wins, losses, deaths, _ = found.outlook
    method = f"{found.runs:,} fights played out from here by Buckler's tactics. Only you see this."
    with line().classes("no-wrap") as figures:
        figures.props["title"] = method
        ui.label(f"The party wins {_rounded(wins)}").classes("name grow")
        ui.label(f"Someone {'else ' * found.mourning}dies {_rounded(deaths)}").classes("name")
    with ui.element("div").classes("meter"):
        for part, color in ((wins, "party"), (max(0, 1 - wins - losses), "faint"), (losses, "foes")):
            ui.element("div").style(f"width: {part:.1%}; background: var(--{color})")
    notes = [
        1 - wins - losses >= 0.01 and f"{_rounded(1 - wins - losses)} never end.",
        found.hidden and f"It counts {counted(found.hidden, 'hidden foe')}.",
        *found.warnings,
    ]
    if any(notes):
        ui.label(" ".join(str(note) for note in notes if note)).classes("muted")


def _draw_ranking(found: Ranking) -> None:
    from buckler.web.lab_results import figure_table

    moves = [*found.moves, ("Left to Auto", found.usual)]
    rows = [
        [words, _rounded(outlook.wins), _rounded(outlook.deaths), _rounded(outlook.health)] for words, outlook in moves
    ]
    figure_table([[f"Best for {found.who}", "Party wins", "A death", "Party HP"], *rows])
