"""Foes that the players have not seen, or know by another name."""

import re

from buckler.table.scene import Scene, Seat

UNSEEN = "something unseen"


def _names_in(scene: Scene, text: str) -> list[tuple[re.Match[str], Seat]]:
    """The longest name wins, so that the Orc Slayer is not taken for the Orc."""
    if not any(seat.hidden or seat.alias for seat in scene.seats):
        return []
    seats = {seat.name: seat for seat in scene.seats}
    names = "|".join(map(re.escape, sorted(seats, key=len, reverse=True)))
    return [(found, seats[found[0]]) for found in re.finditer(rf"(?<!\w)(?:{names})(?!\w)", text)]


def names_the_hidden(scene: Scene, text: str) -> bool:
    return any(seat.hidden for _, seat in _names_in(scene, text))


def for_players(scene: Scene, text: str) -> str:
    """With each creature called what the players call it."""
    for found, seat in reversed(_names_in(scene, text)):
        text = text[: found.start()] + (UNSEEN if seat.hidden else seat.known_as) + text[found.end() :]
    return text


def is_seen(scene: Scene, who: int | None) -> bool:
    """Foes appear only once the fight begins."""
    seat = None if who is None else scene.seat(who)
    return seat is not None and (seat.side == "party" or bool(scene.order and not seat.hidden))
