"""A campaign being played."""

import json
import math
import secrets
import sqlite3
from collections.abc import Container, Iterable
from pathlib import Path
from random import Random

from pydantic import TypeAdapter

from buckler.creatures import Creature
from buckler.errors import BucklerError, quoted
from buckler.library.store import record_of
from buckler.schema import Name, checked
from buckler.table.asking import Asker, Waiting
from buckler.table.backups import Backups
from buckler.table.calls import read_roll, take_calls
from buckler.table.commands import Command, Remark, read_command
from buckler.table.format_1 import read_scene
from buckler.table.handlers import perform
from buckler.table.live import Cast, LiveScene
from buckler.table.questions import ALWAYS, USUAL, is_for_a_slot
from buckler.table.scene import Ahead, Answer, Line, Pending, Prompt, Scene
from buckler.table.store import WAIT, Entry, Head, Store, reading
from buckler.table.together import look_ahead

_ANSWERS = TypeAdapter(list[Answer])


class Stale(BucklerError):
    """The campaign has moved on from the revision that the caller saw."""

    def __init__(self) -> None:
        super().__init__("The table had already moved on, so that was not done.")


def checked_name(name: str) -> str:
    return checked(lambda: TypeAdapter[str](Name).validate_python(name), "The campaign's name")


def read_answer(prompt: Prompt, text: str) -> Answer:
    if not text.strip():
        return Answer(to=prompt.key)
    if prompt.dice:
        return Answer(to=prompt.key, faces=read_roll(text, prompt), typed=True)
    if text not in prompt.options:
        raise BucklerError(f"{quoted(text)} is not open here. Choose from: {', '.join(prompt.options)}.")
    return Answer(to=prompt.key, option=text, typed=True)


