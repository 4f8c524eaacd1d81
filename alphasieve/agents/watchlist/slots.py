"""The analyst's session state. A branch is an exchange, so its result is `result_<EXCHANGE>`."""

from alphasieve.agents.state import Slot
from alphasieve.schemas.watchlist import ExchangeAnalysisResult
from alphasieve.tools.watchlist.regime import Regime, TimeOfDay, Trend, Volatility

VOLATILITY = Slot("volatility", Volatility, transient=True)
TREND = Slot("trend", Trend, transient=True)
TIME_OF_DAY = Slot("time_of_day", TimeOfDay, transient=True)
REGIME = Slot("regime", Regime, transient=True)
RESULT = Slot("result", ExchangeAnalysisResult)
