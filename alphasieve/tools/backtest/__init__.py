"""The backtester: a strategy's trades and metrics, for one set of parameters or a whole grid."""

from alphasieve.tools.backtest.costs import amended, costs_for
from alphasieve.tools.backtest.result import Backtest, run_backtest, run_weights
from alphasieve.tools.backtest.sweep import Sweep, run_sweep

__all__ = ["Backtest", "Sweep", "amended", "costs_for", "run_backtest", "run_sweep", "run_weights"]
