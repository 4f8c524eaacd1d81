"""CSV and other delimited text. The first lines show the layout, and pyarrow reads the rest."""

import csv
import mmap
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.csv

from alphasieve.schemas.errors import DataError
from alphasieve.schemas.remedies import ReadingOption
from alphasieve.tools.data.reading.dates import looks_like_time
from alphasieve.tools.data.reading.headers import columns_by_role
from alphasieve.tools.data.reading.layouts import Layout, Rows, find_layout, french_layout
from alphasieve.tools.data.reading.numerals import BLANKS, evident_mark, is_blank, is_number
from alphasieve.tools.data.reading.raw_table import NoTableError, RawTable, chosen_columns, tidy
from alphasieve.tools.data.reading.table import DecimalMark, ReadOptions
from alphasieve.tools.progress import Progress

Content = bytes | mmap.mmap
_FRENCH = re.compile(rb"CRSP database|Kenneth R\. French")
_FRENCH_TABLE = re.compile(rb"(?m)(?:^ *\d{6,8} *,.*\n?)+")
_SEPARATORS = "\t;|, "  # on a tie the earlier wins, since commas and spaces also occur in values
_HEAD_BYTES = 1 << 20
_HEAD_LINES = 120
_MISFIT_CHARACTERS = 10_000
_SLICE_BYTES = 32 << 20
_TEXT_ROLES = (
    "symbol", "clock", "period_end", "period", "year", "quarter", "month", "available", "sector",
    "industry",
)  # fmt: skip
_NULLS = [case(blank) for blank in BLANKS for case in (str.lower, str.upper, str.title)]
_ISO = r"\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d(?::\d\d(?:\.\d{1,9})?)?)?"
_TIME_TYPES = {
    _ISO: pa.timestamp("ns"),
    _ISO + r"(?:Z|\+00:?00)": pa.timestamp("ns", "UTC"),
    r"\d{9,19}": pa.int64(),
}


def read_delimited(
    source: str,
    name: str,
    content: Content,
    options: ReadOptions,
    progress: Progress,
    find: Callable[[str, Rows, ReadOptions], Layout] = find_layout,
) -> Iterator[RawTable]:
    """The table in UTF-8 text, or one for each symbol if they stand side by side."""
    if french := _FRENCH.search(content[:2_000]) and _FRENCH_TABLE.search(content):
        # Further tables repeat the first by year, or with other weights.
        content, find = content[: french.end()], french_layout
    lines = content[:_HEAD_BYTES].splitlines(keepends=True)
    lines = lines[: min(_HEAD_LINES, len(lines) - (len(content) > _HEAD_BYTES))]
    separator, rows, ends = _split_lines(source, lines)
    layout = find(source, rows, options)
    skipped = ends[layout.start - 1] if layout.start else 0
    offset = sum(map(len, lines[:skipped]))
    sample = [row for row in rows[layout.start :] if len(row) == len(layout.headers)]
    if not any(map(any, rows[layout.start :])):
        raise NoTableError(f"{source} has a header and no rows. Export it again.")
    mark = options.decimal or evident_mark(cell for row in sample for cell in row)
    raw = RawTable(
        source, name, layout.headers, [], np.arange(0), options, "line",
        symbol=layout.symbol, decimal=mark, headerless=layout.headerless, is_french=bool(french),
    )  # fmt: skip
    dotted = (cell for row in sample for cell in row if "." in cell and is_number(cell))
    if mark is None and separator == ";" and (cell := next(dotted, None)):
        raw.warn(
            f"the point in {cell} was read as decimal. If it marks thousands, give ",
            ReadingOption("decimal", ","),
            ".",
        )
    if layout.headerless:
        titles = rows[: layout.start]
        raw.note_skipped([(ends[at], row[0]) for at, row in enumerate(titles) if any(row)])
    types = _column_types(raw, layout, sample, mark or ".")
    try:
        cells = _read_typed(content, offset, separator, types, mark or ".", progress)
        raw = replace(raw, columns=cells.columns, lines=np.arange(len(cells)) + skipped + 1)
    except pa.ArrowInvalid:  # some line is unlike the first ones: look at every cell as text
        raw = _read_text(raw, pa.py_buffer(content)[offset:], separator, skipped)
    yield from raw.per_symbol(layout.owners) if layout.owners else [raw]


