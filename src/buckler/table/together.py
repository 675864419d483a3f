"""Looking past a question: to what its roll will add, and to others who will be asked the same, as for initiative.

The rules ask one thing at a time, and for dice alone. So the table plays on with made-up answers, and throws that play
away. An early answer is kept until the rules come to its question.
"""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from random import Random

from buckler.core.state import Fighter
from buckler.dice import Pool
from buckler.errors import BucklerError
from buckler.table.asking import ROLLED_AGAIN, Asker, bonus_in, ends_wait_for
from buckler.table.commands import Command
from buckler.table.handlers import perform
from buckler.table.live import LiveScene
from buckler.table.scene import Ahead, Answer, Line, Pending, Prompt


class _FarEnough(Exception):
    pass


@dataclass
class _Scout(Asker):
    several: bool = False
    met: list[Prompt] = field(default_factory=list)
    _rolling: Prompt | None = None  # until the note that tells of it
    _guessed: set[int] = field(default_factory=set)  # those whose bonuses may hang on a made-up answer

    def _ask(self, prompt: Prompt) -> Answer | None:
        self.met.append(self._with_reason(prompt))
        alone = prompt.dice and not self._log.has_dice and prompt.reason != ROLLED_AGAIN
        self._rolling = prompt if alone and prompt.who not in self._guessed else None
        self._guessed.add(prompt.who)
        return None

    def _faces(self, who: Fighter, purpose: str, pool: Pool, matters: bool = True) -> list[int]:
        self._rolling = None
        faces = super()._faces(who, purpose, pool, matters)
        self._guessed |= {self.seats[who].id} if self.met else set()
        return faces

    def note(self, template: str, values: Sequence[object]) -> None:
        if self.met and not template.startswith("? "):
            if self._rolling:
                self._rolling.bonus = bonus_in(template, values)
            self._rolling = None
            if not self.several:
                raise _FarEnough
        super().note(template, values)

    def _write(self, line: Line) -> None:
        if self.met and ends_wait_for(self.met[0], line):
            raise _FarEnough


def _is_for_several(live: LiveScene, prompt: Prompt) -> bool:
    together = [choice.question.name for choice in live.presentation.choices(live[prompt.who]) if choice.together]
    return prompt.purpose in ("initiative", "save", *together)


def look_ahead(live: LiveScene, command: Command, pending: Pending, is_new: bool) -> None:
    """Fill in its prompt's bonus and, for a new one, those who will be asked the same whatever it answers."""
    first = pending.prompt
    several = is_new and not pending.ahead and _is_for_several(live, first)
    if not (several or first.dice):
        return
    scout = _Scout(pending.before.model_copy(deep=True), Random(0), list(pending.answers), several=several)
    scout.own_dice = pending.own_dice
    with suppress(_FarEnough, BucklerError):
        perform(LiveScene(live.cast, scout), command)
    found = {first.who: first}
    for prompt in scout.met:
        if (prompt.purpose, prompt.reason) == (first.purpose, first.reason):
            found.setdefault(prompt.who, prompt.model_copy(update={"number": first.number}))
    first.bonus = scout.met[0].bonus if scout.met and scout.met[0].key == first.key else None
    if several:
        pending.ahead = [Ahead(prompt=prompt) for prompt in found.values() if prompt is not first]
