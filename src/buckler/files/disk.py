"""Reading and writing whole files."""

import os
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from buckler import limits
from buckler.errors import BucklerError
from buckler.words import one_line

STANDARD_INPUT = "-"
VALUES = 5_000_000  # in one document, or cells in one spreadsheet

AnyPath = str | os.PathLike[str]


def label_of(path: AnyPath) -> str:
    """How messages name a file."""
    return "standard input" if str(path) == STANDARD_INPUT else one_line(str(path))


def read_data(path: AnyPath) -> bytes:
    """A file's bytes; `-` is standard input."""
    where = label_of(path)
    if os.path.isdir(path):
        raise BucklerError(f"{where} is a folder. Name a file in it.")
    try:
        if str(path) == STANDARD_INPUT:
            data = sys.stdin.buffer.read(limits.FILE_BYTES + 1)
        else:
            with open(path, "rb") as file:
                check_size(os.fstat(file.fileno()).st_size, where)
                data = file.read(limits.FILE_BYTES + 1)
    except FileNotFoundError:
        raise BucklerError(f"{where}: there is no such file. Check its name and folder.") from None
    except BucklerError:
        raise
    except (OSError, ValueError) as error:
        raise BucklerError(f"{where} cannot be read: {reason_of(error)}.") from None
    check_size(len(data), where)
    return data


def check_size(size: int, where: str) -> None:
    if size > limits.FILE_BYTES:
        raise BucklerError(f"{where} is too large: the limit is {limits.FILE_BYTES // 1_000_000} MB. Split it.")


def reason_of(error: Exception) -> str:
    return one_line(getattr(error, "strerror", None) or str(error)).rstrip(".")[:200]


def as_text(data: bytes, where: str) -> str:
    from charset_normalizer import from_bytes

    # The first of these that decodes it all is right. A one-byte sample leaves no room to prefer a likelier "language".
    encodings = ["utf_8", "utf_16", "cp1252"]
    text = from_bytes(data, 1, 1, threshold=10, cp_isolation=encodings, preemptive_behaviour=False).best()
    if text is None:
        raise BucklerError(f"{where} is not text. Save it as UTF-8 text, or copy the stat block into a text file.")
    return re.sub(r"\r+\n|\r", "\n", str(text))


def read_text(path: AnyPath) -> str:
    """A file's text, with every line ending as `\\n`."""
    return as_text(read_data(path), label_of(path))


@contextmanager
def writing(path: AnyPath) -> Iterator[None]:
    """Turn the failure of a write into a message."""
    try:
        yield
    except OSError as error:
        advice = "Check that its folder can be written to and that the disk has room."
        raise BucklerError(f"{label_of(path)} cannot be written: {reason_of(error)}. {advice}") from None


def write_atomically(path: AnyPath, content: str | bytes) -> None:
    """Write a whole file (text as UTF-8), or else leave what was there. Missing folders are made."""
    target = Path(os.path.realpath(path))
    draft = target.parent / f".{target.name[:100]}.{os.urandom(4).hex()}.part"
    data = content.encode() if isinstance(content, str) else content
    with writing(path):
        if os.path.exists(path) and not os.path.isfile(path):
            Path(path).write_bytes(data)  # a device or a pipe must not be replaced by a file
            return
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            with open(draft, "xb") as file:
                with suppress(FileNotFoundError):
                    draft.chmod(target.stat().st_mode)
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
            os.replace(draft, target)
        finally:
            with suppress(OSError):
                draft.unlink()
