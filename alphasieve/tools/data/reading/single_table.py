"""Opening a file or a pandas object that holds one table, such as returns or holdings."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

from alphasieve.schemas.errors import DataError
from alphasieve.schemas.remedies import Notice, Option, Part, ReadingOption, Remedy
from alphasieve.tools.data.reading.containers import (
    MAX_BYTES,
    TextReader,
    Unpacker,
    from_arrow,
    too_large,
)
from alphasieve.tools.data.reading.raw_table import NoTableError, RawTable
from alphasieve.tools.data.reading.reader import arrow_column
from alphasieve.tools.data.reading.table import ReadOptions
from alphasieve.tools.progress import unwatched

if TYPE_CHECKING:
    import pandas as pd

TableSource: TypeAlias = "str | Path | pd.DataFrame | pd.Series[Any]"


def open_table(source: TableSource, options: ReadOptions, read: TextReader) -> RawTable:
    """The cells of a pandas object, or of the first sheet or packed file that holds a table."""
    if not isinstance(source, str | Path):
        return frame_table(source, f"the {type(source).__name__}", options)
    path = Path(source).expanduser()
    if path.suffix.lower() in (".pkl", ".pickle"):
        raise DataError(
            f"{path.name} is a pickle, which can run code when it is opened. Save it as CSV."
        )
    try:
        if path.stat().st_size > MAX_BYTES:
            raise too_large(path.name, path.stat().st_size, MAX_BYTES)
        content = path.read_bytes()
    except OSError as error:
        raise DataError(f"{source} cannot be read: {error.strerror}. Check the path.") from error
    tables: list[RawTable] = []
    failures = []
    for part in Unpacker(options, unwatched, read).parts(path.name, content):
        try:
            tables += part()
        except NoTableError as error:
            failures.append(error)
    if not tables:
        raise failures[0] if failures else NoTableError(f"{path.name} is empty.")
    if len(tables) > 1:
        tables[0].warn(f"only this was read, of the {len(tables)} tables in the file.")
    return tables[0]


def frame_table(frame: Any, source: str, options: ReadOptions) -> RawTable:
    """The levels of the index come first, unless they only count the rows."""
    if not hasattr(frame, "iloc"):
        raise DataError(f"Give a path, a pandas Series or a DataFrame, and not {source}.")
    if frame.ndim == 1 and frame.index.inferred_type == "string":
        frame = frame.get("_equity_curve", frame)  # as in what backtesting.py's `run` returns
    frame = frame.to_frame() if frame.ndim == 1 else frame
    index = [frame.index.get_level_values(at) for at in range(frame.index.nlevels)]
    index = [level for level in index if level.name or not level.equals(_counting(level))]
    levels = [
        [str(name or ""), *map(str, frame.columns.get_level_values(at))]
        for at, name in enumerate(frame.columns.names)
    ]
    headers = [str(level.name or "") for level in index] + joined_headers(levels)
    columns = [arrow_column(each) for each in (*index, *(column for _, column in frame.items()))]
    return from_arrow(source, "series", headers, columns, options)


def _counting(level: Any) -> Any:
    import pandas as pd

    return pd.RangeIndex(len(level))


def joined_headers(levels: Sequence[Sequence[str]]) -> list[str]:
    """One header a column, such as `fast=5, slow=20`. Each level starts with its own name."""
    if len(levels) == 1:
        return list(levels[0][1:])
    named = [
        [f"{name}={cell}" if name and cell else cell for cell in cells] for name, *cells in levels
    ]
    return [", ".join(filter(None, cells)) for cells in zip(*named, strict=True)]


@contextmanager
def own_reading_options() -> Iterator[None]:
    """For a command that takes the options for reading itself: its errors name them as its own."""
    try:
        yield
    except DataError as error:
        raise type(error)(error.cause, error.remedy and Remedy(_own(error.remedy))) from error


def own_warnings(raw: RawTable) -> tuple[str, ...]:
    return tuple(Notice(_own(warning)) for warning in raw.warnings)


def _own(part: Part) -> Part:
    part = part.remedy if isinstance(part, Notice) else part
    if isinstance(part, Remedy):
        return Remedy(*map(_own, part.parts))
    return Option(part.name, part.value) if isinstance(part, ReadingOption) else part
