"""The driver at the table: Buckler's dice, people's dice, and the log."""

import re
from collections.abc import Callable, Container, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, partial
from itertools import chain, islice
from random import Random
from string import Formatter

from buckler import limits
from buckler.core.actions import Lasting, Named
from buckler.core.driver import Question
from buckler.core.state import Fighter
from buckler.dice import Dice, Pool, Throw
from buckler.errors import BucklerError, quoted
from buckler.play.log import HEADING, OPENING, WORDING, Log, told_of
from buckler.systems.presentation import Presentation
from buckler.table.disguises import for_players, names_the_hidden
from buckler.table.questions import ALWAYS, ASK, USUAL, kind_of_roll, standing_of
from buckler.table.scene import Ahead, Answer, Line, Prompt, Scene, Seat

ROLLED_AGAIN = "a die that is rolled again"
_NEVER_TYPED = "hit points"  # rolled as a monster is put on the table
_UNSEEN = ("recharge", "hit points")  # rolls whose result the characters could not know


class Waiting(Exception):
    def __init__(self, prompt: Prompt) -> None:
        self.prompt = prompt


def ends_wait_for(prompt: Prompt, line: Line) -> bool:
    """Whether a like question after this line is about something else: another blast, or another round."""
    return line.depth == HEADING or (line.depth == OPENING and prompt.purpose == "save")


def is_private(lasting: Lasting, bearer: Seat) -> bool:
    """A reminder, which is a word of the game master's own, that the players have not been told."""
    return lasting.label == lasting.name and not lasting.conditions and lasting.label not in bearer.told


def total_of(faces: Sequence[int], keep: int) -> int:
    return sum(sorted(faces, reverse=keep > 0)[: abs(keep) or None])


def is_total(faces: Sequence[int], pool: Pool) -> bool:
    return len(faces) == 1 and (pool.count > 1 or faces[0] > pool.sides)


def throws_of(pool: Pool, faces: Iterator[int]) -> list[Throw] | None:
    """From each die's first face, and then those of any that are rolled again. None if there are too few."""
    try:
        return [pool.throw(chain([face], faces)) for face in list(islice(faces, pool.count))]
    except StopIteration:
        return None


def _check_odd_faces(faces: list[int], pool: Pool) -> None:
    if is_total(faces, pool):
        lowest, highest = pool.kept * pool.lowest_face, limits.DAMAGE if pool.explodes else pool.kept * pool.sides
        if not lowest <= faces[0] <= highest or (pool.count == 1 and not faces[0] % pool.sides):
            raise BucklerError(f"{pool} cannot come to {faces[0]}. Type each face, or their total, with no bonus.")
    elif wrong := [face for face in faces if not 1 <= face <= pool.sides]:
        raise BucklerError(f"A d{pool.sides} cannot show {wrong[0]}. Type 1 to {pool.sides}, with no bonus.")
    elif len(faces) < pool.count or (throws_of(pool, left := iter(faces)) and any(left)):
        raise BucklerError(f"That is {len(faces)} dice, and this roll is {pool}. Type each face, or their total.")


def read_faces(text: str, pool: Pool) -> list[int]:
    """Real dice as typed: each face, or only their total."""
    if not re.fullmatch(r"[0-9]{1,7}(?:[\s,+]+[0-9]{1,7})*", text := text.strip()):
        raise BucklerError(f"{quoted(text)} is not a roll. Type the number that the dice show, with no bonus.")
    words = re.findall("[0-9]+", text)
    tops = {10: "0", 100: "00"}.get(pool.sides) if len(words) >= pool.count else None  # as such dice are marked
    faces = [pool.sides if word == tops else int(word) for word in words]
    if not pool.is_plain:
        _check_odd_faces(faces, pool)
    elif len(faces) == pool.count:
        if wrong := [face for face in faces if not 1 <= face <= pool.sides]:
            raise BucklerError(f"A d{pool.sides} cannot show {wrong[0]}. Type 1 to {pool.sides}, with no bonus.")
    elif len(faces) > 1:
        raise BucklerError(f"That is {len(faces)} dice, and this roll is {pool}. Type each face, or their total.")
    elif not pool.kept <= faces[0] <= pool.kept * pool.sides:
        span = f"{pool.kept} to {pool.kept * pool.sides}"
        raise BucklerError(f"{pool} cannot come to {faces[0]}. Type a total from {span}, with no bonus.")
    return faces


