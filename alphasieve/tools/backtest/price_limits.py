"""The opens that stood at a daily price limit, in China and Taiwan.

A limit is a share of the last session's close, rounded to the exchange's tick. The rounding is of
traded prices, so these are recovered where the data has adjusted ones.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from alphasieve.schemas.timeframe import DAILY
from alphasieve.schemas.venue import MarketKind
from alphasieve.tools.arrays import Bools, Floats, Ints
from alphasieve.tools.backtest.liquidity import mean_traded_price
from alphasieve.tools.data.panel import Panel
from alphasieve.tools.formulas.kernels.recursive import hold

_PRECISION = 2e-5
"""Of a price as vendors store it, relative to its size."""
_SMALLEST_GAP = 0.04
"""No open that is nearer than this to the last close can be at a limit."""
_WIDEST_TICK = 0.005
"""Of the price. It stands in for the tick where the traded price is unknown."""
_SPECIAL_TREATMENT = 0.05
"""China's limit for a company that is marked ST."""


class _Rule(NamedTuple):
    since: str
    limit: float
    free_days: int
    """The first days of a listing, which have no limit."""


@dataclass(frozen=True)
class _Board:
    codes: str
    rules: tuple[_Rule, ...]
    ticks: tuple[tuple[float, float], ...] = ((0, 0.01),)
    """Each tick, after the price from which it applies."""
    rounds_inward: bool = False
    """Whether a limit is rounded toward the last close, and not to the nearest tick."""
    marks_companies: bool = False
    """Whether some companies have the narrower limit of special treatment."""

    def tick_at(self, prices: Floats) -> Floats:
        starts, ticks = np.array(self.ticks).T
        return np.asarray(ticks[np.searchsorted(starts[1:], prices * (1 + 1e-9), "right")])


_CHINA = _Rule("1996-12-16", 0.1, 1)
_TAIWAN = _Rule("1989-10-11", 0.07, 0), _Rule("2005-03-01", 0.07, 5), _Rule("2015-06-01", 0.1, 5)
_TAIWAN_TICKS = (0, 0.01), (10, 0.05), (50, 0.1), (100, 0.5), (500, 1), (1_000, 5)
_BOARDS: dict[MarketKind, dict[str, _Board]] = {
    "china": {
        "STAR": _Board(r"68\d{4}", (_Rule("2019-07-22", 0.2, 5),)),
        "ChiNext": _Board(r"30\d{4}", (_CHINA, _Rule("2020-08-24", 0.2, 5))),
        "Beijing": _Board(r"(4\d|8\d|92)\d{4}", (_Rule("2020-07-27", 0.3, 1),)),
        "STAR funds": _Board(r"58[89]\d{3}", (_Rule("2019-07-22", 0.2, 0),), ((0, 0.001),)),
        "funds": _Board(r"(5\d|1[568])\d{4}", (_CHINA,), ((0, 0.001),)),
        "main": _Board(".*", (_CHINA, _Rule("2023-04-10", 0.1, 5)), marks_companies=True),
    },
    "taiwan": {
        "funds": _Board(r"00\d+", _TAIWAN, ((0, 0.01), (50, 0.05)), rounds_inward=True),
        "main": _Board(".*", _TAIWAN, _TAIWAN_TICKS, rounds_inward=True),
    },
}


def code_of(symbol: str) -> str:
    """The digits by which an Asian exchange knows a symbol: `600000` for `SH600000`."""
    found = re.search(r"\d{4,6}", symbol)
    return found[0] if found else ""


def opens_at_limits(panel: Panel) -> Ints:
    """Three rows: the row and column of each such open, and 1 for an upper limit or -1."""
    boards = [_board_of(*listing) for listing in zip(panel.symbols, panel.markets, strict=True)]
    found = [np.empty((3, 0), np.int64)]
    if not any(boards):
        return found[0]
    gaps = panel.field("open") / _last_closes(panel)
    rows, columns = np.nonzero(abs(gaps - 1) > _SMALLEST_GAP)
    for board in filter(None, dict.fromkeys(boards)):
        own = np.array([other is board for other in boards])[columns]
        cells = rows[own], columns[own]
        ways = np.where(gaps[cells] > 1, 1, -1)
        found.append(np.array([*cells, ways])[:, _is_at_limit(panel, board, cells, gaps[cells])])
    return np.hstack(found)


def is_on_tick(symbol: str, market: MarketKind, price: float) -> bool:
    """Whether a symbol could trade at a price. It is true where the ticks are not known."""
    if (board := _board_of(symbol, market)) is None:
        return True
    tick = float(board.tick_at(np.array(price * (1 - _PRECISION))))
    return abs(price - round(price / tick) * tick) <= _PRECISION * price


