"""Arrow columns as NumPy arrays, and back.

Arrow's own conversions import pandas, which takes longer than opening most datasets does.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from alphasieve.tools.arrays import Floats, Ints, Times

_NOT_A_TIME = np.iinfo(np.int64).min


def floats_of(column: pa.ChunkedArray) -> Floats:
    """Null becomes NaN."""
    return _numbers(column.cast(pa.float64()), np.float64, np.nan)


def times_of(column: pa.ChunkedArray) -> Times:
    """Null becomes NaT."""
    return _numbers(column.cast(pa.timestamp("s")), np.int64, _NOT_A_TIME).view("datetime64[s]")


def symbols_of(column: pa.ChunkedArray) -> tuple[tuple[str, ...], Ints]:
    """The distinct symbols, sorted, and each row's position among them."""
    coded = column if pa.types.is_dictionary(column.type) else column.dictionary_encode()
    joined = coded.combine_chunks()
    names = joined.dictionary.to_pylist()
    codes = _numbers(pa.chunked_array([joined.indices.cast(pa.int64())]), np.int64, -1)
    used = np.flatnonzero(np.bincount(codes, minlength=len(names)))
    symbols = tuple(sorted({names[code] for code in used}))
    return symbols, positions(names, symbols)[codes]


def positions(symbols: Sequence[str], among: Sequence[str]) -> Ints:
    """-1 for a symbol that is not among the others."""
    position = {symbol: index for index, symbol in enumerate(among)}
    return np.array([position.get(symbol, -1) for symbol in symbols], np.int64)


def symbol_column(symbols: Sequence[str], owners: Ints) -> pa.DictionaryArray:
    return pa.DictionaryArray.from_arrays(owners.astype(np.int32), pa.array(symbols, pa.string()))


def header_of(field: pa.Field) -> str:
    """A column's name as its source wrote it."""
    return str((field.metadata or {}).get(b"written", field.name.encode()).decode())


def _numbers(column: pa.ChunkedArray, kind: type[np.generic], null: float) -> NDArray[Any]:
    parts = []
    for chunk in filter(len, column.chunks):
        valid, content = chunk.buffers()
        rows = slice(chunk.offset, chunk.offset + len(chunk))
        values = np.frombuffer(content, kind, rows.stop)[rows]
        if chunk.null_count:
            given = np.unpackbits(np.frombuffer(valid, np.uint8), bitorder="little")[rows]
            values = np.where(given, values, null)
        parts.append(values)
    return parts[0] if len(parts) == 1 else np.concatenate([np.empty(0, kind), *parts])