@cache
def _printed_in(template: str) -> tuple[str, ...]:
    """Which of a note's fields its text would print as they are."""
    fields = Formatter().parse(template.partition(": ")[0])
    return tuple(name for _, name, spec, _ in fields if name and not _is_word(spec or ""))


def _quotes_a_figure(template: str, values: Sequence[object]) -> bool:
    fields = _printed_in(template)
    return "dice" in fields or any(name.isdigit() and isinstance(values[int(name)], int) for name in fields)


@cache
def _named_in(template: str) -> list[int]:
    """A feature's note comes with more values than it names."""
    names = ((name or "").partition(".")[0] for _, name, _, _ in Formatter().parse(template))
    return sorted({int(name) for name in names if name.isdigit()})


def bonus_in(template: str, values: Sequence[object]) -> int | None:
    """Every note tells of a roll and its roller's own bonus in this way."""
    found = re.search(r"\{dice:?\}\{([0-9]+):term\}", template)
    return bonus if found and isinstance(bonus := values[int(found[1])], int) else None


def _is_word(spec: str) -> bool:
    return "/" in spec or spec == "save"


@dataclass
class Asker:
    """Gives the answers that it already has, then its own, until one is a person's to give."""

    scene: Scene
    dice: Random
    answers: list[Answer] = field(default_factory=list)
    left_to_buckler: dict[str, float] = field(default_factory=dict)  # how many prompts, by purpose
    seats: dict[Fighter, Seat] = field(default_factory=dict)
    presentation: Presentation = field(default_factory=Presentation)
    played: Fighter | None = None  # by Buckler, which then makes its choices too
    reveal: Callable[[Fighter], None] = lambda _: None  # if it is hidden
    called: Fighter | None = None  # whose blow has been called, so that its dice are not rolled
    lines: list[Line] = field(default_factory=list)
    ahead: list[Ahead] = field(default_factory=list)
    told: int = 0  # how many lines an earlier run of this action has logged
    own_dice: dict[int, bool] = field(default_factory=dict)  # see `Campaign.own_dice`
    _untold: list[tuple[Seat, int]] = field(default_factory=list)  # the rolls since the last note
    _about: dict[tuple[int, str], int] = field(default_factory=dict)  # of the last choice, for a roll of its name
    spared: Container[int] = ()  # whose prompts are not `left_to_buckler`
    _rolled: dict[int, list[str]] = field(default_factory=dict)
    _log: Log = field(default_factory=Log)
    _used: int = 0
    _named: list[Seat] = field(default_factory=list)
    _unseen: bool = False
    _unrolled: str = ""  # the purpose of such dice, until the note that would tell of them
    _reason: tuple[str, Sequence[object]] = ("", ())  # a "? " note, put into words only if someone is asked

    def _known(self, key: str) -> Answer | None:
        """The next in turn, unless the rules have changed under an unfinished action."""
        for place in range(self._used, len(self.answers)):
            if self.answers[place].to == key:
                return self._own(self.answers.pop(place))
        return None

    def _own(self, answer: Answer) -> Answer:
        self.answers.insert(self._used, answer)
        self._used += 1
        return answer

    def _with_reason(self, prompt: Prompt) -> Prompt:
        template, values = self._reason
        prompt.reason = WORDING.format(template, *values)
        return prompt

    def _foreseen(self, prompt: Prompt) -> Ahead | None:
        """One that has come to take other dice or options is asked anew."""
        for each in self.ahead:
            if (each.prompt.who, each.prompt.purpose, each.prompt.reason) == (
                prompt.who,
                prompt.purpose,
                prompt.reason,
            ):
                self.ahead.remove(each)
                return each if (each.prompt.key, each.prompt.options) == (prompt.key, prompt.options) else None
        return None

    def _ask(self, prompt: Prompt) -> Answer | None:
        """An answer that was given early, or None if it is left to Buckler."""
        if foreseen := self._foreseen(self._with_reason(prompt)):
            if foreseen.answer:
                return self._own(foreseen.answer) if foreseen.answer.typed else None
            prompt.number = foreseen.prompt.number
        if self.left_to_buckler.get(prompt.purpose, 0) < 1 or prompt.who in self.spared:
            raise Waiting(prompt)
        self.left_to_buckler[prompt.purpose] -= 1
        return None

    def _write(self, line: Line) -> None:
        self.lines.append(line)
        if len(self.lines) > self.told:
            self.ahead = [each for each in self.ahead if not ends_wait_for(each.prompt, line)]

    def _faces(self, who: Fighter, purpose: str, pool: Pool, matters: bool = True) -> list[int]:
        if who is self.called and kind_of_roll(who, purpose) in ("attacks", "damage"):
            self._unrolled = purpose
            return [min(pool.sides, max(pool.sides // 2, pool.reroll + 1))] * pool.count
        seat = self.seats[who]
        prompt = Prompt(who=seat.id, purpose=purpose, dice=(pool.count, pool.sides, pool.keep))
        prompt.about = self._about.get((seat.id, purpose), 0)
        prompt.notation = "" if pool.is_plain else str(replace(pool, count=1, keep=0))
        if not (answer := self._known(prompt.key)):
            kind = kind_of_roll(who, purpose)
            typed = self.own_dice.get(seat.id, kind in self.scene.typed.get(seat.side, ()))
            matters |= seat.id in self.own_dice and kind in ("attacks", "saves")  # or its phone would tell of the foe
            answer = self._ask(prompt) if typed and matters and purpose != _NEVER_TYPED else None
        if not answer:
            faces = [self.dice.randint(1, pool.sides) for _ in range(pool.count)]
            while not pool.is_plain and throws_of(pool, iter(faces)) is None:
                faces += [self.dice.randint(1, pool.sides) for _ in faces]  # any that are left over are not used
            answer = self._own(Answer(to=prompt.key, faces=faces))
        self._unseen = purpose in _UNSEEN and seat.side == "foes"
        return answer.faces

    def _show_player(self, who: Fighter, purpose: str, total: int) -> int:
        """The log's arithmetic has its dice too, but beside the foes' figures."""
        self._untold.append((self.seats[who], total))
        if (seat := self.seats[who]).id in self.own_dice and not self._unrolled:
            seat.rolled = self._rolled.setdefault(seat.id, [])
            seat.rolled.append(f"{purpose} {self._log.last_dice}")
        return total

    def _show_total(self, template: str, values: Sequence[object]) -> None:
        rolls, self._untold = self._untold, []
        if len(rolls) == 1 and rolls[0][0].id in self.own_dice and (bonus := bonus_in(template, values)):
            rolls[0][0].rolled[-1] += WORDING.format("{0:term} = {1}", bonus, rolls[0][1] + bonus)

    def roll(self, who: Fighter, purpose: str, count: int, sides: int, keep: int, low: int, high: int) -> int:
        kept = abs(keep) or count
        faces = self._faces(who, purpose, Pool(count, sides, keep), max(low, kept) < min(high, kept * sides))
        self._log.rolled(count, sides, keep, faces)
        return self._show_player(who, purpose, total_of(faces, keep))

    def roll_pool(self, who: Fighter, purpose: str, pool: Pool) -> int:
        """A die that must be rolled again is asked for by itself, unless it was typed with the rest."""

        def further() -> Iterator[int]:
            self._reason = ROLLED_AGAIN, ()
            while True:
                yield from self._faces(who, purpose, Pool(1, pool.sides))

        faces, reason = self._faces(who, purpose, pool), self._reason
        whole = is_total(faces, pool)
        throws = [Throw(faces[0], str(faces[0]))] if whole else throws_of(pool, chain(faces, further())) or []
        self._reason = reason
        self._log.thrown(pool, throws)
        return self._show_player(who, purpose, total_of([throw.total for throw in throws], pool.keep))

    def pick(self, among: int) -> int:
        key = f"one of {among}"
        return (self._known(key) or self._own(Answer(to=key, faces=[self.dice.randrange(among)]))).faces[0]

    def choose(self, who: Fighter, question: Question, allowed: int, usual: int, about: int) -> int:
        seat, usually = self.seats[who], question.options[usual]
        self._about = {(seat.id, question.name): about}
        options = [option for number, option in enumerate(question.options) if allowed >> number & 1]
        # Whoever has the feature, which may be another's to choose, as a counterspell is.
        bearer = next((each for each in self._reason[1][:1] if isinstance(each, Fighter) and options[0] == "no"), who)
        subject = self.seats[bearer]
        if subject.hidden and seat.side == "party":
            options, usually, usual = ["no"], "no", 0
        if not (answer := self._known(question.name)):
            standing = standing_of(self.presentation, seat, who, question.name)
            standing = seat.standing.get(question.name, USUAL) if who is self.played else standing
            standing = options[:2][-1] if standing == ALWAYS else standing
            if standing == ASK and len(options) > 1:
                other = next((each.id for each in reversed(self._named) if each is not seat), None)
                answer = self._ask(
                    Prompt(who=seat.id, purpose=question.name, options=options, usual=usually, about=about, other=other)
                )
            answer = answer or self._own(Answer(to=question.name, option=standing if standing in options else usually))
        self._reason = "", ()
        if subject.side == "party" and answer.option != "no":
            self.reveal(who)
        return question.options.index(answer.option) if answer.option in options else usual

    def _is_foes_own_affair(self, values: Sequence[object]) -> bool:
        """Whether a feature speaks in which none of the party has a part. A condition is there for all to see."""
        speaker = next((each.name for each in values if type(each) is Named), "")  # only `say` gives a bare one
        parts = (each for each in values if isinstance(each, Fighter))
        return bool(speaker) and all(self.seats[f].side == "foes" and speaker not in f.known.names for f in parts)

    def note(self, template: str, values: Sequence[object]) -> None:
        if template.startswith("? "):
            self._reason = template[2:], values
        elif not self._unrolled:
            self._show_total(template, values)
        else:
            self.called, self._unrolled = None if self._unrolled == "damage" else self.called, ""
            self._log.forget_dice()
            if "{dice" in template:
                return
        self._log.note(template, values)
        if not self._log.entries:
            return  # it joins the next, or is not for the log
        entry, self._reason = self._log.entries.pop(), ("", ())
        named = [values[place] for place in _named_in(template)]
        self._named += (seats := [self.seats[value] for value in named if isinstance(value, Fighter)])
        ours = bool(named) and isinstance(named[0], Fighter) and seats[0].side == "party"
        private = any(isinstance(value, Lasting) and is_private(value, seat) for value in values for seat in seats)
        hidden = self._unseen or private or (not self.scene.order and any(seat.side == "foes" for seat in seats))
        hidden |= names_the_hidden(self.scene, entry.text) or self._is_foes_own_affair(values)
        public = entry.depth == HEADING or (not hidden and (ours or not _quotes_a_figure(template, values)))
        disguised = for_players(self.scene, entry.text) if public and entry.depth != HEADING else entry.text
        self._write(Line(*entry, public, disguised * (disguised != entry.text)))
        self._unseen = False

    def roll_freely(self, about: str, dice: Dice, public: bool) -> None:
        total, terms = dice.modifier, ""
        for pool in dice.pools:
            faces = iter(partial(self.dice.randint, 1, pool.sides), 0)
            throws = [pool.throw(faces) for _ in range(pool.count)]
            total += pool.times * total_of([throw.total for throw in throws], pool.keep)
            times = f" × {abs(pool.times)}" * (abs(pool.times) != 1)
            terms += f" {'-+'[pool.times > 0]} {told_of(pool, throws)}{times}"
        arithmetic = WORDING.format("{0}{1:term}", terms, dice.modifier).removeprefix(" + ").strip()
        self.lines.append(Line(OPENING, f"{about} {total}", arithmetic, public))

    def aside(self, template: str, *values: object) -> None:
        """A note for the game master alone."""
        self._log.note(template, values)
        self.lines.append(Line(*self._log.entries.pop(), public=False))
