"""Bars of one timeframe, symbol after symbol."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from alphasieve.schemas.timeframe import Timeframe
from alphasieve.tools.arrays import Bools, Floats, Ints, Times, digest_of

PRICES = ("open", "high", "low", "close")
RAW_PRICES = tuple(f"raw_{name}" for name in PRICES)


@dataclass(frozen=True, eq=False)
class Bars:
    """Bars of one timeframe, sorted by symbol and then by time.

    Every symbol has at least one bar, and no symbol has two bars at the same time.
    """

    timeframe: Timeframe
    symbols: tuple[str, ...]
    starts: Ints
    """Symbol `i` has the rows from `starts[i]` up to `starts[i + 1]`."""
    times: Times
    columns: Mapping[str, Floats]

    @property
    def owners(self) -> Ints:
        """For each row, the position of its symbol."""
        return np.repeat(np.arange(len(self.symbols)), np.diff(self.starts))

    @cached_property
    def digest(self) -> str:
        names = sorted(self.columns)
        labels = (str(self.timeframe), self.symbols, names)
        return digest_of(labels, self.starts, self.times, *(self.columns[n] for n in names))

    def rows_of(self, symbol: str) -> slice:
        """The rows of one symbol. The slice is empty if the symbol is not here."""
        first, after = bisect_left(self.symbols, symbol), bisect_right(self.symbols, symbol)
        return slice(int(self.starts[first]), int(self.starts[after]))

    def owner_of(self, row: int) -> str:
        return self.symbols[int(np.searchsorted(self.starts, row, "right")) - 1]

    def place_of(self, row: int) -> str:
        """A bar's symbol and time, as a message names it."""
        [time] = time_labels(self.times[row : row + 1], self.timeframe)
        return f"{self.owner_of(row)} at {time}"

    def within_symbols(self, steps: Bools) -> Bools:
        """Clear the marks on those steps between rows that go from one symbol to the next."""
        steps[self.starts[1:-1] - 1] = False
        return steps

    def where(self, keep: Bools) -> Self:
        """The rows marked to keep. A symbol left with none is dropped."""
        if keep.all():
            return self
        counts = np.add.reduceat(keep, self.starts[:-1], dtype=np.int64)
        return replace(
            self,
            symbols=tuple(s for s, count in zip(self.symbols, counts, strict=True) if count),
            starts=np.concatenate([[0], np.cumsum(counts[counts > 0])]),
            times=self.times[keep],
            columns={name: values[keep] for name, values in self.columns.items()},
        )

    def before(self, time: np.datetime64) -> Self:
        return self.where(self.times.view(np.int64) < time.astype("datetime64[s]").astype(np.int64))

    def of(self, symbols: Iterable[str]) -> Self:
        wanted = set(symbols)
        marks = np.array([symbol in wanted for symbol in self.symbols], dtype=np.bool_)
        if marks.all():
            return self
        return self.where(np.repeat(marks, np.diff(self.starts)))

    def adjusted(self) -> Self:
        """The bars with prices scaled by `adj_close / close`.

        The prices as written are kept under `raw_open`, `raw_high`, `raw_low` and `raw_close`.
        """
        columns = dict(self.columns) | {f"raw_{name}": self.columns[name] for name in PRICES}
        if "adj_close" in columns:
            scale = self._bridged(columns["adj_close"] / columns["close"])
            columns |= {name: columns[name] * scale for name in PRICES}
        return replace(self, columns=columns)

    def _bridged(self, ratio: Floats) -> Floats:
        """A bar with no `adj_close` is scaled like its neighbour, so that no jump is invented."""
        missing = np.isnan(ratio)
        for owner in np.flatnonzero(np.logical_or.reduceat(missing, self.starts[:-1])):
            own = ratio[self.starts[owner] : self.starts[owner + 1]]
            given = np.flatnonzero(~np.isnan(own))
            previous = np.searchsorted(given, np.arange(len(own)), "right") - 1
            own[:] = own[given[np.maximum(previous, 0)]] if len(given) else 1.0
        return ratio


def time_labels(times: Times, timeframe: Timeframe) -> list[str]:
    """ISO 8601: UTC for intraday bars, the session date for slower ones."""
    if timeframe.is_intraday:
        return [f"{text}+00:00" for text in np.datetime_as_string(times, "s")]
    return [str(text) for text in np.datetime_as_string(times, "D")]
