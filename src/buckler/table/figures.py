"""The numbers of a fighter that the game master can see and overrule."""

from typing import Any, NamedTuple

from buckler import limits
from buckler.core.actions import SOURCE_ENDS, TARGET_ENDS
from buckler.core.fields import Declared, Kind, declared
from buckler.core.flags import DYING
from buckler.core.state import FIFTH, Borne, Fighter
from buckler.table.live import LiveScene


class Figure(NamedTuple):
    holder: Any
    field: str | int
    full: int | None = None  # for one on the board. 0 if there is no such thing
    lowest: int = 0
    short: str = ""  # for a crowded row, if not its label
    uncounted: int = 0  # what the field holds beyond the number shown
    capped: bool = False  # it cannot be overruled past `full`

    @property
    def value(self) -> int:
        held = self.holder[self.field] if isinstance(self.field, int) else getattr(self.holder, self.field)
        return int(held) - self.uncounted

    def set(self, value: int) -> None:
        value += self.uncounted
        if isinstance(self.field, int):
            self.holder[self.field] = value
        else:
            setattr(self.holder, self.field, value)


def rounds_left(bearer: Fighter, borne: Borne) -> Figure:
    """The engine counts the ends of turns. People do not count that of the turn under way."""
    clock = {TARGET_ENDS: bearer, SOURCE_ENDS: borne.source}.get(borne.lasting.until)
    under_way = int(clock is not None and clock.acting)
    return Figure(borne, "rounds", lowest=1 - under_way, uncounted=under_way)


def label_of(bearer: Fighter, borne: Borne) -> str:
    """With its source, if each source keeps its own or another effect looks the same; and if need be, its name."""
    effect, label = borne.lasting, borne.lasting.label
    alike = [each.source for each in bearer.borne if each.active and each is not borne and each.lasting.label == label]
    if borne.source is not bearer and (effect.personal or alike):
        label += f" {'by' if effect.conditions else 'from'} {borne.source}"
    return label + f" ({effect.name})" * (borne.source in alike and effect.name != effect.label)


def _of_its_system(live: LiveScene, fighter: Fighter) -> dict[str, Figure]:
    if live.presentation.figures:
        own = live.presentation.figures(live.fight, fighter)
        return {label: Figure(fighter.stats, field, full) for label, (field, full) in own.items() if full}
    fresh = live.roster.pattern(fighter.creature).stats[fighter.forms.index(fighter.form)]
    answers = [choice.field for choice in live.presentation.choices(fighter)]
    return {
        name.replace("_", " "): Figure(fighter.stats, name, max(0, getattr(fresh, name)), -limits.HIT_POINTS)
        for name, each in declared(fighter.stats.__class__).items()
        if each == Declared(int, Kind.STATE) and name not in answers
    }


def _counters(fighter: Fighter) -> dict[str, Figure]:
    actions = {action.name for action in fighter.form.actions}
    return {
        "uses of " * (each.name in actions) + each.name: Figure(
            each, "left", each.most * (each.most < limits.HIT_POINTS), short=each.name
        )
        for each in fighter.counters
        if each.shown and each.most
    }


def figures_of(live: LiveScene, fighter: Fighter) -> dict[str, Figure]:
    """By label. Those with nothing to count are left out."""
    f, saves = fighter, 3 * (fighter.status == DYING and fighter.edition == FIFTH)

    def counted(figures: dict[str, Figure]) -> dict[str, Figure]:
        return {label: figure for label, figure in figures.items() if figure.full}

    usual = {
        "hit points": Figure(f, "hp", lowest=-limits.HIT_POINTS),
        "maximum hit points": Figure(f, "max_hp", lowest=1),
        "temporary hit points": Figure(f, "temp_hp"),
        **counted({"armor": Figure(f, "durability", f.full_durability, capped=True)}),
    }
    slots = {f"level {n} slots": Figure(f.slots, n, full, short=f"L{n}") for n, full in enumerate(f.full_slots)}
    last = {
        "Hit Dice": Figure(f, "hit_dice", f.level * (f.character and f.edition == FIFTH)),
        "attacks given up": Figure(f, "given_up", len(f.form.routine.attacks) * bool(f.given_up), capped=True),
        "death saves made": Figure(f, "death_successes", saves),
        "death saves failed": Figure(f, "death_failures", saves),
    }
    rounds = {f"rounds {label_of(f, e)}": rounds_left(f, e) for e in f.borne if e.active and e.rounds}
    found = usual | _of_its_system(live, f) | counted(slots)
    counters = {label + " (its own)" * (label in found | last): each for label, each in _counters(f).items()}
    return found | counters | counted(last) | rounds
