"""Reports, charts and spreadsheets replace those of an earlier run, and never a file from anywhere else."""

import os
import re
from contextlib import suppress

from buckler.errors import BucklerError
from buckler.files import AnyPath, label_of, write_atomically
from buckler.lab.figures import FIGURES

MAKER = "The Buckler lab"  # in the metadata of each page and chart
HEAD_BYTES = 4096


def _is_ours(head: bytes) -> bool:
    """A spreadsheet has no metadata, but a sweep's header ends with its figures."""
    figures = "|".join(FIGURES)
    return MAKER.encode() in head or bool(re.match(rf"(.*,|\W*)rules(,({figures})){{2,}}\r?\n".encode(), head))


def check_free(path: AnyPath | None) -> None:
    """Call it before the work too, so that a slip does not cost the wait."""
    if path and os.path.isdir(path):
        raise BucklerError(f"{label_of(path)} is a folder. Name a file in it.")
    if path and os.path.isfile(path):
        with suppress(OSError), open(path, "rb") as file:
            head = file.read(HEAD_BYTES)
            if not head or _is_ours(head):
                return
        raise BucklerError(
            f"{label_of(path)} already exists, and is not from an earlier run. Choose another name, or delete it first."
        )


def write_output(path: AnyPath, content: str | bytes) -> None:
    check_free(path)
    write_atomically(path, content)
