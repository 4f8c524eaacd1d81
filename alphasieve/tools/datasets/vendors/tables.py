"""Vendors' answers as the tables that files are read into."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import ArrayLike

from alphasieve.schemas.timeframe import Timeframe
from alphasieve.tools.data.reading import Table


def bars_table(
    vendor: str, symbol: str, timeframe: Timeframe, times: ArrayLike, columns: Mapping[str, Any]
) -> Table:
    """None in a column is a missing value."""
    moments = np.asarray(times, "datetime64[s]")
    numbers = {name: np.asarray(values, np.float64) for name, values in columns.items()}
    symbols = pa.array([symbol] * len(moments), pa.string())
    rows = pa.table({"symbol": symbols, "time": moments, **numbers})
    return Table("bars", rows, f"{symbol} from {vendor}", timeframe=timeframe)
