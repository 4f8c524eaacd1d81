"""Figures about the whole market, such as factors' returns and monthly statistics."""

from dataclasses import replace

import pyarrow as pa
import pyarrow.compute as pc

from alphasieve.schemas.remedies import SYMBOL, Remedy
from alphasieve.tools.data.fundamentals import EVERY_SYMBOL
from alphasieve.tools.data.reading.dated import PERIOD_ROLES, read_dated
from alphasieve.tools.data.reading.dates import period_of
from alphasieve.tools.data.reading.headers import FACTORS, folded
from alphasieve.tools.data.reading.raw_table import MISSING_IN_FRENCH, RawTable
from alphasieve.tools.data.reading.table import DataTable

AS_MARKET_WIDE = Remedy(
    "To read figures about the whole market as fields, set ", SYMBOL, f" to '{EVERY_SYMBOL}'."
)


def holds_factors(raw: RawTable) -> bool:
    if raw.roles.keys() & {"symbol", "close", "open"} or raw.options.symbol:
        return False
    named = FACTORS.intersection(map(folded, raw.headers))
    return raw.is_french or len(named) >= 2 or "mktrf" in named


def read_factors(raw: RawTable) -> DataTable:
    raw.warn(
        "these are the returns of factors or portfolios, and not prices. Each column is a field "
        "that is the same for every symbol, in the file's own unit."
    )
    columns = list(raw.columns)
    for at in range(1, len(columns) if raw.is_french else 0):
        values = raw.numbers(at)
        columns[at] = pc.if_else(pc.is_in(values, pa.array(MISSING_IN_FRENCH)), None, values)
    return read_market_wide(replace(raw, columns=columns))


def read_market_wide(raw: RawTable) -> DataTable:
    """Read a table of days or periods and figures. Where no header names them, they come first."""
    headers = list(raw.headers)
    if not raw.columns_of(*PERIOD_ROLES):
        at = raw.roles.get("time", 0)
        headers[at] = "period" if all(map(period_of, raw.sample(at)[:20])) else "date"
    raw = replace(raw, headers=headers, options=replace(raw.options, symbol=EVERY_SYMBOL))
    return read_dated(raw, raw.columns_of("time"))
