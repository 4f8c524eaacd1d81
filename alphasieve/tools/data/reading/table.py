"""The options for reading a file, and the tables that come out."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, Literal

import numpy as np
import pyarrow as pa
from numpy.typing import ArrayLike

from alphasieve.schemas.timeframe import Timeframe
from alphasieve.schemas.venue import Venue

TableKind = Literal["bars", "profiles", "news", "dated"]
DateOrder = Literal["dmy", "mdy", "ymd"]
Stamp = Literal["open", "close"]
DecimalMark = Literal[".", ","]


@dataclass(frozen=True)
class ReadOptions:
    """What a user can say about a file that the file does not say itself."""

    symbol: str | None = None
    timezone: str | None = None
    """The clock of times that have no offset: `Europe/Athens`, `UTC-5`, `America/New_York+7`."""
    available_at: str | None = None
    """The column that holds the day on which a dated row became known."""
    date_order: DateOrder | None = None
    stamped: Stamp | None = None
    """Which end of a bar its time marks."""
    columns: Mapping[str, str | int] = field(default_factory=dict)
    """Canonical name to header, or to position counted from 1."""
    decimal: DecimalMark | None = None
    timeframe: str | None = None
    """The length of the bars to build from single trades or quotes."""
    exchange: str | None = None


@dataclass(frozen=True)
class DataTable:
    """Rows of one kind, in the file's order, under canonical names.

    - bars: symbol, time (the UTC open if intraday, else the session date), open, high, low, close,
      and any of volume, adj_close, spread (in price units), turnover, trades and other numbers.
      Open, high and low may be missing together.
    - profiles: symbol, and any of name, exchange, sector, industry, shares, market_cap and groups,
      which are text columns under their own names.
    - news: symbol, time (UTC, or midnight of the date), date_only, headline, and perhaps source.
    - dated: symbol, period_end, frequency, available (null if the file does not say), and numbers.

    Times are naive `timestamp[s]`, days are `date32`, and numbers are `float64` with nulls kept.
    """

    kind: TableKind
    rows: pa.Table
    source: str
    warnings: tuple[str, ...] = ()
    timeframe: Timeframe | None = None
    venue_hint: Venue | None = None
    """Where the symbols trade, if the layout is that of one exchange or country."""
    as_dated: "Callable[[], DataTable] | None" = None
    """For closes beside other figures: reads the same rows as dated fields instead."""
    ticks_for: Timeframe | None = None
    """For trades or quotes, which come as bars of a second: the bars to build from them."""
    is_level: bool = False
    """Whether the closes are a statistic, such as a spread of yields, that may be negative."""
    saved_at: datetime | None = None

    @property
    def has_closes_only(self) -> bool:
        return self.kind == "bars" and "open" not in self.rows.column_names


def with_headers(rows: pa.Table, headers: Mapping[str, str]) -> pa.Table:
    """Record, as each field's `written` metadata, what the source called it."""
    fields = [
        column.with_metadata({"written": headers[column.name]})
        if column.name in headers
        else column
        for column in rows.schema
    ]
    return pa.Table.from_arrays(rows.columns, schema=pa.schema(fields))


def bars_table(
    vendor: str, symbol: str, timeframe: Timeframe, times: ArrayLike, columns: Mapping[str, Any]
) -> DataTable:
    """A vendor's bars of one symbol. None in a column is a missing value."""
    moments = np.asarray(times, "datetime64[s]")
    numbers = {name: np.asarray(values, np.float64) for name, values in columns.items()}
    symbols = pa.array([symbol] * len(moments), pa.string())
    rows = pa.table({"symbol": symbols, "time": moments, **numbers})
    return DataTable("bars", rows, f"{symbol} from {vendor}", timeframe=timeframe)
