name: pairs_trade
type: reversal
description: When the first of two symbols strays from its regression on the second, trade the gap
  with that hedge ratio until it closes.
symbols:
- SPX
- COMP
parameters:
  window: 60
  level: 2
  exit_level: 0
features:
  first: symbol("SPX", log(close))
  second: symbol("COMP", log(close))
  hedge: beta(first, second, window)
  gap: first - sma(first, window) - hedge * (second - sma(second, window))
  stretch: gap / (std(first, window) * sqrt(1 - corr(first, second, window) ** 2))
  opens: abs(stretch) > level
  closes: abs(stretch) <= exit_level or stretch * lag(stretch, 1) < 0
  position: value_when(opens or closes, where(opens, -sign(stretch), 0))
logic:
  weight: position * where(is_symbol("SPX"), 1, -hedge) / (1 + abs(hedge))
  rebalance: bar
metadata:
  names: [pairs trade, pair trade, pairs trading strategy, stat arb, statistical arbitrage,
    spread trade, 配對交易, 統計套利]
  numbers: [window, window level]