class Campaign:
    """Every change is on disk by the time that its method returns.

    Each takes `seen`, the revision that the caller was looking at, and raises `Stale` if that is not the latest.
    """

    def __init__(self, store: Store, path: Path | None = None, dice: Random | None = None) -> None:
        self.store, self.path, self.dice = store, path, dice or Random()
        self.cast = Cast(lambda key: Creature.read(store.record(key), store.where))
        self.prompts: dict[int, Prompt] = {}  # the questions that can be answered now, by whom each is for
        self._open_since: dict[int, int] = {}  # the revision at which each came up
        # By each character whose player is on a phone: whether it is asked for every roll, or else for none.
        self.own_dice: dict[int, bool] = {}
        self._go_to(store.head())
        self.backups = Backups(path, store)

    @classmethod
    def open(cls, path: Path, dice: Random | None = None) -> "Campaign":
        """It reads only the entry in force. `campaign_files.open_campaign` checks the rest, and mends it."""
        with reading(where := f"The campaign {path}"):
            address = f"{path.absolute().as_uri()}?mode=rw"
            database = sqlite3.connect(address, uri=True, timeout=WAIT, isolation_level=None)
        try:
            return cls(Store(database, where), path, dice)
        except BucklerError:
            database.close()
            raise

    def close(self) -> None:
        self.backups.finish()
        self.store.database.close()

    def _read(self, head: Head) -> LiveScene:
        with reading(self.store.where):
            scene = read_scene(self.store.scene(head.number, head.tip), self.cast.creature)
            return LiveScene(self.cast, Asker(scene, self.dice))

    def _go_to(self, head: Head, live: LiveScene | None = None) -> None:
        self.live = live or self._read(head)  # to look at; actions get one of their own
        self.head, self.scene = head, self.live.scene
        before, self.prompts = self.prompts, self.scene.pending.open if self.scene.pending else {}
        same = {
            who
            for who, prompt in before.items()
            if who in self.prompts and 0 < prompt.number == self.prompts[who].number
        }
        self._open_since = {who: self._open_since[who] if who in same else head.revision for who in self.prompts}

    @property
    def name(self) -> str:
        return self.head.name

    @property
    def revision(self) -> int:
        return self.head.revision

    def remember(self, creatures: Iterable[Creature]) -> list[str]:
        """Copy creatures into the campaign, so that no change to the library can reach them. Gives their keys."""
        return self.store.put_records([record_of(creature) for creature in creatures])

    def catch_up(self) -> None:
        """With what another program has done to the file."""
        if (head := self.store.head()) != self.head:
            self._go_to(head)

    def _check(self, seen: int | None) -> None:
        if seen is not None and seen != self.revision:
            raise Stale

    def _commit(self, head: Head, entry: Entry | None = None, live: LiveScene | None = None) -> None:
        if not (saved := self.store.change(self.head, head._replace(revision=self.revision + 1), entry)):
            self.catch_up()
            raise Stale
        self._go_to(saved, live)
        self.backups.make_if_due()

    def do(self, command: Command, seen: int | None = None) -> None:
        """Carry out a command, or as much of it as comes before a prompt."""
        self._check(seen)
        if self.scene.pending:
            raise BucklerError("The table is waiting for a roll or a choice. Answer it or cancel it first.")
        self._run(command, self.scene, {})

    def is_still_open(self, who: int, seen: int) -> bool:
        """Whether the question for `who` is the one that it had at that revision, and has been ever since."""
        return self._open_since.get(who, math.inf) <= seen <= self.revision

    def answer(
        self,
        text: str = "",
        seen: int | None = None,
        rest: bool = False,
        always: bool = False,
        who: int | None = None,
        rules: bool = False,
    ) -> None:
        """Give a prompt real dice or an option. With no text Buckler answers it, and with `rest` all like it.

        Players on phones keep their own questions, unless `rest` is said of one of theirs.
        `always` keeps the option, or leaving it to Buckler, as the creature's standing choice.
        `who` picks one of several that are open. Then `seen` may be any revision since which it has stayed open.
        One who `rules`, as only the game master does, may also call "hit for 14", "extra 2d6" or "half".
        """
        if who is None:
            self._check(seen)
        elif seen is not None and not self.is_still_open(who, seen):
            raise Stale
        pending = self.scene.pending
        if not pending or not (prompt := pending.prompt if who is None else pending.open.get(who)):
            raise BucklerError("Nothing is waiting for an answer.")
        if not pending.prompt.number and not self._can_resume(pending):  # only earlier releases left it unnumbered
            self.cancel()
            self.do(Remark(text="The rules have changed since this action was begun, so it starts again"))
            self.do(read_command(pending.action))
            return
        text, action = take_calls(text, pending, prompt) if rules else (text, pending.action)
        before, answer = pending.before, read_answer(prompt, text)
        if always and prompt.options:
            before = before.model_copy(deep=True)
            lowest = is_for_a_slot(prompt.options) and text == prompt.options[1]
            before.seat(prompt.who).standing[prompt.purpose] = ALWAYS if lowest else text.strip() or USUAL
        so_far, left = pending.model_copy(), {prompt.purpose: math.inf} if rest and not answer.typed else {}
        spared = set() if prompt.who in pending.own_dice else set(pending.own_dice)

        def answered(each: Ahead) -> Ahead:
            if each.prompt is prompt:
                return Ahead(prompt=prompt, answer=answer)
            is_left = each.prompt.purpose in left and each.prompt.who not in spared and not each.answer
            return Ahead(prompt=each.prompt, answer=Answer(to=each.prompt.key)) if is_left else each

        so_far.ahead = [*map(answered, pending.ahead)]
        if prompt is not pending.prompt:
            so_far.ahead.insert(0, Ahead(prompt=pending.prompt))
        elif answer.typed:
            so_far.answers = [*pending.answers, answer]
        elif action.get("hit_for") == pending.action.get("hit_for"):
            left.setdefault(prompt.purpose, 1)
        label = f"{self.scene.seat(prompt.who).name}: {prompt.purpose}"
        self._run(read_command(action), before, left, so_far, label, spared)

    def _can_resume(self, pending: Pending) -> bool:
        """Whether today's rules tell the same story up to the same question. If not, its dice would go to others."""
        asker = Asker(pending.before.model_copy(deep=True), Random(0), list(pending.answers))
        try:
            perform(LiveScene(self.cast, asker), read_command(pending.action))
        except Waiting as waiting:
            told = self.log(pending.entries)[::-1][: pending.lines]
            same_question = (waiting.prompt.who, waiting.prompt.key) == (pending.prompt.who, pending.prompt.key)
            return same_question and [line.text for line in told] == [line.text for line in reversed(asker.lines)]
        return False

    def _run(
        self,
        command: Command,
        before: Scene,
        left: dict[str, float],
        so_far: Pending | None = None,
        label: str = "",
        spared: Container[int] = (),
    ) -> None:
        answers, entries, told = (list(so_far.answers), so_far.entries, so_far.lines) if so_far else ([], 0, 0)
        asker = Asker(Scene.model_validate_json(before.model_dump_json()), self.dice, answers, left, told=told)
        asker.ahead, asker.own_dice = (list(so_far.ahead), so_far.own_dice) if so_far else ([], self.own_dice)
        asker.spared = spared
        live, written = LiveScene(self.cast, asker), command.model_dump(mode="json")
        try:
            perform(live, command)
        except Waiting as waiting:
            live.scene.pending = pending = Pending(
                action=written, before=before, answers=answers, prompt=waiting.prompt,
                entries=entries + 1, lines=len(asker.lines), ahead=asker.ahead, own_dice=asker.own_dice,
            )  # fmt: skip
            is_new, pending.prompt.number = not pending.prompt.number, pending.prompt.number or self.revision + 1
            look_ahead(live, command, pending, is_new)
        live.save()
        known = {seat.id: seat.identity for seat in self.scene.seats}  # an unfinished action seats its newcomers again
        for seat in live.scene.side("party"):  # only phones need it, and it is stored with every entry
            if seat.id > before.last_id:
                seat.identity = known.get(seat.id) or secrets.token_hex(4)
        lines, scene = asker.lines[told:], live.scene.model_dump_json(exclude_defaults=True)
        label = label or self._label(command, lines)
        entry = Entry(label, json.dumps(written), _ANSWERS.dump_json(answers).decode(), lines, scene)
        # Never save what will not open.
        stored = LiveScene(self.cast, Asker(Scene.model_validate_json(scene), self.dice))
        self._commit(self.head._replace(number=self.head.number + 1), entry, stored)

    def _label(self, command: Command, lines: list[Line]) -> str:
        if command.do == "next" and self.scene.turn is not None:
            return f"The end of {self.scene.seat(self.scene.turn).name}'s turn"
        return lines[0].text if lines else "The start of an action"

    @property
    def undoes(self) -> str | None:
        """What `undo` would take back."""
        return self.store.label(self.head.number)

    @property
    def redoes(self) -> str | None:
        return self.store.label(self.head.number + 1)

    @property
    def undone(self) -> int:
        """How many entries `redo` could bring back."""
        return self.store.length - self.head.number

    def _step(self, entries: int) -> None:
        head = self.head._replace(number=max(0, self.head.number + entries))
        self._commit(head, live=self._read(head))

    def undo(self, seen: int | None = None) -> None:
        self._check(seen)
        if self.undoes is None:
            raise BucklerError("There is nothing to undo.")
        self._step(-1)

    def redo(self, seen: int | None = None) -> None:
        self._check(seen)
        if self.redoes is None:
            raise BucklerError("There is nothing to redo.")
        self._step(1)

    def cancel(self, seen: int | None = None) -> None:
        """Undo the whole of an unfinished action."""
        self._check(seen)
        if not self.scene.pending:
            raise BucklerError("There is nothing to cancel.")
        self._step(-self.scene.pending.entries)

    def bring_back(self, tip: int, seen: int | None = None) -> None:
        """Go to the end of an abandoned line of play. The present one is kept as abandoned in its turn."""
        self._check(seen)
        if tip not in [line.tip for line in self.store.abandoned()]:
            raise Stale
        head = self.head._replace(number=len(self.store.line_to(tip)), tip=tip)
        self._commit(head, live=self._read(head))

    def rename(self, name: str) -> None:
        self._commit(self.head._replace(name=checked_name(name)), live=self.live)

    def log(self, entries: int | None = None) -> list[Line]:
        """All of it, or that of so many of the latest entries."""
        return [line for _, lines in self.store.lines(self.head.number, entries) for line in lines]

    def exported(self) -> bytes:
        """The whole campaign as one file. It raises `Damaged` rather than hand on a bad one."""
        self.store.check()
        with reading(self.store.where):
            return self.store.database.serialize()
