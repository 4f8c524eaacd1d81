"""What a market's prices say of themselves: which opens were no trade that we could have joined."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from alphasieve.schemas.timeframe import DAILY
from alphasieve.schemas.venue import VENUES
from alphasieve.tools.arrays import Bools, Floats, Ints
from alphasieve.tools.backtest.bar_arrays import per_panel
from alphasieve.tools.data.panel import Panel
from alphasieve.tools.data.sessions import local_times

_ROUNDING = 1e-9
_REPEAT = 0.02  # of a bar's usual move: an open this near to the last close repeats it
_STRETCH = 250  # bars; a vendor may have true opens for only some years
_LEAST_BARS = 30
_ERRORS = 2.0  # an estimate is lowered by so many standard errors, so that noise implies nothing
_LIMIT_STEP, _LEAST_LIMIT, _LEAST_AT_LIMIT = 0.005, 4, 10  # limits start at four steps, or 2%
_ROLLOVER_FROM, _ROLLOVER_UNTIL = 16 * 60, 20 * 60  # minutes of the New York day


@dataclass(frozen=True, eq=False)
class Prints:
    """Arrays are by row and symbol, unless they say otherwise."""

    repeats: Bools
    """Opens that repeat the last close, in a stretch of bars where most do."""
    no_purchase: Bools
    no_sale: Bools
    """Opens of bars on which the price stood still, or stood at a daily limit."""
    half_spread: Floats
    """By symbol, how far a print lies from the fair price, as a share of it."""
    persistence: float
    """The share of a stale price's error that is still there a bar later."""
    sag: Floats
    """How far a currency's price usually dips at that time of the rollover. Empty for others."""


class _Series(NamedTuple):
    """One symbol's bars, but for its first."""

    column: int
    rows: Ints
    gaps: Floats
    moves: Floats
    """Both are logarithms, from the close before to the open and to the close."""
    has_range: Bools
    day_moves: Floats
    """To the close, from the last close of the session before. NaN in the first session."""


@per_panel
def prints_of(panel: Panel) -> Prints:
    repeats, no_purchase, no_sale = np.zeros((3, *panel.shape), np.bool_)
    every = list(_series(panel))
    up, down = (_limit(every, way) if panel.timeframe <= DAILY else math.inf for way in (1, -1))
    for column, rows, gaps, moves, has_range, day_moves in every:
        is_near = np.abs(gaps) <= max(_REPEAT * np.median(np.abs(moves)), _ROUNDING)
        starts = np.arange(0, len(rows), _STRETCH)
        lengths = np.diff(starts, append=len(rows))
        is_usual = np.repeat(
            np.add.reduceat(is_near, starts, dtype=np.int64) > lengths / 2, lengths
        )
        repeats[rows, column] = is_near & is_usual
        is_still = (np.abs(gaps) < _ROUNDING) & (np.abs(moves) < _ROUNDING)
        is_locked = ~has_range & (has_range.mean() > 0.1)  # closes alone never have a range
        # An open that repeats a close at the limit is that close, at which orders went unfilled.
        day_gaps = np.where(is_near & is_usual, np.roll(day_moves, 1), day_moves - moves + gaps)
        no_purchase[rows, column] = is_still | (is_locked & (gaps > 0)) | (day_gaps > up)
        no_sale[rows, column] = is_still | (is_locked & (gaps < 0)) | (day_gaps < -down)
    half_spread, persistence = _pricing_errors(every, panel)
    return Prints(repeats, no_purchase, no_sale, half_spread, persistence, _sag(panel))


def _series(panel: Panel) -> Iterator[_Series]:
    prices = [panel.field(name) for name in ("open", "high", "low", "close")]
    for column in range(len(panel.symbols)):
        rows = np.flatnonzero((prices[0][:, column] > 0) & (prices[3][:, column] > 0))
        if len(rows) >= _LEAST_BARS:
            opens, highs, lows, closes = (price[rows, column] for price in prices)
            logs, sessions = np.log(closes), panel.sessions[rows]
            before = np.searchsorted(sessions, sessions) - 1
            day_moves = np.where(before >= 0, logs - logs[before], np.nan)
            gaps, has_range = np.log(opens[1:]) - logs[:-1], (highs > lows)[1:]
            yield _Series(column, rows[1:], gaps, np.diff(logs), has_range, day_moves[1:])


