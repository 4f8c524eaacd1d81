"""What an account holds: a table of symbols and quantities, as typed or as a broker exports it."""

import math
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from alphasieve.schemas.errors import DataError
from alphasieve.tools.data.reading.delimited import Content, read_delimited
from alphasieve.tools.data.reading.headers import ROLES, folded
from alphasieve.tools.data.reading.layouts import Layout, Rows
from alphasieve.tools.data.reading.numerals import is_blank
from alphasieve.tools.data.reading.raw_table import SUMMARY, NoTableError, RawTable, quoted
from alphasieve.tools.data.reading.single_table import (
    TableSource,
    open_table,
    own_reading_options,
    own_warnings,
)
from alphasieve.tools.data.reading.table import ReadOptions
from alphasieve.tools.progress import Progress

# As `folded` gives them. Where a file has several, the earlier wins.
_QUANTITY = """quantity qty qtyquantity shares position units sharesheld holding holdings
    股數 庫存股數 持有股數 股数 股票余额 持仓数量 数量 數量 保有数量
    stuck anzahl quantite cantidad"""
_SYMBOL = (*ROLES["symbol"], "financialinstrument")
_NO_HOLDING = re.compile(r"(?i)cash\b.*|(account|portfolio) total|pending activity")


class _NoRowsError(DataError):
    """The file has its header and nothing else, as that of an empty account does."""


def read_holdings(
    source: TableSource, options: ReadOptions
) -> tuple[dict[str, float], tuple[str, ...]]:
    """The quantity of each symbol, which is negative for a short position, and any warnings."""
    with own_reading_options():
        try:
            raw = open_table(source, options, _read_text)
        except _NoRowsError:
            return {}, ()
        symbol, quantity = _columns(raw.source, raw.headers)
        raw = _rows_of_holdings(raw, symbol, quantity)
        amounts = raw.numbers(quantity).to_numpy().tolist()
    side = _place(raw.headers, ("side", "longshort", "direction"))
    held: dict[str, float] = defaultdict(float)  # a broker may list each purchase apart
    for row, amount in enumerate(amounts):
        if math.isnan(amount):
            raise raw.error(row, symbol, "has no quantity. Fill it in, or remove the row.")
        if not (name := raw.cell(row, symbol).lstrip("'")):
            raise raw.error(row, quantity, "has no symbol. Fill it in, or remove the row.")
        is_short = side is not None and folded(raw.cell(row, side)) in ("short", "sell")
        held[name] += -abs(amount) if is_short else amount
    return {name: amount for name, amount in held.items() if amount}, own_warnings(raw)


def _read_text(
    source: str, name: str, content: Content, options: ReadOptions, progress: Progress
) -> Iterator[RawTable]:
    return read_delimited(source, name, content, options, progress, _find_layout)


def _find_layout(source: str, rows: Rows, options: ReadOptions) -> Layout:
    known = [at for at, row in enumerate(rows) if _place(row, _QUANTITY.split()) is not None]
    at = known[0] if known else next((at for at, row in enumerate(rows) if any(row)), None)
    if at is None:
        raise NoTableError(f"{source} is empty. An empty account needs no file of holdings.")
    symbol, _ = _columns(source, rows[at])
    below = [row for row in rows[at + 1 :] if any(row)]
    if not below:
        raise _NoRowsError
    headers = [*rows[at]]
    headers[symbol] = "symbol"  # so that a code such as 0050 is read as text
    if not any(below[0][len(headers) :]):  # some brokers end each row with a separator
        headers += below[0][len(headers) :]
    return Layout(headers, at + 1)


def _columns(source: str, headers: Sequence[str]) -> tuple[int, int]:
    symbol, quantity = _place(headers, _SYMBOL), _place(headers, _QUANTITY.split())
    if symbol is None or quantity is None:
        raise NoTableError(
            f"{source} has the columns {quoted(headers)}. Holdings need a header with `symbol` and "
            "`quantity`, and the quantities in shares, not in lots."
        )
    return symbol, quantity


def _place(headers: Sequence[str], spellings: Sequence[str]) -> int | None:
    own = [folded(header) for header in headers]
    return next((own.index(spelling) for spelling in spellings if spelling in own), None)


def _rows_of_holdings(raw: RawTable, symbol: int, quantity: int) -> RawTable:
    """Without empty rows, totals, cash and notes. CASH and SUM are also tickers."""
    has_quantity = raw.filled(quantity)
    is_total = raw.matching(symbol, lambda text: SUMMARY.fullmatch(text) and text != "SUM")
    for column in set(range(len(raw.headers))) - {symbol}:
        is_total |= ~raw.filled(symbol) & raw.matching(column, SUMMARY.fullmatch)
    is_cash = raw.matching(symbol, lambda text: _NO_HOLDING.fullmatch(text) and text != "CASH")
    is_note = ~has_quantity & raw.matching(symbol, lambda text: " " in text or is_blank(text))
    is_header = raw.matching(quantity, raw.headers[quantity].__eq__)
    skipped = is_total | is_cash | is_note | is_header
    notes = raw.where(skipped & raw.filled(symbol))
    raw.note_skipped([(int(line), notes.cell(row, symbol)) for row, line in enumerate(notes.lines)])
    return raw.where(~skipped)
