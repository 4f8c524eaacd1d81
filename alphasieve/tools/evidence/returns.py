"""A run's daily returns beside its benchmark's: what all the evidence is computed from."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
import safetensors.numpy

from alphasieve.schemas.errors import StoreError
from alphasieve.schemas.evidence import Intervals
from alphasieve.schemas.experiment import Edge
from alphasieve.tools.arrays import Floats, Times
from alphasieve.tools.backtest import Backtest
from alphasieve.tools.evidence.alpha import MIN_DAYS, edge_of, regress, varies
from alphasieve.tools.evidence.bootstrap import bootstrap_intervals

_FORMAT_VERSION = 1
_YEAR = np.timedelta64(31_557_600, "s")  # 365.25 days


@dataclass(frozen=True, eq=False)
class DailyReturns:
    sessions: Times
    strategy: Floats
    benchmark: Floats

    @classmethod
    def of(cls, backtest: Backtest) -> Self:
        return cls(*backtest.daily())

    @property
    def per_year(self) -> float:
        return float((len(self.sessions) - 1) / ((self.sessions[-1] - self.sessions[0]) / _YEAR))

    def edge(self) -> Edge | None:
        if len(self.sessions) < 2:
            return None
        return edge_of(self.strategy, self.benchmark, self.per_year)

    @cached_property
    def active(self) -> Floats:
        """The part of each day's return that the benchmark does not explain."""
        fit = regress(self.strategy, self.benchmark)
        return fit.residuals + fit.intercept

    def correlation(self, other: Self) -> float | None:
        """Of the two runs' returns net of the benchmark, on the days that both have."""
        _, mine, theirs = np.intersect1d(self.sessions, other.sessions, return_indices=True)
        if len(mine) < MIN_DAYS:
            return None
        ours, others = self.active[mine], other.active[theirs]
        return float(np.corrcoef(ours, others)[0, 1]) if varies(ours) and varies(others) else None

    def intervals(self) -> Intervals | None:
        if len(self.sessions) < 2:
            return None
        found = bootstrap_intervals(self.strategy, self.benchmark, self.per_year)
        return Intervals(**found._asdict()) if found else None

    def to_bytes(self) -> bytes:
        return safetensors.numpy.save(
            {
                "version": np.array([_FORMAT_VERSION]),
                "sessions": self.sessions.astype("datetime64[D]").astype(np.int32),
                "strategy": np.ascontiguousarray(self.strategy),
                "benchmark": np.ascontiguousarray(self.benchmark),
            }
        )

    @classmethod
    def from_bytes(cls, content: bytes) -> Self:
        arrays = safetensors.numpy.load(content)
        if arrays["version"][0] > _FORMAT_VERSION:
            raise StoreError("These returns were stored by a newer Alphasieve. Upgrade.")
        sessions = arrays["sessions"].astype("datetime64[D]").astype("datetime64[s]")
        return cls(sessions, arrays["strategy"], arrays["benchmark"])