def _limit(every: list[_Series], way: int) -> float:
    """Just short of the move at which days pile up and beyond which few go, if there is one."""
    counts = np.zeros(round(0.5 / _LIMIT_STEP), np.int64)
    for series in every:
        steps = np.round(way * np.expm1(series.day_moves) / _LIMIT_STEP)
        steps = np.minimum(steps[steps > 0], len(counts) - 1).astype(np.int64)
        counts += np.bincount(steps, minlength=len(counts))
    for step in range(_LEAST_LIMIT, len(counts) - 1):
        beneath, beyond = counts[step - 3 : step].min(), counts[step + 1 :].sum()
        if counts[step] >= max(_LEAST_AT_LIMIT, 2 * beneath, 3 * beyond):
            return way * math.log1p(way * (step - 0.5) * _LIMIT_STEP)
    return math.inf


def _pricing_errors(every: list[_Series], panel: Panel) -> tuple[Floats, float]:
    """Each symbol's half spread, and how slowly stale prices catch up.

    Roll (1984): a bounce between bid and ask makes each move undo part of the last, and half the
    spread is the square root of that covariance. A stale price instead follows its own last move,
    or the market's (Lo and MacKinlay, 1990), and its error is measured in the same way.
    """
    deviations, errors = np.zeros((2, len(panel.symbols)))
    totals, counts = np.zeros((2, len(panel.times)))
    scores = []
    for series in every:
        deviations[series.column] = deviation = series.moves.std()
        # One wild pair of bars must not decide it.
        scores.append(np.clip((series.moves - series.moves.mean()) / (deviation or 1), -4, 4))
        totals[series.rows] += scores[-1]
        counts[series.rows] += 1
    if not every:
        return errors, 0.0
    pooled = np.zeros((3, len(panel.times)))
    for series, own in zip(every, scores, strict=True):
        others = totals[series.rows] - own
        # Apart from the market's move, a small bounce in many symbols shows more clearly.
        apart = own - totals[series.rows] / counts[series.rows]
        earlier = np.array([own, others / (others.std() + _ROUNDING), apart])[:, :-1]
        products = np.array([own, own, apart])[:, 1:] * earlier
        pooled[:, series.rows[1:]] += products
        errors[series.column] = _beyond_noise(products).max()
    shared = _beyond_noise(pooled).max() / counts.mean()
    still = sum(np.count_nonzero(series.moves == 0) for series in every)
    persistence = max(pooled[0].sum(), still) / counts.sum()
    return deviations * np.sqrt(np.maximum(errors, shared)), float(persistence)


def _beyond_noise(samples: Floats) -> Floats:
    """The size of each row's mean, less what chance could give."""
    error = samples.std(axis=1) / math.sqrt(samples.shape[1])
    return np.asarray(np.maximum(np.abs(samples.mean(axis=1)) - _ERRORS * error, 0))


def _sag(panel: Panel) -> Floats:
    """Dealers widen their quotes at the rollover, so a series of bids dips and then recovers."""
    if "fx" not in panel.markets or not panel.timeframe.is_intraday:
        return np.zeros((0, 0))
    local = local_times(panel.times, VENUES["fx"]).view(np.int64) // 60
    minutes, sag = local % (24 * 60), np.zeros(panel.shape)
    is_inside = (minutes >= _ROLLOVER_FROM) & (minutes < _ROLLOVER_UNTIL)
    for column in np.flatnonzero(np.array(panel.markets) == "fx"):
        opens = panel.field("open")[:, column]
        outside = np.flatnonzero(~is_inside & (opens > 0))
        for minute in np.unique(minutes[is_inside]) if len(outside) else ():
            rows = np.flatnonzero((minutes == minute) & (opens > 0))
            after = np.minimum(np.searchsorted(outside, rows), len(outside) - 1)
            if len(rows) >= _LEAST_BARS:
                dips = np.log(opens[outside[[np.maximum(after - 1, 0), after]]] / opens[rows])
                if np.ptp(np.sign(dips.mean(axis=1))) == 0:  # or else it is a drift
                    sag[rows, column] = _beyond_noise(dips).min()
    return sag
