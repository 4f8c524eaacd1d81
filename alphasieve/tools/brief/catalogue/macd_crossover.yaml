name: macd_crossover
type: trend
description: Buy when MACD crosses above its signal line, and sell when it crosses back.
parameters:
  fast: 12
  slow: 26
  signal: 9
logic:
  entry: crosses_above(macd(close, fast, slow, signal), macd_signal(close, fast, slow, signal))
  exit: macd(close, fast, slow, signal) < macd_signal(close, fast, slow, signal)
  short_entry: crosses_below(macd(close, fast, slow, signal), macd_signal(close, fast, slow, signal))
  short_exit: macd(close, fast, slow, signal) > macd_signal(close, fast, slow, signal)
metadata:
  names: [macd crossover, macd signal crossover, macd signal line crossover, macd cross strategy]
  numbers: [fast slow signal, fast slow]
  side: long
