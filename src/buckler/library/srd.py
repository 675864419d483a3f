"""Downloading a whole System Reference Document's monsters. Nothing else in Buckler goes on line."""

import os
import ssl
from collections.abc import Callable
from dataclasses import dataclass
from http.client import HTTPException
from urllib.request import urlopen

from buckler import limits
from buckler.errors import BucklerError, did_you_mean, quoted
from buckler.files import reason_of
from buckler.readers import Reading, read_bytes

HOST = "https://raw.githubusercontent.com"
WAIT = 30  # seconds of silence


@dataclass(frozen=True)
class Srd:
    title: str
    licence: str
    repository: str
    commit: str
    paths: tuple[str, ...]

    @property
    def notice(self) -> str:
        return f"{self.title}, under {self.licence}, from github.com/{self.repository}."


_THIRD = ("intro-a", "b-c", "d-de", "di-do", "dr-dw", "e-f", "g", "h-i", "k-l", "m-n", "o-r", "s", "t-z")
_CC_BY = "Creative Commons Attribution 4.0 from Wizards of the Coast"
_OGL = "the Open Game License 1.0a"
SRDS = {
    "5e": Srd(
        "SRD 5.1",
        _CC_BY,
        "5e-bits/5e-database",
        "bfd3db4bcc31699cce703b46feb9af3f0ff08999",
        ("src/2014/en/5e-SRD-Monsters.json",),
    ),
    "2024": Srd(
        "SRD 5.2.1",
        _CC_BY,
        "rfordatascience/tidytuesday",
        "118b6b0340ca245d841c058fb8b1699ed6b1e89f",
        ("data/2025/2025-05-27/monsters.csv",),
    ),
    "3.5": Srd(
        "3.5 SRD",
        _OGL,
        "olimot/srd-v3.5-md",
        "c7f30a0ce11a579f75456746f278a4c75f67b4c1",
        tuple(f"monsters/monsters-{part}.md" for part in (*_THIRD, "animals", "vermin")),
    ),
    "old-school": Srd(
        "Old-School Essentials SRD",
        _OGL,
        "mmacy/osrlib-python",
        "f5f0570176d5758286a4b5edf6b35caf80c98d61",
        ("src/osrlib/data/monsters.json",),
    ),
}


def srd_named(name: str) -> Srd:
    if (srd := SRDS.get(name.strip().lower())) is None:
        raise BucklerError(f"there is no SRD named {quoted(name)}.{did_you_mean('', SRDS)}")
    return srd


def download(srd: Srd, progress: Callable[[str], object] = lambda step: None) -> Reading:
    """All of its creatures, or an error. `progress` is told of each step as it starts."""
    reading = Reading()
    for number, path in enumerate(srd.paths, 1):
        name = path.rpartition("/")[2]
        progress(f"Downloading {name} ({number} of {len(srd.paths)})...")
        try:
            part = read_bytes(_fetched(srd, path), name)
            if not part.creatures:
                raise BucklerError(f"what came is not {name}")
        except (OSError, HTTPException, ValueError) as error:
            raise _failure(srd, reason_of(getattr(error, "reason", error))) from None
        reading.extend(part)
    reading.notes = []  # of columns that the user never chose
    return reading


def _fetched(srd: Srd, path: str) -> bytes:
    import truststore

    host = os.environ.get("BUCKLER_SRD_HOST") or HOST
    trust = truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)  # a bundle's OpenSSL looks where its builder's system would
    with urlopen(f"{host.rstrip('/')}/{srd.repository}/{srd.commit}/{path}", timeout=WAIT, context=trust) as answer:
        data: bytes = answer.read(limits.FILE_BYTES + 1)
        if answer.length:
            raise BucklerError("it was cut short")
    return data


def _failure(srd: Srd, why: str) -> BucklerError:
    what = srd.paths[0].rpartition("/")[0] if len(srd.paths) > 1 else srd.paths[0]
    return BucklerError(
        f"the {srd.title} could not be downloaded ({why}), so nothing was imported. Check your connection and try "
        f"again. Or, on a computer that is on line, download {what} from "
        f"https://github.com/{srd.repository}/tree/{srd.commit} and import it here like any other file."
    )
