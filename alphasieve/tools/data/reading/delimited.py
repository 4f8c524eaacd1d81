"""CSV and other delimited text. The first lines show the layout, and pyarrow reads the rest."""

import csv
import mmap
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa
import pyarrow.csv

from alphasieve.schemas.errors import DataError
from alphasieve.schemas.remedies import COLUMNS, ReadingOption, Remedy
from alphasieve.tools.data.bars import PRICES
from alphasieve.tools.data.reading.dates import CLOCK, looks_like_time
from alphasieve.tools.data.reading.headers import ROLES, columns_by_role, folded, is_known
from alphasieve.tools.data.reading.numerals import BLANKS, evident_mark, is_blank, is_number
from alphasieve.tools.data.reading.raw_table import NoTableError, RawTable, chosen_columns, tidy
from alphasieve.tools.data.reading.table import DecimalMark, ReadOptions
from alphasieve.tools.progress import Progress

Rows = Sequence[Sequence[str]]

_TITLE_ROWS = 60
_TWSE_TITLE = re.compile(r"\d+年\d+月\s+(\d\w{3,5})\s")
# What follows the close in a file with no header, by the number of columns that do.
_AFTER_CLOSE = {
    3: ["<TICKVOL>", "<VOL>", "<SPREAD>"],  # MetaTrader 5, after a date and a time of day
    7: ["volume", "close_time", "turnover", "trades", "taker_buy_volume", "taker_buy_turnover", ""],
}
Content = bytes | mmap.mmap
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


@dataclass(frozen=True)
class Layout:
    headers: list[str]
    start: int
    """The first row below the header."""
    symbol: str | None = None
    owners: Sequence[str] = ()
    """The symbol of each column, where symbols stand side by side."""
    headerless: bool = False
    starts_late: bool = False
    """Whether a column that is blank in the first rows can be expected to hold numbers."""


def _find_layout(source: str, rows: Rows, options: ReadOptions) -> Layout:
    top = rows[:_TITLE_ROWS]
    first = next((at for at, row in enumerate(top) if _is_bar(row)), None)
    named = {folded(str(header)) for header in options.columns.values()} - {""}
    scores = [
        sum(is_known(cell) or folded(cell) in named for cell in set(row) if not cell.isdigit())
        for row in top[:first]
    ]
    if max(scores, default=0) >= 2:
        return _headed(source, rows, scores.index(max(scores)))
    if first is not None:
        # Rows with few prices, as on a holiday, may come between the header and the first full row.
        at = next((at for at in reversed(range(first)) if not _starts_with_time(rows[at])), None)
        if at is not None and len(above := rows[at]) == len(rows[first]) and all(above[1:]):
            has_codes = is_known(above[0])  # as in `date,1101,2330`
            if has_codes or not any(map(is_number, above)):
                return _headed(source, rows, at)
        is_counted = _counts_rows([row[0] for row in rows[first : first + 3] if row])
        headers = [""] * is_counted + _customary_headers(rows[first][is_counted:])
        return Layout(headers, first, _titled_symbol(rows[:first]), headerless=True)
    for at, score in enumerate(scores):
        if score and len(rows[at]) == usual_width(rows) and sum(map(bool, rows[at])) > 1:
            return _headed(source, rows, at)
    shown = next((" ".join(row)[:60] for row in rows if any(row)), None)
    if shown is None:
        raise NoTableError(f"{source} is empty.")
    raise NoTableError(
        f"{source} starts with {shown!r} and has no table that can be recognised.",
        Remedy(
            "Give it a header such as time,open,high,low,close,volume, or name its columns with ",
            COLUMNS,
            ".",
        ),
    )


def usual_width(rows: Rows) -> int:
    widths = Counter(len(row) for row in rows if len(row) > 1)
    return max(widths, key=widths.__getitem__, default=1)


