"""Options that several commands take together, declared once as the fields of a dataclass."""

from collections.abc import Callable
from dataclasses import is_dataclass
from functools import wraps
from inspect import Signature, signature
from typing import Any


def with_groups(command: Callable[..., None]) -> Callable[..., None]:
    """Show Typer the fields of each dataclass parameter in its place, and hand the command the dataclass."""
    own = signature(command).parameters
    groups: dict[str, Any] = {name: p.annotation for name, p in own.items() if is_dataclass(p.annotation)}
    fields = {name: signature(group).parameters for name, group in groups.items()}
    spread = [p for name, whole in own.items() for p in fields.get(name, {name: whole}).values()]

    @wraps(command)
    def run(**given: Any) -> None:
        built = {name: group(**{key: given.pop(key) for key in fields[name]}) for name, group in groups.items()}
        command(**given, **built)

    run.__dict__["__signature__"] = Signature([p.replace(kind=p.KEYWORD_ONLY) for p in spread])
    run.__annotations__ = {p.name: p.annotation for p in spread}
    return run
