"""Headlines, and the moment from which each one was known."""

from collections.abc import Sequence
from dataclasses import dataclass, field, fields
from typing import Self

import numpy as np
from numpy.typing import NDArray

from alphasieve.tools.arrays import Bools, Ints, Times, digest_of

Texts = NDArray[np.object_]


@dataclass(frozen=True, eq=False)
class News:
    """Columns of equal length, sorted by symbol and then time."""

    symbols: Texts = field(default_factory=lambda: np.empty(0, np.object_))
    times: Times = field(default_factory=lambda: np.empty(0, "datetime64[s]"))
    """When each was published: UTC, or midnight of the date where `date_only`."""
    date_only: Bools = field(default_factory=lambda: np.empty(0, np.bool_))
    headlines: Texts = field(default_factory=lambda: np.empty(0, np.object_))
    sources: Texts = field(default_factory=lambda: np.empty(0, np.object_))
    """None where the publisher is not known."""

    @classmethod
    def joined(cls, parts: Sequence[Self]) -> Self:
        """Every headline once."""
        news = cls(*(np.concatenate([getattr(p, f.name) for p in parts]) for f in fields(cls)))
        keys = zip(news.symbols, news.times.view(np.int64).tolist(), news.headlines, strict=True)
        rows = {key: row for row, key in enumerate(keys)}
        return news.take(np.array([rows[key] for key in sorted(rows)], np.int64))

    def __len__(self) -> int:
        return len(self.times)

    @property
    def digest(self) -> str:
        texts = [column.tolist() for column in (self.symbols, self.headlines, self.sources)]
        return digest_of(texts, self.times, self.date_only)

    def take(self, rows: Bools | Ints | slice) -> Self:
        return type(self)(*(getattr(self, column.name)[rows] for column in fields(self)))

    def of(self, symbol: str) -> Self:
        first = np.searchsorted(self.symbols, symbol, "left")
        return self.take(slice(first, np.searchsorted(self.symbols, symbol, "right")))

    def known_by(self, instant: np.datetime64, session: np.datetime64) -> Self:
        """A headline with a date and no time is known from the next session."""
        return self.take(np.where(self.date_only, self.times < session, self.times <= instant))
