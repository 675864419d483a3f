"""Telling what kind of thing a file or a paste is, and handing it to its reader."""

import re
from pathlib import PurePath

from buckler import files
from buckler.creatures import Creature
from buckler.creatures.doubts import doubts_of
from buckler.errors import BucklerError
from buckler.readers.documents import check_count, read_document
from buckler.readers.markup import without_colours
from buckler.readers.reading import Reading
from buckler.words import counted, one_line

SHEETS = (".csv", ".tsv", ".tab")
SUFFIXES = (*files.DOCUMENTS, *SHEETS, ".xlsx", ".md", ".markdown", ".txt", ".pdf")
_NOT_TEXT = {
    b"\xd0\xcf\x11\xe0": "an old Office file. Save it as xlsx, CSV or plain text",
    b"{\\rtf": "rich text. Save it as plain text",
    b"\x89PNG": "a picture. Type or copy the stat block into a text file",
    b"\xff\xd8\xff": "a picture. Type or copy the stat block into a text file",
}
_NOTHING = (
    "no creature was found. A stat block needs at least a name, an AC, and hit points or Hit Dice, as in "
    "`Guard: AC 16, HP 11, spear +3 (1d6+1)` or `Orc: AC 6, HD 1, Dmg 1d8`."
)


def read_file(path: files.AnyPath) -> Reading:
    """Every creature in a file, and every block refused. `-` is standard input."""
    return read_bytes(files.read_data(path), files.label_of(path))


def read_bytes(data: bytes, filename: str) -> Reading:
    where = one_line(filename)
    files.check_size(len(data), where)
    for start, what in _NOT_TEXT.items():
        if data.startswith(start):
            raise BucklerError(f"{where} is {what}.")
    if data.startswith(b"%PDF-"):
        from buckler.files.pdf import pdf_text
        from buckler.readers.prose import read_prose

        return read_prose(pdf_text(data, where), where)
    if files.is_workbook(data):
        from buckler.readers.spreadsheets import read_spreadsheets

        return read_spreadsheets(files.as_spreadsheets(data, where), where)
    text = without_colours(files.as_text(data, where))  # if it was copied from a terminal
    return _read(text, PurePath(where).suffix.lower(), where)


def read_paste(text: str) -> Reading:
    """Stat blocks, or the contents of any text file, or cells copied from a spreadsheet."""
    return read_bytes(text.encode(errors="replace"), "the pasted text")


def load(path: files.AnyPath) -> list[Creature]:
    """Every creature in a file. It is an error if there is none, or if any block cannot be read."""
    reading, where = read_file(path), files.label_of(path)
    check_usable(reading, where, whole=True)
    for remark in remarks(reading, where):
        import logging

        logging.getLogger("buckler").warning("%s", remark)
    return reading.creatures


def remarks(reading: Reading, where: str) -> list[str]:
    """What the user should be told of a reading: each refusal, each doubt, then each note."""
    creatures = {id(each): each for each in reading.creatures}.values()
    doubts = dict.fromkeys(f"{each.name}: in doubt: {doubt}." for each in creatures for doubt in doubts_of(each))
    return [f"{where}: {one_line(str(remark))}" for remark in (*reading.refused, *doubts, *reading.notes)]


def check_usable(reading: Reading, where: str, whole: bool) -> None:
    """Raise the reasons if a reading gave no creature or, when it must be `whole`, if it refused any."""
    if reading.creatures and not (whole and reading.refused):
        return
    lines = remarks(reading, where)[: min(5, len(reading.refused))] or [f"{where}: {_NOTHING}"]
    if len(reading.refused) > len(lines):
        lines.append(f"{counted(len(reading.refused) - len(lines), 'more block')} cannot be read either.")
    if reading.creatures and not reading.own:
        lines.append("Fix that, or `buckler import` the file and use the other creatures by name.")
    raise BucklerError("\n".join(lines))


def _read(text: str, suffix: str, where: str) -> Reading:
    if suffix in files.DOCUMENTS:
        return _read_as(files.DOCUMENTS[suffix], text, where)
    if language := _language_of(text):
        return _read_as(language, text, where)
    from buckler.readers.prose import read_prose
    from buckler.readers.spreadsheets import read_spreadsheets, share_listed

    listed = 1 if suffix in SHEETS else share_listed(files.as_rows(text[:10_000], where))
    if listed < 0.5:
        reading = read_prose(text, where)
        if reading.creatures or reading.refused or not listed:
            return reading
    return read_spreadsheets({"": files.as_rows(text, where)}, where)


def _read_as(language: str, text: str, where: str) -> Reading:
    if language == "JSON" and re.match(r"\s*\{.*\}[ \t]*\n\s*\{", text):  # JSON Lines
        text = "[" + ",\n".join(line for line in text.split("\n") if line.strip()) + "]"
    if language == "TOML":  # which is slow to parse
        check_count(text.count("[[creature]]"), where)
    return read_document(files.as_document(text, language, where), where, own=language == "TOML")


def _language_of(text: str) -> str | None:
    """For text whose name does not say."""
    if re.match(r'\s*+(?:\[\s*+)?\{\s*+"', text):
        return "JSON"
    first = next((line.strip() for line in text[:5_000].split("\n") if line.strip() and line[0] != "#"), "")
    if re.match(r"\[\[\s*creatures?\s*\]\]|\w+\s*=\s*\S", first) and re.search(r"(?im)^[ \t]*name[ \t]*=", text):
        return "TOML"
    if first.startswith("Name:") and re.search(r"(?m)^HP:\n +\w+:", text):  # Improved Initiative's keys
        return "YAML"
    keys = set(re.findall(r"(?m)^(?:- |  )?(name|hp|hit_dice|hit_points|stats|attack):", text))
    return "YAML" if re.match(r"(?:- )?[a-z_]+:", first) and {"name"} < keys else None
