name: low_volatility
type: cross_section
description: Each month, hold the fifth with the calmest returns.
parameters:
  window: 252
logic:
  rank_by: -std(returns(close, 1), window)
  top: 20%
  rebalance: monthly
metadata:
  names: [low volatility anomaly, low vol anomaly, low volatility factor, 低波動因子]
  numbers: [window]
