"""What may change in a record, declared once, on its fields.

A field of a frozen dataclass is constant. Any other is state, unless its annotation says otherwise. From that come
what the table stores, the solver's states, and what the simulator resets between runs.
"""

from collections.abc import Iterable, Iterator
from dataclasses import fields, is_dataclass
from enum import Enum
from functools import cache, wraps
from typing import TYPE_CHECKING, Annotated, Any, NamedTuple, TypeVar, get_args, get_origin, get_type_hints

from buckler.errors import BucklerError

T = TypeVar("T")


class Kind(Enum):
    STATE = "state"
    CONSTANT = "constant"
    DERIVED = "worked out from other fields"  # so the table does not store it
    SCRATCH = "working space"  # no rule's result depends on what an earlier step left in it


Constant = Annotated[T, Kind.CONSTANT]
Derived = Annotated[T, Kind.DERIVED]
Scratch = Annotated[T, Kind.SCRATCH]


class Room(list[T]):
    """A list that rules may `append` to, `pop` and `clear`. Its room is set aside first, as they allocate nothing."""

    def __init__(self, room: int = 0, items: Iterable[T] = ()) -> None:
        super().__init__(items)
        self.room = room

    def append(self, item: T) -> None:
        if len(self) >= self.room:
            raise BucklerError(f"A rule adds to a list that has room for only {self.room}. Give it more.")
        super().append(item)

    def append_if(self, item: T, wanted: bool) -> None:
        """Compiled, it has no branch for a processor to guess wrong."""
        if wanted:
            self.append(item)


class Declared(NamedTuple):
    type: Any
    kind: Kind

    @property
    def changes(self) -> bool:
        return self.kind in (Kind.STATE, Kind.DERIVED)


def is_row(hint: Any) -> bool:
    return get_origin(hint) in (list, tuple, Room)


def is_laid_out(hint: Any) -> bool:
    """Whether compiled rules can see it. Names and the like stay in Python."""
    if is_row(hint):
        return is_laid_out(get_args(hint)[0])
    return hint in (int, bool, float, Any) or is_dataclass(hint)


def is_frozen(record: Any) -> bool:
    return bool(record.__dataclass_params__.frozen)


@cache
def declared(record: type) -> dict[str, Declared]:
    """Its fields in order. From here on, setting one of its constants again is an error."""
    hints = get_type_hints(record, localns={"Driver": object, "Hooks": object}, include_extras=True)
    usual = Kind.CONSTANT if is_frozen(record) else Kind.STATE
    found = {}
    for field in fields(record):
        hint, *notes = get_args(hint) if get_origin(hint := hints[field.name]) is Annotated else (hint,)
        found[field.name] = each = Declared(hint, next((note for note in notes if isinstance(note, Kind)), usual))
        where = f"{record.__name__}.{field.name}"
        if each.changes and (hint is float or not is_laid_out(hint)):
            raise BucklerError(f"{where} could change, so it must hold whole numbers. Or write Constant[...].")
        if each.kind is Kind.CONSTANT and get_origin(hint) in (list, Room):
            raise BucklerError(f"{where} is constant, so nothing would notice a change to its list. Write tuple.")
    constants = {name for name, each in found.items() if each.kind is Kind.CONSTANT}
    if constants and not is_frozen(record):
        _guard(record, constants)
    return found


set_class = object.__dict__["__class__"].__set__


@cache
def _unguarded(record: type) -> type:
    """One like it in which any field may be set. Filling a record past its guard takes several times as long."""
    plain = {"__slots__": (), "__setattr__": object.__setattr__, "__delattr__": object.__delattr__}
    return type(record.__name__, (record,), plain)


def _guard(kind: Any, constants: set[str]) -> None:
    @wraps(fill := kind.__init__)
    def filled(record: Any, /, *values: Any, **named: Any) -> None:
        set_class(record, _unguarded(own := record.__class__))
        fill(record, *values, **named)
        set_class(record, own)

    def guarded(record: Any, name: str, value: Any) -> None:
        if name in constants and (name in vars(record) if hasattr(record, "__dict__") else hasattr(record, name)):
            raise BucklerError(f"A rule sets {type(record).__name__}.{name}, which is constant.")
        object.__setattr__(record, name, value)

    kind.__init__, kind.__setattr__ = filled, guarded


if TYPE_CHECKING:  # which then checks the changes against the fields
    from dataclasses import replace as altered

    __all__ = ["altered"]
else:

    def altered(record, /, **changes):
        """A quicker `dataclasses.replace`, for a record with slots and no `__post_init__`."""
        kind = record.__class__
        made = object.__new__(_unguarded(kind))
        for name in kind.__dataclass_fields__:
            setattr(made, name, getattr(record, name))
        for name, value in changes.items():
            setattr(made, name, value)
        made.__class__ = kind
        return made


@cache
def words_of(record: type) -> dict[str, Any]:
    """The fields that compiled rules can see, in order, with their types."""
    return {name: each.type for name, each in declared(record).items() if is_laid_out(each.type)}


@cache
def _word_names(record: type) -> tuple[str, ...]:
    return tuple(words_of(record))


def word_number(record: type, name: str) -> int:
    return _word_names(record).index(name)


def read_word(record: Any, number: int) -> int:
    """A field by its `word_number`, which is how formulas reach any of them."""
    return int(getattr(record, _word_names(record.__class__)[number]))


def write_word(record: Any, number: int, value: int) -> None:
    setattr(record, _word_names(record.__class__)[number], value)


def may_hold_state(hint: Any) -> bool:
    if is_row(hint):
        return get_origin(hint) is not tuple or may_hold_state(get_args(hint)[0])
    return hint is Any or (is_dataclass(hint) and not is_frozen(hint))


@cache
def _leads_on(record: type) -> tuple[str, ...]:
    """The fields that may lead to more state."""
    kept = ((name, each) for name, each in declared(record).items() if each.kind is not Kind.SCRATCH)
    return tuple(name for name, each in kept if may_hold_state(each.type))


@cache
def _has_state(record: type) -> bool:
    return any(each.changes for each in declared(record).values())


def holders_of_state(root: Any) -> Iterator[Any]:
    """Every record and list that rules may change, from this record on."""
    seen, waiting = {id(root)}, [root]
    while waiting:
        holder = waiting.pop()
        if isinstance(holder, list | tuple):
            inner: Iterable[Any] = holder
        else:
            inner = [getattr(holder, name, 0) for name in _leads_on(holder.__class__)]
        if isinstance(holder, list) or (not isinstance(holder, tuple) and _has_state(holder.__class__)):
            yield holder
        for each in inner:
            if not isinstance(each, int) and id(each) not in seen:
                seen.add(id(each))
                if isinstance(each, list | tuple) or not is_frozen(each):
                    waiting.append(each)
