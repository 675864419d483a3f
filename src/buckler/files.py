"""Files as text, plain data or rows, within the limits, and with errors that name the file."""

import csv
import io
import json
import os
import re
import sys
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from buckler import limits
from buckler.errors import BucklerError, quoted
from buckler.words import one_line

STANDARD_INPUT = "-"
DOCUMENTS = {".toml": "TOML", ".json": "JSON", ".yaml": "YAML", ".yml": "YAML"}
VALUES = 5_000_000  # in one document with its aliases followed, or cells in one workbook
_SEPARATORS = ",;\t|"
_FORMULA = r"'*\s*[=+\-@]|'*[\t\r]"
_NUMBER = re.compile(r"[+-]?[0-9]+(\.[0-9]+)?")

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


def read_document(path: AnyPath) -> Any:
    """A TOML, JSON or YAML file as plain data. With any other ending it is taken for TOML."""
    return as_document(read_text(path), DOCUMENTS.get(Path(path).suffix.lower(), "TOML"), label_of(path))


def as_document(text: str, language: str, where: str) -> Any:
    parse = {"TOML": _toml, "JSON": _json, "YAML": _yaml}[language]
    text = text.replace("\xa0", " ")  # as copied from a web page, perhaps with its fence
    if fenced := re.match(r"\s*+```\w*(?=\n)", text):
        text = text[fenced.end() :].rstrip().removesuffix("```")
    try:
        document = parse(text)
        _check_extent(document)
    except RecursionError:
        raise BucklerError(f"{where} is nested too deeply: the limit is {limits.NESTING} levels.") from None
    except ValueError as error:
        raise BucklerError(f"{where} cannot be read as {language}: {reason_of(error)}.") from None
    return document


def _toml(text: str) -> Any:
    import tomllib

    if re.search(rf"(?m)^[ \t\[]*+(?:[\w\-\"' ]++\.){{{4 * limits.NESTING}}}", text):
        raise RecursionError  # a long dotted key takes the parser quadratic time
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        hint = '. Put words and dice in straight quotes, as in damage = "1d8+3"' * ("Invalid value" in str(error))
        raise ValueError(f"{error}{hint}") from None


def _json(text: str) -> Any:
    try:
        return json.loads(text, object_pairs_hook=_once_each)
    except json.JSONDecodeError as error:
        hint = "Look there for a stray comma, a comment, a missing quote or bracket, or an early end"
        raise ValueError(f"{error.msg} (at line {error.lineno}, column {error.colno}). {hint}") from None


