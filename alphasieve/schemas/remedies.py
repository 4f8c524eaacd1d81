"""What the user can do about a fault, as data. Each way in words it for its own user."""

import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Self, TypeAlias


@dataclass(frozen=True)
class Option:
    """An option by its Python name, such as `fee_bps`, and perhaps a value for it."""

    name: str
    value: str | Mapping[str, str | int] | None = None


@dataclass(frozen=True)
class ReadingOption(Option):
    """An option that says how to read a file. Other commands and functions do not take it."""


@dataclass(frozen=True)
class Command:
    """A command line without the program's name, such as `data add PATH --name NAME`."""

    line: str


SYMBOL, TIMEZONE, AVAILABLE_AT, DATE_ORDER, COLUMNS, DECIMAL = map(
    ReadingOption, ("symbol", "timezone", "available_at", "date_order", "columns", "decimal")
)

Wording = Callable[[Option | Command], str]
"""How one way in names an option or a command."""

Part: TypeAlias = "str | Option | Command | Remedy"


@dataclass(frozen=True, init=False)
class Remedy:
    """A sentence or two, in which options and commands are not yet words."""

    parts: tuple[Part, ...]

    def __init__(self, *parts: Part) -> None:
        object.__setattr__(self, "parts", parts)

    def worded(self, wording: Wording) -> str:
        return "".join(worded(part, wording) for part in self.parts)


class Notice(str):
    """A warning that names options or commands, and can be worded again for another way in.

    It is a string, so it goes wherever warnings go. Once stored or joined to other text, it keeps
    the terminal's wording.
    """

    remedy: Remedy

    def __new__(cls, *parts: Part) -> Self:
        remedy = Remedy(*parts)
        notice = super().__new__(cls, remedy.worded(for_terminal))
        notice.remedy = remedy
        return notice


def columns_as(**places: str | int) -> ReadingOption:
    """The option `columns` with an example: a header or a position for each name."""
    return ReadingOption("columns", places)


def worded(part: Part, wording: Wording) -> str:
    """A warning or a part of a remedy, in the words of one way in."""
    if isinstance(part, Notice):
        return part.remedy.worded(wording)
    if isinstance(part, Remedy):
        return part.worded(wording)
    return part if isinstance(part, str) else wording(part)


def for_terminal(part: Option | Command) -> str:
    """Also the wording of stored messages, since commands are what shows them."""
    if isinstance(part, Command):
        return f"`alphasieve {part.line}`"
    value = part.value
    if isinstance(value, Mapping):
        value = ",".join(f"{key}={item}" for key, item in value.items())
    name = "cost" if part.name == "costs" else part.name  # the flag gives one at a time
    flag = f"--{name.replace('_', '-')}{f' {value}' if value else ''}"
    is_reading = isinstance(part, ReadingOption)
    return f"{flag} (an option of `alphasieve data add`)" if is_reading else flag


def for_python(part: Option | Command) -> str:
    if isinstance(part, Command):
        return f"the command {for_terminal(part)}"
    keyword = f"`{part.name}={part.value!r}`" if part.value else f"`{part.name}=`"
    return f"{keyword} (an option of `load_data`)" if isinstance(part, ReadingOption) else keyword


def for_chat(part: Option | Command) -> str:
    """A chat sets options through a request in JSON, but cannot say how a file is read."""
    if isinstance(part, Command):
        return f"the terminal command {for_terminal(part)}"
    if isinstance(part, ReadingOption):
        return for_terminal(part)
    value = f": {json.dumps(part.value, ensure_ascii=False)}" if part.value else ""
    return f'`"{part.name}"{value}` in a JSON request'
