"""Where the table starts in the first rows of a text, and what its columns are called."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from alphasieve.schemas.errors import DataError
from alphasieve.schemas.remedies import COLUMNS, Remedy
from alphasieve.tools.data.bars import PRICES
from alphasieve.tools.data.reading.dates import CLOCK, looks_like_time, period_of
from alphasieve.tools.data.reading.headers import FACTORS, ROLES, columns_by_role, folded, is_known
from alphasieve.tools.data.reading.numerals import is_number, number
from alphasieve.tools.data.reading.raw_table import NoTableError
from alphasieve.tools.data.reading.table import ReadOptions

Rows = Sequence[Sequence[str]]

_TITLE_ROWS = 60
_TICK_TIME = re.compile(r"\d\d:\d\d:\d\d|\d{9}| \d{6}")
_TWSE_TITLE = re.compile(r"\d+年\d+月\s+(\d\w{3,5})\s")
# What follows the close in a file with no header, by the number of columns that do.
_AFTER_CLOSE = {
    3: ["<TICKVOL>", "<VOL>", "<SPREAD>"],  # MetaTrader 5, after a date and a time of day
    7: ["volume", "close_time", "turnover", "trades", "taker_buy_volume", "taker_buy_turnover", ""],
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


def find_layout(source: str, rows: Rows, options: ReadOptions) -> Layout:
    top = rows[:_TITLE_ROWS]
    first = next((at for at, row in enumerate(top) if _is_bar(row)), None)
    named = {folded(str(header)) for header in options.columns.values()} - {""}
    scores = [
        sum(is_known(cell) or folded(cell) in named for cell in set(row) if not cell.isdigit())
        for row in top[:first]
    ]
    if max(scores, default=0) >= 2:
        return _headed(source, rows, scores.index(max(scores)))
    factors = [len(FACTORS.intersection(map(folded, row))) for row in top[:first]]
    if max(factors, default=0) >= 2:
        return _headed(source, rows, factors.index(max(factors)))
    if ticks := _tick_headers(next((row for row in top if any(row)), [])):
        return Layout(ticks, 0, headerless=True)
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
    for at, (row, below) in enumerate(pairwise(top)):
        if len(row) == len(below) > 1 and _starts_with_time(below) and not any(map(is_number, row)):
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


def french_layout(source: str, rows: Rows, options: ReadOptions) -> Layout:
    """In Kenneth French's files, the header is the last line of a long preamble."""
    at = next((at for at, row in enumerate(rows) if len(row) > 1 and row[0].isdecimal()), 0)
    return _headed(source, rows, at - 1) if at else find_layout(source, rows, options)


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
    if width == len(headers) + 1 and below and any(row[-1] for row in below):
        has_times = columns_by_role(headers).keys() & {"time", "clock", "symbol"}
        if not has_times and (_starts_with_time(below[0]) or period_of(below[0][0])):
            headers.insert(0, "")  # R leaves the labels of the rows without a header
        elif headers[-3:] == ["Number of Shares", "Number of Trades", "Turnover"]:
            headers.append("vwap")  # and Euronext its last column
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


def _tick_headers(row: Sequence[str]) -> list[str]:
    """The columns of trades or quotes with no header, or none if the row is not one."""
    flags = [at for at, cell in enumerate(row) if cell.lower() in ("true", "false")]
    if flags and flags[0] in (5, 6) and looks_like_time(row[flags[0] - 1]):  # Binance
        between = [""] * (flags[0] - 4)
        return ["", "price", "quantity", *between, "datetime", *[""] * len(flags)]
    keys = ["datetime"] if _starts_with_time(row) else ["symbol", "datetime"]
    stamp, *cells = row[len(keys) - 1 :] or [""]
    if not (looks_like_time(stamp) and _TICK_TIME.search(stamp) and all(map(is_number, cells))):
        return []
    if len(cells) == 4 and stamp.count(" ") == 2 and ":" not in stamp:  # NinjaTrader
        return [*keys, "price", "bid", "ask", "volume"]
    if len(cells) not in (2, 3):
        return []
    first, second = (number(cell, ".") or 0 for cell in cells[:2])
    is_quote = first <= second <= 1.01 * first
    return [*keys, *(("bid", "ask") if is_quote else ("price", "volume")), *[""] * (len(cells) - 2)]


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
