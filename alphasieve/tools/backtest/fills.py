"""What can be filled on a bar, in the form that both kernels read."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from alphasieve.tools.arrays import Bools, Ints
from alphasieve.tools.backtest.bar_arrays import last_rows, per_panel
from alphasieve.tools.backtest.intrinsics import step
from alphasieve.tools.backtest.liquidity import traded_units
from alphasieve.tools.backtest.price_limits import opens_at_limits
from alphasieve.tools.data.panel import Panel
from alphasieve.tools.data.sessions import ONE_DAY, scheduled_sessions

_NO_PURCHASE, _NO_SALE = 1, 2
_NO_TRADE = _NO_PURCHASE | _NO_SALE

_LONGEST_HOLIDAY = 10 * ONE_DAY


class FillRules(NamedTuple):
    blocks: NDArray[np.uint8]
    """By row and symbol, what the open does not allow. Empty if every open allows everything."""
    ends: Ints
    """The row on which each symbol is delisted, or the last row."""


@step
def is_blocked(fills: FillRules, row: int, symbol: int, direction: int) -> bool:
    """Whether a purchase (1) or a sale (-1) is impossible at the open."""
    bit = _NO_PURCHASE if direction > 0 else _NO_SALE
    return len(fills.blocks) > 0 and fills.blocks[row, symbol] & bit != 0


@step
def is_halted(fills: FillRules, row: int, symbol: int) -> bool:
    """Whether nothing can be filled in the whole bar."""
    return len(fills.blocks) > 0 and fills.blocks[row, symbol] == _NO_TRADE


def fill_rules(panel: Panel, has_size: bool) -> FillRules:
    """An order that has a size also needs a bar that has volume."""
    blocks = _blocks(panel)
    if has_size and (idle := panel.present & (traded_units(panel) == 0)).any():
        blocks = np.where(idle, np.uint8(_NO_TRADE), blocks if len(blocks) else np.uint8(0))
    return FillRules(blocks, listed_until(panel))


def blocked_opens(panel: Panel) -> Bools:
    """The opens at which a purchase or a sale is impossible, however small."""
    blocks = _blocks(panel)
    return blocks > 0 if len(blocks) else np.zeros(panel.shape, np.bool_)


def with_blocks(fills: FillRules, no_purchase: Bools, no_sale: Bools) -> FillRules:
    blocks = no_purchase * np.uint8(_NO_PURCHASE) | no_sale * np.uint8(_NO_SALE)
    blocks |= fills.blocks if len(fills.blocks) else np.uint8(0)
    return fills._replace(blocks=np.ascontiguousarray(blocks))


@per_panel
def _blocks(panel: Panel) -> NDArray[np.uint8]:
    blocks = np.zeros(panel.shape, np.uint8)
    rows, columns, ways = opens_at_limits(panel)
    blocks[rows, columns] = np.where(ways > 0, _NO_PURCHASE, _NO_SALE)
    if panel.has("volume") and (idle := panel.field("volume") == 0).any():
        idle &= (panel.field("volume") > 0).any(axis=0)
        blocks[idle & (panel.field("high") == panel.field("low"))] = _NO_TRADE
    return blocks if blocks.any() else np.zeros((0, 0), np.uint8)


@per_panel
def listed_until(panel: Panel) -> Ints:
    """The row of each symbol's last bar, or the panel's last if only its market is closed since."""
    ends, last = last_rows(panel).copy(), len(panel.times) - 1
    for columns in _calendars(panel):
        final = ends[columns].max()
        if final < last and not _has_opened(panel, columns[0], final):
            ends[columns[ends[columns] == final]] = last
    return ends


def latest_open_rows(panel: Panel, rows: Ints) -> Ints | None:
    """For these rows and each symbol, the latest row on which its own market was open.

    It is `None` if all the symbols keep one calendar, so that it is always the row itself.
    """
    calendars = _calendars(panel)
    if len(calendars) == 1:
        return None
    latest, every = np.empty((len(rows), len(panel.symbols)), np.int64), np.arange(len(panel.times))
    for columns in calendars:
        own = np.maximum.accumulate(every * panel.present[:, columns].any(axis=1))[rows]
        is_holiday = panel.sessions[rows] - panel.sessions[own] <= _LONGEST_HOLIDAY
        latest[:, columns] = np.where(is_holiday, own, rows)[:, None]
    return latest


@per_panel
def _calendars(panel: Panel) -> list[Ints]:
    """The columns that trade on the same days. Futures come from many exchanges: each is alone."""
    columns: dict[object, list[int]] = {}
    for column, venue in enumerate(panel.venues):
        columns.setdefault(column if venue.market == "futures" else venue, []).append(column)
    return [np.array(own) for own in columns.values()]


def _has_opened(panel: Panel, column: int, row: int) -> bool:
    """Whether a symbol's market has had a whole session after this row's, and before the last."""
    venue, first, last = panel.venues[column], panel.sessions[row], panel.sessions[-1]
    if venue.market == "futures" or last - first > _LONGEST_HOLIDAY:
        return bool(last - first > _LONGEST_HOLIDAY)
    return len(scheduled_sessions(first + ONE_DAY, last - ONE_DAY, venue)) > 0
