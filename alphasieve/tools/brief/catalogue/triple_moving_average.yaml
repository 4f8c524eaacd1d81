name: triple_moving_average
type: trend
description: Hold while three averages stand in order, the fastest on top.
parameters:
  fast: 10
  middle: 20
  slow: 50
logic:
  entry: sma(close, fast) > sma(close, middle) and sma(close, middle) > sma(close, slow)
  exit: sma(close, fast) < sma(close, middle)
  short_entry: sma(close, fast) < sma(close, middle) and sma(close, middle) < sma(close, slow)
  short_exit: sma(close, fast) > sma(close, middle)
metadata:
  names: [triple moving average, triple moving average crossover, triple ma, 三均線]
  numbers: [fast middle slow]
  side: long
