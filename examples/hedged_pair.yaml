# alphasieve backtest examples/hedged_pair.yaml --data sample
name: hedged_pair
type: reversal
description: Buy the index that has lagged, and short the other by enough to cancel its beta.
symbols: [COMP, SPX]
parameters:
  window: {default: 40, range: [20, 60], step: 20}
features:
  nasdaq: symbol("COMP", close)
  market: symbol("SPX", close)
  stretch: clip(zscore(nasdaq / market, window), -2, 2) / 2
  hedge: beta(returns(nasdaq, 1), returns(market, 1), 120)
logic:
  weight: where(is_symbol("COMP"), -stretch, stretch * hedge)
  rebalance: daily
portfolio:
  max_leverage: 3
  band: 5%
