"""Questions that several people answer at once, such as initiative or an area's saves.

The rules ask one at a time. So the table plays on with made-up answers, to see who else will be asked the same, and
throws that play away. An early answer is kept until the rules come to its question.
"""

from contextlib import suppress
from dataclasses import dataclass, field
from random import Random

from buckler.errors import BucklerError
from buckler.table.asking import Asker, ends_wait_for
from buckler.table.commands import Command
from buckler.table.handlers import perform
from buckler.table.live import LiveScene
from buckler.table.scene import Ahead, Answer, Line, Pending, Prompt


class _FarEnough(Exception):
    pass


@dataclass
class _Scout(Asker):
    met: list[Prompt] = field(default_factory=list)

    def _ask(self, prompt: Prompt) -> Answer | None:
        self.met.append(self._with_reason(prompt))
        return None

    def _write(self, line: Line) -> None:
        if self.met and ends_wait_for(self.met[0], line):
            raise _FarEnough


def _is_for_several(live: LiveScene, prompt: Prompt) -> bool:
    together = [choice.question.name for choice in live.presentation.choices(live[prompt.who]) if choice.together]
    return prompt.purpose in ("initiative", "save", *together)


def others_asked(live: LiveScene, command: Command, pending: Pending) -> list[Ahead]:
    """Those who will be asked what the first has been, whatever it answers."""
    first = pending.prompt
    if not _is_for_several(live, first):
        return []
    scout = _Scout(pending.before.model_copy(deep=True), Random(0), list(pending.answers))
    with suppress(_FarEnough, BucklerError):
        perform(LiveScene(live.cast, scout), command)
    found = {first.who: first}
    for prompt in scout.met:
        if (prompt.purpose, prompt.reason) == (first.purpose, first.reason):
            found.setdefault(prompt.who, prompt.model_copy(update={"number": first.number}))
    return [Ahead(prompt=prompt) for prompt in found.values() if prompt is not first]
