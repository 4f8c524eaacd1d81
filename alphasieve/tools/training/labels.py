"""What happened after each bar, as a class or as a value. A label not yet known is NaN.

A class is 1 for up, 0 for flat or -1 for down. Classes are worked out from bars that end at a
boundary. One that only becomes known at or past it is therefore missing, whatever its kind. A value
is always known `horizon` + 1 rows after its bar, so values are worked out once.
"""

import numpy as np
from numba import njit

from alphasieve.schemas.model import LabelSpec
from alphasieve.tools.arrays import Floats
from alphasieve.tools.backtest.fills import blocked_opens
from alphasieve.tools.data.bars import PRICES
from alphasieve.tools.data.panel import Panel
from alphasieve.tools.formulas.membership import members_of
from alphasieve.tools.training.examples import CLIP
from alphasieve.tools.training.normalization import NORMALIZERS, by_blocks, less_median

CLASSES = ("down", "flat", "up")

_VOLATILITY_BARS = 100
_LEAST_VOLATILITY_BARS = 20


def labels_known_before(stop: int, spec: LabelSpec, panel: Panel) -> Floats:
    """(stop, symbols) classes, from the first `stop` rows alone."""
    if spec.kind == "forward_return":
        returns = returns_known_before(stop, spec, panel)
        return np.asarray(np.sign(returns) * (np.abs(returns) > (spec.threshold or 0)))
    labels = np.full((stop, len(panel.symbols)), np.nan)
    for column, present in enumerate(panel.present[:stop].T):
        rows = np.flatnonzero(present)
        opens, highs, lows, closes = (panel.field(name)[rows, column] for name in PRICES)
        widths = _widths(closes, spec)
        labels[rows, column] = (
            _zigzag(closes, widths)
            if spec.kind == "zigzag"
            else _triple_barrier(opens, highs, lows, widths, spec.horizon)
        )
    return labels


def returns_known_before(stop: int, spec: LabelSpec, panel: Panel) -> Floats:
    """What an order at each bar would earn: from the next open to the one `horizon` bars later.

    For a cross-sectional label, less the median of the symbols at that time.
    """
    returns = np.full((stop, len(panel.symbols)), np.nan)
    for column, present in enumerate(panel.present[:stop].T):
        rows = np.flatnonzero(present)
        changes = _changes(panel.field("open")[rows[1:], column], spec.horizon)
        returns[rows[: len(changes)], column] = changes
    return by_blocks(less_median, returns) if spec.cross_sectional else returns


def values_to_regress(spec: LabelSpec, panel: Panel) -> Floats:
    """(times, symbols) labels of a kind that has no classes. Only members have them."""
    returns = _member_returns(spec, panel)
    if spec.kind in NORMALIZERS:
        return by_blocks(NORMALIZERS[spec.kind], returns)
    if spec.kind == "scaled_return":
        for column, present in enumerate(panel.present.T):
            returns[present, column] /= _widths(panel.field("close")[present, column], spec)
        returns.clip(-CLIP, CLIP, out=returns)
    return by_blocks(less_median, returns) if spec.cross_sectional else returns


def returns_foreseen(spec: LabelSpec, panel: Panel) -> Floats:
    """The returns that predictions are scored against, whatever the label's kind."""
    if spec.has_classes:
        return returns_known_before(len(panel.times), spec, panel)
    returns = _member_returns(spec, panel)
    return by_blocks(less_median, returns) if spec.compares_symbols else returns


def _member_returns(spec: LabelSpec, panel: Panel) -> Floats:
    opens = panel.field("open")
    fills = np.where(blocked_opens(panel), np.nan, opens)
    returns = _earned(fills, opens, panel.field("close"), spec.horizon)
    returns[~members_of(panel)] = np.nan
    return returns


