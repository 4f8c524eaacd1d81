"""Giving each warning about some data in full once, and after that in one line with the others."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path

from alphasieve.schemas.keys import digest
from alphasieve.schemas.remedies import Command, Notice
from alphasieve.tools.text import counted

_HEADING = re.compile(r"([A-Z][a-z]+(?: [A-Za-z]+){0,2}): ")


def warning_lines(data: str, warnings: Sequence[str], home: Path) -> list[str]:
    """The lines to show about a dataset or path. A warning whose words have changed is new."""
    old = [warning for warning in warnings if _marker(data, warning, home).exists()]
    lines = [f"Warning: {warning}" for warning in warnings if warning not in old]
    mark_given(data, warnings, home)
    if old:
        topics = dict.fromkeys(_topic(warning) for warning in old)
        show = "data show" if data == "DataFrame" else f"data show {data}"
        lines.append(
            Notice(
                f"Warning: {counted(len(old), 'earlier warning')} about this data "
                f"({', '.join(topics)}). See ",
                Command(show),
                ".",
            )
        )
    return lines


def mark_given(data: str, warnings: Iterable[str], home: Path) -> None:
    # In a home that cannot be written, every warning is given in full each time.
    with suppress(OSError):
        for marker in (_marker(data, warning, home) for warning in warnings):
            marker.parent.mkdir(parents=True, exist_ok=True)
            marker.touch()


def _marker(data: str, warning: str, home: Path) -> Path:
    # Research names a file by its whole path, and a backtest as it was typed.
    return home / "cache" / "warnings" / digest(Path(data).name, str(warning))


def _topic(warning: str) -> str:
    if heading := _HEADING.match(warning):
        return heading[1][0].lower() + heading[1][1:]
    return (
        "rows left out" if re.search(r"\b(rows?|bars) .*left out", warning) else "how it was read"
    )
