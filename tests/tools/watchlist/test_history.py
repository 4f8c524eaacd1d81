import numpy as np
import pytest

from alphasieve.schemas.timeframe import DAILY
from alphasieve.tools.data.resampling import resample
from alphasieve.tools.watchlist.daily_bars import daily_bars_of
from tests.markets import walk
from tests.mornings import days, market, minutes, outlook


@pytest.mark.parametrize("as_of", ["2023-11-21T12:00", "2023-11-24T13:00", "2023-12-29"])
@pytest.mark.parametrize(("timeframe", "holes"), [("1h", 0), ("1h", 0.85), ("5m", 0.3)])
def test_days_from_intraday_bars_equal_the_resampled_ones(as_of, timeframe, holes):
    step, count = ("1h", 90) if timeframe == "1h" else ("5min", 1_060)
    table = walk(("A", "B", "C"), count, start="2023-11-21", freq=step, holes=holes)
    data = market(intraday=[table[table.time.dt.day != 23]], timeframe=timeframe)
    moment = outlook(data, as_of).clock
    expected = resample(data.stored[0].of("AC"), DAILY, data.venue).before(moment.first_open_day)
    histories = daily_bars_of(data, "AC", moment)
    assert tuple(histories) == expected.symbols
    for symbol, history in histories.items():
        rows = expected.rows_of(symbol)
        np.testing.assert_array_equal(history.days, expected.times[rows])
        for name, values in expected.columns.items():
            np.testing.assert_array_equal(history[name], values[rows])


def test_daily_bars_serve_unless_intraday_ones_reach_later():
    intraday = [minutes(symbol, ("2024-03-11 15:55", 7, 1)) for symbol in ("FRESH", "STALE")]
    data = market([days("FRESH"), days("STALE", end="2024-03-08")], intraday)
    histories = daily_bars_of(data, data.symbols, outlook(data).clock)
    assert (len(histories["FRESH"]), list(histories["STALE"]["close"])) == (70, [7])
