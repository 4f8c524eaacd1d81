"""Arrow columns as NumPy arrays, and back.

Arrow's `to_numpy` imports pandas, which takes longer than opening most datasets, so it is used only
where there are nulls.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from alphasieve.tools.arrays import Floats, Ints, Times


def floats_of(column: pa.ChunkedArray) -> Floats:
    """Null becomes NaN."""
    return _as_numpy(column.cast(pa.float64()))


def times_of(column: pa.ChunkedArray) -> Times:
    """Null becomes NaT."""
    seconds = column.cast(pa.timestamp("s"))
    return _as_numpy(seconds if column.null_count else seconds.cast(pa.int64())).view("M8[s]")


def symbols_of(column: pa.ChunkedArray) -> tuple[tuple[str, ...], Ints]:
    """The distinct symbols, sorted, and each row's position among them."""
    coded = column if pa.types.is_dictionary(column.type) else column.dictionary_encode()
    joined = coded.combine_chunks()
    names = joined.dictionary.to_pylist()
    codes = _as_numpy(pa.chunked_array([joined.indices]))
    used = np.flatnonzero(np.bincount(codes, minlength=len(names)))
    symbols = tuple(sorted({names[code] for code in used}))
    return symbols, positions(names, symbols)[codes]


def positions(symbols: Sequence[str], among: Sequence[str]) -> Ints:
    """The position of each symbol in `among`, or -1 if it is not there."""
    position = {symbol: index for index, symbol in enumerate(among)}
    return np.array([position.get(symbol, -1) for symbol in symbols], np.int64)


def symbol_column(symbols: Sequence[str], owners: Ints) -> pa.DictionaryArray:
    return pa.DictionaryArray.from_arrays(owners.astype(np.int32), pa.array(symbols, pa.string()))


def header_of(field: pa.Field) -> str:
    """A column's name as its source wrote it."""
    return str((field.metadata or {}).get(b"written", field.name.encode()).decode())


def release_arrow_memory() -> None:
    """Arrow keeps what it has freed for its own next use, and NumPy cannot use that."""
    pa.default_memory_pool().release_unused()


def _as_numpy(column: pa.ChunkedArray) -> NDArray[Any]:
    """Shares the memory of a column that has no nulls."""
    if column.null_count:
        return np.asarray(column.to_numpy())
    return np.from_dlpack(column.chunk(0) if column.num_chunks == 1 else column.combine_chunks())
