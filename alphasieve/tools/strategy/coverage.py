"""On which dates a field has values, and on what share of the bars."""

from datetime import date
from typing import NamedTuple

import numpy as np

from alphasieve.schemas.timeframe import DAILY
from alphasieve.tools.arrays import Floats, Ints, Times
from alphasieve.tools.data.market import Market
from alphasieve.tools.data.sessions import sessions_of
from alphasieve.tools.strategy.manifest import DataFieldManifest


class Coverage(NamedTuple):
    """A field's values, counted for each day on which a tradable symbol has a bar."""

    days: Times
    bars: Floats | Ints
    values: Floats | Ints

    @property
    def dates(self) -> tuple[date, date] | None:
        """The first and the last day with a value."""
        known = self.days[self.values > 0].astype("datetime64[D]").tolist()
        return (known[0], known[-1]) if known else None

    def share(self, start: date = date.min, end: date = date.max) -> float:
        """Of the bars from one day up to another, which is left out."""
        inside = (self.days >= np.datetime64(start)) & (self.days < np.datetime64(end))
        return float(self.values[inside].sum() / max(1, self.bars[inside].sum()))


def coverages(market: Market) -> dict[str, Coverage]:
    """For each field of the data. A column is counted on the finest bars that have it."""
    found: dict[str, Coverage] = {}
    for bars in reversed([own for own in market.stored if own.timeframe in market.timeframes]):
        is_traded = np.repeat(
            [s not in market.references for s in bars.symbols], np.diff(bars.starts)
        )
        times = sessions_of(bars.times, market.venue) if bars.timeframe.is_intraday else bars.times
        days, day_of = np.unique(times[is_traded], return_inverse=True)
        counts = np.bincount(day_of)
        for name in market.fields:
            if (
                column := bars.columns.get(name, bars.columns.get(name.removeprefix("raw_")))
            ) is not None:
                found[name] = Coverage(
                    days, counts, np.bincount(day_of, np.isfinite(column[is_traded]))
                )
    if market.reports and market.symbols:
        timeframe = max(market.timeframes[0], DAILY)
        panel = market.panel(timeframe, market.symbols_at(timeframe))
        for name, reports in market.reports.items():
            known = np.isfinite(reports.as_known(panel.sessions, panel.symbols, market.venue, 0))
            found[name] = Coverage(
                panel.sessions, panel.present.sum(axis=1), (known & panel.present).sum(axis=1)
            )
    return found


def with_coverage(manifest: DataFieldManifest, market: Market) -> DataFieldManifest:
    """The manifest of a dataset, with each field's dates and coverage."""
    found, fields = coverages(market), []
    for field in manifest.fields:
        own = found.get(field.canonical_name)
        first, last = (own and own.dates) or (None, None)
        fields.append(
            field.but(first_date=first, last_date=last, coverage=own.share() if own else None)
        )
    return manifest.but(fields=fields)
