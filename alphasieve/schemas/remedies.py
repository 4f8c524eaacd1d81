"""What the user can do about a fault, as data. Each way in words it for its own user."""

from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True)
class Option:
    """An option by its Python name, such as `fee_bps`, and perhaps a value for it."""

    name: str
    value: str | None = None


@dataclass(frozen=True)
class Command:
    """A command line without the program's name, such as `data add PATH --name NAME`."""

    line: str


Wording = Callable[[Option | Command], str]
"""How one way in names an option or a command."""


@dataclass(frozen=True, init=False)
class Remedy:
    """A sentence or two, in which options and commands are not yet words."""

    parts: tuple[str | Option | Command, ...]

    def __init__(self, *parts: str | Option | Command) -> None:
        object.__setattr__(self, "parts", parts)

    def worded(self, wording: Wording) -> str:
        return "".join(part if isinstance(part, str) else wording(part) for part in self.parts)


def for_terminal(part: Option | Command) -> str:
    """Also the wording of stored messages, since commands are what shows them."""
    if isinstance(part, Command):
        return f"`alphasieve {part.line}`"
    flag = f"--{part.name.replace('_', '-')}"
    return f"{flag} {part.value}" if part.value else flag


def for_python(part: Option | Command) -> str:
    if isinstance(part, Command):
        return f"the command {for_terminal(part)}"
    return f"`{part.name}={part.value!r}`" if part.value else f"`{part.name}=`"


def for_chat(part: Option | Command) -> str:
    """A chat sets options through a request in JSON."""
    if isinstance(part, Command):
        return f"the terminal command {for_terminal(part)}"
    value = f': "{part.value}"' if part.value else ""
    return f'`"{part.name}"{value}` in a JSON request'
