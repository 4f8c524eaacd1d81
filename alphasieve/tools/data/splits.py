"""Stock splits, as they show in the difference between adjusted and traded prices."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from alphasieve.schemas.venue import Venue
from alphasieve.tools.arrays import Bools, Floats
from alphasieve.tools.data.bars import Bars
from alphasieve.tools.data.sessions import sessions_of

FACTOR = "factor"
"""Qlib's column. Its prices are adjusted, and the traded price is a price over this factor."""

# An 11-for-10 split is a step of 1.1. A smaller step is taken for a cash dividend.
_LEAST_SPLIT = 1.095


class StockSplit(NamedTuple):
    symbol: str
    day: np.datetime64
    """The first trading day at the new price."""
    ratio: float
    """The number of new shares for each old one."""


def are_splits(steps: Floats) -> Bools:
    """Which steps in the ratio of adjusted to traded prices are too large for a dividend."""
    return np.asarray(np.maximum(steps, 1 / steps) >= _LEAST_SPLIT)


def later_splits(ratios: Floats) -> Floats:
    """How many shares one share of each bar has become, given each bar's split, or 1 for none."""
    return np.cumprod(ratios[::-1])[::-1] / ratios


def splits_in(stored: Sequence[Bars], venue: Venue) -> list[StockSplit]:
    """Find each symbol's splits, in the finest bars that have `adj_close` or `factor` for it."""
    splits: list[StockSplit] = []
    done: set[str] = set()
    for bars in stored:
        if FACTOR in bars.columns:
            scale = bars.columns[FACTOR]
        elif "adj_close" in bars.columns:
            scale = bars.columns["adj_close"] / bars.columns["close"]
        else:
            continue
        rows = np.flatnonzero(scale > 0)
        owners, steps = bars.owners[rows], scale[rows[1:]] / scale[rows[:-1]]
        is_split = (owners[1:] == owners[:-1]) & are_splits(steps)
        times = bars.times[rows[1:][is_split]]
        days = sessions_of(times, venue) if bars.timeframe.is_intraday and len(times) else times
        splits += [
            StockSplit(bars.symbols[owner], day, float(step))
            for owner, day, step in zip(owners[1:][is_split], days, steps[is_split], strict=True)
            if bars.symbols[owner] not in done
        ]
        done.update(bars.symbols[owner] for owner in np.flatnonzero(np.bincount(owners)))
    return splits
