"""Which phone plays which character.

A phone that scans the invitation is given a secret, and may take a free character. Only a hash of that secret is kept,
in a file beside the campaign, so it is in no export, backup or undo.
"""

import secrets
import time
from contextlib import suppress
from hashlib import sha256
from pathlib import Path

from pydantic import BaseModel, Field, TypeAdapter, ValidationError

from buckler.files import write_atomically
from buckler.table import Campaign
from buckler.table.player import Refused
from buckler.table.scene import Seat

LASTS = 24 * 60 * 60  # seconds: a restart keeps tonight's places, and not last week's


class Place(BaseModel):
    """A phone's hold on a character."""

    who: int
    identity: str = ""
    own_dice: bool = True
    taken: float = Field(default_factory=time.time)


_PLACES = TypeAdapter(dict[str, Place])


def phone_of(secret: str) -> str:
    return sha256(secret.encode()).hexdigest()


class Phones:
    def __init__(self, campaign: Campaign, admitted: bool = True) -> None:
        self.admitted = admitted  # if not, no phone is invited or plays, but their places are kept
        self.code = secrets.token_urlsafe(12)  # of the invitation
        self._invited: set[str] = set()
        self._places: dict[str, Place] = {}  # by phone
        self._file: Path | None = None
        self.follow(campaign)

    def admit(self, admitted: bool) -> None:
        """As after a restart, the invitation is new, and only those with a place need none."""
        self.admitted = admitted
        self._invite_anew()
        self.follow(self._campaign)

    def _invite_anew(self) -> None:
        self._invited, self.code = set(self._places), secrets.token_urlsafe(12)

    def follow(self, campaign: Campaign) -> None:
        """After any change. A place waits for a character who has left the party, as an undo may bring it back."""
        assert campaign.path
        self._campaign, file = campaign, campaign.path.parent / "phones" / f"{campaign.path.stem}.json"
        if file != self._file:
            self._file, self._places = file, {}
            with suppress(OSError, ValidationError):  # then everyone scans again
                kept = _PLACES.validate_json(file.read_bytes())
                self._places = {phone: place for phone, place in kept.items() if time.time() - place.taken < LASTS}
            self._invited |= self._places.keys()
        party = campaign.scene.side("party") if self.admitted else []
        seated = {(seat.id, seat.identity) for seat in party}
        self.playing = {phone: each.who for phone, each in self._places.items() if (each.who, each.identity) in seated}
        campaign.own_dice = {who: self._places[phone].own_dice for phone, who in self.playing.items()}

    def _changed(self) -> None:
        self.follow(self._campaign)
        assert self._file
        write_atomically(self._file, _PLACES.dump_json(self._places))

    def invite(self, code: str, secret: str | None) -> str | None:
        """The secret for a phone that has the right code. One that is already known keeps its own."""
        if not (self.admitted and secrets.compare_digest(code.encode(), self.code.encode())):
            return None
        secret = secret or secrets.token_urlsafe(24)
        self._invited.add(phone_of(secret))
        return secret

    def is_invited(self, phone: str) -> bool:
        return self.admitted and phone in self._invited

    def free(self) -> list[Seat]:
        return [seat for seat in self._campaign.scene.side("party") if seat.id not in self.playing.values()]

    def take(self, phone: str, who: int) -> None:
        seat = next((seat for seat in self.free() if seat.id == who), None)
        if not (seat and self.is_invited(phone)) or phone in self.playing:
            raise Refused("That character is not free. If it is yours, ask the game master to free it.")
        self._places = {other: place for other, place in self._places.items() if place.who != who}
        self._places[phone] = Place(who=who, identity=seat.identity)
        self._changed()

    def leave(self, phone: str) -> None:
        self._places.pop(phone, None)
        self._changed()

    def set_own_dice(self, phone: str, own: bool) -> None:
        self._places[phone].own_dice = own
        self._changed()

    def revoke(self, who: int) -> None:
        """The invitation changes, and lapses for any who have no character, or that phone could walk back in."""
        self._places = {phone: place for phone, place in self._places.items() if place.who != who}
        self._invite_anew()
        self._changed()
