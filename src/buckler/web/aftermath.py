"""Above the board: the encounter's notes during a fight, and its summary afterwards."""

from nicegui import ui

from buckler.table.scene import PRESENT, SIDES, Score, Summary, unnumbered
from buckler.web.frame import icon_button, line, panel
from buckler.web.open_campaign import OpenCampaign
from buckler.words import counted

_FIGURES = {"dealt": "Dealt", "taken": "Taken", "healed": "Healed", "worn": "Armor worn"}


def experience(summary: Summary) -> tuple[str, str]:
    """What was won, and what more is the game master's to give."""
    foes, party = ([each for each in summary.scores if each.side == side] for side in reversed(SIDES))
    won = sum(each.xp for each in foes if each.state != "standing")
    shares = sum(each.character for each in party) or len(party) or 1
    rest, unrated = sum(each.xp for each in foes) - won, sum(not each.xp for each in foes)
    asides = [
        rest and f"{rest:,} more if those left standing were overcome.",
        unrated and f"{counted(unrated, 'foe')} gave none, for want of a high enough challenge rating.",
    ]
    return f"{won:,} XP" + f": {won // shares:,} each" * (won > 0 and shares > 1), " ".join(
        map(str, filter(None, asides))
    )


def _spent(scores: list[Score]) -> str:
    names = dict.fromkeys(name for each in scores for name in each.spent)
    totals = {name: sum(each.spent.get(name, 0) for each in scores) for name in names}
    return ", ".join(f"{name} × {total}" for name, total in totals.items())


def _states(scores: list[Score]) -> str:
    states = [each.state for each in scores]
    return states[0] if len({*states}) == 1 else ", ".join(f"{states.count(s)} {s}" for s in dict.fromkeys(states))


def summary_rows(summary: Summary) -> list[list[str]]:
    """A header, the party, then the foes, those of one name together."""
    groups: dict[tuple[str, str], list[Score]] = {}
    for score in sorted(summary.scores, key=lambda score: SIDES.index(score.side)):
        groups.setdefault((score.side, unnumbered(score.name) if score.side == "foes" else score.name), []).append(
            score
        )
    figures = [key for key in _FIGURES if key in ("dealt", "taken") or any(getattr(s, key) for s in summary.scores)]
    rows = [
        [
            f"{len(scores)} × {name}" if len(scores) > 1 else scores[0].name,
            *(f"{sum(getattr(each, key) for each in scores):,}" for key in figures),
            _states(scores),
            _spent(scores),
        ]
        for (_, name), scores in groups.items()
    ]
    return [["", *(_FIGURES[key] for key in figures), "At the end", "Spent"], *rows]


class Aftermath:
    def __init__(self, current: OpenCampaign) -> None:
        self.current, self.box = current, ui.element("div").classes("stack aftermath")
        self.shown: Summary | str | None = None
        self.refresh()

    def refresh(self) -> None:
        scene = self.current.campaign.scene
        wanted = scene.notes.get(PRESENT) if scene.round or scene.pending else scene.summary
        if wanted != self.shown:
            self.shown = wanted
            with self.box.clear():
                if isinstance(wanted, Summary):
                    self._summary(wanted)
                elif wanted:
                    with ui.expansion(wanted.splitlines()[0], icon="notes").props("dense").classes("fold notes"):
                        ui.label(wanted).classes("wraps")

    def _summary(self, summary: Summary) -> None:
        (header, *rows), (won, aside) = summary_rows(summary), experience(summary)
        with panel() as inside:
            inside.classes("summary")
            with line():
                title = f"Fight {summary.fight} took {counted(summary.rounds, 'round')}"
                ui.label(title).classes("panel-title").props("role=heading aria-level=2")
                ui.label(won).classes("panel-title xp")
                ui.label(aside).classes("muted grow roomy")
                icon_button("close", "Close the summary", self.box.clear)
            with ui.element("div").classes("scrolls"), ui.element("table"):
                for tag, cells in (("th", header), *(("td", row) for row in rows)):
                    with ui.element("tr"):
                        for place, cell in enumerate(cells):
                            with ui.element(tag).classes("number" * (0 < place < len(cells) - 2)):
                                ui.label(cell)
