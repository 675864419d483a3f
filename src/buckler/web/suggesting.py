"""The dialog that suggests foes for the party."""

from functools import partial

from nicegui import ui

from buckler import library
from buckler.creatures import Creature
from buckler.creatures.experience import usual_edition
from buckler.errors import BucklerError
from buckler.lab.difficulty import WORDS
from buckler.lab.suggest import Suggestion, shortfall, suggest_encounters
from buckler.library.lookup import monsters_for, types_among
from buckler.play import checked_seed
from buckler.table.lineups import fit_to_fight
from buckler.web import new_creatures
from buckler.web.difficulty import in_brief, warn_of
from buckler.web.frame import FIELD, button, dialog, line, reporting
from buckler.web.latest import COMPILING, Draw, Latest
from buckler.web.open_campaign import OpenCampaign


def suggest_dialog(current: OpenCampaign) -> None:
    with reporting():
        if not (party := fit_to_fight(current.campaign, "party")):
            raise BucklerError("Add the party first, so that the foes can suit it.")
        _Suggesting(current, party)


class _Suggesting:
    def __init__(self, current: OpenCampaign, party: list[Creature]) -> None:
        self.current, self.party, self.rules = current, party, current.campaign.live.rules
        self.seated = {foe.name: foe for foe in fit_to_fight(current.campaign, "foes")}
        monsters = monsters_for(usual_edition(party))
        with dialog(f"Foes for this party, under {self.rules.name}") as self.box:
            self.word = ui.toggle({word: word.capitalize() for word in WORDS}, value="fair", on_change=self.search)
            self.word.props("no-caps unelevated spread").classes("words")
            with line():
                names = list(dict.fromkeys([*self.seated, *(each.name for each in monsters)]))
                self.around = ui.select(names, label="With this monster", with_input=True, clearable=True)
                self.type = ui.select(types_among(monsters), label="Of this type", clearable=True)
                for menu in (self.around, self.type):
                    menu.props(f"{FIELD} options-dense").classes("grow roomy").on_value_change(self.search)
                button("Others", self.search, icon="casino")
            self.latest = Latest(COMPILING, "suggestions")
        self.latest.say("Simulating…")
        self.search()

    def search(self) -> None:
        word, name, type_ = self.word.value, self.around.value, self.type.value

        def work() -> Draw:
            around = name and (self.seated.get(name) or library.find(name, usual_edition(self.party))[0])
            found = suggest_encounters(self.party, self.rules, word, checked_seed(None), around or None, type_)
            return partial(self._draw, found, shortfall(found, word))

        self.latest.show(work)

    def _draw(self, found: list[Suggestion], note: str) -> None:
        scene = self.current.campaign.scene
        label = "Bring on" if scene.round else "Use instead" if scene.side("foes") else "Use"
        ui.label(note).classes("caveat").set_visibility(bool(note))
        with ui.element("div").classes("rows"):
            for each in found:
                with ui.element("div").classes("item"):
                    with ui.element("div").classes("grow"):
                        ui.label(str(each)).classes("name")
                        in_brief(each.difficulty)
                    button(label, partial(self._use, each)).props("dense")
        warn_of({side.text: side for each in found for side in each.difficulty.result.understated}.values())

    def _use(self, suggestion: Suggestion) -> None:
        with reporting():
            scene = self.current.campaign.scene
            if scene.side("foes") and not scene.round:
                self.current.do("remove", targets=[seat.id for seat in scene.side("foes")])
            new_creatures.add(self.current, "foes", suggestion.foes)
            self.box.close()
