"""What the analysis works from: the whole run's assignment, and each exchange's outlook."""

from dataclasses import dataclass
from datetime import date, datetime

import numpy as np

from alphasieve.schemas.record import now
from alphasieve.schemas.timeframe import DAILY
from alphasieve.schemas.watchlist import read_as_of
from alphasieve.schemas.watchlist_settings import Exchange, WatchlistSettings
from alphasieve.tools.data.market import Market
from alphasieve.tools.watchlist.moment import Moment, day_of, moment_at


@dataclass(frozen=True)
class Outlook:
    """One exchange, as it could be seen at one moment."""

    name: str
    exchange: Exchange
    moment: Moment
    market: Market
    settings: WatchlistSettings
    warnings: tuple[str, ...]


@dataclass(frozen=True)
class Assignment:
    market: Market
    as_of: date | datetime
    replay: bool
    settings: WatchlistSettings
    warnings: tuple[str, ...] = ()

    def outlook_on(self, name: str) -> Outlook:
        exchange = self.settings.exchange(name)
        moment = moment_at(exchange.calendar, self.as_of)
        return Outlook(name, exchange, moment, self.market, self.settings, self.warnings)


def assignment_for(market: Market, as_of: str | None, settings: WatchlistSettings) -> Assignment:
    """With no time given it is now, unless the data is simulated and so has no present."""
    if as_of is not None:
        return Assignment(market, read_as_of(as_of), True, settings)
    if not market.simulated:
        return Assignment(market, now(), False, settings)
    panel = market.panel(DAILY, market.symbols)
    closes = panel.field("raw_close")
    movers = np.mean(np.abs(closes[1:-1] / closes[:-2] - 1) >= settings.min_gap, axis=1)
    morning = day_of(panel.times[2:][movers >= min(movers.max(), 0.5)][-1])
    warning = (
        f"The simulated bars end on {day_of(panel.times[-1])}, so this replays {morning}, their "
        "last busy morning. Choose another with --as-of, or real prices with --data."
    )
    return Assignment(market, morning, True, settings, (warning,))