def _once_each(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    table = dict(pairs)
    if len(table) < len(pairs):
        for key, value in pairs:
            if table[key] is not value and table[key] != value:
                raise ValueError(f"the key {quoted(key)} is given twice. Remove one")
    return table


def _yaml(text: str) -> Any:
    """Several documents in one file come back as a list."""
    import yaml

    loader = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
    try:
        _check_events(yaml.parse(text, loader))
        documents = [document for document in yaml.load_all(text, loader) if document is not None]
    except yaml.MarkedYAMLError as error:
        line = f" (at line {error.problem_mark.line + 1})" if error.problem_mark else ""
        raise ValueError(f"{error.problem}{line}") from None
    except (yaml.YAMLError, LookupError, AttributeError, TypeError, OverflowError) as error:  # as from `!!int x`
        raise ValueError(str(error)) from None
    return documents[0] if len(documents) == 1 else documents


def _check_events(events: Iterable[Any]) -> None:
    """Refuse deep nesting and alias bombs before anything is built from them."""
    import yaml

    values, sizes = 0, dict[str | None, int]()
    opened: list[tuple[str | None, int]] = []
    for event in events:
        if isinstance(event, yaml.CollectionStartEvent):
            opened.append((event.anchor, values))
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, before = opened.pop()
            sizes[anchor] = values - before
        values += sizes.get(event.anchor, 1) if isinstance(event, yaml.AliasEvent) else 1
        if len(opened) > limits.NESTING:
            raise RecursionError
        if values > VALUES:
            raise ValueError(f"with its aliases it holds too many values: the limit is {VALUES:,}")


def _check_extent(document: Any) -> None:
    level = [document] if isinstance(document, dict | list) else []
    for _ in range(limits.NESTING):
        inside = {id(outer): outer.values() if isinstance(outer, dict) else outer for outer in level}
        level = [value for values in inside.values() for value in values if isinstance(value, (dict, list))]
    if level:
        raise RecursionError


def is_workbook(data: bytes) -> bool:
    return data.startswith(b"PK\x03\x04")


def read_rows(path: AnyPath) -> list[list[str]]:
    """The cells of a CSV or TSV file, or of a workbook's first sheet with any. Blank rows keep their place."""
    data, where = read_data(path), label_of(path)
    return (
        next(iter(as_sheets(data, where).values()), []) if is_workbook(data) else as_rows(as_text(data, where), where)
    )


def as_rows(text: str, where: str) -> list[list[str]]:
    csv.field_size_limit(limits.FILE_BYTES)
    stated = re.match(r'"?sep=(.)"?.*', text)  # Excel's own first line
    text = text[stated.end() :] if stated else text
    try:
        separator = stated[1] if stated else max(_SEPARATORS, key=lambda mark: _fit(text[:100_000], mark))
        return [[_cell(cell) for cell in row] for row in _split(text, separator)]
    except (csv.Error, ValueError) as error:
        raise BucklerError(f"{where} cannot be read as a spreadsheet: {reason_of(error)}.") from None


def _split(text: str, separator: str) -> Iterator[list[str]]:
    return csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True)


def _fit(text: str, separator: str) -> tuple[int, int]:
    """How many rows a separator gives the same width, and that width. A title or decimal commas do not fool it."""
    widths = [len(row) for row in _split(text, separator) if len(row) > 1]
    return max(((widths.count(width) * (width - 1), width) for width in set(widths)), default=(0, 0))


def _cell(value: object) -> str:
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    text = "" if value is None else str(value).strip()
    return text[1:] if text.startswith("'") and re.match(_FORMULA, text) else text


def as_sheets(data: bytes, where: str) -> dict[str, list[list[str]]]:
    """The visible sheets of an xlsx workbook that hold anything, by title."""
    import warnings
    from zipfile import ZipFile

    from openpyxl import load_workbook

    sheets, cells = dict[str, list[list[str]]](), 0
    try:
        check_size(sum(part.file_size for part in ZipFile(io.BytesIO(data)).infolist()), f"{where}, unpacked,")
        with warnings.catch_warnings(action="ignore"):
            for sheet in load_workbook(io.BytesIO(data), read_only=True, data_only=True).worksheets:
                sheet.reset_dimensions()  # some programs write wrong ones
                rows = []
                for row in sheet.iter_rows(values_only=True) if sheet.sheet_state == "visible" else ():
                    if (cells := cells + len(row) + 1) > VALUES:
                        raise BucklerError(f"{where} has too many cells: the limit is {VALUES:,}.")
                    rows.append([_cell(value) for value in row])
                if any(map(any, rows)):
                    sheets[one_line(sheet.title)] = rows
    except BucklerError:
        raise
    except Exception as error:  # a damaged workbook can fail in zip, XML or openpyxl, each in many ways
        raise BucklerError(f"{where} cannot be read as xlsx: {reason_of(error)}. Save it as xlsx or CSV.") from None
    return sheets


def csv_text(rows: Iterable[Iterable[object]]) -> str:
    """Rows as CSV. Text that a spreadsheet would run gets a leading apostrophe, which `read_rows` takes off."""
    out = io.StringIO()
    csv.writer(out, lineterminator="\n").writerows(map(_inert, row) for row in rows)
    return out.getvalue()


def _inert(cell: object) -> object:
    runs = isinstance(cell, str) and re.match(_FORMULA, cell) and not _NUMBER.fullmatch(cell)
    return f"'{cell}" if runs else cell


def toml_text(document: Mapping[str, Any]) -> str:
    import tomli_w

    return tomli_w.dumps(document)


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
