name: dual_moving_average
type: trend
description: Hold while the fast average is above the slow one.
parameters:
  fast: 20
  slow: 50
logic:
  entry: sma(close, fast) > sma(close, slow)
  exit: sma(close, fast) < sma(close, slow)
  short_entry: sma(close, fast) < sma(close, slow)
  short_exit: sma(close, fast) > sma(close, slow)
metadata:
  names: [dual moving average, dual moving average crossover, double moving average, dual
      ma, 雙均線]
  numbers: [fast slow]
  side: long