def _split_lines(source: str, lines: Sequence[bytes]) -> tuple[str, Rows, list[int]]:
    """Split lines by the separator that gives most of them the same number of cells.

    Returns the separator, the rows, and the line on which each row ends.
    """
    texts = [line.decode(errors="replace").lstrip("\ufeff") for line in lines]

    def split(separator: str) -> list[tuple[list[str], int]]:
        reader = csv.reader(texts, delimiter=separator)
        return [(row, reader.line_num) for row in reader]

    def agreement(separator: str) -> float:
        widths = Counter(len(row) for row, _ in split(separator) if len(row) > 1)
        return max(widths.values(), default=0) / (_HEAD_LINES if separator == " " else 1)

    try:
        separator = max(_SEPARATORS, key=agreement)
    except csv.Error as error:
        raise NoTableError(f"{source} is not a table ({error}). Check its quotes.") from error
    rows = split(separator)
    return separator, [list(map(tidy, row)) for row, _ in rows], [end for _, end in rows]


def _column_types(
    raw: RawTable, layout: Layout, sample: Rows, mark: DecimalMark
) -> list[pa.DataType]:
    """Let pyarrow convert the columns whose first cells are plain, since it is far quicker."""
    chosen = chosen_columns(raw.source, layout.headers, raw.options)
    claims = columns_by_role(layout.headers) | {role: [column] for role, column in chosen.items()}
    times = {0, *claims.get("time", ()), *claims.get("clock", ())}
    texts = {column for role in _TEXT_ROLES for column in claims.get(role, ())}
    number = {rf"-?\d+(?:\{mark}\d+)?(?:[eE][-+]?\d+)?": pa.float64()}
    types = []
    for column in range(len(layout.headers)):
        cells = [row[column] for row in sample if not is_blank(row[column])]
        forms = _TIME_TYPES if column in times else {} if column in texts else number
        is_symbol = column in claims.get("symbol", ())
        fits = (kind for form, kind in forms.items() if all(map(re.compile(form).fullmatch, cells)))
        text = pa.dictionary(pa.int32(), pa.string()) if is_symbol else pa.string()
        types.append(next(fits, text) if (cells or layout.starts_late) and not is_symbol else text)
    return types


def _read_typed(
    content: Content,
    offset: int,
    separator: str,
    types: Sequence[pa.DataType],
    mark: DecimalMark,
    progress: Progress,
) -> pa.Table:
    names = [str(column) for column in range(len(types))]
    convert = pa.csv.ConvertOptions(
        column_types=dict(zip(names, types, strict=True)), null_values=_NULLS, decimal_point=mark
    )
    read = pa.csv.ReadOptions(column_names=names)
    parse = pa.csv.ParseOptions(delimiter=separator, ignore_empty_lines=False)
    slices = []
    while offset < len(content):
        end = content.find(b"\n", offset + _SLICE_BYTES) + 1 or len(content)
        piece = pa.BufferReader(pa.py_buffer(content)[offset:end])
        slices.append(pa.csv.read_csv(piece, read, parse, convert))
        offset = end
        progress(end, len(content))
    return pa.concat_tables(slices)


def _read_text(raw: RawTable, body: pa.Buffer, separator: str, skipped: int) -> RawTable:
    """Fill a table with every cell as text. `skipped` lines come before the body."""
    misfits: list[tuple[int, str]] = []

    def set_aside(row: pa.csv.InvalidRow) -> str:
        misfits.append((skipped + row.number, row.text))
        return "skip"

    names = [str(column) for column in range(len(raw.headers))]
    try:
        str(body, "utf-8")  # pyarrow would report bad bytes from inside the handler
        cells = pa.csv.read_csv(
            pa.BufferReader(body),
            pa.csv.ReadOptions(column_names=names, use_threads=False),  # or rows have no number
            pa.csv.ParseOptions(
                delimiter=separator,
                ignore_empty_lines=False,
                newlines_in_values=True,
                invalid_row_handler=set_aside,
            ),
            pa.csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string())),
        )
    except (pa.ArrowInvalid, UnicodeError) as error:
        raise DataError(
            f"{raw.source} cannot be read ({error}). Check its quotes, and save it as UTF-8."
        ) from error
    for line, text in misfits:
        lead = text[:_MISFIT_CHARACTERS].replace("\r", "\n").partition("\n")[0]
        parts = [tidy(part) for part in next(csv.reader([lead], delimiter=separator), [])]
        is_data = any(map(is_number, parts[1:])) or any(map(looks_like_time, parts[:2]))
        if is_data or "\n" in text.strip() or len(list(filter(None, parts))) > len(names):
            raise DataError(
                f"{raw.source}, line {line}: {text[:80]!r} does not have the {len(names)} cells "
                "of the other lines. Complete it, or quote values that contain the separator."
            )
    raw.note_skipped([(line, text) for line, text in misfits if tidy(text).strip(separator)])
    lines = np.arange(len(cells) + len(misfits)) + skipped + 1
    kept = lines[~np.isin(lines, [line for line, _ in misfits])]
    return replace(raw, columns=cells.columns, lines=kept)