def _headed(source: str, rows: Rows, at: int) -> Layout:
    headers = list(rows[at])
    # pandas writes two levels of columns as two rows, in either order, then the index's name.
    for other in (at + 1, at - 1):
        if 0 <= other < len(rows) and _names_owners(rows[other], headers):
            start = max(at, other) + 1
            start += start < len(rows) and not any(rows[start][1:])
            return Layout(headers, start, owners=rows[other])
    below = [row for row in rows[at + 1 :] if any(map(is_number, row))]
    width = max(usual_width(below or [headers]), 2)
    if any(headers[width:]) or (
        width > len(headers) and any(any(row[len(headers) :]) for row in below)
    ):
        raise DataError(
            f"{source}: the header has {len(headers)} cells and the rows below it have {width}. "
            "Name every column, and put quotes around values that contain the separator."
        )
    return Layout((headers + [""] * width)[:width], at + 1, _titled_symbol(rows[:at]))


def _names_owners(row: Sequence[str], headers: Sequence[str]) -> bool:
    """Whether this row puts a symbol under each header, where another might put a unit."""
    if len(row) != len(headers) or looks_like_time(row[0]):
        return False
    pairs = [(folded(header), owner) for header, owner in zip(headers, row, strict=True)]
    owners = set(filter(None, row[1:]))
    closed = {owner for header, owner in pairs if header == "close"}
    is_labelled = folded(row[0]) in ROLES["symbol"] or (
        ("volume", row[-1]) in pairs and not row[0] and bool(folded(row[-1]))
    )
    return closed == owners and len(set(pairs)) == len(pairs) and (is_labelled or len(owners) > 1)


def _starts_with_time(row: Sequence[str]) -> bool:
    return any(map(looks_like_time, row[:1]))


def _is_bar(row: Sequence[str]) -> bool:
    return any(map(looks_like_time, row[:2])) and sum(map(is_number, row[1:])) >= len(PRICES)


def _counts_rows(cells: Sequence[str]) -> bool:
    """Whether these are the labels that pandas or R gives to rows."""
    return cells in (["0", "1", "2"], ["1", "2", "3"])


def _customary_headers(row: Sequence[str]) -> list[str]:
    """The order that platforms use when they write no header. It is checked on the prices."""
    headers = ["date"] if looks_like_time(row[0]) else ["symbol", "date"]
    after = row[len(headers)]
    has_clock = bool(CLOCK.fullmatch(after)) and (":" in after or after.startswith("0"))
    has_clock &= ":" in after or len(after) in (4, 6)
    headers += [*(["time"] if has_clock else []), *PRICES]
    rest = len(row) - len(headers)
    known = _AFTER_CLOSE.get(rest) if has_clock == (rest == 3) else None
    return (headers + (known or ["volume"]) + [""] * rest)[: len(row)]


def _titled_symbol(titles: Rows) -> str | None:
    """The symbol in a title such as `Ticker: AAPL` or `109年07月 1101 台泥 各日成交資訊`."""
    for row in titles:
        line = ":".join(filter(None, row))
        if title := _TWSE_TITLE.match(line):
            return title[1]
        label, *values = re.split(r"\s*[:：=]+\s*", line, maxsplit=1)
        if folded(label) in ROLES["symbol"] and values and re.fullmatch(r"[\w.^=/-]+", values[0]):
            return str(values[0])
    return None


def read_delimited(
    source: str,
    name: str,
    content: Content,
    options: ReadOptions,
    progress: Progress,
    find_layout: Callable[[str, Rows, ReadOptions], Layout] = _find_layout,
) -> Iterator[RawTable]:
    """The table in UTF-8 text, or one for each symbol if they stand side by side."""
    lines = content[:_HEAD_BYTES].splitlines(keepends=True)
    lines = lines[: min(_HEAD_LINES, len(lines) - (len(content) > _HEAD_BYTES))]
    separator, rows, ends = _split_lines(source, lines)
    layout = find_layout(source, rows, options)
    skipped = ends[layout.start - 1] if layout.start else 0
    offset = sum(map(len, lines[:skipped]))
    sample = [row for row in rows[layout.start :] if len(row) == len(layout.headers)]
    if not any(map(any, rows[layout.start :])):
        raise NoTableError(f"{source} has a header and no rows. Export it again.")
    mark = options.decimal or evident_mark(cell for row in sample for cell in row)
    raw = RawTable(
        source, name, layout.headers, [], np.arange(0), options, "line",
        symbol=layout.symbol, decimal=mark, headerless=layout.headerless,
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
