# alphasieve backtest examples/neutral_momentum.yaml --data simulated
name: neutral_momentum
type: factor
description: Long the year's winners and short its losers, with no bet on any sector.
parameters:
  window: {default: 250, range: [130, 250], step: 60}
features:
  # The latest month is left out, because it tends to reverse.
  winner: lag(returns(close, window), 21)
logic:
  weight: neutralize(cs_zscore(winsorize(winner, 0.02)), sector)
  rebalance: weekly
portfolio:
  gross: 2
  max_weight: 20%
  trade_rate: 0.5
