name: golden_cross
type: trend
description: Buy when the fast average crosses above the slow one, and sell when it crosses back.
parameters:
  fast: 50
  slow: 200
logic:
  entry: crosses_above(sma(close, fast), sma(close, slow))
  exit: sma(close, fast) < sma(close, slow)
metadata:
  names: [golden cross, golden crossover, 黃金交叉, 金叉]
  numbers: [fast slow]
