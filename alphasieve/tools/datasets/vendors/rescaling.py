"""Noticing that a vendor has rescaled a symbol's past, after a split or a dividend."""

from dataclasses import replace

import numpy as np

from alphasieve.tools.data.bars import PRICES, Bars

# Under the smallest dividends, and over the noise in Yahoo's single-precision adjustments.
_RESCALED_BY = 1e-5
# The median of a few bars, so that one corrected print is not taken for a split.
_COMPARED_BARS = 5


def factors(stored: Bars, fresh: Bars, symbol: str) -> dict[str, float] | None:
    """How `close` and `adj_close` have changed, if they have. None if no bar is in both."""
    old, new = stored.rows_of(symbol), fresh.rows_of(symbol)
    _, before, after = np.intersect1d(stored.times[old], fresh.times[new], True, True)
    if not len(before):
        return None
    changes = {}
    for name in {"close", "adj_close"} & set(stored.columns) & set(fresh.columns):
        ratios = fresh.columns[name][new][after] / stored.columns[name][old][before]
        ratios = ratios[~np.isnan(ratios)][:_COMPARED_BARS]
        if len(ratios) and abs(np.median(ratios) - 1) > _RESCALED_BY:
            changes[name] = float(np.median(ratios))
    return changes


def superseded(stored: Bars, fresh: Bars) -> tuple[Bars, list[str], list[str]]:
    """Prepare the stored bars for fresh ones whose past the vendor may have rescaled.

    A rescaled symbol loses the bars that the fresh ones cover. Its older bars cannot be fetched
    again, so they are scaled by the vendor's own factor.

    Returns:
        The bars to keep, the rescaled symbols, and those of them that have older bars.
    """
    changed = {s: change for s in fresh.symbols if (change := factors(stored, fresh, s))}
    if not changed:
        return stored, [], []
    columns = {name: values.copy() for name, values in stored.columns.items()}
    keep = np.ones(len(stored.times), np.bool_)
    older = []
    for symbol, change in changed.items():
        rows = stored.rows_of(symbol)
        times = fresh.times[fresh.rows_of(symbol)]
        before = stored.times[rows] < times[0]
        keep[rows] = before
        price = change.get("close", 1.0)
        scales = dict.fromkeys(PRICES, price) | {"volume": 1 / price}
        scales["adj_close"] = change.get("adj_close", price)
        for name in scales.keys() & columns.keys():
            columns[name][rows] *= scales[name]
        if before.any():
            older.append(symbol)
    return replace(stored, columns=columns).where(keep), list(changed), older
