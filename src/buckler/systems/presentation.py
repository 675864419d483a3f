"""What a system shows and asks at the table. All of it is optional, and none of it is compiled."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from buckler.core.actions import Attack, Question
from buckler.core.state import Fight, Fighter


class Choice(NamedTuple):
    """A question that a fighter may face."""

    question: Question
    allowed: int = -1  # a bit for each option that it could ever take
    asked: bool = True  # of a character, until it is given a standing answer
    field: str = ""  # of its stats, if one keeps the answer. The board then shows any but the first option
    label: str = ""  # with which, if not the question's name
    together: bool = False  # everyone who has it is asked as a round opens, so they may answer at once

    @property
    def options(self) -> list[str]:
        return [option for number, option in enumerate(self.question.options) if self.allowed >> number & 1]


class Asked(NamedTuple):
    """A question as it stands at the table."""

    fight: Fight
    who: Fighter
    other: Fighter  # the last one besides it that the log named
    question: str
    about: int


class Offer(NamedTuple):
    """What to say of one option."""

    detail: str = ""
    works: Callable[[], bool] | None = None  # plays it out, for its chance to be shown
    last: bool = False  # it is listed after the rest


class Need(NamedTuple):
    """What an attack roll must show."""

    text: str = "any"
    chance: float = 1  # on one die
    is_face: bool = True  # or else a percentage


def armor_class(fight: Fight, fighter: Fighter) -> str:
    return f"AC {fighter.form.ac + fighter.ac_bonus}"


def roll_high(sides: int, low: int) -> Need:
    return Need(str(low + 1), 1 - low / sides)


@dataclass(frozen=True)
class Presentation:
    defences: Callable[[Fight, Fighter], str] = armor_class
    attack: Callable[[Attack], str] = lambda attack: f"{attack.bonus:+}, {attack.damage}"
    armor: Callable[[Fighter], str] = lambda fighter: ""  # beside its durability
    blow: Callable[[Fighter, int], int] = lambda target, amount: amount  # a called damage, as `damage` would leave it
    marks: Callable[[Fight, Fighter], Sequence[str]] = lambda fight, fighter: ()  # the players see these too

    # By label: a field of its stats to show and overrule, and how much is all of it (0 hides it).
    # None: each whole number that can change.
    figures: Callable[[Fight, Fighter], Mapping[str, tuple[str, int]]] | None = None

    # From the sides of the attack's die and its `low`, as `ask_roll` has them. None if no one number says it.
    need: Callable[[int, int], Need] | None = roll_high

    choices: Callable[[Fighter], Sequence[Choice]] = lambda fighter: ()
    offer: Callable[[Asked, int], Offer] = lambda asked, option: Offer()  # of one of those choices
    facing: Callable[[Asked], str] = lambda asked: ""  # what its player may know of what it is made against

    # It delays a turn that has opened (True), or takes that turn up again.
    waits: Callable[[Fighter, bool], None] = lambda fighter, waiting: None
