"""Finding a table of series in text: pandas' levels of headers, and its JSON."""

import io
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import accumulate, pairwise

from alphasieve.schemas.errors import DataError
from alphasieve.tools.data.reading.delimited import Content, read_delimited
from alphasieve.tools.data.reading.headers import folded
from alphasieve.tools.data.reading.layouts import Layout, Rows
from alphasieve.tools.data.reading.numerals import is_number
from alphasieve.tools.data.reading.raw_table import NoTableError, RawTable
from alphasieve.tools.data.reading.series_times import TIME_HEADERS, WHAT_TO_SAVE, is_time
from alphasieve.tools.data.reading.single_table import frame_table, joined_headers
from alphasieve.tools.data.reading.table import ReadOptions
from alphasieve.tools.progress import Progress


def read_series_text(
    source: str, name: str, content: Content, options: ReadOptions, progress: Progress
) -> Iterator[RawTable]:
    if re.match(rb'\s*(\[\s*)?\{\s*"', content[:100]):
        yield replace(_from_json(source, bytes(content), options), name=name.removesuffix(".json"))
    else:
        yield from read_delimited(source, name, content, options, progress, _find_layout)


def _from_json(source: str, content: bytes, options: ReadOptions) -> RawTable:
    import pandas as pd

    text = io.StringIO(content.decode())
    is_split = bool(re.match(rb'\s*\{\s*"columns"', content))
    is_frame = is_split or content.count(b"{") > 1
    try:
        frame = (
            pd.read_json(text, orient="split" if is_split else None)
            if is_frame
            else pd.read_json(text, typ="series")
        )
    except ValueError as error:
        raise DataError(
            f"{source} is not a table as pandas writes one in JSON ({error}). Save it as CSV."
        ) from error
    return frame_table(frame, source, options)


def _find_layout(source: str, rows: Rows, options: ReadOptions) -> Layout:
    """The data starts at the first of two successive rows with a time in the same place."""
    filled = [at for at, row in enumerate(rows) if any(row)]
    if not filled:
        raise NoTableError(f"{source} is empty.")
    pairs = pairwise([*filled, filled[-1]] if len(filled) == 2 else filled)
    start = next((at for at, below in pairs if _are_dated(rows[at], rows[below])), None)
    if start is None:
        raise NoTableError(f"{source} has no column of dates beside figures. {WHAT_TO_SAVE}")
    width = len(rows[start])
    above = [rows[at] for at in filled if at < start]
    headers = _headers(above, width)
    return Layout(headers or [""] * width, start, headerless=not headers, starts_late=True)


def _are_dated(row: Sequence[str], below: Sequence[str]) -> bool:
    places = {0, 1, 2, len(row) - 1} & set(range(min(len(row), len(below))))
    return len(row) > 1 and any(
        is_time(row[at]) and is_time(below[at]) and (at == 0 or not is_number(row[at]))
        for at in places
    )


def _headers(above: Rows, width: int) -> list[str]:
    """pandas writes a row for each level of the columns, and then one for the name of the index."""
    # R leaves the labels of the rows without a header.
    rows = [["", *row] if len(row) == width - 1 > 1 else list(row) for row in above]
    rows = [row[:width] for row in rows if len(row) >= width and not any(row[width:])]
    index_name = rows.pop()[0] if len(rows) > 1 and not any(rows[-1][1:]) else None
    if not rows or not any(rows[-1][1:]):
        return []
    if index_name is None and len(rows) > 1 and _is_header(rows[-2]) and not _is_header(rows[-1]):
        rows.pop()  # a row of units
    levels = [rows.pop()]
    has_levels = index_name is not None or folded(levels[0][0]) not in {"", *TIME_HEADERS}
    while rows and rows[-1][1] and (has_levels or _repeat(joined_headers(levels))):
        # In a workbook, a cell of an upper level is merged with those that repeat it.
        levels.insert(0, list(accumulate(rows.pop(), _unless_blank)))
    first = levels[0][0] if len(levels) == 1 else ""
    return [index_name or first, *joined_headers(levels)]


def _is_header(row: Sequence[str]) -> bool:
    return folded(row[0]) in TIME_HEADERS and all(row[1:]) and not any(map(is_time, row[1:]))


def _unless_blank(left: str, cell: str) -> str:
    return cell or left


def _repeat(headers: Sequence[str]) -> bool:
    named = list(filter(None, headers))
    return len(set(named)) < len(named)
