"""Creatures from outside the library: pasted, dropped as a file, improvised or made in the form."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from nicegui import ui

from buckler import library
from buckler.creatures import Creature
from buckler.creatures.doubts import doubts_of
from buckler.creatures.experience import usual_edition
from buckler.creatures.omissions import modelled_in_part
from buckler.creatures.revising import with_fill_ins
from buckler.creatures.spells import gaps_in
from buckler.creatures.terms import EDITIONS, EditionName
from buckler.errors import BucklerError, quoted
from buckler.library.levelling import with_features
from buckler.library.names import key_for
from buckler.readers import Reading, Refusal, read_bytes
from buckler.readers.formats import check_usable
from buckler.table.scene import MOST_SEATS, SIDES, SideName
from buckler.table.seating import listing
from buckler.web.frame import FIELD, Upload, button, dialog, files_zone, line, on_enter, reporting, say
from buckler.web.keeping import Readings, keep_in_library
from buckler.web.open_campaign import OpenCampaign, in_background
from buckler.web.pickers import MOST_LISTED, summary_of
from buckler.web.review import review_dialog
from buckler.words import counted, one_line

MOST_REVIEWED = 100
PASTED = "the pasted text"


def add(current: OpenCampaign, side: SideName, creatures: list[Creature]) -> None:
    current.do("add", side=side, creatures=current.campaign.remember(creatures))


def table_edition(current: OpenCampaign) -> EditionName:
    """The party's or, with no party, the foes'."""
    scene, cast = current.campaign.scene, current.campaign.cast
    return usual_edition(cast.creature(seat.creature) for seat in scene.side("party") or scene.seats)


def paste_dialog(current: OpenCampaign, on_kept: Callable[[], object]) -> None:
    async def read(files: list[Upload]) -> None:
        reading = await in_background(partial(read_bytes, files[0].data, PASTED))
        check_usable(reading, PASTED, whole=False)
        if box.value:
            offer(current, [("", reading)], on_kept)
            box.close()

    with dialog("Paste a stat block") as box:
        ui.label("From a book, a PDF, a website or a spreadsheet, in any edition.").classes("muted")
        # The text goes as an upload, since the websocket drops any message over 1 MB.
        text = ui.element("textarea").classes("paste").props('rows=14 autofocus aria-label="Stat block"')
        zone = files_zone("", read).style("display: none")
        file = f"new File([getHtmlElement({text.id}).value], Date.now())"
        send = f"(event) => event.detail > 1 || runMethod({zone.id}, 'addFiles', [[{file}]])"
        ui.button("Read it").props("no-caps unelevated").on("click", js_handler=send)


async def dropped(current: OpenCampaign, on_kept: Callable[[], object], files: list[Upload]) -> None:
    readings = []
    for data, name in files:
        with reporting():
            reading = await in_background(partial(read_bytes, data, name))
            check_usable(reading, name, whole=False)
            readings.append((one_line(name), reading))
    if readings:
        offer(current, readings, on_kept)


def offer(current: OpenCampaign, readings: Readings, on_kept: Callable[[], object]) -> None:
    """Show what was read, doubts first, for the game master to review, to seat or to keep."""
    where = counted(len(readings), "file") if len(readings) > 1 else readings[0][0] or PASTED

    def found() -> list[Creature]:
        return [creature for _, reading in readings for creature in reading.creatures]

    def seat(side: SideName, creatures: list[Creature]) -> None:
        with reporting():
            add(current, side, creatures)
            say(f"{counted(len(creatures), 'creature')} joined the {side}.")
            if len(creatures) == len(found()):
                box.close()

    def update() -> None:
        with reporting():
            for creature, targets in _outdated(current, readings):
                current.do("edit", targets=targets, creature=current.campaign.remember([creature])[0])
            say("They are updated, and keep their wounds.")
            draw()

    def row(reading: Reading, made: Creature | Refusal) -> None:
        with ui.element("div").classes("item"):
            with ui.element("div").classes("grow"):
                if isinstance(made, Refusal):
                    ui.label(made.name).classes("name")
                    ui.label(f"Not read: {made.reason}").classes("trouble brief")
                else:
                    creature_lines(made, made.name)
            button("Review", partial(review_dialog, reading, made, current.campaign.live.rules, draw)).props(
                "dense flat"
            )
            if isinstance(made, Creature):
                for side in SIDES:
                    button(side.title(), partial(seat, side, [made]), icon="add").props("dense flat")

    def draw() -> None:
        book = len(found()) > MOST_LISTED
        listed = _to_review(readings, only_doubts=book)
        with body.clear():
            if book:
                doubts = f"These {len(listed):,} are in doubt or were not read." if listed else "None is in doubt."
                ui.label(f"{doubts} Keep the book, then search it for the others.").classes("muted")
            with ui.element("div").classes("rows results"):
                for reading, made in listed[:MOST_REVIEWED]:
                    row(reading, made)
                if len(listed) > MOST_REVIEWED:
                    ui.label(f"And {len(listed) - MOST_REVIEWED:,} more.").classes("muted item")
            for note in [f"{source or PASTED}: {note}" for source, each in readings for note in each.notes][:10]:
                ui.label(note).classes("muted caveat")
            _offer_features(readings, draw)
            with line():
                button("Keep in my library", partial(keep_in_library, readings, on_kept), icon="library_add")
                if outdated := _outdated(current, readings):
                    button(f"Update {len(outdated)} in the party", update, icon="upgrade")
                for side in SIDES if len(found()) > 1 and not book else ():
                    button(f"All to the {side}", partial(seat, side, found()))

    with dialog(f"{counted(len(found()), 'creature')} from {where}") as box:
        body = ui.element("div").classes("stack")
    draw()


def _offer_features(readings: Readings, then: Callable[[], object]) -> None:
    def add_them() -> None:
        for reading, creature, fuller in bare:
            reading.correct(creature, fuller, reading.source_of(creature))
        say(f"Gave class features to {counted(len(bare), 'character')}.")
        then()

    characters = [(reading, each) for _, reading in readings for each in reading.creatures if each.class_][:MOST_SEATS]
    if bare := [(reading, each, fuller) for reading, each in characters if (fuller := with_features(each)) is not each]:
        with line():
            names = listing([creature.name for _, creature, _ in bare])
            ui.label(f"No class features are listed for {names}, so fights leave them out.").classes("caveat grow")
            button("Add class features", add_them, icon="auto_awesome")


def _to_review(readings: Readings, only_doubts: bool) -> list[tuple[Reading, Creature | Refusal]]:
    read = [(reading, each, doubts_of(each)) for _, reading in readings for each in reading.creatures]
    return [
        *((reading, each) for reading, each, doubts in read if doubts),
        *((reading, refusal) for _, reading in readings for refusal in reading.refused),
        *((reading, each) for reading, each, doubts in read if not (doubts or only_doubts)),
    ]


def _outdated(current: OpenCampaign, readings: Readings) -> list[tuple[Creature, list[int]]]:
    """Those that were read and differ from their namesakes in the party, each with the seats of those."""
    named = {(key_for(c.name), c.edition): c for _, reading in readings for c in reading.creatures}
    foreign = {id(creature) for _, reading in readings for creature in reading.creatures if not reading.own}
    seats: dict[tuple[str, EditionName], list[int]] = {}
    for seat in current.campaign.scene.side("party"):
        old = current.campaign.cast.creature(seat.creature)
        if id(named.get(key := (key_for(old.name), old.edition))) in foreign:
            named[key] = with_fill_ins(old, named[key])
        if named.get(key, old).written() != old.written():
            seats.setdefault(key, []).append(seat.id)
    return [(named[key], targets) for key, targets in seats.items()]


def creature_lines(creature: Creature, name: str) -> None:
    ui.label(name).classes("name")
    entry = library.Entry.of(creature, "")
    ui.label(summary_of(replace(entry, type=creature.class_ or entry.type))).classes("muted")
    if doubts := doubts_of(creature):
        ui.label(f"In doubt: {'; '.join(doubts)}").classes("trouble brief")
    gaps = gaps_in(creature)
    slight = modelled_in_part(creature)
    if missing := [gap for gap in gaps if gap not in slight]:
        ui.label(f"Not modelled, so yours to run ({'; '.join(missing)})").classes("muted caveat brief")
    if slight:
        ui.label(f"Modelled in part: {', '.join(slight.values())}").classes("muted brief").tooltip("; ".join(slight))


def quick_dialog(current: OpenCampaign) -> None:
    def make() -> None:
        given = {key: field.value or None for key, field in fields.items()}
        attack = {"name": given["weapon"], "bonus": given["bonus"], "damage": given["damage"], "count": given["count"]}
        record = {key: given[key] for key in ("name", "edition", "hp", "ac", "armor")}
        with reporting():
            if not (number := (given["number"] or "1").strip()).isdecimal() or not 1 <= int(number[:9]) <= MOST_SEATS:
                raise BucklerError(f"How many should be from 1 to {MOST_SEATS}, not {quoted(number)}.")
            foe = Creature.read(record | {"attack": [attack]})
            add(current, "foes", [foe] * int(number))
            box.close()

    with dialog("Improvise a foe") as box:
        with ui.element("div").classes("fields wide"):
            fields: dict[str, ui.input | ui.select] = {
                "name": ui.input("Name", value="Thug").props("autofocus"),
                "number": ui.input("How many", value="1"),
                "edition": ui.select(list(EDITIONS), label="Edition", value=table_edition(current)),
                "hp": ui.input("Hit points", value="11"),
                "ac": ui.input("AC (ascending)", value="12"),
                "armor": ui.input("Armor", placeholder="leather"),
                "weapon": ui.input("Weapon", value="sword"),
                "bonus": ui.input("To hit", value="+3"),
                "damage": ui.input("Damage", value="1d6+1"),
                "count": ui.input("Attacks a round", value="1"),
            }
        for field in fields.values():
            field.props(FIELD)
            if isinstance(field, ui.input):
                on_enter(field, make)
        button("Add to the foes", make, main=True)
