"""Party and monster lists in spreadsheets."""

from buckler.errors import BucklerError
from buckler.readers.reading import Reading


def has_header(rows: list[list[str]]) -> bool:
    return False


def read_sheets(sheets: dict[str, list[list[str]]], where: str) -> Reading:
    raise BucklerError(f"{where}: spreadsheets cannot be read yet.")
