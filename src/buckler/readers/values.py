"""Words that every edition shares, and the values of other tools' records, which may be missing or of any type."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from buckler.files import as_document
from buckler.readers.markup import plain

Table = dict[str, Any]  # keys of the creature format
Effects = dict[str, list[Table]]  # "poison": the attacks that carry it. With none it is an action of its own.
Record = Mapping[str, Any]

SIZES = {size[0]: size for size in ("tiny", "small", "medium", "large", "huge", "gargantuan")}
_SENSES = ("blindsight", "darkvision", "tremorsense", "truesight")
_ASIDES = {
    **dict.fromkeys(["speed", "movement"], "Speed"),
    **dict.fromkeys(["skill", "skills", "skillsaves", "skill_bonuses"], "Skills"),
    **dict.fromkeys(["desc", "description", "intro"], "Description"),
    **{name: name.title() for name in ("senses", "languages")},
}


def text_of(value: Any, joint: str = ", ") -> str:
    """A string, a number, a reference such as `{"name": "Fire"}`, or a list of them."""
    if isinstance(value, Mapping):
        value = value.get("name") or value.get("Name")
    if isinstance(value, list | tuple):
        return joint.join(filter(None, (text_of(item, joint) for item in value)))
    return "" if value is None or isinstance(value, bool | Mapping) else str(value)


def words_of(value: Any) -> str:
    return plain(text_of(value))


def asides_in(record: Record) -> dict[str, str]:
    """Speed, senses, skills and the like, as a block would print them. Tools differ little in these."""
    asides: dict[str, str] = {}
    for key, value in record.items():
        name = str(key).lower().removesuffix("_json")
        if name.endswith("_range") and name[:-6] in _SENSES and value:
            name, value = "senses", {name[:-6]: value}
        if label := _ASIDES.get(name):
            words = _printed(decoded(record, name) if name != key and f"{name}_json" in record else value, label)
            asides[label] = ", ".join(filter(None, [asides.get(label), words]))
    return asides


def _printed(value: Any, label: str) -> str:
    if isinstance(value, list):
        return (" " if label == "Description" else ", ").join(filter(None, (_printed(item, label) for item in value)))
    if not isinstance(value, Mapping):
        return words_of(value)
    if shown := value.get("as_string") or value.get("number"):
        return _printed(shown, label)
    if named := value.get("Name") or value.get("descriptor"):
        return f"{words_of(named)} {words_of(value.get('Modifier') or value.get('rate_feet'))}"
    pairs = (
        (str(key).replace("_", " "), _printed(item, label)) for key, item in value.items() if item and key != "unit"
    )
    feet = label in ("Speed", "Senses")
    return ", ".join(
        f"{key} {words}{' ft.' * (feet and words.endswith('0') and 'passive' not in key)}".strip()
        for key, words in pairs
    )


def decoded(record: Record, key: str) -> Any:
    """A value that a database dump holds as JSON text, under `key_json`."""
    text = record.get(f"{key}_json")
    if key in record or not isinstance(text, str) or not text:
        return record.get(key)
    return as_document(text, "JSON", f"{key}_json")


def table_of(value: Any) -> Record:
    return value if isinstance(value, Mapping) else {}


def list_of(value: Any) -> list[Any]:
    if isinstance(value, list | tuple):
        return list(value)
    return [value] if value else []


def tables_in(value: Any) -> list[Record]:
    """A list of tables, less whatever in it is not one."""
    return [item for item in list_of(value) if isinstance(item, Mapping)]


@dataclass(eq=False)
class Data:
    """Nested tables, by dotted path. Whatever is missing is None."""

    tables: Table

    def __getitem__(self, path: str) -> Any:
        found: Any = self.tables
        for key in path.split("."):
            found = table_of(found).get(key)
        return int(found) if isinstance(found, float) and found.is_integer() else found

    def __setitem__(self, path: str, value: Any) -> None:
        *parents, last = path.split(".")
        table = self.tables
        for key in parents:
            table[key] = table[key] if isinstance(table.get(key), dict) else {}
            table = table[key]
        table[last] = value


def data_in(value: Any) -> list[Data]:
    return [Data(dict(each)) for each in tables_in(value)]
