"""What every user-written record shares: forgiving spelling, firm limits and errors that help."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cache
from typing import Annotated, Any, Self, TypeVar, get_args

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    PlainSerializer,
    PlainValidator,
    ValidationError,
    model_validator,
)
from pydantic.fields import FieldInfo

from buckler import limits
from buckler.dice import Dice, parse_dice
from buckler.errors import BucklerError, did_you_mean, quoted
from buckler.words import folded, one_line, plain_dashes

T = TypeVar("T")


def _as_number(value: Any) -> Any:
    if isinstance(value, bool):
        raise ValueError("should be a number, not true or false")
    return re.sub(r"^([+-])\s+", r"\1", plain_dashes(value).strip()) if isinstance(value, str) else value


def _as_dice(value: Any) -> Dice:
    if isinstance(value, bool) or not isinstance(value, Dice | str | int):
        raise ValueError(f'{quoted(value)} is not a dice expression. Write it like "2d6+3".')
    return parse_dice(str(value))


def _as_line(value: Any) -> Any:
    return one_line(value) if isinstance(value, str) else value


def _as_list(value: Any) -> Any:
    if isinstance(value, Mapping | int):
        return [value]
    if not isinstance(value, str):
        return value
    return [word for word in re.findall(r"(?:\([^()]*\)|[^,])+", value) if word.strip()]  # a bracket keeps its commas


def one_of(choices: Any, synonyms: Mapping[str, str] | None = None) -> BeforeValidator:
    return BeforeValidator(choice_among(choices, synonyms))


def choice_among(choices: Any, synonyms: Mapping[str, str] | None = None) -> Callable[[Any], str]:
    """Accept the values of a `Literal` in any letter case or hyphenation, and suggest one when none fits."""
    names: tuple[str, ...] = get_args(choices) or tuple(choices)
    known = {folded(word): name for word, name in {**(synonyms or {}), **{n: n for n in names}}.items()}

    def choose(value: Any) -> str:
        word = folded(str(value))
        if word not in known:
            raise ValueError(f"{quoted(value)} is not known here.{did_you_mean(word, names)}")
        return known[word]

    return choose


NUMBER = BeforeValidator(_as_number)
COMMAS = BeforeValidator(_as_list)  # a list may be typed as "fire, cold", or as its one item

Bonus = Annotated[int, Field(ge=-limits.BONUS, le=limits.BONUS), NUMBER]
Count = Annotated[int, Field(ge=0, le=limits.BONUS), NUMBER]
Points = Annotated[int, Field(ge=0, le=limits.HIT_POINTS), NUMBER]
Name = Annotated[str, Field(min_length=1, max_length=limits.NAME), BeforeValidator(_as_line)]
Sentence = Annotated[str, Field(max_length=10 * limits.NAME), BeforeValidator(_as_line)]
Words = Annotated[str, Field(max_length=limits.TEXT), BeforeValidator(_as_line)]
Roll = Annotated[Dice, PlainValidator(_as_dice), PlainSerializer(str)]


def key_of(word: object) -> str:
    """A key as files spell it: `Crit Range` is `crit_range`."""
    return folded(str(word)).replace(" ", "_").replace("armour", "armor").replace("defense", "defence")


@cache
def _keys(model: type["Record"]) -> dict[str, str]:
    """Each accepted key, with the spelling that files use."""
    fields = model.all_fields().items()
    return {key: field.alias or name for name, field in fields for key in (name, field.alias or name)}


def _records_in(hints: Iterable[Any]) -> Iterator[type["Record"]]:
    for hint in hints:
        if isinstance(hint, type) and issubclass(hint, Record):
            yield hint
        yield from _records_in(get_args(hint))


class Record(BaseModel):
    """An immutable table of a TOML or JSON file. An unknown key is an error; a null is left out."""

    model_config = ConfigDict(frozen=True, populate_by_name=True, defer_build=True, allow_inf_nan=False)

    @model_validator(mode="before")
    @classmethod
    def _spell_keys(cls, given: Any) -> Any:
        if not isinstance(given, Mapping):
            return given
        known, spelt = _keys(cls), {}
        for word, value in given.items():
            key = known.get(word) or known.get(key_of(word))
            if key is None:
                raise ValueError(f"unknown key {quoted(word)}.{did_you_mean(key_of(word), known.values())}")
            if key in spelt:
                raise ValueError(f"{key!r} is given twice. Remove one.")
            if value is not None:
                spelt[key] = cls._as_given(key, value)
        return spelt

    @classmethod
    def _as_given(cls, key: str, value: Any) -> Any:
        return value

    @classmethod
    def added_keys(cls) -> Mapping[str, FieldInfo]:
        """Those that it takes besides its fields: see `buckler.creatures.overrules`."""
        return {}

    @classmethod
    def all_fields(cls) -> dict[str, FieldInfo]:
        return {**cls.model_fields, **cls.added_keys()}

    @classmethod
    def model_rebuild(cls, **how: Any) -> bool | None:
        """Pydantic calls this at first use. It would describe an unbuilt record afresh for each that holds one."""
        if not cls.__pydantic_complete__:
            for inner in _records_in(field.annotation for field in cls.model_fields.values()):
                if inner is not cls:
                    inner.model_rebuild()
        return super().model_rebuild(**how)

    @classmethod
    def read(cls, given: Any, where: str = "") -> Self:
        """Validate, or raise a `BucklerError` that names `where` and the field."""
        return checked(lambda: cls.model_validate(given), where)

    def written(self) -> dict[str, Any]:
        """The record as a file would hold it, with defaults left out."""
        return self.model_dump(mode="json", by_alias=True, exclude_defaults=True)


def checked(validate: Callable[[], T], where: str, skip: int = 0) -> T:
    """`skip` leaves out the first steps of the path to a field, such as a tag that nobody typed."""
    try:
        return validate()
    except ValidationError as error:
        first, *others = error.errors(include_url=False)
        more = f" ({len(others)} more after this one.)" if others else ""
        message = ": ".join(filter(None, [where, _path(first["loc"][skip:]), _complaint(first)]))
        raise BucklerError(one_line(message) + more) from None


def _path(location: Iterable[int | str]) -> str:
    """Without the steps that name a type or a validator."""
    steps = [
        step for step in location if isinstance(step, int) or not re.search(r"[\[\]]|^(int|str|float|bool)$", step)
    ]
    return "".join(
        f" {step + 1}" if isinstance(step, int) else f", {step[:60]}" for step in steps if step != ""
    ).lstrip(", ")


# By how the name of pydantic's error starts. Its own messages are for programmers, so none is ever shown.
_COMPLAINTS = {
    ("missing", "union_tag_not_found"): "this is required. Add it.",
    ("value_error", "assertion_error"): "{error}",
    ("greater_than_equal",): "should be at least {ge}, not {given}.",
    ("less_than_equal",): "should be at most {le}, not {given}.",
    ("greater_than",): "should be over {gt}, not {given}.",
    ("less_than",): "should be under {lt}, not {given}.",
    ("too_long", "string_too_long"): "{excess}: the limit is {max_length}{unit}.",
    ("too_short", "string_too_short"): "{lack}.",
    ("int_",): "should be a whole number, not {given}.",
    ("float_", "finite_number"): "should be a number, not {given}.",
    ("bool_",): "should be true or false, not {given}.",
    ("string_",): "should be text, not {given}.",
    ("tuple_", "list_", "set_", "frozen_set_"): "should be a list, not {given}.",
    ("model_", "dict_", "mapping_", "dataclass_"): "should be a table of keys and values, not {given}.",
    ("literal_error", "enum"): "should be {expected}, not {given}.",
    ("extra_forbidden",): "this key is not known. Remove it.",
    ("",): "{given} does not fit here.",
}


def _complaint(error: Mapping[str, Any]) -> str:
    wording = next(text for starts, text in _COMPLAINTS.items() if error["type"].startswith(starts))
    facts, given = error.get("ctx", {}), error["input"]
    is_text, least = isinstance(given, str), facts.get("min_length", 1)
    return wording.format(
        **{key: f"{value:,.10g}" if isinstance(value, int | float) else value for key, value in facts.items()},
        given=str(given).lower() if isinstance(given, bool) else quoted(given),
        excess="this is too long" if is_text else "there are too many",
        unit=" characters" * is_text,
        lack="this cannot be empty" if least == 1 else f"this needs at least {least:,}{' characters' * is_text}",
    )
