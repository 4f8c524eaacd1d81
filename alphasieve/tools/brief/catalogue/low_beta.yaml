name: low_beta
type: cross_section
description: Each month, hold the fifth that moves least with the market.
parameters:
  window: 252
logic:
  rank_by: -beta(returns(close, 1), cs_mean(returns(close, 1)), window)
  top: 20%
  rebalance: monthly
metadata:
  names: [low beta, low beta anomaly]
  numbers: [window]
