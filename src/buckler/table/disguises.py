"""Foes that the players have not seen, or know by another name."""

import re
from collections.abc import Iterable, Iterator, Mapping

from buckler.core.state import Fighter
from buckler.creatures.terms import INFLICTED
from buckler.table.scene import Scene, Seat, unnumbered

UNSEEN, UNNAMED = "something unseen", "something"
_PLAIN_WORDS = {"attack", "attacks", "damage", "weapon", *INFLICTED}  # which the log uses of anyone


def free_name(taken: Iterable[str], name: str) -> tuple[str, str]:
    """A newcomer's, and what to call any who has that name already: a second goblin makes the first one #1."""
    kin = [each for each in taken if each == name or (each != unnumbered(each) == name)]
    last = max((int(each.removeprefix(name)[2:] or 1) for each in kin), default=0)
    return f"{name} #{last + 1}" if kin else name, f"{name} #1"


def keep_names(scene: Scene) -> None:
    """Before anyone is hidden or disguised in mid-fight, so that the rest keep the numbers that the players know."""
    for seat in scene.side("foes") if scene.round else ():
        seat.seen_as = seat.seen_as if seat.hidden else seat.known_as


def name_for_players(scene: Scene) -> None:
    """They number foes as they meet them, so that no gap hints at one who is hidden or disguised."""
    foes = scene.side("foes")
    for seat in scene.seats:
        if not scene.round or seat.side == "party" or unnumbered(seat.seen_as) != unnumbered(seat.alias or seat.name):
            seat.seen_as = ""
    for seat in foes if any(seat.hidden or seat.alias or seat.seen_as for seat in foes) else ():
        if seat.hidden or seat.seen_as:
            continue
        name = seat.alias or unnumbered(seat.name)
        own, first = free_name((each.seen_as for each in foes), name)
        for each in foes:
            each.seen_as = first if each.seen_as == name else each.seen_as
        seat.seen_as = own


def _moves_named(fighter: Fighter) -> Iterator[str]:
    for form in fighter.forms:
        attacks = [attack for action in form.actions for attack in action.attacks]
        features = [*form.powers.features, *(each for attack in attacks for each in attack.features)]
        yield from [form.creature.name] * (form is not fighter.forms[0])
        yield from (
            name for each in (*form.actions, *attacks, *features) for name in (each.name, each.name.split(" (")[0])
        )


def veiled_names(seats: Mapping[Fighter, Seat]) -> list[str]:
    """Those of the moves and features that only disguised foes have."""
    if not any(seat.alias for seat in seats.values()):
        return []
    secret, known = set[str](), {"", *_PLAIN_WORDS, *(seat.name for seat in seats.values())}
    for fighter, seat in seats.items():
        if seat.alias or not seat.hidden:
            (secret if seat.alias else known).update(_moves_named(fighter))
    return sorted(secret - known)


def _any_of(names: Iterable[str]) -> str:
    """The longest name wins, so that the Orc Slayer is not taken for the Orc."""
    return "|".join(map(re.escape, sorted(names, key=len, reverse=True)))


def _names_in(scene: Scene, text: str) -> list[tuple[re.Match[str], Seat]]:
    if not any(seat.hidden or seat.alias or seat.seen_as for seat in scene.seats):
        return []
    seats = {seat.name: seat for seat in scene.seats}
    return [(found, seats[found[0]]) for found in re.finditer(rf"(?<!\w)(?:{_any_of(seats)})(?!\w)", text)]


def names_the_hidden(scene: Scene, text: str) -> bool:
    return any(seat.hidden for _, seat in _names_in(scene, text))


def for_players(scene: Scene, text: str) -> str:
    """With each creature called what the players call it, and no disguised foe's move named."""
    if scene.veiled:
        pattern = (
            rf"(?<!\w)(?:({_any_of(seat.name for seat in scene.seats)})|(?:its )?(?:{_any_of(scene.veiled)}))(?!\w)"
        )
        text = re.sub(pattern, lambda found: found[1] or UNNAMED, text)
    for found, seat in reversed(_names_in(scene, text)):
        text = text[: found.start()] + (UNSEEN if seat.hidden else seat.known_as) + text[found.end() :]
    return text


def is_seen(scene: Scene, who: int | None) -> bool:
    """Foes appear only once the fight begins."""
    seat = None if who is None else scene.seat(who)
    return seat is not None and (seat.side == "party" or bool(scene.order and not seat.hidden))
