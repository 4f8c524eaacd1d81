"""Results go to standard output; progress, notes and errors to standard error.

Text from users, files and models is printed as text: it is never read as markup, and control
characters, which could drive the terminal, are replaced.
"""

import json
import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from alphasieve.tools.progress import Progress

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def plain(text: object) -> str:
    return _CONTROL.sub("\N{REPLACEMENT CHARACTER}", str(text))


def say(text: str) -> None:
    sys.stdout.write(plain(text) + "\n")


def note(text: str) -> None:
    sys.stderr.write(plain(text) + "\n")


def print_json(value: Any) -> None:
    """Print records, or lists and dicts that may hold them."""
    text = json.dumps(value, allow_nan=False, default=lambda r: r.model_dump(mode="json"))
    sys.stdout.write(text + "\n")


def print_table(columns: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for column in columns:
        table.add_column(Text(plain(column)), overflow="fold")
    for row in rows:
        table.add_row(*(Text(plain(cell)) for cell in row))
    # Piped output is for programs and pagers, so its rows are not wrapped.
    Console(width=None if sys.stdout.isatty() else 1_000).print(table)


@contextmanager
def progress_bar(label: str) -> Iterator[Progress]:
    """A bar on standard error that shows only on a terminal and leaves nothing behind."""
    from rich import progress
    from rich.console import Console
    from rich.markup import escape

    with progress.Progress(
        console=Console(stderr=True), transient=True, disable=not sys.stderr.isatty()
    ) as bar:
        task = bar.add_task(escape(plain(label)), total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)