@njit(cache=True, nogil=True, error_model="numpy")
def _earned(fills: Floats, opens: Floats, closes: Floats, horizon: int) -> Floats:
    """What an order at each close has earned by the open `horizon` + 1 rows later.

    It is filled at the first of the symbol's next opens that is among `fills`. A symbol with no bar
    at the end counts at its last close: to leave it out would teach a model only the symbols that
    went on trading.
    """
    returns = np.full(opens.shape, np.nan)
    last_closes = np.full(opens.shape[1], np.nan)
    for end in range(len(opens)):
        bar = end - horizon - 1
        for symbol in range(opens.shape[1]):
            if bar >= 0 and not np.isnan(closes[bar, symbol]):
                filled = bar + 1
                while filled < end and np.isnan(fills[filled, symbol]):
                    filled += 1
                paid, worth = fills[filled, symbol], opens[end, symbol]
                if filled < end and paid != 0:
                    worth = last_closes[symbol] if np.isnan(worth) else worth
                    returns[bar, symbol] = (worth - paid) / abs(paid)
            if not np.isnan(closes[end, symbol]):
                last_closes[symbol] = closes[end, symbol]
    return returns


def _changes(prices: Floats, bars: int) -> Floats:
    earlier = prices[:-bars]
    return (prices[bars:] - earlier) / np.where(earlier == 0, np.nan, np.abs(earlier))


def _widths(closes: Floats, spec: LabelSpec) -> Floats:
    """The threshold, or the volatility over the horizon as known at each close."""
    if spec.threshold is not None:
        return np.full(len(closes), spec.threshold)
    sums = np.zeros(len(closes))
    sums[1:] = np.nancumsum(_changes(closes, 1) ** 2)
    bars = np.arange(len(closes))
    counts = np.minimum(bars, _VOLATILITY_BARS)
    variances = (sums - sums[bars - counts]) / np.maximum(counts, 1)
    known = (counts >= _LEAST_VOLATILITY_BARS) & (variances > 0)
    return np.where(known, np.sqrt(variances * spec.horizon), np.nan)


@njit(cache=True, nogil=True, error_model="numpy")
def _triple_barrier(
    opens: Floats, highs: Floats, lows: Floats, widths: Floats, horizon: int
) -> Floats:
    """Which barrier around the next open is touched first; flat if neither, or both in one bar.

    López de Prado, Advances in Financial Machine Learning (2018), chapter 3.
    """
    count = len(opens)
    labels = np.full(count, np.nan)
    for bar in range(count - 1):
        distance = abs(opens[bar + 1]) * widths[bar]
        if not distance > 0:
            continue
        upper, lower = opens[bar + 1] + distance, opens[bar + 1] - distance
        for later in range(bar + 1, min(bar + 1 + horizon, count)):
            up = highs[later] >= upper and opens[later] > lower
            down = lows[later] <= lower and opens[later] < upper
            if up or down or later == bar + horizon:
                labels[bar] = int(up) - int(down)
                break
    return labels


@njit(cache=True, nogil=True, error_model="numpy")
def _zigzag(closes: Floats, widths: Floats) -> Floats:
    """The direction of the leg that leaves each close, once a reversal confirms the leg's end."""
    labels = np.full(len(closes), np.nan)
    direction, pivot, peak, trough = 0, 0, 0, 0
    for bar in range(1, len(closes)):
        if closes[bar] > closes[peak]:
            peak = bar
        if closes[bar] < closes[trough]:
            trough = bar
        # Before the first pivot there is no leg to label: the data may have begun within one.
        if direction >= 0 and closes[peak] - closes[bar] >= abs(closes[peak]) * widths[bar]:
            if direction:
                labels[pivot:peak] = 1
            direction, pivot, trough = -1, peak, peak + int(closes[peak : bar + 1].argmin())
        elif direction <= 0 and closes[bar] - closes[trough] >= abs(closes[trough]) * widths[bar]:
            if direction:
                labels[pivot:trough] = -1
            direction, pivot, peak = 1, trough, trough + int(closes[trough : bar + 1].argmax())
    return labels
