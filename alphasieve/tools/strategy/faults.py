"""A fault in a strategy, with the keys that lead to it. A document turns those into a line."""

import reprlib
from dataclasses import dataclass
from typing import Any

KeyPath = tuple[str | int, ...]

_SHORT = reprlib.Repr()
_SHORT.maxstring = 60
_SHORT.maxlevel = 2


@dataclass(frozen=True)
class Fault:
    kind: str
    message: str
    path: KeyPath = ()
    span: tuple[int, int] | None = None
    """Characters of the text under `path`."""
    name: str | None = None
    suggestions: tuple[str, ...] = ()
    on_key: bool = False
    """The key is at fault, not its value."""
    offset: int | None = None
    """The place in the file, when no key leads to it."""


def dotted(path: KeyPath) -> str:
    return "".join(f"[{key}]" if isinstance(key, int) else f".{key}" for key in path).lstrip(".")


def shown(value: Any) -> str:
    """A value for a message, cut short if it is long."""
    return "empty" if value is None else _SHORT.repr(value)