def _board_of(symbol: str, market: MarketKind) -> _Board | None:
    boards = _BOARDS.get(market, {}).values()
    return next((board for board in boards if re.fullmatch(board.codes, code_of(symbol))), None)


def _last_closes(panel: Panel) -> Floats:
    """Each symbol's latest close before the session of each row."""
    before = np.searchsorted(panel.sessions, panel.sessions) - 1
    closes = hold(panel.field("close"))[before]
    closes[before < 0] = np.nan
    return closes


def _is_at_limit(panel: Panel, board: _Board, cells: tuple[Ints, Ints], gaps: Floats) -> Bools:
    opens, highs, lows = (panel.field(name)[cells] for name in ("open", "high", "low"))
    ways = np.where(gaps > 1, 1, -1)
    is_extreme, is_locked = opens == np.where(ways > 0, highs, lows), highs == lows
    days = np.array([rule.since for rule in board.rules], "datetime64[s]")
    in_force = np.searchsorted(days, panel.sessions[cells[0]], "right") - 1
    limits, free_days = np.array([rule[1:] for rule in board.rules])[in_force].T
    applies = (in_force >= 0) & (is_locked | (_days_listed(panel, cells) >= free_days))

    ticks_to, is_exact = _measure(panel, board, cells, gaps)
    short = ticks_to(limits)
    # With rounded prices, an open that may be at the limit is so only if nothing traded past it.
    # An open beyond the limit that the price then went past shows that the day had no limit.
    reach = np.where(is_exact, 0.5, 1.05)
    at_limit = (abs(short) < np.where(is_exact, 0.5, 0.05)) | (is_extreme & (short < reach))
    if not board.rounds_inward:
        # Vendors round adjusted prices to the tick too, which can put a locked bar one tick off.
        has_range = np.asarray((panel.field("high") > panel.field("low")).any(axis=0))[cells[1]]
        at_limit |= is_locked & has_range & (short < 1.5)
    if board.marks_companies and panel.timeframe == DAILY:
        # The data does not say who is marked, but a day that was locked at that limit does.
        at_limit |= is_locked & is_exact & (abs(ticks_to(_SPECIAL_TREATMENT)) < 0.5)
    return np.asarray(applies & at_limit)


def _measure(
    panel: Panel, board: _Board, cells: tuple[Ints, Ints], gaps: Floats
) -> tuple[Callable[[Floats | float], Floats], Bools]:
    """How many ticks each open falls short of a limit, and where that is known exactly."""
    ways, written = np.where(gaps > 1, 1, -1), panel.field("raw_open")[cells]

    def on_tick(prices: Floats) -> Floats:
        ticks = board.tick_at(prices * (1 - _PRECISION))
        rounded = np.round(prices / ticks) * ticks
        return np.where(abs(prices - rounded) <= _PRECISION * prices, rounded, np.nan)

    with np.errstate(all="ignore"):
        mean = mean_traded_price(panel, cells) * written / panel.field("raw_close")[cells]
        traded = np.where(abs(mean / written - 1) > 0.25, np.nan, on_tick(written))
        if panel.has("factor"):
            unadjusted = on_tick(written / panel.field("factor")[cells])
            traded = np.where(unadjusted > 0, unadjusted, traded)
        last = on_tick(traded / gaps)
    is_exact = last > 0
    about = np.where(mean > 0, mean, traded)
    tick_share = np.where(about > 0, board.tick_at(about * 1.03) / about, _WIDEST_TICK)

    def ticks_to(limits: Floats | float) -> Floats:
        bounds = 1 + ways * limits
        ticks = board.tick_at(last * bounds)
        steps = last * bounds / ticks
        inward = ways * np.floor(ways * steps + 1e-6)
        rounded = inward if board.rounds_inward else np.floor(steps + 0.5 + 1e-6)
        exact = ways * (rounded * ticks - traded) / board.tick_at(np.minimum(traded, last * bounds))
        return np.where(is_exact, exact, ways * (bounds / gaps - 1) / tick_share)

    return ticks_to, is_exact


def _days_listed(panel: Panel, cells: tuple[Ints, Ints]) -> Floats:
    """Sessions since the symbol's first. One that is there from the start is taken to be old."""
    if panel.timeframe > DAILY:
        return np.full(len(cells[0]), np.inf)
    days = np.cumsum(np.append(False, panel.sessions[1:] != panel.sessions[:-1]))
    first = days[panel.present.argmax(axis=0)][cells[1]]
    return np.where(first > 0, days[cells[0]] - first, np.inf)
