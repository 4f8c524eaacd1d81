"""Bars, dated fields and news as Parquet files that any tool can read."""

from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from alphasieve.schemas.dataset import Frequency
from alphasieve.schemas.errors import StoreError
from alphasieve.schemas.timeframe import Timeframe
from alphasieve.tools.data.bars import Bars
from alphasieve.tools.data.columns import floats_of, symbol_column, symbols_of, times_of
from alphasieve.tools.data.news import News
from alphasieve.tools.data.reports import Reports


def write_part(part: Bars | Reports | News, path: Path) -> None:
    table = _table_of(part)
    # One row group, so that each column comes back as one array and needs no copy.
    pq.write_table(
        table,
        path,
        row_group_size=max(len(table), 1),
        compression="lz4",
        use_dictionary=["symbol"],
        write_statistics=False,
        write_page_checksum=True,
    )


def read_bars(path: Path, timeframe: Timeframe) -> Bars:
    table = _read(path)
    symbols, owners = symbols_of(table["symbol"])
    starts = np.searchsorted(owners, np.arange(len(symbols) + 1))
    columns = {name: floats_of(table[name]) for name in table.column_names[2:]}
    return Bars(timeframe, symbols, starts, times_of(table["time"]), columns)


def read_reports(path: Path, written: str, source: str, frequency: Frequency) -> Reports:
    table = _read(path)
    dates = times_of(table["period_end"]), times_of(table["available"])
    values = floats_of(table["value"])
    return Reports(written, source, frequency, *symbols_of(table["symbol"]), *dates, values)


def read_news(path: Path) -> News:
    return news_of(_read(path))


def news_of(table: pa.Table) -> News:
    def column(name: str, kind: type) -> np.ndarray:
        given = name in table.column_names
        return np.array(table[name].to_pylist() if given else [None] * len(table), kind)

    return News(
        column("symbol", object),
        times_of(table["time"]),
        column("date_only", bool),
        column("headline", object),
        column("source", object),
    )


def _table_of(part: Bars | Reports | News) -> pa.Table:
    match part:
        case Bars():
            symbols = symbol_column(part.symbols, part.owners)
            return pa.table({"symbol": symbols, "time": part.times, **part.columns})
        case Reports():
            symbols = symbol_column(part.symbols, part.owners)
            dates = {"period_end": part.periods, "available": part.available}
            return pa.table({"symbol": symbols, **dates, "value": part.values})
        case News():
            texts = {"headline": part.headlines, "source": pa.array(part.sources, pa.string())}
            times = {"time": part.times, "date_only": part.date_only}
            return pa.table({"symbol": part.symbols, **times, **texts})


def _read(path: Path) -> pa.Table:
    try:
        with pq.ParquetFile(path, memory_map=True, page_checksum_verification=True) as file:
            return file.read()
    except (pa.ArrowException, OSError) as error:
        raise StoreError(
            f"The stored file {path} cannot be read: {error}. Restore it from a backup, or remove "
            f"the dataset with `alphasieve data remove {path.parent.name}` and add it again."
        ) from error
