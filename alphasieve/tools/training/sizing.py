"""Choosing the size of a rule's positions, so that it puts its capital to use.

A rule on hundreds of symbols holds a few of them at a time. If each gets an equal share of the
whole universe, nearly all the capital stays in cash.
"""

from dataclasses import replace

import numpy as np

from alphasieve.schemas.backtest import Costs
from alphasieve.schemas.strategy import TRAINED_SIZE
from alphasieve.tools.data.market import Market
from alphasieve.tools.formulas.terms import Parameter
from alphasieve.tools.strategy import CompiledStrategy
from alphasieve.tools.training.fitted import Fitted

_LARGEST = 0.1
_BUSY_BAR = 0.9  # a quantile: on busier bars the cash runs out, and some entries are missed


def leaves_size_to_training(strategy: CompiledStrategy) -> bool:
    is_named = strategy.rules.get("max_position_size") == Parameter(TRAINED_SIZE)
    return is_named and strategy.rebalance is None and TRAINED_SIZE not in strategy.axes


def trained_size(fitted: Fitted, training: Market, costs: Costs) -> float:
    """The size at which a busy bar of the training window is fully invested."""
    equal = 1 / len(fitted.strategy.symbols)
    probe = replace(fitted, parameters={**fitted.parameters, TRAINED_SIZE: equal})
    invested = np.abs(probe.backtest(training, costs).weights).sum(1)
    busy = np.quantile(invested[invested > 0], _BUSY_BAR) if invested.any() else 1
    return float(f"{max(equal, min(equal / busy, _LARGEST)):.2g}")
